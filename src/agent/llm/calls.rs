//! Guards on calls: those that the model makes, and those that it should have made.

use super::permission::{Leave, UserWords};
use super::results::Results;
use super::{Guard, Objection, prompt, reply};
use crate::agent::{Run, Wanted};
use crate::llm::{Message, ToolCall};
use crate::tools::{
    Call, CompareDocuments, DigestDocument, Effect, Failure, Fetched, FileRead, FindText, ListDocuments, LlmConfig,
    OutlineDocument, Output, QueryTable, Registry, SearchKnowledge, Snapshot, SystemInfo, Tool,
};

const MAX_CALLS_AT_ONCE: usize = 8;

/// Tools that know what no model can. Within a group, any one of them may serve a question.
/// A question is held to the first group that has its tool, so that a search does not stand in for a whole table.
const SOURCES: [&[&str]; 5] = [
    &[QueryTable::NAME],
    &[FindText::NAME],
    &[OutlineDocument::NAME, CompareDocuments::NAME, FileRead::NAME, DigestDocument::NAME],
    &[
        SearchKnowledge::NAME,
        FileRead::NAME,
        DigestDocument::NAME,
        ListDocuments::NAME,
        QueryTable::NAME,
        FindText::NAME,
        OutlineDocument::NAME,
        CompareDocuments::NAME,
    ],
    &[LlmConfig::NAME, SystemInfo::NAME, ListDocuments::NAME],
];

pub enum Verdict {
    /// With `guessed`, a made-up argument was dropped, so that the tool asks the user for it.
    Run { calls: Vec<Call>, call_ids: Vec<String>, guessed: bool },
    /// These wait for the user's yes, and none of the others runs.
    Offer(Vec<Call>),
    /// None of the calls runs, and each gets a result that says why.
    Refuse { objection: Objection, results: Vec<Message> },
}

pub fn vet(run: &Run, tools: &Registry, snapshot: &Snapshot, proposed: &[ToolCall]) -> Verdict {
    let words = UserWords::of(run);
    let mut accepted: Vec<Call> = Vec::new();
    let mut call_ids = Vec::new();
    let mut objections = Vec::new();
    let (mut guessed, mut is_in_doubt) = (false, false);
    for proposal in proposed {
        let mut call = Call { name: proposal.name.clone(), arguments: proposal.arguments.clone() };
        let verdict = well_formed(tools, proposal, proposed.len()).and_then(|()| {
            if let Some(wanted) = words.without_guess(&call) {
                call.arguments = wanted.arguments.clone();
                guessed = true;
            }
            if run.calls().map(|made| &made.call).chain(&accepted).any(|earlier| *earlier == call) {
                return Ok(());
            }
            if let Some(spec) = tools.spec(&call.name) {
                is_in_doubt |=
                    words.leave(&spec, tools.is_connected(&call.name), &call, &accepted, snapshot)? == Leave::Ask;
            }
            accepted.push(call);
            call_ids.push(proposal.id.clone());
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
            accepted.retain(|call| tools.spec(&call.name).is_some_and(|spec| spec.effect != Effect::Read));
            return Verdict::Offer(accepted);
        }
        return Verdict::Run { calls: accepted, call_ids, guessed };
    };
    let result = |(call, own): (&ToolCall, &Option<Objection>)| {
        let why = own.as_ref().map_or("another call that came with it was refused. Send it again.", |own| &own.advice);
        Message::result(call, format!("Error: this call was not run, because {why}"))
    };
    Verdict::Refuse { objection, results: proposed.iter().zip(&objections).map(result).collect() }
}

fn well_formed(tools: &Registry, call: &ToolCall, companions: usize) -> Result<(), Objection> {
    let flaw = match (&call.flaw, tools.check(&call.name, &call.arguments)) {
        (Some(flaw), _) => flaw.clone(),
        _ if companions > MAX_CALLS_AT_ONCE => format!("at most {MAX_CALLS_AT_ONCE} calls can be made at once"),
        (None, Err(error)) if error.kind == Failure::Invalid => format!("it is invalid: {error}"),
        (None, _) => return Ok(()),
    };
    Err(Objection::new(
        Guard::MalformedCall,
        "the model made a malformed call",
        format!("{flaw}. Correct it and call again."),
    ))
}

/// The calls that `text`, the model's reply, cannot do without.
///
/// The documents and kb itself are always consulted when the question is about them. Elsewhere a
/// model that called any tool may have read the user better than the built-in planner did.
pub fn skipped(run: &Run, text: &str) -> Vec<Call> {
    let is_skipped = |wanted: &&Wanted| {
        let name = wanted.call.name.as_str();
        let group = SOURCES.iter().find(|group| group.contains(&name));
        let served = match group {
            Some(group) => run.calls().any(|made| {
                let serves =
                    |output: &Output| group.contains(&made.call.name.as_str()) || output.get::<Fetched>().is_some();
                made.call == wanted.call || made.outcome.as_ref().is_ok_and(serves)
            }),
            None => !run.rounds.is_empty(),
        };
        let asks_for_the_rest = !wanted.complete && reply::ends_in_question_mark(text);
        !(served || wanted.conditional || asks_for_the_rest)
    };
    run.wanted.iter().filter(is_skipped).map(|wanted| wanted.call.clone()).collect()
}

/// The call to make when a tool is about to ask for something that the user has said already.
pub fn completed_from_question(run: &Run, results: &Results) -> Option<Call> {
    let (asking, _) = results.failed.iter().find(|(_, error)| error.kind == Failure::NeedsInput)?;
    let mut of_tool = run.wanted.iter().filter(|wanted| wanted.call.name == asking.name);
    let wanted = of_tool.next().filter(|wanted| wanted.complete && !wanted.conditional && of_tool.next().is_none())?;
    let tried =
        run.calls().any(|made| made.call == wanted.call || (made.call.name == asking.name && made.outcome.is_ok()));
    (!tried && !run.is_last_round()).then(|| wanted.call.clone())
}
