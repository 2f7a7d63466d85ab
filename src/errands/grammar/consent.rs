//! Whether a write may run, and what kb shows of it when it has to ask.

use super::words::{self, Message};
use super::{Consent, Errand, Move, Remark, State, Task};
use crate::errands::preferences::{EVERY_PREFERENCE, Remember, preference_label};
use crate::errands::reminders::{CancelReminder, Choice};
use crate::errands::{place, when};
use crate::intent::wording::bare;
use crate::store::preferences::Preferences;
use crate::system::clock::rfc3339;

impl Task {
    pub fn next_move(&self, state: &State) -> Move {
        self.instead_of_writing(state).unwrap_or_else(|| self.consented_move(state))
    }

    pub(super) fn is_offer(&self, state: &State) -> bool {
        matches!(self.instead_of_writing(state), Some(Move::Offer(_)))
    }

    /// An offered task with its time and its reminder fixed, so that a yes makes the very change that was shown.
    pub fn pinned(self, state: &State) -> Self {
        if !self.is_offer(state) {
            return self;
        }
        let goal = match &self.goal {
            Errand::Remind { text, when } if let Ok(at) = self.due(when, state) => {
                Errand::Remind { text: text.clone(), when: when::reply(&rfc3339(&at)).unwrap_or_default() }
            }
            Errand::Cancel(call) if let Choice::One(it) | Choice::Loose(it) = state.choice(call) => {
                Errand::cancel(it.id)
            }
            other => other.clone(),
        };
        Self { goal, consent: Consent::Doubtful, ..self }
    }

    /// What takes the place of a write that the user has not plainly asked for.
    fn instead_of_writing(&self, state: &State) -> Option<Move> {
        let language = state.language;
        let offer = |message: Message| Some(Move::Offer(language.say(message)));
        let is_doubtful = self.consent == Consent::Doubtful;
        match &self.goal {
            _ if self.consent == Consent::Confirmed => None,
            Errand::Cancel(call) => match state.choice(call) {
                Choice::Loose(it) => offer(Message::WouldCancel { reminder: &it.line(language) }),
                _ if !is_doubtful => None,
                Choice::One(it) => offer(Message::WouldCancel { reminder: &it.line(language) }),
                Choice::All(all) => offer(Message::WouldCancelAll { total: all.len() }),
                Choice::Nothing => Some(Move::Say(Remark::NoSuchReminder)),
                // The tool asks which, and to choose one is to consent.
                Choice::Several(_) => None,
            },
            _ if !is_doubtful => None,
            Errand::Remind { text: None, .. } => offer(Message::WouldSetSomeReminder),
            Errand::Remind { text: Some(text), when } => match self.due(when, state) {
                Ok(at) => offer(Message::WouldRemind { text, time: &when::say_instant(&at, language) }),
                Err(_) => offer(Message::WouldRemindLater { text }),
            },
            Errand::Remember(Remember { key, value }) => {
                let label = &preference_label(key, language);
                offer(match value.is_empty() {
                    true if key == EVERY_PREFERENCE => Message::WouldForgetAll,
                    true => Message::WouldForget { label },
                    false => Message::WouldRemember { label, value },
                })
            }
            Errand::Undo => offer(Message::WouldUndo),
            Errand::Say(Remark::ConversationErased) => offer(Message::WouldErase),
            _ => None,
        }
    }
}

impl State {
    pub(super) fn choice(&self, call: &CancelReminder) -> Choice {
        Choice::of(call.id, &call.text, self.reminders.clone(), self.now.date())
    }
}

/// Whether `reply` says yes to an offer of these changes, where `None` is a call to another program. A verb that goes
/// the other way, as "cancel it" does after an offer to set a reminder, says no. So may any bare verb where the change
/// is final.
pub fn accepts(reply: &str, changes: &[Option<Task>]) -> bool {
    // "Sure?" asks back.
    if reply.contains(['?', '？']) {
        return false;
    }
    let rest = words::beside_agreement().replace_all(reply, "");
    let says_yes = words::agreement().is_match(bare(&rest));
    let is_final = changes.iter().any(|task| task.as_ref().is_none_or(|task| task.goal.erases_conversation()));
    let adds = changes.iter().flatten().any(|task| match &task.goal {
        Errand::Remember(call) => !call.value.is_empty(),
        goal => matches!(goal, Errand::Remind { .. }),
    });
    let verb_fits = match (words::removing().is_match(reply), words::keeping().is_match(reply)) {
        (true, _) => !adds,
        (_, true) => adds,
        _ => return says_yes,
    };
    verb_fits && (says_yes || (is_only_polite(reply) && !is_final))
}

/// Whether `reply` is only what may stand beside a yes.
pub fn is_only_polite(reply: &str) -> bool {
    bare(&words::beside_agreement().replace_all(reply, "")).is_empty()
}

/// Whether an argument is from kb's own vocabulary, so that the user need not have said it: the key of a preference, or
/// a well-known place.
pub fn is_stock_word(text: &str) -> bool {
    let keys = [Preferences::HOME_CITY, Preferences::REMINDER_TIME, Preferences::TEMPERATURE_UNIT, Preferences::NAME];
    keys.contains(&text) || place::known(text).is_some_and(|place| place.span.len() == text.len())
}

pub fn names_a_time(text: &str) -> bool {
    when::reply(text).is_some()
}
