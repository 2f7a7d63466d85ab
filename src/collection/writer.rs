//! Changes a collection. Every change commits to SQLite first, and the index follows.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::Collections;
use super::call::Call;
use crate::context::{Context, POLL_INTERVAL};
use crate::document::{Chunk, Content};
use crate::error::Result;
use crate::store::builds::{self, Build, ModelRecord};
use crate::store::documents::{self, Body, DocumentRow, FileRecord, NewDocument};
use crate::store::restrictions::moves;
use crate::store::vocabulary::StatsDelta;
use crate::store::{Db, recognised, vectors};
use crate::system::digest::Hash;
use crate::system::lock::{self, SharedLock};

/// A writer that has stored more passages or vectors than this waits for the index itself, even if other writers are
/// running.
const LEFT_TO_OTHERS: usize = 512;

const PASSAGES_PER_SLICE: usize = 2048;

pub enum Change {
    Put(Box<NewDocument>),
    /// The file's path, signature or staleness changed, and its passages did not.
    Amend(FileRecord),
    Remove(i64),
}

impl Change {
    pub fn document_id(&self) -> i64 {
        match self {
            Self::Put(document) => document.file.id,
            Self::Amend(file) => file.id,
            Self::Remove(id) => *id,
        }
    }

    pub fn new_passages(&self) -> usize {
        if let Self::Put(document) = self { document.passages.len() } else { 0 }
    }
}

/// The locks that only one of a collection's writers holds at a time, across all processes.
#[derive(Clone, Copy)]
pub enum WriteLock {
    /// Checking that a change to the live build is still wanted, and making it. No slow work is done meanwhile.
    Commit,
    /// Going through all passages that wait for vectors.
    Embed,
    /// Filling the build that will replace the live one.
    Rebuild,
    /// Storing a large document ahead of its commit.
    Stage,
}

impl WriteLock {
    pub(super) fn path(self, collections: &Collections, context: &Context) -> PathBuf {
        let suffix = match self {
            Self::Commit => "",
            Self::Embed => "~embedding",
            Self::Rebuild => "~rebuilding",
            Self::Stage => "~drafting",
        };
        collections.indexes.locks().join(format!("{}{suffix}.writer", context.collection))
    }
}

/// One run of changes to a collection. Several may be under way at once.
pub struct Writer<'a> {
    collections: &'a Collections,
    context: &'a Context,
    writers: SharedLock,
    has_switched: AtomicBool,
    written: AtomicUsize,
}

impl<'a> Writer<'a> {
    pub(super) fn enter(collections: &'a Collections, context: &'a Context) -> Result<Self> {
        let writers =
            SharedLock::take(&collections.indexes.locks().join(format!("{}~all.writer", context.collection)))?;
        Ok(Self { collections, context, writers, has_switched: AtomicBool::new(false), written: AtomicUsize::new(0) })
    }

    pub(super) fn is_alone(&self) -> bool {
        self.writers.is_alone()
    }

    /// Waits for the lock, calling `on_wait` meanwhile. It lasts as long as the file.
    pub fn take(&self, lock: WriteLock, on_wait: impl Fn()) -> Result<File> {
        lock::take(self.context, &lock.path(self.collections, self.context), on_wait)
    }

    pub fn try_take(&self, lock: WriteLock) -> Result<Option<File>> {
        lock::try_take(&lock.path(self.collections, self.context))
    }

    /// The build that searches use.
    pub fn live(&self) -> Result<Option<Build>> {
        self.collections.store.read(|db| builds::find(db, &self.context.collection, true))
    }

    /// Creates the live build, or returns the one that another writer has created meanwhile.
    pub fn create_live(&self, model: Option<&ModelRecord>) -> Result<Build> {
        let name = &self.context.collection;
        let build = self.collections.store.write(|db| match builds::find(db, name, true)? {
            Some(build) => Ok(build),
            None => builds::create(db, name, true, model),
        })?;
        // A search has to wait while a new index is filled, and not while an empty one grows.
        self.publish(&build).map(|()| build)
    }

