//! A passage as it is cut from its document and stored.

use std::ops::Range;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::{Block, Clause, Content, Dialect, Kind, Link, Location};
use crate::document::markdown::as_seen;

/// A header longer than this is data, and repeating it for each passage would swell the store.
pub const MAX_HEADER_BYTES: usize = 8 << 10;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Chunk {
    pub heading: Option<String>,
    /// The header of the table that `text` continues.
    pub table_header: Option<String>,
    /// The title and the scale of the table that it opens with, as far as `text` lacks them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub table_caption: Vec<String>,
    pub text: String,
    /// Where `text` stands in its document's text.
    #[serde(default)]
    pub start: usize,
    /// An excerpt of its document's blocks, so that a quote loads nothing else of a large document.
    #[serde(default)]
    pub blocks: Vec<Block>,
    /// What models read before the text: as much of its headings and its table's header as fits.
    pub lead: String,
    /// How many bytes at the start of `text` the lead stands for.
    pub opening: usize,
    /// The white space that parts it from the chunk before, when both are in one section.
    pub gap: Option<String>,
    pub continues: Option<Continued>,
    pub location: Location,
    pub text_lines: [u32; 2],
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// The symbol whose definition it opens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub defines: Option<String>,
    /// The clauses that begin in it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clauses: Vec<Clause>,
    /// Of a recording: where each caption begins in its document's text, and its time in seconds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub times: Vec<(usize, u32)>,
    /// In a document whose parts have dates of their own, as a mailbox's do.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date: Option<Date>,
    /// Its document's name tells this, so it is set when the chunk is loaded.
    #[serde(skip)]
    pub dialect: Dialect,
}

/// What a chunk begins in the middle of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Continued {
    Paragraph,
    List,
    Code,
    Table,
}

impl Chunk {
    /// A document with this many passages has many topics, and most of its passages do not name its subject.
    pub const IN_A_LONG_DOCUMENT: usize = 40;

    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// The text as a reader sees it, with a table's caption and header restored.
    pub fn shown(&self) -> String {
        let caption = self.table_caption.iter().flat_map(|line| [line, "\n\n"]);
        caption.chain(self.table_header.iter().flat_map(|header| [header, "\n"])).chain([self.text.as_str()]).collect()
    }

    /// The text that models read. The file's name is not in it, so a rename changes no vector.
    pub fn embedded(&self) -> String {
        let body = &self.text[self.opening..];
        self.lead.clone() + &if self.continues == Some(Continued::Code) { body.into() } else { as_seen(body) }
    }
}

impl Content {
    /// Those that a chunk of `range` holds. A quote shows only what cells display.
    pub fn chunk_blocks(&self, range: &Range<usize>) -> Vec<Block> {
        let mut blocks = Block::excerpt(&self.blocks, range);
        for block in blocks.iter_mut().filter(|it| it.table().is_some()) {
            if block.table_header(&self.text).len() > MAX_HEADER_BYTES {
                *block = Block::new(Kind::Paragraph, block.range.clone());
            } else if let Kind::Table(table) = &mut block.kind {
                table.rows.iter_mut().for_each(|row| row.values.clear());
            }
        }
        blocks
    }

    /// Gives blocks to a document that was stored with none, and to its chunks, which are in order.
    pub fn recover_structure<'a>(&mut self, chunks: impl Iterator<Item = &'a mut Chunk>) {
        self.complete_structure();
        let (mut line, mut line_start, mut end) = (1, 0, 0);
        for chunk in chunks {
            let passed =
                self.text[line_start..].split_inclusive('\n').take(chunk.text_lines[0].saturating_sub(line) as usize);
            (line, line_start) = (chunk.text_lines[0], line_start + passed.map(str::len).sum::<usize>());
            let from = end.max(line_start);
            if let Some(at) = self.text[from..].find(&chunk.text) {
                chunk.start = from + at;
                (chunk.blocks, end) = (self.chunk_blocks(&chunk.range()), chunk.range().end);
            }
        }
    }
}
