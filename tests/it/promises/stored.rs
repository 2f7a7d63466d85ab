//! Data folders that releases wrote, which every later kb must open whole.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;

use rusqlite::Connection;
use rusqlite::types::Value as Cell;
use serde_json::{Value, json};

use crate::server::served::{Served, texts};
use crate::support::{Kb, Running, project_path, wait_until};
use crate::sync::{counts, listed, paths, with_docs};

/// `tests/released/record-data` made each.
const RELEASES: [&str; 7] = ["0.1.0", "format-6", "format-9", "0.2.0", "format-15", "format-17", "0.3.0"];

/// A machine on which that release's data folder has been restored, with none of the source files.
fn restored(release: &str) -> Kb {
    let kb = Kb::new().with("TZ", "Europe/London").with("KB_NOW", "2026-11-19T10:00:00Z");
    let archive = File::open(project_path(&format!("tests/released/data-{release}.zip"))).unwrap();
    zip::ZipArchive::new(archive).unwrap().extract(kb.home()).unwrap();
    kb
}

fn database(kb: &Kb) -> Connection {
    Connection::open(kb.data_dir().join("kb.sqlite")).unwrap()
}

fn format(kb: &Kb) -> u32 {
    database(kb).pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

#[test]
fn each_released_data_folder_opens_whole() {
    for kb in RELEASES.map(restored) {
        let documents = ["docs/desks.csv", "docs/leave.md", "uploads/keys.md"];
        assert_eq!(listed(&kb), documents);
        assert_eq!(paths(&kb.json(&["list"])["failed"]), ["docs/broken.json"]);
        assert!(kb.ok(&["status"]).contains("contractors.md"));
        let by_meaning = kb.json(&["search", "holiday entitlement", "--mode", "dense"]);
        assert_eq!(by_meaning["passages"][0]["heading"], "Leave policy › Annual leave");
        assert_eq!(crate::sync::found(&kb, "Priya"), ["docs/desks.csv"]);
        assert!(kb.ok(&["ask", "What tables are there?"]).contains("desks.csv, 1 row: Desk, Owner"));
        let log = kb.ok(&["log"]);
        assert!(log.contains("carry over") && log.contains("home city"), "{log}");
        let reminders = kb.ok(&["reminders"]);
        assert!(reminders.contains("send the invoice") && reminders.contains("15:00"), "{reminders}");
        assert!(kb.ok(&["ask", "What is my home city?"]).contains("Bristol"));
        let history = kb.json(&["ask", "--session", "kept", "Which model are you?"]);
        assert!(history["tool_calls"][0]["result"]["history_messages"].as_u64().unwrap() >= 6, "{history}");
        assert!(kb.ok(&["ask", "--session", "kept", "Cancel the invoice reminder"]).contains("Cancelled"));
        kb.ok(&["ask", "--session", "kept", "Undo"]);
        assert_eq!(kb.ok(&["reminders"]), reminders);
        assert_eq!(kb.json(&["reindex"])["embedded"], 0);
        // The upload is the one file at hand, and a later reader may read it again.
        assert!(matches!(counts(&kb.json(&["ingest"])), [0, 0, 0, 1] | [0, 1, 0, 0]));

        let token: Value = serde_json::from_slice(&std::fs::read(kb.home().join("token.json")).unwrap()).unwrap();
        let served = Served::start(kb.with("KB_SERVER__TOKEN", "the-operator-has-every-right"));
        let operator = served.api.holding("the-operator-has-every-right");
        assert_eq!(operator.upload("keys.md", "The warden has the keys.")["state"], "done");
        assert_eq!(listed(&served.kb), documents);
        assert_eq!(crate::sync::found(&served.kb, "porter"), [""; 0]);

        let reader = served.api.holding(token["token"].as_str().unwrap());
        assert_eq!(texts(&reader.get("/v1/documents").ok()["documents"], "path"), documents);
        reader.send_file("new.md", "New.").assert_refused(403, "");
    }
}

#[test]
fn a_released_folder_has_blocks_and_parts_with_no_sync() {
    for kb in RELEASES.map(restored) {
        let runs = kb.json(&["log"]);
        let stored = &runs["runs"].as_array().unwrap().last().unwrap()["answer"];
        assert!(texts(&stored["parts"][0]["spans"], "text").concat().contains("carry"), "{stored}");
        let answer = kb.json(&["ask", "How many days of leave carry over?"]);
        assert!(answer["evidence"] == "clear" && answer["answer"].as_str().unwrap().contains("carry"), "{answer}");
        let served = Served::start(kb.with("KB_SERVER__TOKEN", "the-operator-has-every-right"));
        let operator = served.api.holding("the-operator-has-every-right");
        let table = &operator.get("/v1/documents/desks.csv?elements=true").ok()["elements"][0];
        assert_eq!(table["rows"][0][1]["spans"][0]["text"], "Priya");
    }
}

#[test]
fn the_present_format_is_one_that_has_a_recorded_folder() {
    let latest = restored(RELEASES[RELEASES.len() - 1]);
    assert_eq!(format(&with_docs(Kb::without_models())), format(&latest), "run tests/released/record-data");
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let kb = with_docs(Kb::without_models());
    database(&kb).pragma_update(None, "user_version", format(&kb) + 1).unwrap();
    let contents = || -> BTreeMap<PathBuf, _> {
        let entries = ignore::WalkBuilder::new(kb.data_dir()).standard_filters(false).build().flatten();
        let files = entries.filter(|entry| entry.path().is_file());
        files.map(|file| (file.path().to_owned(), std::fs::read(file.path()).unwrap())).collect()
    };
    let before = contents();
    for line in ["status", "ingest docs", "ask hello", "reindex", "serve --listen 127.0.0.1:0", "token add ana", "mcp"]
    {
        let output = kb.run(&line.split(' ').collect::<Vec<_>>());
        assert!(output.code == 1 && output.stderr.contains("upgrade kb"), "{line}: {}", output.stderr);
    }
    assert!(contents() == before);
}

#[test]
fn a_migration_that_stops_midway_loses_nothing_and_runs_again() {
    let (kb, latest) = (restored("0.1.0"), format(&with_docs(Kb::without_models())));
    // Format 3 had neither table. With the second left in its way, the step to 4 stops after making the first.
    database(&kb).execute_batch("DROP TABLE tokens; PRAGMA user_version = 3").unwrap();
    assert_eq!(kb.run(&["status"]).code, 1);
    assert_eq!((format(&kb), database(&kb).table_exists(None, "tokens").unwrap()), (3, false));

    database(&kb).execute_batch("DROP TABLE uploads").unwrap();
    assert_eq!(listed(&kb), ["docs/desks.csv", "docs/leave.md", "uploads/keys.md"]);
    assert_eq!(format(&kb), latest);
}

/// Every row of every table, the schema's own included.
fn rows(kb: &Kb) -> Vec<String> {
    let db = database(kb);
    let rows_of = |sql: &str| -> Vec<Vec<Cell>> {
        let mut query = db.prepare(sql).unwrap();
        let columns = query.column_count();
        let rows =
            query.query_map([], |row| Ok((0..columns).map(|it| row.get_unwrap::<_, Cell>(it)).collect::<Vec<_>>()));
        rows.unwrap().map(Result::unwrap).collect()
    };
    let mut all = rows_of("SELECT name, sql FROM sqlite_schema");
    for table in rows_of("SELECT name FROM sqlite_schema WHERE type = 'table'").concat() {
        let Cell::Text(table) = table else { unreachable!() };
        all.extend(rows_of(&format!("SELECT * FROM {table}")));
    }
    all.iter().map(|row| format!("{row:?}")).collect()
}

#[test]
fn a_kill_during_the_migration_loses_nothing() {
    // Holds kb at a step, once it has written more than SQLite keeps in memory.
    const STALL: &str = "INSERT INTO padding VALUES (zeroblob(32000000)); SELECT max(n) FROM endless";
    const PROPS: &str = "CREATE TABLE padding (bytes);
        CREATE VIEW endless AS WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted) SELECT n FROM counted";
    for (release, table) in [("0.1.0", "conversations"), ("0.1.0", "passages"), ("0.2.0", "passages")] {
        let (kb, undisturbed) = (restored(release), restored(release));
        let trigger = format!("CREATE TRIGGER stall AFTER UPDATE ON {table} BEGIN {STALL}; END");
        database(&kb).execute_batch(&format!("{PROPS}; {trigger}")).unwrap();
        let before = (format(&kb), rows(&kb));

        let migrating = Running(kb.command(&["status"]).spawn().unwrap());
        let written = || kb.data_dir().join("kb.sqlite-wal").metadata().map_or(0, |log| log.len());
        wait_until("half a migration is on the disk", || written() > 16_000_000);
        drop(migrating);
        assert!((format(&kb), rows(&kb)) == before, "{release}, at {table}");

        database(&kb).execute_batch("DROP TRIGGER stall; DROP VIEW endless; DROP TABLE padding").unwrap();
        for command in ["list", "log", "reminders", "token list", "search leave", "find Priya"] {
            let args: Vec<_> = command.split(' ').collect();
            assert_eq!(kb.json(&args), undisturbed.json(&args), "{release}, at {table}");
        }
    }
}

