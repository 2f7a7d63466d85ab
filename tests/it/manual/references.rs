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

/// A command's usage, purpose and arguments. The filters, which several commands share, are left to their own page.
fn reference(help::Help { command, text }: help::Help) -> Option<String> {
    const LEFT_OUT: [&str; 6] = ["-h, --help", "--path ", "--tag ", "--type ", "--since ", "--until "];
    let parts: Vec<_> = text.split("\n\n").collect();
    let usage = parts[1].lines().next()?.trim_start_matches("Usage: ").replace(" [OPTIONS]", "");
    if command != "kb" && usage.ends_with("<COMMAND>") {
        return None;
    }
    let lists = parts.iter().filter(|part| part.starts_with("Arguments:") || part.starts_with("Options"));
    let is_kept = |line: &&str| !LEFT_OUT.iter().any(|start| line.trim_start().starts_with(start));
    let arguments: Vec<_> = lists.flat_map(|list| list.lines().skip(1)).filter(is_kept).collect();
    let listed =
        if arguments.is_empty() { String::new() } else { format!("\n```text\n{}\n```\n", arguments.join("\n")) };
    Some(format!("\n### `{usage}`\n\n{}.\n{listed}", parts[0]))
}

#[test]
fn the_command_reference_is_the_help() {
    assert_page_ends_with("docs/commands.md", &help::all().into_iter().filter_map(reference).collect::<String>());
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
    let shown = Kb::new().with("KB_SEARCH__JUDGE_MODEL", "").json(&["config", "show"]);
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
