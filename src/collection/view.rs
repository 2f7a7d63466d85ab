//! A snapshot of a collection, in which every document is at one committed version.
//!
//! All reading goes through a view, and a view holds only what its caller may see.

use std::cell::Cell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::call::Call;
use super::filter_cache::{DocumentFilter, FilterKey};
use super::unindexed::Unindexed;
use super::visibility::Hidden;
use super::{Collections, PathFilter, filter};
use crate::context::Context;
use crate::document::filter::{Criterion, Scope};
use crate::document::{Chunk, Content, Dialect};
use crate::error::{Error, Result};
use crate::index::{Hit, HybridQuery};
use crate::store::builds::{self, Build};
use crate::store::documents::{self, DocumentRow};
use crate::store::passages::{self, PassageRow};
use crate::store::selection::{self, Name};
use crate::store::vocabulary::{self, Frequency};
use crate::store::{Db, vectors};
use crate::system::{digest, real_path};
use crate::text::terms::Counts;

/// How often a search starts again because the index is ahead of its view. The last try ignores the newer points.
const TRIES: usize = 3;

pub struct Candidate {
    pub row: PassageRow,
    pub similarity: Option<f32>,
}

pub struct View<'a> {
    collections: &'a Collections,
    context: &'a Context,
    db: &'a Db,
    pub(super) whole: Build,
    /// The build, with the counts of only what the caller may see.
    build: Build,
    pub(super) hidden: Option<Hidden>,
    is_last_try: bool,
    is_stale: &'a Cell<bool>,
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
            let is_stale = Cell::new(false);
            let outcome = collections.store.read(|db| {
                let Some(whole) = builds::find(db, &context.collection, true)? else { return Ok(None) };
                let hidden = Hidden::from(&collections.partitions, db, &whole, context)?;
                let build = hidden.as_ref().map_or_else(|| whole.clone(), |hidden| hidden.taken_from(&whole));
                let (is_last_try, is_stale) = (tries == TRIES, &is_stale);
                work(&View { collections, context, db, whole, build, hidden, is_last_try, is_stale }).map(Some)
            });
            if !is_stale.get() {
                return outcome;
            }
        }
    }

    pub fn build(&self) -> &Build {
        &self.build
    }

    fn sees(&self, key: i64) -> bool {
        self.hidden.as_ref().is_none_or(|hidden| !hidden.has_key(key))
    }

    /// Refuses the key of a hidden document. This view never gives one out, so it would have come from elsewhere.
    fn checked(&self, key: i64) -> Result<i64> {
        self.sees(key).then_some(key).ok_or_else(|| Error::not_found("there is no such document"))
    }

    pub fn waiting_for_vectors(&self) -> Result<usize> {
        match &self.collections.remote {
            // A writer publishes only its total, which would count what is hidden.
            Some(_) if self.build.is_copy && self.hidden.is_some() => Ok(0),
            Some(remote) if self.build.is_copy => remote.waiting_for_vectors(self.context),
            _ if self.hidden.is_none() => vectors::count_awaited(self.db, self.build.id),
            _ => {
                let all = vectors::awaited_by_document(self.db, self.build.id)?;
                Ok(all.into_iter().filter(|(key, _)| self.sees(*key)).map(|(_, count)| count as usize).sum())
            }
        }
    }

    /// The documents that meet the context's criteria, in order of path.
    pub fn names(&self) -> Result<Vec<Name>> {
        self.names_holding(None)
    }

    /// Like [`Self::names`], but `None` if there are no criteria. A path that matches nothing fails as `NotFound`.
    pub fn selection(&self) -> Result<Option<Vec<Name>>> {
        let criteria = &self.context.criteria;
        let names = (!criteria.is_empty()).then(|| self.names()).transpose()?;
        if names.as_ref().is_some_and(Vec::is_empty) {
            let criteria = criteria.iter().map(Criterion::to_string).collect::<Vec<_>>().join(" and ");
            let message = format!("no document matches {criteria}; `kb list` shows them all");
            if let [Criterion::Path(_)] = self.context.criteria[..] {
                return Err(Error::not_found(message));
            }
            tracing::warn!("{message}");
        }
        Ok(names)
    }

    /// The documents that meet the criteria, in the form that the index takes.
    pub fn document_filter(&self) -> Result<DocumentFilter> {
        let (build, criteria) = (self.build.id, self.context.criteria.clone());
        if criteria.is_empty() {
            return Ok(DocumentFilter::AllBut(Vec::new()));
        }
        let ids = |names: Vec<Name>| names.into_iter().map(|name| name.id).collect();
        self.collections.filter_cache.get_or_compute(
            FilterKey {
                build,
                last_work: builds::last_work(self.db)?,
                criteria,
                hidden: self.hidden.as_ref().map(Hidden::key),
            },
            || {
                let all = || selection::names(self.db, build, &[], &[]).map(ids);
                DocumentFilter::of(ids(self.selection()?.unwrap_or_default()), self.whole.documents, all)
            },
        )
    }

    fn names_holding(&self, fragment: Option<&str>) -> Result<Vec<Name>> {
        let scopes = self.context.criteria.iter().filter_map(|criterion| match criterion {
            Criterion::Path(scope) => Some(scope),
            _ => None,
        });
        let lone_globs = scopes.clone().filter(|scope| scope.path.len() == 1 && scope.documents.is_empty());
        let fragments: Vec<_> = lone_globs.map(|scope| filter::fragment(&scope.path[0])).chain(fragment).collect();
        let mut names = selection::names(self.db, self.build.id, &self.context.criteria, &fragments)?;
        names.retain(|name| self.sees(name.key));
        for scope in scopes {
            let ids = self.ids_in(scope, &names)?;
            names.retain(|name| ids.contains(&name.id));
        }
        Ok(names)
    }

    /// The ids that `scope` lists, and those of the `names` that its paths match.
    fn ids_in(&self, scope: &Scope, names: &[Name]) -> Result<HashSet<i64>> {
        let mut ids: HashSet<_> = scope.documents.iter().filter_map(|id| digest::parse(id)).collect();
        for glob in &scope.path {
            let filter = PathFilter::new(glob)?;
            let origin = |name: &Name| match filter.is_absolute() {
                true => self.document(name.key).map(|row| row.file.origin),
                false => Ok(PathBuf::new()),
            };
            let origins = names.iter().map(origin).collect::<Result<Vec<_>>>()?;
            let filter = filter.among(names.iter().map(|name| name.path.as_str()).zip(&origins));
            let matching = names.iter().zip(&origins).filter(|(name, origin)| filter.matches(&name.path, origin));
            ids.extend(matching.map(|(name, _)| name.id));
        }
        Ok(ids)
    }

    /// The keys of the documents that meet the criteria and may hold a table.
    pub fn with_tables(&self) -> Result<Vec<i64>> {
        let mut keys = selection::with_tables(self.db, self.build.id)?;
        keys.retain(|key| self.sees(*key));
        if !keys.is_empty() && !self.context.criteria.is_empty() {
            let selected: HashSet<_> = self.names()?.into_iter().map(|name| name.key).collect();
            keys.retain(|key| selected.contains(key));
        }
        Ok(keys)
    }

    /// Finds a document by its id, its path, a unique ending of its path, or its file's absolute path. A path may end
    /// in `:LINES`.
    pub fn find(&self, named: &str) -> Result<Option<DocumentRow>> {
        let is_lines = |lines: &str| !lines.is_empty() && lines.chars().all(|c| c.is_ascii_digit() || c == '-');
        let without_lines = named.rsplit_once(':').filter(|(_, lines)| is_lines(lines));
        match (self.find_exactly(named)?, without_lines) {
            (None, Some((path, _))) => self.find_exactly(path),
            (found, _) => Ok(found),
        }
    }

    fn find_exactly(&self, id_or_path: &str) -> Result<Option<DocumentRow>> {
        let by_id = match (digest::parse(id_or_path), Path::new(id_or_path)) {
            (Some(id), _) => documents::by_id(self.db, self.build.id, id)?,
            (_, path) if path.is_absolute() => documents::by_origin(self.db, self.build.id, &real_path::locate(path))?,
            _ => None,
        };
        let by_id = by_id.filter(|row| self.sees(row.key));
        let wanted = by_id.as_ref().map_or(id_or_path.trim_start_matches("./"), |row| &row.file.path);
        let ending = format!("/{wanted}");
        let (mut exact, mut endings): (Vec<_>, Vec<_>) =
            self.names_holding(Some(wanted))?.into_iter().partition(|name| name.path == wanted);
        endings.retain(|name| name.path.ends_with(&ending));
        exact.retain(|name| by_id.as_ref().is_none_or(|row| row.key == name.key));
        match (exact.pop(), endings.as_slice()) {
            (None, [first, second, ..]) => Err(Error::invalid(format!(
                "{wanted:?} could be {} or {}; give more of the path",
                first.path, second.path
            ))),
            (exact, _) => exact.or(endings.pop()).map(|name| self.document(name.key)).transpose(),
        }
    }

    pub fn document(&self, key: i64) -> Result<DocumentRow> {
        documents::by_key(self.db, self.checked(key)?)
    }

    pub fn content(&self, key: i64) -> Result<Content> {
        documents::content(self.db, self.checked(key)?)
    }

    /// Loads a document's text and regions, which is quicker than loading all of its content.
    pub fn without_blocks(&self, key: i64) -> Result<Content> {
        documents::without_blocks(self.db, self.checked(key)?)
    }

    pub fn document_terms(&self, key: i64) -> Result<Counts> {
        documents::terms(self.db, self.checked(key)?)
    }

    pub fn chunk(&self, document_key: i64, ordinal: u32) -> Result<Option<Chunk>> {
        let Some(chunk) = passages::chunk(self.db, self.checked(document_key)?, ordinal)? else { return Ok(None) };
        let dialect = Dialect::of(&self.document(document_key)?.file.path, chunk.location.part.as_deref());
        Ok(Some(Chunk { dialect, ..chunk }))
    }

    pub fn passage_row(&self, document_key: i64, ordinal: u32) -> Result<Option<PassageRow>> {
        passages::at(self.db, self.checked(document_key)?, ordinal)
    }

    pub fn chunks(&self, document_key: i64) -> Result<Vec<Chunk>> {
        passages::chunks(self.db, self.checked(document_key)?)
    }

    pub fn frequency(&self, term: u32) -> Result<Frequency> {
        let whole = vocabulary::frequency(self.db, self.build.id, term)?;
        Ok(self.hidden.as_ref().map_or(whole, |hidden| hidden.frequency(term, whole)))
    }

    /// Searches the index. If the index is ahead of this view, the view's work is run again on a newer view.
    pub fn candidates(&self, query: HybridQuery) -> Result<Vec<Candidate>> {
        let start_again = |error: Error| {
            self.is_stale.set(!self.is_last_try);
            error
        };
        let mut unindexed = Unindexed::of(self.db, &self.build)?;
        if let Some(days) = Criterion::days(&self.context.criteria) {
            unindexed.narrow_to(self.db, &self.build, &days, &query)?;
        }
        let mut hits = Vec::new();
        if !unindexed.documents.is_empty() {
            let mut query = query.clone();
            self.hidden.iter().for_each(|hidden| hidden.narrow(&mut query));
            hits = unindexed.candidates(&query)?;
        }
        let query = HybridQuery { excluded: [unindexed.documents, query.excluded].concat(), ..query };
        let ask = |query| self.collections.call(self.context, &self.whole, &Call::Search(query));
        // A point that this view lacks is dealt with below.
        let is_visible =
            |hit: &Hit| Ok(passages::document_of(self.db, self.build.id, hit.point)?.is_none_or(|key| self.sees(key)));
        let indexed = match &self.hidden {
            Some(hidden) => hidden.search(query, ask, is_visible),
            None => ask(query),
        };
        hits.extend(indexed.map_err(|error| if self.was_replaced() { start_again(error) } else { error })?);
        let mut candidates = Vec::with_capacity(hits.len());
        for hit in hits {
            match passages::by_point(self.db, self.build.id, hit.point)? {
                Some(row) if !self.sees(row.document_key) => {}
                Some(row) => candidates.push(Candidate { row, similarity: hit.similarity }),
                None if self.is_last_try || unindexed.is_partial => {}
                None => return Err(start_again(Error::unavailable("the collection changed during the search"))),
            }
        }
        Ok(candidates)
    }

    fn was_replaced(&self) -> bool {
        self.collections.store.read(|db| builds::get(db, self.build.id)).is_ok_and(|build| build.is_none())
    }
}
