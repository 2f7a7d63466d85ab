//! What was said about a time, field by field. Each phrase fills a few fields, and they combine.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::Doubt;

/// A time as it was spoken, perhaps incomplete.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct When {
    pub(super) day: Day,
    pub(super) clock: Option<Clock>,
    pub(super) part: Option<Part>,
    /// Counted from now, or from the day if one is named: "in two hours", "a week from Friday".
    pub(super) shift: Option<Shift>,
    /// Counted from the time that the rest gives: "ten minutes before".
    pub(super) margin: Option<Shift>,
    pub(super) zone: Option<String>,
    /// Which of the two times is meant when the clocks go back.
    pub(super) second_pass: Option<bool>,
    pub(super) doubt: Option<Doubt>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Day {
    pub days_ahead: Option<i8>,
    pub year: Option<Count>,
    pub month: Option<Count>,
    /// [`LAST`] is the month's last day.
    pub of_month: Option<i8>,
    pub weeks_ahead: Option<i8>,
    /// Monday is 1.
    pub weekday: Option<i8>,
    /// Which such weekday of the month, or [`LAST`].
    pub nth: Option<i8>,
    /// How many days a stretch such as a weekend lasts.
    pub length: Option<u8>,
    /// A day that cannot be placed, such as a lunar date or 3/4.
    pub unplaced: bool,
}

