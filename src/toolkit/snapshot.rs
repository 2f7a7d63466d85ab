//! The plain state of a run, which is all that a tool learns about its caller.

use std::sync::Arc;

use jiff::ZonedDateTime;

use super::{Effect, Searches, Spec};
use crate::store::change::Change;
use crate::store::preferences::Preferences;
use crate::text::language::{Language, Sentence};

/// Start from the registry's, then set what the planner knows.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The user's words for this call. A report answers what they ask.
    pub question: String,
    pub language: Language,
    /// The time in the user's zone.
    pub now: ZonedDateTime,
    pub preferences: Preferences,
    /// What the writes of this run are undone as.
    pub change: Change,
    pub tools: Arc<[Spec]>,
    pub searches: Searches,
    /// `builtin`, or a chat model such as `ollama:qwen3:4b`.
    pub planner: String,
    /// Messages of this conversation that memory holds.
    pub history_messages: usize,
    /// The most messages that memory keeps.
    pub history_limit: usize,
    /// The chat model's window. The built-in planner has none.
    pub window: Option<Window>,
    /// How many tokens of that window this result may fill.
    pub room: usize,
    /// How many passages the reply has cited before this result's.
    pub cited: usize,
}

impl Snapshot {
    pub fn spec(&self, tool: &str) -> Option<&Spec> {
        self.tools.iter().find(|spec| spec.name == tool)
    }

    pub fn writes(&self, tool: &str) -> bool {
        self.spec(tool).is_some_and(|spec| spec.effect == Effect::Write)
    }

    /// The `[n]` of one of the result's passages.
    pub fn marker(&self, passage: usize) -> String {
        format!("[{}]", self.cited + passage + 1)
    }

    /// Whether the question holds one of these phrases.
    pub fn mentions(&self, phrases: &str) -> bool {
        Sentence::new(&self.question).holds(phrases)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub tokens: usize,
    pub used: usize,
}
