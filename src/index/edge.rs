//! The embedded index: one Qdrant Edge shard, which one process at a time may open.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Once;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use parking_lot::RecursiveRwLock;
use qdrant_edge::{
    AnyVariants, Condition, CreateIndex, Distance, EdgeConfigBuilder, EdgeOptimizersConfig, EdgeShard,
    EdgeSparseVectorParamsBuilder, EdgeVectorParamsBuilder, FieldCondition, FieldIndexOperations, Filter,
    HnswIndexConfig, JsonPath, Match, MatchAny, NamedQuery, OperationResult, PayloadFieldSchema, PayloadSchemaType,
    PointId, PointInsertOperations, PointOperations, PointStruct, QuantizationConfig, QuantizationSearchParams,
    QueryEnum, ScalarQuantizationConfig, ScalarType, SearchParams, SearchRequest, UpdateOperation, Vector, Vectors,
    WalOptions,
};

use super::{Concurrency, DENSE, DOCUMENT, Hit, HybridQuery, Index, Point, QueryVector, SPARSE, Scope};
use crate::context::Context;
use crate::error::{Error, Result};

/// How many candidates by small vectors are scored again by whole ones, for each that is wanted.
const OVERSAMPLING: usize = 2;
/// Up to here, merging segments is quick enough to do after every ingest.
const POINTS_IN_A_SMALL_INDEX: usize = 20_000;
/// Kilobytes of new points at which a segment is packed. Packed ones load and search much faster.
const PACKING_THRESHOLD: usize = 2_000;
/// Merging needs room for a second copy of a segment.
const LARGEST_SEGMENT_KB: usize = 700_000;
const FEW_SEGMENTS: usize = 4;
/// One for new points, and one for the rest as far as they fit.
const FEWEST_SEGMENTS: usize = 2;
/// One of this size is left alone while small ones are merged.
const POINTS_IN_A_FULL_SEGMENT: usize = 150_000;
/// Above this, a search is long enough to repay a second thread.
const POINTS_SEARCHED_IN_TURN: usize = 150_000;
/// How many small segments there may be beside the full ones. During an ingest, that many make a full one.
const PILE_WHILE_GROWING: usize = 32;
const PILE_WHEN_SETTLED: usize = 6;
const ANY_NUMBER_OF_SEGMENTS: usize = 1024;
/// An update locks the newest segment. A search passes that lock several times, and gives up its core whenever it is
/// taken. So updates are small, and each waits for the searches under way, though not for an endless stream of them.
const POINTS_PER_UPDATE: usize = 4;
const LONGEST_WAIT_FOR_SEARCHES: Duration = Duration::from_millis(20);

/// Which form of the dense vectors a search compares with.
#[derive(Clone, Copy)]
enum Precision {
    Small,
    Whole,
}

pub struct Edge {
    shard: Option<EdgeShard>,
    /// How many points have been written since it last settled.
    unsettled: AtomicUsize,
    /// Of the kind whose readers do not queue behind a waiting writer.
    searches: RecursiveRwLock<()>,
}

