//! Which lines make the body of a table, and where its columns are.

use std::ops::Range;

use super::line::{Entry, Kind, Line};
use super::rules::Rules;
use crate::extract::pdf::{forms, piece, words};

/// Lines further apart than this many ems are in different tables, unless both are figures in the same columns.
const FARTHEST_ROW: f32 = 3.2;
const FARTHEST_FIGURES: f32 = 4.5;
/// A scan's rules are not seen, so there a row with only its label may stand this many ems below the last.
const FARTHEST_LABEL: f32 = 2.2;
/// The most lines without a figure between two rows that have one.
const MOST_LABELS: usize = 9;

#[derive(Clone)]
pub struct Column {
    /// What its entries take up, without and with the signs that are set apart.
    pub core: Range<f32>,
    pub outer: Range<f32>,
    /// How many more of them are figures than words.
    pub figures: isize,
}

#[derive(Clone)]
pub struct Columns {
    /// What the labels of the rows take up.
    pub stub: Range<f32>,
    /// A figure that starts left of this is a label.
    margin: f32,
    /// The others, from left to right.
    pub all: Vec<Column>,
}

pub fn overlap(a: &Range<f32>, b: &Range<f32>) -> f32 {
    a.end.min(b.end) - a.start.max(b.start)
}

pub fn union(a: &Range<f32>, b: &Range<f32>) -> Range<f32> {
    a.start.min(b.start)..a.end.max(b.end)
}

impl Column {
    pub fn of(entry: &Entry) -> Self {
        let figures = if entry.kind == Kind::Words { -1 } else { 1 };
        Self { core: entry.core.clone(), outer: entry.piece.left..entry.piece.right, figures }
    }
}

impl Columns {
    /// The table of figures whose first row is `lines[0]`, and how many lines it takes.
    pub fn of_figures(lines: &[Line], rules: &Rules) -> Option<(Self, usize)> {
        let first = lines.first().filter(|line| line.entries.len() > 1)?;
        let openings =
            lines.iter().take(6).filter(|line| line.entries.len() > 1 || line.entries[0].kind == Kind::Words);
        let margin = openings.map(|line| line.entries[0].core.end).reduce(f32::min)?;
        let mut columns = Self { stub: f32::MAX..f32::MIN, margin, all: Vec::new() };
        let values = columns.values(first);
        // A figure that only opens its line is the number of a clause.
        let has_amount = first.entries[1..].iter().any(|it| it.kind == Kind::Figure);
        let is_wordy = values.iter().filter(|it| it.kind == Kind::Words).count()
            >= values.iter().filter(|it| it.kind.is_value()).count();
        let next = lines[1..].iter().take(3).find(|line| line.entries.len() > 2);
        let is_among_words = is_wordy && next.is_some_and(|next| !has_figures(columns.values(next)));
        if !has_amount || !has_figures(values) || is_among_words || columns.is_numbering(lines) {
            return None;
        }
        let (mut rows, mut end, mut is_cut_short) = (Vec::new(), 0, false);
        for (at, line) in lines.iter().enumerate() {
            let (values, distance) = (columns.values(line), line.distance(&lines[at.saturating_sub(1)]));
            if has_figures(values) || (at > 0 && columns.has_a_figure(values)) {
                let is_apart = at > end || distance > 2.0;
                if distance > FARTHEST_FIGURES || (is_apart && columns.is_shifted(values)) {
                    break;
                }
                rows.push(values);
                match columns.widened(line).filter(|wider| wider.keep_apart(&rows)) {
                    Some(wider) => (columns, end) = (wider, at + 1),
                    None => {
                        is_cut_short = true;
                        break;
                    }
                }
            } else if distance > FARTHEST_ROW || at - end >= MOST_LABELS || line.whole.size > 1.15 * first.whole.size {
                break;
            } else if values.is_empty() {
                if columns.is_crossed_by(line) && (line.ends_sentence() || columns.is_crossed_by(&lines[at - 1])) {
                    break;
                }
            } else {
                let next = lines.get(at + 1).map_or(f32::MAX, |next| next.whole.y);
                let is_underlined = at > end && rules.under(&values[0].piece, next).is_some();
                let heads = |it: &Entry| it.kind == Kind::Year || it.piece.bold || words::is_scale(it.text());
                let is_in_figures = values.iter().any(|it| columns.all[columns.index(it)].figures > 0);
                let mut later = lines[at + 1..].iter().take(4).take_while(|it| !it.ends_sentence());
                let has_body = later.any(|it| it.entries.len() > 1 && has_figures(columns.values(it)));
                let is_set_off = is_underlined || (values.iter().all(heads) && (has_body || at > end));
                let is_header = !columns.has_label(line) || distance > 1.9 || is_set_off;
                if (is_in_figures && is_header) || values.iter().any(|it| columns.touched(&it.core) != 1) {
                    break;
                }
                end = if at == end && distance < 1.9 { at + 1 } else { end };
            }
        }
        // A few figures among cells of words are better read as a table of words.
        let full_lines = lines[..end].iter().filter(|line| line.entries.len() > 1).count();
        // So are groups of rows whose next figures do not fit their columns, or the table would be cut in two.
        if is_cut_short && full_lines < rows.len().min(end) {
            return None;
        }
        let wordy = full_lines.saturating_sub(rows.len().min(end));
        (end > 0 && wordy <= rows.len() + 1).then_some((columns, end))
    }

