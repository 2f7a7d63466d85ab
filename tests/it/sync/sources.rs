//! Several sources, and sources that come and go.

use std::fs;

use super::{LEAVE, counts, found, listed, paths, rename, with_docs};
use crate::support::Kb;

#[test]
fn with_no_path_every_source_is_synced_and_with_one_only_that() {
    let kb = with_docs(Kb::without_models());
    kb.write("notes/keys.md", "The porter has the keys.");
    kb.ok(&["ingest", "notes"]);
    kb.write("docs/parking.md", "There are twelve spaces.");
    kb.write("notes/post.md", "The post comes at noon.");
    assert_eq!(counts(&kb.json(&["ingest", "notes"])), [1, 0, 0, 1]);
    assert_eq!(counts(&kb.json(&["ingest"])), [1, 0, 0, 4]);
}

#[test]
fn overlapping_sources_hold_a_file_once() {
    for order in [["docs/hr/leave.md", "docs/hr", "docs"], ["docs", "./docs/hr/", "docs/hr/../hr/leave.md"]] {
        let kb = Kb::without_models();
        kb.write("docs/hr/leave.md", LEAVE);
        let added: u64 = order.iter().map(|source| counts(&kb.json(&["ingest", source]))[0]).sum();
        assert_eq!((added, found(&kb, "unused")), (1, vec!["docs/hr/leave.md".to_owned()]));
        assert_eq!(counts(&kb.json(&["ingest"])), [0, 0, 0, 1]);
        fs::remove_dir_all(kb.path("docs/hr")).unwrap();
        assert_eq!(counts(&kb.json(&["ingest"])), [0, 0, 1, 0]);
    }
}

#[test]
fn folders_of_one_name_keep_their_files_apart() {
    let kb = Kb::without_models();
    for site in ["leeds", "york"] {
        let file = kb.write(&format!("{site}/docs/leave.md"), LEAVE);
        kb.ok(&["ingest", file.parent().unwrap().to_str().unwrap()]);
    }
    assert_eq!(listed(&kb), ["docs/leave.md", "york/docs/leave.md"]);
}

#[test]
fn a_missing_folder_keeps_its_documents_and_gives_a_warning() {
    let kb = with_docs(Kb::without_models());
    rename(&kb, "docs", "away");
    for args in [&["ingest"][..], &["ingest", "docs"]] {
        let report = kb.json(args);
        assert_eq!(counts(&report), [0; 4]);
        assert!(report["warnings"].to_string().contains("is missing"), "{report}");
    }
    assert_eq!(found(&kb, "hotel"), ["docs/travel.md"]);
    rename(&kb, "away", "docs");
    assert_eq!(counts(&kb.json(&["ingest"])), [0, 0, 0, 2]);
}

#[test]
fn a_mistyped_path_fails_and_the_others_are_read() {
    let kb = Kb::without_models();
    kb.write("docs/leave.md", LEAVE);
    let output = kb.run(&["ingest", "dcos", "docs", "--json"]);
    assert_eq!((output.code, paths(&output.json()["failed"])), (1, vec!["dcos".to_owned()]));
    assert_eq!(counts(&kb.json(&["ingest"])), [0, 0, 0, 1]);
}

#[test]
fn hidden_and_ignored_files_are_left_out() {
    let kb = with_docs(Kb::without_models());
    for name in [".secret.md", ".git/notes.md", "build/out.md"] {
        kb.write(&format!("docs/{name}"), LEAVE);
    }
    kb.write("docs/.gitignore", "build/\n");
    kb.write("docs/.kbignore", "\u{FEFF}travel.md\r\n");
    kb.ok(&["ingest"]);
    assert_eq!(listed(&kb), ["docs/hr/leave.md"]);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_only_when_it_is_named() {
    let kb = with_docs(Kb::without_models());
    std::os::unix::fs::symlink(kb.write("elsewhere/keys.md", "The porter has the keys."), kb.path("docs/keys.md"))
        .unwrap();
    std::os::unix::fs::symlink(kb.path("docs"), kb.path("docs/loop")).unwrap();
    assert_eq!(paths(&kb.json(&["ingest"])["skipped"]), ["docs/keys.md", "docs/loop"]);
    assert_eq!(counts(&kb.json(&["ingest", "docs/keys.md"]))[0], 1);
}
