//! What to ingest, search for or ask. The terminal also fills in the fields that have no public method.

use std::fmt;
use std::path::{Path, PathBuf};

use jiff::SignedDuration;

use crate::agent::Event;
use crate::document::filter::Filter;
use crate::ingest::Progress;
use crate::mirror::Place;
use crate::search::{Mode, USUAL_RESULTS};

/// The files and folders to ingest. A single path converts to this, so `kb.ingest("docs")` works.
#[derive(Default)]
#[must_use]
pub struct Sources {
    pub(crate) paths: Vec<PathBuf>,
    /// Sites and repositories, and how often to fetch them again.
    pub(crate) places: Vec<Place>,
    pub(crate) every: Option<SignedDuration>,
    pub(crate) exclude: Vec<String>,
    pub(crate) unexclude: Vec<String>,
    pub(crate) observer: Option<Box<dyn Fn(Progress) + Send + Sync>>,
}

impl Sources {
    /// With no path added, this stands for every source that the collection remembers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file or a folder.
    pub fn path(mut self, path: impl AsRef<Path>) -> Self {
        self.paths.push(path.as_ref().to_owned());
        self
    }

    /// Leaves out the files that match a glob such as `*.log`, now and in later ingests.
    pub fn exclude(mut self, glob: &str) -> Self {
        self.exclude.push(glob.to_owned());
        self
    }
}

impl<P: AsRef<Path>> From<P> for Sources {
    fn from(path: P) -> Self {
        Self::new().path(path)
    }
}

impl fmt::Debug for Sources {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Sources");
        fields.field("paths", &self.paths).field("exclude", &self.exclude).finish_non_exhaustive()
    }
}

/// What to search for. A string converts to this, so `kb.search("annual leave")` works.
#[derive(Debug, Clone)]
#[must_use]
pub struct Query {
    pub(crate) text: String,
    pub(crate) limit: usize,
    pub(crate) mode: Mode,
    pub(crate) filter: Filter,
}

impl Query {
    /// Searches all documents by meaning and by keywords, for the best 3 passages.
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), limit: USUAL_RESULTS, mode: Mode::default(), filter: Filter::default() }
    }

    /// How many passages to return, from 1 to 100.
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Searches only this file, folder or glob. Call it again to add another.
    pub fn path(mut self, glob: &str) -> Self {
        self.filter.path.push(glob.to_owned());
        self
    }
}

impl<S: AsRef<str>> From<S> for Query {
    fn from(text: S) -> Self {
        Self::new(text.as_ref())
    }
}

/// What to ask. A string converts to this, so `kb.ask("Who owns DNS?")` works.
#[derive(Debug, Clone)]
#[must_use]
pub struct Question {
    pub(crate) text: String,
    pub(crate) session: Option<String>,
    pub(crate) filter: Filter,
    pub(crate) observer: fn(&Event),
}

impl Question {
    /// A question that stands alone, and is put to all documents.
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), session: None, filter: Filter::default(), observer: |_| {} }
    }

    /// Continues the stored conversation of this name, or starts it. A follow-up needs one, and so does a yes to
    /// something that kb has offered to do.
    pub fn session(self, name: &str) -> Self {
        Self { session: Some(name.to_owned()), ..self }
    }

    /// Asks only this file, folder or glob. Call it again to add another.
    pub fn path(mut self, glob: &str) -> Self {
        self.filter.path.push(glob.to_owned());
        self
    }
}

impl<S: AsRef<str>> From<S> for Question {
    fn from(text: S) -> Self {
        Self::new(text.as_ref())
    }
}
