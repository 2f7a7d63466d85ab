//! Where settings come from, and what a wrong one is told.

use serde_json::json;

use crate::support::{Kb, Output};

#[test]
fn a_flag_beats_the_environment_which_beats_the_file() {
    let kb = Kb::new();
    let collection = |kb: &Kb, flags: &[&str]| {
        let shown = &kb.json(&[&["config", "show"], flags].concat())["collection"];
        json!([shown["value"], shown["origin"]])
    };
    assert_eq!(collection(&kb, &[]), json!(["default", "default"]));
    kb.ok(&["config", "set", "collection", "filed"]);
    assert_eq!(collection(&kb, &[]), json!(["filed", "file"]));
    let kb = kb.with("KB_COLLECTION", "exported");
    assert_eq!(collection(&kb, &[]), json!(["exported", "environment"]));
    assert_eq!(collection(&kb, &["--collection", "flagged"]), json!(["flagged", "flag"]));
}

#[test]
fn settings_never_come_from_the_folder_being_read() {
    let kb = Kb::new();
    kb.write(".env", "KB_COLLECTION=planted\n");
    kb.write("config.toml", "embedding.threads = 3\n");
    let shown = kb.json(&["config", "show"]);
    assert_eq!([&shown["collection"]["origin"], &shown["embedding.threads"]["origin"]], ["default", "default"]);
    let shown = kb.json(&["config", "show", "--config", "config.toml"]);
    assert_eq!(json!([shown["collection"]["value"], shown["embedding.threads"]["value"]]), json!(["planted", 3]));
}

#[test]
fn a_file_saved_on_windows_reads_the_same_and_keeps_its_comments() {
    let kb = Kb::new();
    let file = kb.write("kb.toml", "\u{feff}# Ours\r\n[embedding]\r\nthreads = 3\r\n");
    kb.ok(&["config", "set", "search.refusal_threshold", "0.25", "--config", "kb.toml"]);
    let shown = kb.json(&["config", "show", "--config", "kb.toml"]);
    assert_eq!(
        json!([shown["embedding.threads"]["value"], shown["search.refusal_threshold"]["value"]]),
        json!([3, 0.25])
    );
    assert!(std::fs::read_to_string(file).unwrap().contains("# Ours"));
}

#[test]
fn trial_documents_stay_out_of_a_collection_that_only_the_file_names() {
    let kb = Kb::without_models();
    kb.ok(&["config", "set", "collection", "work"]);
    kb.write("trial/keys.md", "The porter has the keys.");
    kb.ok(&["ask", "--docs", "trial", "Who has the keys?"]);
    assert_eq!(kb.json(&["status"])["documents"], 0);
}

#[test]
fn secrets_are_hidden() {
    let kb = Kb::new().with("KB_SERVER__TOKEN", "hunter2-hunter2-hunter2");
    kb.ok(&["config", "set", "llm.api_key", "sk-hunter2"]);
    for flags in [&[][..], &["--json"]] {
        let shown = kb.ok(&[&["config", "show"], flags].concat());
        assert!(shown.contains("llm.api_key") && !shown.contains("hunter2"), "{shown}");
    }
}

#[test]
fn a_path_of_the_wrong_kind_is_told_what_is_needed() {
    let kb = crate::sync::with_docs(Kb::without_models());
    for (args, words) in [
        (&["status", "--data-dir", "docs/travel.md"][..], "where a folder is needed"),
        (&["ask", "--batch", "docs"], "name a file"),
        (&["reindex", "--model", "./docs"], "model.safetensors"),
    ] {
        let output = kb.run(args);
        assert!(output.code != 0 && output.stderr.contains(words), "{args:?}: {}", output.stderr);
    }
}

#[test]
fn a_wrong_setting_gets_one_line_that_names_it() {
    let kb = Kb::new();
    for (variable, value, words) in [
        ("KB_EMBEDDING__THREADS", "many", "KB_EMBEDDING__THREADS must be a whole number from 1"),
        ("KB_EMBEDDING__MODEL", "englsh", "use auto, english"),
        ("KB_EMBEDDING_MODEL", "english", "did you mean KB_EMBEDDING__MODEL?"),
        ("KB_LOG__LEVEL", "loud", "one of off"),
        ("KB_WEATHER__FORECAST_URL", "localhost", "http://"),
        ("KB_NOW", "yesterday", "RFC 3339"),
    ] {
        let output = Output::of(kb.command(&["status"]).env(variable, value));
        assert!(output.code == 2 && output.stderr.lines().count() == 1, "{variable}: {}", output.stderr);
        assert!(output.stderr.contains(words), "{}", output.stderr);
    }
    kb.write("kb.toml", "[llm]\nmodel = qwen\n");
    assert!(kb.run(&["status", "--config", "kb.toml"]).stderr.contains("kb.toml, line 2"));
    assert!(kb.run(&["config", "set", "llm.modle", "x"]).stderr.contains("did you mean llm.model?"));
}

#[test]
fn a_models_folder_is_stored_so_that_it_holds_from_anywhere() {
    let kb = Kb::new();
    kb.write("mine/config.json", "{}");
    kb.ok(&["config", "set", "embedding.model", "./mine"]);
    let shown = Output::of(kb.command(&["config", "show", "--json"]).current_dir(kb.path("mine"))).json();
    assert!(std::path::Path::new(shown["embedding.model"]["value"].as_str().unwrap()).is_absolute(), "{shown}");
}
