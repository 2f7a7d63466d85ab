//! Fits the weights. After a change to the examples or the features, run
//! `cargo test --release --lib refit -- --ignored`.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::features;
use super::{COUNT, Intent, Scores};
use crate::context::Context;
use crate::intent::fitting::{self, STALE};
use crate::intent::linear::Feature;
use crate::model::{ModelName, Models};
use crate::text::language::is_han;

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src/intent").join(relative)
}

fn examples() -> Vec<(String, Intent)> {
    let of = |intent: Intent| intent.examples().lines().map(move |line| (line.to_owned(), intent));
    Intent::ALL.into_iter().flat_map(of).collect()
}

/// Covers the examples and their features, so that a change to either shows.
fn digest(examples: &[(String, Intent)]) -> String {
    let mut hash = Sha256::new();
    for (text, intent) in examples {
        hash.update(format!("{intent:?} {text}\n"));
        features::ngrams(text).iter().for_each(|feature| hash.update(feature.key.to_le_bytes()));
    }
    hex::encode(hash.finalize())
}

fn fit(samples: &[(Vec<Feature>, Intent)], first_rate: f32) -> Vec<u8> {
    let samples = samples.iter().map(|(features, intent)| (features.as_slice(), *intent as usize));
    fitting::fit::<COUNT>(samples, first_rate, 0.0)
}

#[test]
#[ignore = "rewrites the shipped weights"]
fn refit() {
    let examples = examples();
    let samples: Vec<_> = examples.iter().map(|(text, intent)| (features::ngrams(text), *intent)).collect();
    std::fs::write(path("fitted/ngrams.bin"), fit(&samples, 2.0)).unwrap();

    let models = Models::new(&Default::default(), Default::default()).unwrap();
    for (file, model, reads_chinese) in [
        ("english", ModelName::english(), false),
        ("multilingual", ModelName::multilingual(), true),
        ("paraphrase_multilingual", ModelName::paraphrase_multilingual(), true),
    ] {
        let embedder = models.embedder(&Context::local("default"), &model).unwrap();
        let readable = examples.iter().filter(|(text, _)| reads_chinese || !text.contains(is_han));
        let samples: Vec<_> =
            readable.map(|(text, intent)| (features::embedding(text, &embedder).unwrap(), *intent)).collect();
        std::fs::write(path(&format!("fitted/{file}.bin")), fit(&samples, 1.0)).unwrap();
    }
    std::fs::write(path("fitted/examples.sha256"), digest(&examples) + "\n").unwrap();
}

#[test]
fn the_shipped_weights_come_from_these_examples() {
    let examples = examples();
    assert_eq!(include_str!("fitted/examples.sha256").trim(), digest(&examples), "{STALE}");
    let wrong: Vec<_> = examples.iter().filter(|(text, intent)| Scores::of(text).best() != *intent).collect();
    assert!(wrong.len() * 200 < examples.len(), "{STALE}: {wrong:?}");
}
