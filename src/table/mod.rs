//! The tables in a document's stored text: their typed columns, SQL over them, and the reading of a question as
//! a query. SQLite does all the computing.

mod column;
mod compile;
mod date;
mod grid;
mod query;
pub mod question;
mod records;
mod run;
mod series;
pub mod sql;
#[cfg(test)]
mod tests;
mod totals;
mod words;

use std::ops::Range;

pub use self::column::{Column, Kind};
use self::grid::Grid;
pub use self::query::{Calendar, Compute, Condition, Order, Query, Relation};
pub use self::run::{Body, Group, Outcome};
use crate::context::Context;
use crate::document::{Content, Markup};
use crate::error::{Error, Result};

#[derive(Default)]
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

/// Why a query gives no result. It may depend on whether a date such as `example` has its day first.
#[derive(Debug)]
pub enum Fault {
    DayOrMonth { column: String, example: String },
    MixedUnits { column: String, units: [String; 2] },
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
        Markup::Code if is_in_prose(path) => Vec::new(),
        Markup::Code => records::grids(&content.text),
        Markup::Markdown | Markup::Plain => grid::all(path, content),
    };
    grids.retain(|grid| !grid.rows.is_empty());
    // An attachment or a file in an archive goes by its own name.
    let book = |grid: &Grid| {
        let part = content.parts[..content.parts.partition_point(|it| it.0 <= grid.header.start)].last();
        Some(part.map_or(path, |(_, name)| name)).filter(|name| !is_in_prose(name))
    };
    let (books, mut tables) = (Vec::from_iter(grids.iter().map(book)), Vec::new());
    for (grid, book) in grids.iter_mut().zip(&books) {
        let columns = column::all(context, grid)?;
        let mut is_total = totals::find(context, &columns, grid)?.into_iter();
        let totals = grid.rows.extract_if(.., |_| is_total.next() == Some(true));
        let totals: Vec<_> = totals.map(|row| (row.range.clone(), row.label().to_owned())).collect();
        let columns = if totals.is_empty() { columns } else { column::all(context, grid)? };
        tables.push(Table { totals, is_in_prose: book.is_none(), ..Table::new(columns, grid) });
    }
    for (parts, grid) in series::all(&grids, &books) {
        let totals = parts.iter().flat_map(|&part| tables[part].totals.clone()).collect();
        tables.push(Table { totals, parts, ..Table::new(column::all(context, &grid)?, &grid) });
    }
    Ok(tables)
}

/// Whether the file is a text, and not a sheet or a file of data.
pub fn is_in_prose(path: &str) -> bool {
    !words::is_among(
        path.rsplit('.').next().unwrap_or_default(),
        "csv|tsv|tab|psv|xlsx|xlsm|xlsb|xls|ods|json|jsonl|ndjson",
    )
}

impl Table {
    fn new(columns: Vec<Column>, grid: &Grid) -> Self {
        let rows = grid.rows.iter().map(|row| row.range.clone()).collect();
        Self { title: grid.title.clone(), columns, header: grid.header.clone(), rows, ..Self::default() }
    }

    /// By its name, in any case and with any punctuation.
    pub fn column(&self, name: &str) -> Result<&Column> {
        let bare = |name: &str| crate::text::terms::fold(name).replace(|c: char| !c.is_alphanumeric(), "");
        let found = self.columns.iter().filter(|it| bare(&it.name) == bare(name)).min_by_key(|it| it.name != name);
        let missing = || format!("there is no column {name:?}; the columns are {}", self.column_names().join(", "));
        found.ok_or_else(|| Error::invalid(missing()))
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
