//! Which embedding model a collection gets, and loading the one that it has.

use std::sync::Arc;

use super::Ingester;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Embedder, ModelName};
use crate::store::builds::ModelRecord;

/// The multilingual model is slower and reads English less well, so one foreign file among many does not pick it.
const DOCUMENTS_PER_FOREIGN_ONE: usize = 20;

pub fn record(embedder: &Embedder) -> ModelRecord {
    ModelRecord {
        name: embedder.name().to_string(),
        fingerprint: embedder.fingerprint().to_owned(),
        dimension: embedder.dimension(),
        multilingual: embedder.is_multilingual(),
    }
}

/// The model for a new collection, in which `foreign` of `all` documents are beyond English.
pub fn for_new(setting: &str, foreign: usize, all: usize) -> ModelName {
    let needs_multilingual = foreign > 0 && foreign * DOCUMENTS_PER_FOREIGN_ONE >= all;
    ModelName::parse(setting).unwrap_or_else(if needs_multilingual {
        ModelName::multilingual
    } else {
        ModelName::english
    })
}

impl Ingester {
    pub(super) fn check_setting(&self, held: &ModelRecord) -> Result<()> {
        match ModelName::parse(&self.settings.embedding.model).and_then(|wanted| wanted.mismatch(&held.name)) {
            Some(message) => Err(Error::new(ErrorKind::Conflict, message)),
            None => Ok(()),
        }
    }

    /// The inner error says why the model cannot be had, which stops no ingest.
    pub(super) fn try_embedder(&self, context: &Context, name: &ModelName) -> Result<Result<Arc<Embedder>>> {
        match self.models.embedder(context, name) {
            Err(error) if error.kind != ErrorKind::Unavailable => Err(error),
            outcome => Ok(outcome),
        }
    }
}
