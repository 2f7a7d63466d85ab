//! Scores answers and refusals on a user's own questions, and suggests where to draw the line between them.

use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{fact, share};
use crate::agent::{Request, Status, extractive};
use crate::app::App;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::search::{Evidence, Grade};
use crate::text::language::Language;

const PROMISED_PRECISION: f64 = 0.9;
const SHOWN_MISSES: usize = 10;
/// The width of the bar that stands for all the answerable questions.
const BAR: f64 = 40.0;

#[derive(Deserialize)]
pub struct Question {
    question: String,
    /// The ending of the path of the document that answers.
    file: Option<String>,
    /// Words that a right reply holds. With no such words and no `file`, the right reply is a refusal.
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
    /// The share whose reply has the answer and a modest length, whatever its status.
    shown: f64,
    answered: f64,
    /// The share that was answered in at most 500 characters, or 200 in Chinese.
    answered_briefly: f64,
    answerable_refused: f64,
    unanswerable_refused: f64,
    /// The share of the unanswerable questions whose reply quotes nothing.
    unanswerable_unquoted: f64,
    threshold: f64,
    /// What other thresholds would give.
    curve: Vec<Point>,
    /// The lowest at which clear keeps its promise, if there are both kinds of question.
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
    /// The share of all that were answered which hold the answer.
    precision: f64,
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

/// Each question goes to the agent, as one to `POST /v1/ask` does.
pub fn run(app: &App, context: &Context, questions: Vec<Question>, on_each: &dyn Fn()) -> Result<Report> {
    let numbered = |(number, question)| {
        let outcome = ask(app, context, question).inspect(|_| on_each());
        outcome.map_err(|error| Error::new(error.kind, format!("question {number}: {error}")))
    };
    let results = (1..).zip(questions).map(numbered).collect::<Result<Vec<_>>>()?;
    let count = |answerable: bool, holds: &dyn Fn(&Outcome) -> bool| {
        results.iter().filter(|result| result.answerable == answerable && holds(result)).count()
    };
    let (answerable, unanswerable) = (count(true, &|_| true), count(false, &|_| true));
    let is_brief = |result: &Outcome| result.reply.chars().count() <= Language::of(&result.question).pick(500, 200);
    let measures = |is_kept: &dyn Fn(&Outcome) -> bool| Measures {
        right: share(count(true, &|it| is_kept(it) && it.would_hold && it.would_be_brief), answerable),
        wrong: share(count(true, &|it| is_kept(it) && !it.would_hold), answerable),
        declined: share(count(false, &|it| !is_kept(it)), unanswerable),
        precision: share(count(true, &|it| is_kept(it) && it.would_hold), count(true, is_kept) + count(false, is_kept)),
    };
    let point = |percent: u8| {
        let threshold = f64::from(percent) / 100.0;
        Point { threshold, measures: measures(&|result| f64::from(result.strength) >= threshold) }
    };
    let suggested = (1..100).map(point).find(|point| point.measures.precision >= PROMISED_PRECISION);
    Ok(Report {
        measures: measures(&|result| !result.refused),
        curve: (10..100).step_by(10).map(point).collect(),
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
        suggested_threshold: suggested.filter(|_| answerable > 0 && unanswerable > 0).map(|point| point.threshold),
        results,
    })
}

fn ask(app: &App, context: &Context, Question { question, file, answer, any_of }: Question) -> Result<Outcome> {
    tracing::debug!(asking = question);
    let (reply, language) =
        (app.agent.ask(context, Request::new(&question, None), &mut |_| {})?, Language::of(&question));
    let (found, search) = (reply.status == Status::Answered, reply.search.unwrap_or_default());
    let as_answer =
        Evidence { grade: Grade::Clear, quotes: search.draft.clone(), closest: Vec::new(), ..*search.clone() };
    let as_answer = if found { reply.answer.clone() } else { extractive::answer(&as_answer, language, 1).text() };
    let answers: Vec<_> = answer.iter().chain(any_of.iter().flatten()).collect();
    let has_answer = |text: &str| answers.is_empty() || answers.iter().any(|answer| fact::is_in(answer, text));
    let is_file = |path: &str| file.as_ref().is_none_or(|file| Path::new(path).ends_with(file));
    let answerable = file.is_some() || !answers.is_empty();
    let cites_file = reply.citations.iter().any(|cited| is_file(&cited.path));
    let is_right = found && has_answer(&reply.answer) && cites_file;
    Ok(Outcome {
        question,
        answerable,
        in_top_3: answerable
            && search
                .passages
                .iter()
                .chain(&reply.citations)
                .any(|passage| is_file(&passage.path) && has_answer(&passage.text)),
        refused: !found,
        right: if answerable { is_right } else { !found },
        shown: answerable && has_answer(&reply.answer) && reply.answer.chars().count() <= language.pick(740, 380),
        would_hold: has_answer(&as_answer) && (!answers.is_empty() || cites_file),
        would_be_brief: as_answer.chars().count() <= language.pick(620, 260),
        evidence: reply.evidence.unwrap_or_default(),
        strength: reply.confidence.unwrap_or(found.into()),
        reply: reply.answer,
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
        writeln!(f, "Precision of clear replies {:.3}", self.measures.precision)?;
        writeln!(f, "\nThreshold  Precision  Declined  Right  Wrong  (# right, x wrong)")?;
        for Point { threshold, measures: Measures { right, wrong, declined, precision } } in &self.curve {
            let bar = |mark: &str, share: f64| mark.repeat((share * BAR).round() as usize);
            writeln!(
                f,
                "{threshold:>9.1} {precision:>10.2} {declined:>9.2} {right:>6.2} {wrong:>6.2}  {}{}",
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
