//! `kb find`

use super::shell::{self, Outcome, Shell};
use crate::document::filter::Filter;
use crate::error::Result;
use crate::search::library::{Matches, Needle, USUAL_MATCHES};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb find \"notice period\"
  kb find --regex 'ERR_[0-9]+' --type md")]
pub struct Args {
    /// The text to find, in upper or lower case
    #[arg(required = true, allow_negative_numbers = true)]
    text: Vec<String>,
    /// Treat the text as a case-sensitive regular expression
    #[arg(long)]
    regex: bool,
    /// How many matches to show, up to 10000
    #[arg(long, value_name = "N", default_value_t = USUAL_MATCHES)]
    limit: usize,
    /// How many matches to skip
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: usize,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(Args { text, regex, limit, offset, filter }: Args, shell: &Shell) -> Result<Outcome> {
    let needle =
        Needle { text: &text.join(" "), is_regex: regex, whole_words: false, by_document: false, offset, limit };
    let found = shell.app()?.library.find(&shell.context().narrowed(&filter)?, &needle)?;
    shell.report(&found, |Matches { total, documents, matches, next_offset }| {
        let lines: String =
            matches.iter().map(|it| format!("{}{}: {}\n", it.path.replace('\n', " "), it.location, it.text)).collect();
        let more = next_offset.map(|next| format!(" {} more follow; add --offset {next}.", total - next));
        let noun = if *total == 1 { "match" } else { "matches" };
        format!("{lines}{total} {noun} in {}.{}", shell::count(*documents, "document"), more.unwrap_or_default())
    })?;
    Ok(Outcome::Success)
}
