//! `outline_document`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::context::Context;
use crate::document::markdown::without_markers;
use crate::document::{Passage, TRAIL_SEPARATOR};
use crate::error::Result;
use crate::search::library::{DocumentTable, Outline};
use crate::table::{self, Column, Compute, Kind, Query, Table};
use crate::text::language::Language;
use crate::toolkit::{Coverage, Report, Snapshot, Tool, ToolError, given};
use crate::tools::{Services, which_document};

/// A sheet's summary has so many tables, and figures for so many columns of each.
const TABLES: usize = 12;
const COMPUTED_COLUMNS: usize = 20;
const SAMPLES: usize = 3;
const SAMPLE_CHARS: usize = 40;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OutlineDocument {
    /// A document's path, file name or title.
    pub path: String,
    /// Only this section: its title or number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// An earlier result's next_offset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    #[serde(flatten)]
    outline: Outline,
    /// The tables of a spreadsheet or a data file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tables: Vec<TableSummary>,
    /// How many more of those it has.
    #[serde(skip)]
    other_tables: usize,
}

#[derive(Debug, Serialize)]
struct TableSummary {
    table: String,
    rows: usize,
    columns: Vec<ColumnSummary>,
    #[serde(skip)]
    label: String,
    #[serde(skip)]
    passage: Passage,
}

#[derive(Debug, Serialize)]
struct ColumnSummary {
    name: String,
    /// How many different values it has.
    distinct: usize,
    samples: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    total: Option<String>,
    /// Its least and its greatest number or date.
    #[serde(skip_serializing_if = "Option::is_none")]
    range: Option<(String, String)>,
}

impl Tool for OutlineDocument {
    const NAME: &str = "outline_document";
    const DESCRIPTION: &str =
        "Give a document's parts with a key sentence of each, to summarise it. Example: {\"path\": \"leave.md\"}";
    type Services = Services;
    type Report = Summary;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Summary, ToolError> {
        let path = which_document::named(services, context, snapshot.language, "path", &self.path)?;
        let outline = services.library.outline(context, &path, given(&self.section), self.offset.unwrap_or(0))?;
        let name = outline.section.as_ref().map_or(outline.path.clone(), |sheet| format!("{}#{sheet}", outline.path));
        let is_sheet = !table::is_in_prose(&outline.path) && self.offset.is_none();
        // A file of JSON may have no table.
        let all = is_sheet.then(|| services.library.tables_called(context, &name).ok()).flatten().unwrap_or_default();
        let tables = all.iter().take(TABLES).map(|it| TableSummary::of(context, it)).collect::<Result<Vec<_>>>()?;
        Ok(Summary { outline, other_tables: all.len() - tables.len(), tables })
    }
}

impl TableSummary {
    fn of(context: &Context, held: &DocumentTable) -> Result<Self> {
        let (table, mut columns) = (held.table(), Vec::new());
        for (at, column) in table.columns.iter().enumerate() {
            context.check()?;
            columns.push(ColumnSummary::of(context, table, column, at < COMPUTED_COLUMNS));
        }
        let (rows, passage) = (table.rows.len(), held.passage(&Vec::from_iter(0..table.rows.len())));
        Ok(Self { table: held.name(), rows, columns, label: held.label(), passage })
    }
}

impl ColumnSummary {
    fn of(context: &Context, table: &Table, column: &Column, is_computed: bool) -> Self {
        // Amounts in several currencies, and dates that read in two ways, give no figure.
        let figure = |compute, is_apt: bool| {
            let query = Query { compute: Some(compute), column: Some(column.name.clone()), ..Query::default() };
            Some((is_apt && is_computed).then(|| table.run(context, &query))?.ok()?.0.figure?.shown)
        };
        let is_ordered = matches!(column.kind, Kind::Measure | Kind::Date | Kind::Year);
        let values = column.values.iter().filter(|value| !value.is_blank());
        Self {
            name: column.name.clone(),
            distinct: values.clone().count(),
            samples: values.take(SAMPLES).map(|value| format!("{:.SAMPLE_CHARS$}", value.text)).collect(),
            total: figure(Compute::Sum, column.is_measure() && column.is_additive()),
            range: figure(Compute::Min, is_ordered).zip(figure(Compute::Max, is_ordered)),
        }
    }

