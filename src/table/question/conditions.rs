//! The parts of a question that pick rows, and among them cells' values, yes or no, and blanks.

use super::Doubt;
use super::lexicon::LEXICON;
use super::parse::{Parse, Phrase};
use super::parts::Form;
use super::profile::EXACT;
use crate::table::Kind;
use crate::table::words::{Class, Cue, Relation, TableWords};

impl Parse<'_> {
    pub fn conditions(&mut self) -> Result<(), Doubt> {
        self.check_words()?;
        if let Some(at) = self.find_cue(|cue| matches!(cue, Cue::DayFirst(_))) {
            self.query.day_first = Some(self.parts[at].cue == Some(Cue::DayFirst(true)));
        }
        for at in 0..self.parts.len() {
            if let Form::Value(choices) = self.parts[at].form.clone() {
                self.value(at, choices)?;
            }
        }
        for at in 0..self.parts.len() {
            if !self.parts[at].is_used && self.is_figure(at) {
                self.figure(at)?;
            }
        }
        self.yes_or_no();
        self.blanks()?;
        // An "or" within one condition lists its values. Rows can meet several only all at once.
        for at in (0..self.parts.len()).filter(|&at| self.parts[at].cue == Some(Cue::Or)).collect::<Vec<_>>() {
            let column = |mut side: Box<dyn Iterator<Item = usize> + '_>| {
                side.find_map(|it| {
                    if let Form::Value(choices) = &self.parts[it].form { choices.keys().next().copied() } else { None }
                })
            };
            let (before, after) = (column(Box::new(self.before(at))), column(Box::new(self.after(at).take(1))));
            self.parts[at].is_used |= before.is_some() && before == after;
        }
        Ok(())
    }

    /// An unknown word changes nothing where its place shows that it only names the rows, or links what is named:
    /// "how many flowers have sepals over 7 cm", "how much did we pay in tolls".
    /// Gives how many of them were nouns, which another table may know.
    pub fn excuse_words(&mut self) -> usize {
        let names_measure = |phrase: &Phrase| {
            !phrase.names_rows
                && phrase.best().iter().any(|at| self.profile.columns[*at].is_measure && phrase.scores[*at] >= EXACT)
        };
        let has_measure = self.phrases.iter().any(names_measure);
        let is_pointed = self.profile.subject.is_named
            && self.parts.iter().any(|part| !matches!(part.form, Form::Word | Form::Break));
        let is_value = |at: usize| self.parts.get(at).is_some_and(|part| matches!(part.form, Form::Value(_)));
        let is_among = |at: Option<usize>, list: fn(&TableWords) -> &'static str| {
            at.is_some_and(|at| TableWords::list(list).any(|word| word == self.parts[at].words[0].text))
        };
        let is_excused = |at: &usize| {
            let (part, before) = (&self.parts[*at], at.checked_sub(1));
            let is_counted = before.is_some_and(|it| matches!(self.parts[it].cue, Some(Cue::HowMany | Cue::Which)))
                && part.text.ends_with('s');
            let is_verb = is_among(before, |words| words.subjects)
                || (before.is_some_and(is_value) && is_among(at.checked_sub(2), |words| words.auxiliaries))
                || (part.text.ends_with("ed")
                    && is_value(at + 1)
                    && before.is_some_and(|it| self.parts[it].is_exact()));
            let is_compared =
                self.find_cue(|cue| matches!(cue, Cue::Compare(_) | Cue::Trailing(_) | Cue::Rank(..))).is_some();
            // The "payment" of "by payment method".
            let is_named = |it: usize| {
                self.phrases[it].is_whole_name
                    && self.phrases[it].best().iter().all(|it| !self.profile.columns[*it].is_measure)
            };
            let is_prefix = LEXICON.knows(&part.words)
                && before.is_some_and(|it| self.parts[it].cue == Some(Cue::Each))
                && self.phrase_at(at + 1).is_some_and(is_named);
            part.is_unknown()
                && (is_prefix
                    || (is_counted && (is_pointed || (has_measure && is_compared)))
                    || (is_verb && has_measure))
        };
        let excused: Vec<_> = (0..self.parts.len()).filter(is_excused).collect();
        excused.iter().for_each(|at| self.parts[*at].class = Some(Class::Neutral));
        excused.into_iter().filter(|at| self.parts[*at].text.ends_with('s')).count()
    }

    /// "Smokers" are the rows whose `smoker` is yes.
    fn yes_or_no(&mut self) {
        for at in 0..self.phrases.len() {
            let phrase = &self.phrases[at];
            let (&[column], start) = (&phrase.best()[..], phrase.parts.start) else { continue };
            let values = &self.profile.columns[column].column.values;
            let among = |list: fn(&TableWords) -> &'static str| {
                values
                    .iter()
                    .filter(|value| TableWords::list(list).any(|word| word == value.key()))
                    .map(|it| it.text.clone())
                    .collect::<Vec<_>>()
            };
            if values.len() > 8 || phrase.is_used || phrase.names_rows {
                continue;
            }
            let (yes, no) = (among(|words| words.yes), among(|words| words.no));
            let is_grouped = self.before(start).next().is_some_and(|it| self.parts[it].cue == Some(Cue::Each));
            let is_boolean =
                !yes.is_empty() && yes.len() + no.len() == values.iter().filter(|value| !value.is_blank()).count();
            // A "survival rate" is no count of survivors.
            let is_rate =
                self.after(phrase.parts.end - 1).next().is_some_and(|it| self.parts[it].class == Some(Class::Soft));
            if is_boolean && !is_grouped && !is_rate {
                match (self.is_denied(start, column), no.is_empty()) {
                    (false, _) => self.add(column, Relation::Equals, yes),
                    (true, false) => self.add(column, Relation::Equals, no),
                    (true, true) => self.add(column, Relation::Blank, Vec::new()),
                }
                self.phrases[at].is_used = true;
            }
        }
    }

    /// "With no rating", "the supplier is missing".
    fn blanks(&mut self) -> Result<(), Doubt> {
        for at in 0..self.parts.len() {
            let part = &self.parts[at];
            if part.is_used
                || !matches!(part.cue, Some(Cue::Blank | Cue::Not))
                || (part.cue == Some(Cue::Not) && part.is_exact())
            {
                continue;
            }
            let has_blanks = self.profile.those(|it| it.column.values.iter().any(|value| value.is_blank()));
            // "No rain" is a zero, and not a blank.
            let zeros = self.profile.those(|it| {
                it.column.kind != Kind::Text && it.column.values.iter().any(|value| value.number == Some(0))
            });
            match self.column_near(at..at + 1, 0, &[has_blanks.as_slice(), &zeros].concat())? {
                Some(column) if self.parts[at].cue == Some(Cue::Not) && zeros.contains(&column) => {
                    self.add(column, Relation::Equals, vec!["0".to_owned()])
                }
                Some(column) => self.add(column, Relation::Blank, Vec::new()),
                None => continue,
            }
            self.take(at..at + 1);
        }
        Ok(())
    }
}
