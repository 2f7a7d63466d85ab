//! A cross-encoder, which reads a question and a text together and says how well they fit.

use super::engine::{Input, Runner, Tensor, failed};
use super::prepared::{GRAPH, Prepared};
use super::tokenizer::{SPECIAL_TOKENS, Tokenizer};
use crate::error::Result;

pub struct Reranker {
    room: usize,
    tokenizer: Tokenizer,
    runner: Runner,
}

impl Reranker {
    pub(super) fn new(prepared: &Prepared, threads: usize) -> Result<Self> {
        Ok(Self {
            room: prepared.usage().max_tokens - 2 * SPECIAL_TOKENS,
            tokenizer: prepared.tokenizer()?,
            runner: Runner::new(prepared.graph(GRAPH)?, threads, 1).map_err(|error| prepared.damaged(error))?,
        })
    }

    /// A logit: above zero the text probably answers, and near -11 it is unrelated.
    pub fn score(&self, question: &str, text: &str) -> Result<f32> {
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
