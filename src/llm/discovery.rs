//! Finds a chat server and its wire format, and suggests a model for it.

use std::time::Duration;

use url::Url;

use super::{ChatServer, Listed};
use crate::config;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::system::net;

/// Beside Ollama's, which `OLLAMA_HOST` may move: llama.cpp's present and former one, and LM Studio's.
const USUAL_PORTS: [u16; 3] = [9931, 8080, 1234];
/// A server on this machine answers at once, so whatever does not is something else.
const PROBING_TIME: Duration = Duration::from_secs(3);
/// What the system and kb's own models need.
const RESERVED_BYTES: u64 = 3_000_000_000;
/// Models of Ollama's library that take tools, with about the size of their weights. None has been scored with kb.
const OLLAMA_MODELS: [(&str, u64); 4] = [
    ("qwen3:1.7b", 1_400_000_000),
    ("qwen3:4b", 2_500_000_000),
    ("qwen3:8b", 5_200_000_000),
    ("qwen3:14b", 9_300_000_000),
];

pub struct Found {
    /// The server's name, as a person would call it.
    pub kind: &'static str,
    pub provider: &'static str,
    pub url: String,
    pub settings: config::Llm,
    pub server: ChatServer,
    pub models: Vec<Listed>,
}

/// The servers on `ports`, or else on the usual ones. No key is sent to any.
pub fn on_this_machine(saved: &config::Llm, ports: &[u16], context: &Context) -> Vec<Found> {
    let unnamed = config::Llm { provider: Some("ollama".to_owned()), url: None, api_key: None, ..saved.clone() };
    let ollama =
        ChatServer::named_in(&unnamed).ok().flatten().filter(|_| ports.is_empty()).map(|it| it.url.to_string());
    let ports = if ports.is_empty() { &USUAL_PORTS[..] } else { ports };
    let urls = ollama.into_iter().chain(ports.iter().map(|port| format!("http://127.0.0.1:{port}")));
    let probe = |url| at(&config::Llm { url: Some(url), ..unnamed.clone() }, false, &context.within(PROBING_TIME)).ok();
    urls.filter_map(probe).collect()
}

/// The server at the settings' address, in whichever format it speaks. Some gateways list nothing and still chat,
/// so with `has_model` one that answers at all is taken for OpenAI's.
pub fn at(settings: &config::Llm, has_model: bool, context: &Context) -> Result<Found> {
    let url = settings.address()?.ok_or_else(|| Error::invalid("give the server's address"))?;
    let given = url.as_str().trim_end_matches('/');
    let root = given.trim_end_matches("/v1");
    let unlisted = |provider: &'static str, url: &str| -> Result<Found> {
        let settings =
            config::Llm { provider: Some(provider.to_owned()), url: Some(url.to_owned()), ..settings.clone() };
        let server = ChatServer::named_in(&settings)?.ok_or_else(|| Error::internal("no provider is set"))?;
        let kind = if provider == "ollama" { "Ollama" } else { "an OpenAI-compatible server" };
        Ok(Found { kind, provider, url: url.to_owned(), settings, server, models: Vec::new() })
    };
    let listed = |found: Found| -> Result<Found> { Ok(Found { models: found.server.models(context)?, ..found }) };
    let (ollama, openai) =
        (unlisted("ollama", root)?, if url.path() == "/" { format!("{root}/v1") } else { given.to_owned() });
    let offers = |path: &str| {
        let body = ollama.server.http.get(&context.within(PROBING_TIME), path);
        body.and_then(|body| body.json::<serde_json::Value>()).is_ok()
    };
    // llama.cpp has answered Ollama's list too.
    let named = [("props", "llama.cpp"), ("api/v1/models", "LM Studio")].into_iter().find(|(path, _)| offers(path));
    if named.is_none()
        && let Ok(found) = listed(ollama)
    {
        return Ok(found);
    }
    let found = listed(unlisted("openai", &openai)?)
        .or_else(|error| if has_model { unlisted("openai", &openai) } else { Err(error) })?;
    Ok(Found { kind: named.map_or(found.kind, |(_, kind)| kind), ..found })
}

/// What this process may use of the machine's memory.
pub fn memory_bytes() -> u64 {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory).min(system.total_memory())
}

impl Found {
    /// Whether Ollama would have to download `model`.
    pub fn lacks(&self, model: &str) -> bool {
        let is_it = |it: &Listed| {
            [&it.name, it.name.trim_end_matches(":latest")].iter().any(|it| it.eq_ignore_ascii_case(model))
        };
        self.provider == "ollama" && !self.models.iter().any(is_it)
    }

    /// The largest of the server's own chat models that fits, or else the largest that Ollama can download.
    /// Among a hosted service's many, the user has to choose.
    pub fn suggestion(&self, memory: u64) -> Option<String> {
        // The window takes about as much again as the weights.
        let fits = |bytes: u64| 2 * bytes + RESERVED_BYTES <= memory;
        let is_here = Url::parse(&self.url).is_ok_and(|url| net::is_loopback(&url));
        let own =
            self.models.iter().rev().filter(|it| it.chats_here && it.bytes.is_none_or(|bytes| !is_here || fits(bytes)));
        let own =
            own.filter(|_| is_here || self.provider == "ollama" || self.models.len() == 1).max_by_key(|it| it.bytes);
        let downloadable = OLLAMA_MODELS.iter().rfind(|(_, bytes)| self.provider == "ollama" && fits(*bytes));
        own.map(|it| it.name.clone()).or(downloadable.map(|(name, _)| (*name).to_owned()))
    }
}
