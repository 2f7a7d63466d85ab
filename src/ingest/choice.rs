//! Which embedding model a collection gets.

use super::Ingester;
use crate::error::{Error, Result};
use crate::model::ModelName;
use crate::store::builds::ModelRecord;

/// The multilingual model is slower and larger, so one foreign file among many does not pick it.
const DOCUMENTS_PER_FOREIGN_ONE: usize = 20;

impl Ingester {
    /// The model for a new collection, in which `foreign` of `all` documents are not in English.
    pub(super) fn choose_model(&self, setting: &str, foreign: usize, all: usize) -> ModelName {
        let needs_multilingual = foreign > 0 && foreign * DOCUMENTS_PER_FOREIGN_ONE >= all;
        self.models.named(setting).unwrap_or_else(if needs_multilingual {
            ModelName::multilingual
        } else {
            ModelName::english
        })
    }

    pub(super) fn check_setting(&self, held: &ModelRecord) -> Result<()> {
        match self.models.mismatch(held, &self.settings.embedding.model) {
            Some(message) => Err(Error::conflict(message)),
            None => Ok(()),
        }
    }
}
