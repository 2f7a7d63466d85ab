//! What a collection is told to read and to leave out, and the files that it could not read.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::Db;
use crate::document::Problem;
use crate::error::Result;

/// A file or folder that the user named.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub origin: PathBuf,
    /// What its documents' paths begin with.
    pub label: String,
    pub is_folder: bool,
    /// The file system that it was on, which tells an emptied folder from a bare mount point.
    pub device: i64,
}

/// A rule that keeps files out of a collection.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Exclusion {
    /// One file or folder by its real path, in which `*` and `[` are letters like any other.
    Place(PathBuf),
    Glob(String),
}

impl fmt::Display for Exclusion {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Place(place) => place.display().fmt(formatter),
            Self::Glob(pattern) => pattern.fmt(formatter),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct UnreadFile {
    pub origin: PathBuf,
    pub signature: String,
    /// True if reading it failed, and false if it was skipped.
    pub failed: bool,
    pub problem: Problem,
}

/// In order of path, so a folder comes before whatever lies inside it.
pub fn all(db: &Db, collection: &str) -> Result<Vec<Source>> {
    super::rows(
        db,
        "SELECT origin, label, is_folder, device FROM sources WHERE collection = ? ORDER BY origin",
        [collection],
        |row| {
            Ok(Source { origin: db.path_in(row, 0)?, label: row.get(1)?, is_folder: row.get(2)?, device: row.get(3)? })
        },
    )
}

pub fn put(db: &Db, collection: &str, source: &Source) -> Result<()> {
    let Source { origin, label, is_folder, device } = source;
    db.execute(
        "REPLACE INTO sources VALUES (?, ?, ?, ?, ?)",
        params![collection, db.stored(origin), label, is_folder, device],
    )?;
    Ok(())
}

pub fn forget(db: &Db, collection: &str, origin: &Path) -> Result<()> {
    db.execute("DELETE FROM sources WHERE collection = ? AND origin = ?", params![collection, db.stored(origin)])?;
    Ok(())
}

pub fn exclusions(db: &Db, collection: &str) -> Result<Vec<Exclusion>> {
    let mut all =
        super::rows(db, "SELECT is_glob, pattern FROM exclusions WHERE collection = ?", [collection], |row| {
            Ok(if row.get(0)? { Exclusion::Glob(row.get(1)?) } else { Exclusion::Place(db.path_in(row, 1)?) })
        })?;
    all.sort();
    Ok(all)
}

pub fn exclude(db: &Db, collection: &str, exclusion: &Exclusion) -> Result<()> {
    let (is_glob, pattern) = match exclusion {
        Exclusion::Place(place) => (false, db.stored(place)),
        Exclusion::Glob(pattern) => (true, pattern.clone()),
    };
    db.execute("REPLACE INTO exclusions VALUES (?, ?, ?)", params![collection, is_glob, pattern])?;
    Ok(())
}

pub fn clear_exclusions(db: &Db, collection: &str) -> Result<()> {
    db.execute("DELETE FROM exclusions WHERE collection = ?", [collection])?;
    Ok(())
}

pub fn unread(db: &Db, collection: &str) -> Result<Vec<UnreadFile>> {
    super::rows(
        db,
        "SELECT origin, signature, failed, path, reason FROM unread_files WHERE collection = ? ORDER BY path",
        [collection],
        |row| {
            let problem = Problem { path: row.get(3)?, reason: row.get(4)? };
            Ok(UnreadFile { origin: db.path_in(row, 0)?, signature: row.get(1)?, failed: row.get(2)?, problem })
        },
    )
}

/// Writes only what differs between the two lists, so that what another sync recorded meanwhile stays.
pub fn change_unread(db: &Db, collection: &str, before: &[UnreadFile], after: &[UnreadFile]) -> Result<()> {
    let mut gone: HashMap<_, _> = before.iter().map(|file| (&file.origin, file)).collect();
    let changed: Vec<_> = after.iter().filter(|file| gone.remove(&file.origin) != Some(file)).collect();
    for origin in gone.keys() {
        db.prepare_cached("DELETE FROM unread_files WHERE collection = ? AND origin = ?")?
            .execute(params![collection, db.stored(origin)])?;
    }
    for UnreadFile { origin, signature, failed, problem } in changed {
        db.prepare_cached("REPLACE INTO unread_files VALUES (?, ?, ?, ?, ?, ?)")?.execute(params![
            collection,
            db.stored(origin),
            problem.path,
            signature,
            failed,
            problem.reason
        ])?;
    }
    Ok(())
}
