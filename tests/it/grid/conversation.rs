//! The grid as a tool.

use serde_json::json;

use super::{column, stored_cells, with_leases, with_many};
use crate::server::served::{Served, texts};
use crate::support::Kb;
use crate::tools::ask;

#[test]
fn a_question_about_each_document_runs_it() {
    let kb = with_leases(Kb::without_models());
    for words in ["How much is the rent in each lease?", "For each of the leases, how much is the rent?"] {
        let reply = ask(&kb, "ask_each_document", words);
        assert_eq!(
            texts(&reply.result["rows"], "path"),
            ["d/leases/alder.md", "d/leases/birch.md", "d/leases/cedar.md"]
        );
        reply.says(&["| d/leases/birch.md | £980 [2] |", "| d/leases/cedar.md | Not stated |"]);
    }
    let reply = ask(&kb, "ask_each_document", "For each company, how many employees does it have?");
    assert_eq!(reply.arguments, json!({"questions": ["how many employees does the company have?"]}));
    assert_eq!(reply.status, "not_found");
    assert_eq!(
        ask(&kb, "ask_each_document", "每份文档的租金分别是多少？").arguments["questions"],
        json!(["租金是多少？"])
    );
    for words in ["How much is the rent for each month?", "For each week, how much do I pay?", "每个月的租金是多少？"]
    {
        ask(&kb, "search_knowledge", words);
    }
    assert_eq!(stored_cells(&kb), 0);
}

#[test]
fn many_documents_come_in_pages_also_over_mcp() {
    let served = Served::start(with_many(Kb::without_models()));
    let first = served.api.ask("How much is the rent in each document?", Some("s"));
    assert!(first["answer"].as_str().unwrap().contains("270 more remain"), "{first}");
    assert_eq!(served.api.ask("more", Some("s"))["tool_calls"][0]["result"]["rows"][0]["path"], "d/030.md");
    let arguments = json!({"questions": ["number: How much is the rent?"], "offset": 298});
    let last = &served.api.call_tool("ask_each_document", arguments).ok()["result"]["structuredContent"];
    assert_eq!((column(last, 0, "number"), &last["next_offset"]), (json!([398.0, 399.0]), &json!(null)));
}
