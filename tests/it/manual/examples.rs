//! Runs the manual's examples as a reader would type them.
//!
//! Every line of an `sh` block must succeed, and each block gets a new machine. The `console` blocks of a page run in
//! order on one machine, and each `$ ` line must print what follows it. A `shell` block needs an outside service or takes
//! minutes, so only its flags are checked.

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
/// The tutorial's folder, which the transcripts of the other pages assume too.
const SAMPLES: &str = "examples/lettings";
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
    fn of(page: &str) -> Self {
        let ollama = Scripted::saying(Format::Ollama, [text("OK")]);
        let ollama = ollama.offering("/api/tags", json!({"models": [{"name": "qwen3"}]}));
        let forecasts = StandIn::new(|request, _| weather::open_meteo(request));
        let kb = weather::using(&forecasts, Kb::new())
            .with("KB_NOW", "2026-11-18T10:00:00Z")
            .with("OLLAMA_HOST", &ollama.origin)
            .with("KB_SERVER__LISTEN", "127.0.0.1:0")
            .with("KB_QDRANT__API_KEY", qdrant::KEY)
            .with("SHOP_KEY", "shop-key");
        let files = [("corpus", "md"), ("corpus", "txt"), (SAMPLES, "md"), (SAMPLES, "csv")];
        for (path, text) in files.into_iter().flat_map(|(folder, extension)| project_files(folder, extension)) {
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

/// A block that shows a fence of its own is fenced with four backticks.
fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    let fenced = Regex::new(&format!(r"(?ms)^````{language}\n(.*?)^````$|^```{language}\n(.*?)^```$")).unwrap();
    fenced.captures_iter(page).map(|block| block.extract::<1>().1[0]).collect()
}

#[test]
fn every_command_in_the_manual_works() {
    let mut typed = 0;
    for (_, page) in super::pages() {
        for block in blocks(&page, "sh").into_iter().filter(|block| block.contains("kb ") || block.contains(":8080")) {
            let mut reader = Reader::of(&page);
            if block.contains(SAMPLES) {
                reader.kb.ok(&["ingest", SAMPLES]);
            } else if !block.contains("kb ingest ./docs") {
                reader.kb.ok(&["ingest", "docs"]);
            }
            typed += block.lines().map(|line| reader.types(line)).count();
        }
    }
    assert!(typed > 40, "only {typed} lines were found");
}

#[test]
fn each_transcript_is_what_kb_prints() {
    // Which words are in bold, and whether the judge is sure enough of any, turns on the processor's rounding.
    let plain = |text: &str| text.trim().replace("**", "");
    let (mut typed, mut differences) = (0, Vec::new());
    for (path, page) in super::pages() {
        let transcript = blocks(&page, "console").concat();
        if transcript.is_empty() {
            continue;
        }
        let mut reader = Reader::of(&page);
        reader.exports = "export KB_SEARCH__JUDGE_MODEL=large\n".to_owned();
        if !transcript.starts_with("$ kb ingest ") {
            reader.kb.ok(&["ingest", SAMPLES]);
        }
        for exchange in format!("\n{transcript}").split("\n$ ").skip(1) {
            let (line, shown) = exchange.split_once('\n').unwrap();
            let printed = reader.types(line);
            if plain(&printed) != plain(shown) {
                differences.push(format!("{}\n$ {line}\n{printed}", path.display()));
            }
            typed += 1;
        }
    }
    assert!(differences.is_empty(), "kb prints something else:\n{}", differences.join("\n"));
    assert!(typed > 20, "only {typed} lines were found");
}

#[test]
fn the_commands_that_are_not_run_have_flags_that_exist() {
    let (kb, pages) = (Kb::without_models(), super::pages());
    let lines = pages.iter().flat_map(|(_, page)| blocks(page, "shell")).flat_map(str::lines);
    let commands: Vec<_> = lines.filter_map(|line| line.strip_prefix("kb ")).collect();
    assert!(!commands.is_empty());
    for command in commands {
        let words = command.split_whitespace().take_while(|word| !["#", "<", ">"].contains(word));
        kb.ok(&words.chain(["--help"]).collect::<Vec<_>>());
    }
}
