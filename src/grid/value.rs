//! A cell's short value, taken from the words of its quote.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Column, Kind, words};
use crate::text::language::figures::{self, Figure};
use crate::text::language::units::Unit;
use crate::text::language::{Sentence, is_han};
use crate::text::period::Period;
use crate::text::{static_pattern, terms};

/// A sentence of more bytes is no short value.
const SHORT_BYTES: usize = 180;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = GridValue)]
pub struct Value {
    /// The short form of the answer, or null. It is `yes` or `no`, or one of the choices, in such a column.
    pub value: Option<String>,
    /// The same in a column of numbers, without its unit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub number: Option<f64>,
    /// The same in a column of dates, such as `2026-03-31`, `2026-03` or `2026`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
}

impl Value {
    /// `words` with the one number or date that they give, in a column of those.
    pub fn of(kind: Kind, words: &str) -> Self {
        let text = figures::normalised(words);
        let signed = |figure: &Figure| {
            let before = text[..figure.at].trim_end_matches(['$', '€', '£', '¥']);
            let is_negative = before.strip_suffix(['-', '−']).is_some_and(|it| !it.ends_with(char::is_alphanumeric))
                || (before == "(" && text.ends_with(')'));
            if is_negative { -figure.value } else { figure.value }
        };
        let number = (kind == Kind::Number).then(|| only(figures::all(&text).iter().map(signed))).flatten();
        let date = (kind == Kind::Date).then(|| only(dates(words).into_iter().map(|(_, it)| it))).flatten();
        let date = date.filter(|it| it.year.is_some()).map(|it| it.to_string());
        Self { value: Some(words.trim().to_owned()).filter(|it| !it.is_empty()), number, date }
    }

    /// From a quote in which no model has marked the words that answer. `sentence` is its likeliest, if one stands out.
    pub fn in_quote(column: &Column, quote: &str, sentence: Option<&str>) -> Self {
        let texts = || sentence.into_iter().chain([quote]);
        if column.kind == Kind::Choice {
            return Self::of(Kind::Choice, texts().find_map(|text| choice_in(column, text)).unwrap_or_default());
        }
        let typed = sentence.and_then(|it| typed_words(column, it)).or_else(|| only_typed(column, quote));
        // A sentence has other figures too, so its own number or date would be a guess.
        let whole =
            || Self { value: sentence.filter(|it| it.len() <= SHORT_BYTES).map(str::to_owned), ..Self::default() };
        typed.map_or_else(whole, |words| Self::of(column.kind, &words))
    }
}

fn only<T: PartialEq>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|first| all.all(|other| other == *first))
}

/// The sentence, item or row of a quote that has most of the question's words, and its share of them.
pub fn best_sentence(question: &str, quote: &str) -> (String, f32) {
    let quote = quote.replace("**", "").replace("\n\n", "\u{1}").replace("\n|", "\u{1}|").replace("\n- ", "\u{1}");
    let ends =
        static_pattern!(r"\x01|[。；]|[a-z0-9)][.;] +[A-Z]").find_iter(&quote).map(|it| match it.as_str().rfind(' ') {
            Some(space) => it.start() + space,
            None => it.end(),
        });
    let edges: Vec<_> = [0].into_iter().chain(ends).chain([quote.len()]).collect();
    let sentences = edges.windows(2).map(|it| quote[it[0]..it[1]].trim_matches(['\u{1}', '…', ' ', '\n']));
    let best = likeliest(question, sentences);
    let bare = static_pattern!(r"^(?:第[零〇一二三四五六七八九十百千0-9]+条|[0-9]+(?:\.[0-9]+)+\.?|[0-9]+[.)]|-)\s+")
        .replace(best, "");
    (bare.split_whitespace().collect::<Vec<_>>().join(" "), coverage(question, best))
}

fn likeliest<'a>(question: &str, texts: impl DoubleEndedIterator<Item = &'a str>) -> &'a str {
    let scored = texts.rev().filter(|it| !it.is_empty()).map(|text| (coverage(question, text), text));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or("", |(_, text)| text)
}

/// In Chinese, only pairs of characters count, since most single ones are in any sentence.
fn coverage(question: &str, text: &str) -> f32 {
    let is_word =
        |term: &String| !term.contains(terms::is_stop_character) && (term.is_ascii() || term.chars().count() > 1);
    let asked = crate::search::words::unsought().replace_all(question, " ");
    let (asked, held): (Vec<_>, _) = (terms::of(&asked).into_iter().filter(is_word).collect(), terms::of(text));
    asked.iter().filter(|term| held.contains(term)).count() as f32 / asked.len().max(1) as f32
}

