//! Attention, for one head and a few queries at a time, so that the scores never leave the cache.
//!
//! Each query has a lane of its own. Softmax then runs down the keys, and never has to look across a vector.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use super::matrix::{Buffer, Matrix, by_columns};
use super::simd::{MOST_VECTORS, Simd};

/// How many keys, or columns of the values, are multiplied at once. A head's width must be a multiple of it.
pub const ROWS: usize = 4;
/// Room for the lanes and rows that a last, partial block reads beyond the tokens.
const MARGIN: usize = 64;
/// A bias below this hides a key.
const HIDDEN: f32 = -1e8;

/// What is added to a score for the distance between its query and its key.
pub struct Bias {
    /// For one head or for each, as powers of two, from the farthest key after the query to the farthest before it.
    heads: Vec<Vec<f32>>,
    pub reach: usize,
    /// How many keys before a query and after it are not hidden.
    seen: (usize, usize),
}

impl Bias {
    /// A row of `table` runs from the farthest key before the query, which is half its length away.
    pub fn new(table: Matrix) -> Self {
        let (reach, margin) = (table.width / 2, [0.0; MARGIN]);
        let reversed =
            |row: &[f32]| margin.iter().chain(row.iter().rev()).chain(&margin).map(|it| it * LOG2_E).collect();
        let is_seen = |at: &usize| table.rows().any(|row| row[*at] > HIDDEN);
        let (first, last) = ((0..reach).find(is_seen), (reach..table.width).rfind(is_seen));
        let seen = (reach - first.unwrap_or(reach), last.unwrap_or(reach) - reach);
        Self { heads: table.rows().map(reversed).collect(), reach, seen }
    }
}

#[derive(Clone, Copy)]
pub struct Attention<'a> {
    pub queries: Matrix<'a>,
    pub keys: Matrix<'a>,
    pub values: Matrix<'a>,
    pub heads: usize,
    pub scale: f32,
    pub bias: Option<&'a Bias>,
}

/// One head's keys and values side by side, and room for a block's queries and scores.
struct Head<'a> {
    number: usize,
    width: usize,
    keys: &'a mut [f32],
    values: &'a mut [f32],
    queries: &'a mut [f32],
    scores: &'a mut [f32],
}

