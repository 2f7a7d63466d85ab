//! The periods of a question, as conditions on dates, years or months.

use super::Doubt;
use super::bound::{Bound, REACH};
use super::parse::Parse;
use super::parts::Form;
use super::profile::EXACT;
use crate::table::column::Value;
use crate::table::words::{Relation, Role};
use crate::text::period::Period;
use std::ops::Range;

impl Parse<'_> {
    /// The column of dates that the words around `parts` name, or else the one that dates the rows themselves.
    pub fn date_column(&mut self, parts: Range<usize>) -> Result<Option<usize>, Doubt> {
        let dates = self.profile.those(|it| it.column.is_date());
        let by_value = self.parts.iter().filter(|it| matches!(it.form, Form::Value(_))).find_map(|it| {
            dates.iter().find(|at| it.fits[**at] == EXACT && it.words.iter().all(|word| word.text != word.stem))
        });
        let earlier = dates.iter().find(|at| self.earlier.iter().any(|it| it.column == self.name(**at)));
        let fallback = by_value.or(earlier).copied();
        match self.column_near(parts, REACH, &dates).map(|named| named.or(fallback)) {
            Ok(Some(column)) => Ok(Some(column)),
            _ => self.only(
                Some(self.profile.in_role(Role::Date, |it| it.column.is_date()))
                    .filter(|it| !it.is_empty())
                    .unwrap_or(dates),
                None,
            ),
        }
    }

    pub fn periods(&mut self, bounds: &[Bound]) -> Result<(), Doubt> {
        let mut periods: Vec<_> = bounds.iter().filter_map(|bound| self.period(bound.at)).collect();
        // In "March and April 2024", one year is said for both.
        let mut said = (0..self.parts.len()).filter_map(|at| self.period(at)?.year);
        let earlier = self.earlier.iter().flat_map(|it| &it.values).find_map(|value| Period::parse(value)?.year);
        let year = said.next().filter(|first| said.all(|other| other == *first)).or(earlier);
        periods.iter_mut().for_each(|period| period.year = period.year.or(year));
        let Some(column) = self.date_column(bounds[0].parts.clone())? else {
            return self.periods_without_dates(bounds, &periods);
        };
        let dates = || self.profile.columns[column].column.values.iter().filter_map(|value| value.number);
        let (first, last) = (dates().min().unwrap_or(0), dates().max().unwrap_or(0));
        let (first_year, last_year) = (first / 10_000, last / 10_000);
        for (bound, mut period) in bounds.iter().zip(periods) {
            let op = self.relation(bound, column)?;
            period.year = period.year.or((first_year == last_year).then_some(first_year as i16));
            let is_outside = period.year.is_some_and(|year| !(first_year..=last_year).contains(&year.into()));
            if op == Relation::Equals && is_outside {
                return Err(Doubt::Outside(period.to_string()));
            } else if period.year.is_none() && !matches!(op, Relation::Equals | Relation::NotEquals) {
                return Err(Doubt::Unclear);
            }
            // A year that only stands beside its month adds nothing.
            let is_said_for_other = period.months == (1, 12) && op == Relation::Equals && self.has_yearless_period();
            if !is_said_for_other {
                self.add(column, op, vec![period.to_string()]);
            }
        }
        Ok(())
    }

    fn has_yearless_period(&self) -> bool {
        (0..self.parts.len()).any(|at| self.period(at).is_some_and(|period| period.year.is_none()))
    }

    /// With a column of years, one of months or quarters, or the year in the table's own name.
    fn periods_without_dates(&mut self, bounds: &[Bound], periods: &[Period]) -> Result<(), Doubt> {
        let at = bounds[0].at;
        let years = self.profile.those(|it| it.is_year);
        let year_column = self
            .column_near(bounds[0].parts.clone(), REACH, &years)?
            .map_or_else(|| self.only(years, None), |it| Ok(Some(it)))?;
        let is_whole_year = periods.iter().all(|period| period.months == (1, 12));
        for (bound, period) in bounds.iter().zip(periods) {
            let Some(year) = period.year else { continue };
            match year_column {
                Some(column) => {
                    let op = if is_whole_year { self.relation(bound, column)? } else { Relation::Equals };
                    if op == Relation::Equals
                        && self.profile.columns[column].column.values.iter().all(|it| it.number != Some(year.into()))
                    {
                        return Err(Doubt::Outside(year.to_string()));
                    }
                    self.add(column, op, vec![year.to_string()]);
                }
                None if self.profile.names_table(&super::words::of(&year.to_string()))
                    && (bound.relation.is_none() || !is_whole_year) => {}
                None => return Err(self.unknown(at)),
            }
        }
        if is_whole_year || (self.parts[at].names_table && bounds[0].relation.is_none()) {
            return Ok(());
        }
        let months = match (bounds[0].relation, periods) {
            (None, [only]) if only.day.is_none() => only.months,
            (_, [first, last]) if first.day.or(last.day).is_none() && first.year == last.year => {
                (first.months.0, last.months.1)
            }
            _ => return Err(Doubt::Unclear),
        };
        for (column, traits) in self.profile.columns.iter().enumerate() {
            let is_numbered = traits.role(Role::Month).is_some();
            let own = |value: &Value| match value.number.filter(|month| is_numbered && (1..=12).contains(month)) {
                Some(month) => Some((month as i8, month as i8)),
                None => {
                    Period::parse(&value.text).filter(|it| it.year.is_none() && it.day.is_none()).map(|it| it.months)
                }
            };
            let values = || traits.column.values.iter().filter(|value| !value.is_blank());
            let within =
                values().filter(|value| own(value).is_some_and(|(first, last)| months.0 <= first && last <= months.1));
            if values().all(|value| own(value).is_some()) && within.clone().next().is_some() {
                self.add(column, Relation::Equals, within.map(|value| value.text.clone()).collect());
                return Ok(());
            }
        }
        Err(self.unknown(at))
    }
}
