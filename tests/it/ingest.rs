//! A first ingest, a second one, and bad input.

use serde_json::{Value, json};

use crate::support::{Kb, Output};

fn counts(report: &Value) -> [u64; 5] {
    ["added", "updated", "removed", "unchanged", "embedded"].map(|field| report[field].as_u64().unwrap())
}

#[track_caller]
fn assert_one_line(output: &Output, code: i32, words: &str) {
    assert_eq!((output.code, output.stdout.as_str()), (code, ""), "{}", output.stderr);
    assert!(output.stderr.lines().count() == 1 && output.stderr.contains(words), "{}", output.stderr);
}

#[test]
fn a_second_run_embeds_only_what_changed_and_drops_what_was_deleted() {
    let kb = Kb::new();
    kb.write("docs/leave.md", "# Leave\n\n## Sick\n\nCall by ten.\n\n## Carry-over\n\nFive days carry over.\n");
    kb.write("docs/deep/wifi.txt", "The guest network is called Heron.\n");
    kb.write("todo.md", "Water the plants.\n");
    assert_eq!(counts(&kb.json(&["ingest", "docs", "todo.md"])), [3, 0, 0, 0, 4]);
    assert_eq!(counts(&kb.json(&["ingest"])), [0, 0, 0, 3, 0]);

    kb.write("docs/leave.md", "# Leave\n\n## Sick\n\nCall by ten.\n\n## Carry-over\n\nNine days carry over.\n");
    std::fs::remove_file(kb.path("docs/deep/wifi.txt")).unwrap();
    assert_eq!(counts(&kb.json(&["ingest"])), [0, 1, 1, 1, 1]);

    let status = kb.json(&["status"]);
    assert_eq!((&status["documents"], &status["passages"]), (&json!(2), &json!(3)));
    let best = &kb.json(&["search", "carry over"])["passages"][0];
    assert_eq!((&best["path"], &best["heading"]), (&json!("docs/leave.md"), &json!("Leave › Carry-over")));
    assert_eq!((&best["lines"], &best["page"]), (&json!([7, 9]), &Value::Null));
    assert!(best["text"].as_str().unwrap().ends_with("Nine days carry over."));
}

#[test]
fn one_bad_file_does_not_stop_the_rest() {
    let kb = Kb::without_models();
    kb.write("docs/good.md", "The gate code is 4417.\n");
    kb.write("docs/binary.md", [0, 159, 146, 150, 0, 0, 1, 2].repeat(64));
    kb.write("docs/broken.docx", "PK not really");
    let output = kb.run(&["ingest", "docs", "--json"]);
    let report = output.json();
    assert_eq!((output.code, &report["added"]), (1, &json!(1)));
    let unread = format!("{}{}", report["failed"], report["skipped"]);
    assert!(unread.contains("docs/binary.md") && unread.contains("docs/broken.docx"), "{report}");
    assert_eq!(kb.json(&["search", "gate"])["passages"][0]["path"], "docs/good.md");
}

#[test]
fn bad_input_gets_one_line_with_the_remedy() {
    let kb = Kb::without_models();
    assert_one_line(&kb.run(&["search", "anything"]), 1, "kb ingest");
    assert_one_line(&kb.run(&["ask", " "]), 2, "empty");
    assert_one_line(&kb.run(&["search", ""]), 2, "empty");
    assert_one_line(&kb.run(&["search", "x", "-k", "0"]), 2, "1 to 100");
    assert_one_line(&kb.run(&["ask", "--docs", "nowhere", "Who?"]), 1, "nowhere");
    assert_one_line(&kb.run(&["status", "--collection", "../up"]), 2, "not a collection name");

    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    assert_one_line(&kb.run(&["serve", "--listen", &taken.local_addr().unwrap().to_string()]), 1, "--listen");
    let file = kb.write("file", "");
    assert_one_line(&kb.run(&["status", "--data-dir", file.to_str().unwrap()]), 1, "file");

    let answer = kb.json(&["ask", "What is the hotel limit?"]);
    assert!(answer["status"] == "not_found" && answer["answer"].as_str().unwrap().contains("kb ingest"), "{answer}");
}

#[test]
fn a_trial_with_docs_never_mixes_with_the_real_collection() {
    let kb = Kb::without_models();
    kb.write("real/gate.md", "The gate code is 4417.\n");
    kb.write("trial/gate.md", "The gate code is 9000.\n");
    kb.ok(&["ingest", "real"]);
    assert!(kb.ok(&["ask", "--docs", "trial", "What is the gate code?"]).contains("9000"));
    assert!(!kb.ok(&["ask", "What is the gate code?"]).contains("9000"));
    assert_eq!(kb.json(&["status"])["documents"], 1);
}

#[test]
fn a_document_cannot_drive_the_terminal() {
    let kb = Kb::without_models();
    kb.write("docs/gate\u{1b}[31m.md", "The gate code is \u{1b}]0;owned\u{7}4417.\n");
    for command in [&["ingest", "docs"][..], &["list"], &["search", "gate"], &["ask", "What is the gate code?"]] {
        let output = kb.run(command);
        assert!(!output.stdout.is_empty() && !(output.stdout + &output.stderr).contains(['\u{1b}', '\u{7}']));
    }
}
