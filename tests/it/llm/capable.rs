//! What a capable model does, and kb must not get in the way of.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use super::scripted::{Format, MODEL, Say, Scripted, call, refuse, text};
use super::{
    ANSWER, QUESTION, assert_fell_back, assert_model_answered, chat, interventions, quick_kb, reminder_times, search,
    serving, text_of, tools_called, with_documents, with_file,
};
use crate::server::served::Served;
use crate::support::Kb;

const TITLE_TASK: &str = "### Task:\nGive this chat a title. Reply with JSON only, as {\"title\": \"...\"}.\n\
    <chat_history>\nUSER: When does the ferry leave?\nASSISTANT: At noon.\nUSER: Remind me tomorrow at 9am to pack.\n</chat_history>";

fn read(path: &str) -> Say {
    call("file_read", json!({"path": path}))
}

#[test]
fn a_figure_may_be_written_another_way_but_not_be_said_of_another_thing() {
    let terms = "# Terms\n\nWe match 401K savings. The hotel limit is 180 euros in Paris and 140 euros in Lyon. \
        A restore takes 90 minutes. Water damage is not covered.\n";
    let kb = with_file(with_documents(Kb::new()), "terms.md", terms);
    for (said, is_right) in [
        ("We match your 401(k) savings. [1]", true),
        ("A restore takes 1.5 hours. [1]", true),
        ("Lyon is capped at €140, and Paris at €180. [1]", true),
        ("The hotel limit is 140 euros in Paris and 180 euros in Lyon. [1]", false),
        ("A restore takes 90 days. [1]", false),
        ("Water damage is covered. [1]", false),
    ] {
        let script = [read("terms.md"), text(said), text("NOT_FOUND")];
        let reply = Scripted::saying(Format::OpenAi, script).ask(&kb, "Open terms.md");
        assert_eq!(
            (text_of(&reply) == said, interventions(&reply).is_empty()),
            (is_right, is_right),
            "{said}: {reply}"
        );
    }
}

#[test]
fn what_the_documents_do_say_is_kept_beside_what_they_lack() {
    let kb = quick_kb();
    let ask = |said: &str| {
        Scripted::saying(Format::OpenAi, [search(), text(&format!("NOT_FOUND {said}"))])
            .ask(&kb, "How many days of study leave do employees get?")
    };
    let honest = "Study leave is not mentioned, but employees get 15 days of annual leave. [1]";
    let reply = ask(honest);
    assert_eq!((&reply["status"], text_of(&reply)), (&json!("not_found"), honest));
    assert_eq!(reply["citations"][0]["path"], "docs/leave.md");
    assert!(!text_of(&ask(&honest.replace("15", "27"))).contains("27"));
}

fn long_manual() -> String {
    let rule = |number| format!("## Valve {number}\n\nThis valve is oiled by the night shift, who sign the log.\n\n");
    format!("# Manual\n\n{}The last key is with Imogen.\n", (100..400).map(rule).collect::<String>())
}

#[test]
fn a_hosted_model_reads_a_long_page_at_once_until_an_overflow_names_its_window() {
    let (kb, said) = (with_file(quick_kb(), "manual.md", &long_manual()), "The night shift oils the valve. [1]");
    let roomy = Scripted::saying(Format::OpenAi, [read("manual.md"), text(said)]);
    assert_eq!(text_of(&roomy.ask(&kb, "Summarise manual.md")), said);
    assert!(roomy.prompts()[1].last().contains("Imogen"));

    let tight = Scripted::new(Format::OpenAi, move |prompt| match prompt.with_role("tool")[..] {
        [] => read("manual.md"),
        [_] if prompt.last().len() < 12_000 => text(said),
        _ => refuse(400, json!({"error": {"message": "This model's maximum context length is 6000 tokens."}})),
    });
    let reply = tight.ask(&kb, "Summarise manual.md");
    assert!(text_of(&reply).starts_with(said) && text_of(&reply).contains("Only a part"), "{reply}");
    assert_eq!(tight.prompts().len(), 3);
}

#[test]
fn a_document_longer_than_the_window_is_read_part_by_part_and_cited() {
    let kb = with_file(quick_kb(), "manual.md", &long_manual()).with("KB_LLM__CONTEXT_WINDOW", "4096");
    let model = Scripted::new(Format::OpenAi, |prompt| {
        let number_before = |words: &str| {
            let before = prompt.last().split_once(words)?.0;
            before[before.rfind('[')?..].lines().next().map(str::to_owned)
        };
        if prompt.system().starts_with("Take notes") {
            let key = number_before("Imogen").map(|number| format!("Imogen has the last key. {number}"));
            text(&format!("There are 7777 valves. [1]\n{}", key.unwrap_or_default()))
        } else if prompt.with_role("tool").is_empty() {
            call("digest_document", json!({"path": "manual.md"}))
        } else {
            text("Imogen has the last key. [1]")
        }
    });
    let reply = model.ask(&kb, "Summarise manual.md");
    assert_eq!((text_of(&reply), tools_called(&reply)), ("Imogen has the last key. [1]", vec!["digest_document"]));
    assert_eq!(reply["citations"][0]["lines"][1], long_manual().lines().count());
    let prompts = model.prompts();
    assert!(prompts.len() > 4 && !prompts.last().unwrap().last().contains("7777"));
}

