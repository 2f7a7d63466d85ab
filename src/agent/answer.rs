//! What goes into the agent and what comes out.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use super::builtin;
use crate::claims::Unverified;
use crate::document::{Part, Passage};
use crate::llm::Usage;
use crate::search::{Evidence, Grade};
use crate::toolkit::{Failure, ToolError};
use crate::tools::Call;

/// One thing a user says.
#[derive(Debug, Clone)]
pub struct Request {
    pub question: String,
    pub history: History,
}

/// Where the earlier turns of a conversation come from.
#[derive(Debug, Clone)]
pub enum History {
    /// The question stands alone.
    None,
    /// A stored conversation, created on first use.
    Session(String),
    /// Turns that the caller keeps, oldest first. Nothing is stored.
    Given(Vec<Exchange>),
}

/// A past question and its reply, as a client that keeps its own history knows them.
#[derive(Debug, Clone)]
pub struct Exchange {
    pub question: String,
    pub answer: String,
}

impl Request {
    pub fn new(question: impl Into<String>, session: Option<String>) -> Self {
        Self { question: question.into(), history: session.map_or(History::None, History::Session) }
    }
}

/// A planner's last step.
#[derive(Clone)]
pub struct Reply {
    pub parts: Vec<Part>,
    pub status: Status,
    /// Passage `[n]` of the text is at index n-1.
    pub citations: Vec<Passage>,
    /// If the status is `NeedsInput`, this is the call that waits, with the arguments known so far.
    pub waiting: Option<Box<Call>>,
    pub unverified: Vec<Unverified>,
    /// Whether a chat model's reply has such claims, or cites nothing that answers.
    pub is_weak: bool,
    /// See [`Answer::declined_tables`].
    pub declined_tables: Vec<String>,
}

impl Reply {
    pub fn of_parts(status: Status, parts: Vec<Part>) -> Self {
        Self {
            parts,
            status,
            citations: Vec::new(),
            waiting: None,
            unverified: Vec::new(),
            is_weak: false,
            declined_tables: Vec::new(),
        }
    }

    pub fn new(status: Status, markdown: impl AsRef<str>) -> Self {
        Self::of_parts(status, Part::from_markdown(markdown.as_ref()))
    }

    pub fn text(&self) -> String {
        Part::markdown(&self.parts)
    }

    pub fn answering(text: String) -> Self {
        Self::new(Status::Answered, text)
    }

    /// Adds a paragraph, whose citations are numbered to follow this reply's.
    pub fn append(&mut self, more: Self) {
        self.parts.extend(more.parts);
        self.status = self.status.max(more.status);
        self.citations.extend(more.citations);
        self.declined_tables.extend(more.declined_tables);
    }
}

impl From<&ToolError> for Reply {
    fn from(error: &ToolError) -> Self {
        let status = match error.kind {
            Failure::NeedsInput => Status::NeedsInput,
            Failure::NotFound => Status::NotFound,
            Failure::Invalid | Failure::Refused | Failure::Failed => Status::Failed,
        };
        Self::new(status, &error.message)
    }
}

/// The reply to a question.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Answer {
    /// The reply, in the user's language. `[n]` refers to a citation.
    pub answer: String,
    /// The same as typed parts, for a front end that reads no Markdown.
    #[serde(default)]
    pub parts: Vec<Part>,
    pub status: Status,
    /// Where documents were searched: `clear` goes with `answered`, and `weak` and `none` with `not_found`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Grade>,
    /// The chance that the best text found answers the question. It is left out where something else settled `evidence`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f32>,
    /// The few words of a document that answer, where kb can tell them.
    pub span: Option<String>,
    /// Passage `[n]` is at index n-1. With `not_found`, these are the nearest passages.
    pub citations: Vec<Passage>,
    /// The claims that are marked as unverified in the reply. With any, `evidence` is `weak`.
    #[serde(default)]
    pub unverified: Vec<Unverified>,
    /// The tables that the reply describes, without citing them, to explain why it computed nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub declined_tables: Vec<String>,
    /// What wrote the reply: `builtin`, or a chat model such as `ollama:qwen3:4b`.
    pub planner: String,
    pub session: Option<String>,
    /// Every call made, in order, then any that waits for the user.
    pub tool_calls: Vec<ToolCall>,
    /// Tokens that a chat model read and wrote.
    pub usage: Usage,
    /// Each time that a chat model was corrected or replaced.
    pub interventions: Vec<Intervention>,
    /// Set on a past reply from which a removed document's text has been taken out.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub source_removed: bool,
    /// The search that the reply rests on, for measuring.
    #[serde(skip)]
    pub search: Option<Box<Evidence>>,
}

