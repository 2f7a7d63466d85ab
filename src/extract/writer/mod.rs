//! Writes the blocks of any rich format as Markdown, and notes the kind and the place of each.
//!
//! Passages are shown as they are written, so styling is left out, links are noted beside the text, and
//! text is escaped only where it would change the document's structure.

mod block;
mod merges;
mod tables;

use std::borrow::Cow;
use std::ops::Range;

use jiff::civil::Date;

pub use self::block::{Block, flatten, list_item};
use super::inline::{self, Mark};
use super::tidy;
use crate::document::markdown;
use crate::document::{self, Content, Kind, Link, Markup, Place, Region};

/// Items below this depth are kept at it, as stored JSON has a limit on its nesting.
const DEEPEST_ITEM: usize = 14;

#[derive(Default)]
pub struct Writer {
    content: Content,
    /// Where the running text begins that has no blocks yet.
    prose_start: usize,
    /// Met in the block being written, each with the place of its row if it has one.
    comments: Vec<(String, Option<Place>)>,
    /// The depth of the list item just written.
    list_depth: Option<usize>,
}

impl Writer {
    /// Locates all that is written from here on.
    pub fn locate(&mut self, place: Place) {
        self.begin_block();
        self.add_region(place);
    }

    pub fn write(&mut self, blocks: impl IntoIterator<Item = Block>) {
        for block in blocks {
            match block {
                Block::Heading { level, text } => self.heading(level, &text),
                Block::Paragraph(text) => self.paragraph(&text),
                Block::Item { depth, number, text } => self.item(depth, number, &text),
                Block::Code(code) => self.code(&code),
                Block::Table(grid) => self.grid(grid, None),
                Block::Quote(blocks) => self.write(blocks),
            }
            self.write_comments();
        }
    }

    pub fn markdown(&mut self, text: &str) {
        let text = tidy::lines(text);
        if !text.is_empty() {
            self.push(&format!("{}\n\n", text.trim_end()));
            self.list_depth = None;
        }
    }

    /// Adds what OCR read in a picture. Its large type heads no section of the document.
    pub fn picture(&mut self, text: &str, slide: Option<u32>) {
        self.locate(Place::Picture(slide));
        self.markdown(&crate::text::static_pattern!("(?m)^#{1,6} ").replace_all(text, ""));
        self.locate(Place::Unlocated);
    }

    /// A paragraph of a transcript, each of whose `captions` has a time in seconds.
    pub fn timed(&mut self, paragraph: &str, captions: &[(u32, String)]) {
        let mut at = self.begin_block();
        captions.iter().take(1).for_each(|(seconds, _)| self.add_region(Place::Time(*seconds)));
        self.paragraph(paragraph);
        for (index, (seconds, words)) in captions.iter().enumerate() {
            let Some(start) = self.content.text[at..].find(words).map(|found| at + found) else { continue };
            self.content.regions.extend((index > 0).then_some(Region { start, place: Place::Time(*seconds) }));
            at = start + words.len();
        }
    }

    /// Gives one date to all that was written since the text was `start` bytes long.
    pub fn date_from(&mut self, start: usize, date: Date) {
        let Content { text, dates, .. } = &mut self.content;
        dates.truncate(dates.partition_point(|(range, _)| range.start < start));
        dates.push((start..text.len(), date));
    }

    pub fn written_bytes(&self) -> usize {
        self.content.text.len()
    }

    /// Notes a link among what was written since the last place began.
    pub fn link(&mut self, link: Link) {
        let Content { text, regions, links, .. } = &mut self.content;
        let start = regions.last().map_or(0, |region| region.start);
        links.push((start + text[start..].find(&link.text).unwrap_or(0), link));
    }

    /// Notes that `words`, the last of their kind since the last place began, stand on the page after it.
    pub fn turn_page(&mut self, words: &str) {
        let Content { text, regions, page_turns, .. } = &mut self.content;
        let start = regions.last().map_or(0, |region| region.start);
        page_turns.extend(text[start..].rfind(&tidy::one_line(words)).map(|at| start + at));
    }

    /// Begins what citations call `name`.
    pub fn part(&mut self, name: &str) {
        let Content { text, parts, .. } = &mut self.content;
        parts.pop_if(|(start, _)| *start == text.len());
        parts.push((text.len(), tidy::one_line(name)));
        self.locate(Place::Unlocated);
    }

