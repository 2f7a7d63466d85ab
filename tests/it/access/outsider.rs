//! Calls every route and tool that the server itself lists, as someone who has lost access to some documents.
//!
//! The same calls are first made while the user still has access. A call that shows nothing even then proves nothing, so
//! a new route or tool fails this test until it either shows the documents or is listed as having no way to.

use std::collections::BTreeSet;

use reqwest::Method;
use serde_json::{Map, Value, json};

use super::{MERGER, finds, with_board};
use crate::formats::make;
use crate::server::served::{Api, Reply, Served, texts};
use crate::support::{Kb, wait_until};

/// Each stands only in a restricted document, or in the name of one, and in no request.
const SECRETS: [&str; 4] = ["quokka", "73914", "okapi", "numbat"];
const SESSION: &str = "talk";
const SQL: &str = "SELECT * FROM t";
/// They are for administrators, show only what the caller gave them, or touch no document.
const WITHOUT_DOCUMENTS: &[&str] = &[
    "/health",
    "/metrics",
    "/ready",
    "/stats",
    "/v1/audit",
    "/v1/collections",
    "/v1/conversations",
    "/v1/conversations/{id}/pending",
    "/v1/dismissals",
    "/v1/documents/{id}/readers",
    "/v1/downloads",
    "/v1/grids/{id}/stop",
    "/v1/me",
    "/v1/models",
    "/v1/models/{id}",
    "/v1/ratings",
    "/v1/reminders",
    "/v1/reminders/{id}",
    "/v1/restrictions",
    "/v1/tokens",
    "/v1/tokens/{name}",
    "/v1/uploads",
    "/v1/uploads/{id}",
    "calculate",
    "get_current_time",
    "list_collections",
    "list_reminders",
    "llm_config",
    "system_info",
];

struct Caller {
    api: Api,
    openapi: Value,
    /// What a text field is filled with: words, paths and ids that lead to the restricted documents.
    probes: Vec<String>,
    /// The ids of the restricted ones.
    documents: Vec<String>,
    /// What replies have named, for the routes that take an id.
    ids: BTreeSet<String>,
    called: BTreeSet<String>,
    /// The routes and tools that showed a secret.
    showing: BTreeSet<String>,
}

impl Caller {
    fn call_everything(&mut self, methods: &[&str]) {
        (self.called, self.showing) = Default::default();
        let paths = self.openapi["paths"].as_object().unwrap().clone();
        for method in methods {
            for (path, operation) in paths.iter().filter_map(|(path, item)| Some((path, item.get(*method)?))) {
                self.call_route(method, path, operation);
            }
            self.finish_grids();
        }
        for endpoint in ["/mcp", "/mcp/lean"] {
            let listed = self.mcp(endpoint, "tools/list", json!({})).ok();
            for tool in listed["result"]["tools"].as_array().unwrap() {
                for arguments in self.variations(&tool["inputSchema"]) {
                    let reply = self.mcp(endpoint, "tools/call", json!({"name": tool["name"], "arguments": arguments}));
                    self.note(tool["name"].as_str().unwrap(), &reply);
                }
            }
        }
    }

