//! Takes erased text out of stored turns, runs and ratings.

mod excerpts;
mod redactor;
mod reply;
mod withheld;

use std::collections::{BTreeSet, HashMap, HashSet};

use rusqlite::{Params, params};

use self::excerpts::Excerpts;
use self::redactor::Redactor;
use self::reply::Reply;
pub use self::withheld::{Log, ReplySource, Withheld};
use super::builds::Build;
use super::documents::{self, DocumentRow};
use super::{Db, Json, erasure, rows};
use crate::error::Result;
use crate::system::digest;

/// How long a removed document is remembered. This is far longer than any question takes.
const TOMBSTONE_SECONDS: i64 = 24 * 60 * 60;
/// The path in `reply_sources` for a reply that may repeat history which the client sent.
const UNKNOWN_SOURCE: &str = "";

/// Where a reply is stored: as a turn, or as a run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Entry {
    Turn(i64),
    Run(i64),
}

struct Exchange {
    entry: Entry,
    owner: String,
    conversation: Option<String>,
    question: String,
    reply: Reply,
}

const TURNS: &str = "SELECT id, NULL, owner, conversation, turn ->> 'question', turn -> 'answer' FROM turns WHERE";
const RUNS: &str = "SELECT NULL, id, owner, conversation, question, answer FROM runs WHERE answer NOTNULL AND";

impl Entry {
    /// Reads the turn's or the run's id from the first two columns.
    fn from_row(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        row.get::<_, Option<_>>(0)?.map_or_else(|| row.get(1).map(Self::Run), |id| Ok(Self::Turn(id)))
    }

    fn load(self, db: &Db) -> Result<Option<Exchange>> {
        let (table, id) = match self {
            Self::Turn(id) => (TURNS, id),
            Self::Run(id) => (RUNS, id),
        };
        Ok(select(db, table, "id = ?", [id])?.pop())
    }

    /// Stores a changed reply. A turn loses the chat model's reasoning, which may repeat anything that the model was
    /// shown.
    fn save(self, db: &Db, reply: &Reply) -> Result<()> {
        let turn = "UPDATE turns SET turn = json_object('question', turn ->> 'question', 'at', turn ->> 'at', 'answer', json(?))
                    WHERE id = ?";
        match self {
            Self::Turn(id) => db.prepare_cached(turn)?.execute(params![Json(reply), id])?,
            Self::Run(id) => {
                db.prepare_cached("UPDATE runs SET answer = ? WHERE id = ?")?.execute(params![Json(reply), id])?
            }
        };
        Ok(())
    }
}

fn select(db: &Db, table: &str, condition: &str, parameters: impl Params) -> Result<Vec<Exchange>> {
    rows(db, &format!("{table} {condition} ORDER BY id"), parameters, |row| {
        Ok(Exchange {
            entry: Entry::from_row(row)?,
            owner: row.get(2)?,
            conversation: row.get(3)?,
            question: row.get(4)?,
            reply: row.get::<_, Json<_>>(5)?.0,
        })
    })
}

/// Records the sources of a reply that has just been stored. A source that was removed while the reply was being made
/// is redacted at once.
pub(super) fn note_sources(db: &Db, collections: &[String], entry: Entry) -> Result<()> {
    let Some(Exchange { owner, conversation, reply, .. }) = entry.load(db)? else { return Ok(()) };
    let (turn, run) = match entry {
        Entry::Turn(id) => (Some(id), None),
        Entry::Run(id) => (None, Some(id)),
    };
    let is_of_given_history = conversation.is_none() && !reply.used_tools();
    let holds = |collection: &str, path: &str| -> Result<bool> {
        let sql =
            "SELECT 1 FROM documents WHERE path = ? AND build = (SELECT id FROM builds WHERE collection = ? AND live)";
        Ok(db.prepare_cached(sql)?.exists([path, collection])?)
    };
    let mut removed = HashMap::<_, HashSet<_>>::new();
    for path in reply.paths().into_iter().chain(is_of_given_history.then_some(UNKNOWN_SOURCE)) {
        // If the reply does not say which collection the path is in, it is recorded for all that were searched.
        let named = reply.collections_of(path);
        for collection in collections.iter().filter(|it| named.is_empty() || named.contains(it.as_str())) {
            let is_held = holds(collection, path)?;
            db.prepare_cached("INSERT INTO reply_sources VALUES (?, ?, ?, ?, ?)")?
                .execute(params![collection, path, turn, run, is_held])?;
            let was_removed = "SELECT 1 FROM tombstones WHERE collection = ? AND path_hash = ?";
            if !is_held && db.prepare_cached(was_removed)?.exists(params![collection, path_hash(path)])? {
                removed.entry(collection).or_default().insert(path.to_owned());
            }
        }
    }
    // The reply was made from a memory that has been redacted since. If it used no tool, it can only repeat that
    // memory.
    let is_redacted = "SELECT 1 FROM conversations WHERE owner = ? AND id = ? AND is_redacted";
    let is_outdated = db.prepare_cached(is_redacted)?.exists(params![owner, conversation])?;
    if is_outdated {
        entry.save(db, &reply)?;
    }
    let restating = HashSet::from_iter((is_outdated && !reply.used_tools()).then_some(entry));
    if is_outdated {
        removed.entry(&collections[0]).or_default();
    }
    for (collection, paths) in removed {
        redact(db, collection, &paths, &restating)?;
        erasure::queue_rewrite(db)?;
    }
    Ok(())
}

