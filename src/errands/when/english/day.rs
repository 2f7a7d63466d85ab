//! Days: "tomorrow", "next Friday", "March 5th", "2027-03-05", "the last Monday of May".

use crate::errands::when::Scanner;
use crate::errands::when::phrase::{Certainty, Phrase};
use crate::errands::when::said::{Count, Day, LAST};

const RELATIVE: &[(&str, i8)] = &[
    ("today|later today|this day", 0),
    ("tomorrow|tommorow|tomorow|tommorrow|tmrw|tmr|the next day|next day|the following day", 1),
    ("day after tomorrow|the day after tomorrow|the day after", 2),
    ("yesterday", -1),
    ("day before yesterday|the day before yesterday", -2),
];
const WEEKDAYS: &[(&str, i8)] = &[
    ("monday|mon", 1),
    ("tuesday|tues|tue", 2),
    ("wednesday|weds|wed", 3),
    ("thursday|thurs|thur|thu", 4),
    ("friday|fri", 5),
    ("saturday|sat", 6),
    ("sunday|sun", 7),
];
const AHEAD: &[(&str, i8)] = &[
    ("this|the current|current", 0),
    ("next|the next|following|the following|coming|the coming|this coming|upcoming|the upcoming", 1),
    ("last|the last|previous|the previous|past|this past", -1),
];
const COMING: &str = "this|coming|this coming|the coming|upcoming|this upcoming|the upcoming";
const HOLIDAYS: &[(&str, Option<(i16, i8)>)] = &[
    ("new year's day|new years day|new year's|new year", Some((1, 1))),
    ("valentine's day|valentines day", Some((2, 14))),
    ("halloween", Some((10, 31))),
    ("christmas eve|xmas eve", Some((12, 24))),
    ("christmas|christmas day|xmas", Some((12, 25))),
    ("boxing day", Some((12, 26))),
    ("new year's eve|new years eve", Some((12, 31))),
    // These move from year to year or differ by country.
    (
        "easter|easter sunday|easter monday|good friday|black friday|thanksgiving|labor day|\
         labour day|memorial day|independence day|mother's day|father's day|chinese new year|\
         my birthday|payday|business day|next business day|the next business day|\
         next working day|the next working day",
        None,
    ),
];
/// A number before one of these is an hour or an amount, and no part of a date.
const NOT_A_DATE: &str = ":|am|pm|a.m|p.m|o'clock|oclock|%|minutes|hours|days";

type Rule = fn(&mut Scanner) -> Option<(Day, Certainty)>;
const RULES: &[Rule] = &[stretch, relative, holiday, nth_weekday, weekday, month_first, day_first, numeric, period];

pub fn day(s: &mut Scanner) -> Option<Phrase> {
    let after_on = s.follows("on|by");
    let (day, certainty) = RULES.iter().find_map(|rule| s.attempt(rule))?;
    Some((day.into(), if after_on { Certainty::High } else { certainty }))
}

pub fn names_weekday(mut s: Scanner) -> bool {
    s.pick(WEEKDAYS).is_some()
}

/// The name of a month or a weekday.
pub fn name(s: &mut Scanner) -> Option<()> {
    month_name(s).map(drop).or_else(|| s.pick(WEEKDAYS).map(drop))
}

fn month_name(s: &mut Scanner) -> Option<i16> {
    crate::text::period::month(s).map(i16::from)
}

fn relative(s: &mut Scanner) -> Option<(Day, Certainty)> {
    s.eat("early|late");
    Some((Day { days_ahead: Some(s.pick(RELATIVE)?), ..Day::default() }, Certainty::High))
}

