//! The arithmetic of logistic models, which weigh signals into log-odds.

use std::collections::BTreeMap;

/// A signal that is absent counts as 0.
pub fn weighed<S: Ord>(weights: impl IntoIterator<Item = (S, f32)>, signals: &BTreeMap<S, f32>) -> f32 {
    weights.into_iter().map(|(signal, weight)| weight * signals.get(&signal).unwrap_or(&0.0)).sum()
}

pub fn probability(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub fn log_odds(probability: f32) -> f32 {
    (probability / (1.0 - probability)).ln()
}