pub(super) const LAST: i8 = -1;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Count {
    Exactly(i16),
    Ahead(i8),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Clock {
    /// 24 is the midnight that ends the day.
    pub hour: i8,
    pub minute: i8,
    pub second: i8,
    /// Whether the hour is on the 24-hour clock, so that no part of the day is needed.
    pub settled: bool,
    /// Said with "am", which no part of the day can overrule.
    #[serde(default)]
    pub is_before_noon: bool,
    /// The 15 of "quarter to six", whose hour is still six.
    #[serde(default)]
    pub minutes_short: i8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Part {
    Morning,
    /// 上午, whose twelve o'clock is noon.
    Forenoon,
    Midday,
    Afternoon,
    /// From dusk on, into the small hours of the next day.
    Night,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Shift {
    pub months: i64,
    pub days: i64,
    pub seconds: i64,
}

impl Clock {
    pub fn new(hour: i8, minute: i8) -> Self {
        Self { hour, minute, settled: hour == 0 || hour > 12, ..Self::NOON }
    }

    pub const NOON: Self =
        Self { hour: 12, minute: 0, second: 0, settled: true, is_before_noon: false, minutes_short: 0 };
    pub const MIDNIGHT: Self = Self { hour: 24, ..Self::NOON };
    pub const END_OF_DAY: Self = Self { hour: 23, minute: 59, second: 59, ..Self::NOON };

    pub fn shortfall(self) -> SignedDuration {
        SignedDuration::from_mins(self.minutes_short.into())
    }
}

impl Shift {
    pub const fn seconds(seconds: i64) -> Self {
        Self { months: 0, days: 0, seconds }
    }

    pub const fn days(days: i64) -> Self {
        Self { months: 0, days, seconds: 0 }
    }

    pub const fn months(months: i64) -> Self {
        Self { months, days: 0, seconds: 0 }
    }

    /// This much more of a unit. A fraction of a month falls to days, and of a day to seconds.
    pub fn plus(self, amount: f64, unit: Self) -> Self {
        let months = amount * unit.months as f64;
        let days = amount * unit.days as f64 + (months.fract() * 30.0).round();
        let seconds = amount * unit.seconds as f64 + days.fract() * 86_400.0;
        Self {
            months: self.months.saturating_add(months as i64),
            days: self.days.saturating_add(days as i64),
            seconds: self.seconds.saturating_add(seconds.round() as i64),
        }
    }

    pub fn negated(self) -> Self {
        Self { months: -self.months, days: -self.days, seconds: -self.seconds }
    }
}

impl From<Day> for When {
    fn from(day: Day) -> Self {
        Self { day, ..Self::default() }
    }
}

impl From<Clock> for When {
    fn from(clock: Clock) -> Self {
        Self { clock: Some(clock), ..Self::default() }
    }
}

impl From<Part> for When {
    fn from(part: Part) -> Self {
        Self { part: Some(part), ..Self::default() }
    }
}

impl From<Doubt> for When {
    fn from(doubt: Doubt) -> Self {
        Self { doubt: Some(doubt), ..Self::default() }
    }
}

impl When {
    pub(super) fn shifted(shift: Shift) -> Self {
        Self { shift: Some(shift), ..Self::default() }
    }

    pub(super) fn with_margin(margin: Shift) -> Self {
        Self { margin: Some(margin), ..Self::default() }
    }

    /// Whether it names a day, or a distance from today.
    pub fn has_day(&self) -> bool {
        self.day != Day::default() || self.shift.is_some()
    }

    /// Whether it names a time of day, or a distance from now in hours or less.
    pub fn has_time(&self) -> bool {
        self.clock.is_some() || self.is_countdown()
    }

    /// Whether its parts contradict each other, as two dates do.
    pub fn is_ambiguous(&self) -> bool {
        self.doubt == Some(Doubt::Several)
    }

    pub fn is_countdown(&self) -> bool {
        self.shift.is_some_and(|shift| shift.seconds != 0)
    }

    /// Adds another phrase of the same sentence. A field said in two ways raises a doubt.
    pub(super) fn absorb(&mut self, other: Self) {
        let (day, said) = (&mut self.day, other.day);
        let agreements = [
            agree(&mut day.days_ahead, said.days_ahead),
            agree(&mut day.year, said.year),
            agree(&mut day.month, said.month),
            agree(&mut day.of_month, said.of_month),
            agree(&mut day.weeks_ahead, said.weeks_ahead),
            agree(&mut day.weekday, said.weekday),
            agree(&mut day.nth, said.nth),
            agree(&mut day.length, said.length),
            agree(&mut self.clock, other.clock),
            agree(&mut self.shift, other.shift),
            agree(&mut self.margin, other.margin),
            agree(&mut self.zone, other.zone),
        ];
        day.unplaced |= said.unplaced;
        self.part = self.part.or(other.part);
        self.doubt = self.doubt.or(other.doubt);
        if agreements.contains(&false) {
            self.doubt.get_or_insert(Doubt::Several);
        }
    }

    /// This time as corrected or completed by the user's reply to a question about it.
    pub fn amended(self, reply: Self) -> Self {
        if reply.is_countdown() {
            return reply;
        } else if reply == Self::default() {
            return self;
        }
        let narrows_week = reply.day == Day { weekday: reply.day.weekday, ..Day::default() }
            && self.day.weekday.is_none_or(|_| self.day.length.is_some());
        let narrows_month =
            reply.day == Day { of_month: reply.day.of_month, ..Day::default() } && self.day.of_month.is_none();
        let (day, shift) = match reply.has_day() {
            false => (self.day, self.shift.filter(|shift| shift.seconds == 0)),
            true if narrows_week => (Day { weeks_ahead: self.day.weeks_ahead, ..reply.day }, reply.shift),
            true if narrows_month => (Day { year: self.day.year, month: self.day.month, ..reply.day }, reply.shift),
            true => (reply.day, reply.shift),
        };
        Self {
            day,
            shift,
            clock: reply.clock.or(self.clock),
            part: reply.part.or(self.part.filter(|_| reply.clock.is_none_or(|c| !c.settled))),
            margin: reply.margin.or(self.margin),
            zone: reply.zone.or(self.zone),
            ..reply
        }
    }
}

fn agree<T: PartialEq>(field: &mut Option<T>, said: Option<T>) -> bool {
    match (&*field, said) {
        (Some(known), Some(said)) => *known == said,
        (None, said) => {
            *field = said;
            true
        }
        (Some(_), None) => true,
    }
}
