//! Finds which of many excerpts occur in some documents, in one pass over the documents.
//!
//! Only letters and digits count, since a quote has lost its markup and its line breaks.

use std::collections::HashMap;

use crate::text::terms;

/// About five words, or eight Chinese characters.
const SHINGLE_BYTES: usize = 24;

/// Each shingle or short phrase, and whether it has been found.
#[derive(Default)]
pub struct Excerpts {
    shingles: HashMap<Vec<u8>, bool>,
    phrases: HashMap<String, bool>,
}

pub enum Excerpt {
    Shingles(Vec<Vec<u8>>),
    Phrase(String),
}

impl Excerpts {
    /// A text that is shorter than a shingle is never found, as it would be found by chance.
    pub fn add(&mut self, text: &str) -> Excerpt {
        let shingles: Vec<_> = letters(text).as_bytes().chunks_exact(SHINGLE_BYTES).map(<[u8]>::to_vec).collect();
        self.shingles.extend(shingles.iter().map(|shingle| (shingle.clone(), false)));
        Excerpt::Shingles(shingles)
    }

    /// Adds a short phrase, which must be found as a whole.
    pub fn add_whole(&mut self, text: &str) -> Excerpt {
        self.phrases.insert(letters(text), false);
        Excerpt::Phrase(letters(text))
    }

    pub fn is_empty(&self) -> bool {
        self.shingles.is_empty() && self.phrases.is_empty()
    }

    pub fn look_in(&mut self, document: &str) {
        let document = letters(document);
        for window in document.as_bytes().windows(SHINGLE_BYTES) {
            self.shingles.get_mut(window).into_iter().for_each(|is_found| *is_found = true);
        }
        for (phrase, is_found) in &mut self.phrases {
            *is_found |= !phrase.is_empty() && document.contains(phrase);
        }
    }

    pub fn share_found(&self, excerpt: &Excerpt) -> f32 {
        match excerpt {
            Excerpt::Shingles(all) => {
                all.iter().filter(|it| self.shingles[*it]).count() as f32 / all.len().max(1) as f32
            }
            Excerpt::Phrase(phrase) => self.phrases[phrase].into(),
        }
    }
}

fn letters(text: &str) -> String {
    terms::fold(text).chars().filter(|c| c.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn any_stretch_is_found_however_it_is_laid_out(words in prop::collection::vec("[a-m年假]{3,9}", 20..60), start in 0..10_usize) {
            let mut excerpts = Excerpts::default();
            let quoted = excerpts.add(&format!("**{}**", words[start..start + 10].join(",\n").to_uppercase()));
            let other = excerpts.add(&"z".repeat(SHINGLE_BYTES));
            excerpts.look_in(&words.join(" "));
            prop_assert_eq!([excerpts.share_found(&quoted), excerpts.share_found(&other)], [1.0, 0.0]);
        }
    }
}
