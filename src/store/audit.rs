//! The audit log of sign-ins, changes of access, uploads and deletions. It never holds a question.

use std::fmt;

use jiff::Timestamp;
use rusqlite::params;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Db, Json, Store, rows};
use crate::error::Result;

const KEPT_ENTRIES: i64 = 1_000_000;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "action", rename_all = "snake_case")]
#[schema(as = AuditEvent)]
pub enum Event {
    SignedIn {
        groups: Vec<String>,
    },
    SignedOut,
    TokenAdded {
        token: String,
        groups: Vec<String>,
    },
    TokenRevoked {
        token: String,
    },
    UserErased {
        id: String,
    },
    Restricted {
        collection: String,
        path: String,
        groups: Vec<String>,
    },
    Cleared {
        collection: String,
        path: String,
    },
    /// A file moved out of the restricted path `from`, and stays restricted.
    Moved {
        collection: String,
        path: String,
        from: String,
    },
    Uploaded {
        collection: String,
        document: String,
        groups: Vec<String>,
        private: bool,
    },
    Deleted {
        collection: String,
        documents: Vec<String>,
    },
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = AuditEntry)]
pub struct Entry {
    #[schema(value_type = String, format = DateTime)]
    pub at: Timestamp,
    /// The name of the user or the token, or `local` for the terminal.
    pub user: String,
    #[serde(flatten)]
    pub event: Event,
}

/// Call this in the same transaction as the change that it records.
pub fn record(db: &Db, owner: &str, event: &Event) -> Result<()> {
    let sql = "INSERT INTO audit_log (owner, name, event) VALUES (?1, coalesce(
        (SELECT name FROM accounts WHERE owner = ?1), (SELECT name FROM tokens WHERE owner = ?1), ?1), ?2)";
    let id = db.prepare_cached(sql)?.insert(params![owner, Json(event)])?;
    db.prepare_cached("DELETE FROM audit_log WHERE id <= ?")?.execute([id - KEPT_ENTRIES])?;
    Ok(())
}

/// What an erased user did stays on record, under their id.
pub(super) fn forget_name(db: &Db, owner: &str) -> Result<()> {
    Ok(db.execute("UPDATE audit_log SET name = owner WHERE owner = ?", [owner]).map(drop)?)
}

impl Store {
    /// Newest first.
    pub fn audit_log(&self, limit: usize) -> Result<Vec<Entry>> {
        let (sql, limit) =
            ("SELECT at, name, event FROM audit_log ORDER BY id DESC LIMIT ?", limit.try_into().unwrap_or(i64::MAX));
        self.read(|db| {
            rows(db, sql, [limit], |row| {
                Ok(Entry {
                    at: super::seconds_in(row, 0)?.unwrap_or_default(),
                    user: row.get(1)?,
                    event: row.get::<_, Json<_>>(2)?.0,
                })
            })
        })
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let with = |groups: &[String]| if groups.is_empty() { "no groups".to_owned() } else { groups.join(", ") };
        match self {
            Self::SignedIn { groups } => write!(f, "signed in, with {}", with(groups)),
            Self::SignedOut => write!(f, "signed out"),
            Self::TokenAdded { token, groups } => write!(f, "added the token {token}, with {}", with(groups)),
            Self::TokenRevoked { token } => write!(f, "revoked the token {token}"),
            Self::UserErased { id } => write!(f, "erased the user {id}"),
            Self::Restricted { collection, path, groups } => {
                write!(f, "kept {path} in {collection} to {}", with(groups))
            }
            Self::Cleared { collection, path } => write!(f, "cleared the restriction on {path} in {collection}"),
            Self::Moved { collection, path, from } => {
                write!(f, "moved {path} in {collection} from {from}, still restricted")
            }
            Self::Uploaded { collection, document, groups, private } => match (private, groups.is_empty()) {
                (true, _) => write!(f, "uploaded {document} to {collection}, for themselves"),
                (_, false) => write!(f, "uploaded {document} to {collection}, for {}", with(groups)),
                _ => write!(f, "uploaded {document} to {collection}"),
            },
            Self::Deleted { collection, documents } => write!(f, "deleted from {collection}: {}", documents.join(", ")),
        }
    }
}

impl Event {
    pub fn collection(&self) -> Option<&str> {
        match self {
            Self::Restricted { collection, .. }
            | Self::Cleared { collection, .. }
            | Self::Moved { collection, .. }
            | Self::Uploaded { collection, .. }
            | Self::Deleted { collection, .. } => Some(collection),
            _ => None,
        }
    }
}
