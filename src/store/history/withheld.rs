//! Redacts stored replies for a reader who has lost access to some of their sources. Nothing stored is changed, so a
//! reply is whole again when access comes back.

use std::collections::{HashMap, HashSet};

use rusqlite::params;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::redactor::Redactor;
use super::{Entry, Exchange, RUNS, TURNS, select};
use crate::error::Result;
use crate::store::{Store, rows};

/// A document that a stored reply draws on.
pub struct ReplySource {
    pub collection: String,
    pub path: String,
    /// Whether it was a document of the collection when the reply was stored.
    pub was_held: bool,
}

#[derive(Clone, Copy)]
pub enum Log<'a> {
    Conversation(&'a str),
    /// A run that was not part of a conversation.
    Run(i64),
}

/// The redacted versions of the affected replies.
#[derive(Default)]
pub struct Withheld {
    exchanges: HashMap<Entry, Exchange>,
    /// The questions whose replies lost some of their own text.
    pub questions: HashSet<String>,
    /// Whether the conversation's summary may hold withheld text.
    pub(in crate::store) touches_summary: bool,
    /// Whether the state for a follow-up may hold withheld text. That state comes from the last turn that called a
    /// tool.
    pub(in crate::store) touches_thread: bool,
}

impl Withheld {
    pub fn run<A: DeserializeOwned>(&self, id: i64) -> Result<Option<A>> {
        let answer = self.exchanges.get(&Entry::Run(id)).map(|it| serde_json::from_value(json!(it.reply)));
        Ok(answer.transpose()?)
    }

    /// The turn as its reader may see it. An affected turn also loses its reasoning.
    pub(in crate::store) fn turn(&self, id: i64, stored: Value) -> Value {
        match self.exchanges.get(&Entry::Turn(id)) {
            Some(Exchange { question, reply, .. }) => {
                json!({"question": question, "answer": reply, "at": stored["at"]})
            }
            None => stored,
        }
    }
}

impl Store {
    pub fn withheld(
        &self,
        owner: &str,
        log: Log,
        is_hidden: impl Fn(&ReplySource) -> Result<bool>,
    ) -> Result<Withheld> {
        let (conversation, run) = match log {
            Log::Conversation(id) => (Some(id), None),
            Log::Run(id) => (None, Some(id)),
        };
        let sql = "SELECT turn, run, collection, path, was_held FROM reply_sources WHERE path != '' AND (run = ?3
                   OR turn IN (SELECT id FROM turns WHERE owner = ?1 AND conversation = ?2)
                   OR run IN (SELECT id FROM runs WHERE owner = ?1 AND conversation = ?2))";
        let sources = self.read(|db| {
            rows(db, sql, params![owner, conversation, run], |row| {
                Ok((
                    Entry::from_row(row)?,
                    ReplySource { collection: row.get(2)?, path: row.get(3)?, was_held: row.get(4)? },
                ))
            })
        })?;
        let (mut lost, mut withheld) = (HashMap::<_, HashSet<_>>::new(), Withheld::default());
        for (entry, source) in sources {
            if is_hidden(&source)? {
                lost.entry(entry).or_default().insert(source.path);
            }
        }
        if lost.is_empty() {
            return Ok(withheld);
        }
        let logs = self.read(|db| {
            let turns = select(db, TURNS, "owner = ? AND conversation = ?", params![owner, conversation])?;
            Ok([
                turns,
                select(db, RUNS, "owner = ? AND (conversation = ? OR id = ?)", params![owner, conversation, run])?,
            ])
        })?;
        let mut redactor = Redactor::default();
        for log in logs {
            redactor.start_over();
            for mut exchange in log {
                let Exchange { entry, question, reply, .. } = &mut exchange;
                // A path that the user only typed is not redacted, since that would reveal that the document exists.
                let mut paths = lost.remove(entry).unwrap_or_default();
                paths.retain(|path| reply.has_text_from(path));
                let (before, has_tools) = (reply.text().to_owned(), reply.used_tools());
                let is_changed = redactor.redact(question, reply, &paths, false);
                let is_rewritten = reply.text() != before;
                if matches!(entry, Entry::Turn(_)) && has_tools {
                    withheld.touches_thread = is_rewritten;
                }
                withheld.questions.extend(is_rewritten.then(|| question.clone()));
                if is_changed {
                    withheld.exchanges.insert(exchange.entry, exchange);
                }
            }
        }
        Ok(Withheld { touches_summary: redactor.has_touched_memory(), ..withheld })
    }
}
