//! Leaving files out, and taking them out.

use std::fs;

use super::dice::Dice;
use super::{counts, found, listed, with_docs};
use crate::erasure::files_holding;
use crate::server::served::Served;
use crate::support::Kb;

#[test]
fn an_exclusion_lasts_until_it_is_lifted() {
    let kb = with_docs(Kb::without_models());
    assert_eq!(counts(&kb.json(&["ingest", "--exclude", "hr/*.md"])), [0, 0, 1, 1]);
    kb.write("docs/hr/pay.md", "Salaries are paid monthly.");
    kb.ok(&["ingest", "docs"]);
    assert_eq!(listed(&kb), ["docs/travel.md"]);
    assert!(kb.ok(&["status"]).contains("hr/*.md"));
    assert_eq!(counts(&kb.json(&["ingest", "--unexclude", "hr/*.md"])), [2, 0, 0, 1]);
    assert_ne!(kb.run(&["ingest", "--unexclude", "hr/*.md"]).code, 0);
}

#[test]
#[cfg(unix)]
fn an_absolute_glob_matches_also_through_a_link_and_filters_the_unread_files_too() {
    let kb = with_docs(Kb::without_models());
    kb.write("docs/hr/broken.json", "{");
    kb.write("docs/broken.json", "{");
    kb.run(&["ingest"]);
    std::os::unix::fs::symlink(kb.path("docs"), kb.path("link")).unwrap();
    for pattern in ["docs/hr", "docs/h*/*", "link/hr/", "link/hr/*.*"] {
        let listing = kb.json(&["list", kb.path(pattern).to_str().unwrap()]);
        let shown = [super::paths(&listing["documents"]), super::paths(&listing["failed"])].concat();
        assert_eq!(shown, ["docs/hr/leave.md", "docs/hr/broken.json"], "{pattern}");
    }
    kb.run(&["ingest", "--exclude", kb.path("link/*.md").to_str().unwrap()]);
    assert_eq!(listed(&kb), ["docs/hr/leave.md"]);
}

#[test]
fn a_name_that_reads_as_a_glob_means_that_file_alone() {
    let kb = Kb::without_models();
    let (odd, plain) = ("docs/a[1].md", "docs/a1.md");
    kb.write(odd, "The porter has the keys.");
    kb.write(plain, "The warden has the keys.");
    kb.ok(&["ingest", "docs"]);
    let (absolute, id) = (kb.path(odd), kb.json(&["search", "porter"])["passages"][0]["document"].clone());
    let (absolute, id) = (absolute.to_str().unwrap(), id.as_str().unwrap());
    for path in [odd, absolute, "a[1].md"] {
        assert_eq!(super::paths(&kb.json(&["list", path])["documents"]), [odd]);
        assert_eq!(super::paths(&kb.json(&["search", "keys", "--path", path])["passages"]), [odd]);
    }
    assert_eq!(super::paths(&kb.json(&["list", "a[12].md"])["documents"]), [plain]);

    let removals = [odd, absolute, "a[1].md", id].map(|target| vec!["remove", target]);
    for removal in removals.into_iter().chain([odd, absolute].map(|path| vec!["ingest", "--exclude", path])) {
        kb.ok(&removal);
        fs::rename(absolute, kb.path("away.md")).unwrap();
        kb.ok(&["ingest"]);
        fs::rename(kb.path("away.md"), absolute).unwrap();
        kb.ok(&["ingest"]);
        assert_eq!(listed(&kb), [plain], "{removal:?}");
        kb.ok(&["remove", plain]);
        kb.ok(&["ingest", "--unexclude", odd]);
        assert_eq!(listed(&kb), [odd], "{removal:?}");
        kb.ok(&["ingest", plain]);
    }
}

#[test]
fn a_removal_lasts_touches_no_file_and_can_be_undone() {
    let kb = with_docs(Kb::without_models());
    for (target, undo) in [
        ("docs/hr/leave.md", &["ingest", "docs/hr/leave.md"][..]),
        ("docs/hr", &["ingest", "--unexclude", "docs/hr"]),
        ("leave.md", &["ingest", "--unexclude", "leave.md"]),
        ("lea*.md", &["ingest", "--unexclude", "lea*.md"]),
    ] {
        kb.ok(&["remove", target]);
        assert!(found(&kb, "unused").is_empty() && kb.path("docs/hr/leave.md").exists());
        assert_eq!(counts(&kb.json(&["ingest", "docs"])), [0, 0, 0, 1], "{target}");
        kb.ok(undo);
        assert_eq!(found(&kb, "unused"), ["docs/hr/leave.md"], "{target}");
    }
}

