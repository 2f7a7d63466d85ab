//! Caches the documents that pass a filter, because computing them goes through every document's name.

use std::collections::{HashSet, VecDeque};

use parking_lot::Mutex;

use super::visibility::HiddenKey;
use crate::document::filter::Criterion;
use crate::error::Result;

const KEPT: usize = 8;

/// The ids of the included or the excluded documents, whichever list is shorter, since the index looks up each id.
#[derive(Clone)]
pub enum DocumentFilter {
    Only(Vec<i64>),
    AllBut(Vec<i64>),
}

impl DocumentFilter {
    pub fn of(chosen: Vec<i64>, total: usize, all: impl FnOnce() -> Result<Vec<i64>>) -> Result<Self> {
        if chosen.len() * 2 <= total {
            return Ok(Self::Only(chosen));
        }
        let chosen: HashSet<_> = chosen.into_iter().collect();
        Ok(Self::AllBut(all()?.into_iter().filter(|id| !chosen.contains(id)).collect()))
    }
}

#[derive(PartialEq)]
pub struct FilterKey {
    pub build: i64,
    /// Every change to a document queues work.
    pub last_work: i64,
    pub criteria: Vec<Criterion>,
    pub hidden: Option<HiddenKey>,
}

#[derive(Default)]
pub struct FilterCache(Mutex<VecDeque<(FilterKey, DocumentFilter)>>);

impl FilterCache {
    pub fn get_or_compute(
        &self,
        key: FilterKey,
        compute: impl FnOnce() -> Result<DocumentFilter>,
    ) -> Result<DocumentFilter> {
        if let Some((_, filter)) = self.0.lock().iter().find(|(kept, _)| *kept == key) {
            return Ok(filter.clone());
        }
        let (filter, mut kept) = (compute()?, self.0.lock());
        kept.push_front((key, filter.clone()));
        kept.truncate(KEPT);
        Ok(filter)
    }
}
