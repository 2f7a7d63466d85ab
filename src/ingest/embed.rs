//! Gives waiting passages their vectors, in small commits so that an interruption loses little.

use std::collections::HashSet;

use super::{Observer, Progress, Stage};
use crate::collection::Writer;
use crate::context::Context;
use crate::document::Chunk;
use crate::error::Result;
use crate::model::Embedder;
use crate::store::builds::Build;
use crate::system::digest::Hash;
use crate::system::parallel;

const PASSAGES_PER_THREAD: usize = 32;
/// A server idles while a round is stored, so a round has several requests for each thread.
const CALLS_PER_THREAD: usize = 4;
/// Flushing the index costs as much as embedding a few passages.
const PUBLISH_EVERY: usize = 512;

/// Each method returns how many passages it embedded.
pub struct Embedding<'a> {
    pub context: &'a Context,
    pub writer: &'a Writer<'a>,
    pub build: &'a Build,
    pub embedder: &'a Embedder,
    pub threads: usize,
}

impl Embedding<'_> {
    pub fn all_awaited(&self, observe: Observer) -> Result<usize> {
        let Self { writer, build, embedder, threads, .. } = *self;
        let round = embedder.concurrency(threads) * PASSAGES_PER_THREAD.max(CALLS_PER_THREAD * embedder.batch_size());
        let (total, mut embedded, mut publish_at) = (writer.count_awaited(build)?, 0, 0);
        loop {
            let batch = writer.awaited(build, None, round as u32)?;
            if batch.is_empty() {
                return Ok(embedded);
            }
            if embedded >= publish_at {
                writer.publish(build)?;
                publish_at = embedded + PUBLISH_EVERY;
            }
            observe(Progress { stage: Stage::Embedding, done: embedded.min(total), total });
            embedded += self.of(batch)?;
        }
    }

    pub fn of(&self, mut batch: Vec<(Hash, Chunk)>) -> Result<usize> {
        let mut seen = HashSet::new();
        batch.retain(|(hash, _)| seen.insert(*hash));
        // The short passages go last, so that no thread is left with a long one while the others idle.
        batch.sort_by_key(|(_, chunk)| std::cmp::Reverse(chunk.text.len()));
        let calls = batch.chunks(self.embedder.batch_size()).collect();
        let outcomes = parallel::map(self.embedder.concurrency(self.threads), calls, |call: &[(Hash, Chunk)]| {
            self.context.check()?;
            let texts: Vec<_> = call.iter().map(|(_, chunk)| chunk.embedded()).collect();
            let vectors = self.embedder.embed_for_index(&texts.iter().map(AsRef::as_ref).collect::<Vec<&str>>())?;
            Ok(call.iter().map(|(hash, _)| *hash).zip(vectors).collect::<Vec<_>>())
        });
        let (vectors, failures): (Vec<Result<_>>, Vec<_>) = outcomes.into_iter().partition(Result::is_ok);
        let vectors: Vec<_> = vectors.into_iter().flatten().flatten().collect();
        self.writer.store_vectors(self.build, &vectors)?;
        failures.into_iter().try_for_each(|failure| failure.map(drop)).map(|()| vectors.len())
    }
}