fn path_hash(path: &str) -> i64 {
    digest::id(&[path.as_bytes()])
}

/// Whether a user removed the document in the last day, as opposed to its file leaving the folder.
pub fn was_removed(db: &Db, collection: &str, document: i64) -> Result<bool> {
    let sql = "SELECT 1 FROM tombstones WHERE collection = ? AND document = ?";
    Ok(db.prepare_cached(sql)?.exists(params![collection, document])?)
}

/// The paths that replies or corrected cells draw on and that the build no longer holds.
pub fn former_paths(db: &Db, build: &Build) -> Result<Vec<String>> {
    let sql = "SELECT DISTINCT path
               FROM (SELECT collection, path FROM reply_sources UNION ALL SELECT collection, path FROM grid_corrections) s
               WHERE collection = ? AND path != '' AND NOT EXISTS (SELECT 1 FROM documents WHERE build = ? AND path = s.path)";
    rows(db, sql, params![build.collection, build.id], |row| row.get(0))
}

/// Call this while the build still holds the documents. `paths` are further paths to erase.
pub(super) fn erase_documents(db: &Db, build: &Build, going: &[DocumentRow], mut paths: HashSet<String>) -> Result<()> {
    let collection = &build.collection;
    db.execute("DELETE FROM tombstones WHERE removed_at < unixepoch() - ?", [TOMBSTONE_SECONDS])?;
    for row in going {
        db.prepare_cached("REPLACE INTO tombstones (collection, document, path_hash) VALUES (?, ?, ?)")?
            .execute(params![collection, row.id, path_hash(&row.file.path)])?;
        paths.insert(row.file.path.clone());
    }

    // A reply may cite a document under an earlier path, or under none. Only its text can then show where it came from.
    let (mut excerpts, mut renamed, mut restating) = (Excerpts::default(), Vec::new(), Vec::new());
    for path in former_paths(db, build)?.into_iter().filter(|path| !paths.contains(path)) {
        for entry in drawing_on(db, collection, &path)? {
            let texts = entry.load(db)?.map(|it| it.reply.texts_from(&path)).unwrap_or_default();
            renamed.extend(texts.iter().map(|text| (path.clone(), excerpts.add(text))));
        }
    }
    for entry in drawing_on(db, collection, UNKNOWN_SOURCE)? {
        restating.extend(entry.load(db)?.map(|it| (entry, excerpts.add(it.reply.text()))));
    }
    let mut ratings = Vec::new();
    for Rating { row, file, answer } in ratings_at_risk(db, build, &paths)? {
        ratings.push((row, file, answer.map(|answer| excerpts.add_whole(&answer))));
    }
    if !excerpts.is_empty() {
        for row in going {
            excerpts.look_in(&documents::content(db, row.key)?.text);
        }
    }
    paths.extend(renamed.into_iter().filter(|(_, it)| excerpts.share_found(it) > 0.5).map(|(path, _)| path));
    let restating = restating.into_iter().filter(|(_, it)| excerpts.share_found(it) > 0.0).map(|(entry, _)| entry);

    for (rating, file, answer) in ratings {
        if file.is_some_and(|file| names_any(&file, &paths)) || answer.is_some_and(|it| excerpts.share_found(&it) > 0.0)
        {
            db.execute("DELETE FROM ratings WHERE rowid = ?", [rating])?;
        }
    }
    redact(db, collection, &paths, &restating.collect())
}

/// A user who corrects a reply may give only the end of a path.
fn names_any(file: &str, paths: &HashSet<String>) -> bool {
    paths.contains(file) || paths.iter().any(|path| std::path::Path::new(path).ends_with(file))
}

struct Rating {
    row: i64,
    file: Option<String>,
    answer: Option<String>,
}

