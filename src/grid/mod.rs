//! Asks each document the same questions. A grid has a row for each document and a column for each question.
//!
//! A cell is stored with its document and goes when that changes, so a grid that is run again, or resumed, works only
//! the cells that are missing. Its rows are always those that the caller can see now.

mod cell;
mod column;
mod fitted;
mod normalise;
mod polarity;
mod reader;
mod shown;
mod topic;
mod value;
mod words;

use std::collections::VecDeque;
use std::sync::Arc;

pub use self::cell::{Cell, Status};
pub use self::column::{Column, Definition, Kind};
use self::normalise::Normaliser;
use self::reader::Reader;
pub use self::shown::{Grid, Row, State, Table};
use crate::collection::Collections;
use crate::config::Settings;
use crate::context::Context;
use crate::document::filter::Filter;
use crate::error::{Error, ErrorKind, Result};
use crate::llm::ChatModel;
use crate::search::Searcher;
use crate::store::Store;
use crate::store::documents::DocumentRow;
use crate::store::grids::{self, GridRow};
use crate::system::digest;

pub const MAX_CELLS: usize = 10_000;
const MAX_CORRECTION_CHARS: usize = 1000;

pub type Saved = GridRow<Definition>;

/// A cell that waits.
#[derive(Clone, Copy)]
pub struct Task {
    document: i64,
    column: usize,
}

#[derive(Clone)]
pub struct Grids {
    pub settings: Arc<Settings>,
    pub store: Store,
    pub collections: Collections,
    pub searcher: Searcher,
    pub chat: Option<Arc<ChatModel>>,
}

impl Grids {
    /// Stores a grid under `id`. Without one it is new, unless the caller has the same one already.
    pub fn save(&self, context: &Context, id: Option<&str>, definition: Definition) -> Result<Saved> {
        let documents = self.documents(context, &definition)?;
        if documents.is_empty() {
            return Err(Error::not_found("no document matches, so there is nothing to ask; `kb list` shows them all"));
        }
        check_size(documents.len(), &definition)?;
        let id = self.store.write(|db| grids::save(db, context, id, &definition, &definition.keys()))?;
        self.get(context, &id)
    }

    pub fn get(&self, context: &Context, id: &str) -> Result<Saved> {
        let saved = self.store.read(|db| grids::get(db, &context.owner, id))?;
        saved
            .filter(|it: &Saved| context.may_use(&it.collection))
            .ok_or_else(|| Error::not_found("you have no grid with this id"))
    }

    /// The caller's, with the last changed first.
    pub fn list(&self, context: &Context) -> Result<Vec<Saved>> {
        self.store.read(|db| grids::all(db, &context.owner))
    }

    /// Its cells and corrections go with it, unless another grid asks the same.
    pub fn delete(&self, context: &Context, saved: &Saved) -> Result<()> {
        self.store.write(|db| grids::delete(db, &context.owner, &saved.id))
    }

    /// Records whether a server is to go on with it, and why it failed if it did.
    pub fn mark(&self, saved: &Saved, is_running: bool, error: Option<&str>) -> Result<()> {
        self.store.write(|db| grids::mark(db, &saved.id, is_running, error))
    }

    /// The cells to work. Those that other models made are among them, and with `again` all are.
    pub fn start(&self, context: &Context, saved: &Saved, again: bool) -> Result<VecDeque<Task>> {
        let context = &context.in_collection(&saved.collection);
        let (documents, keys) = (self.documents(context, &saved.definition)?, saved.definition.keys());
        check_size(documents.len(), &saved.definition)?;
        let method = (!again).then(|| self.method(context)).transpose()?;
        self.store.write(|db| {
            let mut tasks = VecDeque::new();
            for document in &documents {
                for (column, key) in keys.iter().enumerate() {
                    if !grids::keep_cell(db, &context.owner, document, *key, method.as_deref())? {
                        tasks.push_back(Task { document: document.id, column });
                    }
                }
            }
            Ok(tasks)
        })
    }

