//! `kb setup`. Every port that it is pointed at is one that the test has opened.

use serde_json::{Value, json};

use super::scripted::{Format, Say, Scripted, refuse, stream, text};
use super::{ANSWER, QUESTION, assert_model_answered, quick_kb, text_of};
use crate::support::{Kb, Output};

const TRIED: &str = "Employees get 25 days of paid leave a year. [1]";

fn port(server: &Scripted) -> &str {
    server.origin.rsplit(':').next().unwrap()
}

fn ollama(models: Value) -> Scripted {
    Scripted::saying(Format::Ollama, [text(TRIED), text(ANSWER)]).offering("/api/tags", json!({"models": models}))
}

fn hosted() -> Scripted {
    Scripted::saying(Format::OpenAi, [text(TRIED)])
        .offering("/v1/models", json!({"data": [{"id": "big"}, {"id": "small"}]}))
}

fn typing(kb: &Kb, args: &[&str], typed: &str) -> Output {
    let typed = std::fs::File::open(kb.write("typed.txt", typed)).unwrap();
    Output::of(kb.command(args).stdin(typed))
}

fn saved(kb: &Kb) -> String {
    std::fs::read_to_string(kb.ok(&["config", "path"]).trim()).unwrap_or_default()
}

#[test]
fn it_leads_from_no_model_to_a_written_cited_answer() {
    let server = ollama(json!([
        {"name": "vectors", "size": 9, "capabilities": ["embedding"]},
        {"name": "elsewhere", "size": 9, "remote_host": "the-cloud"},
        {"name": "huge", "size": 1_000_000_000_000_000_u64},
        {"name": "scripted", "size": 5},
    ]));
    let (other, kb) = (Scripted::saying(Format::Ollama, [Say::Hang]), quick_kb());
    let output = kb.run(&["setup", "--ports", &format!("{},{}", port(&other), port(&server))]);
    assert!(
        output.stdout.contains(TRIED) && output.stdout.contains("leave.md:1-3"),
        "{}{}",
        output.stdout,
        output.stderr
    );
    assert!(output.stderr.contains("not been scored"), "{}", output.stderr);
    assert_model_answered(&kb.json(&["ask", QUESTION]));
}

#[test]
fn a_model_that_the_server_lacks_is_downloaded_only_on_a_yes() {
    let lines = [json!({"status": "pulling manifest"}), json!({"status": "pulling", "total": 9, "completed": 4})];
    let pulling =
        |last: Value| ollama(json!([])).answering("/api/pull", stream(Format::Ollama, &[&lines[..], &[last]].concat()));
    let (kb, server) = (Kb::without_models(), pulling(json!({"status": "success"})));
    for typed in ["", "tiny\nno\n"] {
        let output = typing(&kb, &["setup", "--ports", port(&server)], typed);
        assert!(output.code == 2 && output.stderr.contains("--yes") && saved(&kb).is_empty(), "{}", output.stderr);
    }
    for last in [json!({"error": "pull model manifest: file does not exist"}), json!({"status": "pulling"})] {
        let output = kb.run(&["setup", "--url", &pulling(last).origin, "--model", "tiny", "--yes"]);
        assert!(output.code == 1 && output.stderr.contains("download") && saved(&kb).is_empty(), "{}", output.stderr);
    }
    let report = kb.json(&["setup", "--ports", port(&server), "--yes"]);
    assert!(report["pulled"] == true && text_of(&report["answer"]).starts_with(TRIED), "{report}");
    assert!(saved(&kb).contains(report["model"].as_str().unwrap()));
}

#[test]
fn a_key_goes_to_its_own_server_and_no_other() {
    let (kb, first) = (Kb::without_models(), hosted());
    let output = typing(&kb, &["setup", "--url", &first.origin, "--model", "small", "--api-key", "-"], "sk-secret\n");
    assert!(output.code == 0 && !(output.stdout + &output.stderr).contains("sk-secret"), "{}", output.stderr);
    assert!(first.prompts()[0].headers.contains("Bearer sk-secret"));
    assert!(saved(&kb).contains("sk-secret") && saved(&kb).contains(&format!("{}/v1", first.origin)));

    let second = hosted().offering("/api/v1/models", json!({"models": []}));
    let both = format!("{},{}", port(&first), port(&second));
    let output = typing(&kb, &["setup", "--ports", &both], "2\nsmall\n");
    assert!(
        output.stderr.contains("Using LM Studio") && second.prompts()[0].body["model"] == "small",
        "{}",
        output.stderr
    );
    assert!(!second.prompts()[0].headers.contains("sk-secret") && !saved(&kb).contains("sk-secret"));
}

#[test]
fn with_no_server_here_it_asks_for_one_and_saves_nothing_that_fails() {
    let (kb, none) = (Kb::without_models(), Scripted::saying(Format::Ollama, [Say::Hang]));
    let output = kb.run(&["setup", "--ports", port(&none), "--yes"]);
    assert!(output.code == 1 && output.stderr.contains("--url"), "{}", output.stderr);

    let locked = Scripted::saying(Format::OpenAi, [refuse(401, json!({"error": "no"}))]);
    let output = kb.run(&["setup", "--url", &locked.origin, "--model", "big", "--api-key", "wrong"]);
    assert!(output.code == 1 && output.stderr.contains("refused access") && saved(&kb).is_empty(), "{}", output.stderr);

    let output = typing(&kb, &["setup", "--ports", port(&none)], &format!("{}/v1\nsk-typed\nbig\n", hosted().origin));
    assert!(output.stdout.contains("Saved openai:big") && saved(&kb).contains("sk-typed"), "{}", output.stderr);
}
