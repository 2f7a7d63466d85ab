//! All that the user's words are understood against.

use crate::agent::Memory;
use crate::context::Context;
use crate::document::Passage;
use crate::search::Searcher;
use crate::search::library::Library;
use crate::tools::Snapshot;

pub struct Understanding<'a> {
    pub(super) context: &'a Context,
    pub(super) searcher: Option<&'a Searcher>,
    pub(super) library: &'a Library,
    pub(super) memory: &'a Memory,
    pub(super) snapshot: &'a Snapshot,
}

impl<'a> Understanding<'a> {
    pub fn new(
        context: &'a Context,
        searcher: &'a Searcher,
        library: &'a Library,
        memory: &'a Memory,
        snapshot: &'a Snapshot,
    ) -> Self {
        Self { context, searcher: Some(searcher), library, memory, snapshot }
    }

    pub(super) fn last_cited(&self) -> Option<&'a Passage> {
        self.memory.turns.iter().rev().find_map(|turn| turn.answer.citations.first())
    }

    /// A quicker one, which consults no model and searches for no passage.
    pub fn without_documents(self) -> Self {
        Self { searcher: None, ..self }
    }
}