#[test]
fn a_collection_of_the_former_multilingual_model_keeps_it_until_told_to_switch() {
    let kb = restored("0.1.0-multilingual").with("KB_EMBEDDING__MODEL", "multilingual");
    let before = kb.json(&["status"]);
    assert!(before["model"].as_str().unwrap().contains("paraphrase-multilingual"), "{before}");
    assert!(kb.ok(&["status"]).contains("`kb reindex --model multilingual`"));
    let answer = kb.run(&["ask", "午餐补贴是多少？"]);
    assert!(answer.stdout.contains("30元") && !answer.stderr.contains("reindex"), "{}{}", answer.stdout, answer.stderr);

    kb.write("more/parking.md", "# 停车\n\n地下车库的月租费用是三百元。\n");
    assert_eq!(kb.json(&["ingest", "more"])["added"], 1);
    assert_eq!(kb.json(&["search", "garage rent", "--mode", "dense"])["passages"][0]["path"], "more/parking.md");
    assert_eq!(kb.json(&["reindex"])["embedded"], 0);

    assert!(kb.json(&["reindex", "--model", "multilingual"])["model"].as_str().unwrap().contains("granite"));
    assert!(kb.json(&["status"])["better_model"].is_null());
}

#[test]
fn a_released_conversation_can_be_followed_up() {
    let kb = restored("0.2.0");
    let task = |goal: Value| json!({"words": "…", "goal": goal, "condition": null, "consent": "plain"});
    let last =
        [task(json!("tables")), task(json!({"say": "dropped"})), task(json!({"calculate": {"expression": "6 * 7"}}))];
    let state = json!({"summary": "", "thread": {"last": last, "place": null, "waiting": null}});
    let call = json!({"name": "calculate", "arguments": {}, "ok": true, "result": {"result": "42"}, "ms": 0});
    let turn = "UPDATE turns SET turn = json_set(turn, '$.answer.tool_calls', json_array(json(?)))";
    database(&kb).execute("UPDATE conversations SET state = ?", [state.to_string()]).unwrap();
    database(&kb).execute(turn, [call.to_string()]).unwrap();
    assert!(kb.ok(&["ask", "--session", "kept", "And times 2?"]).contains("84"));
}

