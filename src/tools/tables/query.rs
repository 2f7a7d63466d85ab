//! `query_table`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::account::{self, UnreadCell};
use super::words::Message;
use super::{PAGE, with_paths, wording};
use crate::context::Context;
use crate::document::Passage;
use crate::document::markdown::without_markers;
use crate::error::Result;
use crate::search::library::{DocumentTable, Library};
use crate::spreadsheet::Sheet;
use crate::table::sql::Cell;
use crate::table::{Body, Column, Compute, Group, Kind, Outcome, Query, Table};
use crate::text::language::Language;
use crate::text::language::number::{self, Written};
use crate::toolkit::{Coverage, Report, Snapshot, Tool, ToolError};
use crate::tools::{Services, markdown};

const CELL_CHARS: usize = 200;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct QueryTable {
    /// A name from describe_tables.
    pub table: String,
    #[serde(flatten)]
    pub query: Query,
}

#[derive(Debug, Serialize)]
pub struct TableResult {
    table: String,
    /// What was computed, in words.
    summary: String,
    /// The same for `query_sql`, in which the table is `t`.
    sql: String,
    /// The figure over all the rows used, in digits, or a date.
    value: Option<String>,
    columns: Vec<String>,
    /// One page of the rows, or of the groups with their figures.
    rows: Vec<Vec<String>>,
    is_grouped: bool,
    /// Of each of those groups, its figure as a number, if it has one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    numbers: Vec<Option<f64>>,
    /// How many rows or groups the result has, and how many of them follow this page.
    total: usize,
    remaining: usize,
    next_offset: Option<usize>,
    rows_used: usize,
    table_rows: usize,
    /// The first of the cells that were left out for holding no number or date.
    unread: Vec<UnreadCell>,
    notes: Vec<String>,
    #[serde(skip)]
    label: String,
    #[serde(skip)]
    shown: Option<String>,
    #[serde(skip)]
    passage: Passage,
}

impl Tool for QueryTable {
    const NAME: &str = "query_table";
    const DESCRIPTION: &str = "Filter, count, sum, average, rank or group all the rows of a table, exactly. Example: \
        {\"table\": \"costs.csv\", \"filters\": [{\"column\": \"Kind\", \"op\": \"equals\", \"values\": [\"Travel\"]}], \
        \"compute\": \"sum\", \"column\": \"Amount\"}";
    type Services = Services;
    type Report = TableResult;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<TableResult, ToolError> {
        let answered = self.answer(&services.library, context, snapshot.language);
        answered.map_err(|error| with_paths(error, &services.library, context, [&self.table]))
    }
}

impl QueryTable {
    fn answer(&self, library: &Library, context: &Context, language: Language) -> Result<TableResult, ToolError> {
        let held = library.table(context, self.table.trim())?;
        let table = &held.label();
        let (outcome, read) =
            held.table().run(context, &self.query).map_err(|fault| account::error(fault, Some(table), language))?;
        let is_empty = outcome.used.is_empty() || outcome.body == Body::Groups(Vec::new());
        if is_empty && outcome.query.compute != Some(Compute::Count) {
            let (what, total) = (&wording::summary(&outcome.query, held.table(), language), held.table().rows.len());
            return Err(ToolError::not_found(language.say(Message::NoRows { what, table, total })));
        }
        Ok(result(&held, outcome, &Vec::from_iter(read.into_iter().map(|it| it.1)), language))
    }

    /// The whole result, with amounts as numbers.
    pub fn sheet(&self, library: &Library, context: &Context, language: Language) -> Result<Sheet> {
        let held = library.table(context, self.table.trim())?;
        let ran = held.table().run(context, &self.query);
        let (outcome, _) = ran.map_err(|fault| account::error(fault, Some(&held.label()), language))?;
        Ok(match (&outcome.body, only_row(&outcome)) {
            (_, Some(row)) => sheet_of_rows(held.table(), &[row]),
            (Body::Rows(rows), _) => sheet_of_rows(held.table(), rows),
            (Body::Groups(groups), _) => {
                let cell = |plain: &String| plain.parse().map_or_else(|_| Cell::Text(plain.clone()), Cell::Real);
                let row = |Group { labels, figure }: &Group| {
                    labels.iter().cloned().chain([figure.as_ref().map(|it| cell(&it.plain))]).collect()
                };
                let columns = outcome.query.groups().cloned().chain([wording::figure(&outcome.query, language)]);
                Sheet { columns: columns.collect(), rows: groups.iter().map(row).collect() }
            }
        })
    }
}

/// A cell keeps its words where a number would lose something: a word among amounts, a unit among others, or the
/// zeros that open a code.
fn sheet_of_rows(table: &Table, rows: &[usize]) -> Sheet {
    let cell = |column: &Column, row: usize| {
        let value = column.cell(row);
        let is_amount = column.kind == Kind::Measure && column.units.len() < 2;
        let number = value.number.filter(|number| is_amount || number.to_string() == value.text);
        number.map(Cell::Real).or_else(|| (!value.text.is_empty()).then(|| Cell::Text(value.text.clone())))
    };
    let row = |row: &usize| table.columns.iter().map(|column| cell(column, *row)).collect();
    Sheet { columns: table.column_names(), rows: rows.iter().map(row).collect() }
}

