//! A collection stays in step with its files.

mod changes;
pub mod dice;
pub mod holdings;
mod model;
mod moving;
mod queues;
mod removal;
mod sources;
mod watch;

use std::fs;
use std::process::Stdio;

use serde_json::Value;

use crate::server::served::texts;
use crate::support::{Kb, Running};

pub const LEAVE: &str = "# Leave\n\nUp to five unused days of leave carry over into the next year.\n";
pub const TRAVEL: &str = "# Travel\n\nThe hotel limit is 180 euros a night.\n";

/// Writes two documents into `docs`, and ingests that folder.
pub fn with_docs(kb: Kb) -> Kb {
    kb.write("docs/hr/leave.md", LEAVE);
    kb.write("docs/travel.md", TRAVEL);
    assert_eq!(counts(&kb.json(&["ingest", "docs"])), [2, 0, 0, 0]);
    kb
}

/// The documents that a report calls added, updated, removed and unchanged.
pub fn counts(report: &Value) -> [u64; 4] {
    ["added", "updated", "removed", "unchanged"].map(|count| report[count].as_u64().unwrap())
}

pub fn paths(list: &Value) -> Vec<String> {
    texts(list, "path")
}

pub fn listed(kb: &Kb) -> Vec<String> {
    paths(&kb.json(&["list"])["documents"])
}

/// The path of each passage that holds `word`.
pub fn found(kb: &Kb, word: &str) -> Vec<String> {
    paths(&kb.json(&["search", word, "--mode", "keyword", "-k", "20"])["passages"])
}

pub fn start(kb: &Kb, args: &[&str]) -> Running {
    Running(kb.command(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
}

fn rename(kb: &Kb, from: &str, to: &str) {
    fs::create_dir_all(kb.path(to).parent().unwrap()).unwrap();
    fs::rename(kb.path(from), kb.path(to)).unwrap();
}
