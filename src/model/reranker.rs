//! A cross-encoder, which reads a question and a text together and says how well they fit.

use fastembed::{RerankInitOptionsUserDefined, TextRerank, UserDefinedRerankingModel};

use super::engine::{self, failed};
use super::shelf::Prepared;
use super::workers::Workers;
use crate::error::Result;

pub struct Reranker {
    workers: Workers<TextRerank>,
}

impl Reranker {
    pub(super) fn new(prepared: Prepared, threads: usize) -> Self {
        let workers = Workers::new(threads, move || {
            let model = UserDefinedRerankingModel::new(prepared.graph()?, prepared.tokenizer_files()?);
            let options = RerankInitOptionsUserDefined::new()
                .with_environment(engine::environment()?)
                .with_max_length(prepared.usage.max_tokens)
                .with_intra_threads(1);
            TextRerank::try_new_from_user_defined(model, options).map_err(|error| prepared.damaged(error))
        });
        Self { workers }
    }

    /// A logit: above zero the text probably answers, and near -11 it is unrelated.
    pub fn score(&self, question: &str, text: &str) -> Result<f32> {
        let results = self.workers.with(|worker| worker.rerank(question, [text], false, None).map_err(failed))?;
        results.first().map(|result| result.score).ok_or_else(|| failed("no score came back"))
    }
}
