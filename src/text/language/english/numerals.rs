//! Numbers in English words.

use crate::text::language::Scanner;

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
    ("fortieth", 40),
    ("fiftieth", 50),
    ("sixtieth", 60),
    ("seventieth", 70),
    ("eightieth", 80),
    ("ninetieth", 90),
    ("hundredth", 100),
    ("thousandth", 1_000),
];
pub const SCALES: &[(&str, i64)] = &[
    ("hundred", 100),
    ("thousand|k", 1_000),
    ("million", 1_000_000),
    ("billion", 1_000_000_000),
    ("trillion", 1_000_000_000_000),
];
pub const DENOMINATORS: &[(&str, i64)] = &[
    ("half|halves", 2),
    ("third|thirds", 3),
    ("quarter|quarters|fourth|fourths", 4),
    ("fifth|fifths", 5),
    ("eighth|eighths", 8),
    ("tenth|tenths", 10),
];

pub fn digit(s: &mut Scanner) -> Option<i64> {
    s.pick(UNITS).or_else(|| s.pick(&[("zero", 0)]))
}

/// "Third" or "twenty-third".
pub fn ordinal(s: &mut Scanner) -> Option<i64> {
    let tens = s.pick(TENS).unwrap_or(0);
    s.eat_char('-');
    // "Twenty-tenth" is no number.
    s.pick(ORDINALS).filter(|place| tens == 0 || *place < 10).map(|place| tens + place)
}

pub fn whole(s: &mut Scanner) -> Option<i64> {
    let mut group = below_thousand(s)?;
    let mut total = 0_i64;
    while let Some(scale) = s.attempt(|s| s.pick(SCALES).filter(|scale| *scale >= 1_000)) {
        total = total.checked_add(group.checked_mul(scale)?)?;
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
