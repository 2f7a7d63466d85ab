//! What a page is made of, in reading order: first as lines, and then as paragraphs.

use super::piece::Piece;
use crate::extract::table::Grid;

pub enum Flow {
    /// Lines of one column, from top to bottom.
    Lines(Vec<Piece>),
    Table(Grid),
}

pub enum Element {
    Paragraph(Paragraph),
    Table(Grid),
}

#[derive(Default)]
pub struct Paragraph {
    pub text: String,
    pub lines: usize,
    pub bold: bool,
    pub italic: bool,
    /// Its last line.
    pub last: Piece,
    /// Whether that line reaches the edge of its column.
    pub is_full: bool,
    /// Present if it is a heading.
    pub level: Option<usize>,
    /// The end of its text, if that stands on the next page.
    pub on_next_page: Option<String>,
}

impl Element {
    pub fn paragraph(&self) -> Option<&Paragraph> {
        if let Self::Paragraph(paragraph) = self { Some(paragraph) } else { None }
    }

    pub fn paragraph_mut(&mut self) -> Option<&mut Paragraph> {
        if let Self::Paragraph(paragraph) = self { Some(paragraph) } else { None }
    }
}
