//! `kb finish-erasing`, which a command starts in the background when an erasure has slow steps left.

use std::process::{Command, Stdio};

use super::shell::{Outcome, Shell};
use crate::app::App;
use crate::context::Context;
use crate::error::{Error, Result};

pub fn run(shell: &Shell) -> Result<Outcome> {
    shell.app()?.ingester.finish_erasing(&shell.context())?;
    Ok(Outcome::Success)
}

/// Does the quick steps of any erasure that waits, also one that a kill cut short, and starts a process for the rest.
pub fn resume(app: &App, shell: &Shell) -> Result<()> {
    let Some(turn) = app.ingester.take_erasure_lock()? else { return Ok(()) };
    app.ingester.erase_quickly(&Context::local(&app.settings.collection))?;
    drop(turn);
    if !app.store.is_erasing()? {
        return Ok(());
    }
    let failed = |error| Error::internal(format!("cannot start kb in the background: {error}"));
    let mut command = Command::new(std::env::current_exe().map_err(failed)?);
    command.args(["finish-erasing", "--data-dir"]).arg(&app.settings.data_dir);
    command.args(shell.config_file.iter().flat_map(|file| ["--config".as_ref(), file.as_os_str()]));
    // Ctrl-C in the terminal is not meant for it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map_err(failed)?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
