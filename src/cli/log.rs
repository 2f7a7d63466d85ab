//! `kb log`: past runs.

use serde::Serialize;

use super::dialogue;
use super::shell::{Outcome, Shell};
use crate::agent::{RunRecord, shorten};
use crate::error::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb log -n 5
  kb log 12 --json")]
pub struct Args {
    /// Show this run in full, with its steps
    id: Option<i64>,
    /// How many of the latest runs to list
    #[arg(short = 'n', long, default_value_t = 20, conflicts_with = "id")]
    limit: usize,
    /// Erase every run; to stop recording, set agent.record_runs to false
    #[arg(long, conflicts_with_all = ["id", "limit"])]
    clear: bool,
}

#[derive(Serialize)]
struct Runs {
    /// Newest first.
    runs: Vec<RunRecord>,
}

#[derive(Serialize)]
struct Cleared {
    removed: usize,
}

pub fn run(args: Args, shell: &Shell) -> Result<Outcome> {
    let (agent, context) = (shell.app()?.agent, shell.context());
    if args.clear {
        shell.report(&Cleared { removed: agent.forget_runs(&context)? }, |cleared| {
            format!("Runs erased: {}", cleared.removed)
        })?;
    } else if let Some(id) = args.id {
        let run = agent
            .run(&context, id)?
            .ok_or_else(|| Error::not_found(format!("there is no run {id}; `kb log` lists them")))?;
        shell.report(&run, |run| in_full(run, shell))?;
    } else {
        shell.report(&Runs { runs: agent.runs(&context, args.limit)? }, |list| match list.runs.as_slice() {
            [] if !shell.settings.agent.record_runs => "No runs: recording is off (agent.record_runs).".to_owned(),
            [] => "No runs yet. Each `kb ask` and each turn of `kb chat` adds one.".to_owned(),
            runs => runs.iter().rev().map(|run| one_line(run, shell)).collect::<Vec<_>>().join("\n"),
        })?;
    }
    Ok(Outcome::Success)
}

fn local_time(run: &RunRecord, shell: &Shell) -> String {
    shell.clock.zone().to_datetime(run.at).strftime("%Y-%m-%d %H:%M").to_string()
}

fn one_line(run: &RunRecord, shell: &Shell) -> String {
    let status = run.answer.as_ref().map_or("error", |answer| answer.status.name());
    format!("{:>4}  {}  {status:<11} {:>6} ms  {}", run.id, local_time(run, shell), run.ms, shorten(&run.question, 60))
}

fn in_full(run: &RunRecord, shell: &Shell) -> String {
    let mut lines =
        vec![format!("Run {} at {}, collection {}, {} ms", run.id, local_time(run, shell), run.collection, run.ms)];
    lines.push(format!("> {}", run.question));
    if let Some(answer) = &run.answer {
        lines.extend(
            answer
                .tool_calls
                .iter()
                .map(|call| format!("  {} {}\n{}", call.name, call.arguments, dialogue::result_line(call))),
        );
        lines.extend(answer.interventions.iter().map(dialogue::intervention_line));
        lines.push(format!("{}\n\n{}", dialogue::ending_line(answer), dialogue::answer_text(answer)));
    }
    lines.extend(run.error.iter().map(|error| format!("error: {error}")));
    lines.join("\n")
}
