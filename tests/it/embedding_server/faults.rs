//! A server that is busy, down, changed or wrong.

use std::time::{Duration, Instant};

use serde_json::json;

use super::{Embeddings, MODEL, assert_says, nearest, with_documents, with_notes};
use crate::server::served::Served;
use crate::support::stand_in::{json_reply, respond};
use crate::support::{Kb, wait_until};

#[test]
fn an_ingest_retries_and_waits_as_long_as_it_is_told() {
    let server = Embeddings::new();
    let kb = with_documents(server.attach(Kb::without_models()));
    let (mut count, mut told) = (0, Instant::now());
    server.fail(move |_| {
        count += 1;
        match count {
            1 | 3 => Some(json_reply(502, json!({"error": "restarting"}))),
            4 => {
                told = Instant::now();
                Some(respond(429, ("retry-after", "2"), "slow down"))
            }
            5 if told.elapsed() < Duration::from_secs(2) => Some(json_reply(403, json!({"error": "too soon"}))),
            5 => Some(respond(503, ("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT"), "nearly")),
            _ => None,
        }
    });
    let report = kb.json(&["ingest", "docs"]);
    assert_eq!((&report["embedded"], &report["warnings"]), (&json!(2), &json!([])));
    assert_eq!(server.batches().len(), 6);
}

#[test]
fn a_batch_that_is_too_large_is_split_and_a_text_that_is_too_long_is_shortened() {
    let server = Embeddings::new();
    let kb = with_notes(server.attach(Kb::without_models()), 40);
    kb.write("docs/long.txt", "Walrus tusks are stored in the cellar, far from the damp wall. ".repeat(8));
    server.fail(|texts| match texts {
        _ if texts.len() > 10 => Some(json_reply(413, json!({"message": "batch size is over 10"}))),
        _ if texts.iter().any(|text| text.len() > 200) => {
            Some(json_reply(500, json!({"error": {"message": "input is too large to process"}})))
        }
        _ => None,
    });
    assert_says(&kb.run(&["ingest", "docs"]), 0, "only their start is embedded");
    assert_eq!(kb.json(&["status"])["waiting_for_vectors"], 0);
    assert_eq!([nearest(&kb, "walrus tusks cellar"), nearest(&kb, "c7 s7")], ["docs/long.txt", "docs/7.txt"]);
}

#[test]
fn without_its_server_a_collection_is_ingested_and_searched_by_keywords() {
    let (server, gone) = (Embeddings::new(), Embeddings::new());
    let kb = with_documents(gone.attach(Kb::without_models()));
    let nowhere = format!("{}/v1", gone.stand_in.url);
    drop(gone);
    assert_says(&kb.run(&["ingest", "docs"]), 0, "search is by keyword only: the embedding server at");
    let kb = server.attach(kb);
    assert_eq!(kb.json(&["ingest"])["embedded"], 2);

    let kb = kb.with("KB_EMBEDDING__URL", &nowhere);
    kb.write("docs/parking.md", "Visitors park in the yard.");
    assert_says(&kb.run(&["ingest"]), 0, "cannot be reached");
    let found = kb.run(&["search", "visitors"]);
    ["docs/parking.md", "searching by keyword only"].iter().for_each(|words| assert_says(&found, 0, words));
    let answer = kb.run(&["ask", "What is the hotel limit?"]);
    ["180 euros", "only keywords were searched"].iter().for_each(|words| assert_says(&answer, 0, words));
    for command in [&["search", "hotel", "--mode", "dense"][..], &["doctor"], &["reindex"]] {
        assert_says(&kb.run(command), 1, "start it, or correct embedding.url");
    }
    assert_eq!(server.attach(kb).json(&["ingest"])["embedded"], 1);
}

