//! The blocks that a document is made of. Each is a range of its text, which `Locator` turns into a place.

use std::ops::Range;

use serde::{Deserialize, Serialize, Serializer};

use super::Table;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// In bytes, with its marks.
    #[serde(serialize_with = "as_pair")]
    pub range: Range<usize>,
    pub kind: Kind,
    /// In order, and inside `range`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Block>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Heading {
        level: u8,
        /// Its words, without marks.
        title: String,
    },
    /// It has children only if some of its lines are items that Markdown does not know, such as `1、` and `•`.
    Paragraph,
    List,
    /// Its words are those of its first child.
    Item {
        /// As it is written, such as `3.`
        #[serde(default, skip_serializing_if = "Option::is_none")]
        number: Option<String>,
        /// Present if it has a box to tick.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        is_done: Option<bool>,
    },
    Code {
        /// Without the fences.
        #[serde(serialize_with = "as_pair")]
        lines: Range<usize>,
        /// Whether only its indentation marks it, as it does much that is no code.
        is_indented: bool,
    },
    /// A note that follows the last row with no blank line is its child.
    Table(Box<Table>),
    Quote,
    Html,
    Rule,
}

/// Half the size of a range's usual form, and read back as that is.
pub(super) fn as_pair<S: Serializer>(range: &Range<usize>, serializer: S) -> Result<S::Ok, S::Error> {
    (range.start, range.end).serialize(serializer)
}

impl Block {
    pub fn new(kind: Kind, range: Range<usize>) -> Self {
        Self { range, kind, children: Vec::new() }
    }

    /// All of `blocks` and all inside them, in the order of the text.
    pub fn walk(blocks: &[Self]) -> impl Iterator<Item = &Self> {
        let mut open = vec![blocks.iter()];
        std::iter::from_fn(move || {
            loop {
                if let Some(block) = open.last_mut()?.next() {
                    open.push(block.children.iter());
                    return Some(block);
                }
                open.pop();
            }
        })
    }

    /// Those of `blocks` that lie in `range`, in whole or part.
    pub fn overlapping<'a>(blocks: &'a [Self], range: &Range<usize>) -> &'a [Self] {
        let blocks = &blocks[blocks.partition_point(|block| block.range.end <= range.start)..];
        &blocks[..blocks.partition_point(|block| block.range.start < range.end)]
    }

    /// A copy of them, with only the children and rows that lie in `range`, and no titles. Each keeps its whole range.
    pub fn excerpt(blocks: &[Self], range: &Range<usize>) -> Vec<Self> {
        let excerpt = |block: &Self| Self {
            range: block.range.clone(),
            kind: match &block.kind {
                Kind::Table(table) => Kind::Table(table.excerpt(range).into()),
                Kind::Heading { level, .. } => Kind::Heading { level: *level, title: String::new() },
                other => other.clone(),
            },
            children: Self::excerpt(&block.children, range),
        };
        Self::overlapping(blocks, range).iter().map(excerpt).collect()
    }

    /// Adds to one excerpt the next, which may go on in the same blocks and rows.
    pub fn join_excerpts(blocks: &mut Vec<Self>, next: Vec<Self>) {
        for block in next {
            let Some(last) = blocks.last_mut().filter(|last| last.range == block.range) else {
                blocks.push(block);
                continue;
            };
            if let (Kind::Table(table), Kind::Table(next)) = (&mut last.kind, block.kind) {
                table.rows.pop_if(|row| next.rows.first() == Some(row));
                table.rows.extend(next.rows);
            }
            Self::join_excerpts(&mut last.children, block.children);
        }
    }

    /// Moves the block, for a text that now begins `by` bytes into another.
    pub fn shift(&mut self, by: usize) {
        let shift = |range: &mut Range<usize>| *range = range.start + by..range.end + by;
        shift(&mut self.range);
        match &mut self.kind {
            Kind::Code { lines, .. } => shift(lines),
            Kind::Table(table) => table.rows.iter_mut().chain([&mut table.header]).for_each(|row| row.start += by),
            _ => {}
        }
        self.children.iter_mut().for_each(|child| child.shift(by));
    }

    pub fn table(&self) -> Option<&Table> {
        if let Kind::Table(table) = &self.kind { Some(table) } else { None }
    }

    /// Returns a table's line of labels and the rule below it, with the last line break.
    pub fn table_header<'a>(&self, text: &'a str) -> &'a str {
        let own = &text[self.range.clone()];
        &own[..own.split_inclusive('\n').take(2).map(str::len).sum()]
    }
}
