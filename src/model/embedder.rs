//! Text to vectors, and the token counts that size passages.

use std::collections::VecDeque;
use std::sync::Arc;

use fastembed::{TextEmbedding, TokenizerFiles, UserDefinedEmbeddingModel};
use parking_lot::Mutex;
use tokenizers::TruncationParams;

use super::catalog::Pooling;
use super::engine::{Graph, failed};
use super::name::ModelName;
use super::prepared::{GRAPH, Identity, Prepared};
use super::tokenizer::{SPECIAL_TOKENS, Tokenizer};
use super::workers::Workers;
use crate::error::Result;

/// One question is embedded for its intent and again for its search.
const REMEMBERED_QUERIES: usize = 8;
/// What a worker is made with. A copy of the real one takes its place, which is quicker than parsing that again.
const EMPTY_TOKENIZER: &str = r#"{"added_tokens": [], "model": {"type": "WordLevel", "vocab": {}, "unk_token": ""}}"#;

pub struct Embedder {
    name: ModelName,
    identity: Identity,
    tokenizer: Arc<Tokenizer>,
    workers: Workers<TextEmbedding>,
    recent: Mutex<VecDeque<(String, Vec<f32>)>>,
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

impl Embedder {
    pub(super) fn new(name: ModelName, prepared: Prepared, threads: usize) -> Result<Self> {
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
        Ok(Self { name, identity, tokenizer, workers, recent: Mutex::default() })
    }

    pub fn name(&self) -> &ModelName {
        &self.name
    }

    pub fn fingerprint(&self) -> &str {
        &self.identity.fingerprint
    }

    pub(super) fn continues(&self, fingerprint: &str) -> bool {
        self.identity.continues(fingerprint)
    }

    pub fn dimension(&self) -> usize {
        self.identity.dimension
    }

    pub fn is_multilingual(&self) -> bool {
        self.identity.usage.multilingual
    }

    /// A vector of unit length.
    pub fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        if let Some((_, vector)) = self.recent.lock().iter().find(|(known, _)| known == text) {
            return Ok(vector.clone());
        }
        let vector = self.embed(&self.identity.usage.query_prefix, text)?;
        let mut recent = self.recent.lock();
        recent.truncate(REMEMBERED_QUERIES - 1);
        recent.push_front((text.to_owned(), vector.clone()));
        Ok(vector)
    }

    pub fn embed_passage(&self, text: &str) -> Result<Vec<f32>> {
        self.embed(&self.identity.usage.passage_prefix, text)
    }

    fn embed(&self, prefix: &str, text: &str) -> Result<Vec<f32>> {
        let mut vectors =
            self.workers.with(|worker| worker.embed([format!("{prefix}{text}")], None).map_err(failed))?;
        vectors.pop().ok_or_else(|| failed("no vector came back"))
    }

    /// How many tokens of a passage fit in `limit`, or in what the model reads if that is less.
    pub fn room(&self, limit: usize) -> Result<usize> {
        Ok(limit
            .min(self.identity.usage.max_tokens)
            .saturating_sub(SPECIAL_TOKENS + self.tokenizer.count(&self.identity.usage.passage_prefix)?))
    }

    /// As it would count after a space, which some vocabularies join to the next word.
    pub fn count_tokens(&self, text: &str) -> Result<usize> {
        self.tokenizer.count(&format!(" {text}"))
    }
}
