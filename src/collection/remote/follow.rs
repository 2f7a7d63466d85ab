//! The reader's side: keeps this data folder's copy of the documents up to date with what the writer has published.

use std::collections::HashSet;
use std::time::Duration;

use super::Remote;
use super::format::{Manifest, Record};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::store::builds::{self, Build};
use crate::store::documents;
use crate::store::erasure;
use crate::store::restrictions::{self, Restrictions};
use crate::store::vocabulary::StatsDelta;

const RECORDS_PER_COMMIT: u32 = 64;
/// A request with a deadline copies for this long, then answers from the copy as it is.
const MAX_COPY_TIME: Duration = Duration::from_secs(2);

impl Remote {
    /// Does nothing on the machine that writes the collection.
    pub fn follow(&self, context: &Context) -> Result<()> {
        let live = self.live(context)?;
        if live.as_ref().is_some_and(|build| !build.is_copy) {
            return Ok(());
        }
        let Some(manifest) = self.live_manifest(context)? else {
            let gone = format!("the server no longer has the collection {:?}", context.collection);
            return live.map_or(Ok(()), |_| Err(Error::unavailable(format!("{gone}; run `kb ingest` on its writer"))));
        };
        let has_restrictions =
            || self.store.read(|db| Ok(Restrictions::of(db, &context.collection)?.all == manifest.restrictions));
        if live.as_ref().is_some_and(|build| copies(build, &manifest) && build.applied >= manifest.revision)
            && has_restrictions()?
        {
            return Ok(());
        }
        let is_hurried = live.is_some() && context.deadline.is_some();
        match self.copy(context, &if is_hurried { context.within(MAX_COPY_TIME) } else { context.clone() }) {
            // A reader may answer from outdated documents, but never with outdated restrictions.
            Err(error) if error.kind == ErrorKind::Timeout && has_restrictions()? => context.check(),
            outcome => outcome,
        }
    }

    /// Checks the deadline of `budget` only between commits, so that every call makes progress.
    fn copy(&self, context: &Context, budget: &Context) -> Result<()> {
        let _lock = self.take_lock(budget)?;
        let Some(manifest) = self.live_manifest(context)? else { return Ok(()) };
        let Some(build) = self.build_for(context, &manifest)? else { return Ok(()) };
        self.store.write(|db| restrictions::replace_all(db, &build.collection, &manifest.restrictions))?;
        let points = self.server.points(&manifest.index);
        let (mut after, mut has_removed) = (build.applied, false);
        while let bodies @ [_, ..] = points.notes_after(context, after, RECORDS_PER_COMMIT)?.as_slice() {
            let records = bodies.iter().map(|body| serde_json::from_str(body)).collect::<Result<Vec<Record>, _>>()?;
            let parts = points.notes(context, &records.iter().flat_map(Record::part_ids).collect::<Vec<_>>())?;
            // The manifest is read after the records, so that it has the restrictions that came with them.
            let latest = self.live_manifest(context)?;
            self.store.write(|db| {
                latest.iter().try_for_each(|it| restrictions::replace_all(db, &build.collection, &it.restrictions))?;
                let mut stats = StatsDelta::default();
                for record in &records {
                    match record.part_ids().map(|id| parts.get(&id).map(String::as_str)).collect::<Option<String>>() {
                        Some(whole) if whole.is_empty() => {
                            let erased = documents::by_id(db, build.id, record.document)?.filter(|_| record.is_erased);
                            if let Some(row) = erased {
                                erasure::remove_documents(db, &build, &[row], HashSet::new())?;
                            }
                            documents::remove(db, &build, record.document, &mut stats)?;
                            has_removed = true;
                        }
                        Some(whole) => {
                            let mut document = Record::document(&whole)?;
                            document.file.id = record.document;
                            documents::put(db, &build, &document, &mut stats)?;
                        }
                        // Its parts were swept for a later record, which is still to come.
                        None => {}
                    }
                    after = record.revision;
                }
                stats.apply(db, build.id)?;
                // Beyond the manifest, a record may appear before one that precedes it.
                builds::finish_copying(db, &build, after.min(manifest.revision))
            })?;
            budget.check()?;
        }
        self.store.write(|db| {
            // With a record beyond the manifest there is nothing to compare with, and a later copy does that.
            let expected = manifest.checksum.filter(|_| after <= manifest.revision);
            let is_whole = expected.map_or(Ok(true), |it| documents::checksum(db, build.id).map(|own| own == it))?;
            if !is_whole {
                tracing::warn!("a replica on the server lacks a recent change; the next request copies again");
            }
            builds::finish_copying(db, &build, if is_whole { manifest.revision } else { 0 })?;
            if build.is_live { Ok(()) } else { builds::switch_to(db, &build) }
        })?;
        if has_removed { self.store.vacuum_if_quick() } else { Ok(()) }
    }

    /// The build that copies the manifest's index: the live one, or one beside it. None on the writer.
    fn build_for(&self, context: &Context, manifest: &Manifest) -> Result<Option<Build>> {
        self.store.write(|db| {
            match builds::find(db, &context.collection, true)? {
                Some(live) if !live.is_copy => return Ok(None),
                Some(live) if copies(&live, manifest) => return Ok(Some(live)),
                _ => {}
            }
            match builds::find(db, &context.collection, false)? {
                Some(begun) if copies(&begun, manifest) => return Ok(Some(begun)),
                Some(outdated) => builds::delete(db, &outdated)?,
                None => {}
            }
            let build = builds::create(db, &context.collection, false, manifest.model.as_ref())?;
            builds::set_published(db, build.id, &manifest.index, true)?;
            builds::get(db, build.id)
        })
    }
}

fn copies(build: &Build, manifest: &Manifest) -> bool {
    build.published.as_ref() == Some(&manifest.index)
}
