//! Runs a [`Query`] as SQL, and says which rows it used and which it could not.

use std::collections::BTreeSet;

use super::column::{Column, Kind, Value};
use super::sql::{self, Cell, Database, Field, quoted};
use super::{Aggregate, Compute, Fault, Order, Query, Table, compile, number, words};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::text::language::units::Unit;

#[derive(Debug, PartialEq)]
pub struct Outcome {
    /// With each column named as the table names it, and any grouping that its units call for.
    pub query: Query,
    /// Over the table `t`.
    pub sql: String,
    /// The rows that the result comes from, in the table's order.
    pub used: Vec<usize>,
    /// The first figure over all of them.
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
    pub figures: Vec<Option<Figure>>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    /// With its unit and its thousands marked.
    pub shown: String,
    /// In digits and a point, or a date.
    pub plain: String,
}

/// What a query needs of its table.
struct Plan<'a> {
    table: &'a Table,
    query: Query,
    tests: Vec<String>,
    /// The columns that are computed over, or that rows are ordered by.
    measures: Vec<&'a Column>,
    /// Those, and the ones whose numbers or dates are compared.
    typed: Vec<&'a Column>,
}

impl Table {
    /// Also gives the columns that it read.
    pub fn run(&self, context: &Context, query: &Query) -> Result<(Outcome, sql::Columns<'_>), Fault> {
        let query = compile::resolved(self, query)?;
        let ordered = query.order.and(query.column.clone());
        let names = query.aggregates().into_iter().filter_map(|it| it.column).chain(ordered);
        let measures = names.map(|name| self.column(&name)).collect::<Result<Vec<_>>>()?;
        let (mut tests, mut typed) = (Vec::new(), measures.clone());
        for condition in &query.filters {
            let column = self.column(&condition.column)?;
            tests.push(compile::condition(column, condition)?);
            typed.extend(compile::is_typed(column, condition).then_some(column));
        }
        typed.retain(|column| column.kind != Kind::Text);
        let mut fields: Vec<_> = query.groups().cloned().collect();
        fields.extend(measures.iter().flat_map(|it| [it.name.clone()].into_iter().chain(self.unit_field(it))));
        let fields: String = fields.iter().map(|name| format!(", {}", quoted(name))).collect();
        let (needs, day_first) = (format!("SELECT 1{fields} {}", compile::filtered(&tests)), query.day_first);
        let plan = Plan { table: self, query, tests, measures, typed };
        sql::with(context, &[("t", self)], &needs, day_first, |db| plan.outcome(db))
    }

    /// The field that tells the units of a column apart, if it has several.
    fn unit_field(&self, measure: &Column) -> Option<String> {
        let own = (measure.units.len() > 1).then(|| Field::Unit.of(measure));
        self.unit_column(measure).map(|it| it.name.clone()).or(own)
    }

    /// The column beside `measure` that gives each of its cells a currency or a unit.
    fn unit_column(&self, measure: &Column) -> Option<&Column> {
        let is_amount = !measure.is_quantity() && words::holds(&measure.name, words::amounts());
        let names = if is_amount { words::currency_columns() } else { words::unit_columns() };
        let found = self.columns.iter().find(|it| it.values.len() > 1 && words::is_among(&it.name, names))?;
        // A unit may also be a part of a company.
        let are_units = || found.values.iter().any(|it| Unit::named(&it.text.to_lowercase()).is_some());
        (measure.is_measure() && measure.units.is_empty() && (is_amount || measure.is_quantity() || are_units()))
            .then_some(found)
    }
}

