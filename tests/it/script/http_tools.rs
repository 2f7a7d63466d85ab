//! What an HTTP tool sends, and what it makes of the reply.

use serde_json::{Value, json};

use super::{Served, assert_has};
use crate::support::Kb;
use crate::support::stand_in::{StandIn, json_reply, respond};

const KEY: &str = "k3y/with+signs";

fn serve_tool(service: &StandIn, fields: &str) -> Served {
    let source = format!(
        r#"tool service {{
          type = "http"
          endpoint = env.SERVICE + "/v1/{{path}}"
          params {{ path = "string required" note = "string" tags = "list" }}
          headers {{ "X-Key" = env.KEY }}
          {fields}
        }}
        agent relay {{ on request {{ reply call tool.service(input.path, input.note, tags: input.tags) }} }}"#
    );
    Served::source(Kb::without_models().with("SERVICE", &service.url).with("KEY", KEY), &source)
}

fn fetch(served: &Served, path: &str) -> Value {
    served.reply("relay", "", json!({ "path": path }))
}

#[test]
fn arguments_are_checked_and_travel_as_data() {
    let service = StandIn::new(|_, _| json_reply(200, json!({ "ok": true })));
    let served = serve_tool(&service, "");
    let input = json!({ "path": "../a?b#c", "note": "x&y=1\r\nX-Extra: 1", "tags": ["中", 2] });
    assert_eq!(served.reply("relay", "", input), json!({ "ok": true }));
    let request = service.seen()[0].clone();
    assert_eq!(request.uri, "/v1/..%2Fa%3Fb%23c?tags=%E4%B8%AD&tags=2&note=x%26y%3D1%0D%0AX-Extra%3A+1");
    assert!(!request.headers.contains_key("x-extra"));

    assert_has(&fetch(&served, "..")["error"], "cannot be empty, . or ..");
    assert_has(&served.reply("relay", "", json!({ "path": 7 }))["error"], "`path` must be of type string");
    assert_eq!(service.seen().len(), 1);
}

#[test]
fn each_kind_of_reply_becomes_a_value_or_a_bounded_error() {
    let service = StandIn::new(|request, _| match request.uri.path() {
        "/v1/empty" => respond(204, ("content-type", "application/json"), ""),
        "/v1/text" => respond(200, ("content-type", "text/plain; charset=utf-8"), "ok"),
        "/v1/page" => respond(200, ("content-type", "text/html"), "<h1>Sign in</h1>"),
        "/v1/huge" => json_reply(200, json!("x".repeat(2 << 20))),
        _ => respond(500, ("content-type", "text/plain"), "坏".repeat(5000)),
    });
    let served = serve_tool(&service, "");
    assert_eq!(fetch(&served, "empty"), Value::Null);
    assert_eq!(fetch(&served, "text"), "ok");
    assert_has(&fetch(&served, "page")["error"], "not JSON: <h1>Sign in");
    assert_has(&fetch(&served, "huge")["error"], "over 1048576 bytes");
    assert_eq!(fetch(&served, "broken"), json!({ "error": format!("HTTP 500: {}…", "坏".repeat(500)), "status": 500 }));
}

#[test]
fn retries_of_one_call_share_a_key_and_a_refusal_is_not_retried() {
    let service = StandIn::new(|_, earlier| match earlier {
        0 => json_reply(503, json!({})),
        1 => json_reply(429, json!({})),
        2 => json_reply(200, json!("done")),
        _ => json_reply(400, json!({})),
    });
    let served = serve_tool(&service, r#"method = "POST" retry = 5 backoff_ms = 1"#);
    assert_eq!(fetch(&served, "a"), "done");
    assert_eq!(fetch(&served, "a")["status"], 400);
    let keys: Vec<_> = service.seen().iter().map(|request| request.headers["idempotency-key"].clone()).collect();
    assert!(keys.len() == 4 && keys[0] == keys[1] && keys[1] == keys[2] && keys[2] != keys[3], "{keys:?}");
}

#[test]
fn a_silent_service_times_out() {
    let service = StandIn::new(|_, _| None);
    let served = serve_tool(&service, "timeout_ms = 50");
    assert_eq!(fetch(&served, "a"), json!({ "error": "timed out; the limit is 50 ms", "status": null }));
}

#[test]
fn redirects_stay_with_the_service() {
    let other = StandIn::new(|_, _| json_reply(200, json!("elsewhere")));
    let elsewhere = other.url.clone();
    let service = StandIn::new(move |request, _| match request.uri.path() {
        "/v1/moved" => respond(307, ("location", "/v1/here"), ""),
        "/v1/circle" => respond(307, ("location", "/v1/circle"), ""),
        "/v1/away" => respond(307, ("location", &elsewhere), ""),
        _ => json_reply(200, json!("here")),
    });
    let served = serve_tool(&service, "");
    assert_eq!(fetch(&served, "moved"), "here");
    assert_has(&fetch(&served, "circle")["error"], "is not followed");
    assert_has(&fetch(&served, "away")["error"], "is not followed");
    assert!(other.seen().is_empty());
}

#[test]
fn environment_values_reach_neither_a_reply_nor_the_log() {
    let service = StandIn::new(|request, _| {
        let key = request.headers["x-key"].to_str().unwrap();
        match request.uri.path() {
            "/v1/mirror" => json_reply(200, json!({ key: [format!("you sent {key}")] })),
            _ => respond(401, ("content-type", "application/json"), format!("\"bad {}\"", key.replace('/', "\\/"))),
        }
    });
    let served = serve_tool(&service, "");
    assert_eq!(fetch(&served, "mirror"), json!({ "[hidden]": ["you sent [hidden]"] }));
    assert_eq!(fetch(&served, "denied")["error"], "HTTP 401: \"bad [hidden]\"");

    served.kb.write("agents/more.agent", r#"tool wrong { type = "http" endpoint = env.KEY }"#);
    served.wait_for_log("not an http:// or https:// URL");
    let log = served.log.lock();
    assert!(!log.contains(KEY) && !log.contains(&service.url), "{log}");
}
