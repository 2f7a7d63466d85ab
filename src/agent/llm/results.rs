//! What the calls of a run have brought so far.

use crate::agent::{Executed, Run, Status};
use crate::document::Passage;
use crate::search::Evidence;
use crate::toolkit::{Failure, ToolError};
use crate::tools::{Call, Output};

pub struct Results<'a> {
    /// Passage `[n]` of the prompt is at index n-1. This run's come first, then those that the
    /// previous reply cited, so that a follow-up can still refer to them.
    pub passages: Vec<Passage>,
    /// How many of `passages` this run retrieved.
    pub fresh: usize,
    previous: &'a [Passage],
    pub succeeded: Vec<(&'a Call, &'a Output)>,
    /// The failed calls that no later round has replaced.
    pub failed: Vec<(&'a Call, &'a ToolError)>,
}

impl<'a> Results<'a> {
    pub fn of(run: &'a Run) -> Self {
        let previous = run.memory.turns.last().filter(|turn| turn.answer.status == Status::Answered);
        let previous = previous.map_or(&[][..], |turn| &turn.answer.citations[..]);
        let mut results = Self { passages: Vec::new(), fresh: 0, previous, succeeded: Vec::new(), failed: Vec::new() };
        for round in &run.rounds {
            let makes_good = |later: &Executed, call: &Call, error: &ToolError| {
                later.call.name() == call.name() || (later.outcome.is_ok() && is_repairable(error))
            };
            results.failed.retain(|(call, error)| !round.calls.iter().any(|later| makes_good(later, call, error)));
            for Executed { call, outcome } in &round.calls {
                match outcome {
                    Ok(output) => results.succeeded.push((call, output)),
                    Err(error) => results.failed.push((call, error)),
                }
            }
        }
        let fresh: Vec<Passage> = results.succeeded.iter().flat_map(|(_, output)| output.passages()).collect();
        results.number(fresh);
        results.fresh = results.passages.len();
        results.number(previous.to_vec());
        results
    }

    fn number(&mut self, passages: impl IntoIterator<Item = Passage>) {
        for passage in passages {
            if self.number_of(&passage).is_none() {
                self.passages.push(passage);
            }
        }
    }

    pub fn number_of(&self, passage: &Passage) -> Option<usize> {
        self.passages
            .iter()
            .position(|known| known.id == passage.id && known.text == passage.text)
            .map(|index| index + 1)
    }

    pub fn was_cited_before(&self, passage: &Passage) -> bool {
        self.previous.iter().any(|it| it.id == passage.id)
    }

    pub fn searches(&self) -> impl DoubleEndedIterator<Item = &'a Evidence> {
        self.succeeded.iter().filter_map(|(_, output)| output.evidence())
    }

    /// The results that are facts in themselves, and no mere passages.
    pub fn facts(&self) -> impl Iterator<Item = (&'a Call, &'a Output)> {
        self.succeeded.iter().copied().filter(|(_, output)| {
            output.coverage().is_some() || (output.evidence().is_none() && output.passages().is_empty())
        })
    }

    /// Whether a call failed in a way that no further call can mend.
    pub fn is_dead_end(&self) -> bool {
        self.failed.iter().any(|(_, error)| !error.retryable && !is_repairable(error))
    }
}

/// Whether other arguments, or another tool, may do better.
fn is_repairable(error: &ToolError) -> bool {
    matches!(error.kind, Failure::Invalid | Failure::NotFound)
}
