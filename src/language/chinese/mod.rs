//! Chinese: what kb says in it, and the words that it listens for.

pub mod arithmetic;
pub mod figures;
pub mod measures;
mod messages;
pub mod numerals;
mod patterns;
mod phrases;
pub mod scripts;
mod tables;

use super::Words;

pub(super) const WORDS: Words = Words {
    code: "zh",
    say: messages::say,
    marks: &messages::MARKS,
    purposes: messages::PURPOSES,
    patterns: &patterns::PATTERNS,
    phrases: &phrases::PHRASES,
    tables: &tables::TABLES,
};
