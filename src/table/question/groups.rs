//! What a question groups the rows by.

use std::borrow::Cow;
use std::collections::HashSet;

use super::Doubt;
use super::names::items;
use super::parser::Parser;
use super::part::{Match, Role};
use super::vocabulary::{self, Cue};
use crate::table::column::Value;
use crate::table::{Calendar, Column, Kind, series};
use crate::text::language::number::without_marks;

impl Parser<'_> {
    /// "By region and product".
    pub fn grouping(&mut self, cue: usize) -> Result<(), Doubt> {
        // In "top 3 by rating", the rating is what is compared. "The average per ticket" is over all tickets.
        let is_compared = self[cue].is_among("by") && self.parts[..cue].iter().any(|it| it.is_extreme());
        let is_per = self[cue].is_among(vocabulary::per()) && self.has(Cue::Average);
        let is_class = |it: &Column| !it.is_unique() && it.decimals == 0 && !is_compared && !is_per;
        let names_row = |it: &Column| it.is_key() && !it.is_dated();
        let mut at = cue + 1;
        loop {
            let fits =
                |it: &Column| if it.is_measure() { at == cue + 1 && is_class(it) } else { it.repeats() || !is_per };
            let part = &self[at];
            let is_named =
                part.role == Role::Column || (part.role == Role::Rows && !is_per && part.strength >= Match::Partial);
            match part.role {
                _ if part.is_used || part.is_verb => return Ok(()),
                Role::Cue(Cue::Calendar(_)) => self.group_by(at, fits)?,
                // "Each repair" is each row, and not each value of `Repair type`.
                Role::Rows if is_named && !part.fitting(names_row).is_empty() => self.group_by(at, names_row)?,
                _ if is_named && !part.fitting(fits).is_empty() => self.group_by(at, fits)?,
                Role::Rows if at == cue + 1 && self.has(Cue::Sum) => return Err(self.unknown(at)),
                Role::Cue(Cue::Count) if at == cue + 1 && !is_compared && !part.is_han() => return Err(Doubt::Unclear),
                _ => return Ok(()),
            }
            at += 1 + usize::from(self[at + 1].role == Role::Break && self[at + 1].text != "?");
        }
    }

    pub fn group_by(&mut self, at: usize, fits: impl Fn(&Column) -> bool) -> Result<(), Doubt> {
        let column = if let Some(Cue::Calendar(dates)) = self[at].cue() {
            self[at].is_used = true;
            let column = self.date_column(at)?.filter(|it| it.kind == Kind::Date || dates == Calendar::Year);
            self.query.group_dates = column.map(|_| dates);
            column.or_else(|| self.columns(series::are_periods).pop()).ok_or(self.unknown(at))?
        } else {
            self.take_column(at, fits)?
        };
        self.add_group(column);
        if self.query.limit.is_some() { has_one_spelling(column) } else { Ok(()) }
    }

    fn add_group(&mut self, column: &Column) {
        match self.query.group_by {
            _ if self.query.groups().any(|it| *it == column.name) => {}
            None => self.query.group_by = Some(column.name.clone()),
            Some(_) => self.query.then_by.push(column.name.clone()),
        }
    }

    /// "The languages and the number of channels for each" is grouped without saying by what.
    pub fn group_by_asked(&mut self, cue: usize) -> Result<(), Doubt> {
        let is_dangling = self.parts.iter().rfind(|it| it.role != Role::Break).is_some_and(|it| it.is(Cue::Each));
        let mut asked = self.unused(|it| it.asks_for(Column::is_dimension) && self.query.group_by.is_none());
        asked.retain(|&at| is_dangling || (at..cue).any(|it| self[it].role == Role::Break));
        asked.into_iter().try_for_each(|at| self.group_by(at, Column::is_dimension))
    }

    /// Gives a figure for each sheet, unless the question picks one: Budget and Actual do not add up.
    pub fn group_sheets(&mut self) -> Result<(), Doubt> {
        let query = &self.query;
        let is_open = |it: &&Column| query.filters.iter().all(|own| own.column != it.name);
        let Some(sheets) = self.subject.table.sheets().filter(is_open) else { return Ok(()) };
        match (&query.group_by, query.limit, &sheets.values[..]) {
            (Some(group), ..) if *group == sheets.name || series::are_periods(sheets) => {}
            (_, Some(_), [a, b, ..]) => return Err(Doubt::Either(a.text.clone(), b.text.clone())),
            _ => self.add_group(sheets),
        }
        Ok(())
    }
}

/// "Oak" may be one value with "Oak†" or not, and has to be counted in "Oak, Elm" too.
pub fn has_one_spelling(column: &Column) -> Result<(), Doubt> {
    let cells: HashSet<_> = column.values.iter().filter(|it| !it.is_blank()).map(|it| &*it.text).collect();
    let twins = column.values.iter().find_map(|Value { text, .. }| {
        let mut bare = items(text).map(Cow::from).chain([without_marks(text)]);
        Some(Doubt::Either(bare.find(|it| it != text && cells.contains(&**it))?.into_owned(), text.clone()))
    });
    twins.map_or(Ok(()), Err)
}
