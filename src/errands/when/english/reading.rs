//! What a clock reads, in digits or in words.

use crate::errands::when::Scanner;
use crate::errands::when::said::Clock;

pub const NAMED: &[(&str, Clock)] = &[
    ("noon|noonish|midday|mid day|12 noon|twelve noon|lunchtime|lunch time", Clock::NOON),
    ("midnight|mid night|12 midnight|twelve midnight", Clock::MIDNIGHT),
];
pub const HALVES: &[(&str, i8)] = &[("am|a.m|a.m.|a. m.|a m", 0), ("pm|p.m|p.m.|p. m.|p m", 12)];
pub const O_CLOCK: &str = "o'clock|oclock|o clock|o' clock";
/// What may come after a number that is an hour and not a count of things.
pub const AFTER_HOUR: &str = "to|that|about|and|or|on|in|at|for|please|remind|sharp|ish|if|so|then";
pub const END_OF_DAY: &str = "eod|end of day|end of the day|the end of the day|the end of day";

pub fn starts_time(mut s: Scanner) -> bool {
    let ends_time =
        |mut s: Scanner| s.closes_clause() || s.sees(O_CLOCK) || s.sees(AFTER_HOUR) || s.pick(HALVES).is_some();
    s.sees(END_OF_DAY)
        || s.pick(NAMED).is_some()
        || reading(&mut s).is_some_and(|(_, punctuated)| punctuated || ends_time(s))
}

/// An hour with any minutes, and whether its punctuation alone shows it to be a time.
pub fn reading(s: &mut Scanner) -> Option<(Clock, bool)> {
    let Some((number, width)) = s.digits() else { return spelled_reading(s) };
    if width == 3 || width == 4 {
        // "730pm" and "1530 hours" are times; "at 1500 Main Street" is not.
        let military = width == 4 && s.eat("hours|hrs|h");
        let (hour, minute) = (i8::try_from(number / 100).ok()?, i8::try_from(number % 100).ok()?);
        let clock = Clock { settled: width == 4, ..Clock::new(hour, minute) };
        let ends = s.closes_clause() || s.sees("to") || { *s }.pick(HALVES).is_some();
        return (military || ends).then_some((clock, false));
    }
    let mut clock = Clock::new(i8::try_from(number).ok().filter(|_| width <= 2)?, 0);
    clock.settled |= width == 2 && number < 10;
    let after = |s: &mut Scanner, mark: char| {
        s.attempt(|s| {
            let (value, width) = s.eat_char(mark).then(|| s.digits())??;
            i8::try_from(value).ok().filter(|_| width == 2)
        })
    };
    if let Some(minute) = after(s, ':') {
        clock.minute = minute;
        clock.second = after(s, ':').unwrap_or(0);
        return Some((clock, true));
    }
    let spaced = |s: &mut Scanner| {
        let minute = after(s, ' ')?;
        ({ *s }.pick(HALVES).is_some() || s.closes_clause() || s.sees("to")).then_some(minute)
    };
    let minute = after(s, '.').or_else(|| after(s, 'h')).or_else(|| s.attempt(spaced));
    clock.minute = minute.unwrap_or(0);
    let is_decimal = { *s }.attempt(|s| s.eat_char('.').then(|| s.peek())?).is_some_and(|c| c.is_ascii_digit());
    (!is_decimal).then_some((clock, false))
}

/// "Seven", "seven thirty", "nine oh five".
fn spelled_reading(s: &mut Scanner) -> Option<(Clock, bool)> {
    let hour = s.between(0, 24)?;
    let minute = s.attempt(|s| {
        s.eat_char('-');
        if s.eat("oh|o") { s.between(1, 9) } else { s.between(10, 59) }
    });
    Some((Clock::new(hour, minute.unwrap_or(0)), false))
}
