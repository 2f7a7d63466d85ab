//! Each document's blocks and sections. They are stored apart from its text, so that a scan of the texts does not load
//! them.

use rusqlite::{Connection, params};

use super::Json;
use crate::document::{Block, Content};
use crate::error::Result;

/// A document's blocks and sections, serialised for storing.
pub struct Structure {
    json: String,
    has_tables: bool,
}

impl Structure {
    /// Moves the blocks and sections out of `content`.
    pub fn take_from(content: &mut Content) -> serde_json::Result<Self> {
        let (blocks, sections) = (std::mem::take(&mut content.blocks), std::mem::take(&mut content.sections));
        let has_tables = Block::walk(&blocks).any(|block| block.table().is_some());
        Ok(Self { json: serde_json::to_string(&(blocks, sections))?, has_tables })
    }

    pub fn insert(&self, db: &Connection, document: i64) -> rusqlite::Result<()> {
        let mut insert = db.prepare_cached("INSERT INTO blocks VALUES (?, ?, ?)")?;
        insert.execute(params![document, self.has_tables, self.json]).map(drop)
    }
}

pub fn load_into(db: &Connection, document: i64, content: &mut Content) -> Result<()> {
    let mut select = db.prepare_cached("SELECT structure FROM blocks WHERE document = ?")?;
    Json((content.blocks, content.sections)) = select.query_row([document], |row| row.get(0))?;
    Ok(())
}
