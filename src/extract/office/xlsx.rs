//! Excel workbooks, located by sheet and row.
//!
//! They are streamed here because anydoc loses row numbers, and builds a tree of each sheet that
//! 100,000 rows overflow.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::date_format::Epoch;
use super::number_format::NumberFormat;
use super::package::{Package, Xml};
use super::sheet::{Position, Sheet};
use crate::document::Content;
use crate::extract::table::Cell;
use crate::extract::writer::Writer;
use crate::extract::{Unread, tidy};

pub const WORKBOOK: &str = "xl/workbook.xml";

struct Link {
    kind: String,
    part: String,
}

/// What a sheet's cells refer to.
struct Shared {
    strings: Vec<String>,
    formats: Vec<NumberFormat>,
    epoch: Epoch,
}

pub fn read(package: &mut Package) -> Result<Content, Unread> {
    let links = links(package)?;
    let (mut sheets, mut epoch) = (Vec::new(), Epoch::From1900);
    package.walk(WORKBOOK, |step| match step {
        Xml::Open(b"sheet", sheet) if sheet.get("state").is_none_or(|state| state == "visible") => {
            sheets.extend(sheet.get("name").zip(sheet.get("id").and_then(|id| links.get(&id))));
        }
        Xml::Open(b"workbookPr", properties) if matches!(properties.get("date1904").as_deref(), Some("1" | "true")) => {
            epoch = Epoch::From1904
        }
        _ => {}
    })?;
    let part = |kind: &str| {
        links.values().find(|link| link.kind.ends_with(kind) && package.has(&link.part)).map(|link| &link.part)
    };
    let (strings_part, styles_part) = (part("/sharedStrings"), part("/styles"));
    let shared = Shared {
        strings: strings_part.map(|part| strings(package, part)).transpose()?.unwrap_or_default(),
        formats: styles_part.map(|part| formats(package, part)).transpose()?.unwrap_or_default(),
        epoch,
    };
    let mut writer = Writer::default();
    for (name, link) in sheets {
        writer.sheet(&name, sheet(package, &link.part, &shared)?.into_grid());
    }
    Ok(writer.finish())
}

fn links(package: &mut Package) -> Result<HashMap<String, Link>, Unread> {
    let mut links = HashMap::new();
    package.walk("xl/_rels/workbook.xml.rels", |step| {
        if let Xml::Open(b"Relationship", link) = step
            && let (Some(id), Some(kind), Some(target)) = (link.get("Id"), link.get("Type"), link.get("Target"))
        {
            let part = target.strip_prefix('/').map_or_else(|| format!("xl/{target}"), str::to_owned);
            links.insert(id, Link { kind, part });
        }
    })?;
    Ok(links)
}

/// Gathers the value of a cell or a shared string, without its formula or pronunciation guide.
#[derive(Default)]
struct Value {
    text: String,
    in_text: bool,
    in_guide: bool,
}

impl Value {
    fn follow(&mut self, step: &Xml) {
        match step {
            Xml::Open(b"t" | b"v", _) => self.in_text = true,
            Xml::Close(b"t" | b"v") => self.in_text = false,
            Xml::Open(b"rPh", _) => self.in_guide = true,
            Xml::Close(b"rPh") => self.in_guide = false,
            Xml::Text(text) if self.in_text && !self.in_guide => self.text.push_str(text),
            _ => {}
        }
    }

    /// Excel writes the characters that XML forbids as `_x000D_`.
    fn take(&mut self) -> String {
        static ESCAPE: LazyLock<Regex> = LazyLock::new(|| tidy::pattern("_x([0-9A-Fa-f]{4})_"));
        let text = std::mem::take(&mut self.text);
        if !text.contains("_x") {
            return text;
        }
        let character = |found: &Captures| {
            u32::from_str_radix(&found[1], 16).ok().and_then(char::from_u32).map(String::from).unwrap_or_default()
        };
        ESCAPE.replace_all(&text, character).into_owned()
    }
}

fn strings(package: &mut Package, part: &str) -> Result<Vec<String>, Unread> {
    let (mut strings, mut value) = (Vec::new(), Value::default());
    package.walk(part, |step| match step {
        Xml::Close(b"si") => strings.push(value.take()),
        _ => value.follow(&step),
    })?;
    Ok(strings)
}

/// The number format of each cell style.
fn formats(package: &mut Package, part: &str) -> Result<Vec<NumberFormat>, Unread> {
    let (mut codes, mut formats, mut in_cell_styles) = (HashMap::new(), Vec::new(), false);
    package.walk(part, |step| match step {
        Xml::Open(b"numFmt", format) => codes.extend(format.number("numFmtId").zip(format.get("formatCode"))),
        Xml::Open(b"cellXfs", _) => in_cell_styles = true,
        Xml::Close(b"cellXfs") => in_cell_styles = false,
        Xml::Open(b"xf", style) if in_cell_styles => {
            let id = style.number("numFmtId").unwrap_or(0);
            formats.push(codes.get(&id).map_or_else(|| NumberFormat::built_in(id), |code| NumberFormat::parse(code)));
        }
        _ => {}
    })?;
    Ok(formats)
}

fn sheet(package: &mut Package, part: &str, shared: &Shared) -> Result<Sheet, Unread> {
    let (mut sheet, mut value) = (Sheet::default(), Value::default());
    let mut at: Position = (0, 0);
    let (mut kind, mut style) = (None, 0);
    package.walk(part, |step| match step {
        Xml::Open(b"row", row) => at = (row.number("r").unwrap_or(at.0.saturating_add(1)), 0),
        Xml::Open(b"c", cell) => {
            at = cell.get("r").and_then(|reference| position(&reference)).unwrap_or(at);
            (kind, style) = (cell.get("t"), cell.number("s").unwrap_or(0));
        }
        Xml::Close(b"c") => {
            sheet.set(at, shared.cell(kind.as_deref(), style, &value.take()));
            at.1 = at.1.saturating_add(1);
        }
        Xml::Open(b"mergeCell", merge) => {
            if let Some((first, last)) = merge.get("ref").as_deref().and_then(|range| range.split_once(':'))
                && let (Some(first), Some(last)) = (position(first), position(last))
            {
                sheet.merge(first, last);
            }
        }
        _ => value.follow(&step),
    })?;
    Ok(sheet)
}

impl Shared {
    fn cell(&self, kind: Option<&str>, style: u32, value: &str) -> Cell {
        match (kind, value.trim()) {
            (Some("s"), index) => index
                .parse()
                .ok()
                .and_then(|index: usize| self.strings.get(index))
                .map_or(Cell::Empty, |text| Cell::new(text)),
            (Some("b"), "0") => Cell::new("FALSE"),
            (Some("b"), "1") => Cell::new("TRUE"),
            (None | Some("n"), number) if let Ok(number) = number.parse() => Cell::new(
                &self.formats.get(style as usize).unwrap_or(&NumberFormat::default()).display(number, self.epoch),
            ),
            _ => Cell::new(value),
        }
    }
}

/// The position that a reference such as `BC12` names.
fn position(reference: &str) -> Option<Position> {
    let (letters, digits) =
        reference.split_at(reference.find(|c: char| !c.is_ascii_uppercase()).filter(|count| (1..=3).contains(count))?);
    let column = letters.bytes().fold(0, |column, letter| column * 26 + u32::from(letter - b'A') + 1);
    Some((digits.parse().ok()?, column - 1))
}
