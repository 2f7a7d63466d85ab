//! Which columns, and which of their values, the words of a question name.

use std::ops::Range;

use super::part::Match;
use super::tokens::{self, Word};
use super::vocabulary::{Class, VOCABULARY};
use crate::table::column::Value;
use crate::table::{Column, Kind, Table};
use crate::text::language::is_han;
use crate::text::static_pattern;

/// A longer cell is a note, which nobody types out and whose words mean nothing alone.
const LONGEST_BYTES: usize = 120;
/// Two words are compared only if they begin alike.
const OPENING: usize = 3;

type Cell<'a> = (&'a Column, &'a Value);

pub struct Names<'a> {
    /// Each with the words of its name.
    columns: Vec<(&'a Column, Vec<Word>)>,
    /// The values that stretches of the question's words name.
    values: Vec<(Range<usize>, Match, Cell<'a>)>,
}

impl<'a> Names<'a> {
    pub fn of(table: &'a Table, question: &[Word]) -> Self {
        let asked: Vec<_> = question.iter().enumerate().filter(|(_, word)| word.is_of_a_name()).collect();
        let mut values = Vec::new();
        for column in table.columns.iter().filter(|it| it.kind == Kind::Text) {
            let cells = column.values.iter().filter(|it| it.text.len() <= LONGEST_BYTES && !it.is_blank());
            for cell in cells.filter(|it| may_match(&it.text, &asked)) {
                for text in items(&cell.text).chain([&*cell.text]) {
                    let own: Vec<_> = tokens::of(text).into_iter().filter(Word::is_of_a_name).collect();
                    let found = (0..asked.len()).filter_map(|start| matching_words(&asked[start..], &own));
                    values.extend(found.map(|(words, strength)| (words, strength, (column, cell))));
                }
            }
        }
        Self { columns: table.columns.iter().map(|it| (it, tokens::of_name(&it.name))).collect(), values }
    }

    /// The longest value that begins at a word, with its length.
    pub fn value(&self, at: usize, strength: Match) -> Option<(usize, Vec<Cell<'a>>)> {
        let found = self.values.iter().filter(|(words, own, _)| words.start == at && *own == strength);
        let length = found.clone().map(|it| it.0.len()).max()?;
        let mut cells: Vec<_> = found.filter(|it| it.0.len() == length).map(|it| it.2).collect();
        cells.dedup_by(|a, b| std::ptr::eq(a.1, b.1));
        Some((length, cells))
    }

    /// How many of `words`, from the first on, are of one column's name, and the columns that they say the most of.
    pub fn column(&self, words: &[Word]) -> Option<(usize, Vec<&'a Column>, Match)> {
        let score = |(column, name): &(&'a Column, Vec<Word>)| {
            let (length, said) = run(words, name).filter(|(length, _)| *length > 0)?;
            // What follows a bracket is a unit or a remark.
            let is_whole = said >= tokens::of_name(column.name.split(['(', '[', '（']).next()?).len();
            Some(((length, is_whole, name.iter().any(|own| own.singular() == words[0].singular())), *column))
        };
        let scores: Vec<_> = self.columns.iter().filter_map(score).collect();
        let best @ (length, is_whole, _) = scores.iter().map(|it| it.0).max()?;
        let columns = scores.into_iter().filter(|it| it.0 == best).map(|it| it.1).collect();
        Some((length, columns, if is_whole { Match::Whole } else { Match::Partial }))
    }

    /// The columns that hold the kind of thing that `phrase` asks for, or whose names are cognates of it.
    pub fn related(&self, phrase: &[Word]) -> Vec<&'a Column> {
        let mut kept: Option<Vec<_>> = None;
        // The first name that fits decides, and later ones narrow: of two temperatures, the coldest is the minimum.
        for (name, is_measure) in VOCABULARY.related(phrase) {
            let is_spelled = |own: &[Word]| own.iter().map(Word::singular).eq(name.iter().map(Word::singular));
            let all = kept.clone().unwrap_or(self.columns.iter().collect()).into_iter();
            let fitting = all.filter(|it| it.0.is_measure() == *is_measure && it.1.windows(name.len()).any(is_spelled));
            kept = Some(fitting.collect::<Vec<_>>()).filter(|it| !it.is_empty()).or(kept);
        }
        let is_cognate = |(column, name): &&(&Column, Vec<Word>)| match phrase {
            [word] if word.is_han() => column.kind == Kind::Text && tokens::hold(name, phrase),
            [word] => name.iter().any(|own| word.is_cognate(own)),
            _ => false,
        };
        let cognates = || self.columns.iter().filter(is_cognate).filter(|_| VOCABULARY.cue(phrase).is_none()).collect();
        kept.unwrap_or_else(cognates).into_iter().map(|it| it.0).collect()
    }
}

