//! Reads a question as a query over one table, with no model.
//!
//! The question is cut into parts: cells' values, numbers, periods, and words that name columns or ask for
//! something. Conditions and then the operation each take the parts that they explain. A part that could change
//! the result and is left over makes the reading a [`Doubt`].

mod bound;
mod conditions;
mod figures;
mod filters;
mod lexicon;
mod objects;
mod operation;
mod parse;
mod parts;
mod periods;
mod profile;
mod ranking;
mod values;
mod words;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

pub use self::lexicon::related_words;
use self::parse::Parse;
use self::profile::Profile;
use super::{Query, Table};
use crate::table::words::Role;

/// What a question is read against.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub table: &'a Table,
    /// The file's name and the document's title.
    pub called: &'a str,
    /// Whether the question named the document.
    pub is_named: bool,
    pub today: Date,
}

pub struct Interpretation {
    /// How much of the question is this table's own words. A cell's value or a column's name gives 1 or more.
    pub fit: f32,
    /// Whether it asks for a count, a sum, an extreme or a list, which no passage could answer.
    pub is_exhaustive: bool,
    pub has_period: bool,
    pub query: Result<Query, Doubt>,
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
    Unclear,
}

pub fn read(question: &str, subject: Subject) -> Interpretation {
    let profile = Profile::of(subject);
    let attempt = |prefers_values| {
        let mut reading = Parse::of(question, &profile, prefers_values);
        let excused = reading.excuse_words() as f32;
        let (fit, is_exhaustive, has_period) = (reading.fit() - excused, reading.is_exhaustive(), reading.has_period());
        let query = reading.conditions().and_then(|()| reading.operation()).and_then(|()| reading.finish());
        Interpretation { fit, is_exhaustive, has_period, query }
    };
    // "Rain" is a kind of weather, and also what a column of precipitation holds.
    let first = attempt(true);
    if first.query.is_ok() { first } else { Some(attempt(false)).filter(|it| it.query.is_ok()).unwrap_or(first) }
}

/// `earlier` with the conditions of a fragment such as "in March" in place of those on the same columns.
pub fn amend(earlier: &Query, fragment: &str, subject: Subject) -> Result<Query, Doubt> {
    let profile = Profile::of(subject);
    let mut reading = Parse::of(fragment, &profile, true);
    reading.earlier = earlier.filters.clone();
    reading.conditions()?;
    let measure = if earlier.column.is_some() { reading.named_measure()? } else { None };
    let new = reading.finish()?;
    if new == Query::default() && measure.is_none() {
        return Err(Doubt::Unclear);
    }
    let mut query = Query { offset: None, day_first: new.day_first.or(earlier.day_first), ..earlier.clone() };
    query.filters.retain(|old| new.filters.iter().all(|condition| condition.column != old.column));
    query.filters.extend(new.filters);
    query.column = measure.map(|at| subject.table.columns[at].name.clone()).or(query.column);
    Ok(query)
}

pub(super) fn names_currencies(column_name: &str) -> bool {
    lexicon::LEXICON.role(Role::Currency, &words::of_name(column_name)).is_some()
}
