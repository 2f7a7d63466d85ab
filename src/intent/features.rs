//! A sentence as the numbers that the classifier weighs.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use crate::error::Result;
use crate::intent::linear::{Feature, key};
use crate::model::Embedder;
use crate::text::static_pattern;

/// Present in every sentence, so its weights are the intents' priors.
const BIAS: Feature = Feature { key: u32::MAX, value: 0.3 };

/// A word says more than any one of the many n-grams inside it.
const WORD_VALUE: f32 = 2.0;

/// Words, pairs of words and character n-grams, scaled to unit length. Those that no example had
/// still count toward the length, so a sentence on an unknown topic falls to the prior: search.
pub fn ngrams(text: &str) -> Vec<Feature> {
    let words = words(text);
    let mut values = BTreeMap::new();
    for word in &words {
        values.insert(key(b'w', word), WORD_VALUE);
        if word.chars().all(|c| c.is_ascii_alphabetic()) {
            let padded = format!(" {word} ");
            for gram in (3..=4).flat_map(|length| padded.as_bytes().windows(length)) {
                values.insert(key(b'c', gram), 1.0);
            }
        }
    }
    let edged: Vec<&str> = ["^"].into_iter().chain(words.iter().map(String::as_str)).chain(["$"]).collect();
    for (length, value) in [(2, WORD_VALUE), (3, 1.0)] {
        for run in edged.windows(length) {
            values.insert(key(b'p', run.join(" ")), value);
        }
    }
    let length = values.values().map(|value| value * value).sum::<f32>().sqrt();
    values.into_iter().map(|(key, value)| Feature { key, value: value / length }).chain([BIAS]).collect()
}

/// Capitals and the closing mark are dropped: they tell who typed a sentence, not what it asks.
pub fn embedding(text: &str, embedder: &Embedder) -> Result<Vec<Feature>> {
    let vector = embedder.embed_query(text.to_lowercase().trim_end_matches(['?', '.', '!', '？', '。', '！']))?;
    Ok((0..).zip(vector).map(|(key, value)| Feature { key, value }).chain([BIAS]).collect())
}

/// Lower-case words, single Chinese characters and arithmetic signs. All numbers are one word,
/// and so are all file names.
fn words(text: &str) -> Vec<String> {
    let text: String = text.nfkc().flat_map(char::to_lowercase).filter(|c| !matches!(c, '\'' | '’')).collect();
    let token = static_pattern!(
        r"(?<file>[a-z0-9_./-]*\.[a-z]{2,4})(?-u:\b)|(?<number>[0-9]+(?:[.,][0-9]+)*)|[a-zà-ÿ]+|[-+*/^%=×÷]|[^\x00-\x7f]"
    );
    token
        .captures_iter(&text)
        .filter_map(|found| match &found[0] {
            _ if found.name("file").is_some() => Some("<file>".to_owned()),
            _ if found.name("number").is_some() => Some("0".to_owned()),
            word => word
                .starts_with(|c: char| c.is_ascii() || c.is_alphabetic() || "×÷".contains(c))
                .then(|| word.to_owned()),
        })
        .collect()
}
