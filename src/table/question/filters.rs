//! Adds filters to the query that a question is read as.

use std::ops::Range;

use super::Doubt;
use super::parse::Parse;
use super::parts::{Choices, Form};
use crate::table::Condition;
use crate::table::words::{Cue, Relation};

/// More spellings than this are asked for as the text that they share.
const LISTED_VALUES: usize = 12;

impl Parse<'_> {
    pub fn add(&mut self, column: usize, op: Relation, values: Vec<String>) {
        let name = self.name(column);
        let is_listed = matches!(op, Relation::Equals | Relation::NotEquals | Relation::Contains);
        match self.query.filters.iter_mut().find(|it| it.column == name && it.op == op && is_listed) {
            Some(same) => {
                same.values.extend(values.into_iter().filter(|it| !same.values.contains(it)).collect::<Vec<_>>())
            }
            None => self.query.filters.push(Condition { column: name, op, values }),
        }
    }

    pub fn take(&mut self, parts: Range<usize>) {
        self.parts[parts].iter_mut().for_each(|part| part.is_used = true);
    }

    /// Takes a "not" that stands before `at`, with at most its column's name between them.
    pub fn is_denied(&mut self, at: usize, column: usize) -> bool {
        let is_name = |other: &usize| self.parts[*other].cue != Some(Cue::Not) && self.parts[*other].fits[column] > 0.0;
        let not = self.before(at).find(|other| !is_name(other)).filter(|it| self.parts[*it].cue == Some(Cue::Not));
        not.inspect(|it| self.parts[*it].is_used = true).is_some()
    }

    pub fn value(&mut self, at: usize, choices: Choices) -> Result<(), Doubt> {
        let columns: Vec<_> = choices.keys().copied().collect();
        let column = match self.column_near(at..at + 1, 1, &columns)? {
            Some(column) => column,
            None => {
                let is_earlier = |column: &usize| {
                    self.earlier.iter().chain(&self.query.filters).any(|it| it.column == self.name(*column))
                };
                let earlier = columns.iter().copied().find(is_earlier).filter(|_| !self.earlier.is_empty());
                self.only(earlier.map_or(columns, |column| vec![column]), None)?.ok_or(Doubt::Unclear)?
            }
        };
        let has_same = |other: &usize| matches!(&self.parts[*other].form, Form::Value(it) if it.contains_key(&column));
        let joins = |other: &usize| self.parts[*other].form == Form::Break || self.parts[*other].cue == Some(Cue::Or);
        // "North Asia" is neither North Africa nor South Asia.
        if let Some(other) =
            self.before(at).next().filter(|other| has_same(other) && self.parts[*other].form != self.parts[at].form)
        {
            let words: Vec<_> = self.parts[other..=at].iter().map(|part| part.text.as_str()).collect();
            return Err(Doubt::Unknown(words.join(" ")));
        }
        let continues_list = self.before(at).find(|other| !joins(other)).is_some_and(|other| has_same(&other));
        let is_excluded = continues_list && self.query.filters.last().is_some_and(|it| it.op == Relation::NotEquals);
        let op = if is_excluded || self.is_denied(at, column) { Relation::NotEquals } else { Relation::Equals };
        let mut values: Vec<_> =
            choices[&column].iter().map(|value| &self.profile.columns[column].column.values[*value]).collect();
        values.sort_by_cached_key(|value| (value.key(), std::cmp::Reverse(value.rows)));
        values.dedup_by_key(|value| value.key());
        let values: Vec<_> = values.into_iter().map(|value| value.text.clone()).collect();
        if values.len() > LISTED_VALUES && op == Relation::Equals {
            let typed = self.parts[at].text.to_lowercase();
            let is_shared = |text: &&str| values.iter().all(|value| value.to_lowercase().contains(text));
            let shared =
                (1..=typed.len()).rev().filter_map(|end| typed.get(..end)).find(is_shared).ok_or(Doubt::Unclear)?;
            self.add(column, Relation::Contains, vec![shared.to_owned()]);
        } else {
            self.add(column, op, values);
        }
        self.take(at..at + 1);
        Ok(())
    }
}
