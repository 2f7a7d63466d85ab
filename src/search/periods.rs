//! The periods that a question or a table names, and whether a figure of one is a figure of another.

use std::collections::HashMap;
use std::hash::Hash;
use std::ops::{Range, RangeInclusive};

use super::words::{self, Message};
use crate::text::language::{Language, Scanner, Sentence};
use crate::text::period::Period;
use crate::text::{static_pattern, terms};

/// Other numbers of four digits are more often amounts.
pub const YEARS: RangeInclusive<i16> = 1950..=2099;
const DAYS_IN_A_MONTH: f32 = 30.4;
/// A year of whole weeks may end so many days into the next month.
const DAYS_OVER: i8 = 7;

/// A period as far as some words state it: "Fiscal 2022", "third quarter", "13 weeks ended 28 January 2023".
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Stated {
    pub year: Option<i16>,
    /// The first and last month of a named month, quarter or half.
    part: Option<(i8, i8)>,
    /// The month and the day at which it ends.
    end: Option<(i8, i8)>,
    /// In months.
    length: Option<i8>,
}

pub struct Mention {
    pub range: Range<usize>,
    pub period: Stated,
}

impl Stated {
    /// All that a heading says. Nothing, if it compares years.
    pub fn in_heading(mentions: &[Mention]) -> Option<Self> {
        let mut years = mentions.iter().filter_map(|it| it.period.year);
        let is_one = years.next().is_none_or(|first| years.all(|year| year == first));
        is_one.then(|| mentions.iter().fold(Self::default(), |all, it| all.or(it.period)))
    }

    /// Whether it is a stretch of time, and not only a day.
    pub fn lasts(self) -> bool {
        self.length.is_some()
    }

    pub fn is_day(self) -> bool {
        self.end.is_some() && !self.lasts()
    }

    /// Whether a text speaks of no longer a time than this, where this is part of a year.
    pub fn may_be_in(self, text: &str) -> bool {
        let is_as_short = |it: Stated| it.part == self.part || it.length.is_some_and(|months| months < 12);
        self.part.is_none_or(|(first, last)| first == last) || mentions(text).iter().any(|it| is_as_short(it.period))
    }

    /// Fills the fields that this period lacks from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            year: self.year.or(other.year),
            part: self.part.or(other.part),
            end: self.end.or(other.end),
            length: self.length.or(other.length),
        }
    }

    /// The year and the month with which it ends, if it gives a day.
    fn last_month(self) -> Option<(i16, i8)> {
        let (year, (month, day)) = self.year.zip(self.end)?;
        Some(match (month, day <= DAYS_OVER) {
            (1, true) => (year - 1, 12),
            (_, is_over) => (year, month - i8::from(is_over)),
        })
    }

    fn read(s: &mut Scanner) -> Option<Self> {
        let short_year = |s: &mut Scanner| {
            s.expect("fy")?;
            let (year, _) = s.digits().filter(|(_, digits)| *digits == 2)?;
            Some(Self { year: Some(2000 + year as i16), ..Self::default() })
        };
        let named = |s: &mut Scanner| {
            let Period { year, months, day } = Period::read(s, None)?;
            let part = Some(months).filter(|months| day.is_none() && *months != (1, 12));
            let stated = Self { year, part, end: day.map(|day| (months.0, day)), length: None };
            year.is_none_or(|year| YEARS.contains(&year)).then_some(stated)
        };
        let lasting = |s: &mut Scanner| {
            let count = s.integer();
            s.eat("-");
            let days =
                count.map_or_else(|| s.clone().pick(words::WHOLE_LENGTHS), |_| s.clone().pick(words::LENGTHS))?;
            s.pick(if count.is_some() { words::LENGTHS } else { words::WHOLE_LENGTHS });
            let months = (count.unwrap_or(1) as f32 * days / DAYS_IN_A_MONTH).round();
            (1.0..=12.0).contains(&months).then(|| Self { length: Some(months as i8), ..Self::default() })
        };
        let beside = |s: &mut Scanner| s.expect(words::beside_a_period()).map(|()| Self::default());
        s.attempt(short_year).or_else(|| s.attempt(named)).or_else(|| s.attempt(lasting)).or_else(|| beside(s))
    }
}

