//! Dates as people type them in cells, as the number YYYYMMDD.

use jiff::civil::Date;

use crate::text::language::is_han;
use crate::text::period::PARTS_OF_YEAR;

const MAX_BYTES: usize = 48;
/// A year of two digits from this one on is in the last century.
const PIVOT_YEAR: i64 = 69;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Written {
    Certain(i64),
    /// Two numbers and then a year. Each reading is there if it is a date.
    Either {
        day_first: Option<i64>,
        month_first: Option<i64>,
        has_dots: bool,
    },
}

#[derive(Clone, Copy)]
enum Piece {
    Number { value: i64, digits: usize },
    Month(i64),
}

impl Written {
    /// A time after the date is passed over, and a month stands for its first day.
    pub fn of(cell: &str) -> Option<Self> {
        if cell.len() > MAX_BYTES || !cell.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let before_time =
            |colon: usize| cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('T');
        let text = cell.find(':').map_or(cell, before_time).trim();
        let full = |year: i64, digits: usize| match digits {
            2 => Some(year + if year < PIVOT_YEAR { 2000 } else { 1900 }),
            4 => Some(year),
            _ => None,
        };
        let certain = |year, month, day| number(year, month, day).map(Self::Certain);
        use Piece::{Month, Number};
        match pieces(text)?[..] {
            [Number { value, digits: 8 }] if text.len() == 8 => certain(value / 10_000, value / 100 % 100, value % 100),
            [
                Number { value: year, digits: 4 },
                Number { value: month, .. } | Month(month),
                Number { value: day, .. },
            ] => certain(year, month, day),
            [Number { value: day, digits: ..=2 }, Month(month), Number { value, digits }]
            | [Month(month), Number { value: day, digits: ..=2 }, Number { value, digits }] => {
                certain(full(value, digits)?, month, day)
            }
            [Month(month), Number { value, digits }] if digits == 4 || text.contains('-') => {
                certain(full(value, digits)?, month, 1)
            }
            [Number { value: year, digits: 4 }, Number { value: month, digits: ..=2 }]
            | [Number { value: month, digits: ..=2 }, Number { value: year, digits: 4 }]
                if text.contains(['-', '/', '月']) && !text.starts_with('-') =>
            {
                certain(year, month, 1)
            }
            [
                Number { value: first, digits: ..=2 },
                Number { value: second, digits: ..=2 },
                Number { value, digits },
            ] => {
                let year = full(value, digits)?;
                let (day_first, month_first) = (number(year, second, first), number(year, first, second));
                day_first.or(month_first).map(|_| Self::Either { day_first, month_first, has_dots: text.contains('.') })
            }
            _ => None,
        }
    }

    /// A spreadsheet's count of days, from 1954 to 2064, which is what a date becomes without its format.
    pub fn of_serial(cell: &str) -> Option<Self> {
        let days = cell.split(['.', ',']).next()?.parse::<i64>().ok().filter(|days| (20_000..60_000).contains(days))?;
        let date = Date::constant(1899, 12, 30).checked_add(jiff::Span::new().days(days)).ok()?;
        number(date.year().into(), date.month().into(), date.day().into()).map(Self::Certain)
    }

    pub fn value(self, is_day_first: bool) -> Option<i64> {
        match self {
            Self::Certain(date) => Some(date),
            Self::Either { day_first, month_first, .. } => {
                if is_day_first {
                    day_first
                } else {
                    month_first
                }
            }
        }
    }

    /// Whether it shows that the day comes first, or that it does not. Nobody writes the month first with dots.
    pub fn shows_day_first(self) -> Option<bool> {
        match self {
            Self::Either { day_first: None, .. } => Some(false),
            Self::Either { month_first: None, .. } | Self::Either { has_dots: true, .. } => Some(true),
            _ => None,
        }
    }
}

fn number(year: i64, month: i64, day: i64) -> Option<i64> {
    let exists = Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).is_ok();
    (exists && (1000..3000).contains(&year)).then_some(year * 10_000 + month * 100 + day)
}

/// `None` if anything stands in it but numbers, a month's name and the words that go with dates.
fn pieces(text: &str) -> Option<Vec<Piece>> {
    const ASIDES: [&str; 12] = ["st", "nd", "rd", "th", "of", "mon", "tue", "wed", "thu", "fri", "sat", "sun"];
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let end = |is_part: fn(&char) -> bool| rest.find(|c| !is_part(&c)).unwrap_or(rest.len());
        let length = if first.is_ascii_digit() {
            let digits = end(char::is_ascii_digit);
            pieces.push(Piece::Number { value: rest[..digits].parse().ok()?, digits });
            digits
        } else if first.is_ascii_alphabetic() {
            let word = rest[..end(char::is_ascii_alphabetic)].to_ascii_lowercase();
            let is_aside =
                ASIDES.iter().any(|aside| word == *aside || (word.starts_with(aside) && word.ends_with("day")));
            if !is_aside {
                pieces.push(Piece::Month(month(&word)?));
            }
            word.len()
        } else if " -/.,".contains(first) || (is_han(first) && "年月日号".contains(first)) {
            first.len_utf8()
        } else {
            return None;
        };
        rest = &rest[length..];
    }
    Some(pieces)
}

fn month(word: &str) -> Option<i64> {
    let mut parts = PARTS_OF_YEAR.iter();
    let (_, (month, _)) =
        parts.find(|(names, (first, last))| first == last && names.split('|').any(|name| name == word))?;
    Some((*month).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_read_as_they_are_typed() {
        for cell in [
            "2024-03-14",
            "2024/3/14 09:30",
            "2024-03-14T09:30:00Z",
            "2024年3月14日",
            "20240314",
            "14.03.2024",
            "14/3/24",
            "14-Mar-24",
            "Thursday, 14th of March 2024",
            "Mar 14, 2024",
        ] {
            assert_eq!(Written::of(cell).and_then(|date| date.value(true)), Some(20240314), "{cell}");
        }
        assert_eq!(Written::of("3/14/2024").unwrap().shows_day_first(), Some(false));
        assert_eq!(Written::of("3/4/2024").unwrap().shows_day_first(), None);
        assert_eq!(Written::of_serial("45365"), Written::of("2024-03-14"));
        for cell in ["2024", "2024.5", "1,204.50", "31/31/2024", "9:30", "T-2024-03", "12345678", "May"] {
            assert_eq!(Written::of(cell), None, "{cell}");
        }
    }
}
