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
