//! Everyone for whom kb keeps something: the terminal's user, and the holder of each token, revoked or not.

use serde::Serialize;

use super::{Db, Store, erasure, rows};
use crate::context::LOCAL_OWNER;
use crate::error::{Error, Result};

/// Turns and ratings go with their conversations.
const OWNED_TABLES: [&str; 7] =
    ["conversations", "runs", "reminders", "preferences", "reversals", "offers", "revoked_tokens"];

#[derive(Debug, Serialize)]
pub struct User {
    /// Its token's. A token that was revoked before kb kept those names goes by its id.
    pub name: String,
    /// Tells apart the tokens that have had one name.
    pub id: String,
    pub revoked: bool,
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
        "SELECT coalesce(tokens.name, revoked_tokens.name, owner), owner, tokens.name ISNULL AND owner != ? {counts}
         FROM (SELECT owner FROM tokens {owners}) AS users
         LEFT JOIN tokens USING (owner) LEFT JOIN revoked_tokens USING (owner) ORDER BY 1, 3"
    );
    rows(db, &sql, [LOCAL_OWNER], |row| {
        let (name, id, revoked, conversations, runs, ratings, reminders, preferences) = row.try_into()?;
        Ok(User { name, id, revoked, conversations, runs, ratings, reminders, preferences })
    })
}
