//! The tables in a document's stored text: their typed columns, SQL over them, and the reading of a question as
//! a query. SQLite does all the computing.

mod column;
mod compile;
mod date;
mod grid;
mod number;
mod query;
pub mod question;
mod records;
mod run;
mod series;
pub mod sheet;
pub mod sql;
#[cfg(test)]
mod tests;
mod totals;
mod words;

use std::ops::Range;

pub use self::column::{Column, Kind};
use self::grid::Grid;
pub use self::query::{Aggregate, Calendar, Compute, Condition, Order, Query, Relation};
pub use self::run::{Body, Group, Outcome};
use crate::context::Context;
use crate::document::{Content, Locator, Markup};
use crate::error::{Error, Result};

pub struct Table {
    /// The heading and the caption above it.
    pub title: String,
    pub columns: Vec<Column>,
    /// Where the header and each row stand in the document's text.
    pub header: Range<usize>,
    pub rows: Vec<Range<usize>>,
    /// The rows that were left out because they sum up others, with their labels.
    pub totals: Vec<(Range<usize>, String)>,
    /// Whether it is a part of a text, and not a sheet or a file of data.
    pub is_in_prose: bool,
    /// The places of the document's tables that this one joins. Its last column then names each row's table.
    pub parts: Vec<usize>,
}

/// Why a query gives no result.
#[derive(Debug)]
pub enum Fault {
    /// The result depends on whether a date such as `example` has its day first.
    DayOrMonth {
        column: String,
        example: String,
    },
    MixedUnits {
        column: String,
        units: [String; 2],
    },
    Failed(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Every table of the document at `path` in order, and then those that join several sheets.
pub fn all(context: &Context, path: &str, content: &Content) -> Result<Vec<Table>> {
    let mut grids = match content.markup {
        Markup::Code if has_extension(path, "json|jsonl|ndjson") => records::grids(&content.text),
        Markup::Code => Vec::new(),
        Markup::Markdown | Markup::Plain => grid::all(content),
    };
    grids.retain(|grid| !grid.rows.is_empty());
    let is_in_prose = is_in_prose(path);
    // A sheet is a sheet inside an archive or a message too.
    let locator = (is_in_prose && !content.parts.is_empty()).then(|| Locator::new(content));
    let is_sheet = |grid: &Grid| locator.as_ref().is_some_and(|it| it.locate(&grid.header).sheet.is_some());
    let of = |grid: &mut Grid| {
        let is_in_prose = is_in_prose && !is_sheet(grid);
        Table::of(context, grid, is_in_prose)
    };
    let mut tables = grids.iter_mut().map(of).collect::<Result<Vec<_>>>()?;
    for (parts, grid) in if is_in_prose { Vec::new() } else { series::all(&grids) } {
        let totals = parts.iter().flat_map(|&part| tables[part].totals.clone()).collect();
        tables.push(Table { totals, parts, ..Table::with(column::all(context, &grid)?, &grid, false) });
    }
    Ok(tables)
}

pub fn is_in_prose(path: &str) -> bool {
    !has_extension(path, "csv|tsv|tab|psv|xlsx|xlsm|xlsb|xls|ods|json|jsonl|ndjson")
}

fn has_extension(path: &str, listed: &str) -> bool {
    words::is_among(path.rsplit('.').next().unwrap_or_default(), listed)
}

impl Table {
    /// Takes the totals out of `grid`.
    fn of(context: &Context, grid: &mut Grid, is_in_prose: bool) -> Result<Self> {
        let mut columns = column::all(context, grid)?;
        let is_total = totals::find(context, &columns, grid)?;
        let mut marks = is_total.iter();
        let totals = grid.rows.extract_if(.., |_| marks.next() == Some(&true));
        let totals = totals.map(|row| (row.range.clone(), row.label().to_owned())).collect();
        columns.iter_mut().for_each(|column| column.drop_rows(&is_total));
        Ok(Self { totals, ..Self::with(columns, grid, is_in_prose) })
    }

    fn with(columns: Vec<Column>, grid: &Grid, is_in_prose: bool) -> Self {
        let (title, header) = (grid.title.clone(), grid.header.clone());
        let rows = grid.rows.iter().map(|row| row.range.clone()).collect();
        Self { title, columns, header, rows, totals: Vec::new(), is_in_prose, parts: Vec::new() }
    }

    /// By its name, in any case and with any punctuation.
    pub fn column(&self, name: &str) -> Result<&Column> {
        let bare = |name: &str| crate::text::terms::fold(name).replace(|c: char| !c.is_alphanumeric(), "");
        let exact = self.columns.iter().find(|it| it.name == name);
        exact.or_else(|| self.columns.iter().find(|it| bare(&it.name) == bare(name))).ok_or_else(|| {
            Error::invalid(format!("there is no column {name:?}; the columns are {}", self.column_names().join(", ")))
        })
    }

    /// The column that says which of the joined tables a row is from.
    pub fn sheets(&self) -> Option<&Column> {
        self.columns.last().filter(|_| !self.parts.is_empty())
    }

    pub fn column_names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }

    /// A statement in a report has years or nothing above its columns, and rows that are parts of each other. It is
    /// for reading, and no question adds it up.
    pub fn is_statement(&self) -> bool {
        let is_unnamed =
            |it: &Column| it.name.starts_with('(') || series::period(&it.name).is_some_and(|it| it.year.is_some());
        let mut cells = self.columns.iter().flat_map(|it| &it.values);
        let is_inner_total = |it: &column::Value| it.text.to_lowercase().starts_with("total ");
        self.is_in_prose && (self.columns.iter().any(is_unnamed) || cells.any(is_inner_total))
    }

    pub fn holds_sentences(&self) -> bool {
        let is_sentence = |it: &&column::Value| it.text.len() > 30 && it.text.ends_with(['.', '?', '。', '？']);
        self.columns.iter().any(|it| 2 * it.values.iter().filter(is_sentence).count() > it.values.len())
    }

    /// The label of the last row, if it reads as a total and was kept because its figures are not one.
    pub fn false_total(&self) -> Option<&str> {
        let last = self.rows.len().checked_sub(1)?;
        self.columns.iter().map(|column| column.cell(last).text.as_str()).find(|text| totals::is_bare_label(text))
    }
}
