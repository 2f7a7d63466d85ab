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

fn ends_in_a_grounded_answer(provider: &str, url_variable: &str) {
    let variable = |name| std::env::var(name).expect("run this through .ci/chat-servers");
    let model = variable("TEST_CHAT_MODEL");
    let kb = with_documents(Kb::new())
        .with("KB_LLM__PROVIDER", provider)
        .with("KB_LLM__URL", &variable(url_variable))
        .with("KB_LLM__MODEL", &model)
        .with("KB_LLM__MAX_TOKENS", "100")
        .with("KB_LLM__MAX_TOKENS_WITH_PASSAGES", "100");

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