/// "The next five days".
fn stretch(s: &mut Scanner) -> Option<(Day, Certainty)> {
    let length = s.pick(&[("today and tomorrow", 2)]).or_else(|| {
        s.eat("in|over");
        s.expect("next|the next|the coming|coming")?;
        let length = s.between(1, 99).or_else(|| s.pick(&[("few", 3), ("couple of|couple", 2)]));
        s.eat("days").then(|| length.unwrap_or(3))
    })?;
    let day = Day { days_ahead: Some(0), length: Some(length.unsigned_abs()), ..Day::default() };
    Some((day, Certainty::High))
}

fn holiday(s: &mut Scanner) -> Option<(Day, Certainty)> {
    let day = match s.pick(HOLIDAYS)? {
        Some((month, day)) => date(None, month, day),
        None => Day { unplaced: true, ..Day::default() },
    };
    Some((day, Certainty::Medium))
}

/// "The first Monday of", "the last day of": the month follows as a phrase of its own.
fn nth_weekday(s: &mut Scanner) -> Option<(Day, Certainty)> {
    s.eat("the");
    let nth = s.pick(&[("last", LAST)]).or_else(|| i8::try_from(s.ordinal()?).ok())?;
    let day = match s.pick(WEEKDAYS) {
        Some(weekday) => Day { nth: Some(nth), weekday: Some(weekday), ..Day::default() },
        None => s.expect("day").map(|()| Day { of_month: Some(nth), ..Day::default() })?,
    };
    s.expect("of|in")?;
    let month = month_phrase(s)?;
    Some((Day { month, year: year(s), ..day }, Certainty::High))
}

/// "March", "next month", or "the month", which leaves it open.
fn month_phrase(s: &mut Scanner) -> Option<Option<Count>> {
    let named = month_name(s).map(Count::Exactly);
    let counted = |s: &mut Scanner| s.pick(AHEAD).filter(|_| s.eat("month")).map(Count::Ahead);
    named.or_else(|| s.attempt(counted)).map(Some).or_else(|| s.eat("the month|month").then_some(None))
}

fn weekday(s: &mut Scanner) -> Option<(Day, Certainty)> {
    let coming = s.eat(COMING);
    let mut weeks_ahead = if coming { None } else { s.pick(AHEAD) };
    let is_also_a_word = s.sees("sat|sun|wed|mon") && !coming && weeks_ahead.is_none();
    let weekday = Some(s.pick(WEEKDAYS)?);
    if s.eat("after next") {
        weeks_ahead = Some(2);
    }
    let certainty = if is_also_a_word { Certainty::Low } else { Certainty::High };
    Some((Day { weekday, weeks_ahead, ..Day::default() }, certainty))
}

/// "March 5", "Mar. the 5th, 2027".
fn month_first(s: &mut Scanner) -> Option<(Day, Certainty)> {
    let month = month_name(s)?;
    s.eat(".|-|/");
    s.eat("the");
    let day = s.ordinal().or_else(|| s.integer().filter(|day| *day < 100 && !s.sees(NOT_A_DATE)))?;
    Some((date(year(s), month, i8::try_from(day).ok()?), Certainty::High))
}

/// "5 March", "the fifth of March 2027", "the 5th".
fn day_first(s: &mut Scanner) -> Option<(Day, Certainty)> {
    s.eat("the");
    let ordinal = s.ordinal();
    let day = i8::try_from(ordinal.or_else(|| s.integer())?).ok()?;
    let month = s.attempt(|s| {
        s.eat("of|-|/|.");
        let month = month_phrase(s)?;
        // In "at 9 March 5", the 9 is an hour.
        let day_follows = { *s }.ordinal().is_some() || { *s }
            .attempt(|s| s.between(1, 31).filter(|_| !s.sees(NOT_A_DATE)))
            .is_some();
        (ordinal.is_some() || !day_follows).then_some(month)
    });
    let day = Day { of_month: Some(day), ..Day::default() };
    if let Some(month) = month {
        return Some((Day { month, year: year(s), ..day }, Certainty::High));
    }
    let ends = s.closes_clause()
        || s.sees("at|to|that|about|in|for|by|around|@|please|remind")
        || { *s }.digits().is_some()
        || super::reading::starts_time(*s);
    let on_the_number = s.sees("at") && day.of_month.is_some_and(|day| (13..=31).contains(&day));
    (ends && (ordinal.is_some() || on_the_number)).then_some((day, Certainty::Low))
}

