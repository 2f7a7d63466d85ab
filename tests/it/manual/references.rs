//! The references of commands and settings, which are made from what the binary says of itself.

use serde_json::Value;

use crate::support::{Kb, assert_generated, help, project_text};

const MARK: &str = "<!-- The rest is generated; see ARCHITECTURE.md. -->\n";

#[track_caller]
fn assert_page_ends_with(page: &str, generated: &str) {
    let text = project_text(page);
    let (opening, _) = text.split_once(MARK).unwrap();
    assert_generated(page, &format!("{opening}{MARK}{generated}"));
}

#[test]
fn the_command_reference_is_the_help() {
    let section = |help: help::Help| {
        let level = if help.command.matches(' ').count() > 1 { "###" } else { "##" };
        let lines: Vec<_> = help.text.lines().filter(|line| !line.starts_with("  -h, --help")).collect();
        let text = (lines.join("\n") + "\n\n").replace("\nOptions:\n\n", "\n");
        format!("\n{level} {}\n\n```text\n{}\n```\n", help.command, text.trim_end())
    };
    assert_page_ends_with("docs/commands.md", &help::all().into_iter().map(section).collect::<String>());
}

#[test]
fn each_command_gives_examples_and_explains_its_arguments() {
    for help::Help { command, text } in help::all() {
        assert!(command.matches(' ').count() > 1 || text.contains("\nExamples:\n"), "{command}");
        let arguments = text.lines().skip_while(|line| *line != "Arguments:").skip(1);
        assert!(arguments.take_while(|line| !line.is_empty()).all(|line| line.trim().contains(' ')), "{command}");
    }
}

#[test]
fn the_settings_reference_is_what_config_show_says() {
    let shown = Kb::new().json(&["config", "show"]);
    let mut settings: Vec<_> = shown.as_object().unwrap().iter().collect();
    settings.sort_by_key(|(key, _)| (key.contains('.'), *key));
    let row = |(key, setting): (&String, &Value)| {
        let default = match &setting["value"] {
            _ if setting["origin"] != "default" => String::new(),
            Value::Null | Value::Array(_) => String::new(),
            Value::String(text) => format!("`{text}`"),
            other => format!("`{other}`"),
        };
        format!("| `{key}` | {default} | {} |\n", setting["description"].as_str().unwrap())
    };
    let rows: String = settings.into_iter().map(row).collect();
    assert_page_ends_with("docs/settings.md", &format!("\n| Key | Default | Meaning |\n|---|---|---|\n{rows}"));
}
