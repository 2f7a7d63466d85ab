//! The language by example: a source, and the reply or the errors that it gives.

use std::collections::HashMap;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use serde_json::{Value, json};

use super::*;

const TOOLS: &str = r#"
tool send { type = "http" endpoint = env.URL params { to = "string required" copies = "integer" } }"#;

/// Keeps state in a map, gives each tool call its own arguments back, and notes what happened.
#[derive(Default)]
struct Recorder {
    state: HashMap<String, Value>,
    events: Vec<&'static str>,
}

impl Host for Recorder {
    type Error = ();

    async fn call_tool(&mut self, _: &str, arguments: Arguments) -> Result<Value, ()> {
        self.events.push("call");
        Ok(arguments.into())
    }

    async fn ask(&mut self, question: String) -> Result<Value, ()> {
        Ok(json!({ "answer": question }))
    }

    async fn get(&mut self, key: &str) -> Result<Value, ()> {
        Ok(self.state.get(key).cloned().unwrap_or_default())
    }

    async fn set(&mut self, key: &str, value: &Value, _: Option<Duration>) -> Result<(), ()> {
        self.state.insert(key.to_owned(), value.clone());
        Ok(())
    }

    fn release_state(&mut self) {
        self.events.push("release");
    }
}

pub fn agent_with(body: &str) -> String {
    format!("agent a {{ on request {{\n{body}\n}} }}{TOOLS}")
}

pub fn load(text: &str) -> Result<Program, Vec<Diagnostic>> {
    let env = HashMap::from([("URL".to_owned(), "http://localhost/send".to_owned())]);
    let source = Source { name: "a.agent".to_owned(), text: text.to_owned() };
    compile(vec![source], &Environment { tools: &[], env: &env })
}

fn record(program: &Program, input: Value, host: &mut Recorder) -> Result<Value, String> {
    let agent = program.agents.values().next().ok_or("no agent")?;
    let mut running = std::pin::pin!(run(program, agent, input, host));
    loop {
        if let Poll::Ready(outcome) = running.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return outcome.map_err(|stop| format!("{stop:?}"));
        }
    }
}

pub fn outcome(program: &Program, input: Value) -> Result<Value, String> {
    record(program, input, &mut Recorder::default())
}

#[track_caller]
fn reply_of(body: &str) -> Result<Value, String> {
    let input = json!({ "name": "Ada", "items": [1, 2, 3], "many": vec![0; 1000] });
    outcome(&load(&agent_with(body)).unwrap(), input)
}

#[track_caller]
fn errors_of(text: &str) -> Vec<String> {
    let errors = load(text).err().expect("errors");
    errors.iter().map(|error| format!("{}:{} {}", error.line, error.column, error.message)).collect()
}

