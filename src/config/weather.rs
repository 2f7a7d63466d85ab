//! The weather service.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Secret;

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Weather {
    /// The full URL of an Open-Meteo geocoding endpoint.
    pub geocoding_url: String,
    /// The full URL of an Open-Meteo forecast endpoint.
    pub forecast_url: String,
    /// The key of a paid Open-Meteo plan. With one, the default URLs use the `customer-` hosts.
    pub api_key: Option<Secret>,
    /// The time limit for one weather request, in seconds.
    #[schemars(range(min = 1, max = 120))]
    pub timeout_seconds: u64,
    /// How many times a weather request is retried after a temporary failure.
    #[schemars(range(min = 0, max = 5))]
    pub retries: u32,
}

impl Default for Weather {
    fn default() -> Self {
        Self {
            geocoding_url: "https://geocoding-api.open-meteo.com/v1/search".to_owned(),
            forecast_url: "https://api.open-meteo.com/v1/forecast".to_owned(),
            api_key: None,
            timeout_seconds: 5,
            retries: 2,
        }
    }
}
