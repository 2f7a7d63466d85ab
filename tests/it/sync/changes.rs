//! What one change to a file costs, and what kb says of it.

use std::fs;
use std::time::{Duration, SystemTime};

use super::dice::Dice;
use super::{LEAVE, TRAVEL, counts, found, listed, paths, rename, with_docs};
use crate::support::Kb;

#[test]
fn a_rename_or_a_move_embeds_nothing_and_doubles_nothing() {
    let kb = with_docs(Kb::new());
    for (from, to, source, expected) in [
        ("docs/travel.md", "docs/trips.md", "docs", ["docs/hr/leave.md", "docs/trips.md"]),
        ("docs/hr", "docs/staff/rules", "docs", ["docs/staff/rules/leave.md", "docs/trips.md"]),
        ("docs", "papers", "papers", ["papers/staff/rules/leave.md", "papers/trips.md"]),
    ] {
        rename(&kb, from, to);
        assert_eq!(kb.json(&["ingest", source])["embedded"], 0, "{to}");
        assert_eq!(listed(&kb), expected);
    }
    assert_eq!(found(&kb, "trips"), ["papers/trips.md"]);
    assert_eq!(kb.json(&["status"])["waiting_for_vectors"], 0);
    assert!(paths(&kb.json(&["ingest"])["warnings"]).is_empty());
}

#[test]
fn an_edit_embeds_only_the_passages_near_it() {
    let (kb, mut dice) = (Kb::new(), Dice::seeded(3));
    let mut paragraphs: Vec<_> = (0..300).map(|_| format!("{} {}", dice.sentence(), dice.sentence())).collect();
    kb.write("long.txt", paragraphs.join("\n\n"));
    assert!(kb.json(&["ingest", "long.txt"])["embedded"].as_u64().unwrap() > 25);
    for at in [0, 150] {
        paragraphs[at].push_str(&" The zeppelin is moored behind the old customs house.".repeat(4));
        kb.write("long.txt", paragraphs.join("\n\n"));
        let report = kb.json(&["ingest"]);
        assert_eq!(counts(&report), [0, 1, 0, 0]);
        assert!((1..=6).contains(&report["embedded"].as_u64().unwrap()), "{report}");
    }
    assert_eq!(found(&kb, "zeppelin").len(), 2);
}

#[cfg(unix)]
#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_seen() {
    let (kb, long_ago) = (Kb::without_models(), SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000));
    for city in ["Oslo", "Rome"] {
        let file = kb.write("docs/office.txt", format!("The office is in {city}."));
        fs::File::options().write(true).open(file).unwrap().set_modified(long_ago).unwrap();
        kb.ok(&["ingest", "docs"]);
        assert_eq!(found(&kb, city), ["docs/office.txt"]);
    }
}

#[test]
fn saving_the_same_bytes_changes_nothing_and_an_emptied_file_leaves_nothing() {
    let kb = with_docs(Kb::without_models());
    kb.write("docs/travel.md", TRAVEL);
    assert_eq!(counts(&kb.json(&["ingest"])), [0, 0, 0, 2]);
    kb.write("docs/travel.md", "");
    let report = kb.json(&["ingest"]);
    assert_eq!((counts(&report), paths(&report["skipped"])), ([0, 0, 1, 1], vec!["docs/travel.md".to_owned()]));
    assert!(found(&kb, "hotel").is_empty());
}

#[test]
fn a_file_that_stops_parsing_keeps_its_last_good_version_marked_as_stale() {
    let kb = Kb::without_models();
    kb.write("docs/hosts.json", r#"{"database": "walrus"}"#);
    kb.ok(&["ingest", "docs"]);
    kb.write("docs/hosts.json", r#"{"database": "narwhal""#);
    for _ in 0..2 {
        let output = kb.run(&["ingest", "--json"]);
        assert_eq!((output.code, paths(&output.json()["failed"])), (1, vec!["docs/hosts.json".to_owned()]));
    }
    assert_eq!(found(&kb, "walrus"), ["docs/hosts.json"]);
    assert!(kb.json(&["list"])["documents"][0]["stale"].as_str().unwrap().contains("not valid JSON"));
    assert!(kb.ok(&["list"]).contains("stale"));

    kb.write("docs/hosts.json", r#"{"database": "narwhal"}"#);
    assert_eq!(counts(&kb.json(&["ingest"])), [0, 1, 0, 0]);
    let list = kb.json(&["list"]);
    assert!(list["documents"][0]["stale"].is_null() && paths(&list["failed"]).is_empty(), "{list}");
    assert!(found(&kb, "walrus").is_empty());
}

#[test]
fn the_list_repeats_the_report_until_the_files_go() {
    let kb = with_docs(Kb::without_models());
    let unread = [kb.write("docs/map.dwg", "x"), kb.write("docs/cut.pdf", "%PDF-1.4")];
    let (report, list) = (kb.run(&["ingest", "--json"]).json(), kb.json(&["list"]));
    for (kind, path) in [("skipped", "docs/map.dwg"), ("failed", "docs/cut.pdf")] {
        assert_eq!(paths(&report[kind]), [path]);
        assert_eq!(list[kind], report[kind]);
    }
    unread.iter().for_each(|file| fs::remove_file(file).unwrap());
    kb.ok(&["ingest"]);
    let list = kb.json(&["list"]);
    assert!(paths(&list["skipped"]).is_empty() && paths(&list["failed"]).is_empty(), "{list}");
}

#[test]
fn an_answer_says_when_its_file_has_changed() {
    let kb = with_docs(Kb::new());
    let answer = || kb.ok(&["ask", "How many unused days of leave carry over?"]);
    assert!(!answer().contains("changed"));
    kb.write("docs/hr/leave.md", LEAVE.replace("five", "nine"));
    let outdated = answer();
    assert!(outdated.contains("five") && outdated.contains("changed"), "{outdated}");
    kb.ok(&["ingest"]);
    let current = answer();
    assert!(current.contains("nine") && !current.contains("changed"), "{current}");
}
