//! Each way in which a chat server refuses or fails.

use serde_json::{Value, json};

use super::scripted::{FORMATS, Format, MODEL, Say, Scripted, delta, refuse, stream, text};
use super::{ANSWER, QUESTION, assert_fell_back, assert_model_answered, quick_kb, search};
use crate::server::served::Served;
use crate::support::Output;

fn error(status: u16, message: &str) -> Say {
    refuse(status, json!({"error": message}))
}

fn coded(status: u16, code: Value, message: &str) -> Say {
    refuse(status, json!({"error": {"message": message, "code": code}}))
}

#[test]
fn what_is_transient_is_retried() {
    let kb = quick_kb();
    let (ollama, openai) = (Format::Ollama, Format::OpenAi);
    let begun = json!({"message": {"content": "Employees get 99"}, "done": false});
    for (format, fault) in [
        (ollama, error(503, "server busy, please try again")),
        (ollama, stream(ollama, &[begun.clone(), json!({"error": "the runner stopped"})])),
        (ollama, stream(ollama, &[begun])),
        (openai, coded(429, Value::Null, "Rate limit reached")),
        (openai, Say::Raw { status: 429, header: "retry-after: 1\r\n", body: String::new() }),
        (openai, Say::Raw { status: 502, header: "", body: "<html>Bad gateway</html>".to_owned() }),
        (openai, refuse(500, json!({"object": "error", "message": "engine failed"}))),
        (openai, stream(openai, &[delta(json!({"content": "Employees get 99"}))])),
        (openai, stream(openai, &[json!({"error": {"message": "overloaded"}})])),
        (
            openai,
            stream(
                openai,
                &[
                    json!({"choices": [{"delta": {}, "finish_reason": "insufficient_system_resource"}]}),
                    json!("[DONE]"),
                ],
            ),
        ),
    ] {
        assert_model_answered(&Scripted::saying(format, [search(), fault, text(ANSWER)]).ask(&kb, QUESTION));
    }
}

#[test]
fn retries_end_but_a_loading_model_is_waited_for() {
    let kb = quick_kb();
    let busy = Scripted::saying(Format::Ollama, [error(503, "server busy")]);
    assert_fell_back(&busy.ask(&kb, QUESTION), "server busy");
    assert_eq!(busy.prompts().len(), 4);

    let loading = vec![coded(503, json!(503), "Loading model"); 5];
    assert_model_answered(
        &Scripted::saying(Format::OpenAi, [loading, vec![search(), text(ANSWER)]].concat()).ask(&kb, QUESTION),
    );
}

#[test]
fn what_is_permanent_falls_back_at_once_and_names_the_remedy() {
    let kb = quick_kb();
    let (ollama, openai) = (Format::Ollama, Format::OpenAi);
    for (format, fault, remedy) in [
        (ollama, error(404, "model 'scripted' not found"), "ollama pull scripted"),
        (ollama, error(400, "\"scripted\" does not support chat"), "set llm.model to a chat model"),
        (openai, coded(429, json!("insufficient_quota"), "You exceeded your current quota"), "add credit"),
        (openai, coded(402, Value::Null, "Insufficient Balance"), "add credit"),
        (openai, coded(401, Value::Null, "No key"), "set llm.api_key"),
        (openai, Say::Raw { status: 429, header: "retry-after: 3600\r\n", body: String::new() }, "try again later"),
        (openai, Say::Raw { status: 307, header: "location: /elsewhere\r\n", body: String::new() }, "llm.url"),
        (openai, Say::Raw { status: 200, header: "", body: "<html>Welcome</html>".to_owned() }, "llm.url"),
        (
            openai,
            stream(openai, &[json!({"choices": [{"delta": {}, "finish_reason": "content_filter"}]})]),
            "content filter",
        ),
    ] {
        let server = Scripted::saying(format, [fault]);
        assert_fell_back(&server.ask(&kb, QUESTION), remedy);
        assert_eq!(server.prompts().len(), 1, "{remedy}");
    }
}

