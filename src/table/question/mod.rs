//! Reads a plain question as a query over one table.
//!
//! The question is cut into parts: cells' values, numbers, periods, names of columns, and words that ask for
//! something. The filters and then the operation each take the parts that they explain. A part that is left over
//! makes the reading a [`Doubt`]. This grammar is not meant to grow: other wordings are for a chat model and SQL.

mod figures;
mod filters;
mod groups;
mod meaning;
mod names;
mod operation;
mod parser;
mod part;
mod ranking;
mod segmenter;
mod tokens;
mod vocabulary;
mod words;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use self::parser::Parser;
use self::part::{Match, Role};
pub use self::vocabulary::{asks_to_compute, related_words};
use super::{Condition, Query, Table};

/// What a question is read against.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub table: &'a Table,
    /// The file's name and the document's title.
    pub called: &'a str,
    /// Whether the question is put to this document alone.
    pub is_pointed: bool,
    /// Whether the document has no other table.
    pub is_alone: bool,
    pub today: Date,
    /// How alike a word and a name are in meaning: 0 for any two words, and 1 for the same one.
    pub similarity: &'a dyn Fn(&str, &str) -> f32,
}

pub struct Interpretation {
    /// How much of the question is this table's own words. A cell's value or a column's name gives 1 or more.
    pub fit: f32,
    /// Whether it asks for a count, a sum, an extreme, a comparison or a list, which no passage could answer.
    pub is_exhaustive: bool,
    /// Whether each value that it names is all of a cell.
    pub is_exact: bool,
    pub has_period: bool,
    pub query: Result<Query, Doubt>,
    /// The same for each further figure that it asks for, as "the lowest and the highest" does.
    pub further: Vec<Query>,
}

/// Why a question gives no query.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Doubt {
    /// Nothing in the table matches these words.
    Unknown(String),
    /// Both of these columns or tables fit.
    Either(String, String),
    /// No row is of this period.
    Outside(String),
    /// The row with this label may be a total or a heading, and no record.
    Total(String),
    Unclear,
}

fn decline_if(is_unclear: bool) -> Result<(), Doubt> {
    if is_unclear { Err(Doubt::Unclear) } else { Ok(()) }
}

pub fn read(question: &str, subject: Subject) -> Interpretation {
    let mut parser = Parser::of(question, subject);
    let (fit, is_exhaustive, has_period) = (parser.fit, parser.is_exhaustive(), parser.has_period());
    let is_exact = parser.parts.iter().all(|it| it.role != Role::Value || it.strength == Match::Whole);
    let query = parser.filters().and_then(|()| parser.operation()).and_then(|()| parser.finish());
    Interpretation { fit, is_exhaustive, is_exact, has_period, query, further: parser.further }
}

/// `earlier` with the conditions of a fragment such as "in March" in place of those on the same columns.
pub fn amend(earlier: &Query, fragment: &str, subject: Subject) -> Result<Query, Doubt> {
    let mut parser = Parser::of(fragment, subject);
    parser.earlier = earlier.filters.clone();
    parser.filters()?;
    // A column that the fragment names has to be the one that was asked about.
    parser.query = Query { filters: parser.query.filters, day_first: parser.query.day_first, ..earlier.clone() };
    let new = parser.finish()?;
    decline_if(new.filters.is_empty() && new.day_first.is_none())?;
    let is_kept = |old: &&Condition| new.filters.iter().all(|it| it.column != old.column);
    let filters = earlier.filters.iter().filter(is_kept).chain(&new.filters).cloned().collect();
    Ok(Query { filters, offset: None, day_first: new.day_first.or(earlier.day_first), ..new })
}
