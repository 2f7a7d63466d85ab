//! What holds for every input.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::endpoint::Endpoint;
use super::tests::{agent_with, load, outcome};
use super::{Arguments, Kind, Parameter};

const WORDS: &str = r#"agent tool on request if else for in reply return call kb.ask tool.send ctx.get
    ctx.set env.URL input x params headers type "http" { } { } ( ) [ ] , . : ; = == + - ! && 1 " # 中 \"#;

fn token_soup() -> impl Strategy<Value = String> {
    let words: Vec<&str> = WORDS.split_whitespace().chain(["\n"; 4]).collect();
    prop::collection::vec(select(words), 0..60).prop_map(|words| words.join(" "))
}

fn json_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        ".{0,6}".prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 3, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..3).prop_map(Value::from),
            prop::collection::vec((".{0,3}", inner), 0..3).prop_map(Value::from_iter),
        ]
    })
}

fn expression() -> impl Strategy<Value = String> {
    let leaves = vec!["input", "x", "0", "-1", "0.5", "1e308", "18446744073709551615", "\"é\"", "null", "[1, 2]"];
    let operators = vec!["+", "-", "*", "/", "%", "<", ">=", "==", "&&", "||"];
    let wrappers = vec![
        "-(_)",
        "!(_)",
        "[_]",
        "{a: _}",
        "(_).a",
        "x[_]",
        "len(_)",
        "lower(_)",
        "contains(x, _)",
        "call tool.send(x || _)",
    ];
    select(leaves).prop_map(str::to_owned).prop_recursive(4, 16, 2, move |inner| {
        prop_oneof![
            (inner.clone(), select(operators.clone()), inner.clone()).prop_map(|(a, op, b)| format!("{a} {op} {b}")),
            (select(wrappers.clone()), inner).prop_map(|(wrapper, inner)| wrapper.replace('_', &inner)),
        ]
    })
}

fn statements() -> impl Strategy<Value = String> {
    let simple = (select(vec!["x =", "reply"]), expression()).prop_map(|(start, value)| format!("{start} {value}\n"));
    simple.prop_recursive(3, 12, 3, |inner| {
        let body = prop::collection::vec(inner, 0..3).prop_map(|lines| lines.concat());
        (select(vec!["if", "for x in"]), expression(), body)
            .prop_map(|(start, head, body)| format!("{start} {head} {{\n{body}}}\n"))
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_loads_or_gets_errors_that_lie_inside_it(
        text in prop_oneof![any::<String>(), token_soup(), token_soup().prop_map(|body| agent_with(&body))],
    ) {
        for error in load(&text).err().unwrap_or_default() {
            let line = text.split('\n').nth(error.line - 1).unwrap();
            prop_assert!(error.column <= line.chars().count() + 1 && !error.hint.is_empty(), "{error}");
        }
    }

    #[test]
    fn a_well_formed_program_loads_and_ends_the_same_way_each_time(body in statements(), input in json_value()) {
        let program = load(&agent_with(&format!("x = input\n{body}"))).unwrap();
        prop_assert_eq!(outcome(&program, input.clone()), outcome(&program, input));
    }

    #[test]
    fn json_is_its_own_literal(value in json_value()) {
        let program = load(&agent_with(&format!("reply [{value}, {value} == input]"))).unwrap();
        prop_assert_eq!(outcome(&program, value.clone()), Ok(json!([value, true])));
    }

    #[test]
    fn an_argument_stays_inside_its_own_path_segment(first in r"[./\\?#@:%{}b2e 中]{0,6}|\{b\}|%2e%2e", second in "[a-z]{1,3}") {
        let parameters = ["a", "b"].map(|name| Parameter::new(name, Kind::String, true));
        let endpoint = Endpoint::parse("https://desk.example/v1/{a}/{b}?k=1", &parameters).unwrap();
        let mut arguments = Arguments::from_iter([("a".to_owned(), json!(first)), ("b".to_owned(), json!(second))]);
        let Ok(url) = endpoint.fill(&mut arguments) else {
            prop_assert!(["", ".", ".."].contains(&first.as_str()));
            return Ok(());
        };
        let decode = |segment| percent_encoding::percent_decode_str(segment).decode_utf8_lossy();
        prop_assert_eq!(url.path_segments().unwrap().map(decode).collect::<Vec<_>>(), ["v1", &first, &second]);
        prop_assert_eq!((url.host_str(), url.query(), url.fragment()), (Some("desk.example"), Some("k=1"), None));
    }
}
