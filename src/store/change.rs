//! A change to reminders and preferences, recorded with the steps that undo it.

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{Db, Json, history, preferences, rows};
use crate::error::Result;

/// The writes of one message, which are undone together.
#[derive(Debug, Clone)]
pub struct Change {
    pub owner: String,
    id: String,
}

/// The step that undoes one write.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum UndoStep {
    RemoveReminder {
        id: i64,
    },
    RestoreReminder {
        id: i64,
        text: String,
        due_at: i64,
    },
    /// With no value, the key was not stored.
    ResetPreference {
        key: String,
        value: Option<String>,
    },
}

impl Change {
    pub fn by(owner: &str) -> Self {
        Self { owner: owner.to_owned(), id: uuid::Uuid::new_v4().to_string() }
    }

    /// Call this in the same transaction as the write. It discards the undo steps of any earlier change.
    pub(super) fn record(&self, tx: &Db, reversal: &UndoStep) -> Result<()> {
        self.make_others_final(tx)?;
        let insert = "INSERT INTO reversals (owner, change, reversal) VALUES (?1, ?2, ?3)";
        tx.execute(insert, params![self.owner, self.id, Json(reversal)])?;
        Ok(())
    }

    /// Discards the undo steps of the owner's other changes. A forgotten preference can then never come back, so it is
    /// erased from the history too.
    pub(super) fn make_others_final(&self, tx: &Db) -> Result<()> {
        let take = "DELETE FROM reversals WHERE owner = ?1 AND change != ?2 RETURNING reversal";
        for Json(reversal) in rows(tx, take, [&self.owner, &self.id], |row| row.get(0))? {
            if let UndoStep::ResetPreference { key, value: Some(value) } = reversal
                && preferences::stored(tx, &self.owner)?.get(&key).is_none()
            {
                history::erase_preference(tx, &self.owner, &key, &value)?;
            }
        }
        Ok(())
    }
}
