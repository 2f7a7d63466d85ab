//! What planners and clients are told of a tool.

use serde::Serialize;
use serde_json::Value;

/// What running a tool does to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    Read,
    Write,
    /// Sends something to a service outside this machine.
    CallsOut,
}

/// How a tool is offered to a planner or a client.
#[derive(Clone, Debug, Serialize)]
pub struct Spec {
    pub name: String,
    pub description: String,
    pub effect: Effect,
    /// A JSON Schema object. A built-in tool's has no `$ref`, and one plain `type` for each property.
    pub parameters: Value,
}
