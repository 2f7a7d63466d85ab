//! Stores, removes and loads documents. A document is always written or removed as a whole.

use std::ops::Range;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use rusqlite::{Params, Row, params};
use serde::{Deserialize, Serialize};

use super::blocks::{self, Structure};
use super::builds::{self, Build};
use super::vocabulary::StatsDelta;
use super::{Db, Json};
use crate::document::filter;
use crate::document::{Chunk, Content, DocumentInfo};
use crate::error::Result;
use crate::system::digest::{self, Hash};
use crate::system::{disk, signature};
use crate::text::terms::Counts;

/// A larger file whose times have changed is taken to have changed, without being read.
const MAX_COMPARED_BYTES: u64 = 32 << 20;

/// The file that a document was read from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileRecord {
    /// The document's id. It is not serialised, because the record on a Qdrant server already has it.
    #[serde(skip)]
    pub id: i64,
    pub origin: PathBuf,
    pub path: String,
    pub signature: String,
    pub hash: Hash,
    pub bytes: u64,
    pub read_at: Timestamp,
    pub stale: Option<String>,
    pub warnings: Vec<String>,
}

/// The id of a new document. The document keeps it, even if its file moves with the data folder.
pub fn id_of(origin: &Path) -> i64 {
    digest::id(&[origin.to_string_lossy().as_bytes()])
}

impl FileRecord {
    /// Whether the file is still as it was read.
    pub fn is_unchanged(&self) -> bool {
        let has_same_bytes = || disk::read(&self.origin).is_ok_and(|it| signature::content_hash(&it) == self.hash);
        self.origin.metadata().is_ok_and(|now| {
            let may_compare = now.len() == self.bytes && (self.signature.is_empty() || now.len() <= MAX_COMPARED_BYTES);
            signature::matches(&self.signature, &signature::of(&now)) || (may_compare && has_same_bytes())
        })
    }
}

#[derive(Debug, Clone)]
pub struct DocumentRow {
    pub key: i64,
    pub id: i64,
    pub file: FileRecord,
    pub recipe: String,
    pub title: Option<String>,
    pub date: Option<Date>,
    pub passages: usize,
}

#[derive(Serialize, Deserialize)]
pub struct NewDocument {
    pub file: FileRecord,
    pub recipe: String,
    pub content: Content,
    pub passages: Vec<(Chunk, Counts)>,
}

/// A hash of a file's bytes and of the way that they were read and cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Version(i64);

impl Version {
    fn of(file: &FileRecord, recipe: &str) -> Self {
        Self(digest::id(&[&file.hash, recipe.as_bytes()]))
    }
}

impl NewDocument {
    pub fn version(&self) -> Version {
        Version::of(&self.file, &self.recipe)
    }
}

const SELECT: &str = "SELECT key, id, origin, path, signature, hash, bytes, read_at, stale, warnings, recipe, title, date, passages FROM documents";

fn select(db: &Db, clauses: &str, parameters: impl Params) -> Result<Vec<DocumentRow>> {
    super::rows(db, &format!("{SELECT} {clauses}"), parameters, |row| DocumentRow::from_row(db, row))
}

impl DocumentRow {
    fn from_row(db: &Db, row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            key: row.get(0)?,
            id: row.get(1)?,
            file: FileRecord {
                id: row.get(1)?,
                origin: db.path_in(row, 2)?,
                path: row.get(3)?,
                signature: row.get(4)?,
                hash: row.get(5)?,
                bytes: row.get::<_, i64>(6)? as u64,
                read_at: row.get::<_, Json<_>>(7)?.0,
                stale: row.get(8)?,
                warnings: row.get::<_, Json<_>>(9)?.0,
            },
            recipe: row.get(10)?,
            title: row.get(11)?,
            date: row.get::<_, Option<Json<_>>>(12)?.map(|date| date.0),
            passages: row.get::<_, u32>(13)? as usize,
        })
    }

    pub fn version(&self) -> Version {
        Version::of(&self.file, &self.recipe)
    }

    pub fn info(&self) -> DocumentInfo {
        DocumentInfo {
            id: digest::show(self.id),
            path: self.file.path.clone(),
            title: self.title.clone(),
            date: self.date,
            passages: self.passages,
            bytes: self.file.bytes,
            read_at: self.file.read_at,
            stale: self.file.stale.clone(),
            warnings: self.file.warnings.clone(),
        }
    }
}

pub fn all(db: &Db, build: i64) -> Result<Vec<DocumentRow>> {
    select(db, "WHERE build = ? ORDER BY path", [build])
}

/// The documents of a collection's live build, or none if it has never been written.
pub fn live(db: &Db, collection: &str) -> Result<Vec<DocumentRow>> {
    builds::find(db, collection, true)?.map_or(Ok(Vec::new()), |build| all(db, build.id))
}

