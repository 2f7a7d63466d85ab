//! What the grammar of each language gives.

use super::When;

/// How surely some words are about time.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Weight {
    /// Only beside another phrase, a lead-in or a cue: "the 3rd", "sat", "3号".
    Faint,
    /// Only when the sentence has nothing firmer: "tomorrow's", "Christmas".
    Loose,
    Firm,
}

/// What one rule of a grammar read.
pub(super) type Phrase = (When, Weight);
