//! Raised and lowered text, which must not run into the figure beside it.

use super::piece::{self, Piece};
use crate::text::script::Script;
use crate::text::static_pattern;

/// Such text is at most this share of its neighbour's size, and this many characters long.
const SMALLER: f32 = 0.87;
const LONGEST: usize = 9;

/// Rewrites such pieces and puts them on their line. `baseline` finds the true one of a piece that the library moved.
pub fn mark(pieces: &mut [Piece], baseline: impl Fn(&Piece) -> Option<f32>) {
    pieces.sort_by(|a, b| a.y.total_cmp(&b.y));
    let ys: Vec<(f32, usize)> = pieces.iter().map(|piece| piece.y).zip(0..).collect();
    for at in 0..pieces.len() {
        let small = &pieces[at];
        if small.text.trim().chars().count() > LONGEST {
            continue;
        }
        let gap = |other: &Piece| (small.left - other.right).max(other.left - small.right) / other.size;
        let level = piece::between(&ys, |it| it.0, small.y - 0.8 * small.size..small.y + 0.9 * small.size);
        let neighbours = level.iter().map(|it| &pieces[it.1]).filter(|other| small.size < SMALLER * other.size);
        let beside = neighbours.filter(|other| (-0.4..1.5).contains(&gap(other)));
        let Some(base) = beside.min_by(|a, b| gap(a).total_cmp(&gap(b))) else { continue };
        let own = if (small.y - base.y).abs() < 0.01 { baseline(small).unwrap_or(small.y) } else { small.y };
        let rise = (base.y - own) / base.size;
        let text = match rise {
            0.15..0.7 => Script::Raised.applied_to(&small.text),
            // A small number in brackets after a figure is a mark, raised or not.
            _ if base.left < small.left && static_pattern!(r"^ ?\([0-9]{1,2}\) ?$").is_match(&small.text) => {
                Script::Raised.applied_to(&small.text)
            }
            -0.6..-0.08 if gap(base) < 0.2 && base.left < small.left => Script::Lowered.applied_to(&small.text),
            _ => continue,
        };
        (pieces[at].y, pieces[at].size, pieces[at].bold) = (base.y, base.size, base.bold);
        (pieces[at].text, pieces[at].word_gaps) = (text, Vec::new());
    }
}
