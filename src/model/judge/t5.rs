//! Runs T5, which says how likely each token of a reply to a prompt is.

use crate::error::Result;
use crate::model::compile::{DECODER, ENCODER};
use crate::model::engine::{Input, Runner, Tensor, failed};
use crate::model::prepared::Prepared;
use crate::model::tokenizer::Tokenizer;

/// The padding token, with which every reply opens.
const START: u32 = 0;
/// The token that ends a text.
pub const END: u32 = 1;

pub struct T5 {
    max_tokens: usize,
    tokenizer: Tokenizer,
    encoder: Runner,
    decoder: Runner,
}

/// A prompt that the encoder has read.
pub struct Encoded<'a> {
    decoder: &'a Runner,
    memory: Vec<(String, Tensor<f32>)>,
}

impl T5 {
    pub fn new(prepared: &Prepared, threads: usize) -> Result<Self> {
        // One question has one long text to read, so the threads share it and callers take turns.
        let runner = |file| Runner::new(prepared.graph(file)?, 1, threads).map_err(|error| prepared.damaged(error));
        let (encoder, decoder) = (runner(ENCODER)?, runner(DECODER)?);
        Ok(Self { max_tokens: prepared.usage().max_tokens, tokenizer: prepared.tokenizer()?, encoder, decoder })
    }

    pub fn tokens(&self, text: &str) -> Result<Vec<u32>> {
        Ok(self.tokenizer.bare(text, self.max_tokens - 1)?.get_ids().to_vec())
    }

    /// Each token with the bytes of `text` that it stands for.
    pub fn placed_tokens(&self, text: &str) -> Result<Vec<(u32, std::ops::Range<usize>)>> {
        let tokens = self.tokenizer.placed(text)?;
        Ok(tokens.get_ids().iter().zip(tokens.get_offsets()).map(|(&id, &(start, end))| (id, start..end)).collect())
    }

    pub fn encode(&self, prompt: &str) -> Result<Encoded<'_>> {
        let ids = Tensor::row(&[self.tokens(prompt)?, vec![END]].concat());
        Ok(Encoded { decoder: &self.decoder, memory: self.encoder.run([("input_ids", Input::Integers(&ids))])? })
    }
}

impl Encoded<'_> {
    /// The logarithm of each token's probability, at the start of the reply and after each token of `reply`.
    pub fn predict(&self, reply: &[u32]) -> Result<Vec<Vec<f32>>> {
        let ids = Tensor::row(&[&[START], reply].concat());
        let memory = self.memory.iter().map(|(name, tensor)| (name.as_str(), Input::Floats(tensor)));
        let outputs = self.decoder.run(memory.chain([("input_ids", Input::Integers(&ids))]))?;
        let (_, logits) = outputs.first().ok_or_else(|| failed("no logits came back"))?;
        let normalized = |logits: &[f32]| {
            let greatest = logits.iter().copied().fold(f32::MIN, f32::max);
            let total = greatest + logits.iter().map(|logit| (logit - greatest).exp()).sum::<f32>().ln();
            logits.iter().map(|logit| logit - total).collect()
        };
        Ok(logits.values.chunks(logits.values.len() / ids.values.len()).map(normalized).collect())
    }
}