    /// The table of any cells that `lines` open with, and how many lines it takes.
    pub fn of_words(lines: &[Line]) -> Option<(Self, usize)> {
        // A form's choices are no header.
        let first = lines.first().filter(|it| it.entries.len() > 1 && !forms::has_tick_box(&it.whole.text))?;
        let mut all = merged(&[], &first.entries);
        let (mut length, mut full_rows) = (1, 1);
        for (at, pair) in lines.windows(2).enumerate() {
            let (row, distance) = (&pair[1].entries, pair[1].distance(&pair[0]));
            let wider = merged(&all, row);
            // A row may fill a column that was empty so far, but not bridge two.
            if distance > FARTHEST_ROW
                || (row.len() > first.entries.len() && forms::has_tick_box(&pair[1].whole.text))
                || wider.len() < all.len().max(row.len().min(2))
                || (row.len() == 1 && distance > if first.whole.order == piece::SCANNED { FARTHEST_LABEL } else { 1.5 })
            {
                break;
            }
            all = wider;
            full_rows += usize::from(row.len() > 1);
            if row.len() > 1 || row[0].core.start > all[0].core.end {
                length = at + 2;
            }
        }
        let is_whole = || lines[..length].iter().all(|line| line.entries.len() == all.len()) && all.len() > 2;
        if all.len() < 2 || full_rows < 2 || (full_rows == 2 && !is_whole()) {
            return None;
        }
        let stub = all.remove(0).core;
        Some((Self { margin: stub.end, stub, all }, length))
    }

    pub fn has_label(&self, line: &Line) -> bool {
        let first = &line.entries[0];
        let Some(column) = self.all.first() else {
            return first.core.start
                < self.margin + if first.kind == Kind::Words { 8.0 * first.piece.size } else { 0.0 };
        };
        let is_clear =
            first.piece.right < column.outer.start - if line.entries.len() > 1 { 0.0 } else { 6.0 * first.piece.size };
        let is_among_labels = first.piece.left < self.stub.end.min(column.outer.start - 0.5 * first.piece.size);
        first.core.start < self.margin
            || match first.kind {
                Kind::Words => is_clear || is_among_labels,
                _ => is_clear && is_among_labels,
            }
    }

