//! Each format, read from files that the tests make.

mod as_saved;
mod credentials;
mod hidden;
mod limits;
mod mail;
pub mod make;
mod marks;
mod office;
mod pdf;
mod places;
mod scans;
mod seen;
mod structure;
mod tables;
mod text;

use serde_json::Value;

use crate::support::Kb;

/// A collection of some files, and the report of reading them.
struct Ingested {
    kb: Kb,
    report: Value,
}

impl Ingested {
    fn of(name: &str, content: impl AsRef<[u8]>) -> Self {
        Self::on(Kb::without_models(), &[(name, content.as_ref())])
    }

    fn on(kb: Kb, files: &[(&str, &[u8])]) -> Self {
        for (name, content) in files {
            kb.write(&format!("docs/{name}"), content);
        }
        let report = kb.run(&["ingest", "docs", "--json"]).json();
        Self { kb, report }
    }

    fn search(&self, query: &str) -> Vec<Value> {
        let found = self.kb.json(&["search", query, "--mode", "keyword", "-k", "50"]);
        found["passages"].as_array().unwrap().clone()
    }

    /// The passage that holds `phrase`.
    #[track_caller]
    fn passage(&self, phrase: &str) -> Value {
        let found = self.search(phrase);
        let passage = found.iter().find(|passage| text(passage).contains(phrase));
        passage.unwrap_or_else(|| panic!("no passage holds {phrase:?}: {found:#?}\n{}", self.report)).clone()
    }

    #[track_caller]
    fn lacks(&self, word: &str) {
        assert_eq!(self.search(word).iter().map(text).find(|text| text.contains(word)), None);
    }

    /// Why a file is in the report's `skipped` or `failed` list.
    #[track_caller]
    fn reason(&self, list: &str, name: &str) -> &str {
        let problem = self.report[list]
            .as_array()
            .unwrap()
            .iter()
            .find(|problem| problem["path"].as_str().unwrap().ends_with(name));
        problem.unwrap_or_else(|| panic!("{name} is not {list}: {}", self.report))["reason"].as_str().unwrap()
    }
}

fn text(passage: &Value) -> &str {
    passage["text"].as_str().unwrap()
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
