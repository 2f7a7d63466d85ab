//! The planner that needs no language model. An [`Understanding`] turns the user's words into tasks once,
//! and [`Builtin`] works through them a round at a time.

mod completion;
mod documents;
mod each;
mod follow_up;
mod obstacle;
mod plan;
mod query;
mod remark;
mod reply;
mod task;
mod thread;
mod understanding;
mod whole;
mod words;

pub use self::plan::{Plan, describe};
use self::task::{Goal, Task};
pub use self::thread::{Thread, Waiting};
pub use self::understanding::Understanding;
use super::{Action, Executed, Reply, Run, Step};
use crate::errands::grammar::{self, Condition, Move};

use crate::toolkit::Failure;
use crate::tools::Call;

pub const NAME: &str = "builtin";

pub struct Builtin<'a> {
    pub plan: &'a Plan,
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
    Says(Reply),
    /// Was to follow a call that failed.
    Skipped,
}

impl Builtin<'_> {
    pub fn step(&self, run: &Run) -> Step {
        let progress = self.progress(run);
        let informs = |call: &Call| matches!(call, Call::Errand(call) if call.informs_later_calls());
        let mut calls: Vec<Call> = Vec::new();
        for each in &progress {
            // A call waits a round for one that may fill its arguments.
            if let Progress::Ready(call) = each
                && calls.last().is_none_or(|last| !informs(last) || informs(call))
                && !calls.contains(call)
            {
                calls.push(call.clone());
            }
        }
        let is_done = calls.is_empty() || run.is_last_round();
        Step::from(if is_done { Action::Reply(self.reply(run, &progress)) } else { Action::Call(calls) })
    }

    /// The tasks that the reply leaves waiting for the user.
    pub fn waiting(&self, run: &Run) -> Option<Waiting> {
        let tasks = self.plan.tasks.iter().zip(self.progress(run));
        let open = tasks
            .filter(|(_, progress)| matches!(progress, Progress::Asks(..) | Progress::Offers(_) | Progress::Blocked));
        Waiting::of(open.map(|(task, _)| task.clone()), &run.state)
    }

    fn progress<'r>(&self, run: &'r Run) -> Vec<Progress<'r>> {
        let mut unclaimed: Vec<&Executed> = self.inherited_calls(run).collect();
        let mut all: Vec<Progress> = Vec::new();
        for task in &self.plan.tasks {
            let held_back = task.condition.as_ref().and_then(|condition| held_back(condition, all.last()?, run));
            all.push(held_back.unwrap_or_else(|| progress_of(task, run, &mut unclaimed)));
        }
        all
    }

    fn inherited_calls<'r>(&self, run: &'r Run) -> impl Iterator<Item = &'r Executed> + use<'r> {
        run.rounds[..self.inherited].iter().flat_map(|round| &round.calls).filter(|executed| executed.outcome.is_ok())
    }
}

fn progress_of<'r>(task: &Task, run: &'r Run, unclaimed: &mut Vec<&'r Executed>) -> Progress<'r> {
    // A cancellation that has run would by now describe another reminder, or none.
    let has_run = task.call(&run.state).is_some_and(|call| run.calls().any(|executed| executed.call == call));
    let (call, question) = match (task.step(&run.state, has_run), &task.goal) {
        (Some(Move::Call(call)), _) => (call, None),
        (Some(Move::Ask(call, question)), _) => (call, Some(question)),
        (Some(Move::Offer(change)), _) => return Progress::Offers(change),
        (Some(Move::Say(remark)), _) => return says(remark, run),
        (None, Goal::Say(remark)) => return Progress::Says(remark.reply(run.language, run.memory)),
        (None, _) => return Progress::Skipped,
    };
    // The other planner's write, however it was worded, is not made twice. With no round left, its reads have to do
    // as well.
    let is_substitute = |executed: &&Executed| {
        executed.call.name() == call.name() && (run.snapshot.writes(call.name()) || run.is_last_round())
    };
    let executed =
        run.calls().find(|executed| executed.call == call).or_else(|| unclaimed.iter().copied().find(is_substitute));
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

/// Why a task may not run after the one before it, or `None` if it may.
fn held_back<'r>(condition: &Condition, before: &Progress, run: &Run) -> Option<Progress<'r>> {
    let output = match before {
        Progress::Ready(_) | Progress::Blocked | Progress::Asks(..) | Progress::Offers(_) => {
            return Some(Progress::Blocked);
        }
        Progress::Done(executed) => executed.errand_output(),
        Progress::Says(_) | Progress::Skipped => None,
    };
    Some(condition.check(output, &run.state).err()?.map_or(Progress::Skipped, |remark| says(remark, run)))
}

fn says<'r>(remark: grammar::Remark, run: &Run) -> Progress<'r> {
    Progress::Says(remark.say(run.language).map_or_else(|error| Reply::from(&error), Reply::answering))
}
