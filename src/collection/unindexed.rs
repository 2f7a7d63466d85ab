//! The documents that are committed and that the index has yet to take. A search reads the
//! newest small ones from SQLite, so that no change waits behind a large one, or for room on the disk.

use std::ops::RangeInclusive;

use jiff::civil::Date;

use super::batches;
use crate::error::Result;
use crate::index::{Concurrency, Hit, HybridQuery, Point, QueryVector, Scope};
use crate::store::builds::{self, Build};
use crate::store::{Db, documents, passages, selection};

const MAX_DOCUMENTS: usize = 1024;
const MAX_PASSAGES: usize = 512;

#[derive(Default)]
pub struct Unindexed {
    /// The ids of those that were removed, or whose passages are all here.
    pub documents: Vec<i64>,
    points: Vec<Point>,
    /// Whether there are others, which are found as far as the index has come.
    pub is_partial: bool,
}

impl Unindexed {
    pub fn of(db: &Db, build: &Build) -> Result<Self> {
        let changed = builds::changed_documents(db, build.id, MAX_DOCUMENTS)?;
        let mut unindexed = Self { is_partial: changed.len() == MAX_DOCUMENTS, ..Self::default() };
        for id in changed {
            if unindexed.documents.contains(&id) {
                continue;
            }
            if let Some(document) = documents::by_id(db, build.id, id)? {
                if unindexed.points.len() + document.passages > MAX_PASSAGES {
                    unindexed.is_partial = true;
                    continue;
                }
                for row in passages::of_document(db, document.key)? {
                    unindexed.points.push(batches::point(db, build, &row)?);
                }
            }
            unindexed.documents.push(id);
        }
        Ok(unindexed)
    }

    /// The index knows no dates, so a mailbox's passages from some days are searched here in its place.
    pub fn narrow_to(
        &mut self,
        db: &Db,
        build: &Build,
        days: &RangeInclusive<Date>,
        query: &HybridQuery,
    ) -> Result<()> {
        for (key, id) in selection::partly_outside(db, build.id, days)? {
            if query.documents.as_ref().is_none_or(|ids| ids.contains(&id)) && !query.excluded.contains(&id) {
                self.points.retain(|point| point.document != id);
                for row in passages::dated(db, key, days)? {
                    self.points.push(batches::point(db, build, &row)?);
                }
                self.documents.push(id);
            }
        }
        Ok(())
    }

    pub fn candidates(&self, query: &HybridQuery) -> Result<Vec<Hit>> {
        query.run(Concurrency::Sequential, |query_vector, scope, limit| {
            let is_in_scope = |point: &&Point| match scope {
                Scope::Everything => true,
                Scope::Documents(ids) => ids.contains(&point.document),
                Scope::OtherDocuments(ids) => !ids.contains(&point.document),
                Scope::Points(ids) => ids.contains(&point.id),
            };
            let scored = |point: &Point| Some((point.id, score(point, query_vector)?));
            let mut found: Vec<_> = self.points.iter().filter(is_in_scope).filter_map(scored).collect();
            found.sort_by(|a, b| b.1.total_cmp(&a.1));
            found.truncate(limit);
            Ok(found)
        })
    }
}

fn score(point: &Point, query_vector: QueryVector) -> Option<f32> {
    match query_vector {
        QueryVector::Dense(vector) => Some(point.vector.as_ref()?.iter().zip(vector).map(|(a, b)| a * b).sum()),
        QueryVector::Sparse(terms) => {
            let own = |term| point.terms.binary_search_by_key(term, |(id, _)| *id).ok().map(|at| point.terms[at].1);
            terms.iter().filter_map(|(term, weight)| Some(own(term)? * weight)).reduce(|a, b| a + b)
        }
    }
}
