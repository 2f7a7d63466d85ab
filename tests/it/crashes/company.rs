//! Several processes on one data folder.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdout, Stdio};
use std::thread;

use serde_json::Value;

use crate::server::served::Served;
use crate::support::{Kb, Running};
use crate::sync::dice::Dice;
use crate::sync::holdings::Holdings;
use crate::sync::{counts, found, paths, with_docs};

const QUESTION: &str = "How many unused days of leave carry over?";

struct Chat {
    process: Running,
    answers: BufReader<ChildStdout>,
}

impl Chat {
    fn start(kb: &Kb) -> Self {
        let mut process =
            Running(kb.command(&["chat", "--json"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        Self { answers: BufReader::new(process.0.stdout.take().unwrap()), process }
    }

    fn cites(&mut self, question: &str) -> Vec<String> {
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{question}").unwrap();
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        paths(&serde_json::from_str::<Value>(&line).unwrap()["citations"])
    }
}

#[test]
fn each_process_sees_new_documents_at_once_and_outlives_the_others() {
    let kb = with_docs(Kb::new());
    let mut holder = Chat::start(&kb);
    assert_eq!(holder.cites(QUESTION), ["docs/hr/leave.md"]);
    let mut chat = Chat::start(&kb);
    let Served { process: server, kb, api, .. } = Served::start(kb);

    kb.write("docs/parking.md", "# Parking\n\nThe car park has twelve spaces for visitors.\n");
    kb.ok(&["ingest"]);
    let parking = "How many spaces does the car park have?";
    assert_eq!(api.search(parking)[0], "docs/parking.md");
    assert_eq!(holder.cites(parking), ["docs/parking.md"]);

    drop(holder);
    assert_eq!(api.search(QUESTION)[0], "docs/hr/leave.md");
    assert_eq!(chat.cites(parking), ["docs/parking.md"]);

    drop(server);
    assert_eq!(chat.cites(QUESTION), ["docs/hr/leave.md"]);
    assert_eq!(paths(&kb.json(&["ask", QUESTION])["citations"]), ["docs/hr/leave.md"]);
}

#[test]
fn first_ingests_at_once_add_each_document_once() {
    let (kb, mut dice) = (Kb::new(), Dice::seeded(9));
    for number in 0..10 {
        kb.write(&format!("docs/{number}.md"), dice.sections(3));
    }
    let added: u64 = thread::scope(|scope| {
        let ingests = [(); 3].map(|()| scope.spawn(|| counts(&kb.json(&["ingest", "docs"]))[0]));
        ingests.into_iter().map(|ingest| ingest.join().unwrap()).sum()
    });
    assert_eq!(added, 10);
    Holdings::of(&kb).assert_equals(&Holdings::fresh(&kb), "three ingests at once");
}

#[test]
fn a_search_beside_an_ingest_sees_one_whole_version() {
    let kb = Kb::without_models();
    let save = |version: usize| {
        kb.write("docs/rota.md", format!("# Shift\n\nThe rota is at version {version}.\n\n").repeat(8));
        kb.ok(&["ingest", "docs"]);
    };
    save(0);
    thread::scope(|scope| {
        let writer = scope.spawn(|| (1..12).for_each(save));
        while !writer.is_finished() {
            let found = kb.json(&["search", "rota", "--mode", "keyword", "-k", "20"]);
            let passages = found["passages"].as_array().unwrap();
            assert!(!passages.is_empty() && passages.iter().all(|it| it["text"] == passages[0]["text"]), "{found}");
        }
    });
    assert!(!found(&kb, "11").is_empty());
}
