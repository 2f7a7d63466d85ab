//! Why a call to a model server failed, and what to do next.

use std::time::Duration;

use serde_json::Value;

use crate::error::Error;

#[derive(Debug)]
pub enum Fault {
    /// The caller left, or time ran out.
    Interrupted(Error),
    Unreachable(String),
    /// The reply ended early.
    Broken(String),
    /// The reply is not in the format that was expected.
    Foreign,
    /// The reply is of no use.
    Unusable(String),
    Refused(Refusal),
}

/// An error in the server's own words.
#[derive(Debug, Default)]
pub struct Refusal {
    /// 200 when the error came inside a stream.
    pub status: u16,
    pub message: String,
    /// The whole body in lower case, as servers put the cause in different fields.
    body: String,
    pub retry_after: Option<Duration>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    Retry,
    AwaitLoading,
    Trim,
    UseTextProtocol,
    GiveUp,
}

const OVERFLOW: [&str; 10] = [
    "too large to process",
    "context size has been exceeded",
    "prompt is too long",
    "exceeds the context length",
    "exceeds the available context size",
    "exceed_context_size_error",
    "context_length_exceeded",
    "maximum context length",
    "greater than the context length",
    "range of input length should be",
];
const NO_TOOLS: [&str; 4] =
    ["does not support tools", "requires --jinja", "tool choice requires", "function tools with reasoning_effort"];

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Interrupted(error)
    }
}

impl Fault {
    pub fn remedy(&self) -> Remedy {
        match self {
            Self::Broken(_) => Remedy::Retry,
            Self::Refused(refusal) => refusal.remedy(),
            Self::Interrupted(_) | Self::Unreachable(_) | Self::Foreign | Self::Unusable(_) => Remedy::GiveUp,
        }
    }

    /// The size of the context window, if the error says that the prompt exceeded it.
    pub fn window(&self) -> Option<usize> {
        let Self::Refused(refusal) = self else { return None };
        let named = crate::text::pattern(
            r#"(?:n_ctx\\?"?: ?|context (?:length|size|window)(?: is| of)?(?: only)? \(?|> |should be \[1, ?)([0-9]{3,8})"#,
        );
        named.captures(&refusal.body)?[1].parse().ok().filter(|&tokens| tokens >= 512)
    }

    pub fn retry_after(&self) -> Option<Duration> {
        match self {
            Self::Refused(refusal) => refusal.retry_after,
            _ => None,
        }
    }
}

impl Refusal {
    pub fn new(status: u16, body: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let message = ["/error/message", "/error", "/message", "/detail"]
            .into_iter()
            .find_map(|pointer| json.pointer(pointer)?.as_str())
            .unwrap_or(body);
        Self { status, message: message.to_owned(), body: body.to_lowercase(), retry_after: None }
    }

    /// Whether the body holds `words`, given in lower case.
    pub fn mentions(&self, words: &str) -> bool {
        self.body.contains(words)
    }

    /// Whether the server objects to the request itself, so that another form of it may pass.
    pub fn is_about_the_request(&self) -> bool {
        matches!(self.status, 400 | 422) && self.remedy() != Remedy::Trim
    }

    pub fn is_out_of_credit(&self) -> bool {
        self.status == 402 || self.mentions("insufficient_quota")
    }

    fn remedy(&self) -> Remedy {
        match self.status {
            _ if OVERFLOW.iter().any(|words| self.mentions(words)) => Remedy::Trim,
            _ if NO_TOOLS.iter().any(|words| self.mentions(words)) => Remedy::UseTextProtocol,
            _ if self.is_out_of_credit() => Remedy::GiveUp,
            503 if self.mentions("loading model") => Remedy::AwaitLoading,
            200 | 408 | 429 | 500 | 502..=504 | 529 => Remedy::Retry,
            _ => Remedy::GiveUp,
        }
    }
}
