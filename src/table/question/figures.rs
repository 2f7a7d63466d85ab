//! The numbers and periods of a question: comparisons, ranges, codes, and how many rows are wanted.

use super::Doubt;
use super::parser::Parser;
use super::part::{Part, Role};
use super::vocabulary::Cue;
use crate::table::Relation::{self, AtLeast, AtMost, Equals, GreaterThan, LessThan, NotEquals};
use crate::table::column::factor;
use crate::table::{Column, Kind, series, words};
use crate::text::language::figures::Scale;
use crate::text::language::number;
use crate::text::language::units::Unit;
use crate::text::period::Period;

const GREATEST_LIMIT: f64 = 100.0;
/// How many parts may stand between a figure and the name of its column.
const REACH: usize = 3;

/// A figure's place, and how it is compared.
type Bound = (usize, Relation);

impl<'a> Parser<'a> {
    pub fn figure(&mut self, at: usize) -> Result<(), Doubt> {
        if self[at].is_used || !self[at].is_figure() {
            return Ok(());
        }
        let (lead, next) = (self[at - 1].cue(), at + 1 + usize::from(self[at + 1].names(Column::is_number)));
        let is_between = lead == Some(Cue::Between) && self[next].role == Role::Break;
        let joins = is_between || matches!(self[next].cue(), Some(Cue::To | Cue::During(AtMost)));
        let is_dashed = self[at].role != Role::Period && self[next - 1].is_within(3, &self[next]);
        let end = next + usize::from(joins);
        let is_range = self[end].is_figure() && (joins || is_dashed);
        // Its parts reach from `start` to `last`.
        let (bounds, start, last) = match (lead, self[next].cue()) {
            _ if is_range => (vec![(at, AtLeast), (end, AtMost)], at - usize::from(lead == Some(Cue::Between)), end),
            (Some(Cue::Compare(op) | Cue::During(op)), _) => (vec![(at, op)], at - 1, at),
            (_, Some(Cue::Trailing(op))) => (vec![(at, op)], at, next),
            _ => (vec![(at, Equals)], at, at),
        };
        // "Order 2041" and "over 2000" are no years.
        let is_of_size =
            matches!(lead, Some(Cue::Compare(op)) if op != AtMost) && !self[start - 1].names(Column::is_dated);
        let is_number = self[at].role != Role::Period && (is_of_size || self.follows_identifier(at));
        match bounds.iter().map(|it| self[it.0].period).collect::<Option<Vec<_>>>() {
            Some(periods) if !is_number => self.periods(start, &bounds, periods)?,
            _ if start == last && self.limit(at).is_some() => self.query.limit = self.limit(at),
            _ if self[at - 1].is_extreme() => return Err(Doubt::Unclear),
            _ => self.numbers(start, &bounds)?,
        }
        self.parts[start..=last].iter_mut().for_each(|it| it.is_used = true);
        Ok(())
    }

    fn follows_identifier(&self, at: usize) -> bool {
        self[at - 1].is_within(2, &self[at]) && self[at - 1].columns.iter().any(|it| it.kind == Kind::Identifier)
    }

    /// The nearest part that names a column which `fits`. What directly follows a number is its unit.
    fn name_near(&self, start: usize, end: usize, reach: usize, fits: impl Fn(&Column) -> bool) -> Option<usize> {
        let before = (start.saturating_sub(reach)..start).rev().take_while(|&it| self[it].role != Role::Value);
        [end + 1].into_iter().chain(before).filter(|&it| self[it].names(&fits)).min_by_key(|&it| self[it].is_verb)
    }

    fn compare(&mut self, start: usize, column: &Column, (at, op): Bound, value: String) -> Result<(), Doubt> {
        let continued = if op == Equals { self.continued(at, |it| it == column) } else { None };
        let op = match (continued, continued.is_none() && self.is_negated(start, column), op) {
            (Some((_, op)), ..) | (_, false, op) => op,
            (.., Equals) => NotEquals,
            (.., GreaterThan) => AtMost,
            (.., LessThan) => AtLeast,
            _ => return Err(Doubt::Unclear),
        };
        let is_exact = column.kind != Kind::Date || self[at].period.is_some_and(|it| it.day.is_some());
        self.is_lookup = continued.is_none() && (self.is_lookup || (op == Equals && is_exact && column.is_key()));
        self.add(column, op, vec![value]);
        Ok(())
    }

