//! Learns from its own files what the catalog would say of a model.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::catalog::{Family, Pooling, Usage, WeightsFile};
use super::files::{self, CHECKPOINT, CONFIG};
use super::name::ModelName;
use crate::error::{Error, ErrorKind, Result};
use crate::text::language::is_han;

const MODULES: &str = "modules.json";
const USUAL_POOLING: &str = "1_Pooling/config.json";
const PROMPTS: &str = "config_sentence_transformers.json";
const LENGTH: &str = "sentence_bert_config.json";
const ONNX_FILES: [&str; 2] = ["onnx/model.onnx", "model.onnx"];

/// Attention's cost grows with the square of the length, and no passage is this long.
pub const MAX_TOKENS: usize = 1024;
const USUAL_MAX_TOKENS: usize = 512;
/// An English vocabulary holds a few hundred Chinese characters; one made to read them, thousands.
const HAN_IN_A_WIDE_VOCABULARY: usize = 3000;

/// A model's files, in a folder or on the hub.
pub struct Published<'a> {
    pub name: &'a ModelName,
    /// Gives the place of a file on this machine, and fails as `NotFound` if the model has none.
    pub fetch: &'a dyn Fn(&str) -> Result<PathBuf>,
}

#[derive(Deserialize)]
pub struct Config {
    model_type: Option<String>,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
    max_position_embeddings: Option<usize>,
    #[serde(alias = "dim", alias = "d_model")]
    pub hidden_size: Option<usize>,
}

impl Config {
    /// How many tokens the architecture takes.
    fn positions(&self) -> usize {
        let stated = self.max_position_embeddings.unwrap_or(USUAL_MAX_TOKENS);
        // RoBERTa and its kin state two positions that no token takes.
        if stated == USUAL_MAX_TOKENS + 2 { USUAL_MAX_TOKENS } else { stated.min(MAX_TOKENS) }
    }

    /// Or else what it has that kb does not compile.
    fn family(&self) -> Result<Family, String> {
        let family = match self.model_type.as_deref().unwrap_or("not given") {
            "bert" => Family::Bert,
            "xlm-roberta" => Family::XlmRoberta,
            "modernbert" => return Ok(Family::ModernBert),
            other => return Err(format!("its model_type is {other}")),
        };
        match (self.hidden_act.as_deref(), self.position_embedding_type.as_deref()) {
            (Some(other), _) if other != "gelu" => Err(format!("its hidden_act is {other}")),
            (_, Some(other)) if other != "absolute" => Err(format!("its position_embedding_type is {other}")),
            _ => Ok(family),
        }
    }
}

