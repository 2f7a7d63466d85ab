//! What a reply may draw on, and whether it says only that.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::citations::Cited;
use super::claims::{self, Verdict, is_english};
use super::reply::Checks;
use super::{Guard, Objection, prompt};
use crate::agent::Unverified;
use crate::document::Passage;
use crate::document::markdown::{Statement, as_seen, statements};
use crate::text::language::figures::{self, Scale};
use crate::text::language::{Language, is_han};
use crate::text::{pattern, static_pattern, terms};
use crate::toolkit::Source;
use crate::tools::Call;

/// Numbers that a calculation may bring along without a source.
const CONSTANTS: [f64; 13] = [0.5, 1.0, 2.0, 3.0, 4.0, 7.0, 12.0, 24.0, 52.0, 60.0, 100.0, 365.0, 1000.0];

/// A link, a mail address or a document's name.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let link = r#"(?:https?://|www\.)[!-~&&[^<>()\[\]"'`*]]*[A-Za-z0-9/]"#;
    let file = r"[A-Za-z0-9_-]+\.(?:md|txt|pdf|docx?|xlsx?|pptx?|csv|html|epub)(?-u:\b)";
    pattern(&format!(r"{link}|[A-Za-z0-9._+-]+@[A-Za-z0-9.-]+\.[A-Za-z]+|{file}"))
});

#[derive(Default)]
pub struct Sources {
    /// Those of the cited passages, with the citation's number, and the cells of the tools' results.
    pub statements: Vec<(Option<usize>, Statement)>,
    /// All that may be quoted.
    pub text: String,
    /// Every value that the passages, the tools and the user may be said to give.
    pub values: Vec<f64>,
    pub computed: Vec<f64>,
    pub users: Vec<f64>,
    pub has_results: bool,
    pub has_errands: bool,
}

/// What a reply that need not be withheld rests on.
pub struct Support {
    /// With their places in the reply's text.
    pub unverified: Vec<(Range<usize>, Unverified)>,
    pub excerpt: String,
}

pub fn check(checks: &Checks, cited: &Cited) -> Result<Support, Objection> {
    let object = |summary: &str, advice: String| Err(Objection::new(Guard::Grounding, summary, advice));
    let sources = Sources::of(checks, cited);
    let paths = checks.results.passages.iter().map(|passage| passage.path.as_str());
    let quotable = squeeze(&[&sources.text, checks.run.question].into_iter().chain(paths).collect::<String>());
    let is_invented =
        |address: &&str| !quotable.contains(&squeeze(address.split_once("://").map_or(*address, |it| it.1)));
    if let Some(address) = ADDRESS.find_iter(&cited.prose).map(|it| it.as_str()).find(is_invented) {
        return object(
            "the model named a file or link that is not in its sources",
            format!("{address} is not in any source."),
        );
    }
    if let Some(quote) = invented_quote(cited, &quotable) {
        let advice = format!("\"{quote}\" is not in a passage that you cited.");
        return object("the model gave a quote that is not in its sources", advice);
    }
    let claims = claims_of(cited);
    if !claims.iter().any(|claim| claim.text.contains(char::is_alphanumeric)) {
        return object("the model gave no reply", "It was empty.".to_owned());
    }
    let examined = claims::examine(checks, cited, &claims, &sources);
    let mut support = Support { unverified: Vec::new(), excerpt: examined.excerpt };
    for (claim, verdict) in claims.into_iter().zip(examined.verdicts) {
        let text = claim.worded(&claim.shown);
        match verdict {
            Verdict::Contradicted => {
                let advice = format!("The passage says otherwise than \"{text}\" Keep to its own words and figures.");
                return object("the model said what its source contradicts", advice);
            }
            Verdict::Unconfirmed(reason) => support.unverified.push((claim.range, Unverified { text, reason })),
            Verdict::Supported | Verdict::Empty => {}
        }
    }
    support.objection().filter(|_| !examined.has_support).map_or(Ok(support), Err)
}

impl Support {
    pub fn objection(&self) -> Option<Objection> {
        let each: String = self.unverified.iter().map(|(_, it)| format!("\"{}\" {} ", it.text, it.reason)).collect();
        let summary = "the model gave a figure or a statement that is not in its sources";
        (!each.is_empty()).then(|| {
            Objection::new(Guard::Grounding, summary, each + "Show how a figure is worked out, or leave it out.")
        })
    }
}

impl Sources {
    fn of(&Checks { run, snapshot, results, .. }: &Checks, cited: &Cited) -> Self {
        let mut sources = Self::default();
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
        let documents = std::collections::HashSet::<_>::from_iter(cited.passages.iter().map(|it| &it.document)).len();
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
            sources
                .statements
                .extend(statements(&said).into_iter().filter(|it| it.cell().is_some()).map(|it| (None, it)));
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

/// The reply's statements, without the numbers that only label something: file names, lines and pages.
fn claims_of(cited: &Cited) -> Vec<Statement> {
    // Most other languages of this alphabet write 1.200,5 for 1,200.5.
    let has_decimal_commas = Language::of(&cited.prose) == Language::English
        && !is_english(&cited.prose)
        && cited.passages.iter().any(|passage| is_english(&passage.text));
    let mut claims = statements(&cited.text);
    for Statement { text, .. } in &mut claims {
        for passage in &cited.passages {
            let places = [("page", passage.location.page), ("slide", passage.location.slide)];
            let places = places.into_iter().filter_map(|(word, number)| Some(format!("{word} {}", number?)));
            for label in [passage.source(), passage.place_to_read(), passage.path.clone()].into_iter().chain(places) {
                *text = text.replace(&label, " ");
            }
        }
        if has_decimal_commas {
            *text = static_pattern!(r"([0-9]),([0-9]{1,2})\b").replace_all(text, "$1.$2").into_owned();
            *text = static_pattern!(r"\b([1-9][0-9]{0,2})\.([0-9]{3})\b").replace_all(text, "$1,$2").into_owned();
        }
        *text = ADDRESS.replace_all(text, " ").trim().to_owned();
    }
    claims
}

fn invented_quote<'c>(cited: &'c Cited, quotable: &str) -> Option<&'c str> {
    let quoted = static_pattern!(
        r#"(?m)"([^"\n]+)"|“([^”]+)”|[「『]([^」』]+)[」』]|(?:^|\s)['‘]([^'’\n]+)['’](?:\W|$)|^>(.+)$"#
    );
    let quotes = quoted.captures_iter(&cited.prose).filter_map(|found| found.iter().skip(1).flatten().next());
    quotes.map(|quote| quote.as_str()).find(|quote| {
        let is_one_word = quote.split_whitespace().count() < 2 && quote.chars().filter(|&c| is_han(c)).count() < 4;
        let is_translated = !cited.passages.is_empty()
            && cited.passages.iter().all(|passage| Language::of(&passage.text) != Language::of(quote));
        let is_found = quote.replace("...", "…").split('…').all(|part| quotable.contains(&squeeze(part)));
        !(is_one_word || is_translated || is_found)
    })
}

/// Only the letters and digits, so that markup, spacing and line breaks do not spoil a match.
fn squeeze(text: &str) -> String {
    terms::fold(text).chars().filter(|c| c.is_alphanumeric()).collect()
}
