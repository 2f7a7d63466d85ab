//! A whole document as its sections, each in sentences, items and rows.

use crate::collection::View;
use crate::document::{Chunk, Passage};
use crate::error::Result;
use crate::search::window::Window;
use crate::store::documents::DocumentRow;
use crate::system::digest;

pub struct Sections {
    pub document: DocumentRow,
    pub all: Vec<Window>,
}

impl Sections {
    /// A section of more than `most_passages` is taken as several.
    pub fn of(view: &View, document: DocumentRow, most_passages: impl Fn(usize) -> usize) -> Result<Self> {
        let chunks = view.chunks(document.key)?;
        let sections = chunks.chunk_by(|_, next| next.gap.is_some());
        let parts = sections.flat_map(|section| section.chunks(most_passages(section.len())));
        Ok(Self { all: parts.map(|chunks| Window::of(chunks.to_vec(), 0)).collect(), document })
    }

    /// The passage in which a unit begins.
    pub fn passage(&self, section: usize, unit: usize) -> Passage {
        let (chunk, id) = (chunk_of(&self.all[section], unit), digest::show(self.document.id));
        let passage =
            Passage::at(&id, &self.document.file.path, chunk.shown(), chunk.location.clone(), chunk.text_lines);
        Passage { heading: chunk.heading.clone(), ..passage }
    }
}

/// The number of `passage` among those cited, from 0. It is added if it is new.
pub fn cite(passages: &mut Vec<Passage>, passage: Passage) -> usize {
    passages.iter().position(|cited| *cited == passage).unwrap_or_else(|| {
        passages.push(passage);
        passages.len() - 1
    })
}

/// The chunk in which a unit begins.
pub fn chunk_of(section: &Window, unit: usize) -> &Chunk {
    let start = section.units[unit].range.start;
    &section.chunks[section.chunks[1..].partition_point(|chunk| chunk.start <= start)]
}
