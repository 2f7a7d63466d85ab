//! Finds a document's sections, and the blocks in each.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::definitions::{self, Definition};
use crate::document::{Block, Content, Link, Markup, Place, Region};

/// Every passage below a heading repeats it, so a paragraph that was marked as one is cut short.
const MAX_HEADING_CHARS: usize = 300;
const BARE_OPENING: usize = 120;

/// The text from one heading to the next, on one page or slide.
#[derive(Default)]
pub struct Section {
    /// Outermost first.
    pub trail: Vec<String>,
    /// The symbol of source code that it defines.
    pub defines: Option<String>,
    pub range: Range<usize>,
    /// Where the headings that open it end.
    pub body: usize,
    pub blocks: Vec<(Range<usize>, Block)>,
    /// Where blocks begin, those inside lists and quotes too.
    pub inner_starts: Vec<usize>,
    /// The links that are written in the text, each with where it begins.
    pub links: Vec<(usize, Link)>,
}

pub fn sections(content: &Content) -> Vec<Section> {
    let mut outline = Outline::default();
    for (range, starts_afresh) in stretches(content) {
        if starts_afresh {
            outline.trail.clear();
        }
        outline.open(range.start);
        match content.markup {
            Markup::Markdown => outline.read_markdown(&content.text, range.clone()),
            Markup::Plain => outline.read_paragraphs(&content.text, range.clone(), Block::Paragraph),
            Markup::Code => outline.read_code(&content.text, range.clone()),
        }
        outline.close(range.end);
    }
    outline.sections.retain(|section| !content.text[section.range.clone()].trim().is_empty());
    outline.sections
}

/// The stretches that no passage may cross, each with whether the headings before it have ended.
fn stretches(content: &Content) -> Vec<(Range<usize>, bool)> {
    let stands_alone = |place: &Place| {
        matches!(place, Place::Page(_) | Place::Scan(_) | Place::Slide(_) | Place::Metadata | Place::Aside)
    };
    // A part begins a region too.
    let begins_part = |start: usize| content.parts.binary_search_by_key(&start, |(at, _)| *at).is_ok();
    let mut starts = vec![(0, &Place::Unlocated)];
    for Region { start, place } in &content.regions {
        if stands_alone(place) || begins_part(*start) || starts.last().is_some_and(|(_, place)| stands_alone(place)) {
            starts.push((*start, place));
        }
    }
    let ends = starts.iter().skip(1).map(|(start, _)| *start).chain([content.text.len()]);
    let stretch = |(&(start, place), end): (&(usize, &Place), usize)| {
        let end = if matches!(place, Place::Metadata | Place::Aside) { start } else { end };
        (start..end, matches!(place, Place::Slide(_)) || begins_part(start))
    };
    starts.iter().zip(ends).map(stretch).collect()
}

#[derive(Default)]
struct Outline {
    trail: Vec<(HeadingLevel, String)>,
    sections: Vec<Section>,
}

impl Outline {
    fn open(&mut self, start: usize) {
        let trail = self.trail.iter().map(|(_, heading)| heading.clone()).collect();
        self.sections.push(Section { trail, range: start..start, body: start, ..Section::default() });
    }

    fn close(&mut self, end: usize) {
        self.current().range.end = end;
    }

    fn current(&mut self) -> &mut Section {
        self.sections.last_mut().expect("a section is opened before anything is read")
    }

    fn heading(&mut self, level: HeadingLevel, text: &str, range: Range<usize>) {
        let leads_into_this =
            self.current().blocks.is_empty() && self.trail.last().is_none_or(|(above, _)| *above < level);
        self.trail.retain(|(above, _)| *above < level);
        if !text.trim().is_empty() {
            self.trail.push((level, text.trim().chars().take(MAX_HEADING_CHARS).collect()));
        }
        let start = if leads_into_this {
            self.sections.pop().map_or(range.start, |empty| empty.range.start)
        } else {
            self.close(range.start);
            range.start
        };
        self.open(start);
        self.current().body = range.end;
    }

    fn read_markdown(&mut self, text: &str, part: Range<usize>) {
        let (mut depth, mut heading) = (0, None::<(HeadingLevel, String)>);
        let mut link = None;
        for (event, range) in Parser::new_ext(&text[part.clone()], Options::ENABLE_TABLES).into_offset_iter() {
            let range = part.start + range.start..part.start + range.end;
            match (&event, &mut link) {
                (Event::Start(Tag::Link { dest_url, .. }), _) => link = Link::outward("", dest_url),
                (Event::Text(words) | Event::Code(words), Some(link)) => link.text.push_str(words),
                (Event::SoftBreak, Some(link)) => link.text.push(' '),
                (Event::End(TagEnd::Link), _) => self.current().links.extend(link.take().map(|it| (range.start, it))),
                (Event::Start(Tag::Item | Tag::Paragraph | Tag::CodeBlock(_) | Tag::TableRow), _) => {
                    self.current().inner_starts.push(text[..range.start].rfind('\n').map_or(0, |at| at + 1));
                }
                _ => {}
            }
            match (event, &mut heading) {
                (Event::Start(tag), _) => {
                    depth += 1;
                    let block = match tag {
                        _ if depth > 1 => continue,
                        Tag::Heading { level, .. } => {
                            heading = Some((level, String::new()));
                            continue;
                        }
                        Tag::CodeBlock(_) => Block::Code,
                        Tag::List(_) => Block::List,
                        Tag::Table(_) => Block::Table,
                        _ => Block::Paragraph,
                    };
                    self.current().blocks.push((range, block));
                }
                (Event::End(_), _) => {
                    depth -= 1;
                    if let Some((level, words)) = heading.take_if(|_| depth == 0) {
                        self.heading(level, &words, range);
                    }
                }
                (Event::Text(piece) | Event::Code(piece), Some((_, words))) => words.push_str(&piece),
                (Event::SoftBreak | Event::HardBreak, Some((_, words))) => words.push(' '),
                _ => {}
            }
        }
    }

    fn read_code(&mut self, text: &str, part: Range<usize>) {
        let mut start = part.start;
        for Definition { start: at, trail, name } in definitions::all(&text[part.clone()]) {
            self.read_paragraphs(text, std::mem::replace(&mut start, part.start + at)..start, Block::Code);
            // The line that only opens an `impl` goes with the first thing in it.
            let current = self.current();
            if current.defines.is_none()
                && !current.trail.is_empty()
                && trail.starts_with(&current.trail)
                && start - current.range.start < BARE_OPENING
            {
                (current.trail, current.defines) = (trail, name);
                continue;
            }
            self.close(start);
            self.sections.push(Section {
                trail,
                defines: name,
                range: start..start,
                body: start,
                ..Section::default()
            });
        }
        self.read_paragraphs(text, start..part.end, Block::Code);
    }

    fn read_paragraphs(&mut self, text: &str, part: Range<usize>, block: Block) {
        let mut start = part.start;
        for paragraph in text[part].split_inclusive("\n\n") {
            if !paragraph.trim().is_empty() {
                self.current().blocks.push((start..start + paragraph.len(), block));
            }
            start += paragraph.len();
        }
    }
}