/// The collection's ratings, except those about a document that stays.
fn ratings_at_risk(db: &Db, build: &Build, going: &HashSet<String>) -> Result<Vec<Rating>> {
    let sql =
        "SELECT r.rowid, file, answer FROM ratings r JOIN conversations c ON c.owner = r.owner AND c.id = conversation
        WHERE (collection = ?1 OR EXISTS (SELECT 1 FROM turns t CROSS JOIN reply_sources s ON s.turn = t.id
                                          WHERE t.owner = c.owner AND t.conversation = c.id AND s.collection = ?1))
        AND (file IN (SELECT value FROM json_each(?3))
             OR NOT EXISTS (SELECT 1 FROM documents WHERE build = ?2 AND path = file))";
    rows(db, sql, params![build.collection, build.id, Json(going)], |row| {
        Ok(Rating { row: row.get(0)?, file: row.get(1)?, answer: row.get(2)? })
    })
}

fn drawing_on(db: &Db, collection: &str, path: &str) -> Result<Vec<Entry>> {
    rows(
        db,
        "SELECT turn, run FROM reply_sources WHERE collection = ? AND path = ?",
        [collection, path],
        Entry::from_row,
    )
}

/// Rewrites the replies that draw on `paths` or are `restating` removed text, and what followed them in a conversation.
fn redact(db: &Db, collection: &str, paths: &HashSet<String>, restating: &HashSet<Entry>) -> Result<()> {
    let mut drawing = HashSet::new();
    for path in paths {
        drawing.extend(drawing_on(db, collection, path)?);
        db.prepare_cached("DELETE FROM reply_sources WHERE collection = ? AND path = ?")?
            .execute([collection, path])?;
    }
    let (mut waiting, no_paths) = (drawing.union(restating).copied().collect::<BTreeSet<_>>(), HashSet::new());
    while let Some(first) = waiting.pop_first() {
        let Some(first) = first.load(db)? else { continue };
        let key = (first.owner.clone(), first.conversation.clone());
        let of_conversation = |table| select(db, table, "owner = ? AND conversation = ?", params![key.0, key.1]);
        let logs =
            if key.1.is_some() { vec![of_conversation(TURNS)?, of_conversation(RUNS)?] } else { vec![vec![first]] };
        let mut redactor = Redactor::default();
        for log in logs {
            redactor.start_over();
            for Exchange { entry, question, mut reply, .. } in log {
                waiting.remove(&entry);
                let removed = if drawing.contains(&entry) { paths } else { &no_paths };
                if redactor.redact(&question, &mut reply, removed, restating.contains(&entry)) {
                    entry.save(db, &reply)?;
                }
            }
        }
        if redactor.has_touched_memory() {
            let key = params![key.0, key.1];
            db.execute("UPDATE conversations SET state = '{}', is_redacted = 1 WHERE owner = ? AND id = ?", key)?;
            db.execute("DELETE FROM offers WHERE owner = ? AND conversation IS ?", key)?;
        }
        for query in redactor.erased_queries() {
            let sql = "DELETE FROM ratings WHERE owner = ? AND conversation = ? AND question = ?";
            db.execute(sql, params![key.0, key.1, query])?;
        }
    }
    Ok(())
}

/// Deletes the owner's turns and runs that set, showed or used a preference which is now forgotten for good.
pub(super) fn erase_preference(db: &Db, owner: &str, key: &str, value: &str) -> Result<()> {
    let mut conversations = BTreeSet::new();
    for (table, column) in [(TURNS, "turn"), (RUNS, "answer")] {
        let may_hold = format!("owner = ?1 AND (instr({column}, json_quote(?2)) OR instr({column}, ?3))");
        let as_in_json = serde_json::to_string(value)?;
        for exchange in select(db, table, &may_hold, [owner, key, &as_in_json[1..as_in_json.len() - 1]])? {
            if exchange.reply.shows_preference(key, value) {
                match exchange.entry {
                    Entry::Turn(id) => db.execute("DELETE FROM turns WHERE id = ?", [id])?,
                    Entry::Run(id) => db.execute("DELETE FROM runs WHERE id = ?", [id])?,
                };
                conversations.extend(exchange.conversation);
            } else {
                // A chat model's reasoning may mention the preference whatever the question was, so the reasoning is
                // dropped.
                exchange.entry.save(db, &exchange.reply)?;
            }
        }
    }
    for conversation in conversations {
        let sql = "UPDATE conversations SET state = '{}', is_redacted = 1, title = coalesce(
                (SELECT substr(turn ->> 'question', 1, 80) FROM turns WHERE owner = ?1 AND conversation = ?2 ORDER BY id), '')
            WHERE owner = ?1 AND id = ?2";
        db.execute(sql, [owner, &conversation])?;
    }
    erasure::queue_rewrite(db)
}
