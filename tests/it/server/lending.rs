//! Short commands borrow the models of a running server.

use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::Value;

use super::served::Served;
use super::with_documents;
use crate::support::{Kb, Output, model_cache, wait_until};

/// It has a short answer, for which the judge is asked again about what it has read.
const QUESTION: &str = "What is the hotel limit?";

/// A server whose models can no longer be loaded by anyone, and what a question found before it ran.
fn sole_holder() -> (Served, Value) {
    // With more threads, the server might want the files again for another worker.
    let kb = Kb::new().with("KB_EMBEDDING__THREADS", "1");
    // This fetches the models.
    kb.command(&["serve"]);
    let cache = kb.home().join("models");
    symlink(model_cache(), &cache).unwrap();
    let kb = with_documents(kb.with("HF_HOME", cache.to_str().unwrap()).with("HF_HUB_OFFLINE", "1"));
    let own = kb.json(&["ask", QUESTION])["tool_calls"][0]["result"].take();
    let served = Served::start(kb);
    wait_until("the server is ready", || served.api.get("/ready").status == 200);
    served.api.ask(QUESTION, None);
    std::fs::remove_file(cache).unwrap();
    (served, own)
}

#[test]
fn a_command_loads_no_model_beside_a_server_and_gives_the_same_result() {
    let (Served { kb, .. }, own) = &sole_holder();
    // An ingest clears away the locks that it does not know.
    kb.ok(&["ingest"]);
    let output = kb.run(&["ask", QUESTION, "--json"]);
    assert_eq!((&output.json()["tool_calls"][0]["result"], &*output.stderr), (own, ""));
    assert!(own["span"].is_string(), "{own}");
    assert_eq!(kb.json(&["search", "lodging", "--mode", "dense"])["passages"][0]["path"], "docs/travel.md");

    let socket = std::fs::read_to_string(kb.data_dir().join("locks/models.address")).unwrap();
    assert_eq!(std::path::Path::new(&socket).parent().unwrap().metadata().unwrap().permissions().mode() & 0o077, 0);
}

#[test]
fn nothing_is_borrowed_by_another_program_under_other_settings_or_from_a_server_that_has_gone() {
    let (Served { kb, process, .. }, _) = sole_holder();
    let ask = ["ask", QUESTION];
    let warns = |command: &mut std::process::Command, words: &str| {
        let Output { code, stderr, .. } = Output::of(command);
        assert!(code == 0 && stderr.contains(words), "{stderr}");
    };
    warns(kb.command(&ask).env("KB_SEARCH__JUDGE_MODEL", "large"), "answers are not judged");
    warns(kb.command(&ask).env("KB_EMBEDDING__MODELS_DIR", kb.home()), "searching by keyword only");
    let other = kb.home().join("another-kb");
    assert!(kb.program("cp", &[env!("CARGO_BIN_EXE_kb"), other.to_str().unwrap()]).status().unwrap().success());
    warns(&mut kb.program(other.to_str().unwrap(), &ask), "searching by keyword only");
    drop(process);
    warns(&mut kb.command(&ask), "searching by keyword only");
}
