//! Puts the lines of a table's body into rows, with each wrapped cell whole.

use super::columns::{Columns, has_figures};
use super::line::{Entry, Kind, Line};
use super::rules::Rules;
use crate::extract::pdf::piece::{self, Piece};

/// In ems. A label this wide that fills its column goes on in the next line.
const WRAPPING_LABEL: f32 = 12.0;

pub struct Body<'a> {
    columns: &'a Columns,
    rules: &'a Rules,
    /// The usual distance between two rows of figures, in ems.
    pitch: Option<f32>,
    /// Whether rules or shading part nearly all rows, so that lines which nothing parts are one row.
    is_banded: bool,
}

impl<'a> Body<'a> {
    pub fn new(lines: &[Line], columns: &'a Columns, rules: &'a Rules) -> Self {
        let pairs: Vec<_> =
            lines.windows(2).filter(|pair| pair.iter().all(|it| has_figures(columns.values(it)))).collect();
        let mut distances: Vec<f32> = pairs.iter().map(|pair| pair[1].distance(&pair[0])).collect();
        distances.sort_by(f32::total_cmp);
        let pitch = distances.get(distances.len() / 4).copied().filter(|_| lines[0].whole.order != piece::SCANNED);
        let parted = pairs.iter().filter(|pair| rules.part(pair[0].first(), pair[1].whole.y)).count();
        Self { columns, rules, pitch, is_banded: parted > 1 && parted * 10 >= pairs.len() * 8 }
    }

    /// The text of each cell, the label's first.
    pub fn rows(&self, lines: &[Line]) -> Vec<Vec<String>> {
        let (mut rows, mut start) = (Vec::<Vec<String>>::new(), 0);
        for (at, line) in lines.iter().enumerate() {
            if at == 0 || !self.continues(&lines[start..at], line) {
                rows.push(vec![String::new(); self.columns.all.len() + 1]);
                start = at;
            }
            let (values, cells) = (self.columns.values(line), rows.len() - 1);
            if self.columns.has_label(line) {
                piece::append_line(&mut rows[cells][0], &line.first().text);
            }
            for entry in values.iter().filter(|it| it.kind != Kind::Prefix || !has_figures(values)) {
                piece::append_line(&mut rows[cells][self.columns.index(entry) + 1], entry.text());
            }
        }
        rows
    }

    /// Whether `line` is part of the row that has the lines of `row` so far.
    pub fn continues(&self, row: &[Line], line: &Line) -> bool {
        let (columns, above) = (self.columns, &row[row.len() - 1]);
        let (values, distance) = (columns.values(line), line.distance(above));
        let mut earlier = row.iter().flat_map(|line| columns.values(line)).peekable();
        let is_parted = self.rules.part(above.first(), line.whole.y);
        let label = row.iter().rfind(|line| columns.has_label(line)).map(Line::first);
        let has_values = earlier.peek().is_some();
        if has_values && !values.is_empty() {
            let is_free = |own: &Entry| earlier.clone().all(|other| columns.index(other) != columns.index(own));
            let is_figure = |it: &Entry| {
                it.kind.is_value() || (it.kind != Kind::Words && columns.all[columns.index(it)].figures > 0)
            };
            if values.iter().any(is_figure) {
                let ends_row = !is_parted && !columns.has_label(line) && !earlier.clone().any(is_figure);
                return (distance < 0.8 && values.iter().all(is_free)) || (distance < 1.35 && ends_row);
            }
            // A close line with few cells, and none or an unfinished one at the left, holds the ends of those above.
            let is_unfinished = !columns.has_label(line) || is_lower_case(line.first());
            let is_sparse = line.entries.len() * 2 <= columns.all.len() + 1;
            return distance < 1.35 && !is_parted && is_unfinished && (is_sparse || is_lower_case(&values[0].piece));
        }
        let Some(label) = label else { return values.is_empty() && distance < 1.0 };
        if label.text.trim_end().ends_with([':', '：']) {
            return distance < 0.8;
        }
        if !columns.has_label(line) {
            return distance < 2.2 && !is_parted;
        }
        let own = line.first();
        if distance > 1.7 || (is_parted && (self.is_banded || !is_lower_case(own))) {
            return false;
        }
        let is_tight = self.pitch.is_some_and(|pitch| distance < 0.86 * pitch);
        let next_word = own.word_gaps.first().map_or(own.width(), |space| space.end - own.left).min(6.0 * own.size);
        let is_full = label.width() > WRAPPING_LABEL * label.size && columns.stub.end - label.right < next_word;
        let wraps = match has_values {
            true => is_full && own.text.starts_with(piece::is_wide),
            false => is_full || is_dangling(label),
        };
        is_lower_case(own) || (label.bold == own.bold && (self.is_banded || is_tight || wraps))
    }
}

/// Whether its first word has no capital.
fn is_lower_case(piece: &Piece) -> bool {
    let word = piece.text.split_whitespace().next().unwrap_or_default();
    word.trim_start_matches('(').starts_with(char::is_lowercase)
        && !word.contains(char::is_uppercase)
        && !piece::is_marker(word)
}

/// Whether it ends in a way that no label does.
fn is_dangling(piece: &Piece) -> bool {
    piece.text.trim_end().ends_with([',', '/', '&'])
        || piece.text.matches('(').count() > piece.text.matches(')').count()
}
