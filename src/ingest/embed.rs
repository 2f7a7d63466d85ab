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
        let Self { writer, build, threads, .. } = *self;
        let (total, mut embedded, mut publish_at) = (writer.count_awaited(build)?, 0, 0);
        loop {
            let batch = writer.awaited(build, None, (threads * PASSAGES_PER_THREAD) as u32)?;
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
        // With the short ones last, no thread is left with a long one while the others idle.
        batch.sort_by_key(|(_, chunk)| std::cmp::Reverse(chunk.text.len()));
        let outcomes = parallel::map(self.threads, batch, |(hash, chunk)| {
            self.context.check()?;
            Ok((hash, self.embedder.embed_passage(&chunk.embedded())?))
        });
        let (vectors, failures): (Vec<Result<_>>, Vec<_>) = outcomes.into_iter().partition(Result::is_ok);
        let vectors: Vec<_> = vectors.into_iter().flatten().collect();
        self.writer.store_vectors(self.build, &vectors)?;
        failures.into_iter().try_for_each(|failure| failure.map(drop)).map(|()| vectors.len())
    }
}
