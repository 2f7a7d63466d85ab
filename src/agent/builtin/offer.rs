//! A chat model's calls as tasks that wait for the user's yes.

use super::plan::Plan;
use super::task::{Consent, Goal, Move, Task};
use super::wording::bare;
use crate::agent::Stance;
use crate::language::cue;
use crate::tools::{AddReminder, Call, CancelReminder, Choice, Remember, Snapshot, Tool, Undo};
use crate::when;

pub fn plan(words: &str, calls: &[Call], snapshot: &Snapshot) -> Plan {
    let tasks = calls.iter().map(|call| task(words, call, snapshot)).collect();
    Plan { tasks, ends_wait: true, stance: Stance::Requests }
}

/// The line with which a call is offered.
pub fn describe(call: &Call, snapshot: &Snapshot) -> Option<String> {
    match task("", call, snapshot).next_move(snapshot) {
        Move::Offer(change) => Some(change),
        _ => None,
    }
}

pub fn is_agreement(reply: &str) -> bool {
    cue!(agreement).is_match(bare(reply))
}

fn task(words: &str, call: &Call, snapshot: &Snapshot) -> Task {
    let text = |name: &str| call.arguments[name].as_str().map(str::to_owned);
    let goal = match call.name.as_str() {
        AddReminder::NAME => {
            Goal::Remind { text: text("text"), when: text("at").and_then(|at| when::reply(&at)).unwrap_or_default() }
        }
        CancelReminder::NAME => {
            let id = call.arguments["id"].as_i64().or_else(|| text("id")?.parse().ok());
            // By its number, so that it is the same one after the other changes.
            match Choice::of(id, &text("text"), snapshot.reminders.clone(), snapshot.now.date()) {
                Choice::One(it) | Choice::Loose(it) => Goal::Cancel { id: Some(it.id), text: None },
                _ => Goal::Cancel { id, text: text("text") },
            }
        }
        Remember::NAME => {
            Goal::Remember { key: text("key").unwrap_or_default(), value: text("value").unwrap_or_default() }
        }
        Undo::NAME => Goal::Undo,
        _ => Goal::Other(call.clone()),
    };
    Task { consent: Consent::Doubtful, ..Task::new(words, goal) }
}
