//! Text with a position, and how it gathers into rows. Distances are in points, and `y` grows downwards.

use std::ops::Range;

use crate::text::language::is_unspaced;
use crate::text::script;
use crate::text::static_pattern;

/// A gap of this many ems parts two cells or columns; a narrower one parts words.
pub const WIDE_GAP: f32 = 0.8;
const WORD_GAP: f32 = 0.15;
/// The usual width of a space, in ems.
pub const SPACE: f32 = 0.27;
/// Baselines this many ems apart are one row, which lets superscripts stay in theirs.
const SAME_ROW: f32 = 0.5;

/// The order of every piece of a scan, which was never drawn.
pub const SCANNED: usize = usize::MAX - 1;

pub type Point = (f32, f32);

#[derive(Debug, Clone, Default)]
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
    pub italic: bool,
    /// The level of the heading that the file's tags make it part of.
    pub tagged: Option<u8>,
    /// The spaces in it, at which a table may have to cut it.
    pub word_gaps: Vec<WordGap>,
}

#[derive(Debug, Clone, Copy)]
pub struct WordGap {
    /// Where the text after it begins, in bytes.
    pub at: usize,
    /// Where the word before it ends, and where the next one starts.
    pub end: f32,
    pub start: f32,
    /// In ems, with a typewriter's space counted as any other.
    pub gap: f32,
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
        let typed = if self.text.ends_with(' ') { SPACE } else { 0.0 };
        let is_apart = gap > if beside_unspaced { WIDE_GAP / 2.0 } else { WORD_GAP };
        let lies_over = gap < -1.0 && !beside_unspaced;
        if (is_apart || lies_over) && !self.text.ends_with(' ') {
            self.text.push(' ');
        }
        if next.width() > self.width() {
            (self.size, self.y) = (next.size, next.y);
        }
        self.bold &= next.bold || !next.text.contains(char::is_alphanumeric);
        self.italic &= next.italic || !next.text.contains(char::is_alphanumeric);
        let at = self.text.len();
        if self.text.ends_with(' ') || next.text.starts_with(' ') {
            self.word_gaps.push(WordGap { at, end: self.right, start: next.left, gap: gap + typed });
        }
        self.word_gaps.extend(next.word_gaps.iter().map(|space| WordGap { at: at + space.at, ..*space }));
        self.text.push_str(&next.text);
        self.right = self.right.max(next.right);
    }

    pub fn middle(&self) -> f32 {
        self.left.midpoint(self.right)
    }

    /// Splits it at the gaps that `cuts` accepts. `cuts` is also given the text since the last cut, and the rest.
    pub fn split(&self, cuts: impl Fn(&WordGap, &str, &str) -> bool) -> Vec<Self> {
        let part = |left| Self { text: String::new(), word_gaps: Vec::new(), left, ..*self };
        let (mut parts, mut open, mut start) = (Vec::new(), part(self.left), 0);
        for space in &self.word_gaps {
            let (before, after) = (self.text[start..space.at].trim(), self.text[space.at..].trim());
            if !before.is_empty() && !after.is_empty() && cuts(space, before, after) {
                (open.text, open.right) = (self.text[start..space.at].to_owned(), space.end);
                parts.push(std::mem::replace(&mut open, part(space.start)));
                start = space.at;
            } else {
                open.word_gaps.push(WordGap { at: space.at - start, ..*space });
            }
        }
        parts.push(Self { text: self.text[start..].to_owned(), right: self.right, ..open });
        parts
    }
}

/// Whether `text` is only the bullet or number of a list item, a section or a footnote.
pub fn is_marker(text: &str) -> bool {
    let text = text.trim();
    let label = text.trim_start_matches('(').strip_suffix(['.', ')']);
    (text.chars().count() == 1 && text.starts_with(is_bullet))
        || text.chars().all(script::is_raised)
        || (text.len() < 12 && static_pattern!(r"^\(?[0-9]{1,2}(?:\.[0-9]{1,2})+[.)]?$").is_match(text))
        || label.is_some_and(|label| label.len() <= 3 && label.chars().all(|c| c.is_ascii_alphanumeric()))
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
    next.left >= piece.left && gap > -1.0 && gap < if is_marker(&piece.text) { 3.0 } else { WIDE_GAP }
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

/// Those of `sorted` whose `key` is in `range`.
pub fn between<T>(sorted: &[T], key: impl Fn(&T) -> f32, range: Range<f32>) -> &[T] {
    let rest = &sorted[sorted.partition_point(|it| key(it) < range.start)..];
    &rest[..rest.partition_point(|it| key(it) < range.end)]
}

pub fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}
