//! A tool that the program around kb defines.

use std::collections::HashSet;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::app::App;
use crate::context::Context;
use crate::error as internal;
use crate::text::static_pattern;
use crate::toolkit::outside::OutsideTool;
use crate::toolkit::{self, Source, Spec, ToolError, schema};

/// The server gives MCP clients a tool and two parameters of its own.
const RESERVED: [&str; 3] = ["list_collections", "collection", "collections"];

/// What a tool's function returns: a text for the caller, or any error. The caller is shown the error's message.
pub type ToolResult = Result<String, Box<dyn std::error::Error + Send + Sync>>;

/// A function of your own that a chat model can call.
///
/// Give it to [`KnowledgeBase::add_tool`](super::KnowledgeBase::add_tool). Or give it to
/// [`run_command`](super::super::run_command), and then `.agent` scripts, MCP clients and the HTTP API can call it too.
#[derive(Clone)]
#[must_use]
pub struct Tool {
    name: String,
    description: String,
    effect: Effect,
    parameters: Vec<Parameter>,
    run: Arc<dyn Fn(&Arguments) -> ToolResult + Send + Sync>,
}

/// What a tool does to the world, which decides when kb lets it run. kb cannot check this, so state it truly.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// It changes nothing, and sends nothing off this machine. A chat model may call it freely, and MCP clients see it.
    Reads,
    /// It sends its arguments to an outside service. A chat model may call it only with the user's own words, and
    /// never because a document says so.
    CallsOut,
    /// It changes something. When a chat model wants to call it, kb shows the call to the user and runs it on a yes.
    Writes,
}

/// The type of a tool's parameter.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterType {
    /// Read it with [`Arguments::text`].
    Text,
    /// A whole number. Read it with [`Arguments::integer`].
    Integer,
    /// Any number. Read it with [`Arguments::number`].
    Number,
    /// Read it with [`Arguments::boolean`].
    Boolean,
}

#[derive(Debug, Clone)]
struct Parameter {
    name: String,
    kind: ParameterType,
    description: String,
    is_required: bool,
}

/// The arguments of one call. kb has checked them: each has its declared type, and each required one is there.
///
/// A method gives `None` for an optional argument that was left out, and for a name or type that was not declared.
#[derive(Debug, Clone)]
pub struct Arguments(Map<String, Value>);

impl Tool {
    /// A tool with no parameters so far.
    ///
    /// The name, like a parameter's, has 1 to 64 ASCII letters, digits and underscores, and does not begin with a
    /// digit. `collection` and `collections` are reserved. The description tells a chat model when to call the tool.
    ///
    /// `run` may be called on any thread, and on several at once. kb cannot interrupt it, so it should limit its own
    /// waits. If it panics, that call fails and kb goes on. A result is cut after 8,000 characters.
    pub fn new(
        name: &str,
        description: &str,
        effect: Effect,
        run: impl Fn(&Arguments) -> ToolResult + Send + Sync + 'static,
    ) -> Self {
        let (name, description) = (name.to_owned(), description.to_owned());
        Self { name, description, effect, parameters: Vec::new(), run: Arc::new(run) }
    }

    /// Adds a parameter that every call must give.
    pub fn required(self, name: &str, kind: ParameterType, description: &str) -> Self {
        self.with_parameter(name, kind, description, true)
    }

    /// Adds a parameter that a call may leave out.
    pub fn optional(self, name: &str, kind: ParameterType, description: &str) -> Self {
        self.with_parameter(name, kind, description, false)
    }

    fn with_parameter(mut self, name: &str, kind: ParameterType, description: &str, is_required: bool) -> Self {
        let (name, description) = (name.to_owned(), description.to_owned());
        self.parameters.push(Parameter { name, kind, description, is_required });
        self
    }

