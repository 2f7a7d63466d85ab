//! The record that a shard was left whole. It is removed for the time of each write, so a shard
//! that a crash caught midway, or that was changed from outside, is never trusted.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::system::digest::{self, Hash};

const FILE: &str = "seal.json";
const SAMPLED_BYTES: u64 = 4096;

#[derive(Serialize, Deserialize)]
pub struct Checkpoint {
    /// The shard's folder, inside the build's.
    pub shard: String,
    /// The last index work in it.
    pub applied: i64,
    /// Whether it has been optimised since its last write.
    pub settled: bool,
    files: Hash,
}

impl Checkpoint {
    pub fn read(folder: &Path) -> Option<Self> {
        Self::as_written(folder).filter(|checkpoint| checkpoint.files == fingerprint(&folder.join(&checkpoint.shard)))
    }

    /// Whether something other than kb has changed the shard's files.
    pub fn is_broken(folder: &Path) -> bool {
        Self::as_written(folder).is_some() && Self::read(folder).is_none()
    }

    fn as_written(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(folder.join(FILE)).ok()?).ok()
    }

    pub fn write(folder: &Path, shard: &str, applied: i64, settled: bool) -> Result<()> {
        let checkpoint = Self { shard: shard.to_owned(), applied, settled, files: fingerprint(&folder.join(shard)) };
        fs::write(folder.join(FILE), serde_json::to_vec(&checkpoint)?)
            .map_err(|error| Error::io("write", &folder.join(FILE), error))
    }

    /// A checkpoint that has gone is an internal error like any other damage, which has the shard rebuilt.
    pub fn remove(folder: &Path) -> Result<()> {
        fs::remove_file(folder.join(FILE))
            .map_err(|error| Error::internal(Error::io("remove", &folder.join(FILE), error)))
    }
}

/// Hashes each file's name, size and opening, which is quick and catches files that are lost,
/// cut short or overwritten. Edge maps its files, and would crash on those rather than fail.
fn fingerprint(shard: &Path) -> Hash {
    let mut seen = Vec::new();
    let files =
        ignore::WalkBuilder::new(shard.join("segments")).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    for entry in files.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file())) {
        seen.extend(entry.file_name().as_encoded_bytes());
        seen.extend(entry.metadata().map_or(0, |file| file.len()).to_le_bytes());
        // A file that cannot be read changes the hash, as it should.
        let _ = File::open(entry.path()).and_then(|file| file.take(SAMPLED_BYTES).read_to_end(&mut seen));
    }
    digest::hash(&[&seen])
}
