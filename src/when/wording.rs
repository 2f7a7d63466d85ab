//! Dates and times as a reply states them.

use jiff::ZonedDateTime;
use jiff::civil::Date;

use crate::language::Language;

const CHINESE_WEEKDAYS: [&str; 7] = ["一", "二", "三", "四", "五", "六", "日"];

/// `2027-03-05T09:00:00+08:00`
pub fn rfc3339(at: &ZonedDateTime) -> String {
    at.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

/// `Friday, 2027-03-05`, in an order that no reader can mistake.
pub fn say_date(date: Date, language: Language) -> String {
    let weekday = CHINESE_WEEKDAYS[usize::from(date.weekday().to_monday_zero_offset().unsigned_abs())];
    language.pick(date.strftime("%A, %Y-%m-%d").to_string(), format!("{date}（星期{weekday}）"))
}

/// `Friday, 2027-03-05 at 09:00`, with seconds only where there are some.
pub fn say_instant(at: &ZonedDateTime, language: Language) -> String {
    let time = at.strftime(if at.second() == 0 { "%H:%M" } else { "%H:%M:%S" });
    let date = say_date(at.date(), language);
    language.pick(format!("{date} at {time}"), format!("{date}{time}"))
}

/// `Asia/Shanghai`, or `UTC+08:00` for a zone with no name.
pub fn say_zone(at: &ZonedDateTime) -> String {
    at.time_zone().iana_name().map_or_else(|| at.strftime("UTC%:z").to_string(), str::to_owned)
}
