//! What kb sends in each format, and the variety of replies that it reads.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use serde_json::json;

use super::scripted::{FORMATS, Format, MODEL, Say, Scripted, call, delta, refuse, stream, text};
use super::{
    ANSWER, QUESTION, SUMMARISE, assert_model_answered, interventions, quick_kb, search, text_of, tools_called,
};
use crate::support::{Output, Running, wait_until};

#[test]
fn ollama_gets_its_native_request() {
    let server = Scripted::saying(Format::Ollama, [search(), text(ANSWER)]);
    let reply = server.ask(&quick_kb(), SUMMARISE);
    assert_model_answered(&reply);
    assert_eq!(reply["planner"], "ollama:scripted");
    assert_eq!(reply["usage"], json!({"input_tokens": 200, "output_tokens": 20}));

    let prompts = server.prompts();
    let (first, second) = (&prompts[0].body, &prompts[1].body);
    assert_eq!(first["options"], json!({"temperature": 0, "num_ctx": 8192, "num_predict": 800}));
    assert_eq!(second["options"], json!({"temperature": 0, "num_ctx": 8192, "num_predict": 1200}));
    assert_eq!([&first["think"], &first["truncate"], &first["shift"]], [false; 3]);
    assert!(!first["tools"].to_string().contains("$ref"));
    assert_eq!(second["messages"][2]["tool_calls"][0]["function"]["arguments"], json!({"query": QUESTION}));
    assert_eq!(second["messages"][3]["tool_name"], "search_knowledge");
    assert_eq!(second["messages"][3]["tool_call_id"], "call_search_knowledge_0");
    assert!(prompts[1].last().contains(r#"cite="[1]" from="docs/leave.md"#));
}

#[test]
fn an_openai_server_gets_its_request_with_the_settings() {
    let kb = quick_kb()
        .with("KB_LLM__API_KEY", "sk-test")
        .with("KB_LLM__MAX_TOKENS", "50")
        .with("KB_LLM__MAX_TOKENS_WITH_PASSAGES", "70");
    let server = Scripted::saying(Format::OpenAi, [search(), text(ANSWER)]);
    let reply = server.ask(&kb, SUMMARISE);
    assert_model_answered(&reply);
    assert_eq!(reply["usage"], json!({"input_tokens": 200, "output_tokens": 20}));

    let prompts = server.prompts();
    let (first, second) = (&prompts[0].body, &prompts[1].body);
    assert!(prompts[0].headers.contains("authorization: Bearer sk-test"));
    assert_eq!([&first["temperature"], &first["max_tokens"], &second["max_tokens"]], [0, 50, 70]);
    assert_eq!([&first["thinking"]["type"], &first["tools"][0]["type"]], ["disabled", "function"]);
    assert_eq!(first["chat_template_kwargs"]["enable_thinking"], false);
    assert_eq!(second["messages"][2]["tool_calls"][0]["function"]["arguments"], json!({"query": QUESTION}).to_string());
    assert_eq!(second["messages"][3]["tool_call_id"], "call_search_knowledge_0");
}

#[test]
fn the_flag_and_ollama_host_are_enough_and_loopback_skips_the_proxy() {
    let server = Scripted::saying(Format::Ollama, [search(), text(ANSWER)]);
    let proxy = Scripted::saying(Format::Ollama, [text("proxied")]);
    let kb = quick_kb().with("OLLAMA_HOST", server.origin.trim_start_matches("http://"));
    let kb =
        kb.with("HTTP_PROXY", &proxy.origin).with("ALL_PROXY", &proxy.origin).with("NO_PROXY", "").with("no_proxy", "");
    assert_model_answered(&kb.json(&["ask", "--llm", "ollama:scripted", QUESTION]));
    assert_eq!(proxy.requests(), 0);
}

#[test]
fn the_prompt_carries_the_time_preferences_and_a_summary_by_the_model() {
    let kb = quick_kb().with("KB_AGENT__MAX_MESSAGES", "4");
    kb.ok(&["ask", "Remember that my home city is Lisbon"]);
    let server = Scripted::new(Format::OpenAi, |prompt| {
        text(if prompt.body["tools"].is_null() { "They have said hello." } else { "Hello!" })
    });
    for _ in 0..4 {
        server.ask_in_session(&kb, "Hello");
    }
    let prompts = server.prompts();
    let system = prompts.iter().rfind(|prompt| prompt.body["tools"].is_array()).unwrap().system();
    for fact in ["Monday 2026-06-08T09:00+08:00 (Asia/Shanghai)", "home_city = Lisbon", "They have said hello."] {
        assert!(system.contains(fact), "{system}");
    }
}

#[test]
fn a_model_without_tools_uses_the_text_protocol() {
    let kb = quick_kb();
    let script = || [text(&format!("TOOL:search_knowledge|{}", json!({"query": QUESTION}))), text(ANSWER)];
    let after = |format, refusal: &str| {
        Scripted::saying(format, [&[refuse(400, json!({"error": refusal}))][..], &script()].concat())
    };
    for server in [
        after(Format::Ollama, "scripted does not support tools"),
        after(Format::OpenAi, "tools param requires --jinja flag"),
        after(Format::OpenAi, "\"auto\" tool choice requires --enable-auto-tool-choice"),
        Scripted::saying(Format::Ollama, script())
            .offering("/api/tags", json!({"models": [{"name": "scripted:latest"}]}))
            .offering("/api/show", json!({"capabilities": ["completion"]})),
        Scripted::saying(Format::OpenAi, script()).offering(
            "/props",
            json!({"default_generation_settings": {"n_ctx": 8192}, "chat_template_caps": {"supports_tools": false}}),
        ),
    ] {
        let reply = server.ask(&kb, SUMMARISE);
        assert_model_answered(&reply);
        assert_eq!(interventions(&reply), [""; 0]);
        let last = server.prompts().pop().unwrap();
        assert!(last.body["tools"].is_null() && last.with_role("tool").is_empty());
        assert!(last.system().contains("TOOL:name|") && last.last().contains("15 days"));
    }
}

#[test]
fn calls_are_read_in_every_shape_that_servers_send() {
    let kb = quick_kb();
    let arguments = json!({"query": QUESTION});
    let whole = json!({"name": "search_knowledge", "arguments": arguments.to_string()});
    let calls = |calls| delta(json!({"tool_calls": calls}));
    for (format, say) in [
        (Format::OpenAi, text(&json!({"name": "search_knowledge", "arguments": arguments}).to_string())),
        // With no id, on the last line, and with no counts.
        (
            Format::Ollama,
            stream(
                Format::Ollama,
                &[
                    json!({"message": {"tool_calls": [{"function": {"name": "search_knowledge", "arguments": arguments}}]}, "done": true}),
                ],
            ),
        ),
        // With neither id nor index.
        (
            Format::OpenAi,
            stream(
                Format::OpenAi,
                &[
                    calls(json!([{"function": {"name": "search_knowledge", "arguments": ""}}])),
                    calls(json!([{"function": {"arguments": arguments.to_string()}}])),
                    json!("[DONE]"),
                ],
            ),
        ),
        // Not streamed.
        (
            Format::OpenAi,
            refuse(
                200,
                json!({"choices": [{"message": {"content": null, "tool_calls": [{"id": "a", "function": whole}]}}]}),
            ),
        ),
    ] {
        let server = Scripted::saying(format, [say, text(ANSWER)]);
        let reply = server.ask(&kb, SUMMARISE);
        assert_model_answered(&reply);
        assert_eq!((tools_called(&reply), interventions(&reply)), (vec!["search_knowledge"], vec![]));
        let messages = &server.prompts()[1].body["messages"];
        assert!(
            messages[3]["tool_call_id"].is_string()
                && messages[3]["tool_call_id"] == messages[2]["tool_calls"][0]["id"]
        );
    }
}

#[test]
fn several_calls_each_get_a_result() {
    let kb = quick_kb();
    for format in FORMATS {
        let calls = vec![
            ("search_knowledge".to_owned(), json!({"query": QUESTION})),
            ("get_current_time".to_owned(), json!("")),
        ];
        let server = Scripted::saying(format, [Say::Calls(calls), text(ANSWER)]);
        assert_eq!(tools_called(&server.ask(&kb, SUMMARISE)), ["search_knowledge", "get_current_time"]);
        assert_eq!(server.prompts()[1].with_role("tool").len(), 2);
    }
}

#[test]
fn reasoning_stays_out_of_the_answer() {
    let kb = quick_kb();
    let vllm = stream(
        Format::OpenAi,
        &[delta(json!({"reasoning": "Perhaps 99."})), delta(json!({"content": ANSWER})), json!("[DONE]")],
    );
    for (format, say) in [
        (Format::Ollama, Say::Reasoned("Perhaps 99.", text(ANSWER).into())),
        (Format::OpenAi, Say::Reasoned("Perhaps 99.", text(ANSWER).into())),
        (Format::OpenAi, vllm),
        (Format::OpenAi, text(&format!("<think>Perhaps 99.</think>\n{ANSWER}"))),
        (Format::OpenAi, text(&format!("Perhaps 99.</think>{ANSWER}"))),
    ] {
        assert_model_answered(&Scripted::saying(format, [search(), say]).ask(&kb, QUESTION));
    }
}

#[test]
fn reasoning_goes_back_to_a_server_that_demands_it_after_a_restart_too() {
    let kb = quick_kb().with("KB_LLM__THINKING", "true");
    let server = Scripted::new(Format::OpenAi, |prompt| {
        if prompt.with_role("assistant").iter().any(|message| !message["reasoning_content"].is_string()) {
            refuse(
                400,
                json!({"error": {"message": "The `reasoning_content` in the thinking mode must be passed back to the API."}}),
            )
        } else if prompt.with_role("tool").is_empty() {
            Say::Reasoned("I should search.", search().into())
        } else {
            Say::Reasoned("That is enough.", text(ANSWER).into())
        }
    });
    // A turn of the built-in planner has no reasoning to send.
    kb.ok(&["ask", "--session", "talk", "Hello"]);
    for _ in 0..2 {
        assert_model_answered(&server.ask_in_session(&kb, SUMMARISE));
    }
    let last = server.prompts().pop().unwrap();
    let sent: Vec<_> = last.with_role("assistant").into_iter().map(|message| &message["reasoning_content"]).collect();
    assert_eq!(sent, ["", "That is enough.", "I should search."]);
    assert_eq!(last.body["thinking"]["type"], "enabled");
}

#[test]
fn gemini_gets_its_signatures_back_and_is_left_to_think() {
    let signed = json!({"google": {"thought_signature": "abc"}});
    let function = json!({"name": "file_read", "arguments": json!({"path": "travel.md"}).to_string()});
    let own = delta(json!({"tool_calls": [{"id": "own", "function": function, "extra_content": signed}]}));
    let server = Scripted::new(Format::OpenAi, move |prompt| {
        let refusal = |message: &str| refuse(400, json!([{"error": {"code": 400, "message": message}}]));
        let is_unsigned = |it: &&serde_json::Value| it["tool_calls"][0]["extra_content"].is_null();
        if !prompt.body["reasoning_effort"].is_null() {
            refusal("Budget 0 is invalid. This model only works in thinking mode.")
        } else if prompt.with_role("assistant").iter().any(is_unsigned) {
            refusal("Function call is missing a thought_signature in functionCall parts.")
        } else if prompt.with_role("tool").len() == 1 {
            stream(Format::OpenAi, &[own.clone(), json!("[DONE]")])
        } else {
            text(ANSWER)
        }
    });
    assert_model_answered(&server.ask(&quick_kb(), QUESTION));
    assert_eq!(server.prompts().pop().unwrap().messages()[4]["tool_calls"][0]["extra_content"], signed);
}

#[test]
fn the_window_comes_from_the_server_and_long_results_are_cut_to_it() {
    let kb = quick_kb();
    kb.write("docs/manual.md", "# Manual\n\n".to_owned() + &"Valve 1234567890 is oiled 每个星期. \n".repeat(400));
    kb.run(&["ingest", "docs"]);
    let script =
        || [call("file_read", json!({"path": "docs/manual.md"})), text("The manual says that a valve is oiled. [1]")];
    let offering = |format, path, body| Scripted::saying(format, script()).offering(path, body);
    for server in [
        offering(
            Format::Ollama,
            "/api/tags",
            json!({"models": [{"name": MODEL, "details": {"context_length": 4000}}]}),
        ),
        offering(Format::OpenAi, "/props", json!({"default_generation_settings": {"n_ctx": 4000}})),
        offering(Format::OpenAi, "/v1/models", json!({"data": [{"id": MODEL, "max_model_len": 4000}]})),
        offering(
            Format::OpenAi,
            "/api/v1/models",
            json!({"models": [{"loaded_instances": [{"id": MODEL, "config": {"context_length": 4000}}]}]}),
        ),
    ] {
        let reply = server.ask(&kb, "Summarise manual.md");
        assert!(text_of(&reply).ends_with("Only a part of docs/manual.md was read."), "{reply}");
        let last = server.prompts().pop().unwrap();
        assert!(last.last().ends_with("cut to fit the window.)"));
        assert_eq!(last.messages()[1]["content"], "Summarise manual.md");
    }
}

#[test]
fn kb_says_when_passages_leave_the_machine() {
    let kb = quick_kb();
    let stderr = |tag| {
        let server =
            Scripted::saying(Format::Ollama, [search(), text(ANSWER)]).offering("/api/tags", json!({"models": [tag]}));
        Output::of(&mut server.command(&kb, &["ask", QUESTION])).stderr
    };
    assert_eq!(
        stderr(json!({"name": MODEL, "remote_host": "the-cloud"})).matches("leave this machine for the-cloud").count(),
        1
    );
    assert!(!stderr(json!({"name": MODEL})).contains("leave this machine"));
}

#[test]
fn calls_queue_up_to_the_set_concurrency() {
    let (active, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = most.clone();
    let server = Scripted::new(Format::OpenAi, move |_| {
        seen.fetch_max(active.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
        std::thread::sleep(Duration::from_millis(150));
        active.fetch_sub(1, Ordering::SeqCst);
        text("Hello!")
    });
    let kb = quick_kb().with("KB_LLM__CONCURRENCY", "1");
    kb.write("questions.txt", "Hello\n".repeat(4));
    let output = Output::of(&mut server.command(&kb, &["ask", "--batch", "questions.txt"]));
    assert_eq!(output.stdout.matches("openai:scripted").count(), 4, "{}", output.stdout);
    assert_eq!(most.load(Ordering::SeqCst), 1);
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_model_and_gives_no_answer() {
    let server = Scripted::saying(Format::Ollama, [Say::Hang]);
    let kb = quick_kb();
    let mut ask =
        Running(server.command(&kb, &["ask", QUESTION]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    wait_until("the model is asked", || !server.prompts().is_empty());
    rustix::process::kill_process(rustix::process::Pid::from_child(&ask.0), rustix::process::Signal::INT).unwrap();
    wait_until("the connection is closed", || server.abandoned() == 1);
    assert!(!ask.0.wait().unwrap().success());
    assert_eq!(std::io::read_to_string(ask.0.stdout.take().unwrap()).unwrap(), "");
}
