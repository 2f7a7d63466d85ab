//! One unchanging look at a collection, in which every document is at one committed version.

use std::cell::Cell;

use rusqlite::Connection;

use super::indexes::Call;
use super::{Collections, PathFilter};
use crate::context::Context;
use crate::digest;
use crate::document::{Chunk, Content};
use crate::error::{Error, Result};
use crate::index::Probe;
use crate::store::builds::{self, Build};
use crate::store::documents::{self, DocumentRow};
use crate::store::passages::{self, PassageRow};
use crate::store::vectors;
use crate::store::vocabulary::{self, Frequency};
use crate::terms::Counts;

/// Under a constant stream of commits, the last try goes on without what is newer than its view.
const TRIES: usize = 3;

pub struct Candidate {
    pub row: PassageRow,
    pub similarity: Option<f32>,
}

pub struct View<'a> {
    collections: &'a Collections,
    context: &'a Context,
    db: &'a Connection,
    build: Build,
    is_last_try: bool,
    overtaken: &'a Cell<bool>,
}

impl View<'_> {
    pub(super) fn open<T>(
        collections: &Collections,
        context: &Context,
        work: impl Fn(&View) -> Result<T>,
    ) -> Result<Option<T>> {
        let mut tries = 0;
        loop {
            tries += 1;
            collections.follow(context)?;
            let overtaken = Cell::new(false);
            let outcome = collections.store.read(|db| {
                let Some(build) = builds::find(db, &context.collection, true)? else { return Ok(None) };
                work(&View { collections, context, db, build, is_last_try: tries == TRIES, overtaken: &overtaken })
                    .map(Some)
            });
            if !overtaken.get() {
                return outcome;
            }
        }
    }

    pub fn build(&self) -> &Build {
        &self.build
    }

    pub fn waiting_for_vectors(&self) -> Result<usize> {
        match &self.collections.remote {
            Some(remote) if self.build.is_copy => remote.waiting_for_vectors(self.context),
            _ => vectors::count_awaited(self.db, self.build.id),
        }
    }

    pub fn documents(&self, filter: Option<&PathFilter>) -> Result<Vec<DocumentRow>> {
        let mut rows = documents::all(self.db, self.build.id)?;
        if let Some(filter) = filter {
            let filter = filter.among(rows.iter().map(|row| (row.file.path.as_str(), &row.file.origin)));
            rows.retain(|row| filter.matches(&row.file.path, &row.file.origin));
        }
        Ok(rows)
    }

    pub(super) fn find(&self, id_or_path: &str) -> Result<Option<DocumentRow>> {
        if let Some(row) =
            digest::parse(id_or_path).map(|id| documents::by_id(self.db, self.build.id, id)).transpose()?.flatten()
        {
            return Ok(Some(row));
        }
        let wanted = id_or_path.trim_start_matches("./");
        let ending = format!("/{wanted}");
        let (mut exact, mut endings): (Vec<_>, Vec<_>) =
            self.documents(None)?.into_iter().partition(|row| row.file.path == wanted);
        endings.retain(|row| row.file.path.ends_with(&ending));
        match (exact.pop(), endings.as_slice()) {
            (None, [first, second, ..]) => Err(Error::invalid(format!(
                "{wanted:?} could be {} or {}; give more of the path",
                first.file.path, second.file.path
            ))),
            (exact, _) => Ok(exact.or(endings.pop())),
        }
    }

    pub fn document(&self, key: i64) -> Result<DocumentRow> {
        documents::by_key(self.db, key)
    }

    pub fn content(&self, document: &DocumentRow) -> Result<Content> {
        documents::content(self.db, document.key)
    }

    pub fn document_terms(&self, key: i64) -> Result<Counts> {
        documents::terms(self.db, key)
    }

    pub fn chunk(&self, document_key: i64, ordinal: u32) -> Result<Option<Chunk>> {
        passages::chunk(self.db, document_key, ordinal)
    }

    pub fn frequency(&self, term: u32) -> Result<Frequency> {
        vocabulary::frequency(self.db, self.build.id, term)
    }

    /// Asks the index. If that has moved past this view, the view's work is run again on a newer one.
    pub fn candidates(&self, probe: Probe) -> Result<Vec<Candidate>> {
        let start_again = |error: Error| {
            self.overtaken.set(!self.is_last_try);
            error
        };
        let hits = self.collections.call(self.context, &self.build, &Call::Search(probe));
        let hits = hits.map_err(|error| if self.was_replaced() { start_again(error) } else { error })?;
        let mut candidates = Vec::with_capacity(hits.len());
        for hit in hits {
            match passages::by_point(self.db, self.build.id, hit.point)? {
                Some(row) => candidates.push(Candidate { row, similarity: hit.similarity }),
                None if self.is_last_try => {}
                None => return Err(start_again(Error::unavailable("the collection changed during the search"))),
            }
        }
        Ok(candidates)
    }

    fn was_replaced(&self) -> bool {
        self.collections.store.read(|db| builds::get(db, self.build.id)).is_ok_and(|build| build.is_none())
    }
}
