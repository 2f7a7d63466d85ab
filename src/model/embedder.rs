//! Text to vectors, and the token counts that size passages.

use std::collections::VecDeque;

use fastembed::{InitOptionsUserDefined, Pooling, TextEmbedding, UserDefinedEmbeddingModel};
use parking_lot::Mutex;

use super::ModelName;
use super::checkpoint::Usage;
use super::engine::{self, failed};
use super::shelf::Prepared;
use super::tokens::{SPECIAL_TOKENS, Tokenizers, Tokens};
use super::workers::Workers;
use crate::error::{Error, ErrorKind, Result};

/// One question is embedded for its intent and again for its search.
const REMEMBERED_QUERIES: usize = 8;

pub struct Embedder {
    name: ModelName,
    usage: Usage,
    tokens: Tokens,
    workers: Workers<TextEmbedding>,
    recent: Mutex<VecDeque<(String, Vec<f32>)>>,
}

impl Embedder {
    pub(super) fn new(name: ModelName, prepared: Prepared, tokenizers: &Tokenizers, threads: usize) -> Result<Self> {
        let shared = prepared.clone();
        // One more than ingest uses, so that a question never queues behind passages.
        let workers = Workers::new(threads + 1, move || {
            let pooling = if prepared.usage.pools_first_token { Pooling::Cls } else { Pooling::Mean };
            let model = UserDefinedEmbeddingModel::new(prepared.graph()?, Tokens::worker_files(&prepared))
                .with_pooling(pooling);
            let options = InitOptionsUserDefined::new()
                .with_environment(engine::environment()?)
                .with_max_length(prepared.usage.max_tokens)
                .with_intra_threads(1);
            TextEmbedding::try_new_from_user_defined(model, options).map_err(|error| prepared.damaged(error))
        });
        let tokens = std::thread::scope(|scope| {
            let loading = scope.spawn(|| tokenizers.of(&shared));
            workers.with(|_| Ok(()))?;
            loading.join().map_err(|_| shared.damaged("its tokenizer is broken"))?
        })?;
        Ok(Self { name, usage: shared.usage, tokens, workers, recent: Mutex::default() })
    }

    pub fn name(&self) -> &ModelName {
        &self.name
    }

    pub fn fingerprint(&self) -> &str {
        &self.usage.fingerprint
    }

    /// Fails unless these are the weights that a collection recorded.
    pub fn check_fingerprint(&self, recorded: &str) -> Result<()> {
        if self.fingerprint() == recorded {
            return Ok(());
        }
        let message = format!("{} has changed since the collection was embedded; run `kb reindex`", self.name);
        Err(Error::new(ErrorKind::Conflict, message))
    }

    pub fn dimension(&self) -> usize {
        self.usage.dimension
    }

    pub fn is_multilingual(&self) -> bool {
        self.usage.multilingual
    }

    /// A vector of unit length.
    pub fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        if let Some((_, vector)) = self.recent.lock().iter().find(|(known, _)| known == text) {
            return Ok(vector.clone());
        }
        let vector = self.embed(&self.usage.query_prefix, text)?;
        let mut recent = self.recent.lock();
        recent.truncate(REMEMBERED_QUERIES - 1);
        recent.push_front((text.to_owned(), vector.clone()));
        Ok(vector)
    }

    pub fn embed_passage(&self, text: &str) -> Result<Vec<f32>> {
        self.embed(&self.usage.passage_prefix, text)
    }

    fn embed(&self, prefix: &str, text: &str) -> Result<Vec<f32>> {
        let mut vectors = self.workers.with(|worker| {
            let numerals = self.tokens.spell_out(&format!("{prefix}{text}"), &mut worker.tokenizer)?;
            worker.embed([numerals], None).map_err(failed)
        })?;
        vectors.pop().ok_or_else(|| failed("no vector came back"))
    }

    /// How many tokens of a passage fit in `limit`, or in what the model reads if that is less.
    pub fn room(&self, limit: usize) -> Result<usize> {
        Ok(limit
            .min(self.usage.max_tokens)
            .saturating_sub(SPECIAL_TOKENS + self.count_tokens(&self.usage.passage_prefix)?))
    }

    pub fn count_tokens(&self, text: &str) -> Result<usize> {
        self.tokens.count(text)
    }
}
