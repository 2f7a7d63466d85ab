//! Takes out the rows that sum up others, and the notes below the last row.

use super::grid::{Grid, Row};
use super::number::{self, Mark};
use super::words::TableWords;
use crate::text::language::is_han;

/// A total may be labelled "Total for the North", and is not a sentence.
const LABEL_BYTES: usize = 48;

#[derive(PartialEq)]
enum Label {
    /// "Total", and nothing else.
    Whole,
    /// "Travel total", and also "Total Energies".
    Partial,
}

/// Gives how many totals there were.
pub fn remove(grid: &mut Grid) -> usize {
    let width = grid.labels.len();
    let labels: Vec<_> = TableWords::list(|words| words.totals).map(|label| label.replace('_', " ")).collect();
    let middle = grid.rows.get(grid.rows.len().saturating_sub(1) / 2);
    let usual =
        [grid.rows.first(), middle].into_iter().flatten().map(|row| descriptions(row).count()).max().unwrap_or(0);
    let (mut is_total, mut section) = (vec![false; grid.rows.len()], 0);
    for (at, row) in grid.rows.iter().enumerate() {
        let leading = row.cells.iter().filter(|cell| !cell.is_empty()).take(2);
        let label = leading.filter_map(|cell| label_of(cell, &labels)).min_by_key(|it| *it != Label::Whole);
        let opens_row =
            || row.cells.iter().find(|cell| !cell.is_empty()).is_some_and(|it| label_of(it, &labels).is_some());
        let own = || descriptions(row).count();
        let sums_up = || [section, 0].into_iter().any(|from| is_sum(row, &grid.rows[from..at], &is_total[from..at]));
        is_total[at] = match label {
            // In a full row, "Total" is a firm's name or a kind of loss.
            Some(Label::Whole) => {
                own() < usual || (usual <= 1 && (opens_row() || at + 1 == grid.rows.len())) || sums_up()
            }
            Some(Label::Partial) => (usual > 1 && own() == 1) || (usual <= 2 && sums_up()),
            None => descriptions(row).next().is_none() && usual > 0 && sums_up(),
        };
        if is_total[at] {
            section = at + 1;
        }
    }
    let mut marks = is_total.iter();
    grid.rows.retain(|_| marks.next() == Some(&false));
    let filled = || grid.rows.iter().filter(|row| !is_alone(row));
    let has_short_names = filled().filter(|row| is_sentence(row.cell(0))).count() * 2 < filled().count();
    let is_note =
        |row: &Row| is_alone(row) && (row.cell(0).contains([':', '：']) || has_short_names && is_sentence(row.cell(0)));
    while width > 1 && grid.rows.last().is_some_and(is_note) {
        grid.rows.pop();
    }
    is_total.into_iter().filter(|is_total| *is_total).count()
}

/// The cells that say what the row is, as opposed to how much.
fn descriptions<'a>(row: &'a Row) -> impl Iterator<Item = &'a str> {
    let is_figure = |cell: &str| cell.contains(|c: char| c.is_numeric()) && number::Written::of(cell).is_some();
    row.cells.iter().map(|cell| &**cell).filter(move |cell| cell.contains(char::is_alphanumeric) && !is_figure(cell))
}

fn label_of(cell: &str, labels: &[String]) -> Option<Label> {
    let cell = cell.trim_matches(|c: char| !c.is_alphanumeric());
    if cell.len() > LABEL_BYTES || !cell.contains(char::is_alphabetic) {
        return None;
    }
    let is_edge = |rest: Option<&str>, label: &str, at_start: bool| {
        let next = rest.and_then(|rest| if at_start { rest.chars().next() } else { rest.chars().next_back() });
        next.is_some_and(|c| !c.is_alphanumeric() || label.starts_with(is_han))
    };
    let cell = if cell.is_ascii() { cell.to_ascii_lowercase() } else { cell.replace([' ', '\u{3000}'], "") };
    let is_partial = |label: &String| {
        is_edge(cell.strip_prefix(label.as_str()), label, true)
            || is_edge(cell.strip_suffix(label.as_str()), label, false)
    };
    if labels.contains(&cell) { Some(Label::Whole) } else { labels.iter().any(is_partial).then_some(Label::Partial) }
}

/// Whether one of its figures is the sum of those above it.
fn is_sum(row: &Row, above: &[Row], is_total: &[bool]) -> bool {
    const LONGEST_SECTION: usize = 200_000;
    let columns = (0..row.cells.len()).flat_map(|column| [(column, Mark::Point), (column, Mark::Comma)]);
    (2..LONGEST_SECTION).contains(&above.len())
        && columns.into_iter().any(|(column, mark)| {
            let value = |row: &Row| number::Written::of(row.cell(column))?.value(mark).map(|it| it.rounded(2));
            let parts = above.iter().zip(is_total).filter(|(_, is_total)| !**is_total);
            value(row).is_some_and(|own| own != 0 && own == parts.filter_map(|(row, _)| value(row)).sum::<i128>())
        })
}

/// As "Source: the ledger" is in its row.
fn is_alone(row: &Row) -> bool {
    row.cells.iter().skip(1).all(|cell| cell.is_empty())
}

fn is_sentence(cell: &str) -> bool {
    cell.split_whitespace().nth(2).is_some()
}
