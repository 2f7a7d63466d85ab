//! `kb remove`

use serde::Serialize;

use super::shell::{self, Outcome, Shell};
use crate::error::Result;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb remove docs/old-policy.md
  kb remove '*.csv'
  kb ingest --unexclude '*.csv'   reads them again, but for uploads")]
pub struct Args {
    /// A file, a folder, a URL or a glob; later ingests leave it out too
    path: String,
}

#[derive(Serialize)]
struct Removal {
    removed: usize,
}

pub fn run(Args { path }: Args, shell: &Shell) -> Result<Outcome> {
    let removed = shell.app()?.ingester.remove(&shell.context(), &path)?;
    shell.report(&Removal { removed }, |_| {
        format!("Removed {}. Your own files were not touched.", shell::count(removed, "document"))
    })?;
    Ok(Outcome::Success)
}
