//! A chat server on loopback that says what a test tells it to, and records what it is sent.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::support::{Kb, Output};

pub const MODEL: &str = "scripted";
pub const FORMATS: [Format; 2] = [Format::Ollama, Format::OpenAi];
/// Not a multiple of three, so that reads end inside Chinese characters.
const CHUNK_BYTES: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Ollama,
    OpenAi,
}

#[derive(Clone)]
pub enum Say {
    Text(String),
    Calls(Vec<(String, Value)>),
    /// The same, stopped at the token limit.
    CutOff(Box<Say>),
    /// The same, after reasoning in the format's own field.
    Reasoned(&'static str, Box<Say>),
    Raw {
        status: u16,
        header: &'static str,
        body: String,
    },
    /// Starts a reply, and waits for the client to leave.
    Hang,
}

pub fn text(text: &str) -> Say {
    Say::Text(text.to_owned())
}

pub fn call(name: &str, arguments: Value) -> Say {
    Say::Calls(vec![(name.to_owned(), arguments)])
}

pub fn refuse(status: u16, body: Value) -> Say {
    Say::Raw { status, header: "", body: body.to_string() }
}

/// A stream of exactly these events.
pub fn stream(format: Format, events: &[Value]) -> Say {
    let frame = |event: &Value| match (format, event.as_str()) {
        (Format::Ollama, _) => format!("{event}\n"),
        (Format::OpenAi, Some(word)) => format!("data: {word}\n\n"),
        (Format::OpenAi, None) => format!(": ping\r\n\r\ndata: {event}\r\n\r\n"),
    };
    Say::Raw { status: 200, header: "", body: events.iter().map(frame).collect() }
}

pub fn delta(delta: Value) -> Value {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}], "usage": null})
}

/// One chat request.
#[derive(Clone)]
pub struct Prompt {
    pub headers: String,
    pub body: Value,
}

impl Prompt {
    pub fn messages(&self) -> &[Value] {
        self.body["messages"].as_array().unwrap()
    }

    pub fn system(&self) -> &str {
        self.messages()[0]["content"].as_str().unwrap()
    }

    pub fn last(&self) -> &str {
        self.messages().last().unwrap()["content"].as_str().unwrap()
    }

    pub fn with_role(&self, role: &str) -> Vec<&Value> {
        self.messages().iter().filter(|message| message["role"] == role).collect()
    }
}

#[derive(Default)]
struct State {
    prompts: Vec<Prompt>,
    routes: Vec<(&'static str, Say)>,
    requests: usize,
    abandoned: usize,
}

pub struct Scripted {
    format: Format,
    pub origin: String,
    state: Arc<Mutex<State>>,
}

impl Scripted {
    pub fn new(format: Format, script: impl Fn(&Prompt) -> Say + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { format, origin: format!("http://{}", listener.local_addr().unwrap()), state: Arc::default() };
        let (script, state) = (Arc::new(script), server.state.clone());
        std::thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let (script, state) = (script.clone(), state.clone());
                // An error here is a client that has left, which some tests are about.
                std::thread::spawn(move || serve(connection, format, &*script, &state).ok());
            }
        });
        server
    }

    /// Says these in turn, and the last for ever.
    pub fn saying(format: Format, says: impl Into<Vec<Say>>) -> Self {
        let says = Mutex::new(says.into());
        Self::new(format, move |_| {
            let mut says = says.lock();
            if says.len() > 1 { says.remove(0) } else { says[0].clone() }
        })
    }

    /// Answers `path`, which otherwise gets a 404.
    pub fn offering(self, path: &'static str, body: Value) -> Self {
        self.answering(path, refuse(200, body))
    }

    pub fn answering(self, path: &'static str, say: Say) -> Self {
        self.state.lock().routes.push((path, say));
        self
    }

    pub fn prompts(&self) -> Vec<Prompt> {
        self.state.lock().prompts.clone()
    }

    pub fn requests(&self) -> usize {
        self.state.lock().requests
    }

    /// How many hanging replies the client has closed.
    pub fn abandoned(&self) -> usize {
        self.state.lock().abandoned
    }

    /// A kb command that uses this server.
    pub fn command(&self, kb: &Kb, args: &[&str]) -> Command {
        let (provider, path) = if self.format == Format::Ollama { ("ollama", "") } else { ("openai", "/v1") };
        let mut command = kb.command(args);
        command
            .env("KB_LLM__PROVIDER", provider)
            .env("KB_LLM__URL", format!("{}{path}", self.origin))
            .env("KB_LLM__MODEL", MODEL);
        command
    }

    #[track_caller]
    pub fn ask(&self, kb: &Kb, question: &str) -> Value {
        Output::of(&mut self.command(kb, &["ask", "--json", question])).json()
    }

    #[track_caller]
    pub fn ask_in_session(&self, kb: &Kb, question: &str) -> Value {
        Output::of(&mut self.command(kb, &["ask", "--json", "--session", "talk", question])).json()
    }
}

