//! The collection's tables, and the one that a question is about.

use std::sync::Arc;

use jiff::civil::Date;
use parking_lot::Mutex;

use super::{Library, document};
use crate::collection::View;
use crate::context::Context;
use crate::document::{Content, HiddenCells, Locator, Passage, TRAIL_SEPARATOR};
use crate::error::{Error, Result};
use crate::search::Caveat;
use crate::store::documents::DocumentRow;
use crate::system::digest;
use crate::table::question::{self, Doubt, Interpretation, Subject};
use crate::table::words::Compute;
use crate::table::{self, Query, Table};
use crate::text::terms;

/// The tables of so many documents are tried for a question.
const TRIED_DOCUMENTS: usize = 8;
/// So much text is kept with its tables read. The document used last is kept whatever its size.
const CACHED_BYTES: usize = 8 << 20;
/// In a text, a table this short is read well as a passage, and its rows are more often rules than data.
const SHORT_TABLE: usize = 12;
/// A table that explains this much more of a question is the one meant, even if it cannot answer.
const CLEARLY_BETTER: f32 = 1.2;
const CITED_ROWS: usize = 20;

/// The last used comes last.
#[derive(Default)]
pub struct Cache(Mutex<Vec<Arc<Parsed>>>);

struct Parsed {
    document: DocumentRow,
    content: Content,
    tables: Vec<Table>,
    /// Whether its file is on this machine.
    is_here: bool,
}

/// One table of one document.
#[derive(Clone)]
pub struct DocumentTable {
    parsed: Arc<Parsed>,
    index: usize,
}

/// A question, read against the table that it fits best.
pub struct TableQuestion {
    pub table: String,
    pub reading: Interpretation,
}

impl DocumentTable {
    pub fn table(&self) -> &Table {
        &self.parsed.tables[self.index]
    }

    fn document(&self) -> &DocumentRow {
        &self.parsed.document
    }

    /// Says so if the file has changed since it was read.
    pub fn caveat(&self) -> Option<Caveat> {
        Caveat::of_file(self.document(), self.parsed.is_here)
    }

    /// What was left out of the sheet that it is on.
    pub fn hidden_cells(&self) -> Option<HiddenCells> {
        let start = self.table().rows.first()?.start;
        self.parsed.content.hidden.iter().find(|(sheet, _)| sheet.contains(&start)).map(|(_, cells)| *cells)
    }

    /// Its document's path, and its number where there are several.
    pub fn name(&self) -> String {
        let path = &self.document().file.path;
        if self.parsed.tables.len() > 1 { format!("{path}#{}", self.index + 1) } else { path.clone() }
    }

    /// For each row, its line or its row in the file, or else its place in the table.
    pub fn row_numbers(&self, rows: impl Iterator<Item = usize>) -> Vec<u32> {
        let locator = Locator::new(&self.parsed.content);
        let number = |row: usize| {
            let location = locator.locate(&self.table().rows[row]);
            location.rows.or(location.lines).map_or(row as u32 + 1, |[first, _]| first)
        };
        rows.map(number).collect()
    }

    /// The header and the first of `rows`, placed from the first to the last of them.
    pub fn passage(&self, rows: &[usize]) -> Passage {
        let (table, content) = (self.table(), &self.parsed.content);
        let ranges = || rows.iter().map(|row| table.rows[*row].clone());
        let span = ranges().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or(table.header.clone());
        let lines =
            [table.header.clone()].into_iter().chain(ranges().take(CITED_ROWS)).map(|range| &content.text[range]);
        let more = (rows.len() > CITED_ROWS).then_some("…");
        let text = lines.chain(more).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
        let (locator, document) = (Locator::new(content), self.document());
        let passage = Passage::at(
            &digest::show(document.id),
            &document.file.path,
            text,
            locator.locate(&span),
            locator.text_lines(&span),
        );
        Passage { heading: Some(table.title.clone()).filter(|title| !title.is_empty()), ..passage }
    }

    fn called(&self) -> String {
        let document = self.document();
        format!(
            "{} {}",
            document.file.path.rsplit('/').next().unwrap_or_default(),
            document.title.as_deref().unwrap_or_default()
        )
    }
}

impl Library {
    fn tables_of(&self, view: &View, document: DocumentRow) -> Result<Vec<DocumentTable>> {
        let is_same = |it: &Arc<Parsed>| {
            (it.document.id, &it.document.file, &it.document.recipe) == (document.id, &document.file, &document.recipe)
        };
        let cached = self.tables.0.lock().extract_if(.., |it| is_same(it)).last();
        let parsed = match cached {
            Some(parsed) => parsed,
            None => {
                let mut content = view.content(document.key)?;
                let tables = table::all(&document.file.path, &content);
                // The tables have all that is needed of them, and a long sheet's take much memory.
                content.blocks = Vec::new();
                Arc::new(Parsed { tables, content, document, is_here: !view.build().is_copy })
            }
        };
        let mut cache = self.tables.0.lock();
        cache.push(parsed.clone());
        while cache.len() > 1 && cache.iter().map(|it| it.content.text.len()).sum::<usize>() > CACHED_BYTES {
            cache.remove(0);
        }
        Ok((0..parsed.tables.len()).map(|index| DocumentTable { parsed: parsed.clone(), index }).collect())
    }

