//! What the user asked for: a call, an errand, or a remark that needs no tool.

use serde::{Deserialize, Serialize};

use super::obstacle::Obstacle;
use super::remark::Remark;
use super::words::Message;
use crate::errands::grammar::{self, Consent, Errand, Move, State};
use crate::tools::{Call, FileRead, SearchKnowledge};

pub type Task = grammar::Task<Goal>;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    Say(Remark),
    /// A search in the place of a table's query.
    Obstructed(SearchKnowledge, Obstacle),
    #[serde(untagged)]
    Call(Call),
    #[serde(untagged)]
    Errand(Errand),
}

impl Goal {
    pub fn searching(search: SearchKnowledge, obstacle: Option<Obstacle>) -> Self {
        match obstacle {
            Some(obstacle) => Self::Obstructed(search, obstacle),
            None => Self::Call(Call::Search(search)),
        }
    }

    pub fn search(&self) -> Option<&SearchKnowledge> {
        match self {
            Self::Obstructed(search, _) | Self::Call(Call::Search(search)) => Some(search),
            _ => None,
        }
    }

    pub fn is_small_talk(&self) -> bool {
        matches!(self, Self::Say(_) | Self::Errand(Errand::Say(_)))
    }
}

impl From<grammar::Task> for Task {
    fn from(task: grammar::Task) -> Self {
        task.with_goal(Goal::Errand(task.goal.clone()))
    }
}

impl Task {
    /// A chat model's call, which waits for the user's yes.
    pub fn offering(words: &str, call: &Call, state: &State) -> Self {
        let errand = if let Call::Errand(call) = call { Errand::of_write(call) } else { None };
        let goal = errand.map_or_else(|| Goal::Call(call.clone()), Goal::Errand);
        Self { consent: Consent::Doubtful, ..Self::new(words, goal) }.pinned(state)
    }

    pub fn errand(&self) -> Option<grammar::Task> {
        if let Goal::Errand(errand) = &self.goal { Some(self.with_goal(errand.clone())) } else { None }
    }

    /// Fixes the task's time and reminder, so that neither the clock nor a later change can alter its meaning.
    pub fn pinned(self, state: &State) -> Self {
        self.errand().map_or(self, |errand| errand.pinned(state).into())
    }

    /// `None` for a remark. `is_allowed` passes over any doubt about a write.
    pub fn step(&self, state: &State, is_allowed: bool) -> Option<Move<Call>> {
        Some(match &self.goal {
            Goal::Say(_) => return None,
            Goal::Obstructed(search, _) => Move::Call(Call::Search(search.clone())),
            Goal::Call(call) if is_allowed || self.consent != Consent::Doubtful => Move::Call(call.clone()),
            Goal::Call(call) => {
                let offer = Message::WouldCall { tool: call.name(), arguments: &call.arguments().to_string() };
                Move::Offer(state.language.say(offer))
            }
            Goal::Errand(errand) => {
                let task = self.with_goal(errand.clone());
                match if is_allowed { task.consented_move(state) } else { task.next_move(state) } {
                    Move::Call(call) => Move::Call(Call::Errand(call)),
                    Move::Ask(call, question) => Move::Ask(Call::Errand(call), question),
                    Move::Offer(change) => Move::Offer(change),
                    Move::Say(remark) => Move::Say(remark),
                }
            }
        })
    }

    /// The call that the task comes to, now or once the user has said more.
    pub fn call(&self, state: &State) -> Option<Call> {
        if let Move::Call(call) | Move::Ask(call, _) = self.step(state, true)? { Some(call) } else { None }
    }

    /// The change in words, if it has to be offered first.
    pub fn offer(&self, state: &State) -> Option<String> {
        if let Move::Offer(change) = self.step(state, false)? { Some(change) } else { None }
    }

    /// Whether nothing is left to ask the user, as far as can be told without calling the tool.
    pub fn is_complete(&self, state: &State) -> bool {
        let lacks_path = matches!(self.goal, Goal::Call(Call::Read(FileRead { path: None, .. })));
        self.errand().map_or(!lacks_path && self.offer(state).is_none(), |errand| errand.is_complete(state))
    }
}

pub fn errands(tasks: &[Task]) -> Vec<grammar::Task> {
    tasks.iter().filter_map(Task::errand).collect()
}
