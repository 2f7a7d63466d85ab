//! Text to keyword terms, the same for documents and queries and for both kinds of index.
//!
//! Stored passages hold these terms, so a change here must raise `VERSION` in `ingest/cutter.rs`.

use std::collections::HashSet;
use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use crate::text::language::{is_unspaced, simplified};

/// Longer runs are hashes and encoded data, which nobody types.
const MAX_TERM_BYTES: usize = 80;

const NAME_BITS: u32 = 0xFF;

static STOP_WORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    "a about after again all also am an and any are as at be because been before being between both but by can could d did do
     does doing don during each for from had has have having he her here hers him his how i if in into is it its itself just ll
     m me might more most must my no nor not of on once only or other our ours re s shall she should so some such t than
     that the their theirs them then there these they this those through to too until us ve very was we were what when where
     which while who whom whose why will with would you your yours"
        .split_whitespace()
        .collect()
});

/// Characters that carry grammar alone. They still count as half of a pair.
const STOP_CHARACTERS: &str = "的了是在和与及或也就都而之其这那个吗呢吧啊呀么我你们";

/// Removes differences that a reader ignores: letter case, accents and full-width forms.
pub fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let is_ignored = |c: &char| matches!(c, '\u{300}'..='\u{36F}' | '\u{AD}' | '\u{200B}'..='\u{200D}' | '\u{FEFF}');
    text.nfkd().filter(|c| !is_ignored(c)).nfc().flat_map(char::to_lowercase).collect::<String>().replace('ß', "ss")
}

/// The terms of `text` in order, repeats included: stems without stop words, identifiers both
/// whole and in parts, and single characters and pairs where words are not spaced.
pub fn of(text: &str) -> Vec<String> {
    let text: String = fold(&super::script::set_apart(text)).chars().map(simplified).collect();
    let stemmer = Stemmer::create(Algorithm::English);
    let mut terms = Vec::new();
    let mut rest = text.as_str();
    while let Some(start) = rest.find(|c: char| c.is_alphanumeric()) {
        rest = &rest[start..];
        let length = if rest.starts_with(is_unspaced) {
            let length = rest.find(|c| !is_unspaced(c)).unwrap_or(rest.len());
            push_characters(&rest[..length], &mut terms);
            length
        } else {
            let length = compound_length(rest);
            push_compound(&rest[..length], &stemmer, &mut terms);
            length
        };
        rest = &rest[length..];
    }
    terms
}

