//! Every match, and a document's summary.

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
fn a_reply_with_some_items_of_a_list_says_so() {
    let items: String = (1..40)
        .map(|number| format!("- Locker {number} on the upper floor has a spare key at the porter's desk\n"))
        .collect();
    let kb = holding(&[("lockers.md", &format!("# Keys\n\n{items}"))]);
    ask(&kb, "search_knowledge", "List all lockers with a spare key").says(&["only a part of the list"]);
}

#[test]
fn a_document_is_summarised_by_its_everyday_name_or_as_the_one_in_view() {
    let release = "# Norvik Metals Announces Third Quarter Results\n\nSales rose to £4 million.\n\n## Outlook\n\n\
        This press release has forecasts. Norvik expects growth.\n";
    let kb =
        holding(&[("NORVIK_2026Q3_EARNINGS.md", release), ("parking.md", "# Parking\n\nThe yard has 12 spaces.\n")]);
    for words in [
        "Summarise the Norvik earnings release",
        "What is the Norvik press release about?",
        "Sum up Norvik's Q3 earnings",
    ] {
        ask(&kb, "outline_document", words).says(&["NORVIK_2026Q3_EARNINGS.md", "£4 million"]);
    }
    ask(&kb, "search_knowledge", "Summarise the Norvik pension scheme");
    for words in ["Summarise it", "What is this about?", "这份文档讲了什么？", "总结一下"] {
        let narrowed = kb.json(&["ask", "--path", "parking.md", words]);
        assert_eq!(narrowed["tool_calls"][0]["result"]["path"], "d/parking.md", "{words}");
    }
    let say = |words| kb.json(&["ask", "--session", "s", words]);
    assert_eq!(say("Summarise it")["status"], "needs_input");
    assert_eq!(say("parking")["citations"][0]["path"], "d/parking.md");
    say("Open NORVIK_2026Q3_EARNINGS.md");
    assert_eq!(say("What is this about?")["tool_calls"][0]["result"]["path"], "d/NORVIK_2026Q3_EARNINGS.md");
}

#[test]
fn a_long_report_is_summarised_from_its_top_sections() {
    let notes = |topic: &str| -> String {
        let note = |number| {
            format!("### Note {number}\n\n{}\n\n", format!("The {topic} were steady in week {number}. ").repeat(9))
        };
        (1..=9).map(note).collect()
    };
    let topics =
        ["mines", "ships", "mills", "sales", "debts", "taxes", "wages", "risks", "suits", "plans", "yards", "tools"];
    let part = |topic: &&str| format!("## Our {topic}\n\nThis part is on {topic}.\n\n{}", notes(topic));
    let text = format!("# Cover\n\nTick one box.\n\n# Report\n\n{}", topics.iter().map(part).collect::<String>());
    let kb = holding(&[("annual-report.md", &text)]);
    let reply = ask(&kb, "outline_document", "Summarise the annual report");
    assert_eq!(texts(&reply.result["parts"], "key_sentence"), topics.map(|topic| format!("This part is on {topic}.")));
    reply.says(&["12 of its 13 top sections", "**Our tools**", "1 more remain"]);
    let part = ask(&kb, "outline_document", "Summarise the debts section of the annual report");
    assert!(part.result["total"] == 10 && !part.text.contains("taxes"), "{}", part.text);
}

#[test]
fn a_sheet_is_summarised_by_its_columns_and_totals() {
    let sales =
        "Date,Town,Amount\n2026-01-05,York,$90.10\n2026-02-27,Hull,$4.25\n2026-03-14,Hull,$10.00\nTotal,,$104.35\n";
    ask(&holding(&[("sales.csv", sales)]), "outline_document", "Summarise sales.csv").says(&[
        "3 rows and 3 columns",
        "**Date**: from 2026-01-05 to 2026-03-14",
        "**Town**: York, Hull",
        "**Amount**: total $104.35, from $4.25 to $90.10",
    ]);
}
