//! What unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests that try the same cases on every run.
pub fn seeded() -> Config {
    Config { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
