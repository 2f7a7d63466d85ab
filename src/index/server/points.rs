//! The points of one collection on a server: passages to search, and notes for other machines to read.

use std::collections::HashMap;

use qdrant_client::QdrantError;
use qdrant_client::qdrant::point_id::PointIdOptions;
use qdrant_client::qdrant::points_selector::PointsSelectorOneOf;
use qdrant_client::qdrant::{
    Condition, CountPointsBuilder, DeletePointsBuilder, Filter, GetPointsBuilder, NamedVectors, OrderByBuilder,
    PointId, PointStruct, PointsIdsList, PointsOperationResponse, QuantizationSearchParamsBuilder, Query,
    QueryPointsBuilder, Range, RetrievedPoint, ScrollPointsBuilder, SearchParamsBuilder, UpdateStatus,
    UpsertPointsBuilder, Value, Vector, VectorInput, vector_output,
};

use super::connection::Connection;
use crate::context::Context;
use crate::error::{ErrorKind, Result};
use crate::index::{DENSE, DOCUMENT, Index, Point, QueryVector, SPARSE, Scope};

pub const PART_OF: &str = "part_of";
pub const REVISION: &str = "revision";
const BODY: &str = "body";
/// Keeps each call well within its timeout.
const POINTS_PER_CALL: usize = 256;
/// Passages' ids never have this bit.
const NOTE_BIT: u64 = 1 << 63;
/// How many candidates by small vectors are scored again by whole ones, for each that is wanted.
const OVERSAMPLING: f64 = 3.0;
/// For a quantised collection that has a graph, from kb 0.2.0 or from its operator.
const GRAPH_SEARCH_WIDTH: u64 = 1024;

pub struct Points<'a> {
    pub(super) connection: &'a Connection,
    pub(super) name: &'a str,
    /// An exact search passes any graph by, but would read every whole vector of such a collection from disk.
    pub(super) is_quantized: bool,
}

/// A point with text and no vector, which no search finds.
pub struct Note {
    pub id: i64,
    pub body: String,
    /// The document whose notes it is swept with.
    pub part_of: Option<i64>,
    /// Its place in the order that [`Points::notes_after`] gives.
    pub revision: Option<i64>,
}

impl Points<'_> {
    pub fn put_notes(&self, context: &Context, notes: Vec<Note>) -> Result<()> {
        let point = |Note { id, body, part_of, revision }| {
            let numbers = [(PART_OF, part_of), (REVISION, revision)];
            let numbers = numbers.into_iter().filter_map(|(field, number)| Some((field.to_owned(), number?.into())));
            PointStruct {
                id: Some(note_id(&id)),
                payload: numbers.chain([(BODY.to_owned(), body.into())]).collect(),
                vectors: Some(NamedVectors::default().into()),
            }
        };
        self.upsert(context, notes.into_iter().map(point).collect())
    }

    /// The bodies of those that exist, by id. A missing collection has none.
    pub fn notes(&self, context: &Context, ids: &[i64]) -> Result<HashMap<i64, String>> {
        let found = super::unless(ErrorKind::NotFound, self.get(context, ids.iter().map(note_id).collect(), false))?;
        Ok(found.into_iter().flatten().filter_map(|point| Some((number(&point.id)?, body(&point)?))).collect())
    }

    /// The bodies of the next few notes that have a revision, in its order.
    pub fn notes_after(&self, context: &Context, revision: i64, limit: u32) -> Result<Vec<String>> {
        let later = Condition::range(REVISION, Range { gt: Some(revision as f64), ..Range::default() });
        let scroll = ScrollPointsBuilder::new(self.name).filter(Filter::must([later])).limit(limit).with_payload(true);
        let scroll = scroll.order_by(OrderByBuilder::new(REVISION)).build();
        let page = self.connection.call(context, async |client| client.scroll(scroll.clone()).await)?;
        Ok(page.result.iter().filter_map(body).collect())
    }

    /// Deletes every part of `documents` but the notes `kept`.
    pub fn sweep_notes(&self, context: &Context, documents: Vec<i64>, kept: &[i64]) -> Result<()> {
        let filter = Filter {
            must: vec![Condition::matches(PART_OF, documents)],
            must_not: vec![Condition::has_id(kept.iter().map(note_id))],
            ..Filter::default()
        };
        self.delete(context, filter.into())
    }

    /// The vectors of the passages that have one, by id.
    pub fn vectors(&self, context: &Context, ids: &[i64]) -> Result<HashMap<i64, Vec<f32>>> {
        let dense = |point: RetrievedPoint| match point.vectors?.get_vector_by_name(DENSE)? {
            vector_output::Vector::Dense(vector) => Some((number(&point.id)?, vector.data)),
            _ => None,
        };
        Ok(self.get(context, ids.iter().map(point_id).collect(), true)?.into_iter().filter_map(dense).collect())
    }

    fn get(&self, context: &Context, ids: Vec<PointId>, with_vectors: bool) -> Result<Vec<RetrievedPoint>> {
        let mut found = Vec::new();
        for ids in ids.chunks(POINTS_PER_CALL) {
            let get = GetPointsBuilder::new(self.name, ids).with_payload(true).with_vectors(with_vectors).build();
            found.extend(self.connection.call(context, async |client| client.get_points(get.clone()).await)?.result);
        }
        Ok(found)
    }

    fn upsert(&self, context: &Context, points: Vec<PointStruct>) -> Result<()> {
        points.chunks(POINTS_PER_CALL).try_for_each(|points| {
            let upsert = || UpsertPointsBuilder::new(self.name, points).wait(true);
            self.connection.call(context, async |client| completed(client.upsert_points(upsert()).await?))
        })
    }

    fn delete(&self, context: &Context, which: PointsSelectorOneOf) -> Result<()> {
        let delete = DeletePointsBuilder::new(self.name).points(which).wait(true).build();
        self.connection.call(context, async |client| completed(client.delete_points(delete.clone()).await?))
    }
}

