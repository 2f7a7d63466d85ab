//! Turns a model's text into a reply: checks it, gives it a status, and adds what must be said.

use super::citations::Cited;
use super::prompt::NOT_FOUND;
use super::results::Results;
use super::{Guard, Objection, citations, grounding};
use crate::agent::words::{self, Message};
use crate::agent::{Reply, Run, Status, extractive};
use crate::document::Part;
use crate::llm::Completion;
use crate::search::{Grade, Searcher};
use crate::toolkit::{Failure, Snapshot};
use crate::tools::Output;

/// All that a reply is held against.
pub struct Checks<'a> {
    pub run: &'a Run<'a>,
    pub snapshot: &'a Snapshot,
    pub results: &'a Results<'a>,
    pub searcher: &'a Searcher,
}

impl Checks<'_> {
    pub fn pass(&self, cited: &Cited) -> Result<(), Objection> {
        grounding::check(self.run, self.snapshot, self.results, cited)?;
        // A tool's result may bear out what no passage does.
        let has_facts = self.results.facts().next().is_some();
        if has_facts { Ok(()) } else { grounding::check_meaning(self.run, self.searcher, cited) }
    }
}

pub fn ends_in_question_mark(text: &str) -> bool {
    text.trim_end().ends_with(['?', '？'])
}

/// The reply when every call has failed for good. The model could add nothing true to it.
pub fn of_dead_end(results: &Results) -> Option<Reply> {
    (results.is_dead_end() && results.succeeded.is_empty()).then(|| of_failures(results))
}

fn of_failures(results: &Results) -> Reply {
    let mut reply = Reply::new(Status::NotFound, "");
    add_failures(&mut reply, results);
    reply
}

pub fn checked(checks: &Checks, completion: &Completion) -> Result<Reply, Objection> {
    let &Checks { run, snapshot, results, .. } = checks;
    let object = |summary: &str, advice: &str| Objection::new(Guard::Grounding, summary, advice);
    if results.succeeded.is_empty() && !results.failed.is_empty() {
        return Ok(of_failures(results));
    }
    if completion.cut_off {
        return Err(object(
            "the model's reply was cut off at the token limit",
            "It was cut off; make it much shorter.",
        ));
    }
    let text = completion.text.replace(NOT_FOUND, "");
    let gave_up = text.len() < completion.text.len();
    let text = if gave_up { text.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_end() } else { &text };
    let cited = citations::resolve(text, &results.passages).map_err(|marker| {
        object(
            "the model cited a passage that was not retrieved",
            &format!("{marker} is not the number of a passage that you were given."),
        )
    });
    let has_facts = results.facts().next().is_some();
    let has_no_answer =
        gave_up || (cited.as_ref().is_ok_and(|cited| cited.passages.is_empty()) && words::no_answer().is_match(text));
    // That no document matches is a fact, and no answer.
    let found_nothing = results.facts().all(|(_, output)| output.coverage().is_some_and(|it| it.is_empty));
    if has_no_answer && found_nothing && (text.is_empty() || (!has_facts && !results.succeeded.is_empty())) {
        // What the documents do say is worth keeping, if it is cited and passes the checks of any reply.
        let kept = cited.ok().filter(|cited| !cited.passages.is_empty() && checks.pass(cited).is_ok());
        let mut reply = kept.map_or_else(
            || not_found(run, results),
            |it| Reply { citations: it.passages, ..Reply::new(Status::NotFound, it.text) },
        );
        add_failures(&mut reply, results);
        return Ok(reply);
    }
    let cited = cited?;
    if text.is_empty() {
        return Err(object("the model gave no reply", "It was empty."));
    }
    let found_an_answer = results.searches().any(|it| it.grade == Grade::Clear)
        || (results.fresh > 0 && results.searches().next().is_none());
    let must_cite = !results.succeeded.is_empty() && (!has_facts || found_an_answer);
    if must_cite && cited.passages.is_empty() && !has_no_answer {
        return Err(object(
            "the model cited no passage",
            "It cites no passage. Put the passage's number after each statement, as in [1].",
        ));
    }
    checks.pass(&cited)?;
    let write_is_missing = run.wanted.iter().any(|wanted| snapshot.writes(wanted.call.name()))
        && !results.succeeded.iter().any(|(call, _)| snapshot.writes(call.name()));
    if write_is_missing && !ends_in_question_mark(text) && words::claim_of_write().is_match(text) {
        return Err(object(
            "the model claimed a change that it did not make",
            "Nothing was stored, so do not say that it was.",
        ));
    }

    let status = if has_no_answer && found_nothing { Status::NotFound } else { Status::Answered };
    let mut reply = Reply { citations: cited.passages, ..Reply::new(status, cited.text) };
    let unmade = run
        .wanted
        .iter()
        .find(|wanted| !wanted.complete && !run.calls().any(|made| made.call.name() == wanted.call.name()));
    if let Some(wanted) = unmade.filter(|_| ends_in_question_mark(text)) {
        (reply.status, reply.waiting) = (Status::NeedsInput, Some(wanted.call.clone().into()));
    }
    for (call, output) in results.facts() {
        // Whatever the model says of a change, the user gets kb's own account of it.
        if snapshot.writes(call.name()) {
            add_line(&mut reply, &output.say(snapshot));
        }
        if let Some(credit) = output.credit(&reply.text(), run.language) {
            add_line(&mut reply, &credit);
        }
    }
    add_caveats(&mut reply, run, results, completion.saw_part);
    add_failures(&mut reply, results);
    Ok(reply)
}

