//! The programs in `examples/agents`.

use serde_json::json;

use super::{Served, assert_has};
use crate::support::stand_in::{StandIn, json_reply};
use crate::support::{Kb, project_path};

fn serve_example(kb: Kb, name: &str) -> Served {
    let kb = kb.with("KB_NOW", "2026-03-02T09:00:00Z");
    Served::path(kb, project_path(&format!("examples/agents/{name}.agent")).to_str().unwrap())
}

#[test]
fn the_dispatcher_routes_commands_and_keeps_three() {
    let served = serve_example(Kb::without_models(), "dispatcher");
    let send = |command: &str, text: &str| served.reply("dispatcher", "s", json!({ "command": command, "text": text }));
    assert_eq!(send("history", ""), json!([]));
    assert_eq!(send("Echo", "one"), "one");
    assert_eq!(send("calculate", "15% of 240"), "36");
    assert!(send("time", "Asia/Tokyo").to_string().contains("18:00"));
    assert_has(&send("dance", ""), "Commands:");
    send("echo", "two");
    send("echo", "three");
    assert_eq!(send("history", ""), json!(["echo: three", "echo: two", "calculate: 15% of 240"]));
}

#[test]
fn the_weather_agent_falls_back_on_its_second_service() {
    let main = StandIn::new(|_, earlier| match earlier {
        0 => json_reply(200, json!({ "summary": "rain", "celsius": 11.5 })),
        _ => json_reply(503, json!({})),
    });
    let backup = StandIn::new(|request, _| match request.uri.path() {
        "/cities/New%20York" => json_reply(200, json!({ "summary": "clear", "celsius": 3 })),
        _ => json_reply(404, json!("unknown city")),
    });
    let kb = Kb::without_models().with("WEATHER_URL", &main.url).with("BACKUP_WEATHER_URL", &backup.url);
    let served = serve_example(kb, "weather");

    assert_eq!(served.reply("weather", "s", json!({})), "Which city?");
    assert_eq!(served.reply("weather", "s", json!({ "city": "New York" })), "New York: rain, 11.5 °C");
    assert!(backup.seen().is_empty());
    assert_eq!(served.reply("weather", "s", json!({})), "New York: clear, 3 °C");
    assert_eq!(main.seen().len(), 1 + 3);
    assert_has(&served.reply("weather", "s", json!({ "city": "Atlantis" })), "No weather service answered: HTTP 404");
}

#[test]
fn the_helpdesk_cites_the_handbook_or_opens_a_ticket() {
    let desk = StandIn::new(|_, _| json_reply(201, json!({ "id": 42 })));
    let kb = Kb::new().with("DESK_URL", &desk.url).with("DESK_KEY", "desk-secret");
    kb.ok(&["ingest", project_path("corpus/policies/leave.md").to_str().unwrap()]);
    let served = serve_example(kb, "helpdesk");

    assert_eq!(served.reply("helpdesk", "s", json!({})), "What would you like to know?");
    let (_, answered) = served.post("helpdesk", "s", json!({ "question": "How many unused days carry over?" }));
    assert_has(&answered["reply"], "unused days carry over into the next year");
    assert_has(&answered["citations"][0]["path"], "leave.md");

    let question = "Who maintains the espresso machine in the canteen?";
    let (_, refused) = served.post("helpdesk", "s", json!({ "question": question }));
    assert_eq!(refused, json!({ "reply": "The handbook does not say." }));
    assert_has(&served.reply("helpdesk", "s", json!({ "escalate": true })), "Ticket 42 opened at 2026-03-02T09:00:00");
    let ticket = desk.seen()[0].clone();
    assert_eq!((ticket.method.as_str(), ticket.uri.path()), ("POST", "/tickets"));
    assert_eq!(ticket.headers["x-api-key"], "desk-secret");
    assert_eq!(ticket.body, json!({ "subject": question }).to_string());
}
