//! The yes or no of a Chinese question, which the judge cannot read. It is told only where a clause repeats the
//! question's predicate, and so either affirms or denies it.

use super::statement::{self, Form, Statement, is_condition};
use super::value::only;
use super::words;
use crate::text::language::{figures, simplified, without_false_negations};

/// A denial so close before a figure sets a bound, as in 不少于3年.
const BOUND_BYTES: usize = 9;

/// The clauses that have the most of the predicate have to agree.
pub fn of(question: &str, statements: &[Statement]) -> Option<bool> {
    let question: String = question.chars().map(simplified).collect();
    let topic = without_false_negations(&statement::topic(&question));
    // The predicate comes last.
    let pairs: Vec<_> = statement::pairs(&topic).flatten().collect();
    let mut readings = Vec::new();
    for statement in statements.iter().filter(|it| it.is_near() && it.form != Form::Row) {
        let text: String = figures::normalised(&statement.text).chars().map(simplified).collect();
        let clauses: Vec<_> = text.split(',').collect();
        for (at, clause) in clauses.iter().enumerate().filter(|(_, it)| !is_condition(it)) {
            let length = pairs.iter().rev().take_while(|pair| clause.contains(*pair)).count();
            let Some(end) = clause.rfind(pairs.last()?) else { continue };
            // A denial may reach over a comma, and what leads to a list may forbid its items.
            let mut before = clauses[..at].iter().rev().take_while(|it| !is_condition(it));
            let may_be_denied = before.any(|it| words::denial_of_a_verb().is_match(it))
                || (statement.form == Form::Item && statement.coverage < 1.0);
            readings.push((length, affirms(&topic, clause, end).filter(|is_so| !(*is_so && may_be_denied))));
        }
    }
    let most = readings.iter().map(|(length, _)| *length).max()?;
    only(readings.into_iter().filter(|(length, _)| *length == most).filter_map(|(_, is_so)| is_so))
}

/// `end` is where the clause has the last word of the predicate.
fn affirms(topic: &str, clause: &str, end: usize) -> Option<bool> {
    // One that both have before the same character denies nothing between them, as in 不动产.
    let denials = |text: &str, other: &str| {
        let is_own = |it: &regex::Match| !other.contains(&text[it.start()..text.ceil_char_boundary(it.end() + 1)]);
        words::denial().find_iter(text).filter(is_own).map(|it| it.range()).collect::<Vec<_>>()
    };
    let is_bound = |at: usize| figures::claimed(clause).iter().any(|it| (at..=at + BOUND_BYTES).contains(&it.at));
    match (&denials(topic, clause)[..], &denials(clause, topic)[..]) {
        ([], []) => Some(true),
        ([], [denial]) if denial.start < end && !is_bound(denial.start) => {
            words::denial_of_a_verb().is_match(&clause[denial.clone()]).then_some(false)
        }
        _ => None,
    }
}