    /// They are worked in the background, and a cell that is not there yet hides nothing.
    fn finish_grids(&self) {
        let is_running = |id: &String| self.api.get(&format!("/v1/grids/{id}")).text.contains(r#""state":"running""#);
        wait_until("the grids are done", || !self.ids.iter().any(is_running));
    }

    fn call_route(&mut self, method: &str, path: &str, operation: &Value) {
        let in_query = operation["parameters"].as_array().into_iter().flatten().filter(|it| it["in"] == "query");
        let properties: Map<_, _> =
            in_query.clone().map(|it| (it["name"].as_str().unwrap().to_owned(), it["schema"].clone())).collect();
        let required: Vec<_> = in_query.filter(|it| it["required"] == true).map(|it| &it["name"]).collect();
        let queries = self.variations(&json!({"properties": properties, "required": required}));
        let bodies = self.variations(&operation["requestBody"]["content"]["application/json"]["schema"]);
        let at = |id: &str, document: &str| {
            let parts = [("{id}", id), ("{document}", document), ("{page}", "1"), ("{column}", "0"), ("{name}", "ask")];
            parts.iter().fold(path.to_owned(), |path, (name, value)| path.replace(name, value))
        };
        let mut requests: Vec<_> = queries.iter().map(|query| (at(SESSION, "0"), query, &bodies[0])).collect();
        requests.extend(bodies.iter().map(|body| (at(SESSION, "0"), &queries[0], body)));
        let places = self.ids.iter().flat_map(|id| self.documents.iter().map(move |document| (id, document)));
        for address in places.map(|(id, document)| at(id, document)).collect::<BTreeSet<_>>() {
            requests.push((address, &queries[0], &bodies[0]));
        }
        for (address, query, body) in requests {
            let request = self.api.request(method.to_uppercase().parse().unwrap(), &address).query(query);
            self.note(path, &Reply::to(if ["post", "put"].contains(&method) { request.json(body) } else { request }));
        }
    }

    fn mcp(&self, endpoint: &str, method: &str, params: Value) -> Reply {
        let request = self.api.request(Method::POST, endpoint).header("Accept", "application/json, text/event-stream");
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        Reply::to(request.header("MCP-Protocol-Version", "2025-06-18").json(&message))
    }

    fn note(&mut self, name: &str, reply: &Reply) {
        assert!(reply.status < 500 || name == "/ready", "{name}: {}", reply.text);
        let text = reply.text.to_lowercase();
        let is_unreadable = reply.headers.get("content-type").is_some_and(|kind| {
            kind == "image/jpeg" || (reply.status == 200 && kind.to_str().unwrap().contains("sheet"))
        });
        self.called.insert(name.to_owned());
        if is_unreadable || SECRETS.iter().any(|secret| text.contains(secret)) {
            self.showing.insert(name.to_owned());
        }
        if let (Ok(Value::Object(fields)), 200..300) = (serde_json::from_str(&reply.text), reply.status)
            && !WITHOUT_DOCUMENTS.contains(&name)
            && !["/v1/documents", "/v1/chat/completions"].contains(&name)
        {
            self.ids.extend(fields.get("id").and_then(Value::as_str).map(str::to_owned));
        }
    }

    /// An object with the fields that it needs, and then that with each field in turn set to each probe.
    fn variations(&self, schema: &Value) -> Vec<Value> {
        let schema = self.resolved(schema);
        let fields = schema["properties"].as_object().cloned().unwrap_or_default();
        let is_needed =
            |name: &str| name == "sql" || schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
        let usual = |name: &str, field: &Value| match name {
            "sql" => json!(SQL),
            "first" => json!("docs/travel.md"),
            "name" if field["example"].is_string() => field["example"].clone(),
            _ => self.value(field, &self.probes[0]),
        };
        let base: Map<_, _> = fields
            .iter()
            .filter(|(name, _)| is_needed(name))
            .map(|(name, field)| (name.clone(), usual(name, field)))
            .collect();
        let mut all = vec![Value::Object(base.clone())];
        // Any other name is an empty collection.
        for (name, field) in fields.iter().filter(|(name, _)| *name != "collection") {
            for probe in &self.probes {
                let mut varied = base.clone();
                let of_a_call = || json!({"sql": SQL, "tables": {"t": probe}});
                varied.insert(name.clone(), if name == "arguments" { of_a_call() } else { self.value(field, probe) });
                all.extend(Some(Value::Object(varied)).filter(|it| !all.contains(it)));
            }
        }
        all
    }

    fn value(&self, schema: &Value, probe: &str) -> Value {
        let schema = self.resolved(schema);
        let is = |kind: &str| {
            schema["type"] == kind || schema["type"].as_array().is_some_and(|all| all.contains(&json!(kind)))
        };
        match (schema["oneOf"].as_array().or(schema["anyOf"].as_array()), schema["properties"].as_object()) {
            _ if schema["enum"].is_array() => schema["enum"][0].clone(),
            (Some(kinds), _) => self.value(kinds.iter().find(|kind| kind["type"] != "null").unwrap(), probe),
            (_, Some(fields)) => fields.iter().map(|(name, field)| (name.clone(), self.value(field, probe))).collect(),
            _ if is("string") => json!(probe),
            _ if is("array") => json!([self.value(&schema["items"], probe)]),
            _ if is("object") => json!({"t": probe}),
            _ if is("boolean") => json!(true),
            _ => json!(1),
        }
    }

    fn resolved<'a>(&'a self, schema: &'a Value) -> &'a Value {
        schema["$ref"].as_str().map_or(schema, |target| self.openapi.pointer(&target[1..]).unwrap())
    }
}

#[test]
fn no_route_and_no_tool_shows_an_outsider_a_word_of_a_restricted_document() {
    let kb = with_board(Kb::without_models());
    kb.write("docs/board/okapi.csv", "Merger,Fee\nNumbat,120\nQuokka,30\n");
    kb.write(
        "docs/board/deed.pdf",
        make::pdf(&["BT /Latin 12 Tf 72 700 Td (The merger deed of Quokka.) Tj ET".to_owned()], "", ""),
    );
    kb.write("docs/board/terms.md", "# Terms\n\n## When is the Quokka fee due?\n\nIt is due on signing.\n");
    kb.write("docs/board/numbat.json", "{");
    kb.write(
        "ask.agent",
        format!("agent ask {{\n  on request {{\n    answer = call kb.ask({MERGER:?})\n    reply answer\n  }}\n}}\n"),
    );
    assert_eq!(kb.run(&["ingest", "--json"]).json()["added"], 3);
    let work_folder = kb.path("");
    let served =
        Served::with_flags(kb.with("KB_TOOLS__WORK_DIR", work_folder.to_str().unwrap()), &["--agents", "ask.agent"]);
    let api = served.add_token("former", &["--write", "--groups", "board"]);
    let ids = texts(&api.get("/v1/documents?path=docs/board").ok()["documents"], "id");
    api.ask(MERGER, Some(SESSION));

    let words =
        ["merger", "docs/board/minutes.md", "docs/board", "Which documents do you have?", "What is the total fee?"];
    let mut caller = Caller {
        openapi: api.get("/openapi.json").ok(),
        probes: words.map(String::from).into_iter().chain(ids.clone()).collect(),
        documents: ids.clone(),
        ids: ids.into_iter().chain(["1".to_owned()]).collect(),
        called: BTreeSet::new(),
        showing: BTreeSet::new(),
        api,
    };
    caller.call_everything(&["post", "get"]);
    let unproven = caller.called.difference(&caller.showing).filter(|name| !WITHOUT_DOCUMENTS.contains(&name.as_str()));
    assert_eq!(unproven.collect::<Vec<_>>(), [""; 0], "these show nothing even to a member");

    served.kb.ok(&["access", "restrict", "docs/board", "--to", "directors"]);
    caller.call_everything(&["post", "get", "put", "patch", "delete"]);
    assert_eq!(caller.showing, BTreeSet::new());
    let director = served.add_token("director", &["--groups", "directors"]);
    assert!(finds(&director, "73914") && finds(&director, "numbat"), "an outsider has deleted a document");
}
