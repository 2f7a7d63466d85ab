use serde_json::json;

use crate::support::{Kb, project_path};

/// Sentences that share their words and not their intent. None is among the fitted examples.
const LOOKALIKES: &[(&str, Option<&str>)] = &[
    ("what time does the warehouse open?", Some("search_knowledge")),
    ("what time is it over there in Lima?", Some("get_current_time")),
    ("what is our hurricane policy?", Some("search_knowledge")),
    ("will it rain on Tuesday?", Some("get_weather")),
    ("how much memory does the gateway need?", Some("search_knowledge")),
    ("how much memory is this machine using?", Some("system_info")),
    ("which model has the longest battery life?", Some("search_knowledge")),
    ("which model are you running?", Some("llm_config")),
    ("how do I cancel a hotel booking?", Some("search_knowledge")),
    ("cancel my reminder about the hotel", Some("cancel_reminder")),
    ("仓库几点关门？", Some("search_knowledge")),
    ("现在是几点钟？", Some("get_current_time")),
    ("暴雨天的考勤规定是什么？", Some("search_knowledge")),
    ("后天会下暴雨吗？", Some("get_weather")),
    ("Can my official move date be any day I like?", Some("search_knowledge")),
    ("What is due this week?", Some("search_knowledge")),
    ("How much is the PK-200 and is it waterproof?", Some("search_knowledge")),
    ("What is on the to-do list?", Some("search_knowledge")),
    ("商家老给我发广告短信，我都说不要了，他还能发吗？", Some("search_knowledge")),
    ("How do I cancel a calendar reminder in Thunderbird?", Some("search_knowledge")),
    ("delete my reminder for picking up the dry cleaning tomorrow", Some("cancel_reminder")),
    ("good morning to you", None),
    ("book me a taxi to the airport", None),
];

#[test]
fn lookalikes_are_told_apart_with_either_model_or_none() {
    for kb in [
        Kb::without_models(),
        Kb::new().with("KB_EMBEDDING__MODEL", "english"),
        Kb::new().with("KB_EMBEDDING__MODEL", "multilingual"),
    ] {
        kb.write("docs/a.md", "The warehouse opens at six.");
        kb.write(
            "rows.jsonl",
            LOOKALIKES
                .iter()
                .map(|(text, tool)| json!({"text": text, "tool": tool}).to_string() + "\n")
                .collect::<String>(),
        );
        assert_eq!(kb.json(&["eval", "intents", "rows.jsonl", "--docs", "docs"])["confusions"], json!([]));
    }
}

#[test]
fn conversations_go_as_their_cases_say() {
    let cases = project_path("tests/it/agent/conversations.jsonl");
    Kb::new().ok(&["eval", "--cases", cases.to_str().unwrap(), "--min-completion", "1"]);
}

#[test]
fn a_question_in_two_halves_is_one_search() {
    let answer = super::say(&super::office(), "a", "How much is the PK-200 and is it waterproof?");
    let calls = answer["tool_calls"].as_array().unwrap();
    assert_eq!((calls.len(), &calls[0]["name"]), (1, &json!("search_knowledge")), "{answer}");
}

#[test]
fn a_document_that_holds_the_list_answers_before_the_reminders_do() {
    let kb = super::office();
    kb.write("docs/todo.md", "# To-do list\n\nOn my to-do list: paint the shed and order gravel.\n");
    kb.ok(&["ingest", "docs"]);
    for question in ["What is on the to-do list?", "What is on my to-do list?"] {
        assert!(kb.ok(&["ask", question]).contains("paint the shed"), "{question}");
    }
}

#[test]
fn a_question_that_routing_had_to_search_for_is_not_retrieved_again() {
    let kb = Kb::new().with("KB_LOG__LEVEL", "debug");
    kb.write(
        "docs/office.md",
        "# Office\n\nThe server room is kept at a temperature of 18 degrees. The canteen opens at 11:30.\n",
    );
    kb.ok(&["ingest", "docs"]);
    let mut doubts = 0;
    for question in ["How warm is it in the server room?", "When does the canteen open?"] {
        let output = kb.run(&["ask", "--json", "--trace", question]);
        assert_eq!(output.json()["tool_calls"][0]["name"], "search_knowledge", "{question}");
        let (routing, _) = output.stderr.split_once("round 1").unwrap();
        doubts += routing.matches("retrieving for").count();
        assert_eq!(output.stderr.matches("retrieving for").count(), 1, "{}", output.stderr);
    }
    assert!(doubts > 0);
}
