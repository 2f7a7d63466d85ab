//! The weights that choose a cell's quote and give the chance that its value is right. `bench/fit_grid.py` writes them.
//!
//! A cell has weights of its own because it is asked of one known document, and nothing there competes with the answer
//! but that document's other sentences. No signal depends on another document.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::search::odds::{probability, weighed};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Signal {
    /// Always 1.
    Bias,
    /// The reranker's logit for a candidate, and for its whole passage.
    Logit,
    PassageLogit,
    /// Its cosine with the question.
    Meaning,
    /// Its share of the question's words.
    Coverage,
    /// 0 if the question wants an amount, a date or a choice that the candidate does not have, and otherwise 1.
    Typed,
    /// 1 in the document's first passage, which is where its title, date and parties stand.
    Opening,
    /// Its share of the probability of all the candidates.
    Share,
    /// The judge's log-odds that the candidate answers, when it reads that alone.
    Agrees,
    /// 1 if the judge found a few words in it that answer.
    Marked,
    /// The judge's log-odds for its yes or its no, against the opposite and "it does not say".
    Decided,
}

pub type Signals = BTreeMap<Signal, f32>;

/// Which models gave the signals.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    Keywords,
    English,
    Multilingual,
    Judge,
    /// The judge, asked for a yes or a no.
    YesNo,
}

#[derive(Deserialize)]
struct Weights {
    pick: BTreeMap<Fit, Signals>,
    verdict: BTreeMap<Fit, Signals>,
}

static WEIGHTS: LazyLock<Weights> =
    LazyLock::new(|| serde_json::from_str(include_str!("fitted.json")).expect("they were fitted"));

/// The log-odds that a candidate holds the answer, which compare only with those of the cell's other candidates.
pub fn pick(fit: Fit, signals: &Signals) -> f32 {
    weighed(WEIGHTS.pick[&fit].clone(), signals)
}

/// The chance that the cell's value is right. With no model, the share of the question's words has to stand for it.
pub fn verdict(fit: Fit, signals: &Signals) -> f32 {
    match fit {
        Fit::Keywords => signals[&Signal::Coverage],
        _ => probability(weighed(WEIGHTS.verdict[&fit].clone(), signals)),
    }
}
