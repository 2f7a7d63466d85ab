//! A stretch of a question, and what it stands for in one table.

use super::tokens::Word;
use super::vocabulary::{Cue, VOCABULARY};
use crate::table::column::Value;
use crate::table::{Column, words};
use crate::text::period::Period;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Role {
    Cue(Cue),
    Column,
    /// "Claims", in a table of claims.
    Rows,
    Value,
    Number(f64),
    Period,
    /// A comma or an "and".
    Break,
    Filler,
    Unknown,
    /// Stands before the first part and after the last.
    #[default]
    Edge,
}

/// How surely words name a column or a value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    /// Only the embedding says so.
    #[default]
    Similar,
    /// "Heaviest" for `Mass`, or "supplied" for `Supplier`.
    Related,
    /// "Priya" for `Priya Nair`.
    Partial,
    Whole,
}

#[derive(Clone, Default)]
pub struct Part<'a> {
    /// As it was typed.
    pub text: String,
    pub words: Vec<Word>,
    pub role: Role,
    /// Those that it names best, whatever its role.
    pub columns: Vec<&'a Column>,
    /// Each spelling of a value. A number may be a code in a column of text.
    pub values: Vec<(&'a Column, &'a Value)>,
    pub strength: Match,
    /// A number of four digits is a year as well.
    pub period: Option<Period>,
    pub unit: String,
    pub is_verb: bool,
    pub is_used: bool,
}

impl<'a> Part<'a> {
    /// Unless it is used up.
    pub fn cue(&self) -> Option<Cue> {
        if let (Role::Cue(cue), false) = (self.role, self.is_used) { Some(cue) } else { None }
    }

    pub fn is(&self, cue: Cue) -> bool {
        self.cue() == Some(cue)
    }

    pub fn is_extreme(&self) -> bool {
        matches!(self.cue(), Some(Cue::Extreme(..)))
    }

    pub fn is_figure(&self) -> bool {
        matches!(self.role, Role::Number(_) | Role::Period)
    }

    /// Those of its columns that fit.
    pub fn fitting(&self, fits: impl Fn(&Column) -> bool) -> Vec<&'a Column> {
        self.columns.iter().copied().filter(|it| fits(it)).collect()
    }

    /// Whether it is the name of a column that fits.
    pub fn names(&self, fits: impl Fn(&Column) -> bool) -> bool {
        self.role == Role::Column && !self.fitting(fits).is_empty()
    }

    /// The same for a noun that nothing has used up, and which therefore says what is wanted.
    pub fn asks_for(&self, fits: impl Fn(&Column) -> bool) -> bool {
        self.names(fits) && !self.is_used && !self.is_verb
    }

    /// Whether it is the value of one row alone.
    pub fn is_key(&self) -> bool {
        self.role == Role::Value && self.values.iter().map(|(_, value)| value.rows).sum::<usize>() == 1
    }

    pub fn is_among(&self, list: &str) -> bool {
        words::is_among(&self.text, list)
    }

    /// Whether it is too common to say much: a word of the vocabulary's classes, or one Chinese character.
    pub fn is_common(&self) -> bool {
        VOCABULARY.class(&self.words).is_some() || (self.is_han() && self.words.len() == 1)
    }

    pub fn is_han(&self) -> bool {
        self.words.first().is_some_and(Word::is_han)
    }

    pub fn is_plural(&self) -> bool {
        self.words.last().is_some_and(Word::is_plural)
    }

    pub fn is_plural_of(&self, word: &str) -> bool {
        self.text.strip_suffix(['s', 'S']).is_some_and(|singular| singular.eq_ignore_ascii_case(word))
    }

    /// Whether at most so many characters stand between it and `next`.
    pub fn is_within(&self, characters: usize, next: &Self) -> bool {
        let ends = self.words.last().zip(next.words.first());
        ends.is_some_and(|(a, b)| (a.span.end..=a.span.end + characters).contains(&b.span.start))
    }
}
