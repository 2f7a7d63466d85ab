//! `kb mcp`

use super::shell::{Outcome, Shell};
use crate::error::Result;
use crate::server;

#[derive(clap::Args)]
#[command(
    after_help = "An MCP client starts this itself. In its settings, give the command `kb` and the argument `mcp`.\n\nExamples:\n  kb mcp\n  kb mcp --collection hr"
)]
pub struct Args {}

pub fn run(_: Args, shell: &Shell) -> Result<Outcome> {
    server::serve_mcp(shell.app()?)?;
    Ok(Outcome::Success)
}
