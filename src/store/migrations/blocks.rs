//! Gives each stored document, and each of its passages, the blocks of its stored text.

use std::path::Path;

use rusqlite::{Connection, params};

use crate::document::{Chunk, Content};
use crate::store::Json;
use crate::store::blocks::Structure;

const SCHEMA: &str = "
    CREATE TABLE blocks (
        document INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
        has_tables INTEGER NOT NULL,
        -- JSON: its blocks, and its tree of sections.
        structure TEXT NOT NULL
    ) STRICT;
    CREATE INDEX blocks_with_tables ON blocks (document) WHERE has_tables;

    DROP INDEX contents_with_tables;
    ALTER TABLE contents DROP COLUMN may_have_tables;";

pub fn run(db: &Connection, _: &Path) -> rusqlite::Result<()> {
    db.execute_batch(SCHEMA)?;
    let mut select = db.prepare("SELECT document FROM contents")?;
    let documents = select.query_map([], |row| row.get(0))?.collect::<Result<Vec<i64>, _>>()?;
    documents.into_iter().try_for_each(|document| add_blocks(db, document))
}

fn add_blocks(db: &Connection, document: i64) -> rusqlite::Result<()> {
    let mut select = db.prepare_cached("SELECT content FROM contents WHERE document = ?")?;
    let Json::<Content>(mut content) = select.query_row([document], |row| row.get(0))?;
    let mut select = db.prepare_cached("SELECT key, chunk FROM passages WHERE document = ? ORDER BY ordinal")?;
    let passages = select.query_map([document], |row| Ok((row.get(0)?, row.get(1)?)))?;
    let mut passages = passages.collect::<Result<Vec<(i64, Json<Chunk>)>, _>>()?;

    let links = content.links.len();
    content.recover_structure(passages.iter_mut().map(|(_, Json(chunk))| chunk));
    let structure = Structure::take_from(&mut content);
    structure.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?.insert(db, document)?;
    if content.links.len() > links {
        let mut update = db.prepare_cached("UPDATE contents SET content = ? WHERE document = ?")?;
        update.execute(params![Json(content), document])?;
    }
    let mut update = db.prepare_cached("UPDATE passages SET chunk = ? WHERE key = ?")?;
    passages.into_iter().try_for_each(|(key, chunk)| update.execute(params![chunk, key]).map(drop))
}
