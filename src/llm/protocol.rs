//! Tool calls as text, for models that have none of their own: `TOOL:name|{json}`.
//! Models of either kind also print calls as plain JSON, and those are read too.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::{Message, Tool, ToolCall};

const MARK: &str = "TOOL:";
/// How text that is a call, or wraps one, begins.
const OPENINGS: [&str; 5] = [MARK, "{", "[{", "<tool_call>", "[TOOL_CALLS]"];
const ARGUMENT_KEYS: [&str; 4] = ["arguments", "parameters", "args", "input"];

static LINE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bTOOL[:：][ \t]*([A-Za-z0-9_-]*)[ \t]*(\|)?[ \t]*").expect("a valid pattern"));
static JSON_START: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"\{\s*["'](?:name|tool|function)["']\s*:\s*["']([A-Za-z0-9_-]+)["']"#).expect("a valid pattern")
});

/// Whether a line that starts with `text` may turn out to be a call.
pub fn may_open_call(text: &str) -> bool {
    let text = text.trim_start();
    !text.is_empty() && OPENINGS.iter().any(|opening| text.starts_with(opening) || opening.starts_with(text))
}

/// The tools and the way to call them, for the system message.
pub fn describe(tools: &[Tool]) -> String {
    let mut text = String::from("Tools:\n");
    for tool in tools {
        let _ = writeln!(text, "- {}: {}", tool.name, tool.description);
        for (name, schema) in tool.parameters["properties"].as_object().into_iter().flatten() {
            let kind = schema["type"].as_str().filter(|&kind| kind != "string").map(|kind| format!(" ({kind})"));
            let _ = writeln!(
                text,
                "  {name}{}: {}",
                kind.unwrap_or_default(),
                schema["description"].as_str().unwrap_or_default()
            );
        }
    }
    text + "\nTo call a tool, reply with one line and nothing else, then wait for its result:\nTOOL:name|{\"argument\": \"value\"}"
}

/// Rewrites calls and results as plain turns. Roles alternate, as some chat templates demand.
pub fn flatten(messages: Vec<Message>, question: &str) -> Vec<Message> {
    let ends_in_result = matches!(messages.last(), Some(Message::Result { .. }));
    let mut plain: Vec<Message> = Vec::new();
    // A small model otherwise takes the result for the question.
    let reminder = ends_in_result.then(|| Message::User(format!("Use this to answer: {question}")));
    for message in messages.into_iter().chain(reminder) {
        let message = match message {
            Message::Assistant { calls, reasoning, .. } if !calls.is_empty() => {
                let lines: Vec<String> =
                    calls.iter().map(|call| format!("{MARK}{}|{}", call.name, call.arguments)).collect();
                Message::Assistant { text: lines.join("\n"), calls: Vec::new(), reasoning }
            }
            Message::Result { tool, text, .. } => Message::User(format!("Result of {tool}:\n{text}")),
            other => other,
        };
        match (plain.last_mut(), message) {
            (Some(Message::User(before)), Message::User(text)) => *before = format!("{before}\n\n{text}"),
            (_, message) => plain.push(message),
        }
    }
    plain
}

/// The calls that `text` makes, malformed ones included.
pub fn calls_in(text: &str, tools: &[Tool]) -> Vec<ToolCall> {
    let is_tool = |name: &str| tools.iter().any(|tool| tool.name == name);
    let lines = marked_calls(text, is_tool);
    if lines.is_empty() { json_calls(text, is_tool) } else { lines }
}

fn marked_calls(text: &str, is_tool: impl Fn(&str) -> bool) -> Vec<ToolCall> {
    let mut calls = Vec::new();
    let mut from = 0;
    while let Some(found) = LINE.captures_at(text, from) {
        let opens_reply = found.get_match().start() == 0;
        from = found.get_match().end();
        let (name, rest) = (&found[1], &text[from..]);
        let has_bar = found.get(2).is_some();
        if !has_bar && !is_tool(name) && !opens_reply {
            continue;
        }
        let arguments = match leading_json(rest) {
            Some((arguments, length)) => {
                from += length;
                arguments
            }
            None => Value::from(rest.lines().next().unwrap_or_default().trim_end_matches('`')),
        };
        calls.push(ToolCall::read(None, name, arguments));
    }
    calls
}

