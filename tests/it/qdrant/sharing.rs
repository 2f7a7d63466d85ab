//! One writer and many readers.

use serde_json::json;

use super::{Backend, on_servers, rankings};
use crate::access::{finds, with_board};
use crate::erasure::files_holding;
use crate::server::served::{Served, texts};
use crate::support::Kb;
use crate::sync::{LEAVE, counts, found, listed, start, with_docs};

on_servers!(
    a_reader_with_an_empty_folder_answers_and_follows_changes,
    a_reader_sees_whole_versions_through_edits_and_a_reindex,
    a_reader_erases_what_the_writer_removes_but_not_what_left_its_folder,
    a_reader_keeps_to_the_writers_restrictions_and_so_does_its_heir,
    a_second_writer_is_refused_and_sweeps_nothing,
    another_machine_takes_over_from_a_lost_writer,
    of_two_copies_of_a_data_folder_only_one_writes,
);

fn a_reader_with_an_empty_folder_answers_and_follows_changes(backend: &Backend) {
    let writer = with_docs(backend.machine());
    let reader = Served::start(backend.machine());
    let answer = reader.api.ask("What is the hotel limit?", None);
    assert_eq!(answer["answer"].as_str().unwrap().replace("**", ""), "The hotel limit is 180 euros a night. [1]");
    assert_eq!(reader.api.search("lodging")[0], "docs/travel.md");
    let documents = &reader.api.get("/v1/documents").ok()["documents"];
    assert_eq!(texts(documents, "path"), listed(&writer));
    assert_eq!(reader.api.get(&format!("/v1/documents/{}", texts(documents, "id")[0])).ok()["text"], LEAVE);
    reader.api.send_file("new.md", "New.").assert_refused(409, "only reads");

    writer.write("docs/travel.md", "# Travel\n\nThe hotel limit is 150 pounds a night.\n");
    std::fs::rename(writer.path("docs/hr"), writer.path("docs/people")).unwrap();
    writer.ok(&["ingest"]);
    assert_eq!(
        reader.api.ask("What is the hotel limit?", None)["answer"].as_str().unwrap().replace("**", ""),
        "The hotel limit is 150 pounds a night. [1]"
    );
    assert_eq!(listed(&reader.kb), ["docs/people/leave.md", "docs/travel.md"]);
    assert_eq!(rankings(&reader.kb), rankings(&writer));
}

fn a_reader_erases_what_the_writer_removes_but_not_what_left_its_folder(backend: &Backend) {
    let [writer, reader] = [(); 2].map(|()| backend.attach(Kb::without_models()));
    let writer = with_docs(writer);
    for question in ["What is the hotel limit?", "How many unused days carry over?"] {
        reader.ok(&["ask", question]);
    }
    std::fs::remove_file(writer.path("docs/hr/leave.md")).unwrap();
    writer.ok(&["ingest"]);
    writer.ok(&["remove", "travel.md"]);
    assert!(!files_holding(&reader, "180 euros").is_empty() && listed(&reader).is_empty());
    assert_eq!([&writer, &reader].map(|kb| files_holding(kb, "180 euros")), [[""; 0]; 2]);
    assert!(reader.ok(&["log", "2"]).contains("five unused"));
}

fn a_reader_keeps_to_the_writers_restrictions_and_so_does_its_heir(backend: &Backend) {
    let writer = with_board(backend.attach(Kb::without_models()));
    let reader = Served::start(backend.attach(Kb::without_models()));
    let (member, outsider) = (reader.add_token("member", &["--groups", "board"]), reader.add_token("outsider", &[]));
    let reads = |word| [&member, &outsider].map(|api| finds(api, word) || !api.search(word).is_empty());
    assert_eq!([reads("quokka"), reads("hotel")], [[true, false], [true, true]]);
    outsider.ask("What is the hotel limit?", Some("talk"));

    writer.ok(&["access", "restrict", "docs/travel.md", "--to", "board"]);
    assert!(!outsider.get("/v1/conversations/talk").text.contains("euros"));
    std::fs::rename(writer.path("docs/board/minutes.md"), writer.path("docs/minutes.md")).unwrap();
    writer.ok(&["ingest"]);
    assert_eq!([reads("quokka"), reads("hotel")], [[true, false]; 2]);
    assert!(reader.kb.run(&["access", "clear", "docs/travel.md"]).stderr.contains("only reads"));
    writer.ok(&["access", "clear", "docs/travel.md"]);
    reader.kb.ok(&["take-over"]);
    assert_eq!([reads("quokka"), reads("hotel")], [[true, false], [true, true]]);
}

