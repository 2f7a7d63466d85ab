//! The planner that needs no language model. An [`Understanding`] turns the user's words into tasks once,
//! and [`Builtin`] works through them a round at a time.

mod clauses;
mod completion;
mod consent;
mod explanation;
mod follow_up;
mod obstacle;
pub mod offer;
mod plan;
mod query;
mod remark;
mod remark_reply;
mod routing;
mod sentence;
mod slots;
mod task;
mod understanding;
mod weighing;
mod whole;
mod wording;

use self::obstacle::Obstacle;
pub use self::plan::{Plan, Thread, Waiting};
use self::remark::Remark;
use self::task::{Condition, Goal, Move, Task};
pub use self::understanding::Understanding;
use super::{Action, Executed, Planner, Reply, Report, Run, Status, Step, extractive};
use crate::error::Result;
use crate::language::{Message, cue};
use crate::search::{Evidence, Grade};
use crate::tools::{Call, Failure, Forecast, Output, Remember, Snapshot, Tool};

pub const NAME: &str = "builtin";

pub struct Builtin<'a> {
    pub plan: &'a Plan,
    pub snapshot: &'a Snapshot,
    /// How many of the run's rounds another planner made before this one took over.
    pub inherited: usize,
}

/// How far a task has got.
enum Progress<'a> {
    Ready(Call),
    /// Hangs on a task that has not finished.
    Blocked,
    Asks(Call, String),
    /// A change in words, which waits for a yes.
    Offers(String),
    Done(&'a Executed),
    Says(Remark),
    /// Was to follow a call that failed.
    Moot,
}

impl Planner for Builtin<'_> {
    fn name(&self) -> String {
        NAME.to_owned()
    }

    fn step(&self, run: &Run, _: &mut Report) -> Result<Step> {
        let progress = self.progress(run);
        let mut calls: Vec<Call> = Vec::new();
        for each in &progress {
            // A preference may fill an argument of a later call, which so waits a round.
            if let Progress::Ready(call) = each
                && calls.last().is_none_or(|last| last.name != Remember::NAME || call.name == Remember::NAME)
                && !calls.contains(call)
            {
                calls.push(call.clone());
            }
        }
        Ok(if calls.is_empty() || run.is_last_round() {
            Action::Reply(self.reply(run, &progress))
        } else {
            Action::Call(calls)
        }
        .into())
    }
}

