//! Loads any text as an `.agent` file and runs its agents. Neither may panic or hang.

#![no_main]

#[allow(dead_code, unused_imports, reason = "the rest of kb, which uses them, is not built here")]
#[path = "../../src/script/language/mod.rs"]
mod language;

use std::collections::HashMap;
use std::convert::Infallible;
use std::task::{Context, Waker};
use std::time::Duration;

use language::{Arguments, Host, Kind, Parameter, Signature, Source, Environment};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let addresses = ["DESK_URL", "DESK_KEY", "WEATHER_URL", "BACKUP_WEATHER_URL"];
    let env = HashMap::from(addresses.map(|name| (name.to_owned(), "http://localhost".to_owned())));
    let tools = [("calculate", "expression"), ("get_current_time", "timezone")].map(|(name, parameter)| Signature {
        name: name.to_owned(),
        parameters: vec![Parameter::new(parameter, Kind::String, false)],
    });
    let source = Source { name: "fuzz.agent".to_owned(), text: text.to_owned() };
    match language::compile(vec![source], &Environment { tools: &tools, env: &env }) {
        Ok(program) => {
            let full = json!({"command": "echo", "text": "é", "city": "Oslo", "question": "Why?", "escalate": true});
            for agent in program.agents.values() {
                for input in [json!({}), full.clone(), json!([1, -2.5, "x", [null]])] {
                    let mut host = Mirror::default();
                    let mut running = std::pin::pin!(language::run(&program, agent, input, &mut host));
                    while running.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {}
                }
            }
        }
        Err(errors) => errors.iter().for_each(|error| assert!(error.to_string().contains("hint: "))),
    }
});

/// Gives each call its own arguments back, and keeps state in a map.
#[derive(Default)]
struct Mirror(HashMap<String, Value>);

impl Host for Mirror {
    type Error = Infallible;

    async fn call_tool(&mut self, _: &str, arguments: Arguments) -> Result<Value, Infallible> {
        Ok(arguments.into())
    }

    async fn ask(&mut self, question: String) -> Result<Value, Infallible> {
        Ok(json!({"answer": question}))
    }

    async fn get(&mut self, key: &str) -> Result<Value, Infallible> {
        Ok(self.0.get(key).cloned().unwrap_or_default())
    }

    async fn set(&mut self, key: &str, value: &Value, _: Option<Duration>) -> Result<(), Infallible> {
        self.0.insert(key.to_owned(), value.clone());
        Ok(())
    }

    fn release_state(&mut self) {}
}
