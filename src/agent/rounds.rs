//! The loop: a planner picks a step and its calls run, until it replies.

use std::rc::Rc;
use std::time::Instant;

use serde_json::json;

use super::builtin::{self, Builtin, Plan, Waiting};
use super::llm::LlmPlanner;
use super::words::Message;
use super::{
    Action, Agent, Answer, Event, Executed, Intervention, MAX_ROUNDS, Prefetch, Reply, Report, Round, Run, Status,
    Step, ToolCall, Turn, milliseconds,
};
use crate::document::Part;
use crate::errands::grammar::State;
use crate::error::{Error, Result};
use crate::toolkit::Effect;
use crate::tools::{Call, Output};

pub struct RunOutcome {
    pub turn: Turn,
    pub waiting: Option<Waiting>,
    pub fell_back: bool,
}

impl Agent {
    pub(super) fn run_rounds(&self, plan: &Plan, run: &mut Run, report: &mut Report) -> Result<RunOutcome> {
        let mut chat_planner = self.planner.as_deref().filter(|_| !plan.is_for_kb_alone(&run.state));
        let (mut notice, mut offer) = (None, None);
        let mut inherited = 0;
        let mut records = Vec::new();
        loop {
            run.context.check()?;
            let started = Instant::now();
            let builtin = Builtin { plan: offer.as_ref().unwrap_or(plan), inherited };
            let planner = chat_planner.map_or_else(|| builtin::NAME.to_owned(), LlmPlanner::name);
            let step = chat_planner.map_or_else(|| Ok(builtin.step(run)), |it| it.step(run, report));
            let Step { action, reasoning, sent } = match step.and_then(|step| within_rounds(step, run)) {
                Ok(step) => step,
                Err(error) if chat_planner.is_some() => {
                    run.context.check()?;
                    let reason = error.to_string();
                    notice = Some(run.language.say(Message::AnsweredWithout { planner: &planner, reason: &reason }));
                    report.intervene(Intervention::Fallback { planner, reason });
                    (chat_planner, inherited) = (None, run.rounds.len());
                    continue;
                }
                Err(error) => return Err(error),
            };
            let (round, ms) = (run.rounds.len() + 1, milliseconds(started));
            report.emit(&Event::Planned { round, planner: planner.clone(), ms });
            if matches!(action, Action::Retrieve(_)) {
                run.prefetch = Prefetch::Retrieved;
            }
            match action {
                Action::StartOver => {
                    (run.prefetch, run.rounds, records) = (Prefetch::Discarded, Vec::new(), Vec::new())
                }
                Action::Call(calls) | Action::Retrieve(calls) => {
                    run.snapshot.window = self.planner.as_ref().map(|planner| planner.window(run));
                    let free = run
                        .snapshot
                        .window
                        .filter(|_| chat_planner.is_some())
                        .map_or(0, |it| it.tokens.saturating_sub(it.used));
                    // As much again is kept for later calls and the reply.
                    run.snapshot.room = free / (calls.len() + 1);
                    run.rounds.push(Round { calls: Vec::new(), reasoning, sent });
                    for call in calls {
                        records.extend(self.execute(call, run, report)?);
                    }
                }
                Action::Offer(calls) => {
                    offer = Some(Plan::offering(run.question, &calls, &run.state));
                    (chat_planner, inherited) = (None, run.rounds.len());
                }
                Action::Reply(mut reply) => {
                    let waiting = match chat_planner {
                        _ if reply.status != Status::NeedsInput => None,
                        Some(_) => plan.unfinished(&run.state),
                        None => builtin.waiting(run),
                    };
                    list_waiting_call(&mut records, &reply);
                    let fell_back = notice.is_some();
                    reply.parts.extend(notice.iter().flat_map(|notice| Part::from_markdown(notice)));
                    let is_weak = reply.is_weak;
                    let answer = Answer::new(reply, planner, records);
                    let searches = run.calls().filter_map(|executed| executed.output()?.evidence());
                    let is_exact = run.calls().filter_map(Executed::output).any(|output| output.coverage().is_some());
                    let answer = answer.with_evidence(searches, is_exact, is_weak);
                    return Ok(RunOutcome {
                        turn: Turn { question: run.question.to_owned(), answer, reasoning },
                        waiting,
                        fell_back,
                    });
                }
            }
        }
    }

    /// Adds a call's outcome to the current round. A call that is not run again leaves no record.
    fn execute(&self, call: Call, run: &mut Run, report: &mut Report) -> Result<Option<ToolCall>> {
        run.context.check()?;
        let effect = self.tools.spec(call.name()).map(|spec| spec.effect);
        let settled =
            |earlier: &&Executed| earlier.call == call && (earlier.outcome.is_err() || effect != Some(Effect::Read));
        let earlier = run.calls().find(settled).cloned();
        let (executed, record) = match earlier {
            Some(earlier) => (earlier, None),
            None => {
                let (name, arguments) = (call.name().to_owned(), call.arguments());
                report.emit(&Event::Call { name: name.clone(), arguments: arguments.clone() });
                let started = Instant::now();
                let outcome = self.tools.call(&call, run.context, &run.snapshot).map(Rc::new);
                if let Ok(Output::Digest(digest)) = outcome.as_deref() {
                    report.usage(digest.usage);
                }
                let result = outcome.as_ref().map_or_else(|error| json!({ "error": error }), |output| output.json());
                let record = ToolCall { name, arguments, ok: outcome.is_ok(), result, ms: milliseconds(started) };
                report.emit(&Event::Result(record.clone()));
                (Executed { call, outcome }, Some(record))
            }
        };
        if effect == Some(Effect::Write) {
            run.snapshot.preferences = self.store.preferences(&run.context.owner)?;
            run.state = State::load(self.tools.errands(), run.context, &run.snapshot)?;
        }
        if let Some(round) = run.rounds.last_mut() {
            round.calls.push(executed);
        }
        Ok(record)
    }
}

fn within_rounds(step: Step, run: &Run) -> Result<Step> {
    match step.action {
        Action::Call(_) if run.is_last_round() => {
            Err(Error::internal(format!("it had no answer after {MAX_ROUNDS} rounds")))
        }
        _ => Ok(step),
    }
}

/// Puts the call that waits last, whether the tool asked for more or the planner did.
fn list_waiting_call(records: &mut Vec<ToolCall>, reply: &Reply) {
    let Some(call) = &reply.waiting else { return };
    let (name, arguments) = (call.name().to_owned(), call.arguments());
    let tried = records.iter().position(|record| !record.ok && record.name == name && record.arguments == arguments);
    let record = tried.map_or_else(
        || ToolCall { name, arguments, ok: false, result: json!({}), ms: 0 },
        |index| records.remove(index),
    );
    records.push(record);
}
