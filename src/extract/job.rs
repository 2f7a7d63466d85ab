//! What a reader is given besides its bytes: the limits and OCR.

use std::cell::Cell;

use image::GrayImage;
use serde::{Deserialize, Serialize};

use super::{MEGABYTE, Unread};
use crate::config::Limits;
use crate::document::SeenLine;
use crate::system::digest::Hash;

/// An archive, a message in it, its attachment, and one more.
const DEEPEST: usize = 4;

/// Reads pictures for a reader. A key stands for one page of one file's bytes.
pub trait Ocr: Sync {
    /// `at_once` asks that it is not deferred, as that would cost more than reading it does.
    fn look_up(&self, key: &Hash, at_once: bool) -> Result<Cached, Unread>;
    fn read(&self, key: &Hash, picture: &GrayImage) -> Result<Vec<SeenLine>, Unread>;
}

#[derive(Serialize, Deserialize)]
pub enum Cached {
    Hit(Vec<SeenLine>),
    /// It will be read if its picture is given.
    Miss,
    Deferred,
}

/// Defers every picture.
impl Ocr for () {
    fn look_up(&self, _: &Hash, _: bool) -> Result<Cached, Unread> {
        Ok(Cached::Deferred)
    }

    fn read(&self, _: &Hash, _: &GrayImage) -> Result<Vec<SeenLine>, Unread> {
        Ok(Vec::new())
    }
}

pub struct Job<'a> {
    pub limits: &'a Limits,
    /// Set by the reader of a long file with few pictures. Were they deferred, all of it would be read twice.
    pub reads_pictures_at_once: Cell<bool>,
    ocr: &'a dyn Ocr,
    depth: Cell<usize>,
    unpacked: Cell<u64>,
}

impl<'a> Job<'a> {
    pub fn new(limits: &'a Limits, ocr: &'a dyn Ocr) -> Self {
        Self { limits, reads_pictures_at_once: Cell::new(false), ocr, depth: Cell::new(0), unpacked: Cell::new(0) }
    }

    /// The lines of a picture, unless OCR is off or comes later. `draw` is called only if it has not been read before.
    pub fn recognise(
        &self,
        key: Hash,
        draw: impl FnOnce() -> Result<GrayImage, Unread>,
    ) -> Result<Option<Vec<SeenLine>>, Unread> {
        match self.ocr.look_up(&key, self.reads_pictures_at_once.get())? {
            Cached::Hit(lines) => Ok(Some(lines)),
            Cached::Miss => self.ocr.read(&key, &draw()?).map(Some),
            Cached::Deferred => Ok(None),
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
