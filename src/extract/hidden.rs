//! The account of what an author hid, and kb therefore left out.

use super::Job;

/// What was taken out of a text or a presentation.
#[derive(Debug, Default, PartialEq)]
pub struct Removed {
    /// Under `ingest.hidden_content`, nothing is.
    pub keeps_all: bool,
    pub slides: usize,
    pub has_text: bool,
}

impl Removed {
    pub fn new(job: &Job) -> Self {
        Self { keeps_all: job.limits.hidden_content, ..Self::default() }
    }

    /// Whether some text is to be left out, which is then noted.
    pub fn leaves_out(&mut self, is_hidden: bool, text: &str) -> bool {
        let is_taken = is_hidden && !self.keeps_all;
        self.has_text |= is_taken && !text.trim().is_empty();
        is_taken
    }

    pub fn notice(&self) -> Vec<String> {
        notice(self.things())
    }

    pub fn things(&self) -> impl Iterator<Item = String> {
        counted(self.slides, "slide").into_iter().chain(self.has_text.then(|| "some text".to_owned()))
    }
}

/// The report's line on some things that were left out, if there are any. It counts them and quotes nothing.
pub fn notice(things: impl Iterator<Item = String>) -> Vec<String> {
    let things = things.collect::<Vec<_>>().join(", ");
    let line = format!("left out as hidden by its author: {things}; turn on ingest.hidden_content to read all");
    Vec::from_iter((!things.is_empty()).then_some(line))
}

pub fn counted(count: usize, thing: &str) -> Option<String> {
    (count > 0).then(|| crate::text::language::counted(count, thing))
}
