//! Gathers a worksheet's scattered cells and merged ranges into a grid.

use std::collections::BTreeMap;

use crate::extract::table::{Cell, Grid, Row};

/// The bounds of a sheet in Excel and LibreOffice.
pub const ROWS: u32 = 1_048_576;
pub const COLUMNS: u32 = 16_384;

/// A row counted from 1, and a column counted from 0.
pub type Position = (u32, u32);

#[derive(Default)]
pub struct Sheet {
    rows: BTreeMap<u32, Vec<Cell>>,
    merges: Vec<(Position, Position)>,
}

impl Sheet {
    pub fn set(&mut self, (row, column): Position, cell: Cell) {
        if cell != Cell::Empty && column < COLUMNS && row <= ROWS {
            put(self.rows.entry(row).or_default(), column as usize, cell);
        }
    }

    /// Rewrites a cell's text, which may be empty.
    pub fn amend(&mut self, (row, column): Position, change: impl FnOnce(&str) -> String) {
        let cell = self.rows.get(&row).and_then(|cells| cells.get(column as usize));
        self.set((row, column), Cell::new(&change(cell.and_then(Cell::text).unwrap_or_default())));
    }

    pub fn merge(&mut self, first: Position, last: Position) {
        if first.0 <= last.0 {
            self.merges.push((first, last));
        }
    }

    pub fn into_grid(mut self) -> Grid {
        let width = self.rows.values().map(Vec::len).max().unwrap_or(0);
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
            let covered = left as usize..width.min(right as usize + 1);
            for (&number, cells) in self.rows.range_mut(top..=bottom) {
                for column in covered.clone().skip(usize::from(number == top)) {
                    put(cells, column, if column == covered.start { origin.clone() } else { Cell::Merged });
                }
            }
        }
        let mut next = 1;
        let rows = self.rows.into_iter().map(|(number, cells)| Row {
            number,
            after_gap: number > std::mem::replace(&mut next, number + 1),
            cells,
        });
        Grid::unlabelled(rows.collect())
    }
}

fn put(cells: &mut Vec<Cell>, column: usize, cell: Cell) {
    if cells.len() <= column {
        cells.resize(column + 1, Cell::Empty);
    }
    cells[column] = cell;
}
