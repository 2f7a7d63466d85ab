//! The table that a question is about, if there is one.

use jiff::civil::Date;

use super::meanings::Meanings;
use super::{DocumentTable, Library};
use crate::collection::View;
use crate::context::Context;
use crate::error::Result;
use crate::search::Searcher;
use crate::table::question::{self, Doubt, Interpretation, Subject};
use crate::table::{Column, Compute, Kind, Query, Table};
use crate::text::terms;

/// The tables of so many documents are tried for a question.
const TRIED_DOCUMENTS: usize = 8;
/// In a text, a table this short is read well as a passage, and its rows are more often rules than data.
const SHORT_TABLE: usize = 12;
/// A text has many tables, so a question has to name two things in one of them.
const FIT_IN_PROSE: f32 = 2.0;
const FIT_OF_ONLY_TABLE: f32 = 0.8;
/// A table that explains this much more of a question is the one meant, even if it cannot answer.
const CLEARLY_BETTER: f32 = 1.2;
/// Among fewer rows, one may well be as large as the others together.
const FEWEST_PARTS: usize = 5;

/// A question, read against the table that it fits best.
pub struct TableQuestion {
    pub table: DocumentTable,
    pub reading: Interpretation,
    /// Whether it is put to that table's document alone.
    pub is_pointed: bool,
}

impl Library {
    /// Without a `searcher`, no word is matched by its meaning.
    pub fn table_question(
        &self,
        context: &Context,
        searcher: Option<&Searcher>,
        question: &str,
        today: Date,
    ) -> Result<Option<TableQuestion>> {
        let found = self.collections.view(context, |view| {
            let keys = view.with_tables()?;
            let documents = if context.criteria.is_empty() || keys.len() != 1 {
                view.build().documents
            } else {
                view.names()?.len()
            };
            let tries_all = documents == 1 || (keys.len() <= TRIED_DOCUMENTS && question::asks_to_compute(question));
            let keys = if tries_all { keys } else { likely_documents(view, keys, question)? };
            let tables = keys.into_iter().map(|key| self.tables_of(context, view, view.document(key)?));
            Ok((tables.collect::<Result<Vec<_>>>()?, documents == 1))
        })?;
        let (documents, is_pointed) = found.unwrap_or_default();
        // Without the model, a question in other words is only declined.
        let meanings = Meanings::new(context, searcher);
        let similarity = &|word: &str, name: &str| meanings.similarity(word, name);
        let mut readings = Vec::new();
        for tables in &documents {
            let is_joined = |at: usize| tables.iter().any(|it| it.table().parts.contains(&at));
            for held in tables.iter().filter(|it| !is_joined(it.index) && !it.table().is_statement()) {
                context.check()?;
                // A question that is put to a mailbox is not put to a sheet which one of its messages carries.
                let is_pointed = is_pointed && !held.is_enclosed();
                let subject = Subject {
                    table: held.table(),
                    called: &held.called(),
                    is_pointed,
                    is_alone: tables.len() == 1,
                    today,
                    similarity,
                };
                let reading = question::read(question, subject);
                let found = TableQuestion { table: held.clone(), reading, is_pointed };
                readings.extend(Some(found).filter(|it| it.is_candidate(context, tables.len() == 1)));
            }
        }
        let merit = |it: &TableQuestion| it.reading.fit + if it.reading.query.is_ok() { CLEARLY_BETTER } else { 0.0 };
        readings.sort_by(|a, b| merit(a).total_cmp(&merit(b)));
        let Some(mut best) = readings.pop() else { return Ok(None) };
        if let Some(rival) = readings.pop().filter(|it| it.reading.query.is_ok() && merit(it) > merit(&best) - 0.1) {
            best.reading.query = Err(Doubt::Either(rival.table.label(), best.table.label()));
        }
        if let Some(label) = best.doubtful_total(context) {
            best.reading.query = Err(Doubt::Total(label));
        }
        Ok(Some(best))
    }
}

impl DocumentTable {
    /// The query that "and in March?" makes of an earlier one.
    pub fn amended(&self, earlier: &Query, fragment: &str, today: Date) -> Result<Query, Doubt> {
        let similarity = &|_: &str, _: &str| 0.0;
        question::amend(
            earlier,
            fragment,
            Subject {
                table: self.table(),
                called: &self.called(),
                is_pointed: true,
                is_alone: true,
                today,
                similarity,
            },
        )
    }
}

