//! Why a query gives no result.

use crate::error::Error;

#[derive(Debug)]
pub enum Fault {
    /// For a chat model or a program to mend.
    Invalid(String),
    /// The result depends on whether a date such as `example` has its day first.
    DayOrMonth {
        column: String,
        example: String,
    },
    MixedUnits {
        column: String,
        units: [String; 2],
    },
    Failed(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
