//! The figures in a document's tables, each with the words and the period that its headings give it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::document::markdown::plain;
use crate::document::{Block, Chunk, TRAIL_SEPARATOR};
use crate::search::periods::{self, Stated};
use crate::search::units::Kind;
use crate::search::window::Window;
use crate::search::words;
use crate::text::static_pattern;

#[derive(Debug, Clone)]
pub struct Cell {
    /// Of its passage.
    pub ordinal: u32,
    /// Its row, in its document's text.
    pub row: Range<usize>,
    /// As it is displayed.
    pub value: String,
    pub period: Stated,
    pub label: Label,
    pub column: Label,
    /// The row with no figures that it stands under.
    pub group: Label,
    pub table: Arc<Table>,
    /// How many rows its table has, and how many rows of the document hold the same figure.
    pub table_rows: usize,
    pub repeats: usize,
}

#[derive(Debug)]
pub struct Table {
    /// The headings above it, the outermost first.
    pub headings: Vec<String>,
    /// Its caption, and the heading of its first column.
    pub notes: Vec<String>,
    /// The sign that its amounts have, which most rows leave out.
    pub currency: Option<char>,
    period: Stated,
}

#[derive(Debug, Clone, Default)]
pub struct Label {
    pub written: String,
    /// Without its period, and without remarks in brackets.
    pub name: String,
    /// Nothing, if it compares years.
    period: Option<Stated>,
}

impl Label {
    fn of(cell: &str) -> Self {
        let written = plain(cell).trim_end_matches([':', '：', '*', ' ']).to_owned();
        let (mentions, mut name) = (periods::mentions(&written), written.clone());
        mentions.iter().rev().for_each(|it| name.replace_range(it.range.clone(), " "));
        // One word in brackets is part of the name, as in "Net income (loss)".
        let name = static_pattern!(r"^\W*[(（][^)）]*[)）]\W*$|[(（][^)）]*[ 0-9][^)）]*[)）]?|[()（）*]")
            .replace_all(&name, " ");
        let name = name.split_whitespace().collect::<Vec<_>>().join(" ").trim_matches([' ', ',']).to_owned();
        Self { written, name, period: Stated::in_heading(&mentions) }
    }
}

impl Cell {
    /// What its figure is without signs and units.
    pub fn digits(&self) -> &str {
        digits(&self.value)
    }

    pub fn size(&self) -> f32 {
        self.digits().replace([',', ' '], "").parse().unwrap_or(0.0)
    }

    /// The innermost heading of its table.
    pub fn title(&self) -> &str {
        self.table.headings.last().map_or("", String::as_str)
    }
}

fn digits(value: &str) -> &str {
    value.trim_matches(|c: char| !c.is_ascii_digit())
}

fn is_figure(cell: &str) -> bool {
    static_pattern!(r"^(?:[A-Z]{1,3} ?)?[^\p{L}0-9]{0,4}[0-9][0-9,. ]*\)? ?(?:%\)?|\p{L}{0,9})$").is_match(cell)
}

/// Those whose period is known. `chunks` are all of a document's.
pub fn dated_cells(chunks: &[Chunk]) -> Vec<Cell> {
    let (mut cells, mut repeats, mut sizes) = (Vec::new(), HashMap::<String, usize>::new(), vec![0]);
    let mut group = Label::default();
    let has_table = |(_, chunk): &(u32, &Chunk)| Block::walk(&chunk.blocks).any(|block| block.table().is_some());
    for (ordinal, chunk) in (0..).zip(chunks).filter(has_table) {
        let window = Window::of(vec![chunk.clone()], 0);
        for (at, rows) in window.units.chunk_by(|a, b| a.block == b.block).enumerate() {
            let Kind::Row(header) = &rows[0].kind else { continue };
            if at > 0 || chunk.table_header.is_none() {
                group = Label::default();
                sizes.push(0);
            }
            let columns: Vec<_> = header.labels.iter().map(|label| Label::of(label)).collect();
            let caption = header.caption.iter().rev().map(|line| Label::of(&line.text));
            let notes: Vec<_> = columns.first().cloned().into_iter().chain(caption).collect();
            let headings = chunk.heading.iter().flat_map(|trail| trail.split(TRAIL_SEPARATOR)).map(Label::of);
            let headings: Vec<_> = headings.collect();
            let periods = notes.iter().chain(headings.last()).filter_map(|it| it.period);
            let signs = rows.iter().flat_map(|row| row.contents.iter().skip(1)).flat_map(|cell| cell.chars());
            let table = Arc::new(Table {
                period: periods.fold(Stated::default(), Stated::or),
                headings: headings.into_iter().map(|it| it.name).collect(),
                notes: notes.into_iter().map(|it| it.written).collect(),
                currency: signs.into_iter().find(|c| words::CURRENCY_SIGNS.contains(c)),
            });
            for row in rows.iter().filter(|row| !row.contents.is_empty()) {
                let (label, values) = (Label::of(&row.contents[0]), row.contents[1..].iter().map(|it| plain(it)));
                let mut values: Vec<_> = values.zip(columns.iter().skip(1)).collect();
                if values.iter().all(|(value, _)| value.is_empty()) {
                    group = label;
                    continue;
                }
                sizes.last_mut().into_iter().for_each(|size| *size += 1);
                values.retain(|(value, _)| is_figure(value));
                for (at, (value, column)) in values.iter().enumerate() {
                    let is_first = values[..at].iter().all(|(other, _)| digits(other) != digits(value));
                    *repeats.entry(digits(value).to_owned()).or_default() += usize::from(is_first);
                    let Some(period) = period_of(column, &label, &group, &table) else { continue };
                    let (value, row, column) = (value.to_string(), row.range.clone(), (*column).clone());
                    let (label, group, table, table_rows) =
                        (label.clone(), group.clone(), table.clone(), sizes.len() - 1);
                    cells.push(Cell {
                        ordinal,
                        row,
                        value,
                        period,
                        label,
                        column,
                        group,
                        table,
                        table_rows,
                        repeats: 0,
                    });
                }
                if words::total().is_match(&label.name) {
                    group = Label::default();
                }
            }
        }
    }
    // Until here, `table_rows` has said which table a cell is in.
    cells.iter_mut().for_each(|it| (it.table_rows, it.repeats) = (sizes[it.table_rows], repeats[it.digits()]));
    cells
}

/// A column's year leaves a row's own dates to be part of its name, as in "Notes due 2030".
fn period_of(column: &Label, row: &Label, group: &Label, table: &Table) -> Option<Stated> {
    let mut period = column.period?;
    let is_undated = period.year.is_none();
    for own in [row, group].map(|it| it.period.unwrap_or_default()) {
        if is_undated && period.year.is_none() {
            period = period.or(own);
        }
    }
    Some(period.or(table.period)).filter(|it| it.year.is_some())
}
