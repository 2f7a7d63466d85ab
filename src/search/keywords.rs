//! A query's terms, each weighed by how rare it is in the collection.

use std::collections::BTreeMap;

use super::clause::ClauseQuery;
use super::words;
use crate::collection::View;
use crate::error::Result;
use crate::model::Embedder;
use crate::text::language::is_unspaced;
use crate::text::terms::{self, Counts};

/// Shorter words have too many neighbours for a guess to be safe.
const CORRECTED_LETTERS: std::ops::RangeInclusive<usize> = 5..=24;
const MAX_CORRECTED_WORDS: usize = 4;

/// The index reads an entry for each passage that holds a keyword, and is given no more than this to read.
const MOST_ENTRIES: usize = 100_000;

pub struct Keyword {
    pub id: u32,
    pub among_passages: f32,
    pub among_documents: f32,
    /// How much of a word it is: Chinese gives several terms for each.
    pub share: f32,
    /// How many passages hold it.
    passages: usize,
    /// A pair of characters that is no word, but the end of one and the start of the next.
    pub straddles: bool,
}

pub struct Keywords {
    /// The query with its typos corrected.
    pub text: String,
    /// Sorted by id.
    pub all: Vec<Keyword>,
    /// The terms of the definitions that the collection has of the symbols and the clauses in it.
    pub definitions: Vec<u32>,
}

impl Keywords {
    pub fn of(view: &View, query: &str, embedder: Option<&Embedder>) -> Result<Self> {
        let text = corrected(view, query, embedder)?;
        let wanted = Some(terms::of(&without_frames(&text))).filter(|terms| !terms.is_empty());
        let wanted = wanted.unwrap_or_else(|| terms::of(&text));
        let is_pair = |term: &str| term.starts_with(is_unspaced) && term.chars().count() == 2;
        let mut in_known_words = String::new();
        for pair in wanted.iter().filter(|term| is_pair(term) && !term.contains(terms::is_stop_character)) {
            in_known_words.extend((view.frequency(terms::id(pair))?.passages > 0).then_some(pair.as_str()));
        }
        let is_taken = |c: char| terms::is_stop_character(c) || in_known_words.contains(c);
        let mut all = Vec::new();
        for (id, term) in wanted.iter().map(|term| (terms::id(term), term)).collect::<BTreeMap<_, _>>() {
            let (frequency, is_unspaced) = (view.frequency(id)?, term.starts_with(is_unspaced));
            all.push(Keyword {
                id,
                among_passages: terms::rarity(frequency.passages as usize, view.build().passages),
                among_documents: terms::rarity(frequency.documents as usize, view.build().documents),
                share: if is_unspaced { 0.5 } else { 1.0 },
                passages: frequency.passages as usize,
                straddles: is_pair(term) && frequency.passages == 0 && term.contains(is_taken),
            });
        }
        let mut definitions = Vec::new();
        let clause =
            ClauseQuery::by(query).filter(ClauseQuery::is_nested).into_iter().flat_map(|clause| clause.terms());
        for id in symbols(query).map(terms::definition_of).chain(clause) {
            definitions.extend((view.frequency(id)?.passages > 0).then_some(id));
        }
        Ok(Self { text, all, definitions })
    }

    /// The keywords that are looked up in the index, sorted by id. The commonest are left out if they would take long,
    /// but they still count when the candidates are ranked.
    pub fn for_the_index(&self) -> Vec<&Keyword> {
        let mut known: Vec<_> = self.all.iter().filter(|keyword| keyword.passages > 0).collect();
        known.sort_by_key(|keyword| keyword.passages);
        let mut entries = 0;
        known.retain(|keyword| {
            entries += keyword.passages;
            entries <= MOST_ENTRIES || entries == keyword.passages
        });
        known.sort_by_key(|keyword| keyword.id);
        known
    }

    pub fn are_defined_in(&self, text: &Counts) -> bool {
        self.definitions.iter().any(|&id| text.get(id) > 0)
    }

    /// BM25 of a text, given the average length of its kind and which rarity applies.
    pub fn score(&self, text: &Counts, average_length: f32, rarity: fn(&Keyword) -> f32) -> f32 {
        let length = text.total() as f32 / average_length.max(1.0);
        self.all.iter().map(|keyword| rarity(keyword) * terms::saturation(text.get(keyword.id), length)).sum()
    }

