//! Guards on calls: those that the model makes, and those that it should have made.

use super::permission::{Permission, UserWords};
use super::results::Results;
use super::{Guard, Objection, prompt, reply};
use crate::agent::{ExpectedCall, Run};
use crate::llm::{Message, ToolCall};
use crate::toolkit::{Effect, Failure, Snapshot};
use crate::tools::{Call, Registry};

const MAX_CALLS_AT_ONCE: usize = 8;

pub enum Verdict {
    /// `guessed` means that a made-up argument was dropped, so that the tool asks the user for it.
    Run { calls: Vec<Call>, sent: Vec<ToolCall>, guessed: bool },
    /// These wait for the user's yes, and none of the others runs.
    Offer(Vec<Call>),
    /// None of the calls runs, and each gets a result that says why.
    Refuse { objection: Objection, results: Vec<Message> },
}

pub fn check(run: &Run, tools: &Registry, snapshot: &Snapshot, proposed: &[ToolCall]) -> Verdict {
    let words = UserWords::of(run, snapshot);
    let mut accepted: Vec<Call> = Vec::new();
    let mut sent = Vec::new();
    let mut objections = Vec::new();
    let (mut guessed, mut is_in_doubt) = (false, false);
    for proposal in proposed {
        let verdict = well_formed(tools, proposal, proposed.len()).and_then(|mut call| {
            if let Some(wanted) = words.without_guess(&call) {
                (call, guessed) = (wanted.clone(), true);
            }
            // A model may well choose the search that kb has made for it.
            let rounds = run.rounds.iter().filter(|it| !(it.sent.is_empty() && matches!(call, Call::Search(_))));
            if rounds.flat_map(|it| &it.calls).map(|made| &made.call).chain(&accepted).any(|earlier| *earlier == call) {
                return Ok(());
            }
            if let Some(spec) = snapshot.spec(call.name()) {
                is_in_doubt |= words.permission(spec, &call, &accepted)? == Permission::Ask;
            }
            accepted.push(call);
            sent.push(proposal.clone());
            Ok(())
        });
        objections.push(verdict.err());
    }
    if accepted.is_empty() && objections.iter().all(Option::is_none) {
        let advice = format!("you have made this call already. {}", prompt::REPLY_NOW);
        objections.fill(Some(Objection::new(Guard::RepeatedCall, "the model repeated a call", advice)));
    }
    let Some(objection) = objections.iter().flatten().next().cloned() else {
        if is_in_doubt {
            accepted.retain(|call| snapshot.spec(call.name()).is_some_and(|spec| spec.effect != Effect::Read));
            return Verdict::Offer(accepted);
        }
        return Verdict::Run { calls: accepted, sent, guessed };
    };
    let result = |(call, own): (&ToolCall, &Option<Objection>)| {
        let why = own.as_ref().map_or("another call that came with it was refused. Send it again.", |own| &own.advice);
        Message::result(call, format!("Error: this call was not run, because {why}"))
    };
    Verdict::Refuse { objection, results: proposed.iter().zip(&objections).map(result).collect() }
}

fn well_formed(tools: &Registry, call: &ToolCall, companions: usize) -> Result<Call, Objection> {
    let flaw = match (&call.flaw, tools.parse(&call.name, &call.arguments)) {
        (Some(flaw), _) => flaw.clone(),
        _ if companions > MAX_CALLS_AT_ONCE => format!("at most {MAX_CALLS_AT_ONCE} calls can be made at once"),
        (None, Err(error)) => format!("it is invalid: {error}"),
        (None, Ok(call)) => return Ok(call),
    };
    Err(Objection::new(
        Guard::MalformedCall,
        "the model made a malformed call",
        format!("{flaw}. Correct it and call again."),
    ))
}

/// The calls that the user's words ask for, when the model has replied with `text` and made none at all.
pub fn skipped(run: &Run, text: &str) -> Vec<Call> {
    let is_skipped = |it: &&ExpectedCall| !it.conditional && (it.complete || !reply::ends_in_question_mark(text));
    run.wanted.iter().filter(|_| run.rounds.is_empty()).filter(is_skipped).map(|it| it.call.clone()).collect()
}

/// The call to make when a tool is about to ask for something that the user has said already.
pub fn completed_from_question(run: &Run, results: &Results) -> Option<Call> {
    let (asking, _) = results.failed.iter().find(|(_, error)| error.kind == Failure::NeedsInput)?;
    let mut of_tool = run.wanted.iter().filter(|wanted| wanted.call.name() == asking.name());
    let wanted = of_tool.next().filter(|wanted| wanted.complete && !wanted.conditional && of_tool.next().is_none())?;
    let tried =
        run.calls().any(|made| made.call == wanted.call || (made.call.name() == asking.name() && made.outcome.is_ok()));
    (!tried && !run.is_last_round()).then(|| wanted.call.clone())
}
