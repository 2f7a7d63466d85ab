//! Whether a reply says only what its cited passages and the tools' results say.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::attribution::{self, Doubt};
use super::citations::Cited;
use super::results::Results;
use super::{Guard, Objection, prompt};
use crate::agent::Run;
use crate::document::Passage;
use crate::document::markdown::as_seen;
use crate::search::{Grade, Searcher};
use crate::text::language::figures::{self, Figure};
use crate::text::language::{Language, is_han};
use crate::text::static_pattern;
use crate::text::terms;
use crate::toolkit::{Snapshot, Source};
use crate::tools::Call;

/// Between weeks and days, years and months, days and hours, hours and minutes.
const UNIT_FACTORS: [f64; 4] = [7.0, 12.0, 24.0, 60.0];
const HOURS_A_DAY: f64 = 24.0;
/// Numbers that a calculation may bring along without a source.
const CONSTANTS: [f64; 13] = [0.5, 1.0, 2.0, 3.0, 4.0, 7.0, 12.0, 24.0, 52.0, 60.0, 100.0, 365.0, 1000.0];
const ENGLISH_WORDS: [&str; 12] = ["the", "is", "are", "of", "to", "and", "you", "can", "for", "it", "that", "have"];

static LIST_ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[ \t#*]*(?:[0-9]{1,2}(?:[.)]\s|、)|[-•*]\s)").expect("a valid pattern"));
static QUOTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)"([^"\n]+)"|“([^”]+)”|[「『]([^」』]+)[」』]|(?:^|\s)['‘]([^'’\n]+)['’](?:\W|$)|^>(.+)$"#)
        .expect("a valid pattern")
});
/// A link, a mail address or a document's name.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let link = r#"(?:https?://|www\.)[!-~&&[^<>()\[\]"'`*]]*[A-Za-z0-9/]"#;
    let file = r"[A-Za-z0-9_-]+\.(?:md|txt|pdf|docx?|xlsx?|pptx?|csv|html|epub)(?-u:\b)";
    Regex::new(&format!(r"{link}|[A-Za-z0-9._+-]+@[A-Za-z0-9.-]+\.[A-Za-z]+|{file}")).expect("a valid pattern")
});

pub fn check(run: &Run, snapshot: &Snapshot, results: &Results, cited: &Cited) -> Result<(), Objection> {
    let object = |summary: &str, advice: String| Err(Objection::new(Guard::Grounding, summary, advice));
    let sources = sources(run, snapshot, results, &cited.passages);
    let paths = results.passages.iter().map(|passage| passage.path.as_str());
    let quotable = squeeze(&[&sources, run.question].into_iter().chain(paths).collect::<Vec<_>>().join("\n"));

    if let Some(address) =
        ADDRESS.find_iter(&cited.prose).find(|found| !quotable.contains(&squeeze(without_scheme(found.as_str()))))
    {
        return object(
            "the model named a file or link that is not in its sources",
            format!("{} is not in any source.", address.as_str()),
        );
    }
    if let Some(quote) = invented_quote(cited, &quotable) {
        return object(
            "the model gave a quote that is not in its sources",
            format!("\"{quote}\" is not in a passage that you cited."),
        );
    }
    let said = without_labels(cited);
    let claims = figures::claimed(&said);
    let mut sourced = figures::stated(&sources);
    sourced.extend(counts_of_results(results));
    let measured = figures::all(&sources);
    if let Some(figure) = invented_figure(run, cited, &claims, (&sourced, &measured)) {
        let advice = format!(
            "The figure {} is not in a passage that you cited, nor in a tool's result. Give the source's own figures, and show any sum.",
            figure.text
        );
        return object("the model gave a figure that is not in its sources", advice);
    }
    if !claims.iter().any(|figure| is_sourced(figure, (&sourced, &measured)))
        && !bears_on_passages(run, results, &said, cited)
    {
        return object(
            "the model cited a passage that does not support its reply",
            "The cited passage does not say that.".to_owned(),
        );
    }
    Ok(())
}