/// "2027-03-05", "25/12", "12/25/2027". Where day and month could swap, the day is unplaced.
fn numeric(s: &mut Scanner) -> Option<(Day, Certainty)> {
    let (first, first_width) = s.digits()?;
    let mark = s.peek().filter(|c| "-/.".contains(*c))?;
    let next = |s: &mut Scanner| s.attempt(|s| (s.eat_char(mark) && s.peek()?.is_ascii_digit()).then(|| s.digits())?);
    let ((second, _), third) = (next(s)?, next(s));
    let small = |number: i64| i8::try_from(number).ok();
    let exactly = |year: i64| i16::try_from(year).ok().map(Count::Exactly);
    if first_width == 4 {
        let day = date(exactly(first), small(second)?.into(), small(third?.0)?);
        s.attempt(|s| (s.eat_char('t') && s.peek()?.is_ascii_digit()).then_some(()));
        return Some((day, Certainty::High));
    }
    let year = match third {
        Some((year, 4)) => exactly(year),
        Some((year, 2)) => exactly(2000 + year),
        None if mark == '/' => None,
        _ => return None,
    };
    let (first, second) = (small(first)?, small(second)?);
    let day = match (first, second) {
        (13..=31, 1..=12) => date(year, second.into(), first),
        (1..=12, 1..=31) if second > 12 || second == first => date(year, first.into(), second),
        (1..=12, 1..=12) => Day { unplaced: true, ..Day::default() },
        _ => return None,
    };
    Some((day, if year.is_some() { Certainty::High } else { Certainty::Low }))
}

/// "Next week", "this weekend", "the end of the month", "in March", "next year".
fn period(s: &mut Scanner) -> Option<(Day, Certainty)> {
    let mut day = Day::default();
    let edge = s.pick(&[("end of|the end of", LAST), ("start of|the start of|the beginning of", 1)]);
    if edge.is_some()
        && let Some(month) = s.attempt(month_phrase)
    {
        return Some((Day { month, of_month: edge, ..day }, Certainty::High));
    }
    if let Some(month) = s.attempt(|s| s.eat("in").then(|| month_name(s))?) {
        return Some((Day { month: Some(Count::Exactly(month)), year: year(s), ..day }, Certainty::High));
    }
    s.eat("early|late|later|over");
    let ahead = s.pick(AHEAD);
    let plain = ahead.is_none() && s.eat("the");
    let unit = s.pick(&[("weekend", 'e'), ("week", 'w'), ("month", 'm'), ("year", 'y')])?;
    let ahead = if s.eat("after next") { Some(2) } else { ahead };
    let ahead = ahead.or((plain && edge.is_some()).then_some(0));
    match unit {
        'e' => (day.weekday, day.length, day.weeks_ahead) = (Some(6), Some(2), ahead),
        'w' => day.weeks_ahead = Some(ahead?),
        'm' => day.month = Some(Count::Ahead(ahead?)),
        _ => day.year = Some(Count::Ahead(ahead?)),
    }
    Some((day, if ahead.is_some() || plain { Certainty::High } else { Certainty::Medium }))
}

fn year(s: &mut Scanner) -> Option<Count> {
    s.attempt(|s| {
        s.eat(",|-|/|of");
        let (year, _) = s.digits().filter(|(year, _)| (1970..2200).contains(year))?;
        i16::try_from(year).ok().map(Count::Exactly)
    })
}

fn date(year: Option<Count>, month: i16, day: i8) -> Day {
    Day { year, month: Some(Count::Exactly(month)), of_month: Some(day), ..Day::default() }
}
