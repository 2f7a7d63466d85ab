//! Takes a message as the answer to the question that kb asked.

use super::follow_up::read;
use super::task::{Goal, Task};
use super::{Understanding, Waiting};
use crate::errands::grammar::{self, Consent, Errand, Remark};
use crate::intent::wording::{bare, is_question, length, without_pleasantries};
use crate::intent::{Intent, Scores, files};
use crate::tools::Call;

impl Understanding<'_> {
    /// The waiting tasks with the user's reply filled in, or `None` if the user has moved on.
    pub(super) fn complete_waiting(&self, message: &str) -> Option<Vec<Task>> {
        let waiting = self.memory.thread.waiting.as_ref()?;
        let &Waiting { ref task, just_asked, is_offer, is_open, .. } = waiting;
        let (reply, errand) = (without_pleasantries(message), task.errand().map(|task| task.goal));
        let say = |remark| Some(vec![Task::new(reply, Goal::Errand(Errand::Say(remark)))]);
        let dropped = || say(if is_offer { Remark::Unchanged } else { Remark::Dropped });
        if is_offer && grammar::accepts(message, &waiting.tasks().map(Task::errand).collect::<Vec<_>>()) {
            return if is_open { Some(self.confirmed(waiting)) } else { say(Remark::Lapsed) };
        }
        if is_offer && (Scores::of(reply).best() == Intent::Thanks || grammar::is_only_polite(reply)) {
            return dropped();
        }
        if grammar::is_refusal(errand.as_ref(), reply, is_offer) {
            return just_asked.then(dropped)?;
        }
        // To give the time of an offered reminder is to accept it.
        let may_answer = |errand: &&Errand| !is_offer || (is_open && matches!(errand, Errand::Remind { .. }));
        let answer =
            errand.as_ref().filter(may_answer).and_then(|it| self.grammar().plain_answer(it, reply, just_asked));
        let (goal, consent) = match answer {
            Some(errand) if task.consent == Consent::Doubtful => (Goal::Errand(errand), Consent::Confirmed),
            Some(errand) => (Goal::Errand(errand), task.consent),
            None if !just_asked => return None,
            None if grammar::gives_up(errand.as_ref(), reply) => return dropped(),
            None if is_offer || is_question(reply) => return None,
            None if let Goal::Call(call) = &task.goal
                && let Some(call) = self.with_chosen_document(call, reply) =>
            {
                (Goal::Call(call), task.consent)
            }
            None => (loose_answer(&task.goal, reply)?, task.consent),
        };
        let may_spare = matches!(goal, Goal::Errand(Errand::Cancel(_))) && self.grammar().may_spare(reply);
        let consent = if may_spare { Consent::Doubtful } else { consent };
        Some([Task { goal, consent, ..task.clone() }].into_iter().chain(waiting.after.iter().cloned()).collect())
    }

    /// What "all" or "the last change" stands for may be something else by now, and then the offer is made afresh.
    fn confirmed(&self, offer: &Waiting) -> Vec<Task> {
        let is_as_shown = offer.version == self.state.version();
        let confirmed = |task: &Task| match task.consent {
            Consent::Doubtful if is_as_shown => Task { consent: Consent::Confirmed, ..task.clone() },
            _ => task.clone(),
        };
        offer.tasks().map(confirmed).collect()
    }
}

/// Any other reply that is not a request of its own.
fn loose_answer(goal: &Goal, reply: &str) -> Option<Goal> {
    match goal {
        Goal::Errand(errand) => errand.with_loose_answer(reply).map(Goal::Errand),
        Goal::Call(Call::Read(call)) if call.section.is_none() => {
            let is_name = !bare(reply).is_empty() && length(reply) <= 4 && !grammar::is_new_request(reply);
            Some(read(Some(files::file(reply).or(is_name.then(|| bare(reply).to_owned()))?), call.from_line))
        }
        _ => None,
    }
}
