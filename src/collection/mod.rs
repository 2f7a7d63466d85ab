//! Keeps stored documents and the index in step. Nothing else touches the index.

mod feed;
mod filter;
mod holder;
mod indexes;
mod seal;
mod socket;
mod view;
mod writer;

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

pub use self::filter::PathFilter;
use self::indexes::{Call, Indexes};
pub use self::view::{Candidate, View};
pub use self::writer::{Change, Writer};
use crate::config::check_collection_name;
use crate::context::Context;
use crate::document::{Content, DocumentInfo, Problem};
use crate::error::{Error, ErrorKind, Result};
use crate::store::builds::{self, Build, ModelRecord};
use crate::store::{Store, sources};

#[derive(Debug, Clone, Serialize, ToSchema)]
pub struct Status {
    pub collection: String,
    pub documents: usize,
    pub passages: usize,
    /// Passages that only keywords can find so far.
    pub waiting_for_vectors: usize,
    pub model: Option<String>,
    /// `embedded` or `server`.
    pub index: String,
}

pub struct Document {
    pub info: DocumentInfo,
    pub content: Content,
    /// The file's absolute path, which is not for callers on other machines to see.
    pub origin: std::path::PathBuf,
}

#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct Problems {
    pub skipped: Vec<Problem>,
    pub failed: Vec<Problem>,
}

/// Every collection in one data folder. Methods act on the context's, and an unknown one is empty.
#[derive(Clone)]
pub struct Collections {
    store: Store,
    indexes: Arc<Indexes>,
}

impl Collections {
    pub fn new(store: Store, data_dir: &Path) -> Self {
        Self { indexes: Arc::new(Indexes::new(store.clone(), data_dir)), store }
    }

    /// The collections that the caller reaches.
    pub fn names(&self, context: &Context) -> Result<Vec<String>> {
        let mut names: Vec<_> = self.store.read(builds::all)?.into_iter().map(|build| build.collection).collect();
        names.dedup();
        names.retain(|name| context.reaches(name));
        Ok(names)
    }

    /// Runs `work` on one unchanging view of the collection, or gives `None` if it was never written.
    pub fn view<T>(&self, context: &Context, work: impl Fn(&View) -> Result<T>) -> Result<Option<T>> {
        check_reach(context)?;
        View::open(self, context, work)
    }

    pub fn status(&self, context: &Context) -> Result<Status> {
        let held = self.view(context, |view| Ok((view.build().clone(), view.waiting_for_vectors()?)))?;
        let count = |of: fn(&Build) -> usize| held.as_ref().map_or(0, |(build, _)| of(build));
        Ok(Status {
            collection: context.collection.clone(),
            documents: count(|build| build.documents),
            passages: count(|build| build.passages),
            waiting_for_vectors: held.as_ref().map_or(0, |(_, waiting)| *waiting),
            model: held.and_then(|(build, _)| build.model).map(|model| model.name),
            index: "embedded".to_owned(),
        })
    }

    pub fn model(&self, context: &Context) -> Result<Option<ModelRecord>> {
        Ok(self.view(context, |view| Ok(view.build().model.clone()))?.flatten())
    }

    /// In order of path. `path` is a glob, a file or a folder.
    pub fn documents(&self, context: &Context, path: Option<&str>) -> Result<Vec<DocumentInfo>> {
        let filter = path.map(PathFilter::new).transpose()?;
        let rows = self.view(context, |view| view.documents(filter.as_ref()))?;
        Ok(rows.iter().flatten().map(|row| row.info()).collect())
    }

    /// Finds a document by its id, its path, or an ending that only its path has.
    pub fn document(&self, context: &Context, id_or_path: &str) -> Result<Document> {
        let found = self.view(context, |view| {
            let Some(row) = view.find(id_or_path)? else { return Ok(None) };
            Ok(Some(Document { info: row.info(), content: view.content(&row)?, origin: row.file.origin }))
        })?;
        found
            .flatten()
            .ok_or_else(|| Error::not_found(format!("no document is called {id_or_path:?}; `kb list` shows them all")))
    }

    pub fn problems(&self, context: &Context) -> Result<Problems> {
        check_reach(context)?;
        let mut problems = Problems::default();
        for file in self.store.read(|db| sources::unread(db, &context.collection))? {
            if file.failed { &mut problems.failed } else { &mut problems.skipped }.push(file.problem);
        }
        Ok(problems)
    }

    /// Opens the index, repairing it if need be, and applies the work that waits.
    pub fn check_index(&self, context: &Context) -> Result<()> {
        match self.view(context, |view| Ok(view.build().clone()))? {
            Some(build) => self.indexes.call(context, &build, &Call::CatchUp).map(drop),
            None => Ok(()),
        }
    }

    pub fn check_writable(&self, context: &Context) -> Result<()> {
        check_reach(context)
    }

    /// Waits for the collection's one turn to write, calling `on_wait` meanwhile.
    pub fn writer<'a>(&'a self, context: &'a Context, on_wait: impl Fn()) -> Result<Writer<'a>> {
        self.check_writable(context)?;
        Writer::open(self, context, on_wait)
    }
}

fn check_reach(context: &Context) -> Result<()> {
    check_collection_name(&context.collection)?;
    if context.reaches(&context.collection) {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Forbidden, format!("this token does not reach the collection {:?}", context.collection)))
}
