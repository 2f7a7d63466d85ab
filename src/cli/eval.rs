//! `kb eval`: scores the agent, its routing, retrieval or answers.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::progress;
use super::shell::{self, Outcome, Shell};
use super::terminal;
use crate::app::App;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::eval::harness::{Documents, Harness};
use crate::eval::report::Report;
use crate::eval::{cases, intents, lines, questions, retrieval};

const EXAMPLES: &str = "\
Examples:
  kb eval                                   the 30 built-in cases
  kb eval --json > before.json              save a run
  kb eval --compare before.json             see which cases changed
  kb eval --cases mine.jsonl --docs ./docs --min-completion 0.9";

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    part: Option<Part>,
    /// Run the second set of built-in cases, which is about whole tables and documents
    #[arg(long, conflicts_with = "cases")]
    further: bool,
    /// Run the cases in this JSON Lines file instead of the built-in ones
    #[arg(long, value_name = "FILE")]
    cases: Option<PathBuf>,
    /// Answer from these documents instead of the built-in corpus
    #[arg(long, value_name = "PATH", requires = "cases")]
    docs: Option<PathBuf>,
    /// Exit with 1 if intent accuracy is below this
    #[arg(long, value_name = "SHARE", value_parser = share, default_value_t = 0.0)]
    min_intent: f64,
    /// Exit with 1 if task completion is below this
    #[arg(long, value_name = "SHARE", value_parser = share, default_value_t = 0.0)]
    min_completion: f64,
    /// Compare with the saved output of `kb eval --json`
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
}

#[derive(clap::Subcommand)]
enum Part {
    /// Score only the choice of tool, on JSON lines with "text", "tool" and an optional "set"
    Intents {
        /// The file of labelled sentences
        file: PathBuf,
        /// Use these documents instead of the built-in corpus when the choice of tool is close
        #[arg(long, value_name = "PATH")]
        docs: Option<PathBuf>,
        /// Exit with 1 if intent accuracy is below this
        #[arg(long, value_name = "SHARE", value_parser = share, default_value_t = 0.0)]
        min_intent: f64,
    },
    /// Score search on a data set in the BEIR layout
    Retrieval {
        /// A folder with corpus.jsonl, queries.jsonl and qrels/
        dir: PathBuf,
    },
    /// Score answers on a folder with docs/ and questions.jsonl
    Questions {
        /// The folder that holds questions.jsonl
        dir: PathBuf,
        /// Answer from these documents instead of DIR/docs
        #[arg(long, value_name = "PATH")]
        docs: Option<PathBuf>,
        /// Weights to try in place of the built-in ones, for `bench/fit.py`
        #[arg(long, hide = true)]
        weights: Option<PathBuf>,
    },
}

pub fn run(args: Args, shell: &Shell) -> Result<Outcome> {
    let context = shell.context();
    shell::cancel_on_ctrl_c(context.cancellation.clone())?;
    match &args.part {
        None => score_cases(&args, shell, &context),
        Some(Part::Intents { file, docs, min_intent }) => {
            let utterances = lines::read(file)?;
            let harness = prepare(shell, &context, docs.as_deref().map_or(Documents::Corpus, Documents::At))?;
            let report =
                counting(utterances.len(), |tick| intents::run(&harness.app.agent, &context, &utterances, tick))?;
            shell.report(&report, ToString::to_string)?;
            Ok(Outcome::success_if(reaches("intent accuracy", report.score.intent_accuracy, *min_intent)))
        }
        Some(Part::Retrieval { dir }) => {
            let (app, _data) = App::scratch(shell.settings.clone(), shell.clock.clone(), progress::downloads())?;
            let bar = progress::Ingest::default();
            let report = retrieval::run(&app, &context, dir, &|progress| bar.show(progress));
            drop((bar, app));
            shell.report(&report?, ToString::to_string).map(|()| Outcome::Success)
        }
        Some(Part::Questions { dir, docs, weights }) => {
            if let Some(path) = weights {
                crate::search::use_weights(&std::fs::read(path).map_err(|error| Error::io("read", path, error))?)?;
            }
            let asked: Vec<_> = lines::read(&dir.join("questions.jsonl"))?;
            let harness = prepare(shell, &context, Documents::At(docs.as_ref().unwrap_or(&dir.join("docs"))))?;
            let report = counting(asked.len(), |tick| questions::run(&harness.app, &context, asked, tick))?;
            shell.report(&report, ToString::to_string).map(|()| Outcome::Success)
        }
    }
}

fn score_cases(args: &Args, shell: &Shell, context: &Context) -> Result<Outcome> {
    let (cases, documents) = match &args.cases {
        Some(file) => (cases::read(file)?, args.docs.as_deref().map_or(Documents::Corpus, Documents::At)),
        None if args.further => (cases::further()?, Documents::Further),
        None => (cases::built_in()?, Documents::Corpus),
    };
    let earlier = args.compare.as_deref().map(saved_run).transpose()?;
    let harness = prepare(shell, context, documents)?;
    let mut report = counting(cases.len(), |tick| harness.run(context, &cases, tick))?;
    if let Some(earlier) = earlier {
        report.compare_with(&earlier);
    }
    shell.report(&report, ToString::to_string)?;
    let chose = reaches("intent accuracy", report.scores.intent_accuracy, args.min_intent);
    let completed = reaches("task completion", report.scores.task_completion, args.min_completion);
    Ok(Outcome::success_if(chose && completed))
}

fn prepare(shell: &Shell, context: &Context, documents: Documents) -> Result<Harness> {
    let harness = Harness::start(&shell.settings, progress::downloads())?;
    let bar = progress::Ingest::default();
    harness.ingest(context, documents, &|progress| bar.show(progress))?;
    Ok(harness)
}

/// Shows a bar while `work` ticks off `total` items.
fn counting<T>(total: usize, work: impl FnOnce(&dyn Fn()) -> T) -> T {
    let bar = ProgressBar::new(total as u64);
    let result = work(&|| bar.inc(1));
    bar.finish_and_clear();
    result
}

fn saved_run(path: &Path) -> Result<Report> {
    let bytes = std::fs::read(path).map_err(|error| Error::io("read", path, error))?;
    serde_json::from_str(&crate::text::decode(&bytes)).map_err(|error| {
        Error::invalid(format!(
            "{} is not a saved run ({error}); save one with `kb eval --json > FILE`",
            path.display()
        ))
    })
}

fn reaches(name: &str, score: f64, threshold: f64) -> bool {
    if score < threshold {
        terminal::print_stderr(format!("kb: {name} is {score}, below the threshold of {threshold}"));
    }
    score >= threshold
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("give a number from 0 to 1, such as 0.9")
}