impl Plan<'_> {
    fn outcome(&self, db: &Database) -> Result<Outcome, Fault> {
        let (mut query, mut tests) = (self.query.clone(), self.tests.clone());
        let mut used = db.places(&format!("SELECT _rowid_ {}", compile::filtered(&tests)))?;
        // A test on a cell with no number is neither true nor false.
        let undecided = || db.places(&format!("SELECT _rowid_ FROM t WHERE ({}) IS NULL", tests.join(" AND ")));
        let mut unread = if tests.is_empty() || self.typed.is_empty() { Vec::new() } else { undecided()? };
        if let Some(measure) = self.measures.first() {
            let is_null = |it: &Value| if measure.kind == Kind::Text { it.is_blank() } else { !it.is_typed() };
            unread.extend(used.extract_if(.., |row| is_null(measure.cell(*row))));
        }
        unread.sort_unstable();
        let blame = |row: usize| Some((row, self.typed.iter().find(|it| !it.cell(row).is_typed())?.name.clone()));
        let unread = unread.into_iter().filter_map(blame).collect();

        let group = |name: &String| Ok((compile::grouping(self.table.column(name)?, query.group_dates), name.clone()));
        let mut groups = query.groups().map(group).collect::<Result<Vec<_>>>()?;
        let (mut unit, mut is_mixed) = (None, false);
        let measures = self.measures.iter().filter(|_| query.compute != Some(Compute::CountDistinct));
        for (measure, field) in measures.filter_map(|&it| Some((it, self.table.unit_field(it)?))) {
            let beside = self.table.unit_column(measure);
            let unit_of = |row: &usize| beside.map_or(&*measure.cell(*row).unit, |it| &it.cell(*row).text);
            let is_compared = query.order.is_some() || self.measures.iter().any(|it| *it != measure);
            match &Vec::from_iter(used.iter().map(|row| unit_of(row).to_lowercase()).collect::<BTreeSet<_>>())[..] {
                [a, b, ..] if is_compared => {
                    return Err(Fault::MixedUnits { column: measure.name.clone(), units: [a.clone(), b.clone()] });
                }
                // Amounts in several currencies are given for each, and have no figure in common.
                [_, _, ..] if groups.iter().any(|(_, name)| *name == field) => is_mixed = true,
                [_, _, ..] => {
                    is_mixed = true;
                    query.then_by.push(field.clone());
                    groups.push((quoted(&field), field));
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
            let body = Body::Rows(db.places(&format!("SELECT _rowid_ {rest}"))?);
            return Ok(Outcome { query, sql: format!("SELECT * {rest}"), used, figure: None, body, unread });
        }
        let aggregates = query.aggregates();
        let run = |sql: &str, width: usize| -> Result<Vec<Group>> {
            let unit = if is_mixed { Some("") } else { unit.as_deref() };
            let group = |mut labels: Vec<Option<Cell>>| {
                let figures = labels.split_off(width).into_iter().zip(&aggregates);
                Group { figures: figures.map(|(it, of)| Some(self.figure(it?, of, unit))).collect(), labels }
            };
            match db.page(sql, 0..usize::MAX)? {
                sql::Page { remaining: 0, rows, .. } => Ok(rows.into_iter().map(group).collect()),
                _ => Err(Error::invalid("the query has too many groups; filter its rows, or give it a limit")),
            }
        };
        let is_name = |it: &Column| it.kind == Kind::Text && Some(it) != self.table.sheets();
        let is_by_name = groups.len() == 1 && self.table.column(&groups[0].1).is_ok_and(is_name);
        let order = query.order.or(is_by_name.then_some(Order::Descending));
        let sql = compile::figures(&query, &tests, &groups, order);
        let body = run(&sql, groups.len())?;
        let overall =
            if groups.is_empty() { None } else { run(&compile::figures(&query, &tests, &[], None), 0)?.pop() };
        let figure = overall.as_ref().or(body.first()).and_then(|it| it.figures[0].clone()).filter(|_| !is_mixed);
        Ok(Outcome { query, sql, used, figure, body: Body::Groups(body), unread })
    }

    fn figure(&self, cell: Cell, Aggregate { compute, column }: &Aggregate, unit: Option<&str>) -> Figure {
        let column = column.as_ref().filter(|_| !compute.counts()).and_then(|name| self.table.column(name).ok());
        let (decimals, is_name) = column.map_or((0, false), |it| (it.decimals, it.kind != Kind::Measure));
        let plain = match (cell.to_string().parse::<f64>(), compute) {
            (Ok(number), Compute::Average) => {
                let places = if number.abs() < 1.0 && number != 0.0 { 4.max(decimals) } else { 2 };
                number::plain(number::rounded(number, places), 2)
            }
            (Ok(number), _) => number::plain(number::rounded(number, decimals.max(6)), decimals),
            _ => cell.to_string(),
        };
        let unit = column.and_then(|it| unit.filter(|_| it.units.len() > 1).or(it.units.first().map(String::as_str)));
        let shown = if is_name { plain.clone() } else { number::with_unit(&plain, unit.unwrap_or_default()) };
        Figure { shown, plain }
    }
}
