use serde_json::json;

use super::{ask, machine};
use crate::support::project_path;

#[test]
fn the_tools_that_kb_lists_are_those_of_the_manual() {
    let kb = machine();
    let manual = std::fs::read_to_string(project_path("docs/reference/tools.md")).unwrap();
    let table = manual.lines().skip_while(|line| !line.starts_with("| Tool ")).take_while(|line| !line.is_empty());
    let table = table.filter(|row| !row.contains("Only with a chat model"));
    let documented: Vec<_> = table.filter_map(|row| row.strip_prefix("| `")?.split('`').next()).collect();
    for (question, opening) in [("What tools do you have?", "I have 20 tools"), ("你有哪些工具？", "我有 20 个工具")]
    {
        let asked = ask(&kb, "llm_config", question);
        assert_eq!(asked.result["tools"], json!(documented));
        asked.says(&documented);
        asked.says(&[opening]);
    }
}

#[test]
fn answers_about_kb_follow_its_state() {
    let kb = machine();
    ask(&kb, "llm_config", "你用的是什么模型？").says(&["内置规划器"]);
    ask(&kb, "llm_config", "Can you read local files?").says(&["set a work folder"]);
    ask(&kb, "llm_config", "How large is your knowledge base?").says(&["0 document"]);

    kb.write("docs/a.md", "The car park has 14 spaces.");
    kb.ok(&["ingest", "docs"]);
    let folder = kb.path("docs");
    let kb = kb.with("KB_TOOLS__WORK_DIR", folder.to_str().unwrap()).with("KB_AGENT__MAX_MESSAGES", "12");
    ask(&kb, "llm_config", "Can you read local files?").says(&["Yes"]);
    ask(&kb, "llm_config", "How large is your knowledge base?").says(&["1 document"]);
    ask(&kb, "llm_config", "How much context is left?").says(&["0 of at most 12 messages"]);
}

#[test]
fn the_machine_is_described_as_it_is() {
    let asked = ask(&machine(), "system_info", "How many cores does this computer have?");
    let cores = std::thread::available_parallelism().unwrap().get();
    assert_eq!((&asked.result["cores"], &asked.result["arch"]), (&json!(cores), &json!(std::env::consts::ARCH)));
    assert!(asked.result["process"]["memory_mb"].as_u64().unwrap() > 0);
    asked.says(&[&format!("{cores} core")]);
}

#[test]
fn no_secret_is_shown() {
    let secret = "correct-horse-battery-staple-0123456789";
    let keys = ["LLM__API_KEY", "QDRANT__API_KEY", "WEATHER__API_KEY", "SERVER__TOKEN"];
    let kb = keys.iter().fold(machine(), |kb, key| kb.with(&format!("KB_{key}"), secret));
    let kb = kb.with("KB_TOOLS__REMINDER_WEBHOOK_URL", &format!("http://127.0.0.1:0/{secret}"));
    for (tool, question) in [("llm_config", "Show your configuration"), ("system_info", "Show system information")] {
        let asked = ask(&kb, tool, question);
        assert!(asked.status == "answered" && !asked.printed.contains(secret), "{}", asked.printed);
    }
}
