//! A passage together with its neighbours in the same section, into which a quote may reach.

use std::ops::Range;

use super::units::{self, Unit};
use crate::collection::View;
use crate::document::{Block, Chunk, Passage};
use crate::error::Result;
use crate::search::rank::Ranked;

const NEIGHBOURS: u32 = 3;

pub struct Stretch {
    pub text: String,
    pub units: Vec<Unit>,
    /// Each with where it lies in `text`.
    chunks: Vec<(Range<usize>, Chunk)>,
    /// Where the passage itself lies.
    own: Range<usize>,
}

impl Stretch {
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
        let mut text = chunks[0].table_header.iter().map(|header| format!("{header}\n")).collect::<String>();
        let in_code = chunks[0].continues == Some(Block::Code);
        let mut placed = Vec::new();
        for chunk in chunks {
            text.extend(chunk.gap.as_deref().filter(|_| !placed.is_empty()));
            text.push_str(&chunk.text);
            placed.push((text.len() - chunk.text.len()..text.len(), chunk));
        }
        Ok(Self { units: units::of(&text, in_code), own: placed[position].0.clone(), text, chunks: placed })
    }

    /// The indices of the units that lie in the passage itself, in whole or part.
    pub fn own_units(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.units.len()).filter(|&index| touches(&self.units[index].range, &self.own))
    }

    /// The innermost heading.
    pub fn topic(&self) -> &str {
        self.chunks[0].1.heading.as_deref().and_then(|heading| heading.rsplit(" › ").next()).unwrap_or_default()
    }

    pub fn text_of(&self, unit: usize) -> &str {
        &self.text[self.units[unit].range.clone()]
    }

    /// The whole paragraph, list or code block that `unit` is part of.
    pub fn block_of(&self, unit: usize) -> &str {
        let members = self.units.iter().filter(|other| other.block == self.units[unit].block);
        &self.text[members.map(|member| &member.range).fold(self.units[unit].range.clone(), spanning)]
    }

    /// Grows `passage` until it holds all of `units`.
    pub fn widen(&self, passage: &mut Passage, units: &[usize]) {
        let wanted = units.iter().map(|&unit| &self.units[unit].range);
        let all = wanted.fold(self.own.clone(), spanning);
        let mut touched = self.chunks.iter().filter(|(range, _)| touches(range, &all));
        let (Some((start, first)), Some((end, last))) = (touched.next(), touched.next_back()) else { return };
        let text = self.text[start.start..end.end].to_owned();
        let join = |a: Option<[u32; 2]>, b: Option<[u32; 2]>| a.zip(b).map(|(a, b)| [a[0], b[1]]).or(a).or(b);
        passage.text = Chunk { text, ..first.clone() }.shown();
        passage.text_lines = [first.text_lines[0], last.text_lines[1]];
        passage.location.lines = join(first.location.lines, last.location.lines);
        passage.location.rows = join(first.location.rows, last.location.rows);
    }
}

fn spanning(a: Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}

fn touches(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}
