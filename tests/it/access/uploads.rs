//! An uploader says who reads a file, and tags it.

use reqwest::Method;
use serde_json::{Value, json};

use super::{finds, team, visible};
use crate::server::served::{Api, Reply, texts};

fn send(api: &Api, query: &str, content: &str) -> Reply {
    Reply::to(api.request(Method::POST, &format!("/v1/documents?{query}")).body(content.to_owned()))
}

#[track_caller]
fn upload(api: &Api, query: &str, content: &str) -> Value {
    api.follow(&send(api, query, content).ok())
}

#[test]
fn an_upload_is_kept_to_its_sender_or_their_groups() {
    let (served, member, outsider) = &team();
    let colleague = served.add_token("colleague", &["--groups", "board"]);
    upload(member, "name=diary.md&private=true", "The wombat diary.");
    upload(member, "name=plan.md&groups=board", "The numbat plan.");
    let reads = |word| [member, &colleague, outsider].map(|api| finds(api, word));
    assert_eq!([reads("wombat"), reads("numbat")], [[true, false, false], [true, true, false]]);
    send(outsider, "name=a.md&groups=board", "Text.").assert_refused(403, "not in the group");
    send(outsider, "name=a.md&groups=", "Text.").assert_refused(400, "group's name");
    send(outsider, "name=a.md&groups=staff&private=true", "Text.").assert_refused(400, "not both");

    upload(member, "name=diary.md", "The wombat diary, again.");
    assert_eq!(upload(member, "name=diary.md&groups=staff", "\0\0\0")["state"], "failed");
    assert_eq!(reads("wombat"), [true, false, false], "a new version keeps its readers, and a failed one changes none");
    upload(member, "name=diary.md&groups=staff", "The wombat diary, shared.");
    assert_eq!(reads("wombat"), [true, false, true]);
}

#[test]
fn a_hidden_upload_is_not_replaced_embedded_or_deleted_by_an_outsider() {
    let (served, member, outsider) = &team();
    let id = upload(member, "name=plan.md&private=true", "The numbat plan.")["document"].as_str().unwrap().to_owned();
    let twin = upload(outsider, "name=plan.md&replace=true", "Mine. ![[plan]]");
    assert_eq!((&twin["name"], &twin["replaces"]), (&json!("plan (2).md"), &json!(false)));
    outsider.delete(&format!("/v1/documents/{id}")).assert_refused(404, "no document");
    assert_eq!([finds(outsider, "numbat"), finds(member, "numbat")], [false, true]);
    send(member, "name=plan%20(2).md&private=true", "Mine. ![[plan]]").assert_refused(409, "another token");

    assert_eq!(member.delete(&format!("/v1/documents/{id}")).status, 204);
    assert!(!served.kb.ok(&["access", "list"]).contains("plan"));
    upload(outsider, "name=plan.md", "An open plan.");
    assert!(visible(member).contains(&"uploads/plan.md".to_owned()));
}

#[test]
fn a_new_version_takes_the_readers_of_the_old() {
    let (served, member, outsider) = &team();
    let director = served.add_token("director", &["--groups", "board"]);
    let id = texts(&member.get("/v1/documents?path=minutes.md").ok()["documents"], "id").remove(0);
    let query = format!("name=minutes.md&readers_of={id}&groups=staff");
    send(outsider, &query, "Text.").assert_refused(404, "no document");
    upload(member, &query, "The wombat minutes.");
    assert_eq!([member, &director, outsider].map(|api| finds(api, "wombat")), [true, false, false]);
}

#[test]
fn an_upload_has_the_tags_that_it_was_given() {
    let (served, member, _) = &team();
    let tagged =
        |tag| texts(&member.post("/v1/find", json!({"text": "numbat", "tag": tag})).ok()["matches"], "path").len();
    upload(member, "name=plan.txt&tags=Legal,%20q3", "The numbat plan.");
    served.kb.ok(&["ingest"]);
    assert_eq!(["legal", "q3", "q4"].map(tagged), [1, 1, 0]);
    upload(member, "name=plan.txt&tags=q4", "The numbat plan.");
    assert_eq!(["legal", "q3", "q4"].map(tagged), [0, 0, 1]);
    assert_eq!(upload(member, "name=plan.txt&tags=legal", "")["state"], "failed");
    served.kb.ok(&["ingest"]);
    assert_eq!(["legal", "q3", "q4"].map(tagged), [0, 0, 1], "an upload that fails changes no tags");
    upload(member, "name=plan.txt&tags=", "The numbat plan.");
    assert_eq!(["legal", "q3", "q4"].map(tagged), [0, 0, 0]);
}

#[test]
fn an_unchanged_note_that_is_made_private_leaves_the_notes_that_embed_it() {
    let (_served, member, outsider) = &team();
    upload(member, "name=pay.md", "The chief earns a wombat.");
    upload(member, "name=overview.md", "Overview: ![[pay]]");
    assert_eq!(outsider.post("/v1/find", json!({"text": "wombat"})).ok()["total"], 2);
    upload(member, "name=pay.md&private=true", "The chief earns a wombat.");
    assert_eq!([finds(member, "wombat"), finds(outsider, "wombat")], [true, false]);
}
