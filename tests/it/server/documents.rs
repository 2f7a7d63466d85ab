//! Listing, reading, uploading and deleting.

use reqwest::Method;
use serde_json::{Value, json};

use super::served::{Api, Reply, Served, texts};
use super::{LEAVE, with_documents};
use crate::support::Kb;

fn paths(api: &Api, query: &str) -> Vec<String> {
    texts(&api.get(&format!("/v1/documents?{query}")).ok()["documents"], "path")
}

fn route(id: &Value) -> String {
    format!("/v1/documents/{}", id.as_str().unwrap())
}

fn stored_files(kb: &Kb) -> usize {
    let entries = ignore::WalkBuilder::new(kb.data_dir().join("uploads")).standard_filters(false).build();
    entries.flatten().filter(|entry| entry.path().is_file()).count()
}

#[test]
fn documents_are_listed_in_pages_and_read_in_stretches() {
    let kb = Kb::without_models();
    kb.write("docs/broken.docx", "not a zip file");
    let Served { api, .. } = &Served::start(with_documents(kb));
    assert_eq!(paths(api, ""), ["docs/leave.md", "docs/travel.md"]);
    assert_eq!(paths(api, "offset=1&limit=1"), ["docs/travel.md"]);
    assert_eq!(paths(api, "path=le*.md"), ["docs/leave.md"]);
    let list = api.get("/v1/documents?limit=1").ok();
    assert_eq!((&list["total"], &list["failed"][0]["path"]), (&json!(2), &json!("docs/broken.docx")));

    let leave = route(&list["documents"][0]["id"]);
    assert_eq!(api.get(&leave).ok()["text"], LEAVE);
    let stretch = api.get(&format!("{leave}?from_line=3&to_line=3")).ok();
    assert_eq!((&stretch["text"], &stretch["next_line"]), (&json!("## Carry-over\n"), &json!(4)));
}

#[test]
fn an_upload_persists_is_replaced_by_name_and_leaves_nothing_when_deleted() {
    let served = Served::start(Kb::new());
    let first = served.api.upload("Parking (2026).md", "Bicycles go in the yard.");
    assert_eq!(first["state"], "done", "{first}");
    let dense = served.api.post("/v1/search", json!({"query": "bike storage", "mode": "dense"})).ok();
    assert_eq!(texts(&dense["passages"], "path"), ["uploads/Parking (2026).md"]);

    let Served { api, kb, .. } = &served.restart();
    let second = api.upload("Parking (2026).md", "Bicycles go in the cellar.");
    assert_eq!(paths(api, ""), ["uploads/Parking (2026).md"]);
    assert_eq!(
        api.get(&route(&second["document"])).ok()["text"].as_str().unwrap().trim(),
        "Bicycles go in the cellar."
    );

    assert_eq!(api.delete(&route(&second["document"])).status, 204);
    assert!(api.search("bicycles").is_empty());
    assert_eq!(stored_files(kb), 0);
    assert_eq!(kb.json(&["status"])["sources"], json!([]));
    assert_eq!(api.upload("Parking (2026).md", "Bicycles go on the roof.")["state"], "done");
    assert_eq!(api.search("roof"), ["uploads/Parking (2026).md"]);
}

#[test]
fn a_failed_upload_says_why_and_keeps_the_version_before_it() {
    let Served { api, kb, .. } = &Served::start(Kb::without_models());
    assert_eq!(api.upload("停车.txt", "自行车停在后院。")["state"], "done");
    for name in ["停车.txt", "report.docx", "photo.png"] {
        let failed = api.upload(name, [0, 159, 146, 150, 0, 1, 2, 3].repeat(64));
        assert_eq!(failed["state"], "failed", "{failed}");
        assert!(!failed["reason"].as_str().unwrap().contains(kb.home().to_str().unwrap()), "{failed}");
    }
    assert_eq!(api.search("自行车"), ["uploads/停车.txt"]);
    let list = api.get("/v1/documents").ok();
    assert_eq!(json!([list["failed"], list["skipped"], list["documents"][0]["stale"]]), json!([[], [], null]));
    assert_eq!(texts(&api.get("/v1/uploads").ok()["uploads"], "state"), ["failed", "failed", "failed", "done"]);
    assert_eq!(kb.run(&["ingest", "--json"]).json()["failed"], json!([]));
}

#[test]
fn accepted_uploads_survive_a_kill() {
    let served = Served::start(Kb::without_models());
    let send = |number| served.api.send_file(&format!("{number}.md"), format!("Locker {number} is free.")).ok();
    let accepted: Vec<_> = (0..10).map(send).collect();
    let Served { api, .. } = &served.restart();
    for upload in &accepted {
        assert_eq!(api.follow(upload)["state"], "done");
    }
    assert_eq!(paths(api, "").len(), 10);
}

#[test]
fn a_kill_among_failing_uploads_keeps_the_version_before_them() {
    let mut served = Served::start(Kb::without_models());
    assert_eq!(served.api.upload("bikes.txt", "Bicycles stand in the yard.")["state"], "done");
    for ended in 0..5 {
        let send = |_| served.api.send_file("bikes.txt", [0, 159, 146, 150, 0, 1, 2, 3].repeat(64)).ok();
        let accepted: Vec<_> = (0..10).map(send).collect();
        served.api.follow(&accepted[ended]);
        served = served.restart();
        for upload in &accepted {
            assert_eq!(served.api.follow(upload)["state"], "failed");
        }
        assert_eq!(served.api.search("bicycles"), ["uploads/bikes.txt"]);
    }
}

