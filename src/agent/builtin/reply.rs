//! Writes the reply from the results of a turn's tasks.

use super::obstacle::Obstacle;
use super::remark::Remark;
use super::task::Goal;
use super::words::{self, Message};
use super::{Builtin, Progress};
use crate::agent::{Executed, Reply, Run, Status, extractive};
use crate::document::{Dialect, Part};
use crate::errands::grammar::Consent;
use crate::search::{Evidence, Grade, Quote};
use crate::toolkit::Snapshot;
use crate::tools::{Call, Output};

impl Builtin<'_> {
    /// Each task's result in turn, and then the first question for the user.
    pub(super) fn reply(&self, run: &Run, progress: &[Progress]) -> Reply {
        let (mut reply, language) = (Reply::new(Status::NotFound, ""), run.language);
        let mut reported: Vec<&Call> = Vec::new();
        for (task, progress) in self.plan.tasks.iter().zip(progress) {
            match progress {
                Progress::Done(executed) if !reported.contains(&&executed.call) => {
                    reported.push(&executed.call);
                    // Such a tool's result may not say what was done.
                    if let (Goal::Call(call), Consent::Confirmed, Ok(_)) = (&task.goal, task.consent, &executed.outcome)
                    {
                        let called = Message::Called { tool: call.name(), arguments: &call.arguments().to_string() };
                        reply.append(Reply::answering(language.say(called)));
                    }
                    let obstacle = if let Goal::Obstructed(_, obstacle) = &task.goal { Some(obstacle) } else { None };
                    reply.append(outcome(run, executed, &task.words, obstacle, reply.citations.len()));
                }
                Progress::Says(remark) => reply.append(remark.clone()),
                _ => {}
            }
        }
        // The user must hear of everything that was changed, whichever planner changed it.
        for executed in self.inherited_calls(run).filter(|executed| run.snapshot.writes(executed.call.name())) {
            if !reported.contains(&&executed.call) {
                reported.push(&executed.call);
                reply.append(outcome(run, executed, run.question, None, reply.citations.len()));
            }
        }
        if progress.iter().any(|progress| matches!(progress, Progress::Ready(_))) {
            reply.append(Remark::OutOfRounds.reply(language, run.memory));
        }
        let mut open = self.plan.tasks.iter().zip(progress);
        match open.find(|(_, progress)| matches!(progress, Progress::Asks(..) | Progress::Offers(_))) {
            Some((_, Progress::Asks(call, question))) => {
                reply.append(Reply::new(Status::NeedsInput, question));
                reply.waiting = Some(call.clone().into());
            }
            Some((task, Progress::Offers(first))) => {
                let others = open.filter(|(_, progress)| matches!(progress, Progress::Offers(_) | Progress::Blocked));
                let others = others.filter_map(|(task, _)| task.offer(&run.state));
                let changes: String = [first.clone()].into_iter().chain(others).map(|it| format!("\n- {it}")).collect();
                let offer = Part::offer(language.say(Message::Offer { changes: &changes }));
                reply.append(Reply::of_parts(Status::NeedsInput, vec![offer]));
                reply.waiting = task.call(&run.state).map(Box::new);
            }
            _ => {}
        }
        reply
    }
}

/// `cited` passages come before this result's.
fn outcome(run: &Run, executed: &Executed, words: &str, obstacle: Option<&Obstacle>, cited: usize) -> Reply {
    let output = match &executed.outcome {
        Ok(output) => output,
        Err(error) => return error.into(),
    };
    if let Some(evidence) = output.evidence() {
        return quote(run, evidence, words, obstacle, cited);
    }
    let snapshot = Snapshot { question: words.to_owned(), cited, ..run.snapshot.clone() };
    let status = if output.coverage().is_some_and(|it| it.is_empty) { Status::NotFound } else { Status::Answered };
    let citations = output.passages();
    let is_markdown = citations.iter().all(|passage| passage.dialect() == Dialect::Markdown);
    let parts = match &**output {
        Output::Read(excerpt) => excerpt.parts(&snapshot),
        _ => Part::listing(&output.say(&snapshot), if is_markdown { Dialect::Markdown } else { Dialect::Converted }),
    };
    Reply { citations, ..Reply::of_parts(status, parts) }
}

/// Some rows are no answer to a question about all of them.
fn quote(run: &Run, evidence: &Evidence, words: &str, obstacle: Option<&Obstacle>, cited: usize) -> Reply {
    let language = run.language;
    let mut quotes = evidence.quotes.iter().chain(&evidence.closest);
    let is_of_rows =
        |it: &Obstacle, quote: &Quote| it.concerns(&evidence.passages[quote.passage].path, quote.opens_with_table());
    let obstacle = obstacle.filter(|it| quotes.clone().next().is_none_or(|quote| is_of_rows(it, quote)));
    let evidence = if obstacle.is_some() { &extractive::downgraded(evidence) } else { evidence };
    let mut reply = Reply::new(Status::NotFound, obstacle.map(|it| it.say(language)).unwrap_or_default());
    reply.declined_tables.extend(obstacle.map(|it| it.table.clone()));
    reply.append(extractive::answer(evidence, language, cited + 1));
    let is_part = quotes.any(|quote| quote.is_partial) && (obstacle.is_some() || words::exhaustive().is_match(words));
    if is_part && evidence.grade != Grade::None {
        reply.parts.extend(Part::from_markdown(&language.say(Message::PartOfList)));
    }
    reply
}
