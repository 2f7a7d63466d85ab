use axum::response::Response;
use serde_json::{Value, json};

use super::{Asked, ask, machine};
use crate::llm::scripted::{Format, Scripted, call, text};
use crate::support::Kb;
use crate::support::stand_in::{Seen, StandIn, json_reply, respond};

fn parameter(request: &Seen, name: &str) -> String {
    let mut pairs = url::form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
    pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned()).unwrap_or_default()
}

fn place(name: &str, region: &str, country: &str, population: u32) -> Value {
    let code = (country == "China").then_some("CN");
    json!({"name": name, "admin1": region, "country": country, "country_code": code, "population": population,
        "latitude": 1.5, "longitude": 2.5, "timezone": "Asia/Shanghai"})
}

/// Open-Meteo's two endpoints. Today is cold and clear, and tomorrow mild and wet.
pub fn open_meteo(request: &Seen) -> Option<Response> {
    if request.uri.path() == "/forecast" {
        return json_reply(
            200,
            json!({
                "current": {"temperature_2m": 3.5, "relative_humidity_2m": null, "weather_code": 0},
                "daily": {"time": ["2026-11-18", "2026-11-19", "2026-11-20"], "weather_code": [0, 63, null],
                    "temperature_2m_min": [-1.0, 14.0, null], "temperature_2m_max": [5.0, 20.0, null],
                    "precipitation_probability_max": [0, 90, null]},
            }),
        );
    }
    let results = match (&*parameter(request, "name"), &*parameter(request, "language")) {
        ("Shanghai", "zh") => vec![place("上海", "上海市", "中国", 22_000_000)],
        ("Shanghai", _) => vec![place("Shanghai", "Shanghai", "China", 22_000_000)],
        ("New York", _) => vec![place("New York", "New York", "United States", 8_000_000)],
        ("Newport", _) => vec![
            place("Newport", "Rhode Island", "United States", 25_000),
            place("Newport News", "Virginia", "United States", 900_000),
            place("Newport", "Wales", "United Kingdom", 300_000),
        ],
        _ => return json_reply(200, json!({"generationtime_ms": 0.5})),
    };
    json_reply(200, json!({ "results": results }))
}

pub fn using(service: &StandIn, kb: Kb) -> Kb {
    kb.with("KB_WEATHER__GEOCODING_URL", &format!("{}/search", service.url))
        .with("KB_WEATHER__FORECAST_URL", &format!("{}/forecast", service.url))
        .with("KB_WEATHER__TIMEOUT_SECONDS", "120")
}

#[track_caller]
fn weather(kb: &Kb, question: &str) -> Asked {
    ask(kb, "get_weather", question)
}

#[test]
fn the_reply_names_the_place_that_was_chosen() {
    let service = StandIn::new(|request, _| open_meteo(request));
    let kb = using(&service, machine());
    weather(&kb, "魔都天气怎么样").says(&["上海（中国）", "open-meteo.com"]);
    weather(&kb, "上海市今天多少度").says(&["上海（中国）", "3.5°C"]);
    weather(&kb, "Weather in NYC").says(&["New York (United States)", "open-meteo.com"]);
    weather(&kb, "Weather in Newport").says(&["Newport (Wales, United Kingdom)"]);
    weather(&kb, "Weather in Newport, Wales, UK").says(&["Newport (Wales"]);
    weather(&kb, "上海，中国的天气").says(&["上海（中国）"]);
    weather(&kb, "Weather in Newport, RI").says(&["Newport (Rhode Island"]);

    let unknown = weather(&kb, "Weather in Atlantis");
    unknown.says(&["can't find a place called Atlantis"]);
    assert_eq!(unknown.status, "needs_input");
}

#[test]
fn a_country_may_be_named_in_chinese() {
    let service = StandIn::new(|request, _| open_meteo(request));
    let kb = using(&service, machine());
    let asked = call("get_weather", json!({"city": "上海，中国"}));
    let server = Scripted::saying(Format::Ollama, [asked, text("It is clear.")]);
    let reply = server.ask(&kb, "What is the weather in Shanghai?");
    assert_eq!(reply["tool_calls"][0]["ok"], true, "{reply}");
}

