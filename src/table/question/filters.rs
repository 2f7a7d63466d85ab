//! The parts of a question that pick rows by their values, by yes or no, and by blanks.

use super::parser::Parser;
use super::part::{Match, Role};
use super::vocabulary::Cue;
use super::{Doubt, tokens};
use crate::table::Relation::{self, Blank, Equals, NotEquals};
use crate::table::compile::MAX_VALUES;
use crate::table::{Column, Condition, words};

impl<'a> Parser<'a> {
    pub fn filters(&mut self) -> Result<(), Doubt> {
        self.query.day_first = [true, false].into_iter().find(|it| self.take(Cue::DayFirst(*it)));
        self.unused(|it| it.role == Role::Unknown).first().map_or(Ok(()), |&at| Err(self.unknown(at)))?;
        self.unused(|it| it.role == Role::Value).into_iter().try_for_each(|at| self.value(at))?;
        let steps = [Self::figure, Self::yes_or_no, Self::blank];
        steps.into_iter().try_for_each(|step| (1..self.parts.len()).try_for_each(|at| step(self, at)))
    }

    pub fn add(&mut self, column: &Column, op: Relation, mut values: Vec<String>) {
        let is_listed = matches!(op, Equals | NotEquals);
        match self.query.filters.iter_mut().find(|it| it.column == column.name && it.op == op && is_listed) {
            Some(same) => same.values.extend(values.extract_if(.., |it| !same.values.contains(it)).collect::<Vec<_>>()),
            None => self.query.filters.push(Condition { column: column.name.clone(), op, values }),
        }
    }

    /// Takes a "not" that stands before `at`, with at most its column's name between them.
    pub fn is_negated(&mut self, at: usize, column: &Column) -> bool {
        let not = (1..at).rev().find(|&it| !self[it].names(|it| it == column) && !self[it].is(Cue::Each));
        not.filter(|&it| self[it].is(Cue::Not)).inspect(|&it| self[it].is_used = true).is_some()
    }

    /// The column and the relation of the last filter, if `at` goes on with its list. Takes the "or" between them.
    pub fn continued(&mut self, at: usize, fits: impl Fn(&Column) -> bool) -> Option<(&'a Column, Relation)> {
        let last = self.query.filters.last().filter(|it| matches!(it.op, Equals | NotEquals))?;
        let (column, op) = (self.columns(|it| it.name == last.column && fits(it)).pop()?, last.op);
        let joins =
            |it: usize| matches!(self[it].role, Role::Break | Role::Cue(Cue::Or)) || self[it].names(|it| it == column);
        let before = (1..at).rev().find(|it| !joins(*it)).filter(|&it| it + 1 < at && self[it].is_used)?;
        let is_alike = if self[at].is_figure() { self[before].is_figure() } else { self[before].role == Role::Value };
        is_alike.then(|| self.parts[before..at].iter_mut().for_each(|it| it.is_used = true)).map(|()| (column, op))
    }

