//! A forecast in words, led by the answer to what was asked.

use super::forecast::{Day, Forecast, SOURCE};
use super::kinds::Condition;
use super::words::{self, Message};
use crate::errands::when;
use crate::text::language::Language;
use crate::toolkit::{Report, Snapshot};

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
            snapshot.mentions(words::fahrenheit()) || (prefers_fahrenheit && !snapshot.mentions(words::celsius()));
        let style = Style { language, fahrenheit };
        let mut text = self.verdict(snapshot, style).unwrap_or_default() + &self.place_name(language);
        match &self.days[..] {
            [day] => text += &format!("{}{}", language.marks().comma, style.day(day)),
            days => {
                text += language.marks().colon.trim_end();
                text.extend(days.iter().map(|day| format!("\n- {}", style.day(day))));
            }
        }
        if let Some(now) = &self.current {
            let mut parts = vec![style.degrees(now.temperature_c)];
            parts.extend(now.sky.map(|sky| language.say(sky)));
            parts.extend(now.humidity_percent.map(|humidity| language.say(Message::Humidity { humidity })));
            text += &language.say(Message::WeatherNow { parts: &parts.join(language.marks().comma) });
        }
        text + "\n" + &language.say(Message::WeatherSource { source: SOURCE })
    }

    fn footnote(&self, reply: &str, language: Language) -> Option<String> {
        let is_given = reply.to_lowercase().contains(SOURCE.trim_start_matches("https://"));
        (!is_given).then(|| language.say(Message::WeatherSource { source: &format!("{SOURCE}/") }))
    }
}

impl Forecast {
    fn verdict(&self, snapshot: &Snapshot, style: Style) -> Option<String> {
        // 雪 in a place's name asks nothing.
        let question = snapshot.question.replace(self.place.name.trim_end_matches('市'), " ");
        let condition =
            Condition::named_in(&question, style.fahrenheit).filter(|_| !snapshot.mentions(words::how_much()))?;
        let met = self.meets(condition)?;
        Some(condition.verdict(met, style.language).to_owned() + style.language.marks().space)
    }

    fn place_name(&self, language: Language) -> String {
        let name = &self.place.name;
        let within = [&self.place.region, &self.place.country].into_iter().flatten();
        let within: Vec<_> = within.filter(|outer| !outer.starts_with(name.as_str())).map(String::as_str).collect();
        match within.is_empty() {
            true => name.clone(),
            false => language.say(Message::PlaceWithin { name, within: &within.join(language.marks().comma) }),
        }
    }
}

impl Style {
    fn day(self, day: &Day) -> String {
        let language = self.language;
        let mut parts: Vec<_> = day.sky.map(|sky| language.say(sky)).into_iter().collect();
        parts.extend(day.low_c.map(|low| language.say(Message::Low { degrees: &self.degrees(low) })));
        parts.extend(day.high_c.map(|high| language.say(Message::High { degrees: &self.degrees(high) })));
        parts.extend(day.precipitation_percent.map(|chance| language.say(Message::Precipitation { chance })));
        parts.extend(day.wind_kmh.map(|wind| language.say(Message::Wind { wind })));
        let date = when::say_date(day.date, language);
        language.say(Message::WeatherOn { date: &date, parts: &parts.join(language.marks().comma) })
    }

    fn degrees(self, celsius: f64) -> String {
        // Adding zero turns -0 into 0.
        match self.fahrenheit {
            true => format!("{}°F", (celsius * 1.8 + 32.0).round() + 0.0),
            false => format!("{}°C", (celsius * 10.0).round() / 10.0 + 0.0),
        }
    }
}
