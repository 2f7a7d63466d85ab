//! Dates and times as a reply states them.

use jiff::ZonedDateTime;
use jiff::civil::Date;

use super::words::Message;
use crate::text::language::Language;

/// `Friday, 2027-03-05`, in an order that no reader can mistake.
pub fn say_date(date: Date, language: Language) -> String {
    language.say(Message::Date { date })
}

/// `Friday, 2027-03-05 at 09:00`, with seconds only where there are some.
pub fn say_instant(at: &ZonedDateTime, language: Language) -> String {
    let time = at.strftime(if at.second() == 0 { "%H:%M" } else { "%H:%M:%S" });
    let date = say_date(at.date(), language);
    language.say(Message::DateAndTime { date: &date, time: &time.to_string() })
}

/// `Asia/Shanghai`, or `UTC+08:00` for a zone with no name.
pub fn say_zone(at: &ZonedDateTime) -> String {
    at.time_zone().iana_name().map_or_else(|| at.strftime("UTC%:z").to_string(), str::to_owned)
}
