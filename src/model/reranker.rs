//! A cross-encoder, which reads a question and a text together and says how well they fit.

use fastembed::{RerankInitOptionsUserDefined, TextRerank, UserDefinedRerankingModel};

use super::engine::{self, failed};
use super::shelf::Prepared;
use super::workers::Workers;
use crate::context::Context;
use crate::error::Result;
use crate::parallel;

pub struct Reranker {
    workers: Workers<TextRerank>,
    threads: usize,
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
        Self { workers, threads }
    }

    /// A logit for each text: above zero it probably answers, and near -11 it is unrelated.
    pub fn score(&self, context: &Context, question: &str, texts: Vec<String>) -> Result<Vec<f32>> {
        let score = |text: String| {
            context.check()?;
            let results =
                self.workers.with(|worker| worker.rerank(question, [text.as_str()], false, None).map_err(failed))?;
            results.first().map(|result| result.score).ok_or_else(|| failed("no score came back"))
        };
        parallel::map(self.threads, texts, score).into_iter().collect()
    }
}
