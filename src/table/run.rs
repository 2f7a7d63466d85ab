//! Runs a [`Query`] as SQL, and says which rows it used and which it could not.

use std::collections::BTreeSet;

use super::column::{Column, Kind, Value};
use super::sql::{self, Cell, Database, Field, quoted};
use super::{Compute, Fault, Order, Query, Table, compile, words};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::text::language::number;
use crate::text::language::units::Unit;

#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// With each column named as the table names it, and any grouping that its units call for.
    pub query: Query,
    /// Over the table `t`.
    pub sql: String,
    /// The rows that the result comes from, in the table's order.
    pub used: Vec<usize>,
    /// Over all of them.
    pub figure: Option<Figure>,
    pub body: Body,
    /// The rows that were left out for a cell that holds no number or date, each with that cell's column.
    pub unread: Vec<(usize, String)>,
}

/// All of it, before paging.
#[derive(Debug, PartialEq)]
pub enum Body {
    Rows(Vec<usize>),
    Groups(Vec<Group>),
}

#[derive(Debug, PartialEq)]
pub struct Group {
    /// One for each column that the query groups by.
    pub labels: Vec<Option<Cell>>,
    pub figure: Option<Figure>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    /// With its unit and its thousands marked.
    pub shown: String,
    /// In digits and a point, or a date.
    pub plain: String,
}

impl Table {
    /// Also gives the columns that it read.
    pub fn run(&self, context: &Context, query: &Query) -> Result<(Outcome, sql::Columns<'_>), Fault> {
        let query = compile::resolved(self, query)?;
        let name = query.column.as_ref().filter(|_| query.compute.is_some() || query.order.is_some());
        let measure = name.map(|name| self.column(name)).transpose()?;
        let (mut tests, mut typed) = (Vec::new(), Vec::from_iter(measure));
        for condition in &query.filters {
            let column = self.column(&condition.column)?;
            tests.push(compile::condition(column, condition)?);
            typed.extend(compile::is_typed(column, condition).then_some(column));
        }
        typed.retain(|column| column.kind != Kind::Text);
        // The field that tells the units of the measure apart, if it has several.
        let own = measure.filter(|it| it.units.len() > 1).map(|it| Field::Unit.of(it));
        let unit = measure.and_then(|it| self.unit_column(it)).map(|it| it.name.clone()).or(own);
        let fields: String = query.groups().chain(name).chain(&unit).map(|it| format!(", {}", quoted(it))).collect();
        let needs = format!("SELECT 1{fields} {}", compile::filtered(&tests));
        let outcome = |db: &Database| self.outcome(db, query.clone(), tests.clone(), (measure, &unit), &typed);
        sql::with(context, &[("t", self)], &needs, query.day_first, outcome)
    }

    /// The column beside `measure` that gives each of its cells a currency or a unit.
    fn unit_column(&self, measure: &Column) -> Option<&Column> {
        let is_money = measure.is_amount() && !measure.is_quantity();
        let names = if is_money { words::currency_columns() } else { words::unit_columns() };
        let found = self.columns.iter().find(|it| it.values.len() > 1 && words::is_among(&it.name, names))?;
        // A unit may also be a part of a company.
        let are_units = || found.values.iter().any(|it| Unit::named(&it.text.to_lowercase()).is_some());
        (measure.is_measure() && measure.units.is_empty() && (measure.is_amount() || are_units())).then_some(found)
    }

