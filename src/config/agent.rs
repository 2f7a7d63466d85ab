//! Settings for conversations and the log of runs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Agent {
    /// Most messages (questions, replies and tool results) that memory keeps whole, within its six turns.
    #[schemars(range(min = 2, max = 1000))]
    pub max_messages: usize,
    /// Longest question accepted, in characters.
    #[schemars(range(min = 1, max = 4000))]
    pub max_question_chars: usize,
    /// Whether runs are recorded for `kb log`.
    pub record_runs: bool,
}

impl Default for Agent {
    fn default() -> Self {
        Self { max_messages: 20, max_question_chars: 4000, record_runs: true }
    }
}
