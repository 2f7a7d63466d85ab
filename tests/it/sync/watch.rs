//! `--watch`, on `ingest` and on `serve`.

use std::fs;
use std::process::Stdio;

use super::{LEAVE, found, listed, rename, start, with_docs};
use crate::support::{Kb, Running, wait_until};

#[test]
fn watching_follows_edits_renames_deletions_and_atomic_saves() {
    for args in [&["ingest", "--watch"][..], &["serve", "--watch", "--listen", "127.0.0.1:0"]] {
        let kb = with_docs(Kb::without_models());
        let _watcher = start(&kb, args);
        kb.write("docs/new/deep/keys.md", "The porter has the keys.");
        wait_until("a new folder is read", || found(&kb, "porter") == ["docs/new/deep/keys.md"]);
        kb.write("docs/new/deep/keys.md", "The warden has the keys.");
        wait_until("an edit is read", || found(&kb, "warden").len() == 1);
        kb.write("docs/hr/.leave.md.tmp", LEAVE.replace("five", "nine"));
        rename(&kb, "docs/hr/.leave.md.tmp", "docs/hr/leave.md");
        wait_until("an atomic save is read", || found(&kb, "nine") == ["docs/hr/leave.md"]);
        rename(&kb, "docs/hr", "docs/staff");
        fs::remove_dir_all(kb.path("docs/new")).unwrap();
        wait_until("a move and a deletion show", || listed(&kb) == ["docs/staff/leave.md", "docs/travel.md"]);
    }
}

#[test]
fn watching_takes_up_a_file_that_another_process_adds_and_outlives_a_broken_save() {
    let kb = with_docs(Kb::without_models());
    let _watcher = start(&kb, &["ingest", "--watch"]);
    kb.write("hosts.json", r#"{"database": "walrus"}"#);
    kb.ok(&["ingest", "hosts.json"]);
    kb.write("hosts.json", r#"{"database": "#);
    wait_until("the fault is listed", || kb.ok(&["list"]).contains("not valid JSON"));
    kb.write("hosts.json~", r#"{"database": "narwhal"}"#);
    rename(&kb, "hosts.json~", "hosts.json");
    wait_until("the mended file is read", || found(&kb, "narwhal") == ["hosts.json"]);
}

#[test]
fn watching_names_a_fault_once() {
    let kb = with_docs(Kb::without_models());
    kb.write("docs/broken.json", "{");
    let log = kb.path("log");
    let mut command = kb.command(&["ingest", "--watch"]);
    let _watcher = Running(command.stdout(fs::File::create(&log).unwrap()).stderr(Stdio::null()).spawn().unwrap());
    let said = || fs::read_to_string(&log).unwrap();
    wait_until("the first sync is reported", || said().contains("1 failed"));
    kb.write("docs/keys.md", "The porter has the keys.");
    wait_until("the new file is reported", || said().contains("1 added"));
    assert_eq!((said().matches("broken.json").count(), said().matches("0 added").count()), (1, 1), "{}", said());
}

#[cfg(unix)]
#[test]
fn watching_keeps_to_the_ignore_files_and_follows_no_link() {
    let kb = with_docs(Kb::without_models());
    kb.write("docs/.gitignore", "logs/\n");
    std::os::unix::fs::symlink(kb.path("docs"), kb.path("docs/hr/loop")).unwrap();
    let _watcher = start(&kb, &["ingest", "--watch"]);
    for word in ["porter", "warden"] {
        kb.write("docs/logs/today.txt", format!("The {word} came in."));
        kb.write("docs/.hidden/keys.md", format!("The {word} has a spare."));
        kb.write("docs/hr/keys.md", format!("The {word} has the keys."));
        wait_until("the edit is read", || !found(&kb, word).is_empty());
        assert_eq!(found(&kb, word), ["docs/hr/keys.md"]);
    }
    kb.write("docs/.gitignore", "hr/\n");
    wait_until("the new rule holds", || listed(&kb) == ["docs/logs/today.txt", "docs/travel.md"]);
}
