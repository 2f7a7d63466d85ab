//! A linear model that is read in place, so that it costs nothing to load.

use half::f16;

use super::COUNT;
use super::features::Feature;

/// A feature's key, then its weight for each intent as an `f16`, all little-endian.
pub const ROW_BYTES: usize = 4 + 2 * COUNT;

/// Rows in order of key.
#[derive(Clone, Copy)]
pub struct Linear<'a> {
    rows: &'a [[u8; ROW_BYTES]],
}

impl<'a> Linear<'a> {
    pub const fn new(bytes: &'a [u8]) -> Self {
        Self { rows: bytes.as_chunks().0 }
    }

    pub fn logits(&self, features: &[Feature]) -> [f32; COUNT] {
        let mut logits = [0.0; COUNT];
        for feature in features {
            let found =
                self.rows.binary_search_by_key(&feature.key, |&[a, b, c, d, ..]| u32::from_le_bytes([a, b, c, d]));
            let Ok(row) = found else { continue };
            for (logit, weight) in logits.iter_mut().zip(self.rows[row][4..].as_chunks().0) {
                *logit += feature.value * f16::from_le_bytes(*weight).to_f32();
            }
        }
        logits
    }
}

pub fn softmax(logits: [f32; COUNT]) -> [f32; COUNT] {
    let greatest = logits.into_iter().fold(f32::MIN, f32::max);
    let odds = logits.map(|logit| (logit - greatest).exp());
    let total: f32 = odds.iter().sum();
    odds.map(|each| each / total)
}
