//! Takes a sentence as the answer to the question that kb asked.

use super::plan::Waiting;
use super::remark::Remark;
use super::task::{Consent, Goal, Task};
use super::understanding::Understanding;
use super::wording::{bare, fragment, is_filler, is_question, length, without_pleasantries};
use super::{offer, slots};
use crate::agent::act::{Act, Acts};
use crate::agent::intent::{Intent, Scores};
use crate::language::cue;
use crate::tools::{arithmetic, place};
use crate::when;

/// A sentence this likely to be a request is not taken for a name or a reminder's text.
const NEW_REQUEST: f32 = 0.8;

impl Understanding<'_> {
    /// The waiting tasks with the user's reply filled in, or `None` if the user has moved on.
    pub(super) fn complete_waiting(&self, message: &str) -> Option<Vec<Task>> {
        let reply = without_pleasantries(message);
        let waiting @ Waiting { task, after, just_asked, is_offer, .. } = self.memory.thread.waiting.as_ref()?;
        let (scores, acts) = (Scores::of(reply), Acts::of(reply));
        let say = |remark| Some(vec![Task::new(reply, Goal::Say(remark))]);
        let dropped = || say(if *is_offer { Remark::Unchanged } else { Remark::Dropped });
        if *is_offer && offer::is_accepted(waiting, message) {
            // What "all" or "the last change" stands for may be something else by now, so the offer is made afresh.
            let is_as_shown = waiting.version == self.snapshot.version();
            let confirmed = |task: &Task| match task.consent {
                Consent::Doubtful if is_as_shown => Task { consent: Consent::Confirmed, ..task.clone() },
                _ => task.clone(),
            };
            return if waiting.is_open { Some(waiting.tasks().map(confirmed).collect()) } else { say(Remark::Lapsed) };
        }
        if *is_offer
            && (scores.best() == Intent::Thanks || bare(&cue!(beside_agreement).replace_all(reply, "")).is_empty())
        {
            return dropped();
        }
        // "Not at 5pm" and "don't cancel the second one" hold an answer, and are none.
        let writes = matches!(task.goal, Goal::Remind { .. } | Goal::Cancel { .. } | Goal::Remember { .. });
        let wants_text = matches!(task.goal, Goal::Remind { text: None, .. }) && !cue!(reminding).is_match(reply);
        if (writes || *is_offer) && !wants_text && acts.best() == Act::Prohibition && cue!(negation).is_match(reply) {
            return just_asked.then(dropped)?;
        }
        let answer = self.plain_answer(&task.goal, reply, *just_asked).filter(|_| {
            let is_only_asked = acts.best() == Act::Question && is_question(reply) && fragment(reply).is_none();
            !(writes && is_only_asked) && (!is_offer || (waiting.is_open && matches!(task.goal, Goal::Remind { .. })))
        });
        let (goal, consent) = match answer {
            Some(goal) if task.consent == Consent::Doubtful => (goal, Consent::Confirmed),
            Some(goal) => (goal, task.consent),
            None if !just_asked => return None,
            None if gives_up(reply, &scores, &task.goal) => return dropped(),
            None if *is_offer || is_question(reply) => return None,
            None => (loose_answer(&task.goal, reply, &scores)?, task.consent),
        };
        Some([Task { goal, consent, ..task.clone() }].into_iter().chain(after.iter().cloned()).collect())
    }

    /// A reply that is nothing but a time, a place or a choice. The first two count even after
    /// the talk has turned to something else, unless they follow up on that instead.
    fn plain_answer(&self, goal: &Goal, reply: &str, just_asked: bool) -> Option<Goal> {
        let may_follow_up = !just_asked
            && self.memory.thread.last.iter().any(|task| matches!(task.goal, Goal::Weather { .. } | Goal::Time { .. }));
        match goal {
            _ if may_follow_up && fragment(reply).is_some() => None,
            Goal::Remind { text, when } => {
                let is_only_a_time = when::find(reply).is_some_and(|mention| is_filler(&mention.remove_from(reply)));
                let answer = when::reply(reply).filter(|_| {
                    is_only_a_time || (just_asked && text.is_some() && length(reply) <= 3 && !is_question(reply))
                })?;
                Some(Goal::Remind { text: text.clone(), when: when.clone().amended(answer) })
            }
            Goal::Weather { when, city } => {
                let (day, rest) = slots::time(reply);
                if just_asked && day.has_day() && is_filler(&rest) {
                    return Some(Goal::Weather { city: city.clone(), when: day });
                }
                let mention = place::known(&rest)?;
                let qualified = pattern!(r"^, *\p{Lu}[\p{L} ]*$").is_match(bare_end(&rest[mention.span.end..]));
                let city = if qualified { bare(&rest[mention.span.start..]).to_owned() } else { mention.name };
                (qualified || is_filler(&format!("{} {}", &rest[..mention.span.start], &rest[mention.span.end..])))
                    .then(|| Goal::Weather { city: Some(city), when: if day.has_day() { day } else { when.clone() } })
            }
            Goal::Cancel { .. } if just_asked => {
                self.chosen_reminder(reply).map(|id| Goal::Cancel { id: Some(id), text: None })
            }
            _ => None,
        }
    }
}

