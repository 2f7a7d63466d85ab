//! What an author hid. anydoc reads it like any other text, so it is given a copy that lacks it.

pub mod cells;
pub mod doc;
pub mod docx;
pub mod open_document;
pub mod ppt;
pub mod pptx;
pub mod rtf;

/// What was taken out of a text or a presentation.
#[derive(Debug, Default, PartialEq)]
pub struct Removed {
    pub slides: usize,
    pub has_text: bool,
}

impl Removed {
    pub fn notice(&self) -> Vec<String> {
        notice(counted(self.slides, "slide").into_iter().chain(self.has_text.then(|| "some text".to_owned())))
    }
}

/// The report's line on some things that were left out, if there are any. It counts them and quotes nothing.
pub fn notice(things: impl Iterator<Item = String>) -> Vec<String> {
    let things = things.collect::<Vec<_>>().join(", ");
    let line = format!("left out as hidden by its author: {things}; turn on ingest.hidden_content to read all");
    Vec::from_iter((!things.is_empty()).then_some(line))
}

pub fn counted(count: usize, thing: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {thing}{}", if count == 1 { "" } else { "s" }))
}
