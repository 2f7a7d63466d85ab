//! Reaches each build's index. The first process to want a shard holds it; others ask that
//! process over a socket, and take its place when it goes.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::call::Call;
use super::checkpoint::Checkpoint;
use super::shard_host::ShardHost;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::index::Hit;
use crate::store::Store;
use crate::store::builds::{self, Build};
use crate::system::socket::{self, Connection, Listening};
use crate::system::{disk, lock};

/// A host that has just come or gone does not answer for a moment.
const HANDOVER_PAUSE: Duration = Duration::from_millis(20);
const HANDOVER_TRIES: usize = 1500;
const SUSPICIOUS_WAIT: Duration = Duration::from_secs(10);

struct Hosted {
    host: Arc<ShardHost>,
    listening: Listening,
    lock: Arc<File>,
}

impl Drop for Hosted {
    fn drop(&mut self) {
        self.listening.stop();
        self.host.close();
    }
}

pub struct Indexes {
    store: Store,
    data_dir: PathBuf,
    hosted: Mutex<HashMap<String, Hosted>>,
}

impl Indexes {
    pub fn new(store: Store, data_dir: &Path) -> Self {
        Self { store, data_dir: data_dir.to_owned(), hosted: Mutex::default() }
    }

    /// The folder of locks. It is separate from the indexes, so that deleting those cannot give a lock two holders.
    pub fn locks(&self) -> PathBuf {
        self.data_dir.join("locks")
    }

    fn folder(&self) -> PathBuf {
        self.data_dir.join("index")
    }

    pub fn call(&self, context: &Context, build: &Build, call: &Call) -> Result<Vec<Hit>> {
        let address = self.locks().join(format!("{}.address", build.uid));
        let owner = address.with_extension("holder");
        for tries in 1..=HANDOVER_TRIES {
            if let Some(host) = self.try_host(build, &address, &owner)? {
                return host.handle(context, call);
            }
            if let Some(hits) = ask(context, &address, &owner, call)? {
                return Ok(hits);
            }
            std::thread::sleep(HANDOVER_PAUSE);
            context.check()?;
            if tries % lock::POLLS_PER_OWNER_CHECK == 0 {
                lock::check_owner(&owner)?;
            }
        }
        Err(Error::unavailable("another kb process holds the index and does not answer; stop it and try again"))
    }

    /// For a process that is about to end. Closing a shard would drop its files from the system's cache, and have
    /// the next process read them from the disk. So each is left open, under its lock, as a kill would leave it.
    pub fn leave_open(&self) {
        for (_, hosted) in self.hosted.lock().drain() {
            hosted.listening.stop();
            std::mem::forget((hosted.host.close(), hosted.lock.clone()));
        }
    }

    /// Whether the index is whole and has nothing left to do, judged without opening it.
    pub fn is_settled(&self, build: &Build) -> Result<bool> {
        let is_idle = self.store.read(|db| builds::waiting_work(db, build.id, 0, i64::MAX, 1))?.is_empty();
        Ok(is_idle && Checkpoint::read(&self.folder().join(&build.uid)).is_some_and(|checkpoint| checkpoint.settled))
    }

    /// Deletes the embedded index that a build may have had before it was put on a server.
    pub fn discard(&self, build: &Build) -> Result<()> {
        disk::remove_if_present(&self.folder().join(&build.uid))
    }

    /// Deletes the indexes and locks of builds that are gone.
    pub fn discard_obsolete(&self) -> Result<()> {
        // Listed first: a build is recorded before its files are made, so none of these can be too new.
        let found: Vec<_> = [self.folder(), self.locks()]
            .iter()
            .flat_map(fs::read_dir)
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        let current = self.release_obsolete(&mut self.hosted.lock())?;
        for path in found {
            let is_current = path
                .file_stem()
                .is_some_and(|uid| uid == lock::MODELS || current.iter().any(|build| *uid == *build.uid));
            if !is_current && path.extension().is_none_or(|extension| extension != "writer") {
                // What another process still has open on Windows goes next time.
                let _ = disk::remove_if_present(&path);
            }
        }
        Ok(())
    }

    fn release_obsolete(&self, hosted: &mut HashMap<String, Hosted>) -> Result<Vec<Build>> {
        let current = self.store.read(builds::all)?;
        hosted.retain(|uid, _| current.iter().any(|build| build.uid == *uid));
        Ok(current)
    }

    fn try_host(&self, build: &Build, address: &Path, owner: &Path) -> Result<Option<Arc<ShardHost>>> {
        let mut hosted = self.hosted.lock();
        if let Some(hosted) = hosted.get(&build.uid) {
            return Ok(Some(hosted.host.clone()));
        }
        let Some(lock) = lock::try_take(owner)? else { return Ok(None) };
        self.release_obsolete(&mut hosted)?;
        let host = Arc::new(ShardHost::new(self.store.clone(), build, self.folder().join(&build.uid)));
        let (answering, context) = (host.clone(), Context::local(&build.collection));
        let listening = socket::listen(address, context.cancellation.clone(), move |mut connection| {
            let _ = connection.receive().and_then(|call| connection.send(&answering.handle(&context, &call)));
        })?;
        hosted.insert(build.uid.clone(), Hosted { host: host.clone(), listening, lock: Arc::new(lock) });
        Ok(Some(host))
    }
}

/// Gives `None` when the host has gone, or is going.
fn ask(context: &Context, address: &Path, owner: &Path, call: &Call) -> Result<Option<Vec<Hit>>> {
    let Some(mut connection) = Connection::open(address) else { return Ok(None) };
    let mut warn_at = matches!(call, Call::Search(_)).then(|| Instant::now() + SUSPICIOUS_WAIT);
    let reply: Option<Result<_>> = connection.ask(context, call, || {
        if warn_at.take_if(|at| Instant::now() > *at).is_some() {
            tracing::warn!("waiting for the kb process that holds the index");
        }
        lock::check_owner(owner)
    })?;
    reply.filter(|reply| !reply.as_ref().is_err_and(|error| error.kind == ErrorKind::Cancelled)).transpose()
}
