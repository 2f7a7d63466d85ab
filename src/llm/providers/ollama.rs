//! Ollama's native API.

use std::sync::atomic::{AtomicBool, Ordering};

use serde::Deserialize;
use serde_json::{Map, Value, json};
use url::Url;

use super::{Capabilities, Chat, Listed, Provider, Pulled, if_offered};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::llm::fault::{Fault, Refusal};
use crate::llm::http::{self, Body, Http};
use crate::llm::{Completion, Message, ToolCall, Usage};

const PORT: u16 = 11434;

pub fn provider() -> Box<dyn Provider> {
    Box::<Ollama>::default()
}

#[derive(Default)]
struct Ollama {
    cannot_think: AtomicBool,
    refuses_schemas: AtomicBool,
}

impl Provider for Ollama {
    fn default_url(&self) -> Result<Url> {
        host_url(&std::env::var("OLLAMA_HOST").unwrap_or_default())
            .ok_or_else(|| Error::invalid("OLLAMA_HOST is not an address; correct it, or set llm.url"))
    }

    /// Ollama sets memory aside for all that it is asked for.
    fn usual_window(&self) -> usize {
        8192
    }

    fn models(&self, http: &Http, context: &Context) -> Result<Vec<Listed>, Fault> {
        let listed = |Tag { name, size, capabilities, remote_host, .. }| {
            let chats = capabilities.map_or(!name.contains("embed"), |able| able.iter().any(|it| it == "completion"));
            Listed { name, bytes: size, chats_here: chats && remote_host.is_none() }
        };
        Ok(tags(http, context)?.into_iter().map(listed).collect())
    }

    fn pull(&self, http: &Http, context: &Context, model: &str, observe: &mut dyn FnMut(Pulled)) -> Result<(), Fault> {
        let mut lines = http.post(context, "api/pull", &json!({"model": model, "stream": true}))?;
        while let Some(line) = lines.line()? {
            match Some(line).filter(|line| !line.is_empty()).map(|line| http::parse(&line)).transpose()? {
                Some(Pulling { status, .. }) if status == "success" => return Ok(()),
                Some(Pulling { completed, total, .. }) if total > 0 => observe(Pulled { received: completed, total }),
                _ => {}
            }
        }
        Err(Fault::Broken("it ended before the download was done".to_owned()))
    }

    fn capabilities(&self, http: &Http, context: &Context, model: &str) -> Result<Capabilities, Fault> {
        let listed = if_offered(tags(http, context))?.unwrap_or_default();
        let is_model = |tag: &Tag| {
            [&tag.name, tag.name.trim_end_matches(":latest")].iter().any(|name| name.eq_ignore_ascii_case(model))
        };
        let Some(mut tag) = listed.into_iter().find(is_model) else { return Ok(Capabilities::default()) };
        // The list may lack what is given for one model at a time.
        let has_tools =
            |tag: &Tag| tag.capabilities.as_ref().is_some_and(|able| able.iter().any(|each| each == "tools"));
        if (tag.details.context_length.is_none() || !has_tools(&tag))
            && let Some(shown) =
                if_offered(http.post(context, "api/show", &json!({"model": model})).and_then(Body::json::<Shown>))?
        {
            let length = shown.model_info.iter().find(|(key, _)| key.ends_with(".context_length"));
            tag.details.context_length =
                length.and_then(|(_, length)| length.as_u64()?.try_into().ok()).or(tag.details.context_length);
            tag.capabilities = shown.capabilities.or(tag.capabilities);
        }
        Ok(Capabilities {
            window: None,
            longest_window: tag.details.context_length,
            lacks_tools: tag.capabilities.is_some() && !has_tools(&tag),
            remote_host: tag.remote_host,
        })
    }

    fn chat(
        &self,
        http: &Http,
        context: &Context,
        chat: &Chat,
        on_text: &mut dyn FnMut(&str),
    ) -> Result<Completion, Fault> {
        let mut body = chat.body(message);
        body["think"] = json!(chat.thinking && !self.cannot_think.load(Ordering::Relaxed));
        body["options"] = json!({"temperature": 0, "num_ctx": chat.window, "num_predict": chat.max_tokens});
        // Left on, these two drop the start of a long prompt without a word.
        body["truncate"] = json!(false);
        body["shift"] = json!(false);
        if let Some(schema) = chat.schema.filter(|_| !self.refuses_schemas.load(Ordering::Relaxed)) {
            body["format"] = schema.clone();
        }

        let mut lines = http.post(context, "api/chat", &body)?;
        let mut completion = Completion::default();
        while let Some(line) = lines.line()? {
            if line.is_empty() {
                continue;
            }
            let Line { message, done, done_reason, prompt_eval_count, eval_count } = http::parse(&line)?;
            on_text(&message.content.unwrap_or_default());
            if let Some(thinking) = message.thinking {
                completion.reasoning.get_or_insert_default().push_str(&thinking);
            }
            let calls = message.tool_calls.into_iter().flatten();
            completion
                .calls
                .extend(calls.map(|call| ToolCall::read(call.id, &call.function.name, call.function.arguments)));
            if done {
                completion.cut_off = done_reason.as_deref() == Some("length");
                completion.usage = Usage { input_tokens: prompt_eval_count, output_tokens: eval_count };
                return Ok(completion);
            }
        }
        Err(Fault::Broken("it ended before the model was done".to_owned()))
    }