    /// The 3 of "top 3".
    fn limit(&self, at: usize) -> Option<usize> {
        let (Role::Number(number @ 1.0..=GREATEST_LIMIT), next) = (self[at].role, &self[at + 1]) else { return None };
        let is_noun = next.role == Role::Rows || next.names(|it| !it.is_number());
        let is_limit =
            self[at - 1].is_extreme() || next.is_extreme() || (is_noun && self.parts.iter().any(Part::is_extreme));
        (is_limit && number.fract() == 0.0 && self[at].unit.is_empty()).then_some(number as usize)
    }

    fn numbers(&mut self, start: usize, bounds: &[Bound]) -> Result<(), Doubt> {
        let ((at, op), end) = (bounds[0], bounds[bounds.len() - 1].0);
        let (unit, is_bare) = (self[end].unit.clone(), start == end && op == Equals);
        let kind = |unit: &str| Unit::named(unit).map(|it| it.kind);
        // "Heavier than" and "kg" each leave only some columns.
        let by_unit = self.columns(|it| kind(&unit).is_some() && it.unit().and_then(|it| kind(&it)) == kind(&unit));
        let hinted = if by_unit.is_empty() && start < at { self[start].fitting(Column::is_number) } else { by_unit };
        let listed = (is_bare && !self[at + 1].names(Column::is_number)).then(|| self.continued(at, Column::is_number));
        let reach = if is_bare { 1 + usize::from(self[at - 1].is(Cue::Not)) } else { REACH };
        let is_alone = unit.is_empty() && !self[end].is_within(1, &self[end + 1]);
        // "Over the whole of 2013" compares nothing, and the 2 of "at least 2 orders" is in no column.
        let is_apart = start < at && self[at].period.is_some() && !self[start].is_within(2, &self[at]);
        let is_noun = matches!(self[end + 1].role, Role::Rows | Role::Column) && self[end].is_within(1, &self[end + 1]);
        let follows_name = self[start].is_han() && self[start - 1].names(Column::is_number);
        let is_named = follows_name || !self[end + 1].fitting(Column::is_measure).is_empty();
        let is_row_number = |it: &Column| {
            let is_whole = it.decimals == 0 && it.unit().is_none() && it.is_additive() && !it.is_amount();
            is_whole && it.is_unique() && self.subject.table.columns[0] == *it
        };
        let is_of_size = start < at && matches!(self[start].cue(), Some(Cue::Compare(GreaterThan | LessThan)));
        let is_of_rows = |name: usize| is_of_size && self[name].names(|it| self[name].is_plural_of(&it.name));
        let column = match (listed.flatten(), self.name_near(start, end, reach, Column::is_number)) {
            _ if is_apart || (is_noun && !is_bare && !is_named) => return Err(Doubt::Unclear),
            (Some((column, _)), _) => column,
            // In "orders over £500" and "orders over 500", the name of the column of order numbers stands for the rows.
            (_, Some(name)) if self[name].names(is_row_number) && (number::is_currency(&unit) || is_of_rows(name)) => {
                self[name].is_used = true;
                self.usual_measure()?
            }
            (_, Some(name)) if name + 1 >= start || hinted.is_empty() => self.take_column(name, Column::is_number)?,
            _ if !hinted.is_empty() => self.only(hinted)?,
            _ if !is_bare && (number::is_currency(&unit) || is_alone) => self.usual_measure()?,
            _ if is_bare && self.follows_identifier(at) => self.only(self[at - 1].fitting(Column::is_number))?,
            _ if is_bare && !self[at].values.is_empty() => return self.value(at),
            _ => return Err(if unit.is_empty() { self.unknown(at) } else { Doubt::Unknown(unit) }),
        };
        let factor = column.unit().filter(|_| kind(&unit).is_some()).map_or(Some(1.0), |own| factor(&unit, &own));
        // €4 is neither more nor less than £3, and a rank above 3 may be 2 or 4.
        let has_direction = op == Equals || at < end || !column.is_called(words::ranks());
        let factor = factor.filter(|_| column.units.len() < 2 && has_direction);
        let factor = factor.ok_or(if unit.is_empty() { self.unknown(at) } else { Doubt::Unknown(unit) })?;
        // A column may be given in millions.
        let scale = Scale::noted_in(&format!("{} {}", column.name, words::of_name(&column.name).join(" ")));
        for &bound in bounds {
            let Role::Number(number) = self[bound.0].role else { return Err(self.unknown(bound.0)) };
            let scale = scale.map(|it| it.factor).filter(|it| (1000.0..=number.abs()).contains(it)).unwrap_or(1.0);
            self.compare(start, column, bound, number::rounded(number * factor / scale, 9).to_string())?;
        }
        Ok(())
    }

