//! Asking several collections at once.

use serde_json::{Value, json};

use super::{MERGER, MINUTES};
use crate::server::served::{Served, texts};
use crate::support::Kb;
use crate::sync::with_docs;

fn with_deals(kb: Kb, model: &str) -> Kb {
    let kb = with_docs(kb);
    kb.write("deals/minutes.md", MINUTES);
    kb.write("deals/fees.csv", "Town,Fee\nHull,120\nHull,30\nLeeds,75\n");
    assert!(
        kb.command(&["ingest", "deals", "--collection", "deals"])
            .env("KB_EMBEDDING__MODEL", model)
            .output()
            .unwrap()
            .status
            .success()
    );
    kb
}

fn first(list: &Value) -> String {
    format!("{} {}", list[0]["collection"].as_str().unwrap(), list[0]["path"].as_str().unwrap())
}

#[test]
fn a_question_takes_collections_with_different_models_and_each_citation_names_its_own() {
    let kb = with_deals(Kb::new(), "multilingual");
    let listed = kb.json(&["collections"]);
    assert_eq!(texts(&listed["collections"], "collection"), ["deals", "default"]);
    assert_ne!(listed["collections"][0]["model"], listed["collections"][1]["model"]);
    let Served { api, kb, .. } = &Served::start(kb);
    for collections in [["default", "deals"], ["deals", "default"]] {
        for (question, source) in
            [(MERGER, "deals deals/minutes.md"), ("What is the hotel limit?", "default docs/travel.md")]
        {
            let answer = api.post("/v1/ask", json!({"question": question, "collections": collections})).ok();
            assert_eq!(
                (&answer["status"], first(&answer["citations"])),
                (&json!("answered"), source.to_owned()),
                "{answer}"
            );
            for mode in ["hybrid", "keyword"] {
                let found =
                    api.post("/v1/search", json!({"query": question, "collections": collections, "mode": mode})).ok();
                assert_eq!(first(&found["passages"]), source, "{mode}");
            }
        }
    }
    assert!(kb.ok(&["search", "merger", "--collections", "default,deals"]).contains("deals/minutes.md:1-3, in deals"));
}

#[test]
fn tables_named_files_and_matches_are_found_in_any_of_them() {
    let Served { api, .. } = &Served::start(with_deals(Kb::without_models(), "english"));
    let collections = json!(["empty", "default", "deals"]);
    let ask = |question| api.post("/v1/ask", json!({"question": question, "collections": collections})).ok();
    let total = ask("What is the total fee for Hull?");
    assert!(total["answer"].as_str().unwrap().contains("150"), "{total}");
    assert_eq!(first(&total["citations"]), "deals deals/fees.csv");
    assert_eq!(first(&ask("Read minutes.md")["citations"]), "deals deals/minutes.md");
    assert_eq!(ask("Which documents do you have?")["tool_calls"][0]["result"]["total"], 4);

    let find = |offset| {
        api.post("/v1/find", json!({"text": "euros", "collections": collections, "limit": 1, "offset": offset})).ok()
    };
    let (one, two) = (find(0), find(1));
    assert_eq!([first(&one["matches"]), first(&two["matches"])], ["default docs/travel.md", "deals deals/minutes.md"]);
    assert_eq!(json!([one["total"], one["documents"], one["next_offset"], two["next_offset"]]), json!([2, 2, 1, null]));
    let search =
        |path| api.post("/v1/search", json!({"query": "euros", "collections": ["default", "deals"], "path": path}));
    assert_eq!(texts(&search("minutes.md").ok()["passages"], "collection"), ["deals"]);
    search("nothing.md").assert_refused(404, "no document matches");
    let result = api.call_tool("search_knowledge", json!({"query": MERGER, "collections": collections})).ok();
    assert_eq!(first(&result["result"]["structuredContent"]["passages"]), "deals deals/minutes.md");
}

#[test]
fn each_collections_own_restrictions_and_removals_reach_the_reply() {
    let served = Served::start(with_deals(Kb::without_models(), "english"));
    let (kb, user, limited) =
        (&served.kb, served.add_token("user", &[]), served.add_token("bot", &["--collections", "default"]));
    let request = json!({"question": MERGER, "collections": ["default", "deals"], "session": "talk"});
    limited.post("/v1/ask", request.clone()).assert_refused(403, "does not reach");
    assert!(user.post("/v1/ask", request.clone()).text.contains("Quokka"));
    let shown = || ["/v1/conversations/talk", "/v1/runs"].map(|path| user.get(path).text.contains("Quokka"));

    kb.ok(&["access", "restrict", "docs/hr", "--to", "hr"]);
    assert_eq!(shown(), [true; 2]);
    kb.ok(&["access", "restrict", "deals", "--to", "board", "--collection", "deals"]);
    assert!(shown() == [false; 2] && !user.post("/v1/ask", request).text.contains("Quokka"));
    kb.ok(&["access", "clear", "deals", "--collection", "deals"]);
    kb.ok(&["remove", "minutes.md", "--collection", "deals"]);
    assert_eq!(shown(), [false; 2]);
}

#[test]
fn the_collection_that_docs_makes_is_not_shared_until_someone_names_it() {
    let kb = super::with_board(Kb::without_models()).with("KB_AUTH__ADMIN_GROUPS", "admins");
    kb.ok(&["ask", "--docs", "docs", "What is 2 + 2?"]);
    let trial = texts(&kb.json(&["collections"])["collections"], "collection").pop().unwrap();
    let find = json!({"text": "Quokka", "collection": trial});
    let served = Served::start(kb);
    let outsider = served.add_token("outsider", &[]);
    assert_eq!(texts(&outsider.get("/v1/collections").ok()["collections"], "collection"), ["default"]);
    outsider.post("/v1/find", find.clone()).assert_refused(403, "made by --docs");
    outsider.post("/v1/find", json!({"text": "Quokka", "collections": [trial]})).assert_refused(403, "made by --docs");
    for (name, flags) in [("admin", ["--groups", "admins"]), ("named", ["--collections", &trial])] {
        assert_eq!(served.add_token(name, &flags).post("/v1/find", find.clone()).ok()["total"], 1, "{name}");
    }

    let kb = with_docs(Kb::without_models());
    kb.ok(&["ask", "--docs", "docs", "What is 2 + 2?"]);
    let trial = texts(&kb.json(&["collections"])["collections"], "collection").pop().unwrap();
    let served = Served::with_flags(kb, &["--collection", &trial]);
    assert_eq!(super::visible(&served.add_token("reader", &[])).len(), 2);
}
