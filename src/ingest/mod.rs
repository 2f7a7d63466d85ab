//! Keeps a collection up to date with files: finds them, reads what changed, cuts it into passages and embeds it.

mod changes;
mod choice;
mod chunk;
mod cutter;
mod dates;
mod embed;
mod embeds;
mod erase;
mod exclusions;
mod ignored;
mod mirrors;
mod names;
mod ocr;
mod original;
mod read;
mod rebuild;
mod remove;
mod restrict;
mod sources;
mod sync;
mod walk;
mod watch;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

pub use self::sources::trial_collection;
use crate::collection::Collections;
use crate::config::Settings;
use crate::document::Problem;
use crate::model::Models;
use crate::store::Store;

#[derive(Debug, Default)]
pub struct Request {
    /// With none, every known source is synced.
    pub paths: Vec<PathBuf>,
    /// Globs to leave out from now on.
    pub exclude: Vec<String>,
    /// Exclusions to lift.
    pub unexclude: Vec<String>,
    /// If there are any, only what is at or below these real paths is looked at.
    pub within: BTreeSet<PathBuf>,
    pub queue: Queue,
}

/// The queue that a sync works for, which limits how much it does. A server runs all the queues at once, so that a
/// small change never waits behind a large one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Queue {
    /// Removals, small files, and a few vectors.
    Small,
    /// The same, with files of any size.
    Large,
    /// Also OCR, and all vectors.
    #[default]
    Full,
}

impl Request {
    pub fn paths(paths: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { paths: paths.into_iter().collect(), ..Self::default() }
    }
}

/// What a sync did. `added`, `updated`, `removed` and `unchanged` count documents.
#[derive(Debug, Clone, Default, Serialize, ToSchema)]
#[schema(as = IngestReport)]
pub struct Report {
    pub added: usize,
    pub updated: usize,
    pub removed: usize,
    pub unchanged: usize,
    /// Passages that were newly embedded.
    pub embedded: usize,
    pub skipped: Vec<Problem>,
    pub failed: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// The next queue, if this one left work undone.
    #[serde(skip)]
    pub left_for: Option<Queue>,
}

impl Report {
    pub fn changed_anything(&self) -> bool {
        self.added + self.updated + self.removed + self.embedded > 0
    }
}

#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
pub struct Progress {
    pub stage: Stage,
    /// How much is done. This counts files while reading, passages while embedding, and pages while recognising.
    pub done: usize,
    pub total: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// Waiting for another ingest of the same collection.
    Waiting,
    Reading,
    Embedding,
    Indexing,
    /// Reading scans and pictures with OCR.
    Recognising,
    /// Fetching a site or a repository.
    Fetching,
}

impl Stage {
    fn begins(self) -> Progress {
        Progress { stage: self, done: 0, total: 0 }
    }
}

type Observer<'a> = &'a (dyn Fn(Progress) + Sync);

/// Changes to one collection may run side by side, in any processes. They take turns only to commit.
#[derive(Clone)]
pub struct Ingester {
    pub settings: Arc<Settings>,
    pub clock: crate::system::clock::Clock,
    pub store: Store,
    pub collections: Collections,
    pub models: Models,
}

fn problem(path: impl std::fmt::Display, reason: impl Into<String>) -> Problem {
    Problem { path: path.to_string(), reason: reason.into() }
}
