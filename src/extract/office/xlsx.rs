//! Excel workbooks, located by sheet and row.
//!
//! They are streamed here because anydoc loses row numbers, and builds a tree of each sheet that
//! 100,000 rows overflow.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use regex::Captures;

use super::date_format::Epoch;
use super::package::Package;
use super::seen::docx::script_named;
use super::sheet::{Position, ROWS, Sheet};
use super::workbook::{self, CellFont, Shared, Text, Workbook};
use super::xml::{Attributes, Xml};
use super::{comments, controls, pictures};
use crate::document::Value;
use crate::extract::look::{Font, Paint};
use crate::extract::table::Cell;
use crate::extract::{Job, Reading, Unread, inline};
use crate::text::static_pattern;

/// What a sheet's cells and comments refer to.
#[derive(Default)]
struct Lookups {
    shared: Shared,
    people: HashMap<String, String>,
}

/// Takes in one property of a font.
fn set(font: &mut CellFont, name: &[u8], property: &Attributes) {
    let value = || property.get("val").unwrap_or_default();
    match name {
        b"strike" => font.is_struck = !matches!(value().as_str(), "0" | "false"),
        b"vertAlign" => font.look.script = Some(script_named(&value())),
        b"name" | b"rFont" => font.look.font = Some(Font::named(&value())),
        b"color" => font.look.foreground = Some(paint(property)),
        _ => {}
    }
}

fn paint(colour: &Attributes) -> Paint {
    let own = colour.get("rgb").and_then(|digits| Some(Paint::parse(digits.get(digits.len().checked_sub(6)?..)?)));
    let named = colour.number("theme").map(workbook::themed).or(colour.number("indexed").map(workbook::indexed));
    named.or(own).filter(|_| colour.get("tint").is_none() || colour.is_zero("tint")).unwrap_or(Paint::Unknown)
}

pub fn read(package: &mut Package, main: &str, job: &Job) -> Reading {
    let (links, mut sheets) = (package.relations(main)?, Vec::new());
    let mut lookups = Lookups { people: comments::people(package)?, ..Lookups::default() };
    package.walk(main, |step| match step {
        Xml::Open(b"sheet", sheet) if let Some(link) = sheet.get("id").and_then(|id| links.get(&id)) => {
            let is_hidden = sheet.get("state").is_some_and(|state| state != "visible");
            sheets.extend(sheet.get("name").map(|name| (name, link, is_hidden)));
        }
        Xml::Open(b"workbookPr", it) if it.is_true("date1904") => lookups.shared.epoch = Epoch::From1904,
        _ => {}
    })?;
    if let Some(part) = package.related(&links, "/sharedStrings") {
        lookups.shared.strings = strings(package, &part)?;
    }
    if let Some(part) = package.related(&links, "/styles") {
        styles(package, &part, &mut lookups.shared)?;
    }
    let mut workbook = Workbook::new(job);
    for (name, link, is_hidden) in sheets {
        if workbook.admits(is_hidden) {
            workbook.add(&name, sheet(package, &link.part, &lookups)?);
        }
    }
    Ok(workbook.finish_with_pictures(package, job))
}

/// Gathers the value of a cell or a shared string, without its formula or pronunciation guide.
#[derive(Default)]
struct CellText {
    text: Text,
    in_text: bool,
    in_guide: bool,
}

impl CellText {
    fn follow(&mut self, step: &Xml) {
        let Text { text, runs } = &mut self.text;
        match step {
            Xml::Open(b"t" | b"v", _) => self.in_text = true,
            Xml::Close(b"t" | b"v") => self.in_text = false,
            Xml::Open(b"rPh", _) => self.in_guide = true,
            Xml::Close(b"rPh") => self.in_guide = false,
            Xml::Open(b"rPr", _) => runs.push((text.len(), CellFont::default())),
            Xml::Open(b"r", _) if !runs.is_empty() => runs.push((text.len(), CellFont::default())),
            Xml::Open(name, it) if let Some((_, font)) = runs.last_mut() => set(font, name, it),
            Xml::Text(more) if self.in_text && !self.in_guide => text.push_str(&unescaped(more)),
            _ => {}
        }
    }

    fn take(&mut self) -> Text {
        std::mem::take(&mut self.text)
    }
}

