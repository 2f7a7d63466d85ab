//! Times of day: "3pm", "15:30", "quarter to six", "noon", "in the evening", "UTC".

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::reading::{AFTER_HOUR, END_OF_DAY, HALVES, NAMED, O_CLOCK, reading};
use crate::errands::when::phrase::{Certainty, Phrase};
use crate::errands::when::said::{Clock, Count, Day, Part};
use crate::errands::when::{Doubt, Scanner, When, places};

const PARTS: &[(&str, Part)] =
    &[("morning|forenoon", Part::Morning), ("afternoon", Part::Afternoon), ("evening|night|nite", Part::Night)];
const BEFORE_PART: &str = "tonight|this morning|this afternoon|this evening|in the morning|\
    in the afternoon|in the evening|at night|tomorrow morning|tomorrow afternoon|\
    tomorrow evening|tomorrow night";

/// RFC 3339, with its offset.
pub fn timestamp(s: &mut Scanner) -> Option<Phrase> {
    s.skip_spaces();
    let text = s.take_while(|c| c.is_ascii_digit() || "-+:.tz".contains(c));
    let at = TimeZone::UTC.to_datetime(text.trim_end_matches('.').parse::<Timestamp>().ok()?);
    let day = Day {
        year: Some(Count::Exactly(at.year())),
        month: Some(Count::Exactly(at.month().into())),
        of_month: Some(at.day()),
        ..Day::default()
    };
    let clock = Clock { hour: at.hour(), minute: at.minute(), second: at.second(), ..Clock::NOON };
    Some((When { day, zone: Some("UTC".to_owned()), ..clock.into() }, Certainty::High))
}

/// "Half past three", "ten to six", "20 minutes after 8".
pub fn relative_to_hour(s: &mut Scanner) -> Option<Phrase> {
    let fraction = s.pick(&[("half", 30), ("quarter|a quarter", 15), ("three quarters", 45)]);
    let minutes = fraction.or_else(|| s.between(1, 59))?;
    let is_minutes = s.eat("minutes|minute|mins|min") || fraction.is_some();
    let before = s.pick(&[("past|after", false), ("to|till|til|before", true)]);
    // "Half seven" is British for half past.
    let before = before.or((fraction == Some(30)).then_some(false))?;
    // "3 to 5" is a range.
    if before && !is_minutes && ![5, 10, 20, 25].contains(&minutes) {
        return None;
    }
    let mut clock = s.pick(NAMED).or_else(|| s.between(1, 24).map(|hour| Clock::new(hour, 0)))?;
    if s.sees(":") {
        return None;
    }
    s.eat(O_CLOCK);
    let half = s.pick(HALVES);
    if before {
        clock.minutes_short = minutes;
    } else {
        clock.minute = minutes;
    }
    let certainty = if is_minutes || half.is_some() || s.follows("noon") { Certainty::High } else { Certainty::Low };
    Some((with_half(clock, half), certainty))
}

pub fn clock(s: &mut Scanner, continues: bool) -> Option<Phrase> {
    if let Some(clock) = s.pick(NAMED) {
        return Some((clock.into(), Certainty::High));
    }
    if s.eat(END_OF_DAY) {
        return Some((Clock::END_OF_DAY.into(), Certainty::High));
    }
    if s.eat("end of|the end of") {
        let mut rest = *s;
        let (when, _) = super::day::day(&mut rest)?;
        let one_day = when.day.days_ahead.or(when.day.weekday).or(when.day.of_month).is_some();
        return one_day.then(|| (Clock::END_OF_DAY.into(), Certainty::High));
    }
    let start = *s;
    let (clock, punctuated) = reading(s)?;
    if s.attempt(range_end).is_some() {
        return Some((Doubt::Several.into(), Certainty::High));
    }
    let named = s.eat(O_CLOCK);
    // "9a" and "5p" count only with no space, or "at 9 a friend calls" would.
    let half = s.pick(HALVES).or_else(|| {
        s.attempt(|s| s.peek().filter(|c| !c.is_whitespace()).and_then(|_| s.pick(&[("a", 0), ("p", 12)])))
    });
    let when = with_half(clock, half);
    if punctuated || named || half.is_some() {
        return Some((when, Certainty::High));
    }
    if clock.hour > 24 || clock.minute > 59 || s.peek().is_some_and(|c| "%/$".contains(c)) {
        return None;
    }
    let ends = s.closes_clause() || s.sees(AFTER_HOUR) || super::day::day(&mut { *s }).is_some();
    let is_chinese =
        { *s }.take_while(|c| c.is_whitespace() || c.is_alphabetic()).trim_start().starts_with(|c: char| !c.is_ascii());
    let stands_free = start.opens_clause() || start.follows("me|for|about");
    let certainty = if is_chinese {
        None
    } else if start.follows("at|@|at about") {
        Some(if ends || s.sees(BEFORE_PART) { Certainty::High } else { Certainty::Medium })
    } else if (continues || start.follows("by|around|reminder for|alarm for")) && ends
        || stands_free && {
            let mut s = *s;
            s.eat(",");
            s.sees(BEFORE_PART)
        }
    {
        Some(Certainty::High)
    } else {
        None
    };
    Some((when, certainty?))
}

/// The rest of "3-5pm" or "3 or 4 o'clock".
fn range_end(s: &mut Scanner) -> Option<()> {
    s.expect("-|–|~|to|or|and")?;
    reading(s)?;
    s.pick(HALVES).map(|_| ()).or_else(|| s.expect(O_CLOCK))
}

fn with_half(clock: Clock, half: Option<i8>) -> When {
    match half {
        None => clock.into(),
        Some(0) if clock.hour > 12 => Doubt::Impossible.into(),
        Some(_) if clock.hour > 12 => clock.into(),
        Some(half) => Clock { hour: clock.hour % 12 + half, settled: true, is_before_noon: half == 0, ..clock }.into(),
    }
}

pub fn part_of_day(s: &mut Scanner) -> Option<Phrase> {
    let on = |days_ahead, part| When { part: Some(part), ..Day { days_ahead, ..Day::default() }.into() };
    s.eat("early|late|later");
    if s.eat("tonight|tonite") {
        return Some((on(Some(0), Part::Night), Certainty::High));
    }
    let days_ahead = s.pick(&[("this", 0), ("last", -1), ("next|the next", 1)]);
    let introduced = days_ahead.is_some() || s.eat("in the|in") || s.follows("at");
    s.eat("the");
    s.eat("early|late");
    let when = on(days_ahead, s.pick(PARTS)?);
    let closes = s.closes_clause() || s.sees(AFTER_HOUR) || days_ahead.is_some();
    Some((when, if introduced && closes { Certainty::High } else { Certainty::Low }))
}

/// "UTC+8", "EST", "London time".
pub fn zone(s: &mut Scanner) -> Option<Phrase> {
    let name = places::zone_at(s).or_else(|| {
        let place = places::at(s)?;
        s.expect("time")?;
        Some(place.zone.to_owned())
    })?;
    s.eat("time");
    s.eat(")");
    Some((When { zone: Some(name), ..When::default() }, Certainty::Low))
}
