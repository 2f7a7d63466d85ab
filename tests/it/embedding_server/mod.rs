//! Embedding by a server: a stand-in here, and Ollama and llama.cpp in `real`.

mod faults;
mod real;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use axum::response::Response;
use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::qdrant::stand_in::{KEY as QDRANT_KEY, StandIn as Qdrant};
use crate::support::stand_in::{Seen, StandIn, json_reply};
use crate::support::{Kb, Output, Running, wait_until};

const MODEL: &str = "words:latest";

type Fault = Box<dyn FnMut(&[String]) -> Option<Option<Response>> + Send>;

/// A model that counts words. It answers in reverse order, with vectors of any length and a GPU's rounding.
struct Embeddings {
    stand_in: StandIn,
    state: Arc<Mutex<State>>,
}

struct State {
    weights: u64,
    dimensions: usize,
    models: Vec<&'static str>,
    /// Gives the reply to these texts, if that is not to be their vectors.
    fault: Fault,
}

fn inputs(request: &Seen) -> Vec<String> {
    serde_json::from_str::<Value>(&request.body)
        .map_or(Vec::new(), |body| serde_json::from_value(body["input"].clone()).unwrap())
}

impl State {
    fn vector(&self, text: &str, request: usize) -> Vec<f32> {
        let mut vector: Vec<_> = (0..self.dimensions).map(|at| ((at + request) % 7) as f32 / 2000.0).collect();
        for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            let mut hasher = DefaultHasher::new();
            (self.weights, word).hash(&mut hasher);
            vector[hasher.finish() as usize % self.dimensions] += 3.0;
        }
        vector
    }

    fn respond(&mut self, request: &Seen, count: usize) -> Option<Response> {
        if request.uri.path() == "/v1/models" {
            return json_reply(
                200,
                json!({"data": self.models.iter().map(|id| json!({"id": id})).collect::<Vec<_>>()}),
            );
        }
        assert_eq!(request.uri.path(), "/v1/embeddings");
        let (model, texts) = (serde_json::from_str::<Value>(&request.body).unwrap()["model"].clone(), inputs(request));
        if !self.models.iter().any(|name| model == *name) {
            return json_reply(404, json!({"error": {"message": format!("model {model} not found")}}));
        }
        (self.fault)(&texts).unwrap_or_else(|| {
            let item = |(index, text): (usize, &String)| json!({"index": index, "embedding": self.vector(text, count)});
            json_reply(
                200,
                json!({"model": model, "data": texts.iter().enumerate().rev().map(item).collect::<Vec<_>>()}),
            )
        })
    }
}

impl Embeddings {
    fn new() -> Self {
        let state =
            Arc::new(Mutex::new(State { weights: 0, dimensions: 192, models: vec![MODEL], fault: Box::new(|_| None) }));
        let shared = state.clone();
        Self { stand_in: StandIn::new(move |request, count| shared.lock().respond(request, count)), state }
    }

    fn attach(&self, kb: Kb) -> Kb {
        kb.with("KB_EMBEDDING__URL", &format!("{}/v1", self.stand_in.url))
    }

    fn fail(&self, fault: impl FnMut(&[String]) -> Option<Option<Response>> + Send + 'static) {
        self.state.lock().fault = Box::new(fault);
    }

    fn recover(&self) {
        self.fail(|_| None);
    }

    /// How many texts each request for vectors has had since the last call.
    fn batches(&self) -> Vec<usize> {
        self.stand_in.seen().drain(..).map(|request| inputs(&request).len()).filter(|count| *count > 0).collect()
    }
}

fn with_documents(kb: Kb) -> Kb {
    kb.write("docs/leave.md", "# Leave\n\nUp to 15 days of annual leave carry over to the next year.\n");
    kb.write("docs/travel.md", "# Travel\n\nThe hotel limit is 180 euros a night. Packing cubes are not reimbursed.\n");
    kb
}

fn with_notes(kb: Kb, count: usize) -> Kb {
    (0..count).for_each(|at| _ = kb.write(&format!("docs/{at}.txt"), format!("Crate c{at} is on shelf s{at}.")));
    kb
}

