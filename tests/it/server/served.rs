//! A server on a free port, and a client for it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use reqwest::Method;
use reqwest::blocking::{Client, RequestBuilder};
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use super::weather::Weather;
use crate::support::{Kb, Running, http_client, wait_until};

pub struct Served {
    pub process: Running,
    pub kb: Kb,
    pub weather: Weather,
    pub api: Api,
}

#[derive(Clone)]
pub struct Api {
    pub address: String,
    client: Client,
    token: Option<String>,
    headers: Vec<(String, String)>,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

/// Where `kb serve --json` says that it listens, unless it ends first.
pub fn announced_address(server: &mut Running) -> Option<String> {
    let line = BufReader::new(server.0.stdout.as_mut()?).lines().next()?.ok()?;
    Some(serde_json::from_str::<Value>(&line).ok()?["url"].as_str()?.trim_start_matches("http://").to_owned())
}

impl Served {
    pub fn start(kb: Kb) -> Self {
        Self::with_flags(kb, &[])
    }

    pub fn with_flags(kb: Kb, flags: &[&str]) -> Self {
        let (weather, log) = (Weather::new(), kb.home().join("server.log"));
        let mut command = kb.command(&[&["serve", "--json", "--listen", "127.0.0.1:0"], flags].concat());
        command
            .envs([("KB_WEATHER__GEOCODING_URL", weather.url()), ("KB_WEATHER__FORECAST_URL", weather.url())])
            .envs([("KB_WEATHER__TIMEOUT_SECONDS", "120"), ("KB_WEATHER__RETRIES", "0")])
            .stdout(Stdio::piped())
            .stderr(File::create(&log).unwrap());
        if command.get_envs().all(|(name, value)| name != "KB_SERVER__TIMEOUT_SECONDS" || value.is_none()) {
            command.env("KB_SERVER__TIMEOUT_SECONDS", "170");
        }
        let mut process = Running(command.spawn().unwrap());
        let address = announced_address(&mut process)
            .unwrap_or_else(|| panic!("the server did not start: {}", std::fs::read_to_string(&log).unwrap()));
        Self { process, kb, weather, api: Api { address, client: http_client(), token: None, headers: Vec::new() } }
    }

    /// Kills the server, and starts another on the same data.
    pub fn restart(self) -> Self {
        drop(self.process);
        Self::start(self.kb)
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.kb.home().join("server.log")).unwrap()
    }

    /// A client with a new token, made with these flags of `kb token add`.
    pub fn add_token(&self, name: &str, flags: &[&str]) -> Api {
        self.api.holding(self.kb.json(&[&["token", "add", name], flags].concat())["token"].as_str().unwrap())
    }
}

impl Api {
    pub fn holding(&self, token: &str) -> Self {
        Self { token: Some(token.to_owned()), ..self.clone() }
    }

    /// The same client, with one more header in each request.
    pub fn sending(&self, name: &str, value: &str) -> Self {
        Self { headers: [self.headers.clone(), vec![(name.to_owned(), value.to_owned())]].concat(), ..self.clone() }
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("http://{}{path}", self.address));
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        self.token.iter().fold(request, RequestBuilder::bearer_auth)
    }

    pub fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path))
    }

    pub fn delete(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::DELETE, path))
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::POST, path).json(&body))
    }

    #[track_caller]
    pub fn ask(&self, question: &str, session: Option<&str>) -> Value {
        self.post("/v1/ask", json!({"question": question, "session": session})).ok()
    }

    /// The path of each passage found.
    #[track_caller]
    pub fn search(&self, query: &str) -> Vec<String> {
        texts(&self.post("/v1/search", json!({"query": query})).ok()["passages"], "path")
    }

    pub fn call_tool(&self, name: &str, arguments: Value) -> Reply {
        let params = json!({"name": name, "arguments": arguments});
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        let request = self.request(Method::POST, "/mcp").header("Accept", "application/json, text/event-stream");
        Reply::to(request.header("MCP-Protocol-Version", "2025-06-18").json(&message))
    }

    pub fn send_file(&self, name: &str, content: impl Into<Vec<u8>>) -> Reply {
        Reply::to(self.request(Method::POST, "/v1/documents").query(&[("name", name)]).body(content.into()))
    }

    /// Sends a file, and gives its record once it is done or has failed.
    #[track_caller]
    pub fn upload(&self, name: &str, content: impl Into<Vec<u8>>) -> Value {
        self.follow(&self.send_file(name, content).ok())
    }

    pub fn follow(&self, upload: &Value) -> Value {
        let path = format!("/v1/uploads/{}", upload["id"].as_str().unwrap());
        wait_until("the upload ends", || matches!(self.get(&path).ok()["state"].as_str(), Some("done" | "failed")));
        self.get(&path).ok()
    }
}

impl Reply {
    pub fn to(request: RequestBuilder) -> Self {
        let response = request.send().unwrap();
        Self { status: response.status().as_u16(), headers: response.headers().clone(), text: response.text().unwrap() }
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert!((200..300).contains(&self.status), "{}: {}", self.status, self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    /// Checks the status, the shape that every error has, and part of the message.
    #[track_caller]
    pub fn assert_refused(&self, status: u16, words: &str) {
        assert_eq!(self.status, status, "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/json");
        assert_eq!(self.headers.contains_key("retry-after"), matches!(status, 429 | 503));
        let body: Value = serde_json::from_str(&self.text).unwrap();
        assert!(body["error"]["code"].is_string(), "{body}");
        assert!(body["error"]["message"].as_str().unwrap().contains(words), "{body} lacks {words:?}");
    }

    /// The name and data of each server-sent event.
    pub fn events(&self) -> Vec<(&str, Value)> {
        assert_eq!(self.headers["content-type"], "text/event-stream", "{}", self.text);
        let events = self.text.split("\n\n").filter_map(|block| block.strip_prefix("event: ")?.split_once("\ndata: "));
        events.map(|(name, data)| (name, serde_json::from_str(data).unwrap())).collect()
    }
}

/// One text field of each item of a list.
pub fn texts(list: &Value, field: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}
