//! `kb ask`: one question, or a file of them.

mod batch;

use std::path::PathBuf;

use super::dialogue;
use super::shell::{self, Outcome, Shell};
use super::terminal;
use crate::agent::Status;
use crate::api::Question;
use crate::document::filter::Filter;
use crate::error::Result;

const EXAMPLES: &str = "\
Examples:
  kb ask \"How much leave carries over?\"
  kb ask --session trip \"Will it rain in Oslo?\" && kb ask --session trip \"And tomorrow?\"
  kb ask --batch questions.txt > answers.jsonl
  kb ask --batch answers.jsonl --failed > retried.jsonl";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to ask; the quotes around it may be left out
    #[arg(required_unless_present = "batch", conflicts_with = "batch", allow_negative_numbers = true)]
    question: Vec<String>,
    /// Ingest this file or folder first, and answer from it
    #[arg(long, value_name = "PATH")]
    docs: Option<PathBuf>,
    /// Continue the conversation with this name, or start it
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Show each step on stderr, with its arguments, result and time
    #[arg(long)]
    trace: bool,
    /// Answer each line of this file, and print one line of JSON for each; - reads stdin
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    /// Read the batch file as the output of an earlier batch, and retry only the lines that failed
    #[arg(long, requires = "batch", conflicts_with = "question")]
    failed: bool,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(args: Args, shell: &Shell) -> Result<Outcome> {
    let lines = args.batch.as_deref().map(|path| batch::read(path, args.failed)).transpose()?;
    let kb = shell.open_for_docs(args.docs.as_ref())?;
    // A wrong filter is refused once, and not for each line of a batch.
    let context = kb.context.narrowed(&args.filter)?;
    shell::cancel_on_ctrl_c(context.cancellation.clone())?;
    dialogue::deliver_reminders(&kb.app, &context, &mut terminal::print_stderr)?;
    let ask = |text: &str| -> Result<_> {
        let mut question =
            Question { session: args.session.clone(), filter: args.filter.clone(), ..Question::new(text) };
        if args.trace {
            question.observer = dialogue::trace;
        }
        Ok(kb.ask(question)?.whole)
    };
    if let Some(lines) = lines {
        return batch::run(lines, &context, ask);
    }
    kb.app.models.borrow(&shell.settings.data_dir);
    let answer = ask(&args.question.join(" "))?;
    shell.report(&answer, dialogue::answer_text)?;
    Ok(Outcome::success_if(answer.status != Status::Failed))
}
