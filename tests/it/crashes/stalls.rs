//! What would keep a command waiting for ever.

use std::io::Write;
use std::net::TcpStream;

use rustix::process::{Pid, Signal, kill_process};

use crate::server::served::Served;
use crate::support::{Kb, wait_until};
use crate::sync::{found, listed, with_docs};

#[test]
fn a_suspended_holder_of_the_index_is_named() {
    let Served { process, kb, api, .. } = &Served::start(with_docs(Kb::without_models()));
    assert_eq!(api.search("hotel"), ["docs/travel.md"]);
    kill_process(Pid::from_child(&process.0), Signal::STOP).unwrap();
    kb.write("docs/keys.md", "The porter has the keys.");
    for command in [&["search", "hotel"][..], &["ingest"]] {
        let output = kb.run(command);
        let named = format!("kb process {} is suspended", process.0.id());
        assert!(output.code == 1 && output.stderr.contains(&named), "{command:?}: {}", output.stderr);
    }
    kill_process(Pid::from_child(&process.0), Signal::CONT).unwrap();
    assert_eq!(found(kb, "porter"), ["docs/keys.md"]);
}

#[test]
fn a_pipe_is_never_opened() {
    let kb = with_docs(Kb::without_models());
    std::fs::remove_file(kb.path("docs/travel.md")).unwrap();
    let pipes = ["docs/travel.md", "docs/.gitignore", "docs/hr/.kbignore", ".gitignore", "named.md"];
    assert!(kb.program("mkfifo", &pipes).status().unwrap().success());
    assert!(kb.ok(&["ask", "What is the hotel limit?"]).contains("180 euros"));
    let said = kb.ok(&["ingest", "docs", "named.md"]);
    assert_eq!(said.matches("not an ordinary file").count(), pipes.len(), "{said}");
    assert_eq!(listed(&kb), ["docs/hr/leave.md"]);
}

#[test]
fn a_client_that_never_reads_is_dropped_and_holds_up_no_stop() {
    let kb = Kb::without_models();
    // JSON spells each of these with two bytes, so that the reply outgrows the sockets' buffers.
    kb.write("docs/long.txt", format!("A \"line\".{}\n", "\t".repeat(2000)).repeat(3000));
    kb.ok(&["ingest", "docs"]);
    let Served { process, api, .. } = &mut Served::start(kb);
    let id = api.get("/v1/documents").ok()["documents"][0]["id"].clone();
    let request = format!("GET /v1/documents/{} HTTP/1.1\r\nHost: localhost\r\n\r\n", id.as_str().unwrap());
    let open = || api.get("/stats").ok()["connections"]["open"].as_u64().unwrap();
    let deaf = || {
        let mut stream = TcpStream::connect(&api.address).unwrap();
        stream.write_all(request.repeat(20).as_bytes()).unwrap();
        wait_until("it is counted", || open() > 1);
        stream
    };
    let _first = deaf();
    wait_until("it is dropped", || open() == 1);
    let _second = deaf();
    kill_process(Pid::from_child(&process.0), Signal::TERM).unwrap();
    wait_until("the server ends", || process.0.try_wait().unwrap().is_some());
}