#[test]
fn a_removed_source_is_forgotten_and_an_unclear_name_removes_nothing() {
    let kb = with_docs(Kb::without_models());
    kb.write("notes/travel.md", "Take the night train.");
    kb.ok(&["ingest", "notes"]);
    for (target, message) in [("travel.md", "give more of the path"), ("trvael.md", "nothing")] {
        let output = kb.run(&["remove", target]);
        assert!(output.code != 0 && output.stderr.contains(message), "{}", output.stderr);
    }
    kb.ok(&["remove", "docs"]);
    kb.ok(&["ingest"]);
    assert_eq!(listed(&kb), ["notes/travel.md"]);
}

#[test]
fn removed_text_is_gone_from_the_data_folder_while_a_server_has_it_open() {
    let (kb, mut dice) = (Kb::without_models(), Dice::seeded(4));
    let secrets = ["quokka", "axolotl", "pangolin", "capybara"];
    // Enough documents, over several syncs, that the store's pages split and merge around the secrets.
    for round in 0..3 {
        for number in 0..60 {
            let (secret, sections) = (secrets[number % secrets.len()], 1 + dice.below(20));
            kb.write(
                &format!("docs/{}/{round}-{number}.md", number % secrets.len()),
                dice.sections(sections).replace("The", secret),
            );
            kb.write(&format!("docs/kept/{round}-{number}.md"), dice.sections(3));
        }
        kb.ok(&["ingest", "docs"]);
    }
    let served = Served::start(kb);
    let kb = &served.kb;
    let assert_gone = |secret: &str, args: &[&str]| {
        assert!(!served.api.search(secret).is_empty() && !files_holding(kb, secret).is_empty());
        kb.ok(args);
        assert_eq!(files_holding(kb, secret), [""; 0], "after {args:?}");
    };
    assert_gone(secrets[0], &["remove", "docs/0"]);
    assert_gone(secrets[1], &["ingest", "--exclude", "1"]);
    fs::remove_dir_all(kb.path("docs/2")).unwrap();
    assert_gone(secrets[2], &["ingest"]);
    for file in fs::read_dir(kb.path("docs/3")).unwrap() {
        fs::write(file.unwrap().path(), dice.sections(2)).unwrap();
    }
    assert_gone(secrets[3], &["ingest"]);
}

#[test]
fn a_dot_means_the_working_folder_and_a_broken_glob_is_refused() {
    let kb = with_docs(Kb::without_models());
    kb.write("elsewhere/note.txt", "Not ingested.");
    let removed = crate::support::Output::of(kb.command(&["remove", "."]).current_dir(kb.path("elsewhere")));
    assert!(removed.stderr.contains("nothing in the collection is from this folder"), "{}", removed.stderr);
    assert!(kb.run(&["ingest", "--exclude", "*.{md,txt"]).stderr.contains("is not a usable glob"));
    assert_eq!(listed(&kb).len(), 2);
}

#[test]
fn uploads_are_no_part_of_a_folder_that_holds_the_data_folder() {
    let kb = Kb::without_models();
    let data_dir = kb.path("outer/project/data");
    let kb = kb.with("KB_DATA_DIR", data_dir.to_str().unwrap());
    kb.write("outer/project/leave.md", "Five days carry over.");
    kb.write("outer/travel.md", "Take the train.");
    kb.ok(&["ingest", "outer"]);
    let served = Served::start(kb);
    served.api.upload("pay.md", "Salaries are paid monthly.");
    let kb = &served.kb;
    assert_eq!(listed(kb), ["outer/project/leave.md", "outer/travel.md", "uploads/pay.md"]);
    assert_eq!(kb.json(&["remove", "outer/project"])["removed"], 1);
    kb.ok(&["ingest"]);
    assert_eq!(listed(kb), ["outer/travel.md", "uploads/pay.md"]);
    assert_eq!(kb.json(&["remove", "outer"])["removed"], 1);
    kb.ok(&["ingest"]);
    assert_eq!(listed(kb), ["uploads/pay.md"]);
}