fn a_reader_sees_whole_versions_through_edits_and_a_reindex(backend: &Backend) {
    let writer = backend.machine();
    // The filler makes the document span several notes on the server.
    let edition = |number: usize| -> String {
        (0..12).map(|part| format!("# Part {part}\n\nWalrus edition{number}.\n{}\n", " ".repeat(9000))).collect()
    };
    writer.write("docs/book.md", edition(0));
    writer.ok(&["ingest", "docs"]);
    let reader = Served::start(backend.machine());
    for (number, command) in [(1, "ingest"), (2, "ingest"), (2, "reindex"), (3, "ingest")] {
        writer.write("docs/book.md", edition(number));
        let mut writing = start(&writer, &[command]);
        loop {
            let ended = writing.0.try_wait().unwrap();
            let reply = reader.api.post("/v1/search", json!({"query": "walrus", "k": 50, "mode": "keyword"})).ok();
            let seen = texts(&reply["passages"], "text");
            let all_of = |number: usize| seen.iter().all(|text| text.contains(&format!("edition{number}")));
            assert!(all_of(number) || (ended.is_none() && all_of(number - 1)), "{seen:?}");
            if let Some(status) = ended {
                assert!(status.success() && seen.len() == 12, "{seen:?}");
                break;
            }
        }
    }
}

fn a_second_writer_is_refused_and_sweeps_nothing(backend: &Backend) {
    let first = with_docs(backend.machine());
    let newcomer = backend.machine();
    newcomer.write("docs/other.md", "Otters.");
    let with_its_own = Kb::new().with("KB_COLLECTION", &backend.collection);
    with_its_own.write("docs/other.md", "Otters.");
    with_its_own.ok(&["ingest", "docs"]);
    let with_its_own = backend.attach(with_its_own);
    for (kb, words) in [(&newcomer, "kb take-over"), (&with_its_own, "holds its own documents")] {
        for command in [&["ingest", "docs"][..], &["remove", "docs"], &["reindex"]] {
            let output = kb.run(command);
            assert!(output.code == 1 && output.stderr.contains(words), "{command:?}: {}", output.stderr);
        }
    }
    assert_eq!(with_its_own.run(&["take-over"]).code, 1);
    assert_eq!(listed(&with_its_own), ["docs/other.md"]);
    assert_eq!(rankings(&newcomer), rankings(&first));
    let unplugged = newcomer.with("KB_QDRANT__URL", "").run(&["search", "hotel"]);
    assert!(unplugged.stderr.contains("set qdrant.url"), "{}", unplugged.stderr);
}

fn another_machine_takes_over_from_a_lost_writer(backend: &Backend) {
    let (lost, heir, reader) = (with_docs(backend.machine()), backend.machine(), backend.machine());
    let before = rankings(&reader);
    assert_eq!(heir.json(&["take-over"])["waiting_for_vectors"], 0);
    assert_eq!((rankings(&heir), rankings(&reader)), (before.clone(), before));

    lost.write("docs/ghost.md", "Ghosts.");
    assert!(lost.run(&["ingest"]).stderr.contains("another data folder"));
    std::fs::remove_file(lost.path("docs/ghost.md")).unwrap();
    std::fs::rename(lost.path("docs"), heir.path("docs")).unwrap();
    heir.write("docs/new.md", "Narwhals.");
    let report = heir.json(&["ingest", "docs"]);
    assert_eq!((counts(&report), &report["embedded"]), ([3, 0, 2, 0], &json!(1)));
    assert_eq!((found(&reader, "narwhals").len(), listed(&reader).len()), (1, 3));
}

fn of_two_copies_of_a_data_folder_only_one_writes(backend: &Backend) {
    let machine = || backend.attach(Kb::without_models());
    let (original, copy, reader) = (with_docs(machine()), machine(), machine());
    assert!(original.program("cp", &["-a".into(), original.data_dir(), copy.data_dir()]).status().unwrap().success());
    let add = |kb: &Kb, name: &str| {
        kb.write(name, "Otters.");
        kb.run(&["ingest", name])
    };
    assert_eq!(add(&original, "one.md").code, 0);
    assert!(add(&copy, "two.md").stderr.contains("another copy of this data folder"));
    assert_eq!(found(&reader, "otters"), ["one.md"]);

    copy.ok(&["take-over"]);
    assert_eq!(add(&copy, "two.md").code, 0);
    assert!(add(&original, "three.md").stderr.contains("another copy of this data folder"));
    assert_eq!(found(&reader, "otters"), ["two.md"]);

    let moved = machine();
    std::fs::rename(copy.data_dir(), moved.data_dir()).unwrap();
    assert_eq!((add(&moved, "four.md").code, found(&reader, "otters").len()), (0, 2));
}
