//! The words that each intent's examples use. A sentence with others is likely to be about something else.

use std::collections::HashSet;
use std::sync::OnceLock;

use super::{COUNT, Intent};
use crate::text::language::is_han;
use crate::text::terms;

impl Intent {
    /// How many words of `text` are neither in this intent's examples nor in `known`. Two Chinese characters count
    /// as one.
    pub fn unknown_words(self, text: &str, known: &str) -> f32 {
        static VOCABULARIES: [OnceLock<HashSet<String>>; COUNT] = [const { OnceLock::new() }; COUNT];
        let vocabulary = VOCABULARIES[self as usize].get_or_init(|| words(self.examples()));
        let known = words(known);
        let all = words(text);
        let unknown = all.iter().filter(|word| !vocabulary.contains(*word) && !known.contains(*word));
        unknown.fold(0.0, |count, word| count + if word.contains(is_han) { 0.5 } else { 1.0 })
    }
}

/// Stems and single characters, without numbers and the words of grammar.
fn words(text: &str) -> HashSet<String> {
    let is_word = |term: &String| {
        if term.contains(is_han) { term.chars().count() == 1 } else { term.starts_with(char::is_alphabetic) }
    };
    terms::of(text).into_iter().filter(is_word).collect()
}