/// What figures and words alone cannot show: a figure that is said of the wrong thing, or a plain contradiction.
pub fn check_meaning(run: &Run, searcher: &Searcher, cited: &Cited) -> Result<(), Objection> {
    let sources: Vec<_> = cited.passages.iter().map(|passage| as_seen(&passage.text).into_owned()).collect();
    // A judge that fails has no objection.
    let judge =
        (!sources.is_empty() && is_english(&cited.prose)).then(|| searcher.judge(run.context).ok()).flatten().flatten();
    let (summary, advice) = match attribution::check(run.question, &without_labels(cited), &sources, judge.as_deref()) {
        Ok(Some(Doubt::Swapped(said, stated))) => (
            "the model gave a figure for something else than its source does",
            format!("Where you wrote {said}, the passage seems to give {stated}. Keep to the passage's own words."),
        ),
        Ok(Some(Doubt::Contradicted(said))) => (
            "the model said what its source contradicts",
            format!("The passage does not bear out \"{said}\" Keep to the passage's own words."),
        ),
        _ => return Ok(()),
    };
    Err(Objection::new(Guard::Grounding, summary, advice))
}

/// All the text that the reply may draw on.
fn sources(run: &Run, snapshot: &Snapshot, results: &Results, cited: &[Passage]) -> String {
    let whole = |passage: &Passage| {
        let (heading, links) =
            (passage.heading.as_deref().unwrap_or_default(), passage.links.iter().map(|it| it.url.as_str()));
        let beside = links.chain(passage.location.url.as_deref()).chain(passage.location.part.as_deref());
        [heading, &as_seen(&passage.text)].into_iter().chain(beside).collect::<Vec<_>>().join("\n")
    };
    let earlier = || run.memory.turns.iter().flat_map(|turn| [turn.question.clone(), turn.answer.answer.clone()]);
    let mut operands: Vec<String> =
        results.passages.iter().map(whole).chain(earlier()).chain([run.question.to_owned()]).collect();
    let mut sources: Vec<String> = cited.iter().map(whole).collect();
    for (call, output) in results.facts() {
        // Otherwise a model could have any figure confirmed by asking for it to be calculated.
        if snapshot.spec(call.name()).is_none_or(|spec| spec.source != Source::Arguments)
            || has_known_operands(run, call, &operands.join("\n"))
        {
            let text = format!("{}\n{}", output.say(snapshot), values_in(&output.json()));
            operands.push(text.clone());
            sources.push(text);
        }
    }
    if cited.is_empty() {
        sources.extend(run.memory.turns.iter().map(|turn| turn.answer.answer.clone()));
    }
    if run.rounds.is_empty() {
        sources.push(prompt::situation(run));
    }
    sources.join("\n")
}

fn has_known_operands(run: &Run, call: &Call, known: &str) -> bool {
    let (operands, known) = (figures::claimed(&values_in(&call.arguments())), figures::stated(known));
    let grounded = operands.iter().all(|operand| operand.is_among(&known) || CONSTANTS.contains(&operand.value))
        && (operands.is_empty() || operands.iter().any(|operand| operand.is_among(&known)));
    grounded || run.wanted.iter().any(|wanted| wanted.call == *call)
}

fn values_in(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(values_in).collect::<Vec<_>>().join("\n"),
        Value::Object(fields) => fields.values().map(values_in).collect::<Vec<_>>().join("\n"),
        other => other.to_string(),
    }
}

/// The lengths of the lists in results, as in "you have 2 reminders".
fn counts_of_results(results: &Results) -> Vec<f64> {
    let shown: Vec<Value> = results.facts().map(|(_, output)| output.json()).collect();
    let fields = shown.iter().filter_map(Value::as_object).flat_map(|fields| fields.values());
    fields.filter_map(Value::as_array).map(|items| items.len() as f64).collect()
}

