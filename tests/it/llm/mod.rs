//! The LLM planner, against scripted chat servers on loopback and, in `real`, against real ones.

mod capable;
mod cases;
mod claims;
mod doctor;
mod faults;
mod grounding;
mod guards;
mod offers;
mod opening;
mod real;
pub mod scripted;
mod setup;
mod wire;

use serde_json::{Value, json};

use self::scripted::{MODEL, Say, Scripted, call};
use crate::server::served::{Api, Served, texts};
use crate::support::Kb;

const LEAVE: &str =
    "# Leave\n\nEmployees get 15 days of annual leave each year. Up to five unused days carry over until 31 March.\n";
const TRAVEL: &str = "# Travel\n\nThe hotel limit is 180 euros a night. Book trains through the travel desk.\n";
const QUESTION: &str = "How many days of annual leave do employees get?";
/// No plain question, so the model is asked before anything is searched for.
const SUMMARISE: &str = "Summarise leave.md";
const ANSWER: &str = "Employees get 15 days of annual leave. [1]";

/// A machine with two short documents, on a Monday morning in Shanghai.
fn with_documents(kb: Kb) -> Kb {
    let kb = kb.with("KB_NOW", "2026-06-08T09:00:00+08:00").with("TZ", "Asia/Shanghai");
    kb.write("docs/leave.md", LEAVE);
    kb.write("docs/travel.md", TRAVEL);
    kb.run(&["ingest", "docs"]);
    kb
}

/// For tests of the wire, where keyword search is enough.
fn quick_kb() -> Kb {
    with_documents(Kb::without_models())
}

fn with_file(kb: Kb, name: &str, content: &str) -> Kb {
    kb.write(&format!("docs/{name}"), content);
    kb.run(&["ingest", "docs"]);
    kb
}

fn serving(kb: Kb, model: &Scripted) -> Served {
    let url = format!("{}/v1", model.origin);
    Served::start(kb.with("KB_LLM__PROVIDER", "openai").with("KB_LLM__URL", &url).with("KB_LLM__MODEL", MODEL))
}

/// What an OpenAI client is told, after these turns of the user and of kb.
fn chat(api: &Api, turns: &[&str]) -> String {
    let roles = ["user", "assistant"].into_iter().cycle();
    let messages: Vec<_> = turns.iter().zip(roles).map(|(said, role)| json!({"role": role, "content": said})).collect();
    let reply = api.post("/v1/chat/completions", json!({"model": "kb", "messages": messages})).ok();
    reply["choices"][0]["message"]["content"].as_str().unwrap().to_owned()
}

fn reminder_times(kb: &Kb) -> Vec<String> {
    texts(&kb.json(&["reminders"])["reminders"], "at")
}

fn search() -> Say {
    call("search_knowledge", json!({"query": QUESTION}))
}

fn text_of(reply: &Value) -> &str {
    reply["answer"].as_str().unwrap()
}

/// The names of the guards that stepped in, and "fallback" if it came to that.
fn interventions(reply: &Value) -> Vec<&str> {
    let all = reply["interventions"].as_array().unwrap();
    all.iter().map(|each| each["name"].as_str().or(each["kind"].as_str()).unwrap()).collect()
}

fn tools_called(reply: &Value) -> Vec<&str> {
    reply["tool_calls"].as_array().unwrap().iter().map(|call| call["name"].as_str().unwrap()).collect()
}

#[track_caller]
fn assert_model_answered(reply: &Value) {
    assert!(text_of(reply).starts_with(ANSWER), "{reply}");
    assert!(reply["planner"].as_str().unwrap().ends_with(MODEL), "{reply}");
    assert_eq!(reply["citations"][0]["path"], "docs/leave.md");
}

#[track_caller]
fn assert_fell_back(reply: &Value, reason: &str) {
    assert_eq!(reply["planner"], "builtin", "{reply}");
    assert_eq!(interventions(reply).last(), Some(&"fallback"));
    assert!(text_of(reply).replace("**", "").contains("15 days") && text_of(reply).contains(reason), "{reply}");
}
