//! `kb search`

use serde::Serialize;

use super::dialogue;
use super::shell::{Outcome, Shell};
use crate::api::Query;
use crate::document::Passage;
use crate::document::filter::Filter;
use crate::error::Result;
use crate::search::{Mode, USUAL_RESULTS};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb search \"carry over leave\"
  kb search ERR_4012 --mode keyword --path 'runbooks/*.md'
  kb search -- --dry-run")]
pub struct Args {
    /// What to look for; the quotes around it may be left out
    #[arg(required = true, allow_negative_numbers = true)]
    query: Vec<String>,
    /// How many passages to show, up to 100
    #[arg(short, default_value_t = USUAL_RESULTS)]
    k: usize,
    /// Whether to match by meaning, by keywords or by both
    #[arg(long, value_enum, default_value_t)]
    mode: Mode,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Serialize)]
struct Found {
    passages: Vec<Passage>,
}

pub fn run(args: Args, shell: &Shell) -> Result<Outcome> {
    let kb = shell.open()?;
    kb.app.models.borrow(&shell.settings.data_dir);
    let query = Query { text: args.query.join(" "), limit: args.k, mode: args.mode, filter: args.filter };
    let passages = kb.search(query)?.into_iter().map(|passage| passage.0).collect();
    shell.report(&Found { passages }, |Found { passages }| {
        let shown = |(number, passage): (usize, &Passage)| {
            let text: String =
                passage.text.lines().map(|line| format!("\n    {line}").trim_end_matches(' ').to_owned()).collect();
            dialogue::citation(number, passage) + &text
        };
        let all: Vec<_> = (1..).zip(passages).map(shown).collect();
        if all.is_empty() { "No passage matches.".to_owned() } else { all.join("\n\n") }
    })?;
    Ok(Outcome::Success)
}
