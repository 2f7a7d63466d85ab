//! Sites and repositories as sources, all on loopback. Real site generators are in `tests/clients`.

mod repositories;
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

fn first_passage(kb: &Kb, query: &str) -> Value {
    kb.json(&["search", query, "--mode", "keyword"])["passages"][0].clone()
}
