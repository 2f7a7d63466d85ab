//! Tools that become known at run time: those of the program that embeds kb, of MCP servers and of agent files.
//! Their arguments and results are JSON, because another program defines them.

use std::sync::{Arc, OnceLock};

use parking_lot::RwLock;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Report, Snapshot, Spec, ToolError};
use crate::context::Context;

/// The most characters of a result that a chat model is given.
pub const MAX_RESULT_CHARS: usize = 8000;

pub trait OutsideTool: Send + Sync {
    fn spec(&self) -> &Spec;
    /// Validates the shape of the arguments without running anything.
    fn check(&self, arguments: &Value) -> Result<(), ToolError>;
    fn call(&self, arguments: &Value, context: &Context) -> Result<Value, ToolError>;
}

#[derive(Default)]
pub struct Tools {
    /// Those of the program that embeds kb.
    pub added: RwLock<Vec<Arc<dyn OutsideTool>>>,
    /// Those of MCP servers, once something has needed them.
    pub connected: OnceLock<Vec<Arc<dyn OutsideTool>>>,
    pub declared: RwLock<Vec<Arc<dyn OutsideTool>>>,
}

impl Tools {
    pub fn all(&self) -> Vec<Arc<dyn OutsideTool>> {
        [self.undeclared(), self.declared.read().clone()].concat()
    }

    /// All but those of agent files, which are replaced when a file changes.
    pub fn undeclared(&self) -> Vec<Arc<dyn OutsideTool>> {
        self.added.read().iter().chain(self.connected.get().into_iter().flatten()).cloned().collect()
    }

    pub fn find(&self, name: &str) -> Result<Arc<dyn OutsideTool>, ToolError> {
        let found = self.all().into_iter().find(|tool| tool.spec().name == name);
        found.ok_or_else(|| ToolError::invalid(format!("there is no tool named {name}")))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    name: String,
    arguments: Value,
}

impl Call {
    /// None is known in advance.
    pub fn specs() -> Vec<Spec> {
        Vec::new()
    }

    pub fn parse(spec: &Spec, arguments: &Value) -> Option<Result<Self, ToolError>> {
        Some(Ok(Self { name: spec.name.clone(), arguments: arguments.clone() }))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn arguments(&self) -> Value {
        self.arguments.clone()
    }

    pub fn run(&self, tools: &Tools, context: &Context, _: &Snapshot) -> Result<Output, ToolError> {
        let result = tools.find(&self.name)?.call(&self.arguments, context)?;
        let text = text_of(&result);
        Ok(Box::new(match text.char_indices().nth(MAX_RESULT_CHARS) {
            Some((end, _)) => Fetched { result: text[..end].into(), truncated: true },
            None => Fetched { result, truncated: false },
        }))
    }
}

pub type Output = Box<Fetched>;

#[derive(Debug, Serialize)]
pub struct Fetched {
    result: Value,
    truncated: bool,
}

impl Report for Fetched {
    fn say(&self, _: &Snapshot) -> String {
        text_of(&self.result)
    }
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
