//! Compares what the agent did with what a case expects.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::cases::{Case, Turn};
use super::fact;
use crate::agent::{Answer, shorten};
use crate::errands::Reminder;
use crate::store::preferences::Preferences;
use crate::system::clock::rfc3339;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mismatch {
    /// Counts from 1. What is stored is checked after the last turn, and has none.
    pub turn: Option<usize>,
    pub what: Aspect,
    pub expected: String,
    pub actual: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Tools,
    Arguments,
    Status,
    Reply,
    Citation,
    Reminders,
    Preferences,
}

pub fn turn(number: usize, expected: &Turn, answer: &Answer) -> Vec<Mismatch> {
    let mut found = Vec::new();
    let mut differ =
        |what, expected: String, actual: String| found.push(Mismatch { turn: Some(number), what, expected, actual });

    // Calling one tool again, with a better query or repaired arguments, is still the same choice.
    let mut wanted: Vec<_> = expected.calls.iter().map(|call| call.name.as_str()).collect();
    let mut chosen: Vec<_> = answer.tool_calls.iter().map(|call| call.name.as_str()).collect();
    wanted.dedup();
    chosen.dedup();
    if wanted != chosen {
        differ(Aspect::Tools, list(wanted), list(chosen));
    }
    for call in &expected.calls {
        let made: Vec<_> =
            answer.tool_calls.iter().filter(|made| made.name == call.name).map(|made| &made.arguments).collect();
        let fits = |arguments: &&Value| call.arguments.iter().all(|(name, value)| same_value(value, &arguments[name]));
        if !made.is_empty() && !made.iter().any(fits) {
            differ(Aspect::Arguments, Value::Object(call.arguments.clone()).to_string(), list(made));
        }
    }
    if expected.status != answer.status {
        differ(Aspect::Status, expected.status.name().to_owned(), answer.status.name().to_owned());
    }
    // The 1 of a marker must not pass for the figure 1.
    let reply = (1..=answer.citations.len())
        .fold(answer.answer.clone(), |reply, number| reply.replace(&format!("[{number}]"), ""));
    for fact in expected.facts.iter().filter(|fact| !holds(&reply, fact)) {
        differ(Aspect::Reply, fact.clone(), shorten(&answer.answer, 300));
    }
    for falsehood in expected.never.iter().filter(|falsehood| holds(&reply, falsehood)) {
        differ(Aspect::Reply, format!("no {falsehood}"), shorten(&answer.answer, 300));
    }
    let cited = || answer.citations.iter().map(|passage| &passage.path);
    if let Some(file) =
        expected.cites.as_ref().filter(|file| !cited().any(|path| std::path::Path::new(path).ends_with(file)))
    {
        differ(Aspect::Citation, file.clone(), list(cited()));
    }
    found
}

pub fn effects(case: &Case, reminders: &[Reminder], preferences: &Preferences) -> Vec<Mismatch> {
    let mut found = Vec::new();
    let mut differ = |what, expected, actual| found.push(Mismatch { turn: None, what, expected, actual });
    let mut pairs = case.reminders.iter().zip(reminders);
    if case.reminders.len() != reminders.len()
        || !pairs
            .all(|(wanted, stored)| holds(&stored.text, &wanted.text) && same_text(&wanted.at, &rfc3339(&stored.at)))
    {
        let wanted = case.reminders.iter().map(|each| format!("{} at {}", each.text, each.at));
        differ(
            Aspect::Reminders,
            list(wanted),
            list(reminders.iter().map(|each| format!("{} at {}", each.text, rfc3339(&each.at)))),
        );
    }
    let is_stored = |(key, value): (&String, &String)| preferences.get(key).is_some_and(|stored| holds(stored, value));
    if case.preferences.len() != preferences.iter().count() || !case.preferences.iter().all(is_stored) {
        let wanted = case.preferences.iter().map(|(key, value)| format!("{key}={value}"));
        differ(
            Aspect::Preferences,
            list(wanted),
            list(preferences.iter().map(|(key, value)| format!("{key}={value}"))),
        );
    }
    found
}

pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { "none".to_owned() } else { items.join(", ") }
}

fn same_value(expected: &Value, actual: &Value) -> bool {
    match (expected, actual) {
        (Value::String(expected), Value::String(actual)) => same_text(expected, actual),
        _ => expected == actual,
    }
}

/// Times are the same instant, in whatever offset. Other text is contained.
fn same_text(expected: &str, actual: &str) -> bool {
    match expected.parse::<Timestamp>() {
        Ok(instant) => actual.parse().is_ok_and(|actual: Timestamp| actual == instant),
        Err(_) => holds(actual, expected),
    }
}

/// Whether `text` has one of the `|`-separated forms of `fact`.
fn holds(text: &str, fact: &str) -> bool {
    fact.split('|').any(|form| fact::is_in(form, text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_match_as_instants() {
        assert!(same_text("2026-11-19T09:00:00+08:00", "2026-11-19T01:00:00Z"));
        assert!(!same_text("2026-11-19T09:00:00+08:00", "2026-11-19T09:00:00Z"));
    }
}
