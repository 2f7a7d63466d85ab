//! A chat model's calls as tasks that wait for the user's yes.

use super::plan::{Plan, Waiting};
use super::task::{Consent, Goal, Move, Task};
use super::wording::bare;
use crate::agent::Stance;
use crate::language::cue;
use crate::tools::{AddReminder, Call, CancelReminder, Remember, Snapshot, Tool, Undo};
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

/// Whether `reply` says yes to the offer. A verb that goes the other way, as "cancel it" does after an offer to set a
/// reminder, says no. So may any bare verb where the change is final.
pub(super) fn is_accepted(offer: &Waiting, reply: &str) -> bool {
    let rest = cue!(beside_agreement).replace_all(reply, "");
    let says_yes = cue!(agreement).is_match(bare(&rest));
    let is_final = offer.tasks().any(|task| matches!(task.goal, Goal::Say(_) | Goal::Other(_)));
    let adds = |task: &Task| match &task.goal {
        Goal::Remember { value, .. } => !value.is_empty(),
        goal => matches!(goal, Goal::Remind { .. }),
    };
    let verb_fits = match (cue!(removing).is_match(reply), cue!(keeping).is_match(reply)) {
        (true, _) => !offer.tasks().any(adds),
        (_, true) => offer.tasks().any(adds),
        _ => return says_yes,
    };
    verb_fits && (says_yes || (bare(&rest).is_empty() && !is_final))
}

fn task(words: &str, call: &Call, snapshot: &Snapshot) -> Task {
    let text = |name: &str| call.arguments[name].as_str().map(str::to_owned);
    let goal = match call.name.as_str() {
        AddReminder::NAME => {
            Goal::Remind { text: text("text"), when: text("at").and_then(|at| when::reply(&at)).unwrap_or_default() }
        }
        CancelReminder::NAME => {
            let id = call.arguments["id"].as_i64().or_else(|| text("id")?.parse().ok());
            Goal::Cancel { id, text: text("text") }
        }
        Remember::NAME => {
            Goal::Remember { key: text("key").unwrap_or_default(), value: text("value").unwrap_or_default() }
        }
        Undo::NAME => Goal::Undo,
        _ => Goal::Other(call.clone()),
    };
    Task { consent: Consent::Doubtful, ..Task::new(words, goal) }.pinned(snapshot)
}
