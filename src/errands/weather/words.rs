//! The words of forecasts, and of questions about them.

use jiff::civil::Date;

use crate::text::language::{cues, messages, phrases};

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

cues! {
    conjunction: r"\b(?:and|but|or)\b", "[且又或但]";
}

phrases! {
    or: "or", "或";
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
