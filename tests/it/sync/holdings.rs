//! All that a user can see of a collection, to compare with a fresh build of the same files.

use serde_json::{Value, json};

use crate::support::Kb;

const SEARCHES: [(&str, &str); 3] = [
    ("keyword", "harbour invoice laptop orchard violin storm"),
    ("dense", "ships and the sea"),
    ("hybrid", "what does the server backup cost"),
];

pub struct Holdings(Vec<(&'static str, Value)>);

impl Holdings {
    pub fn of(kb: &Kb) -> Self {
        Self::read(kb, &[])
    }

    /// Of a new data folder that has ingested `docs` once.
    pub fn fresh(kb: &Kb) -> Self {
        let data = tempfile::tempdir_in(kb.home()).unwrap();
        let flags = ["--data-dir", data.path().to_str().unwrap()];
        kb.ok(&[&["ingest", "docs"][..], &flags].concat());
        Self::read(kb, &flags)
    }

    fn read(kb: &Kb, flags: &[&str]) -> Self {
        let run = |args: &[&str]| kb.json(&[args, flags].concat());
        let (status, mut list) = (run(&["status"]), run(&["list"]));
        for document in list["documents"].as_array_mut().unwrap() {
            document["read_at"].take();
        }
        let totals = json!([status["documents"], status["passages"], status["waiting_for_vectors"], status["model"]]);
        let rankings = SEARCHES.map(|(mode, query)| (mode, run(&["search", query, "--mode", mode, "-k", "20"])));
        Self([("status", totals), ("list", list)].into_iter().chain(rankings).collect())
    }

    /// Ids, order and scores must all be the same.
    #[track_caller]
    pub fn assert_equals(&self, fresh: &Self, after: &str) {
        for ((part, held), (_, expected)) in self.0.iter().zip(&fresh.0) {
            assert!(held == expected, "after {after}, {part} is\n{held}\nand in a fresh build\n{expected}");
        }
    }
}
