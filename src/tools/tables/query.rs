//! `query_table`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::wording;
use super::words::Message;
use crate::context::Context;
use crate::document::Passage;
use crate::document::markdown::without_markers;
use crate::search::library::DocumentTable;
use crate::table::words::Compute;
use crate::table::{Body, Column, Fault, Figure, Kind, Outcome, PAGE, Query};
use crate::toolkit::{Coverage, Report, Snapshot, Tool, ToolError};
use crate::tools::{Services, markdown};

/// So many of the cells that were left out are named.
const NAMED_CELLS: usize = 10;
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
    /// The figure over all the rows used, in digits, or a date.
    value: Option<String>,
    columns: Vec<String>,
    /// One page of the rows, or of the groups with their figures.
    rows: Vec<Vec<String>>,
    is_grouped: bool,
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
    shown: Option<String>,
    #[serde(skip)]
    passage: Passage,
}

#[derive(Debug, Serialize)]
struct UnreadCell {
    row: u32,
    column: String,
    text: String,
}

impl Tool for QueryTable {
    const NAME: &str = "query_table";
    const DESCRIPTION: &str = "Filter, count, sum, average, rank or group all the rows of a table, exactly. Example: \
        {\"table\": \"costs.csv\", \"filters\": [{\"column\": \"Kind\", \"op\": \"equals\", \"values\": [\"Travel\"]}], \
        \"compute\": \"sum\", \"column\": \"Amount\"}";
    type Services = Services;
    type Report = TableResult;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<TableResult, ToolError> {
        let (held, language) = (services.library.table(context, self.table.trim())?, snapshot.language);
        let table = &held.name();
        let outcome = held.table().run(context, &self.query).map_err(|fault| match fault {
            Fault::Invalid(message) => ToolError::invalid(message),
            Fault::Failed(error) => error.into(),
            Fault::DayOrMonth { column, example } => {
                ToolError::not_found(language.say(Message::DayOrMonth { table, column: &column, example: &example }))
            }
            Fault::MixedUnits { column, units: [first, second] } => {
                ToolError::not_found(language.say(Message::MixedUnits {
                    table,
                    column: &column,
                    first: &first,
                    second: &second,
                }))
            }
        })?;
        if outcome.used.is_empty() && outcome.query.compute != Some(Compute::Count) {
            let what = &wording::summary(&outcome.query, held.table(), language);
            return Err(ToolError::not_found(language.say(Message::NoRows {
                what,
                table,
                total: held.table().rows.len(),
            })));
        }
        Ok(result(&held, &outcome, snapshot))
    }
}

