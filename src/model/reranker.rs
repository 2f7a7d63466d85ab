//! A cross-encoder, which reads a question and a text together and says how well they fit.

use fastembed::{RerankInitOptionsUserDefined, TextRerank, UserDefinedRerankingModel};

use super::engine::{self, failed};
use super::shelf::Prepared;
use super::tokens::{Tokenizers, Tokens};
use super::workers::Workers;
use crate::error::Result;

pub struct Reranker {
    is_multilingual: bool,
    tokens: Tokens,
    workers: Workers<TextRerank>,
}

impl Reranker {
    pub(super) fn new(prepared: Prepared, tokenizers: &Tokenizers, threads: usize) -> Result<Self> {
        let (tokens, is_multilingual) = (tokenizers.of(&prepared)?, prepared.usage.multilingual);
        let workers = Workers::new(threads, move || {
            let model = UserDefinedRerankingModel::new(prepared.graph()?, Tokens::worker_files(&prepared));
            let options = RerankInitOptionsUserDefined::new()
                .with_environment(engine::environment()?)
                .with_max_length(prepared.usage.max_tokens)
                .with_intra_threads(1);
            TextRerank::try_new_from_user_defined(model, options).map_err(|error| prepared.damaged(error))
        });
        Ok(Self { is_multilingual, tokens, workers })
    }

    pub fn is_multilingual(&self) -> bool {
        self.is_multilingual
    }

    /// A logit: above zero the text probably answers, and near -11 it is unrelated.
    pub fn score(&self, question: &str, text: &str) -> Result<f32> {
        let results = self.workers.with(|worker| {
            let [first, second] = self.tokens.spell_out_pair(question, text, &mut worker.tokenizer)?;
            worker.rerank(first, [second], false, None).map_err(failed)
        })?;
        results.first().map(|result| result.score).ok_or_else(|| failed("no score came back"))
    }
}
