//! A `tool` block to a [`DeclaredTool`]. This is the only place that reads `env`.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::time::Duration;

use reqwest::Method;
use serde_json::Value;

use super::ast::{Entry, Expr, ExprKind, Operator, ToolBlock};
use super::diagnostic::{Fault, Span, one_of};
use super::endpoint::Endpoint;
use super::signature::{Kind, Parameter, Signature};

const COMMON_FIELDS: [&str; 3] = ["type", "description", "offer"];
const HTTP_FIELDS: [&str; 6] = ["endpoint", "method", "timeout_ms", "retry", "backoff", "backoff_ms"];
const MAX_PARAMETERS: usize = 32;

/// Headers that say where a request goes or where its body ends.
const FRAMING_HEADERS: [&str; 3] = ["host", "content-length", "transfer-encoding"];

pub struct DeclaredTool {
    pub signature: Signature,
    /// The description, if the tool is offered to the chat model.
    pub offered_as: Option<String>,
    pub handler: Handler,
}

pub enum Handler {
    Echo,
    Time,
    Http(Box<HttpSpec>),
}

#[derive(Clone)]
pub struct HttpSpec {
    pub endpoint: Endpoint,
    pub method: Method,
    pub headers: Vec<(String, String)>,
    /// The limit for each attempt.
    pub timeout: Duration,
    pub retries: u32,
    /// What each wait is multiplied by for the next.
    pub backoff: u32,
    pub first_wait: Duration,
    /// Every value that was read from the environment.
    pub secrets: Vec<String>,
}

/// The signature and the tool, each as far as the block settles it. Calls can be checked against
/// the signature of a tool that has faults, which are added to `faults`.
pub fn declare(
    block: &ToolBlock,
    env: &HashMap<String, String>,
    faults: &mut Vec<Fault>,
) -> (Option<Signature>, Option<DeclaredTool>) {
    let mut reader = DeclarationReader { block, env, faults, secrets: Vec::new() };
    for entries in [&block.fields, &block.params, &block.headers] {
        reader.refuse_repeats(entries);
    }
    let mut parameters = reader.parameters();
    let parameters_known = block.whole && parameters.len() == block.params.len();
    let offered_as = reader.offer();
    let handler = reader.handler(&parameters);
    if matches!(handler, Some(Handler::Echo)) && parameters.is_empty() {
        parameters.push(Parameter::new("value", Kind::Any, true));
    }
    let signature = Signature { name: block.name.text.clone(), parameters };
    let is_http = reader.field("endpoint").is_some();
    let known = (parameters_known && (is_http || handler.is_some())).then(|| signature.clone());
    (known, handler.map(|handler| DeclaredTool { signature, offered_as, handler }))
}

struct DeclarationReader<'a> {
    block: &'a ToolBlock,
    env: &'a HashMap<String, String>,
    faults: &'a mut Vec<Fault>,
    secrets: Vec<String>,
}

