//! `kb list`

use serde::Serialize;

use super::ingest::problem_lines;
use super::shell::{self, Outcome, Shell};
use crate::collection::Problems;
use crate::document::DocumentInfo;
use crate::error::Result;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb list
  kb list 'policies/*.pdf'")]
pub struct Args {
    /// List only the documents in this file, folder or glob
    path: Option<String>,
}

#[derive(Serialize)]
struct Listing {
    documents: Vec<DocumentInfo>,
    #[serde(flatten)]
    problems: Problems,
}

pub fn run(Args { path }: Args, shell: &Shell) -> Result<Outcome> {
    let (app, context) = (shell.app()?, shell.context());
    let problems = app.collections.problems(&context, path.as_deref())?;
    let listing = Listing { documents: app.collections.documents(&context, path.as_deref())?, problems };
    shell.report(&listing, |Listing { documents, problems }| {
        let text = documents.iter().map(line).collect::<String>()
            + &problem_lines("skipped", &problems.skipped)
            + &problem_lines("failed", &problems.failed);
        match (text.is_empty(), &path) {
            (false, _) => text,
            (true, Some(path)) => format!("No document matches {path:?}."),
            (true, None) => "No documents yet; run `kb ingest PATH`.".to_owned(),
        }
    })?;
    Ok(Outcome::Success)
}

fn line(document: &DocumentInfo) -> String {
    let mut facts = vec![shell::count(document.passages, "passage")];
    facts.extend(document.date.map(|date| format!("dated {date}")));
    facts.extend(document.stale.as_ref().map(|_| "stale: this is its last good version".to_owned()));
    let warnings: String = document.warnings.iter().map(|warning| format!("    {warning}\n")).collect();
    format!("{}  ({})\n{warnings}", document.path.replace('\n', " "), facts.join(", "))
}