/// As it is written, unless a reader who expects a decimal point would misread that.
fn shown_cell(column: &Column, row: usize) -> String {
    let value = column.cell(row);
    let is_misread = |number: &f64| {
        let seen = value.text.replace(|c: char| !c.is_ascii_digit() && c != '.', "");
        let is_scaled = Written::of(&value.text).is_some_and(|it| it.exponent != 0 && !it.digits.contains(','));
        !column.is_converted && !is_scaled && seen.parse() != Ok(number.abs())
    };
    let plain = |number| number::plain(number::rounded(number, column.decimals.max(4)), column.decimals);
    value.number.filter(is_misread).map_or(value.text.clone(), |it| number::with_unit(&plain(it), &value.unit))
}

/// A sum of one row is that row's cell.
fn only_row(Outcome { query, used, .. }: &Outcome) -> Option<usize> {
    let counts = matches!(query.compute, Some(Compute::Count | Compute::CountDistinct));
    used.first().copied().filter(|_| used.len() == 1 && !counts)
}

fn result(held: &DocumentTable, outcome: Outcome, read: &[&Column], language: Language) -> TableResult {
    let (table, query) = (held.table(), &outcome.query);
    let whole =
        |row: &usize| table.columns.iter().map(|column| format!("{:.CELL_CHARS$}", shown_cell(column, *row))).collect();
    let column = |name: &Option<String>| table.columns.iter().find(|column| Some(&column.name) == name.as_ref());
    let offset = query.offset.unwrap_or(0);
    let (mut summary, mut shown) =
        (wording::summary(query, table, language), outcome.figure.as_ref().map(|it| it.shown.clone()));
    let (mut cited, mut is_grouped, mut numbers) = (&outcome.used, false, Vec::new());
    let (columns, rows, total): (_, Vec<Vec<String>>, _) = match (&outcome.body, &only_row(&outcome)) {
        (_, Some(only)) => {
            let asked = column(&query.column).or(column(&query.group_by));
            summary = wording::lookup(asked, query, table, language);
            shown = asked.map(|column| shown_cell(column, *only)).filter(|text| !text.is_empty());
            (table.column_names(), vec![whole(only)], 1)
        }
        (Body::Groups(groups), _) if query.groups().count() > 0 => {
            let row = |Group { labels, figure }: &Group| {
                let labels = labels
                    .iter()
                    .map(|it| it.as_ref().map_or_else(|| language.say(Message::EmptyCell), |it| it.to_string()));
                labels.chain([figure.as_ref().map_or("—".to_owned(), |it| it.shown.clone())]).collect()
            };
            is_grouped = true;
            let number = |group: &Group| group.figure.as_ref()?.plain.parse().ok();
            numbers = groups.iter().skip(offset).take(PAGE).map(number).collect();
            shown = shown.filter(|_| query.limit.is_none() && query.compute != Some(Compute::Distinct));
            let columns = query.groups().cloned().chain([wording::figure(query, language)]).collect();
            (columns, groups.iter().skip(offset).take(PAGE).map(row).collect(), groups.len())
        }
        (Body::Rows(rows), _) => {
            cited = rows;
            let first = rows.first().filter(|_| query.order.is_some() && query.limit == Some(1));
            shown = first.zip(column(&query.column)).map(|(row, column)| shown_cell(column, *row));
            (table.column_names(), rows.iter().skip(offset).take(PAGE).map(whole).collect(), rows.len())
        }
        _ => (Vec::new(), Vec::new(), 0),
    };
    let remaining = total.saturating_sub(offset.saturating_add(PAGE));
    let (unread, notes) = account::notes(held, read, &outcome.unread, language);
    TableResult {
        table: held.name(),
        label: held.label(),
        value: outcome.figure.as_ref().map(|figure| figure.plain.clone()),
        next_offset: (remaining > 0).then(|| offset + PAGE),
        rows_used: outcome.used.len(),
        table_rows: table.rows.len(),
        passage: held.passage(cited),
        sql: outcome.sql,
        is_grouped,
        numbers,
        summary,
        columns,
        rows,
        total,
        remaining,
        unread,
        notes,
        shown,
    }
}

impl Report for TableResult {
    fn say(&self, snapshot: &Snapshot) -> String {
        let (language, what) = (snapshot.language, self.summary.as_str());
        let source = &format!("{} {}", self.label, snapshot.marker(0));
        let (used, total) = (self.rows_used, self.table_rows);
        let mut paragraphs = vec![language.say(match &self.shown {
            Some(value) if !self.is_grouped => Message::TableFigure { what, value, used, total, source },
            _ => Message::TableRows { what, used, total, source },
        })];
        if !self.rows.is_empty() {
            let more = (self.remaining > 0)
                .then(|| language.say(crate::tools::words::Message::MoreResults { more: self.remaining }));
            paragraphs.push(without_markers(&markdown::table(&self.columns, &self.rows)) + &more.unwrap_or_default());
        }
        paragraphs.extend(
            self.shown.iter().filter(|_| self.is_grouped).map(|value| language.say(Message::Together { value })),
        );
        paragraphs.extend(self.notes.iter().cloned());
        paragraphs.join("\n\n") + &account::fenced(&self.sql)
    }

    fn footnote(&self, _: &str, language: Language) -> Option<String> {
        let (what, source, used, total) = (self.summary.as_str(), self.label.as_str(), self.rows_used, self.table_rows);
        let notes: String = self.notes.iter().flat_map(|note| ["\n\n", note]).collect();
        let rows = language.say(Message::TableRows { what, used, total, source });
        Some(format!("\n{rows}{}{notes}", account::fenced(&self.sql)))
    }

    fn passages(&self) -> Vec<Passage> {
        vec![self.passage.clone()]
    }

    fn coverage(&self) -> Option<Coverage> {
        Some(Coverage { is_empty: false, next_offset: self.next_offset })
    }
}
