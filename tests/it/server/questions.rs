//! Asking and searching, and the records that questions leave.

use reqwest::Method;
use serde_json::{Value, json};

use super::served::{Reply, Served, texts};
use super::{QUESTION, with_documents};
use crate::support::{Kb, wait_until};

#[test]
fn every_way_of_asking_gives_the_terminals_answer() {
    let Served { api, kb, .. } = &Served::start(with_documents(Kb::new()));
    let answer = api.ask(QUESTION, None);
    assert_eq!((&answer["status"], &answer["session"]), (&json!("answered"), &Value::Null));
    assert!(answer["answer"].as_str().unwrap().replace("**", "").contains("five unused days"), "{answer}");
    assert_eq!(answer["citations"][0]["path"], "docs/leave.md");
    assert_eq!(kb.json(&["ask", QUESTION])["answer"], answer["answer"]);
    assert_eq!(api.post("/chat", json!({"prompt": QUESTION})).ok()["reply"], answer["answer"]);

    let streamed = api.post("/v1/ask", json!({"question": QUESTION, "stream": true}));
    let events = streamed.events();
    let steps: Vec<_> = events.iter().filter(|(name, _)| *name == "step").map(|(_, step)| &step["type"]).collect();
    assert_eq!(steps[..3], ["planned", "call", "result"]);
    let [.., ("text", text), ("answer", last)] = &events[..] else { panic!("{}", streamed.text) };
    assert_eq!((&text["text"], &last["answer"]), (&answer["answer"], &answer["answer"]));

    assert_eq!(api.ask("What is the boiling point of mercury?", None)["status"], "not_found");
}

#[test]
fn search_takes_a_count_a_mode_and_a_path() {
    let Served { api, kb, .. } = &Served::start(with_documents(Kb::new()));
    let search = |body| texts(&api.post("/v1/search", body).ok()["passages"], "path");
    assert_eq!(
        api.post("/v1/search", json!({"query": "hotel"})).ok()["passages"],
        kb.json(&["search", "hotel"])["passages"]
    );
    assert_eq!(search(json!({"query": "price of lodging", "mode": "dense", "k": 1})), ["docs/travel.md"]);
    assert!(search(json!({"query": "price of lodging", "mode": "keyword"})).is_empty());
    assert_eq!(search(json!({"query": "hotel leave", "path": "leave.md"})), ["docs/leave.md"]);
    assert!(search(json!({"query": "hotel", "collection": "empty"})).is_empty());
}

#[test]
fn what_another_process_ingests_is_found_at_once() {
    let Served { api, kb, .. } = &Served::start(with_documents(Kb::without_models()));
    assert!(api.search("bicycle").is_empty());
    kb.write("docs/cycling.md", "A bicycle can be parked in the yard.");
    kb.run(&["ingest"]);
    assert_eq!(api.search("bicycle"), ["docs/cycling.md"]);
}

#[test]
fn watching_follows_the_folder() {
    let Served { api, kb, .. } = &Served::with_flags(with_documents(Kb::without_models()), &["--watch"]);
    kb.write("docs/cycling.md", "A bicycle can be parked in the yard.");
    wait_until("the new file is found", || api.search("bicycle") == ["docs/cycling.md"]);
}

#[test]
fn a_conversation_outlives_the_server_until_it_is_deleted() {
    let served = Served::start(Kb::without_models().with("KB_NOW", "2026-06-08T09:00:00Z"));
    assert_eq!(served.api.ask("Remind me to pack", Some("出差 plans"))["status"], "needs_input");

    let Served { api, .. } = &served.restart();
    assert_eq!(api.ask("tomorrow at 5pm", Some("出差 plans"))["status"], "answered");
    assert_eq!(api.get("/v1/reminders").ok()["reminders"][0]["at"], "2026-06-09T17:00:00+00:00");
    assert_eq!(texts(&api.get("/v1/conversations").ok()["conversations"], "title"), ["Remind me to pack"]);
    let path = "/v1/conversations/出差 plans";
    assert_eq!(texts(&api.get(path).ok()["turns"], "question"), ["Remind me to pack", "tomorrow at 5pm"]);
    let runs = api.get("/v1/runs?limit=1").ok();
    assert_eq!(texts(&runs["runs"], "question"), ["tomorrow at 5pm"]);
    assert_eq!(api.get(&format!("/v1/runs/{}", runs["runs"][0]["id"])).ok(), runs["runs"][0]);

    assert_eq!(api.delete(path).status, 204);
    api.get(path).assert_refused(404, "no conversation");
    assert_eq!(api.get("/v1/runs").ok()["runs"], json!([]));
}

