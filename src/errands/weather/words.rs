//! The words of forecasts, and of questions about them.

use jiff::civil::Date;

use super::kinds::{Condition, Sky};
use crate::text::language::{messages, phrases};

messages! {
    Message<'a>:
    WhichCity => "Which city do you want the weather for?", "要查哪个城市的天气？";
    WeatherUnavailable { cause: &'a str } => "The weather service is unavailable ({cause}); try again later.",
        "天气服务暂时不可用（{cause}），请稍后再试。";
    WeatherFailed { cause: &'a str } => "The weather service failed ({cause}); check the weather settings.",
        "天气服务出错（{cause}），请检查 weather 设置。";
    NoSuchPlace { city: &'a str } => "I can't find a place called {city}. Which city do you mean?",
        "找不到“{city}”这个地方。你指的是哪个城市？";
    NoForecast { name: &'a str, first: Date } => "The weather service has no forecast for {name} on {first}.",
        "天气服务没有{name} {first} 的预报。";
    BeyondForecast { day: Date, ahead: i32, back: i32 } =>
        "There is no forecast for {day}: I can see {ahead} days ahead and {back} back.",
        "没有 {day} 的预报：只能查询未来 {ahead} 天和过去 {back} 天。";
    Verdict { condition: Condition, met: bool } => { english::verdicts(condition)[usize::from(!met)].into() },
        { chinese::verdicts(condition)[usize::from(!met)].into() };
    Sky { sky: Sky } => { english::sky_name(sky).into() }, { chinese::sky_name(sky).into() };
    Humidity { humidity: f64 } => "humidity {humidity:.0}%", "湿度 {humidity:.0}%";
    WeatherNow { parts: &'a str } => "\nNow: {parts}.", "\n当前：{parts}。";
    WeatherSource { source: &'a str } => "Weather data: {source}", "天气数据来源：{source}";
    PlaceWithin { name: &'a str, within: &'a str } => "{name} ({within})", "{name}（{within}）";
    Low { degrees: &'a str } => "low {degrees}", "最低 {degrees}";
    High { degrees: &'a str } => "high {degrees}", "最高 {degrees}";
    Precipitation { chance: f64 } => "{chance:.0}% chance of precipitation", "降水概率 {chance:.0}%";
    Wind { wind: f64 } => "wind up to {wind:.0} km/h", "最大风速 {wind:.0} km/h";
    WeatherOn { date: &'a str, parts: &'a str } => "{date}: {parts}.", "{date}：{parts}。";
}

phrases! {
    rain: "rain|rains|raining|rainy|umbrella|raincoat|wet|showers|drizzle|precipitation", "雨|伞|降水";
    dry: "dry", "";
    snow: "snow|snows|snowing|snowy", "雪";
    storm: "storm|storms|stormy|thunder|thunderstorm|thunderstorms|hail", "打雷|雷雨|雷暴|冰雹";
    fog: "fog|foggy", "雾";
    sunny: "sun|sunny|sunshine|clear|nice|fine|sunscreen|sunglasses", "晴|太阳|天气好|好天气|天气不错|防晒";
    cloudy: "cloudy|clouds|overcast", "多云|阴天";
    windy: "wind|windy|breezy", "刮风|大风|有风|风大";
    cold: "cold|chilly|cool|coat|jacket|sweater|scarf|gloves", "冷|凉|外套|羽绒服|秋裤";
    warm: "warm", "暖";
    hot: "hot|heat", "热";
    freezing: "freezing|freeze|freezes|frost", "零下|结冰";
    bad_weather: "bad", "天气不好|天气差";
    below: "below|under|less than|lower than|colder than", "低于|不到|小于";
    above: "above|over|more than|higher than|warmer than|hotter than|exceeds", "高于|超过|大于";
    or_below: "", "以下";
    or_above: "", "以上";
    minus: "-|minus", "零下";
    degrees: "°|degrees|degree", "度";
    fahrenheit_unit: "f|fahrenheit|℉", "华氏度";
    celsius_unit: "c|celsius|℃", "摄氏度";
    not_degrees: "%|percent|km|mph|days", "";
    fahrenheit: "fahrenheit|°f", "华氏";
    celsius: "celsius|°c", "摄氏";
    now: "now", "现在";
    negation: "not|no|unless|won't|doesn't|isn't|doesnt|isnt", "不|没|除非";
    /// "How hot is it?" wants the figures, and no yes or no.
    how_much: "how|what|what's", "多冷|多热|多大|多少|几度";
}

mod english {
    use super::{Condition, Sky};

    /// The yes and the no.
    pub fn verdicts(condition: Condition) -> [&'static str; 2] {
        match condition {
            Condition::Rain => ["Yes, rain is likely.", "No, rain is unlikely."],
            Condition::Dry => ["Yes, it should be dry.", "No, it won't stay dry."],
            Condition::Snow => ["Yes, snow is forecast.", "No, no snow is forecast."],
            Condition::Storm => ["Yes, a thunderstorm is forecast.", "No, no storm is forecast."],
            Condition::Fog => ["Yes, fog is forecast.", "No, no fog is forecast."],
            Condition::Sunny => ["Yes, expect some sun.", "No, expect little sun."],
            Condition::Cloudy => ["Yes, expect clouds.", "No, expect few clouds."],
            Condition::Windy => ["Yes, it is windy.", "No, it is not windy."],
            Condition::Cold => ["Yes, it is cold.", "No, it is not cold."],
            Condition::Warm => ["Yes, it is warm.", "No, it is not warm."],
            Condition::Hot => ["Yes, it is hot.", "No, it is not hot."],
            Condition::Below(_) => ["Yes, it gets that cold.", "No, it doesn't get that cold."],
            Condition::Above(_) => ["Yes, it gets that warm.", "No, it doesn't get that warm."],
        }
    }

    pub fn sky_name(sky: Sky) -> &'static str {
        match sky {
            Sky::Clear => "clear",
            Sky::MostlyClear => "mostly clear",
            Sky::PartlyCloudy => "partly cloudy",
            Sky::Overcast => "overcast",
            Sky::Fog => "fog",
            Sky::Drizzle => "drizzle",
            Sky::LightRain => "light rain",
            Sky::Rain => "rain",
            Sky::HeavyRain => "heavy rain",
            Sky::FreezingRain => "freezing rain",
            Sky::Showers => "rain showers",
            Sky::Snow => "snow",
            Sky::HeavySnow => "heavy snow",
            Sky::Thunderstorm => "thunderstorm",
            Sky::Hailstorm => "thunderstorm with hail",
        }
    }
}

mod chinese {
    use super::{Condition, Sky};

    /// The yes and the no.
    pub fn verdicts(condition: Condition) -> [&'static str; 2] {
        match condition {
            Condition::Rain => ["有雨，记得带伞。", "应该不会下雨。"],
            Condition::Dry => ["不会有降水。", "会有降水。"],
            Condition::Snow => ["会下雪。", "不会下雪。"],
            Condition::Storm => ["有雷雨。", "没有雷雨。"],
            Condition::Fog => ["有雾。", "没有雾。"],
            Condition::Sunny => ["天气不错，能见到太阳。", "不是晴天。"],
            Condition::Cloudy => ["云比较多。", "云不多。"],
            Condition::Windy => ["风比较大。", "风不大。"],
            Condition::Cold => ["比较冷，注意保暖。", "不冷。"],
            Condition::Warm => ["比较暖和。", "不算暖和。"],
            Condition::Hot => ["比较热。", "不热。"],
            Condition::Below(_) => ["会低于这个温度。", "不会低于这个温度。"],
            Condition::Above(_) => ["会高于这个温度。", "不会高于这个温度。"],
        }
    }

    pub fn sky_name(sky: Sky) -> &'static str {
        match sky {
            Sky::Clear => "晴",
            Sky::MostlyClear => "晴间少云",
            Sky::PartlyCloudy => "多云",
            Sky::Overcast => "阴",
            Sky::Fog => "雾",
            Sky::Drizzle => "毛毛雨",
            Sky::LightRain => "小雨",
            Sky::Rain => "中雨",
            Sky::HeavyRain => "大雨",
            Sky::FreezingRain => "冻雨",
            Sky::Showers => "阵雨",
            Sky::Snow => "雪",
            Sky::HeavySnow => "大雪",
            Sky::Thunderstorm => "雷雨",
            Sky::Hailstorm => "雷雨伴有冰雹",
        }
    }
}
