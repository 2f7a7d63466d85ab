//! A question's parts while they are being explained, and the check that none is left over.

use std::ops::{Index, IndexMut};

use super::part::{Match, Part, Role};
use super::tokens::{self, Word};
use super::vocabulary::{self, Class, Cue, VOCABULARY};
use super::{Doubt, Subject, segmenter};
use crate::table::{Column, Compute, Condition, Query, Relation, words};

/// These ask for no computation of their own.
const ASKING: [Cue; 4] = [Cue::Which, Cue::Who, Cue::HowMuch, Cue::Each];

pub struct Parser<'a> {
    pub subject: Subject<'a>,
    /// Without those that change nothing. The first is an edge, and so is any beyond the last.
    pub parts: Vec<Part<'a>>,
    /// The common verbs, which only link the other parts.
    pub verbs: Vec<Part<'a>>,
    pub fit: f32,
    pub query: Query,
    /// One for each figure after the first.
    pub further: Vec<Query>,
    /// Whether the filters name one row.
    pub is_lookup: bool,
    /// The conditions of the question that this one follows up on.
    pub earlier: Vec<Condition>,
}

impl<'a> Index<usize> for Parser<'a> {
    type Output = Part<'a>;

    fn index(&self, at: usize) -> &Part<'a> {
        self.parts.get(at).unwrap_or(&self.parts[0])
    }
}

impl<'a> IndexMut<usize> for Parser<'a> {
    fn index_mut(&mut self, at: usize) -> &mut Part<'a> {
        &mut self.parts[at]
    }
}

impl<'a> Parser<'a> {
    pub fn of(question: &str, subject: Subject<'a>) -> Self {
        let parts = segmenter::parts(question, subject);
        let fit = parts.iter().map(|part| match (part.role, part.strength) {
            (Role::Value, Match::Whole) => 1.5,
            (Role::Value, _)
            | (Role::Column | Role::Rows, Match::Whole | Match::Partial)
            | (Role::Cue(Cue::Sum), Match::Whole) => 1.0,
            (Role::Column | Role::Cue(Cue::Extreme(..)), _) if !part.columns.is_empty() => 0.4,
            _ => 0.0,
        });
        let (fit, (verbs, query, further, earlier)) = (fit.sum(), Default::default());
        let mut it = Self { subject, parts, verbs, fit, query, further, is_lookup: false, earlier };
        (1..it.parts.len()).for_each(|at| it[at].is_verb = it.is_verb(at));
        it.match_by_meaning();
        it.tidy();
        // Of two tables, the one that knows every word fits better. "Total" is a word of sheets.
        let adds = it.fit > 0.0 && !subject.table.is_in_prose && (it.has(Cue::Sum) || it.has(Cue::Average));
        it.fit += 0.6 * f32::from(adds);
        it
    }

    /// "Cost" is a noun after "the". The word after "did" and a name is a verb, even if it is an unknown one.
    fn is_verb(&self, at: usize) -> bool {
        let (part, is_inflected) = (&self[at], self[at].words.last().is_some_and(Word::is_participle));
        let has_auxiliary = self.parts[..at].iter().rev().take(4).any(|it| it.is_among(vocabulary::auxiliaries()));
        let is_placed =
            (has_auxiliary && self[at - 1].role == Role::Value) || (is_inflected && part.role == Role::Column);
        // A Chinese character that is no word here is most often a verb, unless it makes another name of a part of one.
        let is_in_name =
            [at - 1, at + 1].iter().any(|&it| self[it].role == Role::Value && self[it].strength < Match::Whole);
        let is_lone = part.is_han() && part.is_common() && part.role == Role::Unknown && !VOCABULARY.knows(&part.words);
        let is_noun = !is_inflected && self[at - 1].is_among(vocabulary::before_nouns());
        !is_noun && (part.is_verb || (is_lone && !is_in_name) || (is_placed && part.strength < Match::Partial))
    }

