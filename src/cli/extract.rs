//! The hidden command that reads one file on behalf of another kb process.

use super::shell::Outcome;
use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Outcome> {
    crate::extract::serve_parent()
        .map_err(|error| Error::invalid(format!("this command is for kb's own use ({error}); use `kb ingest`")))?;
    Ok(Outcome::Success)
}
