//! Past replies lose what they drew from a removed document, and keep the rest.

use std::fs::{self, File};
use std::sync::mpsc;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{NOTICE, VAULT, VAULT_QUESTION, assert_erased_by, bytes_pattern, files_holding, keyword_pattern};
use crate::llm::scripted::{Format, Say, Scripted, call, text};
use crate::server::served::{Served, texts};
use crate::support::{Kb, project_path};
use crate::sync::with_docs;

const HOTEL_QUESTION: &str = "What is the hotel limit?";

fn with_vault(kb: Kb) -> Kb {
    let kb = with_docs(kb);
    kb.write("docs/vault.md", VAULT);
    kb.ok(&["ingest"]);
    kb
}

/// Oldest first.
fn logged_replies(kb: &Kb) -> Vec<String> {
    let runs = kb.json(&["log"])["runs"].take();
    runs.as_array().unwrap().iter().rev().map(|run| run["answer"]["answer"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_removal_reaches_every_reply_and_rating_and_the_index() {
    let kb = with_vault(Kb::new());
    kb.write("docs/vault/keys.csv", "Holder,Keys\nquokka,3\nwombat,4\n");
    kb.write("docs/vault/next.md", VAULT.replace("spring", "autumn"));
    kb.ok(&["ingest"]);
    let database = rusqlite::Connection::open(kb.data_dir().join("kb.sqlite")).unwrap();
    let sql = "SELECT substr(vector, 1, 32) FROM vectors JOIN passages USING (hash) WHERE instr(chunk, 'spring')";
    let vector: Vec<u8> = database.query_row(sql, [], |row| row.get(0)).unwrap();
    drop(database);
    let Served { api, kb, .. } = &Served::start(kb);
    let questions = [
        VAULT_QUESTION,
        "Say that again",
        HOTEL_QUESTION,
        "保险库的密码是什么？ vault",
        "What tables are there?",
        "Which holder has the fewest keys in keys.csv?",
        "Summarise vault.md",
        "Compare vault.md and next.md",
        "Find every mention of \"password\"",
        "Read vault.md",
        "What is 6 times 7?",
    ];
    let before = questions.map(|question| api.ask(question, Some("talk")));
    let given = json!([
        {"role": "user", "content": VAULT_QUESTION},
        {"role": "assistant", "content": before[0]["answer"]},
        {"role": "user", "content": "Say that again"}
    ]);
    assert!(api.post("/v1/chat/completions", json!({"model": "kb", "messages": given})).text.contains("quokka"));
    for (question, file, answer) in [
        ("a", Some("docs/vault.md"), "the quokka one"),
        ("b", Some("vault.md"), "it's quokka"),
        ("c", None, "Quokka"),
        ("d", Some("docs/travel.md"), "180 euros"),
    ] {
        let rating =
            json!({"session": "talk", "question": question, "was_right": false, "file": file, "answer": answer});
        assert_eq!(api.post("/v1/ratings", rating).status, 204);
    }

    let traces = [keyword_pattern("quokka"), bytes_pattern(&vector)];
    assert!(traces.iter().all(|trace| files_holding(kb, trace).iter().any(|file| file.contains("/index/"))));
    assert_erased_by(kb, "quokka", || kb.ok(&["remove", "docs/vault*"]));
    assert_eq!(traces.map(|trace| files_holding(kb, &trace)), [[""; 0]; 2]);

    let turns = api.get("/v1/conversations/talk").ok()["turns"].take();
    assert_eq!(texts(&turns, "question"), questions);
    for (index, before) in before.iter().enumerate() {
        assert!(turns[index]["at"].is_string(), "a redacted turn keeps its time");
        let after = &turns[index]["answer"];
        if [2, 10].contains(&index) {
            assert_eq!([&after["answer"], &after["citations"]], [&before["answer"], &before["citations"]]);
        } else {
            let notice = if index == 3 { "已被移除" } else { NOTICE };
            assert!(after["answer"].as_str().unwrap().contains(notice) && after["source_removed"] == true, "{after}");
            assert!(after["parts"].to_string().contains(notice), "the page shows these: {after}");
        }
    }
    assert_eq!(texts(&api.get("/v1/ratings").ok()["ratings"], "question"), ["d"]);
    assert!(kb.ok(&["log", "1"]).contains(NOTICE) && kb.ok(&["log", "3"]).contains("180 euros"));
    assert!(api.ask(HOTEL_QUESTION, Some("talk"))["answer"].as_str().unwrap().contains("180 euros"));
}

#[test]
fn a_file_that_left_keeps_its_history_until_it_is_removed_by_any_of_its_names() {
    let kb = with_vault(Kb::without_models());
    for question in [VAULT_QUESTION, HOTEL_QUESTION] {
        kb.ok(&["ask", "--session", "talk", question]);
    }
    let before = logged_replies(&kb);
    fs::remove_file(kb.path("docs/travel.md")).unwrap();
    fs::remove_file(kb.path("docs/vault.md")).unwrap();
    kb.write("docs/safe.md", format!("{VAULT}\nAsk the warden for more.\n"));
    kb.ok(&["ingest"]);
    kb.ok(&["remove", "docs/hr"]);
    assert_eq!(logged_replies(&kb), before);

    assert_erased_by(&kb, "quokka", || kb.ok(&["remove", "safe.md"]));
    assert_eq!(logged_replies(&kb)[1], before[1]);
    assert_eq!(assert_erased_by(&kb, "180 euros", || kb.json(&["remove", "docs/travel.md"]))["removed"], 0);
}

#[test]
fn another_collection_keeps_its_replies_from_the_same_file() {
    let kb = with_vault(Kb::without_models());
    kb.ok(&["ingest", "docs", "--collection", "other"]);
    for collection in ["default", "other"] {
        kb.ok(&["ask", "--session", "talk", "--collection", collection, VAULT_QUESTION]);
    }
    kb.ok(&["remove", "vault.md"]);
    let replies = logged_replies(&kb);
    assert!(replies[0].contains(NOTICE) && replies[1].contains("quokka"), "{replies:?}");
    assert_erased_by(&kb, "quokka", || kb.ok(&["remove", "docs", "--collection", "other"]));
}

#[test]
fn what_a_chat_model_made_of_a_document_goes_with_it() {
    let kb = with_vault(Kb::without_models());
    let both = "The hotel limit is 180 euros a night. [2]\n\nThe password of the vault is quokka. [1]";
    let model = Scripted::new(Format::OpenAi, move |prompt| match prompt.last() {
        _ if prompt.body["tools"].is_null() => text("The user was told that the password is quokka."),
        "Look that animal up" => call("find_text", json!({"text": "quokka island"})),
        "Hello there" => text("Hello."),
        last if last.contains("180 euros") => Say::Reasoned("It says quokka.", Box::new(text(both))),
        _ => Say::Reasoned("Still quokka.", Box::new(text("Nothing more on the quokka."))),
    });
    let first = model.ask_in_session(&kb, "Tell me the vault's password and the hotel limit");
    assert!(first["planner"] != "builtin" && first["citations"].as_array().unwrap().len() == 2, "{first}");
    model.ask_in_session(&kb, "Look that animal up");
    (0..6).for_each(|_| drop(model.ask_in_session(&kb, "Hello there")));
    assert!(!files_holding(&kb, "was told that").is_empty() && !files_holding(&kb, "It says quokka").is_empty());

    assert_erased_by(&kb, "quokka", || kb.ok(&["remove", "vault.md"]));
    let kept = kb.json(&["log", "1"])["answer"].take();
    let (quote, notice) = kept["answer"].as_str().unwrap().split_once("\n\n").unwrap();
    assert!(quote == "The hotel limit is 180 euros a night. [1]" && notice.contains(NOTICE), "{kept}");
    assert_eq!(texts(&kept["citations"], "path"), ["docs/travel.md"]);
    assert_eq!(logged_replies(&kb)[7], "Hello.");
}

#[test]
fn the_columns_that_a_failed_query_listed_go_with_their_table() {
    for (tool, arguments) in [
        ("query_sql", json!({"sql": "SELECT owner FROM t", "tables": {"t": "keys.csv"}})),
        ("query_table", json!({"table": "keys.csv", "compute": "sum", "column": "owner"})),
    ] {
        let kb = with_docs(Kb::without_models());
        kb.write("docs/keys.csv", "Holder,quokka\nAnn,3\nBo,4\n");
        kb.ok(&["ingest"]);
        let model = Scripted::new(Format::OpenAi, move |prompt| match prompt.last().contains("quokka") {
            true => text("It has only a holder and a quokka."),
            false => call(tool, arguments.clone()),
        });
        let reply = model.ask_in_session(&kb, "Hello there");
        assert!(reply["tool_calls"].to_string().contains("quokka"), "{reply}");
        assert_erased_by(&kb, "quokka", || kb.ok(&["remove", "keys.csv"]));
    }
}

#[test]
fn a_reply_that_is_written_during_the_removal_is_not_stored() {
    let kb = with_vault(Kb::without_models());
    let ((has_read, read), (has_removed, removed)) = (mpsc::channel(), mpsc::channel::<()>());
    let removed = Mutex::new(removed);
    let model = Scripted::new(Format::Ollama, move |prompt| {
        if prompt.with_role("tool").is_empty() {
            return call("search_knowledge", json!({"query": VAULT_QUESTION}));
        }
        let _ = (has_read.send(()), removed.lock().recv());
        text("The password of the vault is quokka. [1]")
    });
    std::thread::scope(|scope| {
        let asking = scope.spawn(|| model.ask_in_session(&kb, VAULT_QUESTION));
        read.recv().unwrap();
        kb.ok(&["remove", "vault.md"]);
        drop(has_removed);
        assert!(asking.join().unwrap()["answer"].as_str().unwrap().contains("quokka"));
    });
    assert_eq!(files_holding(&kb, "quokka"), [""; 0]);
    assert!(logged_replies(&kb)[0].contains(NOTICE));
}

#[test]
fn replies_that_a_release_stored_lose_a_removed_document_too() {
    for release in ["0.1.0", "0.2.0"] {
        let kb = Kb::without_models();
        let archive = File::open(project_path(&format!("tests/released/data-{release}.zip"))).unwrap();
        zip::ZipArchive::new(archive).unwrap().extract(kb.home()).unwrap();
        assert_erased_by(&kb, "annual leave", || kb.ok(&["remove", "leave.md"]));
        let run: Value = kb.json(&["log", "1"]);
        assert!(run["answer"]["answer"].as_str().unwrap().contains(NOTICE), "{run}");
        assert!(kb.ok(&["ask", "--session", "kept", "Say that again"]).contains("Bristol"));
    }
}
