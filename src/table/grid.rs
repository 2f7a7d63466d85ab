//! A document's tables as cells of plain text, with the parts of a printed one joined and stacked ones parted.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use super::{date, words};
use crate::document::{self, Block, Content, Dialect, Kind, TRAIL_SEPARATOR, Value};
use crate::text::language::number;

#[derive(Default)]
pub struct Grid<'a> {
    pub title: String,
    pub labels: Vec<Cow<'a, str>>,
    pub header: Range<usize>,
    pub rows: Vec<Row<'a>>,
}

#[derive(Clone)]
pub struct Row<'a> {
    pub range: Range<usize>,
    pub cells: Vec<Cow<'a, str>>,
    /// By column, what the file holds beyond what it displays.
    pub values: &'a [(u32, Value)],
    /// Whether a formula says that it sums up the rows above it.
    pub is_sum: bool,
}

impl Row<'_> {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell)
    }

    /// Its first cell with words in it.
    pub fn label(&self) -> &str {
        self.filled().find(|cell| cell.contains(char::is_alphabetic) && !is_figure(cell)).unwrap_or_default()
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty())
    }

    /// Signs alone, such as a row of units or a code fence, are no record either, unless the table is one of signs.
    fn is_blank(&self) -> bool {
        let is_of_signs = matches!(self.cells.len(), 1 | 2) && self.filled().count() == self.cells.len();
        !is_of_signs && !self.filled().any(|cell| cell.contains(char::is_alphanumeric))
    }

    /// As a title or "Source: the ledger" is in its row.
    fn is_alone(&self) -> bool {
        self.cells.iter().skip(1).all(|cell| cell.is_empty())
    }
}

pub fn all<'a>(path: &str, Content { text, blocks, parts, .. }: &'a Content) -> Vec<Grid<'a>> {
    // Where the last table ended, unless a heading has come since.
    let (mut grids, mut heading, mut last_end) = (Vec::<Grid>::new(), "", None);
    for block in Block::walk(blocks) {
        if let Kind::Heading { title, .. } = &block.kind {
            (heading, last_end) = (title.trim(), None);
        }
        let Some(table) = block.table() else { continue };
        let dialect = Dialect::at(path, parts, block.range.start);
        let cells = |row: &document::Row| row.plain_cells(text, dialect);
        let titled = |caption: &[String]| {
            let title = [heading].into_iter().chain(caption.iter().map(String::as_str));
            title.filter(|it| !it.is_empty()).collect::<Vec<_>>().join(TRAIL_SEPARATOR)
        };
        let labels = cells(&table.header);
        let (start, end) = (block.range.start, block.children.first().map_or(block.range.end, |note| note.range.start));
        let goes_on = last_end
            .replace(end)
            .is_some_and(|last| text[last..start].lines().all(|it| it.trim().is_empty() || is_page_mark(it)));
        if !(goes_on && grids.last().is_some_and(|last| last.labels == labels)) {
            let header = start..start + block.table_header(text).trim_end().len();
            grids.push(Grid { title: titled(&table.caption), labels, header, rows: Vec::new() });
        }
        let rows = table.rows.iter().enumerate().map(|(at, it)| Row {
            range: it.range(),
            cells: cells(it),
            values: &it.values,
            is_sum: table.sums.binary_search(&at).is_ok(),
        });
        let mut rows = rows.filter(|row| !row.is_blank()).peekable();
        while let Some((mut row, grid)) = rows.next().zip(grids.last_mut()) {
            if !grid.is_header(&row, rows.peek()) {
                grid.rows.push(row);
                continue;
            }
            row.cells.truncate(row.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
            let is_wide = grid.labels.len() > 1;
            let title = grid.rows.pop_if(|last| is_wide && last.is_alone()).map(|it| it.cell(0).to_owned());
            // A printed table repeats its header on each page.
            if !grid.has_labels(&row) || title.as_deref().is_some_and(|title| !is_page_mark(title)) {
                let title = titled(title.as_slice());
                grids.push(Grid { title, labels: row.cells, header: row.range, rows: Vec::new() });
            }
        }
    }
    grids.iter_mut().for_each(Grid::trim);
    grids
}

