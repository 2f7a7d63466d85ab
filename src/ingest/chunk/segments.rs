//! Divides a document at its headings and pages, which no passage crosses.

use std::ops::Range;

use crate::document::{Block, Content, Kind, Markup, Section};

/// A definition shorter than this many bytes only opens the next one, as `impl Cart {` does.
const BARE_OPENING: usize = 120;

/// The text from one heading to the next, on one page or slide.
#[derive(Clone, Default)]
pub struct Segment<'a> {
    /// The titles of the sections that it is in, outermost first.
    pub trail: Vec<&'a str>,
    /// The symbol of source code that it defines.
    pub defines: Option<&'a str>,
    pub range: Range<usize>,
    /// Where the headings that open it end.
    pub body: usize,
    /// Where the sections begin that its opening leads into.
    entered: Vec<usize>,
}

pub fn all(content: &Content) -> Vec<Segment<'_>> {
    let mut sections = Vec::new();
    flatten(&content.sections, &[], &mut sections);
    let mut sections = sections.into_iter().peekable();
    let (mut segments, mut current, mut section_end) = (Vec::new(), Segment::default(), 0);
    for range in content.divisions().into_iter().filter(|it| it.is_searched()).map(|it| it.range) {
        let trail = if range.start < section_end { current.trail } else { Vec::new() };
        current = Segment { trail, defines: None, body: range.start, range, entered: Vec::new() };
        while let Some((section, mut trail)) = sections.next_if(|(it, _)| it.range.start < current.range.end) {
            let before = Segment { range: current.range.start..section.range.start, ..current.clone() };
            if !leads_into(content, &before, section, &trail) {
                current.range.start = section.range.start;
                current.entered.clear();
                segments.push(before);
            }
            current.entered.push(section.range.start);
            trail.extend(Some(section.title.as_str()).filter(|title| !title.is_empty()));
            current.body = if content.markup == Markup::Code { current.range.start } else { section.body };
            (current.trail, current.defines, section_end) = (trail, section.defines.as_deref(), section.range.end);
        }
        segments.push(current.clone());
    }
    segments.retain(|segment| !content.text[segment.range.clone()].trim().is_empty());
    segments
}

/// Lists each section with the titles of those around it.
fn flatten<'a>(sections: &'a [Section], above: &[&'a str], all: &mut Vec<(&'a Section, Vec<&'a str>)>) {
    for section in sections {
        all.push((section, above.to_vec()));
        let trail = above.iter().copied().chain([section.title.as_str()]).filter(|title| !title.is_empty());
        flatten(&section.sections, &trail.collect::<Vec<_>>(), all);
    }
}

/// Whether `before` has nothing of its own, and goes with the first section inside it.
fn leads_into(content: &Content, before: &Segment, section: &Section, above: &[&str]) -> bool {
    if content.markup == Markup::Code {
        let is_bare = before.defines.is_none() && !before.trail.is_empty() && before.range.len() < BARE_OPENING;
        return is_bare && [above, &[&section.title]].concat().starts_with(&before.trail);
    }
    let blocks = Block::overlapping(&content.blocks, &before.range);
    before.trail == above && blocks.iter().all(|block| matches!(block.kind, Kind::Heading { .. } | Kind::Rule))
}

/// The places in a segment where a passage may end.
pub struct Starts {
    /// Where the outermost blocks begin.
    pub outer: Vec<usize>,
    /// Where the lines begin that open a block or a row, inside lists and quotes too.
    pub inner: Vec<usize>,
}

impl Starts {
    /// A text with no markup is cut at its blank lines and its definitions.
    pub fn of(content: &Content, Segment { range, entered, .. }: &Segment) -> Self {
        let text = content.text.as_str();
        if content.markup != Markup::Markdown {
            let paragraphs = text[range.clone()].split_inclusive("\n\n");
            let placed = paragraphs.scan(range.start, |at, it| Some((std::mem::replace(at, *at + it.len()), it)));
            let mut outer: Vec<_> = placed.filter(|(_, it)| !it.trim().is_empty()).map(|(start, _)| start).collect();
            outer.extend(entered);
            outer.sort_unstable();
            outer.dedup();
            return Self { outer, inner: Vec::new() };
        }
        let (blocks, mut inner) = (Block::overlapping(&content.blocks, range), Vec::new());
        add_inner_starts(blocks, &mut inner);
        let outer = blocks.iter().filter(|block| !matches!(block.kind, Kind::Heading { .. } | Kind::Rule));
        Self {
            outer: outer.map(|block| block.range.start).collect(),
            inner: inner.into_iter().map(|at| crate::document::markdown::line_start(text, at)).collect(),
        }
    }
}

fn add_inner_starts(blocks: &[Block], starts: &mut Vec<usize>) {
    for block in blocks {
        match &block.kind {
            Kind::Item { .. } | Kind::Paragraph | Kind::Code { .. } => starts.push(block.range.start),
            Kind::Table(table) => starts.extend(table.rows.iter().map(|row| row.range().start)),
            _ => {}
        }
        if block.kind != Kind::Paragraph {
            add_inner_starts(&block.children, starts);
        }
    }
}
