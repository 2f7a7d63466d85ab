//! Text to a model's tokens.

use serde::Deserialize;
use tokenizers::models::bpe::BPE;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::{
    DecoderWrapper, Encoding, NormalizerWrapper, PostProcessorWrapper, PreTokenizerWrapper, TokenizerImpl,
    TruncationDirection,
};

use super::engine::failed;
use super::unigram::Unigram;
use crate::error::Result;

/// The markers that open and close every text.
pub const SPECIAL_TOKENS: usize = 2;

type Of<Model> = TokenizerImpl<Model, NormalizerWrapper, PreTokenizerWrapper, PostProcessorWrapper, DecoderWrapper>;

pub enum Tokenizer {
    Library(Box<tokenizers::Tokenizer>),
    Unigram(Box<Of<Unigram>>),
}

/// Calls a method that both kinds have.
macro_rules! either {
    ($tokenizer:expr, $($call:tt)+) => {
        match $tokenizer {
            Tokenizer::Library(it) => it.$($call)+,
            Tokenizer::Unigram(it) => it.$($call)+,
        }
    };
}

impl Tokenizer {
    pub fn parse(file: &[u8]) -> tokenizers::Result<Self> {
        #[derive(Deserialize)]
        struct File {
            model: Kind,
        }
        #[derive(Deserialize)]
        struct Kind {
            r#type: Option<String>,
            #[serde(default)]
            byte_fallback: bool,
        }
        let Kind { r#type, byte_fallback } = serde_json::from_slice::<File>(file)?.model;
        let library = |tokenizer| Self::Library(Box::new(tokenizer));
        // Left to find the kind for itself, the library builds the vocabulary twice over.
        let mut tokenizer = match r#type.as_deref() {
            Some("Unigram") if !byte_fallback => Self::Unigram(serde_json::from_slice(file)?),
            Some("BPE") => library(serde_json::from_slice::<Of<BPE>>(file)?.into()),
            Some("WordPiece") => library(serde_json::from_slice::<Of<WordPiece>>(file)?.into()),
            _ => library(tokenizers::Tokenizer::from_bytes(file)?),
        };
        // As published, some cut and pad every text to 128 tokens.
        either!(&mut tokenizer, with_padding(None).with_truncation(None).map(drop))?;
        Ok(tokenizer)
    }

    pub fn vocabulary_size(&self) -> usize {
        either!(self, get_vocab_size(false))
    }

    pub fn count(&self, text: &str) -> Result<usize> {
        Ok(self.bare(text, usize::MAX)?.len())
    }

    /// Returns at most `limit` tokens, without special tokens.
    pub fn bare(&self, text: &str, limit: usize) -> Result<Encoding> {
        let mut encoding = either!(self, encode_fast(text, false)).map_err(failed)?;
        encoding.truncate(limit, 0, TruncationDirection::Right);
        encoding.take_overflowing();
        Ok(encoding)
    }

    /// Adds the markers that the model expects around one text, or two that are read together.
    pub fn marked(&self, first: Encoding, second: Option<Encoding>) -> Result<Encoding> {
        either!(self, post_process(first, second, true)).map_err(failed)
    }

    /// Returns the tokens with their offsets in `text`, without special tokens.
    pub fn placed(&self, text: &str) -> Result<Encoding> {
        either!(self, encode(text, false)).map_err(failed)
    }
}
