//! A question's parts while they are being explained, and the columns that its phrases name.

use std::ops::Range;

use super::Doubt;
use super::lexicon::LEXICON;
use super::parts::{self, Form, Part};
use super::profile::{EXACT, Profile, Traits};
use super::words::Word;
use crate::table::words::{Class, Cue, Order, Role};
use crate::table::{Condition, Query};

/// Two scores this close are a tie.
const TIE: f32 = 0.005;
/// For saying all of a column's name.
const WHOLE_NAME: f32 = 0.5;
/// For each word that is in the form that the name has it: "fatalities" are not what is "fatal".
const SAME_FORM: f32 = 0.02;
/// For a column that another phrase leaves no doubt about.
const AGREEMENT: f32 = 0.4;

pub struct Parse<'a> {
    pub profile: &'a Profile<'a>,
    pub parts: Vec<Part>,
    pub phrases: Vec<Phrase>,
    pub query: Query,
    /// The conditions of the question that this one follows up on.
    pub earlier: Vec<Condition>,
}

/// Neighbouring words that can all be about one column.
#[derive(Debug, Clone)]
pub struct Phrase {
    pub parts: Range<usize>,
    /// For each column.
    pub scores: Vec<f32>,
    pub is_whole_name: bool,
    /// "Claims", in a table of claims.
    pub names_rows: bool,
    pub is_used: bool,
}

impl Phrase {
    pub fn best(&self) -> Vec<usize> {
        best(&self.scores)
    }
}

pub fn best(scores: &[f32]) -> Vec<usize> {
    let top = scores.iter().copied().fold(0.0, f32::max);
    (0..scores.len()).filter(|&at| scores[at] > 0.0 && scores[at] > top - TIE).collect()
}

impl<'a> Parse<'a> {
    pub fn of(question: &str, profile: &'a Profile<'a>, prefers_values: bool) -> Self {
        let parts = parts::of(question, profile, prefers_values);
        let mut reading = Self { profile, parts, phrases: Vec::new(), query: Query::default(), earlier: Vec::new() };
        reading.gather_phrases();
        reading.settle_phrases();
        reading
    }

    fn gather_phrases(&mut self) {
        let mut is_open = false;
        for (at, part) in self.parts.iter().enumerate() {
            let is_noun = part.form == Form::Word
                && part.cue.is_none()
                && (part.names_table || part.class == Some(Class::RowNoun));
            if !part.names_a_column() && !is_noun {
                is_open &= self.is_filler(at);
                continue;
            }
            let both = |phrase: &Phrase| -> Vec<f32> {
                phrase.scores.iter().zip(&part.fits).map(|(a, b)| if a * b > 0.0 { a + b } else { 0.0 }).collect()
            };
            match self.phrases.last_mut().filter(|last| is_open && both(last).iter().any(|score| *score > 0.0)) {
                Some(last) => (last.scores, last.parts.end) = (both(last), at + 1),
                None => {
                    let scores = part.fits.clone();
                    self.phrases.push(Phrase {
                        parts: at..at + 1,
                        scores,
                        is_whole_name: false,
                        names_rows: false,
                        is_used: false,
                    });
                }
            }
            is_open = true;
        }
    }

    fn settle_phrases(&mut self) {
        let columns = &self.profile.columns;
        for phrase in &mut self.phrases {
            let parts = &self.parts[phrase.parts.clone()];
            let is_said = |own: &Word| parts.iter().flat_map(|part| &part.words).any(|word| word.is_like(own));
            for (score, column) in phrase.scores.iter_mut().zip(columns).filter(|(score, _)| **score >= EXACT) {
                let is_spelled = |word: &&Word| column.name.iter().any(|own| own.singular() == word.singular());
                *score += SAME_FORM * parts.iter().flat_map(|part| &part.words).filter(is_spelled).count() as f32;
                if column.own_words().iter().all(is_said) {
                    *score += WHOLE_NAME;
                    phrase.is_whole_name |= !column.is_key();
                }
            }
            let is_noun = |part: &Part| {
                let fit = |has: fn(&Traits) -> bool| {
                    part.fits.iter().zip(columns).filter(|(_, it)| has(it)).fold(0.0, |best, (fit, _)| fit.max(best))
                };
                let names_key = fit(|it| it.is_key()) > 0.0 && fit(|it| it.is_key()) >= fit(|_| true);
                let is_generic = part.class == Some(Class::RowNoun)
                    && fit(|it| it.is_measure) == 0.0
                    && (fit(|_| true) < EXACT || names_key);
                let is_table = part.names_table && (part.cue.is_none() || !part.names_a_column());
                is_table || names_key || (is_generic && fit(|it| !it.is_key()) == 0.0) || !part.names_a_column()
            };
            phrase.names_rows = !phrase.is_whole_name && parts.iter().all(is_noun);
        }
        let sure: Vec<_> = self.phrases.iter().filter(|it| !it.names_rows && it.best().len() == 1).cloned().collect();
        for phrase in self.phrases.iter_mut().filter(|it| !it.is_whole_name && !it.names_rows) {
            let own = phrase.best();
            for other in sure.iter().filter(|other| other.parts != phrase.parts) {
                let column = other.best()[0];
                if own.contains(&column)
                    || (phrase.scores[column] > 0.0 && own.iter().all(|at| other.scores[*at] == 0.0))
                {
                    phrase.scores[column] += AGREEMENT;
                }
            }
        }
    }

