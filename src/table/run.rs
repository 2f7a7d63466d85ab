//! Runs a query over all of a table's rows.

use std::time::Duration;

use super::column::{Column, Kind, Value};
use super::question::names_currencies;
use super::sql::Sheet;
use super::tally::{Figure, figure, groups, keep_first, tallies};
use super::words::{Calendar, Compute, Order};
use super::{Fault, Query, Table, conditions};
use crate::context::Context;
use crate::text::terms;

/// The most rows or groups in one result.
pub const PAGE: usize = 50;
const MAX_CONDITIONS: usize = 20;
const DEADLINE: Duration = Duration::from_secs(10);

#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// With each column named as the table names it.
    pub query: Query,
    /// The rows that the result comes from, in the table's order.
    pub used: Vec<usize>,
    /// The result over all of them.
    pub figure: Option<Figure>,
    pub body: Body,
    /// Cells that were left out for holding no number or date, empty ones too.
    pub unread: Vec<Unread>,
    /// Columns whose decimal mark was a guess.
    pub guessed: Vec<usize>,
}

/// All of it, before paging.
#[derive(Debug, PartialEq)]
pub enum Body {
    Rows(Vec<usize>),
    Groups(Vec<(String, Option<Figure>)>),
}

#[derive(Debug, PartialEq)]
pub struct Unread {
    pub row: usize,
    pub column: usize,
}

impl Table {
    pub fn run(&self, context: &Context, query: &Query) -> Result<Outcome, Fault> {
        let (context, query) = (context.within(DEADLINE), self.resolved(query)?);
        let outcome = self.run_as(&context, &query, query.day_first == Some(false))?;
        let names = query.filters.iter().map(|it| &it.column).chain(&query.column).chain(&query.group_by);
        let guess = names.filter_map(|name| self.column(name).ok()).find_map(|(_, column)| match &column.kind {
            Kind::Date { guess } if query.day_first.is_none() => {
                guess.clone().map(|example| (column.name.clone(), example))
            }
            _ => None,
        });
        match guess {
            Some((column, example)) if self.run_as(&context, &query, true)? != outcome => {
                Err(Fault::DayOrMonth { column, example })
            }
            _ => Ok(outcome),
        }
    }

    pub(super) fn column(&self, name: &str) -> Result<(usize, &Column), Fault> {
        let bare = |name: &str| terms::fold(name).replace(|c: char| !c.is_alphanumeric(), "");
        let columns = || self.columns.iter().enumerate();
        let found = columns()
            .find(|(_, it)| it.name == name)
            .or_else(|| columns().find(|(_, it)| bare(&it.name) == bare(name)));
        found.ok_or_else(|| {
            let names: Vec<_> = self.columns.iter().map(|column| column.name.as_str()).collect();
            Fault::Invalid(format!("there is no column {name:?}; the columns are {}", names.join(", ")))
        })
    }

    fn resolved(&self, query: &Query) -> Result<Query, Fault> {
        let mut query = query.clone();
        for name in [&mut query.column, &mut query.group_by] {
            name.take_if(|name| name.trim().is_empty());
        }
        for name in
            query.filters.iter_mut().map(|it| &mut it.column).chain(&mut query.column).chain(&mut query.group_by)
        {
            *name = self.column(name)?.1.name.clone();
        }
        match query.compute {
            Some(Compute::Count) => query.column = None,
            Some(Compute::Distinct) => query.group_by = query.column.take().or(query.group_by),
            None if query.group_by.is_some() => (query.compute, query.column) = (Some(Compute::Count), None),
            _ => {}
        }
        let kind = query.column.as_ref().map(|name| self.column(name)).transpose()?.map(|(_, column)| &column.kind);
        let flaw = match (query.compute, kind) {
            _ if query.filters.len() > MAX_CONDITIONS => format!("a query has at most {MAX_CONDITIONS} filters"),
            _ if query.limit == Some(0) => "`limit` is at least 1".to_owned(),
            (Some(Compute::Distinct), _) if query.group_by.is_some() => return Ok(query),
            (Some(Compute::Count), _) | (None | Some(Compute::CountDistinct), Some(_)) => return Ok(query),
            (None, None) if query.order.is_none() => return Ok(query),
            (_, None) => "name the `column` to compute over or to order by".to_owned(),
            (_, Some(Kind::Number { .. })) | (Some(Compute::Min | Compute::Max), Some(Kind::Date { .. })) => {
                return Ok(query);
            }
            _ => format!("{} holds no numbers", query.column.unwrap_or_default()),
        };
        Err(Fault::Invalid(flaw))
    }

