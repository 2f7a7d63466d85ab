//! Plain types that describe documents and the places in them.

mod block;
mod chunk;
pub mod clauses;
mod definitions;
pub mod dialect;
pub mod excerpt;
pub mod filter;
mod layout;
mod location;
pub mod markdown;
mod model_record;
mod part;
mod passage;
mod structure;
mod table;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::block::{Block, Kind};
pub use self::chunk::{Chunk, Continued, MAX_HEADER_BYTES};
pub use self::clauses::Clause;
pub use self::dialect::{Dialect, Role};
pub use self::layout::Layout;
pub use self::location::{Location, Locator};
pub use self::model_record::ModelRecord;
pub use self::part::{Cell, Element, Item, Part, Span, Style};
pub use self::passage::Passage;
pub use self::structure::Section;
pub use self::table::{Row, Table, Value};

/// A file's whole text, with its structure and the map back to where each part stood.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Content {
    /// Lines end in `\n`.
    pub text: String,
    pub markup: Markup,
    /// The outermost ones, in order. A reader that knows none leaves them to [`Content::complete_structure`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<Block>,
    /// The outermost ones, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<Section>,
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
    /// Where the sentences that cross a page go on to the next. Each is kept whole, on the page that it began on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub page_turns: Vec<usize>,
    /// Where each message, attachment or archived file begins, with what a citation calls it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<(usize, String)>,
    /// Its links in order, each with a place in or at the end of its words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<(usize, Link)>,
    /// The names by which an address reaches a web page's headings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub anchors: Vec<(usize, String)>,
    /// Where a document from a site or a repository is on the web.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub address: Option<Address>,
    /// The stretches of the text that are sheets of which something was left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<(std::ops::Range<usize>, HiddenCells)>,
    /// The messages and archived files that have dates of their own, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dates: Vec<(std::ops::Range<usize>, Date)>,
    /// Of a note that shows others in the place of its embeds: its own text and regions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_written: Option<(String, Vec<Region>)>,
}

/// How many rows and columns of a sheet were left out because its author hid them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct HiddenCells {
    pub rows: usize,
    pub columns: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Link {
    /// The words that link.
    pub text: String,
    pub url: String,
}

impl Link {
    /// Only an address that leads somewhere from outside its document is worth keeping.
    pub fn outward(text: &str, url: &str) -> Option<Self> {
        let url = url::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"))?;
        Some(Self { text: text.to_owned(), url: url.into() })
    }

    /// Writes the address after the link's words, if `text` has those and does not show the address already.
    pub fn spell_out_in(&self, text: &mut String) {
        let is_shown = text.contains(&self.url) || Self::outward("", &self.text).is_some_and(|it| it.url == self.url);
        if let Some(start) = text.find(&self.text).filter(|_| !is_shown) {
            text.insert_str(start + self.text.len(), &format!(" (link: <{}>)", self.url));
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub url: String,
    /// What the host wants before the first and before the last of some lines.
    pub line_marks: Option<[String; 2]>,
}

impl Content {
    pub fn new(text: String, markup: Markup, regions: Vec<Region>) -> Self {
        Self { text, markup, regions, ..Self::default() }
    }

    /// That of the message or the archived file at a place in the text, or else the document's own.
    pub fn date_at(&self, offset: usize) -> Option<Date> {
        let next = self.dates.get(self.dates.partition_point(|(range, _)| range.end <= offset));
        next.filter(|(range, _)| range.contains(&offset)).map(|(_, date)| *date).or(self.date)
    }

    /// The last page with text, if the file itself has pages and not only something inside it.
    pub fn pages(&self) -> u32 {
        let page = |region: &Region| match region.place {
            Place::Page(page) | Place::Scan(Some(page)) => page,
            ref place => u32::from(*place == Place::Scan(None)),
        };
        self.regions.iter().filter(|_| self.parts.is_empty()).map(page).max().unwrap_or(0)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Markup {
    #[default]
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
    /// All of the region stands for this one line, which embeds another note.
    Line(u32),
    Page(u32),
    /// A page or a lone picture that was read by OCR.
    Scan(Option<u32>),
    /// A picture inside the document that was read by OCR, with its slide if it is on one.
    Picture(Option<u32>),
    Slide(u32),
    /// Of a notebook.
    Cell(u32),
    /// Seconds into a recording.
    Time(u32),
    /// The region's lines are a table's rows from `first` on.
    Rows {
        sheet: Option<String>,
        first: u32,
    },
    /// Only the heading says where this is.
    Unlocated,
    /// Kept for reading but not cut into passages, as front matter is.
    Metadata,
    /// The same for text that has no lines of its own, such as a site's menu.
    Aside,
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

/// What a citation calls the part that has a document's headers and footers.
pub const MARGINS: &str = "header and footer";

/// Between the headings that a passage stands under.
pub const TRAIL_SEPARATOR: &str = " › ";

/// A line of text that OCR found, in pixels of its picture once that is upright.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SeenLine {
    pub text: String,
    pub left: f32,
    pub right: f32,
    pub middle: f32,
    pub height: f32,
    /// Where it is in the picture as that lies.
    #[serde(default)]
    pub outline: Outline,
}

/// A line's corners, clockwise from the top of its start, as shares of its page's width and height.
pub type Outline = [[f32; 2]; 4];

#[cfg(test)]
mod tests {
    use super::Link;

    #[test]
    fn a_link_is_spelled_out_unless_its_words_are_its_address() {
        let spelled = |words: &str| {
            let mut text = format!("Open {words} now.");
            Link::outward(words, "http://Example.com:8080").unwrap().spell_out_in(&mut text);
            text
        };
        assert_eq!(spelled("the page"), "Open the page (link: <http://example.com:8080/>) now.");
        assert_eq!(spelled("http://Example.com:8080"), "Open http://Example.com:8080 now.");
    }
}
