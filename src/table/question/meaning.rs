//! Matches the unknown words of a question to columns by their meaning.
//!
//! An embedding puts "humidity" nearly as close to `Wind` as "buyer" is to `Customer`, so only a clear winner counts.

use super::parser::Parser;
use super::part::{Match, Part, Role};
use crate::table::{Column, words};

/// A word this similar to a name is taken for it, if no other name comes within the margin.
const SYNONYM: f32 = 0.45;
const MARGIN: f32 = 0.12;
/// A question with more unknown phrases is not about the table.
const MOST_UNKNOWN: usize = 2;
const MOST_COLUMNS: usize = 60;

impl<'a> Parser<'a> {
    pub fn match_by_meaning(&mut self) {
        // A name that the table lacks is not another word for one that it has, and one character says too little.
        let is_word = |it: &Part| !it.text.contains(char::is_uppercase) && it.text.chars().count() > 1;
        // A verb may be a condition, however like a name it is: "reopened" is not `Opened`.
        let is_verb = |it: &Part| it.is_verb || it.text.ends_with("ed");
        let unknown = self.unused(|it| it.role == Role::Unknown && is_word(it) && !is_verb(it));
        let is_anchored = self.fit >= 1.0 || (self.subject.is_pointed && !self.subject.table.is_in_prose);
        if is_anchored && unknown.len() <= MOST_UNKNOWN && self.subject.table.columns.len() <= MOST_COLUMNS {
            for at in unknown {
                let (role, columns) = self.meaning(at).unwrap_or((Role::Unknown, Vec::new()));
                (self[at].role, self[at].columns, self[at].strength) = (role, columns, Match::Similar);
            }
        }
    }

    fn meaning(&self, at: usize) -> Option<(Role, Vec<&'a Column>)> {
        let (table, part) = (self.subject.table, &self[at]);
        let similarity = |name: &str| (self.subject.similarity)(&part.text, &words::of_name(name).join(" "));
        let mut scores: Vec<_> = table.columns.iter().map(|it| (similarity(&it.name), it)).collect();
        scores.sort_by(|a, b| b.0.total_cmp(&a.0));
        let title = Vec::from_iter(self.title().into_iter().map(|it| it.text));
        let as_rows = title.last().map_or(0.0, |noun| similarity(noun).max(similarity(&title.join(" "))));
        let (&(best, column), second) = (scores.first()?, scores.get(1).map_or(0.0, |it| it.0));

        if as_rows > best {
            (as_rows >= SYNONYM).then(|| (Role::Rows, Vec::new()))
        } else {
            (best >= SYNONYM && best - second.max(as_rows) >= MARGIN).then(|| (Role::Column, vec![column]))
        }
    }
}
