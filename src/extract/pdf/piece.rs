//! Text with a position, and how it gathers into rows. Distances are in points, and `y` grows downwards.

use crate::text::language::is_unspaced;

/// A gap of this many ems parts two cells or columns; a narrower one parts words.
const WIDE_GAP: f32 = 0.8;
const WORD_GAP: f32 = 0.15;
/// Baselines this many ems apart are one row, which lets superscripts stay in theirs.
const SAME_ROW: f32 = 0.5;

/// The order of every piece of a scan, which was never drawn.
pub const SEEN: usize = usize::MAX - 1;

#[derive(Debug, Clone)]
pub struct Piece {
    pub text: String,
    pub left: f32,
    pub right: f32,
    /// The baseline.
    pub y: f32,
    pub size: f32,
    pub bold: bool,
    /// When it was drawn, which is nearly always the order of reading.
    pub order: usize,
}

impl Piece {
    pub fn width(&self) -> f32 {
        self.right - self.left
    }

    pub fn shares_row(&self, other: &Self) -> bool {
        (self.y - other.y).abs() <= SAME_ROW * self.size.max(other.size)
    }

    /// Adds the piece that follows it on its row.
    pub fn absorb(&mut self, next: &Self) {
        let gap = (next.left - self.right) / self.size.max(next.size);
        // Typesetters put a thin gap between Chinese and digits, where the author typed no space.
        let beside_unspaced = self.text.ends_with(is_wide) || next.text.starts_with(is_wide);
        if gap > if beside_unspaced { WIDE_GAP / 2.0 } else { WORD_GAP } && !self.text.ends_with(' ') {
            self.text.push(' ');
        }
        if next.width() > self.width() {
            (self.size, self.y) = (next.size, next.y);
        }
        self.bold &= next.bold || !next.text.contains(char::is_alphanumeric);
        self.text.push_str(&next.text);
        self.right = self.right.max(next.right);
    }

    /// Whether it is only the bullet or number of a list item or section.
    fn is_marker(&self) -> bool {
        let text = self.text.trim();
        let label = text.trim_start_matches('(').strip_suffix(['.', ')']);
        (text.chars().count() == 1 && text.starts_with(is_bullet))
            || label.is_some_and(|label| label.len() <= 3 && label.chars().all(|c| c.is_ascii_alphanumeric()))
    }
}

pub fn is_bullet(c: char) -> bool {
    "•◦▪▫■□●○‣⁃∙·➢►✓".contains(c)
}

/// Whether `c` is a letter or a punctuation mark that takes no space beside it.
pub fn is_wide(c: char) -> bool {
    is_unspaced(c) || matches!(c, '\u{3001}'..='\u{303F}' | '\u{FF01}'..='\u{FF60}')
}

/// Rows from top to bottom, each from left to right.
pub fn rows(mut pieces: Vec<Piece>) -> Vec<Vec<Piece>> {
    pieces.sort_by(|a, b| a.y.total_cmp(&b.y));
    let mut rows: Vec<Vec<Piece>> = Vec::new();
    for piece in pieces {
        match rows.last_mut() {
            Some(row) if row[0].shares_row(&piece) => row.push(piece),
            _ => rows.push(vec![piece]),
        }
    }
    rows.iter_mut().for_each(|row| row.sort_by(|a, b| a.left.total_cmp(&b.left)));
    rows
}

/// Joins what was drawn in turn along one row, up to each wide gap.
pub fn phrases(mut pieces: Vec<Piece>) -> Vec<Piece> {
    pieces.sort_by_key(|piece| piece.order);
    join_near(pieces)
}

/// Joins each piece to the one before it, where they touch.
pub fn join_near(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut joined: Vec<Piece> = Vec::new();
    for piece in pieces {
        match joined.last_mut() {
            // Text drawn twice, a hair apart, to look bold.
            Some(last)
                if last.shares_row(&piece)
                    && last.text.ends_with(&piece.text)
                    && (last.right - piece.right).abs() < 0.1 * piece.size => {}
            Some(last) if last.shares_row(&piece) && is_near(last, &piece) => last.absorb(&piece),
            _ => joined.push(piece),
        }
    }
    joined
}

fn is_near(piece: &Piece, next: &Piece) -> bool {
    let gap = (next.left - piece.right) / piece.size.max(next.size);
    next.left >= piece.left && gap > -1.0 && gap < if piece.is_marker() { 3.0 } else { WIDE_GAP }
}

/// A whole row as one piece.
pub fn line(row: Vec<Piece>) -> Option<Piece> {
    row.into_iter().reduce(|mut line, piece| {
        line.absorb(&piece);
        line
    })
}

/// Adds a line to the text that wrapped onto it.
pub fn append_line(text: &mut String, line: &str) {
    text.truncate(text.trim_end().len());
    let line = line.trim();
    let after_dash =
        text.strip_suffix(['-', '–', '—', '/']).is_some_and(|before| before.ends_with(|c: char| !c.is_whitespace()));
    if !text.is_empty() && !after_dash && !text.ends_with(is_wide) && !line.starts_with(is_wide) {
        text.push(' ');
    }
    text.push_str(line);
}

pub fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}