#[test]
fn deleting_leaves_the_users_file_and_a_later_sync_leaves_it_out() {
    let Served { api, kb, .. } = &Served::start(with_documents(Kb::without_models()));
    api.delete("/v1/documents/leave.md").assert_refused(404, "id");
    assert_eq!(api.delete(&route(&api.get("/v1/documents").ok()["documents"][0]["id"])).status, 204);
    assert_eq!(std::fs::read_to_string(kb.path("docs/leave.md")).unwrap(), LEAVE);
    kb.run(&["ingest"]);
    assert_eq!(paths(api, ""), ["docs/travel.md"]);
}

#[test]
fn a_caller_chooses_no_path_on_the_server() {
    let Served { api, kb, .. } = &Served::start(Kb::without_models());
    let private = kb.write("private.md", "Not ingested.");
    let private = private.to_str().unwrap();
    for name in ["../private.md", private, "a\\b.md", "..", ".env", "", "two\nlines.md"] {
        api.send_file(name, "Overwritten.").assert_refused(400, "file name");
    }
    api.get(&format!("/v1/documents/{}", private.replace('/', "%2F"))).assert_refused(404, "no document");
    api.get("/page/..%2Fprivate.md").assert_refused(404, "no such file");
    for path in [private, "private.md"] {
        assert_eq!(api.call_tool("file_read", json!({"path": path})).ok()["result"]["isError"], true);
    }
    assert_eq!(std::fs::read_to_string(private).unwrap(), "Not ingested.");

    let form = api.request(Method::POST, "/v1/documents?name=a.md").header("Content-Type", "multipart/form-data");
    Reply::to(form).assert_refused(415, "--data-binary");
}

#[test]
fn a_filter_follows_the_documents_whether_it_keeps_few_or_most() {
    let Served { api, .. } = &Served::start(with_documents(Kb::without_models()));
    let found = |path| {
        let search = json!({"query": "hotel", "path": path, "k": 10});
        let mut paths = texts(&api.post("/v1/search", search).ok()["passages"], "path");
        paths.sort();
        paths
    };
    api.upload("a.txt", "A hotel.");
    assert_eq!([found("*.md"), found("*.txt")], [["docs/travel.md"], ["uploads/a.txt"]]);
    api.upload("b.txt", "Another hotel.");
    api.upload("c.md", "A third hotel.");
    assert_eq!(
        [found("*.md"), found("*.txt")],
        [["docs/travel.md", "uploads/c.md"], ["uploads/a.txt", "uploads/b.txt"]]
    );
}

#[test]
fn an_upload_is_told_from_a_file_of_the_same_path_and_clears_a_moved_source() {
    let kb = Kb::without_models();
    kb.write("uploads/notes.md", "The user's own notes.");
    let moving = kb.write("plan.md", "The plan.");
    kb.ok(&["ingest", "uploads", "plan.md"]);
    std::fs::remove_file(moving).unwrap();
    let served = Served::start(kb);
    let id = served.api.upload("notes.md", "The uploaded notes.")["document"].as_str().unwrap().to_owned();
    assert_eq!(
        served.api.get(&format!("/v1/documents/{id}")).ok()["text"].as_str().unwrap().trim(),
        "The uploaded notes."
    );
    served.api.upload("plan.md", "The plan.");
    assert_eq!(paths(&served.api, "").iter().filter(|path| path.ends_with("plan.md")).count(), 1);
}

#[test]
fn another_tokens_upload_is_replaced_only_when_that_is_asked_for() {
    let served = Served::start(Kb::without_models());
    let (ana, bo) = (served.add_token("ana", &["--write"]), served.add_token("bo", &["--write"]));
    let send = |api: &Api, replace: &str, text: &'static str| {
        Reply::to(api.request(Method::POST, &format!("/v1/documents?name=keys.md{replace}")).body(text))
    };
    let first = send(&ana, "", "The porter has the keys.").ok();
    send(&bo, "", "The warden has the keys.").assert_refused(409, "replace=true");
    ana.follow(&first);
    assert_eq!(bo.upload("keys.md", "The porter has the keys.")["state"], "done");
    send(&bo, "", "The warden has the keys.").assert_refused(409, "another token");
    send(&ana, "&replace=false", "The cook has the keys.").assert_refused(409, "before");
    assert_eq!(ana.upload("keys.md", "The cook has the keys.")["replaces"], true);

    bo.follow(&send(&bo, "&replace=true", "The warden has the keys.").ok());
    assert_eq!((ana.search("warden").len(), ana.search("cook").len()), (1, 0));
    send(&ana, "", "The cook has the keys.").assert_refused(409, "another token");
    let id = bo.upload("keys.md", "The nurse has the keys.")["document"].clone();
    assert_eq!(ana.delete(&route(&id)).status, 204);
    assert_eq!(ana.upload("keys.md", "The cook has the keys.")["state"], "done");
}
