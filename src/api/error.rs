//! The error of every public call.

use std::fmt;

use crate::error as internal;

/// What a call that can fail returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. It displays as one line that says what to do. The wording may change, so a program should go
/// by [`Self::kind`].
#[derive(Clone)]
pub struct Error(internal::Error);

/// Errors, grouped by what the caller should do next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input or a setting is wrong or too large, so the same call will fail again.
    Invalid,
    /// Something that the call names does not exist.
    NotFound,
    /// Something that kb depends on is down, busy or slow, so it may help to try again.
    Unavailable,
    /// Any other failure. A later release may give some of these a kind of their own, so match it with `_`.
    Other,
}

impl Error {
    /// What kind of failure this is.
    pub fn kind(&self) -> ErrorKind {
        use internal::ErrorKind::*;
        match self.0.kind {
            Invalid | TooLarge => ErrorKind::Invalid,
            NotFound => ErrorKind::NotFound,
            Unavailable | Timeout => ErrorKind::Unavailable,
            Forbidden | Conflict | DiskFull | Cancelled | Internal => ErrorKind::Other,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.message)
    }
}

/// A `main` that returns an error prints this form.
impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{self} ({:?})", self.kind())
    }
}

impl std::error::Error for Error {}

impl From<internal::Error> for Error {
    fn from(error: internal::Error) -> Self {
        Self(error)
    }
}

impl From<Error> for internal::Error {
    fn from(Error(error): Error) -> Self {
        error
    }
}
