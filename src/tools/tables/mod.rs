//! The tools that describe and query tables.

mod describe;
mod query;
mod wording;
mod words;

pub use describe::DescribeTables;
pub use query::QueryTable;
