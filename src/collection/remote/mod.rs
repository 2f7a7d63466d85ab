//! A collection whose index is on a Qdrant server. One machine writes it. Every other keeps a
//! copy of its documents, without vectors, and so ranks and quotes exactly as the writer does.

mod claim;
mod follow;
mod format;
mod publish;

use std::fs::File;
use std::path::PathBuf;

use self::format::{MANIFEST, Manifest};
use super::call::Call;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::index::{Hit, Index, Server};
use crate::store::Store;
use crate::store::builds::{self, Build};
use crate::system::lock;

pub struct Remote {
    pub server: Server,
    pub store: Store,
    pub locks: PathBuf,
    pub data_dir: PathBuf,
}

impl Remote {
    pub fn call(&self, context: &Context, build: &Build, call: &Call) -> Result<Vec<Hit>> {
        let index = match (&build.published, call) {
            (Some(index), _) if build.is_copy => index.clone(),
            (Some(index), Call::Search(_)) if self.is_searchable(context, build)? => index.clone(),
            _ => self.publish(context, build.id, matches!(call, Call::Settle))?,
        };
        let Call::Search(query) = call else { return Ok(Vec::new()) };
        self.server.points(&index).candidates(context, query).map_err(|error| match error.kind {
            ErrorKind::NotFound => Error::unavailable("the index on the server was replaced; try again"),
            _ => error,
        })
    }

    /// The collections that any machine has published.
    pub fn names(&self, context: &Context) -> Result<Vec<String>> {
        let own = |(alias, index): (String, String)| {
            let name = alias.strip_prefix(format::PREFIX)?;
            index.starts_with(&format::owned(name, "")).then(|| name.to_owned())
        };
        Ok(self.server.aliases(context)?.into_iter().filter_map(own).collect())
    }

    pub fn waiting_for_vectors(&self, context: &Context) -> Result<usize> {
        Ok(self.live_manifest(context)?.map_or(0, |manifest| manifest.waiting_for_vectors))
    }

    /// Whether a search can use the index as it is. If not, the search first publishes the queued documents.
    fn is_searchable(&self, context: &Context, build: &Build) -> Result<bool> {
        let Some(manifest) = self.live_manifest(context)? else { return Ok(false) };
        let is_behind = self.store.read(|db| builds::has_changed_documents(db, build.id))?;
        Ok(self.continues(&manifest, build)? && !(is_behind && self.is_idle(context)?))
    }

    /// Whether the queued work is all that the server lacks. That is false after work with the embedded index, or if
    /// either side was restored from a backup.
    fn continues(&self, manifest: &Manifest, build: &Build) -> Result<bool> {
        let (last_work, identity) = self.store.read(|db| Ok((builds::last_work(db)?, builds::identity(db)?)))?;
        Ok(manifest.writer == identity
            && build.published.as_ref() == Some(&manifest.index)
            && (build.applied..=last_work).contains(&manifest.revision))
    }

    fn live_manifest(&self, context: &Context) -> Result<Option<Manifest>> {
        self.manifest(context, &format::alias(&context.collection))
    }

    fn manifest(&self, context: &Context, index: &str) -> Result<Option<Manifest>> {
        self.server.points(index).notes(context, &[MANIFEST])?.get(&MANIFEST).map(|it| Manifest::parse(it)).transpose()
    }

    fn live(&self, context: &Context) -> Result<Option<Build>> {
        self.store.read(|db| builds::find(db, &context.collection, true))
    }

    /// Takes the lock that lets one process on this machine at a time publish or copy a collection.
    fn take_lock(&self, context: &Context) -> Result<File> {
        lock::take(context, &self.lock_path(context), || ())
    }

    fn is_idle(&self, context: &Context) -> Result<bool> {
        Ok(lock::try_take(&self.lock_path(context))?.is_some())
    }

    fn lock_path(&self, context: &Context) -> PathBuf {
        self.locks.join(format!("{}~server.writer", context.collection))
    }
}
