//! Numbers as people type them: `$1,204.50`, `12,5`, `3.2万`, `(40)`, `15%`, `3 kg`. Tables, the cells of reports and
//! the figures of a sentence all get their values here.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::chinese::figures as chinese;
use super::english::figures as english;
use super::figure::scale;
use super::phrases;
use crate::text::static_pattern;

phrases! {
    currencies: "$|€|£|¥|₹|₩|₽|us$|a$|c$|hk$|nz$|s$|r$|nt$|usd|eur|gbp|cny|rmb|jpy|inr|chf|cad|aud|hkd|sek|nok|dkk|kr|zł",
        "元|人民币|美元|欧元|港元";
}

pub const CURRENCY_SIGNS: [char; 5] = ['$', '€', '£', '¥', '₹'];

const MAX_BYTES: usize = 64;
const MAX_UNIT_CHARS: usize = 10;
/// A double holds this many digits exactly.
const EXACT_DIGITS: usize = 15;

/// A number whose decimal mark is not known yet.
#[derive(Debug)]
pub struct Written {
    pub digits: String,
    is_negative: bool,
    /// The power of ten that it is multiplied by.
    pub exponent: i32,
    /// A currency, `%` or a measure, in lower case; empty if there is none. What follows an amount of money stays with
    /// its currency, after a space, since `€1 Mrd` and `$5/month` must not be added to plain euros and dollars.
    pub unit: String,
}

impl Written {
    pub fn of(cell: &str) -> Option<Self> {
        if cell.len() > MAX_BYTES {
            return None;
        }
        let narrow = without_marks(cell);
        let text = narrow.trim_start_matches('\'');
        let start = text.find(|c: char| c.is_ascii_digit())?;
        let start =
            start - usize::from(text[..start].ends_with('.') && !text[..start - 1].ends_with(char::is_alphabetic));
        let length =
            text[start..].find(|c: char| !c.is_ascii_digit() && !".,' ".contains(c)).unwrap_or(text.len() - start);
        let digits = text[start..start + length].trim_end();
        let (before, after) = (&text[..start], &text[start + digits.len()..]);
        // In prices such as `1.200,-` and `100.–`, dashes stand for no cents.
        let after = if digits.ends_with(['.', ',']) { after.trim_start_matches('-') } else { after };
        let is_bracketed = before.contains('(') && after.contains(')');
        let is_negative = is_bracketed || before.contains('-') || after.trim() == "-";
        let currency = before.trim_matches(|c: char| "+-() ".contains(c)).to_lowercase();
        let is_ordinal = ["st", "nd", "rd", "th"].contains(&after);
        if !(currency.is_empty() || is_currency(&currency)) || (!is_negative && after.starts_with('-')) || is_ordinal {
            return None;
        }
        let after = if is_bracketed { after.replace(')', "") } else { after.to_owned() };
        let (exponent, unit) = scaled(after.trim().trim_end_matches('-'), !currency.is_empty());
        let is_unit = unit.chars().count() <= MAX_UNIT_CHARS
            && unit.chars().all(|c| c.is_alphabetic() || "%°²³/.$€£¥₹".contains(c));
        let unit = format!("{currency} {}", unit.to_lowercase()).trim().to_owned();
        let written = Self { digits: digits.to_owned(), is_negative, exponent, unit };
        (is_unit && written.parts(false).or(written.parts(true)).is_some()).then_some(written)
    }

    /// What stands before and after the decimal mark, or `None` if its digits are no number under it.
    fn parts(&self, has_comma: bool) -> Option<(&str, &str)> {
        let (point, between) = if has_comma { (',', '.') } else { ('.', ',') };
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
        (last.is_none_or(is_grouped) && fraction.bytes().all(|byte| byte.is_ascii_digit())).then_some((whole, fraction))
    }

    /// Returns its value and how many decimals it shows. `has_comma` gives the decimal mark if its digits do not.
    pub fn value(&self, has_comma: bool) -> Option<(f64, usize)> {
        let (whole, fraction) = self.parts(self.shows_comma().unwrap_or(has_comma))?;
        let (sign, whole) = (if self.is_negative { "-" } else { "" }, whole.replace(|c: char| !c.is_ascii_digit(), ""));
        let number = format!("{sign}0{whole}.{fraction}0e{}", self.exponent).parse().ok()?;
        Some((number, (fraction.len() as i32 - self.exponent).max(0) as usize))
    }