    /// The entries of a line after its label.
    pub fn values<'a>(&self, line: &'a Line) -> &'a [Entry] {
        &line.entries[usize::from(self.has_label(line))..]
    }

    /// The column that an entry is most in, or nearest to.
    pub fn index(&self, entry: &Entry) -> usize {
        let shared = |at: &usize| overlap(&self.all[*at].core, &entry.core);
        let after = self.all.partition_point(|column| column.core.end < entry.core.start);
        (after.saturating_sub(1)..self.all.len().min(after + 3))
            .max_by(|a, b| shared(a).total_cmp(&shared(b)))
            .unwrap_or(0)
    }

    /// Whether a line's first entry runs from among the labels into the figures.
    pub fn is_crossed_by(&self, line: &Line) -> bool {
        let (first, figures) = (line.first(), self.all.iter().find(|column| column.figures > 0).or(self.all.first()));
        figures.is_some_and(|column| first.left < self.all[0].outer.start && first.right > column.core.start)
    }

    fn touched(&self, xs: &Range<f32>) -> usize {
        self.all.iter().filter(|column| overlap(&column.core, xs) > 0.0).count()
    }

    /// Whether one of `values` is a figure in a column of figures, and all stand in columns.
    fn has_a_figure(&self, values: &[Entry]) -> bool {
        // A bold digit may be the end of a wrapped label, such as `Level 3`.
        let is_amount = |it: &Entry| it.kind == Kind::Figure && (!it.piece.bold || it.text().len() > 1);
        values.iter().any(|it| is_amount(it) && self.all[self.index(it)].figures > 0)
            && values.iter().all(|it| self.touched(&it.core) == 1)
    }

    /// Whether the first line only names or numbers the columns, as model numbers do.
    fn is_numbering(&self, lines: &[Line]) -> bool {
        let is_name = |it: &Entry| it.kind != Kind::Nil && !it.text().contains([',', '.', '%', '$']);
        !self.has_label(&lines[0]) && lines[0].entries.iter().all(is_name)
    }

    /// Whether a row is of another table, with columns of its own.
    fn is_shifted(&self, values: &[Entry]) -> bool {
        let strays = values.iter().filter(|it| self.touched(&it.core) == 0).count();
        strays * 2 > values.len() && values.len() <= self.all.len() && self.all.len() > 1
    }

    fn widened(&self, line: &Line) -> Option<Self> {
        let all = merged(&self.all, self.values(line));
        let label = line.first().left..line.first().right.min(all.first()?.outer.start);
        let stub = if self.has_label(line) { union(&self.stub, &label) } else { self.stub.clone() };
        Some(Self { stub, all, margin: self.margin })
    }

    /// Whether each figure of each row has a column to itself.
    fn keep_apart(&self, rows: &[&[Entry]]) -> bool {
        let is_apart = |pair: &[Entry]| {
            !(pair[0].kind.is_value() || pair[1].kind.is_value()) || self.index(&pair[0]) != self.index(&pair[1])
        };
        rows.iter().rev().take(40).all(|row| row.windows(2).all(is_apart))
    }
}

/// Whether at least half are figures, or stand for them.
pub fn has_figures(values: &[Entry]) -> bool {
    let words = values.iter().filter(|it| it.kind == Kind::Words).count();
    let figures = values.iter().filter(|it| it.kind.is_value()).count();
    figures > 0 && figures >= words && values.iter().filter(|it| it.kind == Kind::Year).count() <= figures
}

fn merged(columns: &[Column], entries: &[Entry]) -> Vec<Column> {
    // The sign of a figure that was left blank makes no column.
    let entries = entries.iter().filter(|it| it.kind != Kind::Prefix || !has_figures(entries));
    let mut all: Vec<Column> = columns.iter().cloned().chain(entries.map(Column::of)).collect();
    all.sort_by(|a, b| a.core.start.total_cmp(&b.core.start));
    all.dedup_by(|next, kept| {
        let overlaps = next.core.start <= kept.core.end;
        if overlaps {
            (kept.core, kept.outer) = (union(&kept.core, &next.core), union(&kept.outer, &next.outer));
            kept.figures += next.figures;
        }
        overlaps
    });
    all
}