impl TableQuestion {
    /// The label of a row that may be no record, if the query would take it with others.
    fn doubtful_total(&self, context: &Context) -> Option<String> {
        let (table, query) = (self.table.table(), self.reading.query.as_ref().ok()?);
        let doubtful = [merged_rows(table), unexplained_footer(table)].concat();
        let used = (!doubtful.is_empty()).then(|| table.run(context, query))?.ok()?.0.used;
        let row = doubtful.into_iter().find(|row| used.len() > 1 && used.binary_search(row).is_ok())?;
        let label = table.columns.iter().find(|it| it.kind == Kind::Text && !it.cell(row).is_blank())?;
        Some(label.cell(row).text.clone())
    }

    fn is_candidate(&self, context: &Context, is_alone: bool) -> bool {
        let (table, Interpretation { fit, is_exhaustive, is_exact, query, .. }) = (self.table.table(), &self.reading);
        if !table.is_in_prose {
            return *fit > 0.0 || self.is_pointed;
        }
        let is_long = table.rows.len() > SHORT_TABLE;
        // A few rows on a page may be the end of a table that began on the page before.
        let is_whole = is_long || !self.table.is_paged();
        let is_named = if is_alone { *fit >= FIT_OF_ONLY_TABLE } else { *fit >= FIT_IN_PROSE && *is_exact && is_whole };
        let Ok(query) = query else { return is_long && is_named };
        // The length of a table in a report, or of one of examples, says nothing of how many there are.
        let counts = matches!(query.compute, Some(Compute::Count | Compute::CountDistinct));
        let is_length = counts && query.filters.is_empty() && query.group_by.is_none();
        let is_of_several =
            || query.limit.is_some() || table.run(context, query).is_ok_and(|(it, _)| it.used.len() > 1);
        // A row of words that only shares some with the question is one passage among others, and has to be searched for.
        let is_search =
            query.compute.is_none() && query.column.is_none() && !table.columns.iter().any(Column::is_measure);
        let is_query = if is_long { *is_exhaustive || !is_search } else { *is_exhaustive && is_of_several() };
        is_named && if is_length { is_long && is_alone } else { is_query }
    }
}

/// The rows with a label that is merged across columns: headings between the records, and a footer below them, as
/// "Turnout" is below the candidates of an election.
fn merged_rows(table: &Table) -> Vec<usize> {
    let (rows, [first, others @ ..]) = (table.rows.len(), &table.columns[..]) else { return Vec::new() };
    let repeats = |row: usize| others.iter().take_while(|it| it.cell(row).text == first.cell(row).text).count();
    let is_merged = |row: &usize| repeats(*row) > 0 && first.cell(*row).text.contains(char::is_alphabetic);
    let merged: Vec<_> = (0..rows).filter(is_merged).collect();
    let Some(last_record) = (0..rows).rfind(|row| !is_merged(row)) else { return Vec::new() };
    // Otherwise the first two columns are just often the same, as a name and a local name are.
    let are_labels = merged.iter().all(|row| *row > last_record || repeats(*row) == others.len());
    if are_labels && others.len() > 1 { merged } else { Vec::new() }
}

/// The last rows, if they lack a cell that all others have, and end in a figure as large as all those together. So
/// does "World" below some of the countries, with no rank.
fn unexplained_footer(table: &Table) -> Vec<usize> {
    let rows = table.rows.len();
    let start_of_blanks = |column: &Column| {
        let start = rows - column.cell(rows - 1).rows;
        (2 * start > rows && (start..rows).all(|row| column.cell(row).is_blank())).then_some(start)
    };
    let start = table.columns.iter().filter(|_| rows > FEWEST_PARTS).filter_map(start_of_blanks).min().unwrap_or(rows);
    let is_whole = |column: &Column| {
        let others: f64 = (0..start).filter_map(|row| column.cell(row).number).sum();
        column.is_measure() && others > 0.0 && column.cell(rows - 1).number >= Some(others)
    };
    if start < rows && table.columns.iter().any(is_whole) { (start..rows).collect() } else { Vec::new() }
}

/// Of the documents with `keys`, those that hold the rarest of the question's words.
fn likely_documents(view: &View, keys: Vec<i64>, question: &str) -> Result<Vec<i64>> {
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
