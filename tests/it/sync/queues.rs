//! Nothing small waits behind something large: each test ends while the large work is still under way.

use super::dice::Dice;
use super::{found, listed, paths, start, with_docs};
use crate::server::served::Served;
use crate::support::{Kb, wait_until};

/// Minutes of embedding.
fn long_text() -> String {
    let mut dice = Dice::seeded(11);
    (0..4000).map(|_| format!("# Part\n\n{}\n\n", [(); 12].map(|()| dice.sentence()).join(" "))).collect()
}

fn is_embedding(kb: &Kb) -> bool {
    kb.json(&["status"])["waiting_for_vectors"].as_u64() > Some(100)
}

fn found_by_meaning(kb: &Kb, query: &str) -> Option<String> {
    paths(&kb.json(&["search", query, "--mode", "dense"])["passages"]).into_iter().next()
}

#[test]
fn a_deletion_and_a_small_upload_pass_a_large_one_which_can_itself_be_deleted() {
    let Served { api, kb, .. } = &Served::start(with_docs(Kb::new()));
    let large = api.send_file("long.md", long_text()).ok();
    wait_until("the large upload is embedded", || is_embedding(kb));
    let delete = |path: &str| {
        let id = api.get(&format!("/v1/documents?path={path}")).ok()["documents"][0]["id"].clone();
        assert_eq!(api.delete(&format!("/v1/documents/{}", id.as_str().unwrap())).status, 204);
    };
    delete("travel.md");
    assert_eq!(api.upload("pets.md", "The puppy sleeps in the kitchen.")["state"], "done");
    assert_eq!(found_by_meaning(kb, "a dog asleep").as_deref(), Some("uploads/pets.md"));
    assert!(found(kb, "hotel").is_empty() && is_embedding(kb));

    delete("long.md");
    assert!(found(kb, "harbour").is_empty());
    assert_eq!(api.follow(&large)["reason"], "its document was deleted before the upload ended");
    assert_eq!(listed(kb), ["docs/hr/leave.md", "uploads/pets.md"]);
}

#[test]
fn a_note_and_a_deletion_pass_a_long_first_sync_under_watch() {
    let kb = with_docs(Kb::new());
    kb.write("docs/long.md", long_text());
    let _watcher = start(&kb, &["ingest", "--watch"]);
    wait_until("the long file is embedded", || is_embedding(&kb));
    kb.write("docs/pets.md", "The puppy sleeps in the kitchen.");
    std::fs::remove_file(kb.path("docs/travel.md")).unwrap();
    wait_until("the note is found", || found_by_meaning(&kb, "a dog asleep").as_deref() == Some("docs/pets.md"));
    wait_until("the deletion shows", || found(&kb, "hotel").is_empty());
    assert!(is_embedding(&kb));
}

#[test]
fn a_removal_and_one_file_pass_a_long_ingest_in_another_process() {
    let kb = with_docs(Kb::new());
    kb.write("docs/long.md", long_text());
    let _long = start(&kb, &["ingest"]);
    wait_until("the long file is embedded", || is_embedding(&kb));
    kb.write("pets.md", "The puppy sleeps in the kitchen.");
    assert_eq!(kb.json(&["ingest", "pets.md"])["embedded"], 1);
    kb.ok(&["remove", "docs/travel.md"]);
    assert_eq!(found_by_meaning(&kb, "a dog asleep").as_deref(), Some("pets.md"));
    assert!(found(&kb, "hotel").is_empty() && is_embedding(&kb));
}

#[test]
fn what_is_removed_while_it_is_being_read_stays_out() {
    let (kb, mut dice) = (with_docs(Kb::without_models()), Dice::seeded(12));
    for number in 0..1500 {
        kb.write(&format!("docs/drafts/{number}.md"), dice.sections(2));
    }
    let mut ingest = start(&kb, &["ingest"]);
    wait_until("some drafts are in", || listed(&kb).len() > 2);
    kb.ok(&["remove", "docs/drafts"]);
    assert!(ingest.0.wait().unwrap().success());
    assert_eq!(listed(&kb), ["docs/hr/leave.md", "docs/travel.md"]);
}

#[test]
fn a_reindex_takes_in_what_changes_meanwhile() {
    let kb = with_docs(Kb::without_models());
    kb.write("docs/long.md", Dice::seeded(13).sections(900));
    kb.ok(&["ingest"]);
    let offline = kb.home().join("no-models");
    let kb = kb.with("HF_HOME", crate::support::model_cache().to_str().unwrap()).with("HF_HUB_OFFLINE", "0");
    let mut reindex = start(&kb, &["reindex"]);
    wait_until("a new index is begun", || kb.json(&["status"])["coming_model"].is_string());
    assert!(kb.ok(&["status"]).contains("is not finished; `kb ingest` completes it"));
    kb.ok(&["remove", "docs/hr"]);
    kb.write("docs/travel.md", "The puppy sleeps in the kitchen.");
    kb.command(&["ingest"]).env("HF_HOME", offline).env("HF_HUB_OFFLINE", "1").output().unwrap();
    assert!(reindex.0.wait().unwrap().success());
    kb.ok(&["ingest"]);
    assert_eq!(listed(&kb), ["docs/long.md", "docs/travel.md"]);
    assert_eq!(found_by_meaning(&kb, "a dog asleep").as_deref(), Some("docs/travel.md"));
}