    fn say(&self, language: Language) -> String {
        let marks = language.marks();
        let total = self.total.iter().map(|total| language.say(Message::ColumnTotal { total }));
        let values = match &self.range {
            Some((least, most)) => language.say(Message::ColumnRange { least, most }),
            None if self.distinct <= SAMPLES => self.samples.join(marks.comma),
            None => {
                language.say(Message::ColumnValues { count: self.distinct, samples: &self.samples.join(marks.comma) })
            }
        };
        let facts = total.chain([values]).collect::<Vec<_>>().join(marks.comma);
        without_markers(&format!("\n- **{}**{}{facts}", self.name, marks.colon))
    }
}

impl Summary {
    fn say_tables(&self, snapshot: &Snapshot) -> String {
        let language = snapshot.language;
        let table = |(at, TableSummary { label, rows, columns, .. }): (usize, &TableSummary)| {
            let marker = &snapshot.marker(at);
            let opening =
                language.say(Message::SheetWith { table: label, rows: *rows, columns: columns.len(), marker });
            opening + "\n" + &columns.iter().map(|column| column.say(language)).collect::<String>()
        };
        let more = (self.other_tables > 0).then(|| language.say(Message::MoreTables { more: self.other_tables }));
        self.tables.iter().enumerate().map(table).chain(more).collect::<Vec<_>>().join("\n\n")
    }
}

impl Report for Summary {
    fn say(&self, snapshot: &Snapshot) -> String {
        if !self.tables.is_empty() {
            return self.say_tables(snapshot);
        }
        let (Outline { path, section, total, is_abridged, parts, next_offset, .. }, language) =
            (&self.outline, snapshot.language);
        let path = &section.as_ref().map_or(path.clone(), |section| format!("{path}{TRAIL_SEPARATOR}{section}"));
        let mut text = language.say(match is_abridged {
            true => Message::ExtractOfTops { path, shown: parts.len(), parts: *total },
            false => Message::Extract { path, parts: *total },
        }) + "\n";
        // A title that stands above every part tells none apart.
        let trails = Vec::from_iter(
            parts.iter().map(|it| it.heading.iter().flat_map(|it| it.split(TRAIL_SEPARATOR)).collect::<Vec<_>>()),
        );
        let longest = trails.iter().max_by_key(|trail| trail.len()).map_or(&[][..], Vec::as_slice);
        let is_shared =
            |depth: &usize| trails.iter().all(|it| it.get(*depth).is_none_or(|own| *own == longest[*depth]));
        let shared = (0..longest.len()).take_while(is_shared).count();
        for (part, trail) in parts.iter().zip(&trails) {
            let heading = trail.len().checked_sub(1).map(|last| trail[shared.min(last)..].join(TRAIL_SEPARATOR));
            let heading = heading.map(|heading| format!("**{heading}**{}", language.marks().colon)).unwrap_or_default();
            text +=
                &format!("\n- {} {}", without_markers(&(heading + &part.key_sentence)), snapshot.marker(part.passage));
        }
        text.extend(next_offset.map(|next| language.say(Message::MoreResults { more: total - next })));
        text
    }

    fn passages(&self) -> Vec<Passage> {
        match &self.tables[..] {
            [] => self.outline.passages.clone(),
            tables => tables.iter().map(|table| table.passage.clone()).collect(),
        }
    }

    fn coverage(&self) -> Option<Coverage> {
        let (is_sheet, outline) = (!self.tables.is_empty(), &self.outline);
        Some(Coverage {
            is_empty: outline.parts.is_empty() && !is_sheet,
            next_offset: outline.next_offset.filter(|_| !is_sheet),
        })
    }
}
