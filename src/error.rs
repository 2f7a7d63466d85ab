//! The one error type. Kinds are grouped by what the caller should do next.

use std::fmt::Display;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorKind {
    /// Wrong usage, input or settings; the same call will fail again.
    Invalid,
    NotFound,
    Forbidden,
    /// The stored state does not allow this until the user changes it.
    Conflict,
    TooLarge,
    /// Something kb depends on is down or busy; a retry may help.
    Unavailable,
    DiskFull,
    Timeout,
    Cancelled,
    Internal,
}

/// A failure, worded as one line that a user can act on.
#[derive(Debug, Clone, thiserror::Error, Serialize, Deserialize)]
#[error("{message}")]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    pub fn invalid(message: impl Display) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn not_found(message: impl Display) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    pub fn conflict(message: impl Display) -> Self {
        Self::new(ErrorKind::Conflict, message)
    }

    pub fn unavailable(message: impl Display) -> Self {
        Self::new(ErrorKind::Unavailable, message)
    }

    pub fn internal(message: impl Display) -> Self {
        Self::new(ErrorKind::Internal, message)
    }

    /// A failed file operation; `action` completes "cannot …", as in "read".
    pub fn io(action: &str, path: &Path, error: io::Error) -> Self {
        let (kind, remedy) = match error.kind() {
            io::ErrorKind::NotFound => (ErrorKind::NotFound, "; check the path"),
            io::ErrorKind::PermissionDenied => (ErrorKind::Internal, "; check its permissions"),
            io::ErrorKind::StorageFull => (ErrorKind::DiskFull, "; free some space and run this again"),
            io::ErrorKind::IsADirectory => (ErrorKind::Internal, "; name a file, not a folder"),
            io::ErrorKind::NotADirectory | io::ErrorKind::AlreadyExists => {
                (ErrorKind::Internal, "; a file stands where a folder is needed")
            }
            _ => (ErrorKind::Internal, ""),
        };
        Self::new(kind, format!("cannot {action} {}: {error}{remedy}", path.display()))
    }

    /// Whether the caller gave up, as opposed to the work failing.
    pub fn is_interruption(&self) -> bool {
        matches!(self.kind, ErrorKind::Cancelled | ErrorKind::Timeout)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::internal(format!("unexpected JSON: {error}"))
    }
}
