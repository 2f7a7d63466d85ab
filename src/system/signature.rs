//! Tells whether a file has changed, mostly without reading it.

use std::fs::Metadata;
use std::time::Duration;

use crate::system::digest::{self, Hash};

/// Some file systems store times only this precisely, so a second write within this time could go unnoticed.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

/// The file's size and times, or nothing if it was written too recently for them to be trusted.
pub fn of(metadata: &Metadata) -> String {
    let Ok(modified) = metadata.modified() else { return String::new() };
    if modified.elapsed().is_ok_and(|age| age < COARSEST_CLOCK) {
        return String::new();
    }
    // Tools that copy files can restore the modification time, but not the status change time.
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        (metadata.ctime(), metadata.ctime_nsec())
    };
    #[cfg(not(unix))]
    let changed = (0, 0);
    let modified = modified.duration_since(std::time::UNIX_EPOCH).unwrap_or_default();
    format!("{} {} {}.{}", metadata.len(), modified.as_nanos(), changed.0, changed.1)
}

pub fn matches(recorded: &str, current: &str) -> bool {
    !current.is_empty() && recorded == current
}

pub fn content_hash(bytes: &[u8]) -> Hash {
    digest::hash(&[bytes])
}
