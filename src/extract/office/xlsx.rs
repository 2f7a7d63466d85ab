//! Excel workbooks, located by sheet and row.
//!
//! They are streamed here because anydoc loses row numbers, and builds a tree of each sheet that
//! 100,000 rows overflow.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::comments;
use super::date_format::Epoch;
use super::package::Package;
use super::sheet::{Position, Sheet};
use super::workbook::{self, Shared, Workbook};
use super::xml::{Attributes, Xml};
use crate::document::Value;
use crate::extract::table::Cell;
use crate::extract::{Job, Reading, Unread, inline, tidy};

/// What a sheet's cells and comments refer to.
#[derive(Default)]
struct Lookups {
    shared: Shared,
    /// For each cell style, whether it strikes out.
    struck_styles: Vec<bool>,
    people: HashMap<String, String>,
}

/// Whether a `strike` element turns striking on.
fn strikes(strike: &Attributes) -> bool {
    !matches!(strike.get("val").as_deref(), Some("0" | "false"))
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
        styles(package, &part, &mut lookups)?;
    }
    let mut workbook = Workbook::new(job);
    for (name, link, is_hidden) in sheets {
        if workbook.admits(is_hidden) {
            workbook.add(&name, sheet(package, &link.part, &lookups)?);
        }
    }
    Ok(workbook.finish())
}

/// Gathers the value of a cell or a shared string, without its formula or pronunciation guide.
#[derive(Default)]
struct CellText {
    text: String,
    in_text: bool,
    in_guide: bool,
    is_struck: bool,
}

impl CellText {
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
    let (mut strings, mut value) = (Vec::new(), CellText::default());
    package.walk(part, |step| match step {
        Xml::Close(b"si") => strings.push(value.take()),
        _ => value.follow(&step),
    })?;
    Ok(strings)
}

fn styles(
    package: &mut Package,
    part: &str,
    Lookups { shared, struck_styles, .. }: &mut Lookups,
) -> Result<(), Unread> {
    let (mut struck_fonts, mut in_cell_styles) = (Vec::new(), false);
    package.walk(part, |step| match step {
        Xml::Open(b"font", _) => struck_fonts.push(false),
        Xml::Open(b"strike", strike) if let Some(font) = struck_fonts.last_mut() => *font = strikes(&strike),
        Xml::Open(b"numFmt", format) => shared.codes.extend(format.number("numFmtId").zip(format.get("formatCode"))),
        Xml::Open(b"cellXfs", _) => in_cell_styles = true,
        Xml::Close(b"cellXfs") => in_cell_styles = false,
        Xml::Open(b"xf", style) if in_cell_styles => {
            shared.add_style(style.number("numFmtId").unwrap_or(0));
            struck_styles.push(struck_fonts.get(style.number("fontId").unwrap_or(0) as usize) == Some(&true));
        }
        _ => {}
    })
}

fn sheet(package: &mut Package, part: &str, lookups: &Lookups) -> Result<Sheet, Unread> {
    let (mut sheet, mut value) = (Sheet::default(), CellText::default());
    let mut at: Position = (0, 0);
    let (mut kind, mut style, relations) = (None, 0, package.relations(part)?);
    let mut in_saved_views = false;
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
            (kind, style) = (cell.get("t"), cell.number("s").unwrap_or(0));
        }
        Xml::Close(b"c") => {
            sheet.set(at, cell(&lookups.shared, kind.as_deref(), style, &value.take()));
            // Text of several runs has its own fonts.
            if lookups.struck_styles.get(style as usize) == Some(&true) {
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
        Xml::Open(b"mergeCell", it) if let Some((first, last)) = range(&it) => sheet.merge(first, last),
        _ => value.follow(&step),
    };
    for part in package.with_tables(part)? {
        package.walk(&part, &mut follow)?;
    }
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

fn cell(shared: &Shared, kind: Option<&str>, style: u32, value: &str) -> Cell {
    match (kind, value.trim()) {
        (Some("s"), index) => index.parse().map_or(Cell::Empty, |index| shared.string(index)),
        (Some("b"), flag @ ("0" | "1")) => workbook::boolean(flag == "1"),
        (None | Some("n"), number) if let Ok(number) = number.parse() => shared.number(number, style),
        (Some("d"), date) => Cell::showing(date, date.trim_end_matches('Z').parse().ok().map(Value::Date)),
        _ => Cell::new(value),
    }
}

/// The first and the last cell of the range that an element is about.
fn range(element: &Attributes) -> Option<(Position, Position)> {
    element.get("ref")?.split_once(':').and_then(|(first, last)| position(first).zip(position(last)))
}

/// The position that a reference such as `BC12` names.
fn position(reference: &str) -> Option<Position> {
    let (letters, digits) =
        reference.split_at(reference.find(|c: char| !c.is_ascii_uppercase()).filter(|count| (1..=3).contains(count))?);
    let column = letters.bytes().fold(0, |column, letter| column * 26 + u32::from(letter - b'A') + 1);
    Some((digits.parse().ok()?, column - 1))
}
