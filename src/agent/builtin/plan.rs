//! The tasks of one turn, and what is left of them for the next.

use serde::{Deserialize, Serialize};

use super::remark::Remark;
use super::task::{Consent, Goal, Task};
use crate::agent::{Stance, Wanted};
use crate::tools::{EVERY_PREFERENCE, Snapshot};

/// The tasks of one turn, in the order spoken.
#[derive(Debug)]
pub struct Plan {
    pub(super) tasks: Vec<Task>,
    /// Whether the turn answers or gives up the request that was waiting.
    pub(super) ends_wait: bool,
    pub(super) stance: Stance,
}

impl Plan {
    pub fn wanted(&self, snapshot: &Snapshot) -> Vec<Wanted> {
        let wanted = |task: &Task| {
            let (complete, conditional) = (task.is_complete(snapshot), task.condition.is_some());
            Some(Wanted { call: task.call(snapshot)?, complete, conditional })
        };
        self.tasks.iter().filter_map(wanted).collect()
    }

    pub fn stance(&self) -> Stance {
        self.stance
    }

    /// The first task that lacks an argument or a yes, with those that hang on it.
    pub fn unfinished(&self, snapshot: &Snapshot) -> Option<Waiting> {
        let first = self.tasks.iter().position(|task| !task.is_complete(snapshot))?;
        let dependent = |task: &&Task| task.condition.is_some() || task.is_offer(snapshot);
        let tasks = [&self.tasks[first]].into_iter().chain(self.tasks[first + 1..].iter().take_while(dependent));
        Waiting::of(tasks.cloned(), snapshot)
    }

    /// Whether a chat model has to stay out of the turn. It cannot erase a conversation, does not know how kb works,
    /// and must not settle a doubt about a write.
    pub fn is_for_kb_alone(&self, snapshot: &Snapshot) -> bool {
        self.tasks.iter().any(|task| {
            let is_own = matches!(
                task.goal,
                Goal::Undo
                    | Goal::Say(
                        Remark::ConversationErased | Remark::Unchanged | Remark::Lapsed | Remark::Explanation(_)
                    )
            );
            is_own || task.consent != Consent::Plain || task.is_offer(snapshot)
        })
    }

    pub fn erases_conversation(&self) -> bool {
        self.consented().any(|goal| matches!(goal, Goal::Say(Remark::ConversationErased)))
    }

    pub fn forgets_everything(&self) -> bool {
        self.erases_conversation()
            && self.consented().any(|goal| matches!(goal, Goal::Remember { key, .. } if key == EVERY_PREFERENCE))
    }

    fn consented(&self) -> impl Iterator<Item = &Goal> {
        self.tasks.iter().filter(|task| task.consent != Consent::Doubtful).map(|task| &task.goal)
    }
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
    pub(super) is_offer: bool,
    /// [`Snapshot::version`] when the question was asked.
    #[serde(default)]
    pub(super) version: i64,
    /// Whether this message has claimed the offer's record, so that its yes counts.
    #[serde(skip)]
    pub(super) is_open: bool,
}

impl Waiting {
    pub(super) fn of(tasks: impl IntoIterator<Item = Task>, snapshot: &Snapshot) -> Option<Self> {
        let mut tasks = tasks.into_iter().map(|task| task.pinned(snapshot));
        // The user is asked about a task only once its condition has held.
        let task = Task { condition: None, ..tasks.next()? };
        let (is_offer, version) = (task.is_offer(snapshot), snapshot.version());
        Some(Self { task, after: tasks.collect(), just_asked: true, is_offer, version, is_open: false })
    }

    pub fn is_offer(&self) -> bool {
        self.is_offer
    }

    /// Whether it waits for a yes, or has had one and waits for a detail.
    pub fn rests_on_offer(&self) -> bool {
        self.task.consent != Consent::Plain
    }

    pub(super) fn tasks(&self) -> impl Iterator<Item = &Task> + Clone {
        [&self.task].into_iter().chain(&self.after)
    }
}

/// What a follow-up can refer to.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Thread {
    /// The tasks of the last turn that was more than small talk.
    pub(super) last: Vec<Task>,
    /// The last place spoken of, for "there".
    pub(super) place: Option<String>,
    pub(super) waiting: Option<Waiting>,
}

impl Thread {
    pub fn open(&mut self, offer: Waiting) {
        self.waiting = Some(Waiting { is_open: true, ..offer });
    }

    pub fn advance(&mut self, plan: Plan, waiting: Option<Waiting>) {
        // An offer lapses at once, so that a later "yes" to something else cannot accept it.
        let still_waiting = self
            .waiting
            .take()
            .filter(|waiting| !plan.ends_wait && !waiting.is_offer)
            .map(|waiting| Waiting { just_asked: false, ..waiting });
        self.waiting = waiting.or(still_waiting);
        for task in &plan.tasks {
            self.place = task.place().map(str::to_owned).or(self.place.take());
        }
        if !plan.tasks.iter().all(Task::is_small_talk) {
            self.last = plan.tasks;
        }
    }

    /// The words of the request that waits for the user.
    pub fn waiting_for(&self) -> Option<&str> {
        self.waiting.as_ref().map(|waiting| waiting.task.words.as_str())
    }
}
