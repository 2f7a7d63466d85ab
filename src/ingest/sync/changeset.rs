//! Compares files with what the collection holds, and keeps account of what a sync finds.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::scope::Scope;
use crate::collection::Change;
use crate::config::Limits;
use crate::document::Content;
use crate::error::Result;
use crate::extract::{self, Extractor, Unread};
use crate::ingest::cutter::{Extraction, Recipe};
use crate::ingest::read::{Outcome, PendingFile};
use crate::ingest::walk::Listing;
use crate::ingest::{Report, problem};
use crate::mirror::WebMetadata;
use crate::store::documents::{DocumentRow, FileRecord, Version};
use crate::store::sources::UnreadFile;
use crate::system::{digest, signature};

pub struct Changeset {
    held: HashMap<PathBuf, DocumentRow>,
    /// The version of each document that this sync last saw, by id. Another writer may have changed it since.
    pub versions: HashMap<i64, Version>,
    /// A hash of the reader's version and limits. A failed file is tried again when these change.
    conditions: String,
    pub unread: Vec<UnreadFile>,
    /// Not yet committed.
    pub changes: Vec<Change>,
    pub report: Report,
    /// The ids of the documents that the report counts as added or updated, and as unchanged.
    pub stored: HashSet<i64>,
    pub same: HashSet<i64>,
    with_ocr: bool,
    extractor: Extractor,
    /// The files that have pages for OCR. Those with a `held_hash` have other text, which is stored.
    pub scans: Vec<PendingFile>,
}

/// Ends the signature of a file that has no text until OCR has read it.
const AWAITS_OCR: &str = " ocr";
const NEEDS_OCR: &str = "it is scanned, a picture, or set in a font that maps to no text, and needs OCR";

impl Changeset {
    pub fn new(held: Vec<DocumentRow>, limits: &Limits) -> Self {
        let conditions = digest::show(digest::id(&[format!("{} {limits:?}", extract::VERSION).as_bytes()]));
        let versions = held.iter().map(|row| (row.id, row.version())).collect();
        let mut by_origin = HashMap::new();
        // Two processes that reach the data folder by different paths give a new file in it different ids.
        let twins = held.into_iter().filter_map(|row| by_origin.insert(row.file.origin.clone(), row));
        let changes = twins.map(|twin| Change::Remove(twin.id)).collect();
        let (unread, report, stored, same, scans) = Default::default();
        Self {
            held: by_origin,
            versions,
            conditions,
            unread,
            changes,
            report,
            stored,
            same,
            with_ocr: limits.ocr,
            extractor: Extractor::new(limits),
            scans,
        }
    }

    /// Handles every file that needs no reading, and returns the files to read.
    pub fn compare(
        &mut self,
        scope: &Scope,
        listing: Listing,
        unread_before: &[UnreadFile],
    ) -> Result<Vec<PendingFile>> {
        self.remove_absent(scope, &listing);
        let is_untouched = |file: &&UnreadFile| {
            !scope.covers(&file.origin) && scope.exclusions.covering(&file.problem.path, &file.origin).is_none()
        };
        self.unread.extend(unread_before.iter().filter(is_untouched).cloned());
        let unread_before: HashMap<_, _> = unread_before.iter().map(|file| (&file.origin, file)).collect();
        for (origin, reason) in listing.warnings {
            self.report.warnings.push(problem(scope.names(&origin).0, reason));
        }
        let mut pending = Vec::new();
        for (origin, stat) in listing.files {
            let (path, name) = scope.names(&origin);
            if let Some(exclusion) = scope.exclusions.covering(&path, &origin) {
                let reason = format!("it is excluded; `kb ingest --unexclude {:?}` lifts that", exclusion.to_string());
                self.report.skipped.extend(scope.names_file(&origin).then(|| problem(path, reason)));
                continue;
            }
            let stat = match stat {
                Ok(stat) => stat,
                Err(unread) => {
                    self.note_unread(&origin, path, "", unread);
                    continue;
                }
            };
            let held = self.held.get(&origin).map(|held| Ok::<_, crate::error::Error>((held, Recipe::of(held)?)));
            let held = held.transpose()?;
            let is_partial = held.as_ref().is_some_and(|(_, recipe)| recipe.reading.is_partial);
            let reading = Extraction {
                version: extract::VERSION,
                name,
                is_partial,
                with_hidden: self.extractor.reads_hidden(&origin),
                web: stat.web.as_ref().map(WebMetadata::fingerprint),
                tags: scope.upload_tags.get(&origin).cloned().unwrap_or_default(),
            };
            let held = held.filter(|(_, recipe)| recipe.reading == reading).map(|(held, _)| &held.file);
            let held_hash = held.map(|held| held.hash);
            let is_named = scope.names_file(&origin);
            let file = PendingFile { held_hash, is_named, origin, path, stat, reading, is_counted: false, deferred: 0 };
            let unread_since = |ending: &str| {
                let now = self.conditioned(&file.stat.signature);
                let before = unread_before.get(&file.origin).filter(|_| !is_named);
                before.filter(|it| it.signature.strip_suffix(ending).is_some_and(|it| signature::matches(it, &now)))
            };
            if held.is_some_and(|held| signature::matches(&held.signature, &file.stat.signature)) {
                self.note_same(file);
            } else if unread_since(AWAITS_OCR).is_some() {
                self.scans.push(PendingFile { held_hash: None, ..file });
            } else if let Some(before) = unread_since("") {
                let unread =
                    if before.failed { Unread::Failed } else { Unread::Skipped }(before.problem.reason.clone());
                self.note_unread(&file.origin, file.path, &file.stat.signature, unread);
            } else {
                pending.push(file);
            }
        }
        // This order mixes the folders, so that the first batch is a fair sample for choosing a model.
        pending.sort_by_cached_key(|file| digest::id(&[file.reading.name.as_bytes()]));
        Ok(pending)
    }

