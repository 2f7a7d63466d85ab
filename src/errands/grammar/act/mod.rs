//! What a message does, whatever it is about: it asks about something, asks for it, forbids it, or only tells.
//!
//! This is a logistic regression over the words around the verb. It uses no model, so that whether a write runs
//! never depends on which one is loaded. `fit.rs` makes `weights.bin` from the examples beside it.

mod features;
#[cfg(test)]
mod fit;

use crate::intent::linear::{self, Linear};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Act {
    Question,
    Request,
    Prohibition,
    Statement,
}

const ALL: [Act; 4] = [Act::Question, Act::Request, Act::Prohibition, Act::Statement];
const WEIGHTS: Linear<4> = Linear::new(include_bytes!("weights.bin"));

/// A request this likely is carried out.
const PLAIN: f32 = 0.9;
/// A request this likely is worth asking about, unless the words rather ask about it or forbid it.
const POSSIBLE: f32 = 0.2;

/// How likely each act is.
#[derive(Debug, Clone, Copy)]
pub struct Acts {
    chances: [f32; 4],
    /// Whether the words before the verb follow each other as in some example of a request. Weights add up, so a
    /// familiar command can outweigh one strange word before it, and that word may be "hate".
    opens_as_request: bool,
}

impl Acts {
    pub fn of(text: &str) -> Self {
        let view = features::of(text, |key| WEIGHTS.has(key));
        let opens_as_request = view.steps.iter().all(|step| WEIGHTS.has(*step));
        Self { chances: linear::softmax(WEIGHTS.logits(&view.features)), opens_as_request }
    }

    pub fn best(self) -> Act {
        ALL.into_iter()
            .max_by(|a, b| self.chances[*a as usize].total_cmp(&self.chances[*b as usize]))
            .unwrap_or(Act::Statement)
    }

    pub fn is_plain_request(self) -> bool {
        self.chances[Act::Request as usize] >= PLAIN && self.opens_as_request
    }

    pub fn may_be_request(self) -> bool {
        self.chances[Act::Request as usize] >= POSSIBLE && matches!(self.best(), Act::Request | Act::Statement)
    }
}