impl Edge {
    /// `dimension` is absent for an index of keywords alone.
    pub fn create(folder: &Path, dimension: Option<usize>) -> Result<Self> {
        std::fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, error))?;
        let mut config = EdgeConfigBuilder::new()
            .sparse_vector(SPARSE, EdgeSparseVectorParamsBuilder::new().on_disk(true).build())
            .hnsw_config(no_graph())
            .optimizers(packing(FEW_SEGMENTS, true))
            .wal_options(WalOptions {
                segment_capacity: 4 << 20,
                segment_queue_len: 0,
                retain_closed: NonZeroUsize::MIN,
            });
        if let Some(dimension) = dimension {
            // Vectors have unit length, so their product is their cosine.
            let vectors = EdgeVectorParamsBuilder::new(dimension, Distance::Dot).on_disk(true).build();
            config = config.vector(DENSE, vectors).quantization_config(small_vectors());
        }
        contained(|| {
            let shard = EdgeShard::new(folder, config.build())?;
            let field_schema = Some(PayloadFieldSchema::FieldType(PayloadSchemaType::Integer));
            let index = FieldIndexOperations::CreateIndex(CreateIndex { field_name: document_field(), field_schema });
            shard.update(UpdateOperation::FieldIndexOperation(index))?;
            shard.flush();
            Ok(Self::of(shard))
        })
    }

    pub fn load(folder: &Path) -> Result<Self> {
        contained(|| EdgeShard::load(folder, None)).map(Self::of)
    }

    fn of(shard: EdgeShard) -> Self {
        Self { shard: Some(shard), unsettled: AtomicUsize::new(0), searches: RecursiveRwLock::default() }
    }

    /// Packs new points, which Edge never does by itself. Segments are merged most when the index has `settled`, so that
    /// a long ingest does that once. Must not overlap a write.
    pub fn optimize(&self, settled: bool) -> Result<()> {
        self.with(|shard| {
            let info = shard.info();
            let is_small = info.points_count <= POINTS_IN_A_SMALL_INDEX;
            if has_graph(shard) {
                shard.set_hnsw_config(no_graph())?;
            }
            // Rewriting all points then adds little to what writing them has cost.
            let is_mostly_new = settled && self.unsettled.swap(0, Ordering::Relaxed) >= info.points_count;
            // At its target number of segments, Edge rewrites an old one with each new one, which takes
            // quadratic time. So they are left to pile up, and then merged several at once.
            let full = info.points_count / POINTS_IN_A_FULL_SEGMENT + 1;
            let segments = match info.segments_count.saturating_sub(full) {
                _ if settled && is_small => FEW_SEGMENTS,
                _ if is_mostly_new => FEWEST_SEGMENTS,
                pile if pile >= if settled { PILE_WHEN_SETTLED } else { PILE_WHILE_GROWING } => full + 2,
                _ => ANY_NUMBER_OF_SEGMENTS,
            };
            if shard.config().optimizers != packing(segments, settled) {
                shard.set_optimizers_config(packing(segments, settled))?;
            }
            if shard.optimize()? {
                shard.flush();
            }
            Ok(())
        })
    }

    /// Compares with every small vector, and then the best with their whole ones. Left to do that itself, Edge would read
    /// the whole vectors of the best in each segment.
    fn scan(&self, query_vector: QueryVector, scope: Scope, limit: usize) -> Result<Vec<(i64, f32)>> {
        let rough = self.search(query_vector, scope, OVERSAMPLING * limit, Precision::Small)?;
        let points: Vec<_> = rough.into_iter().map(|(point, _)| point).collect();
        self.search(query_vector, Scope::Points(&points), limit, Precision::Whole)
    }

    fn search(
        &self,
        query_vector: QueryVector,
        scope: Scope,
        limit: usize,
        precision: Precision,
    ) -> Result<Vec<(i64, f32)>> {
        let of_documents = |ids: &[i64]| {
            let any = Match::Any(MatchAny { any: AnyVariants::Integers(ids.iter().copied().collect()) });
            Condition::Field(FieldCondition::new_match(document_field(), any))
        };
        let filter = match scope {
            Scope::Everything => None,
            Scope::Documents(ids) => Some(Filter::new_must(of_documents(ids))),
            Scope::OtherDocuments(ids) => Some(Filter::new_must_not(of_documents(ids))),
            Scope::Points(ids) => Some(Filter::new_must(Condition::HasId(ids.iter().map(point_id).collect()))),
        };
        let found = self.with(|shard| {
            let (name, vector) = match query_vector {
                QueryVector::Dense(vector) => (DENSE, Vector::from(vector)),
                QueryVector::Sparse(terms) => (SPARSE, Vector::try_from(terms.as_slice())?),
            };
            shard.search(SearchRequest {
                query: QueryEnum::Nearest(NamedQuery { query: vector.into(), using: Some(name.into()) }),
                params: Some(SearchParams {
                    quantization: Some(QuantizationSearchParams { rescore: Some(false), ..Default::default() }),
                    exact: matches!((query_vector, precision), (QueryVector::Dense(_), Precision::Whole)),
                    ..Default::default()
                }),
                filter,
                limit,
                offset: 0,
                with_payload: None,
                with_vector: None,
                score_threshold: None,
            })
        })?;
        let numbered = |found: qdrant_edge::ScoredPoint| match found.id {
            PointId::NumId(id) => Some((id as i64, found.score)),
            PointId::Uuid(_) => None,
        };
        Ok(found.into_iter().filter_map(numbered).collect())
    }

    fn with<T>(&self, work: impl FnOnce(&EdgeShard) -> OperationResult<T>) -> Result<T> {
        let shard = self.shard.as_ref().ok_or_else(|| Error::internal("the index is closed"))?;
        contained(|| work(shard))
    }
}

