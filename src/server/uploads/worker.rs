//! Ingests queued uploads in the background, one from each queue at a time.
//!
//! A file waits under its upload's id and then moves to its place, while the version that it
//! replaces is kept until the new one has been read. Every step can be repeated after a crash.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Uploads;
use crate::context::{Context, POLL_INTERVAL};
use crate::error::{Error, ErrorKind, Result};
use crate::ingest::{self, Queue, Report};
use crate::store::uploads::UploadRecord;
use crate::system::disk::{self, create_private_folder};
use crate::system::lock;

const RETRY: Duration = Duration::from_secs(5);

impl Uploads {
    /// Ingests uploads as they arrive, and those that an earlier run left, until cancelled.
    pub fn work(&self, context: &Context) {
        loop {
            let waited = match self.ingest_waiting(context) {
                Ok(()) => context.block_on(self.arrived.notified()),
                Err(error) if error.is_interruption() => context.sleep(RETRY),
                Err(error) => {
                    tracing::warn!("uploads are waiting: {error}");
                    context.sleep(RETRY)
                }
            };
            if waited.is_err() {
                return;
            }
        }
    }

    fn ingest_waiting(&self, context: &Context) -> Result<()> {
        // Two servers on one data folder share the uploads.
        let _lock = lock::take(context, &self.app.settings.data_dir.join("uploads.lock"), || ())?;
        self.sweep_incoming()?;
        let beside = &Context { cancellation: context.cancellation.child_token(), ..context.clone() };
        std::thread::scope(|scope| {
            let _ends_the_threads = beside.cancellation.drop_guard_ref();
            for queue in [Queue::Large, Queue::Full] {
                scope.spawn(move || {
                    while let Err(error) = self.work_in(beside, queue, false)
                        && beside.sleep(RETRY).is_ok()
                    {
                        tracing::warn!("uploads are waiting: {error}");
                    }
                });
            }
            self.work_in(context, Queue::Small, true)
        })
    }

    /// Deletes the incoming files that a killed server left behind.
    fn sweep_incoming(&self) -> Result<()> {
        for path in self.incoming().read_dir().into_iter().flatten().flatten().map(|entry| entry.path()) {
            if fs::File::open(&path).is_ok_and(|file| file.try_lock().is_ok())
                && !self.app.store.is_unfinished_upload(&path.file_stem().unwrap_or_default().to_string_lossy())?
            {
                disk::remove_if_present(&path)?;
            }
        }
        Ok(())
    }

    fn work_in(&self, context: &Context, queue: Queue, ends_when_idle: bool) -> Result<()> {
        loop {
            // The queues are read first, so that an upload that another queue has just finished is not taken for a new
            // one.
            let (queues, unfinished) = (self.queues.lock().clone(), self.app.store.unfinished_uploads()?);
            let mut names = HashSet::new();
            let is_next = |upload: &&UploadRecord| {
                names.insert((upload.collection.clone(), upload.name.clone()))
                    && queues.get(&upload.id).unwrap_or(&Queue::Small) == &queue
            };
            match unfinished.iter().find(is_next) {
                Some(upload) => self.advance(&context.in_collection(&upload.collection), upload, queue)?,
                None if unfinished.is_empty() && ends_when_idle => return Ok(()),
                None => context.sleep(2 * POLL_INTERVAL)?,
            }
        }
    }

    fn advance(&self, context: &Context, upload: &UploadRecord, queue: Queue) -> Result<()> {
        self.app.store.start_upload(upload, &self.file(upload))?;
        let outcome = self.ingest(context, upload, queue);
        context.check()?;
        let document = match outcome {
            Ok(Some(next)) => {
                self.queues.lock().insert(upload.id.clone(), next);
                return Ok(());
            }
            Ok(None) => {
                self.app.collections.document(context, &self.file(upload).to_string_lossy()).map(|it| it.info.id)
            }
            Err(error) => Err(error),
        };
        let mut is_settled = true;
        let document = document.map_err(|error| match error.kind {
            ErrorKind::NotFound => Error::not_found("its document was deleted before the upload ended"),
            _ => {
                is_settled = self
                    .undo(context, upload)
                    .inspect_err(|error| tracing::warn!("cannot undo an upload: {error}"))
                    .is_ok();
                error
            }
        });
        if is_settled && self.app.store.settle_restrictions(&upload.id, document.is_ok())? {
            self.app
                .ingester
                .publish_access(context)
                .unwrap_or_else(|error| tracing::warn!("new readers have to wait: {error}"));
        }
        self.app.store.finish_upload(&upload.id, &document)?;
        self.queues.lock().remove(&upload.id);
        tracing::info!(upload = upload.id, collection = upload.collection, ok = document.is_ok(), "an upload ended");
        disk::remove_if_present(&self.incoming().join(&upload.id))?;
        disk::remove_if_present(&self.replaced(upload))
    }

    /// Returns the queue that the upload must move to, or `None` if it is done.
    fn ingest(&self, context: &Context, upload: &UploadRecord, queue: Queue) -> Result<Option<Queue>> {
        let (waiting, file) = (self.incoming().join(&upload.id), self.file(upload));
        if waiting.exists() {
            // Finish any interrupted removal first, or it would delete the new file as if it were the old one.
            self.app.ingester.erase_copies(context)?;
            create_private_folder(&self.folder(&upload.collection))?;
            if file.exists() {
                rename(&file, &self.replaced(upload))?;
            }
            rename(&waiting, &file)?;
        }
        let report = self.sync(context, upload, queue)?;
        if let Some(problem) = report.failed.iter().chain(&report.skipped).next() {
            return Err(Error::invalid(&problem.reason));
        }
        Ok(report.left_for)
    }

    fn undo(&self, context: &Context, upload: &UploadRecord) -> Result<()> {
        let (replaced, file) = (self.replaced(upload), self.file(upload));
        // The file goes back to the incoming folder, so that after a kill at this point it is tried and refused again.
        let waiting = self.incoming().join(&upload.id);
        if !waiting.exists() && file.exists() {
            rename(&file, &waiting)?;
        }
        if replaced.exists() {
            rename(&replaced, &file)?;
        }
        self.app.store.restore_tags(upload, &file)?;
        self.sync(context, upload, Queue::Large).map(drop)
    }

    fn sync(&self, context: &Context, upload: &UploadRecord, queue: Queue) -> Result<Report> {
        let request = ingest::Request { queue, ..ingest::Request::paths([self.file(upload)]) };
        let report = self.app.ingester.sync(context, &request, &|progress| {
            self.progress.lock().insert(upload.id.clone(), progress);
        });
        self.progress.lock().remove(&upload.id);
        report
    }

    fn file(&self, upload: &UploadRecord) -> PathBuf {
        self.folder(&upload.collection).join(&upload.name)
    }

    fn replaced(&self, upload: &UploadRecord) -> PathBuf {
        self.incoming().join(&upload.id).with_extension("replaced")
    }
}

fn rename(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|error| Error::io("move", from, error))
}
