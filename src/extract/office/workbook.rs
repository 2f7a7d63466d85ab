//! What the readers of all sheet formats share: the values of cells, and the document that the sheets make.

use std::collections::HashMap;

use super::date_format::Epoch;
use super::hidden;
use super::number_format::NumberFormat;
use super::sheet::Sheet;
use crate::document::Value;
use crate::extract::table::Cell;
use crate::extract::writer::Writer;
use crate::extract::{Extracted, Job, credentials, tidy};

#[derive(Default)]
pub struct Workbook {
    writer: Writer,
    reads_hidden: bool,
    hidden_sheets: usize,
    /// What was left out of each of the other sheets, in words.
    hidden_cells: Vec<String>,
    is_credentials: bool,
}

impl Workbook {
    pub fn new(job: &Job) -> Self {
        Self { reads_hidden: job.limits.hidden_content, ..Self::default() }
    }

    /// Whether a sheet is to be read. Counts those that are not.
    pub fn admits(&mut self, is_hidden: bool) -> bool {
        let is_left_out = is_hidden && !self.reads_hidden;
        self.hidden_sheets += usize::from(is_left_out);
        !is_left_out
    }

    pub fn add(&mut self, name: &str, mut sheet: Sheet) {
        if self.reads_hidden {
            sheet.visibility = Default::default();
        }
        let (name, (grid, cells)) = (tidy::one_line(name), sheet.into_grid());
        let counts = [hidden::counted(cells.columns, "column"), hidden::counted(cells.rows, "row")];
        let counts = counts.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        self.hidden_cells.extend((!counts.is_empty()).then(|| format!("{counts} of the sheet \"{name}\"")));
        self.is_credentials |= credentials::lists_logins(&grid);
        self.writer.sheet(&name, grid, cells);
    }

    pub fn finish(self) -> Extracted {
        let left_out =
            hidden::notice(self.hidden_cells.into_iter().chain(hidden::counted(self.hidden_sheets, "sheet")));
        Extracted { left_out, is_credentials: self.is_credentials, ..self.writer.finish().into() }
    }
}

/// What the cells of an Excel workbook refer to.
#[derive(Default)]
pub struct Shared {
    pub strings: Vec<String>,
    pub epoch: Epoch,
    /// The workbook's own number formats, by id.
    pub codes: HashMap<u32, String>,
    /// Of each cell style.
    formats: Vec<NumberFormat>,
}

impl Shared {
    /// Adds the next cell style, which has the number format of this id.
    pub fn add_style(&mut self, id: u32) {
        let own = self.codes.get(&id).map(|code| NumberFormat::parse(code));
        self.formats.push(own.unwrap_or_else(|| NumberFormat::built_in(id)));
    }

    pub fn string(&self, index: u32) -> Cell {
        self.strings.get(index as usize).map_or(Cell::Empty, |text| Cell::new(text))
    }

    pub fn number(&self, number: f64, style: u32) -> Cell {
        let general = NumberFormat::default();
        let format = self.formats.get(style as usize).unwrap_or(&general);
        Cell::showing(&format.display(number, self.epoch), Some(format.value(number, self.epoch)))
    }

    /// A number in 30 bits, which Excel calls RK: a whole one or the top of a float, and perhaps in hundredths.
    pub fn packed_number(&self, packed: u32, style: u32) -> Cell {
        let is_whole = packed & 2 != 0;
        let number =
            if is_whole { f64::from(packed as i32 >> 2) } else { f64::from_bits(u64::from(packed & !3) << 32) };
        self.number(if packed & 1 != 0 { number / 100.0 } else { number }, style)
    }
}

pub fn boolean(is_true: bool) -> Cell {
    Cell::showing(if is_true { "TRUE" } else { "FALSE" }, Some(Value::Boolean(is_true)))
}

/// What a formula that failed shows.
pub fn error(code: u8) -> Cell {
    Cell::new(match code {
        0 => "#NULL!",
        7 => "#DIV/0!",
        15 => "#VALUE!",
        23 => "#REF!",
        29 => "#NAME?",
        36 => "#NUM!",
        _ => "#N/A",
    })
}
