//! `kb reindex`

use serde::Serialize;

use super::shell::{self, Outcome, Shell};
use super::{ingest, progress};
use crate::collection::Status;
use crate::error::Result;

#[derive(clap::Args)]
#[command(after_help = "\
The old index answers questions until the new one is whole. No source file is needed.

Examples:
  kb reindex
  kb reindex --model multilingual")]
pub struct Args {
    /// auto, english, multilingual, a Hugging Face name, a folder or a server's model [default: embedding.model if set,
    /// else the current model]
    #[arg(long)]
    model: Option<String>,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    status: Status,
    embedded: usize,
}

pub fn run(Args { model }: Args, shell: &Shell) -> Result<Outcome> {
    model.as_deref().map(|model| shell.settings.embedding.check_model("--model", model)).transpose()?;
    let (app, context) = (shell.app()?, shell.context());
    shell::cancel_on_ctrl_c(context.cancellation.clone())?;
    let bar = progress::Ingest::default();
    let embedded = app.ingester.reindex(&context, model.as_deref(), &|progress| bar.show(progress));
    drop(bar);
    let report = Report { embedded: embedded.map_err(ingest::resumable)?, status: app.collections.status(&context)? };
    shell.report(&report, |Report { status, embedded }| {
        let (passages, model) = (shell::count(status.passages, "passage"), status.model.as_deref().unwrap_or_default());
        format!("Indexed {passages} with {model}; {embedded} newly embedded.")
    })?;
    Ok(Outcome::Success)
}
