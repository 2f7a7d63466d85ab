//! A cell's figure with the currency and the scale that its table gives it.

use std::fmt;

use super::Cell;
use crate::search::words;
use crate::text::language::number::{self, CURRENCY_SIGNS};

pub struct Amount<'a> {
    cell: &'a Cell,
    /// The table's currency, if the cell has no sign of its own.
    currency: Option<char>,
    scale: &'a str,
}

impl<'a> Amount<'a> {
    /// A table of money has some rows that are not: percentages, rates and, where `is_count`, numbers of things.
    pub fn of(cell: &'a Cell, is_count: bool) -> Self {
        let own = [&cell.label, &cell.column, &cell.group];
        let has_sign = cell.value.contains(CURRENCY_SIGNS);
        let is_plain = !cell.value.contains(|c: char| c == '%' || c.is_alphabetic());
        let is_counted = !has_sign && (is_count || own.iter().any(|it| words::counted().is_match(&it.written)));
        let is_rate = own.iter().any(|it| words::rate().is_match(&it.written));
        let noted = cell.table.scale.as_deref().filter(|_| !(is_rate || is_counted && cell.table.currency.is_some()));
        let scale = own.iter().find_map(|it| it.scale.as_deref()).or(noted).filter(|_| is_plain).unwrap_or_default();
        // Only a table's scale shows that its bare figures are of one kind with those that have a sign.
        let currency = cell.table.currency.filter(|_| !has_sign && !is_counted && !scale.is_empty());
        Self { cell, currency, scale }
    }

    fn unit(&self) -> String {
        self.currency.map_or_else(|| self.cell.unit.clone(), String::from)
    }

    pub fn is_money(&self) -> bool {
        number::is_currency(&self.unit())
    }

    /// How far apart two amounts of one unit are. Two percentages differ by points, and other units are in words that
    /// would have to agree with the number.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let (unit, decimals) = (self.unit(), self.cell.decimals.max(other.cell.decimals));
        let apart = number::plain(number::rounded((self.cell.number - other.cell.number).abs(), decimals), decimals);
        let is_alike = unit == other.unit() && self.scale == other.scale && (unit.is_empty() || self.is_money());
        is_alike.then(|| number::with_unit(&apart, &unit) + self.scale)
    }
}

impl fmt::Display for Amount<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, digits) = self.cell.value.split_at(self.cell.value.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        write!(f, "{sign}{}{digits}{}", String::from_iter(self.currency), self.scale)
    }
}
