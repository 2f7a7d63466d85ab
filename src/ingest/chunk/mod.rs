//! Cuts a document into passages along its structure, each small enough for the model to read whole.

mod anchors;
mod segments;
mod sizer;
#[cfg(test)]
mod tests;

use std::ops::Range;

use text_splitter::{ChunkConfig, TextSplitter};

use self::segments::{Segment, Starts};
pub use self::sizer::Sizer;
use crate::context::Context;
use crate::document::markdown::{as_seen, line_start};
use crate::document::{
    Block, Chunk, Content, Continued, Kind, Locator, MAX_HEADER_BYTES, Markup, Place, Region, TRAIL_SEPARATOR, clauses,
};
use crate::error::Result;

/// A stretch between two anchors holds about four passages at most.
const ANCHOR_BYTES_PER_TOKEN: usize = 16;

/// `room` is the most tokens that a passage's [`Chunk::embedded`] text may have.
pub fn cut(context: &Context, content: &Content, sizer: &Sizer, room: usize) -> Result<Vec<Chunk>> {
    let (text, locator) = (content.text.as_str(), Locator::new(content));
    let cutting = Cutting { context, content, text, sizer, room };
    let (mut chunks, mut clauses) = (Vec::new(), clauses::all(content).into_iter().peekable());
    for segment in segments::all(content) {
        let mut previous_end = None;
        for Piece { range, body, lead, header, caption } in cutting.segment(&segment)? {
            let location = Some(locator.locate(&(body..range.end))).filter(|location| location.rows.is_some());
            let links = content.links[content.links.partition_point(|(at, _)| *at < range.start)..].iter();
            let links = links.take_while(|(at, _)| *at <= range.end).map(|(_, link)| link);
            chunks.push(Chunk {
                links: links.filter(|link| !link.text.trim().is_empty() && link.text != link.url).cloned().collect(),
                defines: segment.defines.filter(|_| previous_end.is_none()).map(str::to_owned),
                heading: Some(segment.trail.join(TRAIL_SEPARATOR)).filter(|trail| !trail.is_empty()),
                table_header: header.map(|header| text[header].trim_end().to_owned()),
                table_caption: caption,
                clauses: std::iter::from_fn(|| clauses.next_if(|clause| clause.range.start < range.end)).collect(),
                times: times(content, &range),
                date: content.date_at(range.start).filter(|_| !content.dates.is_empty()),
                text: text[range.clone()].to_owned(),
                start: range.start,
                blocks: content.chunk_blocks(&range),
                lead,
                opening: body - range.start,
                gap: previous_end.replace(range.end).map(|end| text[end..range.start].to_owned()),
                continues: continued(content, &range),
                location: location.unwrap_or_else(|| locator.locate(&range)),
                text_lines: locator.text_lines(&range),
                dialect: Default::default(),
            });
        }
    }
    Ok(chunks)
}

fn times(Content { regions, .. }: &Content, range: &Range<usize>) -> Vec<(usize, u32)> {
    let regions = regions[regions.partition_point(|region| region.start <= range.start)..].iter();
    let time = |Region { start, place }: &Region| {
        if let Place::Time(seconds) = place { Some((*start, *seconds)) } else { None }
    };
    regions.take_while(|region| region.start < range.end).filter_map(time).collect()
}

fn continued(content: &Content, range: &Range<usize>) -> Option<Continued> {
    let begun = Block::overlapping(&content.blocks, range).first().filter(|block| block.range.start < range.start);
    match (content.markup, begun.map(|block| &block.kind)) {
        (Markup::Code, _) | (Markup::Markdown, Some(Kind::Code { .. })) => Some(Continued::Code),
        (_, Some(Kind::List)) => Some(Continued::List),
        (_, Some(Kind::Table(_))) => Some(Continued::Table),
        (_, begun) => begun.map(|_| Continued::Paragraph),
    }
}

struct Piece {
    range: Range<usize>,
    /// Where the body starts in `range`, after the headings or the header that the lead repeats.
    body: usize,
    lead: String,
    /// The header of the table that this piece continues.
    header: Option<Range<usize>>,
    caption: Vec<String>,
}

struct Cutting<'a> {
    context: &'a Context,
    content: &'a Content,
    text: &'a str,
    sizer: &'a Sizer,
    room: usize,
}

