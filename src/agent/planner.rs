//! The seam between the loop and whatever chooses its steps.

use std::cell::OnceCell;
use std::rc::Rc;

use serde_json::Value;

use super::memory::{Memory, Turn};
use super::{Answer, Event, Intervention, Reply};
use crate::context::Context;
use crate::errands;
use crate::error::Result;
use crate::llm::{ToolCall, Usage};
use crate::text::language::Language;
use crate::toolkit::{Snapshot, ToolError, Window};
use crate::tools::{Call, Output};

/// A question gets this many steps, and the last must be a reply.
pub const MAX_ROUNDS: usize = 5;

/// Chooses the steps of a run.
pub trait Planner: Send + Sync {
    /// The name shown in a reply's `planner` field.
    fn name(&self) -> String;

    /// Chooses the next step. After an error the built-in planner finishes the same run from the
    /// results so far, and the user is shown the error's message.
    fn step(&self, run: &Run, report: &mut Report) -> Result<Step>;

    /// The size of the planner's context window, and how much of it this run fills.
    fn window(&self, _run: &Run) -> Option<Window> {
        None
    }

    /// A model's own text for a prompt, with no tool.
    fn write(
        &self,
        _context: &Context,
        _prompt: &str,
        _schema: Option<Value>,
        _report: &mut Report,
    ) -> Result<Option<String>> {
        Ok(None)
    }

    /// Folds the turns that leave memory into the summary. With `None` or an error, the built-in
    /// summary is used.
    fn summarise(&self, _run: &Run, _leaving: &[Turn], _report: &mut Report) -> Result<Option<String>> {
        Ok(None)
    }
}

/// Everything that a planner may know about the question in hand.
pub struct Run<'a> {
    pub context: &'a Context,
    pub question: &'a str,
    /// The language to reply in.
    pub language: Language,
    /// What the tools are told of the run.
    pub snapshot: Snapshot,
    /// What the user's words are read against. A write renews it.
    pub state: errands::grammar::State,
    pub memory: &'a Memory,
    /// What the built-in planner makes of the user's own words, in order; empty for small talk.
    /// No document or tool result has any part in it.
    pub wanted: Vec<Wanted>,
    pub stance: Stance,
    /// Whether the caller keeps its own history, as the clients do that can show no draft.
    pub wants_sentences: bool,
    /// The rounds of calls made so far.
    pub rounds: Vec<Round>,
    pub opening: Opening,
    /// What a chat model is told of the table in question, once that has been looked for.
    pub table: OnceCell<Option<super::llm::Table>>,
}

/// Whether kb has searched for a chat model before asking it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    Pending,
    Retrieved,
    SetAside,
}

impl Run<'_> {
    /// Whether the next step has to be a reply.
    pub fn is_last_round(&self) -> bool {
        self.rounds.len() + usize::from(self.opening != Opening::Retrieved) >= MAX_ROUNDS
    }

    pub fn asks_for(&self, call: &Call) -> bool {
        self.wanted.iter().any(|wanted| wanted.call == *call)
    }

    pub fn calls(&self) -> impl DoubleEndedIterator<Item = &Executed> {
        self.rounds.iter().flat_map(|round| &round.calls)
    }
}

/// Whether the user's words leave room for a write that the built-in planner did not see in them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    /// They ask for something to be done.
    Requests,
    /// They may be the answer to kb's question.
    Tells,
    /// They ask about something, forbid it, or pass over what kb offered.
    Withholds,
}

/// A call that the user's words ask for.
#[derive(Debug, Clone)]
pub struct Wanted {
    /// The call, with the arguments that could be read.
    pub call: Call,
    /// False when an argument is missing or unclear, so that the user must be asked.
    pub complete: bool,
    /// True when the call depends on the result of the one before ("if it rains, remind me").
    pub conditional: bool,
    /// The table that the words seem to be about, whether or not they could be read as a query.
    pub table: Option<String>,
}

pub struct Step {
    pub action: Action,
    /// A provider's reasoning text. It is stored and handed back, and never shown.
    pub reasoning: Option<String>,
    /// The calls as a provider sent them, in their order. Empty for those that kb makes.
    pub sent: Vec<ToolCall>,
}

impl From<Action> for Step {
    fn from(action: Action) -> Self {
        Self { action, reasoning: None, sent: Vec::new() }
    }
}

pub enum Action {
    /// Run these in order. A repeat of a failed call, a write or an outside call gets its earlier
    /// outcome again.
    Call(Vec<Call>),
    /// The same, for a chat model that has not been asked yet. It costs the model no round.
    Retrieve(Vec<Call>),
    /// Forget what was retrieved for it.
    StartOver,
    /// Show these to the user, and run them on a yes.
    Offer(Vec<Call>),
    Reply(Reply),
}

pub struct Round {
    pub calls: Vec<Executed>,
    pub reasoning: Option<String>,
    pub sent: Vec<ToolCall>,
}

#[derive(Clone)]
pub struct Executed {
    pub call: Call,
    pub outcome: std::result::Result<Rc<Output>, ToolError>,
}

impl Executed {
    pub fn output(&self) -> Option<&Output> {
        self.outcome.as_deref().ok()
    }

    pub fn is_failed_query(&self) -> bool {
        matches!(self.call, Call::Sql(_)) && self.outcome.is_err()
    }

    pub fn errand_output(&self) -> Option<&errands::Output> {
        if let Output::Errand(output) = self.output()? { Some(output) } else { None }
    }
}

/// How a planner tells what happens inside a step.
pub struct Report<'a> {
    observe: &'a mut dyn FnMut(&Event),
    usage: Usage,
    interventions: Vec<Intervention>,
    released: String,
}

impl<'a> Report<'a> {
    pub fn new(observe: &'a mut dyn FnMut(&Event)) -> Self {
        Self { observe, usage: Usage::default(), interventions: Vec::new(), released: String::new() }
    }

    pub fn usage(&mut self, usage: Usage) {
        self.usage += usage;
    }

    /// Passes on a piece of text that has not been checked.
    pub fn draft(&mut self, text: &str) {
        self.emit(&Event::Draft { text: text.to_owned() });
    }

    /// Passes on what `checked`, the start of a reply, adds to what was released before.
    pub fn release(&mut self, checked: &str) {
        if let Some(text) = checked.strip_prefix(&self.released).filter(|it| !it.is_empty()) {
            self.emit(&Event::Checked { text: text.to_owned() });
            self.released.push_str(text);
        }
    }

    /// Records that the guard called `name` stepped in.
    pub fn guard(&mut self, name: &str, detail: impl Into<String>) {
        self.intervene(Intervention::Guard { name: name.to_owned(), detail: detail.into() });
    }

    /// How often the guard called `name` has stepped in during this run.
    pub fn guarded(&self, name: &str) -> usize {
        self.interventions
            .iter()
            .filter(|each| matches!(each, Intervention::Guard { name: guard, .. } if guard == name))
            .count()
    }

    pub(super) fn emit(&mut self, event: &Event) {
        (self.observe)(event);
    }

    /// Adds to an answer all that was reported on the way to it.
    pub(super) fn complete(self, answer: Answer) -> Answer {
        Answer { usage: self.usage, interventions: self.interventions, ..answer }
    }

    pub(super) fn intervene(&mut self, intervention: Intervention) {
        self.emit(&Event::Intervention(intervention.clone()));
        self.interventions.push(intervention);
    }
}
