//! Users' ratings of replies. Each is a test case for `kb eval questions`.

use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Store;
use crate::error::Result;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Rating {
    /// The conversation in which the question was asked.
    pub session: String,
    pub question: String,
    /// Whether kb's reply was right.
    pub was_right: bool,
    /// The path of the document that answers the question. Leave out both this and `answer` if no document does.
    pub file: Option<String>,
    /// Words that a correct reply contains.
    pub answer: Option<String>,
}

impl Store {
    /// Replaces an earlier rating of the question, and tells whether the owner has such a conversation.
    pub fn rate(&self, owner: &str, rating: &Rating) -> Result<bool> {
        let Rating { session, question, was_right, file, answer } = rating;
        let sql = "REPLACE INTO ratings SELECT owner, id, ?, ?, ?, ? FROM conversations WHERE owner = ? AND id = ?";
        self.write(|tx| Ok(tx.execute(sql, params![question, was_right, file, answer, owner, session])? > 0))
    }

    /// Oldest first.
    pub fn ratings(&self, owner: &str, collection: &str) -> Result<Vec<Rating>> {
        let sql = "SELECT r.* FROM ratings r JOIN conversations c ON c.owner = r.owner AND c.id = r.conversation
                   WHERE r.owner = ? AND c.collection = ? ORDER BY r.rowid";
        let rating = |row: &Row| {
            Ok(Rating {
                session: row.get("conversation")?,
                question: row.get("question")?,
                was_right: row.get("was_right")?,
                file: row.get("file")?,
                answer: row.get("answer")?,
            })
        };
        self.read(|db| super::rows(db, sql, [owner, collection], rating))
    }
}
