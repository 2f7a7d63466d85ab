//! How the stand-in filters and scores points.

use std::collections::HashMap;

use qdrant_client::qdrant::condition::ConditionOneOf;
use qdrant_client::qdrant::r#match::MatchValue;
use qdrant_client::qdrant::{
    Condition, Filter, PointId, PointStruct, Vector, VectorInput, point_id, vector, vector_input, vectors,
};

pub fn number(id: &Option<PointId>) -> u64 {
    let Some(point_id::PointIdOptions::Num(id)) = id.as_ref().unwrap().point_id_options else {
        panic!("kb uses only numeric ids")
    };
    id
}

pub fn vectors(point: &PointStruct) -> &HashMap<String, Vector> {
    let Some(vectors::VectorsOptions::Vectors(named)) = &point.vectors.as_ref().unwrap().vectors_options else {
        panic!("kb uses only named vectors")
    };
    &named.vectors
}

pub fn is_match(point: &PointStruct, filter: &Filter) -> bool {
    let holds = |condition: &Condition| match condition.condition_one_of.as_ref().unwrap() {
        ConditionOneOf::HasId(ids) => ids.has_id.contains(point.id.as_ref().unwrap()),
        ConditionOneOf::IsEmpty(field) => !point.payload.contains_key(&field.key),
        ConditionOneOf::Field(field) => {
            let Some(value) = point.payload.get(&field.key).and_then(|value| value.as_integer()) else { return false };
            match field.r#match.as_ref().and_then(|it| it.match_value.as_ref()) {
                Some(MatchValue::Integers(any)) => any.integers.contains(&value),
                _ => value as f64 > field.range.unwrap().gt.unwrap(),
            }
        }
        _ => panic!("kb sends no other condition"),
    };
    filter.must.iter().all(holds) && !filter.must_not.iter().any(holds)
}

/// The dot product, unless the point lacks that vector or shares no term.
pub fn score(point: &PointStruct, using: &str, needle: &VectorInput) -> Option<f32> {
    match (vectors(point).get(using)?.vector.as_ref()?, needle.variant.as_ref()?) {
        (vector::Vector::Dense(held), vector_input::Variant::Dense(asked)) => {
            Some(held.data.iter().zip(&asked.data).map(|(a, b)| a * b).sum())
        }
        (vector::Vector::Sparse(held), vector_input::Variant::Sparse(asked)) => {
            let product = |(id, weight): (&u32, &f32)| Some(weight * held.values[held.indices.binary_search(id).ok()?]);
            asked.indices.iter().zip(&asked.values).filter_map(product).reduce(|a, b| a + b)
        }
        _ => panic!("kb sends a needle of the kind that it names"),
    }
}
