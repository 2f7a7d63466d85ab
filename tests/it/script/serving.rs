//! State, reloading, and the server's own rules on agent routes.

use serde_json::{Value, json};

use super::{Served, assert_has, send};
use crate::support::stand_in::{StandIn, json_reply};
use crate::support::{Kb, project_path, wait_until};

const STORE: &str = r#"
agent put { on request { ctx.set(input.key, input.value, input.ttl) reply ctx.get(input.key) } }
agent get { on request { reply ctx.get(input.key) } }
agent drop { on request { ctx.delete(input.key) } }
"#;

fn put(served: &Served, session: &str, key: &str, value: impl Into<Value>) -> (u16, Value) {
    served.post("put", session, json!({ "key": key, "value": value.into() }))
}

fn get(served: &Served, session: &str, key: &str) -> Value {
    served.reply("get", session, json!({ "key": key }))
}

#[test]
fn state_belongs_to_its_session_and_a_value_too_large_changes_nothing() {
    let served = Served::source(Kb::without_models(), STORE);
    put(&served, "a", "k", json!({ "n": [1] }));
    assert_eq!(get(&served, "b", "k"), Value::Null);
    assert_eq!(put(&served, "", "k", 1).1["reply"], 1);
    assert_eq!(get(&served, "", "k"), Value::Null);

    let (status, body) = put(&served, "a", "k", "x".repeat(64 << 10));
    assert_eq!(status, 413);
    assert_has(&body["error"]["message"], "scripts.session_bytes");
    assert_eq!(get(&served, "a", "k"), json!({ "n": [1] }));
    assert_eq!(served.post("drop", "a", json!({ "key": "k" })), (200, json!({ "reply": null })));
    assert_eq!(get(&served, "a", "k"), Value::Null);
}

#[test]
fn the_total_is_bounded_and_expired_state_is_swept_unvisited() {
    let kb = Kb::without_models().with("KB_SCRIPTS__TOTAL_STATE_BYTES", "10000").with("KB_SCRIPTS__STATE_SECONDS", "1");
    let served = Served::source(kb, STORE);
    served.reply("put", "stays", json!({ "key": "k", "value": "kept", "ttl": 3600 }));
    let (status, body) = put(&served, "greedy", "k", "x".repeat(9500));
    assert_eq!(status, 503);
    assert_has(&body["error"]["message"], "scripts.total_state_bytes");

    assert_eq!(put(&served, "gone", "k", "x".repeat(6000)).0, 200);
    wait_until("there is room again", || put(&served, "next", "k", "x".repeat(6000)).0 == 200);
    assert_eq!((get(&served, "gone", "k"), get(&served, "stays", "k")), (Value::Null, json!("kept")));
}

#[test]
fn tokens_guard_agents_and_keep_their_state_apart() {
    let kb = Kb::without_models();
    let [first, second] =
        ["first", "second"].map(|name| kb.json(&["token", "add", name])["token"].as_str().unwrap().to_owned());
    let served = Served::source(kb, STORE);
    let with = |token: &str, agent: &str| {
        send(served.request(agent, "s", json!({ "key": "k", "value": 1 })).bearer_auth(token))
    };
    assert_eq!(put(&served, "s", "k", 1).0, 401);
    with(&first, "put");
    assert_eq!(with(&first, "get").1, json!({ "reply": 1 }));
    assert_eq!(with(&second, "get").1, json!({ "reply": null }));
}

#[test]
fn concurrent_requests_in_a_session_lose_no_update() {
    let service = StandIn::new(|_, _| json_reply(200, json!(1)));
    let source = r#"
        tool step { type = "http" endpoint = env.SERVICE }
        agent count { on request {
          n = (ctx.get("n") || 0) + call tool.step()
          ctx.set("n", n)
          reply n
        } }"#;
    let served = Served::source(Kb::without_models().with("SERVICE", &service.url), source);
    std::thread::scope(|scope| {
        for _ in 0..16 {
            scope.spawn(|| (0..5).for_each(|_| drop(served.reply("count", "s", json!({})))));
        }
    });
    assert_eq!(served.reply("count", "s", json!({})), 81);
}

