//! Counts tokens as the embedding model will.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::RwLock;

use crate::error::{Error, Result};
use crate::model::Embedder;

const MAX_REMEMBERED_WORDS: usize = 200_000;
const MAX_REMEMBERED_BYTES: usize = 32;

/// No token spans two words, so a text's count is the sum of its words' counts. Remembering those
/// spares tokenizing each passage many times over. ModernBERT also spends tokens on line breaks and
/// indents, and reads far enough past a passage's limit for those to go uncounted.
pub struct Sizer {
    /// Without a local embedder, counts are estimates.
    embedder: Option<Arc<Embedder>>,
    words: RwLock<HashMap<Box<str>, usize>>,
}

impl Sizer {
    pub fn new(embedder: Option<Arc<Embedder>>) -> Self {
        Self { embedder: embedder.filter(|it| !it.record().is_served()), words: RwLock::default() }
    }

    pub fn count(&self, text: &str) -> Result<usize> {
        let words = text.split([' ', '\n', '\t']).filter(|word| !word.is_empty());
        let Some(embedder) = &self.embedder else { return Ok(words.map(estimate).sum()) };
        let (mut total, mut unknown) = (0, Vec::new());
        let known = self.words.read();
        words.for_each(|word| known.get(word).map_or_else(|| unknown.push(word), |count| total += count));
        drop(known);
        for word in unknown {
            let count = embedder.count_tokens(word)?;
            let mut known = self.words.write();
            if word.len() <= MAX_REMEMBERED_BYTES && known.len() < MAX_REMEMBERED_WORDS {
                known.insert(word.into(), count);
            }
            total += count;
        }
        Ok(total)
    }
}

fn estimate(word: &str) -> usize {
    let letters = word.bytes().filter(u8::is_ascii_alphanumeric).count();
    letters.div_ceil(7) + word.chars().count() - letters
}

pub struct Borrowed<'a>(pub &'a Sizer);

impl text_splitter::TryChunkSizer for Borrowed<'_> {
    type Error = Error;

    fn try_size(&self, text: &str) -> Result<usize> {
        self.0.count(text)
    }
}
