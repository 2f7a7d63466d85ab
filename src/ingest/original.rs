//! Goes back to a document's file, to show one of its pages.

use std::fs;
use std::num::NonZeroU32;

use super::Ingester;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::extract::{self, PageRequest};
use crate::store::recognised::{self, Scan};
use crate::system::{disk, signature};

impl Ingester {
    /// Renders a page as a JPEG. It fails unless the file still has exactly the bytes that were ingested.
    pub fn draw_page(&self, context: &Context, id: &str, page: NonZeroU32, passage: String) -> Result<Vec<u8>> {
        let document = self.collections.document(context, id)?;
        if page.get() > document.content.pages() {
            return Err(Error::not_found("the document has no such page to draw"));
        }
        let (origin, index) = (&document.origin, page.get() as usize - 1);
        let is_alike = fs::metadata(origin).is_ok_and(|it| it.is_file() && it.len() == document.info.bytes);
        let bytes = is_alike.then(|| disk::read(origin).ok()).flatten();
        let bytes = bytes
            .filter(|bytes| signature::content_hash(bytes) == document.hash)
            .ok_or_else(|| Error::conflict("the file has changed since it was read, or is on another machine"))?;
        let (scan, key) = (
            Scan { collection: &context.collection, hash: document.hash, origin },
            extract::page_key(&document.hash, index),
        );
        let seen = self.store.read(|db| recognised::get(db, &scan, &key))?.unwrap_or_default().0;
        let drawn = extract::draw_page(PageRequest { index, passage, seen }, &bytes, &self.settings.ingest, context);
        context.check()?;
        drawn.map_err(|unread| Error::conflict(unread.reason()))
    }
}
