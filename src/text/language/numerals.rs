//! Numbers in digits or in either language's words. Times, arithmetic and figures all read them here.

use super::Scanner;
use super::chinese::numerals as chinese;
use super::english::numerals as english;

impl Scanner<'_> {
    /// A whole number, however it is written.
    pub fn integer(&mut self) -> Option<i64> {
        self.digits().map(|(value, _)| value).or_else(|| self.spelled())
    }

    /// A whole number, or digits with a decimal point.
    pub fn decimal(&mut self) -> Option<f64> {
        let in_digits = self.attempt(|s| {
            s.skip_spaces();
            s.take_while(|c| c.is_ascii_digit() || c == '.').parse().ok()
        });
        in_digits.or_else(|| self.spelled().map(|number| number as f64))
    }

    /// A run of digits: its value, and how many there were.
    pub fn digits(&mut self) -> Option<(i64, usize)> {
        self.attempt(|s| {
            s.skip_spaces();
            let digits = s.take_while(|c| c.is_ascii_digit());
            Some((digits.parse().ok()?, digits.len()))
        })
    }

    /// A whole number in words.
    pub fn spelled(&mut self) -> Option<i64> {
        self.attempt(english::whole).or_else(|| self.attempt(chinese::whole))
    }

    /// One digit in words, as after a decimal point.
    pub fn spelled_digit(&mut self) -> Option<i64> {
        self.pick(chinese::DIGITS).or_else(|| english::digit(self))
    }

    /// `3rd`, `third` or `twenty-third`.
    pub fn ordinal(&mut self) -> Option<i64> {
        let in_digits = self.attempt(|s| {
            let (value, _) = s.digits()?;
            s.eat("st|nd|rd|th").then_some(value)
        });
        in_digits.or_else(|| self.attempt(english::ordinal))
    }

    /// A place in a list, counted from 1: "second" or 第二.
    pub fn place_in_list(&mut self) -> Option<i64> {
        self.ordinal().or_else(|| self.attempt(chinese::ordinal))
    }

    /// What the "million" of "1.5 million" or the 万 of 2.5万 multiplies by.
    pub fn scale(&mut self) -> Option<i64> {
        self.pick(english::SCALES).or_else(|| chinese::scale(self))
    }

    /// The 3 of "thirds".
    pub fn denominator(&mut self) -> Option<i64> {
        self.pick(english::DENOMINATORS)
    }

    /// A whole number within bounds, small enough for a field of a date or a time.
    pub fn between(&mut self, lowest: i8, highest: i8) -> Option<i8> {
        self.attempt(|s| i8::try_from(s.integer()?).ok().filter(|n| (lowest..=highest).contains(n)))
    }
}
