//! Guards on calls: those that the model makes, and those that it should have made.

use super::permission::{Permission, UserWords};
use super::results::Results;
use super::{Guard, Objection, prompt, reply};
use crate::agent::{Run, Wanted};
use crate::llm::{Message, ToolCall};
use crate::toolkit::{Effect, Failure, Snapshot, Source, Tool};
use crate::tools::{
    Call, CompareDocuments, DigestDocument, FileRead, FindText, ListDocuments, OutlineDocument, QuerySql, QueryTable,
    Registry, SearchKnowledge,
};

const MAX_CALLS_AT_ONCE: usize = 8;

/// The tools for documents. Within a group, any one of them may serve a question.
/// A question is held to the first group that has its tool, so that a search does not stand in for a whole table.
const SOURCES: [&[&str]; 4] = [
    &[QueryTable::NAME, QuerySql::NAME],
    &[FindText::NAME],
    &[OutlineDocument::NAME, CompareDocuments::NAME, FileRead::NAME, DigestDocument::NAME],
    &[
        SearchKnowledge::NAME,
        FileRead::NAME,
        DigestDocument::NAME,
        ListDocuments::NAME,
        QueryTable::NAME,
        QuerySql::NAME,
        FindText::NAME,
        OutlineDocument::NAME,
        CompareDocuments::NAME,
    ],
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
    let words = UserWords::of(run, snapshot);
    let mut accepted: Vec<Call> = Vec::new();
    let mut call_ids = Vec::new();
    let mut objections = Vec::new();
    let (mut guessed, mut is_in_doubt) = (false, false);
    for proposal in proposed {
        let verdict = well_formed(tools, proposal, proposed.len()).and_then(|mut call| {
            if let Some(wanted) = words.without_guess(&call) {
                (call, guessed) = (wanted.clone(), true);
            }
            if run.calls().map(|made| &made.call).chain(&accepted).any(|earlier| *earlier == call) {
                return Ok(());
            }
            if let Some(spec) = snapshot.spec(call.name()) {
                is_in_doubt |= words.permission(spec, &call, &accepted)? == Permission::Ask;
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
            accepted.retain(|call| snapshot.spec(call.name()).is_some_and(|spec| spec.effect != Effect::Read));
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

/// The calls that `text`, the model's reply, cannot do without.
///
/// The documents and kb itself are always consulted when the question is about them. Elsewhere a
/// model that called any tool may have read the user better than the built-in planner did.
pub fn skipped(run: &Run, snapshot: &Snapshot, text: &str) -> Vec<Call> {
    let source = |tool: &str| snapshot.spec(tool).map(|spec| spec.source);
    let is_skipped = |wanted: &&Wanted| {
        let name = wanted.call.name();
        let group = SOURCES.iter().find(|group| group.contains(&name));
        let serves = |other: &str| match (group, source(other)) {
            (_, Some(Source::McpServer)) => true,
            (Some(group), _) => group.contains(&other),
            (None, source) => source == Some(Source::Itself) || other == ListDocuments::NAME,
        };
        let served = if group.is_some() || source(name) == Some(Source::Itself) {
            run.calls().any(|made| made.call == wanted.call || (made.outcome.is_ok() && serves(made.call.name())))
        } else {
            !run.rounds.is_empty()
        };
        let asks_for_the_rest = !wanted.complete && reply::ends_in_question_mark(text);
        !(served || wanted.conditional || asks_for_the_rest)
    };
    run.wanted.iter().filter(is_skipped).map(|wanted| wanted.call.clone()).collect()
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
