//! What planners and clients are told of a tool.

use serde_json::Value;

/// What running a tool does to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Read,
    Write,
    /// Sends something to a service outside this machine.
    CallsOut,
}

/// Where the text of a tool's result comes from, which says how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Documents,
    /// kb's own state, and its machine's.
    Itself,
    /// The user's own records and clock.
    User,
    /// Only the call's arguments, so it confirms nothing that they do not.
    Arguments,
    Service,
    /// An MCP server, or the program that embeds kb.
    Program,
}

/// How a tool is offered to a planner or a client.
#[derive(Clone, Debug)]
pub struct Spec {
    pub name: String,
    pub description: String,
    pub effect: Effect,
    pub source: Source,
    /// A JSON Schema object. A built-in tool's has no `$ref`, and one plain `type` for each property.
    pub parameters: Value,
}

impl Spec {
    pub fn parameters_without(&self, names: &[&str]) -> Value {
        let mut parameters = self.parameters.clone();
        if let Some(properties) = parameters.get_mut("properties").and_then(Value::as_object_mut) {
            properties.retain(|name, _| !names.contains(&name.as_str()));
        }
        parameters
    }
}
