//! Rows as a file for a spreadsheet, in which text stays text and numbers stay numbers.

use std::io::{self, Cursor, Write};

use serde::Deserialize;
use utoipa::ToSchema;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::error::{Error, Result};
use crate::table::sql::Cell;

/// What Excel holds: rows below the header, columns, UTF-16 units in a cell, and the digits of a number.
const MOST_ROWS: usize = 1_048_575;
const MOST_COLUMNS: usize = 16_384;
const MOST_CELL_UNITS: usize = 32_767;
const MOST_DIGITS: u32 = 15;

const SCHEMAS: &str = "http://schemas.openxmlformats.org";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = SheetFormat)]
pub enum Format {
    Csv,
    Xlsx,
}

impl Format {
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv; charset=utf-8",
            Self::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        }
    }
}

pub struct Sheet {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Option<Cell>>>,
}

impl Sheet {
    /// The bytes of its file.
    pub fn save(&self, format: Format) -> Result<Vec<u8>> {
        let header: Vec<_> = self.columns.iter().map(|name| Some(Cell::Text(name.clone()))).collect();
        let rows = || [&header].into_iter().chain(&self.rows);
        if format == Format::Csv {
            let line = |row: &Vec<Option<Cell>>| {
                row.iter().map(|cell| cell.as_ref().map(csv_field).unwrap_or_default()).collect::<Vec<_>>().join(",")
            };
            // Excel reads UTF-8 only after a byte order mark.
            return Ok(rows().fold("\u{FEFF}".to_owned(), |text, row| text + &line(row) + "\r\n").into_bytes());
        }
        let is_long = |cell: &Cell| matches!(cell, Cell::Text(text) if text.encode_utf16().count() > MOST_CELL_UNITS);
        if self.rows.len() > MOST_ROWS || header.len() > MOST_COLUMNS || rows().flatten().flatten().any(is_long) {
            return Err(Error::invalid(format!(
                "an XLSX file holds {MOST_ROWS} rows, {MOST_COLUMNS} columns and {MOST_CELL_UNITS} characters in a \
                 cell, and this result has more; save it as CSV"
            )));
        }
        xlsx(rows()).map_err(Error::internal)
    }
}

/// Whether a spreadsheet holds it as a number, with none of its digits lost.
fn is_number(cell: &Cell) -> bool {
    match cell {
        Cell::Integer(number) => number.unsigned_abs() < 10_u64.pow(MOST_DIGITS),
        Cell::Real(number) => number.is_finite(),
        Cell::Text(_) => false,
    }
}

/// A spreadsheet runs a field that opens like a formula, even in quotes, so such a text gets an apostrophe.
fn csv_field(cell: &Cell) -> String {
    let text = cell.to_string();
    if is_number(cell) {
        return text;
    }
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(|c| "=+-@＝＋－＠".contains(c));
    format!("\"{}{}\"", if is_formula { "'" } else { "" }, text.replace('"', "\"\""))
}

fn xlsx<'a>(rows: impl Iterator<Item = &'a Vec<Option<Cell>>>) -> io::Result<Vec<u8>> {
    let main = format!("{SCHEMAS}/spreadsheetml/2006/main");
    let relations = format!("{SCHEMAS}/officeDocument/2006/relationships");
    let relation = |kind: &str, target: &str| {
        format!(
            r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships"><Relationship Id="r1" Type="{relations}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    let kind = "application/vnd.openxmlformats-officedocument.spreadsheetml";
    let types = format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/xl/workbook.xml" ContentType="{kind}.sheet.main+xml"/><Override PartName="/xl/worksheets/sheet1.xml" ContentType="{kind}.worksheet+xml"/></Types>"#
    );
    let workbook = format!(
        r#"<workbook xmlns="{main}" xmlns:r="{relations}"><sheets><sheet name="Sheet1" sheetId="1" r:id="r1"/></sheets></workbook>"#
    );
    let mut sheet = format!(r#"<worksheet xmlns="{main}"><sheetData>"#);
    for (cells, row) in rows.zip(1..) {
        sheet += &format!(r#"<row r="{row}">"#);
        for (at, cell) in cells.iter().enumerate().filter_map(|(at, cell)| Some((at, cell.as_ref()?))) {
            let text =
                || format!(r#" t="inlineStr"><is><t xml:space="preserve">{}</t></is>"#, escaped(&cell.to_string()));
            let content = if is_number(cell) { format!("><v>{cell}</v>") } else { text() };
            sheet += &format!(r#"<c r="{}{row}"{content}</c>"#, column_letters(at));
        }
        sheet += "</row>";
    }
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [
        ("[Content_Types].xml", types),
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", workbook),
        ("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/sheet1.xml")),
        ("xl/worksheets/sheet1.xml", sheet + "</sheetData></worksheet>"),
    ] {
        zip.start_file(name, SimpleFileOptions::default())?;
        write!(zip, r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?>{xml}"#)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// A, B, … Z, AA, counted from 0.
fn column_letters(at: usize) -> String {
    let before = (at / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (at % 26) as u8))
}

/// XML has no place for most control characters. The format spells them `_x001B_`, so `_x` has to be spelt too.
fn escaped(text: &str) -> String {
    let mut spelt = String::new();
    for (at, c) in text.char_indices() {
        let is_spelt = (c < ' ' && c != '\t' && c != '\n')
            || matches!(c, '\u{FFFE}' | '\u{FFFF}')
            || (text[at..].starts_with("_x") && text.as_bytes().get(at + 6) == Some(&b'_'));
        if is_spelt { spelt += &format!("_x{:04X}_", u32::from(c)) } else { spelt.push(c) }
    }
    quick_xml::escape::partial_escape(spelt).into_owned()
}
