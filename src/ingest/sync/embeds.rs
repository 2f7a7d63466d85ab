//! Keeps each note that embeds others in step with them.

use super::SyncRun;
use super::changeset::Changeset;
use crate::collection::Change;
use crate::context::Context;
use crate::error::Result;
use crate::ingest::Ingester;
use crate::ingest::cutter::Recipe;
use crate::ingest::embeds::Notes;
use crate::store::documents::{self, DocumentRow};
use crate::store::erasure;
use crate::store::restrictions::Restrictions;

impl Ingester {
    /// Takes the text of removed and restricted notes out of those that embed them.
    pub(in crate::ingest) fn withdraw_embeds(&self, context: &Context) -> Result<()> {
        let writer = self.collections.writer(context)?;
        let mut run =
            SyncRun::new(self, context, &writer, writer.live()?, Changeset::new(Vec::new(), &self.settings.ingest));
        run.refresh_embeds()?;
        run.build
            .clone()
            .filter(|build| build.model.is_some())
            .iter()
            .try_for_each(|build| run.embed_own(build).map(drop))
    }
}

impl SyncRun<'_> {
    pub(super) fn refresh_embeds(&mut self) -> Result<()> {
        let (Self { ingester, context, writer, .. }, Some(build)) = (&*self, self.build.clone()) else { return Ok(()) };
        let (context, writer) = (*context, *writer);
        let hosts = ingester.store.read(|db| documents::with_embeds(db, build.id))?;
        let held = if hosts.is_empty() { Vec::new() } else { writer.documents(&build)? };
        let load = |row: &DocumentRow| Ok(writer.content(&build, row.id)?.map(|(_, content)| content));
        let restrictions = ingester.store.read(|db| Restrictions::of(db, &build.collection))?;
        let (store, notes) = (ingester.store.clone(), Notes::new(&held, &load, &restrictions));
        for host in hosts {
            context.check()?;
            let Some(content) = notes.refreshed(&host)? else { continue };
            if notes.has_withdrawn(&host, &content)? {
                // A reply that cites the host may quote the other note through it.
                store.write(|db| erasure::remove_documents(db, &build, &[], [host.file.path.clone()].into()))?;
            }
            let (report, reading) = (&mut self.changeset.report, Recipe::of(&host)?.reading);
            if !self.changeset.stored.contains(&host.id) {
                let was_counted = self.changeset.same.contains(&host.id);
                (report.updated, report.unchanged) =
                    (report.updated + 1, report.unchanged.saturating_sub(was_counted.into()));
            }
            self.changeset.versions.insert(host.id, host.version());
            let document = self.cutter()?.document(context, host.file, reading, content)?;
            self.changeset.changes.push(Change::Put(Box::new(document)));
        }
        self.commit()
    }
}
