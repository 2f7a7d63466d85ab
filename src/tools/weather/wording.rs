//! A forecast in words, led by the answer to what was asked.

use super::forecast::{Condition, Day, Forecast, SOURCE, Sky};
use crate::language::Language;
use crate::tools::{Report, Snapshot};
use crate::when;

/// "How hot is it?" wants the figures, and no yes or no.
const OPEN_QUESTIONS: &str = "how|what|what's|多冷|多热|多大|多少|几度";

#[derive(Clone, Copy)]
struct Style {
    language: Language,
    fahrenheit: bool,
}

impl Report for Forecast {
    fn say(&self, snapshot: &Snapshot) -> String {
        let language = snapshot.language;
        let prefers_fahrenheit = snapshot.preferences.prefers_fahrenheit();
        let fahrenheit =
            snapshot.mentions("fahrenheit|°f|华氏") || (prefers_fahrenheit && !snapshot.mentions("celsius|°c|摄氏"));
        let style = Style { language, fahrenheit };
        let mut text = self.verdict(snapshot, style).unwrap_or_default() + &self.place_name(language);
        match &self.days[..] {
            [day] => text += &format!("{}{}", language.pick(", ", "，"), style.day(day)),
            days => {
                text += language.pick(":", "：");
                text.extend(days.iter().map(|day| format!("\n- {}", style.day(day))));
            }
        }
        if let Some(now) = &self.current {
            let mut parts = vec![style.degrees(now.temperature_c)];
            parts.extend(now.sky.map(|sky| style.sky(sky).to_owned()));
            parts.extend(
                now.humidity_percent.map(|humidity| format!("{} {humidity:.0}%", language.pick("humidity", "湿度"))),
            );
            text += &language.pick(format!("\nNow: {}.", parts.join(", ")), format!("\n当前：{}。", parts.join("，")));
        }
        text + &language.pick(format!("\nWeather data: {SOURCE}"), format!("\n天气数据来源：{SOURCE}"))
    }
}

impl Forecast {
    fn verdict(&self, snapshot: &Snapshot, style: Style) -> Option<String> {
        // 雪 in a place's name asks nothing.
        let question = snapshot.question.replace(self.place.name.trim_end_matches('市'), " ");
        let condition =
            Condition::named_in(&question, style.fahrenheit).filter(|_| !snapshot.mentions(OPEN_QUESTIONS))?;
        let met = self.on_any_day(condition)?;
        let (english, chinese) = match condition {
            Condition::Rain => {
                (["Yes, rain is likely.", "No, rain is unlikely."], ["有雨，记得带伞。", "应该不会下雨。"])
            }
            Condition::Dry => (["Yes, it should be dry.", "No, it won't stay dry."], ["不会有降水。", "会有降水。"]),
            Condition::Snow => (["Yes, snow is forecast.", "No, no snow is forecast."], ["会下雪。", "不会下雪。"]),
            Condition::Storm => {
                (["Yes, a thunderstorm is forecast.", "No, no storm is forecast."], ["有雷雨。", "没有雷雨。"])
            }
            Condition::Fog => (["Yes, fog is forecast.", "No, no fog is forecast."], ["有雾。", "没有雾。"]),
            Condition::Sunny => {
                (["Yes, expect some sun.", "No, expect little sun."], ["天气不错，能见到太阳。", "不是晴天。"])
            }
            Condition::Cloudy => (["Yes, expect clouds.", "No, expect few clouds."], ["云比较多。", "云不多。"]),
            Condition::Windy => (["Yes, it is windy.", "No, it is not windy."], ["风比较大。", "风不大。"]),
            Condition::Cold => (["Yes, it is cold.", "No, it is not cold."], ["比较冷，注意保暖。", "不冷。"]),
            Condition::Warm => (["Yes, it is warm.", "No, it is not warm."], ["比较暖和。", "不算暖和。"]),
            Condition::Hot => (["Yes, it is hot.", "No, it is not hot."], ["比较热。", "不热。"]),
            Condition::Below(_) => (
                ["Yes, it gets that cold.", "No, it doesn't get that cold."],
                ["会低于这个温度。", "不会低于这个温度。"],
            ),
            Condition::Above(_) => (
                ["Yes, it gets that warm.", "No, it doesn't get that warm."],
                ["会高于这个温度。", "不会高于这个温度。"],
            ),
        };
        let side = usize::from(!met);
        Some(style.language.pick(format!("{} ", english[side]), chinese[side].to_owned()))
    }

    fn place_name(&self, language: Language) -> String {
        let name = &self.place.name;
        let within = [&self.place.region, &self.place.country].into_iter().flatten();
        let within: Vec<_> = within.filter(|outer| !outer.starts_with(name.as_str())).map(String::as_str).collect();
        match within.is_empty() {
            true => name.clone(),
            false => {
                language.pick(format!("{name} ({})", within.join(", ")), format!("{name}（{}）", within.join("，")))
            }
        }
    }
}

impl Style {
    fn day(self, day: &Day) -> String {
        let language = self.language;
        let mut parts: Vec<_> = day.sky.map(|sky| self.sky(sky).to_owned()).into_iter().collect();
        parts.extend(day.low_c.map(|low| format!("{} {}", language.pick("low", "最低"), self.degrees(low))));
        parts.extend(day.high_c.map(|high| format!("{} {}", language.pick("high", "最高"), self.degrees(high))));
        parts.extend(day.precipitation_percent.map(|chance| {
            language.pick(format!("{chance:.0}% chance of precipitation"), format!("降水概率 {chance:.0}%"))
        }));
        parts.extend(
            day.wind_kmh
                .map(|wind| language.pick(format!("wind up to {wind:.0} km/h"), format!("最大风速 {wind:.0} km/h"))),
        );
        let date = when::say_date(day.date, language);
        language.pick(format!("{date}: {}.", parts.join(", ")), format!("{date}：{}。", parts.join("，")))
    }

    fn degrees(self, celsius: f64) -> String {
        // Adding zero turns -0 into 0.
        match self.fahrenheit {
            true => format!("{}°F", (celsius * 1.8 + 32.0).round() + 0.0),
            false => format!("{}°C", (celsius * 10.0).round() / 10.0 + 0.0),
        }
    }

    fn sky(self, sky: Sky) -> &'static str {
        let (english, chinese) = match sky {
            Sky::Clear => ("clear", "晴"),
            Sky::MostlyClear => ("mostly clear", "晴间少云"),
            Sky::PartlyCloudy => ("partly cloudy", "多云"),
            Sky::Overcast => ("overcast", "阴"),
            Sky::Fog => ("fog", "雾"),
            Sky::Drizzle => ("drizzle", "毛毛雨"),
            Sky::LightRain => ("light rain", "小雨"),
            Sky::Rain => ("rain", "中雨"),
            Sky::HeavyRain => ("heavy rain", "大雨"),
            Sky::FreezingRain => ("freezing rain", "冻雨"),
            Sky::Showers => ("rain showers", "阵雨"),
            Sky::Snow => ("snow", "雪"),
            Sky::HeavySnow => ("heavy snow", "大雪"),
            Sky::Thunderstorm => ("thunderstorm", "雷雨"),
            Sky::Hailstorm => ("thunderstorm with hail", "雷雨伴有冰雹"),
        };
        self.language.pick(english, chinese)
    }
}
