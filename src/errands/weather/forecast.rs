//! A forecast, and what it says to "will it rain?" or "if it is below five degrees".

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::kinds::{Condition, Sky};
use super::words;
use crate::text::language::{Scanner, Sentence, without_false_negations};

pub(super) const SOURCE: &str = "https://open-meteo.com";
const LIKELY_PERCENT: f64 = 50.0;
const COLD_BELOW_C: f64 = 12.0;
const WARM_FROM_C: f64 = 20.0;
const HOT_FROM_C: f64 = 28.0;
/// A fresh breeze: force 5 on the Beaufort scale.
const WINDY_FROM_KMH: f64 = 29.0;

#[derive(Debug, Serialize)]
pub struct Forecast {
    pub(super) place: Place,
    /// Only when the first day is today.
    pub(super) current: Option<Current>,
    pub(super) days: Vec<Day>,
    /// The data's licence asks for this link wherever it is shown.
    source: &'static str,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Place {
    pub name: String,
    #[serde(alias = "admin1")]
    pub region: Option<String>,
    pub country: Option<String>,
    pub latitude: f64,
    pub longitude: f64,
    pub timezone: Option<String>,
    #[serde(skip_serializing)]
    pub country_code: Option<String>,
    #[serde(skip_serializing)]
    pub population: Option<u64>,
}

#[derive(Debug, Serialize)]
pub(super) struct Current {
    pub temperature_c: f64,
    pub humidity_percent: Option<f64>,
    pub sky: Option<Sky>,
}

#[derive(Debug, Serialize)]
pub(super) struct Day {
    pub date: Date,
    pub sky: Option<Sky>,
    pub low_c: Option<f64>,
    pub high_c: Option<f64>,
    pub precipitation_percent: Option<f64>,
    pub wind_kmh: Option<f64>,
}

impl Sky {
    pub fn from_wmo(code: f64) -> Option<Self> {
        Some(match code as u8 {
            0 => Self::Clear,
            1 => Self::MostlyClear,
            2 => Self::PartlyCloudy,
            3 => Self::Overcast,
            45 | 48 => Self::Fog,
            51 | 53 | 55 => Self::Drizzle,
            61 => Self::LightRain,
            63 => Self::Rain,
            65 => Self::HeavyRain,
            56 | 57 | 66 | 67 => Self::FreezingRain,
            80..=82 => Self::Showers,
            71 | 73 | 77 | 85 => Self::Snow,
            75 | 86 => Self::HeavySnow,
            // Outside central Europe, 96 is only a strong storm.
            95..=97 => Self::Thunderstorm,
            99 => Self::Hailstorm,
            _ => return None,
        })
    }

    fn is_snow(self) -> bool {
        matches!(self, Self::Snow | Self::HeavySnow)
    }

    fn is_rain(self) -> bool {
        !self.is_snow()
            && !matches!(self, Self::Clear | Self::MostlyClear | Self::PartlyCloudy | Self::Overcast | Self::Fog)
    }
}

impl Condition {
    /// The first condition that the text names. Bare degrees are Fahrenheit if the user prefers it.
    pub fn named_in(text: &str, fahrenheit: bool) -> Option<Self> {
        let sentence = Sentence::new(text);
        sentence.scanner().seek(|s| threshold(s, fahrenheit)).or_else(|| {
            sentence.find(&[
                (words::rain(), Condition::Rain),
                (words::dry(), Condition::Dry),
                (words::snow(), Condition::Snow),
                (words::storm(), Condition::Storm),
                (words::fog(), Condition::Fog),
                (words::sunny(), Condition::Sunny),
                (words::cloudy(), Condition::Cloudy),
                (words::windy(), Condition::Windy),
                (words::cold(), Condition::Cold),
                (words::warm(), Condition::Warm),
                (words::hot(), Condition::Hot),
                (words::freezing(), Condition::Below(0.0)),
            ])
        })
    }
}

fn is_negated(text: &str) -> bool {
    Sentence::new(&without_false_negations(text)).holds(words::negation())
}

