//! The state that one turn leaves for the next.

use serde::{Deserialize, Serialize};

use super::Plan;
use super::task::{Task, errands};
use crate::agent::{Answer, Executed};
use crate::errands::grammar::{self, Consent, State};
use crate::tools::{Call, Output};

/// What a follow-up can refer to.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Thread {
    /// The tasks of the last turn that was more than small talk.
    pub(super) last: Vec<Task>,
    pub(super) waiting: Option<Waiting>,
    /// Where the next page of the last result begins.
    pub(super) next_offset: Option<usize>,
    /// The file that was read in the last turn that used any tool, and the line at which it goes on.
    pub(super) reading: Option<(String, Option<usize>)>,
    #[serde(flatten)]
    pub(super) errands: grammar::Thread,
}

/// A task that the user has been asked about.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Waiting {
    pub(super) task: Task,
    /// Tasks that cannot run before it.
    pub(super) after: Vec<Task>,
    /// Whether the question was the last thing said.
    pub(super) just_asked: bool,
    /// Whether the question was for a yes or a no.
    #[serde(default)]
    pub is_offer: bool,
    /// [`State::version`] when the question was asked.
    #[serde(default)]
    pub(super) version: i64,
    /// Whether this message has claimed the offer's record, so that its yes counts.
    #[serde(skip)]
    pub(super) is_open: bool,
}

impl Waiting {
    pub(super) fn of(tasks: impl IntoIterator<Item = Task>, state: &State) -> Option<Self> {
        let mut tasks = tasks.into_iter().map(|task| task.pinned(state));
        // The user is asked about a task only once its condition has held.
        let task = Task { condition: None, ..tasks.next()? };
        let (is_offer, version) = (task.offer(state).is_some(), state.version());
        Some(Self { task, after: tasks.collect(), just_asked: true, is_offer, version, is_open: false })
    }

    /// Whether it waits for a yes, or has had one and waits for a detail.
    pub fn rests_on_offer(&self) -> bool {
        self.task.consent != Consent::Plain
    }

    pub(super) fn tasks(&self) -> impl Iterator<Item = &Task> {
        [&self.task].into_iter().chain(&self.after)
    }
}

impl Thread {
    pub fn open(&mut self, offer: Waiting) {
        self.waiting = Some(Waiting { is_open: true, ..offer });
    }

    pub fn advance(
        &mut self,
        plan: Plan,
        waiting: Option<Waiting>,
        answer: &Answer,
        calls: &[Executed],
        state: &State,
    ) {
        // An offer lapses at once, so that a later "yes" to something else cannot accept it.
        let still_waiting = self.waiting.take().filter(|waiting| !plan.ends_wait && !waiting.is_offer);
        self.waiting = waiting.or(still_waiting.map(|waiting| Waiting { just_asked: false, ..waiting }));

        let used_tools = !answer.tool_calls.is_empty();
        if used_tools {
            self.next_offset = calls.last().and_then(|it| it.output()?.coverage()?.next_offset);
            self.reading = calls.iter().rev().find_map(|it| match it.output()? {
                Output::Read(excerpt) => Some((excerpt.passage.path.clone(), excerpt.next_line)),
                _ => None,
            });
        }
        let of_errands = calls.iter().filter_map(|it| match &it.call {
            Call::Errand(call) => Some((call, it.errand_output())),
            _ => None,
        });
        self.errands.advance(&errands(&plan.tasks), used_tools.then_some(&of_errands.collect::<Vec<_>>()), state);
        if answer.planner != super::NAME {
            self.errands.forget_order();
        }
        if !plan.tasks.iter().all(|task| task.goal.is_small_talk()) {
            self.last = plan.tasks;
        }
    }

    /// The words of the request that waits for the user.
    pub fn waiting_for(&self) -> Option<&str> {
        self.waiting.as_ref().map(|waiting| waiting.task.words.as_str())
    }
}