    /// Adds a whole document as a part, with its own places.
    pub fn include(&mut self, name: &str, mut inner: Content) {
        if inner.text.trim().is_empty() {
            return;
        }
        self.part(name);
        let start = match inner.markup {
            Markup::Code => self.fenced(&inner.text, Self::push_verbatim),
            Markup::Plain => {
                let lines = inner.text.lines().map(literal).collect::<Vec<_>>().join("\n");
                self.push_verbatim(&format!("{lines}\n\n")).start
            }
            Markup::Markdown => {
                inner.complete_structure();
                let start = self.push_verbatim(&inner.text).start;
                self.prose_start = self.push("\n").end;
                start
            }
        };
        let (outer, name) = (&mut self.content, tidy::one_line(name));
        outer.regions.pop_if(|own| inner.regions.first().is_some_and(|first| start + first.start == own.start));
        outer.parts.pop_if(|_| inner.parts.first().is_some_and(|(at, _)| *at == 0));
        outer.regions.extend(inner.regions.into_iter().map(|it| Region { start: start + it.start, ..it }));
        outer.parts.extend(inner.parts.into_iter().map(|(at, part)| (start + at, format!("{name} › {part}"))));
        outer.links.extend(inner.links.into_iter().map(|(at, link)| (start + at, link)));
        outer.page_turns.extend(inner.page_turns.into_iter().map(|at| start + at));
        outer.hidden.extend(inner.hidden.into_iter().map(|(at, cells)| (start + at.start..start + at.end, cells)));
        let whole = inner.date.filter(|_| inner.dates.is_empty()).map(|date| (0..inner.text.len(), date));
        outer
            .dates
            .extend(inner.dates.into_iter().chain(whole).map(|(at, date)| (start + at.start..start + at.end, date)));
        inner.blocks.iter_mut().for_each(|block| block.shift(start));
        outer.blocks.extend(inner.blocks);
        self.list_depth = None;
    }

    pub fn finish(mut self) -> Content {
        let end = self.begin_block();
        self.content.regions.retain(|region| region.start < end);
        self.content.links.sort_by_key(|(at, _)| *at);
        self.content
    }

    fn add_region(&mut self, place: Place) {
        let Content { text, regions, .. } = &mut self.content;
        regions.pop_if(|region| region.start == text.len());
        regions.push(Region { start: text.len(), place });
    }

    /// Ends the running text, and gives where the next block begins. Authors type lists and quotes into paragraphs,
    /// which no reader knows of, so these are parsed.
    fn begin_block(&mut self) -> usize {
        let Content { text, blocks, links, .. } = &mut self.content;
        let start = std::mem::replace(&mut self.prose_start, text.len());
        if start < text.len() {
            let (own, linked) = markdown::blocks(text, start..text.len());
            blocks.extend(own);
            links.extend(linked);
        }
        text.len()
    }

    /// Ends the block whose lines were written from `start` on.
    fn end_block(&mut self, start: usize, kind: Kind) {
        self.content.blocks.push(document::Block::new(kind, start..self.content.text.len()));
        (self.prose_start, self.list_depth) = (self.push("\n").end, None);
    }

    fn write_comments(&mut self) {
        for (comment, place) in std::mem::take(&mut self.comments) {
            place.into_iter().for_each(|place| self.locate(place));
            self.paragraph(&comment);
        }
    }

    /// Gives where the text now stands, without its marks.
    fn push(&mut self, marked: &str) -> Range<usize> {
        let Content { text, links, anchors, .. } = &mut self.content;
        let start = text.len();
        text.push_str(&inline::without_marks(marked, |at, mark| match mark {
            Mark::Link(link) => links.push((start + at, link)),
            Mark::Anchor(name) => anchors.push((start + at, name)),
            Mark::Comment(comment) => self.comments.push((comment, None)),
        }));
        start..text.len()
    }

    /// For another document's text, in which its places have to stay true.
    fn push_verbatim(&mut self, text: &str) -> Range<usize> {
        self.content.text.push_str(text);
        self.content.text.len() - text.len()..self.content.text.len()
    }

    fn heading(&mut self, level: usize, text: &str) {
        let text = tidy::one_line(text);
        if !text.is_empty() {
            let start = self.begin_block();
            self.push(&format!("{}\n", heading(level, &text)));
            self.end_block(start, Kind::Heading { level: level.clamp(1, 6) as u8, title: inline::plain(&text) });
        }
    }