impl Answer {
    pub(super) fn new(reply: Reply, planner: String, tool_calls: Vec<ToolCall>) -> Self {
        let (answer, Reply { parts, status, citations, unverified, declined_tables, .. }) = (reply.text(), reply);
        Self {
            answer,
            parts,
            status,
            evidence: None,
            confidence: None,
            span: None,
            citations,
            unverified,
            declined_tables,
            planner,
            session: None,
            tool_calls,
            usage: Usage::default(),
            interventions: Vec::new(),
            source_removed: false,
            search: None,
        }
        .with_parts_and_previews()
    }

    /// Adds the typed parts if the answer has none, and a preview to each citation.
    pub(super) fn with_parts_and_previews(mut self) -> Self {
        if self.parts.is_empty() {
            self.parts = Part::from_markdown(&self.answer);
        }
        self.citations.iter_mut().for_each(Passage::add_preview);
        self
    }

    /// Adds what the best of the run's searches found. A chat model may have made more of it, or less.
    /// `is_exact` tells that a tool went through whole documents, which leaves no chance to give.
    pub(super) fn with_evidence<'a>(
        self,
        searches: impl Iterator<Item = &'a Evidence>,
        is_exact: bool,
        is_weak: bool,
    ) -> Self {
        let is_written = self.status == Status::Answered && self.planner != builtin::NAME && !is_weak;
        // A model that cites nothing has answered from another tool.
        let searches = searches.filter(|_| !(is_written && self.citations.is_empty()));
        let Some(best) = searches.max_by(|a, b| a.strength.total_cmp(&b.strength)) else {
            let grade = if self.status == Status::Answered { Grade::Clear } else { Grade::None };
            return Self { evidence: if is_weak { Some(Grade::Weak) } else { is_exact.then_some(grade) }, ..self };
        };
        let grade = match self.status {
            _ if is_weak => Grade::Weak,
            Status::NotFound => best.grade.min(Grade::Weak),
            _ if is_written => Grade::Clear,
            _ => best.grade,
        };
        let span = best.span.clone().filter(|_| grade == Grade::Clear);
        let confidence = (grade == best.grade).then_some(best.strength);
        Self { evidence: Some(grade), confidence, span, search: Some(Box::new(best.clone())), ..self }
    }
}

/// How a question ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    // Ordered so that a reply in several parts takes the status of its greatest.
    /// No clear answer was found in the documents, or no tool serves the request.
    NotFound,
    Answered,
    /// A tool failed.
    Failed,
    /// The reply is a question, and the last tool call waits for its answer.
    NeedsInput,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::NotFound => "not_found",
            Self::Answered => "answered",
            Self::Failed => "failed",
            Self::NeedsInput => "needs_input",
        }
    }
}

/// The record of one call to a tool.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct ToolCall {
    pub name: String,
    #[schema(value_type = Object)]
    pub arguments: Value,
    pub ok: bool,
    /// What the tool gave, or under `error` why it failed; empty if it has not run.
    #[schema(value_type = Object)]
    pub result: Value,
    /// Milliseconds that the call took.
    pub ms: u32,
}

/// A time when kb corrected or replaced a chat model.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Intervention {
    /// A check refused or corrected what the model did.
    Guard { name: String, detail: String },
    /// The built-in planner took over from `planner`.
    Fallback { planner: String, reason: String },
}
