//! Runs the manual's examples as a reader would type them, each block on a new machine.
//!
//! Every line of an `sh` block must succeed. In a `console` block, each `$ ` line must also print what follows it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use regex::Regex;
use serde_json::json;

use crate::llm::scripted::{Format, Scripted, text};
use crate::qdrant::stand_in as qdrant;
use crate::server::served::announced_address;
use crate::support::stand_in::StandIn;
use crate::support::{Kb, Output, Running, project_files, project_path};
use crate::tools::weather;

/// They build kb, measure it or need containers.
const NOT_RUN: [&str; 6] = ["cargo ", "UPDATE_GENERATED=", ".ci/", "bench/", "docker ", "export KB_SERVER__TOKEN"];
const CASE: &str =
    r#"{"id": "sum", "turns": [{"say": "What is 2 + 2?", "calls": [{"name": "calculate"}], "facts": ["4"]}]}"#;

/// A reader's machine, with the files that the examples name and stand-ins for the services.
struct Reader {
    kb: Kb,
    exports: String,
    server: Option<(Running, String)>,
    qdrant: qdrant::StandIn,
    _services: (Scripted, StandIn),
}

impl Reader {
    fn of(page: &str, block: &str) -> Self {
        let ollama = Scripted::saying(Format::Ollama, [text("OK")]);
        let ollama = ollama.offering("/api/tags", json!({"models": [{"name": "qwen3"}]}));
        let forecasts = StandIn::new(|request, _| weather::open_meteo(request));
        let kb = weather::using(&forecasts, Kb::new())
            .with("KB_NOW", "2026-11-18T10:00:00Z")
            .with("OLLAMA_HOST", &ollama.origin)
            .with("KB_SERVER__LISTEN", "127.0.0.1:0")
            .with("KB_QDRANT__API_KEY", qdrant::KEY)
            .with("SHOP_KEY", "shop-key");
        for (path, text) in [project_files("corpus", "md"), project_files("corpus", "txt")].concat() {
            kb.write(path.strip_prefix(project_path("")).unwrap().to_str().unwrap(), text);
        }
        kb.write("docs/policies/leave.md", crate::sync::LEAVE);
        kb.write("docs/old/travel.md", crate::sync::TRAVEL);
        kb.write("notes/todo.md", "Priya owns DNS.");
        kb.write("notes.md", "Priya owns DNS.");
        kb.write("questions.txt", "How many days of leave carry over?\n");
        kb.write("mine.jsonl", CASE);
        kb.write("../projects/notes/todo.md", "Renew the lease.");
        kb.write("support.agent", blocks(page, "agent").concat());
        if !block.contains("kb ingest ./docs") {
            kb.ok(&["ingest", "docs"]);
        }
        let _services = (ollama, forecasts);
        Self { kb, exports: String::new(), server: None, qdrant: qdrant::StandIn::new(), _services }
    }

    /// Gives what the line printed.
    fn types(&mut self, line: &str) -> String {
        let line = line.replace("cargo run --release --", "kb").replace("http://127.0.0.1:6334", &self.qdrant.url);
        let words = line.split(" #").next().unwrap();
        if NOT_RUN.iter().any(|start| words.starts_with(start)) {
            return String::new();
        } else if words.starts_with("export ") {
            self.exports += &format!("{words}\n");
        } else if words.starts_with("kb serve") {
            // No test listens beyond loopback.
            self.serve(&words.replace("0.0.0.0:8080", "127.0.0.1:0"));
        } else if words.contains("--watch") {
            let mut watcher =
                Running(self.shell(&format!("exec {words} 2>&1")).stdout(Stdio::piped()).spawn().unwrap());
            let mut said = BufReader::new(watcher.0.stdout.take().unwrap()).lines().map_while(Result::ok);
            assert!(said.any(|said| said.starts_with("Watching")), "{line}");
        } else if let Some(request) = words.strip_prefix("curl ") {
            if self.server.is_none() {
                self.serve("kb serve");
            }
            let request = request.replace("localhost:8080", &self.server.as_ref().unwrap().1);
            return self.run(&format!("curl --silent --fail-with-body --noproxy '*' {request}"));
        } else {
            return self.run(words);
        }
        String::new()
    }

    fn serve(&mut self, line: &str) {
        self.server = None;
        let mut command = self.shell(&format!("exec {line} --json"));
        let mut server = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let address = announced_address(&mut server).unwrap_or_else(|| panic!("{line}"));
        self.server = Some((server, address));
    }

    fn run(&self, line: &str) -> String {
        let output = Output::of(&mut self.shell(line));
        assert_eq!(output.code, 0, "{line}\n{}{}", output.stdout, output.stderr);
        output.stdout
    }

    fn shell(&self, line: &str) -> Command {
        let folder = std::path::Path::new(env!("CARGO_BIN_EXE_kb")).parent().unwrap().display();
        self.kb.program("sh", &["-c", &format!("PATH='{folder}':$PATH\n{}{line}", self.exports)])
    }
}

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = Regex::new(&format!(r"(?ms)^```{language}\n(.*?)^```$")).unwrap();
    fenced.captures_iter(page).map(|block| block.get(1).unwrap().as_str()).collect()
}

#[test]
fn every_command_in_the_manual_works() {
    let mut typed = 0;
    for (_, page) in super::pages() {
        for block in blocks(&page, "sh").into_iter().filter(|block| block.contains("kb ") || block.contains(":8080")) {
            let mut reader = Reader::of(&page, block);
            typed += block.lines().map(|line| reader.types(line)).count();
        }
    }
    assert!(typed > 40, "only {typed} lines were found");
}

#[test]
fn the_transcript_is_what_kb_prints() {
    let readme = crate::support::project_text("README.md");
    let [transcript] = blocks(&readme, "console")[..] else { panic!("the README has one transcript") };
    let mut reader = Reader::of(&readme, "kb ingest ./docs");
    reader.exports = "export KB_SEARCH__JUDGE_MODEL=large\n".to_owned();
    for exchange in format!("\n{transcript}").split("\n$ ").skip(1) {
        let (line, shown) = exchange.split_once('\n').unwrap();
        // Whether "five" or "Up to five" is in bold turns on the processor's rounding.
        let plain = |text: &str| (text.trim().replace("**", ""), text.matches("**").count());
        assert_eq!(plain(&reader.types(line)), plain(shown), "{line}");
    }
}
