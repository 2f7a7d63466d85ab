//! Divides a long text at places that its content picks, so that an edit moves only the cuts near it.
//!
//! Filling passages from the start would let one added sentence shift every later passage, and
//! all of them would be embedded again.

use std::ops::Range;

use crate::text::terms;

/// How much of what follows a place decides its rank.
const RANKED_BYTES: usize = 48;

/// Characters after which a text may be divided, the most natural first.
const BREAKS: [&[char]; 3] = [&['\n'], &['。', '！', '？', '.', '!', '?'], &[' ', '\t', '，', ',']];

/// Stretches of at most `limit` bytes that cover `range`, divided at `block_starts` where that is enough.
pub fn divide(text: &str, range: Range<usize>, block_starts: &[usize], limit: usize) -> Vec<Range<usize>> {
    let mut stretches = at_places(text, range, block_starts.iter().copied(), limit);
    for marks in BREAKS {
        let finer = |stretch: Range<usize>| {
            let start = stretch.start;
            let places = text[stretch.clone()].match_indices(marks).map(|(at, mark)| start + at + mark.len());
            // A full stop inside `3.14` ends nothing.
            let places = places.filter(|&at| !text[..at].ends_with('.') || text[at..].starts_with(' '));
            at_places(text, stretch, places, limit)
        };
        stretches = stretches.into_iter().flat_map(finer).collect();
    }
    stretches.into_iter().flat_map(|stretch| evenly(text, stretch, limit)).collect()
}

/// Cuts at the place of lowest rank, and again on each side that is still too long.
fn at_places(text: &str, range: Range<usize>, places: impl Iterator<Item = usize>, limit: usize) -> Vec<Range<usize>> {
    if range.len() <= limit {
        return vec![range];
    }
    let rank = |at: usize| terms::id(&text[at..text.floor_char_boundary(at + RANKED_BYTES)]).reverse_bits();
    let places: Vec<_> = places.filter(|&at| range.start < at && at < range.end).map(|at| (at, rank(at))).collect();
    let (mut done, mut waiting) = (Vec::new(), vec![(range, places.as_slice())]);
    while let Some((range, places)) = waiting.pop() {
        // Among repeated lines the middle one wins, which keeps the work near linear.
        let lowest = || (0..places.len()).min_by_key(|&index| (places[index].1, index.abs_diff(places.len() / 2)));
        match (range.len() > limit).then(lowest).flatten() {
            Some(index) => {
                let at = places[index].0;
                waiting.extend([(at..range.end, &places[index + 1..]), (range.start..at, &places[..index])]);
            }
            None => done.push(range),
        }
    }
    done
}

fn evenly(text: &str, range: Range<usize>, limit: usize) -> impl Iterator<Item = Range<usize>> {
    let mut start = range.start;
    std::iter::from_fn(move || {
        let end = text.floor_char_boundary((start + limit).min(range.end));
        (start < end).then(|| std::mem::replace(&mut start, end)..end)
    })
}
