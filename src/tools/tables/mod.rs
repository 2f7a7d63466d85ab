//! The tools that describe and query tables.

mod account;
mod describe;
mod query;
mod sql;
mod wording;
mod words;

pub use describe::DescribeTables;
pub use query::QueryTable;
pub use sql::{QuerySql, SqlResult, USUAL_ROWS};

/// The most rows or groups in a tool's result.
const PAGE: usize = 50;