    /// An empty build beside the live one. The vectors of an unfinished earlier one stay cached for it.
    pub fn create_successor(&self, model: &ModelRecord) -> Result<Build> {
        self.discard_unfinished(&self.context.collection)?;
        self.collections.store.write(|db| builds::create(db, &self.context.collection, false, Some(model)))
    }

    fn discard_unfinished(&self, name: &str) -> Result<()> {
        let store = &self.collections.store;
        let unfinished = store.read(|db| builds::find(db, name, false))?;
        unfinished.iter().try_for_each(|build| store.write(|db| builds::delete(db, build)))
    }

    /// Makes a whole successor the live build, in one step.
    pub fn switch_to(&self, successor: &Build) -> Result<()> {
        self.has_switched.store(true, Ordering::Relaxed);
        self.collections.store.write(|db| builds::switch_to(db, successor))
    }

    pub fn documents(&self, build: &Build) -> Result<Vec<DocumentRow>> {
        self.collections.store.read(|db| documents::all(db, build.id))
    }

    pub fn documents_at<'p>(&self, build: &Build, places: impl Iterator<Item = &'p Path>) -> Result<Vec<DocumentRow>> {
        let at_each = |db: &Db| places.map(|place| documents::at_or_below(db, build.id, place)).collect();
        let mut rows = self.collections.store.read::<Vec<_>>(at_each)?.concat();
        // The places may overlap.
        let mut seen = HashSet::new();
        rows.retain(|row| seen.insert(row.id));
        Ok(rows)
    }

    pub fn document(&self, build: &Build, id: i64) -> Result<Option<DocumentRow>> {
        self.collections.store.read(|db| documents::by_id(db, build.id, id))
    }

    /// The document as it is now, which another writer may have changed or removed.
    pub fn content(&self, build: &Build, id: i64) -> Result<Option<(DocumentRow, Content)>> {
        self.collections.store.read(|db| {
            let whole = |row: DocumentRow| documents::content(db, row.key).map(|content| (row, content));
            documents::by_id(db, build.id, id)?.map(whole).transpose()
        })
    }

    /// Stores a large document in slices in a hidden build, so that its commit does not block other writes for long.
    /// Hold the returned lock until that commit.
    pub fn stage(&self, build: &Build, change: &Change) -> Result<Option<File>> {
        let (Change::Put(document), count @ PASSAGES_PER_SLICE..) = (change, change.new_passages()) else {
            return Ok(None);
        };
        let lock = self.take(WriteLock::Stage, || ())?;
        if self.document(build, change.document_id())?.is_some_and(|held| held.version() == document.version()) {
            return Ok(Some(lock));
        }
        let (store, name, body) =
            (&self.collections.store, builds::staging_name(&build.collection), Body::of(document)?);
        self.discard_unfinished(&name)?;
        let key =
            store.write(|db| documents::insert(db, builds::create(db, &name, false, None)?.id, document, &body))?;
        for start in (0..count).step_by(PASSAGES_PER_SLICE) {
            // Another process polls for the write lock, so it needs a gap in which to get it.
            self.context.sleep(POLL_INTERVAL)?;
            let slice = start..count.min(start + PASSAGES_PER_SLICE);
            store.write(|db| documents::insert_passages(db, build.id, key, document, slice))?;
        }
        Ok(Some(lock))
    }

    /// All of `changes` become visible together, or none do.
    pub fn commit(&self, build: &Build, changes: &[Change]) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        self.written.fetch_add(changes.iter().map(Change::new_passages).sum(), Ordering::Relaxed);
        self.collections.store.write(|db| {
            builds::current(db, build.id)?;
            if build.is_live {
                let arriving =
                    changes.iter().filter_map(|it| if let Change::Put(new) = it { Some(&**new) } else { None });
                let leaving =
                    changes.iter().filter_map(|it| if let Change::Remove(id) = it { Some(*id) } else { None });
                moves::follow(db, build, &arriving.collect::<Vec<_>>(), &leaving.collect::<Vec<_>>())?;
            }
            let mut stats = StatsDelta::default();
            for change in changes {
                match change {
                    Change::Put(document) => documents::put(db, build, document, &mut stats)?,
                    Change::Amend(file) => documents::amend(db, build.id, file)?,
                    Change::Remove(id) => documents::remove(db, build, *id, &mut stats)?,
                }
            }
            stats.apply(db, build.id)
        })
    }

    pub fn count_awaited(&self, build: &Build) -> Result<usize> {
        self.collections.store.read(|db| vectors::count_awaited(db, build.id))
    }

    /// Some passages that have no vector yet, each with the key to store its vector under.
    pub fn awaited(&self, build: &Build, documents: Option<&[i64]>, limit: u32) -> Result<Vec<(Hash, Chunk)>> {
        self.collections.store.read(|db| match documents {
            Some(documents) => vectors::awaited_in(db, build.id, documents, limit),
            None => vectors::awaited(db, build.id, limit),
        })
    }

    pub fn store_vectors(&self, build: &Build, embedded: &[(Hash, Vec<f32>)]) -> Result<()> {
        self.written.fetch_add(embedded.len(), Ordering::Relaxed);
        self.collections
            .store
            .write(|db| embedded.iter().try_for_each(|(hash, vector)| vectors::put(db, build, hash, vector)))
    }

    /// Starts bringing the index up to date with what is committed.
    pub fn publish(&self, build: &Build) -> Result<()> {
        self.call(build, &Call::CatchUp { then_settle: false })
    }

    /// Like [`Self::publish`], but waits until the index is up to date and optimised.
    pub fn settle(&self, build: &Build) -> Result<()> {
        self.call(build, &Call::Settle)
    }

    /// Ends a run of changes: sweeps away what they made obsolete, and publishes them. Unless
    /// `is_hurried`, the last writer to end waits for the index.
    pub fn finish(&self, changed: bool, is_hurried: bool) -> Result<()> {
        let is_alone = self.writers.is_alone();
        self.sweep(changed, is_alone)?;
        if let Some(build) = self.live()?
            && (changed || self.collections.remote.is_some() || !self.collections.indexes.is_settled(&build)?)
        {
            let waits = !is_hurried && (is_alone || self.written.load(Ordering::Relaxed) > LEFT_TO_OTHERS);
            self.call(&build, &if waits { Call::Settle } else { Call::CatchUp { then_settle: is_alone } })?;
        }
        self.collections.indexes.discard_obsolete()
    }

    /// Cached vectors and OCR results stay while another writer is running, since it may be in the middle of a rename.
    fn sweep(&self, changed: bool, is_alone: bool) -> Result<()> {
        let (store, collection) = (&self.collections.store, &self.context.collection);
        if changed {
            self.discard_unfinished_work()?;
        }
        let has_released = store.read(|db| vectors::any_released(db, collection))?;
        if is_alone && (changed || has_released) {
            self.sweep_caches()?;
        }
        if self.has_switched.load(Ordering::Relaxed) {
            store.vacuum()?;
        } else if has_released && (changed || is_alone) {
            store.vacuum_if_quick()?;
        }
        Ok(())
    }

    /// Deletes the builds that interrupted work left behind, which would otherwise keep the text of removed documents.
    pub(super) fn discard_unfinished_work(&self) -> Result<()> {
        let collection = &self.context.collection;
        for (lock, name) in [(WriteLock::Rebuild, collection), (WriteLock::Stage, &builds::staging_name(collection))] {
            if let Some(_idle) = self.try_take(lock)? {
                self.discard_unfinished(name)?;
            }
        }
        Ok(())
    }

    pub(super) fn sweep_caches(&self) -> Result<()> {
        let name = &self.context.collection;
        self.collections.store.write(|db| recognised::sweep(db, name).and_then(|()| vectors::sweep(db, name)))
    }

    fn call(&self, build: &Build, call: &Call) -> Result<()> {
        self.collections.call(self.context, build, call).map(drop)
    }
}
