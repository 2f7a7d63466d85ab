//! `kb completions`

use clap::CommandFactory;

use super::Cli;
use super::shell::{self, Outcome};
use crate::error::Result;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb completions bash > ~/.local/share/bash-completion/completions/kb
  kb completions fish > ~/.config/fish/completions/kb.fish")]
pub struct Args {
    /// The shell to print completions for
    shell: clap_complete::Shell,
}

pub fn run(args: Args) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "kb", &mut script);
    shell::print(String::from_utf8_lossy(&script))?;
    Ok(Outcome::Success)
}