    fn remove_absent(&mut self, scope: &Scope, listing: &Listing) {
        let may_be_there = |origin: &Path| {
            let failed_to_list =
                |folder| matches!(listing.files.get(folder), Some(Err(Unread::Failed(_) | Unread::Blocked(_))));
            listing.files.contains_key(origin) || origin.ancestors().any(failed_to_list) || !scope.covers(origin)
        };
        let is_absent = |origin: &PathBuf, row: &mut DocumentRow| {
            !may_be_there(origin) || scope.exclusions.covering(&row.file.path, origin).is_some()
        };
        for (_, row) in self.held.extract_if(is_absent) {
            self.changes.push(Change::Remove(row.id));
            self.report.removed += 1;
        }
    }

    fn conditioned(&self, signature: &str) -> String {
        if signature.is_empty() { String::new() } else { format!("{signature} {}", self.conditions) }
    }

    /// Records the outcome of reading a file, and returns its content if that has to be cut and stored.
    pub fn note(&mut self, mut file: PendingFile, outcome: Outcome) -> Option<(FileRecord, Extraction, Content)> {
        let waits = file.deferred > 0 && self.with_ocr;
        match outcome {
            Outcome::Same => self.note_same(file),
            Outcome::Unread(_) if waits => self.scans.push(PendingFile { held_hash: None, ..file }),
            Outcome::Unread(why) => self.note_unread(&file.origin, file.path, &file.stat.signature, why),
            Outcome::Read(mut record, content) => {
                record.id = self.held.get(&file.origin).map_or(record.id, |held| held.id);
                self.stored.insert(record.id);
                let Report { added, updated, warnings, .. } = &mut self.report;
                *if self.held.contains_key(&file.origin) { updated } else { added } += usize::from(!file.is_counted);
                warnings.extend(record.warnings.iter().filter(|_| !waits).map(|warning| problem(&file.path, warning)));
                let reading = file.reading.clone();
                (file.is_counted, file.held_hash) = (true, Some(record.hash));
                self.scans.extend(waits.then_some(file));
                return Some((*record, reading, *content));
            }
        }
        None
    }

    /// Takes back the count of a change that another writer has made needless.
    pub fn retract(&mut self, change: &Change) {
        let Report { added, updated, removed, .. } = &mut self.report;
        let count = match change {
            Change::Put(document) if self.held.contains_key(&document.file.origin) => updated,
            Change::Put(_) => added,
            Change::Remove(_) => removed,
            Change::Amend(_) => return,
        };
        *count = count.saturating_sub(1);
    }

    fn note_same(&mut self, file: PendingFile) {
        let (path, signature) = (file.path.clone(), file.stat.signature.clone());
        self.amend(&file.origin, |held| FileRecord { path, signature, stale: None, ..held });
        if file.reading.is_partial && self.with_ocr {
            self.scans.push(file);
        } else {
            self.same.extend(self.held.get(&file.origin).map(|held| held.id));
            self.report.unchanged += 1;
        }
    }

    /// Lists the scans that have no text yet as unread. An `obstacle` is the reason why this sync cannot run OCR on
    /// them.
    pub fn note_scans(&mut self, obstacle: Option<&str>) {
        let reason = format!("{NEEDS_OCR}; {}", obstacle.unwrap_or("`kb ingest` goes on with that"));
        for file in self.scans.clone() {
            if file.held_hash.is_some() {
                self.report.unchanged += usize::from(obstacle.is_some() && !file.is_counted);
                self.report
                    .warnings
                    .extend(obstacle.map(|why| problem(&file.path, format!("some pages need OCR; {why}"))));
                continue;
            }
            self.amend(&file.origin, |held| FileRecord { stale: Some(reason.clone()), ..held });
            let (problem, signature) =
                (problem(file.path, &reason), self.conditioned(&file.stat.signature) + AWAITS_OCR);
            self.report.failed.extend(obstacle.map(|_| problem.clone()));
            self.unread.push(UnreadFile { origin: file.origin, signature, failed: true, problem });
        }
        self.scans.retain(|_| obstacle.is_none());
    }

    /// A file that fails keeps its last good version. A file that is now skipped, such as an empty one, is removed.
    fn note_unread(&mut self, origin: &Path, path: String, signature: &str, unread: Unread) {
        let (failed, reason, signature) = match unread {
            Unread::Failed(reason) => (true, reason, signature),
            Unread::Blocked(reason) => (true, reason, ""),
            Unread::Skipped(reason) => (false, reason, signature),
        };
        if failed {
            self.amend(origin, |held| FileRecord { stale: Some(reason.clone()), ..held });
        } else if let Some(held) = self.held.remove(origin) {
            self.changes.push(Change::Remove(held.id));
            self.report.removed += 1;
        }
        let problem = problem(path, reason);
        if failed { &mut self.report.failed } else { &mut self.report.skipped }.push(problem.clone());
        let signature = self.conditioned(signature);
        self.unread.push(UnreadFile { origin: origin.to_owned(), signature, failed, problem });
    }

    fn amend(&mut self, origin: &Path, change: impl FnOnce(FileRecord) -> FileRecord) {
        if let Some(held) = self.held.get(origin) {
            self.changes.extend(Some(change(held.file.clone())).filter(|file| *file != held.file).map(Change::Amend));
        }
    }
}
