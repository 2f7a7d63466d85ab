//! Distances in time: "in ten minutes", "a week from Friday", "an hour before", "every day".

use crate::errands::when::phrase::{Certainty, Phrase};
use crate::errands::when::said::Shift;
use crate::errands::when::{Doubt, Scanner, When};

const UNITS: &[(&str, Shift)] = &[
    ("seconds|second|secs|sec|s", Shift::seconds(1)),
    ("minutes|minute|mins|min|m", Shift::seconds(60)),
    ("hours|hour|hrs|hr|h", Shift::seconds(3600)),
    ("days|day|d", Shift::days(1)),
    ("weeks|week|wks|wk", Shift::days(7)),
    ("fortnight|fortnights", Shift::days(14)),
    ("months|month", Shift::months(1)),
    ("years|year|yrs|yr", Shift::months(12)),
];
const AMOUNTS: &[(&str, f64)] = &[
    ("a|an|another", 1.0),
    ("a couple of|a couple|couple of", 2.0),
    ("half a|half an|a half|half", 0.5),
    ("a quarter of an|quarter of an|a quarter|quarter", 0.25),
    ("three quarters of an", 0.75),
];
const VAGUE: &str = "in a while|in a bit|in a moment|in a little while|in a few minutes|\
    in a few hours|in several minutes|in several hours";

pub fn distance(s: &mut Scanner) -> Option<Phrase> {
    if s.eat(VAGUE) {
        return Some((Doubt::NoTime.into(), Certainty::Medium));
    }
    let is_timer = s.follows("timer for|alarm for|reminder for");
    let ahead = s.eat("in|after|within|in the next") || is_timer;
    s.eat("about|around|exactly|roughly|another");
    let shift = duration(s)?;
    s.eat("'|'s");
    let when = if s.eat("from now|later|hence|time|after now") {
        When::shifted(shift)
    } else if s.eat("ago") {
        When::shifted(shift.negated())
    } else if ahead {
        When::shifted(shift)
    } else if s.eat("before|ahead of|prior to|earlier|early|in advance|ahead|beforehand") {
        counted_from_rest(shift.negated(), *s)
    } else {
        s.expect("after|from")?;
        counted_from_rest(shift, *s)
    };
    Some((when, Certainty::High))
}

/// Whole days before or after a named day give another day; the rest moves a time.
fn counted_from_rest(shift: Shift, mut rest: Scanner) -> When {
    if shift.seconds == 0 && super::day::day(&mut rest).is_some() {
        When::shifted(shift)
    } else {
        When::with_margin(shift)
    }
}

/// "An hour and a half", "1h 30m", "2.5 days".
pub fn duration(s: &mut Scanner) -> Option<Shift> {
    let mut total = s.attempt(|s| term(s, Shift::default()))?;
    while let Some(longer) = s.attempt(|s| {
        s.eat(",");
        s.eat("and");
        // "Twenty minutes past six" and "1820 hours" are times of day.
        let is_clock = super::clock::relative_to_hour(&mut { *s }).is_some() || matches!({ *s }.digits(), Some((_, 4)));
        if is_clock { None } else { term(s, total) }
    }) {
        total = longer;
    }
    Some(total)
}

fn term(s: &mut Scanner, total: Shift) -> Option<Shift> {
    let mut amount = s.attempt(|s| s.pick(AMOUNTS).filter(|_| { *s }.pick(UNITS).is_some() || s.sees("and")));
    amount = amount.or_else(|| s.decimal());
    let half = |s: &mut Scanner| if s.eat("and a half") { 0.5 } else { 0.0 };
    let amount = amount? + half(s);
    s.eat("more|-");
    let unit = s.pick(UNITS)?;
    let total = total.plus(amount, unit);
    // "An hour and a half" halves the hour; "a day and a half hour" has a unit of its own.
    let extra = s.attempt(|s| Some(half(s)).filter(|_| { *s }.pick(UNITS).is_none()));
    Some(total.plus(extra.unwrap_or(0.0), unit))
}

pub fn recurrence(s: &mut Scanner) -> Option<Phrase> {
    if s.eat("daily|weekly|monthly|hourly|yearly|nightly") {
        let modifies_noun = !s.closes_clause() && !s.sees("at|to|on|reminder|alarm");
        return (!modifies_noun).then(|| (Doubt::Recurring.into(), Certainty::High));
    }
    let plural = "everyday|weekdays|weekends|mondays|tuesdays|wednesdays|thursdays|fridays|\
        saturdays|sundays";
    let recurs = s.eat(plural)
        || s.eat("every|each|every other")
            && (s.eat("weekday|weekend")
                || s.pick(UNITS).is_some()
                || duration(s).is_some()
                || s.sees("morning|afternoon|evening|night")
                || super::day::names_weekday(*s));
    recurs.then(|| (Doubt::Recurring.into(), Certainty::High))
}
