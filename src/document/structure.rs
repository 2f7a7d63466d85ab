//! A document's tree of sections, and the blocks of a text whose reader knew none.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::block::as_pair;
use super::{Block, Content, Kind, Markup, Place, Region, Value, definitions};
use crate::document::markdown;
use crate::text::{pattern, script};

/// Every passage below a heading repeats it, so a paragraph that was marked as one is cut short.
const MAX_TITLE_CHARS: usize = 300;
/// A longer line above a table is no caption of it.
const CAPTION_CHARS: usize = 120;
/// Of the text above a table, and of a caption that its file marks as one.
const CAPTION_LINES: [usize; 2] = [2, 4];

/// The text below a heading, or one definition in source code.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Section {
    pub title: String,
    /// Where it stands, including its heading and the sections inside it.
    #[serde(serialize_with = "as_pair")]
    pub range: Range<usize>,
    /// Where its heading ends.
    pub body: usize,
    /// The symbol of source code that it defines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub defines: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<Section>,
}

/// Text that no block and no passage crosses the ends of, such as a page.
pub struct Division<'a> {
    pub range: Range<usize>,
    place: &'a Place,
    /// Whether the sections before it end here.
    starts_afresh: bool,
}

impl Division<'_> {
    pub fn is_searched(&self) -> bool {
        !matches!(self.place, Place::Metadata | Place::Aside)
    }
}

impl Content {
    /// Parses the text if its reader gave no blocks, and makes of the blocks the sections and the tables' captions.
    pub fn complete_structure(&mut self) {
        if self.blocks.is_empty() {
            self.parse();
        }
        self.sections = match self.markup {
            Markup::Markdown => self.headed_sections(),
            Markup::Plain => Vec::new(),
            Markup::Code => nest(definitions::all(&self.text), self.text.len()),
        };
        add_captions(&self.text, &mut self.blocks, &mut 0);
        if self.text.contains(script::is_raised) {
            add_powers(&self.text, &mut self.blocks);
        }
    }

    pub fn divisions(&self) -> Vec<Division<'_>> {
        let stands_alone = |place: &Place| {
            matches!(
                place,
                Place::Page(_) | Place::Scan(_) | Place::Picture(_) | Place::Slide(_) | Place::Metadata | Place::Aside
            )
        };
        let mut divisions = Vec::new();
        let mut open = Division { range: 0..self.text.len(), place: &Place::Unlocated, starts_afresh: false };
        for Region { start, place } in &self.regions {
            // A part begins a region too.
            let begins_part = self.parts.binary_search_by_key(start, |(at, _)| *at).is_ok();
            if stands_alone(place) || begins_part || stands_alone(open.place) {
                divisions.push(Division { range: open.range.start..*start, ..open });
                let starts_afresh = begins_part || matches!(place, Place::Slide(_));
                open = Division { range: *start..self.text.len(), place, starts_afresh };
            }
        }
        divisions.push(open);
        divisions
    }

    /// People write lists and tables in plain text as Markdown has them, so it is parsed as that.
    fn parse(&mut self) {
        /// In plain text it underlines a title, and as a fence it would make code of all that follows.
        static TILDES: LazyLock<Regex> = LazyLock::new(|| pattern("(?m)^~{3,}$"));
        let text = match self.markup {
            Markup::Plain => TILDES.replace_all(&self.text, |line: &Captures| " ".repeat(line[0].len())),
            _ => self.text.as_str().into(),
        };
        let (mut blocks, mut links) = (Vec::new(), Vec::new());
        for Division { range, place, .. } in self.divisions().into_iter().filter(|it| !it.range.is_empty()) {
            if self.markup == Markup::Code || *place == Place::Metadata {
                blocks.push(Block::new(Kind::Code { lines: range.clone(), is_indented: false }, range));
                continue;
            }
            let (own, linked) = markdown::blocks(&text, range);
            blocks.extend(own);
            links.extend(linked.into_iter().filter(|_| self.markup == Markup::Markdown));
        }
        self.blocks = blocks;
        self.links.extend(links);
        self.links.sort_by_key(|(at, _)| *at);
    }

    fn headed_sections(&self) -> Vec<Section> {
        let (mut sections, mut headings) = (Vec::new(), Vec::new());
        for division in self.divisions() {
            if division.starts_afresh {
                sections.extend(nest(std::mem::take(&mut headings), division.range.start));
            }
            let blocks = Block::overlapping(&self.blocks, &division.range);
            for Block { range, kind, .. } in blocks.iter().filter(|_| division.is_searched()) {
                if let Kind::Heading { level, title } = kind {
                    let title = title.trim().chars().take(MAX_TITLE_CHARS).collect();
                    headings.push((usize::from(*level), Section::new(title, range.clone())));
                }
            }
        }
        sections.extend(nest(headings, self.text.len()));
        sections
    }
}

impl Section {
    pub(super) fn new(title: String, heading: Range<usize>) -> Self {
        Self { title, body: heading.end, range: heading, defines: None, sections: Vec::new() }
    }
}

