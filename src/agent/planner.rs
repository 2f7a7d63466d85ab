//! What the loop and its two planners share: the state of a run, and the steps that a planner may choose.

use std::cell::OnceCell;
use std::rc::Rc;

use super::{Memory, Reply};
use crate::context::Context;
use crate::errands;

use crate::llm::ToolCall;
use crate::text::language::Language;
use crate::toolkit::{Snapshot, ToolError};
use crate::tools::{Call, Output};

/// A question gets this many steps, and the last must be a reply.
pub const MAX_ROUNDS: usize = 5;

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
    pub wanted: Vec<ExpectedCall>,
    pub speech_act: SpeechAct,
    /// Whether the caller keeps its own history, as the clients do that can show no draft.
    pub wants_sentences: bool,
    /// The rounds of calls made so far.
    pub rounds: Vec<Round>,
    pub prefetch: Prefetch,
    /// What a chat model is told of the table in question, once that has been looked for.
    pub table: OnceCell<Option<super::llm::Table>>,
}

/// Whether kb has searched for a chat model before asking it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prefetch {
    Pending,
    Retrieved,
    Discarded,
}

impl Run<'_> {
    /// Whether the next step has to be a reply.
    pub fn is_last_round(&self) -> bool {
        self.rounds.len() + usize::from(self.prefetch != Prefetch::Retrieved) >= MAX_ROUNDS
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
pub enum SpeechAct {
    /// They ask for something to be done.
    Request,
    /// They may be the answer to kb's question.
    Statement,
    /// They ask about something, forbid it, or pass over what kb offered.
    NoRequest,
}

/// A call that the user's words ask for.
#[derive(Debug, Clone)]
pub struct ExpectedCall {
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
    /// Run these before the chat model is first asked. It costs the model no round.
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
    pub outcome: Result<Rc<Output>, ToolError>,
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