    /// Asks and stores one cell, unless its document has gone or another process has done it meanwhile.
    pub fn work(&self, context: &Context, saved: &Saved, task: Task) -> Result<()> {
        let (context, definition) = (&context.in_collection(&saved.collection), &saved.definition);
        let Some(document) = self.document(context, definition, task.document)? else { return Ok(()) };
        let key = definition.keys()[task.column];
        if self.store.read(|db| grids::cell::<Cell>(db, &context.owner, &document, key))?.is_some() {
            return Ok(());
        }
        let (cell, method) = match self.ask(context, definition, &document, task.column) {
            Err(error) if error.kind == ErrorKind::NotFound => return Ok(()),
            other => other?,
        };
        self.store.write(|db| grids::put_cell(db, &context.owner, &saved.id, &document, key, &method, &cell))
    }

    pub fn show(&self, context: &Context, saved: &Saved) -> Result<Grid> {
        let (context, Saved { id, collection, definition, is_running, error }) =
            (&context.in_collection(&saved.collection), saved.clone());
        let (documents, mut done) = (self.documents(context, &definition)?, 0);
        let mut rows = Vec::new();
        for document in documents.iter().take(MAX_CELLS / definition.columns.len()) {
            context.check()?;
            let (row, asked) = self.row(context, &definition, document, |_| Ok(None))?;
            rows.push(row);
            done += asked;
        }
        let total = documents.len() * definition.columns.len();
        let state = match (done == total, is_running, &error) {
            (true, ..) => State::Done,
            (_, true, _) => State::Running,
            (_, _, Some(_)) => State::Failed,
            _ => State::Stopped,
        };
        let (table, error) = (Table::new(&definition.columns, rows), error.filter(|_| state == State::Failed));
        Ok(Grid { id, collection, state, error, total, done, filter: definition.filter, table })
    }

    pub fn cell(&self, context: &Context, saved: &Saved, document: &str, column: usize) -> Result<Cell> {
        let context = &context.in_collection(&saved.collection);
        let document = self.cell_document(context, saved, document, column)?;
        Ok(self.row(context, &saved.definition, &document, |_| Ok(None))?.0.cells.swap_remove(column))
    }

    /// An empty `value` says that the document does not state it, and none takes the correction back.
    pub fn correct(
        &self,
        context: &Context,
        saved: &Saved,
        document: &str,
        column: usize,
        value: Option<&str>,
    ) -> Result<Cell> {
        if value.is_some_and(|value| value.chars().nth(MAX_CORRECTION_CHARS).is_some()) {
            return Err(Error::invalid(format!("a correction has at most {MAX_CORRECTION_CHARS} characters")));
        }
        let context = &context.in_collection(&saved.collection);
        let (row, key) = (self.cell_document(context, saved, document, column)?, saved.definition.keys()[column]);
        self.store.write(|db| grids::correct(db, context, &row, key, value))?;
        self.cell(context, saved, document, column)
    }

    /// Some rows of a grid that is not stored, from row `offset` on while `goes_on`, and how many rows it has. The
    /// caller's stored cells and corrections are used.
    pub fn page(
        &self,
        context: &Context,
        definition: &Definition,
        offset: usize,
        mut goes_on: impl FnMut(usize) -> bool,
    ) -> Result<(Table, usize)> {
        if context.asked_of().len() > 1 {
            return Err(column::several_collections());
        }
        let (documents, mut rows) = (self.documents(context, definition)?, Vec::new());
        check_size(documents.len(), definition)?;
        for document in documents.iter().skip(offset) {
            if !rows.is_empty() && !goes_on(rows.len()) {
                break;
            }
            let ask = |column| self.ask(context, definition, document, column).map(|(cell, _)| Some(cell));
            rows.push(self.row(context, definition, document, ask)?.0);
        }
        Ok((Table::new(&definition.columns, rows), documents.len()))
    }

