//! Sites and repositories as sources, all on loopback. Real site generators are in `tests/clients`.

mod placeholders;
mod repositories;
mod robots;
mod sites;
pub mod web;

use serde_json::Value;

use crate::support::Kb;

/// Added, updated and removed.
fn changes(report: &Value) -> [u64; 3] {
    ["added", "updated", "removed"].map(|count| report[count].as_u64().unwrap())
}

fn paths(kb: &Kb) -> Vec<String> {
    crate::server::served::texts(&kb.json(&["list"])["documents"], "path")
}

/// Whether any file of any mirror holds this text.
fn is_mirrored(kb: &Kb, text: &str) -> bool {
    let files = ignore::WalkBuilder::new(kb.data_dir().join("mirrors")).standard_filters(false).build();
    let mut bodies = files.filter_map(|entry| std::fs::read(entry.unwrap().path()).ok());
    bodies.any(|bytes| bytes.windows(text.len()).any(|it| it == text.as_bytes()))
}

fn first_passage(kb: &Kb, query: &str) -> Value {
    kb.json(&["search", query, "--mode", "keyword"])["passages"][0].clone()
}
