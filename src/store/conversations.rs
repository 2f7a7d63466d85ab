//! Conversations and their turns. The agent decides what a turn and the state hold.

use jiff::Timestamp;
use rusqlite::{OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use super::history::{self, Entry, Withheld};
use super::{Db, Json, Store, erasure};
use crate::context::Context;
use crate::document::filter::Criterion;
use crate::error::Result;
use crate::text::terms;

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct ConversationInfo {
    /// The `session` value that continues this conversation.
    pub id: String,
    /// The conversation's first question.
    pub title: String,
    /// The collection that its last question used.
    pub collection: String,
    pub turns: u32,
    #[schema(value_type = String, format = DateTime)]
    pub updated_at: Timestamp,
}

/// A turn to add, and the conversation's memory after it.
pub struct NewTurn<'a, T, S> {
    pub conversation: &'a str,
    pub title: &'a str,
    pub at: Timestamp,
    pub turn: &'a T,
    pub state: &'a S,
    /// How many turns the memory now holds in full, including this one.
    pub kept: u32,
}

impl Store {
    pub fn add_turn<T: Serialize, S: Serialize>(&self, context: &Context, new: &NewTurn<T, S>) -> Result<()> {
        // The scope is stored inside the answer, because a redaction drops a turn's other fields.
        let scope = Criterion::scope(&context.criteria, &context.collections);
        self.write(|connection| {
            let mut exists = connection.prepare_cached("SELECT 1 FROM conversations WHERE owner = ? AND id = ?")?;
            // The conversation was erased while this turn was being answered, and the turn must not bring its memory
            // back.
            if new.kept > 1 && !exists.exists([&context.owner, new.conversation])? {
                return Ok(());
            }
            connection.execute(
                "INSERT INTO conversations (owner, id, collection, title, state, kept, updated_at)
                 VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
                 ON CONFLICT DO UPDATE SET collection = ?3, title = iif(title = '', ?4, title), kept = ?6, updated_at = ?7,
                     state = iif(is_redacted, json_remove(?5, '$.summary'), ?5)",
                params![
                    context.owner,
                    new.conversation,
                    context.collection,
                    new.title,
                    Json(new.state),
                    new.kept,
                    new.at.to_string()
                ],
            )?;
            connection.execute(
                "INSERT INTO turns (owner, conversation, turn) VALUES (?, ?, json_set(?, '$.at', ?, '$.answer.scope', json(?)))",
                params![context.owner, new.conversation, Json(new.turn), new.at.to_string(), Json(scope)],
            )?;
            history::note_sources(connection, context.asked_of(), Entry::Turn(connection.last_insert_rowid()))
        })
    }

    /// A conversation's state, and the turns that its memory holds, oldest first.
    pub fn remembered<T: DeserializeOwned, S: DeserializeOwned>(
        &self,
        owner: &str,
        id: &str,
        withheld: &Withheld,
    ) -> Result<Option<(S, Vec<T>)>> {
        const REDACTED: &str = "WHERE owner = ? AND id = ? AND is_redacted";
        if self.read(|db| {
            Ok(db.prepare_cached(&format!("SELECT 1 FROM conversations {REDACTED}"))?.exists([owner, id])?)
        })? {
            self.write(|db| {
                Ok(db.execute(&format!("UPDATE conversations SET is_redacted = 0 {REDACTED}"), [owner, id])?)
            })?;
        }
        self.read(|connection| {
            let found = connection
                .query_row("SELECT state, kept FROM conversations WHERE owner = ? AND id = ?", [owner, id], |row| {
                    Ok((row.get::<_, Json<Map<String, Value>>>(0)?, row.get(1)?))
                })
                .optional()?;
            let Some((Json(mut state), kept)) = found else { return Ok(None) };
            state.retain(
                |field, _| !if field == "summary" { withheld.touches_summary } else { withheld.touches_thread },
            );
            Ok(Some((serde_json::from_value(state.into())?, latest_turns(connection, owner, id, kept, withheld)?)))
        })
    }

