//! Writes the blocks of any rich format as Markdown, and notes where each stood.
//!
//! Passages are shown as they are written, so styling is left out, links are noted beside the text, and
//! text is escaped only where it would change the document's structure.

use std::borrow::Cow;
use std::ops::Range;

use super::inline::{self, Mark};
use super::table::{Grid, Row, Table};
use super::tidy;
use crate::document::{Content, HiddenCells, Link, Markup, Place, Region};

/// Short rows of a wider table are not padded, or one long row could swell all the others.
const WIDEST_PADDED: usize = 64;

#[derive(Debug, Clone)]
pub enum Block {
    Heading {
        level: usize,
        text: String,
    },
    Paragraph(String),
    /// A list item. `number` is its label as shown, such as `3.` or `(b)`.
    Item {
        depth: usize,
        number: Option<String>,
        text: String,
    },
    Code(String),
    Table(Grid),
    Quote(Vec<Block>),
}

#[derive(Default)]
pub struct Writer {
    text: String,
    regions: Vec<Region>,
    parts: Vec<(usize, String)>,
    links: Vec<(usize, Link)>,
    anchors: Vec<(usize, String)>,
    hidden: Vec<(Range<usize>, HiddenCells)>,
    /// Met in the block being written, each with the place of its row if it has one.
    comments: Vec<(String, Option<Place>)>,
    /// The depth of the list item just written.
    list_depth: Option<usize>,
}

impl Writer {
    /// Locates all that is written from here on.
    pub fn locate(&mut self, place: Place) {
        if self.regions.last().is_some_and(|region| region.start == self.text.len()) {
            self.regions.pop();
        }
        self.regions.push(Region { start: self.text.len(), place });
    }

    pub fn write(&mut self, blocks: impl IntoIterator<Item = Block>) {
        for block in blocks {
            match block {
                Block::Heading { level, text } => self.heading(level, &text),
                Block::Paragraph(text) => self.paragraph(&text),
                Block::Item { depth, number, text } => self.item(depth, number, &text),
                Block::Code(code) => self.code(&code),
                Block::Table(grid) => self.grid(grid, None),
                Block::Quote(blocks) => self.write(blocks),
            }
            self.write_comments();
        }
    }

    pub fn markdown(&mut self, text: &str) {
        let text = tidy::lines(text);
        if !text.is_empty() {
            self.block(text.trim_end());
        }
    }

    /// Notes a link among what was written since the last place began.
    pub fn link(&mut self, link: Link) {
        let start = self.regions.last().map_or(0, |region| region.start);
        let at = start + self.text[start..].find(&link.text).unwrap_or(0);
        self.links.insert(self.links.partition_point(|(other, _)| *other <= at), (at, link));
    }

    /// Begins what citations call `name`.
    pub fn part(&mut self, name: &str) {
        self.parts.pop_if(|(start, _)| *start == self.text.len());
        self.parts.push((self.text.len(), tidy::one_line(name)));
        self.locate(Place::Unlocated);
    }

    /// Adds a whole document as a part, with its own places.
    pub fn include(&mut self, name: &str, inner: Content) {
        if inner.text.trim().is_empty() {
            return;
        }
        self.part(name);
        if inner.markup != Markup::Markdown {
            let is_code = inner.markup == Markup::Code;
            let lines = || inner.text.lines().map(literal).collect::<Vec<_>>().join("\n");
            let (start, written) = (self.text.len(), if is_code { fenced(&inner.text) } else { lines() });
            // The lines keep their numbers, and a fence is none of them.
            let first_line = start + if is_code { written.find('\n').map_or(0, |at| at + 1) } else { 0 };
            self.regions.pop_if(|_| !is_code);
            let own = if is_code { inner.regions } else { vec![Region { start: 0, place: Place::Lines { first: 1 } }] };
            self.regions.extend(own.into_iter().map(|it| Region { start: first_line + it.start, ..it }));
            return self.text.extend([&written, "\n\n"]);
        }
        let (start, name) = (self.text.len(), tidy::one_line(name));
        self.regions.pop_if(|_| inner.regions.first().is_some_and(|first| first.start == 0));
        self.parts.pop_if(|_| inner.parts.first().is_some_and(|(at, _)| *at == 0));
        self.regions.extend(inner.regions.into_iter().map(|it| Region { start: start + it.start, ..it }));
        self.parts.extend(inner.parts.into_iter().map(|(at, part)| (start + at, format!("{name} › {part}"))));
        self.links.extend(inner.links.into_iter().map(|(at, link)| (start + at, link)));
        self.hidden.extend(inner.hidden.into_iter().map(|(at, cells)| (start + at.start..start + at.end, cells)));
        self.text.extend([&inner.text, "\n"]);
        self.list_depth = None;
    }