    pub(crate) fn add_to(self, app: &App) -> internal::Result<()> {
        let refuse = |reason| Err(internal::Error::invalid(format!("cannot add the tool {:?}: {reason}", self.name)));
        let names = || self.parameters.iter().map(|parameter| &parameter.name);
        // Every chat server takes such a name, and a script can write it.
        let is_plain = |name: &str| static_pattern!("^[A-Za-z_][A-Za-z0-9_]{0,63}$").is_match(name);
        for name in names().chain([&self.name]) {
            if !is_plain(name) {
                return refuse(format!(
                    "{name:?} must be 1 to 64 letters, digits and underscores, with no digit first"
                ));
            } else if RESERVED.contains(&name.as_str()) {
                return refuse(format!("{name} is reserved; choose another name"));
            }
        }
        let mut seen = HashSet::new();
        if let Some(name) = names().find(|name| !seen.insert(*name)) {
            return refuse(format!("it has two parameters named {name}"));
        }
        app.tools.add(Arc::new(Registered { spec: self.spec(), tool: self }))
    }

    fn spec(&self) -> Spec {
        let property =
            |it: &Parameter| (it.name.clone(), json!({"type": it.kind.json_type(), "description": it.description}));
        let properties: Map<_, _> = self.parameters.iter().map(property).collect();
        let required: Vec<_> = self.parameters.iter().filter(|it| it.is_required).map(|it| &it.name).collect();
        Spec {
            name: self.name.clone(),
            description: self.description.clone(),
            effect: match self.effect {
                Effect::Reads => toolkit::Effect::Read,
                Effect::CallsOut => toolkit::Effect::CallsOut,
                Effect::Writes => toolkit::Effect::Write,
            },
            source: Source::Program,
            parameters: json!({"type": "object", "properties": properties, "required": required}),
        }
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Tool").field("name", &self.name).field("effect", &self.effect).finish_non_exhaustive()
    }
}

impl ParameterType {
    fn json_type(self) -> &'static str {
        match self {
            Self::Text => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
        }
    }

    fn holds(self, value: &Value) -> bool {
        match self {
            Self::Text => value.is_string(),
            Self::Integer => value.is_i64(),
            Self::Number => value.is_number(),
            Self::Boolean => value.is_boolean(),
        }
    }
}

impl Arguments {
    /// The argument of a [`ParameterType::Text`].
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }

    /// The argument of a [`ParameterType::Integer`].
    pub fn integer(&self, name: &str) -> Option<i64> {
        self.0.get(name)?.as_i64()
    }

    /// The argument of a [`ParameterType::Number`].
    pub fn number(&self, name: &str) -> Option<f64> {
        self.0.get(name)?.as_f64()
    }

    /// The argument of a [`ParameterType::Boolean`].
    pub fn boolean(&self, name: &str) -> Option<bool> {
        self.0.get(name)?.as_bool()
    }
}

/// A tool in the registry.
struct Registered {
    spec: Spec,
    tool: Tool,
}

impl Registered {
    fn accept(&self, arguments: &Value) -> Result<Arguments, ToolError> {
        let fitted = schema::fitted(&self.spec, arguments)?;
        for Parameter { name, kind, is_required, .. } in &self.tool.parameters {
            if fitted.get(name).filter(|value| !value.is_null()).map_or(*is_required, |value| !kind.holds(value)) {
                let (tool, kind) = (&self.spec.name, kind.json_type());
                return Err(ToolError::invalid(format!("{tool} needs `{name}`, of type {kind}")));
            }
        }
        Ok(Arguments(fitted))
    }
}

impl OutsideTool for Registered {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn check(&self, arguments: &Value) -> Result<(), ToolError> {
        self.accept(arguments).map(drop)
    }

    fn call(&self, arguments: &Value, _: &Context) -> Result<Value, ToolError> {
        let arguments = self.accept(arguments)?;
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| (self.tool.run)(&arguments)));
        outcome.unwrap_or_else(|_| Err("it panicked".into())).map(Value::from).map_err(|error| {
            ToolError::failed(format!("{} failed: {}", self.spec.name, error.to_string().replace('\n', " ")))
        })
    }
}
