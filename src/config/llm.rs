//! Settings for the chat model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Secret;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Llm {
    /// The chat server's wire format: `ollama` or `openai`. Unset, the built-in planner answers.
    pub provider: Option<String>,
    /// The chat server's address. An `openai` one ends in `/v1`; `ollama` defaults to `OLLAMA_HOST`, then to this machine.
    pub url: Option<String>,
    /// The model, as the server names it.
    pub model: Option<String>,
    /// Sent as a bearer token.
    pub api_key: Option<Secret>,
    /// Most tokens in a reply.
    #[schemars(range(min = 16, max = 100_000))]
    pub max_tokens: usize,
    /// Most tokens in a reply that draws on passages.
    #[schemars(range(min = 16, max = 100_000))]
    pub max_tokens_with_passages: usize,
    /// Tokens that prompt and reply share. Default: what the server reports, else 8192 for Ollama and 128000 for others, until an overflow names the true one.
    #[schemars(range(min = 512, max = 10_000_000))]
    pub context_window: Option<usize>,
    /// Let a reasoning model think before it replies. Thinking counts towards the reply's tokens.
    pub thinking: bool,
    /// Most calls to the model at once; the rest wait in turn.
    #[schemars(range(min = 1, max = 1024))]
    pub concurrency: usize,
    /// Longest wait for one reply, including the model's loading and any retries.
    #[schemars(range(min = 1, max = 86_400))]
    pub timeout_seconds: u64,
}

impl Default for Llm {
    fn default() -> Self {
        Self {
            provider: None,
            url: None,
            model: None,
            api_key: None,
            max_tokens: 800,
            max_tokens_with_passages: 1200,
            context_window: None,
            thinking: false,
            concurrency: 2,
            timeout_seconds: 300,
        }
    }
}

impl Llm {
    pub(super) fn validate(&self) -> Result<()> {
        self.address().map(drop)
    }

    pub fn address(&self) -> Result<Option<Url>> {
        self.url.as_deref().map(|url| server_address("llm", url)).transpose()
    }
}

/// The `url` of a section of the settings, parsed. The errors never repeat it, as a mistaken one may hold a key.
pub(super) fn server_address(section: &str, text: &str) -> Result<Url> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
        Error::invalid(format!("{section}.url must start with http:// or https://, as in http://127.0.0.1:1234/v1"))
    })?;
    if !url.username().is_empty() || url.password().is_some() || url.query().is_some() {
        return Err(Error::invalid(format!(
            "{section}.url takes no user name, password or query; put the key in {section}.api_key"
        )));
    }
    Ok(url)
}
