//! Dates as people type them in cells.

use jiff::civil::{Date, Time};

use crate::text::language::is_han;

const MAX_BYTES: usize = 48;
/// A year of two digits from this one on is in the last century.
const PIVOT_YEAR: i64 = 69;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Written {
    Certain(Date),
    /// Two numbers and then a year. Each reading is there if it is a date.
    Either {
        day_first: Option<Date>,
        month_first: Option<Date>,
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
        let certain = |year, month, day| date(year, month, day).map(Self::Certain);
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
                let (day_first, month_first) = (date(year, second, first), date(year, first, second));
                day_first.or(month_first).map(|_| Self::Either { day_first, month_first, has_dots: text.contains('.') })
            }
            _ => None,
        }
    }

    /// A spreadsheet's count of days, from 1954 to 2064, which is what a date becomes without its format.
    pub fn of_serial(cell: &str) -> Option<Self> {
        let days = cell.split(['.', ',']).next()?.parse::<i64>().ok().filter(|days| (20_000..60_000).contains(days))?;
        Date::constant(1899, 12, 30).checked_add(jiff::Span::new().days(days)).ok().map(Self::Certain)
    }

    /// Read in the other order if this one makes no date.
    pub fn value(self, is_day_first: bool) -> Option<Date> {
        match self {
            Self::Certain(date) => Some(date),
            Self::Either { day_first, month_first, .. } if is_day_first => day_first.or(month_first),
            Self::Either { day_first, month_first, .. } => month_first.or(day_first),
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

/// The time of day after a date, or else midnight.
pub fn time(cell: &str) -> Time {
    let read = || {
        let (before, after) = cell.split_once(':')?;
        let hour: i8 = before.rsplit(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        let second = after.get(2..5).and_then(|it| it.strip_prefix(':')?.parse().ok()).unwrap_or(0);
        let half = ["am", "pm"].iter().position(|half| after.to_lowercase().contains(half));
        Time::new(half.map_or(hour, |half| hour % 12 + 12 * half as i8), after.get(..2)?.parse().ok()?, second, 0).ok()
    };
    read().unwrap_or(Time::midnight())
}

fn date(year: i64, month: i64, day: i64) -> Option<Date> {
    let date = Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok();
    date.filter(|_| (1000..3000).contains(&year))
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
    const MONTHS: &str = "january february march april may june july august september october november december";
    MONTHS.split(' ').zip(1..).find(|(name, _)| word.len() >= 3 && name.starts_with(word)).map(|(_, month)| month)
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
            assert_eq!(
                Written::of(cell).and_then(|date| date.value(true)),
                Some(Date::constant(2024, 3, 14)),
                "{cell}"
            );
        }
        assert_eq!(Written::of("3/14/2024").unwrap().shows_day_first(), Some(false));
        assert_eq!(Written::of("3/4/2024").unwrap().shows_day_first(), None);
        assert_eq!(time("3/14/2024 9:30:05 PM"), Time::constant(21, 30, 5, 0));
        assert_eq!(Written::of_serial("45365"), Written::of("2024-03-14"));
        for cell in ["2024", "2024.5", "1,204.50", "31/31/2024", "9:30", "T-2024-03", "12345678", "May"] {
            assert_eq!(Written::of(cell), None, "{cell}");
        }
    }
}
