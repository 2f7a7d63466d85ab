//! From the words for a day to a date.

use jiff::Span;
use jiff::civil::{Date, Weekday};

use super::said::{Count, Day, LAST, Shift};
use super::{Doubt, When};

/// Long enough to reach the next 29 February.
const MONTHS_SEARCHED: i64 = 8 * 12;

/// One day, or a stretch such as a weekend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Days {
    pub first: Date,
    pub count: u8,
}

impl Days {
    pub fn contains(self, date: Date) -> bool {
        (0..i32::from(self.count)).contains(&(date - self.first).get_days())
    }
}

impl When {
    /// The day or days meant. `None` if no day is named, or it cannot be placed.
    pub fn days(&self, today: Date) -> Option<Days> {
        if !self.has_day() {
            return None;
        }
        let mut day = self.day;
        let length = day.length.take();
        let whole_week = day.weeks_ahead.is_some() && day.weekday.is_none();
        if whole_week {
            day.weekday = Some(1);
        }
        // On a Sunday, the weekend is the one under way.
        if length.is_some() && day.weekday.is_some() {
            day.weeks_ahead.get_or_insert(0);
        }
        let first = shifted(day.date(today).ok()?, self.shift).ok()?;
        let count = length.unwrap_or(if whole_week { 7 } else { 1 });
        let gone = u8::try_from((today - first).get_days()).ok().filter(|gone| *gone < count);
        Some(gone.map_or(Days { first, count }, |gone| Days { first: today, count: count - gone }))
    }
}

impl Day {
    /// The one date meant. Where the words fit many, it is the first from today on.
    pub(super) fn date(self, today: Date) -> Result<Date, Doubt> {
        if self.unplaced || self.length.is_some() {
            return Err(Doubt::NoDay);
        }
        let weekday = self.weekday.map(Weekday::from_monday_one_offset).transpose();
        let weekday = weekday.map_err(|_| Doubt::Impossible)?;
        let relative = self.days_ahead.map(|ahead| add_days(today, ahead.into())).transpose()?;
        let date = if self.of_month.is_some() || self.nth.is_some() {
            self.in_month(today, weekday)?
        } else if self.month.is_some() || self.year.is_some() {
            return Err(Doubt::NoDay);
        } else if let Some(date) = relative {
            date
        } else {
            match (weekday, self.weeks_ahead) {
                (Some(weekday), Some(weeks)) => {
                    let within = weekday.to_monday_one_offset() - today.weekday().to_monday_one_offset();
                    add_days(today, i64::from(weeks) * 7 + i64::from(within))?
                }
                (Some(weekday), None) => add_days(today, today.weekday().until(weekday).into())?,
                (None, Some(_)) => return Err(Doubt::NoDay),
                (None, None) => today,
            }
        };
        let agrees = weekday.is_none_or(|said| said == date.weekday()) && relative.is_none_or(|said| said == date);
        agrees.then_some(date).ok_or(Doubt::Several)
    }

    fn in_month(self, today: Date, weekday: Option<Weekday>) -> Result<Date, Doubt> {
        let year = self.year.map(|year| match year {
            Count::Exactly(year) => year,
            Count::Ahead(years) => today.year() + i16::from(years),
        });
        let day_in = |month: Date| match (self.nth.zip(weekday), self.of_month) {
            (Some((nth, weekday)), _) => month.nth_weekday_of_month(nth, weekday).ok(),
            (None, Some(LAST)) => Some(month.last_of_month()),
            (None, day) => month.with().day(day?).build().ok(),
        };
        let month_ahead = |months: i64| shifted(today.first_of_month(), Some(Shift::months(months))).ok();
        let date = match (year, self.month) {
            (_, Some(Count::Ahead(months))) => month_ahead(months.into()).and_then(day_in),
            (Some(year), Some(Count::Exactly(month))) => {
                i8::try_from(month).ok().and_then(|month| Date::new(year, month, 1).ok()).and_then(day_in)
            }
            (Some(_), None) => return Err(Doubt::NoDay),
            (None, month) => (0..=MONTHS_SEARCHED)
                .filter_map(month_ahead)
                .filter(|first| month.is_none_or(|m| m == Count::Exactly(first.month().into())))
                .filter_map(day_in)
                .find(|date| *date >= today),
        };
        date.ok_or(Doubt::Impossible)
    }
}

pub(super) fn add_days(date: Date, days: i64) -> Result<Date, Doubt> {
    shifted(date, Some(Shift::days(days)))
}

/// Moves a date by the months and days of a shift.
pub(super) fn shifted(date: Date, shift: Option<Shift>) -> Result<Date, Doubt> {
    let Shift { months, days, .. } = shift.unwrap_or_default();
    let span = Span::new().try_months(months).and_then(|span| span.try_days(days));
    span.and_then(|span| date.checked_add(span)).map_err(|_| Doubt::Impossible)
}