#[test]
fn a_reminder_falls_due_once_unless_it_is_cancelled() {
    let served = Served::start(Kb::without_models().with("KB_NOW", "2026-06-08T09:00:00Z"));
    let add = |text, at| served.api.post("/v1/reminders", json!({"text": text, "at": at}));
    add("water the plants", "2026-06-08T18:00:00+08:00").ok();
    let unwanted = format!("/v1/reminders/{}", add("cancel me", "2026-06-08T11:00:00Z").ok()["id"]);
    assert_eq!(served.api.delete(&unwanted).status, 204);
    served.api.delete(&unwanted).assert_refused(404, "no pending reminder");
    add("too late", "2020-01-01T00:00:00Z").assert_refused(400, "");

    let Served { api, .. } = &Served { kb: served.kb.with("KB_NOW", "2026-06-08T12:00:00Z"), ..served }.restart();
    wait_until("it falls due", || api.get("/v1/reminders").ok()["due"] != json!([]));
    let list = api.get("/v1/reminders").ok();
    assert_eq!(texts(&list["due"], "text"), ["water the plants"]);
    let later = api.get(&format!("/v1/reminders?after={}", list["due"][0]["delivery"])).ok();
    assert_eq!(later, json!({"reminders": [], "due": [], "dismissed": 0}));
}

#[test]
fn bad_requests_get_one_shape_of_error_that_names_the_fault() {
    let Served { api, .. } = &Served::start(Kb::without_models());
    for (path, body, status, words) in [
        ("/v1/ask", json!({}), 400, "question"),
        ("/v1/ask", json!(["hello"]), 400, "object"),
        ("/v1/ask", json!({"question": " "}), 400, "empty"),
        ("/v1/ask", json!({"question": " ", "stream": true}), 400, "empty"),
        ("/v1/ask", json!({"question": "hi", "sesion": "a"}), 400, "sesion"),
        ("/v1/ask", json!({"question": "hi", "collection": "../other"}), 400, "not a collection name"),
        ("/v1/ask", json!({"question": "a".repeat(4001)}), 413, "4000 characters"),
        ("/v1/search", json!({"query": ""}), 400, "empty"),
        ("/v1/search", json!({"query": "a ".repeat(50_000)}), 413, "characters"),
        ("/v1/search", json!({"query": "a", "k": 0}), 400, "k must be"),
        ("/v1/search", json!({"query": "a", "mode": "fuzzy"}), 400, "hybrid"),
        ("/v1/chat/completions", json!({"messages": []}), 400, "user"),
        ("/v1/nothing", json!({}), 404, "/openapi.json"),
        ("/health", json!({}), 405, "/openapi.json"),
    ] {
        api.post(path, body).assert_refused(status, words);
    }
    api.get("/v1/runs/first").assert_refused(400, "first");
    api.get("/v1/runs?limit=0").assert_refused(400, "limit");

    let raw = |body: &'static str| Reply::to(api.request(Method::POST, "/chat").body(body));
    raw("{\"prompt\": ").assert_refused(400, "JSON");
    let reply = raw("\u{FEFF}{\"prompt\": \"What is 15% of 240?\"}\r\n").ok();
    assert!(reply["reply"].as_str().unwrap().contains("36"), "{reply}");
}

#[test]
fn a_turn_keeps_its_scope_and_its_time() {
    let Served { api, .. } = &Served::start(with_documents(Kb::without_models()));
    let id = api.get("/v1/documents?path=leave.md").ok()["documents"][0]["id"].take();
    api.post("/v1/ask", json!({"question": QUESTION, "session": "s", "documents": [id]})).ok();
    api.ask(QUESTION, Some("s"));
    assert!(api.get("/v1/conversations/s").ok()["turns"][0]["at"].is_string());
    assert_eq!(api.delete(&format!("/v1/documents/{}", id.as_str().unwrap())).status, 204);
    let turns = api.get("/v1/conversations/s").ok()["turns"].take();
    assert_eq!([&turns[0]["scope"], &turns[1]["scope"]], [&json!({"path": [], "documents": [id]}), &json!(null)]);
}
