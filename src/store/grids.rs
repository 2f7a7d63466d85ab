//! Grids, their cells, and users' corrections of those.

use std::collections::HashSet;

use rusqlite::{Params, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::documents::DocumentRow;
use super::{Db, Json, rows};
use crate::context::Context;
use crate::error::Result;
use crate::system::digest::Hash;

/// A document's key may be given to another once it has gone, so its version has to be the same too.
const IS_HELD: &str = "EXISTS (SELECT 1 FROM documents WHERE key = ?1 AND id = ?4 AND hash = ?5 AND recipe = ?6)";

#[derive(Debug, Clone)]
pub struct GridRow<T> {
    pub id: String,
    pub collection: String,
    pub definition: T,
    pub is_running: bool,
    pub error: Option<String>,
}

fn select<T: DeserializeOwned>(db: &Db, condition: &str, parameters: impl Params) -> Result<Vec<GridRow<T>>> {
    let sql = format!(
        "SELECT id, collection, definition, is_running, error FROM grids WHERE {condition} ORDER BY changed_at DESC"
    );
    rows(db, &sql, parameters, |row| {
        let (id, collection, Json(definition), is_running, error) = row.try_into()?;
        Ok(GridRow { id, collection, definition, is_running, error })
    })
}

pub fn get<T: DeserializeOwned>(db: &Db, owner: &str, id: &str) -> Result<Option<GridRow<T>>> {
    Ok(select(db, "owner = ? AND id = ?", [owner, id])?.pop())
}

pub fn all<T: DeserializeOwned>(db: &Db, owner: &str) -> Result<Vec<GridRow<T>>> {
    select(db, "owner = ?", [owner])
}

/// Saves a grid and returns its id. That is `id` if given, or else the id of the owner's identical grid, or else a new
/// one.
pub fn save(
    db: &Db,
    context: &Context,
    id: Option<&str>,
    definition: &impl Serialize,
    questions: &[i64],
) -> Result<String> {
    let Context { owner, collection, .. } = context;
    let equal = "SELECT id FROM grids WHERE owner = ? AND collection = ? AND definition = ?";
    let equal = rows(db, equal, params![owner, collection, Json(definition)], |row| row.get(0))?.pop();
    let id = id.map(str::to_owned).or(equal).unwrap_or_else(|| uuid::Uuid::new_v4().simple().to_string());
    db.execute(
        "INSERT INTO grids (id, owner, collection, definition, questions) VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT DO UPDATE
         SET definition = ?4, questions = ?5, error = NULL, changed_at = unixepoch('subsec') WHERE owner = ?2",
        params![id, owner, collection, Json(definition), Json(questions)],
    )?;
    Ok(id)
}

pub fn mark(db: &Db, id: &str, is_running: bool, error: Option<&str>) -> Result<()> {
    Ok(db
        .execute("UPDATE grids SET is_running = ?, error = ? WHERE id = ?", params![is_running, error, id])
        .map(drop)?)
}

pub fn delete(db: &Db, owner: &str, id: &str) -> Result<()> {
    db.execute("DELETE FROM grids WHERE owner = ? AND id = ?", [owner, id])?;
    for table in ["grid_cells", "grid_corrections"] {
        let asked = "SELECT value FROM grids, json_each(questions) WHERE owner = ?1";
        db.execute(&format!("DELETE FROM {table} WHERE owner = ?1 AND question NOT IN ({asked})"), [owner])?;
    }
    Ok(())
}

pub fn cell<T: DeserializeOwned>(db: &Db, owner: &str, document: &DocumentRow, question: i64) -> Result<Option<T>> {
    let sql = format!("SELECT cell FROM grid_cells WHERE document = ?1 AND owner = ?2 AND question = ?3 AND {IS_HELD}");
    let DocumentRow { key, id, file, recipe, .. } = document;
    Ok(rows(db, &sql, params![key, owner, question, id, file.hash, recipe], |row| Ok(row.get::<_, Json<T>>(0)?.0))?
        .pop())
}

/// Deletes a cell unless `method` made it, and tells whether there is one.
pub fn keep_cell(db: &Db, owner: &str, document: &DocumentRow, question: i64, method: Option<&str>) -> Result<bool> {
    let cell = "FROM grid_cells WHERE document = ? AND owner = ? AND question = ?";
    db.prepare_cached(&format!("DELETE {cell} AND method IS NOT ?"))?.execute(params![
        document.key,
        owner,
        question,
        method
    ])?;
    Ok(db.prepare_cached(&format!("SELECT 1 {cell}"))?.exists(params![document.key, owner, question])?)
}

/// Stores nothing if the document has changed, or the grid has been deleted, since the cell was asked.
pub fn put_cell(
    db: &Db,
    owner: &str,
    grid: &str,
    DocumentRow { key, id, file, recipe, .. }: &DocumentRow,
    question: i64,
    method: &str,
    cell: &impl Serialize,
) -> Result<()> {
    let sql = format!("REPLACE INTO grid_cells SELECT ?1, ?2, ?3, ?7, ?8 FROM grids WHERE id = ?9 AND {IS_HELD}");
    Ok(db.execute(&sql, params![key, owner, question, id, file.hash, recipe, method, Json(cell), grid]).map(drop)?)
}

/// The corrected value, with the hash of the file that was corrected.
pub fn correction(db: &Db, context: &Context, document: &DocumentRow, question: i64) -> Result<Option<(String, Hash)>> {
    let sql =
        "SELECT value, hash FROM grid_corrections WHERE collection = ? AND document = ? AND owner = ? AND question = ?";
    Ok(rows(db, sql, params![context.collection, document.id, context.owner, question], |row| row.try_into())?.pop())
}

pub fn correct(db: &Db, context: &Context, document: &DocumentRow, question: i64, value: Option<&str>) -> Result<()> {
    let (Context { collection, owner, .. }, DocumentRow { key, id, file, .. }) = (context, document);
    let delete = "DELETE FROM grid_corrections WHERE collection = ? AND document = ? AND owner = ? AND question = ?";
    db.execute(delete, params![collection, id, owner, question])?;
    let insert = "INSERT INTO grid_corrections SELECT ?1, id, ?2, ?3, path, ?4, ?5 FROM documents
                  WHERE key = ?6 AND id = ?7 AND ?5 NOTNULL";
    Ok(db.execute(insert, params![collection, owner, question, file.hash, value, key, id]).map(drop)?)
}

/// Erases the corrections of removed documents and of those at `paths`. Cells go with their documents.
pub(super) fn erase(db: &Db, collection: &str, going: &[DocumentRow], paths: &HashSet<String>) -> Result<()> {
    let sql = "DELETE FROM grid_corrections WHERE collection = ?
               AND (document IN (SELECT value FROM json_each(?)) OR path IN (SELECT value FROM json_each(?)))";
    let ids: Vec<_> = going.iter().map(|row| row.id).collect();
    Ok(db.execute(sql, params![collection, Json(ids), Json(paths)]).map(drop)?)
}
