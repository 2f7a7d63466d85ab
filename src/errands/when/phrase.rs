//! What the grammar of each language gives.

use super::When;

/// How surely some words are about time.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Certainty {
    /// Only beside another phrase, a lead-in or a cue: "the 3rd", "sat", "3号".
    Low,
    /// Only when the sentence has nothing firmer: "tomorrow's", "Christmas".
    Medium,
    High,
}

/// What one rule of a grammar read.
pub(super) type Phrase = (When, Certainty);
