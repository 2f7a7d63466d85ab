//! The figures in a document's tables, each with the words and the period that its headings give it.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Arc;

use crate::document::markdown::plain;
use crate::document::{Block, Chunk, TRAIL_SEPARATOR};
use crate::search::periods::{self, Stated};
use crate::search::units::{Header, Kind, Unit};
use crate::search::window::Window;
use crate::search::words;
use crate::text::language::figures::Scale;
use crate::text::language::is_han;
use crate::text::language::number::{self, CURRENCY_SIGNS, Written};
use crate::text::static_pattern;

#[derive(Debug, Clone)]
pub struct Cell {
    /// The ordinal of the passage that holds the cell.
    pub ordinal: u32,
    /// The bytes of the cell's row in the document's text.
    pub row: Range<usize>,
    /// The figure as the document displays it.
    pub value: String,
    /// The figure's value, before the table's scale is applied.
    pub number: f64,
    pub decimals: usize,
    pub unit: String,
    pub period: Stated,
    pub label: Label,
    pub column: Label,
    /// The row with no figures that it stands under.
    pub group: Label,
    pub table: Arc<Table>,
    /// How many rows of the document hold the same figure.
    pub repeats: usize,
}

#[derive(Debug)]
pub struct Table {
    /// The table's caption, or else the heading above it.
    pub title: String,
    /// The headings above it without their periods, the outermost first.
    pub headings: Vec<String>,
    /// The heading of its first column, and then its caption from the last line up.
    pub notes: Vec<String>,
    /// The sign that its amounts have, which most rows leave out.
    pub currency: Option<char>,
    /// What its notes say of its scale, as that follows a figure.
    pub scale: Option<String>,
    has_comma: bool,
    pub rows: usize,
    /// What its notes and its heading say of its period.
    periods: Vec<Stated>,
}

#[derive(Debug, Clone, Default)]
pub struct Label {
    pub written: String,
    /// The label without its period and without remarks in brackets.
    pub name: String,
    pub scale: Option<String>,
    /// `None` if the label compares several years.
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
        Self { scale: Scale::suffix_in(&written), written, name, period: Stated::in_heading(&mentions) }
    }
}

impl Cell {
    /// What its figure is without signs and units.
    pub fn digits(&self) -> &str {
        digits(&self.value)
    }

    pub fn size(&self) -> f32 {
        self.number.abs() as f32
    }

    /// The innermost heading of its table.
    pub fn heading(&self) -> &str {
        self.table.headings.last().map_or("", String::as_str)
    }
}

fn digits(value: &str) -> &str {
    value.trim_matches(|c: char| !c.is_ascii_digit())
}

/// Returns the cells whose period is known. `chunks` are a document's passages, in order and with their ordinals.
pub fn dated_cells(chunks: &[(u32, Chunk)]) -> Vec<Cell> {
    let (mut cells, mut repeats) = (Vec::new(), HashMap::<String, usize>::new());
    for (first, rows) in tables(chunks) {
        let Kind::Row(header) = &rows[0].1.kind else { continue };
        let columns: Vec<_> = header.labels.iter().map(|label| Label::of(label)).collect();
        let (table, mut group) = (Arc::new(Table::of(first, header, &rows)), Label::default());
        for (ordinal, row) in &rows {
            let Some((label, values)) = row.contents.split_first() else { continue };
            let values: Vec<_> = values.iter().map(|it| plain(it)).zip(columns.iter().skip(1)).collect();
            let label = Label::of(label);
            if values.iter().all(|(value, _)| value.is_empty()) {
                group = label;
                continue;
            }
            let figures: Vec<_> =
                values.iter().filter_map(|(value, column)| Some((value, column, Written::of(value)?))).collect();
            for figure in BTreeSet::from_iter(figures.iter().map(|(value, ..)| digits(value))) {
                *repeats.entry(figure.to_owned()).or_default() += 1;
            }
            for (value, &column, written) in figures {
                let Some(period) = period_of(column, &label, &group, &table) else { continue };
                let Some((number, decimals)) = written.value(table.has_comma) else { continue };
                cells.push(Cell {
                    ordinal: *ordinal,
                    row: row.range.clone(),
                    value: value.to_string(),
                    number,
                    decimals,
                    unit: written.unit,
                    period,
                    label: label.clone(),
                    column: column.clone(),
                    group: group.clone(),
                    table: table.clone(),
                    repeats: 0,
                });
            }
            if words::total().is_match(&label.name) {
                group = Label::default();
            }
        }
    }
    cells.iter_mut().for_each(|it| it.repeats = repeats[it.digits()]);
    cells
}

