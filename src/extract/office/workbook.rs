//! What the readers of all sheet formats share: the values of cells, and the document that the sheets make.

use std::collections::HashMap;

use super::date_format::Epoch;
use super::number_format::NumberFormat;
use super::package::Package;
use super::pictures::Pictures;
use super::sheet::{Position, Sheet};
use crate::document::{Place, Value};
use crate::extract::hidden::{self, Removed};
use crate::extract::look::{Font, Look, Paint};
use crate::extract::table::Cell;
use crate::extract::writer::{Block, Writer};
use crate::extract::{Extracted, Job, credentials, inline, tidy};
use crate::text::script::Script;

#[derive(Default)]
pub struct Workbook {
    writer: Writer,
    pub removed: Removed,
    hidden_sheets: usize,
    /// What was left out of each of the other sheets, in words.
    hidden_cells: Vec<String>,
    is_credentials: bool,
    uncalculated: usize,
    /// The parts of the pictures on each sheet, with its name.
    pictures: Vec<(String, Vec<String>)>,
}

impl Workbook {
    pub fn new(job: &Job) -> Self {
        Self { removed: Removed::new(job), ..Self::default() }
    }

    /// Whether a sheet is to be read. Counts those that are not.
    pub fn admits(&mut self, is_hidden: bool) -> bool {
        let is_left_out = is_hidden && !self.removed.keeps_all;
        self.hidden_sheets += usize::from(is_left_out);
        !is_left_out
    }

    pub fn add(&mut self, name: &str, mut sheet: Sheet) {
        if self.removed.keeps_all {
            sheet.visibility = Default::default();
        } else {
            self.removed.has_text |= sheet.drop_invisible();
        }
        self.uncalculated += sheet.uncalculated;
        self.pictures.push((name.to_owned(), std::mem::take(&mut sheet.pictures)));
        let (name, (grid, cells)) = (tidy::one_line(name), sheet.into_grid());
        let counts = [hidden::counted(cells.columns, "column"), hidden::counted(cells.rows, "row")];
        let counts = counts.into_iter().flatten().collect::<Vec<_>>().join(" and ");
        self.hidden_cells.extend((!counts.is_empty()).then(|| format!("{counts} of the sheet \"{name}\"")));
        self.is_credentials |= credentials::lists_logins(&grid);
        self.writer.sheet(&name, grid, cells);
    }

    /// The text of the pictures comes last, under the names of their sheets.
    pub fn finish_with_pictures(mut self, package: &mut Package, job: &Job) -> Extracted {
        let mut pictures = Pictures::new(job);
        for (name, parts) in std::mem::take(&mut self.pictures) {
            let own = parts.iter().map(|part| package.bytes(part).unwrap_or_default());
            self.write_pictures(&mut pictures, name, own, true);
        }
        self.finish(pictures)
    }

    /// For pictures whose sheets are not known. They are left out with a hidden sheet, since they may be on it.
    pub fn finish_with_loose_pictures<'a>(mut self, all: impl Iterator<Item = &'a [u8]>, job: &Job) -> Extracted {
        let (mut pictures, are_shown) = (Pictures::new(job), self.hidden_sheets == 0);
        self.write_pictures(&mut pictures, "Pictures".to_owned(), all.filter(|_| are_shown), false);
        self.finish(pictures)
    }

    fn write_pictures(
        &mut self,
        pictures: &mut Pictures,
        heading: String,
        all: impl Iterator<Item: AsRef<[u8]>>,
        is_large: bool,
    ) {
        let mut own = Writer::default();
        all.for_each(|bytes| pictures.write(&mut own, bytes.as_ref(), is_large, None));
        let text = own.finish().text;
        if !text.is_empty() {
            self.writer.locate(Place::Picture(None));
            self.writer.write([Block::Heading { level: 1, text: heading }]);
            self.writer.markdown(&text);
        }
    }

    fn finish(self, pictures: Pictures) -> Extracted {
        let mut warnings = pictures.warnings();
        warnings.extend(hidden::counted(self.uncalculated, "formula").map(|formulas| {
            format!("not read: {formulas} with no saved result; open the file in a spreadsheet program and save it")
        }));
        let things = self.hidden_cells.into_iter().chain(hidden::counted(self.hidden_sheets, "sheet"));
        let left_out = hidden::notice(things.chain(self.removed.things()));
        Extracted { warnings, left_out, is_credentials: self.is_credentials, ..self.writer.finish().into() }
    }
}

/// How the text of a cell, or a run of it, is formatted.
#[derive(Debug, Clone, Copy, Default)]
pub struct CellFont {
    pub look: Look,
    pub is_struck: bool,
}

/// What a cell says. Text before the first run is in the cell's own font.
#[derive(Default)]
pub struct Text {
    pub text: String,
    /// Where each begins, in bytes and in order.
    pub runs: Vec<(usize, CellFont)>,
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        Self { text, runs: Vec::new() }
    }
}

