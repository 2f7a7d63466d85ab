//! The queue of uploaded files, and what became of each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rusqlite::{Params, params};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Db, Json, Store};
use crate::error::Result;

/// Finished uploads beyond this many are forgotten, oldest first. Their documents stay.
const REMEMBERED: u32 = 2000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum UploadState {
    Queued,
    Ingesting,
    Done,
    Failed,
}

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct UploadRecord {
    pub id: String,
    pub collection: String,
    /// The file's name.
    pub name: String,
    pub state: UploadState,
    /// The id of the document, once it is `done`.
    pub document: Option<String>,
    /// Why the upload failed, if its state is `failed`.
    pub reason: Option<String>,
    /// Whether the upload replaces a different file with the same name.
    pub replaces: bool,
}

/// Forgets the finished uploads of one file, whose name should not outlive its document.
pub fn forget(db: &Db, collection: &str, file: &Path) -> Result<()> {
    let (name, origin) = (&*file.file_name().unwrap_or_default().to_string_lossy(), &*db.stored(file));
    let finished = "DELETE FROM uploads WHERE collection = ? AND name = ? AND state IN ('done', 'failed')";
    db.prepare_cached(finished)?.execute([collection, name])?;
    db.prepare_cached("DELETE FROM upload_owners WHERE collection = ? AND name = ?")?.execute([collection, name])?;
    db.prepare_cached("DELETE FROM upload_tags WHERE collection = ? AND origin = ?")?.execute([collection, origin])?;
    // An upload of the same name that is still queued keeps its restrictions.
    let restrictions = "DELETE FROM restrictions WHERE collection = ? AND origin = ? AND upload NOTNULL
                        AND upload NOT IN (SELECT id FROM uploads)";
    db.prepare_cached(restrictions)?.execute([collection, origin])?;
    Ok(())
}

pub fn queue(db: &Db, owner: &str, upload: &UploadRecord) -> Result<()> {
    db.execute(
        "INSERT INTO uploads (id, owner, collection, name, replaces, state) VALUES (?, ?, ?, ?, ?, 'queued')",
        params![upload.id, owner, upload.collection, upload.name, upload.replaces],
    )?;
    db.execute(
        "DELETE FROM uploads WHERE state IN ('done', 'failed') AND rowid <= last_insert_rowid() - ?",
        [REMEMBERED],
    )?;
    Ok(())
}

/// The tags are stored under the upload's id until [`Store::start_upload`] gives them to its file.
pub fn queue_tags(db: &Db, upload: &UploadRecord, tags: &[String]) -> Result<()> {
    db.execute("INSERT INTO upload_tags VALUES (?, ?, ?)", params![upload.collection, upload.id, Json(tags)])?;
    Ok(())
}

/// The tags of each uploaded file, by its real path.
pub fn tags(db: &Db, collection: &str) -> Result<HashMap<PathBuf, Vec<String>>> {
    let sql = "SELECT origin, tags FROM upload_tags WHERE collection = ?";
    Ok(HashMap::from_iter(super::rows(db, sql, [collection], |row| {
        Ok((db.path_in(row, 0)?, row.get::<_, Json<_>>(1)?.0))
    })?))
}

