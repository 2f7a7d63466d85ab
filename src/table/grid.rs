//! Finds the tables of a Markdown text, as cells of plain text.
//!
//! It goes by lines, since a Markdown parser takes most of a second over a long sheet.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{Event, Parser};

use crate::document::TRAIL_SEPARATOR;
use crate::markdown::{self, as_seen};

/// A longer paragraph above a table is no caption of it.
const CAPTION_CHARS: usize = 120;
/// So many lines at most, such as a page's number, stand between the parts of one table.
const LINES_BETWEEN_PARTS: usize = 2;

pub struct Grid<'a> {
    pub title: String,
    pub labels: Vec<Cow<'a, str>>,
    pub header: Range<usize>,
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub range: Range<usize>,
    pub cells: Vec<Cow<'a, str>>,
}

impl Row<'_> {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }
}

pub fn all(text: &str) -> Vec<Grid<'_>> {
    let mut lines = placed_lines(text).peekable();
    let (mut grids, mut heading, mut above, mut is_code) = (Vec::<Grid>::new(), "", Vec::new(), false);
    let mut is_in_same_section = false;
    while let Some((range, line)) = lines.next() {
        if line.starts_with("```") || line.starts_with("~~~") {
            is_code = !is_code;
        } else if is_code || line.is_empty() {
        } else if let Some((rule, _)) = lines.next_if(|(_, next)| line.contains('|') && is_rule(next)) {
            let labels = cells(line);
            let rows = std::iter::from_fn(|| lines.next_if(|(_, line)| line.contains('|')));
            let rows = rows.map(|(range, line)| Row { range, cells: cells(line) });
            // A printed table repeats its header on each page.
            let rows =
                rows.filter(|row| row.cells != labels && row.cells.iter().any(|cell| !cell.is_empty())).collect();
            let goes_on = is_in_same_section && above.len() <= LINES_BETWEEN_PARTS && above.iter().all(is_page_mark);
            match grids.last_mut().filter(|last| goes_on && last.labels == labels) {
                Some(last) => last.rows.extend(rows),
                None => {
                    let captions = above.iter().rev().take(2).rev().filter(|it| it.chars().count() <= CAPTION_CHARS);
                    let title = [&heading].into_iter().chain(captions).copied().filter(|it| !it.is_empty());
                    let title = title.collect::<Vec<_>>().join(TRAIL_SEPARATOR);
                    grids.push(Grid { title, labels, header: range.start..rule.end, rows });
                }
            }
            (above, is_in_same_section) = (Vec::new(), true);
        } else if line.starts_with('#') {
            (heading, above, is_in_same_section) = (line.trim_matches(['#', ' ']), Vec::new(), false);
        } else {
            above.push(line);
        }
    }
    grids
}

/// Each line without its margin, and where it stands.
pub fn placed_lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    text.split_inclusive('\n').scan(0, |start, line| {
        let range = *start..*start + line.trim_end().len();
        *start += line.len();
        Some((range, line.trim_start_matches(['>', ' ', '\t']).trim_end()))
    })
}

/// "Page 2 of 5" or "- 3 -", and not "2024" or "Week 1", which name another table.
fn is_page_mark(line: &&str) -> bool {
    let words = line.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let longest_number = line.split(|c: char| !c.is_ascii_digit()).map(str::len).max().unwrap_or(0);
    (1..=3).contains(&longest_number) && ["", "p", "page", "of", "pageof", "第页", "第页共页"].contains(&words.as_str())
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.bytes().all(|byte| b"|-: \t".contains(&byte))
}

fn cells(line: &str) -> Vec<Cow<'_, str>> {
    markdown::cells(line).map(plain).collect()
}

/// Without emphasis, code marks, escapes, link addresses and struck words.
fn plain(cell: &str) -> Cow<'_, str> {
    match as_seen(cell) {
        Cow::Borrowed(_) => without_marks(cell),
        Cow::Owned(seen) => without_marks(seen.trim()).into_owned().into(),
    }
}

fn without_marks(cell: &str) -> Cow<'_, str> {
    if !(cell.contains("**") || cell.contains('`') || cell.starts_with(['*', '_']) && cell.ends_with(['*', '_'])) {
        return if cell.contains("\\|") { cell.replace("\\|", "|").into() } else { cell.into() };
    }
    let words = Parser::new(cell).filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        _ => None,
    });
    words.collect::<String>().into()
}