    /// Writes a grid whose rows are located by their numbers.
    pub fn numbered_table(&mut self, grid: Grid, place: impl Fn(u32) -> Place) {
        self.grid(grid, Some(&place));
        self.write_comments();
    }

    pub fn sheet(&mut self, name: &str, grid: Grid, hidden: HiddenCells) {
        if grid.rows.iter().any(|row| row.texts().next().is_some()) {
            let start = self.text.len();
            self.locate(Place::Unlocated);
            self.heading(1, name);
            self.numbered_table(grid, |first| Place::Rows { sheet: Some(name.to_owned()), first });
            self.hidden.extend((hidden != HiddenCells::default()).then_some((start..self.text.len(), hidden)));
        }
    }

    pub fn finish(mut self) -> Content {
        self.regions.retain(|region| region.start < self.text.len());
        let Self { text, regions, parts, links, anchors, hidden, .. } = self;
        Content { parts, links, anchors, hidden, ..Content::new(text, Markup::Markdown, regions) }
    }

    fn write_comments(&mut self) {
        for (comment, place) in std::mem::take(&mut self.comments) {
            place.into_iter().for_each(|place| self.locate(place));
            self.paragraph(&comment);
        }
    }

    fn push(&mut self, text: &str) {
        let start = self.text.len();
        let plain = inline::without_marks(text, |at, mark| match mark {
            Mark::Link(link) => self.links.push((start + at, link)),
            Mark::Anchor(name) => self.anchors.push((start + at, name)),
            Mark::Comment(comment) => self.comments.push((comment, None)),
        });
        self.text.push_str(&plain);
    }

    fn block(&mut self, markdown: &str) {
        self.push(markdown);
        self.text.push_str("\n\n");
        self.list_depth = None;
    }

    fn heading(&mut self, level: usize, text: &str) {
        let text = tidy::one_line(text);
        if !text.is_empty() {
            self.block(&heading(level, &text));
        }
    }

    fn paragraph(&mut self, text: &str) {
        let lines: Vec<String> = text.lines().map(tidy::one_line).collect();
        for paragraph in lines.split(String::is_empty).filter(|lines| !lines.is_empty()) {
            self.block(&paragraph.iter().map(|line| literal(line)).collect::<Vec<_>>().join("\n"));
        }
    }

    fn item(&mut self, depth: usize, number: Option<String>, text: &str) {
        let text = tidy::one_line(text);
        if text.is_empty() {
            return;
        }
        let marker = match number.map(|number| tidy::one_line(&number)) {
            Some(number) if number.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u32>().is_ok()) => {
                number
            }
            Some(number) => format!("- {number}"),
            None => "-".to_owned(),
        };
        // An item indented further than one step below the last would be read as code.
        let depth = self.list_depth.map_or(0, |above| depth.min(above + 1));
        if self.list_depth.is_some() && self.regions.last().is_none_or(|region| region.start < self.text.len()) {
            self.text.pop();
        }
        self.block(&format!("{}{marker} {}", "   ".repeat(depth), literal(&text)));
        self.list_depth = Some(depth);
    }

    fn code(&mut self, code: &str) {
        let code = tidy::lines(code);
        if !code.is_empty() {
            self.block(&fenced(code.trim_start_matches('\n')));
        }
    }

    fn grid(&mut self, mut grid: Grid, place: Option<&dyn Fn(u32) -> Place>) {
        grid.trim();
        // A single row or column of a document is a frame around text.
        let is_frame = place.is_none() && (grid.rows.len() < 2 || grid.width() < 2);
        let tables =
            if is_frame { vec![Table { preamble: &grid.rows, header: &[], body: &[] }] } else { grid.tables() };
        for table in tables {
            for row in table.preamble {
                self.locate_row(row, place);
                self.paragraph(&row.texts().collect::<Vec<_>>().join(" "));
            }
            self.table(&table, place);
        }
    }

    fn table(&mut self, table: &Table, place: Option<&dyn Fn(u32) -> Place>) {
        let rows = || table.header.iter().chain(table.body);
        let Some(first) = rows().next() else { return };
        let filled = |row: &Row| row.cells.iter().rposition(|cell| cell.text().is_some()).map_or(0, |last| last + 1);
        let width = rows().map(filled).max().unwrap_or(0);
        self.locate_row(first, place);
        self.cells(table.labels(width).iter().map(String::as_str));
        self.cells(std::iter::repeat_n("---", width));
        let mut next_number = None;
        for row in table.body {
            if next_number != Some(row.number) {
                self.locate_row(row, place);
            }
            next_number = row.number.checked_add(1);
            let columns = if width <= WIDEST_PADDED { width } else { filled(row) };
            let earlier = self.comments.len();
            self.cells((0..columns).map(|column| row.cell(column).text().unwrap_or_default()));
            // Written below the table, a comment has to say which row it is about.
            for (comment, its_place) in &mut self.comments[earlier..] {
                let label = inline::without_marks(row.texts().next().unwrap_or_default(), |_, _| ());
                (*comment, *its_place) = (format!("{label}: {comment}"), place.map(|place| place(row.number)));
            }
        }
        self.text.push('\n');
        self.list_depth = None;
    }

    fn locate_row(&mut self, row: &Row, place: Option<&dyn Fn(u32) -> Place>) {
        if let Some(place) = place {
            self.locate(place(row.number));
        }
    }

    fn cells<'a>(&mut self, cells: impl Iterator<Item = &'a str>) {
        for cell in cells {
            self.push(&format!("| {} ", cell.replace('|', "\\|")));
        }
        self.text.push_str("|\n");
    }
}

