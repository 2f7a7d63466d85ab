//! Seeded choices, and prose made from them.

const WORDS: &str = "harbour crane pilot tide cargo berth anchor ferry customs invoice budget audit salary pension \
    contract visa laptop password server backup router sensor battery firmware orchard barley tractor fence river \
    bridge tunnel ticket museum violin recipe oven vaccine clinic winter storm";

pub struct Dice(u64);

impl Dice {
    pub fn seeded(seed: u64) -> Self {
        Self(seed)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    pub fn word(&mut self) -> &'static str {
        self.pick(&WORDS.split_whitespace().collect::<Vec<_>>())
    }

    pub fn sentence(&mut self) -> String {
        let words: Vec<_> = (0..3 + self.below(6)).map(|_| self.word()).collect();
        format!("The {} costs {}.", words.join(" "), self.below(10_000))
    }

    /// Markdown that gives one short passage for each section.
    pub fn sections(&mut self, count: usize) -> String {
        (0..count).map(|_| format!("# {}\n\n{}\n\n", self.word(), self.sentence())).collect()
    }
}
