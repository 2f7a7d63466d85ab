//! Where a helper process takes up its job, and how one is started to finish an erasure.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::Stdio;

use super::{KnowledgeBase, Options};
use crate::config::layers::keys;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::extract;
use crate::system::helper::{self, Program};

const FINISH_ERASING: &str = "finish-erasing";

/// Lets kb use your program as its helper. Call it on the first line of `main`.
///
/// kb reads PDFs and other complex files in a helper process, so that a bad file cannot crash or hang your program.
/// The helper is your own program, started again with the flag `--kb-helper`. In that process `init` does the work and
/// exits, so nothing after it runs. In any other process it returns at once.
///
/// Where `main` is not yours, as in a `#[test]` or a plug-in, call [`init_with_helper`] instead.
pub fn init() {
    start(Program::Running);
}

/// Like [`init`], but the helper is another program: the `kb` command of the same version as this library.
///
/// Whichever of the two is called first holds for the whole process.
pub fn init_with_helper(program: impl AsRef<Path>) {
    start(Program::At(program.as_ref().to_owned()));
}

fn start(program: Program) {
    helper::choose(program);
    let Some(job) = helper::job() else { return };
    if let Err(error) = work(job) {
        let _ = writeln!(std::io::stderr(), "kb: this flag is for kb's own use ({error})");
        std::process::exit(2);
    }
    std::process::exit(0);
}

fn work(mut job: impl Iterator<Item = OsString>) -> Result<()> {
    match job.next().unwrap_or_default().to_str() {
        Some(extract::HELPER_JOB) => extract::serve_parent().map_err(Error::invalid),
        Some(FINISH_ERASING) => {
            let kb = KnowledgeBase::open_with(job.fold(Options::new(), Options::config_file))?;
            let finished = kb.app.ingester.finish_erasing(&kb.context);
            kb.app.collections.leave();
            finished
        }
        _ => Err(Error::invalid("there is no such job")),
    }
}

impl KnowledgeBase {
    /// Does the quick steps of any erasure that waits, also one that a kill cut short, and starts a helper for the rest.
    pub(crate) fn resume_erasing(&self) {
        if let Err(error) = self.try_to_resume_erasing() {
            tracing::warn!("an erasure is not finished, and the next command tries again: {error}");
        }
    }

    fn try_to_resume_erasing(&self) -> Result<()> {
        let Self { app, options, .. } = self;
        let Some(turn) = app.ingester.take_erasure_lock()? else { return Ok(()) };
        app.ingester.erase_quickly(&Context::local(&app.settings.collection))?;
        drop(turn);
        if !app.store.is_erasing()? {
            return Ok(());
        }
        let failed = |error| Error::internal(format!("cannot start kb in the background: {error}"));
        let mut command = helper::command(FINISH_ERASING).map_err(failed)?;
        // A setting may be a key, and other users can read a process's arguments.
        for (name, value) in &options.settings {
            command.env(keys::find(name)?.variable(), value);
        }
        command.env(keys::find("data_dir")?.variable(), &app.settings.data_dir).args(&options.config_file);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(failed)?;
        std::thread::spawn(move || child.wait());
        Ok(())
    }
}
