//! Fits the weights. After a change to the examples or the features, run
//! `cargo test --release --bin kb refit -- --ignored`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use half::f16;
use sha2::{Digest, Sha256};

use super::features::{self, Feature};
use super::linear::softmax;
use super::{COUNT, Intent, Scores};
use crate::app::App;
use crate::clock::Clock;
use crate::config::Settings;
use crate::context::Context;
use crate::language::is_han;
use crate::model::ModelName;

const EPOCHS: usize = 30;
const STALE: &str = "the weights are stale; run `cargo test --release --bin kb refit -- --ignored`";

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src/agent/intent").join(relative)
}

/// `Intent::AddReminder` has its sentences in `examples/add_reminder.txt`, one a line.
fn examples() -> Vec<(String, Intent)> {
    let mut examples = Vec::new();
    for intent in Intent::ALL {
        let name = pattern!("(.)([A-Z])").replace_all(&format!("{intent:?}"), "${1}_$2").to_lowercase();
        let text = std::fs::read_to_string(path(&format!("examples/{name}.txt"))).unwrap();
        examples.extend(text.lines().map(|line| (line.to_owned(), intent)));
    }
    examples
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

/// Stochastic gradient descent in a fixed order. Stopping early is the only regularisation.
fn fit(samples: &[(Vec<Feature>, Intent)], first_rate: f32) -> Vec<u8> {
    let keys = samples.iter().flat_map(|(features, _)| features).map(|feature| (feature.key, 0));
    let mut rows: BTreeMap<u32, usize> = keys.collect();
    rows.values_mut().enumerate().for_each(|(index, row)| *row = index);
    let mut samples: Vec<(Vec<(usize, f32)>, Intent)> = samples
        .iter()
        .map(|(features, intent)| {
            (features.iter().map(|feature| (rows[&feature.key], feature.value)).collect(), *intent)
        })
        .collect();
    let mut weights = vec![[0.0; COUNT]; rows.len()];
    let mut seed = 1_u64;
    for epoch in 0..EPOCHS {
        for last in (1..samples.len()).rev() {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            samples.swap(last, (seed >> 33) as usize % (last + 1));
        }
        let rate = first_rate * (1.0 - epoch as f32 / EPOCHS as f32);
        for (features, intent) in &samples {
            let logits =
                std::array::from_fn(|class| features.iter().map(|&(row, value)| weights[row][class] * value).sum());
            let mut errors = softmax(logits);
            errors[*intent as usize] -= 1.0;
            for &(row, value) in features {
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

#[test]
#[ignore = "rewrites the shipped weights"]
fn refit() {
    let examples = examples();
    let samples: Vec<_> = examples.iter().map(|(text, intent)| (features::ngrams(text), *intent)).collect();
    std::fs::write(path("fitted/ngrams.bin"), fit(&samples, 2.0)).unwrap();

    let (app, _data) =
        App::scratch(Settings::default(), Clock::from_environment().unwrap(), Default::default()).unwrap();
    for (file, model, reads_chinese) in
        [("english", ModelName::english(), false), ("multilingual", ModelName::former_multilingual(), true)]
    {
        let embedder = app.models.embedder(&Context::local("default"), &model).unwrap();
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

#[test]
fn intents_are_listed_in_the_order_of_their_weights() {
    assert!(Intent::ALL.into_iter().enumerate().all(|(index, intent)| intent as usize == index));
}
