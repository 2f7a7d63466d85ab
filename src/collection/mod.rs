//! Keeps the stored documents and the index consistent. Nothing else touches the index.

mod batches;
mod call;
mod checkpoint;
mod erasure;
mod filter;
mod filter_cache;
mod indexes;
mod remote;
mod restrictions;
mod shard_host;
mod unindexed;
mod view;
mod visibility;
mod writer;

use std::sync::Arc;

use serde::Serialize;
use utoipa::ToSchema;

use self::call::Call;
pub use self::filter::PathFilter;
pub use self::filter_cache::DocumentFilter;
use self::filter_cache::FilterCache;
use self::indexes::Indexes;
use self::remote::Remote;
pub use self::restrictions::RestrictionInfo;
pub use self::view::{Candidate, View};
use self::visibility::Partitions;
pub use self::writer::{Change, WriteLock, Writer};
use crate::config::Settings;
use crate::context::Context;
use crate::document::filter::{Criterion, Filter};
use crate::document::{Content, DocumentInfo, Problem};
use crate::error::{Error, ErrorKind, Result};
use crate::index::{Hit, Server};
use crate::store::builds::{self, Build, ModelRecord};
use crate::store::restrictions::Restrictions;
use crate::store::{Store, sources};

#[derive(Debug, Clone, Serialize, ToSchema)]
#[schema(as = CollectionStatus)]
pub struct Status {
    pub collection: String,
    pub documents: usize,
    pub passages: usize,
    /// The number of passages that are not embedded yet. Only keywords can find them so far.
    pub waiting_for_vectors: usize,
    pub model: Option<String>,
    /// Where the index is: `embedded` or `server`.
    pub index: String,
}

pub struct Document {
    pub info: DocumentInfo,
    pub content: Content,
    /// The file's absolute path, which is not for callers on other machines to see.
    pub origin: std::path::PathBuf,
    /// The hash of the file's bytes.
    pub hash: crate::system::digest::Hash,
}

#[derive(Debug, Clone, Default, Serialize, ToSchema)]
pub struct Problems {
    pub skipped: Vec<Problem>,
    pub failed: Vec<Problem>,
}

/// All the collections in one data folder. Methods act on the context's collection, and treat an unknown one as empty.
#[derive(Clone)]
pub struct Collections {
    store: Store,
    indexes: Arc<Indexes>,
    filter_cache: Arc<FilterCache>,
    partitions: Arc<Partitions>,
    /// The Qdrant server, which replaces the embedded indexes if it is set.
    remote: Option<Arc<Remote>>,
}

impl Collections {
    pub fn new(store: Store, settings: &Settings) -> Result<Self> {
        let indexes = Arc::new(Indexes::new(store.clone(), &settings.data_dir));
        let remote = |server| {
            Arc::new(Remote {
                server,
                store: store.clone(),
                locks: indexes.locks(),
                data_dir: settings.data_dir.clone(),
            })
        };
        Ok(Self {
            remote: Server::named_in(&settings.qdrant)?.map(remote),
            indexes,
            filter_cache: Arc::default(),
            partitions: Arc::default(),
            store,
        })
    }

    /// Call this last, just before the process exits.
    pub fn leave(&self) {
        // Windows keeps its cache anyway, and frees an ended process's locks in its own time.
        if cfg!(unix) {
            self.indexes.leave_open();
        }
    }

    /// The collections that the caller may use.
    pub fn names(&self, context: &Context) -> Result<Vec<String>> {
        let mut names: Vec<_> = self.store.read(builds::all)?.into_iter().map(|build| build.collection).collect();
        if let Some(remote) = &self.remote {
            names.extend(remote.names(context)?);
        }
        names.sort();
        names.dedup();
        names.retain(|name| context.may_use(name));
        Ok(names)
    }

