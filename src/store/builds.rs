//! Builds, and the index work that waits for each.

use rusqlite::{OptionalExtension, Row, params};

use super::{Db, Json};
pub use crate::document::ModelRecord;
use crate::error::{Error, Result};

#[derive(Debug, Clone)]
pub struct Build {
    pub id: i64,
    pub collection: String,
    /// The name of the build's index. It is never reused.
    pub uid: String,
    pub model: Option<ModelRecord>,
    pub documents: usize,
    pub passages: usize,
    /// The sum of all passages' lengths in terms.
    pub terms: usize,
    pub applied: i64,
    pub writes: usize,
    pub is_live: bool,
    /// The name of its index on a server.
    pub published: Option<String>,
    /// Whether another machine writes it.
    pub is_copy: bool,
}

const SELECT: &str = "SELECT id, collection, uid, model, documents, passages, terms, applied, writes, live, published, is_copy FROM builds";

impl Build {
    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        let count = |column| row.get::<_, i64>(column).map(|count| count as usize);
        Ok(Self {
            id: row.get(0)?,
            collection: row.get(1)?,
            uid: row.get(2)?,
            model: row.get::<_, Option<Json<_>>>(3)?.map(|model| model.0),
            documents: count(4)?,
            passages: count(5)?,
            terms: count(6)?,
            applied: row.get(7)?,
            writes: count(8)?,
            is_live: row.get(9)?,
            published: row.get(10)?,
            is_copy: row.get(11)?,
        })
    }

    pub fn fingerprint(&self) -> Option<&str> {
        self.model.as_ref().map(|model| model.fingerprint.as_str())
    }
}

pub fn find(db: &Db, collection: &str, live: bool) -> Result<Option<Build>> {
    let mut query = db.prepare_cached(&format!("{SELECT} WHERE collection = ? AND live = ?"))?;
    Ok(query.query_row(params![collection, live], Build::from_row).optional()?)
}

pub fn get(db: &Db, id: i64) -> Result<Option<Build>> {
    Ok(db.prepare_cached(&format!("{SELECT} WHERE id = ?"))?.query_row([id], Build::from_row).optional()?)
}

/// Reloads a build that the caller is working on, and fails if a reindex has replaced it meanwhile.
pub fn current(db: &Db, id: i64) -> Result<Build> {
    get(db, id)?.ok_or_else(|| Error::unavailable("the index was replaced; try again"))
}

pub fn all(db: &Db) -> Result<Vec<Build>> {
    super::rows(db, &format!("{SELECT} WHERE NOT instr(collection, '~') ORDER BY collection"), [], Build::from_row)
}

/// The name of the hidden build that holds a large document while it is stored in slices. No collection's name has a
/// `~`.
pub fn staging_name(collection: &str) -> String {
    format!("{collection}~drafts")
}

pub fn create(db: &Db, collection: &str, live: bool, model: Option<&ModelRecord>) -> Result<Build> {
    let uid = uuid::Uuid::new_v4().simple().to_string()[..12].to_owned();
    db.execute(
        "INSERT INTO builds (collection, live, uid, model) VALUES (?, ?, ?, ?)",
        params![collection, live, uid, model.map(Json)],
    )?;
    Ok(db.query_row(&format!("{SELECT} WHERE id = ?"), [db.last_insert_rowid()], Build::from_row)?)
}

pub fn delete(db: &Db, build: &Build) -> Result<()> {
    db.execute(
        "INSERT OR IGNORE INTO released_vectors SELECT ?, hash FROM passages WHERE build = ?",
        params![build.collection, build.id],
    )?;
    db.execute("DELETE FROM builds WHERE id = ?", [build.id])?;
    Ok(())
}

/// Puts `successor` in the place of its collection's live build.
pub fn switch_to(db: &Db, successor: &Build) -> Result<()> {
    if let Some(old) = find(db, &successor.collection, true)? {
        delete(db, &old)?;
    }
    db.execute("UPDATE builds SET live = 1 WHERE id = ?", [successor.id])?;
    Ok(())
}

pub fn identity(db: &Db) -> Result<String> {
    Ok(db.prepare_cached("SELECT id FROM identity")?.query_row([], |row| row.get(0))?)
}

pub fn set_published(db: &Db, build: i64, index: &str, is_copy: bool) -> Result<()> {
    db.execute("UPDATE builds SET published = ?, is_copy = ? WHERE id = ?", params![index, is_copy, build])?;
    Ok(())
}

/// Makes the next publication create a new index.
pub fn unpublish(db: &Db, build: i64) -> Result<()> {
    db.execute("UPDATE builds SET published = NULL WHERE id = ?", [build])?;
    Ok(())
}

/// Makes a copy into a build that this machine writes, and has yet to publish.
pub fn make_own(db: &Db, build: i64) -> Result<()> {
    db.execute("UPDATE builds SET published = NULL, is_copy = 0, applied = 0 WHERE id = ?", [build])?;
    Ok(())
}

/// Records how far a copy has got. A copy has no index or vectors of its own, so its queued work is dropped.
pub fn finish_copying(db: &Db, build: &Build, revision: i64) -> Result<()> {
    db.execute("DELETE FROM index_work WHERE build = ?", [build.id])?;
    db.execute("DELETE FROM released_vectors WHERE collection = ?", [&build.collection])?;
    db.execute("UPDATE builds SET applied = ? WHERE id = ?", [revision, build.id])?;
    Ok(())
}

pub struct Work {
    pub sequence: i64,
    /// The id of a document if `is_document`, and else of a point.
    pub target: i64,
    pub is_document: bool,
}

/// The oldest waiting work after `after`, up to and including `until`.
pub fn waiting_work(db: &Db, build: i64, after: i64, until: i64, limit: u32) -> Result<Vec<Work>> {
    let sql = "SELECT sequence, target, kind = 'document' FROM index_work
               WHERE build = ? AND sequence > ? AND sequence <= ? ORDER BY sequence LIMIT ?";
    let work = |row: &Row| Ok(Work { sequence: row.get(0)?, target: row.get(1)?, is_document: row.get(2)? });
    super::rows(db, sql, params![build, after, until, limit], work)
}

/// The ids of the documents whose changes the index has not applied yet, newest first. New vectors do not count as
/// changes.
pub fn changed_documents(db: &Db, build: i64, limit: usize) -> Result<Vec<i64>> {
    let sql = "SELECT target FROM index_work INDEXED BY index_work_on_documents
               WHERE build = ? AND kind = 'document' ORDER BY sequence DESC LIMIT ?";
    super::rows(db, sql, [build, limit as i64], |row| row.get(0))
}

pub fn has_changed_documents(db: &Db, build: i64) -> Result<bool> {
    Ok(!changed_documents(db, build, 1)?.is_empty())
}

/// The sequence number of the last work that was queued, for any build.
pub fn last_work(db: &Db) -> Result<i64> {
    let sql = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'index_work'";
    Ok(db.prepare_cached(sql)?.query_row([], |row| row.get(0))?)
}

/// Records that the index has flushed all work up to `sequence`, and has now taken `writes` in all.
pub fn finish_work(db: &Db, build: i64, sequence: i64, writes: usize) -> Result<()> {
    db.execute("DELETE FROM index_work WHERE build = ? AND sequence <= ?", [build, sequence])?;
    db.execute("UPDATE builds SET applied = ?, writes = ? WHERE id = ?", [sequence, writes as i64, build])?;
    Ok(())
}
