//! Numbers in English words, and months, which other languages write as numbers.

use super::numerals;
use crate::text::language::figure::Figure;
use crate::text::language::{Scanner, Sentence};
use crate::text::{period, static_pattern};

pub const SCALE: &str = r"(?:(?i:hundred|thousand|million|billion|trillion|k|mn|bn|tn)|M)(?-u:\b)";
pub const PERCENT: &[&str] = &["percent", "per cent"];
pub const AFTER_HOUR: &[&str] = &["pm", "p.m", "o'clock"];

/// After these, "one" is a figure.
const UNITS: [&str; 7] = ["minute", "hour", "day", "week", "month", "year", "percent"];
const IMPLIED: [(&str, f64); 12] = [
    ("once", 1.0),
    ("single", 1.0),
    ("daily", 1.0),
    ("weekly", 1.0),
    ("monthly", 1.0),
    ("twice", 2.0),
    ("double", 2.0),
    ("both", 2.0),
    ("half", 0.5),
    ("noon", 12.0),
    ("dozen", 12.0),
    ("fortnight", 14.0),
];

/// The values of words such as "twice", which a reply may put in digits.
pub fn implied(text: &str) -> impl Iterator<Item = f64> {
    let value = |word: regex::Match| {
        IMPLIED.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.as_str())).map(|&(_, value)| value)
    };
    let one_unit = static_pattern!(&format!("(?i) (?:an?|per|each|every) (?:{})", UNITS.join("|")));
    static_pattern!("[A-Za-z]+").find_iter(text).filter_map(value).chain(one_unit.is_match(text).then_some(1.0))
}

pub fn figures(text: &str) -> Vec<Figure> {
    let sentence = Sentence::new(text);
    let mut s = sentence.scanner();
    let mut figures = Vec::new();
    while let Some((start, number)) = s.seek(|s| Some((s.at, number_or_word(s)?))) {
        let span = sentence.bytes(start..s.at);
        let (before, words, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
        let has_unit = UNITS.iter().any(|unit| after.trim_start_matches([' ', '-']).starts_with(unit));
        let (value, doubtful) = match number {
            Read::Ordinal(value) => (value, value <= 3),
            Read::Cardinal(value) => (value, value == 1 && !has_unit),
            Read::Word => {
                // "May" is a month, and neither "may" nor "MAY" is.
                let is_name = words.starts_with(char::is_uppercase) && !words[1..].contains(char::is_uppercase);
                let month = is_name.then(|| period::month(&mut Sentence::new(words).scanner())).flatten();
                let Some(month) = month else { continue };
                (
                    month.into(),
                    (words.len() == 3 || words == "Sept") && !before.ends_with("0 ") && !after.starts_with(" 0"),
                )
            }
        };
        figures.push(Figure { doubtful, at: span.start, ..Figure::new(value as f64, words, after) });
    }
    figures
}

enum Read {
    Ordinal(i64),
    Cardinal(i64),
    Word,
}

fn number_or_word(s: &mut Scanner) -> Option<Read> {
    s.peek().filter(char::is_ascii_alphabetic)?;
    let lone_scale = |s: &mut Scanner| if s.sees("k") { None } else { s.pick(numerals::SCALES) };
    let number = s.attempt(numerals::ordinal).map(Read::Ordinal);
    let number = number.or_else(|| s.attempt(numerals::whole).or_else(|| lone_scale(s)).map(Read::Cardinal));
    Some(number.unwrap_or_else(|| {
        s.take_while(|c| c.is_ascii_alphabetic());
        Read::Word
    }))
}
