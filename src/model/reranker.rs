//! A cross-encoder, which reads a question and a text together and says how well they fit.

use std::sync::Arc;

use super::engine::{Input, Runner, Tensor, failed};
use super::lending::{Loan, Work, owned};
use super::prepared::{GRAPH, Prepared};
use super::tokenizer::{SPECIAL_TOKENS, Tokenizer};
use super::workers::Cores;
use crate::error::Result;

pub struct Reranker(Source);

enum Source {
    Own(Box<CrossEncoder>, Arc<Cores>),
    Borrowed { loan: Loan, multilingual: bool },
}

struct CrossEncoder {
    room: usize,
    tokenizer: Tokenizer,
    runner: Runner,
}

impl Reranker {
    pub(super) fn new(prepared: &Prepared, cores: Arc<Cores>) -> Result<Self> {
        let (room, tokenizer) = (prepared.usage().max_tokens - 2 * SPECIAL_TOKENS, prepared.tokenizer()?);
        // One more than an answer uses, for a search over several collections.
        let runner =
            Runner::new(prepared.graph(GRAPH)?, cores.threads + 1, 1).map_err(|error| prepared.damaged(error))?;
        Ok(Self(Source::Own(Box::new(CrossEncoder { room, tokenizer, runner }), cores)))
    }

    pub(super) fn borrowed(loan: Loan, multilingual: bool) -> Self {
        Self(Source::Borrowed { loan, multilingual })
    }

    /// A logit: above zero the text probably answers, and near -11 it is unrelated.
    pub fn score(&self, question: &str, text: &str) -> Result<f32> {
        Ok(self.scores(question, &[text])?[0])
    }

    /// Several texts wait for a turn on the cores.
    pub fn scores(&self, question: &str, texts: &[&str]) -> Result<Vec<f32>> {
        match &self.0 {
            Source::Own(model, cores) => {
                let all = || cores.each(texts, |text| model.score(question, text));
                if texts.len() > 1 { cores.in_turn(all) } else { all() }
            }
            Source::Borrowed { loan, multilingual } => loan
                .ask(Work::Scores(question.to_owned(), owned(texts)), || {
                    loan.end(|models, context| models.reranker(context, *multilingual))?.scores(question, texts)
                }),
        }
    }
}

impl CrossEncoder {
    fn score(&self, question: &str, text: &str) -> Result<f32> {
        let question = self.tokenizer.bare(question, self.room / 2)?;
        let text = self.tokenizer.bare(text, self.room - question.len())?;
        let pair = self.tokenizer.marked(question, Some(text))?;
        let tensors = [pair.get_ids(), pair.get_attention_mask(), pair.get_type_ids()].map(Tensor::row);
        let names = ["input_ids", "attention_mask", "token_type_ids"];
        let outputs = self.runner.run(names.into_iter().zip(tensors.iter().map(Input::Integers)))?;
        outputs
            .first()
            .and_then(|(_, logits)| logits.values.first().copied())
            .ok_or_else(|| failed("no score came back"))
    }
}