impl Index for Points<'_> {
    fn write(&self, context: &Context, points: Vec<Point>, deleted: &[i64]) -> Result<()> {
        let stored = |point: Point| {
            let (ids, weights): (Vec<_>, Vec<_>) = point.terms.into_iter().unzip();
            let mut vectors = NamedVectors::default().add_vector(SPARSE, Vector::new_sparse(ids, weights));
            if let Some(vector) = point.vector {
                vectors = vectors.add_vector(DENSE, Vector::new_dense(vector));
            }
            let payload = HashMap::from([(DOCUMENT.to_owned(), point.document.into())]);
            PointStruct { id: Some(point_id(&point.id)), payload, vectors: Some(vectors.into()) }
        };
        self.upsert(context, points.into_iter().map(stored).collect())?;
        let listed = |ids: &[i64]| PointsIdsList { ids: ids.iter().map(point_id).collect() };
        deleted.chunks(POINTS_PER_CALL).try_for_each(|ids| self.delete(context, listed(ids).into()))
    }

    fn nearest(
        &self,
        context: &Context,
        query_vector: QueryVector,
        scope: Scope,
        limit: usize,
    ) -> Result<Vec<(i64, f32)>> {
        let (using, input) = match query_vector {
            QueryVector::Dense(vector) => (DENSE, VectorInput::new_dense(vector)),
            QueryVector::Sparse(terms) => {
                let (ids, weights): (Vec<_>, Vec<_>) = terms.iter().copied().unzip();
                (SPARSE, VectorInput::new_sparse(ids, weights))
            }
        };
        let params = SearchParamsBuilder::default()
            .hnsw_ef(GRAPH_SEARCH_WIDTH)
            .exact(using == DENSE && (!self.is_quantized || matches!(scope, Scope::Points(_))))
            .quantization(QuantizationSearchParamsBuilder::default().rescore(true).oversampling(OVERSAMPLING));
        let query = QueryPointsBuilder::new(self.name).query(Query::new_nearest(input)).using(using);
        let mut query = query.params(params).limit(limit as u64).build();
        query.filter = match scope {
            Scope::Everything => None,
            Scope::Documents(ids) => Some(Filter::must([Condition::matches(DOCUMENT, ids.to_vec())])),
            Scope::OtherDocuments(ids) => Some(Filter::must_not([Condition::matches(DOCUMENT, ids.to_vec())])),
            Scope::Points(ids) => Some(Filter::must([Condition::has_id(ids.iter().map(point_id))])),
        };
        let found = self.connection.call(context, async |client| client.query(query.clone()).await)?.result;
        Ok(found.into_iter().filter_map(|point| Some((number(&point.id)?, point.score))).collect())
    }

    fn count(&self, context: &Context) -> Result<usize> {
        let passages = Filter::must_not([Condition::is_empty(DOCUMENT)]);
        let count = CountPointsBuilder::new(self.name).filter(passages).exact(true).build();
        let counted = self.connection.call(context, async |client| client.count(count.clone()).await)?;
        Ok(counted.result.unwrap_or_default().count as usize)
    }
}

/// A write that the server gave up waiting for is reported as a success, and is not yet searchable.
fn completed(response: PointsOperationResponse) -> Result<(), QdrantError> {
    match response.result.map(|result| result.status()) {
        Some(UpdateStatus::Completed) => Ok(()),
        _ => Err(tonic::Status::unavailable("a write was not completed").into()),
    }
}

fn point_id(id: &i64) -> PointId {
    (*id as u64).into()
}

fn note_id(id: &i64) -> PointId {
    (*id as u64 | NOTE_BIT).into()
}

fn number(id: &Option<PointId>) -> Option<i64> {
    match id.as_ref()?.point_id_options.as_ref()? {
        PointIdOptions::Num(id) => Some((id & !NOTE_BIT) as i64),
        PointIdOptions::Uuid(_) => None,
    }
}

fn body(point: &RetrievedPoint) -> Option<String> {
    point.payload.get(BODY).and_then(Value::as_str).cloned()
}
