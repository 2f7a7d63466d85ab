//! Reads one file that may have changed.

use std::path::{Path, PathBuf};

use super::Ingester;
use super::cutter::Extraction;
use super::ocr::{ActiveOcr, FileOcr};
use super::walk::{self, Stat};
use crate::config::Settings;
use crate::context::Context;
use crate::document::Content;
use crate::extract::{Extractor, Unread};
use crate::store::documents::{self, FileRecord};
use crate::store::recognised::Scan;
use crate::system::digest::Hash;
use crate::system::{disk, real_path, signature};

pub const BATCH_FILES: usize = 256;
const BATCH_BYTES: u64 = 8 << 20;

#[derive(Clone)]
pub struct PendingFile {
    pub origin: PathBuf,
    pub path: String,
    pub stat: Stat,
    pub reading: Extraction,
    /// Whether the user named this file itself, as opposed to a folder that holds it.
    pub is_named: bool,
    /// The hash of the stored version, if that was read in the same way as the file would be now.
    pub held_hash: Option<Hash>,
    /// Whether the report has it already, as a document with pages that wait for OCR.
    pub is_counted: bool,
    /// How many pages were found to wait for OCR.
    pub deferred: usize,
}

pub enum Outcome {
    Same,
    Read(Box<FileRecord>, Box<Content>),
    Unread(Unread),
}

impl PendingFile {
    /// Without `active`, pages that OCR has not read before are deferred.
    pub fn read(&mut self, ingester: &Ingester, context: &Context, active: Option<ActiveOcr>) -> Outcome {
        self.try_read(ingester, context, active).unwrap_or_else(Outcome::Unread)
    }

    fn try_read(
        &mut self,
        ingester: &Ingester,
        context: &Context,
        active: Option<ActiveOcr>,
    ) -> Result<Outcome, Unread> {
        let mut extractor = Extractor::new(&ingester.settings.ingest);
        extractor.reads_credentials = self.is_named && !is_upload(&ingester.settings, &self.origin);
        self.deferred = 0;
        let load = || disk::read(&self.origin).map_err(|error| walk::unreadable(&error));
        let bytes = extractor.load(&self.origin, self.stat.bytes, load)?;
        let hash = signature::content_hash(&bytes);
        if self.held_hash == Some(hash) {
            return Ok(Outcome::Same);
        }
        let scan = Scan { collection: &context.collection, origin: &self.origin, hash };
        let ocr = FileOcr {
            context,
            store: &ingester.store,
            models: &ingester.models,
            scan,
            active,
            deferred: Default::default(),
        };
        let extracted = extractor.extract(&self.origin, &bytes, &ocr, context);
        self.deferred = ocr.deferred.into_inner();
        self.reading.is_partial = self.deferred > 0;
        let mut extracted = extracted?;
        self.stat.web.iter().for_each(|web| web.apply(&mut extracted.content));
        extracted.content.tags.extend(self.reading.tags.iter().cloned());
        let file = FileRecord {
            id: documents::id_of(&self.origin),
            origin: self.origin.clone(),
            path: self.path.clone(),
            signature: self.stat.signature.clone(),
            hash,
            bytes: bytes.len() as u64,
            read_at: ingester.clock.timestamp(),
            stale: None,
            warnings: [extracted.left_out, extracted.warnings].concat(),
        };
        Ok(Outcome::Read(Box::new(file), Box::new(extracted.content)))
    }
}

/// An upload is a source of its own too, but nobody has named it to `kb ingest`.
fn is_upload(settings: &Settings, origin: &Path) -> bool {
    origin.starts_with(real_path::locate(&settings.data_dir.join("uploads")))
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