    /// Whether its digits prove that the decimal mark is a comma, or that it is a point.
    pub fn shows_comma(&self) -> Option<bool> {
        Some(self.parts(true).is_some()).filter(|fits| *fits != self.parts(false).is_some())
    }

    /// Whether it is one number under one mark and another under the other, as `1.234` is.
    pub fn is_ambiguous(&self) -> bool {
        self.digits.contains(['.', ',']) && self.shows_comma().is_none()
    }

    /// `00123` is a code, and so is a card's number, which a double would round.
    pub fn is_code(&self) -> bool {
        matches!(self.digits.as_bytes(), [b'0', b'0'..=b'9', ..])
            || (self.digits.len() > EXACT_DIGITS && self.digits.bytes().all(|byte| byte.is_ascii_digit()))
    }
}

/// Whether most of those that prove their decimal mark have a comma.
pub fn has_comma<'a>(numbers: impl Iterator<Item = &'a Written>) -> Option<bool> {
    majority(numbers.filter_map(Written::shows_comma))
}

/// Returns the majority's vote, or `None` for a tie.
pub fn majority(votes: impl Iterator<Item = bool>) -> Option<bool> {
    let lead: i64 = votes.map(|vote| if vote { 1 } else { -1 }).sum();
    (lead != 0).then_some(lead > 0)
}

/// In ASCII where it can be, and without the marks of footnotes, such as `†`, `*` and `[2]`. The ² of m² is none.
pub fn without_marks(cell: &str) -> Cow<'_, str> {
    let marks =
        cell.contains(['*', ']']).then(|| static_pattern!(r"(?:\*| |\[[0-9a-z]{1,3}\])+$").find(cell)).flatten();
    let cell = cell[..marks.map_or(cell.len(), |it| it.start())].trim();
    if cell.is_ascii() {
        return cell.into();
    }
    let mut narrow = String::new();
    for c in cell.chars() {
        match c {
            '²' | '³' if narrow.ends_with('m') || narrow.ends_with("ft") => narrow.push(c),
            '¹' | '²' | '³' | '⁰'..='ⁿ' | 'ʰ'..='ʸ' | 'ˡ'..='ˣ' | 'ᴬ'..='ᶿ' | '†' | '‡' | '§' => {}
            '−' | '–' => narrow.push('-'),
            '’' => narrow.push('\''),
            _ => narrow.extend(c.nfkc()),
        }
    }
    // A comma may have stood between two marks.
    narrow.trim_start().trim_end_matches([',', '*', ' ']).to_owned().into()
}

pub fn is_currency(unit: &str) -> bool {
    !unit.is_empty() && currencies().split('|').any(|it| it.eq_ignore_ascii_case(unit))
}

/// The power of ten that `suffix` opens with, and the rest of it.
fn scaled(suffix: &str, is_money: bool) -> (i32, &str) {
    if let Some(exponent) = suffix.strip_prefix(['e', 'E']).and_then(|digits| digits.parse::<i8>().ok()) {
        return (exponent.into(), "");
    }
    // Without a currency, a small m is metres. The k of "kg" and the 千 of 千克 multiply nothing either.
    let words = static_pattern!(&format!("^(?:{}|({}|{}))", chinese::NOT_A_SCALE, english::SCALE, chinese::SCALE));
    let word = match suffix {
        "" => None,
        "m" | "mm" | "MM" | "B" | "b" if is_money => Some(suffix),
        _ => words.captures(suffix).and_then(|it| Some(it.get(1)?.as_str())),
    };
    word.map_or((0, suffix), |word| (scale(word).log10().round() as i32, suffix[word.len()..].trim_start()))
}

