//! The people who have signed in, and their sessions in the page. Only the hash of a session's cookie is kept.

use jiff::Timestamp;
use rusqlite::{Row, params};

use super::audit::{self, Event};
use super::tokens::TokenHash;
use super::{Db, Json, Store, rows, seconds_in};
use crate::error::Result;
use crate::system::digest;

#[derive(Debug, Clone)]
pub struct Account {
    pub owner: String,
    pub name: String,
    pub groups: Vec<String>,
    /// Why the sign-in brought no list of groups. A missing list is not the same as an empty one.
    pub groups_fault: Option<String>,
    pub signed_in_at: Timestamp,
}

pub struct Session {
    pub hash: TokenHash,
    pub owner: String,
    pub expires_at: Timestamp,
}

impl Account {
    /// The owner id for `subject`, as vouched for by `authority`. The id is a hash, because it outlives the user's
    /// erasure.
    pub fn owner_for(authority: &str, subject: &str) -> String {
        format!("user:{}", hex::encode(digest::hash(&[authority.as_bytes(), subject.as_bytes()])))
    }

    /// Whether this record is from `since` or later, and has the same groups as `later`.
    pub fn is_up_to_date(&self, later: &Self, since: Timestamp) -> bool {
        (&self.groups, &self.groups_fault) == (&later.groups, &later.groups_fault) && self.signed_in_at >= since
    }

    fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            owner: row.get(0)?,
            name: row.get(1)?,
            groups: row.get::<_, Json<_>>(2)?.0,
            groups_fault: row.get(3)?,
            signed_in_at: seconds_in(row, 4)?.unwrap_or_default(),
        })
    }

    fn sign_in(&self, db: &Db) -> Result<()> {
        let Self { owner, name, groups, groups_fault, signed_in_at } = self;
        let values = params![owner, name, Json(groups), groups_fault, signed_in_at.as_second()];
        db.execute("REPLACE INTO accounts VALUES (?, ?, ?, ?, ?)", values)?;
        audit::record(db, owner, &Event::SignedIn { groups: groups.clone() })
    }
}

impl Store {
    /// In order of name.
    pub fn accounts(&self) -> Result<Vec<Account>> {
        self.read(|db| rows(db, "SELECT * FROM accounts ORDER BY name", [], Account::from_row))
    }

    /// Records a user who is identified on every request. Only the first visit, or one after a change, is logged as a
    /// sign-in.
    pub fn record_visit(&self, account: &Account, since: Timestamp) -> Result<()> {
        self.write(|db| {
            let known = rows(db, "SELECT * FROM accounts WHERE owner = ?", [&account.owner], Account::from_row)?;
            if known.iter().any(|known| known.is_up_to_date(account, since)) { Ok(()) } else { account.sign_in(db) }
        })
    }

    /// Returns false if this sign-in has already been used to begin a session.
    pub fn begin_session(&self, account: &Account, nonce: &str, session: &Session) -> Result<bool> {
        self.write(|db| {
            db.execute("DELETE FROM sessions WHERE expires_at <= ?", [account.signed_in_at.as_second()])?;
            let values = params![nonce, session.hash, session.owner, session.expires_at.as_second()];
            let is_new = db.execute("INSERT OR IGNORE INTO sessions VALUES (?, ?, ?, ?)", values)? > 0;
            if is_new { account.sign_in(db).map(|()| true) } else { Ok(false) }
        })
    }

    pub fn end_session(&self, hash: &TokenHash) -> Result<()> {
        self.write(|db| {
            let sql = "UPDATE sessions SET sha256 = NULL WHERE sha256 = ? RETURNING owner";
            rows::<String>(db, sql, [hash], |row| row.get(0))?
                .iter()
                .try_for_each(|it| audit::record(db, it, &Event::SignedOut))
        })
    }

    pub fn sessions(&self) -> Result<Vec<Session>> {
        self.read(|db| {
            rows(db, "SELECT sha256, owner, expires_at FROM sessions WHERE sha256 NOTNULL", [], |row| {
                Ok(Session {
                    hash: row.get(0)?,
                    owner: row.get(1)?,
                    expires_at: seconds_in(row, 2)?.unwrap_or_default(),
                })
            })
        })
    }
}
