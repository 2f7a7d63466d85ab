//! Cuts a document into passages along its structure, each small enough for the model to read whole.

mod anchors;
mod definitions;
mod outline;
mod sizer;
#[cfg(test)]
mod tests;

use std::ops::Range;

use text_splitter::{ChunkConfig, TextSplitter};

use self::outline::Section;
pub use self::sizer::Sizer;
use crate::context::Context;
use crate::document::{Block, Chunk, Content, Link, Locator, Markup, TRAIL_SEPARATOR};
use crate::error::Result;
use crate::markdown::as_seen;

/// A stretch between two anchors holds about four passages at most.
const ANCHOR_BYTES_PER_TOKEN: usize = 16;
/// A header longer than this is data, and repeating it for each passage would swell the store.
const MAX_HEADER_BYTES: usize = 8 << 10;

/// `room` is the most tokens that a passage's [`Chunk::embedded`] text may have.
pub fn cut(context: &Context, content: &Content, sizer: &Sizer, room: usize) -> Result<Vec<Chunk>> {
    let (text, locator) = (content.text.as_str(), Locator::new(content));
    let cutting = Cutting { context, text, markup: content.markup, sizer, room };
    let mut chunks = Vec::new();
    for section in outline::sections(content) {
        let mut previous_end = None;
        for Piece { range, body, lead, header } in cutting.section(&section)? {
            let block = section.blocks[..section.blocks.partition_point(|(block, _)| block.start < range.start)].last();
            let inside = block.filter(|(block, _)| range.start < block.end).map(|(_, kind)| *kind);
            let location = Some(locator.locate(&(body..range.end))).filter(|location| location.rows.is_some());
            let within = |all: &[(usize, Link)]| {
                let from = all.partition_point(|(at, _)| *at < range.start);
                all[from..].iter().take_while(|(at, _)| *at <= range.end).map(|(_, it)| it.clone()).collect::<Vec<_>>()
            };
            let mut links = [within(&content.links), within(&section.links)].concat();
            links.retain(|link| !link.text.trim().is_empty() && link.text != link.url);
            chunks.push(Chunk {
                links,
                defines: section.defines.clone().filter(|_| previous_end.is_none()),
                heading: Some(section.trail.join(TRAIL_SEPARATOR)).filter(|trail| !trail.is_empty()),
                table_header: header.map(|header| text[header].trim_end().to_owned()),
                text: text[range.clone()].to_owned(),
                lead,
                opening: body - range.start,
                gap: previous_end.replace(range.end).map(|end| text[end..range.start].to_owned()),
                continues: if content.markup == Markup::Code { Some(Block::Code) } else { inside },
                location: location.unwrap_or_else(|| locator.locate(&range)),
                text_lines: locator.text_lines(&range),
            });
        }
    }
    Ok(chunks)
}

struct Piece {
    range: Range<usize>,
    /// Where the part of `range` that the lead does not stand for begins.
    body: usize,
    lead: String,
    /// Of the table that it continues.
    header: Option<Range<usize>>,
}

struct Cutting<'a> {
    context: &'a Context,
    text: &'a str,
    markup: Markup,
    sizer: &'a Sizer,
    room: usize,
}