impl Grid<'_> {
    fn has_labels(&self, row: &Row) -> bool {
        (0..self.labels.len().max(row.cells.len())).all(|at| self.labels.get(at).map_or("", |it| it) == row.cell(at))
    }

    /// Whether `row` labels the rows below it. Words above figures are not enough, since "TBC" stands there too.
    fn is_header(&self, row: &Row, next: Option<&Row>) -> bool {
        if self.has_labels(row) {
            return true;
        }
        let Some((previous, next)) = self.rows.last().zip(next) else { return false };
        if row.filled().any(is_figure) || row.filled().count() < next.filled().count().max(2) {
            return false;
        }
        let known =
            row.filled().filter(|cell| self.labels.iter().any(|label| label.eq_ignore_ascii_case(cell))).count();
        let labels = (0..row.cells.len()).filter(|&at| is_figure(next.cell(at))).map(|at| row.cell(at));
        let is_label = |cell: &str| cell.len() > 2 && cell.contains(char::is_alphabetic) && !words::is_blank(cell);
        let are_different = row.filled().collect::<HashSet<_>>().len() == row.filled().count();
        let labels_figures = are_different && labels.clone().next().is_some() && labels.clone().all(is_label);
        // Below a subtotal or a heading, the same columns may simply go on.
        let is_apart = || {
            let is_alike = |cell: &str| self.labels.iter().any(|label| capitals(label) == capitals(cell));
            labels.clone().all(is_alike) && (previous.is_alone() || words::holds(previous.label(), words::totals()))
        };
        let has_other_shape = || {
            (0..self.labels.len()).filter(|&at| is_figure(previous.cell(at)) != is_figure(next.cell(at))).count() > 1
                && self.rows.iter().rev().take(2).all(|above| above.filled().any(is_figure))
        };
        known > 1 || (labels_figures && (known == 1 || is_apart() || has_other_shape()))
    }

    /// Drops the notes below the last row, and the columns that only a wider table below it had.
    fn trim(&mut self) {
        let is_sentence = |row: &Row| row.cell(0).split_whitespace().nth(2).is_some();
        let filled = || self.rows.iter().filter(|row| !row.is_alone());
        let has_short_names = filled().filter(|row| is_sentence(row)).count() * 2 < filled().count();
        let is_note =
            |row: &Row| row.is_alone() && (row.cell(0).contains([':', '：']) || has_short_names && is_sentence(row));
        while self.labels.len() > 1 && self.rows.last().is_some_and(is_note) {
            self.rows.pop();
        }
        while self.labels.last().is_some_and(|label| label.is_empty())
            && self.rows.iter().all(|row| row.cell(self.labels.len() - 1).is_empty())
        {
            self.labels.pop();
        }
    }
}

/// Whether it opens with a capital, and whether it has only those. Two headers of a sheet are written alike.
fn capitals(cell: &str) -> (bool, bool) {
    (cell.starts_with(char::is_uppercase), !cell.contains(char::is_lowercase))
}

fn is_figure(cell: &str) -> bool {
    cell.contains(|c: char| c.is_numeric())
        && (number::Written::of(cell).is_some() || date::Written::of(cell).is_some())
}

/// "Page 2 of 5" or "- 3 -", and not "2024" or "Week 1", which name another table.
fn is_page_mark(line: &str) -> bool {
    let words = line.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let longest_number = line.split(|c: char| !c.is_ascii_digit()).map(str::len).max().unwrap_or(0);
    (1..=3).contains(&longest_number) && ["", "p", "page", "of", "pageof", "第页", "第页共页"].contains(&words.as_str())
}
