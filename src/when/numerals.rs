//! Whole numbers in digits, English words and Chinese characters.

use super::Scanner;

const UNITS: &[(&str, i64)] = &[
    ("one", 1),
    ("two", 2),
    ("three", 3),
    ("four", 4),
    ("five", 5),
    ("six", 6),
    ("seven", 7),
    ("eight", 8),
    ("nine", 9),
];
const TEENS: &[(&str, i64)] = &[
    ("zero", 0),
    ("ten", 10),
    ("eleven", 11),
    ("twelve", 12),
    ("thirteen", 13),
    ("fourteen", 14),
    ("fifteen", 15),
    ("sixteen", 16),
    ("seventeen", 17),
    ("eighteen", 18),
    ("nineteen", 19),
];
const TENS: &[(&str, i64)] = &[
    ("twenty", 20),
    ("thirty", 30),
    ("forty", 40),
    ("fifty", 50),
    ("sixty", 60),
    ("seventy", 70),
    ("eighty", 80),
    ("ninety", 90),
];
const ORDINALS: &[(&str, i64)] = &[
    ("first", 1),
    ("second", 2),
    ("third", 3),
    ("fourth", 4),
    ("fifth", 5),
    ("sixth", 6),
    ("seventh", 7),
    ("eighth", 8),
    ("ninth", 9),
    ("tenth", 10),
    ("eleventh", 11),
    ("twelfth", 12),
    ("thirteenth", 13),
    ("fourteenth", 14),
    ("fifteenth", 15),
    ("sixteenth", 16),
    ("seventeenth", 17),
    ("eighteenth", 18),
    ("nineteenth", 19),
    ("twentieth", 20),
    ("thirtieth", 30),
];
const SCALES: &[(&str, i64)] = &[("thousand", 1_000), ("million", 1_000_000), ("billion", 1_000_000_000)];
const CHINESE_DIGITS: &[(&str, i64)] = &[
    ("零|〇", 0),
    ("一", 1),
    ("二|两", 2),
    ("三", 3),
    ("四", 4),
    ("五", 5),
    ("六", 6),
    ("七", 7),
    ("八", 8),
    ("九", 9),
];
const CHINESE_PLACES: &[(&str, i64)] = &[("十", 10), ("百", 100), ("千", 1_000), ("万", 10_000), ("亿", 100_000_000)];

impl Scanner<'_> {
    /// A whole number, however it is written.
    pub fn integer(&mut self) -> Option<i64> {
        self.digits().map(|(value, _)| value).or_else(|| self.spelled())
    }

    /// A whole number, or digits with a decimal point.
    pub(super) fn decimal(&mut self) -> Option<f64> {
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
        self.attempt(english).or_else(|| self.attempt(chinese))
    }

    /// One digit in words, as after a decimal point.
    pub fn spelled_digit(&mut self) -> Option<i64> {
        self.pick(CHINESE_DIGITS).or_else(|| self.pick(UNITS)).or_else(|| self.pick(&[("zero", 0)]))
    }

    /// `3rd`, `third` or `twenty-third`.
    pub fn ordinal(&mut self) -> Option<i64> {
        let in_digits = self.attempt(|s| {
            let (value, _) = s.digits()?;
            s.eat("st|nd|rd|th").then_some(value)
        });
        in_digits.or_else(|| {
            self.attempt(|s| {
                let tens = s.pick(TENS).unwrap_or(0);
                s.eat_char('-');
                Some(tens + s.pick(ORDINALS)?)
            })
        })
    }

    /// A whole number within bounds, small enough for a field of a date or a time.
    pub fn between(&mut self, lowest: i8, highest: i8) -> Option<i8> {
        self.attempt(|s| i8::try_from(s.integer()?).ok().filter(|n| (lowest..=highest).contains(n)))
    }
}

fn english(s: &mut Scanner) -> Option<i64> {
    let mut group = below_thousand(s)?;
    let mut total = 0_i64;
    while let Some(scale) = s.pick(SCALES) {
        total = total.checked_add(group * scale)?;
        group = after_and(s, below_thousand);
    }
    total.checked_add(group)
}

fn below_thousand(s: &mut Scanner) -> Option<i64> {
    let article = s.attempt(|s| (s.eat("a") && s.sees("hundred|thousand|million")).then_some(1));
    let first = article.or_else(|| below_hundred(s))?;
    Some(if s.eat("hundred") { first * 100 + after_and(s, below_hundred) } else { first })
}

fn after_and(s: &mut Scanner, rest: fn(&mut Scanner) -> Option<i64>) -> i64 {
    let rest = s.attempt(|s| {
        s.eat("and");
        rest(s)
    });
    rest.unwrap_or(0)
}

fn below_hundred(s: &mut Scanner) -> Option<i64> {
    let Some(tens) = s.pick(TENS) else { return s.pick(TEENS).or_else(|| s.pick(UNITS)) };
    let unit = s.attempt(|s| {
        s.eat_char('-');
        s.pick(UNITS)
    });
    Some(tens + unit.unwrap_or(0))
}

fn chinese(s: &mut Scanner) -> Option<i64> {
    let start = s.at;
    let (mut total, mut digits) = (0_i64, None::<i64>);
    // What a trailing digit is worth: 一百五 is 150, and 一百零五 is 105.
    let mut trailing = 1;
    loop {
        if let Some(digit) = s.pick(CHINESE_DIGITS) {
            if digit == 0 {
                trailing = 1;
            }
            digits = Some(digits.unwrap_or(0).checked_mul(10)?.checked_add(digit)?);
        } else if (s.at > start || s.sees("十"))
            && !s.sees("百分|千分之|千克|千米|千瓦|千卡")
            && let Some(place) = s.pick(CHINESE_PLACES)
        {
            let (larger, smaller) = (total - total % place, total % place);
            let count = match (place >= 10_000, digits.take()) {
                (true, digits) => smaller.checked_add(digits.unwrap_or(0))?,
                (false, digits) => digits.unwrap_or(1).max(1),
            };
            total = larger.checked_add(count.checked_mul(place)?)?;
            trailing = place / 10;
        } else {
            let rest = digits.unwrap_or(0).checked_mul(trailing)?;
            return total.checked_add(rest).filter(|_| s.at > start);
        }
    }
}