#[test]
fn the_reply_leads_with_what_was_asked() {
    let service = StandIn::new(|request, _| open_meteo(request));
    let kb = using(&service, machine());
    for (question, opening) in [
        ("Is it cold in Shanghai?", "Yes, it is cold."),
        ("Will it be cold in Shanghai tomorrow?", "No, it is not cold."),
        ("Do I need an umbrella in Shanghai tomorrow?", "Yes, rain is likely."),
        ("Will it drop below zero in Shanghai today?", "Yes, it gets that cold."),
        ("上海有雨吗", "应该不会下雨。"),
        ("上海明天有雨吗", "有雨"),
        ("How cold is it in Shanghai?", "Shanghai (China), Wednesday"),
    ] {
        let text = weather(&kb, question).text;
        assert!(text.starts_with(opening), "{question}: {text}");
    }
}

#[test]
fn dates_reach_the_service_and_those_it_cannot_give_are_named() {
    let service = StandIn::new(|request, _| open_meteo(request));
    let kb = using(&service, machine());
    let stretch = weather(&kb, "Weather in Shanghai for the next two days");
    stretch.says(&["2026-11-18: clear", "2026-11-19: rain"]);
    let range = ["start_date", "end_date", "timezone"].map(|name| parameter(&service.seen()[1], name));
    assert_eq!(range, ["2026-11-18", "2026-11-19", "Asia/Shanghai"]);

    weather(&kb, "Weather in Shanghai on Friday").says(&["no forecast for Shanghai on 2026-11-20"]);
    let calls = service.seen().len();
    weather(&kb, "Weather in Shanghai on March 5").says(&["no forecast for 2027-03-05"]);
    assert_eq!(service.seen().len(), calls);
}

#[test]
fn a_day_that_cannot_be_placed_is_asked_about() {
    let service = StandIn::new(|request, _| open_meteo(request));
    let kb = using(&service, machine());
    let say = |words| kb.json(&["ask", "--session", "a", words]);
    assert_eq!(say("Will it rain in Shanghai on Thanksgiving?")["status"], "needs_input");
    assert_eq!(say("tomorrow")["tool_calls"][0]["arguments"], json!({"city": "Shanghai", "date": "2026-11-19"}));
}

#[test]
fn preferences_give_the_city_and_the_unit_of_replies_and_conditions() {
    let service = StandIn::new(|request, _| open_meteo(request));
    let kb = using(&service, machine());
    assert_eq!(weather(&kb, "How is the weather?").status, "needs_input");
    assert!(service.seen().is_empty());
    kb.ok(&["ask", "I live in Shanghai"]);
    kb.ok(&["ask", "Remember that I prefer Fahrenheit"]);
    weather(&kb, "How is the weather?").says(&["Shanghai", "high 41°F"]);
    weather(&kb, "If it is below 40 degrees tomorrow, remind me at 7am to take gloves").says(&["does not meet"]);
}

#[test]
fn bad_weather_is_wet_weather() {
    let service = StandIn::new(|request, _| open_meteo(request));
    let kb = using(&service, machine());
    for (request, is_set) in [
        ("If the weather in Shanghai is bad tomorrow, remind me at 7am to book a taxi", true),
        ("If the weather in Shanghai is not bad tomorrow, remind me at 7am to cycle", false),
        ("如果上海明天天气不好，早上7点提醒我叫车", true),
    ] {
        let reply = kb.json(&["ask", request]);
        assert_eq!(reply["tool_calls"][1]["name"] == "add_reminder", is_set, "{reply}");
    }
}

#[test]
fn each_part_of_a_condition_counts() {
    let service = StandIn::new(|request, _| open_meteo(request));
    let kb = using(&service, machine());
    for (condition, is_set) in [("rains and is hot", false), ("is hot or rains", true), ("rains and is not hot", true)]
    {
        let reply =
            kb.json(&["ask", &format!("If it {condition} in Shanghai tomorrow, remind me at 7am to book a taxi")]);
        assert_eq!(reply["tool_calls"][1]["name"] == "add_reminder", is_set, "{reply}");
    }
}