    /// Drops what changes nothing, and joins the neighbours that name one column.
    fn tidy(&mut self) {
        self.parts.retain(|it| it.role != Role::Filler);
        let computes =
            |it: &Part| it.is_extreme() || matches!(it.cue(), Some(Cue::Sum | Cue::Average | Cue::Compare(_)));
        let has_measure = self.parts.iter().any(|it| it.names(Column::is_measure) && it.strength >= Match::Partial);
        for at in (1..self.parts.len()).rev() {
            let (part, next) = (self[at].clone(), &self[at + 1]);
            let leads_to_name = part.is_within(1, next) && next.role == Role::Column;
            let shared = part.fitting(|it| leads_to_name && next.columns.contains(&it));
            let leads_to_noun = leads_to_name && !next.is_verb && next.strength >= Match::Partial;
            let is_named = part.strength == Match::Whole && !has_measure;
            match part.role {
                // A verb that the vocabulary lacks may be a condition, as "refund" is, and stays an unknown word.
                Role::Unknown if part.is_verb && part.is_common() => self.verbs.push(self.parts.remove(at)),
                Role::Cue(Cue::To) if !next.is_figure() => drop(self.parts.remove(at)),
                // "What kinds of weather".
                Role::Unknown if next.role == Role::Column && VOCABULARY.class(&part.words) == Some(Class::Suffix) => {
                    self[at].role = Role::Cue(Cue::Distinct);
                }
                // "Above age 20" is "age above 20".
                Role::Cue(Cue::Compare(_)) if next.names(Column::is_number) && self[at + 2].is_figure() => {
                    self.parts.swap(at, at + 1);
                }
                // The "singer" of "singer citizenship".
                Role::Rows if leads_to_noun && !part.is_han() && !part.is_plural() => drop(self.parts.remove(at)),
                // "The average total" is of a column called Total, and "the total number" is not.
                Role::Cue(_) if is_named && self.unused(computes).iter().any(|it| *it != at) => {
                    self[at].role = Role::Column
                }
                Role::Column if !shared.is_empty() => {
                    let next = self.parts.remove(at + 1);
                    let (is_verb, strength) = (part.is_verb && next.is_verb, part.strength.max(next.strength));
                    self[at] =
                        Part { columns: shared, is_verb, strength, words: [part.words, next.words].concat(), ..part };
                }
                _ => {}
            }
        }
    }

    pub fn is_exhaustive(&self) -> bool {
        let is_plain = |cue: Cue| ASKING.contains(&cue) || matches!(cue, Cue::Calendar(_));
        // Of a table of figures, "which" and "how much" ask about all rows, unless one row is named.
        let has_figures = |it: &Column| it.is_measure() || (it.is_number() && !self.subject.table.holds_sentences());
        let is_of_data = !self.columns(has_figures).is_empty() && !self.parts.iter().any(Part::is_key);
        // "How long", where no column has a length, has to be worked out.
        let lacks_measure =
            |it: &[Part]| it[0].is_among("how") && it[1].role == Role::Unknown && VOCABULARY.knows(&it[1].words);
        self.parts.windows(2).any(lacks_measure)
            || self.parts.iter().filter_map(Part::cue).any(|cue| is_of_data || !is_plain(cue))
    }

    /// The words of the table's name, without any number or extension.
    pub fn title(&self) -> Vec<Word> {
        let Subject { table, called, .. } = self.subject;
        let name = if table.is_in_prose { &table.title } else { called.split('.').next().unwrap_or_default() };
        tokens::of_name(&name.replace(|c: char| c.is_ascii_digit(), ""))
    }

    pub fn has_period(&self) -> bool {
        self.parts.iter().any(|part| part.period.is_some())
    }

