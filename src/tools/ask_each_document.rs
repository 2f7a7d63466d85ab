//! `ask_each_document`

use std::time::Instant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::context::Context;
use crate::document::Passage;
use crate::document::filter::{Filter, one_or_several};
use crate::error::Result;
use crate::grid::{Definition, Status, Table};
use crate::text::language::Language;
use crate::toolkit::{Coverage, Report, Snapshot, Tool, ToolError};
use crate::tools::{Services, markdown};

/// One call works about so many cells.
const PAGE_CELLS: usize = 30;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct AskEachDocument {
    /// Each is asked of every document alone. One may open with number:, date:, yes/no: or choice(a|b):.
    #[serde(deserialize_with = "one_or_several")]
    pub questions: Vec<String>,
    #[serde(flatten)]
    pub filter: Filter,
    /// An earlier result's next_offset.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Rows {
    #[serde(flatten)]
    table: Table,
    /// How many documents there are.
    total: usize,
    next_offset: Option<usize>,
}

impl Tool for AskEachDocument {
    const NAME: &str = "ask_each_document";
    const DESCRIPTION: &str = "Ask every document the same questions, and get a cited row for each. \
        Example: {\"questions\": [\"How much is the rent?\"], \"path\": \"leases\"}";
    type Services = Services;
    type Report = Rows;

    fn run(&self, services: &Services, context: &Context, _: &Snapshot) -> Result<Rows, ToolError> {
        let columns = self.questions.iter().map(|line| line.parse()).collect::<Result<_>>()?;
        let (definition, offset) =
            (Definition::new(columns, self.filter.clone().without_blanks())?, self.offset.unwrap_or(0));
        // Half of the caller's time is left for a row that takes longer, and for the reply.
        let halfway = context.deadline.map(|end| Instant::now() + end.saturating_duration_since(Instant::now()) / 2);
        let goes_on =
            |rows| rows * definition.columns.len() < PAGE_CELLS && halfway.is_none_or(|it| Instant::now() < it);
        let (mut table, total) = services.grids.page(context, &definition, offset, goes_on)?;
        // A model's window is small, and it must not take the closest text for an answer.
        for cell in table.rows.iter_mut().flat_map(|row| &mut row.cells) {
            cell.parts.clear();
            if cell.status != Status::Answered {
                (cell.quote, cell.answer, cell.citations) = (None, cell.shown(Language::English), Vec::new());
            }
        }
        let next_offset = Some(offset.saturating_add(table.rows.len())).filter(|next| *next < total);
        Ok(Rows { table, total, next_offset })
    }
}

impl Report for Rows {
    fn say(&self, snapshot: &Snapshot) -> String {
        let language = snapshot.language;
        if self.total == 0 {
            return language.say(Message::NoDocumentToAsk);
        }
        let (lines, _) = self.table.text(language, |at| snapshot.marker(at));
        let opening = language.say(Message::AskedEach { asked: self.table.rows.len(), total: self.total });
        let more = self.next_offset.map(|next| language.say(Message::MoreResults { more: self.total - next }));
        format!("{opening}\n\n{}{}", markdown::table(&lines[0], &lines[1..]), more.unwrap_or_default())
    }

    fn passages(&self) -> Vec<Passage> {
        self.table.text(Language::English, |_| String::new()).1
    }

    fn coverage(&self) -> Option<Coverage> {
        let is_empty = self.table.cells().all(|cell| cell.status != Status::Answered);
        Some(Coverage { is_empty, next_offset: self.next_offset })
    }
}
