//! `get_weather`

mod forecast;
mod kinds;
mod open_meteo;
mod wording;
pub mod words;

use jiff::ToSpan;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::forecast::Forecast;
pub(super) use self::open_meteo::OpenMeteo;
use self::words::Message;
use crate::context::Context;
use crate::errands::Services;
use crate::errands::when::{self, Days};
use crate::text::language::Sentence;
use crate::toolkit::{Effect, Snapshot, Source, Tool, ToolError, given};

/// Open-Meteo's range around today.
const DAYS_AHEAD: i32 = 15;
const DAYS_BACK: i32 = 92;
const MAX_CITY_CHARS: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetWeather {
    /// Such as "Paris, France" or "上海".
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(required)]
    pub city: Option<String>,
    /// YYYY-MM-DD or words such as "tomorrow", up to 15 days ahead. Default: today.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// How many days from that date. Default 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days: Option<u8>,
}

impl Tool for GetWeather {
    const NAME: &str = "get_weather";
    const DESCRIPTION: &str =
        "Get the weather forecast for a city. Example: {\"city\": \"Oslo\", \"date\": \"tomorrow\"}";
    const EFFECT: Effect = Effect::CallsOut;
    const SOURCE: Source = Source::Service;
    type Services = Services;
    type Report = Forecast;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Forecast, ToolError> {
        let language = snapshot.language;
        let city = given(&self.city)
            .or(snapshot.preferences.home_city())
            .filter(|city| city.chars().count() <= MAX_CITY_CHARS)
            .ok_or_else(|| ToolError::needs("city", language.say(Message::WhichCity)))?;
        let asked = given(&self.date)
            .filter(|date| !Sentence::new(date).is_just(words::now()))
            .map(|date| days(date, snapshot))
            .transpose()?;
        let unavailable = |error: ToolError| {
            let cause = &error.message;
            let message = match error.retryable {
                true => language.say(Message::WeatherUnavailable { cause }),
                false => language.say(Message::WeatherFailed { cause }),
            };
            ToolError { message, ..error }
        };
        let place = services.weather.locate(city, language, context).map_err(unavailable)?.ok_or_else(|| {
            let question = language.say(Message::NoSuchPlace { city });
            ToolError::needs("city", question)
        })?;
        let zone = place.timezone.as_deref().and_then(|name| TimeZone::get(name).ok());
        let today = zone.map_or(snapshot.now.date(), |zone| snapshot.now.with_time_zone(zone).date());
        let Days { first, count } = asked.unwrap_or(Days { first: today, count: 1 });
        let count = i32::from(self.days.unwrap_or(count).clamp(1, 16));
        // The service counts its days from the date in UTC.
        let horizon = snapshot.now.with_time_zone(TimeZone::UTC).date().saturating_add(DAYS_AHEAD.days());
        if first > horizon {
            return Err(ToolError::not_found(language.say(Message::NoForecast { name: &place.name, first })));
        }
        let last = first.saturating_add((count - 1).days()).min(horizon);
        let (current, days) = services.weather.forecast(&place, first..=last, context).map_err(unavailable)?;
        if days.is_empty() {
            let name = &place.name;
            return Err(ToolError::failed(language.say(Message::NoForecast { name, first })));
        }
        Ok(Forecast::new(place, current.filter(|_| first == today), days))
    }
}

fn days(date: &str, snapshot: &Snapshot) -> Result<Days, ToolError> {
    let (language, today) = (snapshot.language, snapshot.now.date());
    let days = when::reply(date)
        .and_then(|said| said.days(today))
        .ok_or_else(|| ToolError::needs("date", when::Doubt::NoDay.question(language)))?;
    if (-DAYS_BACK..=DAYS_AHEAD).contains(&(days.first - today).get_days()) {
        return Ok(days);
    }
    Err(ToolError::not_found(language.say(Message::BeyondForecast {
        day: days.first,
        ahead: DAYS_AHEAD,
        back: DAYS_BACK,
    })))
}
