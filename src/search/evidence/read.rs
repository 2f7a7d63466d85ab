//! Scores the sentences, items, rows and code of the passages that were found.

use super::fitted::{self, Decision, Signal, Signals};
use super::retrieve::{Retrieved, Source};
use super::witness::Panel;
use crate::context::Context;
use crate::error::Result;
use crate::language::{Language, is_han};
use crate::search::Searcher;
use crate::terms::{self, Counts};

/// Of a passage with more units, such as a table, only those with the most keywords are read.
const UNITS_OF_A_PASSAGE: usize = 10;
/// How many units the reranker reads.
const SHORTLIST: usize = 16;
/// In log-odds. To the models, a sentence that only uses a term fits as well as the one that introduces it.
const DEFINES: f32 = 4.0;
/// In log-odds. Where a text in the asker's language has a convincing logit, one in another is most often its translation.
const TRANSLATION: f32 = -3.0;
const CONVINCING_LOGIT: f32 = 3.0;

pub struct Reading {
    pub retrieved: Retrieved,
    pub panel: Panel,
    /// Best first.
    pub candidates: Vec<Candidate>,
}

/// A unit that may hold the answer.
pub struct Candidate {
    /// An index into the sources, and one into that one's units.
    pub source: usize,
    pub unit: usize,
    /// Under its heading, as models read it.
    pub text: String,
    pub terms: Counts,
    pub is_foreign: bool,
    pub defines: bool,
    pub signals: Signals,
    /// Its share of the probability of them all.
    pub share: f32,
}

impl Reading {
    pub fn question(&self) -> &str {
        &self.retrieved.keywords.text
    }

    pub fn share_of(&self, source: usize) -> f32 {
        self.candidates.iter().filter(|it| it.source == source).map(|it| it.share).sum()
    }

    /// By the probability of their units, and then as they were found.
    pub fn sources_in_order(&self) -> Vec<usize> {
        let mut sources: Vec<_> = (0..self.retrieved.sources.len()).collect();
        sources.sort_by(|&a, &b| self.share_of(b).total_cmp(&self.share_of(a)));
        sources
    }
}

impl Searcher {
    /// `follows` is the question before, if this one follows up on it.
    pub(super) fn read(&self, context: &Context, retrieved: Retrieved, follows: Option<&str>) -> Result<Reading> {
        let (panel, question) = (self.panel(context, &retrieved)?, retrieved.keywords.text.as_str());
        let mut candidates = Vec::new();
        let passages = retrieved.sources.iter().map(|source| source.text.as_str()).collect();
        for (index, logit) in panel.hear(panel.reranker.as_deref(), question, passages)?.into_iter().enumerate() {
            let meaning = panel
                .meaning
                .as_ref()
                .zip(retrieved.sources[index].similarity)
                .map(|(it, cosine)| it.stretched(cosine));
            for mut candidate in candidates_of(&retrieved, index) {
                candidate
                    .signals
                    .extend([(Signal::PassageLogit, logit), (Signal::PassageMeaning, meaning.unwrap_or(0.0))]);
                // A passage reaches into its neighbours, and a copy repeats it.
                if candidates.iter().all(|held: &Candidate| held.text != candidate.text) {
                    candidates.push(candidate);
                }
            }
        }
        credit_other_languages(&mut candidates);

        let meanings = panel.hear(panel.meaning.as_ref(), question, texts(&candidates))?;
        add(&mut candidates, Signal::UnitMeaning, meanings);
        order(&mut candidates, if panel.meaning.is_some() { fitted::Fit::Vectors } else { panel.fit() });
        candidates.truncate(SHORTLIST);

        let logits = panel.hear(panel.reranker.as_deref(), question, texts(&candidates))?;
        add(&mut candidates, Signal::UnitLogit, logits);
        if let Some(earlier) = follows {
            drop_earlier_answers(&mut candidates, &panel, question, earlier)?;
        }
        order(&mut candidates, panel.fit());
        for it in &candidates {
            let text = retrieved.sources[it.source].stretch.text_of(it.unit);
            fitted::record(Decision::Pick, panel.fit(), question, text, &it.signals);
        }
        Ok(Reading { retrieved, panel, candidates })
    }
}

