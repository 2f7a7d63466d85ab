//! The one function that turns signals into log-odds. `bench/fit.py` writes its weights.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// Always 1.
    Bias,
    /// The reranker's logit for a unit under its heading, and for its whole passage.
    UnitLogit,
    PassageLogit,
    /// The same by cosine.
    UnitMeaning,
    PassageMeaning,
    /// The share of the question's keywords in the unit or its heading, in its own paragraph, and in its passage.
    UnitCoverage,
    BlockCoverage,
    PassageCoverage,
    /// The passage's score in the search.
    Found,
    /// The logarithm of the unit's length.
    Length,
    /// The quoted units' share of the probability of all that were read.
    QuotedShare,
    /// The share of the first quoted passage's units. A near miss draws on several passages alike.
    PassageShare,
    /// The share of the question's keywords that the collection has anywhere. Every model scores a
    /// question in the documents' own words higher, answered or not, so this counts against it.
    KnownCoverage,
    /// The judge's log-odds of answering from the quotes, and of saying that they answer.
    Answerable,
    Agrees,
    /// 1 if the asker speaks of themselves. The judge doubts such questions, as a document says "employees" for "I".
    FirstPerson,
}

pub type Signals = BTreeMap<Signal, f32>;

/// Each set of scorers has weights of its own. They are in order of how much they know.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    Keywords,
    Vectors,
    English,
    Multilingual,
    /// The multilingual reranker on a text in another language than the question, where keywords say nothing.
    Across,
    Judged,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// Which unit holds the answer.
    Pick,
    /// Whether the quotes hold it.
    Verdict,
}

static WEIGHTS: LazyLock<BTreeMap<Decision, BTreeMap<Fit, Signals>>> =
    LazyLock::new(|| serde_json::from_str(include_str!("fitted.json")).expect("the weights that were shipped"));

pub fn odds(decision: Decision, fit: Fit, signals: &Signals) -> f32 {
    WEIGHTS[&decision][&fit].iter().map(|(signal, weight)| weight * signals.get(signal).unwrap_or(&0.0)).sum()
}

pub fn probability(odds: f32) -> f32 {
    1.0 / (1.0 + (-odds).exp())
}

/// Logs what a decision was made from, which is what `bench/fit.py` fits to.
pub fn record(decision: Decision, fit: Fit, text: &str, signals: &Signals) {
    tracing::debug!(fitting = %serde_json::json!([decision, fit, text, signals]), "signals");
}
