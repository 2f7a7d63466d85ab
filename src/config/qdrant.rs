//! A Qdrant server or cluster, in place of the embedded index.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Secret;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Qdrant {
    /// The gRPC URL of a Qdrant server, such as `http://127.0.0.1:6334`. Separate several nodes with commas. Default:
    /// the embedded index.
    pub url: Option<String>,
    /// The Qdrant server's API key.
    pub api_key: Option<Secret>,
    /// How many shards a new index has. Default: one for each node.
    #[schemars(range(min = 1, max = 1024))]
    pub shards: Option<u32>,
    /// How many copies of each shard a new index has.
    #[schemars(range(min = 1, max = 16))]
    pub replicas: u32,
    /// How many copies must confirm a write to a new index.
    #[schemars(range(min = 1, max = 16))]
    pub write_consistency: u32,
    /// With `int8` or `binary`, a new index keeps quantized vectors in memory and the full vectors on disk.
    pub quantization: Quantization,
    /// The time limit for one call to Qdrant, in seconds, including retries.
    #[schemars(range(min = 1, max = 3600))]
    pub timeout_seconds: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Quantization {
    None,
    Int8,
    Binary,
}

impl Default for Qdrant {
    fn default() -> Self {
        Self {
            url: None,
            api_key: None,
            shards: None,
            replicas: 1,
            write_consistency: 1,
            quantization: Quantization::None,
            timeout_seconds: 20,
        }
    }
}

impl Qdrant {
    /// The servers' URLs. The list is empty for the embedded index.
    pub fn nodes(&self) -> Result<Vec<Url>> {
        let node = |text: &str| {
            Url::parse(text.trim())
                .ok()
                .filter(|url| matches!(url.scheme(), "http" | "https") && url.username().is_empty())
                .ok_or_else(|| {
                    Error::invalid("qdrant.url must be a URL such as http://127.0.0.1:6334, with no key in it")
                })
        };
        self.url.iter().flat_map(|urls| urls.split([',', '\n'])).map(node).collect()
    }

    pub(super) fn validate(&self) -> Result<()> {
        // The client would repeat such a key in its error.
        if self.api_key.as_ref().is_some_and(|key| !key.expose().bytes().all(|byte| byte.is_ascii_graphic())) {
            return Err(Error::invalid("qdrant.api_key has a space or a character beyond ASCII; copy it again"));
        }
        self.nodes().map(drop)
    }
}
