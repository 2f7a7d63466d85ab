//! Questions that are put to some of the documents.

use serde_json::json;

use super::holding;
use crate::server::served::{Served, texts};
use crate::tools::ask;

const FILES: [(&str, &str); 4] = [
    ("hr/gym.md", "---\ntags: [Perks/Health]\ndate: 2025-06-30\n---\n# Gym rules\n\nThe door code is 1111.\n"),
    ("hr/2026-02-01 lab.txt", "The door code is 2222.\n"),
    (
        "site/yard.md",
        "---\ntags:\n  - perks\n  - outdoors\ndate: 2026-03-31\n---\n# Yard handbook\n\nThe door code is 3333.\n",
    ),
    ("site/shed.md", "# Shed\n\nThe door code is 4444.\n"),
];

#[test]
fn each_filter_narrows_search_find_and_ask_at_every_door() {
    let Served { api, process: _process, kb, .. } = Served::start(holding(&FILES));
    for (name, value, expected) in [
        ("path", "site", &[3, 2][..]),
        ("tag", "#perks", &[0, 2]),
        ("tag", "perks/health", &[0]),
        ("type", ".TXT", &[1]),
        ("since", "2026", &[1, 2]),
        ("until", "2026-02", &[1, 0]),
        ("since", "2026-04", &[]),
    ] {
        let expected: Vec<_> = expected.iter().map(|at| format!("d/{}", FILES[*at].0)).collect();
        let flagged = |command| kb.json(&[command, "door code", &format!("--{name}"), value]);
        let tool = |tool, arguments| api.call_tool(tool, arguments).ok()["result"]["structuredContent"].clone();
        for list in [
            &flagged("search")["passages"],
            &flagged("find")["matches"],
            &api.post("/v1/search", json!({"query": "door code", name: value})).ok()["passages"],
            &api.post("/v1/find", json!({"text": "door code", name: value})).ok()["matches"],
            &tool("search_knowledge", json!({"query": "door code", name: value}))["passages"],
            &tool("find_text", json!({"text": "door code", name: value}))["matches"],
        ] {
            let mut paths = texts(list, "path");
            paths.sort();
            assert_eq!(paths, expected, "{name} {value}");
        }
        for reply in [flagged("ask"), api.post("/v1/ask", json!({"question": "door code", name: value})).ok()] {
            let cited = texts(&reply["citations"], "path");
            assert!(
                cited.iter().all(|path| expected.contains(path)) && cited.is_empty() == expected.is_empty(),
                "{reply}"
            );
        }
    }
    assert_eq!(kb.run(&["search", "door", "--since", "last tuesday"]).code, 2);
    api.post("/v1/search", json!({"query": "door", "tags": "perks"})).assert_refused(400, "tags");
    assert_eq!(texts(&kb.json(&["search", "outdoors"])["passages"], "path"), ["d/site/yard.md"]);
}

#[test]
fn a_named_document_answers_alone_and_its_name_is_no_topic() {
    let kb = holding(&FILES);
    for (question, path) in [
        ("What is the door code in shed.md?", "d/site/shed.md"),
        ("According to the gym rules, what is the door code?", "d/hr/gym.md"),
        ("What is the door code in the yard handbook?", "d/site/yard.md"),
        ("What does 2026-02-01 lab.txt say about the door code?", "d/hr/2026-02-01 lab.txt"),
    ] {
        let arguments = ask(&kb, "search_knowledge", question).arguments;
        assert_eq!(arguments["path"], path, "{question}");
        assert!(
            !["shed", "gym", "yard", "lab"].iter().any(|name| arguments["query"].as_str().unwrap().contains(name)),
            "{arguments}"
        );
    }
    assert!(ask(&kb, "search_knowledge", "What is the door code in the shed?").arguments["path"].is_null());
}

#[test]
fn a_question_about_two_files_is_put_to_neither_alone() {
    let kb = holding(&[("policy.md", "Notice is six weeks."), ("old-policy.md", "Notice is four weeks.")]);
    let reply = kb.json(&["ask", "How long is the notice in old-policy.md or in policy.md?"]);
    let call = &reply["tool_calls"][0];
    assert_eq!((&call["name"], &call["arguments"]["path"]), (&json!("search_knowledge"), &json!(null)));
}

#[test]
fn several_paths_and_ids_make_one_set_at_every_door() {
    let files = [("a/door.md", "The door code is 1."), ("b/a/door.md", "The door code is 2."), FILES[0], FILES[3]];
    let Served { api, process: _process, kb, .. } = Served::start(holding(&files));
    let listed = api.get("/v1/documents").ok();
    let id = texts(&listed["documents"], "id").remove(0);
    for (flags, filter, expected) in [
        (
            vec!["--path", "hr", "--path", "site"],
            json!({"path": ["hr", "site"]}),
            &["d/hr/gym.md", "d/site/shed.md"][..],
        ),
        (vec!["--documents", &id], json!({"documents": [id]}), &["d/a/door.md"]),
        (
            vec!["--documents", &id, "--path", "hr"],
            json!({"documents": [id, "0000000000000001"], "path": "hr"}),
            &["d/a/door.md", "d/hr/gym.md"],
        ),
    ] {
        let with = |name: &str| {
            let mut body = filter.clone();
            body[name] = json!("door code");
            body
        };
        for list in [
            &kb.json(&[&["find", "door code"], &flags[..]].concat())["matches"],
            &api.post("/v1/search", with("query")).ok()["passages"],
            &api.post("/v1/find", with("text")).ok()["matches"],
            &api.call_tool("find_text", with("text")).ok()["result"]["structuredContent"]["matches"],
        ] {
            let mut paths = texts(list, "path");
            paths.sort();
            assert_eq!(paths, expected, "{filter}");
        }
        let cited = texts(&api.post("/v1/ask", with("question")).ok()["citations"], "path");
        assert!(!cited.is_empty() && cited.iter().all(|path| expected.contains(&path.as_str())), "{cited:?}");
    }
    let ask = |documents| api.post("/v1/ask", json!({"question": "door code", "documents": [documents]}));
    ask("door.md").assert_refused(400, "not a document's id");
    ask("0000000000000001").assert_refused(404, "no document matches");
    api.post("/v1/search", json!({"query": "door", "path": 7})).assert_refused(400, "a text or a list");
}
