//! Declared tools made ready to call, by an agent or, through the registry, by the chat model.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::http::{Failure, Service};
use super::language::{Arguments, DeclaredTool, Handler, HttpSpec, Kind, Parameter, Signature};
use crate::context::Context;
use crate::error::Result;
use crate::system::clock::{Clock, rfc3339};
use crate::toolkit::outside::OutsideTool;
use crate::toolkit::{Effect, Source, Spec, ToolError};

/// By the name of the tool.
pub type Runners = std::collections::HashMap<String, Arc<Runner>>;

pub enum Runner {
    /// Gives its one argument, or an object if it has several parameters.
    Echo {
        unwrap: bool,
    },
    Time(Clock),
    Http(Box<Service>),
}

impl Runner {
    pub fn new(tool: &DeclaredTool, clock: &Clock) -> Result<Self> {
        Ok(match &tool.handler {
            Handler::Echo => Self::Echo { unwrap: tool.signature.parameters.len() == 1 },
            Handler::Time => Self::Time(clock.clone()),
            Handler::Http(spec) => Self::Http(Box::new(Service::new(HttpSpec::clone(spec))?)),
        })
    }

    pub async fn call(&self, arguments: Arguments) -> Result<Value, Failure> {
        match self {
            Self::Echo { unwrap: true } => Ok(arguments.into_values().next().unwrap_or_default()),
            Self::Echo { unwrap: false } => Ok(arguments.into()),
            Self::Time(clock) => Ok(rfc3339(&clock.now()).into()),
            Self::Http(service) => Box::pin(service.call(arguments)).await,
        }
    }
}

/// A declared tool in the registry.
pub struct Offered {
    spec: Spec,
    signature: Signature,
    runner: Arc<Runner>,
}

impl Offered {
    /// `None` unless the declaration says `offer = true`.
    pub fn new(tool: &DeclaredTool, runner: Arc<Runner>) -> Option<Self> {
        let spec = Spec {
            name: tool.signature.name.clone(),
            description: tool.offered_as.clone()?,
            effect: if matches!(*runner, Runner::Http(_)) { Effect::CallsOut } else { Effect::Read },
            source: Source::Service,
            parameters: schema_of(&tool.signature),
        };
        Some(Self { spec, signature: tool.signature.clone(), runner })
    }

    fn accept(&self, arguments: &Value) -> Result<Arguments, ToolError> {
        match arguments {
            Value::Object(arguments) => self.signature.accept(arguments.clone()),
            Value::Null => self.signature.accept(Map::new()),
            _ => Err("they must be a JSON object".to_owned()),
        }
        .map_err(|problem| ToolError::invalid(self.signature.complaint(&problem)))
    }
}

impl OutsideTool for Offered {
    fn spec(&self) -> &Spec {
        &self.spec
    }

    fn check(&self, arguments: &Value) -> Result<(), ToolError> {
        self.accept(arguments).map(drop)
    }

    fn call(&self, arguments: &Value, context: &Context) -> Result<Value, ToolError> {
        let outcome = context.block_on(self.runner.call(self.accept(arguments)?))?;
        outcome.map_err(|Failure { message, retryable, .. }| ToolError { retryable, ..ToolError::failed(message) })
    }
}

fn schema_of(signature: &Signature) -> Value {
    let properties = signature.parameters.iter().map(|Parameter { name, kind, .. }| {
        // Some chat servers refuse a property with no type, or a list with no `items`.
        let schema = match kind {
            Kind::List => json!({ "type": "array", "items": {} }),
            Kind::Any => json!({ "type": "string" }),
            kind => json!({ "type": kind.name() }),
        };
        (name.clone(), schema)
    });
    let required = signature.parameters.iter().filter(|parameter| parameter.required);
    json!({
        "type": "object",
        "properties": properties.collect::<Map<_, _>>(),
        "required": required.map(|parameter| &parameter.name).collect::<Vec<_>>(),
    })
}

/// How one of kb's own tools is called from an agent.
pub fn signature_of(spec: &Spec) -> Signature {
    let required = spec.parameters["required"].as_array().map_or(&[][..], Vec::as_slice);
    let properties = spec.parameters["properties"].as_object().into_iter().flatten();
    let parameters = properties.map(|(name, schema)| {
        let known = Kind::NAMED.iter().find(|(name, _)| schema["type"] == name.replace("list", "array"));
        let kind = known.map_or(Kind::Any, |&(_, kind)| kind);
        Parameter::new(name, kind, required.iter().any(|required| required == name))
    });
    Signature { name: spec.name.clone(), parameters: parameters.collect() }
}
