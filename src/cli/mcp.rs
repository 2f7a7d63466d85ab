//! `kb mcp`

use super::shell::{Outcome, Shell};
use crate::error::Result;
use crate::server;

#[derive(clap::Args)]
#[command(
    after_help = "An MCP client starts this itself. In its settings, give the command `kb` and the argument `mcp`.\n\nExamples:\n  kb mcp\n  kb mcp --lean --collection hr"
)]
pub struct Args {
    /// Offer only the tools for documents, with short results in plain text
    #[arg(long)]
    lean: bool,
}

pub fn run(Args { lean }: Args, shell: &Shell) -> Result<Outcome> {
    server::serve_mcp(shell.lasting_app()?, lean)?;
    Ok(Outcome::Success)
}
