//! Reads one file that may have changed.

use std::path::PathBuf;

use jiff::Timestamp;

use super::cutter::Reading;
use super::walk::{self, Stat};
use crate::context::Context;
use crate::digest::Hash;
use crate::document::Content;
use crate::extract::{Extractor, Unread};
use crate::signature;
use crate::store::documents::FileRecord;

const BATCH_FILES: usize = 256;
const BATCH_BYTES: u64 = 8 << 20;

pub struct Pending {
    pub origin: PathBuf,
    pub path: String,
    pub stat: Stat,
    pub reading: Reading,
    /// Of the bytes that the collection holds, if it read them as they would be read now.
    pub held_hash: Option<Hash>,
}

pub enum Outcome {
    Same,
    Read(Box<FileRecord>, Content),
    Unread(Unread),
}

impl Pending {
    pub fn read(&self, context: &Context, extractor: &Extractor, now: Timestamp) -> Outcome {
        let attempt = || {
            extractor.screen(&self.origin, self.stat.bytes)?;
            let bytes = std::fs::read(&self.origin).map_err(|error| walk::unreadable(&error))?;
            let hash = signature::content_hash(&bytes);
            if self.held_hash == Some(hash) {
                return Ok(Outcome::Same);
            }
            let extracted = extractor.extract(&self.origin, &bytes, context)?;
            let file = FileRecord {
                origin: self.origin.clone(),
                path: self.path.clone(),
                signature: self.stat.signature.clone(),
                hash,
                bytes: bytes.len() as u64,
                read_at: now,
                stale: None,
                warnings: extracted.warnings,
            };
            Ok(Outcome::Read(Box::new(file), extracted.content))
        };
        attempt().unwrap_or_else(Outcome::Unread)
    }
}

/// Groups that are worth a commit each, and small enough to hold in memory.
pub fn batches<T>(items: Vec<T>, size: impl Fn(&T) -> u64) -> impl Iterator<Item = Vec<T>> {
    let mut items = items.into_iter();
    std::iter::from_fn(move || {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while batch.len() < BATCH_FILES && bytes < BATCH_BYTES {
            let Some(item) = items.next() else { break };
            bytes += size(&item);
            batch.push(item);
        }
        Some(batch).filter(|batch| !batch.is_empty())
    })
}
