//! The default judge, and answering while it is not here.

use std::path::Path;

use serde_json::json;

use crate::evidence::{CLUB, text};
use crate::server::served::Served;
use crate::support::stand_in::{StandIn, respond};
use crate::support::{Kb, model_cache, project_path, wait_until};

const QUESTION: &str = "How much do junior members pay?";

#[test]
fn the_default_judge_tells_the_samples_answers_from_its_near_misses() {
    let kb = Kb::new().with("KB_SEARCH__JUDGE_MODEL", "");
    kb.ok(&["ingest", project_path("corpus").to_str().unwrap()]);
    let reply = kb.json(&["ask", "How many days of leave carry over?"]);
    assert!(reply["evidence"] == "clear" && reply["span"].as_str().unwrap().ends_with("five"), "{reply}");
    assert!(kb.ok(&["doctor"]).contains("flan-t5-large loads"));
    kb.ok(&["eval", "--min-intent", "1", "--min-completion", "1"]);
    for question in ["How much unpaid leave can I take?", "How many days off do I get for my wedding?"] {
        let near_miss = kb.json(&["ask", question]);
        assert_eq!(near_miss["status"], "not_found", "{near_miss}");
        assert!(near_miss["confidence"].as_f64() < reply["confidence"].as_f64());
    }
}

/// A machine whose cache has the English models and these judges, and whose only hub is `hub`.
fn having(judges: &[&str], hub: &StandIn) -> Kb {
    Kb::new().with("KB_INGEST__OCR", "false").with("KB_EMBEDDING__MODEL", "english").ok(&["models", "fetch"]);
    let kb = Kb::new();
    let english = ["sentence-transformers--all-MiniLM-L6-v2", "cross-encoder--ms-marco-MiniLM-L6-v2"];
    english.iter().chain(judges).for_each(|model| bring(&kb.home().join("models"), model));
    kb.write("docs/club.md", CLUB);
    let cache = kb.home().join("models").display().to_string();
    let kb = kb.with("HF_HOME", &cache).with("HF_ENDPOINT", &hub.url).with("HF_HUB_OFFLINE", "0");
    kb.ok(&["ingest", "docs"]);
    kb
}

fn bring(cache: &Path, model: &str) {
    let folder = cache.join("kb").join(model);
    std::fs::create_dir_all(&folder).unwrap();
    for file in std::fs::read_dir(model_cache().join("kb").join(model)).unwrap().map(Result::unwrap) {
        if file.file_name() != "lock" {
            std::fs::copy(file.path(), folder.join(file.file_name())).unwrap();
        }
    }
}

#[test]
fn the_judge_of_an_earlier_release_stands_in_for_one_that_cannot_be_had() {
    let hub = StandIn::new(|_, _| respond(404, ("content-type", "text/plain"), ""));
    let kb = having(&["google--flan-t5-base"], &hub).with("KB_SEARCH__JUDGE_MODEL", "large");
    let output = kb.run(&["ask", "--json", QUESTION]);
    assert!(output.json()["span"].as_str().unwrap().contains("£90"), "{}", output.stdout);
    assert!(output.stderr.contains("the base judge stands in") && output.code == 0, "{}", output.stderr);
}

#[test]
fn a_server_answers_while_its_judge_is_fetched_and_uses_it_once_it_is_here() {
    let hub = StandIn::new(|_, _| None);
    let served = Served::start(having(&[], &hub));
    let ask = || served.api.post("/v1/ask", json!({"question": QUESTION})).ok();
    wait_until("the hub is asked", || hub.seen().iter().any(|it| it.uri.path().contains("flan-t5-base")));
    let reply = ask();
    assert!(text(&reply).contains("£90") && reply["span"].is_null(), "{reply}");
    assert_eq!(hub.seen().len(), 1);

    // Another process has finished the download.
    bring(&served.kb.home().join("models"), "google--flan-t5-base");
    wait_until("the judge marks the answer", || ask()["span"].is_string());
}
