//! The agent with its built-in planner, through `kb ask`, `kb chat` and `kb log`.

mod batch;
mod chat;
mod consent;
mod memory;
mod routing;
mod undo;

use serde_json::{Value, json};

use crate::support::Kb;

/// A machine with no model and one document, on a Wednesday morning.
fn office() -> Kb {
    let kb = crate::tools::machine();
    kb.write(
        "docs/parking.md",
        "# Parking\n\nThe car park has 14 spaces.\n\n# Bicycles\n\nThe bicycle shed is locked at 21:00.\n",
    );
    kb.ok(&["ingest", "docs"]);
    kb
}

/// One turn, in a process of its own, so that every conversation here survives restarts.
fn say(kb: &Kb, session: &str, question: &str) -> Value {
    kb.run(&["ask", "--json", "--session", session, question]).json()
}

/// The office, where the conversation `a` has set two reminders and a home city.
fn settled_in() -> Kb {
    let kb = office();
    for request in ["Remind me on Friday at 3pm to pay the rent", "明天上午九点提醒我看牙医", "I live in Bristol"]
    {
        assert_eq!(say(&kb, "a", request)["tool_calls"][0]["ok"], true, "{request}");
    }
    kb
}

/// All that a write can change: the reminders, the preferences, and the first message left of the conversation `a`.
fn holdings(kb: &Kb) -> Value {
    let preferences = &say(kb, "other", "What do you remember about me?")["tool_calls"][0]["result"]["preferences"];
    let runs = kb.json(&["log", "-n", "1000"]);
    let first = runs["runs"].as_array().unwrap().iter().rfind(|run| run["answer"]["session"] == "a");
    json!({"reminders": kb.json(&["reminders"])["reminders"], "preferences": preferences, "first": first.map(|run| &run["question"])})
}

fn text(answer: &Value) -> &str {
    answer["answer"].as_str().unwrap()
}

#[test]
fn a_trace_shows_each_step_and_keeps_stdout_clean() {
    let output = office().run(&["ask", "--trace", "--json", "What is 6 * 7?"]);
    let answer = output.json();
    assert_eq!(
        (&answer["status"], &answer["planner"], &answer["session"]),
        (&"answered".into(), &"builtin".into(), &Value::Null)
    );
    for step in
        ["round 1: builtin", "calculate {\"expression\":\"6 * 7\"}", "ok (", "42", "round 2", "answered by builtin"]
    {
        assert!(output.stderr.contains(step), "no {step:?} in:\n{}", output.stderr);
    }
}

#[test]
fn bad_questions_and_sessions_get_one_clear_line() {
    let kb = Kb::without_models();
    let long = "why ".repeat(2000);
    for (args, code, remedy) in [
        (["ask", " ", "--session", "a"], 2, "the question is empty"),
        (["ask", &long, "--session", "a"], 1, "longer than 4000 characters"),
        (["ask", "hello", "--session", ""], 2, "a session is named by"),
    ] {
        let output = kb.run(&args);
        assert_eq!((output.code, output.stderr.lines().count()), (code, 1), "{}", output.stderr);
        assert!(output.stderr.contains(remedy), "{}", output.stderr);
    }
}

#[test]
fn the_log_shows_runs_until_it_is_cleared_or_turned_off() {
    let kb = office();
    kb.ok(&["ask", "How many spaces does the car park have?"]);
    kb.ok(&["ask", "What is 6 * 7?"]);
    let runs = kb.json(&["log"]);
    assert_eq!(runs["runs"][0]["question"], "What is 6 * 7?");
    let first = kb.ok(&["log", &runs["runs"][1]["id"].to_string()]);
    assert!(
        first.contains("search_knowledge") && first.contains("14 spaces") && first.contains("2026-11-18 10:00"),
        "{first}"
    );
    assert_eq!(kb.run(&["log", "99"]).code, 1);
    assert_eq!(kb.json(&["log", "--clear"])["removed"], 2);

    let kb = kb.with("KB_AGENT__RECORD_RUNS", "false");
    kb.ok(&["ask", "What is 6 * 7?"]);
    assert_eq!(kb.json(&["log"])["runs"], serde_json::json!([]));
}
