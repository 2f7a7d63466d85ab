//! A unigram vocabulary that takes 20 MB where the `tokenizers` crate's trie takes 400.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use tokenizers::models::unigram::UnigramTrainer;
use tokenizers::{Model, Token};

/// How much less likely than the rarest piece SentencePiece takes an unknown character to be.
const UNKNOWN_PENALTY: f64 = 10.0;

#[derive(Deserialize)]
struct Published {
    unk_id: u32,
    vocab: Vec<(Box<str>, f64)>,
}

#[derive(Deserialize)]
#[serde(from = "Published")]
pub struct Unigram {
    /// Each with the logarithm of its probability, in order of id.
    pieces: Vec<(Box<str>, f64)>,
    /// Ids in order of their pieces.
    sorted: Vec<u32>,
    unknown: (u32, f64),
}

impl From<Published> for Unigram {
    fn from(Published { unk_id, vocab: pieces }: Published) -> Self {
        let mut sorted: Vec<u32> = (0..pieces.len() as u32).collect();
        sorted.sort_unstable_by_key(|&id| &pieces[id as usize].0);
        let rarest = pieces.iter().map(|(_, score)| *score).fold(f64::INFINITY, f64::min);
        Self { pieces, sorted, unknown: (unk_id, rarest - UNKNOWN_PENALTY) }
    }
}

impl Unigram {
    fn piece(&self, id: u32) -> &str {
        &self.pieces[id as usize].0
    }

    /// The length, id and score of each piece that `text` opens with.
    fn openings(&self, text: &str) -> Vec<(usize, u32, f64)> {
        let (mut found, mut candidates) = (Vec::new(), &self.sorted[..]);
        for length in text.char_indices().map(|(at, c)| at + c.len_utf8()) {
            let opening = &text[..length];
            candidates = &candidates[candidates.partition_point(|&id| self.piece(id) < opening)..];
            candidates = &candidates[..candidates.partition_point(|&id| self.piece(id).starts_with(opening))];
            match candidates.first() {
                Some(&id) if self.piece(id) == opening => found.push((length, id, self.pieces[id as usize].1)),
                _ if found.is_empty() => found.push((length, self.unknown.0, self.unknown.1)),
                _ => {}
            }
            if candidates.is_empty() {
                break;
            }
        }
        found
    }
}

impl Model for Unigram {
    type Trainer = UnigramTrainer;

    /// The likeliest way to cut `text`, with a run of unknown characters as one token.
    fn tokenize(&self, text: &str) -> tokenizers::Result<Vec<Token>> {
        // For each place, the score of the best way there, and the start and id of its last piece.
        let mut best = vec![(f64::NEG_INFINITY, 0, 0); text.len() + 1];
        best[0].0 = 0.0;
        for (start, _) in text.char_indices() {
            for (length, id, score) in self.openings(&text[start..]) {
                if best[start].0 + score > best[start + length].0 {
                    best[start + length] = (best[start].0 + score, start, id);
                }
            }
        }
        let (mut tokens, mut end) = (Vec::new(), text.len());
        while end > 0 {
            let (_, mut start, id) = best[end];
            while id == self.unknown.0 && start > 0 && best[start].2 == id {
                start = best[start].1;
            }
            tokens.push(Token::new(id, text[start..end].to_owned(), (start, end)));
            end = start;
        }
        tokens.reverse();
        Ok(tokens)
    }

    fn token_to_id(&self, token: &str) -> Option<u32> {
        self.sorted.binary_search_by_key(&token, |&id| self.piece(id)).ok().map(|at| self.sorted[at])
    }

    fn id_to_token(&self, id: u32) -> Option<String> {
        self.pieces.get(id as usize).map(|(piece, _)| piece.to_string())
    }

    fn get_vocab(&self) -> HashMap<String, u32> {
        self.sorted.iter().map(|&id| (self.piece(id).to_owned(), id)).collect()
    }

    fn get_vocab_size(&self) -> usize {
        self.pieces.len()
    }

    fn save(&self, _: &Path, _: Option<&str>) -> tokenizers::Result<Vec<PathBuf>> {
        Err("this vocabulary is only ever read".into())
    }

    fn get_trainer(&self) -> Self::Trainer {
        UnigramTrainer::default()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn it_cuts_as_the_library_does(
            pieces in prop::collection::btree_map("[ab年é]{1,4}", -12.0..-1.0, 1..30),
            text in "[ab年é假]{0,24}",
        ) {
            let vocab: Vec<_> = [("<unk>".to_owned(), 0.0)].into_iter().chain(pieces).collect();
            let own = Unigram::from(Published { unk_id: 0, vocab: vocab.iter().map(|(piece, score)| (piece[..].into(), *score)).collect() });
            let library = tokenizers::models::unigram::Unigram::from(vocab, Some(0), false).unwrap();
            prop_assert_eq!(own.tokenize(&text).unwrap(), library.tokenize(&text).unwrap());
        }
    }
}
