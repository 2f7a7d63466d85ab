//! Turns a model's text into a reply: checks it, gives it a status, and adds what must be said.

use std::collections::HashSet;

use super::checks::Checks;
use super::prompt::NOT_FOUND;
use super::results::Results;
use super::{Guard, Objection, grounding};
use crate::agent::words::{self, Message};
use crate::agent::{Reply, Run, Status, extractive};
use crate::claims::Support;
use crate::claims::citations::{self, Cited};
use crate::claims::words::no_answer;
use crate::document::{Part, Passage};
use crate::llm::Completion;
use crate::search::Grade;
use crate::text::terms;
use crate::toolkit::{Failure, Source};
use crate::tools::Output;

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

/// kb's own account of what the model queried or found, for when its words are withheld.
pub fn of_exact_result(checks: &Checks) -> Option<Reply> {
    let (_, output) = checks.results.succeeded.last().filter(|(call, _)| !checks.run.asks_for(call))?;
    let reply = || Reply { citations: output.passages(), ..Reply::answering(output.say(checks.snapshot)) };
    output.coverage().is_some_and(|it| !it.is_empty).then(reply)
}

/// Checks a model's text and makes a reply of it. If the model has already been corrected once (`is_repaired`), a claim
/// that cannot be confirmed is marked, and no longer refused.
pub fn checked(checks: &Checks, completion: &Completion, is_repaired: bool) -> Result<Reply, Objection> {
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
        gave_up || (cited.as_ref().is_ok_and(|cited| cited.passages.is_empty()) && no_answer().is_match(text));
    // That no document matches is a fact, and no answer.
    let found_nothing = results.facts().all(|(_, output)| output.coverage().is_some_and(|it| it.is_empty));
    if has_no_answer && found_nothing && (text.is_empty() || (!has_facts && !results.succeeded.is_empty())) {
        // A model that gives up only when it is corrected has not found the passages wanting.
        if is_repaired && results.searches().any(|it| it.grade == Grade::Clear) {
            return Err(object("the model gave up when its reply was not accepted", "A passage does answer."));
        }
        // What the documents do say is worth keeping, if it is cited and passes the checks of any reply.
        let kept =
            cited.ok().filter(|cited| !cited.passages.is_empty() && grounding::check(checks, cited, false).is_ok());
        let mut reply = kept.map_or_else(
            || not_found(run, results),
            |it| Reply { citations: it.passages, ..Reply::new(Status::NotFound, it.text) },
        );
        add_failures(&mut reply, results);
        return Ok(reply);
    }
    let mut cited = cited?;
    if text.is_empty() {
        return Err(object("the model gave no reply", "It was empty."));
    }
    // A reply from a query is about its tables, whether or not the model says so.
    if let Some((_, output @ (Output::Sql(_) | Output::Table(_)))) =
        results.succeeded.last().filter(|_| cited.passages.is_empty())
    {
        let markers: String =
            output.passages().iter().filter_map(|it| results.number_of(it)).map(|it| format!("[{it}]")).collect();
        cited = ending_in(&markers, text, results).unwrap_or(cited);
    }
    let only_counts =
        results.facts().all(|(call, _)| snapshot.spec(call.name()).is_some_and(|it| it.source == Source::Arguments));
    let found_an_answer = results.searches().any(|it| it.grade == Grade::Clear);
    let must_cite = !results.succeeded.is_empty() && (!has_facts || (only_counts && found_an_answer));
    let (cited, Support { unverified, excerpt, .. }) = if must_cite && cited.passages.is_empty() && !has_no_answer {
        let advice = "It cites no passage. Put the passage's number after each statement, as in [1].";
        with_its_source(checks, text).ok_or_else(|| object("the model cited no passage", advice))?
    } else {
        let support = grounding::check(checks, &cited, is_repaired)?;
        (cited, support)
    };
    let has_written = results.succeeded.iter().any(|(call, _)| snapshot.writes(call.name()));
    let write_is_missing = run.wanted.iter().any(|wanted| snapshot.writes(wanted.call.name())) && !has_written;
    if write_is_missing && !ends_in_question_mark(text) && words::claim_of_write().is_match(text) {
        return Err(object(
            "the model claimed a change that it did not make",
            "Nothing was stored, so do not say that it was.",
        ));
    }

    let (has_failed, mark) = (has_no_answer && found_nothing, run.language.say(Message::Unverified));
    let may_miss =
        !has_failed && unverified.is_empty() && !cited.passages.is_empty() && !checks.finds_answer(&cited, &excerpt);
    let is_weak = may_miss || !unverified.is_empty();
    let mut marked = cited.text.clone();
    for (claim, _) in unverified.iter().rev() {
        // On the line of a closing fence, the mark would be code.
        marked.insert_str(
            claim.end,
            &if cited.text[..claim.end].ends_with("```") { format!("\n{mark}") } else { mark.clone() },
        );
    }
    let status = if has_failed || (is_weak && !has_written) { Status::NotFound } else { Status::Answered };
    let mut reply = Reply { citations: cited.passages, is_weak, ..Reply::new(status, marked) };
    if may_miss {
        reply.parts.extend(Part::from_markdown(&run.language.say(Message::MayNotAnswer)));
    }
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
        if let Some(footnote) = output.footnote(&reply.text(), run.language) {
            add_line(&mut reply, &footnote);
        }
    }
    add_caveats(&mut reply, run, results, completion.has_cut_results);
    add_failures(&mut reply, results);
    Part::flag_unverified(
        &mut reply.parts,
        mark.trim(),
        unverified.iter().map(|(claim, _)| &cited.text[claim.clone()]),
    );
    reply.unverified = unverified.into_iter().map(|(_, claim)| claim).collect();
    Ok(reply)
}

fn ending_in(markers: &str, text: &str, results: &Results) -> Option<Cited> {
    let gap = if text.contains('\n') { "\n\n" } else { " " };
    citations::resolve(&format!("{text}{gap}{markers}"), &results.passages).ok()
}

/// Small models answer and forget to cite. The passage with most of the reply's own words is cited for them, if it
/// bears all of the reply out.
fn with_its_source(checks: &Checks, text: &str) -> Option<(Cited, Support)> {
    let asked = terms::of(checks.run.question);
    let added: HashSet<_> = terms::of(text).into_iter().filter(|word| !asked.contains(word)).collect();
    let shared = |it: &Passage| HashSet::from_iter(terms::of(&it.text)).intersection(&added).count();
    let counts = checks.results.passages.iter().map(shared).enumerate();
    let (at, _) = counts.rev().max_by_key(|(_, count)| *count).filter(|(_, count)| *count > 0)?;
    let cited = ending_in(&format!("[{}]", at + 1), text, checks.results)?;
    let support = grounding::check(checks, &cited, false).ok()?;
    Some((cited, support))
}

/// kb's own words for it, with the nearest passages, so that nothing rides along with a refusal.
fn not_found(run: &Run, results: &Results) -> Reply {
    match results.searches().next_back() {
        Some(evidence) => Reply {
            is_weak: evidence.grade > Grade::None,
            ..extractive::answer(&extractive::downgraded(evidence), run.language, 1)
        },
        None => Reply::new(Status::NotFound, run.language.say(Message::NoAnswer)),
    }
}

fn add_caveats(reply: &mut Reply, run: &Run, results: &Results, has_cut_results: bool) {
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
        if has_cut_results || !is_read_to_the_end(path) {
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
