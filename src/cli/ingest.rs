//! `kb ingest`

use std::fmt::Write;
use std::path::PathBuf;

use super::progress;
use super::shell::{self, Outcome, Shell};
use crate::document::Problem;
use crate::error::{Error, Result};
use crate::ingest::{Report, Request};

/// A source tree can have thousands of images. `kb list` shows them all.
const SHOWN_SKIPPED: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb ingest ./docs notes.md             read these, and remember them
  kb ingest                             bring all that is remembered up to date
  kb ingest ./docs --exclude 'drafts'   leave a folder out from now on
  kb ingest --watch                     follow changes until Ctrl-C")]
pub struct Args {
    /// Files and folders; with none, every known source
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Keep running, and follow changes
    #[arg(long)]
    watch: bool,
    /// Leave out the files that match, now and in later syncs
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Undo an --exclude or a `kb remove`
    #[arg(long, value_name = "GLOB")]
    unexclude: Vec<String>,
}

pub fn run(Args { paths, watch, exclude, unexclude }: Args, shell: &Shell) -> Result<Outcome> {
    let (app, context) = (shell.app()?, shell.context());
    shell::cancel_on_ctrl_c(context.cancellation.clone())?;
    let bar = progress::Ingest::new();
    let synced = app.ingester.sync(&context, &Request { paths, exclude, unexclude }, &|progress| bar.show(progress));
    drop(bar);
    let report = synced.map_err(resumable)?;
    shell.report(&report, |report| summary(report, &[]))?;
    if !watch {
        return Ok(Outcome::success_if(report.failed.is_empty()));
    }
    shell::remark("Watching for changes; Ctrl-C stops.");
    let watched = app.ingester.watch(&context, report, &|synced, told| {
        if let Err(error) = synced.and_then(|report| shell.report(&report, |report| summary(report, told))) {
            shell::remark(format!("kb: {error}"));
        }
    });
    watched.or_else(|error| if error.is_interruption() { Ok(()) } else { Err(error) }).map(|()| Outcome::Success)
}

pub fn resumable(error: Error) -> Error {
    if error.is_interruption() {
        return Error::new(error.kind, "stopped; what was done is kept, and the same command goes on from there");
    }
    error
}

/// Counts every problem, and names those that have not been `told`.
fn summary(report: &Report, told: &[Problem]) -> String {
    let Report { added, updated, removed, unchanged, embedded, .. } = report;
    let untold = |all: &Vec<Problem>| all.iter().filter(|problem| !told.contains(problem)).cloned().collect::<Vec<_>>();
    let [skipped, failed, warnings] = [&report.skipped, &report.failed, &report.warnings].map(untold);
    let mut text = problem_lines("skipped", &skipped[..skipped.len().min(SHOWN_SKIPPED)]);
    if skipped.len() > SHOWN_SKIPPED {
        let _ = writeln!(text, "skipped {} more; `kb list` shows them", skipped.len() - SHOWN_SKIPPED);
    }
    format!(
        "{text}{}{}{added} added, {updated} updated, {removed} removed, {unchanged} unchanged, {} skipped, {} failed; {} embedded",
        problem_lines("failed", &failed),
        problem_lines("warning", &warnings),
        report.skipped.len(),
        report.failed.len(),
        shell::count(*embedded, "passage"),
    )
}

pub fn problem_lines(kind: &str, problems: &[Problem]) -> String {
    problems.iter().map(|Problem { path, reason }| format!("{kind} {}: {reason}\n", path.replace('\n', " "))).collect()
}
