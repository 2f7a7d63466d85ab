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
    /// The embedding model: `auto`, `english`, `english-best`, `multilingual`, the Hugging Face name of a BERT,
    /// ModernBERT or ONNX model, or a folder that holds one. With `embedding.url`, give the model's name on that
    /// server.
    pub model: String,
    /// The URL of an OpenAI-compatible embeddings server, to use instead of the built-in engine. It ends in `/v1`.
    pub url: Option<String>,
    /// The embeddings server's API key, which is sent as a bearer token.
    pub api_key: Option<Secret>,
    /// The maximum number of requests that an ingest sends to the embeddings server at the same time.
    #[schemars(range(min = 1, max = 64))]
    pub concurrency: usize,
    /// The maximum number of tokens in a passage, including its headings. Default: 256, or 128 for Chinese, or the
    /// model's own limit if that is lower.
    #[schemars(range(min = 32, max = 512))]
    pub chunk_tokens: Option<usize>,
    /// How many passages are embedded at once. Default: one per core, up to 8.
    #[schemars(range(min = 1, max = 256))]
    pub threads: Option<usize>,
    /// The folder where models are stored, such as one from `kb models fetch --to`. Default: the Hugging Face cache.
    pub models_dir: Option<PathBuf>,
    /// A folder with your own PaddleOCR models, to use instead of the built-in ones. It holds `det/inference.onnx`,
    /// `rec/inference.onnx` and `rec/inference.yml`.
    pub ocr_dir: Option<PathBuf>,
    /// The path of an ONNX Runtime library (1.24 or later) to use instead of the built-in engine. Default:
    /// `ORT_DYLIB_PATH`.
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
    /// An answer whose evidence scores below this has the status `not_found`. `kb eval questions` suggests a value for
    /// your documents.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub refusal_threshold: f64,
    /// Whether kb runs the judge, a local model that checks whether an English quote answers the question.
    pub judge: bool,
    /// The size of the judge. `large` downloads 3.1 GB and needs 1.5 GB of memory. `base` downloads 1 GB, needs half
    /// the memory, and gives fewer clear answers.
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
