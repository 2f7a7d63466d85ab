//! Every match, an outline, and the differences of two documents.

use serde_json::json;

use super::holding;
use crate::server::served::{Served, texts};
use crate::tools::ask;

#[test]
fn every_match_is_found_with_its_place_and_counted_beyond_the_page() {
    let files = [
        ("a.md", "# A\n\nAsk Norvik, then NORVIK\nMetals.\n"),
        ("b.txt", "Norvikson (a.b)\n"),
        ("c.md", "年度\n预算\n"),
    ];
    let kb = holding(&files);
    let found = kb.json(&["find", "norvik", "--limit", "2"]);
    assert_eq!([&found["total"], &found["documents"], &found["next_offset"]], [3, 2, 2]);
    assert_eq!(
        (&found["matches"][1]["lines"], &found["matches"][1]["text"]),
        (&json!([3, 3]), &json!("Ask Norvik, then NORVIK"))
    );
    assert_eq!(texts(&kb.json(&["find", "norvik", "--offset", "2"])["matches"], "path"), ["d/b.txt"]);
    for (arguments, total) in [
        (&["Norvik Metals"][..], 1),
        (&["年度预算"], 1),
        (&["(a.b)"], 1),
        (&["--regex", r"Norvik\b"], 1),
        (&["--regex", "x*"], 0),
    ] {
        assert_eq!(kb.json(&[&["find"], arguments].concat())["total"], total, "{arguments:?}");
    }
    let refused = kb.run(&["find", "--regex", "(a"]);
    assert!(refused.code == 2 && refused.stderr.contains("unclosed group"), "{}", refused.stderr);

    assert_eq!(ask(&kb, "find_text", "Which files mention Norvik?").result["documents"], 1);
    ask(&kb, "find_text", "哪些文档提到了Norvikson？").says(&["b.txt"]);
    assert_eq!(ask(&kb, "find_text", "Which documents mention Ashby?").status, "not_found");
    let Served { api, process: _process, kb: _kb, .. } = Served::start(kb);
    assert_eq!(api.post("/v1/find", json!({"text": "N.rvik", "regex": true, "type": "txt"})).ok()["total"], 1);
}

#[test]
fn a_long_outline_comes_in_pages_and_each_part_is_cited() {
    let part = |number| format!("## Bay {number}\n\nBay {number} holds {number}0 crates. It is swept.\n\n");
    let kb = holding(&[("yard.md", &format!("# Yard guide\n\n{}", (1..=32).map(part).collect::<String>()))]);
    let say = |words| kb.json(&["ask", "--session", "s", words]);
    let first = say("Summarise the yard guide");
    let text = first["answer"].as_str().unwrap();
    assert!(text.starts_with("An extract") && text.contains("**Bay 2**: Bay 2 holds 20 crates. [2]"), "{text}");
    assert!(text.contains("2 more remain") && first["citations"][1]["text"].as_str().unwrap().contains("20 crates"));
    assert_eq!(texts(&say("more")["citations"], "heading"), ["Yard guide › Bay 31", "Yard guide › Bay 32"]);
    assert_eq!(say("more")["answer"], "That was all of it.");
}

#[test]
fn changed_added_and_dropped_clauses_stand_side_by_side() {
    let kb = holding(&[
        ("rules-v1.md", "# Rules\n\nThe fee is £5 a day. Dogs are welcome.\n\n1. Sign in.\n2. Lock up.\n"),
        ("rules-v2.md", "# Rules\n\nThe fee is £7 a day.\n\n1. Book ahead.\n2. Sign in.\n3. Lock up.\n"),
    ]);
    let reply = ask(&kb, "compare_documents", "Compare rules-v1.md and rules-v2.md");
    reply.says(&[
        "| The fee is **£5** a day. [1] | The fee is **£7** a day. [2] |",
        "| Dogs are welcome. [1] | — |",
        "| — | Book ahead. [2] |",
    ]);
    assert_eq!([&reply.result["total"], &reply.result["unchanged"]], [3, 2]);
}

#[test]
fn an_item_with_no_space_after_its_number_is_compared_whole() {
    let kb = holding(&[("a.md", "# 差旅\n\n1、住宿上限500元 含税\n"), ("b.md", "# 差旅\n\n1、住宿上限800元 含税\n")]);
    assert_eq!(ask(&kb, "compare_documents", "Compare a.md and b.md").result["total"], 1);
}

#[test]
fn a_reply_with_some_items_of_a_list_says_so() {
    let items: String = (1..40)
        .map(|number| format!("- Locker {number} on the upper floor has a spare key at the porter's desk\n"))
        .collect();
    let kb = holding(&[("lockers.md", &format!("# Keys\n\n{items}"))]);
    ask(&kb, "search_knowledge", "List all lockers with a spare key").says(&["only a part of the list"]);
}
