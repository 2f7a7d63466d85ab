//! Settings of `.agent` programs.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Secret;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scripts {
    /// The maximum bytes of keys and JSON values that one session of a custom agent can store with `ctx.set`.
    #[schemars(range(min = 1))]
    pub session_bytes: usize,
    /// How many seconds a key lasts after it is set, unless `ctx.set` gives it another lifetime.
    #[schemars(range(min = 1))]
    pub state_seconds: u64,
    /// The maximum bytes of memory for the state of all sessions together.
    #[schemars(range(min = 1))]
    pub total_state_bytes: usize,
    /// What `env.NAME` reads: the environment over the config folder's `.env`. Not a setting.
    #[serde(skip)]
    pub variables: HashMap<String, Secret>,
}

impl Default for Scripts {
    fn default() -> Self {
        Self { session_bytes: 64 << 10, state_seconds: 1800, total_state_bytes: 64 << 20, variables: HashMap::new() }
    }
}
