//! Questions that three passages cannot answer: about a whole table, every mention, or a document as a whole.

use super::Understanding;
use super::obstacle::Obstacle;
use super::task::Goal;
use super::words;
use crate::document::filter::Filter;
use crate::errands::grammar::plainly_names_a_tool;
use crate::error::Result;
use crate::intent::wording::{bare, fragment};
use crate::search::library::{Scoped, TableQuestion};
use crate::table::Query;
use crate::table::question::{Doubt, asks_to_compute};
use crate::tools::{Call, DescribeTables, FindText, ListDocuments, QueryTable, SearchKnowledge};

/// With this much of a question in a table's words, it is worth saying why the table gave no answer.
const ABOUT_THE_TABLE: f32 = 1.0;

pub enum Whole {
    /// One, or a query for each of several figures.
    Calls(Vec<Call>),
    /// `is_pointed` when a file's name, a filter or a date leaves no doubt that the documents are meant.
    Obstructed { obstacle: Obstacle, is_pointed: bool },
}

impl Understanding<'_> {
    pub(super) fn whole(&self, text: &str) -> Result<Option<Whole>> {
        let text = bare(text);
        let said = |forms: &[regex::Regex]| {
            let words = forms.iter().find_map(|form| form.captures(text))?.name("it")?.as_str();
            Some(words.trim().trim_matches(['"', '\'', '`', '“', '”', '「', '」']).to_owned())
                .filter(|words| !words.is_empty())
        };
        let find = |text, by_document| {
            Call::Find(FindText {
                text,
                whole_words: Some(true),
                by_document: Some(by_document),
                ..FindText::default()
            })
        };
        let call = (said(words::mentioning()).map(|words| find(words, true)))
            .or_else(|| said(words::occurrences_of()).map(|words| find(words, false)))
            .or_else(|| {
                said(words::tagged()).map(|tag| Call::ListDocuments(ListDocuments { path: None, tag: Some(tag) }))
            })
            .or_else(|| words::about_tables().is_match(text).then_some(Call::Tables(DescribeTables::default())));
        match call.map_or_else(|| self.of_documents(text), |call| Ok(Some(call)))? {
            Some(call) => Ok(Some(Whole::Calls(vec![call]))),
            None => match self.of_table(text)? {
                query @ Some(Whole::Calls(_)) => Ok(query),
                obstructed => Ok(self.of_each(text)?.map(|call| Whole::Calls(vec![call])).or(obstructed)),
            },
        }
    }

    fn of_table(&self, text: &str) -> Result<Option<Whole>> {
        let (path, question) = match self.library.scoped(self.context, text)? {
            Some(Scoped { path, question }) => (Some(path), question),
            None => (None, text.to_owned()),
        };
        let (is_named, context) = (path.is_some(), self.context.narrowed(&Filter::at(path))?);
        let found = self.library.table_question(&context, self.searcher, &question, self.snapshot.now.date())?;
        let Some(TableQuestion { table, reading, is_pointed }) = found else { return Ok(None) };
        // A table may have a column called Model, and "which model is this?" still asks about kb.
        let is_of_a_tool = plainly_names_a_tool(text) && !reading.has_period;
        // In a sheet of questions and answers, one row may well say how many there are.
        let is_about = reading.fit >= ABOUT_THE_TABLE || (is_pointed && !table.table().holds_sentences());
        // "How many days between the two dates", put to one sheet, does not ask for the time.
        let is_filtered_to_it = is_pointed && !self.context.criteria.is_empty() && asks_to_compute(text);
        Ok(match reading.query {
            _ if is_of_a_tool && !(is_named && reading.is_exhaustive) => None,
            Ok(query) => {
                let call = |query| Call::Table(QueryTable { table: table.name(), query });
                Some(Whole::Calls([query].into_iter().chain(reading.further).map(call).collect()))
            }
            Err(doubt) => (is_about
                && (reading.is_exhaustive || matches!(doubt, Doubt::Either(..) | Doubt::Outside(_) | Doubt::Total(_))))
            .then(|| Whole::Obstructed {
                obstacle: Obstacle::new(&table, doubt),
                is_pointed: is_named || is_filtered_to_it || (reading.has_period && reading.fit >= ABOUT_THE_TABLE),
            }),
        })
    }

    /// "And in March?", "list them" or "day first", after a question about a table.
    pub(super) fn table_follow_up(&self, QueryTable { table, query }: &QueryTable, sentence: &str) -> Option<Goal> {
        let goal = |query| Goal::Call(Call::Table(QueryTable { table: table.clone(), query }));
        if words::show_rows().is_match(bare(sentence)) {
            return Some(goal(Query {
                filters: query.filters.clone(),
                day_first: query.day_first,
                ..Query::default()
            }));
        }
        let words = fragment(sentence).unwrap_or(bare(sentence));
        // The table may have gone since.
        let held = self.library.table(self.context, table).ok()?;
        match (held.amended(query, words, self.snapshot.now.date()), fragment(sentence)) {
            (Ok(amended), None) if (&amended.filters, &amended.column) == (&query.filters, &query.column) => {
                Some(goal(amended))
            }
            (_, None) => None,
            (Ok(amended), Some(_)) => Some(goal(amended)),
            (Err(doubt), Some(_)) => {
                let search = SearchKnowledge { query: words.to_owned(), ..SearchKnowledge::default() };
                Some(Goal::Obstructed(search, Obstacle::new(&held, doubt)))
            }
        }
    }
}
