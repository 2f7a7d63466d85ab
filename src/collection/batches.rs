//! Reads from SQLite what the index should hold.

use std::collections::BTreeSet;

use crate::error::Result;
use crate::index::Point;
use crate::store::builds::{self, Build};
use crate::store::passages::{self, PassageRow};
use crate::store::{Db, vectors};
use crate::text::terms;

const BATCH: u32 = 2048;
/// The index only nominates candidates, so a fixed length will do, and no point ever needs
/// reweighing. Ranking uses the collection's true average.
const TYPICAL_PASSAGE_TERMS: f32 = 128.0;

#[derive(Default)]
pub struct Batch {
    pub points: Vec<Point>,
    pub deleted: Vec<i64>,
    /// The id of each document that changed, with the number of that work.
    pub documents: Vec<(i64, i64)>,
    /// Where the next batch starts after.
    pub last: i64,
}

/// The oldest waiting work after `after` and up to `until`, as the points should be now.
pub fn waiting(db: &Db, build: &Build, after: i64, until: i64) -> Result<Option<Batch>> {
    let work = builds::waiting_work(db, build.id, after, until, BATCH)?;
    let Some(last) = work.last() else { return Ok(None) };
    let documents = work.iter().filter(|work| work.is_document).map(|work| (work.target, work.sequence)).collect();
    let mut batch = Batch { documents, last: last.sequence, ..Batch::default() };
    for id in work.iter().filter(|work| !work.is_document).map(|work| work.target).collect::<BTreeSet<_>>() {
        match passages::by_point(db, build.id, id)? {
            Some(row) => batch.points.push(point(db, build, &row)?),
            None => batch.deleted.push(id),
        }
    }
    Ok(Some(batch))
}

/// The next page of all points, for a new index.
pub fn everything(db: &Db, build: &Build, after: i64) -> Result<Option<Batch>> {
    let rows = passages::after(db, build.id, after, BATCH)?;
    let points = rows.iter().map(|row| point(db, build, row)).collect::<Result<_>>()?;
    Ok(rows.last().map(|last| Batch { points, last: last.key, ..Batch::default() }))
}

pub fn point(db: &Db, build: &Build, row: &PassageRow) -> Result<Point> {
    let length = row.terms.total() as f32 / TYPICAL_PASSAGE_TERMS;
    // Without this nudge, the order of insertion would decide among equal passages, and ranking would depend on history.
    let tie_breaker = 1.0 + (row.point % 4096) as f32 / 4_194_304.0;
    Ok(Point {
        id: row.point,
        document: row.document_id,
        terms: row.terms.iter().map(|(term, count)| (term, terms::saturation(count, length) * tie_breaker)).collect(),
        vector: build.fingerprint().map(|model| vectors::get(db, model, &row.hash)).transpose()?.flatten(),
    })
}
