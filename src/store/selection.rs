//! Selects documents by the columns that an SQLite index holds, without reading their rows.

use std::ops::RangeInclusive;

use jiff::civil::Date;
use rusqlite::types::Value;
use rusqlite::{params, params_from_iter};

use super::Db;
use crate::document::filter::Criterion;
use crate::error::Result;

/// A document's ids, path and title.
#[derive(Debug, Clone)]
pub struct Name {
    pub key: i64,
    pub id: i64,
    pub path: String,
    pub title: Option<String>,
    pub is_dated: bool,
}

/// The matching documents, sorted by path. The caller matches any glob itself. `fragments` are substrings that every
/// path must contain.
pub fn names(db: &Db, build: i64, criteria: &[Criterion], fragments: &[&str]) -> Result<Vec<Name>> {
    let mut sql = "SELECT key, id, path, title, date IS NOT NULL FROM documents WHERE build = ?1".to_owned();
    let mut values = vec![Value::Integer(build)];
    let tests = criteria.iter().filter_map(|criterion| match criterion {
        Criterion::Path(_) | Criterion::Since(_) | Criterion::Until(_) => None,
        Criterion::Tag(tag) => Some((
            "key IN (SELECT document FROM tags WHERE tag = ? OR (tag > ? || '/' AND tag < ? || '0'))",
            tag.clone(),
        )),
        Criterion::Extension(extension) => Some(("lower(substr(path, -length(?))) = ?", extension.clone())),
    });
    for (test, value) in tests.chain(fragments.iter().map(|fragment| ("instr(path, ?)", (*fragment).to_owned()))) {
        values.push(value.into());
        sql += &format!(" AND {}", test.replace('?', &format!("?{}", values.len())));
    }
    if let Some(days) = Criterion::days(criteria) {
        values.extend([days.start(), days.end()].map(|day| Value::Text(day.to_string())));
        let (since, until) = (values.len() - 1, values.len());
        sql += &format!(
            " AND (date BETWEEN json_quote(?{since}) AND json_quote(?{until})
             OR key IN (SELECT document FROM tags WHERE tag BETWEEN '#' || ?{since} AND '#' || ?{until}))"
        );
    }
    super::rows(db, &format!("{sql} ORDER BY path"), params_from_iter(values), |row| {
        Ok(Name { key: row.get(0)?, id: row.get(1)?, path: row.get(2)?, title: row.get(3)?, is_dated: row.get(4)? })
    })
}

/// The dates of a document's parts are stored among its tags, after a `#`, with which no real tag starts.
pub fn date_tag(date: Option<Date>) -> String {
    format!("#{}", date.map(|date| date.to_string()).unwrap_or_default())
}

/// The keys and ids of the documents whose parts have dates, of which some are not among `days`.
pub fn partly_outside(db: &Db, build: i64, days: &RangeInclusive<Date>) -> Result<Vec<(i64, i64)>> {
    let sql = "SELECT DISTINCT key, id FROM tags CROSS JOIN documents ON key = document
               WHERE tag >= '#' AND tag < '$' AND tag NOT BETWEEN ? AND ? AND build = ?";
    let [since, until] = [days.start(), days.end()].map(|day| date_tag(Some(*day)));
    super::rows(db, sql, params![since, until, build], |row| Ok((row.get(0)?, row.get(1)?)))
}

/// The keys of the documents that have a table, or that were read from JSON.
pub fn with_tables(db: &Db, build: i64) -> Result<Vec<i64>> {
    let sql = "SELECT document FROM blocks INDEXED BY blocks_with_tables CROSS JOIN documents ON key = document
               WHERE has_tables AND build = ?1
               UNION SELECT key FROM documents WHERE build = ?1 AND (path LIKE '%json' OR path LIKE '%.jsonl')";
    super::rows(db, sql, [build], |row| row.get(0))
}
