//! The documents that a filter lets a search reach. Working that out goes through every name, so the last few are kept.

use std::collections::{HashSet, VecDeque};

use parking_lot::Mutex;

use crate::error::Result;
use crate::filter::Criterion;

const KEPT: usize = 8;

/// By their ids, and by whichever list is the shorter, since the index looks up each.
#[derive(Clone)]
pub enum Reach {
    Only(Vec<i64>),
    AllBut(Vec<i64>),
}

impl Reach {
    pub fn of(chosen: Vec<i64>, total: usize, all: impl FnOnce() -> Result<Vec<i64>>) -> Result<Self> {
        if chosen.len() * 2 <= total {
            return Ok(Self::Only(chosen));
        }
        let chosen: HashSet<_> = chosen.into_iter().collect();
        Ok(Self::AllBut(all()?.into_iter().filter(|id| !chosen.contains(id)).collect()))
    }
}

#[derive(PartialEq)]
pub struct Occasion {
    pub build: i64,
    /// Every change to a document queues work.
    pub last_work: i64,
    pub criteria: Vec<Criterion>,
}

#[derive(Default)]
pub struct Reaches(Mutex<VecDeque<(Occasion, Reach)>>);

impl Reaches {
    pub fn recall(&self, occasion: Occasion, work_out: impl FnOnce() -> Result<Reach>) -> Result<Reach> {
        if let Some((_, reach)) = self.0.lock().iter().find(|(kept, _)| *kept == occasion) {
            return Ok(reach.clone());
        }
        let (reach, mut kept) = (work_out()?, self.0.lock());
        kept.push_front((occasion, reach.clone()));
        kept.truncate(KEPT);
        Ok(reach)
    }
}
