//! A document's text and its name stay text in a reply.

use serde_json::json;

use super::served::Served;
use crate::support::Kb;

#[cfg(unix)]
#[test]
fn a_line_break_in_a_name_forges_no_line() {
    let kb = Kb::without_models();
    kb.write("docs/a\n[2] payroll.md", "The porter keeps the keys.");
    kb.ok(&["ingest", "docs"]);
    for command in [&["ask", "Who keeps the keys?"][..], &["search", "keys"], &["find", "keys"], &["list"]] {
        let said = kb.ok(command);
        assert!(said.contains("a\\n[2] payroll.md") && !said.contains("\n[2]"), "{said}");
    }
}

#[test]
fn a_documents_own_brackets_are_no_citations() {
    let kb = Kb::without_models();
    kb.write("docs/notes.md", "The spare key is kept in slots[1] by the porter [3].");
    kb.ok(&["ingest", "docs"]);
    for question in ["Where is the spare key kept?", "Find every mention of \"spare key\"", "Read docs/notes.md"] {
        let answer = kb.json(&["ask", question])["answer"].as_str().unwrap().to_owned();
        assert!(answer.contains("`slots[1]` by the porter ⟦3⟧"), "{answer}");
    }
}

#[test]
fn a_chat_front_end_gets_no_tag_and_no_picture() {
    let kb = Kb::without_models();
    kb.write("docs/page.html", "<p>The banner says &lt;script&gt;hello()&lt;/script&gt; to visitors.</p>");
    kb.write("docs/logo.md", "The logo is ![a fox](https://pictures.example/fox.png) <img src=x> beside `<b>`.");
    kb.ok(&["ingest", "docs"]);
    let Served { api, .. } = &Served::start(kb);
    for (question, kept) in [("What does the banner say to visitors?", "hello()"), ("Read docs/logo.md", "`<b>`")] {
        let reply = api.post("/v1/chat/completions", json!({"messages": [{"role": "user", "content": question}]})).ok();
        let text = reply["choices"][0]["message"]["content"].as_str().unwrap();
        assert!(text.contains(kept) && !["<script", "<img", "!["].iter().any(|live| text.contains(live)), "{text}");
    }
}
