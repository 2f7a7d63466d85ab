//! A linear classifier that is read in place, so that it costs nothing to load.

use half::f16;

pub struct Feature {
    pub key: u32,
    pub value: f32,
}

/// FNV-1a, which unlike the standard hasher is the same in every build.
pub fn key(kind: u8, text: impl AsRef<[u8]>) -> u32 {
    [kind]
        .iter()
        .chain(text.as_ref())
        .fold(0x811c_9dc5, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Rows in order of key: the key, then a weight for each of `N` classes as an `f16`, all little-endian.
#[derive(Clone, Copy)]
pub struct Linear<const N: usize>(&'static [u8]);

impl<const N: usize> Linear<N> {
    const ROW_BYTES: usize = 4 + 2 * N;

    pub const fn new(bytes: &'static [u8]) -> Self {
        Self(bytes)
    }

    pub fn logits(&self, features: &[Feature]) -> [f32; N] {
        let mut logits = [0.0; N];
        for feature in features {
            for (logit, weight) in logits.iter_mut().zip(self.weights(feature.key).unwrap_or_default()) {
                *logit += feature.value * f16::from_le_bytes(*weight).to_f32();
            }
        }
        logits
    }

    pub fn has(&self, key: u32) -> bool {
        self.weights(key).is_some()
    }

    fn weights(&self, key: u32) -> Option<&[[u8; 2]]> {
        let (mut low, mut high) = (0, self.0.len() / Self::ROW_BYTES);
        while low < high {
            let middle = low.midpoint(high);
            let (found, weights) = self.0[middle * Self::ROW_BYTES..][..Self::ROW_BYTES].split_first_chunk()?;
            match u32::from_le_bytes(*found).cmp(&key) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return Some(weights.as_chunks().0),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }
}

pub fn softmax<const N: usize>(logits: [f32; N]) -> [f32; N] {
    let greatest = logits.into_iter().fold(f32::MIN, f32::max);
    let odds = logits.map(|logit| (logit - greatest).exp());
    let total: f32 = odds.iter().sum();
    odds.map(|each| each / total)
}
