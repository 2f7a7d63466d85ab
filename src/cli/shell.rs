//! What every command shares: the settings, the output and the exit code.

use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::progress;
use super::terminal::{is_terminal_control, sanitize};
use crate::api::{KnowledgeBase, Options, Sources, Tool};
use crate::app::App;
use crate::config::Settings;
use crate::config::layers::{Layers, Origin};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ingest;
use crate::system::clock::Clock;
use crate::system::net;

/// The result of a command that ran to its end. The command has already reported any failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Success,
    Failure,
}

impl Outcome {
    pub fn success_if(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

pub struct Shell {
    pub options: Options,
    /// Those of the program that runs the command.
    pub tools: Vec<Tool>,
    pub settings: Settings,
    pub layers: Layers,
    pub clock: Clock,
    /// Whether `--json` was given.
    pub json: bool,
    /// The one that `--config` names.
    pub config_file: Option<PathBuf>,
    /// Whether the command finishes erasures itself, and so leaves no process behind for that.
    pub finishes_erasing: bool,
    pub opened: OnceLock<KnowledgeBase>,
}

impl Drop for Shell {
    fn drop(&mut self) {
        self.resume_erasing();
        if let Some(KnowledgeBase { app, .. }) = self.opened.get() {
            app.models.stop_lending();
            app.collections.leave();
        }
    }
}

impl Shell {
    /// Opens the data folder. Models and the index load on first use.
    pub fn open(&self) -> Result<&KnowledgeBase> {
        if let Some(kb) = self.opened.get() {
            return Ok(kb);
        }
        let kb = KnowledgeBase::open_with(self.options.clone())?;
        self.tools.iter().try_for_each(|tool| kb.add_tool(tool.clone()))?;
        Ok(self.opened.get_or_init(|| kb))
    }

    /// For a command that needs more than the public API has.
    pub fn app(&self) -> Result<App> {
        Ok(self.open()?.app.clone())
    }

    /// For a command that answers many questions, none of which should wait for the judge's download.
    /// It lends its models to short commands.
    pub fn lasting_app(&self) -> Result<App> {
        let app = self.app()?;
        app.models.fetch_judges_in_background();
        app.models.lend(&self.settings.data_dir);
        Ok(app)
    }

    pub fn resume_erasing(&self) {
        if let Some(kb) = self.opened.get().filter(|_| !self.finishes_erasing) {
            kb.resume_erasing();
        }
    }

    pub fn context(&self) -> Context {
        Context::local(&self.settings.collection)
    }

    /// The collection for a command with `--docs`, after bringing those documents up to date.
    pub fn open_for_docs(&self, docs: Option<&PathBuf>) -> Result<KnowledgeBase> {
        let mut kb = self.open()?.clone();
        let Some(docs) = docs else { return Ok(kb) };
        if !matches!(self.layers.origin("collection"), Origin::Flag | Origin::Environment) {
            kb = kb.collection(&ingest::trial_collection(docs)?)?;
        }
        let report = kb.ingest(with_progress(docs.into()))?;
        for (path, reason) in [report.failed(), report.warnings()].concat() {
            tracing::warn!("{path}: {reason}");
        }
        Ok(kb)
    }

    /// Prints `value` as JSON under `--json`, and otherwise as `text` words it.
    pub fn report<T: Serialize>(&self, value: &T, text: impl FnOnce(&T) -> String) -> Result<()> {
        report(self.json, value, text)
    }
}

pub fn report<T: Serialize>(as_json: bool, value: &T, text: impl FnOnce(&T) -> String) -> Result<()> {
    if as_json { print_json(value) } else { print(text(value)) }
}

/// Formats a count, as in "1 passage" and "2 passages".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The same sources, with a progress bar that is cleared when their ingest ends.
pub fn with_progress(sources: Sources) -> Sources {
    let bar = progress::Ingest::default();
    Sources { observer: Some(Box::new(move |progress| bar.show(progress))), ..sources }
}

/// Cancels `token` at the first Ctrl-C, so that work can stop at a clean point, and exits at the second.
pub fn cancel_on_ctrl_c(token: CancellationToken) -> Result<()> {
    net::runtime()?.spawn(async move {
        if tokio::signal::ctrl_c().await.is_ok() {
            token.cancel();
            if tokio::signal::ctrl_c().await.is_ok() {
                std::process::exit(130);
            }
        }
    });
    Ok(())
}

/// Writes a line to stdout, with nothing in it that a terminal would obey.
pub fn print(text: impl Display) -> Result<()> {
    write_line(&sanitize(text.to_string().trim_end_matches('\n')))
}

/// Writes one line of JSON to stdout.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    let mut line = String::new();
    for c in serde_json::to_string(value)?.chars() {
        if is_terminal_control(c) { line.push_str(&format!("\\u{:04x}", c as u32)) } else { line.push(c) }
    }
    write_line(&line)
}

fn write_line(line: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => std::process::exit(0),
        other => other.map_err(|error| Error::io("write to", Path::new("stdout"), error)),
    }
}
