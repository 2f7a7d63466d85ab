//! Fuses meaning and keywords into one order.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use super::keywords::Keywords;
use super::{Mode, Query};
use crate::collection::{Candidate, DocumentFilter, View};
use crate::document::{Chunk, Passage};
use crate::error::{Error, Result};
use crate::index::HybridQuery;
use crate::model::Embedder;
use crate::store::passages::PassageRow;
use crate::system::digest;
use crate::text::language::Language;
use crate::text::terms::{self, Counts};

const CANDIDATES_PER_SIDE: usize = 50;
/// Keywords cannot match across languages, so meaning stands in for them, at a discount that
/// lets the same answer in the asker's own language come first.
const ACROSS_LANGUAGES: f32 = 0.5;
/// Keywords get this share of the score for a query whose words one passage holds in full, up to the greatest share.
const SHARE_FOR_COVERAGE: f32 = 0.9;
const GREATEST_SHARE: f32 = 0.5;
const LEAST_SHARE: f32 = 0.15;
/// A Chinese query has many pairs of characters that no passage could hold, so its coverage says less.
const LEAST_SHARE_IN_CHINESE: f32 = 0.35;
/// Enough to make a definition a candidate, however often its symbol is used.
const DEFINITION_WEIGHT: f32 = 30.0;
const NEAR_DUPLICATE: f32 = 0.8;

#[derive(Clone)]
pub struct Ranked {
    pub row: PassageRow,
    pub similarity: Option<f32>,
    /// From 0 to 1, relative to the other candidates.
    pub score: f32,
}

impl Ranked {
    pub fn chunk(&self, view: &View) -> Result<Chunk> {
        view.chunk(self.row.document_key, self.row.ordinal)?.ok_or_else(|| Error::internal("a passage has no text"))
    }

    pub fn passage(&self, view: &View) -> Result<Passage> {
        let chunk = self.chunk(view)?;
        Ok(Passage {
            id: digest::show(self.row.point),
            document: digest::show(self.row.document_id),
            path: view.document(self.row.document_key)?.file.path,
            text: chunk.shown(),
            heading: chunk.heading,
            score: self.score,
            location: chunk.location,
            text_lines: chunk.text_lines,
            links: chunk.links,
            preview: None,
        })
    }
}

/// Asks the index, among the documents that `filter` lets through.
fn candidates(view: &View, filter: DocumentFilter, query: HybridQuery) -> Result<Vec<Candidate>> {
    match filter {
        DocumentFilter::Only(ids) if ids.is_empty() => Ok(Vec::new()),
        DocumentFilter::Only(ids) => view.candidates(HybridQuery { documents: Some(ids), ..query }),
        DocumentFilter::AllBut(ids) => view.candidates(HybridQuery { excluded: ids, ..query }),
    }
}

fn query(vector: Option<Vec<f32>>, terms: Vec<(u32, f32)>, limit: usize) -> HybridQuery {
    HybridQuery { vector, terms, documents: None, excluded: Vec::new(), limit }
}

/// The passages that hold most of these terms, of which the rarer count for more. With a vector, also the nearest.
pub fn holding(
    view: &View,
    terms: impl IntoIterator<Item = u32>,
    vector: Option<Vec<f32>>,
    filter: DocumentFilter,
    limit: usize,
) -> Result<Vec<Ranked>> {
    let mut known = Vec::new();
    for term in BTreeSet::from_iter(terms) {
        let passages = view.frequency(term)?.passages as usize;
        known.extend((passages > 0).then(|| (term, terms::rarity(passages, view.build().passages))));
    }
    let found = if known.is_empty() { Vec::new() } else { candidates(view, filter, query(vector, known, limit))? };
    Ok(found.into_iter().map(|Candidate { row, similarity }| Ranked { row, similarity, score: 1.0 }).collect())
}

pub fn rank(
    view: &View,
    keywords: &Keywords,
    embedder: Option<&Embedder>,
    &Query { mode, limit, .. }: &Query,
    filter: DocumentFilter,
) -> Result<Vec<Ranked>> {
    let known = keywords.for_the_index().into_iter().filter(|_| mode != Mode::Dense);
    let defining = if mode == Mode::Dense { &[] } else { &keywords.definitions[..] };
    let terms = known.map(|keyword| (keyword.id, keyword.among_passages));
    let terms = terms.chain(defining.iter().map(|&id| (id, DEFINITION_WEIGHT))).collect();
    let vector = embedder.map(|embedder| embedder.embed_query(&keywords.text)).transpose()?;
    let candidates = candidates(view, filter, query(vector, terms, CANDIDATES_PER_SIDE.max(limit)))?;
    let meanings = scaled(candidates.iter().map(|candidate| candidate.similarity).collect());
    let words = keyword_scores(view, keywords, &candidates)?;
    let share = if mode == Mode::Dense { 0.0 } else { keyword_share(keywords, &candidates) };
    let language = embedder.filter(|embedder| embedder.is_multilingual()).map(|_| Language::of(&keywords.text));
    let mut all = Vec::new();
    for ((Candidate { row, similarity }, meaning), mut words) in candidates.into_iter().zip(meanings).zip(words) {
        let mut ranked = Ranked { row, similarity, score: words };
        if let Some(meaning) = meaning {
            if let Some(language) = language
                && ACROSS_LANGUAGES * meaning > words
                && Language::of(&ranked.chunk(view)?.text) != language
            {
                words = ACROSS_LANGUAGES * meaning;
            }
            ranked.score = (1.0 - share) * meaning + share * words;
        }
        if !defining.is_empty() {
            ranked.score = (ranked.score + f32::from(keywords.are_defined_in(&ranked.row.terms))) / 2.0;
        }
        all.push(ranked);
    }
    sort(&mut all);
    Ok(all)
}

