//! Sizes, overload, deadlines, clients that leave, and stopping.

use std::io::Write;
use std::net::TcpStream;
use std::thread::{JoinHandle, spawn};

use serde_json::json;

use super::served::{Api, Reply, Served};
use super::weather;
use crate::support::{Kb, wait_until};

pub fn ask_in_background(api: &Api, stream: bool) -> JoinHandle<Reply> {
    let api = api.clone();
    spawn(move || api.post("/v1/ask", json!({"question": weather::QUESTION, "stream": stream})))
}

pub fn wait_for_questions(api: &Api, count: usize) {
    wait_until("the queue has that length", || api.get("/stats").ok()["queues"]["questions"] == count);
}

#[test]
fn a_body_past_its_limit_is_refused_in_a_way_that_its_sender_can_read() {
    let Served { api, .. } = &Served::start(Kb::without_models().with("KB_SERVER__MAX_UPLOAD_MB", "1"));
    let large = "a".repeat(12 << 20);
    api.post("/v1/ask", json!({"question": large})).assert_refused(413, "server.max_body_kb");
    api.call_tool("calculate", json!({"expression": large})).assert_refused(413, "");
    api.send_file("large.txt", large.clone()).assert_refused(413, "server.max_upload_mb");
    let (mut of_unknown_length, mut reply) = (TcpStream::connect(&api.address).unwrap(), String::new());
    let head = "POST /v1/documents?name=a.txt HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked";
    write!(of_unknown_length, "{head}\r\n\r\n{:x}\r\n{large}\r\n0\r\n\r\n", large.len()).unwrap();
    std::io::Read::read_to_string(&mut of_unknown_length, &mut reply).unwrap();
    assert!(reply.starts_with("HTTP/1.1 413") && reply.contains("server.max_upload_mb"), "{reply}");
    assert_eq!(api.get("/v1/uploads").ok()["uploads"], json!([]));
}

#[test]
fn a_full_queue_refuses_its_own_kind_of_work_only() {
    let kb = Kb::without_models().with("KB_SERVER__WORKERS", "1").with("KB_SERVER__MAX_QUEUE", "1");
    let Served { api, weather, .. } = &Served::start(kb);
    let (working, call) = (ask_in_background(api, false), weather.next_call());
    let waiting = ask_in_background(api, false);
    wait_for_questions(api, 2);

    for stream in [false, true] {
        ask_in_background(api, stream).join().unwrap().assert_refused(429, "busy");
    }
    api.get("/health").ok();
    assert!(api.search("anything").is_empty());

    call.release();
    weather.next_call().release();
    for request in [working, waiting] {
        assert_eq!(request.join().unwrap().ok()["tool_calls"][0]["name"], "get_weather");
    }
}

#[test]
fn connections_past_the_limit_are_refused_but_for_health() {
    let Served { api, .. } = &Served::start(Kb::without_models().with("KB_SERVER__MAX_CONNECTIONS", "2"));
    let idle = [(); 2].map(|()| TcpStream::connect(&api.address).unwrap());
    api.get("/v1/documents").assert_refused(503, "too many connections");
    api.get("/health").ok();
    drop(idle);
    wait_until("there is room again", || api.get("/v1/documents").status == 200);
}

#[test]
fn a_request_ends_at_its_deadline() {
    let Served { api, .. } = &Served::start(Kb::without_models().with("KB_SERVER__TIMEOUT_SECONDS", "3"));
    let (plain, streamed) = (ask_in_background(api, false), ask_in_background(api, true));
    plain.join().unwrap().assert_refused(504, "server.timeout_seconds");
    let streamed = streamed.join().unwrap();
    let (name, data) = streamed.events().pop().unwrap();
    assert_eq!((name, &data["error"]["code"]), ("error", &json!("timeout")));
    wait_for_questions(api, 0);
}

#[test]
fn work_stops_when_its_client_leaves() {
    let Served { api, weather, .. } = &Served::start(Kb::without_models());
    for stream in [false, true] {
        let body = json!({"question": weather::QUESTION, "stream": stream}).to_string();
        let mut client = TcpStream::connect(&api.address).unwrap();
        let head = format!("POST /v1/ask HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}", body.len());
        write!(client, "{head}\r\n\r\n{body}").unwrap();
        let call = weather.next_call();
        drop(client);
        call.wait_for_hang_up();
        wait_for_questions(api, 0);
    }
}

#[cfg(unix)]
#[test]
fn sigterm_finishes_what_is_running() {
    use rustix::process::{Pid, Signal, kill_process};

    let Served { api, weather, process, .. } = &mut Served::start(Kb::without_models());
    let _idle = TcpStream::connect(&api.address).unwrap();
    let (plain, first) = (ask_in_background(api, false), weather.next_call());
    let (streamed, second) = (ask_in_background(api, true), weather.next_call());
    kill_process(Pid::from_child(&process.0), Signal::TERM).unwrap();
    wait_until("new connections are refused", || TcpStream::connect(&api.address).is_err());

    first.release();
    second.release();
    assert_eq!(plain.join().unwrap().ok()["tool_calls"][0]["name"], "get_weather");
    assert_eq!(streamed.join().unwrap().events().pop().unwrap().0, "answer");
    assert!(process.0.wait().unwrap().success());
}

#[test]
fn an_upload_may_outlast_the_deadline_but_not_pause_for_it() {
    let Served { api, .. } = &Served::start(Kb::without_models().with("KB_SERVER__TIMEOUT_SECONDS", "3"));
    let send = |pieces: usize| {
        let mut stream = TcpStream::connect(&api.address).unwrap();
        let head = "POST /v1/documents?name=slow.txt HTTP/1.1\r\nContent-Length: 50\r\nConnection: close";
        write!(stream, "{head}\r\nHost: {}\r\n\r\n", api.address).unwrap();
        for _ in 0..pieces {
            std::thread::sleep(std::time::Duration::from_millis(400));
            stream.write_all(b"word ").unwrap();
        }
        let mut status = [0; "HTTP/1.1 200".len()];
        std::io::Read::read_exact(&mut stream, &mut status).unwrap();
        String::from_utf8_lossy(&status).into_owned()
    };
    assert_eq!([send(10), send(1)], ["HTTP/1.1 202", "HTTP/1.1 504"]);
}
