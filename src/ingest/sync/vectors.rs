//! The vectors of a sync: those of a small change at once, and the rest in the queue that has time.

use super::SyncRun;
use crate::collection::WriteLock;
use crate::error::Result;
use crate::ingest::cutter::{Cut, Recipe};
use crate::ingest::embed::Embedding;
use crate::ingest::{Queue, Stage, rebuild};
use crate::model::Embedder;
use crate::store::builds::Build;

/// Embedding this many passages takes about a second.
const FEW_PASSAGES: usize = 64;

impl SyncRun<'_> {
    /// The full sync also finishes what an earlier run left, and what it did without a model or under other settings.
    pub(super) fn complete_vectors(&mut self) -> Result<()> {
        let Self { ingester, context, observe, writer, queue, .. } = *self;
        let Some(build) = self.build.clone() else { return Ok(()) };
        let is_done = build.model.is_none() || self.embed_own(&build)?;
        if queue != Queue::Full {
            self.leave_for(Queue::Full, !is_done);
            return Ok(());
        }
        let (settings, held) = (&ingester.settings.embedding, writer.documents(&build)?);
        let waiting = || observe(Stage::Waiting.begins());
        if build.model.is_none() {
            let name =
                ingester.choose_model(&settings.model, rebuild::count_foreign(writer, &build, &held)?, held.len());
            if let Some(embedder) = self.load(&name)? {
                let _lock = writer.take(WriteLock::Rebuild, waiting)?;
                if writer.live()?.is_some_and(|live| live.id == build.id) {
                    self.count(&embedder, ingester.rebuild(context, writer, &build, &embedder, observe))?;
                }
                return Ok(());
            }
        }
        let wanted = Cut::new(settings.chunk_tokens, build.model.as_ref());
        let outdated: Vec<_> =
            held.into_iter().filter(|row| Recipe::of(row).is_ok_and(|it| it.cut != wanted)).collect();
        if outdated.is_empty() && writer.count_awaited(&build)? == 0 {
            return Ok(());
        }
        let _lock = match writer.try_take(WriteLock::Embed)? {
            Some(lock) => lock,
            None if is_done && self.is_narrow => return Ok(()),
            None => writer.take(WriteLock::Embed, waiting)?,
        };
        let cutter = self.cutter()?;
        if cutter.embedder.is_some() == build.model.is_some() {
            ingester.cut_again(context, writer, [&build, &build], outdated, &cutter, observe)?;
        }
        if let Some(embedder) = &cutter.embedder {
            let embedding = Embedding { context, writer, build: &build, embedder, threads: ingester.models.threads() };
            let awaited = writer.count_awaited(&build)?;
            if !self.count(embedder, embedding.all_awaited(observe))? {
                self.changeset.report.embedded += awaited.saturating_sub(writer.count_awaited(&build)?);
            }
        }
        Ok(())
    }

    /// Embeds the passages of this sync's own documents if they are few, and says whether they were.
    pub(super) fn embed_own(&mut self, build: &Build) -> Result<bool> {
        let Self { ingester, context, writer, .. } = *self;
        let awaited = writer.awaited(build, Some(&self.own), FEW_PASSAGES as u32 + 1)?;
        if awaited.is_empty() || awaited.len() > FEW_PASSAGES {
            return Ok(awaited.is_empty());
        }
        if let Some(embedder) = &self.cutter()?.embedder {
            let embedding = Embedding { context, writer, build, embedder, threads: ingester.models.threads() };
            return self.count(embedder, embedding.of(awaited));
        }
        Ok(true)
    }

    /// Adds the embedded passages to the report, and returns whether all were done. If the server failed, the next sync
    /// does the rest.
    fn count(&mut self, embedder: &Embedder, embedded: Result<usize>) -> Result<bool> {
        let embedded = match embedded {
            Err(error) if embedder.has_failed() => self.unless_unavailable(embedder.name(), Err(error))?,
            other => Some(other?),
        };
        self.changeset.report.embedded += embedded.unwrap_or(0);
        Ok(embedded.is_some())
    }
}