#[test]
fn a_running_kb_goes_by_keywords_until_its_server_is_back() {
    let server = Embeddings::new();
    let kb = with_documents(server.attach(Kb::without_models()));
    kb.ok(&["ingest", "docs"]);
    let Served { api, .. } = &Served::start(kb);
    let is_by_keywords = || {
        let answer = api.ask("What is the hotel limit?", None);
        assert_eq!(answer["citations"][0]["path"], "docs/travel.md", "{answer}");
        answer.to_string().contains("only keywords were searched")
    };
    assert!(!is_by_keywords());
    server.fail(|_| Some(json_reply(500, json!({"error": "out of memory"}))));
    assert!(is_by_keywords());
    let search = || api.post("/v1/search", json!({"query": "hotel"})).ok();
    let found = search();
    assert!(found["passages"][0]["path"] == "docs/travel.md" && found["warning"].is_string(), "{found}");
    server.recover();
    wait_until("the server is used again", || !is_by_keywords());
    assert!(search()["warning"].is_null());
}

/// A question asks the embedding server for its units after it has borrowed the reranker, and before it uses that.
#[test]
fn a_question_goes_on_with_its_own_models_when_their_lender_goes() {
    let server = Embeddings::new();
    let kb = with_documents(server.attach(Kb::new()));
    kb.ok(&["ingest", "docs"]);
    let Served { process, kb, api, .. } = Served::start(kb);
    wait_until("the server is ready", || api.get("/ready").status == 200);
    let (expected, mut lender) = (api.ask("What is the hotel limit?", None), Some(process));
    server.fail(move |texts| {
        lender.take_if(|_| texts.iter().any(|text| text.contains("180 euros")));
        None
    });
    let answer = kb.json(&["ask", "What is the hotel limit?"]);
    assert!(std::net::TcpStream::connect(&api.address).is_err());
    for field in ["evidence", "quotes", "span", "caveats"] {
        assert_eq!(answer["tool_calls"][0]["result"][field], expected["tool_calls"][0]["result"][field]);
    }
}

#[test]
fn vectors_of_another_model_are_neither_stored_nor_compared() {
    for (weights, dimensions, change) in [(1, 192, "a cosine of"), (0, 64, "64 dimensions in place of 192")] {
        let server = Embeddings::new();
        let kb = with_documents(server.attach(Kb::without_models()));
        kb.ok(&["ingest", "docs"]);
        let mut state = server.state.lock();
        (state.weights, state.dimensions) = (weights, dimensions);
        drop(state);

        let found = kb.run(&["search", "hotel"]);
        ["docs/travel.md", "searching by keyword only", change].iter().for_each(|words| assert_says(&found, 0, words));
        kb.write("docs/parking.md", "Visitors park in the yard.");
        assert_says(&kb.run(&["ingest"]), 1, &format!("now gives other vectors for {MODEL}"));
        assert_eq!(kb.json(&["status"])["waiting_for_vectors"], 1);
        assert_eq!(kb.json(&["reindex"])["embedded"], 3);
        assert_eq!(nearest(&kb, "visitors yard"), "docs/parking.md");
    }
}

#[test]
fn a_wrong_reply_is_named_and_the_key_is_never_shown() {
    let server = Embeddings::new();
    let kb =
        server.attach(Kb::without_models()).with("KB_EMBEDDING__API_KEY", "sk-secret").with("KB_LOG__LEVEL", "debug");
    let vectors = |all: [&[f32]; 3]| json!({"data": all.map(|embedding| json!({"embedding": embedding}))});
    for (status, body, words) in [
        (401, json!({"error": "sk-secr… is wrong"}), "check embedding.api_key"),
        (400, json!({"error": "sk-secret may not embed"}), "(hidden) may not embed"),
        (404, json!("no such page"), "embedding.url, which ends in /v1"),
        (200, json!([{"embedding": [[1.0]]}]), "another format"),
        (200, json!({"data": [{"embedding": [1.0]}]}), "one vector for each text"),
        (200, vectors([&[1.0], &[0.0], &[1.0]]), "a vector of zeros"),
        (200, vectors([&[1.0], &[1.0, 2.0], &[1.0]]), "different lengths"),
    ] {
        server.fail(move |_| Some(json_reply(status, body.clone())));
        let output = kb.run(&["doctor"]);
        assert_says(&output, 1, words);
        assert!(!format!("{}{}", output.stdout, output.stderr).contains("sk-secr"));
    }
    let output = kb.with("KB_EMBEDDING__URL", "http://me:hunter2@127.0.0.1:1/v1").run(&["status"]);
    assert_says(&output, 2, "put the key in embedding.api_key");
    assert!(!output.stderr.contains("hunter2"));
}
