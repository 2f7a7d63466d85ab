//! A conversation with a chat model, in no provider's shape.

use std::ops::AddAssign;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use utoipa::ToSchema;

/// A prompt in its parts, so that it can be trimmed to the window and still make sense.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The same in every request, so that a server can cache it.
    pub instructions: String,
    /// What changes between requests, such as the time. It ends the system message.
    pub situation: String,
    pub tools: Vec<Tool>,
    /// Earlier questions with their replies, oldest first.
    pub history: Vec<[Message; 2]>,
    /// Never trimmed.
    pub question: String,
    /// The calls, results and corrections since the question.
    pub progress: Vec<Message>,
    /// Whether the reply draws on passages, and so may be longer.
    pub with_passages: bool,
    /// The JSON Schema that the reply is to meet. A server may ignore it, so the prompt gives the form too.
    pub schema: Option<Value>,
}

/// The schema of an object with one field, in the form that OpenAI's strict mode takes.
pub fn object_with(field: &str, schema: Value) -> Value {
    json!({"type": "object", "properties": {field: schema}, "required": [field], "additionalProperties": false})
}

#[derive(Debug, Clone, PartialEq)]
pub enum Message {
    System(String),
    User(String),
    Assistant { text: String, calls: Vec<ToolCall>, reasoning: Option<String> },
    Result { call_id: String, tool: String, text: String },
}

impl Message {
    pub fn result(call: &ToolCall, text: impl Into<String>) -> Self {
        Self::Result { call_id: call.id.clone(), tool: call.name.clone(), text: text.into() }
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema object.
    pub parameters: Value,
}

#[derive(Debug, Clone, PartialEq)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// Always an object; empty when the call has a flaw.
    pub arguments: Value,
    /// Why the call must not run, worded for the model.
    pub flaw: Option<String>,
    /// What the server wants back with the call, such as Gemini's signature of its thoughts.
    pub extra: Option<Value>,
}

impl ToolCall {
    /// Reads a call as a model wrote it. `arguments` is an object, or a string that holds one.
    pub(super) fn read(id: Option<String>, name: &str, arguments: Value) -> Self {
        let parsed = match arguments {
            Value::Null => Ok(json!({})),
            Value::String(text) if text.trim().is_empty() => Ok(json!({})),
            Value::String(text) => serde_json::from_str(&text),
            other => Ok(other),
        };
        let (arguments, flaw) = match parsed {
            Ok(object @ Value::Object(_)) => (object, None),
            Ok(_) => (json!({}), Some("its arguments are not a JSON object".to_owned())),
            Err(error) => (json!({}), Some(format!("its arguments are not valid JSON ({error})"))),
        };
        // The call goes back to the server with its result, and servers refuse other names.
        let name: String = name.chars().filter(|&c| is_name_character(c)).take(64).collect();
        Self {
            id: id.filter(|id| !id.is_empty()).unwrap_or_else(new_call_id),
            name: if name.is_empty() { "unnamed".to_owned() } else { name },
            arguments,
            flaw,
            extra: None,
        }
    }
}

pub(super) fn is_name_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-')
}

/// Nine letters and digits, which is all that Mistral's chat template accepts.
fn new_call_id() -> String {
    uuid::Uuid::new_v4().simple().to_string().chars().take(9).collect()
}

/// What a model said.
#[derive(Debug, Clone, Default)]
pub struct Completion {
    /// Free of reasoning.
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub reasoning: Option<String>,
    /// Whether the model stopped at the token limit.
    pub cut_off: bool,
    /// Whether a result was shortened to fit the window.
    pub has_cut_results: bool,
    pub usage: Usage,
}

impl Completion {
    /// Whether the model used up its tokens before it began to reply.
    pub(super) fn is_only_reasoning(&self) -> bool {
        self.cut_off && self.text.is_empty() && self.calls.is_empty()
    }

    /// The JSON object in the text, if it is a `T`. Without a schema in force, a model puts words around it.
    pub fn object<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::Deserializer::from_str(&self.text[self.text.find('{')?..]).into_iter().next()?.ok()
    }

    pub fn to_message(&self) -> Message {
        Message::Assistant { text: self.text.clone(), calls: self.calls.clone(), reasoning: self.reasoning.clone() }
    }
}

/// An update to a reply that is being streamed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delta<'a> {
    Text(&'a str),
    /// The text so far was no part of the reply.
    Void,
}

/// Tokens, as the server counts them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Usage {
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input_tokens = self.input_tokens.saturating_add(other.input_tokens);
        self.output_tokens = self.output_tokens.saturating_add(other.output_tokens);
    }
}
