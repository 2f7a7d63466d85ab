//! The released interface, a fact a line. A line may be added to the record, and none may leave it.

use std::collections::BTreeSet;

use regex::Regex;
use reqwest::Method;
use serde_json::{Value, json};

use crate::server::served::{Reply, Served};
use crate::support::stand_in::StandIn;
use crate::support::{Kb, assert_generated, help, project_text};
use crate::sync::{LEAVE, TRAVEL};
use crate::tools::weather;

/// Words for people, which may change.
const PROSE: [&str; 7] = ["description", "summary", "example", "examples", "title", "info", "tags"];

type Facts = BTreeSet<String>;

#[track_caller]
fn assert_kept(record: &str, facts: &Facts) {
    let record = format!("tests/released/{record}.txt");
    let released = project_text(&record);
    // A field that was null or empty may since have shown what it holds.
    let is_kept = |line: &str| {
        let mut rests = facts.iter().filter_map(|fact| fact.strip_prefix(line));
        rests.any(|rest| rest.is_empty() || rest.starts_with([' ', '.', '[']))
    };
    let lost: Vec<_> = released.lines().filter(|line| !is_kept(line)).collect();
    assert!(lost.is_empty(), "these were released, and programs rely on them: {lost:#?}");
    assert_generated(&record, &facts.iter().map(|fact| format!("{fact}\n")).collect::<String>());
}

/// The path of every field, with its type where it has a value.
fn fields(path: &str, value: &Value, facts: &mut Facts) {
    facts.extend(match value {
        Value::Object(object) => {
            return object.iter().for_each(|(name, it)| fields(&format!("{path}.{name}"), it, facts));
        }
        Value::Array(items) if !items.is_empty() => {
            return items.iter().for_each(|it| fields(&format!("{path}[]"), it, facts));
        }
        Value::Array(_) | Value::Null => [path.to_owned()],
        Value::Bool(_) => [format!("{path} boolean")],
        Value::Number(_) => [format!("{path} number")],
        Value::String(_) => [format!("{path} string")],
    });
}

/// Every value of a schema. A list's items go by their names, so that their order is free.
fn terms(path: &str, value: &Value, facts: &mut Facts) {
    match value {
        Value::Object(object) => {
            let is_term = |key: &str| path.ends_with("properties") || !PROSE.contains(&key);
            for (key, inner) in object.iter().filter(|(key, _)| is_term(key)) {
                terms(&format!("{path} {key}"), inner, facts);
            }
        }
        Value::Array(items) => {
            for item in items {
                terms(&item["name"].as_str().map_or(path.to_owned(), |name| format!("{path} {name}")), item, facts);
            }
        }
        leaf => drop(facts.insert(format!("{} = {leaf}", path.trim_start()))),
    }
}

#[test]
fn commands_and_flags() {
    let flag = Regex::new(r"(?m)^ {2,6}(?:(-[a-zA-Z])\b(?:, )?)?(--[a-z-]+)?( <)?").unwrap();
    let choices = Regex::new(r"\[possible\s+values: ([^\]]+)\]").unwrap();
    let mut facts = Facts::new();
    for help::Help { command, text } in help::all() {
        for found in flag.captures_iter(&text) {
            let names = [1, 2].into_iter().filter_map(|group| found.get(group));
            facts.extend(
                names.map(|name| format!("{command} {}{}", name.as_str(), found.get(3).map_or("", |_| " VALUE"))),
            );
        }
        for found in choices.captures_iter(&text) {
            facts.extend(found[1].split(',').map(|choice| format!("{command} takes {}", choice.trim())));
        }
        facts.extend(
            text.lines().filter_map(|line| line.strip_prefix("Usage: ")).map(|it| it.replace(" [OPTIONS]", "")),
        );
    }
    assert_kept("commands", &facts);
}

#[test]
fn settings() {
    let shown = Kb::new().json(&["config", "show"]);
    assert_kept("settings", &shown.as_object().unwrap().keys().cloned().collect());
}

