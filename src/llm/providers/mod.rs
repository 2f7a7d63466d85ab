//! Wire formats. A provider is one file here, and one entry in [`PROVIDERS`].

mod ollama;
mod openai;

use serde_json::{Value, json};
use url::Url;

use super::fault::{Fault, Refusal};
use super::http::Http;
use super::{Completion, Message, Tool};
use crate::context::Context;
use crate::error::Result;

/// What hosted models have had for years. An overflow corrects it.
pub const HOSTED_WINDOW: usize = 128_000;

type Make = fn() -> Box<dyn Provider>;

/// By the name that `llm.provider` takes.
pub const PROVIDERS: &[(&str, Make)] = &[("ollama", ollama::provider), ("openai", openai::provider)];

/// One wire format, and what has been learned of the server that speaks it.
/// Queueing, retries, the window and the text protocol are handled outside.
pub trait Provider: Send + Sync {
    /// The server's address when `llm.url` is unset.
    fn default_url(&self) -> Result<Url>;

    /// The window when neither the server nor the settings give one.
    fn usual_window(&self) -> usize;

    fn models(&self, http: &Http, context: &Context) -> Result<Vec<Listed>, Fault>;

    /// Has the server download `model`.
    fn pull(&self, _: &Http, _: &Context, _model: &str, _observe: &mut dyn FnMut(Pulled)) -> Result<(), Fault> {
        Err(Fault::Unusable("no model on request; load one with the server's own tools".to_owned()))
    }

    /// What the server tells of `model`; nothing, when it has no way to tell.
    fn capabilities(&self, http: &Http, context: &Context, model: &str) -> Result<Capabilities, Fault>;

    /// Streams one reply. Its text goes to `on_text` and is left out of the completion.
    fn chat(
        &self,
        http: &Http,
        context: &Context,
        chat: &Chat,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<Completion, Fault>;

    /// Changes later requests to meet the server's objection. Returns whether anything changed.
    fn adapt(&self, refusal: &Refusal) -> bool;

    /// What the user can do when the server lacks `model`.
    fn how_to_get(&self, model: &str) -> String;
}

/// A model that a server offers.
#[derive(Debug, Clone)]
pub struct Listed {
    pub name: String,
    /// The size of its weights, where the server tells it.
    pub bytes: Option<u64>,
    /// False for an embedding model, and for one whose work the server sends elsewhere.
    pub chats_here: bool,
}

/// How far the download of one of a model's files has come, in bytes.
#[derive(Debug, Clone, Copy)]
pub struct Pulled {
    pub received: u64,
    pub total: u64,
}

#[derive(Debug, Clone, Default)]
pub struct Capabilities {
    /// The window that the server was started with.
    pub window: Option<usize>,
    /// The longest window that a request may ask for.
    pub longest_window: Option<usize>,
    pub lacks_tools: bool,
    /// Where the server sends the model's work, when it does not run the model itself.
    pub remote_host: Option<String>,
}

/// A request that fits the window.
pub struct Chat<'a> {
    pub model: &'a str,
    pub messages: &'a [Message],
    /// Empty under the text protocol.
    pub tools: &'a [Tool],
    pub max_tokens: usize,
    pub window: usize,
    pub thinking: bool,
    pub schema: Option<&'a Value>,
}

impl Chat<'_> {
    /// The fields that the formats share, around messages in a provider's own shape.
    fn body(&self, message: impl Fn(&Message) -> Value) -> Value {
        let messages: Vec<Value> = self.messages.iter().map(message).collect();
        let mut body = json!({"model": self.model, "messages": messages, "stream": true});
        if !self.tools.is_empty() {
            body["tools"] = self.tools.iter().map(|tool| json!({"type": "function", "function": tool})).collect();
        }
        body
    }
}

/// The answer of a route that only some servers have.
fn if_offered<T>(answer: Result<T, Fault>) -> Result<Option<T>, Fault> {
    match answer {
        Ok(value) => Ok(Some(value)),
        Err(fault @ (Fault::Interrupted(_) | Fault::Unreachable(_))) => Err(fault),
        Err(fault) if fault.remedy() == super::fault::Remedy::AwaitLoading => Err(fault),
        Err(_) => Ok(None),
    }
}
