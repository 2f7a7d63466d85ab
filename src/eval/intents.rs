//! Scores routing alone: the first tool that the built-in planner picks for a sentence.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::share;
use crate::agent::Agent;
use crate::context::Context;
use crate::error::{Error, Result};

const NO_TOOL: &str = "none";

#[derive(Deserialize)]
pub struct Utterance {
    text: String,
    /// Null where no tool should be called.
    #[serde(deserialize_with = "Option::deserialize")]
    tool: Option<String>,
    /// The group that it is scored with.
    set: Option<String>,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    pub score: Score,
    pub sets: BTreeMap<String, Score>,
    /// The commonest first.
    pub confusions: Vec<Confusion>,
}

#[derive(Default, Serialize)]
pub struct Score {
    pub cases: usize,
    pub correct: usize,
    pub intent_accuracy: f64,
}

#[derive(Serialize)]
pub struct Confusion {
    pub expected: String,
    pub actual: String,
    pub texts: Vec<String>,
}

impl Score {
    fn count(&mut self, correct: bool) {
        self.cases += 1;
        self.correct += usize::from(correct);
        self.intent_accuracy = share(self.correct, self.cases);
    }
}

pub fn run(agent: &Agent, context: &Context, utterances: &[Utterance], on_each: &dyn Fn()) -> Result<Report> {
    let (mut score, mut sets) = (Score::default(), BTreeMap::<String, Score>::new());
    let mut confused = BTreeMap::<(String, String), Vec<String>>::new();
    for (number, Utterance { text, tool, set }) in (1..).zip(utterances) {
        context.check()?;
        let wanted =
            agent.route(context, text).map_err(|error| Error::new(error.kind, format!("row {number}: {error}")))?;
        let actual = wanted.first().map_or(NO_TOOL, |first| first.call.name());
        let expected = tool.as_deref().unwrap_or(NO_TOOL);
        score.count(actual == expected);
        if let Some(set) = set {
            sets.entry(set.clone()).or_default().count(actual == expected);
        }
        if actual != expected {
            confused.entry((expected.to_owned(), actual.to_owned())).or_default().push(text.clone());
        }
        on_each();
    }
    let mut confusions: Vec<_> =
        confused.into_iter().map(|((expected, actual), texts)| Confusion { expected, actual, texts }).collect();
    confusions.sort_by_key(|confusion| std::cmp::Reverse(confusion.texts.len()));
    Ok(Report { score, sets, confusions })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Confusion { expected, actual, texts } in &self.confusions {
            writeln!(f, "{expected} taken for {actual}: {}", texts.len())?;
            texts.iter().take(3).try_for_each(|text| writeln!(f, "    {text}"))?;
        }
        let gap = if self.confusions.is_empty() { "" } else { "\n" };
        writeln!(f, "{gap}{:<16} {:>5}  {:>15}", "Set", "Cases", "Intent accuracy")?;
        let mut rows = self.sets.iter().map(|(name, score)| (name.as_str(), score)).chain([("all", &self.score)]);
        rows.try_for_each(|(name, score)| writeln!(f, "{name:<16} {:>5}  {:>15.3}", score.cases, score.intent_accuracy))
    }
}
