//! Dates as people type them in cells.

use jiff::civil::{Date, Time};

use super::words;
use crate::text::period::PARTS_OF_YEAR;

const MAX_BYTES: usize = 48;
/// A year of two digits from this one on is in the last century.
const PIVOT_YEAR: i64 = 69;
/// The words that go with dates, and say nothing.
const ASIDES: &str =
    "st|nd|rd|th|of|mon|tue|wed|thu|fri|sat|sun|monday|tuesday|wednesday|thursday|friday|saturday|sunday";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Written {
    /// With the day first, and with the month first. They are the same unless either order makes a date.
    pub readings: [Date; 2],
    /// Whether it shows that the day comes first, or that it does not.
    pub shows_day_first: Option<bool>,
}

#[derive(Clone, Copy)]
enum Piece {
    /// With how many digits it has.
    Number(i64, usize),
    Month(i64),
}

impl Written {
    pub fn certain(date: Date) -> Self {
        Self { readings: [date; 2], shows_day_first: None }
    }

    /// A time after the date is passed over, and a month stands for its first day.
    pub fn of(cell: &str) -> Option<Self> {
        if cell.len() > MAX_BYTES || !cell.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let before_time =
            |colon: usize| cell[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches('T');
        let text = cell.find(':').map_or(cell, before_time).trim();
        let full = |year: i64| if year < 100 { 1900 + year + 100 * i64::from(year < PIVOT_YEAR) } else { year };
        let is_month = text.contains(['-', '/', '月']) && !text.starts_with('-');
        use Piece::{Month, Number};
        let (year, month, day) = match pieces(text)?[..] {
            [Number(all, 8)] if text.len() == 8 => (all / 10_000, all / 100 % 100, all % 100),
            [Number(year, 4), Number(month, _) | Month(month), Number(day, _)] => (year, month, day),
            [Number(day, ..=2), Month(month), Number(year, 2 | 4)]
            | [Month(month), Number(day, ..=2), Number(year, 2 | 4)] => (full(year), month, day),
            [Month(month), Number(year, 4)] => (year, month, 1),
            [Month(month), Number(year, 2)] if text.contains('-') => (full(year), month, 1),
            [Number(year, 4), Number(month, ..=2)] | [Number(month, ..=2), Number(year, 4)] if is_month => {
                (year, month, 1)
            }
            [Number(first, ..=2), Number(second, ..=2), Number(year, 2 | 4)] => {
                let (day_first, month_first) = (date(full(year), second, first), date(full(year), first, second));
                let readings = [day_first.or(month_first)?, month_first.or(day_first)?];
                // Nobody writes the month first with dots.
                let is_telling = text.contains('.') || day_first.and(month_first).is_none();
                return Some(Self { readings, shows_day_first: is_telling.then_some(day_first.is_some()) });
            }
            _ => return None,
        };
        date(year, month, day).map(Self::certain)
    }

    /// A spreadsheet's count of days, from 1954 to 2064, which is what a date becomes without its format.
    pub fn of_serial(cell: &str) -> Option<Self> {
        let days = cell.split(['.', ',']).next()?.parse::<i64>().ok().filter(|days| (20_000..60_000).contains(days))?;
        Date::constant(1899, 12, 30).checked_add(jiff::Span::new().days(days)).ok().map(Self::certain)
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
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    let runs = text.as_bytes().chunk_by(|a, b| class(a) == class(b)).filter_map(|run| str::from_utf8(run).ok());
    let is_aside = |run: &str| run.chars().all(|c| " -/.,年月日号".contains(c)) || words::is_among(run, ASIDES);
    let month = |run: &str| PARTS_OF_YEAR.iter().take(12).position(|(names, _)| words::is_among(run, names));
    let piece = |run: &str| match run.parse::<u32>() {
        Ok(number) => Some(Piece::Number(number.into(), run.len())),
        Err(_) => Some(Piece::Month(month(run)? as i64 + 1)),
    };
    runs.filter(|run| !is_aside(run)).map(piece).collect()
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
            assert_eq!(Written::of(cell).map(|date| date.readings[0]), Some(Date::constant(2024, 3, 14)), "{cell}");
        }
        assert_eq!(Written::of("3/14/2024").unwrap().shows_day_first, Some(false));
        assert_eq!(Written::of("3/4/2024").unwrap().shows_day_first, None);
        assert_eq!(time("3/14/2024 9:30:05 PM"), Time::constant(21, 30, 5, 0));
        assert_eq!(Written::of_serial("45365"), Written::of("2024-03-14"));
        for cell in ["2024", "2024.5", "1,204.50", "31/31/2024", "9:30", "T-2024-03", "12345678", "May"] {
            assert_eq!(Written::of(cell), None, "{cell}");
        }
    }
}
