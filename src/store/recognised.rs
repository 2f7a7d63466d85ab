//! What OCR has found, by page.

use std::path::Path;

use rusqlite::params;

use super::{Db, Json};
use crate::document::SeenLine;
use crate::error::Result;
use crate::system::digest::Hash;

/// A file that has pages to read.
pub struct Scan<'a> {
    pub collection: &'a str,
    pub origin: &'a Path,
    pub hash: Hash,
}

/// The page's lines, and whether they are recorded for this same file.
pub fn get(db: &Db, scan: &Scan, page: &Hash) -> Result<Option<(Vec<SeenLine>, bool)>> {
    let sql = "SELECT lines, file = ? AND origin = ? AS is_own FROM recognised WHERE collection = ? AND page = ? ORDER BY is_own";
    let read = |row: &rusqlite::Row| Ok((row.get::<_, Json<_>>(0)?.0, row.get(1)?));
    Ok(super::rows(db, sql, params![scan.hash, db.stored(scan.origin), scan.collection, page], read)?.pop())
}

pub fn put(db: &Db, scan: &Scan, page: &Hash, lines: &[SeenLine]) -> Result<()> {
    let values = params![scan.collection, page, scan.hash, db.stored(scan.origin), Json(lines)];
    db.execute("REPLACE INTO recognised VALUES (?, ?, ?, ?, ?)", values)?;
    Ok(())
}

/// Deletes the OCR text of files that are neither documents nor listed as unread. Records of empty pages are kept.
pub fn sweep(db: &Db, collection: &str) -> Result<()> {
    db.execute(
        "DELETE FROM recognised WHERE collection = ?1 AND lines != '[]'
         AND file NOT IN (SELECT hash FROM documents JOIN builds ON builds.id = build WHERE collection = ?1)
         AND origin NOT IN (SELECT origin FROM unread_files WHERE collection = ?1)",
        [collection],
    )?;
    Ok(())
}
