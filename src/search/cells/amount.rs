//! A cell's figure with the currency and the scale that its table gives it.

use std::fmt;

use super::Cell;
use crate::search::words;
use crate::text::language::Sentence;

#[derive(Debug, Clone, PartialEq)]
pub struct Amount {
    /// As its cell displays it.
    value: String,
    currency: Option<char>,
    scale: &'static str,
}

impl Amount {
    /// A table of money has some rows that are not: percentages, rates and, where `is_count`, numbers of things.
    pub fn of(cell: &Cell, is_count: bool) -> Self {
        let (value, own) = (cell.value.clone(), [&cell.label, &cell.column, &cell.group].map(|it| it.written.as_str()));
        let scale_in = |text: &str| Sentence::new(text).find(words::SCALES);
        let has_sign = value.contains(words::CURRENCY_SIGNS);
        let is_plain = !value.contains(|c: char| c == '%' || c.is_alphabetic());
        let is_counted = !has_sign && (is_count || own.iter().any(|it| words::counted().is_match(it)));
        let is_rate = own.iter().any(|it| words::rate().is_match(it));
        let applies = !(is_rate || is_counted && cell.table.currency.is_some());
        let notes = cell.table.notes.iter().map(String::as_str).filter(|_| applies);
        let scale = own.into_iter().chain(notes).find_map(scale_in).filter(|_| is_plain).unwrap_or_default();
        // Only a table's scale shows that its bare figures are of one kind with those that have a sign.
        let currency = cell.table.currency.filter(|_| !has_sign && !is_counted && !scale.is_empty());
        Self { value, currency, scale }
    }

    pub fn is_money(&self) -> bool {
        self.currency.is_some() || self.value.contains(words::CURRENCY_SIGNS)
    }

    /// How far apart two amounts of one unit are.
    pub fn difference(&self, other: &Self) -> Option<Self> {
        let unit = |it: &Self| it.value.replace(|c: char| c.is_ascii_digit() || "(),.-−– ".contains(c), "");
        let signs = |it: &Self| unit(it) + &String::from_iter(it.currency);
        let ((a, a_decimals), (b, b_decimals)) = (self.number()?, other.number()?);
        let is_alike = signs(self) == signs(other) && self.scale == other.scale;
        let currency = signs(self).chars().find(|c| words::CURRENCY_SIGNS.contains(c));
        let (digits, mut value) = (format!("{:.*}", a_decimals.max(b_decimals), (a - b).abs()), String::new());
        let whole = digits.find('.').unwrap_or(digits.len());
        for (at, digit) in digits.char_indices() {
            value.extend((0 < at && at < whole && (whole - at) % 3 == 0).then_some(',').into_iter().chain([digit]));
        }
        // Two percentages differ by points, and other units are in words that would have to agree with the number.
        (is_alike && signs(self).chars().count() == usize::from(currency.is_some())).then_some(Self {
            value,
            currency,
            scale: self.scale,
        })
    }

    /// With its decimals. Nothing, if its commas may be decimal marks.
    fn number(&self) -> Option<(f64, usize)> {
        let digits = self.value.trim_matches(|c: char| !c.is_ascii_digit());
        let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
        let is_grouped = whole.split(',').skip(1).all(|group| group.len() == 3) && !decimals.contains(',');
        let size: f64 = digits.replace(',', "").parse().ok().filter(|_| is_grouped)?;
        Some((if self.value.contains(['(', '-', '−', '–']) { -size } else { size }, decimals.len()))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = self.value.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
        write!(f, "{}{}{}{}", &self.value[..at], String::from_iter(self.currency), &self.value[at..], self.scale)
    }
}
