//! A stretch of the calendar as people name it: a year, a half, a quarter, a month or a day.

use std::fmt;

use jiff::civil::Date;

use crate::text::language::{Scanner, Sentence};

const YEARS: std::ops::RangeInclusive<i64> = 1000..=2999;
/// Months, quarters and halves, by their first and last month.
pub const PARTS_OF_YEAR: &[(&str, (i8, i8))] = &[
    ("january|jan", (1, 1)),
    ("february|feb", (2, 2)),
    ("march|mar", (3, 3)),
    ("april|apr", (4, 4)),
    ("may", (5, 5)),
    ("june|jun", (6, 6)),
    ("july|jul", (7, 7)),
    ("august|aug", (8, 8)),
    ("september|sept|sep", (9, 9)),
    ("october|oct", (10, 10)),
    ("november|nov", (11, 11)),
    ("december|dec", (12, 12)),
    ("q1|first quarter|1st quarter|quarter 1|first three months", (1, 3)),
    ("q2|second quarter|2nd quarter|quarter 2", (4, 6)),
    ("q3|third quarter|3rd quarter|quarter 3", (7, 9)),
    ("q4|fourth quarter|4th quarter|quarter 4|final quarter|last quarter of|last three months of", (10, 12)),
    ("h1|first half|1st half|first six months", (1, 6)),
    ("h2|second half|2nd half|latter half|last six months of", (7, 12)),
    ("第一季度|一季度|第1季度|1季度", (1, 3)),
    ("第二季度|二季度|第2季度|2季度", (4, 6)),
    ("第三季度|三季度|第3季度|3季度", (7, 9)),
    ("第四季度|四季度|第4季度|4季度|最后一个季度", (10, 12)),
    ("上半年", (1, 6)),
    ("下半年", (7, 12)),
];
/// Stretches counted from today: how many months long, and how many such stretches back.
const RECENT: &[(&str, (i8, i8))] = &[
    ("this year", (12, 0)),
    ("last year", (12, 1)),
    ("this quarter", (3, 0)),
    ("last quarter", (3, 1)),
    ("this month", (1, 0)),
    ("last month", (1, 1)),
    ("今年|本年度", (12, 0)),
    ("去年|上一年", (12, 1)),
    ("前年", (12, 2)),
    ("本季度|这个季度", (3, 0)),
    ("上季度|上个季度", (3, 1)),
    ("本月|这个月", (1, 0)),
    ("上月|上个月", (1, 1)),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Period {
    /// "March" has none.
    pub year: Option<i16>,
    /// The first and the last.
    pub months: (i8, i8),
    pub day: Option<i8>,
}

impl Period {
    pub fn year(year: i16) -> Self {
        Self { year: Some(year), months: (1, 12), day: None }
    }

    /// Reads all of `text` as one period.
    pub fn parse(text: &str) -> Option<Self> {
        let sentence = Sentence::new(text);
        let mut scanner = sentence.scanner();
        Self::read(&mut scanner, None).filter(|_| scanner.is_done())
    }

    /// With `today`, "last month" is one too.
    pub fn read(s: &mut Scanner, today: Option<Date>) -> Option<Self> {
        let readings = [year_first, year_last, in_digits].into_iter().filter_map(|rule| {
            let mut trial = *s;
            Some((rule(&mut trial, today).filter(|period| period.exists())?, trial))
        });
        let (period, end) = readings.rev().max_by_key(|(_, end)| end.at)?;
        *s = end;
        Some(period)
    }

    /// Its first and last day as YYYYMMDD, or as MMDD with no year. Every month ends on its 31st.
    pub fn bounds(self) -> (i64, i64) {
        let number =
            |month: i8, day: i8| i64::from(self.year.unwrap_or(0)) * 10_000 + i64::from(month) * 100 + i64::from(day);
        (number(self.months.0, self.day.unwrap_or(1)), number(self.months.1, self.day.unwrap_or(31)))
    }

    /// Its first and last day, if it has a year.
    pub fn days(self) -> Option<(Date, Date)> {
        let day_in = |month| Date::new(self.year?, month, self.day.unwrap_or(1)).ok();
        let last = day_in(self.months.1)?;
        Some((day_in(self.months.0)?, if self.day.is_some() { last } else { last.last_of_month() }))
    }

    fn exists(&self) -> bool {
        const LEAP_YEAR: i16 = 2000;
        Self { year: self.year.or(Some(LEAP_YEAR)), ..*self }.days().is_some()
    }
}

/// Reads the English name of a month, and returns its number from 1.
pub fn month(s: &mut Scanner) -> Option<i8> {
    s.pick(&PARTS_OF_YEAR[..12]).map(|(month, _)| month)
}

/// 2024, 2024-03, 2024 Q1, 2024年3月4日 or 去年下半年.
fn year_first(s: &mut Scanner, today: Option<Date>) -> Option<Period> {
    let whole = year(s).or_else(|| recent(s, today?))?;
    let in_digits = |s: &mut Scanner| {
        let mark = ['-', '/', '.'].into_iter().find(|mark| s.eat_char(*mark))?;
        let month = short_number(s)?;
        Some(((month, month), s.attempt(|s| s.eat_char(mark).then(|| short_number(s))?)))
    };
    let named = |s: &mut Scanner| {
        s.eat("-|的");
        part(s)
    };
    let narrower = (whole.months == (1, 12)).then(|| s.attempt(in_digits).or_else(|| s.attempt(named))).flatten();
    Some(narrower.map_or(whole, |(months, day)| Period { months, day, ..whole }))
}

/// March, 4 March 2024, or the first quarter of last year.
fn year_last(s: &mut Scanner, today: Option<Date>) -> Option<Period> {
    let (months, day) = part(s)?;
    let whole = s.attempt(|s| {
        s.eat("of|in|,|-");
        year(s).or_else(|| recent(s, today?).filter(|period| period.months == (1, 12)))
    });
    Some(Period { year: whole.and_then(|whole| whole.year), months, day })
}

/// 14.03.2024, or 3/14/2024 where only one order makes a date.
fn in_digits(s: &mut Scanner, _: Option<Date>) -> Option<Period> {
    let first = short_number(s)?;
    let mark = ['-', '/', '.'].into_iter().find(|mark| s.eat_char(*mark))?;
    let second = short_number(s).filter(|_| s.eat_char(mark))?;
    let (day, month) = match (first, second) {
        _ if mark == '.' || first > 12 || first == second => (first, second),
        (_, 13..) => (second, first),
        _ => return None,
    };
    Some(Period { months: (month, month), day: Some(day), ..year(s)? })
}

fn year(s: &mut Scanner) -> Option<Period> {
    s.attempt(|s| {
        let (year, _) = s.digits().filter(|(year, digits)| *digits == 4 && YEARS.contains(year))?;
        s.eat("年|年度|年份");
        Some(Period::year(year as i16))
    })
}

fn recent(s: &mut Scanner, today: Date) -> Option<Period> {
    let (length, back) = s.pick(RECENT)?;
    let (length, now) = (i32::from(length), i32::from(today.year()) * 12 + i32::from(today.month()) - 1);
    let start = (now / length - i32::from(back)) * length;
    let first = (start % 12) as i8 + 1;
    Some(Period { year: Some((start / 12) as i16), months: (first, first + length as i8 - 1), day: None })
}

/// The months of a year, and perhaps a day.
fn part(s: &mut Scanner) -> Option<((i8, i8), Option<i8>)> {
    let named = |s: &mut Scanner| s.pick(PARTS_OF_YEAR);
    let day = |s: &mut Scanner| {
        let day = s.attempt(short_number)?;
        s.eat("st|nd|rd|th");
        Some(day)
    };
    let day_then_month = |s: &mut Scanner| {
        let day = day(s)?;
        s.eat("of|-");
        Some((named(s).filter(|(first, last)| first == last)?, Some(day)))
    };
    let numbered = |s: &mut Scanner| {
        let month = s.between(1, 12)?;
        s.expect("月|月份")?;
        Some(((month, month), s.attempt(|s| s.between(1, 31).filter(|_| s.eat("日|号")))))
    };
    let name_first = |s: &mut Scanner| {
        let months = named(s)?;
        Some((months, s.attempt(|s| day(s).filter(|_| months.0 == months.1))))
    };
    s.attempt(day_then_month).or_else(|| s.attempt(numbered)).or_else(|| s.attempt(name_first))
}

fn short_number(s: &mut Scanner) -> Option<i8> {
    s.digits().filter(|(_, digits)| *digits <= 2).map(|(number, _)| number as i8)
}

/// In a form that [`Period::parse`] reads.
impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let year = self.year.map(|year| format!("{year}-")).unwrap_or_default();
        match (self.months, self.year, self.day) {
            ((1, 12), Some(year), _) => write!(f, "{year}"),
            ((first, last), ..) if last - first == 2 => write!(f, "{year}Q{}", last / 3),
            ((first, last), ..) if last - first == 5 => write!(f, "{year}H{}", last / 6),
            ((month, _), Some(_), None) => write!(f, "{year}{month:02}"),
            ((month, _), Some(_), Some(day)) => write!(f, "{year}{month:02}-{day:02}"),
            ((month, _), None, day) => {
                write!(f, "{}", Date::constant(2000, month, 1).strftime("%B"))?;
                day.iter().try_for_each(|day| write!(f, " {day}"))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_period_is_read_however_it_is_named() {
        let today = Date::constant(2026, 1, 15);
        for (text, expected) in [
            ("2024", "2024"),
            ("2024/3", "2024-03"),
            ("March 2024", "2024-03"),
            ("4th of March, 2024", "2024-03-04"),
            ("Mar 4 2024", "2024-03-04"),
            ("04.03.2024", "2024-03-04"),
            ("3/14/2024", "2024-03-14"),
            ("second half of 2024", "2024-H2"),
            ("2024年第三季度", "2024-Q3"),
            ("2024年十一月二日", "2024-11-02"),
            ("去年3月份", "2025-03"),
            ("last month", "2025-12"),
            ("last quarter", "2025-Q4"),
            ("last quarter of 2023", "2023-Q4"),
            ("June", "June"),
        ] {
            let sentence = Sentence::new(text);
            let mut scanner = sentence.scanner();
            assert_eq!(Period::read(&mut scanner, Some(today)).unwrap().to_string(), expected, "{text}");
            assert!(scanner.is_done(), "{text}");
        }
        for text in ["2024-13", "2023-02-29", "3/4/2024", "20240", "soon"] {
            assert_eq!(Period::parse(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn what_is_read_is_written_as_the_same_period(text in "(20[0-9]{2}|[0-9]{1,2}|[-/. 年月日]|may|q[1-5]|h2|下半年){1,6}") {
            if let Some(period) = Period::parse(&text) {
                prop_assert_eq!(Period::parse(&period.to_string()), Some(period));
            }
        }
    }
}
