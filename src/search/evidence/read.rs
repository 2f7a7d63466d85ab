//! Scores the sentences, items, rows and code of the passages that were found.

use std::sync::Arc;

use super::code::holds_the_code;
use super::fitted::{self, Decision, Fit, Signal, Signals};
use super::retrieve::{Hit, Retrieved};
use crate::context::Context;
use crate::error::Result;
use crate::model::Reranker;
use crate::search::odds::weighed;
use crate::search::scorer::{Meaning, Scorer};
use crate::search::{Searcher, units::Kind, words};
use crate::text::language::{Language, is_beyond_english, is_han};
use crate::text::terms::{self, Counts};

/// Of a passage with more units, such as a table, only those with the most keywords are read.
const UNITS_OF_A_PASSAGE: usize = 10;
/// How many units the reranker reads.
const SHORTLIST: usize = 16;
const UNITS_OF_A_PART: usize = 2;
/// Weights that decide what the costlier models read. They are not fitted, so that no fit depends on an earlier one.
const FIRST_LOOK: [(Signal, f32); 5] = [
    (Signal::UnitMeaning, 12.0),
    (Signal::PassageMeaning, 3.0),
    (Signal::UnitCoverage, 4.0),
    (Signal::BlockCoverage, 2.0),
    (Signal::Found, 5.0),
];
/// In log-odds. To the models, a sentence that only uses a term fits as well as the one that introduces it,
/// and the boilerplate of any error as well as the very error that was pasted.
const DEFINES: f32 = 4.0;
/// In log-odds, for all of the question's words. To the models, how to do a thing reads like how to undo it.
const NAMES_THE_TASK: f32 = 3.0;
/// In log-odds. The models tell neither one year's column from another's, nor a report from that of another year.
const OFF_THE_SUBJECT: f32 = -6.0;
/// In log-odds. Beside a convincing text in the asker's language, one in another is most often its translation.
const TRANSLATION: f32 = -3.0;
const CONVINCING_LOGIT: f32 = 3.0;
/// Keywords cannot match across languages, so such a text is credited with its best rival's coverage, up to this.
const CREDITED_COVERAGE: f32 = 0.5;

pub struct Shortlist<'a> {
    pub retrieved: &'a Retrieved,
    pub fit: Fit,
    /// Best first.
    pub candidates: Vec<Candidate<'a>>,
}

/// A unit that may hold the answer.
pub struct Candidate<'a> {
    pub hit: &'a Hit,
    /// An index into its hit's units.
    pub unit: usize,
    /// Under its heading, as models read it.
    text: String,
    pub is_foreign: bool,
    /// In log-odds, what it gains in ways that no fit would learn from a few sets.
    pub credit: f32,
    row_has_the_code: Option<bool>,
    pub signals: Signals,
    /// Its share of the probability of them all.
    pub share: f32,
}

impl Shortlist<'_> {
    pub fn share_of(&self, hit: &Hit) -> f32 {
        self.candidates.iter().filter(|it| it.hit == hit).map(|it| it.share).sum()
    }
}

impl Searcher {
    /// `follows` is the question before, if this one borrows from it.
    pub(super) fn read<'a>(
        &self,
        context: &Context,
        retrieved: &'a Retrieved,
        follows: Option<&str>,
    ) -> Result<Shortlist<'a>> {
        let ((meaning, reranker, fit), question) = (self.scorers(context, retrieved)?, &*retrieved.keywords.text);
        let scores =
            |scorer: &dyn Scorer, question: &str, texts: Vec<&str>| self.scores(context, scorer, question, texts);
        let add = |signal, scorer: &dyn Scorer, candidates: &mut [Candidate]| {
            let values = scores(scorer, question, candidates.iter().map(|it| it.text.as_str()).collect());
            values
                .map(|all| candidates.iter_mut().zip(all).for_each(|(it, value)| it.signals.extend([(signal, value)])))
        };
        let mut candidates = Vec::<Candidate>::new();
        // The English reranker's opinion of a whole passage adds nothing to its opinion of each unit.
        let of_passages = reranker.clone().filter(|_| fit == Fit::Multilingual);
        let logits = scores(&of_passages, question, retrieved.hits.iter().map(|it| it.text.as_str()).collect())?;
        for (hit, logit) in retrieved.hits.iter().zip(logits) {
            let cosine = meaning.as_ref().zip(hit.similarity).map_or(0.0, |(it, cosine)| it.stretched(cosine));
            let mut own =
                candidates_of(retrieved, hit, [(Signal::PassageLogit, logit), (Signal::PassageMeaning, cosine)]);
            // A passage reaches into its neighbours, and a copy repeats it.
            own.retain(|it| candidates.iter().all(|held| held.text != it.text));
            candidates.extend(own);
        }
        for signal in [Signal::UnitCoverage, Signal::BlockCoverage, Signal::PassageCoverage] {
            let best = candidates.iter().filter(|it| !it.is_foreign).map(|it| it.signals[&signal]).fold(0.0, f32::max);
            for foreign in candidates.iter_mut().filter(|it| it.is_foreign) {
                foreign.signals.entry(signal).and_modify(|own| *own = own.max(best.min(CREDITED_COVERAGE)));
            }
        }
        // The rows of a table of codes read alike, and only that of the code asked about answers.
        if candidates.iter().any(|it| it.row_has_the_code == Some(true)) {
            candidates.retain(|it| it.row_has_the_code != Some(false));
        }
        add(Signal::UnitMeaning, &meaning, &mut candidates)?;
        order(&mut candidates, first_look);
        // A passage that is only there for one part of the question would lose its place to the others.
        let mut read = Vec::<&Hit>::new();
        candidates.retain(|it| {
            let is_read = read.len() < SHORTLIST
                || (retrieved.needs(it.hit) && read.iter().filter(|hit| **hit == it.hit).count() < UNITS_OF_A_PART);
            read.extend(is_read.then_some(it.hit));
            is_read
        });
        add(Signal::UnitLogit, &reranker, &mut candidates)?;

        // Most words of a follow-up are the earlier question's, and draw its answer again. A unit stays if
        // it has one of the new words, or fits the new question better than the earlier one.
        let (old, mut new) = (terms::of(follows.unwrap_or(question)), terms::of(question));
        new.retain(|term| !old.contains(term) && term.chars().count() > 1);
        if let Some(earlier) = follows.filter(|_| !new.is_empty()) {
            let mut before = scores(&reranker, earlier, candidates.iter().map(|it| &*it.text).collect())?.into_iter();
            let has_new_word = |it: &Candidate| terms::of(&it.text).iter().any(|term| new.contains(term));
            candidates.retain(|it| before.next() < Some(it.signals[&Signal::UnitLogit]) || has_new_word(it));
        }
        fitted::record(
            Decision::Pick,
            fit,
            candidates.iter().map(|it| (&*it.hit.window.units[it.unit].text, &it.signals)),
        );
        order(&mut candidates, |signals| fitted::odds(Decision::Pick, fit, signals));
        Ok(Shortlist { retrieved, fit, candidates })
    }

    /// Those that read both a question and what was found for it, and the weights that go with them.
    pub(super) fn scorers(
        &self,
        context: &Context,
        found: &Retrieved,
    ) -> Result<(Option<Meaning>, Option<Arc<Reranker>>, Fit)> {
        let Some(embedder) = found.embedder.clone() else { return Ok((None, None, Fit::Keywords)) };
        let mut texts = found.hits.iter().map(|hit| hit.text.as_str()).chain([&*found.keywords.text]);
        let multilingual = embedder.is_multilingual() && texts.any(is_beyond_english);
        let reranker = self.optional(self.models.reranker(context, multilingual), "answers are not reranked")?;
        let fit = if multilingual { Fit::Multilingual } else { Fit::English };
        let fit = if reranker.is_some() { fit } else { Fit::Vectors };
        Ok((Some(Meaning::new(embedder, &found.keywords.text)?), reranker, fit))
    }
}

