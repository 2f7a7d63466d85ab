//! `.agent` files, checked and served by the real binary.

mod check;
mod examples;
mod http_tools;
mod serving;

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::Arc;

use parking_lot::Mutex;
use reqwest::blocking::{Client, RequestBuilder};
use serde_json::Value;

use crate::support::{Kb, Running, wait_until};

/// `kb serve --agents` on a free port.
struct Served {
    kb: Kb,
    url: String,
    client: Client,
    log: Arc<Mutex<String>>,
    _process: Running,
}

impl Served {
    fn source(kb: Kb, source: &str) -> Self {
        kb.write("agents/main.agent", source);
        Self::path(kb, "agents")
    }

    fn path(kb: Kb, path: &str) -> Self {
        let mut command = kb.command(&["serve", "--listen", "127.0.0.1:0", "--agents", path]);
        command.env("KB_LOG__LEVEL", "debug").stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = Running(command.spawn().unwrap());
        let log = Arc::new(Mutex::new(String::new()));
        let (stderr, sink) = (process.0.stderr.take().unwrap(), log.clone());
        std::thread::spawn(move || {
            BufReader::new(stderr).lines().map_while(Result::ok).for_each(|line| *sink.lock() += &(line + "\n"));
        });
        let mut announcement = String::new();
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut announcement).unwrap();
        let url = announcement.split_whitespace().find(|word| word.starts_with("http://"));
        let url =
            url.unwrap_or_else(|| panic!("the server did not start: {}", log.lock())).trim_end_matches('/').to_owned();
        #[expect(deprecated, reason = "ring is the provider that kb is built with")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = Client::builder().no_proxy().timeout(None).build().unwrap();
        Self { kb, url, client, log, _process: process }
    }

    fn request(&self, agent: &str, session: &str, input: Value) -> RequestBuilder {
        self.client.post(format!("{}/agent/{agent}", self.url)).header("X-Session-Id", session).json(&input)
    }

    fn post(&self, agent: &str, session: &str, input: Value) -> (u16, Value) {
        send(self.request(agent, session, input))
    }

    #[track_caller]
    fn reply(&self, agent: &str, session: &str, input: Value) -> Value {
        let (status, mut body) = self.post(agent, session, input);
        assert_eq!(status, 200, "{body}");
        body["reply"].take()
    }

    fn wait_for_log(&self, text: &str) {
        wait_until(text, || self.log.lock().contains(text));
    }
}

fn send(request: RequestBuilder) -> (u16, Value) {
    let response = request.send().unwrap();
    (response.status().as_u16(), response.json().unwrap())
}

#[track_caller]
fn assert_has(value: &Value, part: &str) {
    assert!(value.as_str().is_some_and(|text| text.contains(part)), "{value} lacks {part:?}");
}
