//! The index is rebuilt from the database, with no files to read.

use std::fs;
use std::path::{Path, PathBuf};

use super::Seesaw;
use crate::server::served::Served;
use crate::support::Kb;
use crate::sync::{found, with_docs};

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten();
    entries.map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect()
}

fn open(file: &Path) -> fs::File {
    fs::File::options().write(true).open(file).unwrap()
}

#[test]
fn a_deleted_or_damaged_index_is_rebuilt() {
    let seesaw = Seesaw::new();
    seesaw.kb.ok(&["ingest", "docs"]);
    fs::remove_dir_all(seesaw.kb.path("docs")).unwrap();
    let index = seesaw.kb.data_dir().join("index");
    let delete: fn(&Path) = |file| fs::remove_file(file).unwrap();
    let halve: fn(&Path) = |file| open(file).set_len(file.metadata().unwrap().len() / 2).unwrap();
    let garble: fn(&Path) = |file| std::io::Write::write_all(&mut open(file), &[0xA5; 64]).unwrap();
    for (part, harm) in [
        ("seal", delete),
        ("seal", halve),
        ("vector", delete),
        ("segments", halve),
        ("segments", garble),
        ("wal", garble),
        ("config", garble),
    ] {
        let mut harmed = files(&index);
        harmed.retain(|file| file.strip_prefix(&index).unwrap().to_string_lossy().contains(part));
        assert!(!harmed.is_empty(), "the index has no {part}");
        harmed.iter().for_each(|file| harm(file));
        seesaw.assert_fresh(&format!("harm to {part}"));
    }
    fs::remove_dir_all(&index).unwrap();
    seesaw.assert_fresh("deleting the index");
}

#[test]
fn an_index_and_a_database_of_different_days_agree_again() {
    let kb = with_docs(Kb::without_models());
    let [index, database] = ["index", "kb.sqlite"].map(|name| kb.data_dir().join(name));
    let [old_index, old_database] = ["index", "kb.sqlite"].map(|name| kb.home().join(name));
    rusqlite::Connection::open(&database).unwrap().execute("VACUUM INTO ?", [old_database.to_str()]).unwrap();
    fs::rename(&index, &old_index).unwrap();
    kb.write("docs/travel.md", "Take the night train.");
    kb.ok(&["ingest"]);

    fs::remove_dir_all(&index).unwrap();
    fs::rename(&old_index, &index).unwrap();
    assert_eq!((found(&kb, "train").len(), found(&kb, "hotel").len()), (1, 0));

    let _ = fs::remove_file(database.with_extension("sqlite-wal"));
    fs::rename(&old_database, &database).unwrap();
    assert_eq!((found(&kb, "train").len(), found(&kb, "hotel").len()), (0, 1));
}

#[cfg(unix)]
#[test]
fn deleting_the_index_under_a_running_server_costs_nothing() {
    let served = Served::start(with_docs(Kb::without_models()));
    assert_eq!(served.api.search("hotel"), ["docs/travel.md"]);
    fs::remove_dir_all(served.kb.data_dir().join("index")).unwrap();
    served.kb.write("docs/keys.md", "The porter has the keys.");
    served.kb.ok(&["ingest"]);
    assert_eq!([served.api.search("porter"), served.api.search("hotel")], [["docs/keys.md"], ["docs/travel.md"]]);
}

#[test]
fn files_cut_short_under_a_server_are_named_at_the_next_start() {
    let Served { process, kb, api, .. } = Served::start(with_docs(Kb::without_models()));
    assert_eq!(api.search("hotel"), ["docs/travel.md"]);
    let mut harmed = files(&kb.data_dir().join("index"));
    harmed.retain(|file| file.to_string_lossy().contains("segments"));
    harmed.iter().for_each(|file| open(file).set_len(0).unwrap());
    drop(process);
    let output = kb.run(&["search", "hotel"]);
    assert!(output.stdout.contains("180 euros") && output.stderr.contains("SIGBUS"), "{}", output.stderr);
}
