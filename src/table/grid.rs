//! A document's tables as cells of plain text, with the parts of a printed one joined.

use std::borrow::Cow;
use std::ops::Range;

use crate::document::{self, Block, Content, Kind, TRAIL_SEPARATOR};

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

pub fn all(Content { text, blocks, .. }: &Content) -> Vec<Grid<'_>> {
    let cells = |row: &document::Row| row.plain_cells(text);
    // Where the last table ended, unless a heading has come since.
    let (mut grids, mut heading, mut last_end) = (Vec::<Grid>::new(), "", None);
    for block in Block::walk(blocks) {
        if let Kind::Heading { title, .. } = &block.kind {
            (heading, last_end) = (title.trim(), None);
        }
        let Some(table) = block.table() else { continue };
        let labels = cells(&table.header);
        let rows = table.rows.iter().map(|row| Row { range: row.range(), cells: cells(row) });
        // A printed table repeats its header on each page.
        let rows = rows.filter(|row| row.cells != labels && row.cells.iter().any(|cell| !cell.is_empty())).collect();
        let (start, end) = (block.range.start, block.children.first().map_or(block.range.end, |note| note.range.start));
        let goes_on = last_end.replace(end).is_some_and(|last| is_page_break(&text[last..start]));
        match grids.last_mut().filter(|last| goes_on && last.labels == labels) {
            Some(last) => last.rows.extend(rows),
            None => {
                let title = [heading].into_iter().chain(table.caption.iter().map(String::as_str));
                let title = title.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(TRAIL_SEPARATOR);
                let header = start..start + block.table_header(text).trim_end().len();
                grids.push(Grid { title, labels, header, rows });
            }
        }
    }
    grids
}

fn is_page_break(between: &str) -> bool {
    let lines = between.lines().filter(|line| !line.trim().is_empty());
    lines.enumerate().all(|(at, line)| at < LINES_BETWEEN_PARTS && is_page_mark(line))
}

/// "Page 2 of 5" or "- 3 -", and not "2024" or "Week 1", which name another table.
fn is_page_mark(line: &str) -> bool {
    let words = line.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let longest_number = line.split(|c: char| !c.is_ascii_digit()).map(str::len).max().unwrap_or(0);
    (1..=3).contains(&longest_number) && ["", "p", "page", "of", "pageof", "第页", "第页共页"].contains(&words.as_str())
}