/// Excel writes the characters that XML forbids as `_x000D_`.
fn unescaped(text: &str) -> Cow<'_, str> {
    let character = |found: &Captures| {
        u32::from_str_radix(&found[1], 16).ok().and_then(char::from_u32).map(String::from).unwrap_or_default()
    };
    if text.contains("_x") { static_pattern!("_x([0-9A-Fa-f]{4})_").replace_all(text, character) } else { text.into() }
}

fn strings(package: &mut Package, part: &str) -> Result<Vec<Text>, Unread> {
    let (mut strings, mut value) = (Vec::new(), CellText::default());
    package.walk(part, |step| match step {
        Xml::Close(b"si") => strings.push(value.take()),
        _ => value.follow(&step),
    })?;
    Ok(strings)
}

fn styles(package: &mut Package, part: &str, shared: &mut Shared) -> Result<(), Unread> {
    let (mut fills, mut in_font, mut in_cell_styles) = (Vec::<Option<Paint>>::new(), false, false);
    package.walk(part, |step| match step {
        Xml::Open(b"font", _) => {
            shared.fonts.push(CellFont::default());
            in_font = true;
        }
        Xml::Close(b"font") => in_font = false,
        Xml::Open(name, it) if in_font && let Some(font) = shared.fonts.last_mut() => set(font, name, &it),
        Xml::Open(b"fill", _) => fills.push(Some(Paint::Unknown)),
        Xml::Open(b"patternFill", it) if let Some(fill) = fills.last_mut() => {
            *fill = match it.get("patternType").as_deref() {
                None | Some("none") => None,
                Some("solid") => Some(Paint::BLACK),
                _ => Some(Paint::Unknown),
            }
        }
        Xml::Open(b"fgColor", it) if let Some(Some(fill @ Paint::Rgb(_))) = fills.last_mut() => *fill = paint(&it),
        Xml::Open(b"rgbColor", it) => shared.palette.push(paint(&it)),
        Xml::Open(b"numFmt", format) => shared.codes.extend(format.number("numFmtId").zip(format.get("formatCode"))),
        Xml::Open(b"cellXfs", _) => in_cell_styles = true,
        Xml::Close(b"cellXfs") => in_cell_styles = false,
        Xml::Open(b"xf", style) if in_cell_styles => {
            let [format, font, fill] = ["numFmtId", "fontId", "fillId"].map(|name| style.number(name).unwrap_or(0));
            shared.add_style(format, font, fills.get(fill as usize).copied().flatten());
        }
        _ => {}
    })
}

/// The controls and the pictures that lie over a sheet of an `xlsx` or an `xlsb`.
pub fn add_drawings(package: &mut Package, part: &str, sheet: &mut Sheet) -> Result<(), Unread> {
    let relations = package.relations(part)?;
    for drawing in package.all_related(&relations, "/drawing") {
        let xml = package.bytes(&drawing)?;
        sheet.pictures.extend(pictures::shown_large(package, &drawing, &xml));
    }
    controls::read(package, part, sheet)
}

