//! One figure, and when another says the same.

use super::Sentence;
use super::chinese::figures as chinese;
use super::english::figures as english;
use super::units::{Measure, Unit};

/// How far off a figure may be that is said to be "about" so much.
const ROUGHLY: f64 = 0.05;

/// What a note such as "in millions of euros" says of a table's figures.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    pub factor: f64,
    pub(super) currency: Option<Unit>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    pub value: f64,
    /// The place value of the last digit given, which is how far it may have been rounded.
    pub(super) step: f64,
    pub(super) percent: bool,
    /// Whether it is written in words.
    pub spelled: bool,
    /// Whether these words may be no figure at all.
    pub(super) doubtful: bool,
    /// Whether it is the hour of a time of day.
    pub(super) hour: bool,
    pub text: String,
    /// Where it begins, in the text once that is normalised.
    pub at: usize,
    /// What stands before a `k` or an `M`, which may be part of a name, as in 401K.
    pub(super) unscaled: Option<f64>,
    pub unit: Option<Unit>,
    /// Whether a word such as "about" stands by it.
    pub is_rough: bool,
    /// Whether it is part of a name, as in P40, and so no amount.
    pub is_label: bool,
}

impl Figure {
    /// A whole number, written as `text` and followed by `after`.
    pub(super) fn new(value: f64, text: &str, after: &str) -> Self {
        let after: String = after.trim_start().chars().take(8).collect::<String>().to_lowercase();
        let followed_by = |words: &[&str]| words.iter().any(|word| after.starts_with(word));
        let before_minutes = after.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        Self {
            value,
            step: 1.0,
            percent: followed_by(&["%"]) || followed_by(english::PERCENT),
            spelled: !text.starts_with(|c: char| c.is_ascii_digit()),
            doubtful: false,
            hour: value <= 24.0
                && (before_minutes || followed_by(english::AFTER_HOUR) || followed_by(chinese::AFTER_HOUR)),
            text: text.to_owned(),
            at: 0,
            unscaled: None,
            unit: None,
            is_rough: false,
            is_label: false,
        }
    }

    /// Whether this is `value`, to the precision with which it is written.
    pub fn is(&self, value: f64) -> bool {
        self.is_near(value)
            || (self.percent && value.abs() < 1.0 && self.is_near(value * 100.0))
            || self.unscaled == Some(value)
    }

    pub(super) fn is_near(&self, value: f64) -> bool {
        let off = (self.value - value.abs()).abs();
        (value.abs() / self.step).round() == (self.value / self.step).round()
            || (self.is_rough && off <= (ROUGHLY * value.abs()).min(self.last_place()))
    }

    /// The place value of its last digit that is not a zero at the end.
    fn last_place(&self) -> f64 {
        let digits = format!("{:.0}", self.value / self.step);
        self.step * 10f64.powi((digits.len() - digits.trim_end_matches('0').len()) as i32)
    }

    /// Whether it has so many digits that no sum would give it by chance.
    pub fn is_precise(&self) -> bool {
        self.value / self.last_place() >= 100.0
    }

    /// Whether it has decimals, and no word such as "million".
    pub fn has_decimals(&self) -> bool {
        self.step < 1.0
    }

    pub fn is_money(&self) -> bool {
        self.unit.is_some_and(Unit::is_currency)
    }

    pub fn year(&self) -> Option<i16> {
        let is_bare = self.unit.is_none_or(|unit| Some(unit) == Unit::named("year"));
        self.text.parse().ok().filter(|year| is_bare && (1900..=2100).contains(year))
    }

    /// What it stands for in a table of this scale, unless it has a scale or a measure of its own.
    pub fn scaled(&self, Scale { factor, currency }: Scale) -> Option<Self> {
        let (value, step, unit) = (self.value * factor, self.step * factor, self.unit.or(currency));
        let is_bare = self.step <= 1.0 && !self.spelled && !self.is_label && self.unit.is_none_or(Unit::is_currency);
        is_bare.then(|| Self { value, step, unit, ..self.clone() })
    }

    /// Whether this gives the amount that `other` does, in its own unit or another.
    pub fn restates(&self, other: &Self) -> bool {
        let Some((own, theirs)) = self.unit.zip(other.unit).filter(|(own, theirs)| own != theirs) else {
            let is_same = self.is(other.value) || other.unscaled.is_some_and(|it| self.is(it));
            return is_same && !(other.is_label && self.unit.is_some());
        };
        let is_close = |value: f64| self.is(value) && (self.value - value).abs() <= 2.0 * ROUGHLY * value;
        match (theirs.kind, own.kind) {
            (Measure::Celsius, Measure::Fahrenheit) => self.is(other.value * 1.8 + 32.0),
            (Measure::Fahrenheit, Measure::Celsius) => self.is((other.value - 32.0) / 1.8),
            (from, to) => {
                from == to && theirs.sizes.iter().any(|a| own.sizes.iter().any(|b| is_close(other.value * a / b)))
            }
        }
    }

    pub fn is_among(&self, values: &[f64]) -> bool {
        values.iter().any(|&value| self.is(value))
    }
}

/// The product of words such as "million" or 百万.
pub(super) fn scale(words: &str) -> f64 {
    let sentence = Sentence::new(match words.trim().to_lowercase().as_str() {
        "000" => "thousand",
        "m" | "mm" | "mn" => "million",
        "b" | "bn" => "billion",
        "tn" => "trillion",
        _ => words,
    });
    let mut s = sentence.scanner();
    std::iter::from_fn(|| s.scale()).map(|scale| scale as f64).product()
}
