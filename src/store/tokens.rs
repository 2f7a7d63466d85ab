//! The server's access tokens. Only their hashes are kept.

use jiff::Timestamp;
use rusqlite::params;
use serde::Serialize;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::{Json, Store};
use crate::error::{Error, ErrorKind, Result};

/// Secrets are long and random, so a fast hash without salt is enough.
pub type TokenHash = [u8; 32];

pub fn hash(secret: &str) -> TokenHash {
    Sha256::digest(secret).into()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, utoipa::ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Rights {
    /// Search, ask, and keep one's own conversations, reminders and preferences.
    Read,
    /// Also upload and delete documents.
    Write,
}

impl Rights {
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Token {
    pub name: String,
    pub rights: Rights,
    /// `None` means every collection.
    pub collections: Option<Vec<String>>,
    pub created_at: String,
    #[serde(skip)]
    pub owner: String,
    #[serde(skip)]
    pub hash: TokenHash,
}

impl Token {
    /// A new token and its secret, which cannot be recovered from it.
    pub fn generate(name: String, rights: Rights, collections: Option<Vec<String>>, now: Timestamp) -> (Self, String) {
        let secret = format!("kb_{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple());
        let owner = format!("token:{}", Uuid::new_v4().simple());
        (Self { name, rights, collections, created_at: format!("{now:.0}"), owner, hash: hash(&secret) }, secret)
    }
}

impl Store {
    pub fn add_token(&self, token: &Token) -> Result<()> {
        let added = self.write(|tx| {
            Ok(tx.execute(
                "INSERT INTO tokens (name, owner, sha256, rights, collections, created_at)
                 VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (name) DO NOTHING",
                params![
                    token.name,
                    token.owner,
                    token.hash,
                    token.rights.name(),
                    Json(&token.collections),
                    token.created_at
                ],
            )?)
        })?;
        if added == 0 {
            let message = format!("a token named {:?} exists; choose another name, or revoke it first", token.name);
            return Err(Error::new(ErrorKind::Conflict, message));
        }
        Ok(())
    }

    pub fn tokens(&self) -> Result<Vec<Token>> {
        self.read(|conn| {
            let sql = "SELECT name, rights = 'write', collections, created_at, owner, sha256 FROM tokens ORDER BY name";
            super::rows(conn, sql, [], |row| {
                Ok(Token {
                    name: row.get(0)?,
                    rights: if row.get(1)? { Rights::Write } else { Rights::Read },
                    collections: row.get::<_, Json<_>>(2)?.0,
                    created_at: row.get(3)?,
                    owner: row.get(4)?,
                    hash: row.get(5)?,
                })
            })
        })
    }

    pub fn revoke_token(&self, name: &str) -> Result<()> {
        let revoked = self.write(|tx| {
            tx.execute("INSERT INTO revoked_tokens SELECT owner, name FROM tokens WHERE name = ?", [name])?;
            Ok(tx.execute("DELETE FROM tokens WHERE name = ?", [name])?)
        })?;
        match revoked {
            0 => Err(Error::not_found(format!("no token is named {name:?}; see `kb token list`"))),
            _ => Ok(()),
        }
    }
}
