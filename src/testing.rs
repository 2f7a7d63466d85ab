//! What unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests that try the same cases on every run.
pub fn seeded() -> Config {
    Config { cases: 128, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

/// A pattern of texts that mix all of Markdown's marks.
pub const MARKDOWN: &str = r"([a年。. |#é*`\\-]{0,12}\n?|\n|<!--|-->|```\n|1\. |2、|•|> |    |\t|  - |- \[x\] |\[a\]\(b\)|\[1\]|\|a\|\n\|-\|\n){0,30}";
