//! OpenDocument spreadsheets, located by sheet and row. Their cells hold the text as displayed.

use std::collections::HashSet;

use jiff::SignedDuration;

use super::date_format::DAY;
use super::package::Package;
use super::pictures;
use super::seen::open_document::Styles;
use super::sheet::{COLUMNS, ROWS, Sheet};
use super::workbook::Workbook;
use super::xml::{Attributes, Xml};
use crate::document::Value;
use crate::extract::look::Look;
use crate::extract::table::Cell;
use crate::extract::{Job, Reading, inline};

pub fn read(package: &mut Package, job: &Job) -> Reading {
    let mut reader = Reader { workbook: Workbook::new(job), styles: Styles::of(package)?, ..Reader::default() };
    package.walk("content.xml", |step| reader.follow(step))?;
    Ok(reader.workbook.finish_with_pictures(package, job))
}

#[derive(Default)]
struct Reader {
    workbook: Workbook,
    styles: Styles,
    is_hidden: bool,
    /// How many groups of rows are open.
    outline_level: u32,
    name: String,
    sheet: Sheet,
    /// The rows and columns that the open cell stands for: equal neighbours are written once.
    rows: std::ops::Range<u32>,
    columns: std::ops::Range<u32>,
    text: String,
    value: Option<Value>,
    /// The text and the author of the comment being read.
    comment: Option<(String, String)>,
    comments: String,
    /// The name of the element whose text comes next.
    element: Vec<u8>,
    /// The open link's address, and where its words begin.
    link: Option<(String, usize)>,
    /// The style being defined, and those that strike out.
    style: String,
    struck_styles: HashSet<String>,
    /// For each open element, how its text is set, and whether that is struck out.
    open: Vec<(Look, bool)>,
    /// For the cells that name no style: where each run of columns ends, and its style.
    column_styles: Vec<(u32, Option<String>)>,
    /// Whether the open frame is large enough for its picture to be read.
    is_frame_large: bool,
}

