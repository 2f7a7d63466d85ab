//! Lines up two sequences, as a diff does, and also pairs items that are only alike.

use std::collections::HashMap;
use std::ops::Range;

/// The largest table of scores that is filled in one go.
const MOST_CELLS: usize = 250_000;
/// A longer stretch is cut at the median of so many items that each side has once.
const ANCHORS: usize = 9;
/// An equal pair scores 1, which is more than any two pairs that are alike. So two items that change places have
/// moved, and have not become each other.
const ALIKE: Range<f32> = 0.1..0.45;

pub struct Sequences<'a> {
    pub old: &'a [&'a str],
    pub new: &'a [&'a str],
    /// From 0 to 1, for two unequal items that may be one that was changed.
    pub likeness: &'a dyn Fn(usize, usize) -> Option<f32>,
}

impl Sequences<'_> {
    /// The places of the pairs, no two of which cross.
    pub fn pairs(&self) -> Vec<(usize, usize)> {
        let (mut pairs, mut waiting) = (Vec::new(), vec![(0..self.old.len(), 0..self.new.len())]);
        while let Some((mut old, mut new)) = waiting.pop() {
            while !old.is_empty() && !new.is_empty() && self.old[old.start] == self.new[new.start] {
                pairs.extend(old.next().zip(new.next()));
            }
            while !old.is_empty() && !new.is_empty() && self.old[old.end - 1] == self.new[new.end - 1] {
                pairs.extend(old.next_back().zip(new.next_back()));
            }
            if old.len().saturating_mul(new.len()) <= MOST_CELLS {
                self.fill(old, new, &mut pairs);
                continue;
            }
            let anchor = self.anchor(&old, &new);
            let (a, b) = anchor.unwrap_or((old.start.midpoint(old.end), new.start.midpoint(new.end)));
            let taken = usize::from(anchor.is_some());
            pairs.extend(anchor);
            waiting.extend([(old.start..a, new.start..b), (a + taken..old.end, b + taken..new.end)]);
        }
        pairs
    }

    fn anchor(&self, old: &Range<usize>, new: &Range<usize>) -> Option<(usize, usize)> {
        let mut places = HashMap::<&str, [(usize, usize); 2]>::new();
        for (side, (items, range)) in [(self.old, old), (self.new, new)].into_iter().enumerate() {
            for at in range.clone() {
                let (count, place) = &mut places.entry(items[at]).or_default()[side];
                (*count, *place) = (*count + 1, at);
            }
        }
        let mut unique: Vec<_> =
            places.values().filter(|[a, b]| a.0 == 1 && b.0 == 1).map(|[a, b]| (a.1, b.1)).collect();
        unique.sort_by_key(|(at, _)| (at.abs_diff(old.start.midpoint(old.end)), *at));
        unique.truncate(ANCHORS);
        unique.sort_by_key(|(_, at)| *at);
        unique.get(unique.len() / 2).copied()
    }

    /// Needleman and Wunsch's alignment, with no cost for a gap.
    fn fill(&self, old: Range<usize>, new: Range<usize>, pairs: &mut Vec<(usize, usize)>) {
        let gain = |a: usize, b: usize| match self.old[a] == self.new[b] {
            true => Some(1.0),
            false => (self.likeness)(a, b).map(|it| ALIKE.start + (ALIKE.end - ALIKE.start) * it.min(1.0)),
        };
        let mut best = vec![vec![0.0_f32; new.len() + 1]; old.len() + 1];
        for a in (0..old.len()).rev() {
            for b in (0..new.len()).rev() {
                let paired = gain(old.start + a, new.start + b).map_or(0.0, |gain| gain + best[a + 1][b + 1]);
                best[a][b] = paired.max(best[a + 1][b]).max(best[a][b + 1]);
            }
        }
        let (mut a, mut b) = (0, 0);
        while a < old.len() && b < new.len() {
            if best[a][b] == best[a + 1][b] {
                a += 1;
            } else if best[a][b] == best[a][b + 1] {
                b += 1;
            } else {
                pairs.push((old.start + a, new.start + b));
                (a, b) = (a + 1, b + 1);
            }
        }
    }
}
