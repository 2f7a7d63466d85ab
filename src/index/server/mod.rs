//! A Qdrant server or cluster, and the collections and aliases on it.

mod connection;
mod points;

use std::collections::HashMap;

use qdrant_client::qdrant::{
    BinaryQuantizationBuilder, CreateAliasBuilder, CreateCollectionBuilder, CreateFieldIndexCollectionBuilder,
    Distance, FieldType, GetCollectionInfoResponse, HnswConfigDiffBuilder, ScalarQuantizationBuilder,
    SparseVectorParamsBuilder, SparseVectorsConfigBuilder, UpdateCollection, Value, VectorParamsBuilder,
    VectorsConfigBuilder,
};

use self::connection::Connection;
pub use self::points::{Note, Points};
use super::{DENSE, DOCUMENT, SPARSE};
use crate::config::{self, qdrant::Quantization};
use crate::context::Context;
use crate::error::{ErrorKind, Result};

/// The metadata that every collection of kb's has.
const MARK: &str = "kb";

pub struct Server {
    connection: Connection,
    settings: config::Qdrant,
}

impl Server {
    pub fn named_in(settings: &config::Qdrant) -> Result<Option<Self>> {
        let connect = |_| Ok(Self { connection: Connection::new(settings)?, settings: settings.clone() });
        settings.url.as_ref().map(connect).transpose()
    }

    /// `name` is a collection's or an alias.
    pub fn points<'a>(&'a self, name: &'a str) -> Points<'a> {
        Points {
            connection: &self.connection,
            name,
            is_quantized: !matches!(self.settings.quantization, Quantization::None),
        }
    }

    pub fn collections(&self, context: &Context) -> Result<Vec<String>> {
        let listed = self.connection.call(context, async |client| client.list_collections().await)?;
        Ok(listed.collections.into_iter().map(|collection| collection.name).collect())
    }

    /// The collection that each alias stands for.
    pub fn aliases(&self, context: &Context) -> Result<HashMap<String, String>> {
        let listed = self.connection.call(context, async |client| client.list_aliases().await)?;
        Ok(listed.aliases.into_iter().map(|alias| (alias.alias_name, alias.collection_name)).collect())
    }

    /// Makes the alias, or repoints it in one step.
    pub fn set_alias(&self, context: &Context, alias: &str, name: &str) -> Result<()> {
        self.connection
            .call(context, async |client| client.create_alias(CreateAliasBuilder::new(name, alias)).await)?;
        Ok(())
    }

    /// `None` if there is no such collection, and empty if kb did not create it.
    pub fn mark(&self, context: &Context, name: &str) -> Result<Option<String>> {
        let info =
            unless(ErrorKind::NotFound, self.connection.call(context, async |it| it.collection_info(name).await))?;
        Ok(info.map(mark_of))
    }

    /// A cluster confirms this before all of its nodes know, so it waits for them.
    pub fn set_mark(&self, context: &Context, name: &str, mark: &str) -> Result<()> {
        let update = UpdateCollection { collection_name: name.into(), metadata: metadata(mark), ..Default::default() };
        self.connection.call(context, async |client| client.update_collection(update.clone()).await)?;
        self.connection.await_each(context, async |client| Ok(mark_of(client.collection_info(name).await?) == mark))
    }

    /// A collection that holds only its mark. Of several machines that try at once, one succeeds, and the rest change nothing.
    pub fn create_marker(&self, context: &Context, name: &str, mark: &str) -> Result<()> {
        self.create(context, CreateCollectionBuilder::new(name).shard_number(1), mark)
    }

    /// `dimension` is absent for an index of keywords alone.
    pub fn create_index(&self, context: &Context, name: &str, mark: &str, dimension: Option<usize>) -> Result<()> {
        let config::Qdrant { shards, write_consistency, quantization, .. } = self.settings;
        let mut sparse = SparseVectorsConfigBuilder::default();
        sparse.add_named_vector_params(SPARSE, SparseVectorParamsBuilder::default());
        let mut request = CreateCollectionBuilder::new(name)
            .sparse_vectors_config(sparse)
            .write_consistency_factor(write_consistency);
        if let Some(shards) = shards {
            request = request.shard_number(shards);
        }
        if let Some(dimension) = dimension {
            let whole = VectorParamsBuilder::new(dimension as u64, Distance::Dot);
            let mut dense = VectorsConfigBuilder::default();
            let params = match quantization {
                Quantization::None => whole,
                Quantization::Int8 => {
                    whole.on_disk(true).quantization_config(ScalarQuantizationBuilder::default().always_ram(true))
                }
                Quantization::Binary => whole.on_disk(true).quantization_config(BinaryQuantizationBuilder::new(true)),
            };
            dense.add_named_vector_params(DENSE, params);
            // As in the embedded index, a search compares with every vector.
            request = request.vectors_config(dense).hnsw_config(HnswConfigDiffBuilder::default().m(0).payload_m(0));
        }
        self.create(context, request, mark)?;
        for field in [DOCUMENT, points::PART_OF, points::REVISION] {
            let index = CreateFieldIndexCollectionBuilder::new(name, field, FieldType::Integer).wait(true).build();
            self.connection.call(context, async |client| client.create_field_index(index.clone()).await)?;
        }
        Ok(())
    }

    pub fn delete(&self, context: &Context, name: &str) -> Result<()> {
        self.connection.call(context, async |client| client.delete_collection(name).await).map(drop)
    }

    fn create(&self, context: &Context, request: CreateCollectionBuilder, mark: &str) -> Result<()> {
        let mut request = request.replication_factor(self.settings.replicas).build();
        request.metadata = metadata(mark);
        let created = self.connection.call(context, async |client| client.create_collection(request.clone()).await);
        unless(ErrorKind::Conflict, created).map(drop)
    }
}

fn mark_of(info: GetCollectionInfoResponse) -> String {
    let metadata = info.result.and_then(|info| info.config).unwrap_or_default().metadata;
    metadata.get(MARK).and_then(Value::as_str).cloned().unwrap_or_default()
}

fn metadata(mark: &str) -> HashMap<String, Value> {
    HashMap::from([(MARK.to_owned(), mark.into())])
}

fn unless<T>(expected: ErrorKind, outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind == expected => Ok(None),
        other => other.map(Some),
    }
}
