//! The plain state of a run, which is all that a tool learns about its caller.

use jiff::ZonedDateTime;

use super::{Effect, Reminder, Spec};
use crate::language::{Language, Sentence};
use crate::store::change::Change;
use crate::store::preferences::Preferences;

/// Start from [`super::Registry::snapshot`], then set what the planner knows.
#[derive(Clone, Debug)]
pub struct Snapshot {
    /// The user's words for this call. A report answers what they ask.
    pub question: String,
    pub language: Language,
    /// The time in the user's zone.
    pub now: ZonedDateTime,
    pub preferences: Preferences,
    /// Those that are pending, soonest first.
    pub reminders: Vec<Reminder>,
    /// What the writes of this run are undone as.
    pub change: Change,
    pub tools: Vec<Spec>,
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
    pub fn writes(&self, tool: &str) -> bool {
        self.tools.iter().any(|spec| spec.name == tool && spec.effect == Effect::Write)
    }

    /// Changes whenever the user's reminders or preferences do.
    pub fn version(&self) -> i64 {
        let reminders = self.reminders.iter().map(|reminder| reminder.id.to_string());
        let preferences = self.preferences.iter().map(|(key, value)| format!("{key}={value}"));
        crate::digest::id(&[reminders.chain(preferences).collect::<Vec<_>>().join("\n").as_bytes()])
    }

    /// The `[n]` of one of the result's passages.
    pub(super) fn marker(&self, passage: usize) -> String {
        format!("[{}]", self.cited + passage + 1)
    }

    /// Whether the question holds one of these phrases.
    pub(super) fn mentions(&self, phrases: &str) -> bool {
        Sentence::new(&self.question).holds(phrases)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub tokens: usize,
    pub used: usize,
}