fn result(held: &DocumentTable, outcome: &Outcome, snapshot: &Snapshot) -> TableResult {
    let (table, query, language) = (held.table(), &outcome.query, snapshot.language);
    let whole =
        |row: &usize| table.columns.iter().map(|column| format!("{:.CELL_CHARS$}", column.shown(*row))).collect();
    let names = || table.columns.iter().map(|column| column.name.clone()).collect();
    let column = |name: &Option<String>| table.columns.iter().find(|column| Some(&column.name) == name.as_ref());
    let offset = query.offset.unwrap_or(0);
    let (mut summary, mut shown) =
        (wording::summary(query, table, language), outcome.figure.as_ref().map(|it| it.shown.clone()));
    let mut cited = &outcome.used;
    let (columns, rows, total): (_, Vec<Vec<String>>, _) = match (&outcome.body, &outcome.used[..]) {
        // A sum of one row is that row's cell.
        (_, [only]) if !matches!(query.compute, Some(Compute::Count | Compute::CountDistinct)) => {
            let asked = column(&query.column).or(column(&query.group_by));
            summary = wording::lookup(asked, query, table, language);
            shown = asked.map(|column| column.shown(*only)).filter(|text| !text.is_empty());
            (names(), vec![whole(only)], 1)
        }
        (Body::Groups(groups), _) => {
            let row = |(label, figure): &(String, Option<_>)| {
                let label = if label.is_empty() { language.say(Message::EmptyCell) } else { label.clone() };
                vec![label, Option::as_ref(figure).map_or("—".to_owned(), |it: &Figure| it.shown.clone())]
            };
            let columns = vec![query.group_by.clone().unwrap_or_default(), wording::figure(query, language)];
            shown = shown.filter(|_| query.limit.is_none() && query.compute != Some(Compute::Distinct));
            (columns, groups.iter().skip(offset).take(PAGE).map(row).collect(), groups.len())
        }
        (Body::Rows(rows), _) if query.compute.is_none() => {
            cited = rows;
            let first = rows.first().filter(|_| query.order.is_some() && query.limit == Some(1));
            shown = first.zip(column(&query.column)).map(|(row, column)| column.shown(*row));
            (names(), rows.iter().skip(offset).take(PAGE).map(whole).collect(), rows.len())
        }
        _ => (Vec::new(), Vec::new(), 0),
    };
    let remaining = total.saturating_sub(offset.saturating_add(PAGE));
    let (unread, notes) = notes(held, outcome, snapshot);
    TableResult {
        table: held.name(),
        value: outcome.figure.as_ref().map(|figure| figure.plain.clone()),
        is_grouped: matches!(outcome.body, Body::Groups(_)) && columns.len() == 2 && outcome.used.len() > 1,
        next_offset: (remaining > 0).then(|| offset + PAGE),
        rows_used: outcome.used.len(),
        table_rows: table.rows.len(),
        passage: held.passage(cited),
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

/// What a reader has to know to trust the figure.
fn notes(held: &DocumentTable, outcome: &Outcome, snapshot: &Snapshot) -> (Vec<UnreadCell>, Vec<String>) {
    let (table, language) = (held.table(), snapshot.language);
    let cells = outcome.unread.iter().map(|it| (it.row, &table.columns[it.column]));
    let (empty, filled): (Vec<_>, Vec<_>) = cells.partition(|(row, column)| column.cell(*row).text.is_empty());
    let named = if filled.is_empty() { &empty } else { &filled };
    let numbers = held.row_numbers(named.iter().take(NAMED_CELLS).map(|(row, _)| *row));
    let cell = |((row, column), number): (&(usize, &Column), u32)| UnreadCell {
        row: number,
        column: column.name.clone(),
        text: format!("{:.40}", column.cell(*row).text),
    };
    let unread: Vec<_> = named.iter().zip(numbers).map(cell).collect();
    let mut notes = Vec::new();
    if let Some(first) = unread.first() {
        let name = |it: &UnreadCell| {
            if it.text.is_empty() { it.row.to_string() } else { format!("{} (\"{}\")", it.row, it.text) }
        };
        let more = (outcome.unread.len() > unread.len()).then(|| "…".to_owned());
        let rows = &unread.iter().map(name).chain(more).collect::<Vec<_>>().join(language.marks().comma);
        notes.push(language.say(Message::UnreadRows { total: outcome.unread.len(), column: &first.column, rows }));
    }
    for column in outcome.guessed.iter().map(|at| &table.columns[*at]) {
        if let Kind::Number { guess: Some(example), .. } = &column.kind {
            notes.push(language.say(Message::GuessedMark { column: &column.name, example }));
        }
    }
    notes.extend((table.totals > 0 && outcome.query.filters.is_empty()).then(|| language.say(Message::TotalsLeftOut)));
    notes.extend(
        held.hidden_cells().map(|it| language.say(Message::HiddenCells { rows: it.rows, columns: it.columns })),
    );
    notes.extend(held.caveat().map(|caveat| caveat.say(language)));
    (unread, notes)
}

impl Report for TableResult {
    fn say(&self, snapshot: &Snapshot) -> String {
        let (language, what) = (snapshot.language, self.summary.as_str());
        let source = &format!("{} {}", self.table, snapshot.marker(0));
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
        paragraphs.join("\n\n")
    }

    fn passages(&self) -> Vec<Passage> {
        vec![self.passage.clone()]
    }

    fn coverage(&self) -> Option<Coverage> {
        Some(Coverage { is_empty: false, next_offset: self.next_offset })
    }
}