impl Index for Edge {
    fn write(&self, _: &Context, points: Vec<Point>, deleted: &[i64]) -> Result<()> {
        self.with(|shard| {
            let stored = |point: Point| {
                let mut vectors = vec![(SPARSE, Vector::try_from(point.terms)?)];
                vectors.extend(point.vector.map(|vector| (DENSE, Vector::from(vector))));
                Ok(PointStruct::new(
                    point_id(&point.id),
                    Vectors::from(vectors),
                    serde_json::json!({ DOCUMENT: point.document }),
                )
                .into())
            };
            self.unsettled.fetch_add(points.len(), Ordering::Relaxed);
            let mut points = points.into_iter().map(stored).peekable();
            while points.peek().is_some() {
                let few = points.by_ref().take(POINTS_PER_UPDATE).collect::<OperationResult<_>>()?;
                drop(self.searches.try_write_for(LONGEST_WAIT_FOR_SEARCHES));
                shard.update(UpdateOperation::PointOperation(PointOperations::UpsertPoints(
                    PointInsertOperations::PointsList(few),
                )))?;
            }
            // After the new points, so that a search in between finds one version or the other.
            if !deleted.is_empty() {
                shard.update(UpdateOperation::PointOperation(PointOperations::DeletePoints {
                    ids: deleted.iter().map(point_id).collect(),
                }))?;
            }
            // Loading does not replay the log, so only what is flushed survives.
            shard.flush();
            Ok(())
        })
    }

    fn nearest(&self, _: &Context, query_vector: QueryVector, scope: Scope, limit: usize) -> Result<Vec<(i64, f32)>> {
        let is_open_search = matches!(query_vector, QueryVector::Dense(_)) && !matches!(scope, Scope::Points(_));
        // Only a search of whole vectors passes a graph by.
        if is_open_search && !self.with(|shard| Ok(has_graph(shard)))? {
            return self.scan(query_vector, scope, limit);
        }
        self.search(query_vector, scope, limit, Precision::Whole)
    }

    fn candidates(&self, context: &Context, query: &HybridQuery) -> Result<Vec<Hit>> {
        let _under_way = self.searches.read();
        let concurrency = if self.count(context)? > POINTS_SEARCHED_IN_TURN {
            Concurrency::Parallel
        } else {
            Concurrency::Sequential
        };
        query.run(concurrency, |query_vector, scope, limit| self.nearest(context, query_vector, scope, limit))
    }

    fn count(&self, _: &Context) -> Result<usize> {
        self.with(|shard| Ok(shard.info().points_count))
    }
}

impl Drop for Edge {
    fn drop(&mut self) {
        // Closing flushes, which panics if the folder has been replaced. Every write has flushed already.
        let shard = self.shard.take();
        let _ = contained(|| {
            drop(shard);
            Ok(())
        });
    }
}

fn packing(segments: usize, settled: bool) -> EdgeOptimizersConfig {
    EdgeOptimizersConfig {
        indexing_threshold: Some(PACKING_THRESHOLD),
        default_segment_number: Some(segments),
        max_segment_size: Some(LARGEST_SEGMENT_KB),
        // A point that gets its vector leaves its segment, so during an ingest each one empties by itself.
        deleted_threshold: (!settled).then_some(0.9),
        ..Default::default()
    }
}

