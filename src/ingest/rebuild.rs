//! Cuts stored documents again, which needs none of their files.

use std::collections::HashMap;
use std::sync::Arc;

use super::cutter::{Cutter, Recipe};
use super::embed::Embedding;
use super::{Ingester, Observer, Progress, Stage};
use crate::collection::{Change, WriteLock, Writer};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::model::{Embedder, ModelName};
use crate::store::builds::{Build, ModelRecord};
use crate::store::documents::DocumentRow;
use crate::system::parallel;
use crate::text::language::is_beyond_english;

impl Ingester {
    /// Builds the collection anew beside the live one, then switches. `model` is a value for
    /// `embedding.model`. Returns how many passages were embedded.
    pub fn reindex(&self, context: &Context, model: Option<&str>, observe: Observer) -> Result<usize> {
        let writer = self.collections.writer(context)?;
        let lock = writer.take(WriteLock::Rebuild, || observe(Stage::Waiting.begins()))?;
        let live = writer.live()?.ok_or_else(|| Error::not_found("the collection is empty; run `kb ingest PATH`"))?;
        let setting = model.unwrap_or(&self.settings.embedding.model);
        let is_english =
            |held: &ModelRecord| !held.is_served() && ModelName::recorded(&held.name) == ModelName::english();
        let name = match &live.model {
            // Unless the user names a model, only the English model is replaced, and only if enough documents are now
            // in other languages.
            Some(kept) if model.is_none() && self.models.mismatch(kept, setting).is_none() && !is_english(kept) => {
                ModelName::recorded(&kept.name)
            }
            _ => {
                let held = writer.documents(&live)?;
                self.choose_model(setting, count_foreign(&writer, &live, &held)?, held.len())
            }
        };
        let earlier: Vec<_> = live.model.clone().into_iter().chain(self.collections.coming_model(context)?).collect();
        let embedder = self.models.embedder_after(context, &name, &earlier)?;
        let embedded = self.rebuild(context, &writer, &live, &embedder, observe)?;
        drop(lock);
        writer.finish(true, false)?;
        Ok(embedded)
    }

    /// The caller has the lock for rebuilding. Other writers go on changing `live` meanwhile.
    pub(super) fn rebuild(
        &self,
        context: &Context,
        writer: &Writer,
        live: &Build,
        embedder: &Arc<Embedder>,
        observe: Observer,
    ) -> Result<usize> {
        let cutter = &Cutter::new(Some(embedder.clone()), self.settings.embedding.chunk_tokens);
        let successor = writer.create_successor(embedder.record())?;
        let embed = || {
            Embedding { context, writer, build: &successor, embedder, threads: self.models.threads() }
                .all_awaited(observe)
        };
        self.cut_again(context, writer, [live, &successor], writer.documents(live)?, cutter, observe)?;
        let embedded = embed()?;
        observe(Stage::Indexing.begins());
        writer.settle(&successor)?;

        let commit_lock = writer.take(WriteLock::Commit, || ())?;
        let mut copied: HashMap<_, _> = writer.documents(&successor)?.into_iter().map(|row| (row.id, row)).collect();
        let source = |row: &DocumentRow| (row.file.clone(), Recipe::of(row).ok().map(|recipe| recipe.reading));
        let mut changed = writer.documents(live)?;
        changed.retain(|row| copied.remove(&row.id).is_none_or(|copy| source(&copy) != source(row)));
        writer.commit(&successor, &copied.into_keys().map(Change::Remove).collect::<Vec<_>>())?;
        self.cut_again(context, writer, [live, &successor], changed, cutter, observe)?;
        writer.switch_to(&successor)?;
        drop(commit_lock);
        Ok(embedded + embed()?)
    }

    pub(super) fn cut_again(
        &self,
        context: &Context,
        writer: &Writer,
        [from, into]: [&Build; 2],
        documents: Vec<DocumentRow>,
        cutter: &Cutter,
        observe: Observer,
    ) -> Result<()> {
        let (mut done, total) = (0, documents.len());
        for batch in super::read::batches(documents, |document| document.file.bytes) {
            observe(Progress { stage: Stage::Reading, done, total });
            done += batch.len();
            let cut = |(held, content): (DocumentRow, _)| {
                let (version, reading) = (held.version(), Recipe::of(&held)?.reading);
                Ok((version, Change::Put(Box::new(cutter.document(context, held.file, reading, content)?))))
            };
            let cut =
                parallel::map(self.models.threads(), batch, |row| writer.content(from, row.id)?.map(cut).transpose());
            let _lock = into.is_live.then(|| writer.take(WriteLock::Commit, || ())).transpose()?;
            let mut changes = Vec::new();
            for (version, change) in cut.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten() {
                if writer.document(from, change.document_id())?.is_some_and(|now| now.version() == version) {
                    changes.push(change);
                }
            }
            writer.commit(into, &changes)?;
        }
        Ok(())
    }
}

pub fn count_foreign(writer: &Writer, build: &Build, documents: &[DocumentRow]) -> Result<usize> {
    let is_foreign =
        |row: &DocumentRow| Ok(writer.content(build, row.id)?.is_some_and(|(_, it)| is_beyond_english(&it.text)));
    documents.iter().map(|row| is_foreign(row).map(usize::from)).sum()
}
