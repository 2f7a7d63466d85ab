//! The planner that lets a chat model choose tools and write, and trusts none of it unchecked.
//! A guard that objects tells the model why. When that does not help, the step fails, and the
//! built-in planner finishes the run.

mod calls;
mod checks;
mod draft;
mod grounding;
mod permission;
mod prefetch;
mod prompt;
mod reply;
mod results;

use std::sync::Arc;

use serde_json::Value;

use self::calls::Verdict;
use self::checks::Checks;
use self::draft::Draft;
pub use self::prefetch::Table;
use self::results::Results;
use super::{Action, Prefetch, Report, Run, Step, Turn};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::llm::{ChatModel, Completion, Message, Request};
use crate::search::Searcher;
use crate::search::library::Library;
use crate::text::language::figures;
use crate::toolkit::{Effect, Snapshot, Window};
use crate::tools::{Call, Registry};

const MOST_OFFERED: usize = 4;
/// A model has one chance to mend its SQL.
const MOST_FAILED_QUERIES: usize = 2;

pub struct LlmPlanner {
    model: Arc<ChatModel>,
    tools: Arc<Registry>,
    searcher: Searcher,
    library: Library,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Guard {
    SkippedTool,
    GuessedArgument,
    MalformedCall,
    RepeatedCall,
    Permission,
    Grounding,
    VoidDraft,
}

/// Why a guard refuses what the model wrote.
#[derive(Debug, Clone)]
struct Objection {
    guard: Guard,
    /// What the user is told. It must not repeat what the model made up.
    summary: String,
    /// What the model is told: what exactly is wrong, and what to do.
    advice: String,
}

impl Guard {
    fn name(self) -> &'static str {
        match self {
            Self::SkippedTool => "skipped_tool",
            Self::GuessedArgument => "guessed_argument",
            Self::MalformedCall => "malformed_call",
            Self::RepeatedCall => "repeated_call",
            Self::Permission => "permission",
            Self::Grounding => "grounding",
            Self::VoidDraft => "void_draft",
        }
    }

    /// How often in one run the model may try again after this guard has objected.
    fn retries(self) -> usize {
        if self == Self::MalformedCall { 2 } else { 1 }
    }
}

impl Objection {
    fn new(guard: Guard, summary: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { guard, summary: summary.into(), advice: advice.into() }
    }

    /// Records the objection, and fails when the model has had its chances.
    fn raise(&self, report: &mut Report) -> Result<()> {
        tracing::debug!("{}: {}", self.guard.name(), self.advice);
        report.guard(self.guard.name(), &self.summary);
        if report.guarded(self.guard.name()) > self.guard.retries() {
            return Err(Error::unavailable(&self.summary));
        }
        Ok(())
    }
}

impl LlmPlanner {
    pub fn new(model: Arc<ChatModel>, tools: Arc<Registry>, searcher: Searcher, library: Library) -> Self {
        Self { model, tools, searcher, library }
    }

    fn ask(&self, checks: &Checks, request: &Request, report: &mut Report) -> Result<Completion> {
        let (mut draft, run) = (Draft::default(), checks.run);
        let may_be_final = run.wants_sentences && checks.results.fresh > 0;
        let completion = self.model.complete(run.context, request, &mut |delta| {
            draft.follow(delta, report);
            if may_be_final {
                draft.release(checks, report);
            }
        })?;
        report.usage(completion.usage);
        Ok(completion)
    }

    /// The name shown in a reply's `planner` field.
    pub fn name(&self) -> String {
        self.model.name()
    }

