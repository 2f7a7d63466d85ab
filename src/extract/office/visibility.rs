//! Tells the rows and columns that an author hid from those that are only filtered or folded away.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

use crate::extract::office::sheet::{COLUMNS, ROWS};

/// As deep as groups of rows nest in Excel and LibreOffice.
const OUTLINE_LEVELS: u32 = 7;

/// What a sheet says of how its rows and columns are shown. Excel marks a row alike whatever has hidden it.
#[derive(Default)]
pub struct Visibility {
    pub hidden_columns: BTreeSet<u32>,
    /// The rows that are out of sight or in a group.
    rows: Vec<Rows>,
    /// The rows of the filter that is being defined, which may have buttons and no condition.
    pub filter_range: Option<RangeInclusive<u32>>,
    /// Whether the sheet says that some filter is in force.
    pub is_filtered: bool,
    filtered: Vec<RangeInclusive<u32>>,
}

struct Rows {
    numbers: Range<u32>,
    is_out_of_sight: bool,
    outline_level: u32,
}

impl Visibility {
    pub fn hide_columns(&mut self, columns: Range<u32>) {
        self.hidden_columns.extend(columns.start..columns.end.min(COLUMNS));
    }

    pub fn set_rows(&mut self, numbers: Range<u32>, is_out_of_sight: bool, outline_level: u32) {
        if is_out_of_sight || outline_level > 0 {
            self.rows.push(Rows { numbers, is_out_of_sight, outline_level });
        }
    }

    /// Notes that the filter being defined has a condition.
    pub fn apply_filter(&mut self) {
        // A filter that names only its header covers all that is below.
        let rows = self.filter_range.clone().unwrap_or(0..=ROWS);
        self.filtered.push(if rows.start() == rows.end() { *rows.start()..=ROWS } else { rows });
    }

    /// Gives the test of whether a row was hidden by hand.
    pub fn hidden_rows(mut self) -> impl Fn(u32) -> bool {
        if self.is_filtered && self.filtered.is_empty() {
            self.apply_filter();
        }
        self.rows.sort_by_key(|rows| rows.numbers.start);
        // A group is folded when all of it is out of sight.
        for level in 1..=OUTLINE_LEVELS {
            let is_one_group =
                |a: &Rows, b: &Rows| a.numbers.end == b.numbers.start && a.outline_level.min(b.outline_level) >= level;
            for group in self.rows.chunk_by_mut(is_one_group) {
                if group.iter().all(|rows| rows.is_out_of_sight && rows.outline_level >= level) {
                    group.iter_mut().for_each(|rows| rows.is_out_of_sight = false);
                }
            }
        }
        self.rows.retain(|rows| rows.is_out_of_sight);
        move |row| {
            let next = self.rows.get(self.rows.partition_point(|rows| rows.numbers.end <= row));
            next.is_some_and(|rows| rows.numbers.contains(&row)) && !self.filtered.iter().any(|it| it.contains(&row))
        }
    }
}
