//! `query_sql`, which `kb sql` and `POST /v1/sql` call too.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::words::Message;
use super::{PAGE, account, describe, with_paths};
use crate::context::Context;
use crate::document::Passage;
use crate::error::{Error, Result};
use crate::search::library::{DocumentTable, Library};
use crate::spreadsheet::Sheet;
use crate::table::Kind;
use crate::table::sql::{self, Cell};
use crate::text::language::Language;
use crate::toolkit::{Coverage, Report, Snapshot, Tool, ToolError, given};
use crate::tools::{Services, markdown};

pub const USUAL_ROWS: usize = 1000;
const MOST_ROWS: usize = 100_000;
const MOST_TABLES: usize = 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct QuerySql {
    /// One SQLite SELECT. Leave it out to see the columns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sql: Option<String>,
    /// Each name that the SQL uses, with its table from describe_tables.
    pub tables: BTreeMap<String, String>,
    /// An earlier result's next_offset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
    /// Whether 01/02/2024 is in February, where the table does not show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub day_first: Option<bool>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct SqlResult {
    columns: Vec<String>,
    /// With no query, one for each column of each table: its table, its name, its type and sample values.
    rows: Vec<Vec<Option<Cell>>>,
    /// How many rows follow these.
    remaining: usize,
    pub next_offset: Option<usize>,
    sql: Option<String>,
    tables: Vec<SqlTable>,
    /// What was left out, converted or guessed.
    notes: Vec<String>,
    #[serde(skip)]
    passages: Vec<Passage>,
}

#[derive(Debug, Serialize, ToSchema)]
struct SqlTable {
    /// In the SQL.
    name: String,
    /// Its document's path, and its number where there are several.
    table: String,
    rows: usize,
    #[serde(skip)]
    label: String,
}

impl QuerySql {
    /// The whole result.
    pub fn sheet(&self, library: &Library, context: &Context) -> Result<Sheet> {
        let whole = Self { offset: None, ..self.clone() };
        match whole.result(library, context, Language::English, MOST_ROWS)? {
            SqlResult { columns, rows, remaining: 0, .. } => Ok(Sheet { columns, rows }),
            SqlResult { rows, .. } => Err(Error::invalid(format!(
                "only the first {} rows of this result would fit in one file; narrow the query",
                rows.len()
            ))),
        }
    }

    pub fn result(&self, library: &Library, context: &Context, language: Language, limit: usize) -> Result<SqlResult> {
        let sql = given(&self.sql);
        if !(1..=MOST_ROWS).contains(&limit) {
            return Err(Error::invalid(format!("the limit must be from 1 to {MOST_ROWS}")));
        } else if self.tables.len() > MOST_TABLES || self.tables.keys().any(|name| name.trim().is_empty()) {
            return Err(Error::invalid(format!("a query has at most {MOST_TABLES} tables, each with a name")));
        }
        let mut held: Vec<(String, DocumentTable)> = Vec::new();
        for (name, path) in &self.tables {
            match sql {
                Some(_) => held.push((name.clone(), library.table(context, path.trim())?)),
                None => {
                    held.extend(library.tables_called(context, path.trim())?.into_iter().map(|it| (name.clone(), it)))
                }
            }
        }
        if sql.is_none() && held.is_empty() {
            held = library.each_table(context, |it| (it.name(), it.clone()))?;
        }
        let offset = self.offset.unwrap_or(0);
        let (page, read) = match sql {
            Some(sql) => {
                let tables: Vec<_> = held.iter().map(|(name, it)| (name.as_str(), it.table())).collect();
                let selected = sql::select(context, &tables, sql, self.day_first, offset..offset.saturating_add(limit));
                selected.map_err(|fault| account::error(fault, None, language))?
            }
            None => (description(&held, offset, limit), Vec::new()),
        };
        let mut notes = Vec::new();
        for (at, (name, held)) in held.iter().enumerate().filter(|_| sql.is_some()) {
            let columns: Vec<_> = read.iter().filter(|it| it.0 == at).map(|it| it.1).collect();
            let mut unread = Vec::new();
            for column in columns.iter().filter(|it| it.kind != Kind::Text) {
                let is_unread = |row: &usize| !column.cell(*row).is_typed() && !column.cell(*row).text.is_empty();
                unread.extend((0..held.table().rows.len()).filter(is_unread).map(|row| (row, column.name.clone())));
            }
            let prefix =
                if self.tables.len() > 1 { format!("{name}{}", language.marks().colon) } else { String::new() };
            notes.extend(
                account::notes(held, &columns, &unread, language).1.into_iter().map(|note| prefix.clone() + &note),
            );
        }
        let table = |(name, it): &(String, DocumentTable)| SqlTable {
            name: name.clone(),
            table: it.name(),
            rows: it.table().rows.len(),
            label: it.label(),
        };
        let whole = |(_, it): &(String, DocumentTable)| it.passage(&Vec::from_iter(0..it.table().rows.len()));
        Ok(SqlResult {
            next_offset: (page.remaining > 0).then(|| offset + page.rows.len()),
            sql: sql.map(str::to_owned),
            tables: held.iter().map(table).collect(),
            passages: held.iter().filter(|_| sql.is_some()).map(whole).collect(),
            columns: page.columns,
            rows: page.rows,
            remaining: page.remaining,
            notes,
        })
    }
}

