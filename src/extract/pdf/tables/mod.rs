//! Tables. Where lines box in every cell, those give the grid. Any other table shows by its alignment.
//!
//! A table of figures is found from its body, whose columns are plain to see, and its header is then read against those.

mod captions;
mod columns;
mod found;
mod header;
mod labels;
mod line;
mod rows;
mod ruled;
mod rules;

use std::ops::Range;

pub use self::captions::{add_captions, carry_headers};
use self::found::FoundTable;
use self::labels::Labels;
pub use self::line::Kind;
use self::line::Line;
use self::rows::Body;
pub use self::ruled::{PlacedTable, TOLERANCE, take_ruled};
pub use self::rules::Rules;
use super::flow::Flow;
use super::piece::{self, Piece};
use crate::extract::table::{Cell, Grid};

/// A table with no header takes that of one at most this many lines above it.
const MOST_LINES_BETWEEN: usize = 3;

/// Where a table stands.
pub struct Extent {
    pub xs: Range<f32>,
    pub ys: Range<f32>,
}

fn lines(pieces: Vec<Piece>) -> Vec<Line> {
    piece::rows(pieces).into_iter().filter_map(Line::new).collect()
}

/// Returns where `pieces` would have tables with figures or a header, if they were one column of text.
pub fn extents(pieces: Vec<Piece>, rules: &Rules) -> Vec<Extent> {
    let lines = lines(pieces);
    let extent = |FoundTable { header, end, .. }| {
        let own = lines[header.start..end].iter().map(|line| &line.whole);
        let (left, right) =
            own.fold((f32::MAX, f32::MIN), |(left, right), it| (it.left.min(left), it.right.max(right)));
        Extent { xs: left..right, ys: lines[header.start].whole.y - 2.0..lines[end - 1].whole.y + 2.0 }
    };
    found::all(&lines, rules).into_iter().filter(|it| it.has_figures || !it.header.is_empty()).map(extent).collect()
}

/// Parts one column of text into its tables and the lines between them.
pub fn separate(pieces: Vec<Piece>, rules: &Rules) -> Vec<Flow> {
    let lines = lines(pieces);
    let prose = |lines: &[Line]| Flow::Lines(lines.iter().map(|line| line.whole.clone()).collect());
    let (mut flows, mut done, mut above) = (Vec::new(), 0, Labels::default());
    for FoundTable { mut columns, header, end, has_figures } in found::all(&lines, rules) {
        let body = &lines[header.end..end];
        let mut labels = Labels::of(&lines[header.clone()], body[0].whole.y, &mut columns, rules);
        if has_figures && header.start - done <= MOST_LINES_BETWEEN {
            labels.inherit(&above);
        }
        flows.push(prose(&lines[done..header.start]));
        flows.extend(labels.scale.take().map(|note| Flow::Lines(vec![note])));
        let rows = Body::new(body, &columns, rules).rows(body);
        flows.push(Flow::Table(if has_figures || !header.is_empty() {
            headed(labels.texts(), rows)
        } else {
            of_words(rows)
        }));
        (done, above) = (end, labels);
    }
    flows.push(prose(&lines[done..]));
    flows
}

fn headed(labels: Vec<String>, mut rows: Vec<Vec<String>>) -> Grid {
    let has_header = labels.iter().any(|label| !label.is_empty());
    // Whole numbers may be the names of columns, as sizes are. Other figures are not.
    let opens_with_amounts =
        rows[0][1..].iter().all(String::is_empty) || rows[0][1..].concat().contains([',', '.', '(', '$']);
    rows.insert(0, labels);
    // Dashes are often set apart from the figures of their column.
    for column in (2..rows[0].len()).rev() {
        let [left, right] = [column - 1, column].map(|it| rows[0][it].clone());
        if has_header && (left == right || left.is_empty() || right.is_empty()) && never_meet(&rows[1..], column) {
            rows[0][column] = if left.is_empty() { right } else { String::new() };
            fold(&mut rows, column);
        }
    }
    let header_rows = (has_header || opens_with_amounts).then_some(usize::from(has_header));
    Grid { header_rows, ..grid(&rows[usize::from(!has_header)..]) }
}

fn of_words(mut rows: Vec<Vec<String>>) -> Grid {
    // A label set to the left of its right-aligned cells makes two columns that no row fills together.
    for column in (1..rows[0].len()).rev() {
        let is_label_only = |column: usize| rows.iter().skip(1).all(|row| row[column].is_empty());
        if (is_label_only(column - 1) || is_label_only(column)) && never_meet(&rows, column) {
            fold(&mut rows, column);
        }
    }
    grid(&rows)
}

/// Whether no row fills both a column and the one before it.
fn never_meet(rows: &[Vec<String>], column: usize) -> bool {
    rows.iter().all(|row| row[column - 1].is_empty() || row[column].is_empty())
}

fn fold(rows: &mut [Vec<String>], column: usize) {
    for row in rows {
        let text = row.remove(column);
        row[column - 1].push_str(&text);
    }
}

fn grid(rows: &[Vec<String>]) -> Grid {
    Grid::of(rows.iter().map(|row| row.iter().map(|text| Cell::new(text)).collect()))
}