#[track_caller]
fn nearest(kb: &Kb, query: &str) -> Value {
    kb.json(&["search", query, "--mode", "dense"])["passages"][0]["path"].clone()
}

#[track_caller]
fn assert_says(output: &Output, code: i32, words: &str) {
    let said = format!("{}{}", output.stdout, output.stderr);
    assert!(output.code == code && said.contains(words), "exit {} and no {words:?} in:\n{said}", output.code);
}

#[test]
fn a_server_embeds_in_batches_for_a_machine_that_has_no_model() {
    let server = Embeddings::new();
    let kb = with_notes(server.attach(Kb::without_models()), 100).with("KB_EMBEDDING__API_KEY", "sk-vectors");
    let report = kb.json(&["ingest", "docs"]);
    assert_eq!((&report["embedded"], &report["warnings"]), (&json!(100), &json!([])));
    assert!(server.stand_in.seen().iter().all(|request| request.headers["authorization"] == "Bearer sk-vectors"));
    let batches = server.batches();
    assert!(batches.len() == 5 && batches.iter().max() == Some(&32), "{batches:?}");
    for at in [0, 42, 99] {
        assert_eq!(nearest(&kb, &format!("c{at} s{at}")), format!("docs/{at}.txt"));
    }

    let status = kb.json(&["status"]);
    assert_eq!(
        [&status["model"], &status["dimensions"], &status["served"]],
        [&json!(MODEL), &json!(192), &json!(true)]
    );
    assert_says(&kb.run(&["status"]), 0, "words:latest (on a server, 192 dimensions)");
    assert_says(&kb.run(&["doctor"]), 0, "reads English, and gives 192 dimensions");
    assert!(!kb.ok(&["config", "show"]).contains("sk-vectors"));
    assert_eq!(kb.json(&["reindex"])["embedded"], 0);
}

#[test]
fn several_requests_are_in_flight_and_a_killed_ingest_goes_on() {
    let server = Embeddings::new();
    let kb = with_notes(server.attach(Kb::without_models()), 200).with("KB_EMBEDDING__CONCURRENCY", "3");
    server.fail(|texts| (texts.len() > 3).then_some(None));
    let ingest = Running(kb.command(&["ingest", "docs"]).spawn().unwrap());
    let unanswered = || server.stand_in.seen().iter().filter(|request| inputs(request).len() > 3).count();
    wait_until("three requests wait at once", || unanswered() >= 3);
    drop(ingest);
    assert_eq!(unanswered(), 3);
    server.recover();
    assert_eq!(kb.json(&["ingest"])["embedded"], 200);
}

#[test]
fn a_question_takes_a_few_requests_and_its_real_words_are_not_corrected() {
    let server = Embeddings::new();
    let kb = with_documents(server.attach(Kb::new())).with("KB_INGEST__OCR", "false");
    kb.ok(&["ingest", "docs"]);
    server.batches();
    let answer = kb.json(&["ask", "What is the hotel limit?"]);
    assert!(answer["answer"].as_str().unwrap().contains("180 euros") && answer["status"] == "answered", "{answer}");
    assert!(server.batches().len() <= 4);
    kb.ok(&["search", "parking anual"]);
    assert_eq!(inputs(&server.stand_in.seen()[0])[0], "parking annual");
}

#[test]
fn models_fetch_brings_no_embedding_model() {
    let (server, kb) = (Embeddings::new(), Kb::new().with("KB_INGEST__OCR", "false").with("KB_SEARCH__JUDGE", "false"));
    assert_says(&kb.run(&["config", "set", "embedding.model", MODEL]), 2, "needs embedding.url");
    kb.ok(&["config", "set", "embedding.url", &server.stand_in.url]);
    kb.ok(&["config", "set", "embedding.model", MODEL]);
    let fetched = kb.json(&["models", "fetch"]);
    assert_eq!(
        fetched["models"],
        json!(["cross-encoder/ms-marco-MiniLM-L6-v2", "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"])
    );
}

