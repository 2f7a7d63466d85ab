//! `describe_tables`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::context::Context;
use crate::document::filter::Filter;
use crate::search::library::DocumentTable;
use crate::table::{Column, Kind};
use crate::toolkit::{Report, Snapshot, Tool, ToolError};
use crate::tools::Services;

const PAGE: usize = 12;
/// A column with no more values than this has all of them listed.
const CATEGORIES: usize = 12;
const SAMPLES: usize = 3;
const SAMPLE_CHARS: usize = 60;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DescribeTables {
    /// Only this file, folder or glob.
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    /// An earlier result's next_offset.
    #[serde(skip_serializing_if = "Option::is_none")]
    offset: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Tables {
    total: usize,
    tables: Vec<Described>,
    next_offset: Option<usize>,
}

#[derive(Debug, Serialize)]
struct Described {
    /// What `query_table` takes.
    table: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    title: String,
    rows: usize,
    #[serde(skip)]
    label: String,
    columns: Vec<DescribedColumn>,
}

#[derive(Debug, Serialize)]
pub struct DescribedColumn {
    pub name: String,
    pub r#type: &'static str,
    /// How many different values it has.
    distinct: usize,
    pub samples: Vec<String>,
}

impl Tool for DescribeTables {
    const NAME: &str = "describe_tables";
    const DESCRIPTION: &str = "List the tables in the documents, with their columns and sample values. Call it before query_table or query_sql.";
    type Services = Services;
    type Report = Tables;

    fn run(&self, services: &Services, context: &Context, _: &Snapshot) -> Result<Tables, ToolError> {
        let all = services
            .library
            .each_table(&context.narrowed(&Filter::at(self.path.clone()).without_blanks())?, described)?;
        let (total, offset) = (all.len(), self.offset.unwrap_or(0));
        let next_offset = Some(offset.saturating_add(PAGE)).filter(|next| *next < total);
        Ok(Tables { total, tables: all.into_iter().skip(offset).take(PAGE).collect(), next_offset })
    }
}

pub fn column(column: &Column) -> DescribedColumn {
    let values = column.values.iter().filter(|value| !value.is_blank());
    let distinct = values.clone().count();
    let (r#type, samples) = match column.kind {
        Kind::Text => ("text", if distinct <= CATEGORIES { distinct } else { SAMPLES }),
        Kind::Measure | Kind::Identifier | Kind::Year => ("number", SAMPLES),
        Kind::Date => ("date", SAMPLES),
    };
    let samples = values.take(samples).map(|value| format!("{:.SAMPLE_CHARS$}", value.text)).collect();
    DescribedColumn { name: column.name.clone(), r#type, distinct, samples }
}

fn described(held: &DocumentTable) -> Described {
    let table = held.table();
    Described {
        table: held.name(),
        label: held.label(),
        title: table.title.clone(),
        rows: table.rows.len(),
        columns: table.columns.iter().map(column).collect(),
    }
}

impl Report for Tables {
    fn say(&self, snapshot: &Snapshot) -> String {
        let language = snapshot.language;
        let line = |it: &Described| {
            let columns =
                it.columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(language.marks().comma);
            format!("\n- {}", language.say(Message::TableWith { table: &it.label, rows: it.rows, columns: &columns }))
        };
        let more = self
            .next_offset
            .map(|next| language.say(crate::tools::words::Message::MoreResults { more: self.total - next }));
        language.say(Message::Tables { total: self.total })
            + &self.tables.iter().map(line).chain(more).collect::<String>()
    }
}
