//! One figure, and when another says the same.

use super::Sentence;
use super::chinese::measures as chinese;
use super::english::measures as english;
use super::units::{Measure, Unit};

/// How far off a figure may be that is said to be "about" so much.
const ROUGHLY: f64 = 0.05;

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
        let rounds_to_this = |value: f64| (value.abs() / self.step).round() == (self.value / self.step).round();
        rounds_to_this(value)
            || (self.percent && value.abs() < 1.0 && rounds_to_this(value * 100.0))
            || self.unscaled == Some(value)
            || (self.is_rough && (self.value - value.abs()).abs() <= ROUGHLY * value.abs())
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
    let sentence = Sentence::new(if words == "M" { "million" } else { words });
    let mut s = sentence.scanner();
    std::iter::from_fn(|| s.scale()).map(|scale| scale as f64).product()
}