/// Each section, given with its level, lasts until the next that is no deeper, or until `end`.
fn nest(sections: Vec<(usize, Section)>, end: usize) -> Vec<Section> {
    // From the last one back, with the nearest on top.
    let mut later = Vec::<(usize, Section)>::new();
    for (level, mut section) in sections.into_iter().rev() {
        while let Some((_, inner)) = later.pop_if(|(other, _)| *other > level) {
            section.sections.push(inner);
        }
        section.range.end = later.last().map_or(end, |(_, next)| next.range.start);
        later.push((level, section));
    }
    later.into_iter().rev().map(|(_, section)| section).collect()
}

/// Keeps the last short lines of a table's caption, or else of the text above it, which begins at `prose`.
fn add_captions(text: &str, blocks: &mut [Block], prose: &mut usize) {
    for Block { range, kind, children } in blocks {
        match kind {
            Kind::Table(table) => {
                let own = std::mem::take(&mut table.caption);
                let above = if own.is_empty() { &text[*prose..range.start] } else { "" };
                let lines = above.lines().map(markdown::without_margin).chain(own.iter().map(String::as_str));
                let nearest =
                    lines.rev().filter(|line| !line.is_empty()).take(CAPTION_LINES[usize::from(!own.is_empty())]);
                table.caption = nearest.filter(|it| it.chars().count() <= CAPTION_CHARS).map(str::to_owned).collect();
                table.caption.reverse();
                *prose = children.first().map_or(range.end, |note| note.range.start);
            }
            Kind::Heading { .. } | Kind::Code { is_indented: false, .. } => *prose = range.end,
            Kind::Html if text[range.clone()].trim_start().starts_with("<!--") => *prose = range.end,
            _ => add_captions(text, children, prose),
        }
    }
}

/// Gives a cell such as `10⁴` its value. It is ten with a note, if a line of the text opens with that mark.
fn add_powers(text: &str, blocks: &mut [Block]) {
    let marks = |line: &'_ str| line.chars().take_while(|c| script::is_raised(*c)).collect::<String>();
    let notes: Vec<_> = text.lines().filter(|line| line.starts_with(script::is_raised)).map(marks).collect();
    for block in blocks {
        let Kind::Table(table) = &mut block.kind else { continue };
        for row in &mut table.rows {
            for (column, cell) in (0..).zip(row.cells().map(|cell| text[cell].trim())).collect::<Vec<(u32, _)>>() {
                let Some(power) = cell.ends_with(script::is_raised).then(|| script::power_of_ten(cell)).flatten()
                else {
                    continue;
                };
                let has_note = notes.iter().any(|mark| cell.strip_prefix("10") == Some(mark));
                if let Err(at) = row.values.binary_search_by_key(&column, |(at, _)| *at) {
                    row.values.insert(at, (column, Value::Number(if has_note { 10.0 } else { power })));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree(text: &str, sections: &[Section]) -> String {
        let one = |it: &Section| {
            let last_line = text[it.range.clone()].trim_end().lines().last().unwrap();
            format!("{} to {last_line} [{}]", it.title, tree(text, &it.sections))
        };
        sections.iter().map(one).collect::<Vec<_>>().join(", ")
    }

    fn completed(text: &str, markup: Markup, regions: Vec<Region>) -> Content {
        let mut content = Content::new(text.to_owned(), markup, regions);
        content.complete_structure();
        content
    }

    #[test]
    fn a_section_goes_on_over_a_page_and_ends_with_its_slide() {
        let text = "# A\n\n### B\n\nb\n\n## C\n\nc\n\nmore\n\n## D\n\nd\n";
        let second = |place| vec![Region { start: text.find("more").unwrap(), place }];
        let sections = |place| tree(text, &completed(text, Markup::Markdown, second(place)).sections);
        assert_eq!(sections(Place::Page(2)), "A to d [B to b [], C to more [], D to d []]");
        assert_eq!(sections(Place::Slide(2)), "A to c [B to b [], C to c []], D to d []");
    }

    #[test]
    fn a_table_is_captioned_by_the_short_lines_above_it() {
        let text = "Earlier\n\n# Sales\n\nIn pounds\n\n|a|\n|-|\n|1|\n";
        let content = completed(text, Markup::Markdown, Vec::new());
        assert_eq!(content.blocks[3].table().unwrap().caption, ["In pounds"]);
        let content = completed(&text.replace("In pounds", "<!--\nA draft\n-->"), Markup::Markdown, Vec::new());
        assert!(content.blocks[3].table().unwrap().caption.is_empty());
    }

    #[test]
    fn an_underline_in_plain_text_opens_no_code() {
        let content = completed("Keys\n~~~~\n\nThe porter has them.\n", Markup::Plain, Vec::new());
        assert!(content.blocks.iter().map(|block| &block.kind).eq([&Kind::Paragraph; 2]));
    }
}
