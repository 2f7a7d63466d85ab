//! Whether a write may run, and what kb shows of it when it has to ask.

use super::remark::Remark;
use super::task::{Consent, Goal, Move, Task};
use crate::language::Message;
use crate::tools::{CancelReminderArgs, Choice, EVERY_PREFERENCE, Snapshot, preference_label};
use crate::when;

impl Task {
    pub fn next_move(&self, snapshot: &Snapshot) -> Move {
        self.instead_of_writing(snapshot).unwrap_or_else(|| self.consented_move(snapshot))
    }

    pub fn is_offer(&self, snapshot: &Snapshot) -> bool {
        matches!(self.instead_of_writing(snapshot), Some(Move::Offer(_)))
    }

    /// An offered task with its time and its reminder fixed, so that a yes makes the very change that was shown.
    pub(super) fn pinned(self, snapshot: &Snapshot) -> Self {
        if !self.is_offer(snapshot) {
            return self;
        }
        let goal = match &self.goal {
            Goal::Remind { text, when } if let Ok(at) = self.due(when, snapshot) => {
                Goal::Remind { text: text.clone(), when: when::reply(&when::rfc3339(&at)).unwrap_or_default() }
            }
            Goal::Cancel { id, text }
                if let Choice::One(it) | Choice::Loose(it) =
                    Choice::of(*id, text, snapshot.reminders.clone(), snapshot.now.date()) =>
            {
                Goal::Cancel { id: Some(it.id), text: None }
            }
            other => other.clone(),
        };
        Self { goal, consent: Consent::Doubtful, ..self }
    }

    /// Whether nothing is left to ask the user, as far as can be told without calling the tool.
    pub fn is_complete(&self, snapshot: &Snapshot) -> bool {
        match &self.goal {
            Goal::Weather { city: None, .. } => snapshot.preferences.home_city().is_some(),
            Goal::Read { path: None, .. } | Goal::Calculate { expression: None } | Goal::Remind { text: None, .. } => {
                false
            }
            _ => !matches!(self.next_move(snapshot), Move::AskTime(..) | Move::Offer(_)),
        }
    }

    /// What takes the place of a write that the user has not plainly asked for.
    fn instead_of_writing(&self, snapshot: &Snapshot) -> Option<Move> {
        let language = snapshot.language;
        let offer = |message: Message| Some(Move::Offer(language.say(message)));
        let is_doubtful = self.consent == Consent::Doubtful;
        match &self.goal {
            _ if self.consent == Consent::Confirmed => None,
            Goal::Cancel { id, text } => {
                let args = CancelReminderArgs { id: *id, text: text.clone() };
                match Choice::of(args.id, &args.text, snapshot.reminders.clone(), snapshot.now.date()) {
                    Choice::Loose(it) => offer(Message::WouldCancel { reminder: &it.line(language) }),
                    _ if !is_doubtful => None,
                    Choice::One(it) => offer(Message::WouldCancel { reminder: &it.line(language) }),
                    Choice::All(all) => offer(Message::WouldCancelAll { total: all.len() }),
                    Choice::Nothing => Some(Move::Say(Remark::NoSuchReminder)),
                    // The tool asks which, and to choose one is to consent.
                    Choice::Several(_) => None,
                }
            }
            _ if !is_doubtful => None,
            Goal::Remind { text: None, .. } => offer(Message::WouldSetSomeReminder),
            Goal::Remind { text: Some(text), when } => match self.due(when, snapshot) {
                Ok(at) => offer(Message::WouldRemind { text, time: &when::say_instant(&at, language) }),
                Err(_) => offer(Message::WouldRemindLater { text }),
            },
            Goal::Remember { key, value } => {
                let label = &preference_label(key, language);
                offer(match value.is_empty() {
                    true if key == EVERY_PREFERENCE => Message::WouldForgetAll,
                    true => Message::WouldForget { label },
                    false => Message::WouldRemember { label, value },
                })
            }
            Goal::Other(call) => offer(Message::WouldCall { tool: &call.name, arguments: &call.arguments.to_string() }),
            Goal::Undo => offer(Message::WouldUndo),
            Goal::Say(Remark::ConversationErased) => offer(Message::WouldErase),
            _ => None,
        }
    }
}
