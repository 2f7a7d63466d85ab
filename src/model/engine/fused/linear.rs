//! Multiplies tokens by a layer's weights, in bytes. This is where most of a model's time goes.

use super::matrix::{Matrix, by_columns};
use super::pairing::{self, Order};
use super::simd::{MOST_ROWS, MOST_VECTORS, Simd};

/// A layer's width, in and out, must be a multiple of this.
pub const UNIT: usize = 64;
/// How many bytes one lane multiplies at once.
const GROUP: usize = 4;

/// `x * sigmoid(x * (linear + cubic * x * x))`
#[derive(Clone, Copy)]
pub struct Activation {
    linear: f32,
    cubic: f32,
}

impl Activation {
    /// Within 0.0005 of the form with the error function, which is far less than rounding to a byte loses.
    pub const GELU: Self = Self { linear: 1.595_769, cubic: 0.071_354_82 };
    pub const SILU: Self = Self { linear: 1.0, cubic: 0.0 };

    #[inline(always)]
    fn apply<S: Simd>(self, simd: S, values: &mut [f32]) {
        let linear = simd.splat(-std::f32::consts::LOG2_E * self.linear);
        let cubic = simd.splat(-std::f32::consts::LOG2_E * self.cubic);
        for values in values.chunks_exact_mut(S::LANES) {
            let x = simd.load(values);
            let power = simd.exp2(simd.mul(x, simd.mul_add(simd.mul(x, x), cubic, linear)));
            simd.store(simd.div(x, simd.add(power, simd.splat(1.0))), values);
        }
    }
}

/// All of a layer but its packed weights. The lists have a value for each output.
pub struct Linear {
    pub scales: Vec<f32>,
    pub bias: Vec<f32>,
    pub activation: Option<Activation>,
    pub packing: Packing,
}

/// What [`pack`] works out.
#[derive(Default)]
pub struct Packing {
    /// Of each output's weights.
    sums: Vec<f32>,
    /// For each panel, where the instruction set gains by pairs.
    orders: Vec<Order>,
}

/// Lays signed `weights`, which have a row for each input, in the order that [`multiply`] reads them: a panel of outputs
/// at a time, and in it a group of inputs for each output.
pub fn pack<S: Simd>(simd: S, weights: &[u8], outputs: usize, packed: &mut [u8]) -> Packing {
    let (panel, inputs) = (S::VECTORS * S::LANES, weights.len() / outputs);
    let (mut sums, mut orders) = (vec![0_i32; outputs], Vec::new());
    simd.enabled(
        #[inline(always)]
        || {
            for (group, rows) in weights.chunks_exact(GROUP * outputs).enumerate() {
                for (number, sums) in sums.chunks_exact_mut(panel).enumerate() {
                    let row = |row: usize| &rows[row * outputs + number * panel..][..panel];
                    let (a, b, c, d) = (row(0), row(1), row(2), row(3));
                    let to = &mut packed[(number * inputs + group * GROUP) * panel..][..GROUP * panel];
                    for (at, (to, sum)) in to.as_chunks_mut::<GROUP>().0.iter_mut().zip(sums).enumerate() {
                        let (a, b, c, d) = (a[at], b[at], c[at], d[at]);
                        *to =
                            (u32::from(a) | u32::from(b) << 8 | u32::from(c) << 16 | u32::from(d) << 24).to_le_bytes();
                        *sum += i32::from(a as i8) + i32::from(b as i8) + i32::from(c as i8) + i32::from(d as i8);
                    }
                }
            }
            if S::PAIRS {
                let in_vector = S::LANES / GROUP;
                let place = |group: usize| group / in_vector * S::ROWS * in_vector + group % in_vector;
                for panel in packed.chunks_exact_mut(inputs * panel) {
                    orders.push(pairing::arrange(panel.as_chunks_mut().0, place));
                }
            }
        },
    );
    Packing { sums: sums.into_iter().map(|sum| sum as f32).collect(), orders }
}

/// Tokens as bytes, each on a scale of its own, so that a token's result depends on no other's size.
#[derive(Default)]
pub struct Rounded {
    /// A tile of tokens at a time, and in it a vector's length of each token in turn.
    bytes: Vec<u8>,
    /// For each token, its scale and the byte that stands for zero.
    ranges: Vec<(f32, f32)>,
    width: usize,
}

impl Rounded {
    pub fn fill<S: Simd>(&mut self, simd: S, input: Matrix) {
        self.width = input.width;
        self.ranges.clear();
        self.bytes.resize(self.bytes.len().max(input.height().next_multiple_of(S::ROWS) * input.width), 0);
        simd.enabled(
            #[inline(always)]
            || {
                for (token, row) in input.rows().enumerate() {
                    let (mut least, mut most) = ([simd.splat(0.0); 2], [simd.splat(0.0); 2]);
                    for pair in row.chunks_exact(2 * S::LANES) {
                        for half in 0..2 {
                            let values = simd.load(&pair[half * S::LANES..]);
                            (least[half], most[half]) = (simd.min(least[half], values), simd.max(most[half], values));
                        }
                    }
                    let below = simd.greatest(simd.sub(simd.splat(0.0), simd.min(least[0], least[1])));
                    let scale = ((simd.greatest(simd.max(most[0], most[1])) + below) / 255.0).max(1e-30);
                    let zero = (below / scale).round_ties_even();
                    self.ranges.push((scale, zero));
                    let (inverse, zero) = (simd.splat(1.0 / scale), simd.splat(zero));
                    let tile = &mut self.bytes[token / S::ROWS * S::ROWS * input.width..];
                    for (values, to) in row.chunks_exact(S::LANES).zip(tile.chunks_exact_mut(S::ROWS * S::LANES)) {
                        let to = &mut to[token % S::ROWS * S::LANES..];
                        simd.store_bytes(simd.mul_add(simd.load(values), inverse, zero), to);
                    }
                }
            },
        );
    }
}

