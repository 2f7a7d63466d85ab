//! The log of past runs. The agent decides what an answer holds.

use jiff::Timestamp;
use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::history::{self, Entry};
use super::{Json, Store, erasure, rows};
use crate::context::Context;
use crate::error::Result;

/// An owner's log keeps this many runs, so that a busy server's disk does not fill.
const KEPT_RUNS: u32 = 10_000;
/// Finding the oldest run to keep walks the whole log, so it is done only now and then.
const TRIM_EVERY: i64 = 100;

pub struct RunRow<A> {
    pub conversation: Option<String>,
    pub collection: String,
    pub at: Timestamp,
    pub question: String,
    pub ms: u32,
    pub answer: Option<A>,
    pub error: Option<String>,
}

impl Store {
    pub fn add_run<A: Serialize>(&self, context: &Context, run: &RunRow<A>) -> Result<()> {
        self.write(|connection| {
            connection.execute(
                "INSERT INTO runs (owner, conversation, collection, at, question, ms, answer, error) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                params![context.owner, run.conversation, run.collection, run.at.to_string(), run.question, run.ms, run.answer.as_ref().map(Json), run.error],
            )?;
            let id = connection.last_insert_rowid();
            history::note_sources(connection, context.asked_of(), Entry::Run(id))?;
            if id % TRIM_EVERY == 0 {
                for owner in rows::<String>(connection, "SELECT DISTINCT owner FROM runs", [], |row| row.get(0))? {
                    connection.execute(
                        "DELETE FROM runs WHERE owner = ?1
                         AND id <= (SELECT id FROM runs WHERE owner = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)",
                        params![owner, KEPT_RUNS],
                    )?;
                }
            }
            Ok(())
        })
    }

    /// An owner's runs with their ids, newest first, starting at the id `from`.
    pub fn runs<A: DeserializeOwned>(&self, owner: &str, from: i64, limit: usize) -> Result<Vec<(i64, RunRow<A>)>> {
        self.read(|connection| {
            let sql = "SELECT id, conversation, collection, json_quote(at), question, ms, answer, error
                 FROM runs WHERE owner = ? AND id <= ? ORDER BY id DESC LIMIT ?";
            rows(connection, sql, params![owner, from, i64::try_from(limit).unwrap_or(i64::MAX)], |row| {
                let run = RunRow {
                    conversation: row.get(1)?,
                    collection: row.get(2)?,
                    at: row.get::<_, Json<Timestamp>>(3)?.0,
                    question: row.get(4)?,
                    ms: row.get(5)?,
                    answer: row.get::<_, Option<Json<A>>>(6)?.map(|answer| answer.0),
                    error: row.get(7)?,
                };
                Ok((row.get(0)?, run))
            })
        })
    }

    /// Erases an owner's runs and counts them.
    pub fn delete_runs(&self, owner: &str) -> Result<usize> {
        let deleted = self.write(|db| {
            erasure::queue_rewrite(db)?;
            Ok(db.execute("DELETE FROM runs WHERE owner = ?", [owner])?)
        })?;
        self.vacuum_if_quick().map(|()| deleted)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_is_trimmed_whoever_adds_the_run() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(folder.path()).unwrap();
        let fill = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
                    INSERT INTO runs (owner, collection, at, question, ms) SELECT 'busy', '', '2026-11-18T10:00:00Z', '', 1 FROM n";
        store.write(|db| Ok(db.execute(fill, [i64::from(KEPT_RUNS) + TRIM_EVERY - 1])?)).unwrap();
        let (conversation, collection, at, question, ms, error) = Default::default();
        store
            .add_run(
                &Context { owner: "quiet".to_owned(), ..Context::local("") },
                &RunRow { conversation, collection, at, question, ms, answer: None::<()>, error },
            )
            .unwrap();
        let kept = |owner| store.runs::<()>(owner, i64::MAX, usize::MAX).unwrap().len();
        assert_eq!([kept("busy"), kept("quiet")], [KEPT_RUNS as usize, 1]);
    }
}
