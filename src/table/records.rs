//! The tables of a JSON file, whose text has a `name: value` line for each value and a blank line after each record.

use std::borrow::Cow;
use std::ops::Range;

use super::grid::{Grid, Row};

/// More names than this are the keys of a map, not columns.
const MAX_COLUMNS: usize = 200;

/// A run of records that share most of their names is a table.
pub fn grids(text: &str) -> Vec<Grid<'_>> {
    let lines: Vec<_> = placed_lines(text).collect();
    let mut grids = Vec::<Grid>::new();
    for record in lines.split(|(_, line)| line.is_empty()).filter(|record| (1..=MAX_COLUMNS).contains(&record.len())) {
        let fields =
            || record.iter().filter_map(|(_, line)| line.split_once(": ").or(line.strip_suffix(':').zip(Some(""))));
        let range = record[0].0.start..record[record.len() - 1].0.end;
        let shared = |grid: &Grid| fields().filter(|(name, _)| grid.labels.iter().any(|label| label == name)).count();
        if grids.last().is_none_or(|grid| 2 * shared(grid) < record.len() || grid.labels.len() > MAX_COLUMNS) {
            grids.push(Grid {
                title: String::new(),
                labels: Vec::new(),
                header: range.start..range.start,
                rows: Vec::new(),
            });
        }
        let Some(Grid { labels, rows, .. }) = grids.last_mut() else { continue };
        let mut cells = Vec::<Cow<str>>::new();
        for (name, value) in fields() {
            let column = labels.iter().position(|label| label == name).unwrap_or_else(|| {
                labels.push(name.into());
                labels.len() - 1
            });
            cells.resize(cells.len().max(column + 1), "".into());
            cells[column] =
                if cells[column].is_empty() { value.into() } else { format!("{}, {value}", cells[column]).into() };
        }
        rows.push(Row { range, cells, values: &[], is_sum: false });
    }
    grids.retain(|grid| grid.rows.len() > 1);
    grids.iter_mut().for_each(name_after_its_list);
    grids
}

fn placed_lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.split_inclusive('\n').scan(0, |start, line| {
        let range = *start..*start + line.trim_end().len();
        *start += line.len();
        Some((range, line.trim()))
    })
}

/// The records of the list `orders` have `orders.id` and `orders.total`. What else came with the first is dropped.
fn name_after_its_list(grid: &mut Grid) {
    let last = &grid.rows[grid.rows.len() - 1];
    let used: Vec<_> = (0..grid.labels.len()).filter(|&column| !last.cell(column).is_empty()).collect();
    let Some((list, _)) = used.first().and_then(|&column| grid.labels[column].split_once('.')) else { return };
    let prefix = format!("{list}.");
    if used.iter().all(|&column| grid.labels[column].starts_with(&prefix)) {
        grid.title = list.to_owned();
        let is_kept: Vec<_> = grid.labels.iter().map(|label| label.starts_with(&prefix)).collect();
        grid.labels =
            grid.labels.iter().filter_map(|label| Some(label.strip_prefix(&prefix)?.to_owned().into())).collect();
        for row in &mut grid.rows {
            let mut is_kept = is_kept.iter();
            row.cells.retain(|_| is_kept.next() == Some(&true));
        }
    }
}
