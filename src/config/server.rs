//! Settings for `kb serve`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Secret;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    /// The address and port to listen on. Any address but loopback needs a token or sign-in.
    pub listen: String,
    /// A bearer token with every right.
    pub token: Option<Secret>,
    /// Host names that clients may use besides `localhost`, such as a reverse proxy's. Setting any needs a token or sign-in.
    pub allowed_hosts: Vec<String>,
    /// Other sites whose pages may call the API, such as `https://portal.example.com`.
    pub cors_origins: Vec<String>,
    /// Seconds after which a request ends, besides its wait for a worker. Default: 30, or 300 with a chat model.
    #[schemars(range(min = 1, max = 86400))]
    pub timeout_seconds: Option<u64>,
    /// Largest JSON body, in kilobytes.
    #[schemars(range(min = 1, max = 1048576))]
    pub max_body_kb: usize,
    /// Largest uploaded file, in megabytes.
    #[schemars(range(min = 1, max = 1048576))]
    pub max_upload_mb: u64,
    /// Most connections open at once.
    #[schemars(range(min = 1, max = 1000000))]
    pub max_connections: usize,
    /// Most requests of one kind (questions, searches, records, tool calls) that work at once.
    #[schemars(range(min = 1, max = 128))]
    pub workers: usize,
    /// Most requests of one kind that wait for a worker.
    #[schemars(range(min = 0, max = 100000))]
    pub max_queue: usize,
    /// Longest wait for a worker, in seconds, after which a request is refused.
    #[schemars(range(min = 1, max = 86400))]
    pub max_wait_seconds: u64,
}

impl Default for Server {
    fn default() -> Self {
        Self {
            listen: "127.0.0.1:8080".to_owned(),
            token: None,
            allowed_hosts: Vec::new(),
            cors_origins: Vec::new(),
            timeout_seconds: None,
            max_body_kb: 1024,
            max_upload_mb: 64,
            max_connections: 4096,
            workers: 8,
            max_queue: 4096,
            max_wait_seconds: 300,
        }
    }
}
