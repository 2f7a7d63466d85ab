//! The tasks of one turn.

use super::task::{Goal, Task, errands};
use super::thread::Waiting;
use crate::agent::{ExpectedCall, SpeechAct};
use crate::errands::grammar::{Consent, Errand, State};
use crate::tools::Call;

/// The tasks of one turn, in the order spoken.
#[derive(Debug)]
pub struct Plan {
    pub(super) tasks: Vec<Task>,
    /// Whether the turn answers or gives up the request that was waiting.
    pub(super) ends_wait: bool,
    pub speech_act: SpeechAct,
}

impl Plan {
    /// A chat model's calls as tasks that wait for the user's yes.
    pub fn offering(words: &str, calls: &[Call], state: &State) -> Self {
        let tasks = calls.iter().map(|call| Task::offering(words, call, state)).collect();
        Self { tasks, ends_wait: true, speech_act: SpeechAct::Request }
    }

    pub fn wanted(&self, state: &State) -> Vec<ExpectedCall> {
        let wanted = |task: &Task| {
            let (complete, conditional) = (task.is_complete(state), task.condition.is_some());
            let table = match &task.goal {
                Goal::Obstructed(_, obstacle) => Some(obstacle.table.clone()),
                Goal::Call(Call::Table(call)) => Some(call.table.clone()),
                _ => None,
            };
            Some(ExpectedCall { call: task.call(state)?, complete, conditional, table })
        };
        self.tasks.iter().filter_map(wanted).collect()
    }

    /// The first task that lacks an argument or a yes, with those that hang on it.
    pub fn unfinished(&self, state: &State) -> Option<Waiting> {
        let first = self.tasks.iter().position(|task| !task.is_complete(state))?;
        let dependent = |task: &&Task| task.condition.is_some() || task.offer(state).is_some();
        let tasks = [&self.tasks[first]].into_iter().chain(self.tasks[first + 1..].iter().take_while(dependent));
        Waiting::of(tasks.cloned(), state)
    }

    /// Whether a chat model has to stay out of the turn.
    pub fn is_for_kb_alone(&self, state: &State) -> bool {
        errands(&self.tasks).iter().any(|task| task.goal.is_for_kb_alone())
            || self.tasks.iter().any(|task| task.consent != Consent::Plain || task.offer(state).is_some())
    }

    pub fn erases_conversation(&self) -> bool {
        self.has_consent_to(Errand::erases_conversation)
    }

    pub fn forgets_everything(&self) -> bool {
        self.erases_conversation() && self.has_consent_to(Errand::forgets_all_preferences)
    }

    fn has_consent_to(&self, is_meant: fn(&Errand) -> bool) -> bool {
        errands(&self.tasks).iter().any(|task| task.consent != Consent::Doubtful && is_meant(&task.goal))
    }
}

/// The line with which a call would be offered, if it changes anything.
pub fn describe(call: &Call, state: &State) -> Option<String> {
    Task::offering("", call, state).offer(state)
}
