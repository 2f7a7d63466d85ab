//! Each tool, as `kb ask` calls it.

mod connected;
mod files;
mod self_knowledge;
pub mod weather;

use serde_json::{Value, json};

use crate::support::Kb;

/// A machine with no model and no weather service, on a Wednesday morning in Shanghai.
pub fn machine() -> Kb {
    Kb::without_models()
        .with("TZ", "Asia/Shanghai")
        .with("KB_NOW", "2026-11-18T10:00:00+08:00")
        // Nothing can listen on port 0.
        .with("KB_WEATHER__GEOCODING_URL", "http://127.0.0.1:0")
}

/// A reply, and the last call behind it.
pub struct Asked {
    pub text: String,
    pub status: String,
    pub arguments: Value,
    pub result: Value,
    /// All that was printed, with the trace and the debug log.
    pub printed: String,
}

impl Asked {
    #[track_caller]
    pub fn says(&self, parts: &[&str]) {
        assert!(parts.iter().all(|part| self.text.contains(part)), "{parts:?} are not all in: {}", self.text);
    }
}

/// Asks a question that has to end in a call to `tool`.
#[track_caller]
pub fn ask(kb: &Kb, tool: &str, question: &str) -> Asked {
    let mut command = kb.command(&["ask", "--json", "--trace", question]);
    let output = crate::support::Output::of(command.env("KB_LOG__LEVEL", "debug"));
    let answer = output.json();
    let call = answer["tool_calls"].as_array().unwrap().last().cloned().unwrap_or_default();
    assert_eq!(call["name"], tool, "{question}: {answer}");
    let text = |field: &str| answer[field].as_str().unwrap().to_owned();
    assert_eq!(output.code, i32::from(text("status") == "failed"));
    Asked {
        text: text("answer"),
        status: text("status"),
        arguments: call["arguments"].clone(),
        result: call["result"].clone(),
        printed: output.stdout + &output.stderr,
    }
}

#[test]
fn the_time_is_told_here_elsewhere_and_on_another_day() {
    let kb = machine();
    let time = |question| ask(&kb, "get_current_time", question);
    assert_eq!(
        time("What time is it?").result,
        json!({"datetime": "2026-11-18T10:00:00+08:00", "date": "2026-11-18", "time": "10:00",
            "weekday": "Wednesday", "timezone": "Asia/Shanghai"})
    );
    time("What time is it in NYC?").says(&["21:00", "Tuesday", "America/New_York"]);
    time("伦敦现在几点？").says(&["02:00", "星期三"]);
    time("What is the date next Friday?").says(&["2026-11-27"]);
    let unknown = time("What time is it in Atlantis?");
    assert_eq!((&*unknown.status, &unknown.result["error"]["argument"]), ("needs_input", &json!("timezone")));
}

#[test]
fn arithmetic_is_exact_or_marked_and_a_fault_names_its_cause() {
    let kb = machine();
    let calculate = |question| ask(&kb, "calculate", question);
    calculate("What is 2^100?").says(&["= 1267650600228229401496703205376"]);
    calculate("10 / 3").says(&["≈ 3.333"]);
    calculate("五公里等于多少米").says(&["5000 m"]);
    let by_zero = calculate("12 除以 0");
    by_zero.says(&["除数不能为零"]);
    assert_eq!((&*by_zero.status, &by_zero.result["error"]["retryable"]), ("failed", &json!(false)));
}

#[test]
fn a_long_list_of_documents_is_cut_and_says_so() {
    let kb = machine();
    ask(&kb, "list_documents", "What documents do you have?").says(&["kb ingest"]);
    for number in 0..45 {
        kb.write(&format!("docs/notes/{number}.md"), format!("Note {number}."));
    }
    kb.write("docs/plans/roof.md", "Mend the roof.");
    kb.ok(&["ingest", "docs"]);

    let all = ask(&kb, "list_documents", "What documents do you have?");
    assert_eq!((&all.result["total"], all.result["documents"].as_array().unwrap().len()), (&json!(46), 40));
    all.says(&["6 more"]);
    ask(&kb, "list_documents", "List the files in the plans folder").says(&["1 document ", "roof.md"]);
}

#[test]
fn a_time_in_one_place_is_told_in_another() {
    let kb = machine();
    for question in ["What time is it in Tokyo when it is 3pm in London?", "What is 3pm London time in Tokyo?"] {
        ask(&kb, "get_current_time", question).says(&["That is Thursday, 2026-11-19 at 00:00", "Asia/Tokyo"]);
    }
}

#[test]
fn a_sum_or_a_date_that_is_only_partly_understood_is_not_answered() {
    let kb = machine();
    for question in [
        "What is 3 dozen + 1?",
        "What is 5 lakh times 2?",
        "What is 7 times 8 rounded to the nearest ten?",
        "What is the date 10 working days from now?",
        "What date is it between 1 March and 5 April?",
    ] {
        let reply = kb.json(&["ask", question]);
        assert_ne!(reply["status"], "answered", "{question}: {}", reply["answer"]);
    }
    ask(&kb, "calculate", "What is sin 30 degrees?").says(&["= 0.5"]);
    ask(&kb, "calculate", "Split 120 between 5 people").says(&["= 24"]);
    ask(&kb, "calculate", "Convert 212 degrees fahrenheit to celsius").says(&["100 °C"]);
}
