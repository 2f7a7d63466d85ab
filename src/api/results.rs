//! What an ingest, a search and a question give back.

use crate::document::Problem;
use crate::{agent, document, ingest};

/// What an ingest did.
#[derive(Debug, Clone)]
pub struct IngestReport(pub(crate) ingest::Report);

impl IngestReport {
    /// How many documents are new.
    pub fn added(&self) -> usize {
        self.0.added
    }

    /// How many documents had changed, and were read again.
    pub fn updated(&self) -> usize {
        self.0.updated
    }

    /// How many documents were dropped, because their files are gone or are now excluded.
    pub fn removed(&self) -> usize {
        self.0.removed
    }

    /// How many documents were up to date already.
    pub fn unchanged(&self) -> usize {
        self.0.unchanged
    }

    /// The path of each file that could not be read, and the reason.
    pub fn failed(&self) -> Vec<(&str, &str)> {
        pairs(&self.0.failed)
    }

    /// The path of each file that was left out on purpose, such as one of an unknown format, and the reason.
    pub fn skipped(&self) -> Vec<(&str, &str)> {
        pairs(&self.0.skipped)
    }

    /// The path of each file or folder that needs a look, such as one that was read only in part, and the reason.
    pub fn warnings(&self) -> Vec<(&str, &str)> {
        pairs(&self.0.warnings)
    }
}

fn pairs(problems: &[Problem]) -> Vec<(&str, &str)> {
    problems.iter().map(|Problem { path, reason }| (path.as_str(), reason.as_str())).collect()
}

/// A stretch of a document, which a search has found or an answer cites.
#[derive(Debug, Clone)]
pub struct Passage(pub(crate) document::Passage);

impl Passage {
    /// Its text, as Markdown.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The path of its document, which begins with the name of the folder that was ingested.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The headings above it, outermost first, as in `Leave policy › Annual leave`.
    pub fn heading(&self) -> Option<&str> {
        self.0.heading.as_deref()
    }

    /// The page that it begins on, counted from 1, if its document has pages.
    pub fn page(&self) -> Option<u32> {
        self.0.location.page
    }

    /// Where a person can find it, as in `docs/leave.md:12-19` or `docs/report.pdf, page 3`.
    pub fn source(&self) -> String {
        self.0.source()
    }

    /// All its fields as a JSON object, as `kb search --json` prints each passage.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).unwrap_or_default()
    }
}

/// The reply to a question.
#[derive(Debug, Clone)]
pub struct Answer {
    pub(crate) whole: agent::Answer,
    citations: Vec<Passage>,
}

/// How a question ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// The reply answers the question.
    Answered,
    /// kb found no clear answer. The reply may show the closest text.
    NotFound,
    /// The reply is a question, or an offer to make a change. Answer it in the same [session](super::Question::session).
    NeedsInput,
    /// A tool failed, and the reply says why.
    Failed,
}

impl Answer {
    pub(super) fn new(whole: agent::Answer) -> Self {
        Self { citations: whole.citations.iter().cloned().map(Passage).collect(), whole }
    }

    /// The reply, as Markdown. In it, `[1]` refers to the first of the [citations](Self::citations).
    pub fn text(&self) -> &str {
        &self.whole.answer
    }

    /// How the question ended. Look at this before you rely on the text.
    pub fn status(&self) -> Status {
        match self.whole.status {
            agent::Status::Answered => Status::Answered,
            agent::Status::NotFound => Status::NotFound,
            agent::Status::NeedsInput => Status::NeedsInput,
            agent::Status::Failed => Status::Failed,
        }
    }

    /// The passages that the reply rests on. With [`Status::NotFound`], these are only the nearest ones.
    pub fn citations(&self) -> &[Passage] {
        &self.citations
    }

    /// All its fields as a JSON object, as `kb ask --json` prints them. They include the strength of the evidence, the
    /// claims that kb could not confirm, and each call to a tool.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.whole).unwrap_or_default()
    }
}
