//! Hidden slides and shapes in PowerPoint's XML.

use super::Removed;
use crate::extract::Unread;
use crate::extract::office::xml::{self, Xml};

/// A slide without its hidden shapes, and whether all of it is hidden. It then stays, empty, to keep its number.
pub fn remove(slide: &[u8], removed: &mut Removed) -> Result<(Vec<u8>, bool), Unread> {
    let (mut is_hidden, mut shapes) = (false, Vec::new());
    let is_shape = |name: &[u8]| matches!(name, b"sp" | b"pic" | b"graphicFrame" | b"grpSp" | b"cxnSp");
    let pruned = xml::prune(slide, |step| {
        match step {
            Xml::Open(b"sld", it) => is_hidden = matches!(it.get("show").as_deref(), Some("0" | "false")),
            Xml::Open(name, _) if is_shape(name) => shapes.push(is_hidden),
            Xml::Open(b"cNvPr", it) if let Some(shape) = shapes.last_mut() => *shape |= it.is_true("hidden"),
            Xml::Close(b"t") => removed.has_text |= !is_hidden && shapes.contains(&true),
            Xml::Close(name) if is_shape(name) => return shapes.pop() == Some(true),
            _ => {}
        }
        false
    })?;
    removed.slides += usize::from(is_hidden);
    Ok((pruned, is_hidden))
}
