//! Cuts stored documents again, which needs none of their files.

use super::cutter::{Cutter, Recipe};
use super::{Ingester, Observer, Progress, Stage, choice, embed};
use crate::collection::{Change, Writer};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::language::is_beyond_english;
use crate::model::ModelName;
use crate::parallel;
use crate::store::builds::Build;
use crate::store::documents::DocumentRow;

impl Ingester {
    /// Builds the collection anew beside the live one, then switches. `model` is a value for
    /// `embedding.model`. Returns how many passages were embedded.
    pub fn reindex(&self, context: &Context, model: Option<&str>, observe: Observer) -> Result<usize> {
        let writer = self.collections.writer(context, || observe(Stage::Waiting.begins()))?;
        let live = writer.live()?.ok_or_else(|| Error::not_found("the collection is empty; run `kb ingest PATH`"))?;
        let setting = model.unwrap_or(&self.settings.embedding.model);
        let name = match live.model.as_ref().map(|model| ModelName::recorded(&model.name)) {
            // Unasked, only the English model gives way, when the documents have outgrown it.
            Some(kept) if model.is_none() && kept.mismatch(setting).is_none() && kept != ModelName::english() => kept,
            _ => {
                let held = writer.documents(&live)?;
                choice::for_new(setting, count_foreign(&writer, &held)?, held.len())
            }
        };
        // Unasked, vectors stay as they are, even those that a later kb would make a little otherwise.
        let kept = live.model.as_ref().filter(|held| model.is_none() && ModelName::recorded(&held.name) == name);
        let embedder = match kept.map(|held| self.models.recorded_embedder(context, &held.name, &held.fingerprint)) {
            Some(Err(error)) if error.kind != ErrorKind::Conflict => return Err(error),
            Some(Ok(embedder)) => embedder,
            _ => self.models.embedder(context, &name)?,
        };
        let cutter = Cutter::new(Some(embedder), self.settings.embedding.chunk_tokens);
        let embedded = self.rebuild(context, &writer, &live, &cutter, observe)?;
        writer.finish(true)?;
        Ok(embedded)
    }

    pub(super) fn rebuild(
        &self,
        context: &Context,
        writer: &Writer,
        live: &Build,
        cutter: &Cutter,
        observe: Observer,
    ) -> Result<usize> {
        let successor = writer.create_successor(cutter.embedder.as_deref().map(choice::record).as_ref())?;
        self.cut_again(context, writer, &successor, writer.documents(live)?, cutter, observe)?;
        let embed = |embedder| embed::awaited(context, writer, &successor, embedder, self.models.threads(), observe);
        let embedded = cutter.embedder.as_deref().map_or(Ok(0), embed)?;
        observe(Stage::Indexing.begins());
        writer.switch_to(&successor)?;
        Ok(embedded)
    }

    pub(super) fn cut_again(
        &self,
        context: &Context,
        writer: &Writer,
        into: &Build,
        documents: Vec<DocumentRow>,
        cutter: &Cutter,
        observe: Observer,
    ) -> Result<()> {
        let (mut done, total) = (0, documents.len());
        for batch in super::read::batches(documents, |document| document.file.bytes) {
            observe(Progress { stage: Stage::Reading, done, total });
            done += batch.len();
            let changes = parallel::map(self.models.threads(), batch, |held| {
                let (reading, content) = (Recipe::of(&held)?.reading, writer.content(&held)?);
                Ok(Change::Put(Box::new(cutter.document(context, held.file, reading, content)?)))
            });
            writer.commit(into, &changes.into_iter().collect::<Result<Vec<_>>>()?)?;
        }
        Ok(())
    }
}

pub fn count_foreign(writer: &Writer, documents: &[DocumentRow]) -> Result<usize> {
    documents.iter().map(|held| Ok(usize::from(is_beyond_english(&writer.content(held)?.text)))).sum()
}