fn fenced(lines: &str) -> String {
    let longest_run = lines.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}\n{lines}{fence}")
}

pub fn heading(level: usize, text: &str) -> String {
    format!("{} {text}", "#".repeat(level.clamp(1, 6)))
}

/// A line of text, escaped if Markdown would take it for a heading, a fence, a rule, HTML or a link's definition.
pub fn literal(line: &str) -> Cow<'_, str> {
    let seen = inline::without_marks(line, |_, _| ());
    let text = seen.trim_start();
    let is_markup = match text.as_bytes() {
        [b'#', ..] => text.trim_start_matches('#').chars().next().is_none_or(char::is_whitespace),
        [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] => true,
        [b'<', next, ..] => next.is_ascii_alphabetic() || b"!?/".contains(next),
        [b'[', ..] => text.contains("]:"),
        [b'=' | b'-' | b'|' | b':', ..] => text.bytes().all(|byte| b"=-|: ".contains(&byte)),
        _ => false,
    };
    let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
    if is_markup { format!("{indent}\\{rest}").into() } else { line.into() }
}

/// The text of some blocks on one line, as a table's cell or a heading needs it.
pub fn flatten(blocks: &[Block]) -> String {
    let mut line = String::new();
    for block in blocks {
        let (separator, text) = match block {
            Block::Heading { text, .. } | Block::Paragraph(text) | Block::Code(text) => (" ", text.clone()),
            Block::Item { number: Some(number), text, .. } => (" ", format!("{number} {text}")),
            Block::Item { text, .. } => ("; ", text.clone()),
            Block::Quote(blocks) => (" ", flatten(blocks)),
            Block::Table(grid) => {
                let rows: Vec<String> =
                    grid.rows.iter().map(|row| row.texts().collect::<Vec<_>>().join(", ")).collect();
                (" ", rows.join("; "))
            }
        };
        if !line.is_empty() {
            line.push_str(if line.ends_with([':', '.', ';']) { " " } else { separator });
        }
        line.push_str(text.trim());
    }
    line
}

/// The blocks of one list item, as they stand in the document: led by the item, with inner lists one level down.
pub fn list_item(number: Option<String>, mut blocks: Vec<Block>) -> Vec<Block> {
    let opening = blocks.iter().take_while(|block| matches!(block, Block::Paragraph(_))).count();
    let mut inner = blocks.split_off(opening);
    for block in &mut inner {
        if let Block::Item { depth, .. } = block {
            *depth += 1;
        }
    }
    if let (0, Some(number), Some(Block::Heading { text, .. })) = (opening, &number, inner.first_mut()) {
        *text = format!("{number} {text}");
    }
    inner.insert(0, Block::Item { depth: 0, number, text: flatten(&blocks) });
    inner
}