#[test]
fn a_server_that_is_down_or_silent_falls_back_in_the_reply_and_the_trace() {
    let kb = quick_kb();
    // Bound but not listening: the port stays this test's own, and refuses connections.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let mut down = kb.command(&["ask", "--json", "--trace", "--llm", "ollama:scripted", QUESTION]);
    let output = Output::of(down.env("KB_LLM__URL", format!("http://{}", socket.local_addr().unwrap())));
    assert_fell_back(&output.json(), "cannot be reached");
    assert!(output.code == 0 && output.stderr.contains("cannot be reached"), "{}", output.stderr);

    let kb = kb.with("KB_LLM__TIMEOUT_SECONDS", "1");
    assert_fell_back(&Scripted::saying(Format::OpenAi, [Say::Hang]).ask(&kb, QUESTION), "llm.timeout_seconds");
}

#[test]
fn fields_that_a_server_refuses_are_dropped() {
    let kb = quick_kb();
    let strict = Scripted::new(Format::OpenAi, |prompt| {
        let refused = ["max_tokens", "temperature", "chat_template_kwargs", "thinking", "stream_options"];
        match refused.into_iter().find(|field| !prompt.body[field].is_null()) {
            Some(field) => refuse(
                400,
                json!({"error": {"message": "Not with this model.", "param": field, "code": "unsupported_parameter"}}),
            ),
            None if prompt.body["reasoning_effort"] != "none" => {
                error(400, "Function tools with reasoning_effort are not supported")
            }
            None => text(ANSWER),
        }
    });
    assert_model_answered(&strict.ask(&kb, QUESTION));
    let prompts = strict.prompts();
    assert_eq!(prompts.len(), 5 + 1, "each refusal is met once");
    assert_eq!(prompts[5].body["max_completion_tokens"], 1200);

    let plain = Scripted::new(Format::Ollama, |prompt| {
        if prompt.body["think"] == true { error(400, "\"scripted\" does not support thinking") } else { text(ANSWER) }
    });
    assert_model_answered(&plain.ask(&kb.with("KB_LLM__THINKING", "true"), QUESTION));
    assert_eq!(plain.prompts().len(), 2);
}

#[test]
fn calls_side_by_side_that_meet_one_objection_all_adapt() {
    let both_sent = std::sync::Barrier::new(2);
    let server = Scripted::new(Format::Ollama, move |prompt| {
        if prompt.body["think"] == true {
            both_sent.wait();
            error(400, "\"scripted\" does not support thinking")
        } else {
            text(ANSWER)
        }
    });
    let kb = quick_kb().with("KB_LLM__THINKING", "true").with("KB_LLM__CONCURRENCY", "2");
    let kb = kb.with("KB_LLM__PROVIDER", "ollama").with("KB_LLM__URL", &server.origin).with("KB_LLM__MODEL", MODEL);
    let Served { api, .. } = &Served::start(kb);
    let ask = || assert_model_answered(&api.post("/v1/ask", json!({"question": QUESTION})).ok());
    std::thread::scope(|scope| {
        scope.spawn(ask);
        ask();
    });
}

#[test]
fn an_overflow_drops_old_turns_and_never_the_question() {
    let kb = quick_kb();
    let nested = json!({"error": {"message": "request exceeds the available context size"}}).to_string();
    for (session, (format, overflow)) in ["a", "b", "c", "d", "e", "f"].into_iter().zip([
        (Format::Ollama, error(400, "the input length exceeds the context length")),
        (Format::Ollama, error(400, &nested)),
        (
            Format::OpenAi,
            coded(
                400,
                json!("context_length_exceeded"),
                "This model's maximum context length is 8192; lower max_tokens",
            ),
        ),
        (Format::OpenAi, refuse(400, json!({"error": {"type": "exceed_context_size_error", "n_ctx": 4096}}))),
        (Format::OpenAi, error(400, "The number of tokens to keep is greater than the context length")),
        (Format::OpenAi, error(400, "Range of input length should be [1, 6000]")),
    ]) {
        kb.ok(&["ask", "--session", session, "Hello"]);
        let server =
            Scripted::new(
                format,
                move |prompt| {
                    if prompt.with_role("user").len() > 1 { overflow.clone() } else { text(ANSWER) }
                },
            );
        assert_model_answered(
            &Output::of(&mut server.command(&kb, &["ask", "--json", "--session", session, QUESTION])).json(),
        );
        assert_eq!(server.prompts().pop().unwrap().messages()[1]["content"], QUESTION);
    }
}

