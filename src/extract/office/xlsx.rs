//! Excel workbooks, located by sheet and row.
//!
//! They are streamed here because anydoc loses row numbers, and builds a tree of each sheet that
//! 100,000 rows overflow.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::comments;
use super::date_format::Epoch;
use super::number_format::NumberFormat;
use super::package::{Attributes, Package, Xml};
use super::sheet::{Position, Sheet};
use crate::document::Content;
use crate::extract::table::Cell;
use crate::extract::writer::Writer;
use crate::extract::{Unread, inline, tidy};

pub const WORKBOOK: &str = "xl/workbook.xml";

/// What a sheet's cells refer to.
struct Shared {
    strings: Vec<String>,
    styles: Vec<Style>,
    people: HashMap<String, String>,
    epoch: Epoch,
}

#[derive(Default)]
struct Style {
    format: NumberFormat,
    is_struck: bool,
}

/// Whether a `strike` element turns striking on.
fn strikes(strike: &Attributes) -> bool {
    !matches!(strike.get("val").as_deref(), Some("0" | "false"))
}

pub fn read(package: &mut Package) -> Result<Content, Unread> {
    let links = package.relations(WORKBOOK)?;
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
    let (strings_part, styles_part) = (package.related(&links, "/sharedStrings"), package.related(&links, "/styles"));
    let shared = Shared {
        strings: strings_part.map(|part| strings(package, &part)).transpose()?.unwrap_or_default(),
        styles: styles_part.map(|part| styles(package, &part)).transpose()?.unwrap_or_default(),
        people: comments::people(package)?,
        epoch,
    };
    let mut writer = Writer::default();
    for (name, link) in sheets {
        writer.sheet(&name, sheet(package, &link.part, &shared)?.into_grid());
    }
    Ok(writer.finish())
}

/// Gathers the value of a cell or a shared string, without its formula or pronunciation guide.
#[derive(Default)]
struct Value {
    text: String,
    in_text: bool,
    in_guide: bool,
    is_struck: bool,
}

impl Value {
    fn follow(&mut self, step: &Xml) {
        match step {
            Xml::Open(b"t" | b"v", _) => self.in_text = true,
            Xml::Close(b"t" | b"v") => self.in_text = false,
            Xml::Open(b"rPh", _) => self.in_guide = true,
            Xml::Close(b"rPh") => self.in_guide = false,
            Xml::Open(b"strike", strike) => self.is_struck = strikes(strike),
            Xml::Close(b"r") => self.is_struck = false,
            Xml::Text(text) if self.in_text && !self.in_guide => inline::append(&mut self.text, text, self.is_struck),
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

fn styles(package: &mut Package, part: &str) -> Result<Vec<Style>, Unread> {
    let (mut codes, mut styles, mut in_cell_styles) = (HashMap::new(), Vec::new(), false);
    let mut struck_fonts = Vec::new();
    package.walk(part, |step| match step {
        Xml::Open(b"font", _) => struck_fonts.push(false),
        Xml::Open(b"strike", strike) if let Some(font) = struck_fonts.last_mut() => *font = strikes(&strike),
        Xml::Open(b"numFmt", format) => codes.extend(format.number("numFmtId").zip(format.get("formatCode"))),
        Xml::Open(b"cellXfs", _) => in_cell_styles = true,
        Xml::Close(b"cellXfs") => in_cell_styles = false,
        Xml::Open(b"xf", style) if in_cell_styles => {
            let id = style.number("numFmtId").unwrap_or(0);
            styles.push(Style {
                format: codes.get(&id).map_or_else(|| NumberFormat::built_in(id), |code| NumberFormat::parse(code)),
                is_struck: struck_fonts.get(style.number("fontId").unwrap_or(0) as usize) == Some(&true),
            });
        }
        _ => {}
    })?;
    Ok(styles)
}

fn sheet(package: &mut Package, part: &str, shared: &Shared) -> Result<Sheet, Unread> {
    let (mut sheet, mut value) = (Sheet::default(), Value::default());
    let mut at: Position = (0, 0);
    let (mut kind, mut style, relations) = (None, 0, package.relations(part)?);
    package.walk(part, |step| match step {
        Xml::Open(b"row", row) => at = (row.number("r").unwrap_or(at.0.saturating_add(1)), 0),
        Xml::Open(b"c", cell) => {
            at = cell.get("r").and_then(|reference| position(&reference)).unwrap_or(at);
            (kind, style) = (cell.get("t"), cell.number("s").unwrap_or(0));
        }
        Xml::Close(b"c") => {
            sheet.set(at, shared.cell(kind.as_deref(), style, &value.take()));
            // Text of several runs has its own fonts.
            if shared.styles.get(style as usize).is_some_and(|style| style.is_struck) {
                sheet.amend(at, |text| if text.contains("~~") { text.to_owned() } else { inline::struck(text) });
            }
            at.1 = at.1.saturating_add(1);
        }
        Xml::Open(b"hyperlink", link) => {
            if let Some(at) = link.get("ref").and_then(|range| position(range.split(':').next()?))
                && let Some(relation) = link.get("id").and_then(|id| relations.get(&id))
            {
                sheet.amend(at, |text| inline::linked(text, &relation.target));
            }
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
    // Each thread is repeated as a note, inside a message for older programs.
    let mut threaded = HashSet::new();
    for part in ["/threadedComment", "/comments"].map(|kind| package.related(&relations, kind)).into_iter().flatten() {
        let mut comments = comments::read(package, &part, &shared.people)?;
        comments.retain(|comment| !threaded.contains(&comment.key));
        for comments::Comment { key, marked } in comments {
            position(&key).into_iter().for_each(|at| sheet.amend(at, |text| format!("{text}{marked}")));
            threaded.insert(key);
        }
    }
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
                &self.styles.get(style as usize).unwrap_or(&Style::default()).format.display(number, self.epoch),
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