    /// The share of the query's weight that a text holds, from 0 to 1.
    pub fn coverage(&self, text: &Counts) -> f32 {
        self.share(|keyword| text.get(keyword.id) > 0)
    }

    /// The share that the collection holds anywhere.
    pub fn known_share(&self) -> f32 {
        self.share(|keyword| keyword.passages > 0)
    }

    fn share(&self, is_held: impl Fn(&Keyword) -> bool) -> f32 {
        let counted = || self.all.iter().filter(|keyword| !keyword.straddles);
        let weight = |keyword: &Keyword| keyword.among_passages * keyword.share;
        let held: f32 = counted().filter(|keyword| is_held(keyword)).map(weight).sum();
        held / counted().map(weight).sum::<f32>().max(f32::EPSILON)
    }
}

/// The words that are written as no ordinary word is, or that stand alone. Of `Cart::total`, that is `total`.
fn symbols(query: &str) -> impl Iterator<Item = &str> {
    let is_alone = !query.trim().contains(' ');
    query.split_whitespace().enumerate().filter_map(move |(at, word)| {
        let name = word.rsplit(|c: char| !c.is_ascii_alphanumeric() && c != '_').find(|name| !name.is_empty())?;
        let has_capital = name.chars().skip(usize::from(at == 0)).any(|c| c.is_ascii_uppercase());
        (is_alone || has_capital || word.contains(['`', '_', '(']) || word.contains("::")).then_some(name)
    })
}

pub fn without_frames(text: &str) -> String {
    words::unsought().replace_all(&terms::fold(text), " ").into_owned()
}

/// Replaces each word that neither the collection nor the model knows with the collection's
/// commonest word that is one typing mistake away.
fn corrected(view: &View, query: &str, embedder: Option<&Embedder>) -> Result<String> {
    let holding = |word: &str| match terms::of(word).as_slice() {
        [term] => view.frequency(terms::id(term)).map(|frequency| Some(frequency.passages)),
        _ => Ok(None),
    };
    let (mut text, mut tried) = (String::new(), 0);
    for piece in query.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        let is_plain = CORRECTED_LETTERS.contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_alphabetic());
        let mut best = (0, word.to_owned());
        if is_plain
            && tried < MAX_CORRECTED_WORDS
            && holding(word)? == Some(0)
            && !embedder.map_or(Ok(false), |embedder| embedder.knows(word))?
        {
            tried += 1;
            for guess in single_edits(&word.to_ascii_lowercase()) {
                let passages = holding(&guess)?.unwrap_or(0);
                if passages > best.0 {
                    best = (passages, guess);
                }
            }
        }
        text.extend([&best.1, &piece[word.len()..]]);
    }
    Ok(text)
}

/// Each word that one swapped, missing, extra or wrong letter would turn into `word`. People
/// seldom get the first letter wrong, and changing it makes other words.
fn single_edits(word: &str) -> Vec<String> {
    let mut single_edits = Vec::new();
    for at in 1..=word.len() {
        let (before, after) = word.split_at(at);
        if after.len() > 1 {
            single_edits.push(format!("{before}{}{}{}", &after[1..2], &after[..1], &after[2..]));
        }
        single_edits.extend(('a'..='z').map(|letter| format!("{before}{letter}{after}")));
        if let Some(rest) = after.get(1..) {
            single_edits.push(format!("{before}{rest}"));
            single_edits.extend(('a'..='z').map(|letter| format!("{before}{letter}{rest}")));
        }
    }
    single_edits
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_is_not_cut_out_of_a_word() {
        assert_eq!(without_frames("Please tell members who are displeased").trim(), "tell members who are displeased");
    }

    #[test]
    fn the_index_gets_the_rarest_keywords_and_always_one() {
        let chosen = |counts: &[usize]| {
            let keyword = |(id, &passages): (u32, &usize)| Keyword {
                id,
                among_passages: 1.0,
                among_documents: 1.0,
                share: 1.0,
                passages,
                straddles: false,
            };
            let keywords = Keywords {
                text: String::new(),
                all: (0..).zip(counts).map(keyword).collect(),
                definitions: Vec::new(),
            };
            keywords.for_the_index().iter().map(|keyword| keyword.id).collect::<Vec<_>>()
        };
        assert_eq!(chosen(&[60_000, 900_000, 0, 12]), [0, 3]);
        assert_eq!(chosen(&[900_000, 700_000]), [1]);
    }
}
