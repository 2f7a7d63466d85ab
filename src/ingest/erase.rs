//! Does the steps that an erasure has queued: the quick ones at once, and the others in the background.

use std::fs::File;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Ingester;
use crate::collection::WriteLock;
use crate::context::Context;
use crate::error::Result;
use crate::mirror::Mirror;
use crate::store::erasure::{self, Queued, Step};
use crate::system::{disk, lock, real_path};

/// The pause lets a series of removals finish, so that the slow steps run once for all of them.
const MIN_PAUSE: Duration = Duration::from_secs(1);
/// Under a stream of erasures, the background rests this many times as long as it has worked.
const REST_PER_WORK: u32 = 4;

impl Ingester {
    /// Where a collection's uploads are. The last component begins the path of every document there.
    pub fn uploads_folder(&self, collection: &str) -> PathBuf {
        real_path::locate(&self.settings.data_dir.join("uploads").join(collection).join("uploads"))
    }

    /// Runs the quick steps. A caller with a deadline leaves even a small index to the background.
    pub fn erase_quickly(&self, context: &Context) -> Result<()> {
        self.erase_copies_and_caches(context)?;
        if !self.store.read(|db| erasure::queued(db, Step::Database))?.is_empty() {
            self.store.vacuum_if_quick()?;
        }
        if context.deadline.is_none() { self.erase_from_indexes(context, true) } else { Ok(()) }
    }

    /// Runs the steps until none is queued, unless another process is already doing so.
    pub fn finish_erasing(&self, context: &Context) -> Result<()> {
        let mut pause = MIN_PAUSE;
        while let Some(_lock) = self.take_erasure_lock()? {
            context.sleep(pause)?;
            let started = Instant::now();
            if self.store.is_erasing()? {
                self.erase_copies_and_caches(context)?;
                self.store.vacuum_in_background(context)?;
                self.erase_from_indexes(context, false)?;
            }
            pause = MIN_PAUSE.max(started.elapsed() * REST_PER_WORK);
        }
        Ok(())
    }

    /// Returns `None` if no step is queued, or if another process is running them.
    pub fn take_erasure_lock(&self) -> Result<Option<File>> {
        if self.store.is_erasing()? { lock::try_take(&self.settings.data_dir.join("erasure.lock")) } else { Ok(None) }
    }

    /// Deletes the uploads, mirrors and mirrored files that were removed.
    pub fn erase_copies(&self, context: &Context) -> Result<()> {
        self.for_each(context, Step::Copy, |context, queued| {
            let _lock = self.collections.take(context, WriteLock::Commit)?;
            let origins = self.store.read(|db| erasure::copies(db, queued))?;
            let origins: Vec<_> = origins.iter().map(PathBuf::as_path).collect();
            let uploads = self.uploads_folder(&context.collection);
            origins.iter().filter(|it| it.parent() == Some(&uploads)).try_for_each(|it| disk::remove_if_present(it))?;
            let is_final = Mirror::erase_all(&self.settings, context, &origins)?;
            if is_final { self.store.write(|db| erasure::finish(db, queued)) } else { Ok(()) }
        })
    }

    fn erase_copies_and_caches(&self, context: &Context) -> Result<()> {
        self.erase_copies(context)?;
        self.for_each(context, Step::Caches, |context, queued| self.collections.erase_caches(context, queued))
    }

    fn erase_from_indexes(&self, context: &Context, only_if_quick: bool) -> Result<()> {
        // An index waits for its caches to be swept, because that step may discard a build that is being filled beside
        // the live one.
        let unswept = self.store.read(|db| erasure::queued(db, Step::Caches))?;
        self.for_each(context, Step::Index, |context, queued| {
            if unswept.iter().any(|it| it.collection == queued.collection) {
                return Ok(());
            }
            self.collections.erase_from_index(context, queued, only_if_quick)
        })
    }

    fn for_each(&self, context: &Context, step: Step, work: impl Fn(&Context, &Queued) -> Result<()>) -> Result<()> {
        let all = self.store.read(|db| erasure::queued(db, step))?;
        all.iter().try_for_each(|it| work(&context.in_collection(&it.collection), it))
    }
}