/// The units of one passage, with the signals that need no model.
fn candidates_of(retrieved: &Retrieved, index: usize) -> Vec<Candidate> {
    let (Source { stretch, passage, terms, .. }, keywords) = (&retrieved.sources[index], &retrieved.keywords);
    let is_foreign = match Language::of(&keywords.text) {
        Language::English => Language::of(&passage.text) == Language::Chinese,
        Language::Chinese => !passage.text.contains(is_han),
    };
    let candidate = |unit| {
        let text = stretch.reading_of(unit);
        let own_terms = Counts::of(&terms::of(&text));
        let signals = Signals::from([
            (Signal::Found, passage.score),
            (Signal::Length, (stretch.text_of(unit).len().clamp(10, 400) as f32).ln()),
            (Signal::UnitCoverage, keywords.coverage(&own_terms)),
            (Signal::BlockCoverage, keywords.coverage(&Counts::of(&terms::of(stretch.block_of(unit))))),
            (Signal::PassageCoverage, keywords.coverage(terms)),
        ]);
        let defines = !is_foreign && retrieved.definition.as_ref().is_some_and(|it| it.is_in(stretch.text_of(unit)));
        Candidate { source: index, unit, text, terms: own_terms, is_foreign, defines, signals, share: 0.0 }
    };
    let mut candidates: Vec<_> = stretch.own_units().map(candidate).collect();
    let promise = |it: &Candidate| it.signals[&Signal::UnitCoverage] + f32::from(it.defines);
    candidates.sort_by(|a, b| promise(b).total_cmp(&promise(a)));
    candidates.truncate(UNITS_OF_A_PASSAGE);
    candidates
}

/// Keywords cannot match across languages, so such a text is taken to have as many as its best rival.
fn credit_other_languages(candidates: &mut [Candidate]) {
    const MOST: f32 = 0.5;
    for signal in [Signal::UnitCoverage, Signal::BlockCoverage, Signal::PassageCoverage] {
        let best = candidates.iter().filter(|it| !it.is_foreign).map(|it| it.signals[&signal]).fold(0.0, f32::max);
        for foreign in candidates.iter_mut().filter(|it| it.is_foreign) {
            foreign.signals.entry(signal).and_modify(|own| *own = own.max(best.min(MOST)));
        }
    }
}

/// Most words of a follow-up are the earlier question's, and draw its answer again. A unit stays if
/// it has one of the new words, or fits the new question better than the earlier one.
fn drop_earlier_answers(candidates: &mut Vec<Candidate>, panel: &Panel, question: &str, earlier: &str) -> Result<()> {
    let old = terms::of(earlier);
    let new: Vec<_> =
        terms::of(question).into_iter().filter(|term| !old.contains(term) && term.chars().count() > 1).collect();
    if new.is_empty() {
        return Ok(());
    }
    let (mut kept, doubtful): (Vec<_>, Vec<_>) =
        candidates.drain(..).partition(|it| new.iter().any(|term| it.terms.get(terms::id(term)) > 0));
    let before = panel.hear(panel.reranker.as_deref(), earlier, texts(&doubtful))?;
    kept.extend(
        doubtful.into_iter().zip(before).filter(|(it, before)| it.signals[&Signal::UnitLogit] > *before).map(|it| it.0),
    );
    *candidates = kept;
    Ok(())
}

fn texts(candidates: &[Candidate]) -> Vec<&str> {
    candidates.iter().map(|candidate| candidate.text.as_str()).collect()
}

fn add(candidates: &mut [Candidate], signal: Signal, values: Vec<f32>) {
    for (candidate, value) in candidates.iter_mut().zip(values) {
        candidate.signals.insert(signal, value);
    }
}

fn order(candidates: &mut [Candidate], fit: fitted::Fit) {
    let convinces = |it: &Candidate| !it.is_foreign && it.signals.get(&Signal::UnitLogit) > Some(&CONVINCING_LOGIT);
    let has_original = candidates.iter().any(convinces);
    for it in candidates.iter_mut() {
        let form = DEFINES * f32::from(it.defines) + TRANSLATION * f32::from(it.is_foreign && has_original);
        it.share = (fitted::odds(Decision::Pick, fit, &it.signals) + form).exp();
    }
    let total: f32 = candidates.iter().map(|it| it.share).sum();
    candidates.iter_mut().for_each(|it| it.share /= total);
    candidates.sort_by(|a, b| b.share.total_cmp(&a.share));
}
