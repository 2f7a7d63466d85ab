//! Scores answers and refusals on a user's own questions, and suggests where to draw the line between them.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{lines, share};
use crate::agent::extractive;
use crate::app::App;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ingest::{Progress, Request};
use crate::language::Language;
use crate::terms;

const SHOWN_MISSES: usize = 10;

#[derive(Deserialize)]
struct Question {
    question: String,
    /// The ending of the path of the document that answers.
    file: Option<String>,
    /// Words that a right reply holds. With neither this nor `file`, the right reply is a refusal.
    answer: Option<String>,
}

#[derive(Serialize)]
pub struct Report {
    answerable: usize,
    unanswerable: usize,
    /// Shares of the answerable questions.
    in_top_3: f64,
    answered: f64,
    /// In at most 500 characters, or 200 in Chinese.
    answered_briefly: f64,
    answerable_refused: f64,
    unanswerable_refused: f64,
    threshold: f64,
    /// The one that gets the two kinds of question right most evenly, if there are both.
    suggested_threshold: Option<f64>,
    results: Vec<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    question: String,
    answerable: bool,
    in_top_3: bool,
    refused: bool,
    right: bool,
    strength: f32,
    reply: String,
}

/// `dir` holds `questions.jsonl`. The documents are `docs`, or else its folder `docs`.
pub fn run(
    app: &App,
    context: &Context,
    dir: &Path,
    docs: Option<&Path>,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Report> {
    let questions: Vec<Question> = lines::read(&dir.join("questions.jsonl"))?;
    let docs = docs.map_or_else(|| dir.join("docs"), Path::to_owned);
    for problem in app.ingester.sync(context, &Request::paths([docs]), progress)?.failed {
        tracing::warn!("{}: {}", problem.path, problem.reason);
    }
    let numbered = |(number, question)| {
        ask(app, context, question).map_err(|error| Error::new(error.kind, format!("question {number}: {error}")))
    };
    let results = (1..).zip(questions).map(numbered).collect::<Result<Vec<_>>>()?;
    let count = |answerable: bool, holds: &dyn Fn(&Outcome) -> bool| {
        results.iter().filter(|result| result.answerable == answerable && holds(result)).count()
    };
    let (answerable, unanswerable) = (count(true, &|_| true), count(false, &|_| true));
    let is_brief = |result: &Outcome| result.reply.chars().count() <= Language::of(&result.question).pick(500, 200);
    let merit = |percent: &u8| {
        let is_kept = |result: &Outcome| result.strength * 100.0 >= f32::from(*percent);
        let right = count(true, &is_kept) * unanswerable + count(false, &|result| !is_kept(result)) * answerable;
        (right, std::cmp::Reverse(percent.abs_diff(50)))
    };
    let suggested = (1..100).max_by_key(merit).filter(|_| answerable > 0 && unanswerable > 0);
    Ok(Report {
        answerable,
        unanswerable,
        in_top_3: share(count(true, &|result| result.in_top_3), answerable),
        answered: share(count(true, &|result| result.right), answerable),
        answered_briefly: share(count(true, &|result| result.right && is_brief(result)), answerable),
        answerable_refused: share(count(true, &|result| result.refused), answerable),
        unanswerable_refused: share(count(false, &|result| result.refused), unanswerable),
        threshold: app.settings.search.refusal_threshold,
        suggested_threshold: suggested.map(|percent| f64::from(percent) / 100.0),
        results,
    })
}

fn ask(app: &App, context: &Context, Question { question, file, answer }: Question) -> Result<Outcome> {
    let evidence = app.searcher.evidence(context, &question, None)?;
    let reply = extractive::answer(&evidence, Language::of(&question), 1);
    let bare = |text: &str| terms::fold(text).split_whitespace().collect::<String>();
    let has_answer = |text: &str| answer.as_ref().is_none_or(|answer| bare(text).contains(&bare(answer)));
    let is_file = |path: &str| file.as_ref().is_none_or(|file| Path::new(path).ends_with(file));
    let answerable = file.is_some() || answer.is_some();
    let is_right = reply.found && has_answer(&reply.text) && reply.citations.iter().any(|cited| is_file(&cited.path));
    Ok(Outcome {
        question,
        answerable,
        in_top_3: answerable
            && evidence.passages.iter().any(|passage| is_file(&passage.path) && has_answer(&passage.text)),
        refused: !reply.found,
        right: if answerable { is_right } else { !reply.found },
        strength: evidence.strength,
        reply: reply.text,
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let misses: Vec<_> = self.results.iter().filter(|result| !result.right).collect();
        for miss in misses.iter().take(SHOWN_MISSES) {
            let fault = match (miss.answerable, miss.refused) {
                (true, true) => "refused",
                (true, false) => "wrong answer",
                (false, _) => "not refused",
            };
            writeln!(f, "{fault} (strength {:.2}): {}", miss.strength, miss.question)?;
        }
        if misses.len() > SHOWN_MISSES {
            writeln!(f, "and {} more; --json has every reply", misses.len() - SHOWN_MISSES)?;
        }
        let gap = if misses.is_empty() { "" } else { "\n" };
        writeln!(f, "{gap}Answerable questions: {}", self.answerable)?;
        writeln!(f, "  answer in the top 3     {:.3}", self.in_top_3)?;
        writeln!(f, "  answer in the reply     {:.3}", self.answered)?;
        writeln!(f, "  and the reply is brief  {:.3}", self.answered_briefly)?;
        writeln!(f, "  refused                 {:.3}", self.answerable_refused)?;
        writeln!(f, "Unanswerable questions: {}", self.unanswerable)?;
        writeln!(f, "  refused                 {:.3}", self.unanswerable_refused)?;
        self.suggested_threshold.iter().try_for_each(|suggested| {
            writeln!(
                f,
                "\nThe refusal threshold is {}. These questions suggest {suggested}; to save that:",
                self.threshold
            )?;
            writeln!(f, "  kb config set search.refusal_threshold {suggested}")
        })
    }
}