/// A scan is mostly waiting for memory, and these are a quarter of the size.
fn small_vectors() -> QuantizationConfig {
    ScalarQuantizationConfig { r#type: ScalarType::Int8, quantile: None, always_ram: Some(false) }.into()
}

/// On real text, a walk of the graph loses its way among copies. It misses some of the nearest passages even when it is so
/// wide that it takes longer than a scan.
fn no_graph() -> HnswIndexConfig {
    HnswIndexConfig { m: 0, payload_m: Some(0), ..Default::default() }
}

/// A large index of kb 0.2.0 has one, until it is next packed.
fn has_graph(shard: &EdgeShard) -> bool {
    shard.config().hnsw_config.m > 0
}

fn point_id(id: &i64) -> PointId {
    PointId::NumId(*id as u64)
}

fn document_field() -> JsonPath {
    JsonPath { first_key: DOCUMENT.to_owned(), rest: Vec::new() }
}

/// Edge panics on I/O errors and damaged files. This makes those errors, and keeps them off stderr.
fn contained<T>(work: impl FnOnce() -> OperationResult<T>) -> Result<T> {
    thread_local!(static INSIDE: Cell<bool> = const { Cell::new(false) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !INSIDE.get() {
                report(panic);
            }
        }));
    });
    INSIDE.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    INSIDE.set(false);
    let cause = match outcome {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(error)) => error.to_string(),
        Err(panic) => panic.downcast_ref::<String>().cloned().unwrap_or_default(),
    };
    Err(Error::internal(format!("the index failed: {}", cause.lines().next().unwrap_or_default())))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::system::digest;

    /// Enough for Edge to pack the points, and so to give them small vectors.
    const DIMENSION: usize = 128;

    fn point(id: i64) -> Point {
        let vector = (0..DIMENSION).map(|at| digest::hash(&[&id.to_le_bytes(), &at.to_le_bytes()])[0]);
        let vector: Vec<_> = vector.map(|byte| f32::from(byte) - 127.5).collect();
        let length = product(&vector, &vector).sqrt();
        let vector = Some(vector.iter().map(|it| it / length).collect());
        Point { id, document: id % 2, terms: vec![(id as u32, 1.0)], vector }
    }

    fn product(a: &[f32], b: &[f32]) -> f32 {
        a.iter().zip(b).map(|(a, b)| a * b).sum()
    }

    fn assert_finds_the_nearest(edge: &Edge, count: i64, to: i64) {
        static VECTORS: std::sync::OnceLock<Vec<Vec<f32>>> = std::sync::OnceLock::new();
        let all = VECTORS
            .get_or_init(|| (0..POINTS_IN_A_SMALL_INDEX as i64 + 2).map(|id| point(id).vector.unwrap()).collect());
        let vector = &all[to as usize];
        let mut exact: Vec<_> = (0..count).zip(all).map(|(id, other)| (id, product(other, vector))).collect();
        exact.sort_by(|a, b| b.1.total_cmp(&a.1));
        let found = edge.nearest(&Context::local("test"), QueryVector::Dense(vector), Scope::Everything, 10).unwrap();
        assert!(found.iter().map(|it| it.0).eq(exact[..10].iter().map(|it| it.0)), "{found:?}");
    }

    #[test]
    fn an_index_with_a_graph_finds_the_nearest_before_and_after_it_loses_it() {
        let (folder, count) = (tempfile::tempdir().unwrap(), 5000);
        let edge = Edge::create(folder.path(), Some(DIMENSION)).unwrap();
        edge.write(&Context::local("test"), (0..count).map(point).collect(), &[]).unwrap();
        // So poor that any walk of it would miss most.
        let graph = HnswIndexConfig { m: 2, ef_construct: 4, full_scan_threshold: 10, ..no_graph() };
        assert!(edge.with(|shard| shard.set_hnsw_config(graph).and_then(|_| shard.optimize())).unwrap());
        assert_finds_the_nearest(&edge, count, 7);
        edge.optimize(true).unwrap();
        assert!(!edge.with(|shard| Ok(has_graph(shard))).unwrap());
        assert_finds_the_nearest(&edge, count, 7);
    }

    #[test]
    fn a_large_index_settles_into_few_segments_and_finds_the_nearest_with_true_cosines() {
        let (folder, context) = (tempfile::tempdir().unwrap(), Context::local("default"));
        let (edge, count) = (Edge::create(folder.path(), Some(DIMENSION)).unwrap(), POINTS_IN_A_SMALL_INDEX as i64 + 2);
        for batch in (0..count).collect::<Vec<_>>().chunks(4000) {
            edge.write(&context, batch.iter().copied().map(point).collect(), &[]).unwrap();
            edge.optimize(false).unwrap();
        }
        assert!(edge.with(|shard| Ok(shard.info())).unwrap().segments_count > FEWEST_SEGMENTS);
        edge.optimize(true).unwrap();
        let info = edge.with(|shard| Ok(shard.info())).unwrap();
        assert!(info.segments_count <= FEWEST_SEGMENTS && info.indexed_vectors_count >= count as usize, "{info:?}");

        for id in (0..count).step_by(2000) {
            let (vector, terms) = (point(id).vector, point(id + 1).terms);
            let query = HybridQuery { vector, terms, documents: None, excluded: Vec::new(), limit: 10 };
            let hits = edge.candidates(&context, &query).unwrap();
            assert!(hits[0].point == id && hits.iter().any(|hit| hit.point == id + 1), "{hits:?}");
            for hit in &hits {
                let cosine = product(&point(hit.point).vector.unwrap(), query.vector.as_ref().unwrap());
                assert!((hit.similarity.unwrap() - cosine).abs() < 1e-5);
            }
            let at_once = query.run(Concurrency::Parallel, |query_vector, scope, limit| {
                edge.nearest(&context, query_vector, scope, limit)
            });
            assert_eq!(at_once.unwrap(), hits);
            assert_finds_the_nearest(&edge, count, id);
            let others = edge.candidates(&context, &HybridQuery { excluded: vec![0], ..query }).unwrap();
            assert!(others.len() >= 10 && others.iter().all(|hit| hit.point % 2 == 1), "{others:?}");
        }
    }
}
