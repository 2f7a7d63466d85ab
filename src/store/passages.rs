//! Reading passages, for ranking and for the index.

use std::ops::RangeInclusive;

use jiff::civil::Date;
use rusqlite::{Row, params};

use super::{Db, Json};
use crate::document::Chunk;
use crate::error::Result;
use crate::system::digest::Hash;
use crate::text::terms::Counts;

#[derive(Debug, Clone)]
pub struct PassageRow {
    pub key: i64,
    pub point: i64,
    pub document_key: i64,
    pub document_id: i64,
    pub ordinal: u32,
    pub hash: Hash,
    pub terms: Counts,
}

/// A staged document's passages already belong to their final build, but the document does not. The join leaves them
/// out.
const SELECT: &str = "SELECT p.key, point, document, d.id, ordinal, p.hash, terms FROM passages p JOIN documents d ON d.key = document AND +d.build = +p.build";

fn from_row(row: &Row) -> rusqlite::Result<PassageRow> {
    Ok(PassageRow {
        key: row.get(0)?,
        point: row.get(1)?,
        document_key: row.get(2)?,
        document_id: row.get(3)?,
        ordinal: row.get(4)?,
        hash: row.get(5)?,
        terms: row.get(6)?,
    })
}

pub fn by_point(db: &Db, build: i64, point: i64) -> Result<Option<PassageRow>> {
    Ok(super::rows(db, &format!("{SELECT} WHERE p.build = ? AND point = ?"), [build, point], from_row)?.pop())
}

pub fn at(db: &Db, document_key: i64, ordinal: u32) -> Result<Option<PassageRow>> {
    let sql = format!("{SELECT} WHERE document = ? AND ordinal = ?");
    Ok(super::rows(db, &sql, params![document_key, ordinal], from_row)?.pop())
}

/// The key of a point's document, without reading the passage.
pub fn document_of(db: &Db, build: i64, point: i64) -> Result<Option<i64>> {
    Ok(super::rows(db, "SELECT document FROM passages WHERE build = ? AND point = ?", [build, point], |row| {
        row.get(0)
    })?
    .pop())
}

pub fn of_document(db: &Db, document_key: i64) -> Result<Vec<PassageRow>> {
    super::rows(db, &format!("{SELECT} WHERE document = ?"), [document_key], from_row)
}

/// The passages of a document whose own dates are within `days`.
pub fn dated(db: &Db, document_key: i64, days: &RangeInclusive<Date>) -> Result<Vec<PassageRow>> {
    let sql = format!("{SELECT} WHERE document = ? AND chunk ->> 'date' BETWEEN ? AND ?");
    super::rows(db, &sql, params![document_key, days.start().to_string(), days.end().to_string()], from_row)
}

/// One page of a build's passages, in the order that they were stored.
pub fn after(db: &Db, build: i64, key: i64, limit: u32) -> Result<Vec<PassageRow>> {
    // The plus keeps SQLite on the key, where the index on `build` would sort everything for each page.
    super::rows(
        db,
        &format!("{SELECT} WHERE +p.build = ? AND p.key > ? ORDER BY p.key LIMIT ?"),
        params![build, key, limit],
        from_row,
    )
}

pub fn chunk(db: &Db, document_key: i64, ordinal: u32) -> Result<Option<Chunk>> {
    let sql = "SELECT chunk FROM passages WHERE document = ? AND ordinal = ?";
    Ok(super::rows(db, sql, params![document_key, ordinal], |row| row.get::<_, Json<_>>(0))?.pop().map(|chunk| chunk.0))
}

/// All of a document's chunks, in order.
pub fn chunks(db: &Db, document_key: i64) -> Result<Vec<Chunk>> {
    let sql = "SELECT chunk FROM passages WHERE document = ? ORDER BY ordinal";
    super::rows(db, sql, [document_key], |row| Ok(row.get::<_, Json<_>>(0)?.0))
}
