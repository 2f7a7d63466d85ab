//! The words of tables and of questions about them.
//!
//! A list is separated by white space, and `_` joins the words of a phrase.

mod chinese;
mod english;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct TableWords {
    /// Matched as they are typed.
    pub cues: &'static [(Cue, &'static str)],
    pub classes: &'static [(Class, &'static str)],
    /// Words in a column's name that say what kind of column it is, the surest first.
    pub roles: &'static [(Role, &'static str)],
    /// A line has words that people ask with, then `>`, then what tables call the same thing, the likeliest first.
    /// Lines under `# Numbers` and `# Dates` name such columns alone.
    pub thesaurus: &'static str,
    /// For each thing measured, its units, each with its spellings.
    pub units: &'static [&'static [&'static str]],
    /// What makes "foggy" of "fog", and "African" of "Africa".
    pub endings: &'static str,
    /// What makes a person of a verb, as in `Consultant`.
    pub agent_endings: &'static str,
    /// A verb follows one of these,
    pub subjects: &'static str,
    /// or one of these and a name.
    pub auxiliaries: &'static str,
    /// A noun follows one of these.
    pub before_nouns: &'static str,
    /// Labels of a row that sums up others.
    pub totals: &'static str,
    pub yes: &'static str,
    pub no: &'static str,
    /// What stands in a cell for no value.
    pub blanks: &'static str,
    pub currencies: &'static str,
    /// What follows a number and multiplies it, as a power of ten.
    pub scales: &'static [(&'static str, u32)],
}

impl TableWords {
    pub fn all() -> [&'static Self; 2] {
        [&english::TABLES, &chinese::TABLES]
    }

    /// One list in every language.
    pub fn list(field: fn(&Self) -> &'static str) -> impl Iterator<Item = &'static str> {
        Self::all().into_iter().flat_map(move |words| field(words).split_whitespace())
    }
}

/// What a word asks to be done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    HowMany,
    HowMuch,
    Sum,
    Average,
    Rank(Rank, Order),
    /// "Per", "each" or "by".
    Each,
    /// Asks for whatever follows it.
    Which,
    /// Asks for a person, a place or a date.
    Who,
    /// Asks for a measure.
    How,
    List,
    /// One row, and not the sum of several.
    Single,
    Has,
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
}

/// What a superlative compares.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rank {
    /// "Highest", of a row or of a sum.
    Level,
    /// "Largest" or "heaviest", of a row.
    Size,
    /// "Most", of a sum or of a count.
    Amount,
    Frequency,
    Time,
}

/// A word that changes no result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// Never names a column.
    Grammar,
    /// May hint at one.
    Neutral,
    /// Neutral, unless it stands where a noun would: "did Ana travel", but "spent on travel".
    Verb,
    /// Stands for the rows of any table.
    RowNoun,
    /// Adds nothing to the name of a column beside it, as the "score" of "health score".
    Soft,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Role {
    /// What "how much" asks for.
    Amount,
    /// What a sum would say nothing of.
    Rate,
    Price,
    Quantity,
    Currency,
    Identifier,
    Year,
    Month,
    /// The date of a row itself, among several.
    Date,
    High,
    Low,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Equals,
    NotEquals,
    Contains,
    GreaterThan,
    AtLeast,
    LessThan,
    AtMost,
    Blank,
    NotBlank,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Compute {
    Count,
    Sum,
    Average,
    Min,
    Max,
    Distinct,
    CountDistinct,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Calendar {
    Year,
    Quarter,
    Month,
    Day,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Ascending,
    Descending,
}

impl Relation {
    pub fn opposite(self) -> Option<Self> {
        let pairs = [
            (Self::Equals, Self::NotEquals),
            (Self::GreaterThan, Self::AtMost),
            (Self::LessThan, Self::AtLeast),
            (Self::Blank, Self::NotBlank),
        ];
        pairs.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]).find(|(own, _)| *own == self).map(|(_, other)| other)
    }
}

impl Order {
    pub fn reversed(self) -> Self {
        if self == Self::Ascending { Self::Descending } else { Self::Ascending }
    }
}
