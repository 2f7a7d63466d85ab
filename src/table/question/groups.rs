//! What a question groups the rows by.

use std::collections::HashMap;

use super::Doubt;
use super::part::{Naming, Role};
use super::reading::Reading;
use super::vocabulary::{self, Cue};
use crate::table::{Calendar, Column, Kind, series};
use crate::text::language::number::without_marks;

impl Reading<'_> {
    /// "By region and product".
    pub fn grouping(&mut self, cue: usize) -> Result<(), Doubt> {
        // In "top 3 by rating", the rating is what is compared. "The average per ticket" is over all tickets.
        let is_compared = self[cue].text == "by" && self.parts[..cue].iter().any(|it| it.is_extreme());
        let is_per = self[cue].is_among(vocabulary::per()) && self.has(Cue::Average);
        let is_class = |it: &Column| !it.is_unique() && it.decimals == 0 && !is_compared;
        let mut at = cue + 1;
        loop {
            let fits =
                |it: &Column| if it.is_label() { !(is_per && it.is_unique()) } else { at == cue + 1 && is_class(it) };
            let part = &self[at];
            let is_named =
                part.role == Role::Column || (part.role == Role::Rows && !is_per && part.naming >= Naming::Partial);
            match part.role {
                _ if part.is_used || part.is_verb => return Ok(()),
                Role::Cue(Cue::Calendar(_)) => self.group_by(at, fits)?,
                _ if is_named && !part.those(fits).is_empty() => self.group_by(at, fits)?,
                Role::Rows if at == cue + 1 && self.has(Cue::Sum) => return Err(self.unknown(at)),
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
        let mut asked = self.places(|it| it.asks_for(Column::is_label) && self.query.group_by.is_none());
        asked.retain(|&at| is_dangling || (at..cue).any(|it| self[it].role == Role::Break));
        asked.into_iter().try_for_each(|at| self.group_by(at, Column::is_label))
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

/// "Oak" and "Oak†" may be one value with a footnote, or two values.
pub fn has_one_spelling(column: &Column) -> Result<(), Doubt> {
    let marked: HashMap<_, _> =
        column.values.iter().map(|it| (without_marks(&it.text), &it.text)).filter(|it| it.0 != *it.1).collect();
    let twins =
        column.values.iter().filter(|it| !it.is_blank()).find_map(|it| Some((&it.text, *marked.get(&*it.text)?)));
    twins.map_or(Ok(()), |(bare, marked)| Err(Doubt::Either(bare.clone(), marked.clone())))
}
