//! A grid as its callers get it: as data, as text, and as a sheet.

use serde::Serialize;
use utoipa::ToSchema;

use super::words::Message;
use super::{Cell, Column, Kind, Status};
use crate::document::Passage;
use crate::document::filter::Filter;
use crate::document::markdown::without_markers;
use crate::search::Grade;
use crate::spreadsheet::Sheet;
use crate::table::sql;
use crate::text::language::Language;
use crate::text::static_pattern;

/// Of a quote that stands in for a value, a table of text has so much.
const SHOWN_CHARS: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = GridState)]
pub enum State {
    Running,
    Done,
    /// Some cells wait, because it was stopped, or because documents have come or changed since.
    Stopped,
    Failed,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Grid {
    pub id: String,
    pub collection: String,
    pub state: State,
    /// Why it failed.
    pub error: Option<String>,
    /// How many cells it has.
    pub total: usize,
    /// How many of them have been asked.
    pub done: usize,
    /// What chooses its documents.
    #[schema(value_type = Object)]
    pub filter: Filter,
    #[serde(flatten)]
    pub table: Table,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = GridTable)]
pub struct Table {
    pub questions: Vec<String>,
    /// The same with their types.
    pub columns: Vec<Column>,
    /// In order of path.
    pub rows: Vec<Row>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = GridRow)]
pub struct Row {
    /// The id of its document.
    pub document: String,
    pub path: String,
    /// One for each question.
    pub cells: Vec<Cell>,
}

impl Table {
    pub(super) fn new(columns: &[Column], rows: Vec<Row>) -> Self {
        Self { questions: columns.iter().map(|it| it.question.clone()).collect(), columns: columns.to_vec(), rows }
    }

    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flat_map(|row| &row.cells)
    }

    /// Leaves out what only the view of one cell needs.
    pub fn abridge(&mut self) {
        for cell in self.rows.iter_mut().flat_map(|row| &mut row.cells) {
            (cell.answer, cell.parts, cell.citations) = Default::default();
            cell.quote.take_if(|_| cell.value.value.is_some() || cell.status != Status::Answered);
        }
    }

    /// A header and rows of Markdown, and the passages that their marks refer to. `marker` writes such a mark.
    pub fn text(&self, language: Language, marker: impl Fn(usize) -> String) -> (Vec<Vec<String>>, Vec<Passage>) {
        let line = |text: &str| without_markers(&text.split_whitespace().collect::<Vec<_>>().join(" "));
        let header = [language.say(Message::Document)].into_iter().chain(self.questions.iter().map(|it| line(it)));
        let (mut lines, mut cited) = (vec![header.collect()], Vec::<Passage>::new());
        for Row { path, cells, .. } in &self.rows {
            let mut written = vec![line(path)];
            for cell in cells {
                let shown = cell.shown(language);
                let more = if shown.chars().nth(SHOWN_CHARS).is_some() { "…" } else { "" };
                let mark = match cell.source().filter(|_| cell.status == Status::Answered) {
                    _ if cell.correction.is_some() => format!(" ({})", language.say(Message::Corrected)),
                    Some(source) => {
                        cited.extend((!cited.contains(source)).then(|| source.clone()));
                        format!(" {}", marker(cited.iter().position(|it| it == source).unwrap_or_default()))
                    }
                    None => String::new(),
                };
                written.push(format!("{}{more}{mark}", line(&format!("{shown:.SHOWN_CHARS$}"))));
            }
            lines.push(written);
        }
        (lines, cited)
    }

    /// The values stand side by side, and after them each question's evidence, quote and source.
    pub fn sheet(&self) -> Sheet {
        let language = Language::of(&self.questions.join(" "));
        let about = |question: &String| {
            [Message::Evidence, Message::Quote, Message::Source]
                .map(|what| format!("{question} ({})", language.say(what)))
        };
        let opening = [language.say(Message::Document)].into_iter().chain(self.questions.clone());
        let whole_number = static_pattern!(r"^(?:0|[1-9][0-9]{0,5}|[1-9][0-9]{0,2}(?:,[0-9]{3}){1,4})$");
        let value = |(cell, column): (&Cell, &Column)| {
            // A code such as 0417 and a version such as 2.10 would lose a digit as numbers.
            let is_bare = |words: &&String| column.kind == Kind::Text && whole_number.is_match(words);
            let bare = cell.value.value.as_ref().filter(is_bare).and_then(|words| words.replace(',', "").parse().ok());
            match cell.value.number.or(bare) {
                Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => sql::Cell::Integer(number as i64),
                Some(number) => sql::Cell::Real(number),
                None => sql::Cell::Text(cell.value.date.clone().unwrap_or_else(|| cell.shown(language))),
            }
        };
        let grounds = |cell: &Cell| {
            let evidence = match (cell.status, cell.evidence) {
                _ if cell.correction.is_some() => Some("corrected"),
                (Status::Pending, _) => None,
                (_, Grade::Clear) => Some("clear"),
                (_, Grade::Weak) => Some("weak"),
                (_, Grade::None) => Some("none"),
            };
            let sources = cell.citations.iter().map(Passage::source).reduce(|all, next| format!("{all}; {next}"));
            [evidence.map(str::to_owned), cell.quote.clone(), sources].map(|text| text.map(sql::Cell::Text))
        };
        let row = |Row { path, cells, .. }: &Row| {
            let values = [sql::Cell::Text(path.clone())].into_iter().chain(cells.iter().zip(&self.columns).map(value));
            values.map(Some).chain(cells.iter().flat_map(grounds)).collect()
        };
        Sheet {
            columns: opening.chain(self.questions.iter().flat_map(about)).collect(),
            rows: self.rows.iter().map(row).collect(),
        }
    }
}