/// kb's own words for it, with the nearest passages, so that nothing rides along with a refusal.
fn not_found(run: &Run, results: &Results) -> Reply {
    match results.searches().next_back() {
        Some(evidence) => extractive::answer(&extractive::doubted(evidence), run.language, 1),
        None => Reply::new(Status::NotFound, run.language.say(Message::NoAnswer)),
    }
}

fn add_caveats(reply: &mut Reply, run: &Run, results: &Results, saw_part: bool) {
    if reply.citations.is_empty() {
        return;
    }
    for caveat in results.searches().flat_map(|evidence| &evidence.caveats) {
        add_line(reply, &caveat.say(run.language));
    }
    let outputs = || results.succeeded.iter().map(|(_, output)| *output);
    let is_read_to_the_end = |path: &str| {
        outputs().any(|output| match output {
            Output::Read(excerpt) => excerpt.passage.path == path && excerpt.next_line.is_none(),
            Output::Digest(digest) => digest.path == path && digest.is_whole,
            _ => false,
        })
    };
    for output in outputs() {
        let path = match output {
            Output::Read(excerpt) => &excerpt.passage.path,
            Output::Digest(digest) => &digest.path,
            _ => continue,
        };
        if saw_part || !is_read_to_the_end(path) {
            add_line(reply, &run.language.say(Message::PartlyRead { path }));
        }
    }
}

/// A failure is told in the tool's words, whatever the model made of it. A question comes last.
fn add_failures(reply: &mut Reply, results: &Results) {
    let (asking, failed): (Vec<_>, Vec<_>) =
        results.failed.iter().partition(|(_, error)| error.kind == Failure::NeedsInput);
    for &(call, error) in failed.into_iter().chain(asking.into_iter().take(1)) {
        let status = Reply::from(error).status;
        if status == Status::NeedsInput {
            reply.waiting = Some(call.clone().into());
        }
        if status != Status::NeedsInput || !ends_in_question_mark(&reply.text()) {
            add_line(reply, &error.message);
        }
        reply.status = reply.status.max(status);
    }
}

fn add_line(reply: &mut Reply, line: &str) {
    let text = reply.text();
    if !text.contains(line) {
        reply.parts = Part::from_markdown(format!("{text}\n{line}").trim_start());
    }
}
