//! Without VNNI, half of the multiplier's time goes on widening sums from 16 bits to 32. Two groups of inputs can share
//! one widening if their weights are small enough that no input could overflow it. Nearly every group has such a
//! partner, so this finds them when the weights are packed. The products stay exact.

/// The bytes of one group's weights in a panel of two vectors.
pub const GROUP_BYTES: usize = 64;
/// An input is at most 255, so a sum fits in 16 bits while the weights of either sign add up to no more than this.
const MOST: u8 = 128;

/// The order in which a panel holds its groups: first those that go two at a time, and then the rest. Each is given by
/// the place of its inputs.
pub struct Order {
    pub pairs: Vec<[u32; 2]>,
    pub singles: Vec<u32>,
}

/// For each lane of 16 bits, the sum of its two weights that are positive, and then of those that are negative.
type Sizes = [u8; GROUP_BYTES];

#[inline(always)]
fn sizes(weights: &[u8; GROUP_BYTES]) -> Sizes {
    let mut sizes = [0; GROUP_BYTES];
    for (size, &[a, b]) in sizes.as_chunks_mut().0.iter_mut().zip(weights.as_chunks().0) {
        let (a, b) = (a as i8, b as i8);
        *size = [a.max(0) as u8 + b.max(0) as u8, a.min(0).unsigned_abs().saturating_add(b.min(0).unsigned_abs())];
    }
    sizes
}

#[inline(always)]
fn fit(a: &Sizes, b: &Sizes) -> bool {
    a.iter().zip(b).fold(0, |most: u8, (a, b)| most.max(a.saturating_add(*b))) <= MOST
}

/// Rearranges the groups of `panel`, and gives their new order. `place` says where the inputs of a group are.
#[inline(always)]
pub fn arrange(panel: &mut [[u8; GROUP_BYTES]], place: impl Fn(usize) -> usize) -> Order {
    let all: Vec<Sizes> = panel.iter().map(sizes).collect();
    // The largest have the fewest partners, and so they choose first.
    let mut by_size: Vec<(u8, u32)> = all.iter().map(|sizes| sizes.iter().copied().fold(0, u8::max)).zip(0..).collect();
    by_size.sort_unstable();
    let mut order = Order { pairs: Vec::with_capacity(panel.len() / 2), singles: Vec::new() };
    for (_, group) in by_size.into_iter().rev() {
        match order.singles.iter().position(|&other| fit(&all[group as usize], &all[other as usize])) {
            Some(at) => order.pairs.push([order.singles.remove(at), group]),
            None => order.singles.push(group),
        }
    }
    let before = panel.to_vec();
    for (to, group) in panel.iter_mut().zip(order.pairs.as_flattened_mut().iter_mut().chain(&mut order.singles)) {
        *to = before[*group as usize];
        *group = place(*group as usize) as u32;
    }
    order
}
