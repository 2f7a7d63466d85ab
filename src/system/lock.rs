//! File locks that processes share. A lock is released when its file is dropped or its process dies.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::Path;

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use crate::context::{Context, POLL_INTERVAL};
use crate::error::{Error, Result};

/// A waiting process checks whether the lock's owner is suspended after this many waits of [`POLL_INTERVAL`].
pub const POLLS_PER_OWNER_CHECK: usize = 40;

/// The name of the lock for lending models. The other locks in its folder are named after builds.
pub const MODELS: &str = "models";

/// Waits for the lock, calling `on_wait` meanwhile.
pub fn take(context: &Context, path: &Path, on_wait: impl Fn()) -> Result<File> {
    let mut waits = 0;
    loop {
        if let Some(file) = try_take(path)? {
            return Ok(file);
        }
        on_wait();
        std::thread::sleep(POLL_INTERVAL);
        context.check()?;
        waits += 1;
        if waits % POLLS_PER_OWNER_CHECK == 0 {
            check_owner(path)?;
        }
    }
}

pub fn try_take(path: &Path) -> Result<Option<File>> {
    let mut file = open(path)?;
    match file.try_lock() {
        Ok(()) => {
            // On a full disk the lock holds all the same, with no owner to name.
            let _ = write!(file, "{:<10}", std::process::id());
            Ok(Some(file))
        }
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => Err(Error::io("lock", path, error)),
    }
}

/// Fails if the process that has the lock is suspended, since it may never let go.
pub fn check_owner(path: &Path) -> Result<()> {
    let Some(owner) = fs::read_to_string(path).ok().and_then(|text| text.trim().parse::<Pid>().ok()) else {
        return Ok(());
    };
    let mut system = System::new();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[owner]), true, ProcessRefreshKind::nothing());
    match system.process(owner).map(sysinfo::Process::status) {
        Some(ProcessStatus::Stop | ProcessStatus::Tracing) => Err(Error::unavailable(format!(
            "kb process {owner} is suspended and holds what this needs; resume it with `fg` or `kill -CONT {owner}`, or end it"
        ))),
        _ => Ok(()),
    }
}

/// A lock that any number of holders share, so that each can tell whether there are others.
pub struct SharedLock(File);

impl SharedLock {
    pub fn take(path: &Path) -> Result<Self> {
        let file = open(path)?;
        file.lock_shared().map(|()| Self(file)).map_err(|error| Error::io("lock", path, error))
    }

    pub fn is_alone(&self) -> bool {
        let is_alone = self.0.unlock().is_ok() && self.0.try_lock().is_ok();
        self.0.unlock().and_then(|()| self.0.lock_shared()).is_ok() && is_alone
    }
}

fn open(path: &Path) -> Result<File> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    let opened = folder.and_then(|()| File::options().read(true).write(true).create(true).truncate(false).open(path));
    opened.map_err(|error| Error::io("lock", path, error))
}
