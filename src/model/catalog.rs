//! What kb knows of models. One of a family that it compiles, or with an ONNX file, is one more entry.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Embedding,
    Reranking,
    Judging,
}

/// An architecture that kb compiles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Family {
    Bert,
    /// Differs from BERT only in its positions and its names.
    XlmRoberta,
    ModernBert,
    T5,
}

/// The published file that holds a model's weights.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WeightsFile {
    Checkpoint(Family),
    /// Run as it is.
    Onnx(&'static str),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pooling {
    Mean,
    FirstToken,
}

/// How a model is meant to be used.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub pooling: Pooling,
    pub query_prefix: Cow<'static, str>,
    pub passage_prefix: Cow<'static, str>,
    pub max_tokens: usize,
    pub multilingual: bool,
}

pub struct Entry {
    pub name: &'static str,
    /// What `embedding.model` may call it.
    pub short_name: Option<&'static str>,
    pub role: Role,
    pub weights_file: WeightsFile,
    pub usage: Usage,
    pub megabytes: u64,
    pub licence: &'static str,
    /// The model that has taken over its short name.
    pub successor: Option<&'static Entry>,
}

/// Returns the usage of a model that takes no prefixes.
const fn usage(pooling: Pooling, max_tokens: usize, multilingual: bool) -> Usage {
    Usage { pooling, query_prefix: Cow::Borrowed(""), passage_prefix: Cow::Borrowed(""), max_tokens, multilingual }
}

pub static ENGLISH: Entry = Entry {
    name: "sentence-transformers/all-MiniLM-L6-v2",
    short_name: Some("english"),
    role: Role::Embedding,
    weights_file: WeightsFile::Checkpoint(Family::Bert),
    usage: usage(Pooling::Mean, 512, false),
    megabytes: 91,
    licence: "Apache-2.0",
    successor: None,
};

static ENGLISH_BEST: Entry = Entry {
    name: "ibm-granite/granite-embedding-small-english-r2",
    short_name: Some("english-best"),
    role: Role::Embedding,
    weights_file: WeightsFile::Checkpoint(Family::ModernBert),
    usage: usage(Pooling::FirstToken, 1024, false),
    megabytes: 99,
    licence: "Apache-2.0",
    successor: None,
};

pub static MULTILINGUAL: Entry = Entry {
    name: "ibm-granite/granite-embedding-97m-multilingual-r2",
    short_name: Some("multilingual"),
    role: Role::Embedding,
    weights_file: WeightsFile::Checkpoint(Family::ModernBert),
    usage: usage(Pooling::FirstToken, 1024, true),
    megabytes: 220,
    licence: "Apache-2.0",
    successor: None,
};

pub static PARAPHRASE_MULTILINGUAL: Entry = Entry {
    name: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    short_name: None,
    role: Role::Embedding,
    weights_file: WeightsFile::Checkpoint(Family::Bert),
    usage: usage(Pooling::Mean, 128, true),
    megabytes: 480,
    licence: "Apache-2.0",
    successor: Some(&MULTILINGUAL),
};

pub static ENGLISH_RERANKER: Entry = Entry {
    name: "cross-encoder/ms-marco-MiniLM-L6-v2",
    short_name: None,
    role: Role::Reranking,
    weights_file: WeightsFile::Checkpoint(Family::Bert),
    usage: usage(Pooling::FirstToken, 512, false),
    megabytes: 92,
    licence: "Apache-2.0",
    successor: None,
};

pub static MULTILINGUAL_RERANKER: Entry = Entry {
    name: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    short_name: None,
    role: Role::Reranking,
    weights_file: WeightsFile::Checkpoint(Family::XlmRoberta),
    usage: usage(Pooling::FirstToken, 512, true),
    megabytes: 488,
    licence: "Apache-2.0",
    successor: None,
};

pub static BASE_JUDGE: Entry = Entry {
    name: "google/flan-t5-base",
    short_name: None,
    role: Role::Judging,
    weights_file: WeightsFile::Checkpoint(Family::T5),
    usage: usage(Pooling::Mean, 512, false),
    megabytes: 993,
    licence: "Apache-2.0",
    successor: None,
};

pub static LARGE_JUDGE: Entry = Entry {
    name: "google/flan-t5-large",
    short_name: None,
    role: Role::Judging,
    weights_file: WeightsFile::Checkpoint(Family::T5),
    usage: usage(Pooling::Mean, 512, false),
    megabytes: 3135,
    licence: "Apache-2.0",
    successor: None,
};

pub static ALL: [&Entry; 8] = [
    &ENGLISH,
    &ENGLISH_BEST,
    &MULTILINGUAL,
    &PARAPHRASE_MULTILINGUAL,
    &ENGLISH_RERANKER,
    &MULTILINGUAL_RERANKER,
    &BASE_JUDGE,
    &LARGE_JUDGE,
];