fn threshold(s: &mut Scanner, fahrenheit: bool) -> Option<Condition> {
    let before = s.pick(&[(words::below(), true), (words::above(), false)]);
    let sign = if s.eat(words::minus()) { -1.0 } else { 1.0 };
    let degrees = sign * s.integer()? as f64;
    s.eat(words::degrees());
    let fahrenheit = s.pick(&[(words::fahrenheit_unit(), true), (words::celsius_unit(), false)]).unwrap_or(fahrenheit);
    let below = before
        .or_else(|| s.pick(&[(words::or_below(), true), (words::or_above(), false)]))
        .filter(|_| !s.sees(words::not_degrees()))?;
    let celsius = if fahrenheit { (degrees - 32.0) / 1.8 } else { degrees };
    Some(if below { Condition::Below(celsius) } else { Condition::Above(celsius) })
}

impl Day {
    pub fn has_data(&self) -> bool {
        self.sky.is_some() || self.high_c.or(self.low_c).or(self.precipitation_percent).is_some()
    }

    /// `None` when the service left out what would tell.
    pub fn has(&self, condition: Condition) -> Option<bool> {
        let sky_is = |kinds: &[Sky]| self.sky.map(|sky| kinds.contains(&sky));
        match condition {
            Condition::Rain => {
                let likely = self.precipitation_percent.map(|chance| chance >= LIKELY_PERCENT);
                self.sky.map(|sky| sky.is_rain() || (!sky.is_snow() && likely == Some(true))).or(likely)
            }
            Condition::Dry => self.has(Condition::Rain).map(|rain| !rain && self.has(Condition::Snow) != Some(true)),
            Condition::Snow => self.sky.map(Sky::is_snow),
            Condition::Storm => sky_is(&[Sky::Thunderstorm, Sky::Hailstorm]),
            Condition::Fog => sky_is(&[Sky::Fog]),
            Condition::Sunny => sky_is(&[Sky::Clear, Sky::MostlyClear, Sky::PartlyCloudy]),
            Condition::Cloudy => sky_is(&[Sky::Clear, Sky::MostlyClear]).map(|clear| !clear),
            Condition::Windy => self.wind_kmh.map(|wind| wind >= WINDY_FROM_KMH),
            Condition::Cold => self.high_c.map(|high| high.midpoint(self.low_c.unwrap_or(high)) < COLD_BELOW_C),
            Condition::Warm => self.high_c.map(|high| high >= WARM_FROM_C),
            Condition::Hot => self.high_c.map(|high| high >= HOT_FROM_C),
            Condition::Below(limit) => self.low_c.map(|low| low < limit),
            Condition::Above(limit) => self.high_c.map(|high| high > limit),
        }
    }
}

impl Forecast {
    pub(super) fn new(place: Place, current: Option<Current>, days: Vec<Day>) -> Self {
        Self { place, current, days, source: SOURCE }
    }

    /// Whether a condition such as "如果下雨" or "if it doesn't drop below 5°C" is met.
    /// `None` if it is not about the weather, or the forecast cannot tell.
    pub fn holds(&self, condition: &str, fahrenheit: bool) -> Option<bool> {
        let mut parts: Vec<_> = words::conjunction().split(condition).collect();
        parts.retain(|part| Condition::named_in(part, fahrenheit).is_some());
        if parts.len() < 2 {
            return self.holds_alone(condition, fahrenheit);
        }
        // In "doesn't rain or snow", the words do not show how far the negation reaches.
        if is_negated(parts[0]) && !is_negated(parts[1]) {
            return None;
        }
        let each: Vec<_> = parts.iter().map(|part| self.holds_alone(part, fahrenheit)).collect::<Option<_>>()?;
        Some(if Sentence::new(condition).holds(words::or()) { each.contains(&true) } else { !each.contains(&false) })
    }

    fn holds_alone(&self, condition: &str, fahrenheit: bool) -> Option<bool> {
        let bad = || {
            // The 不 of 天气不好 denies nothing.
            let rest = words::bad_weather().split('|').fold(condition.to_owned(), |text, bad| text.replace(bad, " "));
            let is_dry = self.meets(Condition::Dry).filter(|_| Sentence::new(condition).holds(words::bad_weather()))?;
            Some(is_dry == is_negated(&rest))
        };
        let named = Condition::named_in(condition, fahrenheit);
        named.and_then(|named| self.meets(named)).map(|met| met != is_negated(condition)).or_else(bad)
    }

    /// On any of its days, but dry on all of them.
    pub(super) fn meets(&self, condition: Condition) -> Option<bool> {
        let days = self.days.iter().filter_map(|day| day.has(condition));
        days.reduce(|others, day| if condition == Condition::Dry { others && day } else { others || day })
    }
}
