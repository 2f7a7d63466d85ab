//! A merged cell is shown in each row and column that it covers, and an amount in one counts once.

use std::borrow::Cow;
use std::collections::HashSet;

use crate::document::Value;
use crate::extract::table::{Cell, Row, is_year};
use crate::text::script::without_note_marks;
use crate::text::static_pattern;

/// A longer text was merged only to give it room.
const LONGEST_SPREAD: usize = 200;

/// The row with each cell that is merged sideways repeated under every other label that it covers. One across the
/// whole table is a title, and stays single.
pub fn spread<'a>(row: &'a Row, labels: &[String]) -> Cow<'a, Row> {
    if !row.cells.contains(&Cell::Merged) || (1..labels.len()).all(|column| *row.cell(column) == Cell::Merged) {
        return Cow::Borrowed(row);
    }
    let (mut row, mut origin) = (row.clone(), Cell::Empty);
    for (column, (cell, label)) in row.cells.iter_mut().zip(labels).enumerate() {
        if *cell != Cell::Merged {
            origin =
                if cell.text().is_some_and(|it| it.len() <= LONGEST_SPREAD) { cell.repeated() } else { Cell::Empty };
        } else if column > 0 && !label.is_empty() && *label != labels[column - 1] {
            *cell = origin.clone();
        }
    }
    Cow::Owned(row)
}

/// Tells the amounts of a table from the numbers that name its rows, which belong to every row that they cover.
pub struct Values {
    /// The columns that have something else than years.
    mixed: HashSet<usize>,
}

impl Values {
    pub fn of_table(rows: &[Row]) -> Self {
        let is_merged = |cell: &Cell| matches!(cell, Cell::Merged | Cell::Repeated(..));
        let has_merges = rows.iter().flat_map(|row| &row.cells).any(is_merged);
        let cells = rows.iter().filter(|_| has_merges).flat_map(|row| row.cells.iter().enumerate());
        let others = cells.filter(|(_, cell)| cell.text().is_some_and(|text| !is_year(text)));
        Self { mixed: others.map(|(column, _)| column).collect() }
    }

    pub fn of(&self, row: &Row) -> Vec<(u32, Value)> {
        let value = |(column, cell): (usize, &Cell)| match cell {
            Cell::Repeated(text, value) if self.is_amount(column, text, value.as_ref()) => {
                Some((column as u32, Value::Absent))
            }
            cell => Some((column as u32, cell.value()?.clone())),
        };
        row.cells.iter().enumerate().filter_map(value).collect()
    }

    /// A whole number in the first column is the row's key.
    fn is_amount(&self, column: usize, text: &str, value: Option<&Value>) -> bool {
        let amount = static_pattern!(
            r"^(?:[A-Z]{3} ?|[A-Z]{0,2}\W{0,3}?)[0-9]+(?:[,.' ][0-9]{3}|,[0-9]{2})*(?:[.,][0-9]+)?(?: ?\W?\pL{0,8}\W{0,2})$"
        );
        let is_code = static_pattern!(r"^(?:[A-Z]{1,3}-?[0-9]+|0[0-9]+|[0-9]+[A-Z])$").is_match(text);
        let is_key = column == 0 && !text.contains(['.', ',', '$', '€', '£', '¥'])
            || is_year(text) && !self.mixed.contains(&column);
        let is_dated = matches!(value, Some(Value::Date(_) | Value::Boolean(_)));
        amount.is_match(&without_note_marks(text)) && !(is_key || is_code || is_dated)
    }
}
