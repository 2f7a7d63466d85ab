//! Qdrant, behind one small trait. A passage is an id, vectors and a filter field, with no text.

mod edge;
mod server;

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

pub use self::edge::Edge;
pub use self::server::{Note, Points, Server};
use crate::context::Context;
use crate::error::Result;
use crate::system::parallel;

const DENSE: &str = "dense";
const SPARSE: &str = "terms";
const DOCUMENT: &str = "document";

/// Term ids in rising order, each with its weight.
pub type Sparse = Vec<(u32, f32)>;

pub struct Point {
    pub id: i64,
    pub document: i64,
    pub terms: Sparse,
    /// Absent while the passage waits to be embedded.
    pub vector: Option<Vec<f32>>,
}

#[derive(Clone, Copy)]
pub enum QueryVector<'a> {
    Dense(&'a [f32]),
    Sparse(&'a Sparse),
}

#[derive(Clone, Copy)]
pub enum Scope<'a> {
    Everything,
    Documents(&'a [i64]),
    OtherDocuments(&'a [i64]),
    Points(&'a [i64]),
}

/// A search for candidates from both sides.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct HybridQuery {
    pub vector: Option<Vec<f32>>,
    pub terms: Sparse,
    pub documents: Option<Vec<i64>>,
    /// Documents that a filter leaves out, or that the index has an outdated version of.
    pub excluded: Vec<i64>,
    /// How many from each side.
    pub limit: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    pub point: i64,
    /// The cosine, when both the query and the point have a vector.
    pub similarity: Option<f32>,
    /// Its place among the best by meaning, and among the best by keywords.
    #[serde(default)]
    pub ranks: [Option<usize>; 2],
}

/// How a query asks by meaning and by keywords. A second thread pays only where each takes milliseconds.
#[derive(Clone, Copy, PartialEq)]
pub enum Concurrency {
    Sequential,
    Parallel,
}

pub trait Index: Send + Sync {
    /// Adds or replaces `points` and deletes `deleted`. On return all of it is durable and searchable.
    fn write(&self, context: &Context, points: Vec<Point>, deleted: &[i64]) -> Result<()>;

    /// Ids with their scores, best first.
    fn nearest(
        &self,
        context: &Context,
        query_vector: QueryVector,
        scope: Scope,
        limit: usize,
    ) -> Result<Vec<(i64, f32)>>;

    fn count(&self, context: &Context) -> Result<usize>;

    fn candidates(&self, context: &Context, query: &HybridQuery) -> Result<Vec<Hit>> {
        query.run(Concurrency::Sequential, |query_vector, scope, limit| {
            self.nearest(context, query_vector, scope, limit)
        })
    }
}

impl HybridQuery {
    /// The best of each side. Those that keywords found get their cosine too.
    pub fn run(
        &self,
        concurrency: Concurrency,
        nearest: impl Fn(QueryVector, Scope, usize) -> Result<Vec<(i64, f32)>> + Sync,
    ) -> Result<Vec<Hit>> {
        let current = |ids: &Vec<i64>| {
            let excluded: HashSet<_> = self.excluded.iter().collect();
            ids.iter().copied().filter(|id| !excluded.contains(id)).collect::<Vec<_>>()
        };
        let documents = self.documents.as_ref().map(current);
        let scope = match documents.as_deref() {
            Some([]) => return Ok(Vec::new()),
            Some(ids) => Scope::Documents(ids),
            None if self.excluded.is_empty() => Scope::Everything,
            None => Scope::OtherDocuments(&self.excluded),
        };
        let by_meaning =
            || self.vector.as_ref().map_or(Ok(Vec::new()), |it| nearest(QueryVector::Dense(it), scope, self.limit));
        let by_keywords = || -> Result<(Vec<i64>, Vec<_>)> {
            if self.terms.is_empty() {
                return Ok(Default::default());
            }
            let points: Vec<_> =
                nearest(QueryVector::Sparse(&self.terms), scope, self.limit)?.iter().map(|it| it.0).collect();
            let vector = self.vector.as_ref().filter(|_| !points.is_empty());
            let cosines =
                vector.map(|it| nearest(QueryVector::Dense(it), Scope::Points(&points), points.len())).transpose()?;
            Ok((points, cosines.unwrap_or_default()))
        };
        let (similar, by_keywords) = match concurrency {
            Concurrency::Sequential => (by_meaning(), by_keywords()),
            Concurrency::Parallel => parallel::both(by_meaning, by_keywords),
        };
        let (similar, (matching, cosines)) = (similar?, by_keywords?);
        let by_meaning = similar.into_iter().enumerate();
        let mut hits: Vec<_> = by_meaning
            .map(|(rank, (point, cosine))| Hit { point, similarity: Some(cosine), ranks: [Some(rank), None] })
            .collect();
        let places: HashMap<_, _> = hits.iter().map(|hit| hit.point).zip(0_usize..).collect();
        let cosines: HashMap<_, _> = cosines.into_iter().collect();
        for (rank, point) in matching.into_iter().enumerate() {
            match places.get(&point) {
                Some(at) => hits[*at].ranks[1] = Some(rank),
                None => hits.push(Hit { point, similarity: cosines.get(&point).copied(), ranks: [None, Some(rank)] }),
            }
        }
        Ok(hits)
    }
}
