//! The kinds of weather that have words.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Sky {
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

/// Something about the weather that is so or is not.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Condition {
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