    fn adapt(&self, refusal: &Refusal) -> bool {
        [("does not support thinking", &self.cannot_think), ("format", &self.refuses_schemas)]
            .into_iter()
            .any(|(words, quirk)| refusal.mentions(words) && !quirk.swap(true, Ordering::Relaxed))
    }

    fn how_to_get(&self, model: &str) -> String {
        format!("run `ollama pull {model}`")
    }
}

/// Reads `OLLAMA_HOST` as Ollama does: scheme, host and port may each be missing.
fn host_url(variable: &str) -> Option<Url> {
    let text = variable.trim().trim_matches(['"', '\'']);
    let mut url = if text.contains("://") {
        Url::parse(text).ok()?
    } else {
        let (authority, path) = text.split_once('/').unwrap_or((text, ""));
        let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
            Some((host, port)) => (host, port.parse().ok()?),
            None => (authority, PORT),
        };
        let host = if host.is_empty() { "127.0.0.1" } else { host };
        Url::parse(&format!("http://{host}:{port}/{path}")).ok()?
    };
    // The same variable tells the server where to listen, and "everywhere" is no place to call.
    if matches!(url.host_str()?, "0.0.0.0" | "[::]") {
        url.set_host(Some("127.0.0.1")).ok()?;
    }
    Some(url)
}

fn tags(http: &Http, context: &Context) -> Result<Vec<Tag>, Fault> {
    Ok(http.get(context, "api/tags")?.json::<Tags>()?.models)
}

fn message(message: &Message) -> Value {
    match message {
        Message::System(text) => json!({"role": "system", "content": text}),
        Message::User(text) => json!({"role": "user", "content": text}),
        Message::Result { call_id, tool, text } => {
            json!({"role": "tool", "content": text, "tool_name": tool, "tool_call_id": call_id})
        }
        Message::Assistant { text, calls, reasoning } => {
            let mut message = json!({"role": "assistant", "content": text});
            if !calls.is_empty() {
                let call = |call: &ToolCall| json!({"id": call.id, "function": {"name": call.name, "arguments": call.arguments}});
                message["tool_calls"] = calls.iter().map(call).collect();
                if let Some(reasoning) = reasoning {
                    message["thinking"] = json!(reasoning);
                }
            }
            message
        }
    }
}

#[derive(Deserialize)]
struct Tags {
    models: Vec<Tag>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    size: Option<u64>,
    #[serde(default)]
    details: Details,
    capabilities: Option<Vec<String>>,
    remote_host: Option<String>,
}

#[derive(Default, Deserialize)]
struct Details {
    context_length: Option<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Pulling {
    status: String,
    completed: u64,
    total: u64,
}

#[derive(Deserialize)]
struct Shown {
    capabilities: Option<Vec<String>>,
    #[serde(default)]
    model_info: Map<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line {
    message: Piece,
    done: bool,
    done_reason: Option<String>,
    prompt_eval_count: u64,
    eval_count: u64,
}

#[derive(Default, Deserialize)]
struct Piece {
    content: Option<String>,
    thinking: Option<String>,
    tool_calls: Option<Vec<Call>>,
}

#[derive(Deserialize)]
struct Call {
    id: Option<String>,
    function: Function,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Function {
    name: String,
    arguments: Value,
}

#[cfg(test)]
mod tests {
    use super::host_url;

    #[test]
    fn ollama_host_may_lack_any_part() {
        for (variable, url) in [
            ("", "http://127.0.0.1:11434/"),
            ("0.0.0.0", "http://127.0.0.1:11434/"),
            (":8000", "http://127.0.0.1:8000/"),
            ("box", "http://box:11434/"),
            ("box:80/ollama", "http://box/ollama"),
            ("[::1]", "http://[::1]:11434/"),
            ("https://box", "https://box/"),
        ] {
            assert_eq!(host_url(variable).unwrap().as_str(), url);
        }
        assert_eq!(host_url("box:port"), None);
    }
}
