//! `kb models`

use std::path::PathBuf;

use serde::Serialize;

use super::progress;
use super::shell::{self, Outcome, Shell};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{ModelName, Models};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb models fetch --to ./models
  KB_EMBEDDING__MODELS_DIR=./models kb ingest ./docs   on a machine with no network")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Download and compile the models that the settings may need
    Fetch {
        /// Save the models in this folder, to copy to another machine
        #[arg(long, value_name = "DIR")]
        to: Option<PathBuf>,
    },
}

#[derive(Serialize)]
struct Fetched {
    models: Vec<ModelName>,
    folder: PathBuf,
}

pub fn run(Args { action: Action::Fetch { to } }: Args, shell: &Shell) -> Result<Outcome> {
    let (models, context) = (Models::new(&shell.settings.embedding, progress::downloads())?, shell.context());
    shell::cancel_on_ctrl_c(context.cancellation.clone())?;
    let embedders = match ModelName::parse(&shell.settings.embedding.model) {
        _ if models.server().is_some() => Vec::new(),
        Some(name) => vec![name],
        None => vec![ModelName::english(), ModelName::multilingual()],
    };
    let to = to.map(|to| std::path::absolute(&to).map_err(|error| Error::io("use", &to, error))).transpose()?;
    let judge = shell.settings.search.judge.then_some(shell.settings.search.judge_model);
    let mut names = models.fetch(&context, embedders, judge, to.as_deref())?;
    match shell.settings.ingest.ocr.then(|| models.fetch_recogniser(&context, to.as_deref())).transpose() {
        // A mirror of the hub may have the models for answering and still lack the OCR models.
        Err(error) if error.kind == ErrorKind::Unavailable => tracing::warn!("scans cannot be read: {error}"),
        fetched => names.extend(fetched?.into_iter().flatten()),
    }
    let advice = to.as_ref().map_or("", |_| "\nCopy that folder, and set embedding.models_dir to the copy.");
    shell.report(&Fetched { models: names, folder: to.unwrap_or(models.describe().folder) }, |fetched| {
        let names: String = fetched.models.iter().map(|name| format!("\n  {name}")).collect();
        format!("Ready in {}:{names}{advice}", fetched.folder.display())
    })?;
    Ok(Outcome::Success)
}
