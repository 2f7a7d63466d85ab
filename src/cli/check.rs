//! `kb check`: every error in a set of `.agent` files, without serving them.

use std::path::PathBuf;

use super::shell::{Outcome, Shell};
use crate::app::App;
use crate::error::Result;
use crate::script::{self, Findings};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  kb check support.agent\n  kb check ./agents")]
pub struct Args {
    /// An .agent file, or a folder of them
    path: PathBuf,
}

pub fn run(args: Args, shell: &Shell) -> Result<Outcome> {
    // Only the tools' signatures are needed, so the user's data folder is left alone.
    let (app, _folder) = App::scratch(shell.settings.clone(), shell.clock.clone(), Default::default())?;
    shell.tools.iter().try_for_each(|tool| tool.clone().add_to(&app))?;
    let findings = script::check(&args.path, app.script_parts())?;
    shell.report(&findings, summary)?;
    Ok(Outcome::success_if(findings.errors.is_empty()))
}

fn summary(findings: &Findings) -> String {
    if !findings.errors.is_empty() {
        return script::describe(&findings.errors);
    }
    let list = |names: &[String]| {
        if names.is_empty() { "none".to_owned() } else { names.join(", ") }
    };
    format!("No errors.\nAgents: {}\nTools: {}", list(&findings.agents), list(&findings.tools))
}
