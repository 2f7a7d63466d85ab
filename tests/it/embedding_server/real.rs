//! Real Ollama and llama.cpp with all-MiniLM-L6-v2, which `.ci/chat-servers` starts.

use super::{assert_says, nearest, with_documents, with_notes};
use crate::support::Kb;

#[test]
#[ignore = "skipped: needs real Ollama and llama.cpp, which .ci/chat-servers starts"]
fn what_one_real_server_has_embedded_is_found_through_the_other() {
    let variable = |name| std::env::var(name).expect("run this through .ci/chat-servers");
    let ollama = format!("{}/v1", variable("TEST_OLLAMA_URL"));
    let urls = [ollama, variable("TEST_LLAMA_CPP_EMBEDDING_URL")];
    for (first, second) in [(&urls[0], &urls[1]), (&urls[1], &urls[0])] {
        let kb =
            with_notes(with_documents(Kb::new()), 70).with("KB_EMBEDDING__MODEL", &variable("TEST_EMBEDDING_MODEL"));
        // These take many more tokens than kb estimates, and than the model reads.
        kb.write("docs/codes.txt", "qzxjvkw xqzjwvk zqxvjkw ".repeat(80));
        let kb = kb.with("KB_EMBEDDING__URL", first);
        kb.ok(&["ingest", "docs"]);
        let status = kb.json(&["status"]);
        assert_eq!([&status["dimensions"], &status["waiting_for_vectors"]], [384, 0], "{first}");
        assert_says(&kb.run(&["doctor"]), 0, "reads English");

        let kb = kb.with("KB_EMBEDDING__URL", second);
        assert_eq!([nearest(&kb, "lodging"), nearest(&kb, "unused vacation")], ["docs/travel.md", "docs/leave.md"]);
        let answer = kb.json(&["ask", "How much may lodging cost?"]);
        assert!(answer["answer"].as_str().unwrap().contains("180 euros"), "{answer}");
    }
}
