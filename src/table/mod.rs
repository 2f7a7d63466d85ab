//! The tables in a document's stored text: their typed columns, exact queries over them, and the
//! reading of a question as such a query.

mod column;
mod conditions;
mod date;
mod decimal;
mod fault;
mod grid;
mod number;
mod query;
pub mod question;
mod records;
mod run;
mod sql;
mod tally;
#[cfg(test)]
mod tests;
mod totals;
pub mod words;

use std::ops::Range;

pub use self::column::{Column, Kind};
pub use self::fault::Fault;
use self::grid::Grid;
pub use self::query::{Condition, Query};
pub use self::run::{Body, Outcome, PAGE};
pub use self::tally::Figure;
use crate::document::{Content, Markup};

pub struct Table {
    /// The heading and the caption above it.
    pub title: String,
    pub columns: Vec<Column>,
    /// Where the header and each row stand in the document's text.
    pub header: Range<usize>,
    pub rows: Vec<Range<usize>>,
    /// How many rows were left out because they sum up others.
    pub totals: usize,
    /// Whether it is a part of a text, and not a sheet or a file of data.
    pub is_in_prose: bool,
}

/// Every table of the document at `path`, in order.
pub fn all(path: &str, content: &Content) -> Vec<Table> {
    let extension = path.rsplit('.').next().unwrap_or_default().to_lowercase();
    let is_among = |extensions: &str| extensions.split(' ').any(|listed| listed == extension);
    let grids = match content.markup {
        Markup::Code if is_among("json jsonl ndjson") => records::grids(&content.text),
        Markup::Code => Vec::new(),
        Markup::Markdown | Markup::Plain => grid::all(content),
    };
    let is_in_prose = !is_among("csv tsv tab psv xlsx xlsm xlsb xls ods json jsonl ndjson");
    grids.into_iter().filter_map(|grid| Table::of(grid, is_in_prose)).collect()
}

impl Table {
    fn of(mut grid: Grid, is_in_prose: bool) -> Option<Self> {
        let totals = totals::remove(&mut grid);
        let columns = column::all(&grid);
        let rows: Vec<_> = grid.rows.into_iter().map(|row| row.range).collect();
        (!rows.is_empty()).then_some(Self {
            title: grid.title,
            columns,
            header: grid.header,
            rows,
            totals,
            is_in_prose,
        })
    }
}
