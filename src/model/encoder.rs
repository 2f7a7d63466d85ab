//! An embedding model that runs in this process.

use std::sync::Arc;

use fastembed::{TextEmbedding, TokenizerFiles, UserDefinedEmbeddingModel};
use tokenizers::TruncationParams;

use super::catalog::Pooling;
use super::engine::{Graph, failed};
use super::prepared::{GRAPH, Identity, Prepared};
use super::tokenizer::{SPECIAL_TOKENS, Tokenizer};
use super::workers::{Cores, Workers};
use crate::error::Result;

/// What a worker is made with. A copy of the real one takes its place, which is quicker than parsing that again.
const EMPTY_TOKENIZER: &str = r#"{"added_tokens": [], "model": {"type": "WordLevel", "vocab": {}, "unk_token": ""}}"#;

pub struct Encoder {
    pub identity: Identity,
    pub tokenizer: Arc<Tokenizer>,
    pub cores: Arc<Cores>,
    workers: Workers<TextEmbedding>,
}

/// A worker without its tokenizer.
fn session(prepared: &Prepared, graph: &Graph, threads: usize) -> Result<TextEmbedding> {
    let tokenizer = TokenizerFiles {
        tokenizer_file: EMPTY_TOKENIZER.into(),
        config_file: b"{}".to_vec(),
        special_tokens_map_file: b"{}".to_vec(),
        tokenizer_config_file: br#"{"model_max_length": 512, "pad_token": ""}"#.to_vec(),
    };
    let model =
        UserDefinedEmbeddingModel::new(graph.nodes.clone(), tokenizer).with_pooling(match prepared.usage().pooling {
            Pooling::FirstToken => fastembed::Pooling::Cls,
            Pooling::Mean => fastembed::Pooling::Mean,
        });
    TextEmbedding::try_new_from_user_defined(model, graph.options(threads)?).map_err(|error| prepared.damaged(error))
}

fn embed(worker: &mut TextEmbedding, prefix: &str, text: &str) -> Result<Vec<f32>> {
    worker.embed([format!("{prefix}{text}")], None).map_err(failed)?.pop().ok_or_else(|| failed("no vector came back"))
}

impl Encoder {
    pub fn new(prepared: Prepared, cores: Arc<Cores>) -> Result<Self> {
        let threads = cores.threads;
        let (graph, identity) = (prepared.graph(GRAPH)?, prepared.record.identity.clone());
        // The engine keeps the weights that this session loads.
        let (tokenizer, loaded) = std::thread::scope(|scope| {
            let loading = scope.spawn(|| session(&prepared, &graph, 1).map(drop));
            (prepared.tokenizer(), loading.join())
        });
        loaded.map_err(|_| prepared.damaged("its graph is broken"))??;
        let tokenizer = Arc::new(tokenizer?);
        let (workers, threads_each) = match *tokenizer {
            // One more than ingest uses, so that a question never queues behind passages.
            Tokenizer::Library(_) => (threads + 1, 1),
            // fastembed takes only the library's form of it, of which one copy is 400 MB.
            Tokenizer::Unigram(_) => (1, threads),
        };
        let shared = tokenizer.clone();
        let workers = Workers::new(workers, move || {
            let mut worker = session(&prepared, &graph, threads_each)?;
            worker.tokenizer = match &*shared {
                Tokenizer::Library(tokenizer) => (**tokenizer).clone(),
                Tokenizer::Unigram(_) => {
                    tokenizers::Tokenizer::from_bytes(prepared.tokenizer_file()?).map_err(failed)?
                }
            };
            let limit = TruncationParams { max_length: prepared.usage().max_tokens, ..TruncationParams::default() };
            worker.tokenizer.with_padding(None).with_truncation(Some(limit)).map_err(failed)?;
            Ok(worker)
        });
        Ok(Self { identity, tokenizer, cores, workers })
    }

    pub fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        self.workers.urgently(|worker| embed(worker, &self.identity.usage.query_prefix, text))
    }

    pub fn embed_passage(&self, text: &str) -> Result<Vec<f32>> {
        self.workers.with(|worker| embed(worker, &self.identity.usage.passage_prefix, text))
    }

    /// How many tokens of a passage fit in `limit`, or in what the model reads if that is less.
    pub fn room(&self, limit: usize) -> Result<usize> {
        Ok(limit
            .min(self.identity.usage.max_tokens)
            .saturating_sub(SPECIAL_TOKENS + self.tokenizer.count(&self.identity.usage.passage_prefix)?))
    }
}
