//! `kb check`, and the same errors from `kb serve`.

use serde_json::json;

use crate::support::{Kb, project_path};

const BROKEN: &str = r#"tool desk { type = "http" endpoint = env.NO_SUCH_DESK params { subject = "string required" } }
agent help {
  on request {
    total = 1 + * 2
    a = call tool.dsek("x")
    reply totl
    call tool.desk()
    call tool.get_weather(town: "Oslo")
  }
}
"#;

#[test]
fn every_error_comes_in_one_pass_with_its_place_and_a_hint() {
    let kb = Kb::without_models();
    kb.write("agents/a.agent", BROKEN);
    kb.write("agents/b.agent", "agent help { on request { } }");
    kb.write("agents/.a.agent", "an editor's hidden copy");
    let output = kb.run(&["check", "agents", "--json"]);
    assert_eq!(output.code, 1);
    let errors = output.json()["errors"].take();
    let found: Vec<_> =
        errors.as_array().unwrap().iter().map(|e| json!([e["line"], e["column"], e["message"]])).collect();
    assert_eq!(
        found,
        [
            json!([1, 38, "environment variable `NO_SUCH_DESK` is not set"]),
            json!([4, 17, "unexpected token `*`, expected a value"]),
            json!([5, 19, "undefined tool `dsek`"]),
            json!([6, 11, "variable `totl` is not in scope"]),
            json!([7, 5, "wrong arguments for `desk`: `subject` is missing"]),
            json!([8, 27, "wrong arguments for `get_weather`: there is no `town`"]),
            json!([1, 7, "duplicate agent `help`"]),
        ]
    );

    let shown = "a.agent:6:11: variable `totl` is not in scope\n 6 |     reply totl\n   |           ^\n   = hint: did you mean `total`?";
    assert!(kb.run(&["check", "agents"]).stdout.contains(shown));
    let served = kb.run(&["serve", "--listen", "127.0.0.1:0", "--agents", "agents"]);
    assert!(served.code == 2 && served.stderr.contains(shown), "{}", served.stderr);
}

#[test]
fn the_program_in_the_manual_passes_with_its_key_in_the_env_file() {
    let manual = std::fs::read_to_string(project_path("docs/custom-agents.md")).unwrap();
    let program = manual.split("```").find_map(|block| block.strip_prefix("agent")).unwrap();
    let kb = Kb::without_models();
    kb.write("support.agent", program);
    kb.write("settings/config.toml", "");
    kb.write("settings/.env", "SHOP_KEY=abc123\n");
    let findings = kb.json(&["check", "support.agent", "--config", "settings/config.toml"]);
    assert_eq!(findings, json!({ "agents": ["support"], "tools": ["orders"], "errors": [] }));
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let kb = Kb::without_models();
    let text = "\u{FEFF}# 问候\r\nagent 问候 {\r\n\ton request { reply \"你好\" }\r\n}\r\n";
    kb.write("utf8.agent", text);
    kb.write("utf16.agent", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for file in ["utf8.agent", "utf16.agent"] {
        assert_eq!(kb.json(&["check", file])["agents"], json!(["问候"]));
    }
}

#[test]
fn a_path_with_nothing_to_load_is_refused() {
    let kb = Kb::without_models();
    kb.write("empty/notes.txt", "not an agent");
    kb.write("huge.agent", " ".repeat(300_000));
    for (path, reason) in [("missing", "check the path"), ("empty", "holds no agent"), ("huge.agent", "over 256 KB")] {
        let output = kb.run(&["check", path]);
        assert!(output.code != 0 && output.stderr.contains(reason), "{}", output.stderr);
    }
}