/// A term's number in the index (32-bit FNV-1a).
pub fn id(term: &str) -> u32 {
    term.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The term that only the passage which defines a symbol has. No text gives it.
pub fn definition_of(symbol: &str) -> u32 {
    id(&format!("defines {symbol}"))
}

/// The term that only the first passage of a document called by this folded word has. No text gives it.
pub fn name_of(word: &str) -> u32 {
    id(&format!("is called {word}")) | NAME_BITS
}

/// A few other terms pass for one, which a comparison of texts can spare.
pub fn is_name(id: u32) -> bool {
    id & NAME_BITS == NAME_BITS
}

/// Words as they are written. A run of Chinese characters is one.
pub fn spelt_words(text: &str) -> regex::Matches<'static, '_> {
    super::static_pattern!(r"\p{Han}+|[\p{L}\p{M}\p{N}--\p{Han}]+").find_iter(text)
}

pub fn is_stop_character(c: char) -> bool {
    STOP_CHARACTERS.contains(c)
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() && !is_unspaced(c)
}

/// How far words run on with only a joining mark between them, as in `v2.10.3` or `1,200`.
fn compound_length(text: &str) -> usize {
    let mut end = 0;
    loop {
        end += text[end..].find(|c| !is_word_character(c)).unwrap_or(text.len() - end);
        let rest = &text[end..];
        let joins_words = rest.starts_with(['_', '.', '-']) && rest[1..].starts_with(is_word_character);
        let digits_after = || rest[1..].bytes().take(4).take_while(u8::is_ascii_digit).count();
        let groups_thousands =
            rest.starts_with(',') && text[..end].ends_with(|c: char| c.is_ascii_digit()) && digits_after() == 3;
        if !joins_words && !groups_thousands {
            return end;
        }
        end += 1;
    }
}

fn push_compound(compound: &str, stemmer: &Stemmer, terms: &mut Vec<String>) {
    let compound = compound.replace(',', "");
    let is_version =
        compound.starts_with('v') && compound[1..].starts_with(|c: char| c.is_ascii_digit()) && compound.contains('.');
    let compound = if is_version { &compound[1..] } else { &compound };
    if compound.contains(['_', '.', '-']) && compound.len() <= MAX_TERM_BYTES {
        terms.push(compound.replace('_', "-"));
    }
    let words =
        compound.split(['_', '.', '-']).filter(|word| word.len() <= MAX_TERM_BYTES && !STOP_WORDS.contains(word));
    terms.extend(words.map(|word| stemmer.stem(word).into_owned()));
}

fn push_characters(run: &str, terms: &mut Vec<String>) {
    let mut previous = None;
    for c in run.chars() {
        terms.extend(previous.map(|previous| String::from_iter([previous, c])));
        if !is_stop_character(c) {
            terms.push(c.to_string());
        }
        previous = Some(c);
    }
}

/// How often each term occurs in a text, in order of id.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Counts(Vec<(u32, u32)>);

impl Counts {
    pub fn new(mut ids: Vec<u32>) -> Self {
        ids.sort_unstable();
        Self(ids.chunk_by(|a, b| a == b).map(|run| (run[0], run.len() as u32)).collect())
    }

    pub fn of(terms: &[String]) -> Self {
        Self::new(terms.iter().map(|term| id(term)).collect())
    }

    pub fn sum<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut all: Vec<_> = parts.flat_map(Self::iter).collect();
        all.sort_unstable();
        Self(all.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|(_, count)| count).sum())).collect())
    }

    pub fn get(&self, id: u32) -> u32 {
        self.0.binary_search_by_key(&id, |&(id, _)| id).map_or(0, |at| self.0[at].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        self.0.iter().copied()
    }

    pub fn total(&self) -> u32 {
        self.0.iter().map(|(_, count)| count).sum()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|(id, count)| [id.to_le_bytes(), count.to_le_bytes()]).flatten().collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let (numbers, _) = bytes.as_chunks::<4>();
        Self(numbers.chunks_exact(2).map(|pair| (u32::from_le_bytes(pair[0]), u32::from_le_bytes(pair[1]))).collect())
    }
}

/// BM25's weight for a term that occurs `count` times in a text `relative_length` times the average.
pub fn saturation(count: u32, relative_length: f32) -> f32 {
    const K1: f32 = 1.2;
    const B: f32 = 0.75;
    count as f32 * (K1 + 1.0) / (count as f32 + K1 * (1.0 - B + B * relative_length))
}

/// BM25's weight for a term that `holding` of `all` texts hold.
pub fn rarity(holding: usize, all: usize) -> f32 {
    (1.0 + (all.saturating_sub(holding) as f32 + 0.5) / (holding as f32 + 0.5)).ln()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn identifiers_are_kept_whole_and_in_parts() {
        assert_eq!(of("ERR_4012"), ["err-4012", "err", "4012"]);
        assert_eq!(of("v2.10.3."), ["2.10.3", "2", "10", "3"]);
        assert_eq!(of("use --dry-run"), ["use", "dry-run", "dri", "run"]);
        assert_eq!(of("$1,200, 3,45"), ["1200", "3", "45"]);
    }

    #[test]
    fn spelling_that_readers_ignore_is_ignored() {
        assert_eq!(of("ＣＡＦÉ Straße"), of("cafe\u{301} strasse"));
    }

    #[test]
    fn chinese_gives_characters_and_pairs() {
        assert_eq!(of("年假的VPN"), ["年", "年假", "假", "假的", "vpn"]);
        assert_eq!(of("離職證明"), of("离职证明"));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn any_text_gives_bounded_terms_that_survive_storage(text in "\\PC{0,80}|[a-c1 ,._v年-]{0,40}") {
            let terms = of(&text);
            prop_assert!(terms.iter().all(|term| !term.is_empty() && term.len() <= MAX_TERM_BYTES));
            let counts = Counts::new(terms.iter().map(|term| id(term)).collect());
            prop_assert_eq!(counts.total() as usize, terms.len());
            prop_assert_eq!(Counts::from_bytes(&counts.to_bytes()), counts);
        }
    }
}