/// Rounds to at most `places` decimals, and to no more digits than a double holds exactly.
pub fn rounded(number: f64, places: usize) -> f64 {
    let whole_digits = (number.abs().log10().floor() + 1.0).max(0.0) as usize;
    let places = if whole_digits == 0 { places } else { places.min(EXACT_DIGITS.saturating_sub(whole_digits)) };
    // A half goes away from zero, as it does in a sheet.
    let number = if number.fract() == 0.0 { number } else { number.abs().next_up().copysign(number) };
    // Adding zero takes the sign off a zero.
    format!("{number:.places$}").parse().unwrap_or(number) + 0.0
}

/// Writes a number in digits with a decimal point, and with at least `decimals` decimals.
pub fn plain(number: f64, decimals: usize) -> String {
    let text = number.to_string();
    if text.split_once('.').map_or(0, |(_, own)| own.len()) < decimals { format!("{number:.decimals$}") } else { text }
}

/// A [`plain`] number with commas between its thousands, and its unit.
pub fn with_unit(plain: &str, unit: &str) -> String {
    if let Some((currency, rest)) = unit.split_once(' ') {
        return with_unit(plain, currency) + if rest.starts_with('/') { "" } else { " " } + rest;
    }
    let (sign, mut text) = plain.strip_prefix('-').map_or(("", plain.to_owned()), |rest| ("-", rest.to_owned()));
    let mut at = text.find('.').unwrap_or(text.len());
    while at > 3 {
        at -= 3;
        text.insert(at, ',');
    }
    match unit.chars().next() {
        Some(first) if CURRENCY_SIGNS.contains(&first) => format!("{sign}{unit}{text}"),
        Some(first) if first.is_ascii_alphabetic() && is_currency(unit) => {
            format!("{sign}{text} {}", unit.to_uppercase())
        }
        Some(first) if first.is_ascii_alphabetic() => format!("{sign}{text} {unit}"),
        _ => format!("{sign}{text}{unit}"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read(cell: &str) -> Option<String> {
        let written = Written::of(cell)?;
        let (number, decimals) = written.value(false)?;
        Some(format!("{}{}", plain(number, decimals), written.unit))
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
            ("1.200,-", "1200"),
            ("CHF 1'200.–", "1200chf"),
            ("49,-- €", "49€"),
            (".5%", "0.5%"),
            ("$1.2m", "1200000$"),
            ("1.2 m", "1.2m"),
            ("$1.5 MM", "1500000$"),
            ("€2 Mrd", "2€ mrd"),
            ("2.5k", "2500"),
            ("1.5E-3", "0.0015"),
            ("1,200¹", "1200"),
            ("12%²,³", "12%"),
            ("(40)⁽ᵃ⁾", "-40"),
            ("9 m²", "9m²"),
            ("1,200 [3]", "1200"),
            ("40*", "40"),
            ("2 kg", "2kg"),
            ("$ (1,200)", "-1200$"),
            ("1.5 Billion €", "1500000000€"),
            ("3.2萬", "32000"),
            ("2千万", "20000000"),
        ] {
            assert_eq!(read(cell).as_deref(), Some(expected), "{cell}");
        }
        for cell in ["T-204", "10-12", "2024-03-01", "1.2.3", "12 High Street", "9:30", "about 5", "12 34", "3rd"] {
            assert_eq!(read(cell), None, "{cell}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_number_survives_both_ways_of_writing_it(units in -999_999_999_999..999_999_999_999_i64, decimals in 0..6_usize) {
            let number = units as f64 / 10_f64.powi(decimals as i32);
            let text = with_unit(&plain(number, decimals), "");
            let swapped: String = text.chars().map(|c| match c { '.' => ',', ',' => '.', _ => c }).collect();
            prop_assert_eq!(Written::of(&text).unwrap().value(false), Some((number, decimals)));
            prop_assert_eq!(Written::of(&swapped).unwrap().value(true), Some((number, decimals)));
        }

        #[test]
        fn every_number_is_finite(cell in "[0-9]{0,40}[-0-9.,' eE()$万亿km%é²]{0,12}[0-9]{0,20}") {
            let value = Written::of(&cell).and_then(|written| written.value(false));
            prop_assert!(value.is_none_or(|(number, _)| rounded(number, 9).is_finite()));
        }
    }
}
