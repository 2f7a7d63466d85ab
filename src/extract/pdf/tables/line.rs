//! A line of text as the cells that it would have in a table.
//!
//! Typesetters align a currency sign, a bracket or a per cent sign apart from its figure, often nearer to the next one.
//! So figures are cut into their parts, and put together again by what the parts are.

use std::ops::Range;

use crate::extract::pdf::piece::{self, Piece};
use crate::text::script::is_raised;
use crate::text::static_pattern;

/// In ems. Words this far apart are in two cells, also within one run of text.
const CELL_GAP: f32 = 1.1;
/// In ems. Figures this far apart are two, and nearer ones are a range or groups of digits.
const FIGURE_GAP: f32 = 0.42;
const FARTHEST_SUFFIX: f32 = 2.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Words,
    Year,
    Figure,
    /// A dash or the like, in place of a figure.
    Nil,
    /// A currency sign, or an opening bracket.
    Prefix,
    /// A closing bracket, a per cent sign or the mark of a footnote.
    Suffix,
}

pub struct Entry {
    pub piece: Piece,
    pub kind: Kind,
    /// Where it stands without the signs that were set apart from it.
    pub core: Range<f32>,
}

pub struct Line {
    /// The whole line as running text.
    pub whole: Piece,
    /// At least one, from left to right.
    pub entries: Vec<Entry>,
}

impl Kind {
    pub fn of(text: &str) -> Self {
        let text = text.trim();
        let bare = text.trim_end_matches(|c| is_raised(c) || "*†‡ ".contains(c));
        if text.len() > 40 || (bare.len() > 5 && bare.as_bytes()[..3].iter().all(u8::is_ascii_alphabetic) && !bare.contains('$')) {
            Self::Words
        } else if bare.is_empty() || static_pattern!(r"^(?:\)|\)? ?%\)?|\([a-z]\))$").is_match(bare) {
            Self::Suffix
        } else if static_pattern!(r"^(?:\(|\(?[A-Z]{0,2}\p{Sc} ?\(?)$").is_match(bare) {
            Self::Prefix
        } else if static_pattern!(r"^(?:19|20)[0-9]{2}(?: ?\([0-9a-z]\))?$").is_match(bare) {
            Self::Year
        } else if static_pattern!(r"^\p{Sc}? ?(?:[-–—−]{1,3}|(?i:n[/.]?[am]\.?|none|nil)) ?%?$").is_match(bare) {
            Self::Nil
        } else if static_pattern!(
            r"^[-+−–<>~(]{0,2}(?:[A-Z]{0,2}\p{Sc} ?)?[-+−–(]? ?(?:[0-9][0-9,.'’ ]*|\.)?[0-9] ?\)? ?[%x\p{Sc}]?\)?(?: ?\([0-9a-z]\))?$"
        )
        .is_match(bare)
        {
            Self::Figure
        } else {
            Self::Words
        }
    }

    pub fn is_value(self) -> bool {
        matches!(self, Self::Figure | Self::Nil)
    }
}

impl Entry {
    pub fn new(piece: Piece) -> Self {
        Self { kind: Kind::of(&piece.text), core: piece.left..piece.right, piece }
    }

    pub fn text(&self) -> &str {
        self.piece.text.trim()
    }

    fn join(&mut self, next: &Self, between: &str) {
        self.piece.text = format!("{}{between}{}", self.text(), next.text());
        (self.piece.right, self.piece.word_gaps) = (next.piece.right, Vec::new());
    }
}

impl Line {
    pub fn new(row: Vec<Piece>) -> Option<Self> {
        let row = piece::join_near(row);
        let has_no_words = |text: &str| text.split_whitespace().all(|word| Kind::of(word) != Kind::Words);
        let parts = row.iter().enumerate().flat_map(|(at, piece)| {
            let ends_in_figure = piece.text.split_whitespace().next_back().is_some_and(has_no_words);
            piece.split(move |space, before, after| {
                let is_item = at == 0 && piece.text.trim_start().starts_with(before) && piece::is_marker(before);
                let is_wide = space.gap >= CELL_GAP || (space.gap > 1.4 * FIGURE_GAP && has_no_words(before));
                (is_wide && (!is_item || has_no_words(after)))
                    || (ends_in_figure && has_no_words(after) && (space.gap > 1.4 * FIGURE_GAP || has_no_words(before)))
            })
        });
        let entries = join_parts(parts.map(Entry::new).collect());
        Some(Self { whole: piece::line(row)?, entries })
    }

    /// In ems, from the line above.
    pub fn distance(&self, above: &Self) -> f32 {
        (self.whole.y - above.whole.y) / self.whole.size.max(above.whole.size)
    }

    pub fn first(&self) -> &Piece {
        &self.entries[0].piece
    }

    pub fn ends_sentence(&self) -> bool {
        self.whole.text.trim_end().ends_with(['.', '。']) && self.whole.width() > 12.0 * self.whole.size
    }
}

fn join_parts(parts: Vec<Entry>) -> Vec<Entry> {
    let is_number = |entry: &Entry| entry.kind.is_value() || entry.kind == Kind::Year;
    // The first sign of a row shows on which side of their figures all of them stand.
    let signs_follow = parts.windows(2).find(|pair| pair[1].kind == Kind::Prefix).is_some_and(|pair| {
        let (figure, sign) = (&pair[0], &pair[1]);
        let is_near = sign.piece.left - figure.piece.right < FIGURE_GAP * sign.piece.size;
        let ends_row = parts.last().is_some_and(|last| last.kind == Kind::Prefix);
        figure.kind == Kind::Figure
            && parts[0].kind != Kind::Prefix
            && !sign.text().contains(['$', '('])
            && (is_near || ends_row)
    });
    let mut entries: Vec<Entry> = Vec::new();
    for part in parts {
        let Some(last) = entries.last_mut() else {
            entries.push(part);
            continue;
        };
        let gap = (part.piece.left - last.piece.right) / part.piece.size;
        let is_suffix = part.kind == Kind::Suffix || (part.kind == Kind::Prefix && signs_follow);
        let is_closed = last.text().ends_with(['%', ')']) && part.kind == Kind::Figure;
        if last.kind == Kind::Prefix && (is_number(&part) || part.text() == "(") {
            last.join(&part, "");
            (last.kind, last.core) = (if part.kind == Kind::Year { Kind::Figure } else { part.kind }, part.core);
        } else if is_suffix && ((gap < FARTHEST_SUFFIX && last.kind.is_value()) || part.text().starts_with(is_raised)) {
            last.join(&part, if part.text().starts_with('(') { " " } else { "" });
        } else if gap < FIGURE_GAP && part.kind != Kind::Prefix && !is_closed && !part.text().starts_with('$') {
            last.join(&part, " ");
            (last.kind, last.core.end) = (Kind::of(last.text()), part.core.end);
        } else {
            entries.push(part);
        }
    }
    entries
}
