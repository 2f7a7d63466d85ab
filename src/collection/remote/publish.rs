//! The writer's side: brings the server up to what SQLite holds.

use std::collections::HashMap;

use super::Remote;
use super::format::{self, Manifest, Record};
use crate::collection::batches;
use crate::context::Context;
use crate::error::Result;
use crate::index::{Index, Points};
use crate::store::builds::{self, Build};
use crate::store::restrictions::Restrictions;
use crate::store::{Db, documents, history, sources, vectors};

const DOCUMENTS_PER_CALL: usize = 32;

impl Remote {
    /// Returns the name of the build's index.
    pub(super) fn publish(&self, context: &Context, build: i64, verify: bool) -> Result<String> {
        let _lock = self.take_lock(context)?;
        self.claim(context)?;
        let build = self.store.read(|db| builds::current(db, build))?;
        let mut index = match build.published.as_ref().map(|index| self.manifest(context, index)).transpose()?.flatten()
        {
            Some(manifest) if self.continues(&manifest, &build)? => self.publish_waiting(context, &build, manifest)?,
            _ => self.publish_all(context, &build)?,
        };
        let published = |db: &Db| {
            Ok((!builds::has_changed_documents(db, build.id)?).then_some(builds::current(db, build.id)?.passages))
        };
        if verify
            && let Some(passages) = self.store.read(published)?
            && self.server.points(&index).count(context)? != passages
        {
            tracing::warn!("the index on the server does not match the stored passages; publishing them again");
            index = self.publish_all(context, &build)?;
        }
        let alias = format::alias(&build.collection);
        if build.is_live && self.server.aliases(context)?.get(&alias) != Some(&index) {
            self.confirm_claim(context)?;
            self.check_alias(context)?;
            self.server.set_alias(context, &alias, &index)?;
        }
        Ok(index)
    }

    /// Runs before a change. The index that a reindex replaced stays until then, so that readers have time to move on.
    pub fn prepare_to_write(&self, context: &Context) -> Result<()> {
        let Some(live) = self.live(context)? else { return self.check_alias(context) };
        if !self.is_idle(context)? {
            return Ok(());
        }
        self.publish(context, live.id, false)?;
        self.sweep_indexes(context)
    }

    /// Deletes the collection's indexes that neither an alias nor a build here stands for.
    pub(super) fn sweep_indexes(&self, context: &Context) -> Result<()> {
        let _lock = self.take_lock(context)?;
        let mut kept: Vec<_> = self.store.read(builds::all)?.into_iter().filter_map(|build| build.published).collect();
        kept.extend(self.server.aliases(context)?.into_values().chain([format::claim(&context.collection)]));
        for name in self.server.collections(context)? {
            if name.starts_with(&format::owned(&context.collection, ""))
                && !kept.contains(&name)
                && self.server.mark(context, &name)?.is_some_and(|mark| !mark.is_empty())
            {
                self.confirm_claim(context)?;
                self.server.delete(context, &name)?;
            }
        }
        Ok(())
    }

    /// New passages go first, then the documents that they belong to, and old passages last.
    fn publish_waiting(&self, context: &Context, build: &Build, before: Manifest) -> Result<String> {
        let points = self.server.points(&before.index);
        let revision = self.store.read(|db| {
            let (mut after, mut deleted, mut changed) = (0, Vec::new(), HashMap::new());
            while let Some(batch) = batches::waiting(db, build, after, i64::MAX)? {
                points.write(context, batch.points, &[])?;
                deleted.extend(batch.deleted);
                changed.extend(batch.documents);
                after = batch.last;
            }
            let mut changed = Vec::from_iter(changed);
            changed.sort_unstable_by_key(|(_, revision)| *revision);
            if after > 0 {
                self.confirm_claim(context)?;
            }
            if !changed.is_empty() {
                // No reader may get a document before the restriction that came with it.
                let Manifest { version, restrictions, .. } = manifest(db, build, &before.index, 0, Some(0))?;
                if restrictions != before.restrictions {
                    points.put_notes(context, vec![Manifest { version, restrictions, ..before.clone() }.note()?])?;
                }
            }
            publish_documents(context, db, &points, build, &changed)?;
            let checksum = before.checksum.filter(|_| changed.is_empty());
            let manifest = manifest(db, build, &before.index, after.max(before.revision), checksum)?;
            if manifest != before {
                points.put_notes(context, vec![manifest.note()?])?;
            }
            points.write(context, Vec::new(), &deleted).map(|()| after)
        })?;
        if revision > 0 {
            self.store.write(|db| builds::finish_work(db, build.id, revision, build.writes))?;
            // A successor that began meanwhile may not have copied this, so it must not be reported as done.
            self.confirm_claim(context)?;
        }
        Ok(before.index)
    }

    /// Fills a new index beside the one in use.
    fn publish_all(&self, context: &Context, build: &Build) -> Result<String> {
        let index = format::owned(&build.collection, &uuid::Uuid::new_v4().simple().to_string()[..12]);
        self.server.create_index(context, &index, &self.mark()?, build.model.as_ref().map(|model| model.dimension))?;
        let points = self.server.points(&index);
        let revision = self.store.read(|db| {
            let mut after = 0;
            while let Some(batch) = batches::everything(db, build, after)? {
                points.write(context, batch.points, &[])?;
                after = batch.last;
            }
            // Each document once queued work, so these revisions are all below the last work's.
            let all: Vec<_> = documents::all(db, build.id)?.into_iter().map(|row| row.id).zip(1..).collect();
            publish_documents(context, db, &points, build, &all)?;
            let manifest = manifest(db, build, &index, builds::last_work(db)?, None)?;
            points.put_notes(context, vec![manifest.note()?]).map(|()| manifest.revision)
        })?;
        self.store.write(|db| {
            builds::set_published(db, build.id, &index, false)?;
            builds::finish_work(db, build.id, revision, build.writes)
        })?;
        Ok(index)
    }
}

/// `changed` has each document's id with its revision, in order of that.
fn publish_documents(context: &Context, db: &Db, points: &Points, build: &Build, changed: &[(i64, i64)]) -> Result<()> {
    for batch in changed.chunks(DOCUMENTS_PER_CALL) {
        let (mut records, mut parts) = (Vec::new(), Vec::new());
        for &(id, revision) in batch {
            let (record, own) = Record::with_parts(id, revision, documents::whole(db, build.id, id)?)?;
            let is_erased = own.is_empty() && history::was_removed(db, &build.collection, id)?;
            records.push(Record { is_erased, ..record }.note()?);
            parts.extend(own);
        }
        let kept: Vec<_> = parts.iter().map(|part| part.id).collect();
        points.put_notes(context, parts)?;
        points.put_notes(context, records)?;
        points.sweep_notes(context, batch.iter().map(|(id, _)| *id).collect(), &kept)?;
    }
    Ok(())
}

/// `checksum` is given where it is known not to have changed.
fn manifest(db: &Db, build: &Build, index: &str, revision: i64, checksum: Option<i64>) -> Result<Manifest> {
    let restrictions = Restrictions::of(db, &build.collection)?.all;
    Ok(Manifest {
        version: if restrictions.is_empty() { 1 } else { format::VERSION },
        restrictions,
        writer: builds::identity(db)?,
        index: index.to_owned(),
        model: build.model.clone(),
        revision,
        checksum: Some(checksum.map_or_else(|| documents::checksum(db, build.id), Ok)?),
        waiting_for_vectors: vectors::count_awaited(db, build.id)?,
        sources: sources::all(db, &build.collection)?,
        exclusions: sources::exclusions(db, &build.collection)?,
    })
}