    /// Runs `work` on a snapshot of the collection, or returns `None` if it was never written. If the context has
    /// several collections, the result is from the first in which `work` does not fail with `NotFound`.
    pub fn view<T>(&self, context: &Context, work: impl Fn(&View) -> Result<T>) -> Result<Option<T>> {
        let mut outcome = Ok(None);
        for name in context.asked_of() {
            context.check_collection(name)?;
            match View::open(self, &context.in_collection(name), &work) {
                Ok(None) => {}
                Err(error) if error.kind == ErrorKind::NotFound => outcome = Err(error),
                found => return found,
            }
        }
        outcome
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
            index: if self.remote.is_some() { "server" } else { "embedded" }.to_owned(),
        })
    }

    pub fn model(&self, context: &Context) -> Result<Option<ModelRecord>> {
        Ok(self.view(context, |view| Ok(view.build().model.clone()))?.flatten())
    }

    /// The model of an index that is being built beside the live one, or whose building was cut short.
    pub fn coming_model(&self, context: &Context) -> Result<Option<ModelRecord>> {
        Ok(self.store.read(|db| builds::find(db, &context.collection, false))?.and_then(|build| build.model))
    }

    /// The documents that match `path`, which is a glob, a file or a folder, sorted by path.
    pub fn documents(&self, context: &Context, path: Option<&str>) -> Result<Vec<DocumentInfo>> {
        path.map(PathFilter::new).transpose()?;
        let infos = |view: &View| view.names()?.iter().map(|name| Ok(view.document(name.key)?.info())).collect();
        let lists = context.narrowed(&Filter::at(path.map(str::to_owned)))?.in_each(|own| self.view(own, infos))?;
        Ok(lists.into_iter().flatten().collect::<Vec<Vec<_>>>().concat())
    }

    /// Finds a document by its id, its path, or an ending that only its path has. Its blocks are left out.
    pub fn document(&self, context: &Context, id_or_path: &str) -> Result<Document> {
        self.load(context, id_or_path, |view, key| view.without_blocks(key))
    }

    pub fn document_with_blocks(&self, context: &Context, id_or_path: &str) -> Result<Document> {
        self.load(context, id_or_path, |view, key| view.content(key))
    }

    fn load(
        &self,
        context: &Context,
        id_or_path: &str,
        content: fn(&View, i64) -> Result<Content>,
    ) -> Result<Document> {
        let missing = || Criterion::no_document(&context.criteria, id_or_path);
        let found = self.view(context, |view| {
            let row = view.find(id_or_path)?.ok_or_else(missing)?;
            Ok(Document {
                info: row.info(),
                content: content(view, row.key)?,
                hash: row.file.hash,
                origin: row.file.origin,
            })
        })?;
        found.ok_or_else(missing)
    }

    pub fn problems(&self, context: &Context, path: Option<&str>) -> Result<Problems> {
        check_access(context)?;
        let filter = path.map(PathFilter::new).transpose()?;
        let mut problems = Problems::default();
        let name = &context.collection;
        let (unread, restrictions) =
            self.store.read(|db| Ok((sources::unread(db, name)?, Restrictions::of(db, name)?)))?;
        for file in unread.into_iter().filter(|file| restrictions.admit(context, &file.problem.path, &file.origin)) {
            if filter.as_ref().is_none_or(|filter| filter.matches(&file.problem.path, &file.origin)) {
                if file.failed { &mut problems.failed } else { &mut problems.skipped }.push(file.problem);
            }
        }
        Ok(problems)
    }

    /// Opens the index, repairs it if necessary, and starts it on the queued work.
    pub fn check_index(&self, context: &Context) -> Result<()> {
        match self.view(context, |view| Ok(view.whole.clone()))? {
            Some(build) => self.call(context, &build, &Call::CatchUp { then_settle: false }).map(drop),
            None => Ok(()),
        }
    }

    pub fn check_writable(&self, context: &Context) -> Result<()> {
        check_access(context)?;
        match &self.remote {
            Some(remote) => remote.check_writable(context),
            None => self.store.read(|db| builds::find(db, &context.collection, true))?.iter().try_for_each(refuse_copy),
        }
    }

    pub fn writer<'a>(&'a self, context: &'a Context) -> Result<Writer<'a>> {
        self.check_writable(context)?;
        let writer = Writer::enter(self, context)?;
        self.remote.iter().try_for_each(|remote| remote.prepare_to_write(context)).map(|()| writer)
    }

    /// Waits for one of the writers' locks, without becoming a writer.
    pub fn take(&self, context: &Context, lock: WriteLock) -> Result<std::fs::File> {
        crate::system::lock::take(context, &lock.path(self, context), || ())
    }

    /// Makes this data folder the writer of the server's collection.
    pub fn take_over(&self, context: &Context) -> Result<()> {
        check_access(context)?;
        let no_server = || Error::invalid("there is nothing to take over without a Qdrant server; set qdrant.url");
        let remote = self.remote.as_ref().ok_or_else(no_server)?;
        let _lock = self.take(context, WriteLock::Commit)?;
        remote.take_over(context)
    }

    fn call(&self, context: &Context, build: &Build, call: &Call) -> Result<Vec<Hit>> {
        match &self.remote {
            Some(remote) => remote.call(context, build, call),
            None => refuse_copy(build).and_then(|()| self.indexes.call(context, build, call)),
        }
    }

    fn follow(&self, context: &Context) -> Result<()> {
        self.remote.iter().try_for_each(|remote| remote.follow(context))
    }
}

fn refuse_copy(build: &Build) -> Result<()> {
    if !build.is_copy {
        return Ok(());
    }
    let name = &build.collection;
    Err(Error::conflict(format!("the collection {name:?} here is a copy of one on a Qdrant server; set qdrant.url")))
}

fn check_access(context: &Context) -> Result<()> {
    context.check_collection(&context.collection)
}
