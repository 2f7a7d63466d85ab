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
