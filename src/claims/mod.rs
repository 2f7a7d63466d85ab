//! Whether a reply says only what its sources say. Nothing here knows of a run or a tool.
//!
//! A reply is cut into claims. `attribution` traces each of their figures, and `sentence` has the judge read the words.

mod attribution;
pub mod citations;
mod sentence;
pub mod words;

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use self::citations::Cited;
use self::sentence::Verdict;
pub use self::sentence::is_english;
use crate::document::markdown::{Statement, statements};
use crate::model::Entailment;
use crate::text::language::number::{self, Written};
use crate::text::language::{Language, is_han};
use crate::text::{pattern, static_pattern, terms};

/// A link, a mail address or a document's name.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let link = r#"(?:https?://|www\.)[!-~&&[^<>()\[\]"'`*]]*[A-Za-z0-9/]"#;
    let file = r"[A-Za-z0-9_-]+\.(?:md|txt|pdf|docx?|xlsx?|pptx?|csv|html|epub)(?-u:\b)";
    pattern(&format!(r"{link}|[A-Za-z0-9._+-]+@[A-Za-z0-9.-]+\.[A-Za-z]+|{file}"))
});

/// All that a reply may draw on.
#[derive(Default)]
pub struct Sources {
    pub question: String,
    /// The language in which the reasons for unverified claims are given.
    pub language: Language,
    pub this_year: i16,
    /// The statements of the cited passages, each with its citation's number, and the cells of the tools' results.
    pub statements: Vec<(Option<usize>, Statement)>,
    /// All that may be quoted, and the documents that may be named.
    pub text: String,
    pub paths: String,
    /// Every value that the passages, the tools and the user may be said to give.
    pub values: Vec<f64>,
    pub computed: Vec<f64>,
    pub users: Vec<f64>,
    /// Whether any tool was called, whether one gave more than passages, and whether one of those read no documents.
    pub has_calls: bool,
    pub has_results: bool,
    pub has_errands: bool,
}

/// The judge's opinion of a text and a claim, if there is a judge.
pub type Entails<'a> = &'a dyn Fn(&str, &str) -> Option<Entailment>;

/// Why a reply cannot be shown.
pub enum Fault {
    Empty,
    InventedAddress(String),
    InventedQuote(String),
    Contradicted(String),
}

/// A claim of a chat model that kb could not confirm.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Unverified {
    pub text: String,
    pub reason: String,
}

pub struct Support {
    /// The claims that could not be confirmed, each with its place in the reply's text.
    pub unverified: Vec<(Range<usize>, Unverified)>,
    /// Whether a source bears out any claim, or any figure of one.
    pub is_partly_confirmed: bool,
    /// The cited text that the reply rests on, and what was worked out from it.
    pub excerpt: String,
}

pub fn check(cited: &Cited, sources: &Sources, entails: Entails) -> Result<Support, Fault> {
    let quotable = letters_and_digits(&[&*sources.text, &sources.question, &sources.paths].concat());
    let is_invented =
        |address: &&str| !quotable.contains(&letters_and_digits(address.split_once("://").map_or(*address, |it| it.1)));
    if let Some(address) = ADDRESS.find_iter(&cited.prose).map(|it| it.as_str()).find(is_invented) {
        return Err(Fault::InventedAddress(address.to_owned()));
    }
    if let Some(quote) = invented_quote(cited, &quotable) {
        return Err(Fault::InventedQuote(quote.to_owned()));
    }
    let claims = claims_of(cited);
    if !claims.iter().any(|claim| claim.text.contains(char::is_alphanumeric)) {
        return Err(Fault::Empty);
    }
    let (verdicts, mut support) = sentence::examine(cited, &claims, sources, entails);
    for (claim, verdict) in claims.into_iter().zip(verdicts) {
        let text = claim.worded(&claim.shown);
        match verdict {
            Verdict::Contradicted => return Err(Fault::Contradicted(text)),
            Verdict::Unconfirmed(reason) => support.unverified.push((claim.range, Unverified { text, reason })),
            Verdict::Supported => support.is_partly_confirmed = true,
            Verdict::Empty => {}
        }
    }
    Ok(support)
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
            *text = static_pattern!("[0-9]+(?:[.,][0-9]+)+").replace_all(text, with_decimal_point).into_owned();
        }
        *text = ADDRESS.replace_all(text, " ").trim().to_owned();
    }
    claims
}

/// A lone mark before three digits parts thousands, whichever it is, since a model may copy its source's.
fn with_decimal_point(digits: &Captures) -> String {
    let value = Written::of(&digits[0]).and_then(|it| it.value(it.digits.contains('.')));
    value.map_or_else(
        || digits[0].to_owned(),
        |(value, decimals)| number::with_unit(&number::plain(value, decimals), ""),
    )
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
        let is_found = quote.replace("...", "…").split('…').all(|part| quotable.contains(&letters_and_digits(part)));
        !(is_one_word || is_translated || is_found)
    })
}

/// Only the letters and digits, so that markup, spacing and line breaks do not spoil a match.
fn letters_and_digits(text: &str) -> String {
    terms::fold(text).chars().filter(|c| c.is_alphanumeric()).collect()
}