    /// Every turn of a conversation, oldest first.
    pub fn turns<T: DeserializeOwned>(&self, owner: &str, id: &str, withheld: &Withheld) -> Result<Vec<T>> {
        self.read(|connection| latest_turns(connection, owner, id, i64::MAX, withheld))
    }

    /// An owner's conversations that contain `words`, most recently used first. Case, accents and emphasis are ignored.
    pub fn conversations(
        &self,
        owner: &str,
        words: &str,
        offset: usize,
        limit: usize,
    ) -> Result<Vec<ConversationInfo>> {
        let words = as_searched(words);
        self.read(|connection| {
            let sql = "SELECT c.id, c.title, c.collection, count(*), json_quote(c.updated_at)
                 FROM conversations c JOIN turns t ON t.owner = c.owner AND t.conversation = c.id
                 WHERE c.owner = ? GROUP BY c.id ORDER BY max(t.id) DESC";
            let all = super::rows(connection, sql, [owner], |row| {
                Ok(ConversationInfo {
                    id: row.get(0)?,
                    title: row.get(1)?,
                    collection: row.get(2)?,
                    turns: row.get(3)?,
                    updated_at: row.get::<_, Json<Timestamp>>(4)?.0,
                })
            })?;
            let holds_words = |id: &str| -> Result<bool> {
                let sql = "SELECT turn ->> '$.question', turn ->> '$.answer.answer' FROM turns
                     WHERE owner = ? AND conversation = ?";
                let turns: Vec<[String; 2]> =
                    super::rows(connection, sql, [owner, id], |row| Ok([row.get(0)?, row.get(1)?]))?;
                Ok(turns.iter().flatten().any(|text| as_searched(text).contains(&words)))
            };
            let mut found = Vec::new();
            for conversation in all {
                if found.len() < offset.saturating_add(limit) && (words.is_empty() || holds_words(&conversation.id)?) {
                    found.push(conversation);
                }
            }
            Ok(found.into_iter().skip(offset).collect())
        })
    }

    /// How many conversations there are, of every owner.
    pub fn count_conversations(&self) -> Result<u32> {
        self.read(|connection| Ok(connection.query_row("SELECT count(*) FROM conversations", [], |row| row.get(0))?))
    }

    /// Erases a conversation with its turns, runs, ratings and offers, and tells whether there was one.
    pub fn delete_conversation(&self, owner: &str, id: &str) -> Result<bool> {
        let (runs, conversations) = self.write(|db| {
            let runs = db.execute("DELETE FROM runs WHERE owner = ? AND conversation = ?", [owner, id])?;
            let conversations = db.execute("DELETE FROM conversations WHERE owner = ? AND id = ?", [owner, id])?;
            if runs + conversations > 0 {
                erasure::queue_rewrite(db)?;
            }
            Ok((runs, conversations))
        })?;
        if runs + conversations > 0 {
            self.vacuum_if_quick()?;
        }
        Ok(conversations > 0)
    }
}

/// Normalises a text for searching, by removing case, accents, emphasis and line breaks.
pub fn as_searched(text: &str) -> String {
    terms::fold(text).replace(['*', '`'], "").split_whitespace().collect::<Vec<_>>().join(" ")
}

fn latest_turns<T: DeserializeOwned>(
    db: &Db,
    owner: &str,
    id: &str,
    count: i64,
    withheld: &Withheld,
) -> Result<Vec<T>> {
    let sql = "SELECT id, turn FROM turns WHERE owner = ? AND conversation = ? ORDER BY id DESC LIMIT ?";
    let turns = super::rows(db, sql, params![owner, id, count], |row| Ok((row.get(0)?, row.get(1)?)))?;
    turns.into_iter().rev().map(|(id, Json(turn))| Ok(serde_json::from_value(withheld.turn(id, turn))?)).collect()
}