/// The prose without the numbers that only label something: list items, file names and pages.
fn without_labels(cited: &Cited) -> String {
    let mut prose = LIST_ITEM.replace_all(&cited.prose, " ").into_owned();
    for passage in &cited.passages {
        let places = [("page", passage.location.page), ("slide", passage.location.slide)];
        let places = places.into_iter().filter_map(|(word, number)| Some(format!("{word} {}", number?)));
        for label in places.chain([passage.source(), passage.path.clone()]) {
            prose = prose.replace(&label, " ");
        }
    }
    let is_from_english = cited.passages.iter().any(|passage| is_english(&passage.text));
    if is_from_english && Language::of(&prose) == Language::English && !is_english(&prose) {
        // Most other languages of this alphabet write 1.200,5 for 1,200.5.
        prose = static_pattern!(r"([0-9]),([0-9]{1,2})\b").replace_all(&prose, "$1.$2").into_owned();
        prose = static_pattern!(r"\b([1-9][0-9]{0,2})\.([0-9]{3})\b").replace_all(&prose, "$1,$2").into_owned();
    }
    ADDRESS.replace_all(&prose, " ").into_owned()
}

/// The values that the sources may be said to give, and their figures as they stand.
type Sourced<'a> = (&'a [f64], &'a [Figure]);

/// A value that the sources give only in another unit is another amount.
fn is_sourced(figure: &Figure, (values, measured): Sourced) -> bool {
    let stands_otherwise = measured.iter().any(|it| figure.is(it.value));
    measured.iter().any(|it| figure.restates(it)) || (figure.is_among(values) && !stands_otherwise)
}

fn invented_figure<'c>(run: &Run, cited: &Cited, claims: &'c [Figure], all: Sourced) -> Option<&'c Figure> {
    let sourced = all.0;
    let asked: Vec<f64> = figures::claimed(run.question).iter().filter(|it| !it.is_label).map(|it| it.value).collect();
    let said: Vec<&str> = run.memory.turns.iter().map(|turn| turn.question.as_str()).chain([run.question]).collect();
    let users = figures::stated(&said.join("\n"));
    let documents: HashSet<&str> = cited.passages.iter().map(|passage| passage.document.as_str()).collect();
    let counts = [documents.len() as f64, LIST_ITEM.find_iter(&cited.prose).count() as f64];

    let (supported, others): (Vec<&Figure>, Vec<&Figure>) = claims.iter().partition(|figure| is_sourced(figure, all));
    let mut shown: Vec<f64> = supported.iter().filter(|it| !it.is_label).map(|it| it.value).collect();
    let mut echoed = None;
    for figure in others {
        let is_count = figure.spelled && figure.value > 1.0 && counts.contains(&figure.value);
        // As in "each costs £55, so two cost £110", or "一年" before a year's rent.
        let leads_to = |product: &Figure| {
            let factors =
                [1.0].into_iter().chain(UNIT_FACTORS).map(|factor| factor * figure.value).filter(|it| *it > 1.0);
            factors.flat_map(|factor| shown.iter().map(move |each| each * factor)).any(|it| it == product.value)
        };
        if figure.is_among(&users) {
            echoed = Some(figure);
        } else if is_calculated(figure, &shown, &asked, sourced) || (figure.spelled && claims.iter().any(leads_to)) {
            shown.push(figure.value);
        } else if !is_count && figure.value != f64::from(run.snapshot.now.year()) {
            return Some(figure);
        }
    }
    // "Is it 30 days?" must not get "Yes, 30 days" out of a source that says 15.
    echoed.filter(|_| shown.is_empty() && !sourced.is_empty() && !run.rounds.is_empty())
}

