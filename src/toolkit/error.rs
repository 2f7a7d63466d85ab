//! Why a call gave no result, grouped by what the caller should do next.

use serde::Serialize;

use crate::error::{Error, ErrorKind};

/// A failed call. The message is one line, in the user's language where the tool wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct ToolError {
    pub kind: Failure,
    pub message: String,
    /// Whether the same call may succeed later.
    pub retryable: bool,
    /// The argument that the user has to supply, for [`Failure::NeedsInput`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub argument: Option<&'static str>,
    /// The paths of the documents that the message draws on, so that it is redacted with them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    /// An argument is missing or unclear, and the message is the question to put to the user.
    NeedsInput,
    /// No such tool, or arguments that do not fit it: the caller can repair the call.
    Invalid,
    /// What the call names does not exist.
    NotFound,
    /// The tool is not allowed to do this.
    Refused,
    /// The tool, or a service behind it, broke.
    Failed,
}

impl ToolError {
    pub fn needs(argument: &'static str, question: impl Into<String>) -> Self {
        Self { argument: Some(argument), ..Self::new(Failure::NeedsInput, question) }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Failure::Invalid, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(Failure::NotFound, message)
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(Failure::Refused, message)
    }

    /// A failure that will happen again.
    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(Failure::Failed, message)
    }

    /// A failure that may pass.
    pub fn transient(message: impl Into<String>) -> Self {
        Self { retryable: true, ..Self::failed(message) }
    }

    fn new(kind: Failure, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), retryable: false, argument: None, paths: Vec::new() }
    }
}

impl From<Error> for ToolError {
    fn from(error: Error) -> Self {
        match error.kind {
            ErrorKind::Invalid | ErrorKind::TooLarge => Self::invalid(error.message),
            ErrorKind::NotFound => Self::not_found(error.message),
            ErrorKind::Forbidden | ErrorKind::Conflict => Self::refused(error.message),
            ErrorKind::Unavailable | ErrorKind::Timeout => Self::transient(error.message),
            ErrorKind::Cancelled | ErrorKind::DiskFull | ErrorKind::Internal => Self::failed(error.message),
        }
    }
}