impl Attention<'_> {
    pub fn run<S: Simd>(self, simd: S, threads: usize, output: &mut [f32]) {
        let (width, block) = (self.queries.width / self.heads, S::VECTORS * S::LANES);
        let keys = self.keys.height() + ROWS;
        by_columns(output, self.queries.width, width, threads, |first, rows| {
            let mut buffer = Buffer::default();
            let (scores, rest) = buffer.shaped(1, (keys + width) * block + 2 * keys * width).split_at_mut(keys * block);
            let (queries, rest) = rest.split_at_mut(width * block);
            let (keys, values) = rest.split_at_mut(keys * width);
            let mut head = Head { number: 0, width, keys, values, queries, scores };
            simd.enabled(
                #[inline(always)]
                || {
                    for at in (0..rows[0].len()).step_by(width) {
                        head.number = (first + at) / width;
                        for (from, to) in [(self.keys, &mut *head.keys), (self.values, &mut *head.values)] {
                            for (from, to) in from.rows().zip(to.chunks_exact_mut(width)) {
                                to.copy_from_slice(&from[first + at..][..width]);
                            }
                        }
                        let (whole, all) = ((rows.len() + S::LANES - 1) / block * block, rows.len());
                        for start in (0..whole).step_by(block) {
                            self.block(simd, S::VECTORS, &mut head, start..all.min(start + block), rows, at);
                        }
                        for start in (whole..all).step_by(S::LANES) {
                            self.block(simd, 1, &mut head, start..all.min(start + S::LANES), rows, at);
                        }
                    }
                },
            );
        });
    }

    /// Writes the head's result for `queries`, which fit in `vectors`, into their `output` rows from column `at`.
    #[inline(always)]
    #[allow(clippy::needless_range_loop)]
    fn block<S: Simd>(
        self,
        simd: S,
        vectors: usize,
        head: &mut Head,
        queries: Range<usize>,
        output: &mut [&mut [f32]],
        at: usize,
    ) {
        let (lanes, width) = (vectors * S::LANES, head.width);
        let turned = &mut head.queries[..width * lanes];
        for (lane, query) in self.queries.rows().skip(queries.start).take(queries.len()).enumerate() {
            for (to, value) in turned.chunks_exact_mut(lanes).zip(&query[head.number * width..][..width]) {
                to[lane] = value * (self.scale * LOG2_E);
            }
        }
        let seen = self.bias.map_or(0..self.keys.height(), |Bias { seen: (before, after), .. }| {
            queries.start.saturating_sub(*before)..self.keys.height().min(queries.end + after)
        });
        let bias = self
            .bias
            .map(|it| &it.heads[head.number % it.heads.len()][MARGIN + it.reach - 1 + queries.start - seen.end..]);

        let mut greatest = [simd.splat(f32::MIN); MOST_VECTORS];
        for (first, scores) in seen.clone().step_by(ROWS).zip(head.scores.chunks_exact_mut(ROWS * lanes)) {
            let key = |row: usize| head.keys[(first + row) * width..][..width].iter();
            let keys = key(0).zip(key(1)).zip(key(2)).zip(key(3)).map(|(((a, b), c), d)| [*a, *b, *c, *d]);
            let sums = products(simd, vectors, keys, turned);
            for row in 0..ROWS {
                if first + row < seen.end {
                    for vector in 0..vectors {
                        let mut score = sums[row][vector];
                        if let Some(bias) = bias {
                            score = simd.add(score, simd.load(&bias[seen.end - first - row + vector * S::LANES..]));
                        }
                        greatest[vector] = simd.max(greatest[vector], score);
                        simd.store(score, &mut scores[row * lanes + vector * S::LANES..]);
                    }
                }
            }
        }

        let (scores, mut totals) = (&mut head.scores[..seen.len() * lanes], [simd.splat(0.0); MOST_VECTORS]);
        for scores in scores.chunks_exact_mut(lanes) {
            for vector in 0..vectors {
                let weight = simd.exp2(simd.sub(simd.load(&scores[vector * S::LANES..]), greatest[vector]));
                totals[vector] = simd.add(totals[vector], weight);
                simd.store(weight, &mut scores[vector * S::LANES..]);
            }
        }

        for vector in 0..vectors {
            totals[vector] = simd.div(simd.splat(1.0), totals[vector]);
        }
        for (column, results) in turned.chunks_exact_mut(ROWS * lanes).enumerate() {
            let values = head.values[seen.start * width..].chunks_exact(width).map(|row| row.as_chunks().0[column]);
            let sums = products(simd, vectors, values, scores);
            for row in 0..ROWS {
                for vector in 0..vectors {
                    let to = &mut results[row * lanes + vector * S::LANES..];
                    simd.store(simd.mul(sums[row][vector], totals[vector]), to);
                }
            }
        }
        for (lane, row) in output[queries].iter_mut().enumerate() {
            for (to, results) in row[at..][..width].iter_mut().zip(turned.chunks_exact(lanes)) {
                *to = results[lane];
            }
        }
    }
}

/// Sums each of a step's `factors` times the `vectors` that `steps` has for it.
#[inline(always)]
#[allow(clippy::needless_range_loop)]
fn products<S: Simd>(
    simd: S,
    vectors: usize,
    factors: impl Iterator<Item = [f32; ROWS]>,
    steps: &[f32],
) -> [[S::Floats; MOST_VECTORS]; ROWS] {
    let mut sums = [[simd.splat(0.0); MOST_VECTORS]; ROWS];
    for (factors, step) in factors.zip(steps.chunks_exact(vectors * S::LANES)) {
        for vector in 0..vectors {
            let values = simd.load(&step[vector * S::LANES..]);
            for row in 0..ROWS {
                sums[row][vector] = simd.mul_add(simd.splat(factors[row]), values, sums[row][vector]);
            }
        }
    }
    sums
}
