//! Tables that are drawn with lines. The lines give the cells, merged ones included.

use super::line::Kind;
use super::rules::{self, Rule};
use crate::extract::pdf::piece::{self, Piece, Point};
use crate::extract::table::{Cell, Grid, Row};

/// Lines this many points apart are one line, or touch.
pub const TOLERANCE: f32 = 3.0;
/// More lines than this make a drawing.
const MOST_RULES: usize = 600;

pub struct PlacedTable {
    pub grid: Grid,
    pub left: f32,
    pub right: f32,
    pub top: f32,
}

/// Lines that touch each other.
#[derive(Default)]
struct Lattice {
    across: Vec<Rule>,
    down: Vec<Rule>,
}

impl Rule {
    fn reaches(&self, position: f32) -> bool {
        (self.from - TOLERANCE..=self.to + TOLERANCE).contains(&position)
    }

    fn meets(&self, other: &Self) -> bool {
        self.reaches(other.at) && other.reaches(self.at)
    }
}

/// Moves the pieces that stand in ruled tables out of `pieces` and into those tables.
pub fn take_ruled(pieces: &mut Vec<Piece>, strokes: &[(Point, Point)]) -> Vec<PlacedTable> {
    let turned = strokes.iter().map(|&((x0, y0), (x1, y1))| ((y0, x0), (y1, x1)));
    let [mut across, mut down] =
        [rules::level(strokes.iter().copied(), TOLERANCE, TOLERANCE), rules::level(turned, TOLERANCE, TOLERANCE)];
    let mut tables = Vec::new();
    while across.len() + down.len() <= MOST_RULES
        && let Some(seed) = down.pop()
    {
        let mut lattice = Lattice { down: vec![seed], ..Lattice::default() };
        let mut visited = (0, 0);
        while visited != (lattice.down.len(), lattice.across.len()) {
            lattice
                .across
                .extend(across.extract_if(.., |rule| lattice.down[visited.0..].iter().any(|other| rule.meets(other))));
            visited.0 = lattice.down.len();
            lattice
                .down
                .extend(down.extract_if(.., |rule| lattice.across[visited.1..].iter().any(|other| rule.meets(other))));
            visited.1 = lattice.across.len();
        }
        tables.extend(lattice.take_table(pieces));
    }
    tables
}

/// Where cells begin and end along one axis. The ends of the crossing lines close a table that has open sides.
fn edges(rules: &[Rule], crossing: &[Rule]) -> Vec<f32> {
    let mut edges: Vec<f32> = rules.iter().map(|rule| rule.at).collect();
    let ends =
        [crossing.iter().map(|rule| rule.from).reduce(f32::min), crossing.iter().map(|rule| rule.to).reduce(f32::max)];
    for end in ends.into_iter().flatten() {
        if edges.iter().all(|edge| (edge - end).abs() > 2.0 * TOLERANCE) {
            edges.push(end);
        }
    }
    edges.sort_by(f32::total_cmp);
    edges.dedup();
    edges
}

