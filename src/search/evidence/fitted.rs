//! The one function that turns signals into log-odds. `bench/fit.py` writes its weights.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use crate::config::JudgeModel;
use crate::error::{Error, Result};
use crate::model::Judge;
use crate::search::odds::weighed;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// Always 1.
    Bias,
    /// The reranker's logit for a unit under its heading, and for its whole passage.
    UnitLogit,
    PassageLogit,
    /// The embedding's cosine similarity for the same two texts.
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
    BaseJudge,
    LargeJudge,
}

impl Fit {
    pub fn of_judge(judge: &Judge) -> Self {
        if judge.model == JudgeModel::Large { Self::LargeJudge } else { Self::BaseJudge }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// Which unit holds the answer.
    Pick,
    /// Whether the quotes hold it.
    Verdict,
}

static WEIGHTS: OnceLock<BTreeMap<Decision, BTreeMap<Fit, Signals>>> = OnceLock::new();

/// Puts other weights in the place of those that were shipped, before the first question.
pub fn use_weights(json: &[u8]) -> Result<()> {
    WEIGHTS.set(serde_json::from_slice(json)?).map_err(|_| Error::internal("the weights are in use"))
}

pub fn odds(decision: Decision, fit: Fit, signals: &Signals) -> f32 {
    let all = WEIGHTS.get_or_init(|| serde_json::from_str(include_str!("fitted.json")).expect("they were fitted"));
    weighed(all[&decision][&fit].clone(), signals)
}

/// Logs the texts and signals that a decision was made from, which is what `bench/fit.py` fits to.
pub fn record<'a>(decision: Decision, fit: Fit, rows: impl IntoIterator<Item = (&'a str, &'a Signals)>) {
    tracing::debug!(fitting = %serde_json::json!([decision, fit, Vec::from_iter(rows)]), "signals");
}