#[test]
fn a_collection_changes_between_the_engine_and_a_server_only_by_a_reindex() {
    let (server, kb) = (Embeddings::new(), with_documents(Kb::new()));
    kb.ok(&["ingest", "docs"]);
    let kb = server.attach(kb);
    assert_says(&kb.run(&["ingest"]), 1, "embedding.url names a server; run `kb reindex`");
    assert_eq!(nearest(&kb, "lodging"), "docs/travel.md");
    assert!(server.batches().is_empty());
    assert_eq!(kb.json(&["reindex"])["model"], MODEL);
    assert_eq!(nearest(&kb, "annual leave"), "docs/leave.md");

    let kb = kb.with("KB_EMBEDDING__URL", "");
    assert_says(&kb.run(&["ingest"]), 1, "on a server; set embedding.url, or run `kb reindex`");
    let found = kb.run(&["search", "hotel"]);
    ["docs/travel.md", "searching by keyword only"].iter().for_each(|words| assert_says(&found, 0, words));
    assert_says(&kb.run(&["doctor"]), 0, "set embedding.url");
    assert_eq!(kb.json(&["reindex"])["model"], "sentence-transformers/all-MiniLM-L6-v2");
    assert_eq!(nearest(&kb, "lodging"), "docs/travel.md");
}

#[test]
fn one_of_several_models_has_to_be_named_and_a_new_name_for_it_embeds_nothing() {
    let server = Embeddings::new();
    server.state.lock().models = vec![MODEL, "alias"];
    let kb = with_documents(server.attach(Kb::without_models()));
    assert_says(&kb.run(&["ingest", "docs"]), 2, "set embedding.model to one of them: words:latest, alias");
    let kb = kb.with("KB_EMBEDDING__MODEL", "absent");
    assert_says(&kb.run(&["ingest", "docs"]), 0, "set embedding.model to a model that it has");
    let kb = kb.with("KB_EMBEDDING__MODEL", MODEL);
    assert_eq!(kb.json(&["ingest", "docs"])["embedded"], 2);
    let kb = kb.with("KB_EMBEDDING__MODEL", "alias");
    assert_says(&kb.run(&["ingest"]), 1, "embedding.model names alias");
    let report = kb.json(&["reindex"]);
    assert_eq!((&report["model"], &report["embedded"]), (&json!("alias"), &json!(0)));
}

#[test]
fn a_reader_of_a_qdrant_server_holds_its_embedding_server_to_the_writers_vectors() {
    let (server, qdrant) = (Embeddings::new(), Qdrant::new());
    let machine = || Kb::without_models().with("KB_QDRANT__URL", &qdrant.url).with("KB_QDRANT__API_KEY", QDRANT_KEY);
    with_documents(server.attach(machine())).ok(&["ingest", "docs"]);
    let reader = machine();
    assert_says(&reader.run(&["search", "hotel"]), 0, "set embedding.url");
    let reader = server.attach(reader);
    assert_eq!(nearest(&reader, "hotel limit"), "docs/travel.md");
    server.state.lock().weights = 1;
    assert_says(&reader.run(&["search", "hotel"]), 0, "now gives other vectors");
}

#[test]
fn text_that_leaves_the_machine_is_warned_of_once() {
    let server = Embeddings::new();
    let kb = with_notes(server.attach(Kb::without_models()), 70);
    assert!(!kb.run(&["ingest", "docs"]).stderr.contains("leave this machine"));
    // The stand-in is also the proxy, so the name is never looked up.
    let kb = kb.with("KB_EMBEDDING__URL", "http://gpu.invalid/v1").with("KB_COLLECTION", "far");
    let kb = ["HTTP_PROXY", "http_proxy"].iter().fold(kb, |kb, name| kb.with(name, &server.stand_in.url));
    for command in [["ingest", "docs"], ["search", "shelf"]] {
        assert_eq!(kb.run(&command).stderr.matches("leave this machine for http://gpu.invalid").count(), 1);
    }
    assert_says(&kb.run(&["doctor"]), 0, "passages leave this machine, so");
}