    /// Gives each table in turn to `visit`, in order of path.
    pub fn each_table<T>(&self, context: &Context, visit: impl Fn(&DocumentTable) -> T) -> Result<Vec<T>> {
        self.view(context, |view| {
            view.selection()?;
            let mut documents =
                view.with_tables()?.into_iter().map(|key| view.document(key)).collect::<Result<Vec<_>>>()?;
            documents.sort_by(|a, b| a.file.path.cmp(&b.file.path));
            let mut all = Vec::new();
            for document in documents {
                context.check()?;
                all.extend(self.tables_of(view, document)?.iter().map(&visit));
            }
            Ok(all)
        })
    }

    /// By a name that [`DocumentTable::name`] gave. Its heading or its sheet may stand for its number.
    pub fn table(&self, context: &Context, name: &str) -> Result<DocumentTable> {
        self.view(context, |view| {
            let (path, part) = match name.rsplit_once('#') {
                Some((path, part)) if view.find(name)?.is_none() => (path, Some(part)),
                _ => (name, None),
            };
            let all = self.tables_of(view, document(view, path)?)?;
            let is_meant = |it: &&DocumentTable| {
                let is_called = |part: &str| {
                    it.table().title.split(TRAIL_SEPARATOR).any(|title| terms::fold(title) == terms::fold(part))
                };
                part.is_none_or(|part| part.parse() == Ok(it.index + 1) || is_called(part))
            };
            match all.iter().filter(is_meant).collect::<Vec<_>>()[..] {
                [only] => Ok(only.clone()),
                _ if all.is_empty() => Err(Error::not_found(format!("{path} has no table"))),
                _ => Err(Error::invalid(format!(
                    "name one of the tables of {path}, from {path}#1 to {path}#{}",
                    all.len()
                ))),
            }
        })
    }

    /// `is_named` tells that the context is narrowed to a document that the question named.
    pub fn table_question(
        &self,
        context: &Context,
        question: &str,
        is_named: bool,
        today: Date,
    ) -> Result<Option<TableQuestion>> {
        let held = self.collections.view(context, |view| {
            let keys = if is_named { view.with_tables()? } else { likely_documents(view, question)? };
            let documents = keys.into_iter().map(|key| self.tables_of(view, view.document(key)?));
            documents.collect::<Result<Vec<_>>>()
        })?;
        let mut readings = Vec::new();
        for held in held.into_iter().flatten().flatten() {
            context.check()?;
            let table = held.table();
            let reading = question::read(question, Subject { table, called: &held.called(), is_named, today });
            let is_short = table.is_in_prose && table.rows.len() <= SHORT_TABLE;
            let needs_all_rows = |query: &Query| {
                let is_of_several =
                    query.limit.is_some() || table.run(context, query).is_ok_and(|it| it.used.len() > 1);
                // The length of a table of examples says nothing of how many there are.
                let is_length =
                    query.compute == Some(Compute::Count) && query.filters.is_empty() && query.group_by.is_none();
                reading.is_exhaustive && is_of_several && !is_length
            };
            if reading.fit > 0.0 && (!is_short || reading.query.as_ref().is_ok_and(needs_all_rows)) {
                readings.push(TableQuestion { table: held.name(), reading });
            }
        }
        let merit = |it: &TableQuestion| it.reading.fit + if it.reading.query.is_ok() { CLEARLY_BETTER } else { 0.0 };
        readings.sort_by(|a, b| merit(a).total_cmp(&merit(b)));
        let Some(mut best) = readings.pop() else { return Ok(None) };
        if let Some(rival) = readings.pop().filter(|it| it.reading.query.is_ok() && merit(it) > merit(&best) - 0.1) {
            best.reading.query = Err(Doubt::Either(rival.table, best.table.clone()));
        }
        Ok(Some(best))
    }

    /// The query that "and in March?" makes of an earlier one.
    pub fn amended(
        &self,
        context: &Context,
        table: &str,
        earlier: &Query,
        fragment: &str,
        today: Date,
    ) -> Result<Result<Query, Doubt>> {
        let held = self.table(context, table)?;
        Ok(question::amend(
            earlier,
            fragment,
            Subject { table: held.table(), called: &held.called(), is_named: false, today },
        ))
    }
}

/// Of the documents with tables, the keys of those that hold the rarest of the question's words.
fn likely_documents(view: &View, question: &str) -> Result<Vec<i64>> {
    let keys = view.with_tables()?;
    if keys.is_empty() {
        return Ok(keys);
    }
    let related = terms::of(&question::related_words(question).join(" "));
    let mut weights = Vec::new();
    for (term, share) in terms::of(question).iter().map(|it| (it, 1.0)).chain(related.iter().map(|it| (it, 0.1))) {
        let holding = view.frequency(terms::id(term))?.documents as usize;
        weights
            .extend((holding > 0).then(|| (terms::id(term), share * terms::rarity(holding, view.build().documents))));
    }
    let mut scored = Vec::new();
    for key in keys.into_iter().filter(|_| !weights.is_empty()) {
        let held = view.document_terms(key)?;
        scored
            .push((weights.iter().filter(|(term, _)| held.get(*term) > 0).map(|(_, weight)| weight).sum::<f32>(), key));
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(scored.into_iter().take(TRIED_DOCUMENTS).filter(|(score, _)| *score > 0.0).map(|(_, key)| key).collect())
}
