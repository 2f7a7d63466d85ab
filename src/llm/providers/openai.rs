//! OpenAI's chat completions, as llama.cpp, LM Studio, vLLM, DeepSeek and OpenAI speak them.
//! They differ in the fields that they accept, and each names the one that it objects to.

use std::collections::BTreeSet;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{Capabilities, Chat, Listed, Provider, if_offered};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::llm::fault::{Fault, Refusal};
use crate::llm::http::{self, Body, Http};
use crate::llm::{Completion, Message, ToolCall, Usage};

/// Fields that kb does without when a server names them in a refusal.
const OPTIONAL_FIELDS: [&str; 8] = [
    "max_tokens",
    "temperature",
    "stream_options",
    "chat_template_kwargs",
    "thinking",
    "reasoning_effort",
    "reasoning_content",
    "response_format",
];
/// Gemini takes this in place of its own signature, on a call that it did not make.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

pub fn provider() -> Box<dyn Provider> {
    Box::<OpenAi>::default()
}

#[derive(Default)]
struct OpenAi {
    quirks: Mutex<Quirks>,
}

#[derive(Clone, Default, PartialEq)]
struct Quirks {
    refused: BTreeSet<&'static str>,
    demands_reasoning: bool,
    demands_no_effort: bool,
    demands_signatures: bool,
}

impl Provider for OpenAi {
    fn default_url(&self) -> Result<Url> {
        // No default, so that a forgotten setting cannot send documents to a hosted service.
        Err(Error::invalid(
            "the openai provider needs llm.url, such as http://127.0.0.1:1234/v1 or https://api.openai.com/v1",
        ))
    }

    fn usual_window(&self) -> usize {
        super::HOSTED_WINDOW
    }

    fn models(&self, http: &Http, context: &Context) -> Result<Vec<Listed>, Fault> {
        let model = |Entry { id, .. }| Listed { chats_here: !id.contains("embed"), name: id, bytes: None };
        Ok(listed(http, context)?.into_iter().map(model).collect())
    }

    fn capabilities(&self, http: &Http, context: &Context, model: &str) -> Result<Capabilities, Fault> {
        let entry = if_offered(listed(http, context))?.into_iter().flatten().find(|entry| entry.id == model);
        let vllm_window = entry.and_then(|entry| entry.max_model_len);
        if vllm_window.is_some() {
            return Ok(Capabilities { window: vllm_window, ..Capabilities::default() });
        }
        if let Some(props) = if_offered(http.get(context, "../props").and_then(Body::json::<LlamaProps>))? {
            let caps = props.chat_template_caps;
            return Ok(Capabilities {
                window: Some(props.default_generation_settings.n_ctx).filter(|&tokens| tokens > 0),
                lacks_tools: caps.supports_tools == Some(false) || caps.supports_tool_calls == Some(false),
                ..Capabilities::default()
            });
        }
        let studio = if_offered(http.get(context, "../api/v1/models").and_then(Body::json::<StudioModels>))?;
        let mut instances =
            studio.into_iter().flat_map(|studio| studio.models).flat_map(|entry| entry.loaded_instances);
        let window = instances.find(|instance| instance.id == model).map(|instance| instance.config.context_length);
        Ok(Capabilities { window, ..Capabilities::default() })
    }

