//! Everyone for whom kb keeps something: the terminal's user, those who have signed in, and the holder of each token, revoked or not.

use std::collections::BTreeSet;

use serde::Serialize;

use super::audit::{self, Event};
use super::{Db, Json, Store, erasure, rows};
use crate::context::LOCAL_OWNER;
use crate::error::{Error, Result};

/// Turns and ratings go with their conversations.
const OWNED_TABLES: [&str; 12] = [
    "accounts",
    "sessions",
    "conversations",
    "runs",
    "reminders",
    "preferences",
    "reversals",
    "offers",
    "grids",
    "grid_cells",
    "grid_corrections",
    "revoked_tokens",
];

#[derive(Debug, Serialize)]
pub struct User {
    /// The user's sign-in name, or the token's name. It is the id for a token that was revoked before kb kept such
    /// names.
    pub name: String,
    /// Distinguishes tokens that have had the same name.
    pub id: String,
    pub revoked: bool,
    pub groups: Vec<String>,
    pub conversations: u32,
    pub runs: u32,
    pub ratings: u32,
    pub reminders: u32,
    pub preferences: u32,
}

impl Store {
    pub fn users(&self) -> Result<Vec<User>> {
        self.read(all)
    }

    /// Every group that a user or a token is in.
    pub fn known_groups(&self) -> Result<Vec<String>> {
        Ok(self.users()?.into_iter().flat_map(|user| user.groups).collect::<BTreeSet<_>>().into_iter().collect())
    }

    /// Erases what is kept for the user with that id, or else for all of that name. Their uploaded documents stay.
    pub fn erase_users(&self, id_or_name: &str) -> Result<Vec<User>> {
        let erased = self.write(|db| {
            let mut users = all(db)?;
            let is_id = users.iter().any(|user| user.id == id_or_name);
            users.retain(|user| id_or_name == if is_id { &user.id } else { &user.name });
            if users.is_empty() {
                return Err(Error::not_found(format!("no user is named {id_or_name:?}; see `kb user list`")));
            }
            for User { id, .. } in &users {
                for table in OWNED_TABLES {
                    db.execute(&format!("DELETE FROM {table} WHERE owner = ?"), [id])?;
                }
                db.execute("DELETE FROM uploads WHERE owner = ? AND state IN ('done', 'failed')", [id])?;
                db.execute("DELETE FROM tokens WHERE owner = ? AND is_personal", [id])?;
                audit::forget_name(db, id)?;
                audit::record(db, LOCAL_OWNER, &Event::UserErased { id: id.clone() })?;
            }
            erasure::queue_rewrite(db).map(|()| users)
        })?;
        self.vacuum_if_quick().map(|()| erased)
    }
}

fn all(db: &Db) -> Result<Vec<User>> {
    let owners = OWNED_TABLES.map(|table| format!(" UNION SELECT owner FROM {table}")).concat();
    let counts = ["conversations", "runs", "ratings", "reminders", "preferences"]
        .map(|table| format!(", (SELECT count(*) FROM {table} WHERE owner = users.owner)"))
        .concat();
    let sql = format!(
        "SELECT coalesce(a.name, t.name, revoked_tokens.name, owner), owner, coalesce(a.name, t.name) ISNULL AND owner != ?,
             coalesce(a.groups, t.groups, '[]') {counts}
         FROM (SELECT owner FROM tokens {owners}) AS users LEFT JOIN accounts a USING (owner)
         LEFT JOIN (SELECT * FROM tokens WHERE NOT is_personal) t USING (owner)
         LEFT JOIN revoked_tokens USING (owner) ORDER BY 1, 3"
    );
    rows(db, &sql, [LOCAL_OWNER], |row| {
        let (name, id, revoked, Json(groups), conversations, runs, ratings, reminders, preferences) = row.try_into()?;
        Ok(User { name, id, revoked, groups, conversations, runs, ratings, reminders, preferences })
    })
}