#[test]
fn a_draft_that_broke_off_is_voided_whatever_the_remedy() {
    for fault in ["the runner stopped", "the input length exceeds the context length"] {
        let begun = json!({"message": {"content": "Employees get 99"}, "done": false});
        let broken = stream(Format::Ollama, &[begun, json!({"error": fault})]);
        let server = Scripted::saying(Format::Ollama, [search(), broken, text(ANSWER)]);
        let kb = quick_kb().with("KB_LLM__PROVIDER", "ollama").with("KB_LLM__URL", &server.origin);
        let served = Served::start(kb.with("KB_LLM__MODEL", MODEL));
        let streamed = served.api.post("/v1/ask", json!({"question": QUESTION, "stream": true}));
        let events = streamed.events();
        let drafts = events.split(|(name, _)| *name != "text").filter(|pieces| !pieces.is_empty());
        let drafts: Vec<String> =
            drafts.map(|pieces| pieces.iter().filter_map(|(_, piece)| piece["text"].as_str()).collect()).collect();
        assert_eq!(drafts[..2], ["Employees get 99", ANSWER], "{}", streamed.text);
    }
}

#[test]
fn a_question_that_cannot_fit_is_never_sent() {
    let server = Scripted::saying(Format::Ollama, [search()]);
    assert_fell_back(&server.ask(&quick_kb().with("KB_LLM__CONTEXT_WINDOW", "512"), QUESTION), "llm.context_window");
    assert!(server.prompts().is_empty());
}

#[test]
fn the_key_shows_nowhere_even_when_the_server_repeats_it() {
    let kb = quick_kb().with("KB_LLM__API_KEY", "sk-very-secret").with("KB_LOG__LEVEL", "debug");
    for format in FORMATS {
        for status in [400, 401] {
            let server = Scripted::saying(format, [error(status, "Incorrect key: sk-very-secret")]);
            for args in [&["ask", "--trace", QUESTION][..], &["doctor"], &["log", "--json"]] {
                let output = Output::of(&mut server.command(&kb, args));
                let printed = output.stdout + &output.stderr;
                assert!(printed.contains("the chat server") && !printed.contains("very-secret"), "{printed}");
            }
        }
    }
}

#[test]
fn wrong_settings_are_named() {
    let kb = quick_kb();
    let server = Scripted::saying(Format::OpenAi, [search()]);
    let with_password = server.origin.replace("//", "//me:very-secret@");
    for (name, value, remedy) in [
        ("KB_LLM__PROVIDER", Some("olama"), "use ollama or openai"),
        ("KB_LLM__PROVIDER", None, "llm.provider is not"),
        ("KB_LLM__MODEL", None, "llm.model is not"),
        ("KB_LLM__URL", None, "needs llm.url"),
        ("KB_LLM__URL", server.origin.strip_prefix("http://"), "must start with http"),
        ("KB_LLM__URL", Some(&with_password), "put the key in llm.api_key"),
    ] {
        let mut command = server.command(&kb, &["ask", QUESTION]);
        let output = Output::of(match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        });
        assert!(
            output.code == 2 && output.stderr.contains(remedy) && !output.stderr.contains("very-secret"),
            "{}",
            output.stderr
        );
    }
}
