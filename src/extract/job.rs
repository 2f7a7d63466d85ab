//! What a reader is given besides its bytes: the limits, OCR, and the other readers.

use std::cell::Cell;
use std::path::Path;

use image::GrayImage;
use serde::{Deserialize, Serialize};

use super::writer::Writer;
use super::{Extractor, MEGABYTE, Unread, tidy};
use crate::config::Limits;
use crate::digest::Hash;
use crate::document::SeenLine;

/// An archive, a message in it, its attachment, and one more.
const DEEPEST: usize = 4;
/// A large archive can have a fault in thousands of files.
const MOST_WARNINGS: usize = 20;

/// Reads pictures for a reader. A key stands for one page of one file's bytes.
pub trait Ocr: Sync {
    fn recall(&self, key: &Hash) -> Result<Recall, Unread>;
    fn read(&self, key: &Hash, picture: &GrayImage) -> Result<Vec<SeenLine>, Unread>;
}

#[derive(Serialize, Deserialize)]
pub enum Recall {
    Known(Vec<SeenLine>),
    /// It will be read if its picture is given.
    Wanted,
    Later,
}

/// Puts every picture off.
impl Ocr for () {
    fn recall(&self, _: &Hash) -> Result<Recall, Unread> {
        Ok(Recall::Later)
    }

    fn read(&self, _: &Hash, _: &GrayImage) -> Result<Vec<SeenLine>, Unread> {
        Ok(Vec::new())
    }
}

pub struct Job<'a> {
    pub limits: &'a Limits,
    ocr: &'a dyn Ocr,
    depth: Cell<usize>,
    unpacked: Cell<u64>,
}

/// A document that is made of other files.
#[derive(Default)]
pub struct Compound {
    pub writer: Writer,
    warnings: Vec<String>,
}

impl<'a> Job<'a> {
    pub fn new(limits: &'a Limits, ocr: &'a dyn Ocr) -> Self {
        Self { limits, ocr, depth: Cell::new(0), unpacked: Cell::new(0) }
    }

    /// The lines of a picture, unless OCR is off or comes later. `draw` is called only if it has not been read before.
    pub fn recognise(
        &self,
        key: Hash,
        draw: impl FnOnce() -> Result<GrayImage, Unread>,
    ) -> Result<Option<Vec<SeenLine>>, Unread> {
        match self.ocr.recall(&key)? {
            Recall::Known(lines) => Ok(Some(lines)),
            Recall::Wanted => self.ocr.read(&key, &draw()?).map(Some),
            Recall::Later => Ok(None),
        }
    }

    pub fn admit_pixels(&self, width: u32, height: u32) -> Result<(), Unread> {
        let (megapixels, limit) = ((u64::from(width) * u64::from(height)).div_ceil(1_000_000), self.limits.megapixels);
        (megapixels <= limit).then_some(()).ok_or_else(|| {
            Unread::Failed(format!(
                "a picture has {megapixels} million pixels and the limit is {limit} million; scale it down, or raise ingest.megapixels"
            ))
        })
    }

    /// Archives within archives share one limit.
    pub fn admit_unpacked(&self, bytes: u64) -> Result<(), Unread> {
        let total = self.unpacked.get().saturating_add(bytes);
        let (megabytes, limit) = (total.div_ceil(MEGABYTE), self.limits.unpacked_mb);
        (megabytes <= limit).then(|| self.unpacked.set(total)).ok_or_else(|| {
            Unread::Failed(format!(
                "the file unpacks to {megabytes} MB and the limit is {limit} MB; split it, or raise ingest.unpacked_mb"
            ))
        })
    }

    /// Runs `work` one level further into the file.
    pub fn deeper<T>(&self, work: impl FnOnce() -> Result<T, Unread>) -> Result<T, Unread> {
        let outer = self.depth.replace(self.depth.get() + 1);
        // A parser that gives up on one inner file must not cost the others.
        let guarded = || std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
        let outcome = match outer < DEEPEST {
            true => guarded().unwrap_or_else(|_| Err(Unread::damaged("its parser gave up"))),
            false => Err(Unread::too_deep(DEEPEST)),
        };
        self.depth.set(outer);
        outcome
    }
}

impl Compound {
    /// Reads an inner file by its `name`, as the part that citations call `part`.
    pub fn include(
        &mut self,
        job: &Job,
        part: &str,
        (name, size): (&str, u64),
        bytes: impl FnOnce() -> Result<Vec<u8>, Unread>,
    ) {
        let read = || (Extractor::new(job.limits).admit(Path::new(name), size)?.read)(&bytes()?, job);
        match job.deeper(read) {
            Ok(inner) => {
                inner.warnings.iter().for_each(|warning| self.warn(part, warning));
                self.writer.include(part, inner.content);
            }
            Err(Unread::Skipped(_)) if size == 0 || super::picture::is_named(name) => {}
            Err(unread) => self.warn(part, unread.reason()),
        }
    }

    pub fn warn(&mut self, part: &str, reason: &str) {
        self.warnings.push(format!("{}: {reason}", tidy::one_line(part)));
    }

    pub fn finish(mut self) -> super::Extracted {
        if self.warnings.len() > MOST_WARNINGS {
            let others = self.warnings.drain(MOST_WARNINGS..).count();
            self.warnings.push(format!("{others} more of its parts were not read"));
        }
        super::Extracted { warnings: self.warnings, ..self.writer.finish().into() }
    }
}
