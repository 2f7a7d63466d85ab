//! The chapters of a book, in which text may be given the colour of its background.

use super::{as_seen, holds};
use crate::extract::hidden::Removed;
use crate::extract::html;
use crate::extract::look::{Look, Paint};
use crate::extract::office::xml::{self, Edit, Xml};

/// Whether a part of a book is a style sheet that may put a colour behind any text, or has one.
pub fn may_paint(part: &[u8]) -> bool {
    holds(part, "background") && (holds(part, "<style") || !holds(part, "<body"))
}

/// A part that is no well-formed chapter stays as it is.
pub fn remove_invisible(part: &mut Vec<u8>, may_paint: bool, removed: &mut Removed) {
    if !holds(part, "<body") || !holds(part, "color") {
        return;
    }
    let mut open = Vec::<Look>::new();
    let seen = xml::rewrite(part, |step| {
        let outer = open.last().copied().unwrap_or_default();
        match step {
            // A link has a colour of its own.
            Xml::Open(b"a", _) => open.push(Look::APART),
            Xml::Open(_, it) => {
                let own = html::colours(&|name| it.get(name));
                open.push(own.within(Look::on(may_paint.then_some(Paint::Unknown))).within(outer));
            }
            Xml::Close(_) => _ = open.pop(),
            Xml::Text(text) => return as_seen(text, outer, removed),
        }
        Edit::Keep
    });
    if let Ok(seen) = seen {
        *part = seen;
    }
}
