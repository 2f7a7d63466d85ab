//! One tokenizer for all of a model's workers.
//!
//! fastembed gives each worker a tokenizer of its own, and the multilingual one takes 400 MB and a
//! second to load. So text is tokenized here, and a worker gets only the numbers, written out.

use fastembed::TokenizerFiles;
use tokenizers::models::wordlevel::WordLevel;
use tokenizers::{Tokenizer, TruncationDirection};

use super::engine::failed;
use super::shelf::Prepared;
use crate::error::Result;

/// The markers that open and close every text.
pub const SPECIAL_TOKENS: usize = 2;
const READS_NUMBERS: &str = r#"{"pre_tokenizer": {"type": "WhitespaceSplit"}, "added_tokens": [],
    "model": {"type": "WordLevel", "vocab": {}, "unk_token": ""}}"#;

pub struct Tokens {
    tokenizer: Tokenizer,
    limit: usize,
}

impl Tokens {
    pub fn load(prepared: &Prepared) -> Result<Self> {
        let file = prepared.tokenizer_files()?.tokenizer_file;
        let mut tokenizer = Tokenizer::from_bytes(file).map_err(|error| prepared.damaged(error))?;
        // As published, they cut and pad every text to 128 tokens.
        tokenizer.with_padding(None).with_truncation(None).map_err(failed)?;
        Ok(Self { tokenizer, limit: prepared.usage.max_tokens })
    }

    /// What a worker is made with.
    pub fn worker_files(prepared: &Prepared) -> TokenizerFiles {
        prepared.tokenizer_files_with(READS_NUMBERS.into())
    }

    pub fn count(&self, text: &str) -> Result<usize> {
        Ok(self.tokenizer.encode_fast(text, false).map_err(failed)?.len())
    }

    /// Gives the text's tokens as numerals, and teaches those to the worker's tokenizer.
    pub fn spell_out(&self, text: &str, worker: &mut Tokenizer) -> Result<String> {
        let mut encoding = self.tokenizer.encode_fast(text, false).map_err(failed)?;
        encoding.truncate(self.limit - SPECIAL_TOKENS, 0, TruncationDirection::Right);
        let encoding = self.tokenizer.post_process(encoding, None, true).map_err(failed)?;
        let numerals: Vec<_> = encoding.get_ids().iter().map(u32::to_string).collect();
        let vocabulary = numerals.iter().cloned().zip(encoding.get_ids().iter().copied()).collect();
        worker.with_model(WordLevel::builder().vocab(vocabulary).build().map_err(failed)?);
        Ok(numerals.join(" "))
    }
}