    /// With how many of its cells have been asked. `missing` may supply one that is not stored.
    fn row(
        &self,
        context: &Context,
        definition: &Definition,
        document: &DocumentRow,
        missing: impl Fn(usize) -> Result<Option<Cell>>,
    ) -> Result<(Row, usize)> {
        let stored = self.store.read(|db| {
            let both = |key| {
                Ok((grids::cell(db, &context.owner, document, key)?, grids::correction(db, context, document, key)?))
            };
            definition.keys().into_iter().map(both).collect::<Result<Vec<(Option<Cell>, _)>>>()
        })?;
        let (mut cells, mut asked) = (Vec::new(), 0);
        for (at, (cell, correction)) in stored.into_iter().enumerate() {
            let cell = cell.map_or_else(|| missing(at), |cell| Ok(Some(cell)))?;
            asked += usize::from(cell.is_some());
            let mut cell = cell.unwrap_or_default();
            // A document's path changes with the label of its folder.
            cell.citations.iter_mut().for_each(|it| it.path.clone_from(&document.file.path));
            cells.push(match correction {
                Some((words, hash)) => cell.corrected(definition.columns[at].kind, &words, hash != document.file.hash),
                None => cell,
            });
        }
        Ok((Row { document: digest::show(document.id), path: document.file.path.clone(), cells }, asked))
    }

    /// With the method that made it.
    fn ask(
        &self,
        context: &Context,
        definition: &Definition,
        document: &DocumentRow,
        column: usize,
    ) -> Result<(Cell, String)> {
        let (context, column) = (&alone(context, definition, document.id)?, &definition.columns[column]);
        context.check()?;
        let refusal_threshold = self.settings.search.refusal_threshold as f32;
        let (own, evidence) =
            Reader { searcher: &self.searcher, context, column, document, refusal_threshold }.cell()?;
        let Some(chat) = self.chat.as_deref().filter(|_| !evidence.passages.is_empty()) else {
            return Ok((own, self.method(context)?));
        };
        match (Normaliser { chat, searcher: &self.searcher, context }).cell(column, &evidence, own.clone()) {
            Err(error) if !error.is_interruption() => {
                tracing::warn!("a cell is in its document's own words, until the grid is run again: {error}");
                Ok((own, String::new()))
            }
            other => Ok((other?, self.method(context)?)),
        }
    }

    /// All that a cell depends on, besides its question and its document.
    fn method(&self, context: &Context) -> Result<String> {
        let (search, embedder) = (&self.settings.search, self.collections.model(context)?.map(|it| it.fingerprint));
        let (judge, chat) = (search.judge.then_some(search.judge_model), self.chat.as_ref().map(|it| it.name()));
        Ok(format!("{embedder:?} {judge:?} {} {chat:?}", search.refusal_threshold))
    }

    fn documents(&self, context: &Context, definition: &Definition) -> Result<Vec<DocumentRow>> {
        self.visible(&context.narrowed(&definition.filter)?)
    }

    fn visible(&self, context: &Context) -> Result<Vec<DocumentRow>> {
        let rows =
            self.collections.view(context, |view| view.names()?.iter().map(|name| view.document(name.key)).collect());
        Ok(rows?.unwrap_or_default())
    }

    fn document(&self, context: &Context, definition: &Definition, id: i64) -> Result<Option<DocumentRow>> {
        Ok(self.visible(&alone(context, definition, id)?)?.pop())
    }

    fn cell_document(&self, context: &Context, saved: &Saved, document: &str, column: usize) -> Result<DocumentRow> {
        let id = digest::parse(document).filter(|_| column < saved.definition.columns.len());
        let found = id.map(|id| self.document(context, &saved.definition, id)).transpose()?;
        found.flatten().ok_or_else(|| Error::not_found("the grid has no such cell"))
    }
}

/// The same caller, who sees only this one of the grid's documents.
fn alone(context: &Context, definition: &Definition, document: i64) -> Result<Context> {
    context
        .narrowed(&definition.filter)?
        .narrowed(&Filter { documents: vec![digest::show(document)], ..Filter::default() })
}

fn check_size(documents: usize, definition: &Definition) -> Result<()> {
    let (questions, cells) = (definition.columns.len(), documents * definition.columns.len());
    if cells <= MAX_CELLS {
        return Ok(());
    }
    let message = format!(
        "{documents} documents and {questions} questions make {cells} cells, and the limit is {MAX_CELLS}; choose fewer of either"
    );
    Err(Error::new(ErrorKind::TooLarge, message))
}
