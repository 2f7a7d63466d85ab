//! Joins the tables of a workbook that have the same columns, such as a sheet for each month.

use super::grid::Grid;
use super::{Column, Kind, words};
use crate::document::TRAIL_SEPARATOR;
use crate::text::language::Sentence;
use crate::text::period::Period;

/// Each series with the places of its tables. A further column says which of them a row is from.
/// `books` has the workbook of each table, unless it is in a text.
pub fn all<'a>(grids: &[Grid<'a>], books: &[Option<&str>]) -> Vec<(Vec<usize>, Grid<'a>)> {
    // A sheet for the year, or one of totals, repeats what the months hold.
    let span = |grid: &Grid| period(&grid.title).map(|it| (it.months.1 - it.months.0, it.day.is_some()));
    let labels = |grid: &Grid| grid.labels.join("|").to_lowercase();
    let is_alike = |a: &Grid, b: &Grid| labels(a) == labels(b) && span(a) == span(b);
    let mut series = Vec::<Vec<usize>>::new();
    for at in (0..grids.len()).filter(|&at| books[at].is_some() && !words::holds(&grids[at].title, words::totals())) {
        match series.iter_mut().find(|parts| books[parts[0]] == books[at] && is_alike(&grids[parts[0]], &grids[at])) {
            Some(parts) => parts.push(at),
            None => series.push(vec![at]),
        }
    }
    series.into_iter().filter(|parts| parts.len() > 1).map(|parts| (parts.clone(), joined(grids, &parts))).collect()
}

fn joined<'a>(grids: &[Grid<'a>], parts: &[usize]) -> Grid<'a> {
    let first = &grids[parts[0]];
    // Tables that are stacked on one sheet go by their captions.
    let heading = |part: &usize| grids[*part].title.split(TRAIL_SEPARATOR).next().unwrap_or_default();
    let are_sheets = parts.windows(2).all(|pair| heading(&pair[0]) != heading(&pair[1]));
    let mut rows = Vec::new();
    for part in parts {
        let caption = grids[*part].title.rsplit(TRAIL_SEPARATOR).next().unwrap_or_default();
        let name = if are_sheets { heading(part) } else { caption };
        for mut row in grids[*part].rows.iter().cloned() {
            row.cells.resize(first.labels.len(), "".into());
            row.cells.push(name.to_owned().into());
            rows.push(row);
        }
    }
    let labels = first.labels.iter().cloned().chain(["Sheet".into()]).collect();
    Grid { title: String::new(), labels, header: first.header.clone(), rows }
}

/// Whether each of its cells names a month, a quarter or a year.
pub fn are_periods(column: &Column) -> bool {
    const MOST: usize = 240;
    column.kind == Kind::Text
        && (2..MOST).contains(&column.values.len())
        && column.values.iter().all(|it| it.is_blank() || period(&it.text).is_some())
}

/// The first that a title names.
pub fn period(title: &str) -> Option<Period> {
    Sentence::new(title).scanner().seek(|s| Period::read(s, None))
}
