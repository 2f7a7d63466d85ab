//! A loopback stand-in for Open-Meteo, whose forecasts never change.

use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use jiff::civil::Date;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

use crate::config::Weather;
use crate::error::{Error, Result};
use crate::system::net;

const CLEAR: i8 = 0;
const OVERCAST: i8 = 3;
const RAIN: i8 = 63;
const SNOW: i8 = 73;

/// A WMO weather code, the low and the high.
type Day = (i8, i8, i8);

struct City {
    english: &'static str,
    chinese: &'static str,
    zone: &'static str,
    /// Today, and every day after it. The service fails for a city with none.
    days: Option<[Day; 2]>,
}

/// A city's latitude is its place in this list.
const CITIES: [City; 7] = [
    City {
        english: "Shanghai",
        chinese: "上海",
        zone: "Asia/Shanghai",
        days: Some([(OVERCAST, 12, 18), (RAIN, 10, 14)]),
    },
    City { english: "Beijing", chinese: "北京", zone: "Asia/Shanghai", days: Some([(CLEAR, -2, 7), (CLEAR, -3, 6)]) },
    City {
        english: "Shenzhen",
        chinese: "深圳",
        zone: "Asia/Shanghai",
        days: Some([(CLEAR, 21, 27), (OVERCAST, 20, 25)]),
    },
    City {
        english: "Harbin",
        chinese: "哈尔滨",
        zone: "Asia/Shanghai",
        days: Some([(SNOW, -15, -6), (SNOW, -17, -8)]),
    },
    City { english: "London", chinese: "伦敦", zone: "Europe/London", days: Some([(OVERCAST, 4, 9), (RAIN, 5, 11)]) },
    City {
        english: "Bristol",
        chinese: "布里斯托尔",
        zone: "Europe/London",
        days: Some([(RAIN, 6, 10), (CLEAR, 3, 8)]),
    },
    City { english: "Reykjavik", chinese: "雷克雅未克", zone: "Atlantic/Reykjavik", days: None },
];

pub struct StandIn {
    address: std::net::SocketAddr,
    server: JoinHandle<std::io::Result<()>>,
}

impl StandIn {
    pub fn start(today: Date) -> Result<Self> {
        let runtime = net::runtime()?;
        let failed = |error| Error::internal(format!("cannot listen on loopback for the weather stand-in: {error}"));
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let routes = Router::new().route("/search", get(search)).route("/forecast", get(forecast)).with_state(today);
        Ok(Self { address, server: runtime.spawn(axum::serve(listener, routes).into_future()) })
    }

    pub fn settings(&self) -> Weather {
        let url = |path| format!("http://{}/{path}", self.address);
        Weather { geocoding_url: url("search"), forecast_url: url("forecast"), ..Weather::default() }
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.server.abort();
    }
}

#[derive(Deserialize)]
struct Search {
    name: String,
    language: String,
}

#[derive(Deserialize)]
struct Forecast {
    latitude: f64,
    start_date: Date,
    end_date: Date,
}

async fn search(Query(Search { name, language }): Query<Search>) -> Json<Value> {
    let found =
        CITIES.iter().enumerate().find(|(_, city)| city.english.eq_ignore_ascii_case(&name) || city.chinese == name);
    Json(found.map_or(json!({}), |(index, city)| {
        let name = if language == "zh" { city.chinese } else { city.english };
        json!({"results": [{"name": name, "latitude": index, "longitude": 0, "timezone": city.zone}]})
    }))
}

async fn forecast(State(today): State<Date>, Query(asked): Query<Forecast>) -> Result<Json<Value>, StatusCode> {
    let [now, later] =
        CITIES.get(asked.latitude as usize).and_then(|city| city.days).ok_or(StatusCode::SERVICE_UNAVAILABLE)?;
    let following = std::iter::successors(Some(asked.start_date), |date| date.tomorrow().ok());
    let dates: Vec<Date> = following.take_while(|date| *date <= asked.end_date).take(16).collect();
    let column = |cell: fn(Day) -> i8| {
        dates.iter().map(|date| cell(if *date <= today { now } else { later })).collect::<Vec<_>>()
    };
    Ok(Json(json!({
        "current": {"weather_code": now.0, "temperature_2m": (now.1 + now.2) / 2},
        "daily": {
            "time": dates,
            "weather_code": column(|day| day.0),
            "temperature_2m_min": column(|day| day.1),
            "temperature_2m_max": column(|day| day.2),
            "precipitation_probability_max": column(|day| if day.0 >= RAIN { 90 } else { 5 }),
        },
    })))
}
