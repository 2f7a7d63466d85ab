//! The references of commands, settings, routes and tools, which are made from or checked against what the binary says of itself.

use reqwest::Method;
use serde_json::{Value, json};

use crate::server::served::{Reply, Served};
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
    assert_page_ends_with(
        "docs/reference/commands.md",
        &help::all().into_iter().filter_map(reference).collect::<String>(),
    );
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
    assert_page_ends_with(
        "docs/reference/settings.md",
        &format!("\n| Key | Default | Meaning |\n|---|---|---|\n{rows}"),
    );
}

/// The fields of a JSON body, through references and flattened parts.
fn fields<'a>(document: &'a Value, schema: &'a Value) -> Vec<&'a str> {
    if let Some(pointer) = schema["$ref"].as_str() {
        return fields(document, document.pointer(pointer.trim_start_matches('#')).unwrap());
    }
    let parts = schema["allOf"].as_array().into_iter().flatten().flat_map(|part| fields(document, part));
    parts.chain(schema["properties"].as_object().into_iter().flat_map(|it| it.keys().map(String::as_str))).collect()
}

#[test]
fn the_route_reference_is_the_openapi_document() {
    let served = Served::start(Kb::without_models());
    let document = served.api.get("/openapi.json").ok();
    let mut rows = Vec::new();
    for (path, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let parameters = operation["parameters"].as_array().into_iter().flatten().filter(|it| it["in"] != "path");
            let body = fields(&document, &operation["requestBody"]["content"]["application/json"]["schema"]);
            let names = parameters.map(|it| it["name"].as_str().unwrap()).chain(body);
            let names = names.map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
            let summary = operation["summary"].as_str().unwrap();
            rows.push((path, format!("| `{} {path}` | {summary} | {names} |\n", method.to_uppercase())));
        }
    }
    rows.sort();
    let rows: String = rows.into_iter().map(|(_, row)| row).collect();
    let table = format!("\n| Route | Purpose | Parameters and fields |\n|---|---|---|\n{rows}");
    assert_page_ends_with("docs/reference/http-api.md", &table);
}

#[test]
fn the_tool_reference_has_every_argument_that_mcp_offers() {
    const FILTERS: [&str; 6] = ["path", "documents", "tag", "type", "since", "until"];
    let served = Served::start(Kb::without_models());
    let request = served.api.request(Method::POST, "/mcp").header("Accept", "application/json, text/event-stream");
    let listed = Reply::to(request.json(&json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}))).ok();
    let page = project_text("docs/reference/tools.md");
    for tool in listed["result"]["tools"].as_array().unwrap().iter().filter(|it| it["name"] != "list_collections") {
        let opening = format!("| `{}` |", tool["name"].as_str().unwrap());
        let row = page.lines().find_map(|line| line.strip_prefix(&opening)).unwrap_or_else(|| panic!("{opening}"));
        let documented = row.split('|').next().unwrap();
        for argument in fields(tool, &tool["inputSchema"]).into_iter().filter(|it| !it.starts_with("collection")) {
            let is_a_filter = FILTERS.contains(&argument) && documented.contains(" filters?");
            assert!(is_a_filter || documented.contains(&format!("`{argument}`")), "{opening} lacks {argument}");
        }
    }
}
