//! A forecast, and what it says to "will it rain?" or "if it is below five degrees".

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::when::{Scanner, Sentence};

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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Sky {
    Clear,
    MostlyClear,
    PartlyCloudy,
    Overcast,
    Fog,
    Drizzle,
    LightRain,
    Rain,
    HeavyRain,
    FreezingRain,
    Showers,
    Snow,
    HeavySnow,
    Thunderstorm,
    Hailstorm,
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
            95 => Self::Thunderstorm,
            96 | 99 => Self::Hailstorm,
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

/// Something about the weather that is so or is not.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Condition {
    Rain,
    Dry,
    Snow,
    Storm,
    Fog,
    Sunny,
    Cloudy,
    Windy,
    Cold,
    Warm,
    Hot,
    /// Degrees Celsius, against the day's low.
    Below(f64),
    /// Degrees Celsius, against the day's high.
    Above(f64),
}

const CONDITIONS: &[(&str, Condition)] = &[
    ("rain|rains|raining|rainy|umbrella|raincoat|wet|showers|drizzle|precipitation|雨|伞|降水", Condition::Rain),
    ("dry", Condition::Dry),
    ("snow|snows|snowing|snowy|雪", Condition::Snow),
    ("storm|storms|stormy|thunder|thunderstorm|thunderstorms|hail|打雷|雷雨|雷暴|冰雹", Condition::Storm),
    ("fog|foggy|雾", Condition::Fog),
    ("sun|sunny|sunshine|clear|nice|fine|sunscreen|sunglasses|晴|太阳|天气好|好天气|天气不错|防晒", Condition::Sunny),
    ("cloudy|clouds|overcast|多云|阴天", Condition::Cloudy),
    ("wind|windy|breezy|刮风|大风|有风|风大", Condition::Windy),
    ("cold|chilly|cool|coat|jacket|sweater|scarf|gloves|冷|凉|外套|羽绒服|秋裤", Condition::Cold),
    ("warm|暖", Condition::Warm),
    ("hot|heat|热", Condition::Hot),
    ("freezing|freeze|freezes|frost|零下|结冰", Condition::Below(0.0)),
];
const BELOW: &str = "below|under|less than|lower than|colder than|低于|不到|小于";
const ABOVE: &str = "above|over|more than|higher than|warmer than|hotter than|exceeds|高于|超过|大于";
const NEGATIONS: &str = "not|no|unless|won't|doesn't|isn't|doesnt|isnt|不|没|除非";

impl Condition {
    /// The first condition that the text names. Bare degrees are Fahrenheit if the user prefers it.
    pub fn named_in(text: &str, fahrenheit: bool) -> Option<Self> {
        let sentence = Sentence::new(text);
        sentence.scanner().seek(|s| threshold(s, fahrenheit)).or_else(|| sentence.find(CONDITIONS))
    }
}

fn threshold(s: &mut Scanner, fahrenheit: bool) -> Option<Condition> {
    let before = s.pick(&[(BELOW, true), (ABOVE, false)]);
    let sign = if s.eat("-|minus|零下") { -1.0 } else { 1.0 };
    let degrees = sign * s.integer()? as f64;
    s.eat("°|度|degrees|degree");
    let fahrenheit = s.pick(&[("f|fahrenheit|℉|华氏度", true), ("c|celsius|℃|摄氏度", false)]).unwrap_or(fahrenheit);
    let below =
        before.or_else(|| s.pick(&[("以下", true), ("以上", false)])).filter(|_| !s.sees("%|percent|km|mph|days"))?;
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
        // Neither "要不要" nor the 不 of "不到五度" and "不错" negates.
        let plain = ["是不是", "会不会", "有没有", "要不要", "不到", "不错"]
            .iter()
            .fold(condition.to_owned(), |text, word| text.replace(word, ""));
        let negated = Sentence::new(&plain).find(&[(NEGATIONS, ())]).is_some();
        let named = Condition::named_in(condition, fahrenheit);
        let bad = || {
            Sentence::new(condition)
                .find(&[("bad|天气不好|天气差", ())])
                .and(self.on_any_day(Condition::Dry))
                .map(|dry| !dry)
        };
        named.and_then(|named| self.on_any_day(named)).map(|met| met != negated).or_else(bad)
    }

    pub(super) fn on_any_day(&self, condition: Condition) -> Option<bool> {
        self.days.iter().filter_map(|day| day.has(condition)).reduce(|any, day| any || day)
    }
}
