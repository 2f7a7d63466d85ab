//! Where a stretch of a document's text stood in its file.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Address, Content, Place, Region};

/// Where a reader finds a stretch of text. Everything counts from 1, and ranges include both ends.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Location {
    pub lines: Option<[u32; 2]>,
    pub page: Option<u32>,
    /// The next page, if the last sentence ends there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_page: Option<u32>,
    pub slide: Option<u32>,
    pub sheet: Option<String>,
    pub rows: Option<[u32; 2]>,
    /// The message, attachment or archived file that the other fields count in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// Of a notebook.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cell: Option<u32>,
    /// Seconds into a recording.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seconds: Option<u32>,
    /// Whether the text was read from a picture, and so may have slips.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ocr: bool,
    /// Where this is on its site, or in its repository.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The collection that holds it, if a list of collections was asked of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub collection: Option<String>,
}

impl Location {
    /// From here to the end of `last`.
    pub fn through(&self, last: &Self) -> Self {
        let join = |a: Option<[u32; 2]>, b: Option<[u32; 2]>| a.zip(b).map(|(a, b)| [a[0], b[1]]).or(a).or(b);
        let lines = join(self.lines, last.lines);
        // An address that names lines ends in the last of them.
        let extended = |url: &str| {
            let start = url.strip_suffix(&self.lines?[1].to_string()).filter(|it| it.contains('#'))?;
            Some(format!("{start}{}", lines?[1]))
        };
        let url = self.url.as_deref().and_then(extended).or_else(|| self.url.clone());
        Self {
            lines,
            rows: join(self.rows, last.rows),
            last_page: last.last_page.or(self.last_page),
            url,
            ..self.clone()
        }
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let span = |[first, last]: [u32; 2]| if first == last { first.to_string() } else { format!("{first}-{last}") };
        if let Some(part) = &self.part {
            write!(f, " › {part}")?;
        }
        if let Some(lines) = self.lines {
            write!(f, ":{}", span(lines))?;
        }
        match (self.page, self.last_page) {
            (Some(first), Some(last)) => write!(f, ", pages {first}-{last}")?,
            (Some(page), None) => write!(f, ", page {page}")?,
            _ => {}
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
        if let Some(cell) = self.cell {
            write!(f, ", cell {cell}")?;
        }
        if let Some(seconds) = self.seconds {
            write!(f, ", at {}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
        }
        if self.ocr {
            f.write_str(", read by OCR")?;
        }
        if let Some(collection) = &self.collection {
            write!(f, ", in {collection}")?;
        }
        self.url.iter().try_for_each(|url| write!(f, " <{url}>"))
    }
}

/// Turns byte ranges of one text into locations, each in logarithmic time.
pub struct Locator<'a> {
    content: &'a Content,
    line_starts: Vec<usize>,
}

impl<'a> Locator<'a> {
    pub fn new(content: &'a Content) -> Self {
        let after_breaks = content.text.match_indices('\n').map(|(at, _)| at + 1);
        Self { content, line_starts: std::iter::once(0).chain(after_breaks).collect() }
    }

    fn line(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    fn region(&self, offset: usize) -> Option<&'a Region> {
        let regions = &self.content.regions;
        regions[..regions.partition_point(|region| region.start <= offset)].last()
    }

    pub fn text_lines(&self, range: &Range<usize>) -> [u32; 2] {
        [self.line(range.start), self.line(range.end.saturating_sub(1).max(range.start))]
    }

    pub fn locate(&self, range: &Range<usize>) -> Location {
        let Content { parts, anchors, address, page_turns, .. } = self.content;
        let last_up_to = |all: &'a [(usize, String)], end| all[..all.partition_point(|(at, _)| *at <= end)].last();
        let location = self.place(range);
        let url = address.as_ref().map(|Address { url, line_marks }| {
            match (line_marks, location.lines, location.page, last_up_to(anchors, range.end)) {
                (Some([from, to]), Some([first, last]), ..) => format!("{url}{from}{first}{to}{last}"),
                (None, _, Some(page), _) => format!("{url}#page={page}"),
                (None, _, _, Some((_, anchor))) => format!("{url}#{anchor}"),
                _ => url.clone(),
            }
        });
        let turn = page_turns.get(page_turns.partition_point(|at| *at < range.start));
        let last_page = location.page.filter(|_| turn.is_some_and(|at| range.contains(at))).map(|page| page + 1);
        Location { last_page, part: last_up_to(parts, range.start).map(|(_, name)| name.clone()), url, ..location }
    }

    fn place(&self, range: &Range<usize>) -> Location {
        let counted = |offset: usize| {
            let region = self.region(offset)?;
            match region.place {
                Place::Lines { first } | Place::Rows { first, .. } => {
                    Some(first + self.line(offset) - self.line(region.start))
                }
                Place::Line(line) => Some(line),
                // Front matter opens its file.
                Place::Metadata => Some(1 + self.line(offset) - self.line(region.start)),
                _ => None,
            }
        };
        let last = counted(range.end.saturating_sub(1).max(range.start));
        let span = counted(range.start).or(last).map(|first| [first, last.unwrap_or(first).max(first)]);
        let place =
            |offset| self.region(offset).map(|region| &region.place).filter(|place| **place != Place::Unlocated);
        match place(range.start).or_else(|| place(range.end.saturating_sub(1))) {
            Some(Place::Lines { .. } | Place::Line(_) | Place::Metadata) => {
                Location { lines: span, ..Location::default() }
            }
            Some(Place::Page(page)) => Location { page: Some(*page), ..Location::default() },
            Some(Place::Slide(slide)) => Location { slide: Some(*slide), ..Location::default() },
            Some(Place::Rows { sheet, .. }) => Location { sheet: sheet.clone(), rows: span, ..Location::default() },
            Some(Place::Scan(page)) => Location { page: *page, ocr: true, ..Location::default() },
            Some(Place::Picture(slide)) => Location { slide: *slide, ocr: true, ..Location::default() },
            Some(Place::Cell(cell)) => Location { cell: Some(*cell), ..Location::default() },
            Some(Place::Time(seconds)) => Location { seconds: Some(*seconds), ..Location::default() },
            _ => Location::default(),
        }
    }
}