#[test]
fn the_openapi_document_the_mcp_tools_and_the_metrics() {
    let Served { api, process: _process, kb: _kb, .. } = Served::start(Kb::without_models());
    let mut facts = Facts::new();
    terms("", &api.get("/openapi.json").ok(), &mut facts);
    assert_kept("openapi", &facts);

    let request = api.request(Method::POST, "/mcp").header("Accept", "application/json, text/event-stream");
    let message = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"});
    let listed = Reply::to(request.header("MCP-Protocol-Version", "2025-06-18").json(&message)).ok();
    let mut facts = Facts::new();
    terms("", &listed["result"]["tools"], &mut facts);
    assert_kept("mcp", &facts);

    let metrics = api.get("/metrics").text;
    assert_kept("metrics", &metrics.lines().filter_map(|it| it.strip_prefix("# TYPE ")).map(str::to_owned).collect());
}

#[test]
fn the_json_of_commands_and_tools() {
    let forecasts = StandIn::new(|request, _| weather::open_meteo(request));
    let kb = weather::using(&forecasts, Kb::new()).with("KB_NOW", "2026-11-18T10:00:00Z");
    let kb = kb.with("KB_EMBEDDING__MODEL", "english");
    for (path, text) in [
        ("docs/leave.md", LEAVE),
        ("docs/2026-01-05-travel.md", TRAVEL),
        ("docs/desks.csv", "Desk,Rent\nA,5\nB,7\nC,TBC\nD,9\n"),
        ("docs/plan.dwg", "?"),
        ("docs/broken.json", "{"),
        ("questions.jsonl", r#"{"question": "How much leave carries over?", "answer": "five"}"#),
        ("questions.txt", "What is 2 + 2?"),
        ("intents.jsonl", r#"{"text": "What is 2 + 2?", "tool": "get_weather", "set": "own"}"#),
        ("cases.jsonl", r#"{"id": "a", "turns": [{"say": "What is 2 + 2?", "calls": [], "facts": ["5"]}]}"#),
        ("beir/corpus.jsonl", r#"{"_id": "d", "title": "", "text": "Cats purr."}"#),
        ("beir/queries.jsonl", r#"{"_id": "q", "text": "cats"}"#),
        ("beir/qrels/test.tsv", "query-id\tcorpus-id\tscore\nq\td\t1\n"),
        ("right.agent", "agent echo { on request { reply input.text } }"),
        ("wrong.agent", "agent {"),
    ] {
        kb.write(path, text);
    }

    let mut facts = Facts::new();
    for question in [
        "Remind me tomorrow at 9am to call Ana",
        "Remind me tomorrow at 10am to pay the rent",
        "List my reminders",
        "Cancel the reminder to call Ana",
        "Remember that my home city is Shanghai",
        "What is the weather in Shanghai today?",
        "What time is it in Tokyo?",
        "What is 2 + 2?",
        "Which model are you?",
        "How much memory does this machine have?",
        "Which documents do you have?",
        "Show me the file leave.md",
        "How much leave carries over?",
        "What tables are there?",
        "total rent",
        "Which documents mention leave?",
        "Summarise leave.md",
        "Compare leave.md and 2026-01-05-travel.md",
    ] {
        let mut reply = kb.json(&["ask", question, "--docs", "docs", "--collection", "default", "--session", "s"]);
        for call in reply["tool_calls"].as_array_mut().unwrap() {
            assert_eq!(call["ok"], true, "{question}: {call}");
            for part in ["arguments", "result"] {
                fields(&format!("tool {} {part}", call["name"].as_str().unwrap()), &call[part].take(), &mut facts);
            }
        }
        fields("ask: ", &reply, &mut facts);
    }
    for line in [
        "ingest",
        "search leave",
        "find leave",
        "ask --batch questions.txt",
        "status",
        "list",
        "log -n 1",
        "log 8",
        "reminders",
        "reminders cancel 2",
        "reindex",
        "token add ana --collections hr",
        "token list",
        "token revoke ana",
        "check wrong.agent",
        "check right.agent",
        "doctor",
        "models fetch",
        "config path",
        "config set llm.thinking true",
        "eval --cases cases.jsonl --docs docs/leave.md",
        "eval intents intents.jsonl --docs docs/leave.md",
        "eval questions .",
        "eval retrieval beir",
        "remove docs/leave.md",
    ] {
        let words: Vec<_> = line.split(' ').chain(["--json"]).collect();
        fields(&format!("{line}: "), &kb.run(&words).json(), &mut facts);
    }
    fields("config show: KEY", &kb.json(&["config", "show"])["collection"], &mut facts);
    assert_kept("json", &facts);
}
