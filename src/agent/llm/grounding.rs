//! What the reply of a run may draw on, and the objection to one that says more.

use std::collections::HashSet;

use serde_json::Value;

use super::checks::Checks;
use super::{Guard, Objection, prompt};
use crate::claims::citations::Cited;
use crate::claims::{self, Fault, Sources, Support};
use crate::document::Passage;
use crate::document::markdown::{as_seen, statements};
use crate::text::language::figures::{self, Scale};
use crate::text::static_pattern;
use crate::toolkit::Source;
use crate::tools::Call;

/// Numbers that a calculation may bring along without a source.
const CONSTANTS: [f64; 13] = [0.5, 1.0, 2.0, 3.0, 4.0, 7.0, 12.0, 24.0, 52.0, 60.0, 100.0, 365.0, 1000.0];

/// Checks a reply against its sources. If `may_mark` is set, a claim that cannot be confirmed passes as long as some
/// other part of the reply is confirmed.
pub fn check(checks: &Checks, cited: &Cited, may_mark: bool) -> Result<Support, Objection> {
    let (summary, advice) =
        match claims::check(cited, &sources(checks, cited), &|text, claim| checks.entails(text, claim)) {
            Ok(support) if support.unverified.is_empty() || (may_mark && support.is_partly_confirmed) => {
                return Ok(support);
            }
            Ok(Support { unverified, .. }) => {
                let each: String = unverified.iter().map(|(_, it)| format!("\"{}\" {} ", it.text, it.reason)).collect();
                (
                    "gave a figure or a statement that is not in its sources",
                    each + "Show how a figure is worked out, or leave it out.",
                )
            }
            Err(Fault::Empty) => ("gave no reply", "It was empty.".to_owned()),
            Err(Fault::InventedAddress(it)) => {
                ("named a file or link that is not in its sources", format!("{it} is not in any source."))
            }
            Err(Fault::InventedQuote(it)) => {
                ("gave a quote that is not in its sources", format!("\"{it}\" is not in a passage that you cited."))
            }
            Err(Fault::Contradicted(it)) => (
                "said what its source contradicts",
                format!("The passage says otherwise than \"{it}\" Keep to its own words and figures."),
            ),
        };
    Err(Objection::new(Guard::Grounding, format!("the model {summary}"), advice))
}

fn sources(&Checks { run, snapshot, results, .. }: &Checks, cited: &Cited) -> Sources {
    let mut sources = Sources {
        question: run.question.to_owned(),
        language: run.language,
        this_year: run.snapshot.now.year(),
        paths: results.passages.iter().map(|passage| passage.path.as_str()).collect(),
        has_calls: !run.rounds.is_empty(),
        ..Sources::default()
    };
    // The passage of an exact result only shows where that came from, and the model has not read it.
    let is_read = |passage: &Passage| !results.facts().any(|(_, output)| output.passages().contains(passage));
    let mut scales = vec![1.0];
    for (number, passage) in (1..).zip(&cited.passages) {
        let text = format!("# {}\n\n{}", passage.heading.as_deref().unwrap_or_default(), as_seen(&passage.text));
        scales.extend(Scale::noted_in(&figures::normalised(&text)).map(|it| it.factor));
        if is_read(passage) {
            sources.statements.extend(statements(&text).into_iter().map(|it| (Some(number), it)));
            let links =
                passage.links.iter().map(|it| &it.url).chain(&passage.location.url).chain(&passage.location.part);
            sources.text.extend(links.chain([&text]).flat_map(|it| [it.as_str(), "\n"]));
        }
    }
    sources.values = figures::stated(&sources.text);
    let turns = || run.memory.turns.iter();
    sources.users =
        turns().map(|turn| turn.question.as_str()).chain([run.question]).flat_map(figures::stated).collect();
    let confirmed = turns().filter(|turn| turn.answer.unverified.is_empty());
    let earlier: String = confirmed.flat_map(|turn| [turn.answer.answer.as_str(), "\n"]).collect();
    let seen = results.passages.iter().map(|it| &it.text).chain([&earlier]).flat_map(|it| figures::stated(it));
    let mut operands: Vec<f64> = seen.chain(sources.users.clone()).collect();
    let mut told = if cited.passages.is_empty() { earlier } else { String::new() };
    told.extend(run.rounds.is_empty().then(|| prompt::situation(run)));
    // A reply may count its own items, its documents, and the lists in results, as in "you have 2 reminders".
    let items = static_pattern!(r"(?m)^\s*(?:[0-9]{1,2}(?:[.)]\s|、)|[-•*]\s)").find_iter(&cited.prose).count();
    let documents = HashSet::<_>::from_iter(cited.passages.iter().map(|it| &it.document)).len();
    sources.values.extend([items, documents].into_iter().filter(|count| *count > 1).map(|count| count as f64));
    for (call, output) in results.facts() {
        // Otherwise a model could have any figure confirmed by asking for it to be calculated.
        let is_sum = snapshot.spec(call.name()).is_some_and(|spec| spec.source == Source::Arguments);
        if is_sum && !has_operands_among(call, &operands) && !run.asks_for(call) {
            continue;
        }
        let (said, json) = (output.say(snapshot), output.json());
        let lists = json.as_object().into_iter().flat_map(|fields| fields.values()).filter_map(Value::as_array);
        sources.computed.extend(lists.map(|items| items.len() as f64));
        sources.statements.extend(statements(&said).into_iter().filter(|it| it.cell().is_some()).map(|it| (None, it)));
        told.extend(["\n", &said, "\n", &values_in(&json)]);
        operands.extend(figures::stated(&told));
        sources.has_results = true;
        sources.has_errands |= output.coverage().is_none();
    }
    let scaled = |value: f64| scales.iter().map(move |scale| scale * value);
    sources.computed.extend(figures::stated(&told).into_iter().flat_map(scaled));
    sources.text.push_str(&told);
    sources
}

fn has_operands_among(call: &Call, known: &[f64]) -> bool {
    let operands = figures::claimed(&values_in(&call.arguments()));
    operands.iter().all(|operand| operand.is_among(known) || CONSTANTS.contains(&operand.value))
        && (operands.is_empty() || operands.iter().any(|operand| operand.is_among(known)))
}

fn values_in(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(values_in).collect::<Vec<_>>().join("\n"),
        Value::Object(fields) => fields.values().map(values_in).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    }
}
