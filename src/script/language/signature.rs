//! What a tool or function accepts, checked once at load time and again on the real values.

use serde_json::{Map, Value};

use super::ast::{Argument, FUNCTIONS, Function};
use super::diagnostic::{Fault, Span};

/// Argument values by parameter name.
pub type Arguments = Map<String, Value>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    String,
    Number,
    Integer,
    Boolean,
    List,
    Object,
    Any,
}

impl Kind {
    pub const NAMED: [(&str, Kind); 7] = [
        ("string", Kind::String),
        ("number", Kind::Number),
        ("integer", Kind::Integer),
        ("boolean", Kind::Boolean),
        ("list", Kind::List),
        ("object", Kind::Object),
        ("any", Kind::Any),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMED.iter().find(|(_, kind)| *kind == self).map_or("any", |(name, _)| name)
    }

    fn admits(self, value: &Value) -> bool {
        match self {
            Kind::String => value.is_string(),
            Kind::Number => value.is_number(),
            Kind::Integer => value.is_i64() || value.is_u64(),
            Kind::Boolean => value.is_boolean(),
            Kind::List => value.is_array(),
            Kind::Object => value.is_object(),
            Kind::Any => true,
        }
    }
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub kind: Kind,
    pub required: bool,
}

impl Parameter {
    pub fn new(name: &str, kind: Kind, required: bool) -> Self {
        Self { name: name.to_owned(), kind, required }
    }

    /// `null` counts as leaving an optional argument out.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        if self.kind.admits(value) || (value.is_null() && !self.required) {
            return Ok(());
        }
        let Self { name, kind, .. } = self;
        Err(format!("`{name}` must be of type {}, not {}", kind.name(), type_name(value)))
    }
}

/// Parameters are in the order that positional arguments fill them.
#[derive(Clone)]
pub struct Signature {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

impl Signature {
    pub(super) fn of(function: Function) -> Self {
        let text = |name| Parameter::new(name, Kind::String, true);
        let any = |name| Parameter::new(name, Kind::Any, true);
        let parameters = match function {
            Function::Ask => vec![text("question")],
            Function::Get | Function::Delete => vec![text("key")],
            Function::Set => {
                vec![text("key"), any("value"), Parameter::new("ttl_seconds", Kind::Number, false)]
            }
            Function::Len | Function::Lower => vec![any("value")],
            Function::Contains => vec![any("whole"), any("part")],
        };
        let name = FUNCTIONS.iter().find(|(_, known)| *known == function).map(|(name, _)| *name);
        Self { name: name.unwrap_or_default().to_owned(), parameters }
    }

    /// The parameter that each argument of the call at `span` fills.
    pub(super) fn bind(&self, arguments: &[Argument], span: Span) -> Result<Vec<&Parameter>, Fault> {
        let mut filled: Vec<&Parameter> = Vec::new();
        let mut any_named = false;
        for (position, argument) in arguments.iter().enumerate() {
            let parameter = match &argument.name {
                Some(name) => {
                    any_named = true;
                    self.parameter(&name.text).map_err(|problem| self.fault(name.span, &problem))?
                }
                None if any_named => {
                    let problem = "a positional argument follows a named one";
                    return Err(self.fault(argument.value.span, problem));
                }
                None => self
                    .parameters
                    .get(position)
                    .ok_or_else(|| self.fault(argument.value.span, "there are too many"))?,
            };
            if filled.iter().any(|earlier| earlier.name == parameter.name) {
                let problem = format!("`{}` is given twice", parameter.name);
                return Err(self.fault(argument.value.span, &problem));
            }
            filled.push(parameter);
        }
        self.require(|name| filled.iter().any(|parameter| parameter.name == name))
            .map_err(|problem| self.fault(span, &problem))?;
        Ok(filled)
    }

    /// Checks values against the parameters, and drops optional ones that are `null`.
    pub fn accept(&self, mut arguments: Arguments) -> Result<Arguments, String> {
        for (name, value) in &arguments {
            self.parameter(name)?.check(value)?;
        }
        self.require(|name| arguments.contains_key(name))?;
        arguments
            .retain(|name, value| !value.is_null() || self.parameter(name).is_ok_and(|parameter| parameter.required));
        Ok(arguments)
    }

    pub(super) fn fault(&self, span: Span, problem: &str) -> Fault {
        let parameters = self.parameters.iter().map(|Parameter { name, kind, required }| {
            format!("{name}{}: {}", if *required { "" } else { "?" }, kind.name())
        });
        let hint = format!("it takes ({})", parameters.collect::<Vec<_>>().join(", "));
        Fault::new(span, self.complaint(problem), hint)
    }

    pub fn complaint(&self, problem: &str) -> String {
        format!("wrong arguments for `{}`: {problem}", self.name)
    }

    fn parameter(&self, name: &str) -> Result<&Parameter, String> {
        let found = self.parameters.iter().find(|parameter| parameter.name == name);
        found.ok_or_else(|| format!("there is no `{name}`"))
    }

    fn require(&self, given: impl Fn(&str) -> bool) -> Result<(), String> {
        match self.parameters.iter().find(|parameter| parameter.required && !given(&parameter.name)) {
            Some(missing) => Err(format!("`{}` is missing", missing.name)),
            None => Ok(()),
        }
    }
}

pub fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "list",
        Value::Object(_) => "object",
    }
}