/// Each with the words around it that only go with a period, such as "at the end of fiscal".
pub fn mentions(text: &str) -> Vec<Mention> {
    let (sentence, mut found) = (Sentence::new(text), Vec::<Mention>::new());
    let mut s = sentence.scanner();
    while !s.is_done() {
        s.skip_spaces();
        let start = s.at;
        let Some(period) = Stated::read(&mut s) else {
            s.skip_token();
            continue;
        };
        let range = sentence.bytes(start..s.at);
        let goes_on = |last: &&mut Mention| {
            let between = &text[last.range.end..range.start];
            last.period.or(period) == period.or(last.period)
                && terms::of(between).is_empty()
                && !words::joining().is_match(between)
        };
        match found.last_mut().filter(goes_on) {
            Some(last) => (last.range.end, last.period) = (range.end, last.period.or(period)),
            None => found.push(Mention { range, period }),
        }
    }
    found.retain(|it| it.period != Stated::default());
    found
}

/// Returns the periods of a question that have a year. In "Q1 and Q2 2023", both do.
pub fn asked(question: &str) -> Vec<Mention> {
    let mut found = mentions(question);
    for at in (1..found.len()).rev() {
        let (next, own) = (found[at].period, &mut found[at - 1].period);
        own.year = own.year.or(next.year.filter(|_| own.part.is_some() && next.part.is_some()));
    }
    found.retain(|it| it.period.year.is_some());
    found.dedup_by_key(|it| it.period);
    found
}

/// The question with every year of its range named: "2020 and 2021 and 2022" for "2020 to 2022".
pub fn with_each_year(question: &str) -> Option<String> {
    let [first, last] = <[Mention; 2]>::try_from(asked(question)).ok()?;
    let whole_year = |it: Stated| it.year.filter(|_| it == Stated { year: it.year, ..Stated::default() });
    let (between, language) = (whole_year(first.period)? + 1..whole_year(last.period)?, Language::of(question));
    let is_range = words::through().split('|').any(|it| it == question[first.range.end..last.range.start].trim());
    (is_range && !between.is_empty()).then(|| {
        let years: String = between.map(|year| language.say(Message::AndYear { year })).collect();
        [&question[..first.range.end], &years, &language.say(Message::And), &question[last.range.start..]].concat()
    })
}

/// How a report counts its years.
#[derive(Debug, PartialEq)]
pub struct FiscalCalendar {
    last_month: i8,
    /// Whether a year is called after that in which it began.
    lags: bool,
}

impl FiscalCalendar {
    /// By the periods of its columns, and by what its text calls the latest of them.
    pub fn of<'a>(columns: &[Stated], text: impl Iterator<Item = &'a str>) -> Self {
        let before_start = |it: &Stated| Some((it.last_month()?.1 - it.length.filter(|it| *it > 3)?).rem_euclid(12));
        let last_month = commonest(columns.iter().filter_map(before_start)).filter(|it| *it > 0).unwrap_or(12);
        let plain = Self { last_month, lags: false };
        let latest = columns.iter().filter(|it| it.length.is_some()).filter_map(|it| plain.place(*it)).max();
        let fiscal = static_pattern!(r"(?i-u)\b(?:fiscal (?:year )?|FY ?)([0-9]{4})");
        let called: Vec<i16> =
            text.flat_map(|text| fiscal.captures_iter(text)).filter_map(|it| it[1].parse().ok()).collect();
        let mentions = |year: i16| called.iter().filter(|it| **it == year).count();
        // A report speaks as much of its own year as of the one before, and little of the next.
        Self {
            lags: last_month < 12 && latest.is_some_and(|(year, _)| 2 * mentions(year) < mentions(year - 1)),
            ..plain
        }
    }

    /// The report's own year, and the month of that, in which a period ends.
    fn place(&self, period: Stated) -> Option<(i16, i8)> {
        let (year, month) = period.last_month()?;
        let year = year + i16::from(month > self.last_month) - i16::from(self.lags);
        Some((year, (month - self.last_month - 1).rem_euclid(12) + 1))
    }

    /// Returns `None` unless a figure of the period `own` belongs to the period `asked`. Otherwise returns whether the
    /// two end together, which is false for a balance on a day within the period.
    pub fn fit(&self, own: Stated, asked: Stated) -> Option<bool> {
        let agree = |a: Option<i8>, b: Option<i8>| a.zip(b).is_none_or(|(a, b)| a == b);
        if let Some(end) = asked.end {
            let ends_then = own.end.map_or(own.part.is_none() && end.0 == self.last_month, |own| own == end);
            return (own.year == asked.year && ends_then && agree(own.length, asked.length)).then_some(true);
        }
        let (first, last) = asked.part.unwrap_or((1, asked.length.unwrap_or(12)));
        // A month is the calendar's, where a quarter is the report's own.
        let placed = if first == last { own.year.zip(own.end.map(|end| end.0)) } else { self.place(own) };
        let (year, months) = match (placed, own.part, own.length) {
            (Some((year, _)), Some(part), _) => (year, part),
            (Some((year, month)), None, Some(length)) => (year, (month - length + 1, month)),
            (Some((year, month)), None, None) => {
                let is_within = (first..=last).contains(&month);
                let is_in_year = Some(year) == asked.year || (own.year == asked.year && month < 12 && first == 1);
                return (is_in_year && is_within).then_some(month == last);
            }
            (None, part, length) => (own.year?, part.unwrap_or((1, length.unwrap_or(12)))),
        };
        (Some(year) == asked.year && months == (first, last)).then_some(true)
    }
}

