//! Tokens, and requests from other sites.

use reqwest::Method;
use serde_json::json;

use super::served::{Reply, Served, texts};
use super::with_documents;
use crate::support::Kb;

#[test]
fn letting_other_machines_in_needs_a_token() {
    let wide = Kb::without_models().run(&["serve", "--listen", "0.0.0.0:0"]);
    let proxied =
        Kb::without_models().with("KB_SERVER__ALLOWED_HOSTS", "kb.example").run(&["serve", "--listen", "127.0.0.1:0"]);
    for output in [wide, proxied] {
        assert_eq!(output.code, 2);
        assert!(output.stderr.contains("kb token add"), "{}", output.stderr);
    }
}

#[test]
fn a_short_token_is_warned_of_when_other_machines_are_let_in() {
    for (token, is_warned) in [("x", true), ("the-operator-has-every-right", false)] {
        let kb = Kb::without_models().with("KB_SERVER__TOKEN", token).with("KB_SERVER__ALLOWED_HOSTS", "kb.example");
        let served = Served::start(kb);
        served.api.holding(token).get("/v1/collections").ok();
        assert_eq!(served.log().contains("short enough to guess"), is_warned, "{token}");
    }
}

#[test]
fn every_route_that_holds_data_needs_the_token() {
    let Served { api, .. } = &Served::start(Kb::without_models().with("KB_SERVER__TOKEN", "open sesame"));
    let document = api.get("/openapi.json").ok();
    let mut public = Vec::new();
    for (path, operations) in document["paths"].as_object().unwrap() {
        for method in operations.as_object().unwrap().keys() {
            let request = api.holding("wrong").request(method.to_uppercase().parse().unwrap(), path);
            if Reply::to(request).status != 401 {
                public.push(path.as_str());
            }
        }
    }
    assert_eq!(public, ["/health", "/ready"]);
    api.call_tool("list_documents", json!({})).assert_refused(401, "Authorization: Bearer");
    assert_eq!(api.get("/").status, 200);
    assert_eq!(api.holding("open sesame").get("/v1/collections").ok()["rights"], "write");
}

#[test]
fn tokens_take_effect_on_a_running_server_and_are_stored_as_hashes() {
    let served = Served::start(Kb::without_models());
    let Served { api, kb, .. } = &served;
    api.get("/v1/documents").ok();
    let secret = kb.ok(&["token", "add", "bot"]).trim().to_owned();
    api.get("/v1/documents").assert_refused(401, "needs a token");
    api.holding(&secret).get("/v1/documents").ok();

    assert_eq!(texts(&kb.json(&["token", "list"])["tokens"], "name"), ["bot"]);
    assert_eq!(kb.run(&["token", "add", "bot"]).code, 1);
    let files = std::fs::read_dir(kb.data_dir()).unwrap().filter_map(|entry| std::fs::read(entry.ok()?.path()).ok());
    let stored = String::from_utf8_lossy(&files.flatten().collect::<Vec<_>>()).into_owned();
    assert!(stored.contains("bot") && !stored.contains(&secret) && !served.log().contains(&secret));

    kb.ok(&["token", "revoke", "bot"]);
    api.holding(&secret).get("/v1/documents").assert_refused(401, "revoked");
    api.get("/v1/documents").assert_refused(401, "needs a token");
}

