//! Plain types that describe documents and the places in them.

use std::fmt;
use std::ops::Range;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// A file's whole text, with the map back to where each part stood.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Content {
    /// Lines end in `\n`.
    pub text: String,
    pub markup: Markup,
    /// From front matter or the file's own properties.
    pub title: Option<String>,
    /// From front matter. Dates in the name or the opening lines are found later, for every format.
    pub date: Option<Date>,
    /// From front matter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// Its other names, from front matter.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// In order of `start`. Each lasts until the next; text before the first is unlocated.
    pub regions: Vec<Region>,
}

impl Content {
    pub fn new(text: String, markup: Markup, regions: Vec<Region>) -> Self {
        Self { text, markup, title: None, date: None, tags: Vec::new(), aliases: Vec::new(), regions }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Markup {
    Markdown,
    /// Prose with no markup.
    Plain,
    /// Source code and data, whose line breaks matter.
    Code,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Region {
    /// A byte offset into the text.
    pub start: usize,
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// The region's lines are the file's lines from `first` on.
    Lines {
        first: u32,
    },
    Page(u32),
    Slide(u32),
    /// The region's lines are a table's rows from `first` on.
    Rows {
        sheet: Option<String>,
        first: u32,
    },
    /// Only the heading says where this is.
    Unlocated,
    /// Kept for reading but not cut into passages, as front matter is.
    Metadata,
}

/// Where a reader finds a stretch of text. Everything counts from 1, and ranges include both ends.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Location {
    pub lines: Option<[u32; 2]>,
    pub page: Option<u32>,
    pub slide: Option<u32>,
    pub sheet: Option<String>,
    pub rows: Option<[u32; 2]>,
}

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
}

impl Passage {
    /// One that no search ranked.
    pub fn at(document: &str, path: &str, text: String, location: Location, text_lines: [u32; 2]) -> Self {
        let (id, document, path) = (format!("{document}:{}", text_lines[0]), document.to_owned(), path.to_owned());
        Self { id, document, path, heading: None, text, score: 1.0, location, text_lines }
    }

    /// The path and the place, as in `docs/leave.md:12-19` or `report.pdf, page 3`.
    pub fn source(&self) -> String {
        format!("{}{}", self.path, self.location)
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = |[first, last]: [u32; 2]| if first == last { first.to_string() } else { format!("{first}-{last}") };
        if let Some(lines) = self.lines {
            write!(f, ":{}", span(lines))?;
        }
        if let Some(page) = self.page {
            write!(f, ", page {page}")?;
        }
        if let Some(slide) = self.slide {
            write!(f, ", slide {slide}")?;
        }
        if let Some(sheet) = &self.sheet {
            write!(f, ", sheet {sheet}")?;
        }
        if let Some(rows) = self.rows {
            write!(f, ", {} {}", if rows[0] == rows[1] { "row" } else { "rows" }, span(rows))?;
        }
        Ok(())
    }
}

/// What a collection knows of one document, without its text.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct DocumentInfo {
    pub id: String,
    pub path: String,
    pub title: Option<String>,
    /// The date that the document gives itself.
    #[schema(value_type = Option<String>, format = Date)]
    pub date: Option<Date>,
    pub passages: usize,
    /// The size of the file.
    pub bytes: u64,
    #[schema(value_type = String, format = DateTime)]
    pub read_at: Timestamp,
    /// Why the file no longer reads, when this is its last good version.
    pub stale: Option<String>,
    /// Parts of the file that could not be read.
    pub warnings: Vec<String>,
}

/// A file that was not read, and why.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    pub path: String,
    pub reason: String,
}

/// Turns byte ranges of one text into locations, each in logarithmic time.
pub struct Locator<'a> {
    regions: &'a [Region],
    line_starts: Vec<usize>,
}

impl<'a> Locator<'a> {
    pub fn new(content: &'a Content) -> Self {
        let after_breaks = content.text.match_indices('\n').map(|(at, _)| at + 1);
        Self { regions: &content.regions, line_starts: std::iter::once(0).chain(after_breaks).collect() }
    }

    fn line(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    fn region(&self, offset: usize) -> Option<&'a Region> {
        self.regions[..self.regions.partition_point(|region| region.start <= offset)].last()
    }

    pub fn text_lines(&self, range: &Range<usize>) -> [u32; 2] {
        [self.line(range.start), self.line(range.end.saturating_sub(1).max(range.start))]
    }

    pub fn locate(&self, range: &Range<usize>) -> Location {
        let counted = |offset: usize| {
            let region = self.region(offset)?;
            match region.place {
                Place::Lines { first } | Place::Rows { first, .. } => {
                    Some(first + self.line(offset) - self.line(region.start))
                }
                _ => None,
            }
        };
        let last = counted(range.end.saturating_sub(1).max(range.start));
        let span = counted(range.start).or(last).map(|first| [first, last.unwrap_or(first).max(first)]);
        let place =
            |offset| self.region(offset).map(|region| &region.place).filter(|place| **place != Place::Unlocated);
        match place(range.start).or_else(|| place(range.end.saturating_sub(1))) {
            Some(Place::Lines { .. }) => Location { lines: span, ..Location::default() },
            Some(Place::Page(page)) => Location { page: Some(*page), ..Location::default() },
            Some(Place::Slide(slide)) => Location { slide: Some(*slide), ..Location::default() },
            Some(Place::Rows { sheet, .. }) => Location { sheet: sheet.clone(), rows: span, ..Location::default() },
            // Front matter opens its file.
            Some(Place::Metadata) => Location { lines: Some(self.text_lines(range)), ..Location::default() },
            _ => Location::default(),
        }
    }
}

/// A passage as it is cut from its document and stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Chunk {
    pub heading: Option<String>,
    /// The header of the table that `text` continues.
    pub table_header: Option<String>,
    pub text: String,
    /// What models read before the text: as much of its headings and its table's header as fits.
    pub lead: String,
    /// How many bytes at the start of `text` the lead stands for.
    pub opening: usize,
    /// The white space that parts it from the chunk before, when both are in one section.
    pub gap: Option<String>,
    /// What it begins in the middle of, which says whether the chunk before belongs with it.
    pub continues: Option<Block>,
    pub location: Location,
    pub text_lines: [u32; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    Paragraph,
    List,
    Code,
    Table,
}

impl Chunk {
    /// The text as a reader sees it, with a table's header restored.
    pub fn shown(&self) -> String {
        self.table_header.iter().chain([&self.text]).map(String::as_str).collect::<Vec<_>>().join("\n")
    }

    /// The text that models read. The file's name is not in it, so a rename changes no vector.
    pub fn embedded(&self) -> String {
        format!("{}{}", self.lead, &self.text[self.opening..])
    }
}