    fn run_as(&self, context: &Context, query: &Query, is_swapped: bool) -> Result<Outcome, Fault> {
        let mut sheet = Sheet::default();
        // The columns whose cells have to be numbers or dates.
        let (mut tests, mut typed) = (vec!["1".to_owned()], Vec::new());
        for condition in &query.filters {
            let (at, column) = self.column(&condition.column)?;
            tests.push(conditions::sql(&mut sheet, column, condition, is_swapped)?);
            typed.extend(conditions::is_typed(column, condition).then_some(at));
        }
        let test = tests.join(" AND ");
        let measure = query.column.as_ref().map(|name| self.column(name)).transpose()?;
        let measure = measure.filter(|_| query.compute.is_some() || query.order.is_some());
        let group = query.group_by.as_ref().map(|name| self.column(name)).transpose()?;
        let (value, unit) = match measure {
            Some((at, column)) => {
                typed.extend((column.kind != Kind::Text).then_some(at));
                (ordering(&mut sheet, column, is_swapped), sheet.field(column, |value| singular(&value.unit)))
            }
            None => ("1".to_owned(), "NULL".to_owned()),
        };
        let grouping = group.map(|(_, column)| {
            let field = ordering(&mut sheet, column, is_swapped);
            match query.group_dates.filter(|_| column.is_date()) {
                Some(Calendar::Year) => format!("{field} / 10000"),
                Some(Calendar::Quarter) => format!("{field} / 10000 * 10 + ({field} / 100 % 100 + 2) / 3"),
                Some(Calendar::Month) => format!("{field} / 100"),
                _ => field,
            }
        });
        let db = sheet.load(context, self.rows.len())?;
        let rows =
            |sql: String| db.rows(&format!("SELECT row FROM t WHERE {sql}"), |row| Ok(row.get::<_, u32>(0)? as usize));

        let used = rows(format!("{test} AND {value} IS NOT NULL"))?;
        typed.sort_unstable();
        typed.dedup();
        // A test on a cell with no number is neither true nor false.
        let doubtful = rows(format!("({test}) IS NULL OR ({test} AND {value} IS NULL)"))?;
        let unread = doubtful.into_iter().filter_map(|row| {
            typed.iter().find(|&&at| self.columns[at].cell(row).number.is_none()).map(|&column| Unread { row, column })
        });
        let is_guessed = |at: &usize| matches!(self.columns[*at].kind, Kind::Number { guess: Some(_), .. });
        let (unread, guessed) = (unread.collect(), typed.iter().copied().filter(is_guessed).collect());
        let result = match query.compute {
            Some(Compute::Sum | Compute::Average) => format!("sum({value})"),
            Some(Compute::CountDistinct) => format!("count(DISTINCT {value})"),
            Some(Compute::Min) if measure.is_some() => format!("min({value})"),
            Some(Compute::Max) => format!("max({value})"),
            _ => "count(*)".to_owned(),
        };
        let tallies = |group: &str, grouping: &str| {
            let sql = format!(
                "SELECT min(row), {group}, count(*), count({value}), {result}, min({unit}), max({unit}) FROM t WHERE {test} {grouping}"
            );
            tallies(&db, &sql)
        };
        let measure = measure.map(|(_, column)| column);
        let overall = tallies("NULL", "")?.pop().map_or(Ok(None), |tally| figure(query, measure, tally));
        let (figure, body) = match (grouping.zip(group), query.order) {
            (Some((grouping, (_, column))), _) => {
                let tallies = tallies(&grouping, "GROUP BY 2 ORDER BY 2")?;
                // Amounts in several currencies have no figure in common.
                let is_mixed = measure.is_some() && tallies.len() > 1 && names_currencies(&column.name);
                (overall.unwrap_or(None).filter(|_| !is_mixed), Body::Groups(groups(query, column, measure, tallies)?))
            }
            (None, Some(order)) if query.compute.is_none() => {
                let direction = if order == Order::Descending { "DESC" } else { "" };
                let mut ordered = rows(format!("{test} AND {value} IS NOT NULL ORDER BY {value} {direction}, row"))?;
                keep_first(&mut ordered, query.limit, |&row| {
                    measure.map(|it| (it.cell(row).number, it.cell(row).key())).map(|it| it.0.ok_or(it.1))
                });
                (overall.map(|_| None)?, Body::Rows(ordered))
            }
            _ if query.compute.is_none() => {
                (None, Body::Rows(used.iter().copied().take(query.limit.unwrap_or(usize::MAX)).collect()))
            }
            _ => (overall?, Body::Rows(Vec::new())),
        };
        Ok(Outcome { query: query.clone(), used, figure, body, unread, guessed })
    }
}

/// A field that is null for a blank cell, and orders the others.
fn ordering<'a>(sheet: &mut Sheet<'a>, column: &'a Column, is_swapped: bool) -> String {
    match column.kind {
        Kind::Text => sheet.field(column, |value: &Value| (!value.is_blank()).then(|| value.key())),
        _ => sheet.field(column, move |value| conditions::number(value, is_swapped)),
    }
}

/// "1 day" and "2 days" are in one unit.
fn singular(unit: &str) -> Option<String> {
    Some(unit.strip_suffix('s').filter(|rest| rest.len() > 1).unwrap_or(unit).to_owned())
        .filter(|unit| !unit.is_empty())
}