#[test]
fn a_token_has_only_its_rights_and_its_collections() {
    let served = Served::start(with_documents(Kb::without_models()));
    let reader = served.add_token("reader", &[]);
    let id = texts(&reader.get("/v1/documents").ok()["documents"], "id").remove(0);
    reader.send_file("a.md", "Text.").assert_refused(403, "--write");
    reader.delete(&format!("/v1/documents/{id}")).assert_refused(403, "--write");

    let wiki = served.add_token("wiki", &["--write", "--collections", "wiki"]);
    assert_eq!(wiki.upload("hotel.md", "The hotel has a pool.")["collection"], "wiki");
    assert_eq!(wiki.search("hotel"), ["uploads/hotel.md"]);
    assert_eq!(texts(&wiki.get("/v1/collections").ok()["collections"], "collection"), ["wiki"]);
    assert_eq!(texts(&reader.get("/v1/models").ok()["data"], "id"), ["kb", "kb:wiki"]);
    let chat = json!({"model": "kb:default", "messages": [{"role": "user", "content": "hotel limit"}]});
    for refused in [
        wiki.post("/v1/search", json!({"query": "hotel", "collection": "default"})),
        wiki.post("/v1/ask", json!({"question": "hotel limit", "collection": "default"})),
        wiki.post("/v1/chat/completions", chat),
        wiki.get("/v1/documents?collection=default"),
        wiki.delete(&format!("/v1/documents/{id}?collection=default")),
    ] {
        refused.assert_refused(403, "does not reach");
    }
    wiki.get(&format!("/v1/documents/{id}")).assert_refused(404, "no document");
    for arguments in [json!({"path": "leave.md"}), json!({"path": id}), json!({"path": id, "collection": "default"})] {
        assert_eq!(reader.call_tool("file_read", arguments.clone()).ok()["result"]["isError"], false);
        assert_eq!(wiki.call_tool("file_read", arguments).ok()["result"]["isError"], true);
    }
}

#[test]
fn one_tokens_records_are_invisible_to_another() {
    let served = Served::start(Kb::without_models());
    let (first, second) = (served.add_token("first", &["--write"]), served.add_token("second", &["--write"]));
    first.ask("Remember that my home city is Lisbon", Some("shared-name"));
    let reminder = first.post("/v1/reminders", json!({"text": "Lisbon", "at": "2099-01-01T09:00:00Z"})).ok();
    let upload = first.upload("Lisbon.md", "Trams.");
    let run = first.get("/v1/runs").ok()["runs"][0]["id"].take();

    let shows = |reply: Reply| reply.ok().to_string().contains("Lisbon");
    for path in ["/v1/conversations", "/v1/runs", "/v1/reminders", "/v1/uploads"] {
        assert!(shows(first.get(path)) && !shows(second.get(path)), "{path}");
    }
    for tool in ["llm_config", "list_reminders"] {
        assert!(shows(first.call_tool(tool, json!({}))) && !shows(second.call_tool(tool, json!({}))), "{tool}");
    }
    for missing in [
        second.get("/v1/conversations/shared-name"),
        second.delete("/v1/conversations/shared-name"),
        second.get(&format!("/v1/runs/{run}")),
        second.delete(&format!("/v1/reminders/{}", reminder["id"])),
        second.get(&format!("/v1/uploads/{}", upload["id"].as_str().unwrap())),
    ] {
        missing.assert_refused(404, "has that id");
    }
    second.ask("What is 2 + 2?", Some("shared-name"));
    assert_eq!(first.get("/v1/conversations").ok()["conversations"][0]["turns"], 1);

    served.kb.ok(&["token", "revoke", "first"]);
    assert!(!shows(served.add_token("first", &[]).get("/v1/conversations")));
}

#[test]
fn foreign_hosts_and_origins_are_refused_unless_listed() {
    let kb = Kb::without_models().with("KB_SERVER__TOKEN", "secret").with("KB_SERVER__ALLOWED_HOSTS", "kb.example");
    let served = Served::start(kb);
    let api = served.api.holding("secret");
    let send = |method, path, header, value: &str| Reply::to(api.request(method, path).header(header, value));
    for (method, path) in [(Method::GET, "/"), (Method::POST, "/v1/ask"), (Method::POST, "/mcp")] {
        send(method.clone(), path, "Host", "other.example").assert_refused(403, "server.allowed_hosts");
        send(method, path, "Origin", "https://other.example").assert_refused(403, "Origin");
    }
    let own_origin = format!("http://{}", api.address);
    for (header, value) in [("Host", "kb.example"), ("Origin", "https://kb.example"), ("Origin", &own_origin)] {
        send(Method::GET, "/v1/documents", header, value).ok();
    }
}