fn bare_end(text: &str) -> &str {
    text.trim_end_matches(['.', '?', '!', ' '])
}

fn gives_up(reply: &str, scores: &Scores, goal: &Goal) -> bool {
    let calls_it_off = scores.best() == Intent::CancelReminder
        && !matches!(goal, Goal::Cancel { .. })
        && slots::cancel_target(reply).is_none();
    calls_it_off
        || (matches!(scores.best(), Intent::Decline | Intent::Undo) && scores.confidence() > 0.5)
        || cue!(refusal).is_match(bare(reply))
}

/// Any other reply that is not a request of its own.
fn loose_answer(goal: &Goal, reply: &str, scores: &Scores) -> Option<Goal> {
    // "Call the bank" looks like a request that no tool serves, and is a fine thing to be reminded of.
    let is_request =
        !matches!(scores.best(), Intent::Search | Intent::Unsupported) && scores.confidence() >= NEW_REQUEST;
    let whole = Some(bare(reply).to_owned()).filter(|text| !text.is_empty());
    match goal {
        Goal::Calculate { .. } => Some(Goal::Calculate { expression: Some(arithmetic::expression(reply, None)?) }),
        Goal::Read { from_line, .. } => {
            let path = slots::file(reply).or(whole.filter(|_| !is_request && length(reply) <= 4))?;
            Some(Goal::Read { path: Some(path), from_line: *from_line })
        }
        Goal::Weather { when, .. } if scores.best() == Intent::Remember || !is_request => {
            let city = place::find(reply).map(|mention| mention.name).or(whole.filter(|_| length(reply) <= 3))?;
            Some(Goal::Weather { city: Some(city), when: when.clone() })
        }
        Goal::Time { .. } if !is_request => {
            let place = slots::zone(reply)
                .or_else(|| Some(place::known(reply)?.name))
                .or(whole.filter(|_| length(reply) <= 3))?;
            Some(Goal::Time { place: Some(place) })
        }
        Goal::Remember { key, .. } if length(reply) <= 3 => Some(Goal::Remember { key: key.clone(), value: whole? }),
        Goal::Cancel { .. } if !is_request || scores.best() == Intent::CancelReminder => {
            Some(Goal::Cancel { id: None, text: Some(slots::cancel_target(reply)?) })
        }
        Goal::Remind { text: None, when } if !is_request || scores.best() == Intent::AddReminder => {
            let (time, rest) = slots::time(reply);
            let subject = cue!(before_subject).replace(bare(&rest), "").into_owned();
            let text = if cue!(reminding).is_match(reply) { slots::reminder_text(&rest) } else { Some(subject) };
            Some(Goal::Remind { text: text.filter(|text| !text.is_empty()), when: when.clone().amended(time) })
        }
        Goal::Remind { text, when } => {
            let names_another =
                scores.best() == Intent::AddReminder && slots::reminder_text(&slots::time(reply).1).is_some();
            let time = when::find(reply)
                .filter(|_| !names_another && (!is_request || scores.best() == Intent::AddReminder))?
                .when;
            Some(Goal::Remind { text: text.clone(), when: when.clone().amended(time) })
        }
        _ => None,
    }
}
