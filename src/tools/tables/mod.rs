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

use crate::context::Context;
use crate::search::library::Library;
use crate::toolkit::ToolError;

/// The most rows or groups in a tool's result.
const PAGE: usize = 50;

/// The error of a call that named `tables`. Its message may list their columns, or quote a cell.
fn with_paths<'a>(
    error: ToolError,
    library: &Library,
    context: &Context,
    tables: impl IntoIterator<Item = &'a String>,
) -> ToolError {
    let paths = tables.into_iter().filter_map(|name| library.path_of_table(context, name.trim()).ok());
    ToolError { paths: paths.collect(), ..error }
}
