//! Reminders, pending and delivered.

use jiff::Timestamp;
use rusqlite::{Params, Row, params};

use super::change::{Change, UndoStep};
use super::{Db, Store};
use crate::error::{Error, Result};

const MAX_PENDING: i64 = 1000;
/// How many of an owner's delivered reminders stay on record.
const DELIVERED_KEPT: i64 = 100;
const DUE: &str = "delivery IS NULL AND due_at <= ?1 AND (?2 IS NULL OR owner = ?2)";

#[derive(Debug, Clone)]
pub struct StoredReminder {
    pub id: i64,
    pub owner: String,
    pub text: String,
    pub due_at: Timestamp,
    pub delivered_at: Option<Timestamp>,
    pub delivery: Option<i64>,
}

impl Store {
    /// Stores a reminder. If an identical one is pending, that is returned instead, so that a retry adds no duplicate.
    pub fn add_reminder(&self, change: &Change, text: &str, due_at: Timestamp) -> Result<StoredReminder> {
        let owner = &change.owner;
        self.write(|tx| {
            let values = params![owner, text, due_at.as_second()];
            let same = "SELECT * FROM reminders WHERE delivery IS NULL AND owner = ?1 AND text = ?2 AND due_at = ?3";
            if let Some(existing) = reminders(tx, same, values)?.pop() {
                return Ok(existing);
            }
            let count = "SELECT count(*) FROM reminders WHERE owner = ?1 AND delivery IS NULL";
            if tx.query_row(count, [owner], |row| row.get::<_, i64>(0))? >= MAX_PENDING {
                let message = format!("{MAX_PENDING} reminders are pending, which is the limit; cancel some first");
                return Err(Error::conflict(message));
            }
            let insert = "INSERT INTO reminders (owner, text, due_at) VALUES (?1, ?2, ?3) RETURNING *";
            let added = tx.query_row(insert, values, reminder)?;
            change.record(tx, &UndoStep::RemoveReminder { id: added.id })?;
            Ok(added)
        })
    }

    /// Soonest first.
    pub fn pending_reminders(&self, owner: &str) -> Result<Vec<StoredReminder>> {
        let sql = "SELECT * FROM reminders WHERE owner = ?1 AND delivery IS NULL ORDER BY due_at, id";
        self.read(|connection| reminders(connection, sql, [owner]))
    }

    pub fn delivered_reminders(&self, owner: &str, after: i64) -> Result<Vec<StoredReminder>> {
        let sql = "SELECT * FROM reminders WHERE owner = ?1 AND delivery > ?2 ORDER BY delivery";
        self.read(|connection| reminders(connection, sql, params![owner, after]))
    }

    /// The number of the last delivery that the owner has dismissed.
    pub fn dismissed_reminders(&self, owner: &str) -> Result<i64> {
        let sql = "SELECT coalesce(max(delivery), 0) FROM reminders WHERE owner = ? AND is_dismissed";
        self.read(|connection| Ok(connection.query_row(sql, [owner], |row| row.get(0))?))
    }

    pub fn dismiss_reminders(&self, owner: &str, through: i64) -> Result<()> {
        let sql = "UPDATE reminders SET is_dismissed = 1 WHERE owner = ? AND delivery <= ?";
        self.write(|tx| Ok(tx.execute(sql, params![owner, through]).map(drop)?))
    }

    /// Deletes those of the reminders that are the owner's and still pending, and gives them.
    pub fn cancel_reminders(&self, change: &Change, ids: &[i64]) -> Result<Vec<StoredReminder>> {
        self.write(|tx| {
            let mut cancelled = Vec::new();
            for &id in ids {
                let Some(gone) = remove(tx, &change.owner, id)? else { continue };
                let (text, due_at) = (gone.text.clone(), gone.due_at.as_second());
                change.record(tx, &UndoStep::RestoreReminder { id, text, due_at })?;
                cancelled.push(gone);
            }
            Ok(cancelled)
        })
    }

    /// Marks what is due as delivered, and gives it. Across processes, one caller gets each.
    pub fn claim_due_reminders(&self, owner: Option<&str>, now: Timestamp) -> Result<Vec<StoredReminder>> {
        let select = format!("SELECT * FROM reminders WHERE {DUE} ORDER BY due_at, id");
        let due = |connection: &Db| reminders(connection, &select, params![now.as_second(), owner]);
        // This is polled, so the write lock is taken only when there is work.
        if self.read(due)?.is_empty() {
            return Ok(Vec::new());
        }
        let mark = "UPDATE reminders SET delivered_at = ?1,
                delivery = (SELECT coalesce(max(delivery), 0) + 1 FROM reminders WHERE owner = ?2)
            WHERE id = ?3 RETURNING *";
        self.write(|tx| {
            let mut claimed = Vec::new();
            for due in due(tx)? {
                let marked = tx.query_row(mark, params![now.as_second(), due.owner, due.id], reminder)?;
                let prune = "DELETE FROM reminders WHERE owner = ?1 AND delivery <= ?2 - ?3";
                tx.execute(prune, params![marked.owner, marked.delivery, DELIVERED_KEPT])?;
                claimed.push(marked);
            }
            Ok(claimed)
        })
    }
}

pub(super) fn remove(tx: &Db, owner: &str, id: i64) -> Result<Option<StoredReminder>> {
    let sql = "DELETE FROM reminders WHERE owner = ?1 AND id = ?2 AND delivery IS NULL RETURNING *";
    Ok(reminders(tx, sql, params![owner, id])?.pop())
}

/// Ids are never given out twice, so a cancelled reminder gets its own back.
pub(super) fn restore(tx: &Db, owner: &str, id: i64, text: &str, due_at: i64) -> Result<StoredReminder> {
    let sql = "INSERT INTO reminders (id, owner, text, due_at) VALUES (?1, ?2, ?3, ?4) RETURNING *";
    Ok(tx.query_row(sql, params![id, owner, text, due_at], reminder)?)
}

fn reminders(connection: &Db, sql: &str, values: impl Params) -> Result<Vec<StoredReminder>> {
    super::rows(connection, sql, values, reminder)
}

fn reminder(row: &Row) -> rusqlite::Result<StoredReminder> {
    let time =
        |seconds| Timestamp::from_second(seconds).map_err(|_| rusqlite::Error::IntegralValueOutOfRange(0, seconds));
    Ok(StoredReminder {
        id: row.get("id")?,
        owner: row.get("owner")?,
        text: row.get("text")?,
        due_at: time(row.get("due_at")?)?,
        delivered_at: row.get::<_, Option<i64>>("delivered_at")?.map(time).transpose()?,
        delivery: row.get("delivery")?,
    })
}
