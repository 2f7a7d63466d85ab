//! Numbers as people type them in cells: `$1,204.50`, `12,5`, `3.2万`, `(40)`, `15%`, `3 kg`.

use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::decimal::Decimal;
use super::words::TableWords;

/// With the finest scale of a column, this still fits the arithmetic of [`Decimal`].
const MAX_DIGITS: u32 = 24;
const MAX_BYTES: usize = 64;
const MAX_UNIT_CHARS: usize = 10;

static CURRENCIES: LazyLock<Vec<&str>> = LazyLock::new(|| TableWords::list(|words| words.currencies).collect());

/// What stands before the decimals. The other mark then stands between thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

/// A number whose decimal mark is not known yet.
#[derive(Debug)]
pub struct Written {
    digits: String,
    is_negative: bool,
    /// The power of ten that it is multiplied by.
    pub exponent: i32,
    /// A currency, `%` or a measure, in lower case; empty if there is none.
    pub unit: String,
}

impl Written {
    pub fn of(cell: &str) -> Option<Self> {
        if cell.len() > MAX_BYTES {
            return None;
        }
        let narrow: String;
        let mut text = if cell.is_ascii() {
            cell
        } else {
            narrow = cell
                .nfkc()
                .map(|c| {
                    if "−–".contains(c) {
                        '-'
                    } else if c == '’' {
                        '\''
                    } else {
                        c
                    }
                })
                .collect();
            &narrow
        };
        text = text.trim().trim_start_matches('\'');
        let start = text.find(|c: char| c.is_ascii_digit())?;
        let start =
            start - usize::from(text[..start].ends_with('.') && !text[..start - 1].ends_with(char::is_alphabetic));
        let length =
            text[start..].find(|c: char| !c.is_ascii_digit() && !".,' ".contains(c)).unwrap_or(text.len() - start);
        let digits = text[start..start + length].trim_end();
        let (before, after) = (&text[..start], &text[start + digits.len()..]);
        let is_bracketed = before.contains('(') && after.contains(')');
        let is_negative = is_bracketed || before.contains('-') || after.trim() == "-";
        let is_sign = |c: char| "+-() ".contains(c);
        let currency = before.trim_matches(is_sign).to_lowercase();
        if !(currency.is_empty() || is_currency(&currency)) || (!is_negative && after.starts_with('-')) {
            return None;
        }
        let after = if is_bracketed { after.replace(')', "") } else { after.to_owned() };
        let (exponent, unit) = scaled(after.trim().trim_end_matches('-'), !currency.is_empty());
        let is_unit = unit.chars().count() <= MAX_UNIT_CHARS
            && unit.chars().all(|c| c.is_alphabetic() || "%°/.$€£¥₹".contains(c));
        let unit = if currency.is_empty() { unit.to_lowercase() } else { currency };
        is_unit.then(|| Self { digits: digits.to_owned(), is_negative, exponent, unit })
    }

