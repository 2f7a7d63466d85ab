//! `kb eval` and `kb eval intents`.

use serde_json::{Value, json};

use crate::support::Kb;

fn write_lines(kb: &Kb, name: &str, lines: &[Value]) {
    kb.write(name, lines.iter().map(|line| format!("{line}\n")).collect::<String>());
}

fn with_documents() -> Kb {
    let kb = Kb::without_models();
    kb.write("docs/parking.md", "The car park has 14 spaces.\n");
    kb
}

#[test]
fn the_built_in_cases_reach_their_targets_and_leave_no_trace() {
    let kb = Kb::new();
    let report = kb.json(&["eval", "--min-intent", "0.95", "--min-completion", "0.9"]);
    assert_eq!((&report["cases"], &report["planner"]), (&json!(30), &json!("builtin")));
    let tiers: Vec<_> = report["tiers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tier| (tier["tier"].as_str().unwrap(), &tier["cases"]))
        .collect();
    assert_eq!(tiers, [("explicit", &json!(10)), ("vague", &json!(10)), ("multi-turn", &json!(10))]);
    assert!(!kb.data_dir().exists());
}

/// The limits are a little short of today's scores with the base judge.
#[test]
fn answers_and_refusals_on_the_sample_do_not_get_worse() {
    let [questions, corpus] =
        ["eval/questions", "corpus"].map(|it| crate::support::project_path(it).display().to_string());
    let report = Kb::new().json(&["eval", "questions", &questions, "--docs", &corpus]);
    let limits = [("in_top_3", 0.9..=1.0), ("right", 0.5..=1.0), ("wrong", 0.0..=0.04), ("precision", 0.87..=1.0)];
    for (score, limits) in limits {
        assert!(limits.contains(&report[score].as_f64().unwrap()), "{score} is {}", report[score]);
    }
}

#[test]
fn a_question_is_scored_by_the_reply_that_a_user_would_get() {
    let kb = with_documents();
    write_lines(&kb, "questions.jsonl", &[json!({"question": "What is 6 * 7?", "answer": "42"})]);
    let report = kb.json(&["eval", "questions", "."]);
    assert_eq!([&report["right"], &report["precision"]], [1.0, 1.0], "{report}");
}

#[test]
fn a_question_with_only_a_file_is_right_when_that_file_is_cited() {
    let kb = with_documents();
    kb.write("docs/keys.md", "The porter has the keys.\n");
    let asking = |file| json!({"question": "How many spaces does the car park have?", "file": file});
    write_lines(&kb, "questions.jsonl", &[asking("parking.md"), asking("keys.md")]);
    let report = kb.json(&["eval", "questions", "."]);
    assert_eq!([&report["right"], &report["wrong"]], [0.5, 0.5], "{report}");
}

#[test]
fn retrieval_is_scored_in_each_mode() {
    let kb = Kb::new();
    let record = |id: &str, text: &str| serde_json::json!({"_id": id, "title": "", "text": text}).to_string();
    kb.write("set/corpus.jsonl", [record("a", "Dogs are welcome."), record("b", "Tax is due in April.")].join("\n"));
    kb.write("set/queries.jsonl", [record("1", "puppy"), record("2", "tax")].join("\n"));
    kb.write("set/qrels/test.tsv", "query-id\tcorpus-id\tscore\r\n1\ta\t1\r\n2\tb\t1\r\n");
    let modes = &kb.json(&["eval", "retrieval", "set"])["modes"];
    assert_eq!(["hybrid", "dense", "keyword"].map(|mode| modes[mode]["ndcg_at_10"].as_f64().unwrap()), [1.0, 1.0, 0.5]);
}

#[test]
fn each_kind_of_fault_fails_its_case_and_is_shown() {
    let kb = with_documents();
    let search = json!([{"name": "search_knowledge"}]);
    let spaces = "How many spaces does the car park have?";
    let remind = json!([{"say": "remind me at 5pm to park", "calls": [{"name": "add_reminder"}]}]);
    write_lines(
        &kb,
        "cases.jsonl",
        &[
            json!({"id": "right", "turns": [{"say": spaces, "calls": search, "facts": ["14"], "cites": "parking.md"}]}),
            json!({"id": "tools", "turns": [{"say": "2 + 2", "calls": search}]}),
            json!({"id": "arguments", "turns": [{"say": "2 + 2", "calls": [{"name": "calculate", "arguments": {"expression": "3 + 3"}}]}]}),
            json!({"id": "status", "turns": [{"say": spaces, "calls": search, "status": "not_found"}]}),
            json!({"id": "reply", "turns": [{"say": spaces, "calls": search, "facts": ["4 spaces"]}]}),
            json!({"id": "citation", "turns": [{"say": spaces, "calls": search, "cites": "king.md"}]}),
            json!({"id": "reminders", "turns": remind, "reminders": [{"text": "park", "at": "2026-11-18T05:00:00+08:00"}]}),
            json!({"id": "preferences", "turns": [{"say": "I live in Leeds", "calls": [{"name": "remember"}]}]}),
        ],
    );
    let args = ["eval", "--cases", "cases.jsonl", "--docs", "docs"];
    let report = kb.json(&args);
    assert_eq!((&report["intent_accuracy"], &report["task_completion"]), (&json!(0.875), &json!(0.125)));
    for result in &report["results"].as_array().unwrap()[1..] {
        assert_eq!(
            result["mismatches"].as_array().unwrap().iter().map(|each| &each["what"]).collect::<Vec<_>>(),
            [&result["id"]]
        );
    }

    kb.write("before.json", report.to_string());
    kb.write("docs/parking.md", "The car park has 4 spaces.\n");
    let output = kb.run(&[&args[..], &["--compare", "before.json", "--min-completion", "0.5"]].concat());
    assert_eq!(output.code, 1);
    assert!(output.stdout.contains("expected  search_knowledge\n    actual    calculate"), "{}", output.stdout);
    assert!(output.stdout.contains("Fixed since the saved run: reply. Broken: right."), "{}", output.stdout);
    assert!(output.stderr.contains("below the threshold of 0.5"), "{}", output.stderr);
}

#[test]
fn routing_is_scored_by_set_with_its_confusions() {
    let kb = with_documents();
    write_lines(
        &kb,
        "rows.jsonl",
        &[
            json!({"text": "what time is it", "tool": "get_current_time", "set": "a"}),
            json!({"text": "hello", "tool": null, "set": "a"}),
            json!({"text": "will it rain", "tool": "calculate", "set": "b"}),
        ],
    );
    let output = kb.run(&["eval", "intents", "rows.jsonl", "--docs", "docs", "--min-intent", "0.9", "--json"]);
    let report = output.json();
    assert_eq!(
        (output.code, &report["sets"]["a"]["intent_accuracy"], &report["sets"]["b"]["correct"]),
        (1, &json!(1.0), &json!(0))
    );
    assert_eq!(
        report["confusions"],
        json!([{"expected": "calculate", "actual": "get_weather", "texts": ["will it rain"]}])
    );
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let kb = Kb::without_models();
    let case = r#"{"id": "a", "turns": [{"say": "hi", "calls": []}]}"#;
    for (content, cause) in [
        (String::new(), "is empty"),
        (format!("{case}\n{case}"), "comes twice"),
        (format!("{case}\n{{\"id\": \"b\", \"turn\": []}}"), "at line 2"),
        (r#"{"id": "a", "turns": []}"#.to_owned(), "has no turns"),
    ] {
        kb.write("cases.jsonl", content);
        let output = kb.run(&["eval", "--cases", "cases.jsonl"]);
        assert!(output.code == 2 && output.stderr.contains(cause), "{}", output.stderr);
    }
}
