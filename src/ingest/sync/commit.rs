//! Commits a sync's changes in slices. Other writers get their turn in between, so each change is checked first.

use super::SyncRun;
use crate::collection::{Change, WriteLock};
use crate::error::Result;
use crate::ingest::Request;
use crate::ingest::exclusions::Exclusions;
use crate::store::builds::Build;
use crate::store::sources;

/// A document is never split, so a large one ends its slice.
const PASSAGES_PER_COMMIT: usize = 1024;

impl SyncRun<'_> {
    pub(super) fn commit(&mut self) -> Result<()> {
        let changes = std::mem::take(&mut self.changeset.changes);
        let Some(build) = self.build.clone().filter(|_| !changes.is_empty()) else { return Ok(()) };
        let mut changes = changes.into_iter().peekable();
        while changes.peek().is_some() {
            let (mut slice, mut passages) = (Vec::new(), 0);
            while let Some(change) = changes.next_if(|_| passages < PASSAGES_PER_COMMIT) {
                passages += change.new_passages();
                slice.push(change);
            }
            let _staging = slice.last().map(|last| self.writer.stage(&build, last)).transpose()?;
            let _lock = self.writer.take(WriteLock::Commit, || ())?;
            let slice = self.still_wanted(&build, slice)?;
            self.writer.commit(&build, &slice)?;
        }
        Ok(())
    }

    fn still_wanted(&mut self, build: &Build, changes: Vec<Change>) -> Result<Vec<Change>> {
        let name = &self.context.collection;
        let (known, excluded) =
            self.ingester.store.read(|db| Ok((sources::all(db, name)?, sources::exclusions(db, name)?)))?;
        let exclusions = Exclusions::after(excluded, &Request::default(), self.ingester.store.folder())?;
        let mut wanted = Vec::new();
        for change in changes {
            let id = change.document_id();
            let now = self.writer.document(build, id)?.map(|row| row.version());
            let is_untouched = now == self.changeset.versions.get(&id).copied();
            let is_wanted = match &change {
                Change::Put(document) if !is_untouched && now == Some(document.version()) => {
                    self.changeset.report.unchanged += 1;
                    self.own.push(id);
                    false
                }
                Change::Put(document) => {
                    let file = &document.file;
                    known.iter().any(|source| file.origin.starts_with(&source.origin))
                        && exclusions.covering(&file.path, &file.origin).is_none()
                        && (is_untouched || file.is_unchanged())
                }
                Change::Amend(_) | Change::Remove(_) => is_untouched,
            };
            if !is_wanted {
                self.changeset.retract(&change);
                continue;
            }
            if let Change::Put(document) = &change {
                self.changeset.versions.insert(id, document.version());
                self.own.push(id);
            }
            wanted.push(change);
        }
        Ok(wanted)
    }
}
