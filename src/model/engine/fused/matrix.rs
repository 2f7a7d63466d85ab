//! What flows between the steps of a model: a row of floats for each token.

use rayon::prelude::*;

/// A vector that crosses a line of the cache takes two accesses.
const LINE_BYTES: usize = 64;

#[derive(Clone, Copy)]
pub struct Matrix<'a> {
    pub values: &'a [f32],
    pub width: usize,
}

impl<'a> Matrix<'a> {
    pub fn height(self) -> usize {
        self.values.len() / self.width
    }

    pub fn rows(self) -> std::slice::ChunksExact<'a, f32> {
        self.values.chunks_exact(self.width)
    }
}

/// The memory of a matrix, which the next one may use again.
#[derive(Default)]
pub struct Buffer {
    values: Vec<f32>,
    start: usize,
    height: usize,
    width: usize,
}

impl Buffer {
    pub fn capacity(&self) -> usize {
        self.values.len().saturating_sub(self.start)
    }

    /// Gives it a shape. Its values are whatever was there.
    pub fn shaped(&mut self, height: usize, width: usize) -> &mut [f32] {
        if self.capacity() < height * width {
            self.values = vec![0.0; height * width + LINE_BYTES / size_of::<f32>()];
            self.start = self.values.as_ptr().addr().wrapping_neg() % LINE_BYTES / size_of::<f32>();
        }
        (self.height, self.width) = (height, width);
        &mut self.values[self.start..][..height * width]
    }

    pub fn matrix(&self) -> Matrix<'_> {
        Matrix { values: &self.values[self.start..][..self.height * self.width], width: self.width }
    }

    pub fn into_values(mut self) -> Vec<f32> {
        self.values.truncate(self.start + self.height * self.width);
        self.values.drain(..self.start);
        self.values
    }
}

/// Shares the columns of `output` among threads, in multiples of `unit`. `work` is given the number of its first
/// column, and its part of each row.
pub fn by_columns(
    output: &mut [f32],
    width: usize,
    unit: usize,
    threads: usize,
    work: impl Fn(usize, &mut [&mut [f32]]) + Sync,
) {
    if threads == 1 {
        return work(0, &mut output.chunks_exact_mut(width).collect::<Vec<_>>());
    }
    // With more parts than threads, a thread that shares its core does not hold up the others.
    let each = (width / unit).div_ceil(4 * threads) * unit;
    let mut parts: Vec<Vec<&mut [f32]>> = (0..width.div_ceil(each)).map(|_| Vec::new()).collect();
    for row in output.chunks_exact_mut(width) {
        parts.iter_mut().zip(row.chunks_mut(each)).for_each(|(part, columns)| part.push(columns));
    }
    parts.par_iter_mut().enumerate().for_each(|(number, rows)| work(number * each, rows));
}
