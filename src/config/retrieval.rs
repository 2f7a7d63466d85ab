//! Settings of embedding and search.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Secret;
use super::llm::server_address;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Embedding {
    /// `auto`, `english`, `english-best`, `multilingual`, the hub name of a BERT, ModernBERT or ONNX model, or a folder that holds one. With `embedding.url`, the model as the server names it.
    pub model: String,
    /// The address of an OpenAI-compatible server that embeds in place of the built-in engine. It ends in `/v1`.
    pub url: Option<String>,
    /// Sent to that server as a bearer token.
    pub api_key: Option<Secret>,
    /// Most requests that an ingest has in flight to that server.
    #[schemars(range(min = 1, max = 64))]
    pub concurrency: usize,
    /// The most tokens in a passage, headings included. Default: 256, and 128 in Chinese, or less if the model reads less.
    #[schemars(range(min = 32, max = 512))]
    pub chunk_tokens: Option<usize>,
    /// How many passages are embedded at once. Default: one per core, up to 8.
    #[schemars(range(min = 1, max = 256))]
    pub threads: Option<usize>,
    /// Where models are kept, such as a folder from `kb models fetch --to`. Default: the Hugging Face cache.
    pub models_dir: Option<PathBuf>,
    /// A folder with PaddleOCR models of your own, to use in place of the built-in ones: `det/inference.onnx`, `rec/inference.onnx` and `rec/inference.yml`.
    pub ocr_dir: Option<PathBuf>,
    /// The path of an ONNX Runtime library (1.24 or later) to use in place of the built-in engine. Default: `ORT_DYLIB_PATH`.
    pub onnx_runtime: Option<PathBuf>,
}

impl Default for Embedding {
    fn default() -> Self {
        Self {
            model: "auto".to_owned(),
            url: None,
            api_key: None,
            concurrency: 4,
            chunk_tokens: None,
            threads: None,
            models_dir: None,
            ocr_dir: None,
            onnx_runtime: None,
        }
    }
}

impl Embedding {
    pub(super) fn validate(&self) -> Result<()> {
        self.address()?;
        self.check_model("embedding.model", &self.model)
    }

    pub fn address(&self) -> Result<Option<Url>> {
        self.url.as_deref().map(|url| server_address("embedding", url)).transpose()
    }

    /// `called` is the setting or flag that gave `model`.
    pub fn check_model(&self, called: &str, model: &str) -> Result<()> {
        let known = matches!(model, "auto" | "english" | "english-best" | "multilingual");
        if self.url.is_some() || known || is_hub_name(model) || std::path::Path::new(model).is_dir() {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "{called} is {model:?}; use auto, english, english-best, multilingual, a hub name such as intfloat/e5-small-v2, or an existing folder; a server's model needs embedding.url"
        )))
    }
}

fn is_hub_name(name: &str) -> bool {
    let plain = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'))
    };
    name.split_once('/').is_some_and(|(owner, model)| plain(owner) && plain(model))
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Search {
    /// Evidence weaker than this gives `not_found`. `kb eval questions` suggests a value for your documents.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub refusal_threshold: f64,
    /// Whether a further model, the judge, checks that an English quote answers the question.
    pub judge: bool,
    /// Which judge. `large` downloads 3.1 GB and needs 1.5 GB of memory. `base` downloads 1 GB, needs half the memory, and gives fewer clear answers.
    pub judge_model: JudgeModel,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum JudgeModel {
    Base,
    Large,
}

impl Default for Search {
    fn default() -> Self {
        Self { refusal_threshold: 0.6, judge: true, judge_model: JudgeModel::Large }
    }
}
