//! Settings for the chat model.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Secret;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Llm {
    /// The chat server's API: `ollama` or `openai`. If it is unset, kb answers without a chat model.
    pub provider: Option<String>,
    /// The chat server's URL. For `openai` it ends in `/v1`. For `ollama` the default is `OLLAMA_HOST`, or else this
    /// machine.
    pub url: Option<String>,
    /// The chat model's name on the server.
    pub model: Option<String>,
    /// The chat server's API key, which is sent as a bearer token.
    pub api_key: Option<Secret>,
    /// The maximum number of tokens in a reply.
    #[schemars(range(min = 16, max = 100_000))]
    pub max_tokens: usize,
    /// The maximum number of tokens in a reply that uses passages from the documents.
    #[schemars(range(min = 16, max = 100_000))]
    pub max_tokens_with_passages: usize,
    /// The model's context window in tokens, for the prompt and the reply together. Default: what the server reports,
    /// or else 8192 for Ollama and 128000 for others. If the server then says that a prompt is too long, kb uses the
    /// size that it names.
    #[schemars(range(min = 512, max = 10_000_000))]
    pub context_window: Option<usize>,
    /// Whether a reasoning model may think before it replies. Thinking counts towards the reply's tokens.
    pub thinking: bool,
    /// The maximum number of calls to the model at the same time. Further calls wait in a queue.
    #[schemars(range(min = 1, max = 1024))]
    pub concurrency: usize,
    /// How many seconds kb waits for one reply, including the time to load the model and any retries.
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