/// What else names all of a cell: "Hard" of `Hard (indoors)`, and "Bo" of `Ana & Bo`.
pub fn items(cell: &str) -> impl Iterator<Item = &str> {
    let pieces = static_pattern!("[;(（、]|, | & ").split(cell).map(str::trim);
    pieces.filter(move |it| it.len() < cell.len() && !it.contains([')', '）']))
}

/// How many of `words` belong to `name`, in any order, and how many of its own words they are.
fn run(words: &[Word], name: &[Word]) -> Option<(usize, usize)> {
    if words[0].is_han() {
        let length = (1..=words.len()).take_while(|end| tokens::hold(name, &words[..*end])).count();
        return (length > 1 || length == name.len()).then_some((length, length));
    }
    let (mut unsaid, mut length) = (Vec::from_iter(name), 0);
    for (at, word) in words.iter().enumerate() {
        let is_grammar = VOCABULARY.class(&words[at..=at]) == Some(Class::Grammar);
        match unsaid.iter().position(|own| word.is_like(own)).filter(|_| at > 0 || !is_grammar) {
            Some(own) => (_, length) = (unsaid.remove(own), if is_grammar { length } else { at + 1 }),
            None if at > 0 && ["of", "the", "s"].contains(&word.text.as_str()) => {}
            None => break,
        }
    }
    Some((length, name.len() - unsaid.len()))
}

/// The words, from the first of `asked` on, that name a cell.
fn matching_words(asked: &[(usize, &Word)], cell: &[Word]) -> Option<(Range<usize>, Match)> {
    let (first, word) = asked[0];
    let run = |from: usize| asked.iter().zip(&cell[from..]).take_while(|((_, it), own)| it.is_like(own)).count();
    // "Rainy" and "Germans".
    let is_derived = |own: &Word| word.text.strip_prefix(own.singular()).is_some_and(|it| it.len() <= 3);
    let length = (0..cell.len()).map(run).max()?;
    let strength = if length == cell.len() { Match::Whole } else { Match::Partial };
    match cell {
        _ if length > 0 => Some((first..asked[length - 1].0 + 1, strength)),
        [own] if is_derived(own) && word.is_cognate(own) => Some((first..first + 1, Match::Partial)),
        _ => None,
    }
}

/// A quick look, which spares cutting up each of 100,000 cells. A code's digits have to be in the question.
fn may_match(cell: &str, asked: &[(usize, &Word)]) -> bool {
    let is_asked = |run: &str| {
        let length = if run.starts_with(|c: char| c.is_ascii_digit()) { usize::MAX } else { OPENING };
        let run = &run.as_bytes()[..run.len().min(length)];
        asked.iter().any(|(_, word)| word.text.as_bytes()[..word.text.len().min(length)].eq_ignore_ascii_case(run))
    };
    let runs = |is_part: fn(&char) -> bool| cell.split(move |c| !is_part(&c)).filter(|run| !run.is_empty());
    let is_code = runs(char::is_ascii_digit).next().is_some() && !cell.contains(|c: char| c == ' ' || is_han(c));
    runs(char::is_ascii_digit).any(is_asked)
        || (!is_code && (!cell.is_ascii() || runs(char::is_ascii_alphabetic).any(is_asked)))
}