    fn chat(
        &self,
        http: &Http,
        context: &Context,
        chat: &Chat,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<Completion, Fault> {
        let body = self.quirks.lock().body(chat);
        let mut lines = http.post(context, "chat/completions", &body)?;
        let mut reply = Reply::default();
        let mut unstreamed = String::new();
        while let Some(line) = lines.line()? {
            match line.split_once(':').map(|(field, value)| (field, value.trim())) {
                Some(("data", "[DONE]")) => return reply.finish(),
                Some(("data", "") | ("" | "event" | "id" | "retry", _)) => {}
                Some(("data", event)) => reply.add(http::parse(event)?, on_text),
                Some(("error", event)) => return Err(Fault::Refused(Refusal::new(200, event))),
                _ => unstreamed.push_str(&line),
            }
        }
        // Some gateways ignore `stream` and send the whole reply as one object.
        if !unstreamed.is_empty() {
            reply.add(http::parse(&unstreamed)?, on_text);
        } else if reply.finish_reason.is_none() {
            return Err(Fault::Broken("it ended before the model was done".to_owned()));
        }
        reply.finish()
    }

    fn adapt(&self, refusal: &Refusal) -> bool {
        let mut quirks = self.quirks.lock();
        let before = quirks.clone();
        let names_another =
            OPTIONAL_FIELDS.iter().any(|field| refusal.mentions(field) && !before.refused.contains(field));
        if refusal.mentions("must be passed back") {
            quirks.demands_reasoning = true;
        } else if refusal.mentions("function tools with reasoning_effort") {
            quirks.demands_no_effort = true;
        } else if refusal.mentions("thought_signature") {
            quirks.demands_signatures = true;
        } else if refusal.mentions("thinking") && quirks.refused.contains("thinking") && !names_another {
            // Gemini Pro says that it has to think, and does not name the field that tells it not to.
            quirks.refused.insert("reasoning_effort");
        } else {
            quirks.refused.extend(OPTIONAL_FIELDS.into_iter().filter(|field| refusal.mentions(field)));
        }
        *quirks != before
    }

    fn how_to_get(&self, _model: &str) -> String {
        "set llm.model to one that `kb doctor` lists, and check that llm.url ends in /v1".to_owned()
    }
}

impl Quirks {
    fn body(&self, chat: &Chat) -> Value {
        let has_reasoned =
            chat.messages.iter().any(|each| matches!(each, Message::Assistant { reasoning: Some(_), .. }));
        let with_reasoning = self.demands_reasoning || (has_reasoned && !self.refused.contains("reasoning_content"));
        let mut body = chat.body(|each| message(each, with_reasoning, self.demands_signatures));
        let limit = if self.refused.contains("max_tokens") { "max_completion_tokens" } else { "max_tokens" };
        body[limit] = json!(chat.max_tokens);
        let effort = (self.demands_no_effort || !chat.thinking).then(|| ("reasoning_effort", json!("none")));
        let optional = [
            ("temperature", json!(0)),
            ("stream_options", json!({"include_usage": true})),
            ("chat_template_kwargs", json!({"enable_thinking": chat.thinking})),
            ("thinking", json!({"type": if chat.thinking { "enabled" } else { "disabled" }})),
        ];
        let format = chat.schema.map(|schema| {
            let named = json!({"name": "reply", "strict": true, "schema": schema});
            ("response_format", json!({"type": "json_schema", "json_schema": named}))
        });
        let optional = optional.into_iter().chain(effort).chain(format);
        for (field, value) in optional.filter(|(field, _)| !self.refused.contains(field)) {
            body[field] = value;
        }
        body
    }
}

fn message(message: &Message, with_reasoning: bool, with_signatures: bool) -> Value {
    match message {
        Message::System(text) => json!({"role": "system", "content": text}),
        Message::User(text) => json!({"role": "user", "content": text}),
        Message::Result { call_id, text, .. } => json!({"role": "tool", "tool_call_id": call_id, "content": text}),
        Message::Assistant { text, calls, reasoning } => {
            let mut message = json!({"role": "assistant", "content": text});
            if !calls.is_empty() {
                let call = |call: &ToolCall| {
                    let function = json!({"name": call.name, "arguments": call.arguments.to_string()});
                    let mut sent = json!({"id": call.id, "type": "function", "function": function});
                    let unsigned = || with_signatures.then(|| json!({"google": {"thought_signature": NO_SIGNATURE}}));
                    if let Some(extra) = call.extra.clone().or_else(unsigned) {
                        sent["extra_content"] = extra;
                    }
                    sent
                };
                message["tool_calls"] = calls.iter().map(call).collect();
            }
            if with_reasoning {
                message["reasoning_content"] = json!(reasoning.as_deref().unwrap_or_default());
            }
            message
        }
    }
}

/// A reply, gathered from the events of its stream.
#[derive(Default)]
struct Reply {
    reasoning: Option<String>,
    calls: Vec<PartialCall>,
    finish_reason: Option<String>,
    usage: Usage,
}

#[derive(Default)]
struct PartialCall {
    index: Option<u64>,
    id: Option<String>,
    name: String,
    arguments: String,
    extra: Option<Value>,
}

impl Reply {
    fn add(&mut self, event: Event, on_text: &mut dyn FnMut(&str)) {
        if let Some(tokens) = event.usage {
            self.usage = Usage { input_tokens: tokens.prompt_tokens, output_tokens: tokens.completion_tokens };
        }
        let Some(choice) = event.choices.into_iter().flatten().next() else { return };
        self.finish_reason = choice.finish_reason.or(self.finish_reason.take());
        let Some(piece) = choice.delta.or(choice.message) else { return };
        on_text(&piece.content.unwrap_or_default());
        if let Some(reasoning) = piece.reasoning_content.or(piece.reasoning) {
            self.reasoning.get_or_insert_default().push_str(&reasoning);
        }
        piece.tool_calls.into_iter().flatten().for_each(|piece| self.add_to_call(piece));
    }

