//! Scores answers and refusals on a user's own questions, and suggests where to draw the line between them.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{fact, lines, share};
use crate::agent::extractive;
use crate::app::App;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ingest::{Progress, Request};
use crate::search::{self, Evidence, Grade};
use crate::text::language::Language;

const SHOWN_MISSES: usize = 10;
/// The width of the bar that stands for all the answerable questions.
const BAR: f64 = 40.0;

#[derive(Deserialize)]
struct Question {
    question: String,
    /// The ending of the path of the document that answers.
    file: Option<String>,
    /// Words that a right reply holds. With neither this nor `file`, the right reply is a refusal.
    answer: Option<String>,
    /// Other words that would do as well.
    any_of: Option<Vec<String>>,
}

#[derive(Serialize)]
pub struct Report {
    answerable: usize,
    unanswerable: usize,
    /// Shares of the answerable questions.
    in_top_3: f64,
    #[serde(flatten)]
    measures: Measures,
    /// With the answer in a reply of any status and a modest length.
    shown: f64,
    answered: f64,
    /// In at most 500 characters, or 200 in Chinese.
    answered_briefly: f64,
    answerable_refused: f64,
    unanswerable_refused: f64,
    /// The share of the unanswerable questions whose reply quotes nothing.
    unanswerable_unquoted: f64,
    threshold: f64,
    /// What other thresholds would give.
    curve: Vec<Point>,
    /// The one that gets the two kinds of question right most evenly, if there are both.
    suggested_threshold: Option<f64>,
    results: Vec<Outcome>,
}

#[derive(Serialize)]
struct Measures {
    /// Shares of the answerable questions: answered briefly with the answer, and answered without it.
    right: f64,
    wrong: f64,
    /// The share of the unanswerable ones that were not answered.
    declined: f64,
}

#[derive(Serialize)]
struct Point {
    threshold: f64,
    #[serde(flatten)]
    measures: Measures,
}

#[derive(Serialize)]
struct Outcome {
    question: String,
    answerable: bool,
    in_top_3: bool,
    refused: bool,
    right: bool,
    shown: bool,
    evidence: Grade,
    strength: f32,
    reply: String,
    /// Whether the reply would hold the answer, and be brief, if it were given as one.
    #[serde(skip)]
    would_hold: bool,
    #[serde(skip)]
    would_be_brief: bool,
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
    let measures = |threshold: f64| {
        let is_kept = |result: &Outcome| f64::from(result.strength) >= threshold;
        Measures {
            right: share(count(true, &|it| is_kept(it) && it.would_hold && it.would_be_brief), answerable),
            wrong: share(count(true, &|it| is_kept(it) && !it.would_hold), answerable),
            declined: share(count(false, &|it| !is_kept(it)), unanswerable),
        }
    };
    let point =
        |tenths: u8| Point { threshold: f64::from(tenths) / 10.0, measures: measures(f64::from(tenths) / 10.0) };
    Ok(Report {
        measures: measures(app.settings.search.refusal_threshold),
        curve: (1..10).map(point).collect(),
        shown: share(count(true, &|result| result.shown), answerable),
        unanswerable_unquoted: share(count(false, &|result| result.evidence == Grade::None), unanswerable),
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

fn ask(app: &App, context: &Context, Question { question, file, answer, any_of }: Question) -> Result<Outcome> {
    tracing::debug!(asking = question);
    let (evidence, language) = (
        app.searcher.answer(context, &search::Question { wordings: vec![&question], follows: None })?,
        Language::of(&question),
    );
    let reply = extractive::answer(&evidence, language, 1);
    let found = evidence.grade == Grade::Clear;
    let as_answer =
        Evidence { grade: Grade::Clear, quotes: evidence.draft.clone(), closest: Vec::new(), ..evidence.clone() };
    let as_answer = extractive::answer(&as_answer, language, 1);
    let answers: Vec<_> = answer.iter().chain(any_of.iter().flatten()).collect();
    let has_answer = |text: &str| answers.is_empty() || answers.iter().any(|answer| fact::is_in(answer, text));
    let is_file = |path: &str| file.as_ref().is_none_or(|file| Path::new(path).ends_with(file));
    let answerable = file.is_some() || answer.is_some();
    let is_right = found && has_answer(&reply.text()) && reply.citations.iter().any(|cited| is_file(&cited.path));
    Ok(Outcome {
        question,
        answerable,
        in_top_3: answerable
            && evidence.passages.iter().any(|passage| is_file(&passage.path) && has_answer(&passage.text)),
        refused: !found,
        right: if answerable { is_right } else { !found },
        shown: answerable
            && evidence.grade != Grade::None
            && has_answer(&reply.text())
            && reply.text().chars().count() <= language.pick(740, 380),
        would_hold: has_answer(&as_answer.text())
            && (!answers.is_empty() || as_answer.citations.iter().any(|cited| is_file(&cited.path))),
        would_be_brief: as_answer.text().chars().count() <= language.pick(620, 260),
        evidence: evidence.grade,
        strength: evidence.strength,
        reply: reply.text(),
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
        writeln!(f, "  shown in the reply      {:.3}", self.shown)?;
        writeln!(f, "  answered, and right     {:.3}", self.measures.right)?;
        writeln!(f, "  answered, and wrong     {:.3}", self.measures.wrong)?;
        writeln!(f, "  refused                 {:.3}", self.answerable_refused)?;
        writeln!(f, "Unanswerable questions: {}", self.unanswerable)?;
        writeln!(f, "  declined                {:.3}", self.measures.declined)?;
        writeln!(f, "  with no quote at all    {:.3}", self.unanswerable_unquoted)?;
        writeln!(f, "\nThreshold  Declined  Right  Wrong  (# right, x wrong)")?;
        for Point { threshold, measures: Measures { right, wrong, declined } } in &self.curve {
            let bar = |mark: &str, share: f64| mark.repeat((share * BAR).round() as usize);
            writeln!(
                f,
                "{threshold:>9.1} {declined:>9.2} {right:>6.2} {wrong:>6.2}  {}{}",
                bar("#", *right),
                bar("x", *wrong)
            )?;
        }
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
