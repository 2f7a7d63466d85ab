//! Open-Meteo's geocoding and forecast endpoints.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::sync::OnceLock;
use std::time::Duration;

use jiff::civil::Date;
use reqwest::Client;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

use super::forecast::{Current, Day, Place};
use super::kinds::Sky;
use crate::config::Weather;
use crate::context::Context;
use crate::errands::http::{self, RetryPolicy};
use crate::errands::when::places;
use crate::system::net;
use crate::text::language::{Language, is_han};
use crate::text::terms;
use crate::toolkit::ToolError;

const CURRENT: &str = "temperature_2m,relative_humidity_2m,weather_code";
const DAILY: &str =
    "weather_code,temperature_2m_max,temperature_2m_min,precipitation_probability_max,wind_speed_10m_max";

pub struct OpenMeteo {
    settings: Weather,
    geocoding: Endpoint,
    forecast: Endpoint,
}

struct Endpoint {
    url: String,
    /// Made on first use, because loading the system's certificates would slow every start.
    client: OnceLock<Client>,
}

#[derive(Deserialize)]
struct Matches {
    #[serde(default)]
    results: Vec<Place>,
}

#[derive(Deserialize)]
struct Reply {
    current: Option<Now>,
    #[serde(default)]
    daily: Columns,
}

#[derive(Deserialize)]
struct Now {
    temperature_2m: Option<f64>,
    relative_humidity_2m: Option<f64>,
    weather_code: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Columns {
    time: Vec<Date>,
    weather_code: Vec<Option<f64>>,
    temperature_2m_max: Vec<Option<f64>>,
    temperature_2m_min: Vec<Option<f64>>,
    precipitation_probability_max: Vec<Option<f64>>,
    wind_speed_10m_max: Vec<Option<f64>>,
}

impl OpenMeteo {
    pub fn new(settings: Weather) -> Self {
        let defaults = Weather::default();
        let endpoint = |url: &String, default: String| {
            let paid = settings.api_key.is_some() && *url == default;
            Endpoint {
                url: if paid { url.replace("://", "://customer-") } else { url.clone() },
                client: OnceLock::new(),
            }
        };
        let geocoding = endpoint(&settings.geocoding_url, defaults.geocoding_url);
        let forecast = endpoint(&settings.forecast_url, defaults.forecast_url);
        Self { settings, geocoding, forecast }
    }

    /// The place that a user most likely means by `name`, or `name, region`.
    pub(super) fn locate(&self, name: &str, language: Language, context: &Context) -> Result<Option<Place>, ToolError> {
        let (name, region) =
            name.split_once([',', '，']).map_or((name, ""), |(name, region)| (name.trim(), region.trim()));
        let known = places::named(name);
        let mut found = Vec::new();
        if let Some(known) = known {
            // The service ranks namesakes of a Chinese name badly, so the English one goes first.
            let (language, country) =
                if region.is_empty() { (language, Some(known.country)) } else { (Language::English, None) };
            found = self.search(known.english, language, country, context)?;
            if found.is_empty() {
                found = self.search(known.chinese, Language::Chinese, country, context)?;
            }
        } else if name.contains(is_han) {
            let bare = name.strip_suffix('市').unwrap_or(name);
            for spelling in [bare.to_owned(), format!("{bare}市")] {
                found.extend(self.search(&spelling, Language::Chinese, None, context)?);
            }
        } else {
            found = self.search(name, Language::English, None, context)?;
        }
        // A search also matches longer names that start alike, and those may be larger.
        let is_named = |place: &Place| {
            known.is_some()
                || terms::fold(place.name.trim_end_matches('市')) == terms::fold(name.trim_end_matches('市'))
        };
        found.retain(|place| {
            region.split([',', '，']).map(str::trim).all(|part| part.is_empty() || lies_in(place, part))
        });
        Ok(found.into_iter().min_by_key(|place| Reverse((is_named(place), place.population))))
    }

    fn search(
        &self,
        name: &str,
        language: Language,
        country: Option<&str>,
        context: &Context,
    ) -> Result<Vec<Place>, ToolError> {
        let mut query = vec![("name", name), ("count", "20"), ("language", language.code())];
        query.extend(country.map(|country| ("countryCode", country)));
        Ok(self.get::<Matches>(&self.geocoding, &query, context)?.results)
    }

    pub(super) fn forecast(
        &self,
        place: &Place,
        dates: RangeInclusive<Date>,
        context: &Context,
    ) -> Result<(Option<Current>, Vec<Day>), ToolError> {
        let query = [
            ("latitude", &*place.latitude.to_string()),
            ("longitude", &place.longitude.to_string()),
            ("timezone", place.timezone.as_deref().unwrap_or("auto")),
            ("start_date", &dates.start().to_string()),
            ("end_date", &dates.end().to_string()),
            ("current", CURRENT),
            ("daily", DAILY),
        ];
        let Reply { current, daily } = self.get(&self.forecast, &query, context)?;
        let current = current.and_then(|now| {
            Some(Current {
                temperature_c: now.temperature_2m?,
                humidity_percent: now.relative_humidity_2m,
                sky: now.weather_code.and_then(Sky::from_wmo),
            })
        });
        let days = daily.time.iter().enumerate().filter(|(_, date)| dates.contains(date)).map(|(row, date)| {
            let cell = |column: &[Option<f64>]| column.get(row).copied().flatten();
            Day {
                date: *date,
                sky: cell(&daily.weather_code).and_then(Sky::from_wmo),
                low_c: cell(&daily.temperature_2m_min),
                high_c: cell(&daily.temperature_2m_max),
                precipitation_percent: cell(&daily.precipitation_probability_max),
                wind_kmh: cell(&daily.wind_speed_10m_max),
            }
        });
        Ok((current, days.filter(Day::has_data).take(16).collect()))
    }

    fn get<T: DeserializeOwned>(
        &self,
        endpoint: &Endpoint,
        query: &[(&str, &str)],
        context: &Context,
    ) -> Result<T, ToolError> {
        let mut url = Url::parse(&endpoint.url).map_err(|error| ToolError::failed(error.to_string()))?;
        let key = self.settings.api_key.as_ref().map(|key| ("apikey", key.expose()));
        url.query_pairs_mut().extend_pairs(query).extend_pairs(key);
        let client = match endpoint.client.get() {
            Some(client) => client,
            None => {
                let client = net::client(&url)?;
                endpoint.client.get_or_init(|| client)
            }
        };
        let policy =
            RetryPolicy { timeout: Duration::from_secs(self.settings.timeout_seconds), retries: self.settings.retries };
        let body = http::send(context, &policy, || client.get(url.clone()))?;
        serde_json::from_slice(&body).map_err(|_| ToolError::failed("its reply is not in Open-Meteo's format"))
    }
}

/// Whether `region` names the place's province or country, in full or shortened as in TX or UK.
fn lies_in(place: &Place, region: &str) -> bool {
    let wanted = terms::fold(region).replace('.', "").replace("usa", "us");
    let is_shortening = |name: &str| {
        let mut letters = name.chars();
        name.chars().next() == wanted.chars().next() && wanted.chars().all(|wanted| letters.any(|c| c == wanted))
    };
    [&place.region, &place.country, &place.country_code]
        .into_iter()
        .flatten()
        .any(|name| is_shortening(&terms::fold(name)))
        || places::named(region)
            .is_some_and(|known| wanted.len() > 2 && place.country_code.as_deref() == Some(known.country))
}