    pub fn columns(&self, fits: impl Fn(&Column) -> bool) -> Vec<&'a Column> {
        self.subject.table.columns.iter().filter(|it| fits(it)).collect()
    }

    /// The places of the wanted parts that are not used up.
    pub fn unused(&self, is_wanted: impl Fn(&Part<'a>) -> bool) -> Vec<usize> {
        (1..self.parts.len()).filter(|&at| !self[at].is_used && is_wanted(&self[at])).collect()
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.parts.iter().any(|it| it.is(cue))
    }

    /// Uses up each such cue, and tells whether there was one.
    pub fn take(&mut self, cue: Cue) -> bool {
        self.parts.iter_mut().filter(|it| it.is(cue)).map(|it| it.is_used = true).count() > 0
    }

    /// Uses up a part as the name of the one column that `fits`.
    pub fn take_column(&mut self, at: usize, fits: impl Fn(&Column) -> bool) -> Result<&'a Column, Doubt> {
        self[at].is_used = true;
        self.only(self[at].fitting(fits))
    }

    /// The one that the most parts of the question agree on. "Customer" is a name before it is a code.
    pub fn only(&self, mut columns: Vec<&'a Column>) -> Result<&'a Column, Doubt> {
        let votes = |column: &Column| self.parts.iter().filter(|it| it.columns.contains(&column)).count();
        let merit = |column: &&Column| (votes(column), !words::is_identifier(&column.name));
        let best = columns.iter().map(merit).max();
        columns.retain(|it| Some(merit(it)) == best);
        match columns[..] {
            [only] => Ok(only),
            [first, second, ..] => Err(Doubt::Either(first.name.clone(), second.name.clone())),
            [] => Err(Doubt::Unclear),
        }
    }

    /// Whether a filter picks the rows by some of its values.
    pub fn is_filtered_by(&self, column: &Column) -> bool {
        self.query.filters.iter().any(|it| it.column == column.name && it.op == Relation::Equals)
    }

    pub fn unknown(&self, at: usize) -> Doubt {
        if self[at].is(Cue::Beyond) { Doubt::Unclear } else { Doubt::Unknown(self[at].text.clone()) }
    }

    /// Fails if a part is left over that could have changed the result.
    pub fn finish(&self) -> Result<Query, Doubt> {
        let query = &self.query;
        let measured = self.further.iter().flat_map(|it| &it.column).chain(&query.column);
        let names: Vec<_> = query.filters.iter().map(|it| &it.column).chain(measured).chain(query.groups()).collect();
        let in_play = self.columns(|it| names.contains(&&it.name));
        let has_measure = in_play.iter().any(|it| it.is_measure());
        // "How many were sold?" has nothing for its verb to link.
        if let Some(verb) = self.verbs.first().filter(|_| in_play.is_empty()) {
            return Err(Doubt::Unknown(verb.text.clone()));
        }
        let shows_rows = query.compute.is_none() || (self.is_lookup && query.compute != Some(Compute::Count));
        let is_link = |part: &Part| part.is_common() || (part.is_verb && has_measure);
        let names_rows = |it: &Column| it.is_key() && it.values.len() == self.subject.table.rows.len();
        let is_asked = |at: usize| self.is_lookup || self[at - 1].cue().is_some();
        let is_explained = |at: usize, part: &Part| match part.role {
            Role::Column if part.names(|it| in_play.contains(&it)) => true,
            Role::Column if part.strength == Match::Similar => shows_rows && is_asked(at),
            Role::Column if shows_rows && (query.compute.is_none() || !part.names(Column::is_measure)) => true,
            Role::Column if part.names(Column::is_measure) => has_measure && (part.is_verb || part.is_common()),
            Role::Column => part.names(names_rows) || (part.strength < Match::Whole && is_link(part)),
            Role::Cue(Cue::Calendar(_)) => shows_rows || self.has_period(),
            // "How heavy" asks for a cell, and "how do I" for what the text around a table says.
            Role::Cue(_) if part.is_among("how") && self.subject.table.is_in_prose => part.is_within(1, &self[at + 1]),
            Role::Cue(cue) => ASKING.contains(&cue) || matches!(cue, Cue::List | Cue::Distinct | Cue::Single),
            role => !matches!(role, Role::Value | Role::Number(_) | Role::Period),
        };
        let left = self.unused(|_| true).into_iter().find(|&at| !is_explained(at, &self[at]));
        left.map_or_else(|| Ok(query.clone()), |at| Err(self.unknown(at)))
    }
}
