//! One tokenizer for all the workers of all the models that share a vocabulary.
//!
//! fastembed gives each worker a tokenizer of its own, and the multilingual one takes 400 MB and a
//! second to load. So text is tokenized here, and a worker gets only the numbers, written out.

use std::collections::HashMap;
use std::sync::Arc;

use fastembed::TokenizerFiles;
use parking_lot::Mutex;
use tokenizers::models::wordlevel::WordLevel;
use tokenizers::{Encoding, Tokenizer, TruncationDirection};

use super::engine::failed;
use super::shelf::Prepared;
use crate::error::Result;

/// The markers that open and close every text.
pub const SPECIAL_TOKENS: usize = 2;
const READS_NUMBERS: &str = r#"{"pre_tokenizer": {"type": "WhitespaceSplit"}, "added_tokens": [],
    "model": {"type": "WordLevel", "vocab": {}, "unk_token": ""}}"#;

/// The tokenizers that are loaded, by vocabulary.
#[derive(Default)]
pub struct Tokenizers(Mutex<HashMap<String, Arc<Tokenizer>>>);

impl Tokenizers {
    pub fn of(&self, prepared: &Prepared) -> Result<Tokens> {
        let (vocabulary, limit) = (&prepared.usage.vocabulary, prepared.usage.max_tokens);
        let mut loaded = self.0.lock();
        if !loaded.contains_key(vocabulary) {
            let mut tokenizer =
                Tokenizer::from_bytes(prepared.tokenizer()?).map_err(|error| prepared.damaged(error))?;
            // As published, they cut and pad every text to 128 tokens.
            tokenizer.with_padding(None).with_truncation(None).map_err(failed)?;
            loaded.insert(vocabulary.clone(), Arc::new(tokenizer));
        }
        Ok(Tokens { tokenizer: loaded[vocabulary].clone(), limit })
    }
}

pub struct Tokens {
    tokenizer: Arc<Tokenizer>,
    limit: usize,
}

impl Tokens {
    /// What a worker is made with.
    pub fn worker_files(prepared: &Prepared) -> TokenizerFiles {
        prepared.tokenizer_files(READS_NUMBERS.into())
    }

    pub fn count(&self, text: &str) -> Result<usize> {
        Ok(self.encode(text, usize::MAX)?.len())
    }

    /// Gives the text's tokens as numerals, and teaches those to the worker's tokenizer.
    pub fn spell_out(&self, text: &str, worker: &mut Tokenizer) -> Result<String> {
        let [numerals, _] = self.marked(self.encode(text, self.limit - SPECIAL_TOKENS)?, None, worker)?;
        Ok(numerals)
    }

    /// The same for a question and a text that are read together. The question gets at most half the room.
    pub fn spell_out_pair(&self, question: &str, text: &str, worker: &mut Tokenizer) -> Result<[String; 2]> {
        let room = self.limit - 2 * SPECIAL_TOKENS;
        let question = self.encode(question, room / 2)?;
        let text = self.encode(text, room - question.len())?;
        self.marked(question, Some(text), worker)
    }

    fn encode(&self, text: &str, limit: usize) -> Result<Encoding> {
        let mut encoding = self.tokenizer.encode_fast(text, false).map_err(failed)?;
        encoding.truncate(limit, 0, TruncationDirection::Right);
        encoding.take_overflowing();
        Ok(encoding)
    }

    /// The numerals of the first segment and of the second, which only some models tell apart.
    fn marked(&self, first: Encoding, second: Option<Encoding>, worker: &mut Tokenizer) -> Result<[String; 2]> {
        let encoding = self.tokenizer.post_process(first, second, true).map_err(failed)?;
        let numerals: Vec<_> = encoding.get_ids().iter().map(u32::to_string).collect();
        let vocabulary = numerals.iter().cloned().zip(encoding.get_ids().iter().copied()).collect();
        worker.with_model(WordLevel::builder().vocab(vocabulary).build().map_err(failed)?);
        let (first, second) = numerals.split_at(encoding.get_type_ids().partition_point(|segment| *segment == 0));
        Ok([first.join(" "), second.join(" ")])
    }
}
