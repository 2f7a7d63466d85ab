//! The clause that a question names by its number.

use super::words;
use crate::document::Clause;

pub struct ClauseQuery {
    number: String,
    /// Whether an item of a plain list will do, as it does for a "clause" and not for a "section".
    admits_item: bool,
    /// The question without the number, and without the words that only ask for a text.
    pub rest: String,
}

impl ClauseQuery {
    pub fn by(question: &str) -> Option<Self> {
        let found = words::clause().iter().find_map(|form| form.captures(question))?;
        let rest = question.replacen(&found[0], " ", 1);
        Some(Self {
            number: Clause::number_of(&found["it"]),
            admits_item: found.name("division").is_none(),
            rest: super::keywords::without_frames(&words::recital().replace_all(&rest, " ")),
        })
    }

    /// Whether the number has several parts, so that little else than a clause has it.
    pub fn is_nested(&self) -> bool {
        self.number.contains('.')
    }

    pub fn is(&self, clause: &Clause) -> bool {
        clause.number == self.number && (self.admits_item || !clause.is_item)
    }

    /// The index terms of this clause's number, sorted.
    pub fn terms(&self) -> Vec<u32> {
        let mut terms = vec![Clause::term(&self.number, false)];
        terms.extend(self.admits_item.then(|| Clause::term(&self.number, true)));
        terms.sort_unstable();
        terms
    }
}
