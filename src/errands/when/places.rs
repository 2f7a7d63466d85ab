//! Well-known places with their aliases, and the time zones that people name.

use std::sync::LazyLock;

use jiff::tz::{self, Offset, TimeZone};

use super::{Scanner, Sentence};

/// People say EST all year round, so an abbreviation stands for its region.
const ZONES: &[(&str, &str)] = &[
    ("est|edt|et|eastern|eastern standard|美东|美国东部", "America/New_York"),
    ("cdt|ct|central time|central standard|美国中部", "America/Chicago"),
    ("mst|mdt|mountain time|mountain standard", "America/Denver"),
    ("pst|pdt|pt|pacific|pacific standard|美西|美国西部|太平洋", "America/Los_Angeles"),
    ("bst", "Europe/London"),
    ("cet|cest|central european|中欧", "Europe/Paris"),
    ("ist", "Asia/Kolkata"),
    ("sgt", "Asia/Singapore"),
    ("hkt", "Asia/Hong_Kong"),
    ("jst", "Asia/Tokyo"),
    ("kst", "Asia/Seoul"),
    ("aest|aedt", "Australia/Sydney"),
];

/// A city, or a country or region that its main city stands for.
#[derive(Debug)]
pub struct Place {
    pub english: &'static str,
    pub chinese: &'static str,
    /// ISO 3166-1 alpha-2.
    pub country: &'static str,
    pub zone: &'static str,
}

struct Name {
    phrase: String,
    place: usize,
}

struct Gazetteer {
    places: Vec<Place>,
    names: Vec<Name>,
}

static GAZETTEER: LazyLock<Gazetteer> = LazyLock::new(|| {
    let mut gazetteer = Gazetteer { places: Vec::new(), names: Vec::new() };
    for line in include_str!("places.txt").lines().filter(|line| !line.starts_with('#')) {
        let fields: Vec<_> = line.split(',').collect();
        let [country, zone, english, chinese, ..] = fields[..] else { continue };
        let place = gazetteer.places.len();
        gazetteer.names.extend(fields[2..].iter().map(|name| Name { phrase: name.to_lowercase(), place }));
        gazetteer.places.push(Place { english, chinese, country, zone });
    }
    gazetteer
});

/// Takes the longest name of a place at the scanner's position.
pub fn at(s: &mut Scanner) -> Option<&'static Place> {
    let mut start = *s;
    start.skip_spaces();
    let first = start.peek()?;
    let (end, name) = GAZETTEER
        .names
        .iter()
        .filter(|name| name.phrase.starts_with(first))
        .filter_map(|name| {
            let mut end = start;
            end.eat(&name.phrase).then_some((end, name))
        })
        .max_by_key(|(end, _)| end.at)?;
    *s = end;
    s.eat("市|city");
    GAZETTEER.places.get(name.place)
}

/// The place that the whole of `name` names.
pub fn named(name: &str) -> Option<&'static Place> {
    let sentence = Sentence::new(name);
    let mut s = sentence.scanner();
    s.eat("the");
    at(&mut s)
        .or_else(|| {
            s = sentence.scanner();
            at(&mut s)
        })
        .filter(|_| s.is_done())
}

/// Takes an abbreviation or an offset from UTC, and gives a name that [`zone`] accepts.
pub fn zone_at(s: &mut Scanner) -> Option<String> {
    if !s.eat("utc|gmt|zulu|格林尼治|格林威治|协调世界时") {
        return s.pick(ZONES).map(str::to_owned);
    }
    let offset = s.attempt(|s| {
        let sign = s.pick(&[("+", '+'), ("-", '-')])?;
        let (hours, minutes) = match s.digits()? {
            (both, 4) => (both / 100, both % 100),
            (hours, _) => (hours, s.attempt(|s| s.eat_char(':').then(|| s.integer())?).unwrap_or(0)),
        };
        Some(format!("UTC{sign}{hours:02}:{minutes:02}"))
    });
    Some(offset.unwrap_or_else(|| "UTC".to_owned()))
}

/// The zone for an IANA name, a place, an abbreviation or an offset such as `UTC+8`.
pub fn zone(name: &str) -> Option<TimeZone> {
    let name = name.trim();
    let name = name.strip_suffix("时间").or_else(|| name.strip_suffix(" time")).unwrap_or(name);
    if let Some(place) = named(name) {
        return TimeZone::get(place.zone).ok();
    }
    let sentence = Sentence::new(name);
    let mut s = sentence.scanner();
    let name = zone_at(&mut s).filter(|_| s.is_done()).unwrap_or_else(|| name.to_owned());
    fixed(name.trim_start_matches("UTC")).or_else(|| TimeZone::get(&name).ok()).or_else(|| {
        let city = format!("/{}", name.replace(' ', "_").to_lowercase());
        let found = tz::db().available().find(|zone| zone.as_str().to_lowercase().ends_with(&city))?;
        TimeZone::get(found.as_str()).ok()
    })
}

/// The zone of an offset such as `+08:00`.
pub fn fixed(offset: &str) -> Option<TimeZone> {
    let (hours, minutes) = offset.split_once(':')?;
    let minutes = i32::from(minutes.parse::<u8>().ok()?) * if hours.starts_with('-') { -1 } else { 1 };
    let seconds = i32::from(hours.parse::<i8>().ok()?) * 3600 + minutes * 60;
    Offset::from_seconds(seconds).ok().map(TimeZone::fixed)
}
