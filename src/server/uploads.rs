//! Uploaded files: kept in the data folder, and ingested in the background, one from each queue at a time.
//!
//! A file waits under its upload's id and then moves to its place, while the version that it
//! replaces is kept until the new one has been read. Every step can be repeated after a crash.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use tempfile::NamedTempFile;
use tokio::sync::Notify;
use uuid::Uuid;

use super::sharing::{self, Sharing};
use crate::app::App;
use crate::collection::Document;
use crate::context::{Context, LOCAL_OWNER, PATIENCE};
use crate::error::{Error, ErrorKind, Result};
use crate::ingest::{self, Progress, Queue, Report};
use crate::store::documents;
use crate::store::uploads::{self, UploadRecord, UploadState};
use crate::system::disk;
use crate::system::disk::create_private_folder;
use crate::system::lock;

const MAX_WAITING: usize = 1000;
const MAX_NAME_BYTES: usize = 200;
const RETRY: Duration = Duration::from_secs(5);

pub struct Uploads {
    app: App,
    arrived: Notify,
    /// How far each upload is that is being ingested, by id.
    progress: Mutex<HashMap<String, Progress>>,
    /// Of the uploads that the queue for small files has handed on, by id.
    queues: Mutex<HashMap<String, Queue>>,
    /// Of two uploads of one name that arrive together, the second must see the first.
    enqueuing: Mutex<()>,
}

