//! `kb ingest`

use std::fmt::Write;
use std::path::PathBuf;

use jiff::{SignedDuration, Span, SpanRelativeTo};

use super::shell::{self, Outcome, Shell};
use super::terminal;
use crate::api::Sources;
use crate::document::Problem;
use crate::error::{Error, Result};
use crate::ingest::Report;
use crate::mirror::Place;

/// A source tree can have thousands of images. `kb list` shows them all.
const SHOWN_SKIPPED: usize = 20;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb ingest ./docs notes.md             read these, and remember them
  kb ingest                             bring all that is remembered up to date
  kb ingest ./docs --exclude 'drafts'   leave a folder out from now on
  kb ingest https://docs.example.com/guide/ --every 6h
  kb ingest https://github.com/acme/wiki.git --folder docs
  kb ingest --watch                     follow changes until Ctrl-C")]
pub struct Args {
    /// Files, folders, sites or git repositories; with none, kb updates all that it has ingested before
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Keep running, and ingest files as they change
    #[arg(long)]
    watch: bool,
    /// Leave out the files that match, now and in later syncs
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Undo an --exclude or a `kb remove`
    #[arg(long, value_name = "GLOB")]
    unexclude: Vec<String>,
    /// With --watch, fetch these URLs again at this interval, such as 30m, 6h or 1d; 0 turns that off
    #[arg(long, value_name = "TIME", value_parser = interval)]
    every: Option<SignedDuration>,
    /// The branch or tag to read from a repository
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Read only this folder of a repository
    #[arg(long, value_name = "PATH")]
    folder: Option<String>,
}

fn interval(text: &str) -> Result<SignedDuration, &'static str> {
    let span = if text == "0" { Ok(Span::new()) } else { text.parse() };
    let duration = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    duration.ok().filter(|it| !it.is_negative()).ok_or("give a time such as 30m, 6h or 1d")
}

pub fn run(
    Args { paths: typed, watch, exclude, unexclude, every, branch, folder }: Args,
    shell: &Shell,
) -> Result<Outcome> {
    let (mut paths, mut places) = (Vec::new(), Vec::new());
    for path in typed {
        match Place::parse(&path.to_string_lossy(), branch.as_deref(), folder.as_deref())? {
            Some(place) => places.push(place),
            None => paths.push(path),
        }
    }
    if places.is_empty() && (every.is_some() || branch.is_some() || folder.is_some()) {
        return Err(Error::invalid(
            "--every, --branch and --folder go with an address; a folder is followed by --watch",
        ));
    }
    let kb = shell.open()?;
    shell::cancel_on_ctrl_c(kb.context.cancellation.clone())?;
    let sync = || {
        let sources = shell::with_progress(Sources { paths, places, every, exclude, unexclude, observer: None });
        let report = kb.ingest(sources).map_err(|error| resumable(error.into()))?.0;
        shell.report(&report, |report| summary(report, &[])).map(|()| report)
    };
    if !watch {
        return Ok(Outcome::success_if(sync()?.failed.is_empty()));
    }
    let first = || sync().inspect(|_| terminal::print_stderr("Watching for changes; Ctrl-C stops."));
    kb.app.ingester.watch(&kb.context, first, &|synced, told| {
        if let Err(error) = synced.and_then(|report| shell.report(&report, |report| summary(report, told))) {
            terminal::print_stderr(format!("kb: {error}"));
        }
    })?;
    Ok(Outcome::Success)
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
