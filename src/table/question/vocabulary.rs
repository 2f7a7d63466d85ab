//! The words of questions about tables, in both languages, ready to be looked up.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::tokens::{self, Word};
use super::words::{CLASSES, CUES, KINDS, MEASURES};
use crate::table::{Calendar, Order, Relation};
use crate::text::language::phrases;

phrases! {
    /// A verb follows one of these and a name.
    auxiliaries: "do|does|did|has", "";
    before_nouns: "for|on|of|in|the|a|how many|number of|most|total|average|our|all|each|per|by", "的|个|种|门|家|些|哪个|哪些|几|多少";
    per: "per", "每|每个";
    by: "by", "按|按照";
    /// These may mean a place in a race as well as a date.
    ordinals: "first|last", "";
}

/// No phrase has more words.
pub const LONGEST: usize = 5;

/// What a word asks to be done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    Count,
    HowMuch,
    Sum,
    Average,
    Extreme(Extreme, Order),
    /// "Per", "each" or "by".
    Each,
    Distinct,
    Which,
    /// Asks for a person, a place or a date.
    Who,
    List,
    /// One row, and not the sum of several.
    Single,
    Compare(Relation),
    /// Follows its number, as "or more" does.
    Trailing(Relation),
    /// Compares dates.
    During(Relation),
    Between,
    /// Joins the ends of a range.
    To,
    Or,
    Not,
    Blank,
    Calendar(Calendar),
    DayFirst(bool),
    /// Asks for what only SQL can compute.
    Beyond,
}

/// What a superlative compares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extreme {
    /// "Highest", of a row or of a sum.
    Level,
    /// "Best" or "top", which may be the greatest score or the least time.
    Merit,
    /// "Largest" or "heaviest", of a row.
    Size,
    /// "Most", of a sum or of a count.
    Amount,
    Frequency,
    Time,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Never names a column.
    Grammar,
    /// Changes nothing, unless it names a column.
    Neutral,
    /// Links a row to a value or a measure, and says nothing more.
    Verb,
    /// Adds nothing to the name or the value before it, as in "payment type".
    Suffix,
    /// Stands for the rows of any table.
    Rows,
}

#[derive(Default)]
pub struct Vocabulary {
    cues: HashMap<String, Cue>,
    classes: HashMap<String, Class>,
    /// What tables may call a thing, and whether it is a measure.
    related: HashMap<String, Vec<(Vec<Word>, bool)>>,
}

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let phrases = |list: &'static str| list.split_whitespace().map(tokens::of);
    let mut all = Vocabulary::default();
    for &(cue, english, chinese) in CUES {
        all.cues.extend(phrases(english).chain(phrases(chinese)).map(|it| (tokens::typed(&it), cue)));
    }
    for &(class, english, chinese) in CLASSES {
        // "Using" is no form of "us".
        let key = if class == Class::Grammar { tokens::typed } else { tokens::stemmed };
        all.classes.extend(phrases(english).chain(phrases(chinese)).map(|it| (key(&it), class)));
    }
    for (lines, is_measure) in [(MEASURES, true), (KINDS, false)] {
        for (asked, names) in lines.iter().flat_map(|&(asked, names)| phrases(asked).map(move |it| (it, names))) {
            let names = phrases(names).map(|it| (it, is_measure));
            all.related.entry(tokens::stemmed(&asked)).or_default().extend(names);
        }
    }
    all
});

impl Vocabulary {
    pub fn cue(&self, phrase: &[Word]) -> Option<Cue> {
        self.cues.get(&tokens::typed(phrase)).copied()
    }

    pub fn class(&self, phrase: &[Word]) -> Option<Class> {
        let by_stem = || self.classes.get(&tokens::stemmed(phrase)).filter(|class| **class != Class::Grammar);
        self.classes.get(&tokens::typed(phrase)).or_else(by_stem).copied()
    }

    pub fn related(&self, phrase: &[Word]) -> &[(Vec<Word>, bool)] {
        self.related.get(&tokens::stemmed(phrase)).map_or(&[], Vec::as_slice)
    }

    pub fn knows(&self, phrase: &[Word]) -> bool {
        self.cue(phrase).is_some() || self.class(phrase).is_some() || !self.related(phrase).is_empty()
    }
}

fn phrases_in(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    (1..=LONGEST).flat_map(|length| words.windows(length))
}

/// Whether a question has a word that asks for a computation, whatever its table.
pub fn asks_to_compute(question: &str) -> bool {
    let computes = |cue| matches!(cue, Cue::Count | Cue::Sum | Cue::Average | Cue::Extreme(..) | Cue::List);
    phrases_in(&tokens::of(question)).filter_map(|it| VOCABULARY.cue(it)).any(computes)
}

/// What tables may call the things that a question speaks of.
pub fn related_words(question: &str) -> Vec<String> {
    let joined = |(name, _): &(Vec<Word>, bool)| tokens::typed(name).replace(' ', "");
    phrases_in(&tokens::of(question)).flat_map(|it| VOCABULARY.related(it)).map(joined).collect()
}
