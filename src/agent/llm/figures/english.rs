//! Numbers in English words, and months, which other languages write as numbers.

use std::sync::LazyLock;

use regex::Regex;

use super::Figure;

const SMALL: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const SCALES: [(&str, f64); 4] = [("hundred", 1e2), ("thousand", 1e3), ("million", 1e6), ("billion", 1e9)];
/// The ordinals that are not their number with "th".
const ORDINALS: [(&str, &str); 7] = [
    ("first", "one"),
    ("second", "two"),
    ("third", "three"),
    ("fifth", "five"),
    ("eighth", "eight"),
    ("ninth", "nine"),
    ("twelfth", "twelve"),
];
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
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

static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("[A-Za-z]+").expect("a valid pattern"));
static ONE_UNIT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!("(?i) (?:an?|per|each|every) (?:{})", UNITS.join("|"))).expect("a valid pattern")
});

pub fn scale(word: &str) -> Option<f64> {
    let word = if word.eq_ignore_ascii_case("k") { "thousand" } else { word };
    SCALES.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map(|&(_, scale)| scale)
}

/// The values of words such as "twice", which a reply may put in digits.
pub fn implied(text: &str) -> impl Iterator<Item = f64> {
    let value = |word: regex::Match| {
        IMPLIED.iter().find(|(name, _)| name.eq_ignore_ascii_case(word.as_str())).map(|&(_, value)| value)
    };
    WORD.find_iter(text).filter_map(value).chain(ONE_UNIT.is_match(text).then_some(1.0))
}

pub fn figures(text: &str) -> Vec<Figure> {
    let mut figures = Vec::new();
    let mut number: Option<Number> = None;
    for word in WORD.find_iter(text) {
        if let Some(index) = MONTHS.iter().position(|&month| word.as_str() == month || word.as_str() == &month[..3]) {
            let beside_digits = text[..word.start()].ends_with("0 ") || text[word.end()..].starts_with(" 0");
            figures.extend(number.take().map(|number| number.figure(text)));
            figures.push(Figure {
                doubtful: word.len() == 3 && !beside_digits,
                ..Figure::new(index as f64 + 1.0, word.as_str(), "")
            });
        }
        let Some((value, ordinal)) = read(&word.as_str().to_lowercase()) else { continue };
        match &mut number {
            Some(open) if open.goes_on(&text[open.end..word.start()], value) => {}
            _ => figures.extend(
                number.replace(Number { start: word.start(), ..Number::default() }).map(|done| done.figure(text)),
            ),
        }
        if let Some(open) = &mut number {
            open.add(value);
            (open.end, open.ordinal) = (word.end(), ordinal);
        }
    }
    figures.extend(number.map(|number| number.figure(text)));
    figures
}

/// A number word's value, and whether it is an ordinal.
fn read(word: &str) -> Option<(f64, bool)> {
    let cardinal = |word: &str| {
        let small = SMALL.iter().position(|&name| name == word);
        let tens = || TENS.iter().position(|&name| name == word).map(|index| (index + 2) * 10);
        small.or_else(tens).map(|value| value as f64).or_else(|| scale(word).filter(|_| word != "k"))
    };
    let ordinal = || match ORDINALS.iter().find(|(name, _)| *name == word) {
        Some((_, number)) => cardinal(number),
        None => cardinal(&word.replace("tieth", "tyth").strip_suffix("th").map(str::to_owned)?),
    };
    cardinal(word).map(|value| (value, false)).or_else(|| Some((ordinal()?, true)))
}

/// A number whose words are still being read.
#[derive(Default)]
struct Number {
    start: usize,
    end: usize,
    thousands: f64,
    rest: f64,
    last: f64,
    ordinal: bool,
}

impl Number {
    fn goes_on(&self, gap: &str, value: f64) -> bool {
        let after_scale = self.last >= 100.0;
        let joined = matches!(gap, " " | "-") || (gap == " and " && after_scale);
        joined && !self.ordinal && (value >= 100.0 || after_scale || (self.last >= 20.0 && value < 10.0))
    }

    fn add(&mut self, value: f64) {
        if value >= 1000.0 {
            self.thousands += std::mem::take(&mut self.rest).max(1.0) * value;
        } else if value >= 100.0 {
            self.rest = self.rest.max(1.0) * value;
        } else {
            self.rest += value;
        }
        self.last = value;
    }

    fn figure(self, text: &str) -> Figure {
        let (value, after) = (self.thousands + self.rest, &text[self.end..]);
        let has_unit = UNITS.iter().any(|unit| after.trim_start_matches([' ', '-']).starts_with(unit));
        let doubtful = if self.ordinal { value <= 3.0 } else { value == 1.0 && !has_unit };
        Figure { doubtful, ..Figure::new(value, &text[self.start..self.end], after) }
    }
}
