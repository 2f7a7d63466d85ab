//! Scores kb on cases whose right results are known, always in a scratch data folder.

pub mod cases;
mod check;
mod fact;
pub mod harness;
pub mod intents;
pub mod lines;
pub mod questions;
pub mod report;
pub mod retrieval;
mod weather;

fn share(part: usize, whole: usize) -> f64 {
    rounded(part as f64 / whole.max(1) as f64)
}

/// To four places, so that JSON shows it plainly.
fn rounded(number: f64) -> f64 {
    (number * 1e4).round() / 1e4
}
