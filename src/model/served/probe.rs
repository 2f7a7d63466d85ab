//! Tells one model on a server from another, by the vectors that it gives a few fixed texts.

use base64::prelude::{BASE64_STANDARD, Engine};
use half::f16;

use crate::document::ModelRecord;
use crate::model::cosine;
use crate::system::digest;

/// Collections store its vector, so it must never change.
pub const PROBE: &str = "The museum opens at nine, and children get in free.";
/// The probe, its translation, and a sentence in that language about something else.
pub const TEXTS: [&str; 3] = [PROBE, "博物馆九点开门，儿童免费入场。", "这台发动机每行驶五千公里需要更换机油。"];
/// Another device, batch or 8-bit copy of a model stays above this. Other weights or pooling fall far below it.
const SAME_MODEL: f32 = 0.99;
/// Where the translation must lie for a model to read both languages, if the unrelated sentence is 0 and the probe 1.
const TRANSLATED: f32 = 0.4;

/// `vectors` are those of [`TEXTS`].
pub fn record(name: String, vectors: &[Vec<f32>]) -> ModelRecord {
    let [translated, unrelated] = [1, 2].map(|at| cosine(&vectors[0], &vectors[at]));
    let bytes: Vec<u8> = vectors[0].iter().flat_map(|&number| f16::from_f32(number).to_le_bytes()).collect();
    ModelRecord {
        fingerprint: format!("served:{}", hex::encode(digest::hash(&[name.as_bytes(), &bytes]))),
        name,
        dimension: vectors[0].len(),
        multilingual: translated - unrelated > TRANSLATED * (1.0 - unrelated),
        probe: Some(BASE64_STANDARD.encode(bytes)),
    }
}

/// Empty for a built-in model.
pub fn vector(record: &ModelRecord) -> Vec<f32> {
    let bytes = record.probe.as_ref().and_then(|probe| BASE64_STANDARD.decode(probe).ok()).unwrap_or_default();
    bytes.as_chunks().0.iter().map(|&number| f16::from_le_bytes(number).to_f32()).collect()
}

/// How the probe's vector has changed, if by more than rounding.
pub fn change(before: &[f32], now: &[f32]) -> Option<String> {
    if before.len() != now.len() {
        return Some(format!("{} dimensions in place of {}", now.len(), before.len()));
    }
    let cosine = cosine(before, now);
    (cosine < SAME_MODEL).then(|| format!("a cosine of {cosine:.3} to the earlier ones"))
}
