//! The steps of a run, as the terminal and the HTTP stream see them.

use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::{Answer, Intervention, ToolCall};

#[derive(Debug, Clone, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    /// A planner has chosen the next step. Rounds count from 1.
    Planned {
        round: usize,
        planner: String,
        ms: u32,
    },
    /// A tool is about to run.
    Call {
        name: String,
        #[schema(value_type = Object)]
        arguments: Value,
    },
    /// A tool has run.
    Result(ToolCall),
    /// The next piece of a chat model's unchecked text. Any other event voids the draft so far.
    Draft {
        text: String,
    },
    /// More of a chat model's reply, which has passed the checks. It voids no draft, and `/v1/ask` does not send it.
    Checked {
        text: String,
    },
    Intervention(Intervention),
    /// The checked reply; always the last event of a run that succeeds.
    Answer(Box<Answer>),
}
