//! A number or a period of a question, as one end of a comparison.

use std::ops::Range;

use super::Doubt;
use super::parse::Parse;
use super::parts::Form;
use crate::table::words::Relation;
use crate::text::period::Period;

/// How many parts may stand between a comparison and its column's name.
pub const REACH: usize = 4;

/// A number or a period, with how it is compared and all the parts that say so.
pub struct Bound {
    pub at: usize,
    pub relation: Option<Relation>,
    /// Whether the words compare sizes, and not dates.
    pub is_of_size: bool,
    pub parts: Range<usize>,
}

impl Parse<'_> {
    pub fn period(&self, at: usize) -> Option<Period> {
        match self.parts[at].form {
            Form::Period(period) | Form::Number(_, Some(period)) => Some(period),
            _ => None,
        }
    }

    pub fn relation(&mut self, bound: &Bound, column: usize) -> Result<Relation, Doubt> {
        let relation = bound.relation.unwrap_or(Relation::Equals);
        if self.is_denied(bound.parts.start, column) { relation.opposite().ok_or(Doubt::Unclear) } else { Ok(relation) }
    }
}