    /// Chooses the next step. After an error, the built-in planner finishes the run from the results so far, and the user
    /// is shown the error's message.
    pub fn step(&self, run: &Run, report: &mut Report) -> Result<Step> {
        let results = Results::of(run);
        if let Some(call) = calls::completed_from_question(run, &results) {
            report.guard(Guard::GuessedArgument.name(), format!("the model left out an argument of {}", call.name()));
            return Ok(Action::Call(vec![call]).into());
        }
        if let Some(reply) = reply::of_dead_end(&results) {
            return Ok(Action::Reply(reply).into());
        }
        if run.calls().filter(|it| it.is_failed_query()).count() >= MOST_FAILED_QUERIES {
            return Err(Error::unavailable("the model's SQL failed twice"));
        }
        self.tools.connect(run.context)?;
        if let Some(action) = self.open(run, report)? {
            return Ok(action.into());
        }

        let snapshot = Snapshot { tools: self.tools.specs().into(), ..run.snapshot.clone() };
        let checks = Checks::new(run, &snapshot, &results, &self.searcher);
        let mut offered: Vec<Call> = Vec::new();
        let mut request = prompt::request(run, &snapshot.tools, &results);
        let mut must_reply = run.is_last_round() || results.is_dead_end();
        if must_reply {
            request.progress.push(Message::User(prompt::REPLY_NOW.to_owned()));
        }
        loop {
            let completion = self.ask(&checks, &request, report)?;
            let step = |action| Step { action, reasoning: completion.reasoning.clone(), sent: Vec::new() };
            request.progress.push(completion.to_message());

            // Passages that the model did not ask for must neither prompt a write or an outside call, nor stand in
            // the way of one. So it is asked again without them.
            let acts = |name: &String| {
                request.tools.iter().any(|it| it.name == *name)
                    && snapshot.spec(name).is_some_and(|it| it.effect != Effect::Read)
            };
            let has_chosen = run.rounds.iter().any(|round| !round.sent.is_empty());
            if run.prefetch == Prefetch::Retrieved
                && !has_chosen
                && completion.calls.iter().any(|call| acts(&call.name))
            {
                return Ok(Action::StartOver.into());
            }
            let verdict =
                (!completion.calls.is_empty()).then(|| calls::check(run, &self.tools, &snapshot, &completion.calls));
            let before = offered.len();
            if let Some(Verdict::Offer(calls)) = &verdict {
                offered.extend(calls.iter().filter(|call| !offered.contains(call)).cloned().collect::<Vec<_>>());
            }
            // A model that makes its changes one at a time gets to name them all.
            if offered.len() > before && offered.len() < MOST_OFFERED && !must_reply {
                request.progress.extend(completion.calls.iter().map(|call| Message::result(call, prompt::WILL_ASK)));
                continue;
            } else if !offered.is_empty() {
                return Ok(step(Action::Offer(offered)));
            }
            if completion.calls.is_empty() {
                let skipped = calls::skipped(run, &completion.text);
                if let Some(first) = skipped.first() {
                    let summary = format!("the model answered without calling {}", first.name());
                    report.guard(Guard::SkippedTool.name(), &summary);
                    // Only the figures of an errand's account can be checked, and a model that would have made the
                    // result up misreports it too.
                    if skipped.iter().all(|call| matches!(call, Call::Errand(_))) {
                        return Err(Error::unavailable(summary));
                    }
                    return Ok(step(Action::Call(skipped)));
                }
                match reply::checked(&checks, &completion, report.guarded(Guard::Grounding.name()) > 0) {
                    Ok(reply) => return Ok(step(Action::Reply(reply))),
                    Err(objection) => {
                        if let Err(error) = objection.raise(report) {
                            return reply::of_exact_result(&checks).map(|it| Action::Reply(it).into()).ok_or(error);
                        }
                        request.progress.push(Message::User(prompt::repair(run, &objection.advice)));
                    }
                }
            } else if must_reply {
                return Err(Error::unavailable("the model kept calling tools when it had to reply"));
            } else {
                match verdict {
                    None | Some(Verdict::Offer(_)) => {
                        return Err(Error::unavailable("the model made no call that could run"));
                    }
                    Some(Verdict::Run { calls, sent, guessed }) => {
                        if guessed {
                            report.guard(
                                Guard::GuessedArgument.name(),
                                "the model made up an argument that the user has to give",
                            );
                        }
                        return Ok(Step { sent, ..step(Action::Call(calls)) });
                    }
                    Some(Verdict::Refuse { objection, results }) => {
                        objection.raise(report)?;
                        must_reply = objection.guard == Guard::RepeatedCall;
                        request.progress.extend(results);
                    }
                }
            }
        }
    }

    /// The size of the model's context window, and how much of it this run fills.
    pub fn window(&self, run: &Run) -> Window {
        let request = prompt::request(run, &self.tools.specs(), &Results::of(run));
        Window { tokens: self.model.window(), used: self.model.tokens_used(&request) }
    }

    /// The model's own text for a prompt, with no tools.
    pub fn write(&self, context: &Context, prompt: &str, schema: Option<Value>, report: &mut Report) -> Result<String> {
        let request = Request {
            instructions: prompt::CLIENT_TASK.to_owned(),
            question: prompt.to_owned(),
            schema,
            ..Request::default()
        };
        let completion = self.model.complete(context, &request, &mut |_| {})?;
        report.usage(completion.usage);
        Ok(completion.text)
    }

    /// Summarises the turns that leave memory. After `None` or an error, the built-in summary is used.
    pub fn summarise(&self, run: &Run, leaving: &[Turn], report: &mut Report) -> Result<Option<String>> {
        let request = prompt::summary(run, leaving);
        let completion = self.model.complete(run.context, &request, &mut |_| {})?;
        report.usage(completion.usage);
        // The summary is believed in later turns, so it may add no figure of its own.
        let known = figures::stated(&request.question);
        let faithful = figures::claimed(&completion.text).iter().all(|figure| figure.is_among(&known));
        let whole = !completion.cut_off && (1..=prompt::MAX_SUMMARY_CHARS).contains(&completion.text.chars().count());
        Ok((faithful && whole).then_some(completion.text))
    }
}