/// Ties must not depend on the order in which documents arrived.
pub fn sort(all: &mut [Ranked]) {
    all.sort_by(|a, b| {
        b.score.total_cmp(&a.score).then(a.row.hash.cmp(&b.row.hash)).then(a.row.point.cmp(&b.row.point))
    });
}

/// A query in the documents' own words is served by its keywords. In a paraphrase, those that match do so by chance.
fn keyword_share(keywords: &Keywords, candidates: &[Candidate]) -> f32 {
    let coverage = candidates.iter().map(|candidate| keywords.coverage(&candidate.row.terms)).fold(0.0, f32::max);
    let least = if Language::of(&keywords.text) == Language::Chinese { LEAST_SHARE_IN_CHINESE } else { LEAST_SHARE };
    (SHARE_FOR_COVERAGE * coverage).clamp(least, GREATEST_SHARE)
}

/// A quarter each for the passage's BM25 and its coverage, and half for its whole document's BM25,
/// each as a share of the best candidate's.
fn keyword_scores(view: &View, keywords: &Keywords, candidates: &[Candidate]) -> Result<Vec<f32>> {
    let average = |count: usize| view.build().terms as f32 / count as f32;
    let (mut by_document, mut own, mut whole) = (HashMap::new(), Vec::new(), Vec::new());
    for Candidate { row, .. } in candidates {
        own.push(keywords.score(&row.terms, average(view.build().passages), |keyword| keyword.among_passages));
        whole.push(match by_document.entry(row.document_key) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let terms = view.document_terms(row.document_key)?;
                *new.insert(keywords.score(&terms, average(view.build().documents), |keyword| keyword.among_documents))
            }
        });
    }
    let coverage = candidates.iter().map(|candidate| keywords.coverage(&candidate.row.terms)).collect();
    let [own, coverage, whole] = [own, coverage, whole].map(|scores: Vec<f32>| {
        let best = scores.iter().copied().fold(f32::EPSILON, f32::max);
        scores.into_iter().map(move |score| score / best)
    });
    Ok(own.zip(coverage).zip(whole).map(|((own, coverage), whole)| (own + coverage) / 4.0 + whole / 2.0).collect())
}

/// Min-max scaling. Scores that are all equal become 1.
fn scaled(scores: Vec<Option<f32>>) -> Vec<Option<f32>> {
    let (low, high) =
        scores.iter().flatten().fold((f32::MAX, f32::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    scores
        .into_iter()
        .map(|score| score.map(|score| if high > low { (score - low) / (high - low) } else { 1.0 }))
        .collect()
}

/// The best `limit`, with each passage that repeats a better one put behind all that do not.
pub fn distinct<'a>(ranked: &'a [Ranked], keywords: &Keywords, limit: usize) -> Vec<&'a Ranked> {
    let (mut kept, mut repeats) = (Vec::<&Ranked>::new(), Vec::new());
    for candidate in ranked {
        if kept.len() == limit {
            break;
        }
        let terms = &candidate.row.terms;
        let repeats_this = |better: &&Ranked| {
            let adds = |id| terms.get(id) > 0 && better.row.terms.get(id) == 0;
            better.row.hash == candidate.row.hash
                || (overlap(&better.row.terms, terms) >= NEAR_DUPLICATE && !keywords.all.iter().any(|it| adds(it.id)))
        };
        if kept.iter().any(repeats_this) { &mut repeats } else { &mut kept }.push(candidate);
    }
    kept.into_iter().chain(repeats).take(limit).collect()
}

/// The share of two texts' terms that both have. Copies are alike, whatever they are called.
pub fn overlap(a: &Counts, b: &Counts) -> f32 {
    let [own, others] = [a, b].map(|it| it.iter().filter(|(id, _)| !terms::is_name(*id)).count());
    let shared = a.iter().filter(|(id, _)| !terms::is_name(*id) && b.get(*id) > 0).count();
    shared as f32 / (own + others - shared).max(1) as f32
}
