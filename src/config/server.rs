//! Settings for `kb serve`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Secret;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    /// The address and port to listen on. An address other than loopback requires a token or sign-in.
    pub listen: String,
    /// A bearer token that has an administrator's rights.
    pub token: Option<Secret>,
    /// Host names that clients may use in addition to `localhost`, such as a reverse proxy's. Setting this requires a
    /// token or sign-in.
    pub allowed_hosts: Vec<String>,
    /// The origins of other web sites that may call the API from a browser, such as `https://portal.example.com`.
    pub cors_origins: Vec<String>,
    /// The time limit for a request, in seconds. Time spent in the queue does not count. Default: 30, or 300 with a
    /// chat model.
    #[schemars(range(min = 1, max = 86400))]
    pub timeout_seconds: Option<u64>,
    /// The maximum size of a JSON request body, in kilobytes.
    #[schemars(range(min = 1, max = 1048576))]
    pub max_body_kb: usize,
    /// The maximum size of an uploaded file, in megabytes.
    #[schemars(range(min = 1, max = 1048576))]
    pub max_upload_mb: u64,
    /// The maximum number of open connections.
    #[schemars(range(min = 1, max = 1000000))]
    pub max_connections: usize,
    /// The maximum number of requests of one kind that run at the same time. The kinds are questions, searches, tool
    /// calls and all others.
    #[schemars(range(min = 1, max = 128))]
    pub workers: usize,
    /// The maximum number of requests of one kind that wait in the queue.
    #[schemars(range(min = 0, max = 100000))]
    pub max_queue: usize,
    /// How many seconds a request may wait in the queue before it is refused.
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