/// What the cells of an Excel workbook refer to.
#[derive(Default)]
pub struct Shared {
    pub strings: Vec<Text>,
    pub epoch: Epoch,
    /// The workbook's own number formats, by id.
    pub codes: HashMap<u32, String>,
    pub fonts: Vec<CellFont>,
    /// The colours by number, if the workbook has its own.
    pub palette: Vec<Paint>,
    /// The number format and the font of each cell style. The font's background is the cell's fill.
    styles: Vec<(NumberFormat, CellFont)>,
}

impl Shared {
    /// Adds the next cell style, which has the number format of this id and the font of this number.
    pub fn add_style(&mut self, id: u32, font: u32, fill: Option<Paint>) {
        let own = self.codes.get(&id).map(|code| NumberFormat::parse(code));
        let mut font = self.fonts.get(font as usize).copied().unwrap_or_default();
        font.look.background = fill;
        self.styles.push((own.unwrap_or_else(|| NumberFormat::built_in(id)), font));
    }

    /// A text of the binary formats, whose `runs` each give a place in UTF-16 units and the number of a font.
    pub fn rich_text(&self, text: String, runs: impl Iterator<Item = (u16, u16)>) -> Text {
        let (mut rest, mut units, mut placed) = (text.chars(), 0, Vec::new());
        for (start, font) in runs {
            while let Some(c) = (units < usize::from(start)).then(|| rest.next()).flatten() {
                units += c.len_utf16();
            }
            placed.push((
                text.len() - rest.as_str().len(),
                self.fonts.get(usize::from(font)).copied().unwrap_or_default(),
            ));
        }
        Text { runs: placed, text }
    }

    /// A workbook whose palette has other colours in the places of black and white is taken to show all its text.
    fn is_invisible(&self, look: Look) -> bool {
        look.is_invisible() && self.palette.get(8..10).is_none_or(|own| own == [Paint::BLACK, Paint::WHITE])
    }

    fn font(&self, style: u32) -> CellFont {
        self.styles.get(style as usize).map(|(_, font)| *font).unwrap_or_default()
    }

    pub fn put_string(&self, sheet: &mut Sheet, at: Position, index: u32, style: u32) {
        self.strings.get(index as usize).into_iter().for_each(|text| self.put_text(sheet, at, text, style));
    }

    pub fn put_text(&self, sheet: &mut Sheet, at: Position, Text { text, runs }: &Text, style: u32) {
        let (own, mut has_invisible) = (self.font(style), false);
        let mut written = |is_whole: bool| {
            let (mut line, ends) = (String::new(), runs.iter().map(|(start, _)| *start).chain([text.len()]));
            for (&(start, font), end) in [(0, own)].iter().chain(runs).zip(ends) {
                let (run, look) = (&text[start..end], Look { background: own.look.background, ..font.look });
                let is_invisible = self.is_invisible(look) && !run.trim().is_empty();
                has_invisible |= is_invisible;
                inline::append(
                    &mut line,
                    &look.shown(if is_invisible && !is_whole { " " } else { run }),
                    font.is_struck,
                );
            }
            (Cell::new(&line), has_invisible)
        };
        let (whole, has_invisible) = written(true);
        sheet.set(at, whole);
        sheet.invisible.extend(has_invisible.then(|| (at, written(false).0)));
    }

    /// Sets a cell that holds no text of its own, such as a number.
    pub fn put(&self, sheet: &mut Sheet, at: Position, cell: Cell, style: u32) {
        let CellFont { look, is_struck } = self.font(style);
        sheet.invisible.extend((self.is_invisible(look) && cell != Cell::Empty).then_some((at, Cell::Empty)));
        sheet.set(at, cell.text().filter(|_| is_struck).map(|text| Cell::new(&inline::struck(text))).unwrap_or(cell));
    }

    pub fn number(&self, number: f64, style: u32) -> Cell {
        let general = NumberFormat::default();
        let format = self.styles.get(style as usize).map_or(&general, |(format, _)| format);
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

/// Returns a colour of the default palette. Only black and white are known.
pub fn indexed(index: u32) -> Paint {
    match index {
        0 | 8 => Paint::BLACK,
        1 | 9 => Paint::WHITE,
        _ => Paint::Unknown,
    }
}

/// Returns a colour of the workbook's theme. The first two are those of its background and its text.
pub fn themed(index: u32) -> Paint {
    [Paint::WHITE, Paint::BLACK].get(index as usize).copied().unwrap_or(Paint::Unknown)
}

/// Makes a font from the fields that the two binary formats share.
pub fn binary_font(flags: u16, script: u16, foreground: Paint, name: &str) -> CellFont {
    let script = [Script::Baseline, Script::Raised, Script::Lowered].get(usize::from(script)).copied();
    CellFont {
        look: Look { script, font: Some(Font::named(name)), foreground: Some(foreground), ..Look::default() },
        is_struck: flags & 8 != 0,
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
