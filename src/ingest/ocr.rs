//! OCR as one file's reader sees it: what is on record, and the model once the sync has time for it.

use std::sync::atomic::{AtomicUsize, Ordering};

use image::GrayImage;

use crate::context::Context;
use crate::digest::Hash;
use crate::document::SeenLine;
use crate::error::Error;
use crate::extract::{Ocr, Recall, Unread};
use crate::model::Recogniser;
use crate::store::Store;
use crate::store::recognised::{self, Scan};

/// The model, and what hears of each page that it has read.
pub type Working<'a> = (&'a Recogniser, &'a (dyn Fn() + Sync));

pub struct FileOcr<'a> {
    pub context: &'a Context,
    pub store: &'a Store,
    pub scan: Scan<'a>,
    pub working: Option<Working<'a>>,
    /// How many pages were put off.
    pub put_off: AtomicUsize,
}

impl Ocr for FileOcr<'_> {
    fn recall(&self, key: &Hash) -> Result<Recall, Unread> {
        Ok(match self.store.read(|db| recognised::get(db, &self.scan, key)).map_err(blocked)? {
            Some((lines, true)) => Recall::Known(lines),
            Some((lines, false)) => Recall::Known(self.keep(key, lines)?),
            None if self.working.is_some() => Recall::Wanted,
            None => {
                self.put_off.fetch_add(1, Ordering::Relaxed);
                Recall::Later
            }
        })
    }

    fn read(&self, key: &Hash, picture: &GrayImage) -> Result<Vec<SeenLine>, Unread> {
        let Some((model, on_page)) = self.working else { return Ok(Vec::new()) };
        self.keep(key, model.lines(self.context, picture).map_err(blocked)?).inspect(|_| on_page())
    }
}

impl FileOcr<'_> {
    fn keep(&self, key: &Hash, lines: Vec<SeenLine>) -> Result<Vec<SeenLine>, Unread> {
        self.store.write(|db| recognised::put(db, &self.scan, key, &lines)).map(|()| lines).map_err(blocked)
    }
}

fn blocked(error: Error) -> Unread {
    Unread::Blocked(format!("OCR stopped: {error}"))
}