    /// `measure` is computed over, or orders the rows. `typed` also has those whose numbers or dates are compared.
    fn outcome(
        &self,
        db: &Database,
        mut query: Query,
        mut tests: Vec<String>,
        (measure, unit_field): (Option<&Column>, &Option<String>),
        typed: &[&Column],
    ) -> Result<Outcome, Fault> {
        let mut used = db.places(&compile::filtered(&tests))?;
        // A test on a cell with no number is neither true nor false.
        let undecided = || db.places(&format!("FROM t WHERE ({}) IS NULL", tests.join(" AND ")));
        let mut unread = if tests.is_empty() || typed.is_empty() { Vec::new() } else { undecided()? };
        if let Some(measure) = measure {
            let is_null = |it: &Value| if measure.kind == Kind::Text { it.is_blank() } else { !it.is_typed() };
            unread.extend(used.extract_if(.., |row| is_null(measure.cell(*row))));
        }
        unread.sort_unstable();
        let blame = |row: usize| Some((row, typed.iter().find(|it| !it.cell(row).is_typed())?.name.clone()));
        let unread = unread.into_iter().filter_map(blame).collect();

        let group = |name: &String| Ok((compile::grouping(self.column(name)?, query.group_dates), name.clone()));
        let mut groups = query.groups().map(group).collect::<Result<Vec<_>>>()?;
        let measure = measure.filter(|_| query.compute != Some(Compute::CountDistinct));
        let (mut unit, mut is_mixed) = (measure.and_then(|it| it.units.first().cloned()), false);
        if let Some((measure, field)) = measure.zip(unit_field.clone()) {
            let beside = self.unit_column(measure);
            let unit_of = |row: &usize| beside.map_or(&*measure.cell(*row).unit, |it| &it.cell(*row).text);
            match &Vec::from_iter(used.iter().map(|row| unit_of(row).to_lowercase()).collect::<BTreeSet<_>>())[..] {
                [a, b, ..] if query.order.is_some() => {
                    return Err(Fault::MixedUnits { column: measure.name.clone(), units: [a.clone(), b.clone()] });
                }
                // Amounts in several currencies are given for each, and have no figure in common.
                [_, _, ..] => {
                    (unit, is_mixed) = (None, true);
                    let added = Some(field).filter(|field| query.groups().all(|it| it != field));
                    groups.extend(added.clone().map(|field| (quoted(&field), field)));
                    query.then_by.extend(added);
                }
                [only] if beside.is_none() => {
                    tests.push(format!("{} = {}", quoted(&field), compile::literal(only)));
                    unit = Some(only.clone());
                }
                _ => {}
            }
        }

        if query.compute.is_none() {
            let rest = compile::rows(&query, &tests);
            let body = Body::Rows(db.places(&rest)?);
            return Ok(Outcome { query, sql: format!("SELECT * {rest}"), used, figure: None, body, unread });
        }
        let run = |sql: &str| -> Result<Vec<Group>> {
            let figure = |cell| Figure::of(cell, query.compute, measure, unit.as_deref().unwrap_or_default());
            let group = |mut labels: Vec<Option<Cell>>| Group { figure: labels.pop().flatten().map(figure), labels };
            match db.page(sql, 0..usize::MAX)? {
                sql::Page { remaining: 0, rows, .. } => Ok(rows.into_iter().map(group).collect()),
                _ => Err(Error::invalid("the query has too many groups; filter its rows, or give it a limit")),
            }
        };
        let is_name = |it: &Column| it.kind == Kind::Text && Some(it) != self.sheets();
        let is_by_name = groups.len() == 1 && self.column(&groups[0].1).is_ok_and(is_name);
        let order = query.order.or(is_by_name.then_some(Order::Descending));
        let sql = compile::figure(&query, &tests, &groups, order);
        let body = run(&sql)?;
        let overall = if groups.is_empty() { None } else { run(&compile::figure(&query, &tests, &[], None))?.pop() };
        let figure = overall.as_ref().or(body.first()).and_then(|it| it.figure.clone()).filter(|_| !is_mixed);
        Ok(Outcome { query, sql, used, figure, body: Body::Groups(body), unread })
    }
}

impl Figure {
    fn of(cell: Cell, compute: Option<Compute>, column: Option<&Column>, unit: &str) -> Self {
        let (decimals, is_name) = column.map_or((0, false), |it| (it.decimals, it.kind != Kind::Measure));
        let plain = match (cell.to_string().parse::<f64>(), compute) {
            (Ok(number), Some(Compute::Average)) => {
                let places = if number.abs() < 1.0 && number != 0.0 { 4.max(decimals) } else { 2 };
                number::plain(number::rounded(number, places), 2)
            }
            (Ok(number), _) => number::plain(number::rounded(number, decimals.max(6)), decimals),
            _ => cell.to_string(),
        };
        Self { shown: if is_name { plain.clone() } else { number::with_unit(&plain, unit) }, plain }
    }
}
