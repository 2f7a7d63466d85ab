//! Real Ollama and llama.cpp, which `.ci/chat-servers` starts. Their model is too small to answer
//! well, so these prove the wire and the guards.

use super::{QUESTION, text_of, with_documents};
use crate::support::Kb;

#[test]
#[ignore = "skipped: needs a real Ollama, which .ci/chat-servers starts"]
fn ollama_ends_in_a_grounded_answer() {
    ends_in_a_grounded_answer("ollama", "TEST_OLLAMA_URL");
}

#[test]
#[ignore = "skipped: needs a real llama.cpp, which .ci/chat-servers starts"]
fn llama_cpp_ends_in_a_grounded_answer() {
    ends_in_a_grounded_answer("openai", "TEST_LLAMA_CPP_URL");
}

#[test]
#[ignore = "skipped: needs real Ollama and llama.cpp, which .ci/chat-servers starts"]
fn setup_finds_each_server_and_saves_settings_with_which_it_takes_a_schema() {
    for (provider, kind, url) in
        [("ollama", "Ollama", "TEST_OLLAMA_URL"), ("openai", "llama.cpp", "TEST_LLAMA_CPP_URL")]
    {
        let (url, kb) = (variable(url), brief(Kb::without_models()));
        let port = url::Url::parse(&url).unwrap().port().unwrap().to_string();
        let output = kb.run(&["setup", "--ports", &port, "--yes", "--json"]);
        let report = output.json();
        assert!(
            output.stderr.contains(kind) && report["answer"]["citations"][0].is_object(),
            "{}{report}",
            output.stderr
        );
        assert!(report["answer"]["usage"]["output_tokens"].as_u64() > Some(0), "{report}");
        let saved = kb.json(&["config", "show"]);
        assert_eq!([&saved["llm.provider"]["value"], &saved["llm.url"]["value"]], [provider, &url]);

        kb.write("fees.csv", "Town,Fee\nHull,10\nYork,30\n");
        kb.run(&["ingest", "fees.csv"]);
        let reply = kb.json(&["ask", "What is the total fee?"]);
        assert!(!text_of(&reply).contains("the chat server"), "{reply}");
        // Behind llama.cpp, this small model gives no query that can run.
        assert!(provider != "ollama" || reply["tool_calls"][0]["name"] == "query_sql", "{reply}");
    }
}

fn variable(name: &str) -> String {
    std::env::var(name).expect("run this through .ci/chat-servers")
}

fn brief(kb: Kb) -> Kb {
    kb.with("KB_LLM__MAX_TOKENS", "100").with("KB_LLM__MAX_TOKENS_WITH_PASSAGES", "100")
}

fn ends_in_a_grounded_answer(provider: &str, url_variable: &str) {
    let model = variable("TEST_CHAT_MODEL");
    let kb = brief(with_documents(Kb::new()))
        .with("KB_LLM__PROVIDER", provider)
        .with("KB_LLM__URL", &variable(url_variable))
        .with("KB_LLM__MODEL", &model);

    let report = kb.json(&["doctor"]);
    assert!(report["chat_models"][0].as_str().unwrap().starts_with(&model), "{report}");

    let reply = kb.json(&["ask", QUESTION]);
    assert_eq!(reply["status"], "answered", "{reply}");
    assert!(text_of(&reply).replace("**", "").contains("15 days") && text_of(&reply).contains("[1]"), "{reply}");
    assert_eq!(reply["citations"][0]["path"], "docs/leave.md");
    // A fallback passes only when a guard caused it, not when the wire did.
    assert!(reply["usage"]["output_tokens"].as_u64() > Some(0), "{reply}");
    assert!(!text_of(&reply).contains("the chat server"), "{reply}");
}
