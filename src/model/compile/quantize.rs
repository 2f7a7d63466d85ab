//! Weights as bytes.

const RANGE: f32 = 127.0;

/// A row as bytes, and the scale that restores it.
///
/// Without VNNI, x86 adds the products of two neighbours in 16 bits, which saturates if those weights
/// sum to more than 128. Bounding the pairs, and not halving every weight, keeps most of the eighth bit.
pub fn row(values: &[f32]) -> (impl Iterator<Item = i8>, f32) {
    let pairs = values.chunks(2).map(|pair| pair.iter().sum::<f32>());
    let largest = values.iter().copied().chain(pairs).fold(0.0, |largest: f32, value| largest.max(value.abs()));
    let scale = (largest / RANGE).max(f32::MIN_POSITIVE);
    (values.iter().map(move |value| (value / scale).round() as i8), scale)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn weights_are_restored_closely_and_no_pair_can_saturate(values in prop::collection::vec(-9.0_f32..9.0, 1..64)) {
            let (bytes, scale) = super::row(&values);
            let bytes: Vec<i32> = bytes.map(i32::from).collect();
            prop_assert!(bytes.iter().zip(&values).all(|(&byte, value)| (byte as f32 * scale - value).abs() <= 0.501 * scale));
            prop_assert!(bytes.chunks(2).all(|pair| (255 * pair.iter().sum::<i32>()).abs() <= i32::from(i16::MAX)));
        }
    }
}