/// A name is used as one path component, so it must be nothing more.
pub fn check_name(name: &str) -> Result<()> {
    let reserved = if cfg!(windows) { r#"/\<>:"|?*"# } else { r"/\" };
    let is_plain = matches!(Path::new(name).components().next(), Some(Component::Normal(_)))
        && !name.contains(|c: char| c.is_control() || reserved.contains(c));
    if is_plain && !name.starts_with('.') && name.len() <= MAX_NAME_BYTES {
        return Ok(());
    }
    Err(Error::invalid(format!(
        "name must be a file name such as notes.md: up to {MAX_NAME_BYTES} bytes, with no leading dot and none of {reserved}"
    )))
}

impl Uploads {
    pub fn new(app: App) -> Self {
        Self {
            app,
            arrived: Notify::new(),
            progress: Mutex::default(),
            queues: Mutex::default(),
            enqueuing: Mutex::default(),
        }
    }

    /// An empty file to receive a body into, if the upload would be taken.
    pub fn prepare(&self, context: &Context) -> Result<NamedTempFile> {
        self.app.collections.check_writable(context)?;
        if self.app.store.unfinished_uploads()?.len() >= MAX_WAITING {
            return Err(Error::unavailable(format!("{MAX_WAITING} uploads are waiting; try again when some are done")));
        }
        let folder = self.incoming();
        create_private_folder(&folder)?;
        disk::check_space(&folder)?;
        // The lock tells it from a file that a killed server left.
        let file = NamedTempFile::new_in(&folder).and_then(|file| file.as_file().lock().map(|()| file));
        file.map_err(|error| Error::io("write in", &folder, error))
    }

    /// Without `replace`, the caller may replace only its own file.
    pub fn enqueue(
        &self,
        context: &Context,
        name: &str,
        mut received: NamedTempFile,
        replace: Option<bool>,
        sharing: &Sharing,
    ) -> Result<UploadRecord> {
        let _turn = self.enqueuing.lock();
        let unfinished = self.app.store.unfinished_uploads()?;
        let (store, folder) = (&self.app.store, self.folder(&context.collection));
        let waiting = || unfinished.iter().rev().filter(|it| it.collection == context.collection);
        let name = store
            .read(|db| sharing::name_for(db, context, &folder, name, |name| waiting().any(|it| it.name == name)))?;
        let file = folder.join(&name);
        let mut places =
            waiting().filter(|it| it.name == name).map(|it| self.incoming().join(&it.id)).chain([file.clone()]);
        let earlier = places.find_map(|path| fs::read(path).ok());
        let replaces = earlier.as_ref().is_some_and(|earlier| {
            let mut bytes = Vec::new();
            received.rewind().and_then(|()| received.read_to_end(&mut bytes)).is_err() || bytes != *earlier
        });
        // The same bytes with other readers or tags also change the earlier file.
        if (replaces || (earlier.is_some() && sharing.asks_anything())) && replace != Some(true) {
            // A file whose sender is not on record is the operator's.
            let owner = self.app.store.upload_owner(&context.collection, &name)?;
            let is_own = owner.as_deref().unwrap_or(LOCAL_OWNER) == context.owner;
            if !is_own || (replaces && replace.is_some()) {
                let sender = if is_own { "before" } else { "by another user or with another token" };
                let message = format!(
                    "a different file of that name was uploaded {sender}; choose another name, or add replace=true"
                );
                return Err(Error::conflict(message));
            }
        }
        let upload = UploadRecord {
            id: Uuid::new_v4().simple().to_string(),
            collection: context.collection.clone(),
            name,
            state: UploadState::Queued,
            document: None,
            reason: None,
            replaces,
        };
        let waiting = self.incoming().join(&upload.id);
        let _locked = received.persist(&waiting).map_err(|failure| Error::io("write", &waiting, failure.error))?;
        let logged_as = self.app.ingester.logged_as(&sharing::shown_path(&upload.name), documents::id_of(&file));
        store.write(|db| {
            uploads::queue(db, &context.owner, &upload)?;
            sharing.record(db, &context.owner, &upload, &file, logged_as)
        })?;
        self.arrived.notify_one();
        Ok(upload)
    }

    pub fn progress(&self, id: &str) -> Option<Progress> {
        self.progress.lock().get(id).copied()
    }

    /// Whether the document's file is kb's own copy of an upload.
    pub fn is_copy(&self, context: &Context, document: &Document) -> bool {
        document.origin.parent() == Some(&self.folder(&context.collection))
    }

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
        let _turn = lock::take(context, &self.app.settings.data_dir.join("uploads.lock"), || ())?;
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

    /// Deletes what a killed server was receiving or had done with.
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
            // In this order, an upload that another queue has just ended is not taken for a new one.
            let (queues, unfinished) = (self.queues.lock().clone(), self.app.store.unfinished_uploads()?);
            let mut names = HashSet::new();
            let is_next = |upload: &&UploadRecord| {
                names.insert((upload.collection.clone(), upload.name.clone()))
                    && queues.get(&upload.id).unwrap_or(&Queue::Small) == &queue
            };
            match unfinished.iter().find(is_next) {
                Some(upload) => self.advance(&context.in_collection(&upload.collection), upload, queue)?,
                None if unfinished.is_empty() && ends_when_idle => return Ok(()),
                None => context.sleep(2 * PATIENCE)?,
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

    /// Gives the queue that it has to move to, if it is not done.
    fn ingest(&self, context: &Context, upload: &UploadRecord, queue: Queue) -> Result<Option<Queue>> {
        let (waiting, file) = (self.incoming().join(&upload.id), self.file(upload));
        if waiting.exists() {
            // A removal that was cut short must not take the new file for the old.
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
        // It goes back to where it waited, so that after a kill here it is tried and refused again.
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

    /// No collection's name starts with a dot.
    fn incoming(&self) -> PathBuf {
        self.app.settings.data_dir.join("uploads").join(".incoming")
    }

    fn folder(&self, collection: &str) -> PathBuf {
        self.app.ingester.uploads_folder(collection)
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn an_accepted_name_stays_in_its_folder(name in r"[a./\\: 文\x00-]{0,6}") {
            if check_name(&name).is_ok() {
                let file = Path::new("folder").join(&name);
                prop_assert_eq!(file.parent(), Some(Path::new("folder")));
                prop_assert_eq!(file.file_name(), Some(name.as_ref()));
            }
        }
    }
}
