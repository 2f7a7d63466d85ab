//! Reads a model folder as it is published: the architecture, the weights and how to use them.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::shelf::Role;
use crate::digest;
use crate::error::{Error, Result};
use crate::language::is_han;

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";
pub const POOLING: &str = "1_Pooling/config.json";
pub const PROMPTS: &str = "config_sentence_transformers.json";

/// An English vocabulary holds a few hundred Chinese characters; one made to read them, thousands.
const HAN_IN_A_WIDE_VOCABULARY: usize = 3000;
/// The multilingual reranker's family, which differs from BERT only in its positions and its names.
const XLM_ROBERTA: &str = "xlm-roberta";

#[derive(Deserialize)]
pub struct Architecture {
    pub hidden_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    pub max_position_embeddings: usize,
    pub layer_norm_eps: f32,
    model_type: String,
}

impl Architecture {
    pub fn read(folder: &Path, model: &str, role: Role) -> Result<Self> {
        #[derive(Deserialize)]
        struct Family {
            model_type: Option<String>,
            hidden_act: Option<String>,
            position_embedding_type: Option<String>,
        }
        let Family { model_type, hidden_act, position_embedding_type } = read_json(&folder.join(CONFIG))?;
        let model_type = model_type.as_deref().unwrap_or("not given");
        for (what, found, supported) in [
            (
                "model_type",
                model_type,
                if role == Role::Reranking && model_type == XLM_ROBERTA { XLM_ROBERTA } else { "bert" },
            ),
            ("hidden_act", hidden_act.as_deref().unwrap_or("gelu"), "gelu"),
            ("position_embedding_type", position_embedding_type.as_deref().unwrap_or("absolute"), "absolute"),
        ] {
            if found != supported {
                return Err(Error::invalid(format!(
                    "cannot use {model}: its {what} is {found}, and kb runs only {supported}; choose another embedding.model"
                )));
            }
        }
        read_json(&folder.join(CONFIG))
    }

    /// The row of the position table that the first token takes.
    pub fn first_position(&self) -> usize {
        if self.model_type == XLM_ROBERTA { 2 } else { 0 }
    }

    /// The names of the two layers that turn the first token into a score.
    pub fn scoring_layers(&self) -> [&'static str; 2] {
        if self.model_type == XLM_ROBERTA {
            ["classifier.dense", "classifier.out_proj"]
        } else {
            ["pooler.dense", "classifier"]
        }
    }
}

/// All that running a compiled model needs to know.
#[derive(Clone, Serialize, Deserialize)]
pub struct Usage {
    /// Equal exactly when vectors can be compared.
    pub fingerprint: String,
    pub dimension: usize,
    pub max_tokens: usize,
    pub pools_first_token: bool,
    pub query_prefix: String,
    pub passage_prefix: String,
    pub multilingual: bool,
    /// Equal for models that turn text into the same tokens.
    pub vocabulary: String,
}

impl Usage {
    pub fn read(folder: &Path, model: &str, architecture: &Architecture, fingerprint: String) -> Result<Self> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Pooling {
            pooling_mode_cls_token: bool,
        }
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Prompts {
            prompts: HashMap<String, String>,
        }
        let pooling: Pooling = read_json_if_there(&folder.join(POOLING))?;
        let Prompts { prompts } = read_json_if_there(&folder.join(PROMPTS))?;
        // The E5 family states its prefixes only in prose.
        let is_e5 = model.rsplit(['/', '\\']).next().is_some_and(|name| name.split('-').any(|part| part == "e5"));
        let prefix = |keys: &[&str]| {
            let stated = keys.iter().filter_map(|&key| prompts.get(key)).find(|prompt| !prompt.is_empty());
            stated.cloned().unwrap_or_else(|| if is_e5 { format!("{}: ", keys[0]) } else { String::new() })
        };
        let mut tokenizer: BTreeMap<String, serde_json::Value> = read_json(&folder.join(TOKENIZER))?;
        tokenizer.retain(|part, _| part != "padding" && part != "truncation");
        tokenizer.values_mut().for_each(serde_json::Value::sort_all_objects);
        let vocabulary = serde_json::to_string(&tokenizer)?;
        Ok(Self {
            fingerprint,
            dimension: architecture.hidden_size,
            max_tokens: architecture.max_position_embeddings - architecture.first_position(),
            pools_first_token: pooling.pooling_mode_cls_token,
            query_prefix: prefix(&["query"]),
            passage_prefix: prefix(&["passage", "document"]),
            multilingual: vocabulary.chars().filter(|&c| is_han(c)).count() > HAN_IN_A_WIDE_VOCABULARY,
            vocabulary: hex::encode(digest::hash(&[vocabulary.as_bytes()])),
        })
    }
}

pub struct Weights<'a>(SafeTensors<'a>);

/// A tensor of one or two dimensions, decoded a row at a time to spare memory.
pub struct Matrix<'a> {
    pub rows: usize,
    pub columns: usize,
    bytes: &'a [u8],
    width: usize,
    decode: fn(&[u8]) -> f32,
}

impl<'a> Weights<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        SafeTensors::deserialize(bytes)
            .map(Self)
            .map_err(|error| Error::unavailable(format!("{WEIGHTS} is damaged ({error})")))
    }

    pub fn matrix(&self, name: &str) -> Result<Matrix<'a>> {
        let unusable = || Error::invalid(format!("{WEIGHTS} has no usable {name}; choose another embedding.model"));
        let tensor = ["", "bert.", "roberta."].iter().find_map(|prefix| self.0.tensor(&format!("{prefix}{name}")).ok());
        let tensor = tensor.ok_or_else(unusable)?;
        let (width, decode): (usize, fn(&[u8]) -> f32) = match tensor.dtype() {
            Dtype::F32 => (4, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]])),
            Dtype::F16 => (2, |b| half::f16::from_le_bytes([b[0], b[1]]).to_f32()),
            Dtype::BF16 => (2, |b| half::bf16::from_le_bytes([b[0], b[1]]).to_f32()),
            _ => return Err(unusable()),
        };
        let (rows, columns) = match *tensor.shape() {
            [columns] => (1, columns),
            [rows, columns] => (rows, columns),
            _ => return Err(unusable()),
        };
        Ok(Matrix { rows, columns, bytes: tensor.data(), width, decode })
    }
}

impl Matrix<'_> {
    pub fn row(&self, row: usize) -> Vec<f32> {
        let length = self.columns * self.width;
        self.bytes[row * length..][..length].chunks_exact(self.width).map(self.decode).collect()
    }

    pub fn values(&self) -> Vec<f32> {
        self.bytes.chunks_exact(self.width).map(self.decode).collect()
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| Error::unavailable(Error::io("read", path, error)))
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_slice(&read(path)?)
        .map_err(|error| Error::unavailable(format!("{} is damaged ({error})", path.display())))
}

fn read_json_if_there<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    if path.exists() { read_json(path) } else { Ok(T::default()) }
}
