//! `kb doctor`.

use serde_json::{Value, json};

use super::scripted::{Format, MODEL, Scripted, refuse, text};
use super::{QUESTION, with_documents};
use crate::support::{Kb, Output};

#[track_caller]
fn assert_check(report: &Value, name: &str, status: &str, words: &str) {
    let check = report["checks"].as_array().unwrap().iter().find(|check| check["name"] == name);
    assert!(
        check.is_some_and(|check| check["status"] == status && check["detail"].as_str().unwrap().contains(words)),
        "{report}"
    );
}

#[test]
fn a_working_set_up_passes_and_lists_the_models() {
    let kb = with_documents(Kb::new());
    kb.ok(&["ask", QUESTION]);
    for server in [
        Scripted::saying(Format::Ollama, [text("OK")])
            .offering("/api/tags", json!({"models": [{"name": MODEL}, {"name": "other"}]})),
        Scripted::saying(Format::OpenAi, [text("OK")])
            .offering("/v1/models", json!({"data": [{"id": MODEL}, {"id": "other"}]})),
    ] {
        let output = Output::of(&mut server.command(&kb, &["doctor", "--json"]));
        let report = output.json();
        assert_eq!((output.code, &report["chat_models"]), (0, &json!([MODEL, "other"])));
        for name in ["data", "embedding", "reranker", "index", "chat_server", "chat_model"] {
            assert_check(&report, name, "ok", "");
        }
    }
}

#[test]
fn a_new_machine_is_told_its_next_steps() {
    let report = Kb::without_models().json(&["doctor"]);
    assert_check(&report, "embedding", "warning", "kb models fetch");
    assert_check(&report, "index", "warning", "kb ingest");
    assert_check(&report, "chat_server", "ok", "built-in planner");
}

#[test]
fn each_failure_names_its_fix_and_hides_no_other() {
    let kb = Kb::without_models();
    let server = Scripted::saying(Format::Ollama, [refuse(404, json!({"error": "model 'scripted' not found"}))])
        .offering("/api/tags", json!({"models": [{"name": "other"}]}));
    let file = kb.write("file", "");
    let output = Output::of(server.command(&kb, &["doctor", "--json"]).env("KB_DATA_DIR", file));
    assert_eq!(output.code, 1);
    assert_check(&output.json(), "data", "failed", "; ");
    assert_check(&output.json(), "chat_model", "failed", "ollama pull scripted");

    let unchosen = Output::of(server.command(&kb, &["doctor", "--json"]).env_remove("KB_LLM__MODEL")).json();
    assert_check(&unchosen, "chat_server", "ok", "offers other");
    assert_check(&unchosen, "chat_model", "failed", "llm.model");

    let mismatched = Output::of(server.command(&kb, &["doctor", "--json"]).env("KB_LLM__PROVIDER", "openai")).json();
    assert_check(&mismatched, "chat_server", "failed", "ends in /v1");
}