pub fn multiply<S: Simd>(simd: S, input: &Rounded, layer: &Linear, packed: &[u8], threads: usize, output: &mut [f32]) {
    let panel = S::VECTORS * S::LANES;
    by_columns(output, layer.scales.len(), UNIT, threads, |first, rows| {
        simd.enabled(
            #[inline(always)]
            || {
                for at in (0..rows[0].len()).step_by(panel) {
                    let column = first + at;
                    let weights = &packed[column * input.width..][..panel * input.width];
                    let (scales, weight_sums) =
                        (&layer.scales[column..][..panel], &layer.packing.sums[column..][..panel]);
                    let bias = &layer.bias[column..][..panel];
                    let tiles = input.bytes.chunks_exact(S::ROWS * input.width).zip(input.ranges.chunks(S::ROWS));
                    for (rows, (tokens, ranges)) in rows.chunks_mut(S::ROWS).zip(tiles) {
                        let sums = match S::PAIRS {
                            true => paired_products(simd, tokens, weights, &layer.packing.orders[column / panel]),
                            false => products(simd, tokens, weights),
                        };
                        for ((row, sums), &(scale, zero)) in rows.iter_mut().zip(&sums).zip(ranges) {
                            let row = &mut row[at..][..panel];
                            for (vector, sums) in sums.iter().enumerate().take(S::VECTORS) {
                                let lane = vector * S::LANES;
                                let sums = simd.mul_add(
                                    simd.load(&weight_sums[lane..]),
                                    simd.splat(-zero),
                                    simd.to_floats(*sums),
                                );
                                let scales = simd.mul(simd.load(&scales[lane..]), simd.splat(scale));
                                simd.store(simd.mul_add(sums, scales, simd.load(&bias[lane..])), &mut row[lane..]);
                            }
                            if let Some(activation) = layer.activation {
                                activation.apply(simd, row);
                            }
                        }
                    }
                }
            },
        );
    });
}

type Sums<S> = [[<S as Simd>::Integers; MOST_VECTORS]; MOST_ROWS];

/// One tile of tokens by one panel of weights. Every loop but the first has a fixed length, so the sums stay in registers.
#[inline(always)]
#[allow(clippy::needless_range_loop)]
fn products<S: Simd>(simd: S, tokens: &[u8], weights: &[u8]) -> Sums<S> {
    let zero = simd.splat_bytes([0; GROUP]);
    let (mut sums, vector_bytes) = ([[zero; MOST_VECTORS]; MOST_ROWS], GROUP * S::LANES);
    let depths = tokens.chunks_exact(S::ROWS * S::LANES).zip(weights.chunks_exact(S::LANES * S::VECTORS * S::LANES));
    for (tokens, weights) in depths {
        for group in 0..S::LANES / GROUP {
            let mut panel = [zero; MOST_VECTORS];
            for vector in 0..S::VECTORS {
                panel[vector] = simd.load_bytes(&weights[(group * S::VECTORS + vector) * vector_bytes..]);
            }
            for row in 0..S::ROWS {
                let inputs = simd.splat_bytes(tokens.as_chunks().0[row * S::LANES / GROUP + group]);
                for vector in 0..S::VECTORS {
                    sums[row][vector] = simd.dot(sums[row][vector], inputs, panel[vector]);
                }
            }
        }
    }
    sums
}

/// The same for a panel whose groups are in `order`. It needs every register, so it is kept apart from its caller.
#[inline(never)]
#[allow(clippy::needless_range_loop)]
fn paired_products<S: Simd>(simd: S, tokens: &[u8], weights: &[u8], order: &Order) -> Sums<S> {
    let (paired, single) = weights.as_chunks::<{ pairing::GROUP_BYTES }>().0.split_at(2 * order.pairs.len());
    let tokens = tokens.as_chunks::<GROUP>().0;
    simd.enabled(
        #[inline(always)]
        || {
            let mut sums = [[simd.splat_bytes([0; GROUP]); MOST_VECTORS]; MOST_ROWS];
            let (in_vector, vector_bytes) = (S::LANES / GROUP, GROUP * S::LANES);
            // From that group of the first token to that of the last.
            let inputs = |place: u32| &tokens[place as usize..place as usize + (S::ROWS - 1) * in_vector + 1];
            for (&[a, b], [of_a, of_b]) in order.pairs.iter().zip(paired.as_chunks().0) {
                let (a, b) = (inputs(a), inputs(b));
                for row in 0..S::ROWS {
                    let inputs = [simd.splat_bytes(a[row * in_vector]), simd.splat_bytes(b[row * in_vector])];
                    for vector in 0..S::VECTORS {
                        let at = vector * vector_bytes;
                        let weights = [simd.load_bytes(&of_a[at..]), simd.load_bytes(&of_b[at..])];
                        sums[row][vector] = simd.dot_two(sums[row][vector], inputs, weights);
                    }
                }
            }
            for (&place, weights) in order.singles.iter().zip(single) {
                let group = inputs(place);
                for row in 0..S::ROWS {
                    let inputs = simd.splat_bytes(group[row * in_vector]);
                    for vector in 0..S::VECTORS {
                        let weights = simd.load_bytes(&weights[vector * vector_bytes..]);
                        sums[row][vector] = simd.dot(sums[row][vector], inputs, weights);
                    }
                }
            }
            sums
        },
    )
}
