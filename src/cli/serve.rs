//! `kb serve`

use std::path::PathBuf;

use super::shell::{Outcome, Shell};
use crate::error::Result;
use crate::server;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb serve                         for this machine, at http://127.0.0.1:8080
  kb serve --listen 0.0.0.0:8080   for a team, after `kb token add NAME`")]
pub struct Args {
    /// Where to listen [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDRESS:PORT")]
    listen: Option<String>,
    /// Serve the agents of this .agent file or folder
    #[arg(long, value_name = "PATH")]
    agents: Option<PathBuf>,
    /// Ingest the collection's files again when they change
    #[arg(long)]
    watch: bool,
}

pub fn run(args: Args, shell: &Shell) -> Result<Outcome> {
    let options = server::Options {
        listen: args.listen.as_deref().unwrap_or(&shell.settings.server.listen),
        agents: args.agents.as_deref(),
        watch: args.watch,
    };
    server::serve(shell.lasting_app()?, &options, |address| {
        let url = format!("http://{address}");
        shell.report(&serde_json::json!({ "url": url }), |_| format!("Serving at {url}"))
    })?;
    Ok(Outcome::Success)
}
