//! Gathers a worksheet's scattered cells and merged ranges into a grid.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use super::visibility::Visibility;
use super::xlsx::position;
use crate::document::HiddenCells;
use crate::extract::table::{Cell, Grid, Row};
use crate::text::static_pattern;

/// The bounds of a sheet in Excel and LibreOffice.
pub const ROWS: u32 = 1_048_576;
pub const COLUMNS: u32 = 16_384;

/// A row counted from 1, and a column counted from 0.
pub type Position = (u32, u32);

#[derive(Default)]
pub struct Sheet {
    rows: BTreeMap<u32, Vec<Cell>>,
    merges: Vec<(Position, Position)>,
    /// The rows that a formula makes the sum of those above.
    sums: HashSet<u32>,
    pub visibility: Visibility,
    /// The cells with text in the colour of their background, each as it is without that.
    pub invisible: Vec<(Position, Cell)>,
    /// The rows that a table's style or a condition may colour.
    pub painted: Vec<RangeInclusive<u32>>,
    /// The parts of the pictures that it shows large.
    pub pictures: Vec<String>,
    /// How many formulas were saved without a result, as programs that do not calculate save them.
    pub uncalculated: usize,
}

impl Sheet {
    pub fn set(&mut self, (row, column): Position, cell: Cell) {
        if cell != Cell::Empty && column < COLUMNS && row <= ROWS {
            put(self.rows.entry(row).or_default(), column as usize, cell);
        }
    }

    /// Notes a formula that is nothing but the sum of cells above it in its own column, as Excel or OpenDocument writes it.
    pub fn formula(&mut self, (row, column): Position, formula: &str) {
        let sum =
            static_pattern!(r"^(?:of:=)?(?:SUM\(|SUBTOTAL\((?:10)?9[,;])([^():]+):([^():]+)\)$").captures(formula);
        let is_above = |cell: &str| {
            position(&cell.replace(['$', '[', ']', '.'], "")).is_some_and(|it| it.1 == column && it.0 < row)
        };
        self.sums.extend(sum.filter(|it| is_above(&it[1]) && is_above(&it[2])).map(|_| row));
    }

    /// Rewrites a cell's text, which may be empty.
    pub fn amend(&mut self, (row, column): Position, change: impl FnOnce(&str) -> String) {
        let cell = self.rows.get(&row).and_then(|cells| cells.get(column as usize));
        let (text, value) = (cell.and_then(Cell::text).unwrap_or_default(), cell.and_then(Cell::value).cloned());
        self.set((row, column), Cell::showing(&change(text), value));
    }

    /// Takes out the text that cannot be seen, and tells whether there was any.
    pub fn drop_invisible(&mut self) -> bool {
        let mut invisible = std::mem::take(&mut self.invisible);
        invisible.retain(|((row, column), _)| *column < COLUMNS && !self.painted.iter().any(|rows| rows.contains(row)));
        let has_any = !invisible.is_empty();
        for ((row, column), seen) in invisible {
            self.rows.get_mut(&row).into_iter().for_each(|cells| put(cells, column as usize, seen.clone()));
        }
        has_any
    }

    pub fn merge(&mut self, first: Position, last: Position) {
        if first.0 <= last.0 {
            self.merges.push((first, last));
        }
    }

    /// Also counts the hidden rows and columns that held something. They leave no gap.
    pub fn into_grid(mut self) -> (Grid, HiddenCells) {
        let hidden_columns = std::mem::take(&mut self.visibility.hidden_columns);
        let is_shown = |column: &usize| !hidden_columns.contains(&(*column as u32));
        let is_hidden_row = self.visibility.hidden_rows();
        let is_filled =
            |column: &&u32| self.rows.values().any(|row| row.get(**column as usize).and_then(Cell::text).is_some());
        let width = self.rows.values().map(Vec::len).max().unwrap_or(0);
        let mut hidden =
            HiddenCells { rows: 0, columns: hidden_columns.range(..width as u32).filter(is_filled).count() };
        for ((top, left), (bottom, right)) in self.merges {
            let Some(origin) = self
                .rows
                .get(&top)
                .and_then(|row| row.get(left as usize))
                .filter(|cell| cell.text().is_some())
                .cloned()
            else {
                continue;
            };
            // Merged cells show their text as long as any of them is in sight.
            let covered: Vec<_> = (left as usize..width.min(right as usize + 1)).filter(is_shown).collect();
            let shown = self.rows.range_mut(top..=bottom).filter(|(number, _)| !is_hidden_row(**number));
            for (at, (_, cells)) in shown.enumerate() {
                let first = if at == 0 { origin.clone() } else { origin.repeated() };
                for &column in &covered {
                    put(cells, column, if column == covered[0] { first.clone() } else { Cell::Merged });
                }
            }
        }
        let (mut rows, mut next) = (Vec::new(), 1);
        for (number, mut cells) in self.rows {
            if is_hidden_row(number) {
                hidden.rows += 1;
                continue;
            }
            let mut columns = 0..;
            cells.retain(|_| columns.next().as_ref().is_some_and(is_shown));
            let (after_gap, is_sum) = (!(next..number).all(&is_hidden_row), self.sums.contains(&number));
            rows.push(Row { number, after_gap, is_sum, cells });
            next = number + 1;
        }
        (Grid::unlabelled(rows), hidden)
    }
}

fn put(cells: &mut Vec<Cell>, column: usize, cell: Cell) {
    if cells.len() <= column {
        cells.resize(column + 1, Cell::Empty);
    }
    cells[column] = cell;
}