fn description(tables: &[(String, DocumentTable)], offset: usize, limit: usize) -> sql::Page {
    let mut rows = Vec::new();
    for (name, held) in tables {
        // A file's several tables cannot all have the name that it was given.
        let name = if tables.iter().filter(|it| it.0 == *name).count() > 1 { &held.name() } else { name };
        for describe::DescribedColumn { name: column, r#type, samples, .. } in
            held.table().columns.iter().map(describe::column)
        {
            rows.push(
                [name.clone(), column, r#type.to_owned(), samples.join("; ")].map(|it| Some(Cell::Text(it))).to_vec(),
            );
        }
    }
    let (columns, remaining) = (
        ["table", "column", "type", "samples"].map(str::to_owned).to_vec(),
        rows.len().saturating_sub(offset.saturating_add(limit)),
    );
    sql::Page { columns, remaining, rows: rows.into_iter().skip(offset).take(limit).collect() }
}

impl SqlResult {
    /// The rows as a Markdown table, then where they came from and what was left out.
    pub fn text(&self, language: Language, marker: impl Fn(usize) -> String) -> String {
        let text =
            |cell: &Option<Cell>| cell.as_ref().map(|it| it.to_string().replace(['\n', '\r'], " ")).unwrap_or_default();
        let rows: Vec<Vec<_>> = self.rows.iter().map(|row| row.iter().map(text).collect()).collect();
        let table = markdown::table(&self.columns, &rows);
        [table]
            .into_iter()
            .filter(|it| !it.is_empty())
            .chain(self.provenance(language, marker))
            .collect::<Vec<_>>()
            .join("\n\n")
    }

    fn provenance(&self, language: Language, marker: impl Fn(usize) -> String) -> impl Iterator<Item = String> {
        let source = |(at, it): (usize, &SqlTable)| {
            language.say(Message::SqlTable { name: &it.name, source: &(it.label.clone() + &marker(at)), rows: it.rows })
        };
        let named = self.tables.iter().filter(|it| it.name != it.table || self.sql.is_some());
        let sources = named.enumerate().map(source).collect::<Vec<_>>().join(language.marks().space);
        [sources].into_iter().chain(self.notes.clone()).filter(|it| !it.is_empty())
    }
}

impl Tool for QuerySql {
    const NAME: &str = "query_sql";
    const DESCRIPTION: &str = "Run SQL over tables, for joins, shares, differences and all else that query_table lacks. \
        Dates are YYYY-MM-DD. Example: {\"sql\": \"SELECT Team, sum(\\\"Net Cost\\\") FROM t GROUP BY 1\", \"tables\": {\"t\": \"costs.csv\"}}";
    type Services = Services;
    type Report = SqlResult;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<SqlResult, ToolError> {
        let result = self.result(&services.library, context, snapshot.language, PAGE);
        result.map_err(|error| with_paths(error.into(), &services.library, context, self.tables.values()))
    }
}

impl Report for SqlResult {
    fn say(&self, snapshot: &Snapshot) -> String {
        let marker =
            |at: usize| if at < self.passages.len() { format!(" {}", snapshot.marker(at)) } else { String::new() };
        let more = (self.remaining > 0)
            .then(|| snapshot.language.say(crate::tools::words::Message::MoreResults { more: self.remaining }));
        self.text(snapshot.language, marker)
            + &more.unwrap_or_default()
            + &self.sql.as_deref().map(account::fenced).unwrap_or_default()
    }

    fn footnote(&self, _: &str, language: Language) -> Option<String> {
        let provenance = self.provenance(language, |_| String::new()).collect::<Vec<_>>().join("\n\n");
        Some(format!("\n{provenance}{}", account::fenced(self.sql.as_deref()?)))
    }

    fn passages(&self) -> Vec<Passage> {
        self.passages.clone()
    }

    fn coverage(&self) -> Option<Coverage> {
        Some(Coverage { is_empty: self.rows.is_empty(), next_offset: self.next_offset })
    }
}
