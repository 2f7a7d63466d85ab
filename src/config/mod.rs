//! Settings, resolved once from flags, the environment, `config.toml` and defaults.
//! Doc comments on the fields are the settings reference.

pub mod agent;
pub mod auth;
pub mod layers;
pub mod limits;
pub mod llm;
pub mod qdrant;
pub mod retrieval;
pub mod scripts;
mod secret;
pub mod server;
pub mod sites;
pub mod tools;
pub mod weather;

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::agent::Agent;
pub use self::auth::Auth;
pub use self::limits::Limits;
pub use self::llm::Llm;
pub use self::qdrant::Qdrant;
pub use self::retrieval::{Embedding, JudgeModel, Search};
pub use self::scripts::Scripts;
pub use self::secret::Secret;
pub use self::server::Server;
pub use self::sites::Sites;
pub use self::tools::Tools;
pub use self::weather::Weather;
use crate::error::{Error, Result};

pub const DEFAULT_COLLECTION: &str = "default";

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The folder where kb stores all its data. Default: `kb` in the platform's per-user data folder.
    pub data_dir: PathBuf,
    /// The collection to use. A collection is a separate set of documents with its own index.
    pub collection: String,
    pub log: Log,
    pub embedding: Embedding,
    pub search: Search,
    pub qdrant: Qdrant,
    pub ingest: Limits,
    pub sites: Sites,
    pub agent: Agent,
    pub llm: Llm,
    pub tools: Tools,
    pub weather: Weather,
    pub server: Server,
    pub auth: Auth,
    pub scripts: Scripts,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            data_dir: dirs::data_local_dir().unwrap_or_default().join("kb"),
            collection: DEFAULT_COLLECTION.to_owned(),
            log: Log::default(),
            embedding: Embedding::default(),
            search: Search::default(),
            qdrant: Qdrant::default(),
            ingest: Limits::default(),
            sites: Sites::default(),
            agent: Agent::default(),
            llm: Llm::default(),
            tools: Tools::default(),
            weather: Weather::default(),
            server: Server::default(),
            auth: Auth::default(),
            scripts: Scripts::default(),
        }
    }
}

impl Settings {
    /// Checks what types and the schema's ranges cannot.
    fn validate(&self) -> Result<()> {
        check_collection_name(&self.collection)?;
        self.embedding.validate()?;
        self.qdrant.validate()?;
        self.sites.validate()?;
        self.llm.validate()
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Log {
    /// The lowest level of message that is written to stderr. Default: `info` for `kb serve`, and `warn` for other
    /// commands.
    pub level: Option<LogLevel>,
    /// Whether each log message is written as a line of JSON.
    pub json: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Off,
    Error,
    Warn,
    Info,
    Debug,
}

/// Names become parts of paths and of Qdrant collection names, so they are kept plain.
pub fn check_collection_name(name: &str) -> Result<()> {
    let plain = name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_' | '.'));
    if plain && name.starts_with(char::is_alphanumeric) && name.len() <= 64 {
        return Ok(());
    }
    let shown: String = name.chars().take(80).collect();
    Err(Error::invalid(format!(
        "{shown:?} is not a collection name; start with a letter or digit and use up to 64 bytes of those, '-', '_' and '.'"
    )))
}