    /// The column of dates or years that the question names, or else the first.
    pub fn date_column(&mut self, near: usize) -> Result<Option<&'a Column>, Doubt> {
        if let Some(name) = self.name_near(near, near, REACH, Column::is_dated) {
            return self.take_column(name, Column::is_dated).map(Some);
        }
        // "Closed" may be a status and a date.
        let is_named = |column: &Column| {
            let mut parts = self.parts.iter().filter(|it| !matches!(it.role, Role::Cue(_)));
            self.earlier.iter().any(|it| it.column == column.name) || parts.any(|it| it.columns.contains(&column))
        };
        Ok(self.columns(Column::is_dated).into_iter().min_by_key(|it| (!is_named(it), it.kind == Kind::Year)))
    }

    fn periods(&mut self, start: usize, bounds: &[Bound], mut periods: Vec<Period>) -> Result<(), Doubt> {
        // In "March and April 2024", one year is said for both.
        let all: Vec<_> = self.parts.iter().filter_map(|it| Some(it.period?.year)).collect();
        let earlier = self.earlier.iter().flat_map(|it| &it.values).find_map(|value| Period::parse(value)?.year);
        let year = all.iter().flatten().copied().next().filter(|first| all.iter().flatten().all(|it| it == first));
        let ((at, op), is_whole_year) = (bounds[0], periods.iter().all(|it| it.months == (1, 12)));
        if is_whole_year && op == Equals && year.is_some() && all.contains(&None) {
            return Ok(());
        }
        periods.iter_mut().for_each(|period| period.year = period.year.or(year).or(earlier));
        let column = self.date_column(start)?;
        if column.is_none_or(|it| it.kind != Kind::Date) && !is_whole_year {
            self.months(bounds, &periods)?;
        }
        let Some(column) = column else {
            let is_titled =
                [self.subject.called, &self.subject.table.title].iter().any(|it| it.contains(&self[at].text));
            return match op {
                _ if !is_whole_year => Ok(()),
                Equals if !self[at].values.is_empty() => self.value(at),
                Equals if is_titled => Ok(()),
                _ => Err(self.unknown(start)),
            };
        };
        let years =
            column.values.iter().filter_map(|it| it.date.map(|it| it[0].year()).or(it.number.map(|it| it as i16)));
        let held = years.clone().min().unwrap_or(0)..=years.max().unwrap_or(0);
        for (&(at, op), mut period) in bounds.iter().zip(periods) {
            period.year = period.year.or(Some(*held.start()).filter(|it| it == held.end()));
            let (op, value) = match period.year {
                Some(year) if op == Equals && !held.contains(&year) => return Err(Doubt::Outside(period.to_string())),
                None if op != Equals => return Err(Doubt::Unclear),
                _ if column.kind == Kind::Date => (op, period.to_string()),
                Some(year) => (if is_whole_year { op } else { Equals }, year.to_string()),
                None => continue,
            };
            self.compare(start, column, (at, op), value)?;
        }
        Ok(())
    }

    /// By a column whose cells name months or quarters, as the sheets of a workbook may.
    fn months(&mut self, bounds: &[Bound], periods: &[Period]) -> Result<(), Doubt> {
        let (first, last) = (periods[0], periods[periods.len() - 1]);
        let is_plain =
            first.day.or(last.day).is_none() && first.year == last.year && (bounds.len() > 1 || bounds[0].1 == Equals);
        let is_of_year = |it: Period| it.year.zip(first.year).is_none_or(|(a, b)| a == b);
        let is_within = |it: Period| first.months.0 <= it.months.0 && it.months.1 <= last.months.1 && is_of_year(it);
        let column = self.columns(|it| is_plain && series::are_periods(it)).pop().ok_or(self.unknown(bounds[0].0))?;
        let within = column.values.iter().filter(|it| series::period(&it.text).is_some_and(is_within));
        let within = Some(within.map(|it| it.text.clone()).collect::<Vec<_>>()).filter(|it| !it.is_empty());
        self.continued(bounds[0].0, |it| it == column);
        self.add(column, Equals, within.ok_or(Doubt::Outside(first.to_string()))?);
        Ok(())
    }
}