fn serve(
    mut connection: TcpStream,
    format: Format,
    script: &dyn Fn(&Prompt) -> Say,
    state: &Mutex<State>,
) -> std::io::Result<()> {
    let mut reader = BufReader::new(connection.try_clone()?);
    let mut headers = String::new();
    while reader.read_line(&mut headers)? > 2 {}
    let length = headers
        .lines()
        .find_map(|line| line.strip_prefix("content-length: "))
        .map_or(0, |bytes| bytes.parse().unwrap());
    let mut body = vec![0; length];
    reader.read_exact(&mut body)?;
    state.lock().requests += 1;

    let path = headers.split(' ').nth(1).unwrap_or_default();
    let say = if path == if format == Format::Ollama { "/api/chat" } else { "/v1/chat/completions" } {
        let prompt = Prompt { headers, body: serde_json::from_slice(&body)? };
        state.lock().prompts.push(prompt.clone());
        script(&prompt)
    } else {
        let route = state.lock().routes.iter().find(|(route, _)| *route == path).map(|(_, say)| say.clone());
        route.unwrap_or_else(|| Say::Raw { status: 404, header: "", body: "404 page not found".to_owned() })
    };
    let head = |status, header| {
        format!("HTTP/1.1 {status} Scripted\r\n{header}connection: close\r\ntransfer-encoding: chunked\r\n\r\n")
    };
    let Say::Raw { status, header, body } = say.on_the_wire(format) else {
        connection.write_all(head(200, "").as_bytes())?;
        let left = reader.read(&mut [0]);
        state.lock().abandoned += 1;
        return left.map(drop);
    };
    let chunks = body.as_bytes().chunks(CHUNK_BYTES).chain([&[][..]]);
    let framed = chunks.flat_map(|chunk| [format!("{:x}\r\n", chunk.len()).as_bytes(), chunk, b"\r\n"].concat());
    connection.write_all(&head(status, header).bytes().chain(framed).collect::<Vec<u8>>())
}

impl Say {
    fn on_the_wire(self, format: Format) -> Self {
        if matches!(self, Self::Raw { .. } | Self::Hang) {
            return self;
        }
        let reason = if matches!(self, Self::CutOff(_)) { "length" } else { "stop" };
        let pieces = self.pieces(format).into_iter();
        let events: Vec<Value> = match format {
            Format::Ollama => pieces
                .map(|piece| json!({"message": piece, "done": false}))
                .chain([json!({"message": {"content": ""}, "done": true, "done_reason": reason, "prompt_eval_count": 100, "eval_count": 10})])
                .collect(),
            Format::OpenAi => pieces
                .map(delta)
                .chain([
                    json!({"choices": [{"delta": {}, "finish_reason": reason}]}),
                    json!({"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 10}}),
                    json!("[DONE]"),
                ])
                .collect(),
        };
        stream(format, &events)
    }

    fn pieces(self, format: Format) -> Vec<Value> {
        let split = |text: &str| text.chars().collect::<Vec<_>>().chunks(5).map(String::from_iter).collect::<Vec<_>>();
        match self {
            Self::Text(text) => split(&text).into_iter().map(|piece| json!({"content": piece})).collect(),
            Self::Calls(calls) => {
                let pieces = calls.into_iter().enumerate().flat_map(|(index, (name, arguments))| {
                    let id = format!("call_{name}_{index}");
                    if format == Format::Ollama {
                        return vec![json!({"id": id, "function": {"name": name, "arguments": arguments}})];
                    }
                    let arguments = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
                    let rest = split(&arguments)
                        .into_iter()
                        .map(|piece| json!({"index": index, "function": {"arguments": piece}}));
                    [json!({"index": index, "id": id, "function": {"name": name}})].into_iter().chain(rest).collect()
                });
                pieces.map(|piece| json!({"tool_calls": [piece]})).collect()
            }
            Self::CutOff(say) => say.pieces(format),
            Self::Reasoned(reasoning, say) => {
                let field = if format == Format::Ollama { "thinking" } else { "reasoning_content" };
                [json!({field: reasoning})].into_iter().chain(say.pieces(format)).collect()
            }
            Self::Raw { .. } | Self::Hang => Vec::new(),
        }
    }
}
