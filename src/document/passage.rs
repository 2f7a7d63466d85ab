//! A passage as searches return it and answers cite it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Dialect, Link, Location, excerpt};

/// A stretch of a document, as searches return it and answers cite it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Passage {
    pub id: String,
    /// The id of its document.
    pub document: String,
    /// Ends with the file's path below the ingested folder.
    pub path: String,
    /// The headings above it, outermost first.
    pub heading: Option<String>,
    pub text: String,
    /// Orders one list of results, and means nothing beyond it.
    pub score: f32,
    #[serde(flatten)]
    pub location: Location,
    /// The lines of the document's extracted text that it covers, for reading on from it.
    pub text_lines: [u32; 2],
    /// Where its links lead.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// Its opening words without marks, for a list. A search's results and a reply's citations have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub preview: Option<String>,
}

impl Passage {
    /// One that no search ranked.
    pub fn at(document: &str, path: &str, text: String, location: Location, text_lines: [u32; 2]) -> Self {
        let (id, document, path) = (format!("{document}:{}", text_lines[0]), document.to_owned(), path.to_owned());
        Self {
            id,
            document,
            path,
            heading: None,
            text,
            score: 1.0,
            location,
            text_lines,
            links: Vec::new(),
            preview: None,
        }
    }

    pub fn add_preview(&mut self) {
        self.preview = Some(excerpt::preview(&self.words()));
    }

    pub fn dialect(&self) -> Dialect {
        Dialect::of(&self.path, self.location.part.as_deref())
    }

    /// Its text without marks.
    pub fn words(&self) -> String {
        excerpt::words(&self.text, self.dialect())
    }

    /// The path and the lines that `file_read` takes, and the place too where that says more.
    pub fn place_to_read(&self) -> String {
        let (Self { path, text_lines: [first, last], location, .. }, lines) = (self, Some(self.text_lines));
        let more =
            Location { lines: location.lines.filter(|_| location.lines != lines), ..location.clone() }.to_string();
        let more = Some(more.trim_start_matches([',', ' '])).filter(|it| !it.is_empty()).map(|it| format!(" ({it})"));
        format!("{path}:{first}-{last}{}", more.unwrap_or_default())
    }

    /// The path and the place, as in `docs/leave.md:12-19` or `report.pdf, page 3`.
    pub fn source(&self) -> String {
        crate::text::escape_breaks(&format!("{}{}", self.path, self.location))
    }
}
