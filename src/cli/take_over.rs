//! `kb take-over`

use super::shell::{self, Outcome, Shell};
use crate::error::Result;

#[derive(clap::Args)]
#[command(
    after_help = "Stop the old writer first, if it still runs. Nothing is embedded again.\n\nExamples:\n  kb take-over --collection hr"
)]
pub struct Args {}

pub fn run(_: Args, shell: &Shell) -> Result<Outcome> {
    let (app, context) = (shell.app()?, shell.context());
    shell::cancel_on_ctrl_c(context.cancellation.clone())?;
    app.collections.take_over(&context)?;
    shell.report(&app.collections.status(&context)?, |status| {
        let documents = shell::count(status.documents, "document");
        format!("This data folder now writes the collection {}, with its {documents}.", status.collection)
    })?;
    Ok(Outcome::Success)
}
