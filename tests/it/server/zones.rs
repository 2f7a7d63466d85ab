use serde_json::{Value, json};

use super::served::Served;
use crate::support::Kb;

#[test]
fn times_are_read_and_stated_in_the_zone_that_a_request_names() {
    let served = Served::start(Kb::without_models().with("KB_NOW", "2026-11-18T02:00:00Z"));
    let ask = |question: &str, timezone: Value| {
        served.api.post("/v1/ask", json!({"question": question, "timezone": timezone}))
    };
    let due = |timezone| ask("Remind me at 3pm to stretch", timezone).ok()["tool_calls"][0]["result"]["at"].clone();
    assert_eq!(due(json!("Asia/Shanghai")), "2026-11-18T15:00:00+08:00");
    assert_eq!(due(json!("-3:30")), "2026-11-18T15:00:00-03:30");
    assert_eq!(due(Value::Null), "2026-11-18T15:00:00+00:00");
    assert_eq!(served.api.get("/v1/reminders").ok()["reminders"][0]["at"], "2026-11-18T07:00:00+00:00");

    for (question, reply) in [
        ("What time is it?", "10:00"),
        ("List my reminders", "#1 Wednesday, 2026-11-18 at 15:00"),
        ("Cancel the 3pm reminder", "#1 "),
        ("Undo", "at 15:00"),
    ] {
        let answer = ask(question, json!("Asia/Shanghai")).ok();
        assert!(answer["answer"].as_str().unwrap().contains(reply), "{answer}");
    }
    let chat = served.api.post("/chat", json!({"prompt": "What time is it?", "timezone": "Asia/Tokyo"})).ok();
    assert!(chat["reply"].as_str().unwrap().contains("11:00"), "{chat}");
    for unknown in ["Mars/Olympus", "", "../../etc/passwd", "+99:00"] {
        ask("Remind me at 4pm to stretch", json!(unknown)).assert_refused(400, "IANA");
    }
}
