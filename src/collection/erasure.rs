//! Erases what a collection has made from removed documents: cached vectors, OCR results, and points in the index.

use super::call::Call;
use super::{Collections, Writer};
use crate::context::Context;
use crate::error::Result;
use crate::store::builds;
use crate::store::erasure::{self, Queued};

const QUICKLY_INDEXED_PASSAGES: usize = 500;

impl Collections {
    /// The step stays queued while any writer is running, because that writer may still be using a removed document.
    pub fn erase_caches(&self, context: &Context, queued: &Queued) -> Result<()> {
        let writer = Writer::enter(self, context)?;
        if !writer.is_alone() {
            return Ok(());
        }
        writer.discard_unfinished_work()?;
        writer.sweep_caches()?;
        self.indexes.discard_obsolete()?;
        self.store.write(|db| erasure::queue_rewrite(db).and_then(|()| erasure::finish(db, queued)))
    }

    /// Qdrant only marks a point as deleted, so the index is rebuilt. With `only_if_quick`, a large index stays queued.
    pub fn erase_from_index(&self, context: &Context, queued: &Queued, only_if_quick: bool) -> Result<()> {
        match self.store.read(|db| builds::find(db, &context.collection, true))? {
            Some(build) if self.remote.is_some() || build.is_copy => self.indexes.discard(&build)?,
            Some(build) if build.passages <= QUICKLY_INDEXED_PASSAGES => {
                drop(self.call(context, &build, &Call::Rebuild)?)
            }
            Some(_) if only_if_quick => return Ok(()),
            Some(build) => {
                // A small ingest does not wait for the index while another writer is at work.
                let _writer = Writer::enter(self, context)?;
                // This opens the old index, which then answers searches meanwhile.
                self.call(context, &build, &Call::CatchUp { then_settle: false })?;
                self.call(context, &build, &Call::Rebuild)?;
            }
            None => {}
        }
        self.store.write(|db| erasure::finish(db, queued))
    }
}
