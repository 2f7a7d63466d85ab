//! Copies of documents that say in plain characters what a reader sees.
//!
//! anydoc reads hidden text like any other, passes over symbols and form fields, and knows no raised text. So it is
//! given a copy that lacks the first and spells out the rest.

pub mod doc;
pub mod docx;
pub mod epub;
pub mod open_document;
pub mod ppt;
pub mod pptx;
pub mod rtf;

use super::xml::Edit;
use crate::extract::hidden::Removed;
use crate::extract::look::Look;

/// Longer chains of styles are loops.
const LONGEST_CHAIN: usize = 64;

/// What becomes of some text in an XML part. Text that cannot be seen still keeps its neighbours apart.
fn as_seen(text: &str, look: Look, removed: &mut Removed) -> Edit {
    if removed.leaves_out(look.is_invisible(), text) {
        Edit::Replace(" ".to_owned())
    } else if look.changes_characters() {
        Edit::Replace(quick_xml::escape::escape(look.shown(text)).into_owned())
    } else {
        Edit::Keep
    }
}

pub fn holds(bytes: &[u8], text: &str) -> bool {
    bytes.windows(text.len()).any(|it| it == text.as_bytes())
}