fn sheet(package: &mut Package, part: &str, lookups: &Lookups) -> Result<Sheet, Unread> {
    let (mut sheet, mut value) = (Sheet::default(), CellText::default());
    let mut at: Position = (0, 0);
    let (mut kind, mut style, relations) = (None, 0, package.relations(part)?);
    let (mut in_saved_views, mut in_formula, mut has_formula) = (false, false, false);
    let mut follow = |step: Xml| match step {
        // A saved view has filters that are not in force.
        Xml::Open(b"customSheetViews", _) => in_saved_views = true,
        Xml::Close(b"customSheetViews") => in_saved_views = false,
        _ if in_saved_views => {}
        Xml::Open(b"sheetPr", it) => sheet.visibility.is_filtered = it.is_true("filterMode"),
        Xml::Open(b"autoFilter", it) => {
            sheet.visibility.filter_range = range(&it).map(|(first, last)| first.0..=last.0)
        }
        Xml::Open(b"filters" | b"customFilters" | b"top10" | b"dynamicFilter" | b"colorFilter" | b"iconFilter", _) => {
            sheet.visibility.apply_filter()
        }
        Xml::Open(b"col", it) if it.is_true("hidden") || it.is_zero("width") => {
            let [first, last] = ["min", "max"].map(|end| it.number(end).unwrap_or(0));
            sheet.visibility.hide_columns(first.saturating_sub(1)..last);
        }
        Xml::Open(b"row", row) => {
            at = (row.number("r").unwrap_or(at.0.saturating_add(1)), 0);
            let (is_hidden, level) = (row.is_true("hidden") || row.is_zero("ht"), row.number("outlineLevel"));
            sheet.visibility.set_rows(at.0..at.0.saturating_add(1), is_hidden, level.unwrap_or(0));
        }
        Xml::Open(b"c", cell) => {
            at = cell.get("r").and_then(|reference| position(&reference)).unwrap_or(at);
            (kind, style, has_formula) = (cell.get("t"), cell.number("s").unwrap_or(0), false);
        }
        Xml::Open(b"f", _) => (in_formula, has_formula) = (true, true),
        Xml::Close(b"f") => in_formula = false,
        Xml::Text(formula) if in_formula => sheet.formula(at, formula),
        Xml::Close(b"c") => {
            let (shared, text) = (&lookups.shared, value.take());
            match (kind.as_deref(), text.text.trim()) {
                (None | Some("n"), "") if has_formula => sheet.uncalculated += 1,
                (Some("s"), index) => {
                    index.parse().into_iter().for_each(|it| shared.put_string(&mut sheet, at, it, style))
                }
                (kind, own) if let Some(cell) = cell(shared, kind, style, own) => {
                    shared.put(&mut sheet, at, cell, style)
                }
                _ => shared.put_text(&mut sheet, at, &text, style),
            }
            at.1 = at.1.saturating_add(1);
        }
        Xml::Open(b"conditionalFormatting" | b"table" | b"picture", it) => {
            let cells = it.get("sqref").or(it.get("ref")).unwrap_or_default();
            let rows = || cells.split([' ', ':']).filter_map(position).map(|(row, _)| row);
            sheet.painted.push(rows().min().unwrap_or(0)..=rows().max().unwrap_or(ROWS));
        }
        Xml::Open(b"hyperlink", link) => {
            if let Some(at) = link.get("ref").and_then(|range| position(range.split(':').next()?))
                && let Some(relation) = link.get("id").and_then(|id| relations.get(&id))
            {
                sheet.amend(at, |text| inline::linked(text, &relation.target));
            }
        }
        Xml::Open(b"mergeCell", it) if let Some((first, last)) = range(&it) => sheet.merge(first, last),
        _ => value.follow(&step),
    };
    for part in package.with_tables(part)? {
        package.walk(&part, &mut follow)?;
    }
    add_drawings(package, part, &mut sheet)?;
    // Each thread is repeated as a note, inside a message for older programs.
    let mut threaded = HashSet::new();
    for part in ["/threadedComment", "/comments"].map(|kind| package.related(&relations, kind)).into_iter().flatten() {
        let mut comments = comments::read(package, &part, &lookups.people)?;
        comments.retain(|comment| !threaded.contains(&comment.key));
        for comments::Comment { key, marked } in comments {
            position(&key).into_iter().for_each(|at| sheet.amend(at, |text| format!("{text}{marked}")));
            threaded.insert(key);
        }
    }
    Ok(sheet)
}

/// Returns `None` for a cell that holds text.
fn cell(shared: &Shared, kind: Option<&str>, style: u32, value: &str) -> Option<Cell> {
    match (kind, value) {
        (Some("b"), flag @ ("0" | "1")) => Some(workbook::boolean(flag == "1")),
        (None | Some("n"), number) => number.parse().ok().map(|number| shared.number(number, style)),
        (Some("d"), date) => Some(Cell::showing(date, date.trim_end_matches('Z').parse().ok().map(Value::Date))),
        _ => None,
    }
}

/// The first and the last cell of the range that an element is about.
fn range(element: &Attributes) -> Option<(Position, Position)> {
    element.get("ref")?.split_once(':').and_then(|(first, last)| position(first).zip(position(last)))
}

/// The position that a reference such as `BC12` names.
pub fn position(reference: &str) -> Option<Position> {
    let (letters, digits) =
        reference.split_at(reference.find(|c: char| !c.is_ascii_uppercase()).filter(|count| (1..=3).contains(count))?);
    let column = letters.bytes().fold(0, |column, letter| column * 26 + u32::from(letter - b'A') + 1);
    Some((digits.parse().ok()?, column - 1))
}
