//! OpenDocument spreadsheets, located by sheet and row. Their cells hold the text as displayed.

use super::package::{Attributes, Package, Xml};
use super::sheet::{COLUMNS, ROWS, Sheet};
use crate::document::Content;
use crate::extract::Unread;
use crate::extract::table::Cell;
use crate::extract::writer::Writer;

pub fn read(package: &mut Package) -> Result<Content, Unread> {
    let mut encrypted = false;
    if package.has("META-INF/manifest.xml") {
        package.walk("META-INF/manifest.xml", |step| encrypted |= matches!(step, Xml::Open(b"encryption-data", _)))?;
    }
    if encrypted {
        return Err(Unread::locked());
    }
    let mut workbook = Workbook::default();
    package.walk("content.xml", |step| workbook.follow(step))?;
    Ok(workbook.writer.finish())
}

#[derive(Default)]
struct Workbook {
    writer: Writer,
    name: String,
    sheet: Sheet,
    /// The rows and columns that the open cell stands for: equal neighbours are written once.
    rows: std::ops::Range<u32>,
    columns: std::ops::Range<u32>,
    text: String,
    in_comment: bool,
}

impl Workbook {
    fn follow(&mut self, step: Xml) {
        let following = |end: u32, element: &Attributes, count: &str, bound: u32| {
            end..end.saturating_add(element.number(count).unwrap_or(1)).min(bound)
        };
        match step {
            Xml::Open(b"table", table) => (self.name, self.rows) = (table.get("name").unwrap_or_default(), 1..1),
            Xml::Close(b"table") => self.writer.sheet(&self.name, std::mem::take(&mut self.sheet).into_grid()),
            Xml::Open(b"table-row", row) => {
                (self.rows, self.columns) = (following(self.rows.end, &row, "number-rows-repeated", ROWS + 1), 0..0)
            }
            Xml::Open(b"table-cell" | b"covered-table-cell", cell) => {
                self.columns = following(self.columns.end, &cell, "number-columns-repeated", COLUMNS);
                self.text.clear();
                let last =
                    |first: u32, span: &str| first.saturating_add(cell.number(span).unwrap_or(1).saturating_sub(1));
                let first = (self.rows.start, self.columns.start);
                let last = (last(first.0, "number-rows-spanned"), last(first.1, "number-columns-spanned"));
                if last != first {
                    self.sheet.merge(first, last);
                }
            }
            Xml::Close(b"table-cell") => self.end_cell(),
            Xml::Open(b"annotation", _) => self.in_comment = true,
            Xml::Close(b"annotation") => self.in_comment = false,
            Xml::Open(b"p" | b"s" | b"tab" | b"line-break", _) => self.text.push(' '),
            Xml::Text(text) if !self.in_comment => self.text.push_str(text),
            _ => {}
        }
    }

    fn end_cell(&mut self) {
        let cell = Cell::new(&self.text);
        if cell != Cell::Empty {
            for row in self.rows.clone() {
                self.columns.clone().for_each(|column| self.sheet.set((row, column), cell.clone()));
            }
        }
    }
}
