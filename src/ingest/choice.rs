//! Which embedding model a collection gets.

use super::Ingester;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Embedder, ModelName};
use crate::store::builds::ModelRecord;

/// The multilingual model is slower and larger, so one foreign file among many does not pick it.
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
        match ModelName::recorded(&held.name).mismatch(&self.settings.embedding.model) {
            Some(message) => Err(Error::new(ErrorKind::Conflict, message)),
            None => Ok(()),
        }
    }
}