fn serve_hanging(kb: Kb, service: &StandIn) -> Served {
    let source = r#"
        tool silent { type = "http" endpoint = env.SERVICE timeout_ms = 600000 }
        agent hang { on request { ctx.set("k", "waiting") call tool.silent() } }"#;
    Served::source(kb.with("SERVICE", &service.url), &[source, STORE].concat())
}

#[test]
fn hung_tools_delay_no_other_request_even_in_their_session() {
    let service = StandIn::new(|_, _| None);
    let served = serve_hanging(Kb::without_models().with("KB_SERVER__TIMEOUT_SECONDS", "600"), &service);
    let hanging =
        [(); 40].map(|()| served.request("hang", "s", json!({}))).map(|request| std::thread::spawn(|| request.send()));
    wait_until("every call hangs", || service.seen().len() == hanging.len());
    assert_eq!(get(&served, "s", "k"), "waiting");
    assert!(hanging.iter().all(|request| !request.is_finished()));
}

#[test]
fn the_servers_deadline_limits_and_counts_cover_agents() {
    let service = StandIn::new(|_, _| None);
    let kb = Kb::without_models().with("KB_SERVER__TIMEOUT_SECONDS", "2").with("KB_SERVER__MAX_BODY_KB", "16");
    let served = serve_hanging(kb, &service);
    assert_eq!(served.post("hang", "s", json!({})).0, 504);
    assert_eq!(put(&served, "s", "k", "x".repeat(20_000)).0, 413);
    assert_eq!(get(&served, "s", "k"), "waiting");
    assert_eq!(send(served.request("get", "s", json!({})).body("{oops")).0, 400);
    assert_eq!(put(&served, &"s".repeat(200), "k", 1).0, 400);
    assert_has(&served.post("get", "s", json!({})).1["error"]["message"], "line 5, column 32");
    let (status, body) = served.post("nobody", "s", json!({}));
    assert_eq!(status, 404);
    assert_has(&body["error"]["message"], "drop, get, hang, put");

    let (_, stats) = send(served.client.get(format!("{}/stats", served.url)));
    assert_eq!(stats["tool_calls"]["silent"], 1);
    assert!(stats["routes"]["/agent/{name}"].is_object(), "{stats}");
}

#[test]
fn edits_reload_and_a_broken_one_leaves_the_last_good_version() {
    let served = Served::source(Kb::without_models(), STORE);
    put(&served, "s", "k", "kept");
    let tools = r#"
        tool shown { type = "builtin" handler = "time" description = "The shop's clock" offer = true }
        tool private { type = "builtin" handler = "time" description = "Not for the model" }
        agent config { on request { reply call tool.llm_config() } }"#;
    served.kb.write("agents/more.agent", tools);
    wait_until("the new agent answers", || served.post("config", "", json!({})).0 == 200);
    let config = served.reply("config", "", json!({})).to_string();
    assert!(config.contains("\"shown\"") && !config.contains("\"private\""), "{config}");

    served.kb.write("agents/more.agent", "agent config { on request { reply oops } }");
    served.wait_for_log("variable `oops` is not in scope");
    assert!(served.reply("config", "", json!({})).to_string().contains("\"shown\""));

    served.kb.write("agents/more.agent", r#"agent config { on request { reply [2, call tool.llm_config()] } }"#);
    wait_until("the mended agent answers", || served.reply("config", "", json!({}))[0] == 2);
    assert!(!served.reply("config", "", json!({})).to_string().contains("\"shown\""));
    assert_eq!(get(&served, "s", "k"), "kept");
}

#[test]
fn citations_are_numbered_through_several_answers() {
    let kb = Kb::new();
    kb.write("docs/leave.md", std::fs::read(project_path("corpus/policies/leave.md")).unwrap());
    kb.write("docs/parking.md", "# Parking\n\nThe car park has twelve spaces for visitors.\n");
    kb.ok(&["ingest", "docs"]);
    let source = "agent both { on request { reply [call kb.ask(input[0]).answer, call kb.ask(input[1]).answer] } }";
    let questions = json!(["How many unused days carry over?", "How many spaces does the car park have?"]);
    let (_, body) = Served::source(kb, source).post("both", "", questions);
    let citations = body["citations"].as_array().unwrap();
    assert_has(&body["reply"][0], "[1]");
    assert_has(&body["reply"][1], &format!("[{}]", citations.len()));
    assert_has(&citations[citations.len() - 1]["path"], "parking.md");
}
