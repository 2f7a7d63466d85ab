//! Removes documents permanently, and queues the steps that clear their text out of every file.
//!
//! A step is queued in the transaction that erases and taken off once it is done, so a kill only delays it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rusqlite::params;

use super::builds::Build;
use super::documents::{self, DocumentRow};
use super::vocabulary::StatsDelta;
use super::{Db, Store, grids, history, rows};
use crate::error::Result;

/// The steps of an erasure, in the order in which they run.
#[derive(Clone, Copy)]
pub enum Step {
    /// Deleting kb's own copy of a file.
    Copy,
    /// Dropping a collection's unused vectors, OCR results and unfinished builds.
    Caches,
    /// Rewriting the database.
    Database,
    /// Rebuilding a collection's index.
    Index,
}

impl Step {
    fn name(self) -> &'static str {
        match self {
            Self::Copy => "copy",
            Self::Caches => "caches",
            Self::Database => "database",
            Self::Index => "index",
        }
    }
}

/// A step that is pending for all the erasures so far. A later erasure queues it again.
pub struct Queued {
    step: Step,
    pub collection: String,
    last: i64,
    pub seconds_waited: i64,
}

/// Takes documents out of a build and out of the history. `other_paths` go from the history too.
pub fn remove_documents(db: &Db, build: &Build, going: &[DocumentRow], other_paths: HashSet<String>) -> Result<()> {
    grids::erase(db, &build.collection, going, &other_paths)?;
    history::erase_documents(db, build, going, other_paths)?;
    let mut stats = StatsDelta::default();
    going.iter().try_for_each(|row| documents::remove(db, build, row.id, &mut stats))?;
    stats.apply(db, build.id)?;
    queue_rewrite(db)
}

pub fn queue(db: &Db, step: Step, collection: &str) -> Result<()> {
    db.execute("INSERT INTO erasure_work (step, collection) VALUES (?, ?)", [step.name(), collection])?;
    Ok(())
}

pub fn queue_rewrite(db: &Db) -> Result<()> {
    queue(db, Step::Database, "")
}

pub fn queue_copy(db: &Db, collection: &str, origin: &Path) -> Result<()> {
    db.prepare_cached("INSERT INTO erasure_work (step, collection, origin) VALUES ('copy', ?, ?)")?
        .execute([collection, &db.stored(origin)])?;
    Ok(())
}

/// The pending work of one kind, with one entry for each collection.
pub fn queued(db: &Db, step: Step) -> Result<Vec<Queued>> {
    let sql = "SELECT collection, max(id), unixepoch() - min(queued_at) FROM erasure_work WHERE step = ? GROUP BY 1";
    rows(db, sql, [step.name()], |row| {
        Ok(Queued { step, collection: row.get(0)?, last: row.get(1)?, seconds_waited: row.get(2)? })
    })
}

/// The files to delete, except those that have been added again since.
pub fn copies(db: &Db, queued: &Queued) -> Result<Vec<PathBuf>> {
    let sql = "SELECT origin FROM erasure_work WHERE step = 'copy' AND collection = ?1 AND id <= ?2
               EXCEPT SELECT origin FROM sources WHERE collection = ?1";
    rows(db, sql, params![queued.collection, queued.last], |row| db.path_in(row, 0))
}

pub fn finish(db: &Db, Queued { step, collection, last, .. }: &Queued) -> Result<()> {
    let sql = "DELETE FROM erasure_work WHERE step = ? AND collection = ? AND id <= ?";
    Ok(db.execute(sql, params![step.name(), collection, last]).map(drop)?)
}

impl Store {
    /// Whether any step waits.
    pub fn is_erasing(&self) -> Result<bool> {
        // A background process may still be running after the data folder was deleted or renamed.
        Ok(self.path.exists() && self.read(|db| Ok(db.prepare_cached("SELECT 1 FROM erasure_work")?.exists([])?))?)
    }
}