    fn paragraph(&mut self, text: &str) {
        let lines: Vec<String> = text.lines().map(tidy::one_line).collect();
        for paragraph in lines.split(String::is_empty).filter(|lines| !lines.is_empty()) {
            self.push(&(paragraph.iter().map(|line| literal(line)).collect::<Vec<_>>().join("\n") + "\n\n"));
            self.list_depth = None;
        }
    }

    fn item(&mut self, depth: usize, number: Option<String>, text: &str) {
        let (text, number) = (tidy::one_line(text), number.map(|number| tidy::one_line(&number)));
        if text.is_empty() {
            return;
        }
        let marker = match &number {
            Some(number) if number.strip_suffix(['.', ')']).is_some_and(|digits| digits.parse::<u32>().is_ok()) => {
                format!("{number} ")
            }
            Some(number) => format!("- {number} "),
            None => "- ".to_owned(),
        };
        // An item indented further than one step below the last would be read as code.
        let (depth, end) = (self.list_depth.map_or(0, |above| depth.min(above + 1)), self.begin_block());
        let goes_on = self.list_depth.is_some() && self.content.regions.last().is_none_or(|region| region.start < end);
        if goes_on {
            self.content.text.pop();
        }
        self.push(&"   ".repeat(depth));
        let (start, mut words) = (self.push(&marker).start, self.push(&literal(&text)));
        let is_done = [false, true].into_iter().find(|&it| text.starts_with(if it { "[x] " } else { "[ ] " }));
        words.start += is_done.map_or(0, |_| "[x] ".len());
        let (range, children) = (start..self.push("\n").end, vec![document::Block::new(Kind::Paragraph, words)]);
        let item = document::Block { range, kind: Kind::Item { number, is_done }, children };
        add_item(&mut self.content.blocks, item, goes_on.then_some(depth.min(DEEPEST_ITEM)));
        (self.prose_start, self.list_depth) = (self.push("\n").end, Some(depth));
    }

    fn code(&mut self, code: &str) {
        let code = tidy::lines(code);
        if !code.is_empty() {
            self.fenced(code.trim_start_matches('\n'), Self::push);
        }
    }

    /// Gives where the lines begin.
    fn fenced(&mut self, code: &str, push: fn(&mut Self, &str) -> Range<usize>) -> usize {
        let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let (start, fence) = (self.begin_block(), "`".repeat(longest_run.max(2) + 1) + "\n");
        let [_, lines, _] = [&fence, code, &fence].map(|text| push(self, text));
        self.end_block(start, Kind::Code { lines: lines.clone(), is_indented: false });
        lines.start
    }
}

/// Adds an item at some depth of the list that `blocks` end with. With no depth, it opens a list.
fn add_item(blocks: &mut Vec<document::Block>, item: document::Block, depth: Option<usize>) {
    let is_numbered = |item: &document::Block| matches!(item.kind, Kind::Item { number: Some(_), .. });
    if let Some(depth) = depth
        && let Some(list) = blocks.last_mut().filter(|last| last.kind == Kind::List)
        && let Some(above) = list.children.last_mut()
        && (depth > 0 || is_numbered(above) == is_numbered(&item))
    {
        list.range.end = item.range.end;
        if depth == 0 {
            list.children.push(item);
        } else {
            above.range.end = item.range.end;
            add_item(&mut above.children, item, Some(depth - 1));
        }
    } else {
        blocks.push(document::Block { range: item.range.clone(), kind: Kind::List, children: vec![item] });
    }
}

pub fn heading(level: usize, text: &str) -> String {
    format!("{} {text}", "#".repeat(level.clamp(1, 6)))
}

/// A line of text, escaped if Markdown would take it for a heading, a fence, a rule, HTML or a link's definition.
pub fn literal(line: &str) -> Cow<'_, str> {
    let seen = inline::plain(line);
    let text = seen.trim_start();
    let is_markup = match text.as_bytes() {
        [b'#', ..] => text.trim_start_matches('#').chars().next().is_none_or(char::is_whitespace),
        [b'`', b'`', b'`', ..] | [b'~', b'~', b'~', ..] => true,
        [b'<', next, ..] => next.is_ascii_alphabetic() || b"!?/".contains(next),
        [b'[', ..] => text.contains("]:"),
        [b'=' | b'-' | b'|' | b':', ..] => text.bytes().all(|byte| b"=-|: ".contains(&byte)),
        _ => false,
    };
    let (indent, rest) = line.split_at(line.len() - line.trim_start().len());
    if is_markup { format!("{indent}\\{rest}").into() } else { line.into() }
}
