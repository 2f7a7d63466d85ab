//! Finds the tables in a grid of cells: their titles, their headers and their rows.

use super::{inline, tidy};
use crate::document::Value;

/// How far down a header is looked for.
const OPENING_ROWS: usize = 20;

#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    Empty,
    /// One line, never empty, and the value if the file holds more than that shows.
    Text(String, Option<Value>),
    /// Merged with the cell above it, whose text and value it shows again.
    Repeated(String, Option<Value>),
    /// Merged with the cell on its left.
    Merged,
}

#[derive(Debug, Clone)]
pub struct Row {
    /// The sheet's row or the file's line.
    pub number: u32,
    /// Whether an empty row stood above it.
    pub after_gap: bool,
    /// Whether a formula in it sums up the rows above.
    pub is_sum: bool,
    pub cells: Vec<Cell>,
}

#[derive(Debug, Clone)]
pub struct Grid {
    pub rows: Vec<Row>,
    /// How many rows label the columns, where the file says so.
    pub header_rows: Option<usize>,
    /// Where the file says that the text before it is one.
    pub caption: Option<String>,
}

pub struct Table<'a> {
    /// Titles and export details above the header.
    pub preamble: &'a [Row],
    pub header: &'a [Row],
    pub body: &'a [Row],
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Blank,
    Words,
    /// Years label columns as often as they fill them.
    Year,
    Figure,
}

impl Cell {
    pub fn new(text: &str) -> Self {
        let text = tidy::one_line(text);
        if text.is_empty() { Self::Empty } else { Self::Text(text, None) }
    }

    /// A cell that displays `value` as `text`. What is struck out is no longer in force, and has none.
    pub fn showing(text: &str, value: Option<Value>) -> Self {
        let Self::Text(text, _) = Self::new(text) else { return Self::Empty };
        let value = match value {
            _ if text.starts_with("~~") => None,
            // LibreOffice saves a truth value from Excel as a number, in a format that shows the word.
            Some(Value::Number(number)) if text == "TRUE" || text == "FALSE" => Some(Value::Boolean(number != 0.0)),
            Some(Value::Number(number)) if !number.is_finite() || text.parse() == Ok(number) => None,
            value => value,
        };
        Self::Text(text, value)
    }

    /// What stands below it, where it is merged downwards. Its comments and links are not repeated.
    pub fn repeated(&self) -> Self {
        let text = self.text().map(|text| tidy::one_line(&inline::plain(text))).filter(|text| !text.is_empty());
        text.map_or(Self::Empty, |text| Self::Repeated(text, self.value().cloned()))
    }

    pub fn value(&self) -> Option<&Value> {
        if let Self::Text(_, value) | Self::Repeated(_, value) = self { value.as_ref() } else { None }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text, _) | Self::Repeated(text, _) => Some(text),
            Self::Empty | Self::Merged => None,
        }
    }
}

impl Row {
    pub fn new(number: u32, cells: Vec<Cell>) -> Self {
        Self { number, after_gap: false, is_sum: false, cells }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().filter_map(Cell::text)
    }

    pub fn cell(&self, column: usize) -> &Cell {
        self.cells.get(column).unwrap_or(&Cell::Empty)
    }

    fn kind(&self, column: usize) -> Kind {
        let Some(text) = self.cell(column).text() else { return Kind::Blank };
        let digits = text.chars().filter(|c| c.is_numeric()).count();
        if is_year(text) {
            Kind::Year
        } else if digits > 0 && digits > 2 * text.chars().filter(|c| c.is_alphabetic()).count() {
            Kind::Figure
        } else {
            Kind::Words
        }
    }

    fn has_figures(&self) -> bool {
        (0..self.cells.len()).any(|column| self.kind(column) == Kind::Figure)
    }

    /// Whether it has words where `other` has figures, as a header does.
    fn labels(&self, other: &Self) -> bool {
        !self.has_figures()
            && (0..self.cells.len())
                .any(|column| self.kind(column) != Kind::Blank && other.kind(column) == Kind::Figure)
    }
}

impl Grid {
    pub fn unlabelled(rows: Vec<Row>) -> Self {
        Self { rows, header_rows: None, caption: None }
    }

