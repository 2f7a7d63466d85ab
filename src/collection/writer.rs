//! Changes a collection. Every change commits to SQLite first, and the index follows.

use std::fs::File;
use std::sync::atomic::{AtomicBool, Ordering};

use super::Collections;
use super::indexes::Call;
use crate::context::Context;
use crate::digest::Hash;
use crate::document::{Chunk, Content};
use crate::error::Result;
use crate::store::builds::{self, Build, ModelRecord};
use crate::store::documents::{self, DocumentRow, FileRecord, NewDocument};
use crate::store::vocabulary::Tally;
use crate::store::{recognised, vectors};

pub enum Change {
    Put(Box<NewDocument>),
    /// The file's path, signature or staleness changed, and its passages did not.
    Amend(FileRecord),
    Remove(i64),
}

/// The one turn to write to a collection, among all processes.
pub struct Writer<'a> {
    collections: &'a Collections,
    context: &'a Context,
    /// Whether a whole document or build has gone, as opposed to being edited.
    has_removed: AtomicBool,
    _turn: File,
}

impl<'a> Writer<'a> {
    pub(super) fn open(collections: &'a Collections, context: &'a Context, on_wait: impl Fn()) -> Result<Self> {
        let turn = collections.turn_to_write(context, on_wait)?;
        collections.remote.iter().try_for_each(|remote| remote.prepare_to_write(context))?;
        Ok(Self { collections, context, has_removed: AtomicBool::new(false), _turn: turn })
    }

    /// The build that searches use.
    pub fn live(&self) -> Result<Option<Build>> {
        self.collections.store.read(|db| builds::find(db, &self.context.collection, true))
    }

    pub fn create_live(&self, model: Option<&ModelRecord>) -> Result<Build> {
        self.collections.store.write(|db| builds::create(db, &self.context.collection, true, model))
    }

    /// An empty build beside the live one. The vectors of an unfinished earlier one stay cached for it.
    pub fn create_successor(&self, model: Option<&ModelRecord>) -> Result<Build> {
        self.collections.store.write(|db| {
            if let Some(unfinished) = builds::find(db, &self.context.collection, false)? {
                builds::delete(db, &unfinished)?;
            }
            builds::create(db, &self.context.collection, false, model)
        })
    }

    /// Makes a whole successor the live build, in one step.
    pub fn switch_to(&self, successor: &Build) -> Result<()> {
        self.call(successor, &Call::Settle)?;
        self.has_removed.store(true, Ordering::Relaxed);
        self.collections.store.write(|db| builds::switch_to(db, successor))
    }

    pub fn documents(&self, build: &Build) -> Result<Vec<DocumentRow>> {
        self.collections.store.read(|db| documents::all(db, build.id))
    }

    pub fn content(&self, document: &DocumentRow) -> Result<Content> {
        self.collections.store.read(|db| documents::content(db, document.key))
    }

    /// All of `changes` become visible together, or none do.
    pub fn commit(&self, build: &Build, changes: &[Change]) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        self.has_removed.fetch_or(changes.iter().any(|change| matches!(change, Change::Remove(_))), Ordering::Relaxed);
        self.collections.store.write(|db| {
            let mut tally = Tally::default();
            for change in changes {
                match change {
                    Change::Put(document) => documents::put(db, build, document, &mut tally)?,
                    Change::Amend(file) => documents::amend(db, build.id, file)?,
                    Change::Remove(id) => documents::remove(db, build, *id, &mut tally)?,
                }
            }
            tally.apply(db, build.id)
        })
    }

    pub fn count_awaited(&self, build: &Build) -> Result<usize> {
        self.collections.store.read(|db| vectors::count_awaited(db, build.id))
    }

    /// Some passages that have no vector yet, each with the key to store its vector under.
    pub fn awaited(&self, build: &Build, limit: u32) -> Result<Vec<(Hash, Chunk)>> {
        self.collections.store.read(|db| vectors::awaited(db, build.id, limit))
    }

    pub fn store_vectors(&self, build: &Build, embedded: &[(Hash, Vec<f32>)]) -> Result<()> {
        self.collections
            .store
            .write(|db| embedded.iter().try_for_each(|(hash, vector)| vectors::put(db, build, hash, vector)))
    }

    /// Brings the index up to what is committed, so that searches need not.
    pub fn publish(&self, build: &Build) -> Result<()> {
        self.call(build, &Call::CatchUp)
    }

    /// Ends a run of changes: publishes them, then sweeps away what they made obsolete.
    pub fn finish(&self, changed: bool) -> Result<()> {
        let (store, collection) = (&self.collections.store, &self.context.collection);
        if let Some(build) = self.live()?
            && (changed || self.collections.remote.is_some() || !self.collections.indexes.is_settled(&build)?)
        {
            self.call(&build, &Call::Settle)?;
        }
        // Left by a reindex that was cut short. It would go on holding the text of removed documents.
        if changed && let Some(unfinished) = store.read(|db| builds::find(db, collection, false))? {
            store.write(|db| builds::delete(db, &unfinished))?;
        }
        if changed {
            store.write(|db| recognised::sweep(db, collection))?;
        }
        if store.read(|db| vectors::any_released(db, collection))? {
            store.write(|db| vectors::sweep(db, collection))?;
            if self.has_removed.load(Ordering::Relaxed) { store.erase_deleted() } else { store.forget_deleted() }?;
        }
        self.collections.indexes.discard_obsolete()
    }

    fn call(&self, build: &Build, call: &Call) -> Result<()> {
        self.collections.call(self.context, build, call).map(drop)
    }
}