impl Builtin<'_> {
    /// The tasks that the reply leaves waiting for the user.
    pub fn waiting(&self, run: &Run) -> Option<Waiting> {
        let tasks = self.plan.tasks.iter().zip(self.progress(run));
        let open = tasks
            .filter(|(_, progress)| matches!(progress, Progress::Asks(..) | Progress::Offers(_) | Progress::Blocked));
        Waiting::of(open.map(|(task, _)| task.clone()), self.snapshot)
    }

    fn progress<'r>(&self, run: &'r Run) -> Vec<Progress<'r>> {
        let mut unclaimed: Vec<&Executed> = self.inherited_calls(run).collect();
        let mut all: Vec<Progress> = Vec::new();
        for task in &self.plan.tasks {
            let held_back =
                task.condition.as_ref().and_then(|condition| held_back(condition, all.last(), self.snapshot));
            all.push(held_back.unwrap_or_else(|| self.progress_of(task, run, &mut unclaimed)));
        }
        all
    }

    fn progress_of<'r>(&self, task: &Task, run: &'r Run, unclaimed: &mut Vec<&'r Executed>) -> Progress<'r> {
        // A cancellation that has run would by now describe another reminder, or none.
        let has_run = task.call(self.snapshot).is_some_and(|call| run.calls().any(|executed| executed.call == call));
        let next = if has_run { task.consented_move(self.snapshot) } else { task.next_move(self.snapshot) };
        let (call, question) = match next {
            Move::Offer(change) => return Progress::Offers(change),
            Move::Say(remark) => return Progress::Says(remark),
            Move::Call(call) => (call, None),
            Move::AskTime(call, question) => (call, Some(question)),
        };
        // The other planner's write, however it was worded, is not made twice. With no round
        // left, its reads have to do as well.
        let stands_in = |executed: &&Executed| {
            executed.call.name == call.name && (self.snapshot.writes(&call.name) || run.is_last_round())
        };
        let executed =
            run.calls().find(|executed| executed.call == call).or_else(|| unclaimed.iter().copied().find(stands_in));
        let Some(executed) = executed else {
            return match question {
                Some(question) => Progress::Asks(call, question),
                None => Progress::Ready(call),
            };
        };
        unclaimed.retain(|other| other.call != executed.call);
        match &executed.outcome {
            Err(error) if error.kind == Failure::NeedsInput => {
                Progress::Asks(call, question.unwrap_or_else(|| error.to_string()))
            }
            _ => Progress::Done(executed),
        }
    }

    fn inherited_calls<'r>(&self, run: &'r Run) -> impl Iterator<Item = &'r Executed> + use<'r> {
        run.rounds[..self.inherited].iter().flat_map(|round| &round.calls).filter(|executed| executed.outcome.is_ok())
    }

    /// Words each task's result in turn, and ends with the first question for the user.
    fn reply(&self, run: &Run, progress: &[Progress]) -> Reply {
        let mut reply = Reply::new(Status::NotFound, "");
        let mut reported: Vec<&Call> = Vec::new();
        for (task, progress) in self.plan.tasks.iter().zip(progress) {
            match progress {
                Progress::Done(executed) if !reported.contains(&&executed.call) => {
                    reported.push(&executed.call);
                    let obstacle =
                        if let Goal::Search { obstacle, .. } = &task.goal { obstacle.as_ref() } else { None };
                    if let (Goal::Other(call), true) = (&task.goal, executed.outcome.is_ok()) {
                        let called = Message::Called { tool: &call.name, arguments: &call.arguments.to_string() };
                        append(&mut reply, Reply::new(Status::Answered, run.language.say(called)));
                    }
                    self.append_outcome(&mut reply, &task.words, obstacle, executed);
                }
                Progress::Says(remark) => append(&mut reply, remark.reply(run.language, run.memory)),
                _ => {}
            }
        }
        // The user must hear of everything that was changed, whichever planner changed it.
        for executed in self.inherited_calls(run).filter(|executed| self.snapshot.writes(&executed.call.name)) {
            if !reported.contains(&&executed.call) {
                reported.push(&executed.call);
                self.append_outcome(&mut reply, run.question, None, executed);
            }
        }
        if progress.iter().any(|progress| matches!(progress, Progress::Ready(_))) {
            append(&mut reply, Remark::OutOfRounds.reply(run.language, run.memory));
        }
        let mut open = self.plan.tasks.iter().zip(progress);
        match open.find(|(_, progress)| matches!(progress, Progress::Asks(..) | Progress::Offers(_))) {
            Some((_, Progress::Asks(call, question))) => {
                append(&mut reply, Reply::new(Status::NeedsInput, question));
                reply.waiting = Some(call.clone());
            }
            Some((task, Progress::Offers(first))) => {
                let others = open.filter_map(|(task, progress)| match (progress, task.next_move(self.snapshot)) {
                    (Progress::Offers(_) | Progress::Blocked, Move::Offer(change)) => Some(change),
                    _ => None,
                });
                let changes: String = [first.clone()].into_iter().chain(others).map(|it| format!("\n- {it}")).collect();
                let question = run.language.say(Message::Offer { changes: &changes });
                append(&mut reply, Reply::new(Status::NeedsInput, question));
                reply.waiting = task.call(self.snapshot);
            }
            _ => {}
        }
        reply
    }

    fn append_outcome(&self, reply: &mut Reply, words: &str, obstacle: Option<&Obstacle>, executed: &Executed) {
        let part = match &executed.outcome {
            Ok(output) => match output.get::<Evidence>() {
                Some(evidence) => self.quote(evidence, words, obstacle, reply.citations.len()),
                None => self.word(output, words, reply.citations.len()),
            },
            Err(error) if error.kind == Failure::NotFound => Reply::new(Status::NotFound, error.to_string()),
            Err(error) => Reply::new(Status::Failed, error.to_string()),
        };
        append(reply, part);
    }

    /// Some rows are no answer to a question about all of them.
    fn quote(&self, evidence: &Evidence, words: &str, obstacle: Option<&Obstacle>, cited: usize) -> Reply {
        let language = self.snapshot.language;
        let mut quotes = evidence.quotes.iter().chain(&evidence.closest);
        let is_of_rows = quotes.clone().next().is_none_or(|quote| quote.text.starts_with('|'));
        let obstacle = obstacle.filter(|_| is_of_rows);
        let evidence = if obstacle.is_some() { &extractive::doubted(evidence) } else { evidence };
        let quoted = extractive::answer(evidence, language, cited + 1);
        let is_part = quotes.any(|quote| quote.is_partial) && (obstacle.is_some() || cue!(exhaustive).is_match(words));
        let part = (is_part && evidence.grade != Grade::None).then(|| language.say(Message::PartOfList));
        let paragraphs = [obstacle.map(|it| it.say(language)), Some(quoted.text), part];
        let status = if quoted.found { Status::Answered } else { Status::NotFound };
        Reply {
            citations: quoted.citations,
            ..Reply::new(status, paragraphs.into_iter().flatten().collect::<Vec<_>>().join("\n\n"))
        }
    }

    fn word(&self, output: &Output, words: &str, cited: usize) -> Reply {
        let text = output.say(&Snapshot { question: words.to_owned(), cited, ..self.snapshot.clone() });
        let status = if output.coverage().is_some_and(|it| it.is_empty) { Status::NotFound } else { Status::Answered };
        Reply { citations: output.passages(), ..Reply::new(status, text) }
    }
}

/// Why a task may not run after the one before it, or `None` if it may.
fn held_back<'r>(condition: &Condition, before: Option<&Progress>, snapshot: &Snapshot) -> Option<Progress<'r>> {
    let output = match before? {
        Progress::Ready(_) | Progress::Blocked | Progress::Asks(..) | Progress::Offers(_) => {
            return Some(Progress::Blocked);
        }
        Progress::Done(executed) => executed.outcome.as_ref().ok(),
        Progress::Says(_) | Progress::Moot => None,
    };
    match condition {
        Condition::Succeeded => output.is_none().then_some(Progress::Moot),
        Condition::Weather(words) => {
            match output
                .and_then(Output::get::<Forecast>)
                .and_then(|forecast| forecast.holds(words, snapshot.preferences.prefers_fahrenheit()))
            {
                Some(true) => None,
                Some(false) => Some(Progress::Says(Remark::ConditionFalse)),
                None => Some(Progress::Says(Remark::ConditionUnknown)),
            }
        }
    }
}

fn append(reply: &mut Reply, part: Reply) {
    if !reply.text.is_empty() {
        reply.text.push_str("\n\n");
    }
    reply.text.push_str(&part.text);
    reply.status = reply.status.max(part.status);
    reply.citations.extend(part.citations);
}
