//! In a large data folder the slow steps finish after the command has ended.

use std::fs::File;

use super::{assert_erased_by, files_holding, keyword_pattern, wait_for_the_background};
use crate::server::served::Served;
use crate::support::Kb;
use crate::sync::dice::Dice;
use crate::sync::found;

/// Too many passages and bytes to be rewritten at once. The store's pages have split and merged around the secrets.
fn large() -> Kb {
    let (kb, mut dice) = (Kb::without_models(), Dice::seeded(4));
    for round in 0..3 {
        for number in 0..40 {
            let (secret, sections) = (["quokka", "axolotl"][number % 2], 1 + dice.below(12));
            kb.write(
                &format!("docs/{}/{round}-{number}.md", number % 2),
                dice.sections(sections).replace("The", secret),
            );
            kb.write(&format!("docs/kept/{round}-{number}.md"), dice.sections(5));
        }
        kb.ok(&["ingest", "docs"]);
    }
    let database = rusqlite::Connection::open(kb.data_dir().join("kb.sqlite")).unwrap();
    database.execute_batch("CREATE TABLE ballast AS SELECT zeroblob(34000000)").unwrap();
    kb
}

#[test]
fn a_command_leaves_the_slow_steps_to_the_background_and_the_next_one_takes_them_up() {
    let kb = large();
    assert_erased_by(&kb, "quokka", || {
        kb.ok(&["remove", "docs/0"]);
        wait_for_the_background(&kb);
    });
    assert_eq!(files_holding(&kb, &keyword_pattern("quokka")), [""; 0]);

    // This stands for a process in the background that is killed before it has done anything.
    let background = File::create(kb.data_dir().join("erasure.lock")).unwrap();
    background.lock().unwrap();
    kb.ok(&["remove", "docs/1"]);
    assert!(found(&kb, "axolotl").is_empty() && kb.json(&["status"])["erasing"] == true);
    assert!(!files_holding(&kb, &keyword_pattern("axolotl")).is_empty());
    drop(background);
    kb.ok(&["list"]);
    wait_for_the_background(&kb);
    assert_eq!(files_holding(&kb, &format!("axolotl|{}", keyword_pattern("axolotl"))), [""; 0]);
    assert!(!found(&kb, "harbour").is_empty() && kb.json(&["status"])["erasing"] == false);
}

#[test]
fn a_server_finishes_an_erasure_after_a_kill_and_beside_its_other_work() {
    let served = Served::start(large());
    for number in 0..30 {
        served.api.ask(&format!("What is {number} times 7? zanzibar"), Some("erased"));
        served.api.ask(&format!("What is {number} times 8?"), Some("kept"));
    }
    let id = served.api.upload("a.md", "The pangolin has the keys.")["document"].as_str().unwrap().to_owned();
    assert_eq!(served.api.delete("/v1/conversations/erased").status, 204);
    assert_eq!(served.api.delete(&format!("/v1/documents/{id}")).status, 204);
    let Served { api, kb, .. } = &served.restart();
    assert!(api.upload("b.md", "The warden has the keys.")["state"] == "done" && !api.search("harbour").is_empty());
    wait_for_the_background(kb);
    assert_eq!(files_holding(kb, &format!("zanzibar|pangolin|{}", keyword_pattern("pangolin"))), [""; 0]);
    assert_eq!(api.search("warden"), ["uploads/b.md"]);
}
