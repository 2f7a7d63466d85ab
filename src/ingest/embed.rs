//! Gives waiting passages their vectors, in small commits so that an interruption loses little.

use std::collections::HashSet;

use super::{Observer, Progress, Stage};
use crate::collection::Writer;
use crate::context::Context;
use crate::error::Result;
use crate::model::Embedder;
use crate::parallel;
use crate::store::builds::Build;

const PASSAGES_PER_THREAD: usize = 32;
/// Flushing the index costs as much as embedding a few passages.
const PUBLISH_EVERY: usize = 512;

/// Returns how many were embedded.
pub fn awaited(
    context: &Context,
    writer: &Writer,
    build: &Build,
    embedder: &Embedder,
    threads: usize,
    observe: Observer,
) -> Result<usize> {
    let total = writer.count_awaited(build)?;
    let (mut embedded, mut published) = (0, 0);
    loop {
        let mut batch = writer.awaited(build, (threads * PASSAGES_PER_THREAD) as u32)?;
        if batch.is_empty() {
            return Ok(embedded);
        }
        observe(Progress { stage: Stage::Embedding, done: embedded.min(total), total });
        let mut seen = HashSet::new();
        batch.retain(|(hash, _)| seen.insert(*hash));
        // With the short ones last, no thread is left with a long one while the others idle.
        batch.sort_by_key(|(_, chunk)| std::cmp::Reverse(chunk.text.len()));
        let outcomes = parallel::map(threads, batch, |(hash, chunk)| {
            context.check()?;
            Ok((hash, embedder.embed_passage(&chunk.embedded())?))
        });
        let (vectors, failures): (Vec<Result<_>>, Vec<_>) = outcomes.into_iter().partition(Result::is_ok);
        let vectors: Vec<_> = vectors.into_iter().flatten().collect();
        writer.store_vectors(build, &vectors)?;
        failures.into_iter().try_for_each(|failure| failure.map(drop))?;
        embedded += vectors.len();
        if embedded - published >= PUBLISH_EVERY {
            writer.publish(build)?;
            published = embedded;
        }
    }
}
