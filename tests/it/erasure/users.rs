//! Erasing a user, and forgetting.

use serde_json::json;

use super::{assert_erased_by, files_holding};
use crate::server::served::{Api, Served, texts};
use crate::support::Kb;
use crate::sync::{listed, with_docs};

fn leave_traces(api: &Api, word: &str) {
    for said in [
        format!("Remind me tomorrow at 9am to feed the {word}"),
        format!("Remember that my desk is {word}"),
        format!("Remember that my desk is upper {word}"),
        format!("Don't remind me about the {word}"),
    ] {
        api.ask(&said, Some("talk"));
    }
    api.ask(&format!("Who keeps a {word}?"), None);
    let rating = json!({"session": "talk", "question": word, "was_right": false, "file": null, "answer": word});
    assert_eq!(api.post("/v1/ratings", rating).status, 204);
}

#[test]
fn a_user_is_erased_by_name_also_after_the_token_was_revoked() {
    let served = Served::start(with_docs(Kb::without_models()));
    let (kb, ana, bo) = (&served.kb, served.add_token("ana", &["--write"]), served.add_token("bo", &[]));
    leave_traces(&ana, "quokka");
    leave_traces(&bo, "wombat");
    ana.upload("keys.md", "The porter has the keys.");
    kb.ok(&["token", "revoke", "ana"]);
    leave_traces(&served.add_token("ana", &[]), "axolotl");
    kb.ok(&["ask", "Who keeps a pangolin?"]);

    let users = kb.json(&["user", "list"])["users"].take();
    assert_eq!(texts(&users, "name"), ["ana", "ana", "bo", "local"]);
    let counts = ["revoked", "conversations", "runs", "ratings", "reminders", "preferences"].map(|it| &users[1][it]);
    assert_eq!(json!(counts), json!([true, 1, 5, 1, 1, 1]));
    assert!(kb.run(&["user", "erase", "anna"]).stderr.contains("kb user list"));

    assert_erased_by(kb, "axolotl", || kb.ok(&["user", "erase", users[0]["id"].as_str().unwrap()]));
    assert_erased_by(kb, "quokka", || kb.ok(&["user", "erase", "ana"]));
    assert_erased_by(kb, "pangolin", || kb.ok(&["user", "erase", "local"]));
    assert_eq!(texts(&kb.json(&["user", "list"])["users"], "name"), ["ana", "bo"]);
    assert_eq!(kb.json(&["user", "list"])["users"][1], users[2]);
    assert!(listed(kb).contains(&"uploads/keys.md".to_owned()));

    // An earlier kb kept no name when it revoked a token.
    let database = rusqlite::Connection::open(kb.data_dir().join("kb.sqlite")).unwrap();
    database.execute("DELETE FROM tokens WHERE name = 'bo'", []).unwrap();
    let id = users[2]["id"].as_str().unwrap();
    assert!(kb.ok(&["user", "list"]).contains(&format!("{id} (revoked): 1 conversation, 5 runs")));
    assert_erased_by(kb, "wombat", || kb.ok(&["user", "erase", id]));
}

#[test]
fn a_forgotten_preference_leaves_every_conversation_once_that_is_final() {
    let kb = with_docs(Kb::without_models());
    let say = |session, words| kb.ok(&["ask", "--session", session, words]);
    say("a", "Remember that my desk is quokka");
    say("a", "What is 6 times 7?");
    say("a", "Remember that my locker is wombat");
    say("b", "What do you remember about me?");
    say("b", "Say that again");
    say("b", "Forget my desk");
    assert!(!files_holding(&kb, "quokka").is_empty());
    assert_erased_by(&kb, "quokka", || say("b", "Remind me tomorrow at 9am to ring Sam"));
    assert!(say("b", "Cancel that").contains("ring Sam"));

    say("c", "Forget everything");
    assert_erased_by(&kb, "wombat", || say("c", "Yes"));
    assert!(say("a", "Say that again").contains("42"));
}
