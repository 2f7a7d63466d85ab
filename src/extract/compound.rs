//! A document that is made of other files, as an archive or a message is.

use std::path::Path;

use super::writer::Writer;
use super::{Extractor, Job, Unread, tidy};

/// A large archive can have a fault in thousands of files.
const MOST_WARNINGS: usize = 20;

#[derive(Default)]
pub struct Compound {
    pub writer: Writer,
    warnings: Vec<String>,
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
