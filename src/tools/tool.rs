//! What a tool is: typed arguments in, a typed report out.

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use super::{Effect, Snapshot, Spec, ToolError};
use crate::context::Context;
use crate::document::Passage;

/// A built-in tool. Its schema derives from `Args`, whose doc comments describe the arguments.
pub trait Tool: Send + Sync + 'static {
    const NAME: &'static str;
    /// One or two sentences with an example. All of them share a small model's window.
    const DESCRIPTION: &'static str;
    const EFFECT: Effect;
    type Args: Serialize + DeserializeOwned + JsonSchema;
    type Report: Report + Serialize;

    fn run(&self, args: Self::Args, context: &Context, snapshot: &Snapshot) -> Result<Self::Report, ToolError>;
}

/// A tool behind JSON arguments: every [`Tool`], and those declared at run time.
pub trait DynTool: Send + Sync {
    fn spec(&self) -> &Spec;
    /// Validates the shape of the arguments without running anything.
    fn check(&self, arguments: &Value) -> Result<(), ToolError>;
    fn call(&self, arguments: &Value, context: &Context, snapshot: &Snapshot) -> Result<Output, ToolError>;
}

/// A request to run one tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub name: String,
    pub arguments: Value,
}

impl Call {
    pub fn to<T: Tool>(args: &T::Args) -> Self {
        let arguments = serde_json::to_value(args).unwrap_or_default();
        Self { name: T::NAME.to_owned(), arguments }
    }
}

/// The arguments of a tool that takes none.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct NoArgs {}

/// A tool's typed result.
pub trait Report: Any + Debug + Send + Sync {
    /// The reply to the snapshot's question, in its language.
    fn say(&self, snapshot: &Snapshot) -> String;

    /// The result in few bytes, for another agent, where that is less than its JSON.
    fn brief(&self) -> Option<String> {
        None
    }

    /// The document text in this result that an answer may cite.
    fn passages(&self) -> Vec<Passage> {
        Vec::new()
    }

    /// Present where the result was made from whole documents, and its passages only show where.
    fn coverage(&self) -> Option<Coverage> {
        None
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Coverage {
    pub is_empty: bool,
    /// Where the next page begins.
    pub next_offset: Option<usize>,
}

/// Any tool's result. It serialises as the report inside it.
#[derive(Clone, Debug)]
pub struct Output {
    report: Arc<dyn Report>,
    json: Value,
}

impl Output {
    pub fn new(report: impl Report + Serialize) -> Self {
        let json = serde_json::to_value(&report).unwrap_or_default();
        Self { report: Arc::new(report), json }
    }

    /// The typed report, such as `output.get::<Forecast>()`.
    pub fn get<R: Report>(&self) -> Option<&R> {
        (self.report.as_ref() as &dyn Any).downcast_ref()
    }

    pub fn json(&self) -> &Value {
        &self.json
    }

    pub fn say(&self, snapshot: &Snapshot) -> String {
        self.report.say(snapshot)
    }

    pub fn brief(&self) -> String {
        self.report.brief().unwrap_or_else(|| self.json.to_string())
    }

    pub fn passages(&self) -> Vec<Passage> {
        self.report.passages()
    }

    pub fn coverage(&self) -> Option<Coverage> {
        self.report.coverage()
    }
}

impl Serialize for Output {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.json.serialize(serializer)
    }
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