#[test]
fn expressions_have_the_documented_values() {
    for (expression, expected) in [
        ("1 + 2 * 3 - -4", json!(11)),
        ("10 - 3 - 2", json!(5)),
        ("[6 / 3, 7 / 2, 7 % 4, 0.5 * 4, 1e3 + 1]", json!([2, 3.5, 3, 2, 1001])),
        ("9007199254740993 + 2", json!(9007199254740995_i64)),
        (r#""n=" + 1 + 2 + null + [true]"#, json!("n=12null[true]")),
        (r#"1 + 2 + "\u00e9\n""#, json!("3é\n")),
        ("[1] + [2]", json!([1, 2])),
        (r#"[1 == 1.0, {a: [1]} == {"a": [1.0]}, 1 == "1", "a" < "b"]"#, json!([true, true, false, true])),
        (r#"[input.city || "Oslo", 0 || 1, !null, true || false && false]"#, json!(["Oslo", 0, true, true])),
        ("[false && 1 / 0, true || 1 / 0]", json!([false, true])),
        ("[input.a.b.c, input.items[3], input.name.x]", json!([null, null, null])),
        (r#"[input.items[0], input.items[-1], input["name"], {if: 1}.if]"#, json!([1, 3, "Ada", 1])),
        (r#"[len("你好"), len(input.items), len(null), lower("ÄB")]"#, json!([2, 3, 0, "äb"])),
        (r#"[contains("abc", "b"), contains([1], 2), contains(null, "a")]"#, json!([true, false, false])),
        (r#"call tool.send("x", copies: 2)"#, json!({ "to": "x", "copies": 2 })),
        (r#"call tool.send(copies = input.none, to = "x")"#, json!({ "to": "x" })),
        (r#"call kb.ask("why").answer"#, json!("why")),
        (
            "call tool.send(input.items).error",
            json!("wrong arguments for `send`: `to` must be of type string, not list"),
        ),
    ] {
        assert_eq!(reply_of(&format!("reply {expression}")), Ok(expected), "{expression}");
    }
}

#[test]
fn statements_have_the_documented_effects() {
    for (body, expected) in [
        ("# nothing\n// at all", json!(null)),
        ("reply 1 reply 2", json!(2)),
        ("x = 1; if true { x = 2 } reply x", json!(2)),
        ("if null { reply 1 } else if 0 { reply 2 } else { reply 3 }", json!(2)),
        ("n = 9 sum = 0 for n in input.items { sum = sum + n } reply [sum, n]", json!([6, 9])),
        ("xs = [1, 2] for x in xs { xs = xs + [x] } reply xs", json!([1, 2, 1, 2])),
        ("for x in input.items { reply x if x == 2 { return } } reply 0", json!(2)),
        ("for x in input.none { reply 1 }", json!(null)),
        (r#"ctx.set("a", 1) 旧 = ctx.get("a") ctx.delete("a") reply [旧, ctx.get("a")]"#, json!([1, null])),
    ] {
        assert_eq!(reply_of(body), Ok(expected), "{body}");
    }
}

#[test]
fn a_run_that_cannot_go_on_says_why() {
    for (body, reason) in [
        ("reply 1 / 0", "line: 2, column: 11, message: \"division by zero"),
        ("reply input.none < 1", "cannot compare null with number"),
        ("reply 1e308 * 10", "too large"),
        ("for x in input.name { }", "needs a list"),
        (r#"ctx.set("a", 1, 0)"#, "above 0"),
        ("for a in input.many { for b in input.many { for c in input.many { } } }", "too much work"),
        (r#"s = "x" for a in input.many { s = s + s }"#, "too much work"),
        ("s = [] for a in input.many { s = [s] }", "nested more than 64"),
        (r#"for a in input.many { call tool.send("x") }"#, "at most 100 calls"),
    ] {
        let error = reply_of(body).unwrap_err();
        assert!(error.contains(reason), "{body}: {error}");
    }
}

#[test]
fn the_session_is_released_before_a_call_only_if_no_use_of_it_can_follow() {
    for (body, expected) in [
        (r#"ctx.set("a", 1) call tool.send("x")"#, &["release", "call"][..]),
        (r#"call tool.send("" + ctx.get("a"))"#, &["release", "call"]),
        (r#"ctx.set("a", call tool.send("x"))"#, &["call"]),
        (r#"for x in [1, 2] { ctx.set("a", x) call tool.send("x") }"#, &["call", "call"]),
    ] {
        let mut host = Recorder::default();
        record(&load(&agent_with(body)).unwrap(), Value::Null, &mut host).unwrap();
        assert_eq!(host.events, expected, "{body}");
    }
}

#[test]
fn one_mistake_gives_one_error() {
    for (body, expected) in [
        ("x = * 2\nreply x", "2:5 unexpected token `*`, expected a value"),
        ("x = (1 + 2\nreply x", "3:1 unexpected token `reply`, expected `)`"),
        ("x =\ny = 1\nreply x + y", "3:1 unexpected token `y`, expected a value"),
        ("x = {\n a: 1\n b: 2\n}\nreply x", "4:2 unexpected token `b`, expected `,` or `}`"),
        ("x = \"open\nreply x", "2:5 this string is not closed"),
        ("reply 'hi'", "2:7 unexpected character '\\''"),
        ("if input.a = 1 {\n reply 1\n} else {\n reply 2\n}", "2:12 unexpected token `=`, expected `{`"),
        ("if true {\n reply 1", "5:1 unexpected token `tool`, expected `}`"),
        ("return 1", "2:8 unexpected number, expected the end of the line"),
        ("input = 1", "2:1 `input` is a reserved word"),
        ("if true { y = 1 }\nreply y", "3:7 variable `y` is not in scope"),
        ("reply env.URL", "2:7 `env` can be read only in a tool declaration"),
        ("reply tool.send(\"x\")", "2:7 `call` is missing"),
        ("call tool.sned(\"x\")", "2:11 undefined tool `sned`"),
        ("call tool.send()", "2:1 wrong arguments for `send`: `to` is missing"),
        ("call tool.send(\"x\", 1, 2)", "2:24 wrong arguments for `send`: there are too many"),
        ("call tool.send(\"x\", to: \"y\")", "2:25 wrong arguments for `send`: `to` is given twice"),
        ("call tool.send(3)", "2:16 wrong arguments for `send`: `to` must be of type string, not number"),
    ] {
        assert_eq!(errors_of(&agent_with(body)), [expected], "{body}");
    }
}

#[test]
fn declarations_are_checked() {
    for (fields, expected) in [
        (r#"endpoint = "ftp://localhost""#, "not an http:// or https:// URL"),
        (r#"endpoint = "http://{a}.example/" params { a = "string required" }"#, "must be in the path"),
        (r#"endpoint = "http://localhost/{b}" params { a = "string required" }"#, "must be in the path"),
        ("endpoint = env.URL retries = 1", "no field `retries`"),
        ("endpoint = env.URL retry = 11", "`retry` cannot have this value"),
        ("endpoint = env.URL offer = true", "has no `description`"),
        ("endpoint = env.URL description = env.URL", "expected a string"),
        (r#"endpoint = env.URL params { a = "text" }"#, "unknown parameter type `text`"),
        (r#"endpoint = env.URL headers { Host = "b" }"#, "cannot be set"),
        (r#"endpoint = env.URL headers { A = "b\r\nC: d" }"#, "line break"),
        (r#"endpoint = env.URL headers { A = "Bearer " + env.KEY }"#, "`KEY` is not set"),
    ] {
        let errors = errors_of(&format!("tool t {{ type = \"http\" {fields} }}"));
        assert!(errors.len() == 1 && errors[0].contains(expected), "{fields}: {errors:?}");
    }
}

#[test]
fn deep_nesting_is_refused_and_the_deepest_allowed_runs() {
    for (open, close) in [("(", ")"), ("[", "]"), ("!", ""), ("{a:", "}"), ("len(", ")"), ("input[", "]")] {
        let body = format!("reply {}1{}", open.repeat(20_000), close.repeat(20_000));
        assert!(errors_of(&agent_with(&body))[0].contains("nested more than 32"), "{open}");
    }
    let blocks = "if true {\n".repeat(20_000) + &"}".repeat(20_000);
    assert!(errors_of(&agent_with(&blocks))[0].contains("nested more than 32"));

    let through_every_level = "null || 1 && 1 == 1 < 1 + 1 * len([0, 0][";
    let body = format!("reply {}0{}", through_every_level.repeat(15), "] && [])".repeat(15));
    assert_eq!(reply_of(&body), Ok(json!(false)));
    assert_eq!(reply_of(&format!("reply 0{}", " + 1".repeat(20_000))), Ok(json!(20_000)));
}