    pub fn value(&mut self, at: usize) -> Result<(), Doubt> {
        let mut values = self[at].values.clone();
        let mut columns = self.columns(|column| values.iter().any(|it| it.0 == column));
        let is_link = |at: usize| matches!(self[at].cue(), Some(Cue::Not | Cue::Each | Cue::Compare(Equals)));
        let before = (1..at).rfind(|&it| !is_link(it));
        let name = before.into_iter().chain([at + 1]).find(|&it| self[it].names(|it| columns.contains(&it)));
        let continued = self.continued(at, |it| columns.contains(&it));
        if let Some(earlier) = columns.iter().copied().find(|it| self.earlier.iter().any(|own| own.column == it.name)) {
            columns = vec![earlier];
        }
        // A country's name and its local name may be the same, and then either picks the same rows.
        let holds = |column: &Column, row| values.iter().any(|it| std::ptr::eq(it.1, column.cell(row)));
        let differ_in = |row| columns.iter().any(|it| holds(it, row) != holds(columns[0], row));
        let differ = columns.len() > 1 && (0..self.subject.table.rows.len()).any(differ_in);
        let column = match (continued, name, &columns[..]) {
            (Some((column, _)), ..) => column,
            (_, Some(name), _) => self.take_column(name, |column| values.iter().any(|it| it.0 == column))?,
            // A column that is named elsewhere is the one that is asked for, so it settles nothing.
            (.., [first, second, ..]) if differ => return Err(Doubt::Either(first.name.clone(), second.name.clone())),
            // In a table that is named after Ana, every row may be hers, and not only those that say so.
            (.., [only])
                if only.values.len() > 1 && !self[at].is_key() && tokens::hold(&self.title(), &self[at].words) =>
            {
                return Err(Doubt::Either(only.name.clone(), self.subject.called.trim().to_owned()));
            }
            _ => columns[0],
        };
        let op = continued.map_or_else(|| if self.is_negated(at, column) { NotEquals } else { Equals }, |it| it.1);
        values.retain(|it| it.0 == column);
        let is_one = values.iter().map(|it| it.1.rows).sum::<usize>() == 1 && op == Equals;
        values.sort_by_cached_key(|it| (it.1.text.to_lowercase(), std::cmp::Reverse(it.1.rows)));
        values.dedup_by_key(|it| it.1.text.to_lowercase());
        let values: Vec<_> = values.iter().map(|it| it.1.text.clone()).collect();
        // "North Asia" is neither North Africa nor South Asia.
        let is_second =
            self.query.filters.iter().any(|it| it.column == column.name && it.op == op && it.values != values);
        if values.len() > MAX_VALUES || (is_second && continued.is_none()) {
            return Err(self.unknown(at));
        }
        self.add(column, op, values);
        self.is_lookup = continued.is_none() && (self.is_lookup || is_one);
        self[at - 1].is_used |= self[at - 1].is(Cue::Compare(Equals));
        self[at].is_used = true;
        Ok(())
    }

    /// "Smokers" are the rows whose `smoker` is yes.
    fn yes_or_no(&mut self, at: usize) -> Result<(), Doubt> {
        let (part, before) = (&self[at], &self[at - 1]);
        let (&[column], Role::Column, false) = (&part.columns[..], part.role, part.is_used) else { return Ok(()) };
        let is_asked = before.is_extreme() || matches!(before.role, Role::Break | Role::Cue(Cue::Each | Cue::Average));
        let is_summed = before.is(Cue::Sum) && column.is_number();
        if is_asked || is_summed || self.is_lookup || part.strength == Match::Similar || column.values.len() > 8 {
            return Ok(());
        }
        let values = column.values.iter().filter(|it| !it.is_blank()).map(|it| it.text.clone());
        let (yes, no): (Vec<_>, Vec<_>) = values.partition(|it| words::is_among(it, words::yes()));
        if !yes.is_empty() && no.iter().all(|it| words::is_among(it, words::no())) {
            let values = if self.is_negated(at, column) { no } else { yes };
            self.add(column, if values.is_empty() { Blank } else { Equals }, values);
            self[at].is_used = true;
        }
        Ok(())
    }

    /// "With no rating", "the supplier is missing". "No rain" is a zero, where there are any.
    fn blank(&mut self, at: usize) -> Result<(), Doubt> {
        let Some(cue @ (Cue::Blank | Cue::Not)) = self[at].cue() else { return Ok(()) };
        let has_zeros =
            |it: &Column| cue == Cue::Not && it.is_measure() && it.values.iter().any(|it| it.number == Some(0.0));
        let fits = |it: &Column| has_zeros(it) || it.values.iter().any(|it| it.may_be_blank());
        let mut beside = [at + 1, at - 1].into_iter().take(if cue == Cue::Blank { 2 } else { 1 });
        if let Some(name) = beside.find(|&it| self[it].names(fits) && !self[it].is_used) {
            let column = self.take_column(name, fits)?;
            let zero = Vec::from_iter(has_zeros(column).then(|| "0".to_owned()));
            self.add(column, if zero.is_empty() { Blank } else { Equals }, zero);
            self[at].is_used = true;
        }
        Ok(())
    }
}