impl Cutting<'_> {
    fn section(&self, section: &Section) -> Result<Vec<Piece>> {
        let (lead, is_whole) = self.trail_lead(&section.trail)?;
        let has_body = !self.text[section.body..section.range.end].trim().is_empty();
        let mut start = if is_whole && has_body { section.body } else { section.range.start };
        let room = self.room - self.sizer.count(&lead)?;
        let block_starts: Vec<_> = section.blocks.iter().map(|(block, _)| block.start).collect();
        let prose = |range: Range<usize>| -> Result<Vec<Piece>> {
            let inside = &block_starts[block_starts.partition_point(|&at| at < range.start)..];
            let inside = &inside[..inside.partition_point(|&at| at < range.end)];
            let piece = |range: Range<usize>| Piece { body: range.start, range, lead: lead.clone(), header: None };
            Ok(self.split(range, [inside, &section.inner_starts], room)?.into_iter().map(piece).collect())
        };
        let mut pieces = Vec::new();
        for (table, _) in section.blocks.iter().filter(|(_, kind)| *kind == Block::Table) {
            if let Some(rows) = self.long_table(table.clone(), &lead, room)? {
                pieces.extend(prose(start..table.start)?);
                pieces.extend(rows);
                start = table.end;
            }
        }
        pieces.extend(prose(start..section.range.end)?);
        if let Some(first) = pieces.first_mut() {
            first.range.start = self.trimmed(section.range.start..first.range.end).start;
        }
        Ok(pieces)
    }

    /// The innermost headings that fit in a quarter of a passage, and whether that is all of them.
    fn trail_lead(&self, trail: &[String]) -> Result<(String, bool)> {
        for dropped in 0..trail.len() {
            let lead = format!("{}\n", trail[dropped..].join(TRAIL_SEPARATOR));
            if self.sizer.count(&lead)? <= self.room / 4 {
                return Ok((lead, dropped == 0));
            }
        }
        Ok((String::new(), trail.is_empty()))
    }

    /// A table that fits in no passage, cut between its rows with its header before each piece.
    fn long_table(&self, table: Range<usize>, lead: &str, room: usize) -> Result<Option<Vec<Piece>>> {
        let mut lines = self.text[table.clone()].split_inclusive('\n');
        let (labels, rule) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        let header = table.start..table.start + labels.len() + rule.len();
        if header.len() > MAX_HEADER_BYTES || header.end == table.end || self.fits(table.clone(), room)? {
            return Ok(None);
        }
        let labels = self.split(table.start..table.start + labels.len(), [&[]; 2], room / 2)?;
        let labels = labels.into_iter().next().map_or("", |fitting| &self.text[fitting]);
        let rows = self.split(header.end..table.end, [&[]; 2], room - self.sizer.count(labels)?)?;
        let piece = |rows: Range<usize>| {
            let is_first = self.text[header.end..rows.start].trim_start().is_empty();
            Piece {
                body: rows.start,
                range: if is_first { table.start..rows.end } else { rows },
                lead: format!("{lead}{labels}\n"),
                header: (!is_first).then(|| header.clone()),
            }
        };
        Ok(Some(rows.into_iter().map(piece).collect()))
    }

    fn fits(&self, range: Range<usize>, room: usize) -> Result<bool> {
        if range.len() > self.room * ANCHOR_BYTES_PER_TOKEN {
            return Ok(false);
        }
        let text = &self.text[range];
        Ok(self.sizer.count(&if self.markup == Markup::Code { text.into() } else { as_seen(text) })? <= room)
    }

    /// Trimmed ranges of at most `room` tokens that cover all of `range` but white space. `starts` are where
    /// blocks begin: the outermost, and then all.
    fn split(&self, range: Range<usize>, starts: [&[usize]; 2], room: usize) -> Result<Vec<Range<usize>>> {
        let mut ranges = Vec::new();
        for mut rest in anchors::divide(self.text, range, starts[0], self.room * ANCHOR_BYTES_PER_TOKEN) {
            self.context.check()?;
            while !rest.is_empty() {
                let end = self.first_end(rest.clone(), starts, room)?;
                ranges.push(self.trimmed(std::mem::replace(&mut rest.start, end)..end));
            }
        }
        ranges.retain(|range| !range.is_empty());
        Ok(ranges)
    }

    /// Where the first passage of `range` ends: after as many whole blocks as fit, or else lines or sentences.
    fn first_end(&self, range: Range<usize>, starts: [&[usize]; 2], room: usize) -> Result<usize> {
        if self.fits(range.clone(), room)? {
            return Ok(range.end);
        }
        let (first_word, mut limit) = (range.end - self.text[range.clone()].trim_start().len(), range.end);
        for starts in starts {
            let mut fitting = None;
            for &start in &starts[starts.partition_point(|&at| at <= first_word)..] {
                if start >= limit || !self.fits(range.start..start, room)? {
                    limit = limit.min(start);
                    break;
                }
                fitting = Some(start);
            }
            if let Some(end) = fitting {
                return Ok(end);
            }
        }
        let splitter = TextSplitter::new(ChunkConfig::new(room.max(1)).with_sizer(sizer::Borrowed(self.sizer)));
        let first = splitter.try_chunk_indices(&self.text[range.start..limit]).next().transpose()?;
        Ok(first.map_or(limit, |(at, part)| range.start + at + part.len()))
    }

    /// Drops blank lines before and white space after. The first line keeps its indentation.
    fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let text = self.text[range.clone()].trim_end();
        let blank = &text[..text.len() - text.trim_start().len()];
        let opens_line = range.start == 0 || self.text[..range.start].ends_with('\n');
        let dropped = blank.rfind('\n').map_or(if opens_line { 0 } else { blank.len() }, |at| at + 1);
        range.start + dropped..range.start + text.len()
    }
}
