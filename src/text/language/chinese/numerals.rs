//! Numbers in Chinese characters.

use crate::text::language::Scanner;

pub const DIGITS: &[(&str, i64)] = &[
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
const PLACES: &[(&str, i64)] = &[("十", 10), ("百", 100), ("千", 1_000), ("万", 10_000), ("亿", 100_000_000)];

/// These words begin with the character for a hundred or a thousand, but are no numbers.
const LOOKALIKES: &str = "百分|千分之|千克|千米|千瓦|千卡";

/// 第三.
pub fn ordinal(s: &mut Scanner) -> Option<i64> {
    s.expect("第")?;
    s.integer()
}

pub fn scale(s: &mut Scanner) -> Option<i64> {
    s.attempt(|s| place(s).filter(|place| *place > 10))
}

fn place(s: &mut Scanner) -> Option<i64> {
    if s.sees(LOOKALIKES) { None } else { s.pick(PLACES) }
}

pub fn whole(s: &mut Scanner) -> Option<i64> {
    let start = s.at;
    let (mut total, mut digits) = (0_i64, None::<i64>);
    // What a trailing digit is worth: 一百五 is 150, and 一百零五 is 105.
    let mut trailing = 1;
    loop {
        if let Some(digit) = s.pick(DIGITS) {
            if digit == 0 {
                trailing = 1;
            }
            digits = Some(digits.unwrap_or(0).checked_mul(10)?.checked_add(digit)?);
        } else if (s.at > start || s.sees("十"))
            && let Some(place) = place(s)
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
