//! Gives the collections of 0.1.0 their models' present fingerprints, and the simplified terms of Traditional Chinese.

use std::path::Path;

use rusqlite::{Connection, params};

use crate::text::terms::{self, Counts};

/// The same weights of its two built-in models, as each compiler names them.
const FINGERPRINTS: [[&str; 2]; 2] = [
    ["int8-1:b2c3eb3f002584515c88a8aaae4d9cb9", "int8-2:8517f328ea3317eeaa59f75c8d69d0d7"],
    ["int8-1:fa4e38548afd467f034aef3e6abe7b13", "int8-2:dc25d9f096d0c9a683cf6a4e98016276"],
];

pub fn run(db: &Connection, _: &Path) -> rusqlite::Result<()> {
    for old_and_new in FINGERPRINTS {
        db.execute("UPDATE builds SET model = replace(model, ?, ?)", old_and_new)?;
        db.execute("UPDATE OR REPLACE vectors SET fingerprint = ?2 WHERE fingerprint = ?1", old_and_new)?;
    }
    // The terms of a copy are those of the server's index, which only its writer changes.
    let mut select = db.prepare(
        "SELECT key, build FROM documents JOIN builds b ON b.id = build WHERE recipe ->> '$.cut.version' = 1 AND NOT is_copy",
    )?;
    let documents = select.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<Vec<_>, _>>()?;
    documents.into_iter().try_for_each(|(document, build)| add_terms(db, document, build))
}

/// The terms as they were written stay beside them, until the next sync cuts the document again.
fn add_terms(db: &Connection, document: i64, build: i64) -> rusqlite::Result<()> {
    let mut select = db.prepare_cached(
        "SELECT key, terms, concat_ws(' ', chunk ->> 'heading', chunk ->> 'text') FROM passages WHERE document = ?",
    )?;
    let passages = select.query_map([document], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
    let mut gained = Vec::new();
    for (passage, held, text) in passages.collect::<Result<Vec<(i64, Counts, String)>, _>>()? {
        let found = if text.is_ascii() { Vec::new() } else { terms::of(&text) };
        let ids = found.iter().filter(|term| !term.is_ascii()).map(|term| terms::id(term));
        let new = Counts::new(ids.filter(|&id| held.get(id) == 0).collect());
        if new.total() > 0 {
            db.execute("UPDATE passages SET terms = ? WHERE key = ?", params![sum(&held, &new), passage])?;
            let queue = "INSERT INTO index_work (build, kind, target) SELECT build, 'passage', point FROM passages WHERE key = ?";
            db.execute(queue, [passage])?;
            gained.push(new);
        }
    }
    if gained.is_empty() {
        return Ok(());
    }
    let held: Counts = db.query_row("SELECT terms FROM contents WHERE document = ?", [document], |row| row.get(0))?;
    let new = Counts::sum(gained.iter());
    let holding = Counts::new(gained.iter().flat_map(Counts::iter).map(|(id, _)| id).collect());
    let mut count = db.prepare_cached(
        "INSERT INTO vocabulary VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET passages = passages + ?3, documents = documents + ?4",
    )?;
    for (term, passages) in holding.iter() {
        count.execute(params![build, term, passages, held.get(term) == 0])?;
    }
    db.execute("UPDATE contents SET terms = ? WHERE document = ?", params![sum(&held, &new), document])?;
    db.execute("UPDATE builds SET terms = terms + ? WHERE id = ?", params![new.total(), build])?;
    let queue =
        "INSERT INTO index_work (build, kind, target) SELECT build, 'document', id FROM documents WHERE key = ?";
    db.execute(queue, [document]).map(drop)
}

fn sum(first: &Counts, second: &Counts) -> Counts {
    Counts::sum([first, second].into_iter())
}
