//! The tables of a JSON file, whose text has a `name: value` line for each value and a blank line after each record.

use std::borrow::Cow;

use super::grid::{Grid, Row};

/// More names than this are the keys of a map, not columns.
const MAX_COLUMNS: usize = 200;

/// A run of records that share most of their names is a table.
pub fn grids(text: &str) -> Vec<Grid<'_>> {
    let (mut grids, mut start) = (Vec::<Grid>::new(), 0);
    for padded in text.split_inclusive("\n\n") {
        let (record, lines) = (padded.trim(), padded.trim().lines().count());
        start += padded.len();
        let range = start - padded.trim_start().len()..start - padded.trim_start().len() + record.len();
        if !(1..=MAX_COLUMNS).contains(&lines) {
            continue;
        }
        let fields = || record.lines().filter_map(|it| it.split_once(": ").or(it.strip_suffix(':').zip(Some(""))));
        let shared = |grid: &Grid| fields().filter(|(name, _)| grid.labels.iter().any(|label| label == name)).count();
        if grids.last().is_none_or(|grid| 2 * shared(grid) < lines || grid.labels.len() > MAX_COLUMNS) {
            grids.push(Grid { header: range.start..range.start, ..Grid::default() });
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
