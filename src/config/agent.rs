//! Settings for conversations and the log of runs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Agent {
    /// The maximum number of messages (questions, replies and tool results) that a conversation remembers in full. It
    /// never remembers more than six turns in full.
    #[schemars(range(min = 2, max = 1000))]
    pub max_messages: usize,
    /// The maximum length of a question, in characters.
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
