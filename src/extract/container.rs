//! A document that is made of other files, as an archive or a message is.

use std::path::Path;

use super::hidden::Removed;
use super::writer::Writer;
use super::{Extracted, Extractor, Job, Unread, credentials, tidy};

/// A large archive can have a fault in thousands of files.
const MOST_WARNINGS: usize = 20;

#[derive(Default)]
pub struct Container {
    pub writer: Writer,
    warnings: Vec<String>,
    left_out: Vec<String>,
}

impl Container {
    /// Reads an inner file by its `name`, as the part that citations call `part`.
    pub fn include(
        &mut self,
        job: &Job,
        part: &str,
        (name, size): (&str, u64),
        bytes: impl FnOnce() -> Result<Vec<u8>, Unread>,
    ) {
        let (extractor, path) = (Extractor::new(job.limits), Path::new(name));
        let read = || {
            let bytes = extractor.load(path, size, bytes)?;
            extractor.screened(path, &bytes, |format| (format.read)(&bytes, job))
        };
        match job.deeper(read) {
            Ok(inner) => {
                inner.warnings.iter().for_each(|warning| self.warn(part, warning));
                self.left_out.extend(inner.left_out.iter().map(|reason| about(part, reason)));
                self.writer.include(part, inner.content);
            }
            Err(unread) if unread == credentials::skipped() => self.left_out.push(about(part, unread.reason())),
            Err(Unread::Skipped(_)) if size == 0 || job.limits.ocr && super::picture::is_named(name) => {}
            Err(unread) => self.warn(part, unread.reason()),
        }
    }

    pub fn note_left_out(&mut self, part: &str, removed: &Removed) {
        self.left_out.extend(removed.notice().iter().map(|reason| about(part, reason)));
    }

    pub fn warn(&mut self, part: &str, reason: &str) {
        self.warnings.push(about(part, reason));
    }

    pub fn finish(self) -> Extracted {
        let warnings = shortened(self.warnings, "were not read");
        let left_out = shortened(self.left_out, "have hidden content or credentials, which were left out");
        Extracted { warnings, left_out, ..self.writer.finish().into() }
    }
}

fn about(part: &str, reason: &str) -> String {
    format!("{}: {reason}", tidy::one_line(part))
}

fn shortened(mut warnings: Vec<String>, fate: &str) -> Vec<String> {
    if warnings.len() > MOST_WARNINGS {
        let others = warnings.drain(MOST_WARNINGS..).count();
        warnings.push(format!("{others} more of its parts {fate}"));
    }
    warnings
}
