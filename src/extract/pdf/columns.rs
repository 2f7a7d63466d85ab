//! Puts a page into reading order by cutting it along the gutters between columns of text.
//!
//! A gutter is told from the gap between a table's columns by what stands beside it: running
//! text on both sides, or two sides that were drawn one after the other and share no rows.

use std::cell::LazyCell;
use std::ops::Range;

use super::flow::Flow;
use super::page::Frame;
use super::piece::{self, Piece};
use super::tables::{self, Extent, Kind, PlacedTable, Rules};

/// Lines of running text are at least this many ems wide.
const NARROWEST_COLUMN: f32 = 9.0;
/// Two neighbouring columns of a table are seldom both this many ems wide.
const WIDEST_CELL: f32 = 13.0;
/// Only the edges that most pieces share are tried as gutters, which bounds the work on a crowded page.
const MOST_CANDIDATES: usize = 24;
const DEEPEST_CUT: usize = 24;

struct Area {
    pieces: Vec<Piece>,
    tables: Vec<PlacedTable>,
}

struct Gutter {
    x: f32,
    ys: Range<f32>,
    pieces_beside: usize,
}

pub fn arrange(Frame { pieces, tables, rules, .. }: Frame) -> Vec<Flow> {
    Area { pieces, tables }.arrange(&rules, 0)
}

impl Area {
    fn arrange(mut self, rules: &Rules, depth: usize) -> Vec<Flow> {
        self.pieces.sort_by(|a, b| a.y.total_cmp(&b.y));
        let Some(gutter) = self.best_gutter(rules).filter(|_| depth < DEEPEST_CUT) else { return self.stack(rules) };
        let above = self.take(|_, y| y < gutter.ys.start);
        let below = self.take(|_, y| y > gutter.ys.end);
        let left = self.take(|x, _| x < gutter.x);
        [above, left, self, below].into_iter().flat_map(|area| area.arrange(rules, depth + 1)).collect()
    }

    /// Splits off whatever starts at a point that `chosen` accepts.
    fn take(&mut self, chosen: impl Fn(f32, f32) -> bool) -> Self {
        Self {
            pieces: self.pieces.extract_if(.., |piece| chosen(piece.left, piece.y)).collect(),
            tables: self.tables.extract_if(.., |table| chosen(table.left, table.top)).collect(),
        }
    }

    /// Reads a single column from top to bottom.
    fn stack(mut self, rules: &Rules) -> Vec<Flow> {
        self.tables.sort_by(|a, b| a.top.total_cmp(&b.top));
        let mut flows = Vec::new();
        for table in std::mem::take(&mut self.tables) {
            flows.extend(tables::separate(self.take(|_, y| y < table.top).pieces, rules));
            flows.push(Flow::Table(table.grid));
        }
        flows.extend(tables::separate(self.pieces, rules));
        flows
    }

    fn best_gutter(&self, rules: &Rules) -> Option<Gutter> {
        let mut lefts: Vec<f32> = self.pieces.iter().map(|piece| piece.left).collect();
        lefts.sort_by(f32::total_cmp);
        let mut edges: Vec<&[f32]> = lefts.chunk_by(|a, b| b - a < 1.0).filter(|edge| edge.len() > 1).collect();
        edges.sort_by_key(|edge| std::cmp::Reverse(edge.len()));
        let tables = LazyCell::new(|| tables::extents(self.pieces.clone(), rules));
        let gutters = edges.iter().take(MOST_CANDIDATES).flat_map(|edge| {
            let found = self.gutters_at(edge[0] - 1.0, &[]);
            // A table interrupts the gutter that would cut it, which may still part the text above or below.
            let cut = found.iter().flat_map(|gutter| tables.iter().filter(|table| self.cuts_through(gutter, table)));
            let cut: Vec<&Extent> = cut.collect();
            if cut.is_empty() { found } else { self.gutters_at(edge[0] - 1.0, &cut) }
        });
        gutters.max_by(|a, b| a.pieces_beside.cmp(&b.pieces_beside).then(b.x.total_cmp(&a.x)))
    }

    /// Whether a gutter is only a gap in a table. A true one runs its whole height, and has words on its right.
    fn cuts_through(&self, gutter: &Gutter, table: &Extent) -> bool {
        let shared = gutter.ys.start.max(table.ys.start)..gutter.ys.end.min(table.ys.end) + 1.0;
        if shared.is_empty() || !table.xs.contains(&gutter.x) {
            return false;
        }
        let level = piece::between(&self.pieces, |piece| piece.y, shared.clone());
        let right: Vec<&Piece> = level.iter().filter(|piece| piece.left >= gutter.x).collect();
        let rows = right.chunk_by(|a, b| a.shares_row(b));
        let edge: Vec<_> = rows.filter_map(|row| row.iter().min_by(|a, b| a.left.total_cmp(&b.left))).collect();
        let has_words = |piece: &Piece| piece.text.split_whitespace().any(|word| Kind::of(word) == Kind::Words);
        let is_tall = shared.end - shared.start > 0.7 * (table.ys.end - table.ys.start);
        !is_tall || edge.iter().filter(|piece| has_words(piece)).count() * 3 < edge.len() * 2
    }