#[test]
fn traditional_chinese_that_was_stored_as_written_is_found_with_no_sync() {
    let kb = restored("0.1.0");
    let edit = "UPDATE passages SET chunk = json_set(chunk, '$.text', replace(chunk ->> 'text', 'Priya', '離職證明'))";
    database(&kb).execute(edit, []).unwrap();
    for query in ["離職證明", "离职证明", "Owner"] {
        assert_eq!(crate::sync::found(&kb, query), ["docs/desks.csv"], "{query}");
    }
    kb.ok(&["remove", "desks.csv"]);
    let unbalanced = "SELECT count(*) FROM vocabulary WHERE passages <= 0 OR documents <= 0";
    assert_eq!(database(&kb).query_row(unbalanced, [], |row| row.get::<_, u32>(0)).unwrap(), 0);
}

#[test]
fn vectors_that_another_compiler_made_of_any_model_still_answer() {
    let kb = restored("0.1.0");
    let edit = "UPDATE builds SET model = replace(model, 'int8-1:', 'int8-1:0');
                UPDATE vectors SET fingerprint = replace(fingerprint, 'int8-1:', 'int8-1:0')";
    database(&kb).execute_batch(edit).unwrap();
    kb.write("more/pets.md", "Dogs are welcome on Fridays.");
    assert_eq!(kb.json(&["ingest", "more"])["embedded"], 1);
    for (query, path) in [("holiday entitlement", "docs/leave.md"), ("puppy", "more/pets.md")] {
        assert_eq!(kb.json(&["search", query, "--mode", "dense"])["passages"][0]["path"], path);
    }
}
