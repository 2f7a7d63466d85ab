//! A restricted file stays restricted wherever it goes.

use std::fs;

use super::{MINUTES, finds, team, visible};
use crate::server::served::Served;
use crate::support::Kb;

fn rename(kb: &Kb, from: &str, to: &str) {
    fs::rename(kb.path(from), kb.path(to)).unwrap();
}

#[test]
fn no_way_of_moving_a_file_opens_it() {
    let (Served { kb, .. }, member, outsider) = &team();
    let sync = |args: &[&str], step: &str| {
        kb.ok(&[&["ingest"], args].concat());
        assert_eq!([finds(outsider, "quokka"), finds(member, "quokka")], [false, true], "{step}");
    };
    rename(kb, "docs/board/minutes.md", "docs/march.md");
    sync(&[], "out of its folder");
    assert!(kb.ok(&["access", "list"]).contains("docs/march.md is kept to board (1 document, moved from docs/board)"));

    fs::remove_file(kb.path("docs/march.md")).unwrap();
    kb.write("docs/hr/edited.md", format!("{}\nSigned by the secretary.\n", MINUTES.replace("March", "April")));
    sync(&[], "renamed and edited at once");

    rename(kb, "docs/hr/edited.md", "away.md");
    kb.ok(&["ingest"]);
    rename(kb, "away.md", "docs/back.md");
    sync(&[], "gone for one sync");

    fs::create_dir(kb.path("other")).unwrap();
    rename(kb, "docs/back.md", "other/notes.md");
    sync(&["other"], "to a source that is read before the old one");
    kb.ok(&["ingest"]);

    rename(kb, "other/notes.md", "docs/travel.md");
    sync(&[], "over an open file");
    assert_eq!(visible(outsider), ["docs/hr/leave.md"]);

    kb.ok(&["access", "clear", "docs/travel.md"]);
    assert!(finds(outsider, "quokka"));
}

#[test]
fn a_renamed_folder_stays_restricted_for_what_is_added_later() {
    let (Served { kb, .. }, member, outsider) = &team();
    rename(kb, "docs/board", "docs/directors");
    assert!(kb.run(&["ingest"]).stderr.contains("docs/directors came from docs/board, and stays restricted"));
    kb.write("docs/directors/budget.md", "The wombat budget is frozen.");
    kb.ok(&["ingest"]);
    assert_eq!((visible(outsider).len(), visible(member).len()), (2, 4));

    // The last file of a folder that goes must not close the open folder that it moves to.
    fs::remove_file(kb.path("docs/directors/budget.md")).unwrap();
    rename(kb, "docs/directors/minutes.md", "docs/minutes.md");
    fs::remove_dir(kb.path("docs/directors")).unwrap();
    kb.write("docs/news.md", "The canteen opens at noon.");
    kb.ok(&["ingest"]);
    assert_eq!(visible(outsider), ["docs/hr/leave.md", "docs/news.md", "docs/travel.md"]);
}

#[test]
fn an_open_twin_of_a_restricted_file_stays_open() {
    let (Served { kb, .. }, _, outsider) = &team();
    kb.write("docs/board/travel.md", crate::sync::TRAVEL);
    kb.ok(&["ingest"]);
    fs::remove_file(kb.path("docs/board/travel.md")).unwrap();
    kb.write("docs/travel.md", format!("{}\nBook early.\n", crate::sync::TRAVEL));
    kb.ok(&["ingest"]);
    assert!(finds(outsider, "Book early"));
}
