//! The steps that work on each token alone.

use super::matrix::Matrix;
use super::simd::Simd;

/// Layer normalisation, or without `is_centred` its form by the root of the mean square.
pub struct Norm {
    pub gain: Vec<f32>,
    pub shift: Vec<f32>,
    pub epsilon: f32,
    pub is_centred: bool,
}

impl Norm {
    /// Normalises `input`, or its sum with `residual`.
    pub fn run<S: Simd>(&self, simd: S, input: Matrix, residual: Option<Matrix>, output: &mut [f32]) {
        let (width, zero) = (input.width, simd.splat(0.0));
        simd.enabled(
            #[inline(always)]
            || {
                for (token, (from, row)) in input.rows().zip(output.chunks_exact_mut(width)).enumerate() {
                    let mut total = zero;
                    for at in (0..width).step_by(S::LANES) {
                        let mut values = simd.load(&from[at..]);
                        if let Some(residual) = residual {
                            values = simd.add(values, simd.load(&residual.values[token * width + at..]));
                        }
                        total = simd.add(total, values);
                        simd.store(values, &mut row[at..]);
                    }
                    let mean = simd.splat(if self.is_centred { simd.sum(total) / width as f32 } else { 0.0 });
                    let mut squares = zero;
                    for values in row.chunks_exact(S::LANES) {
                        let values = simd.sub(simd.load(values), mean);
                        squares = simd.mul_add(values, values, squares);
                    }
                    let inverse = simd.splat(1.0 / (simd.sum(squares) / width as f32 + self.epsilon).sqrt());
                    let terms = self.gain.chunks_exact(S::LANES).zip(self.shift.chunks_exact(S::LANES));
                    for (values, (gain, shift)) in row.chunks_exact_mut(S::LANES).zip(terms) {
                        let normal = simd.mul(simd.sub(simd.load(values), mean), inverse);
                        simd.store(simd.mul_add(normal, simd.load(gain), simd.load(shift)), values);
                    }
                }
            },
        );
    }
}

pub fn combine<S: Simd>(simd: S, [a, b]: [Matrix; 2], output: &mut [f32], with: impl Fn(f32, f32) -> f32) {
    simd.enabled(
        #[inline(always)]
        || {
            for (to, (a, b)) in output.iter_mut().zip(a.values.iter().zip(b.values)) {
                *to = with(*a, *b);
            }
        },
    );
}

/// Turns each head's two halves by the angles of the token's position.
pub fn rotate<S: Simd>(simd: S, input: Matrix, [cosines, sines]: [Matrix; 2], output: &mut [f32]) {
    let half = cosines.width;
    simd.enabled(
        #[inline(always)]
        || {
            let angles = cosines.rows().zip(sines.rows());
            for ((from, to), (cosines, sines)) in input.rows().zip(output.chunks_exact_mut(input.width)).zip(angles) {
                for (from, to) in from.chunks_exact(2 * half).zip(to.chunks_exact_mut(2 * half)) {
                    let ((x, y), (to_x, to_y)) = (from.split_at(half), to.split_at_mut(half));
                    for at in (0..half).step_by(S::LANES) {
                        let (x, y) = (simd.load(&x[at..]), simd.load(&y[at..]));
                        let (cosine, sine) = (simd.load(&cosines[at..]), simd.load(&sines[at..]));
                        simd.store(simd.sub(simd.mul(x, cosine), simd.mul(y, sine)), &mut to_x[at..]);
                        simd.store(simd.mul_add(y, cosine, simd.mul(x, sine)), &mut to_y[at..]);
                    }
                }
            }
        },
    );
}

/// Multiplies by weights that were not rounded, which have a row for each input. Only a reranker's last two layers do.
pub fn multiply(input: Matrix, weights: Matrix, bias: &[f32], output: &mut [f32]) {
    for (row, sums) in input.rows().zip(output.chunks_exact_mut(weights.width)) {
        sums.copy_from_slice(bias);
        for (value, weights) in row.iter().zip(weights.rows()) {
            sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += value * weight);
        }
    }
}
