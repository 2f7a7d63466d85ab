//! Replies and documents as typed parts, which the page shows with no parser.

use serde_json::{Value, json};

use super::served::{Served, texts};
use crate::support::Kb;

const GUIDE: &str = "---\ntitle: Guide\n---\n# Gates\n\n😀 Oil the **top** hinge.\n\n~~~sh\n```\nls *.old\n~~~\n\n| Gate | Code |\n|---|---|\n| North | 4471 |\n| South | 9902 |\n";

fn serving(documents: &[(&str, &str)]) -> Served {
    let kb = Kb::without_models();
    documents.iter().for_each(|(name, text)| drop(kb.write(&format!("docs/{name}"), text)));
    kb.ok(&["ingest", "docs"]);
    Served::start(kb)
}

/// The words of a row's cells.
fn cells(row: &Value) -> Vec<String> {
    row.as_array().unwrap().iter().map(|cell| texts(&cell["spans"], "text").concat()).collect()
}

#[test]
fn any_lines_of_a_document_come_as_elements_with_their_places() {
    let served = serving(&[("guide.md", GUIDE)]);
    let read = |lines: &str| served.api.get(&format!("/v1/documents/guide.md?elements=true&{lines}")).ok();
    let whole = read("from_line=1");
    assert_eq!(texts(&whole["elements"], "kind"), ["code", "heading", "prose", "code", "table"]);
    assert_eq!(whole["elements"][2]["spans"][1], json!({"text": "top", "styles": ["strong"], "at": [6, 13]}));

    let in_code = read("from_line=10&to_line=11");
    assert_eq!(in_code["opening"], "~~~\n");
    assert_eq!(in_code["elements"], json!([{"kind": "code", "spans": [{"text": "ls *.old", "at": [10, 0]}]}]));

    let in_table = read("from_line=16");
    assert_eq!(in_table["opening"], "| Gate | Code |\n|---|---|\n");
    let table = &in_table["elements"][0];
    assert_eq!([cells(&table["header"]), cells(&table["rows"][0])], [["Gate", "Code"], ["South", "9902"]]);
    assert_eq!(read("from_line=12")["opening"], "");
    assert!(served.api.get("/v1/documents/guide.md").ok().get("elements").is_none());
}

#[test]
fn a_reply_and_its_stored_turn_have_the_same_parts() {
    let served = serving(&[("guide.md", GUIDE)]);
    let answer = served.api.ask("Which hinge do I oil?", Some("gates"));
    let parts = answer["parts"].as_array().unwrap();
    let words = json!({"text": "top", "styles": ["strong"]});
    assert!(
        parts.iter().any(|part| part["spans"][1] == words && part["is_quoted"] == true)
            && parts.iter().any(|part| part["citation"] == 1),
        "{answer}"
    );
    assert!(answer["citations"][0]["preview"].as_str().unwrap().starts_with("Gates · 😀 Oil the top hinge."));
    assert_eq!(served.api.get("/v1/conversations/gates").ok()["turns"][0]["answer"]["parts"], answer["parts"]);
}

#[test]
fn a_quote_of_source_code_ends_before_its_citation() {
    let served = serving(&[("cart.py", "def shipping_fee(weight):\n    return weight * 4\n")]);
    let answer = served.api.ask("Where is shipping_fee defined?", None);
    assert!(answer["answer"].as_str().unwrap().contains("    return weight * 4\n```\n[1]"), "{answer}");
}

#[test]
fn a_row_of_a_long_table_is_quoted_under_its_header_and_a_note_below_is_no_row() {
    let rows: String = (1..400).map(|number| format!("| locker{number} | holder{number} |\n")).collect();
    let served =
        serving(&[("keys.md", &format!("| Locker | Holder |\n|---|---|\n{rows}Spare keys hang in the lodge.\n"))]);
    let quote = |query: &str| {
        let result = served.api.ask(query, None)["tool_calls"][0]["result"].clone();
        [texts(&result["quotes"], "text"), texts(&result["closest"], "text")].concat().remove(0)
    };
    assert_eq!(quote("Why locker300?"), "| Locker | Holder |\n|---|---|\n| locker300 | holder300 |\n\n…");
    assert_eq!(quote("Where do spare keys hang?"), "Spare keys hang in the lodge.");
}

const COMMAND: &str = r"rm -f /srv/*.old /tmp/*.part \\nas01\_archive __init__ &amp; run[2](x) [3] <br> `x`";

/// All the characters of some parts or elements, in order.
fn shown(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(shown).collect(),
        Value::Object(fields) if fields.contains_key("text") => value["text"].as_str().unwrap().to_owned(),
        Value::Object(_) => ["spans", "items", "header", "rows", "elements"].map(|name| shown(&value[name])).concat(),
        _ => String::new(),
    }
}

#[test]
fn a_format_without_marks_keeps_every_character_wherever_it_is_shown() {
    let html = COMMAND.replace('&', "&amp;").replace('<', "&lt;");
    for (name, text) in [
        ("a.txt", format!("Purge backups with {COMMAND}\nand wait.")),
        ("a.html", format!("<p>Purge backups with {html}</p>")),
        ("a.csv", format!("Task,Command\nPurge backups,{COMMAND}\n")),
        ("a.eml", format!("From: a@b.example\nSubject: Hi\n\nPurge backups with {COMMAND}\n")),
    ] {
        let Served { api, .. } = &serving(&[(name, &text)]);
        let document = api.get(&format!("/v1/documents/{name}?elements=true")).ok();
        for value in [
            &api.ask("Why purge backups?", None)["parts"],
            &api.ask("Find every mention of \"purge backups\"", None)["parts"],
            &api.ask(&format!("Read docs/{name}"), None)["parts"],
            &api.post("/v1/search", json!({"query": "purging"})).ok()["excerpts"],
            &api.post("/v1/find", json!({"text": "purge"})).ok()["matches"][0]["excerpt"],
            document.get("elements").unwrap_or(&document),
        ] {
            assert!(shown(value).contains(COMMAND), "{name}: {value}");
        }
    }
}

#[test]
fn markdown_is_quoted_as_it_is_rendered() {
    let guide = "# Permits\n\nRenew a permit:\n\n1. Go\n1. Pay\n1. Leave\n\n# Flags\n\n| Flag | Use |\n|-|-|\n\
                 | `a\\|b` | pipes<br>twice |\n\n# Boiler\n\nStart the boiler:\n\n    boiler *on*\n      --fast\n";
    let Served { api, .. } = &serving(&[("guide.md", guide)]);
    let part = |question: &str, kind: &str| {
        let parts = api.ask(question, None)["parts"].take();
        parts.as_array().unwrap().iter().find(|part| part["kind"] == kind).unwrap_or_else(|| panic!("{parts}")).clone()
    };
    assert_eq!(texts(&part("How do I renew a permit?", "list")["items"], "number"), ["1.", "2.", "3."]);
    let table = part("Why pipes twice?", "table");
    assert_eq!(cells(&table["rows"][0]), ["a|b", "pipes\ntwice"]);
    assert_eq!(table["text_lines"], json!([[13, 13]]));
    assert_eq!(shown(&part("How do I start the boiler?", "code")), "boiler *on*\n  --fast");
    let found = api.post("/v1/find", json!({"text": "pipes"})).ok();
    let excerpt = json!([{"text": "a|b · "}, {"text": "pipes", "styles": ["match"]}, {"text": "\ntwice"}]);
    assert_eq!(found["matches"][0]["excerpt"], excerpt);
}