    /// The stretches of the vertical line at `x` that part two columns, outside the tables that stay `whole`.
    fn gutters_at(&self, x: f32, whole: &[&Extent]) -> Vec<Gutter> {
        let crossing_tables =
            self.tables.iter().filter(|table| table.left < x && x < table.right).map(|table| table.top);
        let crosses = |it: &&Piece| (it.left < x && x < it.right) || whole.iter().any(|table| table.ys.contains(&it.y));
        let crossing = self.pieces.iter().filter(crosses).map(|piece| piece.y);
        let mut barriers: Vec<f32> = crossing.chain(crossing_tables).collect();
        barriers.sort_by(f32::total_cmp);
        let barriers_above = |y: f32| barriers.partition_point(|&barrier| barrier < y);
        let is_clear =
            |piece: &&Piece| barriers_above(piece.y - piece.size / 2.0) == barriers_above(piece.y + piece.size / 2.0);
        let clear: Vec<&Piece> = self.pieces.iter().filter(is_clear).collect();
        let runs = clear.chunk_by(|a, b| barriers_above(a.y) == barriers_above(b.y)).map(|run| without_strays(run, x));
        let gutters = runs.filter(|run| parts_columns(run, x)).map(|run| Gutter {
            x,
            ys: run[0].y..run[run.len() - 1].y,
            pieces_beside: run.len(),
        });
        gutters.collect()
    }
}

/// Drops what stands apart above or below the columns, such as a date line or the next heading.
fn without_strays<'a>(run: &'a [&'a Piece], x: f32) -> &'a [&'a Piece] {
    let is_apart = |pair: &[&Piece]| pair[1].y - pair[0].y > 2.0 * pair[0].size.min(pair[1].size);
    let first_left = run.iter().position(|piece| piece.left < x).unwrap_or(0);
    let last_right = run.iter().rposition(|piece| piece.left >= x).unwrap_or(0);
    let start = run[..=first_left].windows(2).rposition(is_apart).map_or(0, |at| at + 1);
    let end = run[last_right..].windows(2).position(is_apart).map_or(run.len(), |at| last_right + at + 1);
    // More than a few lines are the longer column going on.
    let start = if start <= 2 { start } else { 0 };
    let end = if run.len() - end <= 2 { end } else { run.len() };
    &run[start..end.max(start)]
}

fn parts_columns(run: &[&Piece], x: f32) -> bool {
    let (left, right): (Vec<&Piece>, Vec<&Piece>) = run.iter().partition(|piece| piece.left < x);
    if left.len() < 2 || right.len() < 2 {
        return false;
    }
    let by_left = |a: &&Piece, b: &&Piece| a.left.total_cmp(&b.left);
    let left_edge: Vec<&Piece> =
        left.chunk_by(|a, b| a.shares_row(b)).filter_map(|row| row.iter().copied().max_by(by_left)).collect();
    let right_edge: Vec<&Piece> =
        right.chunk_by(|a, b| a.shares_row(b)).filter_map(|row| row.iter().copied().min_by(by_left)).collect();
    let (left_runs_on, right_runs_on) = (is_running_text(&left_edge), is_running_text(&right_edge));
    if left_runs_on && right_runs_on {
        return true;
    }
    if run.iter().all(|piece| piece.order == piece::SCANNED) {
        let long_lines = |edge: &[&Piece]| edge.iter().filter(|piece| piece.width() > WIDEST_CELL * piece.size).count();
        return [left_edge, right_edge].iter().all(|edge| long_lines(edge) >= (edge.len() / 5).max(3));
    }
    let mut drawn = run.to_vec();
    drawn.sort_by_key(|piece| piece.order);
    let crossings = drawn.windows(2).filter(|pair| (pair[0].left < x) != (pair[1].left < x)).count();
    if crossings > 1 + left_edge.len().min(right_edge.len()) / 8 {
        return false;
    }
    let level = left_edge.iter().filter(|piece| right_edge.iter().any(|other| (piece.y - other.y).abs() < 1.0)).count();
    let is_wide = |edge: &[&Piece]| {
        piece::median(edge.iter().map(|piece| piece.width() / piece.size))
            .is_some_and(|ems| ems > NARROWEST_COLUMN * 0.7)
    };
    left_runs_on
        || right_runs_on
        || level * 10 < left_edge.len().min(right_edge.len()) * 7
        || (is_wide(&left_edge) && is_wide(&right_edge))
}

/// Whether lines fill a column and carry sentences on from one to the next, as a table's cells do not.
fn is_running_text(lines: &[&Piece]) -> bool {
    let Some(usual) = piece::median(lines.iter().map(|line| line.width())) else { return false };
    let runs_on = |pair: &&[&Piece]| {
        let (line, next) = (pair[0], pair[1]);
        let is_full = line.width() > (NARROWEST_COLUMN * line.size).max(0.8 * usual);
        is_full
            && next.y - line.y < 2.1 * line.size
            && next.text.trim_start().starts_with(|c: char| c.is_lowercase() || piece::is_wide(c))
    };
    let count = lines.windows(2).filter(runs_on).count();
    count >= 2 && count * 3 >= lines.len()
}