    /// `None` if its digits are no number under this mark.
    pub fn value(&self, mark: Mark) -> Option<Decimal> {
        let (point, between) = if mark == Mark::Point { ('.', ',') } else { (',', '.') };
        let (whole, fraction) = self.digits.split_once(point).unwrap_or((&self.digits, ""));
        let mut groups = whole.split([between, ' ', '\'']);
        let (first, last) = (groups.next()?, groups.next_back());
        // India groups all but the last three digits in twos.
        let is_grouped = |last: &str| {
            last.len() == 3
                && (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && groups.all(|it| matches!(it.len(), 2 | 3))
        };
        if !last.is_none_or(is_grouped) || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let mut digits = whole.bytes().chain(fraction.bytes()).filter(u8::is_ascii_digit);
        let units =
            digits.try_fold(0_i128, |units, digit| units.checked_mul(10)?.checked_add(i128::from(digit - b'0')))?;
        let scale = fraction.len() as i32 - self.exponent;
        let units = units.checked_mul(10_i128.checked_pow(scale.min(0).unsigned_abs())?)?;
        let is_in_range = units < 10_i128.pow(MAX_DIGITS) && scale <= MAX_DIGITS as i32;
        is_in_range.then(|| Decimal::new(if self.is_negative { -units } else { units }, scale.max(0) as u32))
    }

    /// The mark that its digits prove, if they prove one.
    pub fn mark(&self) -> Option<Mark> {
        match (self.value(Mark::Point), self.value(Mark::Comma)) {
            (Some(_), None) => Some(Mark::Point),
            (None, Some(_)) => Some(Mark::Comma),
            _ => None,
        }
    }

    /// Whether it is one number under one mark and another under the other, as `1.234` is.
    pub fn is_ambiguous(&self) -> bool {
        self.digits.contains(['.', ',']) && self.mark().is_none()
    }

    /// `00123` is a code.
    pub fn has_leading_zero(&self) -> bool {
        matches!(self.digits.as_bytes(), [b'0', b'0'..=b'9', ..])
    }
}

pub fn is_currency(unit: &str) -> bool {
    CURRENCIES.contains(&unit)
}

/// The power of ten that `suffix` opens with, and the rest of it.
fn scaled(suffix: &str, is_money: bool) -> (i32, &str) {
    if suffix.is_empty() {
        return (0, suffix);
    }
    if let Some(exponent) = suffix.strip_prefix(['e', 'E']).and_then(|digits| digits.parse::<i8>().ok()) {
        return (exponent.into(), "");
    }
    // Without a currency, a small m is metres.
    match suffix {
        "M" => return (6, ""),
        "m" if is_money => return (6, ""),
        "B" | "b" if is_money => return (9, ""),
        _ => {}
    }
    let named = TableWords::all().into_iter().flat_map(|words| words.scales).filter_map(|(word, exponent)| {
        let rest = suffix.get(word.len()..).filter(|_| suffix[..word.len()].eq_ignore_ascii_case(word))?;
        // The k of "kg" and the 千 of 千克 multiply nothing.
        let is_whole =
            rest.is_empty() || rest.starts_with(' ') || is_currency(rest) || (*exponent > 3 && !word.is_ascii());
        is_whole.then_some((*exponent as i32, rest.trim_start()))
    });
    named.max_by_key(|(exponent, _)| *exponent).unwrap_or((0, suffix))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(cell: &str) -> Option<String> {
        let written = Written::of(cell)?;
        Some(format!("{}{}", written.value(written.mark().unwrap_or(Mark::Point))?, written.unit))
    }

    #[test]
    fn numbers_are_read_as_they_are_typed() {
        for (cell, expected) in [
            ("$1,204.50", "1204.50$"),
            ("12,5", "12.5"),
            ("1.204,50 €", "1204.50€"),
            ("1 204,5", "1204.5"),
            ("1'204.5", "1204.5"),
            ("12,34,567", "1234567"),
            ("3.2万元", "32000元"),
            ("５千克", "5千克"),
            ("(40.00)", "-40.00"),
            ("-£3", "-3£"),
            ("EUR −3", "-3eur"),
            ("7-", "-7"),
            (".5%", "0.5%"),
            ("$1.2m", "1200000$"),
            ("1.2 m", "1.2m"),
            ("2.5k", "2500"),
            ("1.5E-3", "0.0015"),
        ] {
            assert_eq!(read(cell).as_deref(), Some(expected), "{cell}");
        }
        for cell in ["T-204", "10-12", "2024-03-01", "1.2.3", "12 High Street", "9:30", "about 5", "12 34", "n/a"] {
            assert_eq!(read(cell), None, "{cell}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_number_survives_both_ways_of_writing_it(units in any::<i64>(), scale in 0..6_u32) {
            let number = Decimal::new(units, scale);
            let swapped: String = number.grouped().chars().map(|c| match c { '.' => ',', ',' => '.', _ => c }).collect();
            prop_assert_eq!(Written::of(&number.grouped()).unwrap().value(Mark::Point), Some(number));
            prop_assert_eq!(Written::of(&swapped).unwrap().value(Mark::Comma), Some(number));
        }

        #[test]
        fn no_cell_overflows(cell in "[0-9]{0,40}[-0-9.,' eE()$万亿km%é]{0,12}[0-9]{0,20}") {
            let value = Written::of(&cell).and_then(|written| written.value(Mark::Point));
            prop_assert!(value.is_none_or(|value| value.rounded(9).signum() * value.units.signum() >= 0));
        }
    }
}
