//! A passage together with its neighbours in the same section, into which a quote may reach.

use std::collections::BTreeSet;
use std::ops::Range;

use super::units::{Kind, Source, Unit};
use crate::collection::View;
use crate::document::{self, Block, Chunk, Passage, TRAIL_SEPARATOR};
use crate::error::Result;
use crate::search::rank::Ranked;

const NEIGHBOURS: u32 = 3;

pub struct Window {
    source: Source,
    pub units: Vec<Unit>,
    pub chunks: Vec<Chunk>,
    /// Where the passage itself lies in its document.
    own: Range<usize>,
    /// Whether its first block began before it, and whether its last goes on after it.
    is_cut: [bool; 2],
}

impl Window {
    pub fn around(view: &View, ranked: &Ranked) -> Result<Self> {
        let (document, ordinal) = (ranked.row.document_key, ranked.row.ordinal);
        let mut chunks = vec![ranked.chunk(view)?];
        for before in (ordinal.saturating_sub(NEIGHBOURS)..ordinal).rev() {
            if chunks[0].gap.is_some() {
                chunks.splice(..0, view.chunk(document, before)?);
            }
        }
        let position = chunks.len() - 1;
        for after in ordinal + 1..=ordinal + NEIGHBOURS {
            let Some(chunk) = view.chunk(document, after)?.filter(|chunk| chunk.gap.is_some()) else { break };
            chunks.push(chunk);
        }
        let next = view.chunk(document, ordinal + (chunks.len() - position) as u32)?;
        let goes_on = chunks.last().zip(next).is_some_and(|(last, next)| goes_on(last, &next));
        let window = Self::of(chunks, position);
        Ok(Self { is_cut: [window.is_cut[0], goes_on], ..window })
    }

    /// `chunks` follow each other, and the passage is the one at `position`.
    pub fn of(mut chunks: Vec<Chunk>, position: usize) -> Self {
        let (mut text, mut blocks) = (String::new(), Vec::new());
        for chunk in &mut chunks {
            text.extend(chunk.gap.as_deref().filter(|_| !text.is_empty()));
            text.push_str(&chunk.text);
            Block::join_excerpts(&mut blocks, std::mem::take(&mut chunk.blocks));
        }
        let source = Source { text, start: chunks[0].start, table_header: chunks[0].table_header.clone() };
        let is_cut = [blocks.first().is_some_and(|first| first.range.start < source.start), false];
        Self { units: source.units(&blocks), own: chunks[position].range(), source, chunks, is_cut }
    }

    /// The indices of the units that lie in the passage itself, in whole or part.
    pub fn own_units(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.units.len()).filter(|&index| touches(&self.units[index].range, &self.own))
    }

    /// The indices of the units that lie in the passage of another window on the same document.
    pub fn units_of(&self, other: &Self) -> impl Iterator<Item = usize> {
        (0..self.units.len()).filter(|&index| other.own.contains(&self.units[index].range.start))
    }

    /// Puts the document's first heading and the innermost one before `text`, which is how the models read it.
    pub fn under_heading(&self, text: &str) -> String {
        let headings: Vec<_> =
            self.chunks[0].heading.iter().flat_map(|heading| heading.split(TRAIL_SEPARATOR)).collect();
        match headings[..] {
            [] => text.to_owned(),
            [only] => format!("{only}: {text}"),
            // So deep in a report, a heading such as "Revenues" says nothing without the one above it.
            [_, _, .., outer, last] => format!("{outer}, {last}: {text}"),
            [first, .., last] => format!("{first}, {last}: {text}"),
        }
    }

    /// The units of the paragraph, list, table or code block that `unit` is part of.
    pub fn members(&self, unit: usize) -> Range<usize> {
        let block = self.units[unit].block;
        self.units.partition_point(|it| it.block < block)..self.units.partition_point(|it| it.block <= block)
    }

    /// Whether the block of `unit` has more before those of its units that are `quoted`, and whether it has more after.
    pub fn left_out(&self, unit: usize, quoted: &BTreeSet<usize>) -> [bool; 2] {
        let Range { start, end } = self.members(unit);
        [
            !quoted.contains(&start) || (start == 0 && self.is_cut[0]),
            !quoted.contains(&(end - 1))
                || (end == self.units.len() && self.is_cut[1])
                || self.leads_out(quoted, end - 1),
        ]
    }

    /// Whether `unit` is a quoted lead-in without what it leads to.
    pub fn leads_out(&self, quoted: &BTreeSet<usize>, unit: usize) -> bool {
        quoted.last() == Some(&unit) && self.introduces(unit)
    }

    pub fn block_of(&self, unit: usize) -> &str {
        let members = self.members(unit);
        self.source.get(&(self.units[members.start].range.start..self.units[members.end - 1].range.end))
    }

    /// The units of `unit`'s paragraph, if it is in one.
    pub fn paragraph(&self, unit: usize) -> Range<usize> {
        Some(self.members(unit)).filter(|it| self.units[it.start].kind == Kind::Sentence).unwrap_or_default()
    }

    /// Whether `unit` only leads to what follows: it ends in a colon, or is the caption of a table or a list.
    pub fn introduces(&self, unit: usize) -> bool {
        let [own, next, ..] = &self.units[unit..] else { return false };
        let text = own.text.trim_end_matches(['*', '_']);
        let is_caption = next.kind != Kind::Sentence && !text.ends_with(['.', '。', '!', '！', '?', '？']);
        own.kind == Kind::Sentence && (is_caption || text.ends_with([':', '：']))
    }

    /// `passage`, grown until it holds all of `units`.
    pub fn widened(&self, passage: &Passage, units: &BTreeSet<usize>) -> Passage {
        let mut passage = passage.clone();
        let ranges = units.iter().map(|&unit| &self.units[unit].range);
        let all = ranges.fold(self.own.clone(), |a, b| a.start.min(b.start)..a.end.max(b.end));
        let mut touched = self.chunks.iter().filter(|chunk| touches(&chunk.range(), &all));
        let (Some(first), Some(last)) = (touched.next(), touched.next_back()) else {
            return self.timed(passage, units);
        };
        let text = self.source.get(&(first.start..last.range().end)).to_owned();
        passage.text = Chunk { text, ..first.clone() }.shown();
        passage.text_lines = [first.text_lines[0], last.text_lines[1]];
        passage.location = first.location.through(&last.location);
        self.timed(passage, units)
    }

    /// A recording is cited at the caption with which the quote begins.
    fn timed(&self, mut passage: Passage, units: &BTreeSet<usize>) -> Passage {
        let start = units.first().map_or(self.own.start, |&unit| self.units[unit].range.start);
        let chunk = self.chunks.iter().rev().find(|chunk| chunk.start <= start).unwrap_or(&self.chunks[0]);
        let caption = chunk.times.iter().rev().find(|(at, _)| *at <= start);
        passage.location.seconds = caption.map(|(_, seconds)| *seconds).or(chunk.location.seconds);
        passage
    }
}

/// Whether `next` continues the last block of `chunk`, or its list on another page.
fn goes_on(chunk: &Chunk, next: &Chunk) -> bool {
    let (Some(last), Some(first)) = (chunk.blocks.last(), next.blocks.first()) else { return false };
    let are_lists = [last, first].iter().all(|block| block.kind == document::Kind::List);
    last.range == first.range || (are_lists && chunk.heading == next.heading)
}

fn touches(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