fn wanted(column: &Column) -> Kind {
    match column.kind {
        Kind::Text if words::amount().is_match(&column.question) => Kind::Number,
        Kind::Text if words::day().is_match(&column.question) => Kind::Date,
        kind => kind,
    }
}

fn only_typed(column: &Column, text: &str) -> Option<String> {
    match wanted(column) {
        Kind::Number => only(amounts(&column.question, text).into_iter()),
        Kind::Date => only(dates(text).into_iter().map(|(range, _)| text[range].trim().to_owned())),
        _ => None,
    }
}

/// The one amount or date of a sentence, or of its clause that is nearest to the question, if that wants one.
pub fn typed_words(column: &Column, sentence: &str) -> Option<String> {
    let clauses: Vec<_> = sentence.split('，').flat_map(|it| it.split(", ")).collect();
    let nearest = likeliest(&column.question, clauses.iter().copied());
    let is_alone =
        clauses.iter().filter(|it| coverage(&column.question, it) >= coverage(&column.question, nearest)).count() == 1;
    let is_amount = wanted(column) == Kind::Number;
    only_typed(column, sentence).or_else(|| only_typed(column, nearest).filter(|_| is_alone && is_amount))
}

/// Each with its currency or its unit. Dates, clauses' numbers and the question's own figures are none.
pub fn amounts(question: &str, text: &str) -> Vec<String> {
    let (text, asked) = (figures::normalised(text), figures::all(question));
    let (dates, mut all) = (dates(&text), figures::claimed(&text));
    all.retain(|figure| {
        let after = &text[figure.at + figure.text.len()..];
        let is_clause = text[..figure.at].ends_with('第') && after.starts_with(['条', '章', '款', '项', '节']);
        !figure.is_label
            && !is_clause
            && dates.iter().all(|(range, _)| !range.contains(&figure.at))
            && asked.iter().all(|it| it.value != figure.value)
    });
    let written = |figure: &Figure| {
        let (start, end) =
            (text[..figure.at].trim_end_matches(['$', '€', '£', '¥']).len(), figure.at + figure.text.len());
        let next = static_pattern!(r"^(?:%|\p{Han}{1,4}| ?[A-Za-z]+)").find(&text[end..]).map_or("", |it| it.as_str());
        let ends =
            next.char_indices().map(|(at, c)| at + c.len_utf8()).rev().take(if next.contains(is_han) { 4 } else { 1 });
        let mut units = ends.filter(|end| next == "%" || Unit::named(&next[..*end].trim().to_lowercase()).is_some());
        let sign = usize::from(text[..start].ends_with(" -"));
        text[start - sign..end + units.next().unwrap_or(0)].to_owned()
    };
    all.iter().map(written).collect()
}

/// A year alone is one only where it is the whole text, or is marked as in "in 2026" or 2026年.
fn dates(text: &str) -> Vec<(Range<usize>, Period)> {
    let (sentence, mut found) = (Sentence::new(text), Vec::new());
    let mut scanner = sentence.scanner();
    while !scanner.is_done() {
        scanner.skip_spaces();
        let (start, is_marked) = (scanner.at, scanner.follows("in|since|from|until"));
        let mut trial = scanner;
        let is_date = |period: &Period, range: &Range<usize>| match (period.months, period.year, period.day) {
            ((1, 12), ..) => is_marked || range.len() == text.trim_end().len() || text[range.clone()].contains('年'),
            (_, year, day) => year.is_some() || day.is_some(),
        };
        let read = Period::read(&mut trial, None).map(|period| (sentence.bytes(start..trial.at), period));
        match read.filter(|(range, period)| is_date(period, range)) {
            Some(date) => {
                found.push(date);
                scanner = trial;
            }
            None => scanner.skip_token(),
        }
    }
    found
}

/// The one choice that a text names and does not deny. "New Jersey" does not name "Jersey" too.
pub fn choice_in<'a>(column: &'a Column, text: &str) -> Option<&'a str> {
    let held = terms::of(text);
    let is_in = |words: &[String], choice: &str| {
        let own = terms::of(choice);
        !own.is_empty() && words.windows(own.len()).any(|run| run == own)
    };
    let named: Vec<_> = column.choices.iter().filter(|choice| is_in(&held, choice)).collect();
    let is_part = |choice: &&String| named.iter().any(|other| other != choice && is_in(&terms::of(other), choice));
    let choice = only(named.iter().copied().filter(|choice| !is_part(choice)))?;
    let denials = |text: &str| words::denial().find_iter(text).count();
    (denials(text) == denials(choice)).then_some(choice)
}
