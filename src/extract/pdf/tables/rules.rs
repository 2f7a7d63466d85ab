//! The level lines of a page, and the edges of its shading.

use std::ops::Range;

use crate::extract::pdf::piece::{Piece, Point, between};

/// In points. The rules under two neighbouring columns are further apart than this.
const HAIRLINE: f32 = 1.5;
/// A lower shape is itself a line.
const LOWEST_BAND: f32 = 3.0;

/// A line along one axis, `at` a position on the other.
#[derive(Clone, Copy, PartialEq)]
pub struct Rule {
    pub at: f32,
    pub from: f32,
    pub to: f32,
}

/// The horizontal lines of a page. Each list runs from top to bottom.
#[derive(Default)]
pub struct Rules {
    drawn: Vec<Rule>,
    shading: Vec<Rule>,
}

impl Rules {
    /// `shaded` gives two opposite corners of each filled rectangle.
    pub fn new(strokes: &[(Point, Point)], shaded: impl Iterator<Item = (Point, Point)>) -> Self {
        let bands = shaded.filter(|(a, b)| (a.1 - b.1).abs() > LOWEST_BAND);
        let edges = bands.flat_map(|(a, b)| [(a, (b.0, a.1)), ((a.0, b.1), b)]);
        Self { drawn: level(strokes.iter().copied(), HAIRLINE, 0.0), shading: level(edges, HAIRLINE, 0.0) }
    }

    /// The line that is drawn under a piece and above the baseline `next`, unless it only underlines the words.
    pub fn under(&self, piece: &Piece, next: f32) -> Option<Rule> {
        let ys = piece.y..(piece.y + 1.2 * piece.size).min(next - 0.3 * piece.size);
        crossing(&self.drawn, piece, ys)
    }

    /// Whether a line or the edge of some shading passes between a piece and the baseline `next`.
    pub fn part(&self, piece: &Piece, next: f32) -> bool {
        let ys = piece.y..next - 0.4 * piece.size;
        [&self.drawn, &self.shading].into_iter().any(|all| crossing(all, piece, ys.clone()).is_some())
    }
}

fn crossing(rules: &[Rule], piece: &Piece, ys: Range<f32>) -> Option<Rule> {
    let is_longer = |rule: &&Rule| rule.to - rule.from > piece.width() + 0.4 * piece.size;
    let level = between(rules, |rule| rule.at, ys).iter().filter(is_longer);
    level.copied().find(|rule| (rule.from..rule.to).contains(&piece.middle()))
}

/// The whole lines that the level strokes longer than `shortest` make, where those within `tolerance` of each other are one.
pub fn level(strokes: impl Iterator<Item = (Point, Point)>, tolerance: f32, shortest: f32) -> Vec<Rule> {
    let level = strokes.filter(|(a, b)| (a.1 - b.1).abs() < 1.0 && (a.0 - b.0).abs() > shortest);
    let mut segments: Vec<_> = level.map(|(a, b)| Rule { at: a.1, from: a.0.min(b.0), to: a.0.max(b.0) }).collect();
    segments.sort_by(|a, b| a.at.total_cmp(&b.at));
    let mut rules: Vec<Rule> = Vec::new();
    for aligned in segments.chunk_by_mut(|a, b| b.at - a.at < tolerance) {
        let at = aligned[0].at;
        aligned.sort_by(|a, b| a.from.total_cmp(&b.from));
        for segment in aligned {
            match rules.last_mut() {
                Some(rule) if rule.at == at && segment.from <= rule.to + tolerance => rule.to = rule.to.max(segment.to),
                _ => rules.push(Rule { at, ..*segment }),
            }
        }
    }
    rules
}