impl<'a> DeclarationReader<'a> {
    fn handler(&mut self, parameters: &[Parameter]) -> Option<Handler> {
        self.require("type", r#"add type = "http" or type = "builtin""#)?;
        if self.choice("type", &[("http", true), ("builtin", false)])? {
            return self.http(parameters).map(|spec| Handler::Http(Box::new(spec)));
        }
        self.refuse_other_fields(&["handler"]);
        if let Some(header) = self.block.headers.first() {
            self.refuse::<()>(header.name.span, "a built-in tool sends no headers", "remove them");
        }
        self.require("handler", r#"add handler = "echo" or handler = "time""#)?;
        let echoes = self.choice("handler", &[("echo", true), ("time", false)])?;
        Some(if echoes { Handler::Echo } else { Handler::Time })
    }

    fn http(&mut self, parameters: &[Parameter]) -> Option<HttpSpec> {
        self.refuse_other_fields(&HTTP_FIELDS);
        let methods = [Method::GET, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];
        let methods = methods.each_ref().map(|it| (it.as_str(), it));
        let milliseconds = |count: u32| Duration::from_millis(count.into());
        // The endpoint can end this early, so it comes after the fields that have a default.
        Some(HttpSpec {
            method: self.choice("method", &methods).cloned().unwrap_or(Method::GET),
            headers: self.block.headers.iter().filter_map(|entry| self.header(entry)).collect(),
            timeout: milliseconds(self.integer("timeout_ms", 1..=600_000).unwrap_or(10_000)),
            retries: self.integer("retry", 0..=10).unwrap_or(0),
            backoff: self.choice("backoff", &[("fixed", 1), ("exponential", 2)]).unwrap_or(1),
            first_wait: milliseconds(self.integer("backoff_ms", 0..=60_000).unwrap_or(200)),
            endpoint: self.endpoint(parameters)?,
            secrets: std::mem::take(&mut self.secrets),
        })
    }

    fn endpoint(&mut self, parameters: &[Parameter]) -> Option<Endpoint> {
        let value = self.require("endpoint", r#"add endpoint = "https://…""#)?;
        let hint = "an endpoint looks like https://example.com/orders/{id}";
        Endpoint::parse(&self.text_with_env(value)?, parameters)
            .map_or_else(|reason| self.refuse(value.span, reason, hint), Some)
    }

    fn header(&mut self, Entry { name, value }: &Entry) -> Option<(String, String)> {
        let text = self.text_with_env(value)?;
        let legal = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        if name.text.is_empty() || !name.text.chars().all(legal) {
            return self.refuse(name.span, "this is not a header name", "use letters, digits and -");
        }
        if FRAMING_HEADERS.iter().any(|header| name.text.eq_ignore_ascii_case(header)) {
            return self.refuse(name.span, "this header cannot be set", "remove it; kb fills it in");
        }
        if text.chars().any(char::is_control) {
            let message = "this header's value holds a line break or a control character";
            return self.refuse(value.span, message, "a header is one line of text");
        }
        Some((name.text.clone(), text))
    }

    fn parameters(&mut self) -> Vec<Parameter> {
        if let Some(extra) = self.block.params.get(MAX_PARAMETERS) {
            let hint = format!("a tool has at most {MAX_PARAMETERS}");
            self.refuse::<()>(extra.name.span, "too many parameters", hint);
        }
        let entries = self.block.params.iter().take(MAX_PARAMETERS);
        entries.filter_map(|entry| self.parameter(entry)).collect()
    }

    fn parameter(&mut self, Entry { name, value }: &Entry) -> Option<Parameter> {
        let words: Vec<&str> = self.text(value)?.split_whitespace().collect();
        let (kind, required) = match words[..] {
            [kind] | [kind, "optional"] => (kind, false),
            [kind, "required"] => (kind, true),
            _ => {
                let hint = r#"write "string" or "string required", for example"#;
                return self.refuse(value.span, "this does not describe a parameter", hint);
            }
        };
        let kind = self.pick(kind, value.span, "parameter type", &Kind::NAMED)?;
        Some(Parameter::new(&name.text, kind, required))
    }

    fn offer(&mut self) -> Option<String> {
        let description = self.field("description").and_then(|value| self.text(value));
        let offer = self.field("offer")?;
        match (&offer.kind, description) {
            (ExprKind::Literal(Value::Bool(false)), _) => None,
            (ExprKind::Literal(Value::Bool(true)), _) if !self.block.name.text.is_ascii() => {
                let message = "chat models accept only ASCII tool names";
                self.refuse(self.block.name.span, message, "rename the tool")
            }
            (ExprKind::Literal(Value::Bool(true)), description) => {
                self.require("description", "the chat model needs one to know when to call it")?;
                description.map(str::to_owned)
            }
            _ => self.refuse(offer.span, "`offer` is true or false", "write offer = true"),
        }
    }

    fn field(&self, name: &str) -> Option<&'a Expr> {
        self.block.fields.iter().find(|entry| entry.name.text == name).map(|entry| &entry.value)
    }

    fn require(&mut self, name: &str, hint: &str) -> Option<&'a Expr> {
        let found = self.field(name);
        if found.is_none() && self.block.whole {
            let tool = &self.block.name;
            return self.refuse(tool.span, format!("tool `{}` has no `{name}`", tool.text), hint);
        }
        found
    }

    fn choice<T: Copy>(&mut self, field: &str, choices: &[(&str, T)]) -> Option<T> {
        let value = self.field(field)?;
        let text = self.text(value)?;
        self.pick(text, value.span, field, choices)
    }

    fn pick<T: Copy>(&mut self, text: &str, span: Span, what: &str, choices: &[(&str, T)]) -> Option<T> {
        if let Some(&(_, chosen)) = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Some(chosen);
        }
        let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
        self.refuse(span, format!("unknown {what} `{text}`"), one_of(text, &names))
    }

    fn integer(&mut self, field: &str, range: RangeInclusive<u32>) -> Option<u32> {
        let value = self.field(field)?;
        let number = match &value.kind {
            ExprKind::Literal(literal) => literal.as_u64().and_then(|n| u32::try_from(n).ok()),
            _ => None,
        };
        number.filter(|number| range.contains(number)).or_else(|| {
            let hint = format!("use a whole number from {} to {}", range.start(), range.end());
            self.refuse(value.span, format!("`{field}` cannot have this value"), hint)
        })
    }

    fn text<'e>(&mut self, value: &'e Expr) -> Option<&'e str> {
        if let ExprKind::Literal(Value::String(text)) = &value.kind {
            return Some(text);
        }
        let hint = "put it in double quotes; only `endpoint` and `headers` can read env.NAME";
        self.refuse(value.span, "expected a string", hint)
    }

    /// Strings and `env.NAME`, joined with `+`.
    fn text_with_env(&mut self, value: &Expr) -> Option<String> {
        match &value.kind {
            ExprKind::Env(name) => {
                let Some(secret) = self.env.get(name).filter(|secret| !secret.trim().is_empty()) else {
                    let message = format!("environment variable `{name}` is not set");
                    return self.refuse(value.span, message, "export it before starting kb");
                };
                self.secrets.push(secret.trim().to_owned());
                self.secrets.last().cloned()
            }
            ExprKind::Chain(first, rest) if rest.iter().all(|(op, _)| *op == Operator::Add) => {
                let parts = std::iter::once(&**first).chain(rest.iter().map(|(_, part)| part));
                // Gathered first, so that every unset variable is reported.
                let parts: Vec<_> = parts.map(|part| self.text_with_env(part)).collect();
                parts.into_iter().collect()
            }
            _ => self.text(value).map(str::to_owned),
        }
    }

    fn refuse_repeats(&mut self, entries: &[Entry]) {
        let mut seen = HashSet::new();
        for Entry { name, .. } in entries.iter().filter(|entry| !seen.insert(&entry.name.text)) {
            self.refuse::<()>(name.span, format!("`{}` is set twice", name.text), "remove one");
        }
    }

    fn refuse_other_fields(&mut self, own: &[&str]) {
        let known = [&COMMON_FIELDS, own].concat();
        for Entry { name, .. } in &self.block.fields {
            if !known.contains(&name.text.as_str()) {
                let message = format!("this type of tool has no field `{}`", name.text);
                self.refuse::<()>(name.span, message, one_of(&name.text, &known));
            }
        }
    }

    fn refuse<T>(&mut self, span: Span, message: impl Into<String>, hint: impl Into<String>) -> Option<T> {
        self.faults.push(Fault::new(span, message, hint));
        None
    }
}