pub fn commonest<T: Hash + Ord>(all: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = HashMap::<T, usize>::new();
    all.for_each(|it| *counts.entry(it).or_default() += 1);
    counts.into_iter().map(|(it, count)| (count, it)).max().map(|(_, it)| it)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn heading(text: &str) -> Stated {
        Stated::in_heading(&mentions(text)).unwrap()
    }

    #[test]
    fn a_column_is_of_the_period_that_its_report_calls_it() {
        let columns = ["52 Weeks Ended February 3, 2024", "13 Weeks Ended February 3, 2024"].map(heading);
        for (text, year) in [("Results of fiscal 2023", 2023), ("Results of fiscal 2024", 2024)] {
            let calendar = FiscalCalendar::of(&columns, [text].into_iter());
            let fits = |question: String| columns.map(|it| calendar.fit(it, asked(&question)[0].period).is_some());
            assert_eq!(fits(format!("sales in fiscal {year}")), [true, false]);
            assert_eq!(fits(format!("sales in Q4 FY{}", year % 100)), [false, true]);
            assert_eq!(fits(format!("sales in the third quarter of {year}")), [false, false]);
            assert_eq!(fits(format!("sales in {}", year - 1)), [false, false]);
        }
    }

    #[test]
    fn part_of_a_year_is_not_the_year() {
        let columns = ["Six months ended June 30, 2024", "2024年第二季度", "30 June 2024", "2024"].map(heading);
        let calendar = FiscalCalendar::of(&columns, [].into_iter());
        let fits = |question| columns.map(|it| calendar.fit(it, asked(question)[0].period));
        assert_eq!(fits("in 2024"), [None, None, Some(false), Some(true)]);
        assert_eq!(fits("in the first half of 2024"), [Some(true), None, Some(true), None]);
        assert_eq!(fits("at 31 December 2024"), [None, None, None, Some(true)]);
    }

    #[test]
    fn a_question_may_name_several() {
        let named =
            |question: &'static str| asked(question).into_iter().map(|it| &question[it.range]).collect::<Vec<_>>();
        assert_eq!(
            named("Debt at the end of fiscal 2021 versus year-end 2022?"),
            ["end of fiscal 2021", "year-end 2022"]
        );
        assert_eq!(named("Sales in Q1 and Q2 2023"), ["Q1", "Q2 2023"]);
        assert_eq!(named("How much may I claim for 12 weeks?"), [""; 0]);
    }

    #[test]
    fn a_range_of_years_names_those_between() {
        for (question, each) in [
            ("Sales from 2020 to 2023?", Some("Sales from 2020 and 2021 and 2022 and 2023?")),
            ("Sales 2020–2022", Some("Sales 2020 and 2021 and 2022")),
            ("2020年至2022年的收入", Some("2020年和2021年和2022年的收入")),
            ("Sales from 2021 to 2022", None),
            ("Sales in 2020 and 2022", None),
            ("Sales from March 2020 to May 2022", None),
        ] {
            assert_eq!(with_each_year(question).as_deref(), each);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_period_fits_itself(text in "(20[0-9]{2}|[0-9]{1,2}|[-, 年月日]|may |q[1-4] |fy|weeks |ended |and ){1,9}") {
            let calendar = FiscalCalendar { last_month: 12, lags: false };
            for Mention { range, period } in asked(&text) {
                prop_assert!(text.get(range).is_some());
                prop_assert!(calendar.fit(period, period).is_some());
            }
        }
    }
}