    pub fn fit(&self) -> f32 {
        let fit = |part: &Part| match part.form {
            Form::Value(_) if part.is_loose => 0.5,
            Form::Value(_) => 1.5,
            Form::Word if part.cue.is_some() => 0.0,
            Form::Word if part.is_exact() || part.names_table => 1.0,
            Form::Word if part.names_a_column() => part.fits.iter().copied().fold(0.0, f32::max) / 2.0,
            _ => 0.0,
        };
        self.parts.iter().map(fit).sum::<f32>() + if self.profile.subject.is_named { 2.0 } else { 0.0 }
    }

    pub fn is_exhaustive(&self) -> bool {
        let is_exhaustive =
            |cue| matches!(cue, Cue::HowMany | Cue::Sum | Cue::Average | Cue::Rank(..) | Cue::List | Cue::Compare(_));
        // Of a table of figures, "which" and "how much" ask about all rows, unless one row is named.
        let columns = &self.profile.columns;
        let is_key =
            |part: &Part| matches!(&part.form, Form::Value(choices) if choices.keys().any(|at| columns[*at].is_key()));
        let is_of_data = columns.iter().any(|it| it.is_measure) && !self.parts.iter().any(is_key);
        let mut cues = self.parts.iter().filter_map(|part| part.cue);
        cues.any(|cue| is_exhaustive(cue) || (is_of_data && matches!(cue, Cue::Which | Cue::Who | Cue::HowMuch)))
    }

    pub fn has_period(&self) -> bool {
        self.parts.iter().any(|part| matches!(part.form, Form::Period(_) | Form::Number(_, Some(_))))
    }

    fn is_filler(&self, at: usize) -> bool {
        let part = &self.parts[at];
        let is_weak_cue = matches!(part.cue, None | Some(Cue::Has | Cue::To));
        part.is_idle() && is_weak_cue && !part.names_a_column() && !part.names_table
    }

