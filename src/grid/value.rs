//! A cell's short value, taken from the words of its quote.

use std::ops::Range;

use regex::Regex;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Column, Kind, polarity, topic, words};
use crate::search::Candidate;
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

    /// Of the words that the judge has marked, if they are of this kind.
    pub(super) fn marked(kind: Kind, words: &str) -> Option<Self> {
        Some(Self::of(kind, words)).filter(|it| match kind {
            Kind::Number => it.number.is_some(),
            Kind::Date => !dates(words).is_empty(),
            _ => true,
        })
    }

    /// The one amount or date, if the column wants one. It has to stand in the sentence that is nearest to the question,
    /// and of several amounts there, in the nearest clause.
    pub(super) fn typed(column: &Column, text: &str) -> Option<Self> {
        let within = |ends: &Regex| {
            let nearest = topic::nearest(&column.question, ends.split(text));
            only(nearest.into_iter().flat_map(|part| all_typed(column, part)))
        };
        let of_clause = || within(static_pattern!("[。；，]|, ")).filter(|_| wanted(column) == Kind::Number);
        within(static_pattern!("[。；]")).or_else(of_clause).map(|words| Self::of(column.kind, &words))
    }

    /// The candidate's sentence without its clause's number, if it is short and stands alone. Otherwise it has no words.
    pub(super) fn sentence(question: &str, candidate: &Candidate) -> Self {
        let number = static_pattern!(r"^(?:第[零〇一二三四五六七八九十百千0-9]+条|[0-9]+(?:\.[0-9]+)+\.|[0-9]+[.)]) ");
        let text = number.replace(&candidate.text, "");
        // The search keeps two Chinese sentences together if the second opens with a figure.
        let sentence = only(topic::nearest(question, text.split_inclusive('。')).into_iter()).unwrap_or(&text);
        let stands_alone = candidate.is_sentence && sentence.len() <= SHORT_BYTES && !polarity::is_condition(sentence);
        if stands_alone { Self::of(Kind::Text, sentence) } else { Self::default() }
    }
}

pub fn only<T: PartialEq>(mut all: impl Iterator<Item = T>) -> Option<T> {
    all.next().filter(|first| all.all(|other| other == *first))
}

/// The kind of value that a column's type or else its question asks for.
fn wanted(column: &Column) -> Kind {
    match column.kind {
        Kind::Text if words::amount().is_match(&column.question) => Kind::Number,
        Kind::Text if words::day().is_match(&column.question) => Kind::Date,
        kind => kind,
    }
}

/// Whether a text has an amount, a date or one of the choices, where the column wants that.
pub fn may_be_in(column: &Column, text: &str) -> bool {
    match wanted(column) {
        Kind::Number | Kind::Date => !all_typed(column, text).is_empty(),
        Kind::Choice => column.choices.iter().any(|choice| names(&terms::of(text), choice)),
        Kind::Text | Kind::YesNo => true,
    }
}

fn all_typed(column: &Column, text: &str) -> Vec<String> {
    match wanted(column) {
        Kind::Number => amounts(&column.question, text),
        Kind::Date => dates(text).into_iter().map(|(range, _)| text[range].trim().to_owned()).collect(),
        _ => Vec::new(),
    }
}

/// Each with its currency or its unit, and a range as one. Dates, clauses' numbers and the question's own figures are
/// none.
fn amounts(question: &str, text: &str) -> Vec<String> {
    let (text, asked) = (figures::normalised(text), figures::claimed(question));
    let (dates, mut all) = (dates(&text), figures::claimed(&text));
    all.retain(|figure| {
        let after = &text[figure.at + figure.text.len()..];
        let is_clause = text[..figure.at].ends_with('第') && after.starts_with(['条', '章', '款', '项', '节']);
        !figure.is_label
            && !is_clause
            && dates.iter().all(|(range, _)| !range.contains(&figure.at))
            && asked.iter().all(|it| it.value != figure.value)
    });
    all.sort_by_key(|figure| figure.at);
    let mut places = Vec::<Range<usize>>::new();
    for figure in all {
        let before = text[..figure.at].trim_end_matches(['$', '€', '£', '¥']).trim_end_matches("百分之");
        let (start, end) = (before.len() - usize::from(before.ends_with(" -")), figure.at + figure.text.len());
        let end = end + unit_length(question, &text[end..]);
        let gap = places.last().and_then(|last| text.get(last.end..start));
        let gap = gap.filter(|gap| static_pattern!(r"^(?:\p{Han}{1,2}| [a-z]{2,3} | ?[-–~/] ?)$").is_match(gap));
        match places.last_mut().zip(gap) {
            // 以上 between the two has its 以下 after them.
            Some((last, gap)) if gap.starts_with('以') && text[end..].starts_with('以') => {
                last.end = text.ceil_char_boundary(end + gap.len());
            }
            Some((last, _)) => last.end = end,
            None => places.push(start..end),
        }
    }
    places.into_iter().map(|place| text[place].to_owned()).collect()
}

/// How many bytes of the text after a figure say what it counts. In Chinese, the question may have the word too.
fn unit_length(question: &str, after: &str) -> usize {
    let next = static_pattern!(r"^(?:%|\p{Han}{1,4}| ?[A-Za-z]+)").find(after).map_or("", |it| it.as_str());
    let is_known = |word: &str| word == "%" || Unit::named(&word.trim().to_lowercase()).is_some();
    if !next.starts_with(is_han) {
        return if is_known(next) { next.len() } else { 0 };
    }
    let is_measure = |word: &str| {
        word.ends_with(|c| figures::MEASURE_WORDS.contains(c)) && (word.starts_with('个') || word.chars().count() == 1)
    };
    let mut words = next.char_indices().rev().map(|(at, c)| &next[..at + c.len_utf8()]);
    words.find(|word| is_known(word) || is_measure(word) || question.contains(word)).map_or(0, str::len)
}

/// Whether a sentence in a report of `year` is dated only with days that come again in a later year in `others`, as
/// the end of the fiscal year before does.
pub fn is_of_an_earlier_year<'a>(sentence: &str, year: i16, others: impl Iterator<Item = &'a str> + Clone) -> bool {
    let days = |text| dates(text).into_iter().map(|(_, it)| it).filter(|it| it.day.is_some() && it.year.is_some());
    let comes_again = |old: &Period| {
        let mut later = others.clone().flat_map(dates).map(|(_, it)| it).filter(|it| it.year > old.year);
        later.any(|it| (it.months, it.day) == (old.months, old.day))
    };
    days(sentence).next().is_some() && days(sentence).all(|old| old.year < Some(year) && comes_again(&old))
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

fn names(held: &[String], choice: &str) -> bool {
    let own = terms::of(choice);
    !own.is_empty() && held.windows(own.len()).any(|run| run == own)
}

/// The one choice that a text names and does not deny. "New Jersey" does not name "Jersey" too.
pub fn choice_in<'a>(column: &'a Column, text: &str) -> Option<&'a str> {
    let held = terms::of(text);
    let named: Vec<_> = column.choices.iter().filter(|choice| names(&held, choice)).collect();
    let is_part = |choice: &&String| named.iter().any(|other| other != choice && names(&terms::of(other), choice));
    let choice = only(named.iter().copied().filter(|choice| !is_part(choice)))?;
    let denials = |text: &str| words::denial().find_iter(text).count();
    (denials(text) == denials(choice)).then_some(choice)
}