/// The notes that embed others.
pub fn with_embeds(db: &Db, build: i64) -> Result<Vec<DocumentRow>> {
    select(db, r#"WHERE build = ? AND instr(recipe, '"embeds":') ORDER BY path"#, [build])
}

/// The documents whose file is `place`, or is in that folder.
pub fn at_or_below(db: &Db, build: i64, place: &Path) -> Result<Vec<DocumentRow>> {
    // Both kinds of slash sort before `a`. The range also takes in some longer names, which are filtered out below.
    let range = "INDEXED BY documents_by_origin WHERE build = ?1 AND origin >= ?2 AND origin < ?2 || 'a'";
    let mut rows = if db.folder.starts_with(place) {
        all(db, build)?
    } else {
        select(db, range, params![build, db.stored(place)])?
    };
    rows.retain(|row| row.file.origin.starts_with(place));
    Ok(rows)
}

/// Equal for two builds that hold the same versions of the same documents under the same paths.
pub fn checksum(db: &Db, build: i64) -> Result<i64> {
    let part = |row: DocumentRow| digest::id(&[&row.version().0.to_le_bytes(), row.file.path.as_bytes()]);
    let sql = format!("{SELECT} WHERE +build = ?");
    let parts = super::rows(db, &sql, [build], |row| DocumentRow::from_row(db, row).map(part))?;
    Ok(parts.into_iter().fold(0, i64::wrapping_add))
}

pub fn by_id(db: &Db, build: i64, id: i64) -> Result<Option<DocumentRow>> {
    Ok(select(db, "WHERE build = ? AND id = ?", [build, id])?.pop())
}

pub fn by_origin(db: &Db, build: i64, origin: &Path) -> Result<Option<DocumentRow>> {
    Ok(select(db, "WHERE build = ? AND origin = ?", params![build, db.stored(origin)])?.pop())
}

pub fn by_key(db: &Db, key: i64) -> Result<DocumentRow> {
    Ok(db.prepare_cached(&format!("{SELECT} WHERE key = ?"))?.query_row([key], |row| DocumentRow::from_row(db, row))?)
}

pub fn content(db: &Db, key: i64) -> Result<Content> {
    let mut content = without_blocks(db, key)?;
    blocks::load_into(db, key, &mut content).map(|()| content)
}

/// Loads a document's text and regions, without its blocks and sections.
pub fn without_blocks(db: &Db, key: i64) -> Result<Content> {
    Ok(db
        .prepare_cached("SELECT content FROM contents WHERE document = ?")?
        .query_row([key], |row| row.get::<_, Json<_>>(0))?
        .0)
}

pub fn terms(db: &Db, key: i64) -> Result<Counts> {
    Ok(db.prepare_cached("SELECT terms FROM contents WHERE document = ?")?.query_row([key], |row| row.get(0))?)
}

/// Replaces any earlier version, and queues the index work. If all of it has been staged, that copy is taken.
pub fn put(db: &Db, build: &Build, document: &NewDocument, stats: &mut StatsDelta) -> Result<()> {
    let id = document.file.id;
    remove(db, build, id, stats)?;
    let key = match take_staged(db, build, document)? {
        Some(key) => key,
        None => {
            let key = insert(db, build.id, document, &Body::of(document)?)?;
            insert_passages(db, build.id, key, document, 0..document.passages.len()).map(|()| key)?
        }
    };
    stats.count_document(&terms(db, key)?, 1);
    document.passages.iter().for_each(|(_, terms)| stats.count_passage(terms, 1));
    queue_passages(db, key)?;
    db.prepare_cached(
        "INSERT INTO awaiting_vectors SELECT key, build FROM passages p WHERE document = ?
         AND NOT EXISTS (SELECT 1 FROM vectors WHERE hash = p.hash AND fingerprint = ?)",
    )?
    .execute(params![key, build.fingerprint()])?;
    queue_record(db, build.id, id)
}

/// The large values of a document, which can be made before a transaction begins.
pub struct Body {
    terms: Counts,
    content: String,
    structure: Structure,
}

impl Body {
    pub fn of(NewDocument { content, passages, .. }: &NewDocument) -> Result<Self> {
        let mut content = content.clone();
        Ok(Self {
            structure: Structure::take_from(&mut content)?,
            terms: Counts::sum(passages.iter().map(|(_, terms)| terms)),
            content: serde_json::to_string(&content)?,
        })
    }
}

/// Stores all but the passages, and gives the document's key.
pub fn insert(db: &Db, build: i64, document: &NewDocument, body: &Body) -> Result<i64> {
    let NewDocument { file, recipe, content, passages } = document;
    let key = db
        .prepare_cached(
            "INSERT INTO documents (build, id, origin, path, signature, hash, bytes, read_at, stale, warnings, recipe, title, date, passages)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        )?
        .insert(params![
            build, file.id, db.stored(&file.origin), file.path, file.signature, file.hash, file.bytes as i64,
            Json(file.read_at), file.stale, Json(&file.warnings), recipe, content.title, content.date.map(Json), passages.len() as i64
        ])?;
    db.prepare_cached("INSERT INTO contents VALUES (?, ?, ?)")?.execute(params![key, body.terms, body.content])?;
    body.structure.insert(db, key)?;
    let dates =
        passages.iter().filter(|_| !content.dates.is_empty()).map(|(chunk, _)| super::selection::date_tag(chunk.date));
    for tag in content.tags.iter().map(|tag| filter::tag_key(tag)).chain(dates) {
        db.prepare_cached("INSERT OR IGNORE INTO tags VALUES (?, ?)")?.execute(params![tag, key])?;
    }
    Ok(key)
}

pub fn insert_passages(db: &Db, build: i64, key: i64, document: &NewDocument, ordinals: Range<usize>) -> Result<()> {
    let (NewDocument { file, recipe, passages, .. }, id) = (document, document.file.id);
    for (ordinal, (chunk, terms)) in (ordinals.start as u32..).zip(&passages[ordinals]) {
        let point = digest::id(&[&id.to_le_bytes(), &file.hash, recipe.as_bytes(), &ordinal.to_le_bytes()]);
        let hash = digest::hash(&[chunk.embedded().as_bytes()]);
        db.prepare_cached(
            "INSERT INTO passages (build, point, document, ordinal, hash, terms, chunk) VALUES (?, ?, ?, ?, ?, ?, ?)",
        )?
        .execute(params![build, point, key, ordinal, hash, terms, Json(chunk)])?;
    }
    Ok(())
}

fn take_staged(db: &Db, build: &Build, document: &NewDocument) -> Result<Option<i64>> {
    let Some(staging) = builds::find(db, &builds::staging_name(&build.collection), false)? else { return Ok(None) };
    let staged = by_id(db, staging.id, document.file.id)?.filter(|it| it.version() == document.version());
    let Some(DocumentRow { key, passages, .. }) = staged else { return Ok(None) };
    let last = "SELECT 1 FROM passages WHERE document = ? AND ordinal = ? AND build = ?";
    if !db.prepare_cached(last)?.exists([key, passages as i64 - 1, build.id])? {
        return Ok(db.execute("DELETE FROM documents WHERE key = ?", [key]).map(|_| None)?);
    }
    db.execute("UPDATE documents SET build = ? WHERE key = ?", [build.id, key])?;
    amend(db, build.id, &document.file).map(|()| Some(key))
}

fn queue_passages(db: &Db, key: i64) -> Result<()> {
    let sql = "INSERT INTO index_work (build, kind, target) SELECT build, 'passage', point FROM passages WHERE document = ? ORDER BY ordinal";
    Ok(db.prepare_cached(sql)?.execute([key]).map(drop)?)
}

/// Loads everything that [`put`] was given.
pub fn whole(db: &Db, build: i64, id: i64) -> Result<Option<NewDocument>> {
    let Some(DocumentRow { key, file, recipe, .. }) = by_id(db, build, id)? else { return Ok(None) };
    let sql = "SELECT chunk, terms FROM passages WHERE document = ? ORDER BY ordinal";
    let passages = super::rows(db, sql, [key], |row| Ok((row.get::<_, Json<_>>(0)?.0, row.get(1)?)))?;
    Ok(Some(NewDocument { file, recipe, content: content(db, key)?, passages }))
}

fn queue_record(db: &Db, build: i64, id: i64) -> Result<()> {
    db.prepare_cached("INSERT INTO index_work (build, kind, target) VALUES (?, 'document', ?)")?
        .execute([build, id])?;
    Ok(())
}

pub fn remove(db: &Db, build: &Build, id: i64, stats: &mut StatsDelta) -> Result<()> {
    let Some(DocumentRow { key, .. }) = by_id(db, build.id, id)? else { return Ok(()) };
    stats.count_stored(db, key, -1)?;
    queue_passages(db, key)?;
    db.prepare_cached("INSERT OR IGNORE INTO released_vectors SELECT ?, hash FROM passages WHERE document = ?")?
        .execute(params![build.collection, key])?;
    db.prepare_cached("DELETE FROM documents WHERE key = ?")?.execute([key])?;
    queue_record(db, build.id, id)
}

/// Updates what can change about a file while its passages stay the same.
pub fn amend(db: &Db, build: i64, file: &FileRecord) -> Result<()> {
    if by_id(db, build, file.id)?
        .is_some_and(|held| (held.file.path, held.file.stale) != (file.path.clone(), file.stale.clone()))
    {
        queue_record(db, build, file.id)?;
    }
    db.prepare_cached("UPDATE documents SET path = ?, signature = ?, stale = ? WHERE build = ? AND id = ?")?
        .execute(params![file.path, file.signature, file.stale, build, file.id])?;
    Ok(())
}
