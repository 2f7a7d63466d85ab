//! From a spoken time to an instant in the user's zone.

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{AmbiguousOffset, TimeZone};
use jiff::{SignedDuration, Span, ZonedDateTime};

use super::calendar::{add_days, shifted};
use super::said::{Clock, Day, Part, Shift};
use super::{Doubt, When, places};

/// With no am or pm, an hour before this one is taken for the afternoon.
const FIRST_MORNING_HOUR: i8 = 7;
/// "At night", an hour before this one is after midnight.
const FIRST_EVENING_HOUR: i8 = 5;

impl When {
    /// The future instant meant. `usual` stands in for a time of day that was not said.
    pub fn instant(&self, now: &ZonedDateTime, usual: Option<Time>) -> Result<ZonedDateTime, Doubt> {
        if let Some(doubt) = self.doubt {
            return Err(doubt);
        }
        if self.is_countdown() {
            if self.clock.is_some() || self.day.date(now.date())? != now.date() {
                return Err(Doubt::Several);
            }
            let at = moved(&moved(now, self.shift)?, self.margin)?;
            return (at > *now).then_some(at).ok_or(Doubt::Past);
        }
        let zone = match &self.zone {
            Some(name) => places::zone(name).ok_or(Doubt::Impossible)?,
            None => now.time_zone().clone(),
        };
        let dates = self.dates(zone.to_datetime(now.timestamp()).date())?;
        let clock = self.clock.or_else(|| self.implied_clock(usual)).ok_or(Doubt::NoTime)?;
        let hours = self.hours(clock)?;
        for date in dates {
            for hour in &hours {
                let time = Time::new(hour % 24, clock.minute, clock.second, 0);
                let local = add_days(date, (hour / 24).into())?.to_datetime(time.map_err(|_| Doubt::Impossible)?);
                let local = local.checked_sub(clock.shortfall()).map_err(|_| Doubt::Impossible)?;
                if let Some(at) = self.if_ahead(local, &zone, now)? {
                    return Ok(at.with_time_zone(now.time_zone().clone()));
                }
            }
        }
        Err(Doubt::Past)
    }

    /// The time of day alone, as for a usual reminder time.
    pub fn time_of_day(&self) -> Option<Time> {
        let clock = self.clock.or_else(|| self.implied_clock(None))?;
        let hour = *self.hours(clock).ok()?.first()?;
        Some(Time::new(hour % 24, clock.minute, 0, 0).ok()?.wrapping_sub(clock.shortfall()))
    }

    /// Whether a time of day fits what was said, on either half of the day unless one was named.
    pub fn allows(&self, time: Time) -> bool {
        let Some(clock) = self.clock else {
            return !self.is_countdown() && self.part.is_none_or(|part| part.holds(time));
        };
        let time = time.wrapping_add(clock.shortfall());
        let hour_fits = match self.part.is_some() || clock.settled {
            true => self.hours(clock).is_ok_and(|hours| hours.iter().any(|hour| hour % 24 == time.hour())),
            false => clock.hour % 12 == time.hour() % 12,
        };
        hour_fits && clock.minute == time.minute()
    }

    /// The dates that the words allow, nearest first.
    fn dates(&self, today: Date) -> Result<Vec<Date>, Doubt> {
        let date = shifted(self.day.date(today)?, self.shift)?;
        let only_weekday = self.day == Day { weekday: self.day.weekday, ..Day::default() };
        if !self.has_day() {
            // Yesterday's night may not be over.
            [-1, 0, 1].into_iter().map(|days| add_days(today, days)).collect()
        } else if date == today && self.day.days_ahead == Some(0) && self.part == Some(Part::Night) {
            Ok(vec![add_days(today, -1)?, today])
        } else if only_weekday && self.shift.is_none() {
            Ok(vec![date, add_days(date, 7)?])
        } else {
            Ok(vec![date])
        }
    }

    fn implied_clock(&self, usual: Option<Time>) -> Option<Clock> {
        if self.part == Some(Part::Midday) {
            return Some(Clock::NOON);
        }
        let usual = usual.filter(|time| self.margin.is_none() && self.allows(*time))?;
        Some(Clock { settled: true, ..Clock::new(usual.hour(), usual.minute()) })
    }

    /// The hours that the words allow, likeliest first. From 24 on they are in the next day.
    fn hours(&self, clock: Clock) -> Result<Vec<i8>, Doubt> {
        let hour = clock.hour;
        let names_other_day = self.has_day() && self.day.days_ahead != Some(0);
        Ok(match (self.part, clock.settled) {
            (None, true) if hour == 24 && names_other_day => return Err(Doubt::Midnight),
            (Some(Part::Night), _) if hour < FIRST_EVENING_HOUR => vec![hour + 24],
            (Some(Part::Morning | Part::Forenoon), true) if hour > 12 => return Err(Doubt::Several),
            (Some(Part::Afternoon | Part::Night), _) if clock.is_before_noon => return Err(Doubt::Several),
            (Some(Part::Afternoon | Part::Night), true) if hour < 12 => vec![hour + 12],
            (_, true) => vec![hour],
            (Some(Part::Forenoon), _) => vec![hour],
            (Some(Part::Morning), _) => vec![hour % 12],
            (Some(Part::Midday), _) if hour >= 10 => vec![hour],
            (Some(Part::Midday | Part::Afternoon), _) => vec![hour % 12 + 12],
            (Some(Part::Night), _) => vec![hour + 12],
            (None, _) if hour == 12 => vec![12],
            (None, _) if hour < FIRST_MORNING_HOUR => vec![hour + 12],
            (None, _) => vec![hour, hour + 12],
        })
    }

    fn if_ahead(&self, local: DateTime, zone: &TimeZone, now: &ZonedDateTime) -> Result<Option<ZonedDateTime>, Doubt> {
        let readings = zone.to_ambiguous_zoned_datetime(local);
        let ahead = |reading: Result<ZonedDateTime, jiff::Error>| {
            let at = moved(&reading.map_err(|_| Doubt::Impossible)?, self.margin)?;
            Ok(Some(at).filter(|at| at > now))
        };
        let (first, second) = (ahead(readings.clone().earlier())?, ahead(readings.clone().later())?);
        match (readings.offset(), self.second_pass) {
            (AmbiguousOffset::Gap { .. }, _) if first.is_some() => Err(Doubt::Skipped),
            (AmbiguousOffset::Gap { .. }, _) => Ok(None),
            (AmbiguousOffset::Fold { .. }, None) if first.is_some() => Err(Doubt::Twice),
            (_, Some(false)) => Ok(first),
            _ => Ok(second),
        }
    }
}

impl Part {
    fn holds(self, time: Time) -> bool {
        let hours = match self {
            Self::Morning | Self::Forenoon => 0..12,
            Self::Midday => 11..14,
            Self::Afternoon => 12..18,
            Self::Night => 18..24,
        };
        hours.contains(&time.hour())
    }
}

/// Days keep the time on the wall across a clock change; hours are elapsed time.
fn moved(from: &ZonedDateTime, shift: Option<Shift>) -> Result<ZonedDateTime, Doubt> {
    let Shift { months, days, seconds } = shift.unwrap_or_default();
    Span::new()
        .try_months(months)
        .and_then(|span| span.try_days(days))
        .and_then(|span| from.checked_add(span))
        .and_then(|at| at.checked_add(SignedDuration::from_secs(seconds)))
        .map_err(|_| Doubt::Impossible)
}