/// The first passage of each, and its rows with the ordinals of their passages.
fn tables(chunks: &[(u32, Chunk)]) -> Vec<(&Chunk, Vec<(u32, Unit)>)> {
    let mut tables = Vec::<(_, Vec<_>)>::new();
    let has_table = |(_, chunk): &&(u32, Chunk)| Block::walk(&chunk.blocks).any(|block| block.table().is_some());
    for (ordinal, chunk) in chunks.iter().filter(has_table) {
        let units = Window::of(vec![chunk.clone()], 0).units;
        let mut block = units.first().filter(|_| chunk.table_header.is_some() && !tables.is_empty()).map(|it| it.block);
        for row in units.into_iter().filter(|unit| matches!(unit.kind, Kind::Row(_))) {
            tables.extend((block.replace(row.block) != Some(row.block)).then(|| (chunk, Vec::new())));
            let last = tables.len() - 1;
            tables[last].1.push((*ordinal, row));
        }
    }
    tables
}

impl Table {
    fn of(first: &Chunk, header: &Header, rows: &[(u32, Unit)]) -> Self {
        let caption = header.caption.iter().map(|line| line.text.as_str());
        let notes: Vec<_> =
            header.labels.iter().take(1).map(String::as_str).chain(caption.clone().rev()).map(Label::of).collect();
        let headings = first.heading.iter().flat_map(|trail| trail.split(TRAIL_SEPARATOR));
        let headings: Vec<_> = headings.map(Label::of).collect();
        // A caption may as well be a sentence that leads to the table, its scale, or a note on the one before.
        let is_title = |line: &&str| {
            line.starts_with(|c: char| c.is_uppercase() || is_han(c))
                && !line.contains([':', '：', '…'])
                && Scale::suffix_in(line).is_none()
        };
        let title = caption.clone().find(is_title).or(headings.last().map(|it| it.written.as_str()));
        let cells = || rows.iter().flat_map(|(_, row)| row.contents.iter().skip(1));
        let figures: Vec<_> = cells().filter_map(|cell| Written::of(&plain(cell))).collect();
        Self {
            title: title.unwrap_or_default().to_owned(),
            // A line that was cut short may have lost the year of its day.
            periods: notes
                .iter()
                .chain(headings.last())
                .filter(|it| !it.written.contains('…'))
                .filter_map(|it| it.period)
                .collect(),
            headings: headings.into_iter().map(|it| it.name).collect(),
            scale: notes.iter().find_map(|it| it.scale.clone()),
            has_comma: number::has_comma(figures.iter()) == Some(true),
            notes: notes.into_iter().map(|it| it.written).collect(),
            currency: cells().flat_map(|cell| cell.chars()).find(|c| CURRENCY_SIGNS.contains(c)),
            rows: rows.len(),
        }
    }
}

/// The nearest heading with a year gives that. Beside a column's year, a row's dates are part of its name, as in
/// "Notes due 2030", and a day that a caption gives for one year need not be that of another.
fn period_of(column: &Label, row: &Label, group: &Label, table: &Table) -> Option<Stated> {
    let column = column.period?;
    let own = [row, group].into_iter().filter_map(|it| it.period).filter(|_| column.year.is_none());
    let add = |all: Stated, it: Stated| if all.year.is_some() && it.year.is_some() { all } else { all.or(it) };
    Some(own.chain(table.periods.iter().copied()).fold(column, add)).filter(|it| it.year.is_some())
}
