//! Tables that only their alignment shows.

use super::flow::Flow;
use super::piece::{self, Piece};
use crate::extract::table::{Cell, Grid};

/// Rows further apart than this many ems belong to different tables.
const FARTHEST_ROW: f32 = 3.0;

/// A scan's rules are not seen, so there a row with only its label may stand this many ems below the last.
const FARTHEST_LABEL: f32 = 2.2;
/// In ems. A label this wide that fills its column goes on in the next line.
const WRAPPING_LABEL: f32 = 12.0;

/// The stretches from left to right that a table's columns take.
type Columns = Vec<(f32, f32)>;

/// Parts one column of text into its tables and the lines between them.
pub fn separate(pieces: Vec<Piece>) -> Vec<Flow> {
    let rows: Vec<Vec<Piece>> = piece::rows(pieces).into_iter().map(piece::join_near).collect();
    let mut flows = Vec::new();
    let mut rest = rows.as_slice();
    while let Some(first) = rest.first() {
        if let Some((length, columns)) = table_at(rest) {
            flows.push(Flow::Table(grid(&rest[..length], &columns)));
            rest = &rest[length..];
            continue;
        }
        match flows.last_mut() {
            Some(Flow::Lines(lines)) => lines.extend(piece::line(first.clone())),
            _ => flows.push(Flow::Lines(piece::line(first.clone()).into_iter().collect())),
        }
        rest = &rest[1..];
    }
    flows
}

/// How many of the opening rows make a table, and its columns.
fn table_at(rows: &[Vec<Piece>]) -> Option<(usize, Columns)> {
    let mut columns = widened(&[], rows.first().filter(|row| row.len() > 1)?);
    let (mut length, mut full_rows) = (1, 1);
    for (at, pair) in rows.windows(2).enumerate() {
        let (above, row) = (&pair[0][0], &pair[1]);
        let wider = widened(&columns, row);
        let distance = (row[0].y - above.y) / above.size;
        // A row may fill a column that was empty so far, but not bridge two.
        if distance > FARTHEST_ROW
            || wider.len() < columns.len().max(row.len().min(2))
            || (row.len() == 1 && distance > if above.order == piece::SEEN { FARTHEST_LABEL } else { 1.5 })
        {
            break;
        }
        columns = wider;
        full_rows += usize::from(row.len() > 1);
        if row.len() > 1 || column_of(&columns, &row[0]) > 0 {
            length = at + 2;
        }
    }
    (columns.len() > 1
        && (full_rows > 2
            || (full_rows == 2 && rows[..length].iter().all(|row| row.len() == columns.len()) && columns.len() > 2)))
        .then_some((length, columns))
}

fn widened(columns: &[(f32, f32)], row: &[Piece]) -> Columns {
    let mut stretches: Columns =
        columns.iter().copied().chain(row.iter().map(|piece| (piece.left, piece.right))).collect();
    stretches.sort_by(|a, b| a.0.total_cmp(&b.0));
    stretches.dedup_by(|next, kept| {
        let overlaps = next.0 <= kept.1;
        if overlaps {
            kept.1 = kept.1.max(next.1);
        }
        overlaps
    });
    stretches
}

fn column_of(columns: &[(f32, f32)], piece: &Piece) -> usize {
    columns.partition_point(|column| column.0 <= piece.left).saturating_sub(1)
}

fn grid(rows: &[Vec<Piece>], columns: &[(f32, f32)]) -> Grid {
    let mut texts: Vec<Vec<String>> = Vec::new();
    let (mut last_y, mut is_full) = (f32::MIN, false);
    for row in rows {
        // A close row with few cells and none at the left holds the wrapped ends of the cells above.
        let is_close = row[0].y - std::mem::replace(&mut last_y, row[0].y) < 1.35 * row[0].size;
        let is_wrapped = is_close
            && row.len() * 2 <= columns.len()
            && (column_of(columns, &row[0]) > 0 || row[0].text.starts_with(char::is_lowercase));
        let ends_label = is_full && row.len() == 1 && row[0].text.starts_with(piece::is_wide);
        is_full = row[0].width() > WRAPPING_LABEL * row[0].size && (columns[0].1 - row[0].right).abs() < row[0].size;
        if !is_wrapped && !ends_label {
            texts.push(vec![String::new(); columns.len()]);
        }
        if let Some(cells) = texts.last_mut() {
            row.iter().for_each(|piece| piece::append_line(&mut cells[column_of(columns, piece)], &piece.text));
        }
    }
    // A label set to the left of its right-aligned figures makes two columns that no row fills together.
    for column in (1..columns.len()).rev() {
        let is_label_only = |column: usize| texts.iter().skip(1).all(|row| row[column].is_empty());
        if (is_label_only(column - 1) || is_label_only(column))
            && texts.iter().all(|row| row[column - 1].is_empty() || row[column].is_empty())
        {
            for row in &mut texts {
                let text = row.remove(column);
                row[column - 1].push_str(&text);
            }
        }
    }
    Grid::of(texts.iter().map(|row| row.iter().map(|text| Cell::new(text)).collect()))
}
