//! Finds the cells' values that a question names, whole or in part.

use std::ops::Range;

use super::lexicon::LEXICON;
use super::profile::Profile;
use super::words::{self, Word};
use crate::table::Kind;
use crate::text::language::is_han;

/// A longer cell is a note, which nobody types out and whose words mean nothing alone.
const LONGEST_BYTES: usize = 120;
/// Two words are compared only if they begin alike.
const OPENING: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// "Women" for `female`.
    Related,
    /// "Priya" for `Priya Nair`.
    Partial,
    Whole,
}

#[derive(Debug, Clone)]
pub struct Match {
    /// Of the question's words.
    pub words: Range<usize>,
    pub column: usize,
    /// An index into the column's values.
    pub value: usize,
    pub likeness: Likeness,
}

pub fn all(question: &[Word], profile: &Profile) -> Vec<Match> {
    let asked: Vec<(usize, &Word)> = question.iter().enumerate().filter(|(_, word)| word.is_of_a_name()).collect();
    let phrases = (0..question.len()).flat_map(|at| (at + 1..=question.len().min(at + 3)).map(move |end| at..end));
    let related: Vec<_> = phrases
        .flat_map(|it| {
            LEXICON
                .related(&question[it.clone()])
                .iter()
                .filter(|name| name.may_be_value)
                .map(move |name| (it.clone(), &name.form))
        })
        .collect();
    let mut matches = Vec::new();
    for (column, traits) in profile.columns.iter().enumerate().filter(|(_, it)| it.column.kind == Kind::Text) {
        // Related words are tried on categories alone.
        let related = if traits.column.values.len() <= 50 { related.as_slice() } else { &[] };
        for (value, cell) in traits.column.values.iter().enumerate().filter(|(_, it)| it.text.len() <= LONGEST_BYTES) {
            if related.is_empty() && !may_match(&cell.text, &asked) {
                continue;
            }
            let own: Vec<_> = words::of(&cell.text).into_iter().filter(Word::is_of_a_name).collect();
            let mut found = |words, likeness| matches.push(Match { words, column, value, likeness });
            for start in 0..asked.len() {
                let run = |from: usize| {
                    asked[start..].iter().zip(&own[from..]).take_while(|((_, word), own)| word.is_like(own)).count()
                };
                if let Some(length) = (0..own.len()).map(run).max().filter(|length| *length > 0) {
                    let likeness = if length == own.len() { Likeness::Whole } else { Likeness::Partial };
                    found(asked[start].0..asked[start + length - 1].0 + 1, likeness);
                }
            }
            let form = words::formed(&own);
            related
                .iter()
                .filter(|(_, name)| **name == form)
                .for_each(|(words, _)| found(words.clone(), Likeness::Related));
        }
    }
    matches
}

/// A quick look, which spares cutting up each of 100,000 cells. A code's digits have to be in the question.
fn may_match(cell: &str, asked: &[(usize, &Word)]) -> bool {
    let is_asked = |run: &str| {
        let length = if run.starts_with(|c: char| c.is_ascii_digit()) { usize::MAX } else { OPENING };
        let run = &run.as_bytes()[..run.len().min(length)];
        asked.iter().any(|(_, word)| word.text.as_bytes()[..word.text.len().min(length)].eq_ignore_ascii_case(run))
    };
    let mut digits = cell.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).peekable();
    let is_code = digits.peek().is_some() && !cell.contains(|c: char| c == ' ' || is_han(c));
    if is_code {
        return digits.any(is_asked);
    }
    !cell.is_ascii()
        || cell.split(|c: char| !c.is_ascii_alphabetic()).filter(|run| !run.is_empty()).any(is_asked)
        || digits.any(is_asked)
}