impl Reader {
    fn follow(&mut self, step: Xml) {
        let following = |end: u32, element: &Attributes, count: &str, bound: u32| {
            end..end.saturating_add(element.number(count).unwrap_or(1)).min(bound)
        };
        self.styles.follow(&step);
        match &step {
            Xml::Open(name, it) => {
                let of_column = || self.column_styles.iter().find(|(end, _)| self.columns.end < *end)?.1.clone();
                let style = it.get("style-name").or_else(|| (*name == b"table-cell").then(of_column).flatten());
                let (outer, is_in_struck) = self.open.last().copied().unwrap_or_default();
                let is_struck = is_in_struck || style.as_ref().is_some_and(|style| self.struck_styles.contains(style));
                self.open.push((self.styles.look(name, style).within(outer), is_struck));
                self.element = name.to_vec();
            }
            Xml::Close(_) => drop(self.open.pop()),
            Xml::Text(_) => {}
        }
        match step {
            Xml::Open(b"style", style) => self.style = style.get("name").unwrap_or_default(),
            Xml::Open(b"text-properties", it) if it.get("text-line-through-style").is_some_and(|it| it != "none") => {
                self.struck_styles.insert(self.style.clone());
            }
            Xml::Open(b"table", table) => {
                (self.name, self.rows, self.columns) = (table.get("name").unwrap_or_default(), 1..1, 0..0);
                self.column_styles.clear();
                self.is_hidden = self.styles.hides("table", &table) == Some(true);
            }
            Xml::Close(b"table") => {
                let sheet = std::mem::take(&mut self.sheet);
                if self.workbook.admits(self.is_hidden) {
                    self.workbook.add(&self.name, sheet);
                }
            }
            Xml::Open(b"table-column", column) => {
                self.columns = following(self.columns.end, &column, "number-columns-repeated", COLUMNS);
                self.column_styles.push((self.columns.end, column.get("default-cell-style-name")));
                if self.hides("table-column", &column) {
                    self.sheet.visibility.hide_columns(self.columns.clone());
                }
            }
            Xml::Open(b"table-row-group", _) => self.outline_level += 1,
            Xml::Close(b"table-row-group") => self.outline_level -= 1,
            Xml::Open(b"table-row", row) => {
                (self.rows, self.columns) = (following(self.rows.end, &row, "number-rows-repeated", ROWS + 1), 0..0);
                let is_hidden = self.hides("table-row", &row);
                self.sheet.visibility.set_rows(self.rows.clone(), is_hidden, self.outline_level);
            }
            Xml::Open(b"table-cell" | b"covered-table-cell", cell) => {
                self.columns = following(self.columns.end, &cell, "number-columns-repeated", COLUMNS);
                (self.text, self.value) = (String::new(), value(&cell));
                self.sheet.formula((self.rows.start, self.columns.start), &cell.get("formula").unwrap_or_default());
                let last =
                    |first: u32, span: &str| first.saturating_add(cell.number(span).unwrap_or(1).saturating_sub(1));
                let first = (self.rows.start, self.columns.start);
                let last = (last(first.0, "number-rows-spanned"), last(first.1, "number-columns-spanned"));
                if last != first {
                    self.sheet.merge(first, last);
                }
            }
            Xml::Close(b"table-cell") => self.end_cell(),
            Xml::Open(b"control", it) if let Some(shown) = self.styles.control(&it) => {
                inline::append(&mut self.text, &shown, false)
            }
            Xml::Open(b"frame", it) => {
                self.is_frame_large = pictures::size_of(&it, ["width", "height"]).is_none_or(pictures::is_large)
            }
            Xml::Open(b"image", it) if std::mem::take(&mut self.is_frame_large) => {
                self.sheet.pictures.extend(it.get("href"))
            }
            Xml::Open(b"annotation", _) => self.comment = Some(Default::default()),
            Xml::Close(b"annotation") => {
                self.comments.extend(self.comment.take().map(|(text, author)| inline::comment(Some(&author), &text)));
            }
            Xml::Open(b"a", link) => self.link = link.get("href").map(|url| (url, self.text.len())),
            Xml::Close(b"a") => {
                if let Some((url, start)) = self.link.take().filter(|(_, start)| self.text.is_char_boundary(*start)) {
                    let words = self.text.split_off(start);
                    self.text.push_str(&inline::linked(&words, &url));
                }
            }
            Xml::Open(b"p" | b"s" | b"tab" | b"line-break", _) => self.add(" "),
            Xml::Text(text) => self.add(text),
            _ => {}
        }
    }

    /// Whether the author hid a row or a column. One that a filter hides has the visibility `filter`.
    fn hides(&self, family: &str, element: &Attributes) -> bool {
        element.get("visibility").as_deref() == Some("collapse") || self.styles.hides(family, element) == Some(true)
    }

    fn add(&mut self, text: &str) {
        let (look, is_struck) = self.open.last().copied().unwrap_or_default();
        match (&mut self.comment, &self.element[..]) {
            (None, _) if self.workbook.removed.leaves_out(look.is_invisible(), text) => self.text.push(' '),
            (None, _) => inline::append(&mut self.text, &look.shown(text), is_struck),
            (Some((_, author)), b"creator") => author.push_str(text),
            (Some(_), b"date" | b"date-string" | b"creator-initials") => {}
            (Some((said, _)), _) => said.push_str(text),
        }
    }

    fn end_cell(&mut self) {
        let cell = Cell::showing(&(self.text.clone() + &std::mem::take(&mut self.comments)), self.value.take());
        if cell != Cell::Empty {
            for row in self.rows.clone() {
                self.columns.clone().for_each(|column| self.sheet.set((row, column), cell.clone()));
            }
        }
    }
}

/// A time of day or a duration is a count of days, as in Excel.
fn value(cell: &Attributes) -> Option<Value> {
    let days = |time: SignedDuration| time.as_secs_f64() / DAY as f64;
    match cell.get("value-type")?.as_str() {
        "float" | "percentage" | "currency" => cell.get("value")?.parse().ok().map(Value::Number),
        "date" => cell.get("date-value")?.parse().ok().map(Value::Date),
        "time" => cell.get("time-value")?.parse().ok().map(days).map(Value::Number),
        "boolean" => Some(Value::Boolean(cell.is_true("boolean-value"))),
        _ => None,
    }
}