impl Published<'_> {
    pub fn config(&self) -> Result<Config> {
        files::read_json(&(self.fetch)(CONFIG)?)
    }

    /// Brings the checkpoint, or the ONNX file where there is nothing to compile.
    pub fn weights_file(&self, config: &Config) -> Result<WeightsFile> {
        let family = config.family();
        if let Ok(family) = family
            && self.optional(CHECKPOINT)?.is_some()
        {
            return Ok(WeightsFile::Checkpoint(family));
        }
        for file in ONNX_FILES {
            if self.optional(file)?.is_some() {
                return Ok(WeightsFile::Onnx(file));
            }
        }
        Err(match family {
            Ok(_) => Error::not_found(format!("it has neither {CHECKPOINT} nor {}", ONNX_FILES[0])),
            Err(reason) => {
                self.refusal(format!("{reason}, which kb does not compile, and it has no {}", ONNX_FILES[0]))
            }
        })
    }

    /// `multilingual` is left for [`is_multilingual`], as the tokenizer is large and comes later.
    pub fn usage(&self, config: &Config) -> Result<Usage> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Prompts {
            prompts: HashMap<String, String>,
        }
        #[derive(Deserialize)]
        struct Length {
            max_seq_length: Option<usize>,
        }
        let Prompts { prompts } = self.optional_json(PROMPTS)?.unwrap_or_default();
        // The E5 family states its prefixes only in prose.
        let short_name = self.name.as_str().rsplit(['/', '\\']).next().unwrap_or_default();
        let is_e5 = short_name.split('-').any(|part| part == "e5");
        let prefix = |keys: &[&str]| {
            let stated = keys.iter().filter_map(|&key| prompts.get(key)).find(|prompt| !prompt.is_empty());
            stated.cloned().unwrap_or_else(|| if is_e5 { format!("{}: ", keys[0]) } else { String::new() })
        };
        let (query_prefix, passage_prefix) = (prefix(&["query"]), prefix(&["passage", "document"]));
        let has_prefix = !(query_prefix.is_empty() && passage_prefix.is_empty());
        let stated = self.optional_json(LENGTH)?.and_then(|length: Length| length.max_seq_length);
        Ok(Usage {
            pooling: self.pooling(has_prefix)?,
            query_prefix: query_prefix.into(),
            passage_prefix: passage_prefix.into(),
            max_tokens: stated.unwrap_or(usize::MAX).min(config.positions()),
            multilingual: false,
        })
    }

    fn pooling(&self, has_prefix: bool) -> Result<Pooling> {
        #[derive(Deserialize)]
        struct Module {
            path: String,
            r#type: String,
        }
        let mut listed = None;
        for Module { path, r#type } in self.optional_json::<Vec<Module>>(MODULES)?.unwrap_or_default() {
            let is_plain_name = path.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
            match r#type.rsplit('.').next().unwrap_or_default() {
                "Transformer" | "Normalize" => {}
                "Pooling" if is_plain_name && !path.is_empty() => listed = Some(format!("{path}/{CONFIG}")),
                other => return Err(self.refusal(format!("kb does not run the {other} module in its {MODULES}"))),
            }
        }
        let stated = self.optional_json::<PoolingFile>(listed.as_deref().unwrap_or(USUAL_POOLING))?;
        let Some(stated) = stated else {
            if let Some(file) = listed {
                return Err(
                    self.refusal(format!("its {MODULES} says that {file} gives its pooling, and that is missing"))
                );
            }
            tracing::warn!("{} has no {USUAL_POOLING}, so its vector is taken to be the mean of its tokens", self.name);
            return Ok(Pooling::Mean);
        };
        match stated.modes().join(" and ").as_str() {
            "cls" | "cls_token" => Ok(Pooling::FirstToken),
            "mean" | "mean_tokens" if has_prefix && stated.include_prompt == Some(false) => {
                Err(self.refusal("its pooling has include_prompt false, and kb's mean is of all tokens"))
            }
            "mean" | "mean_tokens" => Ok(Pooling::Mean),
            other => Err(self.refusal(format!("its pooling is {other:?}, and kb has only mean and cls"))),
        }
    }

    fn optional(&self, file: &str) -> Result<Option<PathBuf>> {
        match (self.fetch)(file) {
            Err(error) if error.kind == ErrorKind::NotFound => Ok(None),
            other => other.map(Some),
        }
    }

    fn optional_json<T: DeserializeOwned>(&self, file: &str) -> Result<Option<T>> {
        self.optional(file)?.map(|path| files::read_json(&path)).transpose()
    }

    fn refusal(&self, reason: impl std::fmt::Display) -> Error {
        Error::invalid(format!("cannot use {}: {reason}; choose another embedding.model", self.name))
    }
}

#[derive(Deserialize)]
struct PoolingFile {
    /// Written by sentence-transformers 5.4 and later, in place of a flag for each mode.
    pooling_mode: Option<Modes>,
    include_prompt: Option<bool>,
    #[serde(flatten)]
    flags: std::collections::BTreeMap<String, serde_json::Value>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Modes {
    One(String),
    Joined(Vec<String>),
}

impl PoolingFile {
    fn modes(&self) -> Vec<&str> {
        let raised = self.flags.iter().filter(|(_, value)| value.as_bool() == Some(true));
        match &self.pooling_mode {
            Some(Modes::One(mode)) => vec![mode],
            Some(Modes::Joined(modes)) => modes.iter().map(String::as_str).collect(),
            None => raised.filter_map(|(flag, _)| flag.strip_prefix("pooling_mode_")).collect(),
        }
    }
}

/// Judged by the text of its `tokenizer.json`. A vocabulary of bytes spells no character out, and tells by its size.
pub fn is_multilingual(tokenizer: &str, vocabulary_size: usize) -> bool {
    const WIDE_VOCABULARY: usize = 100_000;
    vocabulary_size > WIDE_VOCABULARY || tokenizer.chars().filter(|&c| is_han(c)).count() > HAN_IN_A_WIDE_VOCABULARY
}
