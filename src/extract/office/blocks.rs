//! Turns anydoc's model of a document into the blocks that kb writes.

use std::collections::HashMap;

use anydoc::model::{self, Asset, CellSlot, Document, ImageSource, Inline, LinkTarget, Note};

use crate::extract::inline;
use crate::extract::table::{Cell, Grid};
use crate::extract::writer::{self, Block};

pub struct Converter<'a> {
    notes: HashMap<&'a str, &'a Note>,
    /// The notes that the text has called so far. A note's number is its place here.
    called: Vec<&'a Note>,
    assets: &'a [Asset],
    pictures: Vec<&'a Asset>,
}

impl<'a> Converter<'a> {
    pub fn new(Document { notes, assets, .. }: &'a Document) -> Self {
        let notes = notes.iter().map(|note| (note.id.as_str(), note)).collect();
        Self { notes, called: Vec::new(), assets, pictures: Vec::new() }
    }

    /// Returns the pictures that were found since the last call.
    pub fn take_pictures(&mut self) -> Vec<&'a Asset> {
        std::mem::take(&mut self.pictures)
    }

    /// A block, followed by its footnotes, which thereby share its passage and heading.
    pub fn with_notes(&mut self, block: &model::Block) -> Vec<Block> {
        let mut written = self.called.len();
        let mut blocks = self.block(block);
        while let Some(&note) = self.called.get(written) {
            written += 1;
            blocks.push(Block::Paragraph(format!("Note {written}: {}", writer::flatten(&self.blocks(&note.blocks)))));
        }
        blocks
    }

    pub fn blocks(&mut self, blocks: &[model::Block]) -> Vec<Block> {
        blocks.iter().flat_map(|block| self.block(block)).collect()
    }

    fn block(&mut self, block: &model::Block) -> Vec<Block> {
        match block {
            model::Block::Heading { level, content, .. } => {
                vec![Block::Heading { level: usize::from(*level), text: self.text(content) }]
            }
            model::Block::Paragraph(content) => vec![Block::Paragraph(self.text(content))],
            model::Block::List(list) => self.list(list),
            model::Block::Table(table) => self.table(table),
            model::Block::BlockQuote(blocks) => self.blocks(blocks),
            model::Block::CodeBlock { text, .. } => vec![Block::Code(text.clone())],
            model::Block::Math(formula) => vec![Block::Paragraph(formula.clone())],
            model::Block::Rule => Vec::new(),
        }
    }

    fn list(&mut self, list: &model::List) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (item, offset) in list.items.iter().zip(0..) {
            let number = list.ordered().then(|| {
                item.marker_label.clone().unwrap_or_else(|| list.marker.label(list.start.saturating_add(offset)))
            });
            blocks.extend(writer::list_item(number, self.blocks(&item.blocks)));
        }
        blocks
    }

    fn table(&mut self, table: &model::Table) -> Vec<Block> {
        if table.kind == model::TableKind::Layout || table.grid.iter().all(|row| row.len() < 2) {
            let cells = table.grid.iter().flatten().filter_map(|slot| match slot {
                CellSlot::Origin(cell) => Some(cell),
                CellSlot::Covered { .. } => None,
            });
            return cells.flat_map(|cell| self.blocks(&cell.blocks)).collect();
        }
        let mut rows: Vec<Vec<Cell>> = Vec::new();
        for slots in &table.grid {
            let cells = slots.iter().enumerate().map(|(column, slot)| match slot {
                CellSlot::Origin(cell) => Cell::new(&writer::flatten(&self.blocks(&cell.blocks))),
                CellSlot::Covered { origin_row, origin_col } if *origin_col == column => {
                    rows.get(*origin_row).and_then(|row| row.get(column)).map_or(Cell::Empty, Cell::repeated)
                }
                CellSlot::Covered { .. } => Cell::Merged,
            });
            rows.push(cells.collect());
        }
        // anydoc never infers more than one header row, so more than one is the author's word.
        vec![Block::Table(Grid { header_rows: Some(table.header_rows).filter(|&count| count > 1), ..Grid::of(rows) })]
    }

    fn text(&mut self, inlines: &[Inline]) -> String {
        let mut text = String::new();
        for inline in inlines {
            match inline {
                Inline::Text { text: run, style } => inline::append(&mut text, run, style.strike),
                Inline::Math(formula) => text.push_str(formula),
                Inline::Link { content, target: LinkTarget::External(url) } => {
                    text.push_str(&inline::linked(&self.text(content), url));
                }
                Inline::Link { content, .. } => text.push_str(&self.text(content)),
                Inline::Image { alt, source } => {
                    if let ImageSource::Asset(id) = source {
                        self.pictures.extend(self.assets.get(id.0).filter(|it| it.media_type.starts_with("image/")));
                    }
                    text.extend([" ", alt, " "]);
                }
                Inline::LineBreak => text.push('\n'),
                Inline::Checkbox(checked) => text.push_str(model::checkbox_text(*checked)),
                Inline::NoteRef(id) => {
                    if let Some(note) = self.notes.remove(id.as_str()) {
                        self.called.push(note);
                        text.push_str(&format!(" (note {})", self.called.len()));
                    }
                }
                Inline::Anchor(_) => {}
            }
        }
        text
    }
}