    fn add_to_call(&mut self, CallPiece { index, id, function, extra_content }: CallPiece) {
        let id = id.filter(|id| !id.is_empty());
        let Function { name, arguments } = function.unwrap_or_default();
        let name = name.filter(|name| !name.is_empty());
        let continued = self.calls.iter().rposition(|call| match (&id, &call.id, index) {
            (Some(id), Some(known), _) => id == known && (index.is_none() || index == call.index),
            (_, _, Some(_)) => index == call.index,
            // With neither an id nor an index, only a name marks the start of a call.
            _ => name.is_none(),
        });
        let at = continued.unwrap_or_else(|| {
            self.calls.push(PartialCall { index, id, ..PartialCall::default() });
            self.calls.len() - 1
        });
        let call = &mut self.calls[at];
        call.extra = extra_content.or(call.extra.take());
        if let Some(name) = name {
            call.name = name;
        }
        match arguments {
            Value::Null => {}
            Value::String(text) => call.arguments.push_str(&text),
            whole => call.arguments = whole.to_string(),
        }
    }

    fn finish(self) -> Result<Completion, Fault> {
        let cut_off = match self.finish_reason.as_deref() {
            Some("content_filter") => return Err(Fault::Unusable("a reply stopped by its content filter".to_owned())),
            Some("insufficient_system_resource") => {
                return Err(Fault::Broken("the server ran short of resources".to_owned()));
            }
            reason => reason == Some("length"),
        };
        let read = |call: PartialCall| ToolCall {
            extra: call.extra,
            ..ToolCall::read(call.id, &call.name, Value::String(call.arguments))
        };
        let calls = self.calls.into_iter().map(read).collect();
        Ok(Completion { calls, reasoning: self.reasoning, cut_off, usage: self.usage, ..Completion::default() })
    }
}

#[derive(Deserialize)]
struct Event {
    choices: Option<Vec<Choice>>,
    usage: Option<Tokens>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Tokens {
    prompt_tokens: u64,
    completion_tokens: u64,
}

#[derive(Deserialize)]
struct Choice {
    delta: Option<Piece>,
    message: Option<Piece>,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Piece {
    content: Option<String>,
    reasoning_content: Option<String>,
    reasoning: Option<String>,
    tool_calls: Option<Vec<CallPiece>>,
}

#[derive(Deserialize)]
struct CallPiece {
    index: Option<u64>,
    id: Option<String>,
    function: Option<Function>,
    extra_content: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function {
    name: Option<String>,
    arguments: Value,
}

fn listed(http: &Http, context: &Context) -> Result<Vec<Entry>, Fault> {
    Ok(http.get(context, "models")?.json::<List>()?.data)
}

#[derive(Deserialize)]
struct List {
    data: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    id: String,
    max_model_len: Option<usize>,
}

#[derive(Deserialize)]
struct LlamaProps {
    default_generation_settings: LlamaSettings,
    #[serde(default)]
    chat_template_caps: LlamaCaps,
}

#[derive(Deserialize)]
struct LlamaSettings {
    n_ctx: usize,
}

#[derive(Default, Deserialize)]
struct LlamaCaps {
    supports_tools: Option<bool>,
    supports_tool_calls: Option<bool>,
}

#[derive(Deserialize)]
struct StudioModels {
    models: Vec<StudioModel>,
}

#[derive(Deserialize)]
struct StudioModel {
    #[serde(default)]
    loaded_instances: Vec<StudioInstance>,
}

#[derive(Deserialize)]
struct StudioInstance {
    id: String,
    config: StudioConfig,
}

#[derive(Deserialize)]
struct StudioConfig {
    context_length: usize,
}