    /// A grid whose rows have no numbers of their own.
    pub fn of(rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        Self::unlabelled(rows.into_iter().zip(1..).map(|(cells, number)| Row::new(number, cells)).collect())
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)
    }

    /// Whether it has no need of `earlier`, the header of a table that it may continue.
    pub fn opens_with_header(&self, earlier: &[Row]) -> bool {
        let repeats =
            self.rows.iter().take(earlier.len() + 2).any(|row| earlier.iter().any(|header| header.cells == row.cells));
        repeats || matches!(self.rows.as_slice(), [first, second, ..] if first.labels(second))
    }

    /// Drops the rows and columns that hold no text.
    pub fn trim(&mut self) {
        let mut used = vec![false; self.width()];
        for row in &self.rows {
            used.iter_mut().zip(&row.cells).for_each(|(used, cell)| *used |= cell.text().is_some());
        }
        if let Some(count) = &mut self.header_rows {
            *count = self.rows.iter().take(*count).filter(|row| row.texts().next().is_some()).count();
        }
        let mut after_gap = false;
        self.rows.retain_mut(|row| {
            let mut used = used.iter();
            row.cells.retain(|_| used.next() == Some(&true));
            row.after_gap |= after_gap;
            after_gap = row.texts().next().is_none();
            !after_gap
        });
    }

    /// The tables of a trimmed grid. A sheet often holds several, one below the other.
    pub fn tables(&self) -> Vec<Table<'_>> {
        if let Some(count) = self.header_rows.filter(|&count| count < self.rows.len()) {
            let (header, body) = self.rows.split_at(count);
            let titles =
                header.iter().take_while(|row| row.texts().count() == 1 && row.cell(0).text().is_some()).count();
            let (preamble, header) = header.split_at(titles);
            return vec![Table { preamble, header, body }];
        }
        let mut tables = Vec::new();
        let mut rest = self.rows.as_slice();
        while !rest.is_empty() {
            let mut table = Table::starting(rest);
            let end = (1..table.body.len()).find(|&at| starts_another(&table.body[at - 1], &table.body[at..]));
            (table.body, rest) = table.body.split_at(end.unwrap_or(table.body.len()));
            tables.push(table);
        }
        tables
    }
}

impl<'a> Table<'a> {
    fn starting(rows: &'a [Row]) -> Self {
        let (preamble, rest) = rows.split_at(preamble_rows(rows));
        let (header, body) = rest.split_at(header_rows(rest));
        Self { preamble, header, body }
    }

    /// One label for each of `width` columns, joining what the header's rows say of it.
    pub fn labels(&self, width: usize) -> Vec<String> {
        let mut labels = vec![Vec::new(); width];
        for (at, row) in self.header.iter().enumerate() {
            // Without merged cells, as in CSV, a group's name stands above its first column only.
            let spreads = at + 1 < self.header.len() && !row.cells.contains(&Cell::Merged);
            let mut label = None;
            for (column, parts) in labels.iter_mut().enumerate() {
                label = match row.cell(column) {
                    Cell::Text(text, _) | Cell::Repeated(text, _) => Some(text.as_str()),
                    Cell::Merged => label,
                    Cell::Empty => label.filter(|_| spreads),
                };
                parts.extend(label.filter(|label| parts.last() != Some(label)));
            }
        }
        labels.iter().map(|parts| parts.join(" ")).collect()
    }
}

pub fn is_year(text: &str) -> bool {
    text.parse().is_ok_and(|year: u16| (1900..=2100).contains(&year))
}

fn preamble_rows(rows: &[Row]) -> usize {
    let opening = &rows[..rows.len().min(OPENING_ROWS)];
    let fullest = opening.iter().map(|row| row.texts().count()).max().unwrap_or(0);
    let is_note = |at: usize| {
        let row = &rows[at];
        let filled = row.texts().count();
        let stands_apart = rows.get(at + 1).is_some_and(|next| next.after_gap);
        let at_left = row.cells.iter().take_while(|cell| cell.text().is_some()).count() == filled;
        let names_groups = filled > 1 && row.cells.contains(&Cell::Merged);
        filled < fullest
            && (stands_apart
                || (at_left && !names_groups && (filled == 1 || filled * 2 < fullest || is_detail(rows, at))))
    };
    (0..opening.len()).find(|&at| !is_note(at)).unwrap_or(0)
}

/// Whether the row is a name and a value, such as the date of an export, with a header still to come.
fn is_detail(rows: &[Row], at: usize) -> bool {
    let header_follows = rows[at + 1..]
        .iter()
        .take(OPENING_ROWS)
        .find(|row| row.texts().count() > 2)
        .is_some_and(|row| !row.has_figures());
    rows[at].texts().count() == 2 && header_follows
}

fn header_rows(rows: &[Row]) -> usize {
    let [first, second, rest @ ..] = rows else { return 0 };
    let mut columns = 0..first.cells.len();
    if first.has_figures() && columns.all(|column| first.kind(column) == second.kind(column)) {
        return 0;
    }
    let Some(third) = rest.first().filter(|_| !second.after_gap && !second.has_figures()) else { return 1 };
    let below = |upper: &Cell| {
        (1..second.cells.len())
            .filter(|&column| first.cell(column) == upper && second.kind(column) != Kind::Blank)
            .count()
    };
    let unlabelled = below(&Cell::Empty);
    let has_groups = below(&Cell::Merged) > 0 || unlabelled > 1 || (unlabelled == 1 && second.labels(third));
    let has_units = second.labels(third)
        && (second.kind(0) == Kind::Blank || second.texts().all(|text| text.starts_with(['(', '[', '（'])));
    if has_groups || has_units { 2 } else { 1 }
}

/// Whether `rows`, which follow `previous`, open with a header of their own.
fn starts_another(previous: &Row, rows: &[Row]) -> bool {
    if !rows[0].after_gap {
        return false;
    }
    let table = Table::starting(rows);
    table.header.last().zip(table.body.first()).is_some_and(|(header, first)| {
        let is_full = header.texts().count() >= first.texts().count().max(2);
        let has_title = table.preamble.iter().all(|row| !row.has_figures() || row.texts().count() == 1);
        is_full && has_title && header.labels(first) && (previous.has_figures() || !table.preamble.is_empty())
    })
}