impl Cutting<'_> {
    fn segment(&self, segment: &Segment) -> Result<Vec<Piece>> {
        let (lead, is_whole) = self.trail_lead(&segment.trail)?;
        let has_body = !self.text[segment.body..segment.range.end].trim().is_empty();
        let mut start = if is_whole && has_body { segment.body } else { segment.range.start };
        let room = self.room - self.sizer.count(&lead)?;
        let Starts { mut outer, mut inner } = Starts::of(self.content, segment);
        let blocks = Block::overlapping(&self.content.blocks, &segment.range).iter();
        let is_whole =
            |block: &&Block| segment.range.start <= block.range.start && block.range.end <= segment.range.end;
        let (mut long_tables, mut done) = (Vec::new(), start);
        for table in
            blocks.filter(|it| it.table().is_some() && self.content.markup == Markup::Markdown).filter(is_whole)
        {
            // A table that fits in a passage with its caption is not parted from that.
            match self.with_caption(table, std::mem::replace(&mut done, table.range.end)) {
                Some(whole) if self.fits(whole.clone(), room)? => {
                    for starts in [&mut outer, &mut inner].into_iter().filter(|_| whole.start < table.range.start) {
                        starts.drain(
                            starts.partition_point(|&at| at <= whole.start)
                                ..starts.partition_point(|&at| at < whole.end),
                        );
                    }
                }
                _ => long_tables.push(table),
            }
        }
        let prose = |range: Range<usize>| -> Result<Vec<Piece>> {
            let inside = &outer[outer.partition_point(|&at| at < range.start)..];
            let inside = &inside[..inside.partition_point(|&at| at < range.end)];
            let piece = |range: Range<usize>| Piece {
                body: range.start,
                range,
                lead: lead.clone(),
                header: None,
                caption: Vec::new(),
            };
            Ok(self.split(range, [inside, &inner], room)?.into_iter().map(piece).collect())
        };
        let mut pieces = Vec::new();
        for table in long_tables {
            if let Some(rows) = self.long_table(table, &lead, room)? {
                pieces.extend(prose(start..table.range.start)?);
                pieces.extend(rows);
                start = table.range.end;
            }
        }
        pieces.extend(prose(start..segment.range.end)?);
        if let Some(first) = pieces.first_mut() {
            first.range.start = self.trimmed(segment.range.start..first.range.end).start;
        }
        Ok(pieces)
    }

    /// The innermost headings that fit in a quarter of a passage, and whether that is all of them.
    fn trail_lead(&self, trail: &[&str]) -> Result<(String, bool)> {
        for dropped in 0..trail.len() {
            let lead = format!("{}\n", trail[dropped..].join(TRAIL_SEPARATOR));
            if self.sizer.count(&lead)? <= self.room / 4 {
                return Ok((lead, dropped == 0));
            }
        }
        Ok((String::new(), trail.is_empty()))
    }

    /// From the first line of a table's caption to its end, unless that caption is not in the text since `from`.
    fn with_caption(&self, block: &Block, from: usize) -> Option<Range<usize>> {
        let from = from.min(block.range.start);
        let start = block
            .table()?
            .caption
            .iter()
            .try_rfold(block.range.start, |end, line| Some(from + self.text[from..end].rfind(line)?))?;
        Some(line_start(self.text, start).max(from)..block.range.end)
    }

    /// A table cut between its rows, with its caption and its header before each piece.
    fn long_table(&self, block: &Block, lead: &str, room: usize) -> Result<Option<Vec<Piece>>> {
        let (table, header) = (block.range.clone(), block.table_header(self.text));
        let labels = header.split_inclusive('\n').next().unwrap_or_default();
        let header = table.start..table.start + header.len();
        if header.len() > MAX_HEADER_BYTES || header.end == table.end {
            return Ok(None);
        }
        let labels = self.split(table.start..table.start + labels.len(), [&[]; 2], room / 2)?;
        let labels = labels.into_iter().next().map_or("", |fitting| &self.text[fitting]);
        // Caption lines are dropped from the top, because the last one usually gives the table's scale.
        let caption = block.table().map_or(&[][..], |table| &table.caption);
        let mut titles: Vec<_> = caption.iter().map(|line| format!("{}\n", as_seen(line))).collect();
        while self.sizer.count(&titles.concat())? > room / 4 {
            titles.remove(0);
        }
        let labels = titles.concat() + labels;
        let rows = self.split(header.end..table.end, [&[]; 2], room - self.sizer.count(&labels)?)?;
        let piece = |rows: Range<usize>| {
            let is_first = self.text[header.end..rows.start].trim_start().is_empty();
            Piece {
                body: rows.start,
                range: if is_first { table.start..rows.end } else { rows },
                lead: format!("{lead}{labels}\n"),
                header: (!is_first).then(|| header.clone()),
                caption: caption.to_vec(),
            }
        };
        Ok(Some(rows.into_iter().map(piece).collect()))
    }

    fn fits(&self, range: Range<usize>, room: usize) -> Result<bool> {
        if range.len() > self.room * ANCHOR_BYTES_PER_TOKEN {
            return Ok(false);
        }
        let text = &self.text[range];
        Ok(self.sizer.count(&if self.content.markup == Markup::Code { text.into() } else { as_seen(text) })? <= room)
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
