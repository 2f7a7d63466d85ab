//! What a page is made of, in reading order.

use super::piece::Piece;
use crate::extract::table::Grid;

pub enum Flow {
    /// Lines of one column, from top to bottom.
    Lines(Vec<Piece>),
    Table(Grid),
}
