//! What a case says, and what it expects. `docs/reference/evaluation-cases.md` describes the file.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::lines;
use crate::agent::Status;
use crate::error::{Error, Result};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub id: String,
    #[serde(default = "default_tier")]
    pub tier: String,
    pub turns: Vec<Turn>,
    /// Every reminder that is pending afterwards, soonest first.
    #[serde(default)]
    pub reminders: Vec<Reminder>,
    /// Every preference that is stored afterwards.
    #[serde(default)]
    pub preferences: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Turn {
    pub say: String,
    /// Whether the turn starts another conversation of the same user.
    #[serde(default)]
    pub new_conversation: bool,
    /// The calls made or left waiting, in order.
    pub calls: Vec<Call>,
    #[serde(default = "default_status")]
    pub status: Status,
    /// Each is in the reply. `a|b` is met by either.
    #[serde(default)]
    pub facts: Vec<String>,
    /// None is in the reply.
    #[serde(default)]
    pub never: Vec<String>,
    /// The end of the path of a file that is cited.
    pub cites: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub name: String,
    /// Arguments that are not named here are not checked.
    #[serde(default)]
    pub arguments: Map<String, Value>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reminder {
    pub text: String,
    pub at: String,
}

fn default_tier() -> String {
    "own".to_owned()
}

fn default_status() -> Status {
    Status::Answered
}

pub fn built_in() -> Result<Vec<Case>> {
    lines::parse(include_str!("../../eval/cases.jsonl"), "the built-in cases")
}

/// Cases about whole tables and documents, which have documents of their own.
pub fn further() -> Result<Vec<Case>> {
    lines::parse(include_str!("../../eval/further/cases.jsonl"), "the further cases")
}

pub fn read(path: &Path) -> Result<Vec<Case>> {
    let cases: Vec<Case> = lines::read(path)?;
    let mut ids = HashSet::new();
    for case in &cases {
        let fault = match () {
            () if !ids.insert(&case.id) => "comes twice; give each case its own id",
            () if case.turns.is_empty() => "has no turns; give it at least one",
            () => continue,
        };
        return Err(Error::invalid(format!("{}: case {:?} {fault}", path.display(), case.id)));
    }
    Ok(cases)
}