/// An answer may quote JSON from a document, so an object counts only when it names a tool, or
/// opens the reply and has arguments.
fn json_calls(text: &str, is_tool: impl Fn(&str) -> bool) -> Vec<ToolCall> {
    let mut calls = Vec::new();
    let mut from = 0;
    while let Some(start) = text[from..].find('{').map(|at| from + at) {
        from = start + 1;
        match leading_json(&text[start..]) {
            Some((object, length)) => {
                let Some(name) = ["name", "tool", "function"].iter().find_map(|key| object[key].as_str()) else {
                    continue;
                };
                let arguments = ARGUMENT_KEYS.iter().find_map(|key| object.get(key));
                if is_tool(name) || (arguments.is_some() && may_open_call(text)) {
                    calls.push(ToolCall::read(None, name, arguments.cloned().unwrap_or_default()));
                    from = start + length;
                }
            }
            None => {
                let named = JSON_START.captures_at(text, start).filter(|found| found.get_match().start() == start);
                if let Some(found) = named.filter(|found| is_tool(&found[1])) {
                    let flaw = Some("it is not valid JSON".to_owned());
                    calls.push(ToolCall { flaw, ..ToolCall::read(None, &found[1], Value::Null) });
                }
            }
        }
    }
    calls
}

/// The JSON object that `text` starts with, and its length.
fn leading_json(text: &str) -> Option<(Value, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let object = values.next()?.ok().filter(Value::is_object)?;
    Some((object, values.byte_offset()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    use super::*;

    fn read(text: &str) -> Vec<ToolCall> {
        calls_in(text, &[Tool { name: "find".into(), description: String::new(), parameters: json!({}) }])
    }

    #[test]
    fn calls_are_read_as_models_print_them() {
        for text in [
            r#"TOOL:find|{"q":"a|b"}"#,
            "Let me look.\n`TOOL: find | {\n \"q\": \"a|b\"\n}`",
            r#"TOOL:find {"q":"a|b"}"#,
            r#"{"name":"find","arguments":{"q":"a|b"}}"#,
            r#"{"arguments":"{\"q\":\"a|b\"}","name":"find"}"#,
            "```json\n{\"tool\":\"find\",\"parameters\":{\"q\":\"a|b\"}}\n```",
            r#"<tool_call>[{"name":"find","arguments":{"q":"a|b"}}]</tool_call>"#,
            r#"{"tool_calls":[{"type":"function","function":{"name":"find","arguments":{"q":"a|b"}}}]}"#,
        ] {
            let calls = read(text);
            assert_eq!(calls.len(), 1, "{text}");
            assert_eq!((&*calls[0].name, &calls[0].arguments, &calls[0].flaw), ("find", &json!({"q": "a|b"}), &None));
        }
    }

    #[test]
    fn broken_calls_have_a_flaw() {
        for text in [r#"TOOL:find|{"q":"a"#, "TOOL:find|leave", "TOOL:find|[1]", r#"{"name":"find","arguments":{"q":"#]
        {
            assert!(matches!(&read(text)[..], [call] if call.flaw.is_some()), "{text}");
        }
    }

    #[test]
    fn an_answer_that_quotes_json_is_no_call() {
        for text in
            [r#"Send {"name":"job","args":["-v"]} to it [1]."#, r#"{"name":"Ada"}"#, "The TOOL: field is optional."]
        {
            assert_eq!(read(text), [], "{text}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_printed_call_reads_back_and_no_part_of_it_does(query in r#"(TOOL:|[a-z"{}|\\天 \n]){0,20}"#, keep in 0.0..1.0) {
            let arguments = json!({"q": query});
            let line = format!("TOOL:find|{arguments}");
            let whole = read(&line);
            prop_assert!(matches!(&whole[..], [call] if call.arguments == arguments && call.flaw.is_none()), "{:?}", whole);
            let start = "TOOL:find|{".len();
            let cut = line.floor_char_boundary(start + (keep * (line.len() - start) as f64) as usize);
            prop_assert!(read(&line[..cut])[0].flaw.is_some());
        }
    }
}