#[test]
fn a_front_ends_own_prompts_get_the_form_that_they_ask_for_and_run_no_tool() {
    let served = Served::start(quick_kb());
    let field = |served: &Served, name: &str| {
        let reply = chat(&served.api, &[&TITLE_TASK.replace("\"title\"", &format!("\"{name}\""))]);
        serde_json::from_str::<Value>(&reply).unwrap()[name].take()
    };
    assert_eq!(field(&served, "title"), "When does the ferry leave");
    assert!(["tags", "follow_ups", "queries"].iter().all(|name| field(&served, name).is_array()));
    let wrapped = format!("### Task:\nUse the context.\n<context>\nRemind me to pay at 9am.\n</context>\n{QUESTION}");
    assert!(chat(&served.api, &[&wrapped]).contains("docs/leave.md"));

    let packing = call("add_reminder", json!({"text": "pack", "at": "2026-06-09T09:00:00+08:00"}));
    let model = Scripted::saying(Format::OpenAi, [text("Here: {\"title\": \"Ferry times\"}"), packing]);
    let served = serving(served.kb, &model);
    assert_eq!([field(&served, "title"), field(&served, "title")], ["Ferry times", "When does the ferry leave"]);
    assert!(model.prompts().iter().all(|prompt| prompt.body["tools"].is_null()));
    assert_eq!(model.prompts()[0].body["response_format"]["json_schema"]["schema"]["required"], json!(["title"]));
    assert_eq!(reminder_times(&served.kb), [""; 0]);
}

#[test]
fn an_openai_client_gets_each_sentence_once_it_is_checked_and_never_one_that_fails() {
    let lies = Arc::new(AtomicBool::new(false));
    let is_lying = lies.clone();
    let model = Scripted::new(Format::OpenAi, move |_| {
        let days = if is_lying.load(Ordering::Relaxed) { "nineteen" } else { "five" };
        let said = format!("{ANSWER} Up to {days} unused days carry over. [1] They lapse after 31 March. [1]");
        text(&said)
    });
    let served = serving(quick_kb(), &model);
    let pieces = || {
        let request = json!({"model": "kb", "stream": true, "messages": [{"role": "user", "content": QUESTION}]});
        let stream = served.api.post("/v1/chat/completions", request).text;
        let chunks = stream.lines().filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data: ")?).ok());
        let said = chunks.filter_map(|chunk| chunk["choices"][0]["delta"]["content"].as_str().map(str::to_owned));
        said.filter(|piece| !piece.is_empty()).collect::<Vec<_>>()
    };
    let honest = pieces();
    assert_eq!(honest[..2], [ANSWER, " Up to five unused days carry over. [1]"]);
    assert_eq!(honest.concat(), chat(&served.api, &[QUESTION]));
    lies.store(true, Ordering::Relaxed);
    let stopped = pieces();
    assert!(stopped[0] == ANSWER && !stopped.concat().contains("nineteen"), "{stopped:?}");
}

#[test]
fn a_model_that_cannot_stop_thinking_is_given_the_tokens_for_it() {
    let kb = quick_kb();
    let thought = || Say::CutOff(Say::Reasoned("Let me see.", text("").into()).into());
    let model = Scripted::saying(Format::OpenAi, [thought(), search(), text(ANSWER)]);
    assert_model_answered(&model.ask(&kb, QUESTION));
    let limits: Vec<_> = model.prompts().iter().map(|prompt| prompt.body["max_tokens"].as_u64().unwrap()).collect();
    assert!(limits[1] > limits[0] + 2000, "{limits:?}");
    assert_eq!(model.prompts()[0].body["reasoning_effort"], "none");
    assert_fell_back(&Scripted::saying(Format::OpenAi, [thought()]).ask(&kb, QUESTION), "cut off");
}

#[test]
fn ollama_is_asked_about_a_model_whose_listing_lacks_tools() {
    let listed = json!({"name": MODEL, "capabilities": ["completion"], "details": {"context_length": 32_000}});
    let model = Scripted::saying(Format::Ollama, [search(), text(ANSWER)])
        .offering("/api/tags", json!({"models": [listed]}))
        .offering("/api/show", json!({"capabilities": ["completion", "tools"]}));
    assert_model_answered(&model.ask(&quick_kb(), QUESTION));
    assert!(model.prompts()[0].body["tools"].is_array());
}

#[test]
fn finding_no_match_is_not_found() {
    let says = [call("find_text", json!({"text": "zebra"})), text("NOT_FOUND No document mentions it.")];
    let reply = Scripted::saying(Format::OpenAi, says).ask(&quick_kb(), "Which documents mention zebra?");
    assert_eq!([&reply["status"], &reply["evidence"]], ["not_found", "none"], "{reply}");
}

#[test]
fn a_digest_of_a_section_reads_and_cites_that_section_alone() {
    let manual =
        "# Manual\n\n## Doors\n\nThe door is teal.\n\n## Keys\n\nImogen has the key.\n\n## Bins\n\nThe bin is blue.\n";
    let kb = with_file(quick_kb(), "manual.md", manual);
    let model = Scripted::new(Format::OpenAi, |prompt| {
        if prompt.system().starts_with("Take notes") || !prompt.with_role("tool").is_empty() {
            text("Imogen has the key. [1]")
        } else {
            call("digest_document", json!({"path": "manual.md", "section": "keys"}))
        }
    });
    let reply = model.ask(&kb, "Summarise manual.md");
    assert_eq!(tools_called(&reply), ["digest_document"]);
    assert_eq!(reply["citations"][0]["text"], "## Keys\n\nImogen has the key.");
    let prompts = model.prompts();
    let read = prompts.iter().find(|it| it.system().starts_with("Take notes")).unwrap().last();
    assert!(read.contains("Imogen") && !read.contains("teal") && !read.contains("blue"), "{read}");
}
