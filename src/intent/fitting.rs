//! Fits the weights of a [`Linear`](super::linear::Linear).

use std::collections::BTreeMap;

use half::f16;

use super::linear::{Feature, softmax};

pub const STALE: &str = "the weights are stale; run `cargo test --release --lib refit -- --ignored`";
const EPOCHS: usize = 30;

/// A generator that gives the same numbers on every run.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        probability > 0.0 && (self.below(1000) as f32) < probability * 1000.0
    }
}

/// Stochastic gradient descent in a fixed order, which stops early. Each step hides the share `dropout` of its features.
pub fn fit<'a, const N: usize>(
    samples: impl Iterator<Item = (&'a [Feature], usize)> + Clone,
    first_rate: f32,
    dropout: f32,
) -> Vec<u8> {
    let keys = samples.clone().flat_map(|(features, _)| features).map(|feature| (feature.key, 0));
    let mut rows: BTreeMap<u32, usize> = keys.collect();
    rows.values_mut().enumerate().for_each(|(index, row)| *row = index);
    let mut samples: Vec<(Vec<(usize, f32)>, usize)> = samples
        .map(|(features, class)| (features.iter().map(|feature| (rows[&feature.key], feature.value)).collect(), class))
        .collect();
    let mut weights = vec![[0.0; N]; rows.len()];
    let mut dice = Dice(1);
    for epoch in 0..EPOCHS {
        for last in (1..samples.len()).rev() {
            samples.swap(last, dice.below(last + 1));
        }
        let rate = first_rate * (1.0 - epoch as f32 / EPOCHS as f32);
        for (features, label) in &samples {
            let features: Vec<_> = features.iter().copied().filter(|_| !dice.chance(dropout)).collect();
            let logits =
                std::array::from_fn(|class| features.iter().map(|&(row, value)| weights[row][class] * value).sum());
            let mut errors: [f32; N] = softmax(logits);
            errors[*label] -= 1.0;
            for (row, value) in features {
                weights[row].iter_mut().zip(errors).for_each(|(weight, error)| *weight -= rate * error * value);
            }
        }
    }
    let row_bytes = |(key, row): (u32, usize)| {
        key.to_le_bytes()
            .into_iter()
            .chain(weights[row].into_iter().flat_map(|weight| f16::from_f32(weight).to_le_bytes()))
    };
    rows.into_iter().flat_map(row_bytes).collect()
}
