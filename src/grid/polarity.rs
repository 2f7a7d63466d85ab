//! The yes or no of a Chinese question, which the judge cannot read. It is told only where a clause repeats the
//! question's predicate, and so either affirms or denies it.

use super::value::only;
use super::{topic, words};
use crate::search::Candidate;
use crate::text::language::{figures, is_han, simplified, without_false_negations};
use crate::text::terms;

/// A denial so close before a figure sets a bound, as in 不少于3年.
const BOUND_BYTES: usize = 9;

/// The clauses that have the most of the predicate have to agree.
pub fn of(question: &str, candidate: &Candidate) -> Option<bool> {
    let question: String = question.chars().map(simplified).collect();
    let topic = without_false_negations(&topic::of(&question));
    let text: String = figures::normalised(&candidate.text).chars().map(simplified).collect();
    // A paragraph that opens with (一) is an item, though the search reads it as a sentence.
    let is_sentence = candidate.is_sentence && !text.starts_with('(');
    let (own, listed) = text.split_at(if is_sentence { text.len() } else { text.find(':').unwrap_or(0) });
    let parts = [(own, false), (listed, true)];
    let mut readings = Vec::new();
    // The predicate comes last, and a question with 或 has one in each alternative.
    for pairs in topic.split('或').map(|alternative| pairs(alternative.trim_start_matches('者'))) {
        let Some(last) = pairs.last() else { continue };
        for (sentence, is_listed) in parts.iter().flat_map(|(part, is)| part.split([';', '。']).map(|it| (it, *is))) {
            let clauses: Vec<_> = sentence.split(',').collect();
            for (at, clause) in clauses.iter().enumerate().filter(|(_, it)| !is_condition(it)) {
                let Some(end) = clause.rfind(last.as_str()) else { continue };
                let length = pairs.iter().rev().take_while(|pair| clause.contains(pair.as_str())).count();
                // A denial may reach over a comma either way, and what leads to a list may forbid its items.
                let before = clauses[..at].iter().rev().take_while(|it| !is_condition(it));
                let after = clauses[at + 1..].iter().filter(|it| pairs.iter().any(|pair| it.contains(pair.as_str())));
                let may_be_denied = is_listed || before.chain(after).any(|it| words::denial_of_a_verb().is_match(it));
                readings.push((length, affirms(&topic, clause, end).filter(|is_so| !(*is_so && may_be_denied))));
            }
        }
    }
    let most = readings.iter().map(|(length, _)| *length).max()?;
    only(readings.into_iter().filter(|(length, _)| *length == most).filter_map(|(_, is_so)| is_so))
}

/// A Chinese clause that ends in 的 names a case, and does not say what holds in it.
pub fn is_condition(clause: &str) -> bool {
    clause.trim_end_matches(|c: char| !c.is_alphanumeric()).ends_with('的')
}

/// The overlapping pairs of characters of a text's Chinese words, in order.
fn pairs(text: &str) -> Vec<String> {
    let runs = text.split(|c| !is_han(c) || terms::is_stop_character(c));
    runs.flat_map(terms::of).filter(|term| term.chars().count() == 2).collect()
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
