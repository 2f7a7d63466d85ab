//! A fault at each step of committing. Triggers in the database make the faults, so the binary has no hooks.

use rusqlite::Connection;

use super::Seesaw;
use crate::support::Kb;
use crate::sync::{found, listed, with_docs};

fn database(kb: &Kb) -> Connection {
    Connection::open(kb.data_dir().join("kb.sqlite")).unwrap()
}

fn column(database: &Connection, query: &str) -> Vec<String> {
    database.prepare(query).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// Each kind of write that `work` makes, such as `INSERT ON passages`.
fn steps_of(kb: &Kb, work: &[&str]) -> Vec<String> {
    let tables =
        column(&database(kb), "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'");
    let steps = tables.iter().flat_map(|table| ["INSERT", "UPDATE", "DELETE"].map(|verb| format!("{verb} ON {table}")));
    let (mut install, mut remove) = ("CREATE TABLE steps (step);".to_owned(), "DROP TABLE steps;".to_owned());
    for step in steps {
        install += &format!("CREATE TRIGGER '{step}' BEFORE {step} BEGIN INSERT INTO steps VALUES ('{step}'); END;");
        remove += &format!("DROP TRIGGER '{step}';");
    }
    database(kb).execute_batch(&format!("BEGIN; {install} COMMIT")).unwrap();
    kb.ok(work);
    let steps = column(&database(kb), "SELECT DISTINCT step FROM steps");
    database(kb).execute_batch(&format!("BEGIN; {remove} COMMIT")).unwrap();
    steps
}

fn fail_at(kb: &Kb, step: &str, work: &[&str]) {
    let trigger = format!("CREATE TRIGGER fault BEFORE {step} BEGIN SELECT RAISE(ABORT, 'planted fault'); END");
    database(kb).execute_batch(&trigger).unwrap();
    let output = kb.run(work);
    assert!(output.code == 1 && output.stderr.contains("planted fault"), "{step}: {}", output.stderr);
    database(kb).execute_batch("DROP TRIGGER fault").unwrap();
}

#[test]
fn a_fault_at_any_step_of_a_sync_is_made_good_by_the_next() {
    let mut seesaw = Seesaw::new();
    seesaw.kb.ok(&["ingest", "docs"]);
    seesaw.tip();
    let steps = steps_of(&seesaw.kb, &["ingest"]);
    assert!(steps.len() > 15, "{steps:?}");
    // An unchanged file's times are recorded once they are old enough to trust, so that step comes in no set run.
    for step in steps.into_iter().filter(|step| step != "UPDATE ON documents") {
        seesaw.tip();
        fail_at(&seesaw.kb, &step, &["ingest"]);
        assert!(!found(&seesaw.kb, "same0").is_empty(), "{step}");
        seesaw.assert_recovers(&step);
    }
}

#[test]
fn a_large_document_is_seen_whole_or_not_at_all() {
    let kb = with_docs(Kb::without_models());
    let passages = || (kb.json(&["status"])["passages"].clone(), found(&kb, "harbour").len(), listed(&kb).len());
    kb.write("docs/long.md", crate::sync::dice::Dice::seeded(3).sections(2500));
    for step in ["INSERT ON passages WHEN new.ordinal = 2400", "UPDATE OF build ON documents"] {
        fail_at(&kb, step, &["ingest"]);
        std::fs::remove_dir_all(kb.data_dir().join("index")).unwrap();
        assert_eq!(passages(), (2.into(), 0, 2), "{step}");
    }
    assert_eq!(kb.json(&["status"])["collections"], serde_json::json!(["default"]));
    kb.ok(&["ingest"]);
    assert_eq!(passages(), (2502.into(), 20, 3));
    assert_eq!(column(&database(&kb), "SELECT collection FROM builds"), ["default"]);
}

#[test]
fn a_fault_in_a_reindex_leaves_the_collection_as_it_was() {
    let seesaw = Seesaw::new();
    seesaw.kb.ok(&["ingest", "docs"]);
    for step in ["INSERT ON passages", "DELETE ON builds", "UPDATE OF live ON builds", "DELETE ON released_vectors"] {
        fail_at(&seesaw.kb, step, &["reindex"]);
        seesaw.assert_fresh(step);
    }
    assert_eq!(seesaw.kb.json(&["reindex"])["embedded"], 0);
    seesaw.assert_fresh("a reindex");
    assert_eq!(std::fs::read_dir(seesaw.kb.data_dir().join("index")).unwrap().count(), 1);
}

#[test]
fn a_removal_that_is_cut_short_happens_whole_or_not_at_all() {
    for step in steps_of(&with_docs(Kb::without_models()), &["remove", "docs/hr"]) {
        let kb = with_docs(Kb::without_models());
        fail_at(&kb, &step, &["remove", "docs/hr"]);
        kb.ok(&["ingest"]);
        let is_excluded = kb.json(&["status"]).to_string().contains("docs/hr");
        assert_eq!(
            (listed(&kb).len(), found(&kb, "unused").len()),
            if is_excluded { (1, 0) } else { (2, 1) },
            "{step}"
        );
    }
}
