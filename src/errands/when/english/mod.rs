//! The English phrases for days, times of day and distances in time.

mod clock;
mod day;
mod distance;
mod reading;

pub(super) use distance::duration;

use super::Scanner;
use super::phrase::Phrase;

/// Passes over a number or a word of the calendar, with the small words before it. Tells whether there was one.
pub(super) fn skip_unread_part(s: &mut Scanner) -> bool {
    let stray = |s: &mut Scanner| {
        while s.eat("the|of|at|on|in|before|after|next|,|-|:|.|/") {}
        s.skip_spaces();
        s.peek().filter(char::is_ascii)?;
        let number = s.ordinal().or_else(|| s.integer());
        number.map(drop).or_else(|| day::name(s)).or_else(|| s.expect("day|days|week|weeks|month|year|am|pm"))
    };
    s.attempt(stray).is_some()
}

/// Reads one phrase. `continues` tells that another stands just before it.
pub(super) fn phrase(s: &mut Scanner, continues: bool) -> Option<Phrase> {
    s.attempt(clock::timestamp)
        .or_else(|| s.attempt(distance::recurrence))
        .or_else(|| s.attempt(clock::relative_to_hour))
        .or_else(|| s.attempt(distance::distance))
        .or_else(|| day::day(s))
        .or_else(|| s.attempt(|s| clock::clock(s, continues)))
        .or_else(|| s.attempt(clock::part_of_day))
        .or_else(|| s.attempt(|s| clock::zone(s).filter(|_| continues)))
}
