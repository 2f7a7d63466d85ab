//! Term statistics. kb keeps its own, because Qdrant's go on counting deleted points.

use std::collections::HashMap;

use rusqlite::types::{FromSql, FromSqlResult, ToSqlOutput, ValueRef};
use rusqlite::{OptionalExtension, ToSql, params};

use super::builds::Build;
use super::{Db, documents};
use crate::error::Result;
use crate::text::terms::Counts;

/// How many passages and documents hold a term.
#[derive(Debug, Clone, Copy, Default)]
pub struct Frequency {
    pub passages: i64,
    pub documents: i64,
}

pub fn frequency(db: &Db, build: i64, term: u32) -> Result<Frequency> {
    let mut query = db.prepare_cached("SELECT passages, documents FROM vocabulary WHERE build = ? AND term = ?")?;
    let found =
        query.query_row(params![build, term], |row| Ok(Frequency { passages: row.get(0)?, documents: row.get(1)? }));
    Ok(found.optional()?.unwrap_or_default())
}

/// Changes to the statistics, gathered over a transaction so that each term is written once.
#[derive(Default)]
pub struct StatsDelta {
    terms: HashMap<u32, Frequency>,
    all: Frequency,
    length: i64,
}

impl StatsDelta {
    /// What the documents with these keys add to the statistics.
    pub fn of_documents(db: &Db, keys: &[i64]) -> Result<Self> {
        let mut stats = Self::default();
        keys.iter().try_for_each(|key| stats.count_stored(db, *key, 1)).map(|()| stats)
    }

    pub(super) fn count_stored(&mut self, db: &Db, key: i64, sign: i64) -> Result<()> {
        self.count_document(&documents::terms(db, key)?, sign);
        for terms in super::rows(db, "SELECT terms FROM passages WHERE document = ?", [key], |row| row.get(0))? {
            self.count_passage(&terms, sign);
        }
        Ok(())
    }

    pub fn frequency(&self, term: u32) -> Frequency {
        self.terms.get(&term).copied().unwrap_or_default()
    }

    /// The build as it would be counted without these documents.
    pub fn taken_from(&self, build: Build) -> Build {
        let less = |count: usize, own: i64| count.saturating_sub(own as usize);
        let (documents, passages) =
            (less(build.documents, self.all.documents), less(build.passages, self.all.passages));
        Build { documents, passages, terms: less(build.terms, self.length), ..build }
    }

    pub(super) fn count_passage(&mut self, terms: &Counts, sign: i64) {
        terms.iter().for_each(|(term, _)| self.terms.entry(term).or_default().passages += sign);
        self.all.passages += sign;
        self.length += sign * i64::from(terms.total());
    }

    pub(super) fn count_document(&mut self, terms: &Counts, sign: i64) {
        terms.iter().for_each(|(term, _)| self.terms.entry(term).or_default().documents += sign);
        self.all.documents += sign;
    }

    pub fn apply(self, db: &Db, build: i64) -> Result<()> {
        let mut add = db.prepare_cached(
            "INSERT INTO vocabulary VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET passages = passages + ?3, documents = documents + ?4",
        )?;
        let mut drop_unused =
            db.prepare_cached("DELETE FROM vocabulary WHERE build = ? AND term = ? AND passages = 0")?;
        let mut changed: Vec<_> =
            self.terms.into_iter().filter(|(_, change)| change.passages != 0 || change.documents != 0).collect();
        changed.sort_unstable_by_key(|(term, _)| *term);
        for (term, change) in changed {
            add.execute(params![build, term, change.passages, change.documents])?;
            if change.passages < 0 {
                drop_unused.execute(params![build, term])?;
            }
        }
        db.execute(
            "UPDATE builds SET documents = documents + ?, passages = passages + ?, terms = terms + ? WHERE id = ?",
            [self.all.documents, self.all.passages, self.length, build],
        )?;
        Ok(())
    }
}

impl ToSql for Counts {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.to_bytes().into())
    }
}

impl FromSql for Counts {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        value.as_blob().map(Self::from_bytes)
    }
}