/// The units of one passage, with its own signals and those that need no model.
fn candidates_of<'a>(retrieved: &Retrieved, hit: &'a Hit, shared: [(Signal, f32); 2]) -> Vec<Candidate<'a>> {
    let (Hit { window, passage, .. }, keywords) = (hit, &retrieved.keywords);
    let coverage = |text: &str| keywords.coverage(&Counts::of(&terms::of(text)));
    let is_foreign = match Language::of(&keywords.text) {
        Language::English => Language::of(&passage.text) == Language::Chinese,
        Language::Chinese => !passage.text.contains(is_han),
    };
    let asks_how = words::how_to().is_match(&keywords.text);
    let is_its_source = keywords.are_defined_in(&hit.terms) || retrieved.is_pasted_from(hit);
    let is_off_the_subject =
        retrieved.links.is_empty() && !retrieved.subject.parts().iter().any(|part| hit.covers(part));
    let candidate = |unit: usize| {
        let (own, text) = (&window.units[unit].text, window.under_heading(&window.units[unit].reading()));
        let signals = Signals::from_iter(shared.into_iter().chain([
            (Signal::Found, passage.score),
            (Signal::Length, (own.len().clamp(10, 400) as f32).ln()),
            (Signal::UnitCoverage, coverage(&text)),
            (Signal::BlockCoverage, coverage(window.block_of(unit))),
            (Signal::PassageCoverage, keywords.coverage(&hit.terms)),
        ]));
        let defines = !is_foreign && retrieved.definition.as_ref().is_some_and(|it| it.is_in(own));
        let names_the_task = if asks_how { signals[&Signal::BlockCoverage] } else { 0.0 };
        let credit = DEFINES * f32::from(defines || is_its_source)
            + NAMES_THE_TASK * names_the_task
            + OFF_THE_SUBJECT
                * f32::from(
                    is_off_the_subject || retrieved.is_dated_row(hit, unit + usize::from(window.introduces(unit))),
                );
        let is_row = matches!(window.units[unit].kind, Kind::Row(_));
        let row_has_the_code = holds_the_code(&keywords.text, &Counts::of(&terms::of(own))).filter(|_| is_row);
        Candidate { hit, unit, text, is_foreign, credit, row_has_the_code, signals, share: 0.0 }
    };
    let mut candidates: Vec<_> = window.own_units().map(candidate).collect();
    order(&mut candidates, first_look);
    candidates.truncate(UNITS_OF_A_PASSAGE);
    candidates
}

fn first_look(signals: &Signals) -> f32 {
    weighed(FIRST_LOOK, signals)
}

fn order(candidates: &mut [Candidate], odds: impl Fn(&Signals) -> f32) {
    let convinces = |it: &Candidate| !it.is_foreign && it.signals.get(&Signal::UnitLogit) > Some(&CONVINCING_LOGIT);
    let has_original = candidates.iter().any(convinces);
    for it in candidates.iter_mut() {
        let form = it.credit + TRANSLATION * f32::from(it.is_foreign && has_original);
        it.share = (odds(&it.signals) + form).exp();
    }
    let total: f32 = candidates.iter().map(|it| it.share).sum();
    candidates.iter_mut().for_each(|it| it.share /= total);
    candidates.sort_by(|a, b| b.share.total_cmp(&a.share));
}
