//! The kinds of weather that have words.

use serde::Serialize;

use crate::text::language::{Language, messages};

messages! {
    #[derive(PartialEq, Eq, Serialize)]
    #[serde(rename_all = "snake_case")]
    Sky:
    Clear => "clear", "晴";
    MostlyClear => "mostly clear", "晴间少云";
    PartlyCloudy => "partly cloudy", "多云";
    Overcast => "overcast", "阴";
    Fog => "fog", "雾";
    Drizzle => "drizzle", "毛毛雨";
    LightRain => "light rain", "小雨";
    Rain => "rain", "中雨";
    HeavyRain => "heavy rain", "大雨";
    FreezingRain => "freezing rain", "冻雨";
    Showers => "rain showers", "阵雨";
    Snow => "snow", "雪";
    HeavySnow => "heavy snow", "大雪";
    Thunderstorm => "thunderstorm", "雷雨";
    Hailstorm => "thunderstorm with hail", "雷雨伴有冰雹";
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

impl Condition {
    pub fn verdict(self, is_met: bool, language: Language) -> &'static str {
        let [yes, no] = match language {
            Language::English => match self {
                Self::Rain => ["Yes, rain is likely.", "No, rain is unlikely."],
                Self::Dry => ["Yes, it should be dry.", "No, it won't stay dry."],
                Self::Snow => ["Yes, snow is forecast.", "No, no snow is forecast."],
                Self::Storm => ["Yes, a thunderstorm is forecast.", "No, no storm is forecast."],
                Self::Fog => ["Yes, fog is forecast.", "No, no fog is forecast."],
                Self::Sunny => ["Yes, expect some sun.", "No, expect little sun."],
                Self::Cloudy => ["Yes, expect clouds.", "No, expect few clouds."],
                Self::Windy => ["Yes, it is windy.", "No, it is not windy."],
                Self::Cold => ["Yes, it is cold.", "No, it is not cold."],
                Self::Warm => ["Yes, it is warm.", "No, it is not warm."],
                Self::Hot => ["Yes, it is hot.", "No, it is not hot."],
                Self::Below(_) => ["Yes, it gets that cold.", "No, it doesn't get that cold."],
                Self::Above(_) => ["Yes, it gets that warm.", "No, it doesn't get that warm."],
            },
            Language::Chinese => match self {
                Self::Rain => ["有雨，记得带伞。", "应该不会下雨。"],
                Self::Dry => ["不会有降水。", "会有降水。"],
                Self::Snow => ["会下雪。", "不会下雪。"],
                Self::Storm => ["有雷雨。", "没有雷雨。"],
                Self::Fog => ["有雾。", "没有雾。"],
                Self::Sunny => ["天气不错，能见到太阳。", "不是晴天。"],
                Self::Cloudy => ["云比较多。", "云不多。"],
                Self::Windy => ["风比较大。", "风不大。"],
                Self::Cold => ["比较冷，注意保暖。", "不冷。"],
                Self::Warm => ["比较暖和。", "不算暖和。"],
                Self::Hot => ["比较热。", "不热。"],
                Self::Below(_) => ["会低于这个温度。", "不会低于这个温度。"],
                Self::Above(_) => ["会高于这个温度。", "不会高于这个温度。"],
            },
        };
        if is_met { yes } else { no }
    }
}
