//! Receives uploaded files into the data folder, and queues them to be ingested.

mod worker;

use std::collections::HashMap;
use std::fs;
use std::io::{Read, Seek};
use std::path::{Component, Path, PathBuf};

use parking_lot::Mutex;
use tempfile::NamedTempFile;
use tokio::sync::Notify;
use uuid::Uuid;

use super::sharing::{self, Sharing};
use crate::app::App;
use crate::collection::Document;
use crate::context::{Context, LOCAL_OWNER};
use crate::error::{Error, Result};
use crate::ingest::{Progress, Queue};
use crate::store::documents;
use crate::store::uploads::{self, UploadRecord, UploadState};
use crate::system::disk::{self, create_private_folder};

const MAX_WAITING: usize = 1000;
const MAX_NAME_BYTES: usize = 200;

pub struct Uploads {
    app: App,
    arrived: Notify,
    /// The progress of each upload that is being ingested, by id.
    progress: Mutex<HashMap<String, Progress>>,
    /// The queue of each upload that was too much for the small-file queue, by id.
    queues: Mutex<HashMap<String, Queue>>,
    /// If two uploads with the same name arrive together, the second must see the first.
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

    /// Checks that an upload can be accepted, and returns an empty file to receive its body.
    pub fn prepare(&self, context: &Context) -> Result<NamedTempFile> {
        self.app.collections.check_writable(context)?;
        if self.app.store.unfinished_uploads()?.len() >= MAX_WAITING {
            return Err(Error::unavailable(format!("{MAX_WAITING} uploads are waiting; try again when some are done")));
        }
        let folder = self.incoming();
        create_private_folder(&folder)?;
        disk::check_space(&folder)?;
        // The lock distinguishes this file from one that a killed server left behind.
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
        let _lock = self.enqueuing.lock();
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

    /// The folder where uploads wait. No collection's name starts with a dot, so it cannot clash with one.
    fn incoming(&self) -> PathBuf {
        self.app.settings.data_dir.join("uploads").join(".incoming")
    }

    fn folder(&self, collection: &str) -> PathBuf {
        self.app.ingester.uploads_folder(collection)
    }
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
