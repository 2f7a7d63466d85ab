//! `kb sql`

use std::collections::BTreeMap;

use super::shell::{Outcome, Shell};
use crate::error::{Error, Result};
use crate::text::language::Language;
use crate::tools::{QuerySql, USUAL_ROWS};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb sql --table t=sales.csv
  kb sql 'SELECT Town, sum(\"Net Amount\") FROM t GROUP BY Town' --table t=sales.csv")]
pub struct Args {
    /// One SELECT statement in SQLite's dialect; without it, kb describes the tables
    query: Option<String>,
    /// A table for the query to read; PATH may end in #SHEET or #NUMBER
    #[arg(long = "table", value_name = "NAME=PATH", value_parser = named)]
    tables: Vec<(String, String)>,
    /// How many rows to show, up to 100000
    #[arg(long, value_name = "N", default_value_t = USUAL_ROWS)]
    limit: usize,
    /// How many rows to skip
    #[arg(long, value_name = "N")]
    offset: Option<usize>,
    /// Whether dates put the day first, so that 01/02/2024 is in February, if the table does not make that clear
    #[arg(long, value_name = "BOOL")]
    day_first: Option<bool>,
}

fn named(argument: &str) -> Result<(String, String), &'static str> {
    let (name, path) = argument.split_once('=').ok_or("give a name and a path, as in t=sales.csv")?;
    Ok((name.trim().to_owned(), path.to_owned()))
}

pub fn run(Args { query, tables, limit, offset, day_first }: Args, shell: &Shell) -> Result<Outcome> {
    let call = QuerySql { sql: query, tables: BTreeMap::from_iter(tables.clone()), offset, day_first };
    if call.tables.len() < tables.len() {
        return Err(Error::invalid("two tables have the same name"));
    }
    let result = call.result(&shell.app()?.library, &shell.context(), Language::English, limit)?;
    shell.report(&result, |result| {
        let more = result.next_offset.map(|next| format!("\n\nMore rows follow; add --offset {next}."));
        result.text(Language::English, |_| String::new()) + &more.unwrap_or_default()
    })?;
    Ok(Outcome::Success)
}
