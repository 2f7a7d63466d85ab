//! Vectors, cached by model and text, and the passages that wait for one.

use rusqlite::params;

use super::builds::Build;
use super::{Db, Json};
use crate::document::Chunk;
use crate::error::Result;
use crate::system::digest::Hash;

pub fn get(db: &Db, fingerprint: &str, hash: &Hash) -> Result<Option<Vec<f32>>> {
    let sql = "SELECT vector FROM vectors WHERE hash = ? AND fingerprint = ?";
    let decode = |bytes: &[u8]| bytes.as_chunks().0.iter().map(|&number| f32::from_le_bytes(number)).collect();
    Ok(super::rows(db, sql, params![hash, fingerprint], |row| Ok(decode(row.get_ref(0)?.as_blob()?)))?.pop())
}

/// Stores a vector, and queues index work for the passages that waited for it.
pub fn put(db: &Db, build: &Build, hash: &Hash, vector: &[f32]) -> Result<()> {
    let bytes: Vec<u8> = vector.iter().flat_map(|number| number.to_le_bytes()).collect();
    db.prepare_cached("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)")?.execute(params![
        build.fingerprint(),
        hash,
        bytes
    ])?;
    db.prepare_cached("INSERT INTO index_work (build, kind, target) SELECT build, 'vector', point FROM passages WHERE hash = ? AND build = ?")?
        .execute(params![hash, build.id])?;
    db.prepare_cached(
        "DELETE FROM awaiting_vectors WHERE passage IN (SELECT key FROM passages WHERE hash = ? AND build = ?)",
    )?
    .execute(params![hash, build.id])?;
    Ok(())
}

pub fn count_awaited(db: &Db, build: i64) -> Result<usize> {
    Ok(db
        .prepare_cached("SELECT count(*) FROM awaiting_vectors WHERE build = ?")?
        .query_row([build], |row| row.get::<_, u32>(0))? as usize)
}

/// For each document with passages that wait for vectors, its key and the number of those passages.
pub fn awaited_by_document(db: &Db, build: i64) -> Result<Vec<(i64, u32)>> {
    let sql =
        "SELECT document, count(*) FROM awaiting_vectors a JOIN passages ON key = passage WHERE a.build = ? GROUP BY 1";
    super::rows(db, sql, [build], |row| Ok((row.get(0)?, row.get(1)?)))
}

pub fn awaited(db: &Db, build: i64, limit: u32) -> Result<Vec<(Hash, Chunk)>> {
    let sql = "SELECT hash, chunk FROM awaiting_vectors a JOIN passages ON key = passage WHERE a.build = ? ORDER BY passage LIMIT ?";
    super::rows(db, sql, params![build, limit], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))
}

/// Like [`awaited`], but only for the documents with these ids.
pub fn awaited_in(db: &Db, build: i64, documents: &[i64], limit: u32) -> Result<Vec<(Hash, Chunk)>> {
    let sql = "SELECT p.hash, chunk FROM json_each(?) j CROSS JOIN documents d ON d.build = ? AND d.id = j.value
               CROSS JOIN passages p ON p.document = d.key CROSS JOIN awaiting_vectors ON passage = p.key LIMIT ?";
    super::rows(db, sql, params![Json(documents), build, limit], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))
}

pub fn any_released(db: &Db, collection: &str) -> Result<bool> {
    Ok(db.prepare_cached("SELECT 1 FROM released_vectors WHERE collection = ?")?.exists([collection])?)
}

/// Deletes the vectors that `collection` has let go and that no passage anywhere uses.
pub fn sweep(db: &Db, collection: &str) -> Result<()> {
    db.execute(
        "DELETE FROM vectors WHERE hash IN (SELECT hash FROM released_vectors WHERE collection = ?)
         AND NOT EXISTS (SELECT 1 FROM passages p JOIN builds b ON b.id = p.build
                         WHERE p.hash = vectors.hash AND b.model ->> 'fingerprint' = vectors.fingerprint)",
        [collection],
    )?;
    db.execute("DELETE FROM released_vectors WHERE collection = ?", [collection])?;
    Ok(())
}