impl Lattice {
    fn take_table(&self, pieces: &mut Vec<Piece>) -> Option<PlacedTable> {
        let (xs, ys) = (edges(&self.down, &self.across), edges(&self.across, &self.down));
        if xs.len() < 3 || ys.len() < 3 {
            return None;
        }
        let origins = self.origins(&xs, &ys);
        let slot = |edges: &[f32], at: f32| {
            edges.partition_point(|&edge| edge <= at).checked_sub(1).filter(|&slot| slot + 1 < edges.len())
        };
        let origin_of = |piece: &Piece| {
            let start = piece.left + (piece.width() / 2.0).min(piece.size / 2.0);
            Some(origins[slot(&ys, piece.y - 0.3 * piece.size)?][slot(&xs, start)?])
        };
        let mut contents = vec![vec![Vec::new(); xs.len() - 1]; ys.len() - 1];
        for piece in pieces.iter() {
            if let Some((row, column)) = origin_of(piece) {
                contents[row][column].push(piece.clone());
            }
        }
        let lines: Vec<Vec<_>> = contents.into_iter().map(|row| row.into_iter().map(piece::rows).collect()).collect();
        let filled = |row: &&Vec<Vec<Vec<Piece>>>, least: usize| row.iter().filter(|cell| cell.len() >= least).count();
        // Charts leave their cells empty. Frames round columns, and tables with no lines between rows, overfill them.
        let is_overfull = lines.len() <= 3 && lines.iter().any(|row| filled(&row, 5) > 1 && row[0].len() >= 5);
        // Lines that only set off totals, or box one column, leave several line items in a cell.
        let is_figure =
            |line: &&Vec<Piece>| piece::line(line.to_vec()).is_some_and(|it| Kind::of(&it.text) == Kind::Figure);
        let figures = |cell: &Vec<Vec<Piece>>| cell.iter().filter(is_figure).count();
        let stacks_items = |row: &Vec<Vec<Vec<Piece>>>| {
            let most = row.iter().map(figures).max().unwrap_or(0);
            most > 1 && row.iter().find(|cell| !cell.is_empty()).is_some_and(|first| first.len() >= most)
        };
        if lines.iter().filter(|row| filled(row, 1) > 1).count() < 2 || is_overfull || lines.iter().any(stacks_items) {
            return None;
        }
        pieces.retain(|piece| origin_of(piece).is_none());
        let texts: Vec<Vec<Cell>> = lines.into_iter().map(|row| row.into_iter().map(cell).collect()).collect();
        let rows = origins.iter().enumerate().map(|(row, slots)| {
            let cell = |(column, &(top, left)): (usize, &(usize, usize))| match (top == row, left == column) {
                (true, true) => texts[top][left].clone(),
                (false, true) => texts[top][left].repeated(),
                (_, false) => Cell::Merged,
            };
            slots.iter().enumerate().map(cell).collect()
        });
        let mut grid = Grid::of(rows);
        // A header of several rows shows by a label that is merged down all of them.
        let depth = origins.iter().take_while(|row| row.iter().any(|origin| origin.0 == 0)).count();
        let has_figures = |row: &Row| row.texts().any(|text| Kind::of(text) == Kind::Figure);
        let has_groups = grid.rows[0].cells.contains(&Cell::Merged);
        grid.header_rows = (depth > 1 && has_groups && !grid.rows[..depth].iter().any(has_figures)).then_some(depth);
        Some(PlacedTable { grid, left: xs[0], right: xs[xs.len() - 1], top: ys[0] })
    }

    /// For each slot, the top left slot of the cell that it is part of.
    fn origins(&self, xs: &[f32], ys: &[f32]) -> Vec<Vec<(usize, usize)>> {
        let is_drawn = |rules: &[Rule], at: f32, span: &[f32]| {
            rules.iter().any(|rule| rule.at == at && (rule.from..=rule.to).contains(&span[0].midpoint(span[1])))
        };
        let mut origins: Vec<Vec<(usize, usize)>> = Vec::new();
        for (row, height) in ys.windows(2).enumerate() {
            let mut slots: Vec<(usize, usize)> = Vec::new();
            for (column, width) in xs.windows(2).enumerate() {
                let left = slots.last().filter(|_| !is_drawn(&self.down, width[0], height));
                let above =
                    origins.last().filter(|_| !is_drawn(&self.across, height[0], width)).map(|above| &above[column]);
                slots.push(left.or(above).copied().unwrap_or((row, column)));
            }
            origins.push(slots);
        }
        origins
    }
}

fn cell(rows: Vec<Vec<Piece>>) -> Cell {
    let mut text = String::new();
    for line in rows.into_iter().filter_map(|row| piece::line(piece::join_near(row))) {
        piece::append_line(&mut text, &line.text);
    }
    Cell::new(&text)
}