/// Whether one step of arithmetic leads to `figure`. Any two figures of a source would reach most
/// small numbers, so both operands must be in view, or one must be the user's.
fn is_calculated(figure: &Figure, shown: &[f64], asked: &[f64], sourced: &[f64]) -> bool {
    let may_round = figure.value.fract() != 0.0 || figure.is_rough;
    let exactly = |value: f64| (value - figure.value).abs() < 1e-9 || (may_round && figure.is(value));
    let from = |a: f64, b: f64| {
        let percent = [
            a * (1.0 + b / 100.0),
            b * (1.0 + a / 100.0),
            a * (1.0 - b / 100.0),
            b * (1.0 - a / 100.0),
            a * b / 100.0,
            a / b * 100.0,
            b / a * 100.0,
        ];
        [a + b, (a - b).abs(), a * b, a / b, b / a].into_iter().chain(percent).any(exactly)
    };
    let in_view = [shown, asked].concat();
    in_view.iter().enumerate().any(|(index, &a)| in_view[..index].iter().any(|&b| a != b && from(a, b)))
        || asked.iter().any(|&a| sourced.iter().any(|&b| from(a, b)))
        || shown.iter().any(|&a| a != 1.0 && UNIT_FACTORS.iter().flat_map(|b| [a * b, a / b]).any(exactly))
        || shown.iter().any(|every| exactly(HOURS_A_DAY / every))
        || (shown.len() > 2 && exactly(shown.iter().sum()))
}

fn invented_quote<'c>(cited: &'c Cited, quotable: &str) -> Option<&'c str> {
    let quotes = QUOTE.captures_iter(&cited.prose).filter_map(|found| found.iter().skip(1).flatten().next());
    quotes.map(|quote| quote.as_str()).find(|quote| {
        let is_one_word = quote.split_whitespace().count() < 2 && quote.chars().filter(|&c| is_han(c)).count() < 4;
        let is_translated = !cited.passages.is_empty()
            && cited.passages.iter().all(|passage| Language::of(&passage.text) != Language::of(quote));
        let is_found = quote.replace("...", "…").split('…').all(|part| quotable.contains(&squeeze(part)));
        !(is_one_word || is_translated || is_found)
    })
}

/// Whether the reply has to do with the passages that it cites, as far as words can tell. They
/// cannot for a translation. When the search itself was in doubt, more of them must agree.
fn bears_on_passages(run: &Run, results: &Results, said: &str, cited: &Cited) -> bool {
    let text: String = cited
        .passages
        .iter()
        .map(|passage| format!("{} {}\n", passage.heading.as_deref().unwrap_or_default(), passage.text))
        .collect();
    if cited.passages.is_empty() || is_translation(said, &text) {
        return true;
    }
    let (known, asked): (HashSet<String>, _) = (terms::of(&text).into_iter().collect(), terms::of(run.question));
    let words = terms::of(said);
    let doubted = |passage| {
        results.searches().any(|search| search.passages.contains(passage))
            && !results.searches().any(|search| search.grade == Grade::Clear)
    };
    if !cited.passages.iter().all(doubted) {
        return words.iter().any(|word| known.contains(word));
    }
    // A figure may be worked out from the passages, and has a check of its own.
    let is_shared = |word: &&String| known.contains(*word) || word.chars().all(|c| c.is_ascii_digit());
    let (shared, foreign): (Vec<&String>, Vec<&String>) =
        words.iter().filter(|word| !asked.contains(word)).partition(is_shared);
    !shared.is_empty() && shared.len() * 2 >= foreign.len()
}

/// `Language` calls every alphabet English, and a short reply shows too little to tell.
fn is_english(text: &str) -> bool {
    let words: Vec<String> = text.split_whitespace().map(str::to_lowercase).collect();
    (text.is_ascii() && words.len() < 6) || words.iter().any(|word| ENGLISH_WORDS.contains(&word.as_str()))
}

fn is_translation(reply: &str, source: &str) -> bool {
    let language = Language::of(reply);
    let has_words = reply.contains(char::is_alphabetic);
    has_words
        && (language != Language::of(source)
            || (language == Language::English && is_english(reply) != is_english(source)))
}

/// Only the letters and digits, so that markup, spacing and line breaks do not spoil a match.
fn squeeze(text: &str) -> String {
    terms::fold(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

fn without_scheme(address: &str) -> &str {
    address.split_once("://").map_or(address, |(_, rest)| rest)
}
