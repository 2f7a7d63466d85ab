//! `kb collections`

use serde::Serialize;

use super::shell::{Outcome, Shell, count};
use crate::collection::Status;
use crate::error::Result;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb collections
  kb collections --json")]
pub struct Args {}

#[derive(Serialize)]
struct Listed {
    collections: Vec<Status>,
    /// The collection that a command uses if it names none.
    default: String,
}

pub fn run(_: Args, shell: &Shell) -> Result<Outcome> {
    let (collections, context) = (shell.app()?.collections, shell.context());
    let all = collections.names(&context)?.into_iter().map(|name| collections.status(&context.in_collection(&name)));
    let listed = Listed { collections: all.collect::<Result<_>>()?, default: context.collection.clone() };
    shell.report(&listed, |Listed { collections, default }| {
        let line = |Status { collection, documents, passages, model, .. }: &Status| {
            let (mark, model) =
                (if collection == default { " (the default)" } else { "" }, model.as_deref().unwrap_or("no model"));
            format!("{collection}{mark}: {}, {}, {model}\n", count(*documents, "document"), count(*passages, "passage"))
        };
        if collections.is_empty() {
            "No collections yet; run `kb ingest PATH`.".to_owned()
        } else {
            collections.iter().map(line).collect()
        }
    })?;
    Ok(Outcome::Success)
}