impl Store {
    /// While an upload is read, both its restriction and that of the file which it replaces apply. This removes the one
    /// whose file is gone. It returns whether the upload came with a restriction, and so may have changed who can read.
    pub fn settle_restrictions(&self, id: &str, has_arrived: bool) -> Result<bool> {
        let earlier = "DELETE FROM restrictions AS r WHERE upload NOTNULL AND EXISTS (SELECT 1 FROM restrictions new
                       WHERE new.upload = ? AND new.upload != r.upload AND new.id > r.id
                       AND (new.collection, new.origin) = (r.collection, r.origin))";
        let sql = if has_arrived { earlier } else { "DELETE FROM restrictions WHERE upload = ?" };
        self.write(|db| {
            let restricts = db.prepare_cached("SELECT 1 FROM restrictions WHERE upload = ?")?.exists([id])?;
            db.execute(sql, [id])?;
            Ok(restricts)
        })
    }

    /// Everyone's uploads that have yet to end, oldest first.
    pub fn unfinished_uploads(&self) -> Result<Vec<UploadRecord>> {
        self.select_uploads("state IN ('queued', 'ingesting') ORDER BY rowid", [])
    }

    pub fn is_unfinished_upload(&self, id: &str) -> Result<bool> {
        Ok(!self.select_uploads("id = ? AND state IN ('queued', 'ingesting')", [id])?.is_empty())
    }

    /// Newest first.
    pub fn uploads(&self, owner: &str, collection: &str) -> Result<Vec<UploadRecord>> {
        self.select_uploads("owner = ? AND collection = ? ORDER BY rowid DESC", [owner, collection])
    }

    pub fn upload(&self, owner: &str, id: &str) -> Result<Option<UploadRecord>> {
        Ok(self.select_uploads("owner = ? AND id = ?", [owner, id])?.pop())
    }

    /// Gives `file` the upload's tags, if it has any. The file's earlier tags are kept under the upload's id.
    pub fn start_upload(&self, UploadRecord { id, collection, .. }: &UploadRecord, file: &Path) -> Result<()> {
        let swap_tags = "REPLACE INTO upload_tags
                         SELECT ?1, ?3, tags FROM upload_tags WHERE collection = ?1 AND origin = ?2
                         UNION ALL
                         SELECT ?1, ?2, coalesce((SELECT tags FROM upload_tags WHERE collection = ?1 AND origin = ?3), '[]')
                         FROM upload_tags WHERE collection = ?1 AND origin = ?2";
        self.write(|db| {
            if db.execute("UPDATE uploads SET state = 'ingesting' WHERE id = ? AND state = 'queued'", [id])? > 0 {
                db.execute(swap_tags, [collection, id, &db.stored(file)])?;
            }
            Ok(())
        })
    }

    /// Gives `file` back the tags that it had before an upload that failed.
    pub fn restore_tags(&self, UploadRecord { id, collection, .. }: &UploadRecord, file: &Path) -> Result<()> {
        let sql = "UPDATE OR REPLACE upload_tags SET origin = ? WHERE collection = ? AND origin = ?";
        self.write(|db| {
            db.execute(sql, [&db.stored(file), collection, id])?;
            Ok(db.execute("DELETE FROM upload_tags WHERE origin = ? AND tags = '[]'", [db.stored(file)]).map(drop)?)
        })
    }

    /// Records the id of the document that an upload became, or why it became none.
    pub fn finish_upload(&self, id: &str, document: &Result<String>) -> Result<()> {
        let (state, document, reason) = match document {
            Ok(document) => ("done", Some(document), None),
            Err(error) => ("failed", None, Some(&error.message)),
        };
        let sql = "UPDATE uploads SET state = ?, document = ?, reason = ? WHERE id = ?";
        // Uploading the same bytes again does not transfer the ownership of someone else's file.
        let claim = "INSERT INTO upload_owners SELECT collection, name, owner FROM uploads WHERE id = ?1 AND state = 'done'
                     ON CONFLICT DO UPDATE SET owner = excluded.owner WHERE (SELECT replaces FROM uploads WHERE id = ?1)";
        self.write(|tx| {
            tx.execute(sql, params![state, document, reason, id])?;
            tx.execute("DELETE FROM upload_tags WHERE origin = ? ", [id])?;
            Ok(tx.execute(claim, [id]).map(drop)?)
        })
    }

    /// The owner of the file with this name, or of the last queued upload that will replace it.
    pub fn upload_owner(&self, collection: &str, name: &str) -> Result<Option<String>> {
        let sql = "SELECT coalesce(
            (SELECT owner FROM uploads WHERE collection = ?1 AND name = ?2 AND state IN ('queued', 'ingesting')
             ORDER BY rowid DESC),
            (SELECT owner FROM upload_owners WHERE collection = ?1 AND name = ?2))";
        self.read(|db| Ok(db.query_row(sql, [collection, name], |row| row.get(0))?))
    }

    fn select_uploads(&self, condition: &'static str, parameters: impl Params) -> Result<Vec<UploadRecord>> {
        self.read(|conn| {
            let sql = format!(
                "SELECT id, collection, name, state, document, reason, replaces FROM uploads WHERE {condition}"
            );
            super::rows(conn, &sql, parameters, |row| {
                Ok(UploadRecord {
                    id: row.get(0)?,
                    collection: row.get(1)?,
                    name: row.get(2)?,
                    state: match row.get_ref(3)?.as_str()? {
                        "queued" => UploadState::Queued,
                        "ingesting" => UploadState::Ingesting,
                        "done" => UploadState::Done,
                        _ => UploadState::Failed,
                    },
                    document: row.get(4)?,
                    reason: row.get(5)?,
                    replaces: row.get(6)?,
                })
            })
        })
    }
}
