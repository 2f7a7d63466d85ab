//! The server's access tokens. Only their hashes are kept.

use jiff::{SignedDuration, Timestamp};
use rusqlite::params;
use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;
use uuid::Uuid;

use super::audit::{self, Event};
use super::restrictions::checked_groups;
use super::{Json, Store, seconds_in};
use crate::error::{Error, Result};

const MAX_NAME_CHARS: usize = 64;
const DAY: i64 = 24 * 60 * 60;

/// Secrets are long and random, so a fast hash without salt is enough.
pub type TokenHash = [u8; 32];

pub fn hash(secret: &str) -> TokenHash {
    Sha256::digest(secret).into()
}

pub fn secret() -> String {
    format!("{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple())
}

/// Parses a lifetime such as `90d`.
pub fn lifetime(text: &str) -> Result<SignedDuration> {
    let units = [('s', 1), ('m', 60), ('h', 60 * 60), ('d', DAY), ('w', 7 * DAY), ('y', 365 * DAY)];
    let seconds =
        |(unit, seconds): (char, i64)| text.trim().strip_suffix(unit)?.parse::<i64>().ok()?.checked_mul(seconds);
    let seconds = units.into_iter().find_map(seconds).filter(|seconds| (1..=100 * 365 * DAY).contains(seconds));
    seconds.map(SignedDuration::from_secs).ok_or_else(|| {
        Error::invalid(
            "a token's lifetime is a number with one of the units s, m, h, d, w and y, as in 90d, up to 100y",
        )
    })
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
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

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Token {
    pub name: String,
    pub rights: Rights,
    /// The collections that the token may use. Null means all of them.
    pub collections: Option<Vec<String>>,
    pub groups: Vec<String>,
    pub created_at: String,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub expires_at: Option<Timestamp>,
    /// For a personal token, the signed-in user who created it. The token acts as that user.
    pub user: Option<String>,
    /// A personal token has its user's owner id. Any other token has a new id, so a later token with its name inherits
    /// nothing.
    #[serde(skip)]
    pub owner: String,
    #[serde(skip)]
    pub hash: TokenHash,
}

/// A new token with its secret, which cannot be recovered later.
#[derive(Serialize, ToSchema)]
#[schema(as = IssuedToken)]
pub struct Issued {
    pub token: String,
    #[serde(flatten)]
    pub details: Token,
}

impl Token {
    pub fn generate(
        name: String,
        rights: Rights,
        groups: &[String],
        lifetime: Option<SignedDuration>,
        now: Timestamp,
    ) -> Result<Issued> {
        if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
            return Err(Error::invalid(format!("a token's name is one line of 1 to {MAX_NAME_CHARS} characters")));
        }
        let token = format!("kb_{}", secret());
        let details = Self {
            name,
            rights,
            collections: None,
            groups: checked_groups(groups)?,
            created_at: format!("{now:.0}"),
            expires_at: lifetime.and_then(|it| Timestamp::from_second(now.as_second() + it.as_secs()).ok()),
            user: None,
            owner: format!("token:{}", Uuid::new_v4().simple()),
            hash: hash(&token),
        };
        Ok(Issued { token, details })
    }
}

impl Store {
    /// `by` is the owner who asks for it.
    pub fn add_token(&self, by: &str, token: &Token) -> Result<()> {
        let Token { name, rights, collections, groups, created_at, expires_at, user, owner, hash } = token;
        let (rights, expires_at, is_personal) = (rights.name(), expires_at.map(|at| at.as_second()), user.is_some());
        self.write(|db| {
            let values = params![
                name,
                owner,
                hash,
                rights,
                Json(collections),
                created_at,
                Json(groups),
                expires_at,
                is_personal
            ];
            if db.execute("INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", values)? == 0
            {
                let message = format!("a token named {name:?} exists; choose another name, or revoke it first");
                return Err(Error::conflict(message));
            }
            audit::record(db, by, &Event::TokenAdded { token: name.clone(), groups: groups.clone() })
        })
    }

    pub fn tokens(&self) -> Result<Vec<Token>> {
        let sql = "SELECT t.name, rights = 'write', collections, t.groups, created_at, expires_at,
                       iif(is_personal, coalesce(a.name, owner), NULL), owner, sha256
                   FROM tokens t LEFT JOIN accounts a USING (owner) ORDER BY 7, 1";
        self.read(|db| {
            super::rows(db, sql, [], |row| {
                Ok(Token {
                    name: row.get(0)?,
                    rights: if row.get(1)? { Rights::Write } else { Rights::Read },
                    collections: row.get::<_, Json<_>>(2)?.0,
                    groups: row.get::<_, Json<_>>(3)?.0,
                    created_at: row.get(4)?,
                    expires_at: seconds_in(row, 5)?,
                    user: row.get(6)?,
                    owner: row.get(7)?,
                    hash: row.get(8)?,
                })
            })
        })
    }

    /// Revokes a personal token if `user` gives its owner's id, and otherwise a token from `kb token add`.
    pub fn revoke_token(&self, by: &str, name: &str, user: Option<&str>) -> Result<()> {
        self.write(|db| {
            let named = "FROM tokens WHERE name = ?1 AND iif(is_personal, owner IS ?2, ?2 ISNULL)";
            db.execute(
                &format!("INSERT INTO revoked_tokens SELECT owner, name {named} AND NOT is_personal"),
                params![name, user],
            )?;
            if db.execute(&format!("DELETE {named}"), params![name, user])? == 0 {
                return Err(Error::not_found(format!("no token is named {name:?}; see `kb token list`")));
            }
            audit::record(db, by, &Event::TokenRevoked { token: name.to_owned() })
        })
    }
}