#[test]
fn a_condition_is_settled_by_the_forecast_of_its_own_place_and_day() {
    let service = StandIn::new(|request, _| open_meteo(request));
    let kb = using(&service, machine());
    let condition = "If it rains in Shanghai tomorrow, remind me at 7am to book a taxi";
    for (before, forecasts) in [
        ("What is the weather in New York tomorrow?", 2),
        ("What is the weather in Shanghai today?", 2),
        ("What is the weather in Shanghai tomorrow?", 1),
    ] {
        let reply = kb.json(&["ask", &format!("{before} {condition} for trip {}", before.len())]);
        let (reminder, asked) = reply["tool_calls"].as_array().unwrap().split_last().unwrap();
        assert_eq!((&reminder["name"], asked.len()), (&json!("add_reminder"), forecasts), "{reply}");
    }
}

#[test]
fn a_condition_on_today_asks_for_a_time_once_the_morning_is_over() {
    let service = StandIn::new(|request, _| open_meteo(request));
    let kb = using(&service, machine());
    let say = |words| kb.json(&["ask", "--session", "a", words]);
    let asked = say("If it is cold in Shanghai, remind me to take gloves");
    assert!(asked["answer"].as_str().unwrap().ends_with("At what time should I remind you?"), "{asked}");
    assert_eq!(say("5pm")["tool_calls"][0]["result"]["at"], "2026-11-18T17:00:00+08:00");
}

#[test]
fn a_failure_that_may_pass_is_tried_again() {
    let service = StandIn::new(|request, before| match before {
        0 => json_reply(503, json!({})),
        1 => json_reply(429, json!({"error": true, "reason": "API request limit exceeded"})),
        _ => open_meteo(request),
    });
    assert_eq!(weather(&using(&service, machine()), "Weather in Shanghai").status, "answered");
    assert_eq!(service.seen().len(), 4);
}

#[test]
fn retries_are_bounded_and_the_error_says_whether_another_can_help() {
    for (status, body, attempts, retryable, cause) in [
        (503, String::new(), 3, true, "HTTP 503"),
        (400, String::new(), 1, false, "HTTP 400"),
        (200, "<html>Sign in</html>".to_owned(), 1, false, "not in Open-Meteo's format"),
        (200, " ".repeat(2 << 20), 1, false, "too large"),
    ] {
        let service = StandIn::new(move |_, _| respond(status, ("content-type", "text/html"), body.clone()));
        let asked = weather(&using(&service, machine()), "Weather in Shanghai");
        asked.says(&[cause]);
        assert_eq!(
            (&*asked.status, service.seen().len(), &asked.result["error"]["retryable"]),
            ("failed", attempts, &json!(retryable))
        );
    }
}

#[test]
fn a_silent_service_times_out() {
    let service = StandIn::new(|_, _| None);
    let kb = using(&service, machine()).with("KB_WEATHER__TIMEOUT_SECONDS", "1").with("KB_WEATHER__RETRIES", "0");
    weather(&kb, "上海天气").says(&["天气服务暂时不可用", "timed out"]);
}

#[test]
fn the_key_is_sent_and_never_shown() {
    let key = "paid&plan=7731";
    let service =
        StandIn::new(|request, before| if before == 0 { open_meteo(request) } else { json_reply(403, json!({})) });
    let asked = weather(&using(&service, machine()).with("KB_WEATHER__API_KEY", key), "Weather in Shanghai");
    assert_eq!(service.seen().iter().map(|request| parameter(request, "apikey")).collect::<Vec<_>>(), [key, key]);
    assert!(asked.status == "failed" && !asked.printed.contains("7731"), "{}", asked.printed);
}

#[test]
fn several_days_are_dry_only_if_each_is() {
    let service = StandIn::new(|request, _| open_meteo(request));
    let asked = weather(&using(&service, machine()), "Will it be dry in Shanghai for the next 2 days?");
    assert!(asked.text.starts_with("No"), "{}", asked.text);
}