    /// The parts after `at` that are no fillers.
    pub fn after(&self, at: usize) -> impl Iterator<Item = usize> + '_ {
        (at + 1..self.parts.len()).filter(|&other| !self.is_filler(other))
    }

    /// The same before it, the nearest first.
    pub fn before(&self, at: usize) -> impl Iterator<Item = usize> + '_ {
        (0..at).rev().filter(|&other| !self.is_filler(other))
    }

    pub fn phrase_at(&self, at: usize) -> Option<usize> {
        self.phrases.iter().position(|phrase| phrase.parts.contains(&at))
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.find_cue(|own| own == cue).is_some()
    }

    pub fn find_cue(&self, is_wanted: impl Fn(Cue) -> bool) -> Option<usize> {
        self.parts.iter().position(|part| !part.is_used && part.cue.is_some_and(&is_wanted))
    }

    /// How many parts that are no fillers stand between a phrase and some parts.
    pub fn distance(&self, phrase: &Phrase, parts: &Range<usize>) -> usize {
        let between = phrase.parts.end.min(parts.end)..phrase.parts.start.max(parts.start);
        between.filter(|&at| !self.is_filler(at)).count()
    }

    /// The column that the phrases around `parts` name, of those allowed. Takes the phrases that named it.
    pub fn column_near(
        &mut self,
        parts: Range<usize>,
        reach: usize,
        allowed: &[usize],
    ) -> Result<Option<usize>, Doubt> {
        let mut scores = vec![0.0; self.profile.columns.len()];
        let near: Vec<_> = self.phrases.iter().map(|phrase| self.distance(phrase, &parts)).collect();
        for (phrase, distance) in self.phrases.iter().zip(&near).filter(|(_, distance)| **distance <= reach) {
            // What directly follows a number is its unit. What follows later has more often a part of its own to play.
            let side = match phrase.parts.start.checked_sub(parts.end) {
                Some(0) => 2.0,
                Some(_) => 0.6,
                None => 1.0,
            };
            let top = allowed.iter().map(|at| phrase.scores[*at]).fold(EXACT, f32::max);
            let is_soft =
                self.parts[phrase.parts.clone()].iter().all(|it| it.class == Some(Class::Soft) && !it.is_exact());
            let weight =
                side * if phrase.names_rows {
                    0.3
                } else if is_soft {
                    0.15
                } else {
                    1.0
                } / (1 + 2 * distance) as f32
                    / top;
            allowed.iter().for_each(|at| scores[*at] += 10.0 * weight * phrase.scores[*at]);
        }
        let column = self.only(best(&scores), None)?;
        let naming =
            |at: &usize| near[*at] <= reach && column.is_some_and(|column| self.phrases[*at].scores[column] > 0.0);
        let naming: Vec<_> = (0..near.len()).filter(naming).filter(|at| !self.phrases[*at].names_rows).collect();
        let nearest = naming.iter().map(|at| near[*at]).min().unwrap_or(0);
        naming.into_iter().filter(|at| near[*at] <= nearest + 1).for_each(|at| self.phrases[at].is_used = true);
        Ok(column)
    }

    /// The one among equals. Between a high and a low, the `order` asked for decides.
    pub fn only(&self, mut columns: Vec<usize>, order: Option<Order>) -> Result<Option<usize>, Doubt> {
        let role = order.map(|order| if order == Order::Descending { Role::High } else { Role::Low });
        let leans = |at: &usize| role.is_some_and(|role| self.profile.columns[*at].role(role).is_some());
        if columns.iter().any(leans) {
            columns.retain(leans);
        }
        match columns[..] {
            [first, second, ..] => Err(Doubt::Either(self.name(first), self.name(second))),
            _ => Ok(columns.pop()),
        }
    }

    pub fn name(&self, column: usize) -> String {
        self.profile.columns[column].column.name.clone()
    }

    pub fn unknown(&self, at: usize) -> Doubt {
        let others = self.parts[at + 1..].iter().take_while(|part| part.is_unknown() && self.parts[at].is_unknown());
        Doubt::Unknown(
            [&self.parts[at]].into_iter().chain(others).map(|it| it.text.as_str()).collect::<Vec<_>>().join(" "),
        )
    }

    /// Fails on the first word that nothing in the table or the lexicon accounts for.
    pub fn check_words(&self) -> Result<(), Doubt> {
        let is_beside_name = |at: usize| {
            let beside = [self.before(at).next(), self.after(at).next()].into_iter().flatten();
            beside
                .into_iter()
                .any(|other| self.phrase_at(other).is_some() || matches!(self.parts[other].form, Form::Number(..)))
        };
        let is_lost = |(at, part): &(usize, &Part)| {
            let is_soft =
                part.class == Some(Class::Soft) && part.cue.is_none() && !part.names_a_column() && !part.names_table;
            !part.is_used && !part.is_idle() && (part.is_unknown() || (is_soft && !is_beside_name(*at)))
        };
        self.parts.iter().enumerate().find(is_lost).map_or(Ok(()), |(at, _)| Err(self.unknown(at)))
    }

    /// Fails if a part that would narrow the rows has been left over, or a unit is not the column's.
    pub fn finish(&self) -> Result<Query, Doubt> {
        self.check_words()?;
        let names = self.query.filters.iter().map(|it| &it.column).chain(&self.query.column);
        let measures: Vec<_> = names
            .filter_map(|name| self.profile.columns.iter().find(|it| it.is_measure && it.column.name == *name))
            .collect();
        for (at, part) in self.parts.iter().enumerate() {
            let narrows = matches!(
                part.cue,
                Some(
                    Cue::Compare(_)
                        | Cue::Trailing(_)
                        | Cue::During(_)
                        | Cue::Between
                        | Cue::Not
                        | Cue::Blank
                        | Cue::Or
                )
            );
            let is_in_name = part.is_exact() && self.phrase_at(at).is_some_and(|it| self.phrases[it].parts.len() > 1);
            // "Between 2000 and 2014" may be the name of a column.
            let is_in_name =
                is_in_name || (part.cue == Some(Cue::Between) && self.parts.get(at + 1).is_some_and(Part::is_exact));
            let is_figure = !matches!(part.form, Form::Word | Form::Break);
            let is_other_unit = |column: &&Traits| {
                LEXICON.is_other_unit(&part.words, &[column.name.clone(), column.units.clone()].concat())
            };
            let is_unit_of_figure =
                at > 0 && matches!(self.parts[at - 1].form, Form::Number(..)) || part.names_a_column();
            if (!part.is_used && (is_figure || (narrows && !part.is_idle() && !is_in_name)))
                || (is_unit_of_figure && !part.is_exact() && part.cue.is_none() && measures.iter().any(is_other_unit))
            {
                return Err(self.unknown(at));
            }
        }
        // "Distracted drivers" are not those of a column of drivers who were not distracted.
        let denies = |words: &[Word]| words.iter().any(|it| it.text == "not");
        if measures.iter().any(|it| denies(&it.name)) && !self.parts.iter().any(|part| part.cue == Some(Cue::Not)) {
            return Err(Doubt::Unclear);
        }
        Ok(self.query.clone())
    }
}
