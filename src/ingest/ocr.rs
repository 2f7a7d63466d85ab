//! Gives a file's reader the cached OCR results, and the OCR model once the sync reaches its OCR stage.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use image::GrayImage;

use crate::context::Context;
use crate::document::SeenLine;
use crate::error::Error;
use crate::extract::{Cached, Ocr, Unread};
use crate::model::{Models, Recogniser};
use crate::store::Store;
use crate::store::recognised::{self, Scan};
use crate::system::digest::Hash;

/// The OCR model, and a callback for each page that it has read.
pub type ActiveOcr<'a> = (&'a Recogniser, &'a (dyn Fn() + Sync));

pub struct FileOcr<'a> {
    pub context: &'a Context,
    pub store: &'a Store,
    pub scan: Scan<'a>,
    pub active: Option<ActiveOcr<'a>>,
    pub models: &'a Models,
    /// How many pages were deferred.
    pub deferred: AtomicUsize,
}

impl Ocr for FileOcr<'_> {
    fn look_up(&self, key: &Hash, at_once: bool) -> Result<Cached, Unread> {
        Ok(match self.store.read(|db| recognised::get(db, &self.scan, key)).map_err(blocked)? {
            Some((lines, true)) => Cached::Hit(lines),
            Some((lines, false)) => Cached::Hit(self.keep(key, lines)?),
            None if self.active.is_some() || (at_once && self.cached_model().is_some()) => Cached::Miss,
            None => {
                self.deferred.fetch_add(1, Ordering::Relaxed);
                Cached::Deferred
            }
        })
    }

    fn read(&self, key: &Hash, picture: &GrayImage) -> Result<Vec<SeenLine>, Unread> {
        let read = |model: &Recogniser| self.keep(key, model.lines(self.context, picture).map_err(blocked)?);
        match self.active {
            Some((model, on_page)) => read(model).inspect(|_| on_page()),
            None => self.cached_model().map_or(Ok(Vec::new()), |model| read(&model)),
        }
    }
}

impl FileOcr<'_> {
    /// Returns the model only if it is already on disk, because other files must not wait for its download.
    fn cached_model(&self) -> Option<Arc<Recogniser>> {
        self.models.has_recogniser().then(|| self.models.recogniser(self.context).ok())?
    }

    fn keep(&self, key: &Hash, lines: Vec<SeenLine>) -> Result<Vec<SeenLine>, Unread> {
        self.store.write(|db| recognised::put(db, &self.scan, key, &lines)).map(|()| lines).map_err(blocked)
    }
}

fn blocked(error: Error) -> Unread {
    Unread::Blocked(format!("OCR stopped: {error}"))
}
