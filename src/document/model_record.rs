//! What a collection keeps about its embedding model.

use serde::{Deserialize, Serialize};

/// The model whose vectors a build holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ModelRecord {
    pub name: String,
    pub fingerprint: String,
    pub dimension: usize,
    pub multilingual: bool,
    /// Of a model on a server, whose files kb cannot hash: the vector that it gave a fixed text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub probe: Option<String>,
}

impl ModelRecord {
    pub fn is_served(&self) -> bool {
        self.probe.is_some()
    }
}
