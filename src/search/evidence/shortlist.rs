//! Reranks the best passages of a search, and picks those to quote from.

use super::judge::{Fit, Judge, Sample};
use super::{PASSAGES, quoting, units};
use crate::collection::View;
use crate::error::Result;
use crate::language::{Language, is_han};
use crate::search::rank::{self, Ranked};

const RERANKED: usize = 6;
/// Passages that define the term asked about, reranked however far down they were found.
const DEFINING: usize = 3;
/// What the fused score, which runs from 0 to 1, is worth in log-odds when passages are ordered.
const FUSED_WEIGHT: f32 = 5.0;
const PROCEDURE_WEIGHT: f32 = 2.0;
pub const DEFINITION_WEIGHT: f32 = 2.0;
/// A passage this far behind the best is not looked into.
const PASSAGE_MARGIN: f32 = 2.0;
/// Near misses seldom score this high.
const CONVINCING_LOGIT: f32 = 3.0;

pub struct Judged<'a> {
    pub ranked: &'a Ranked,
    pub fit: Fit,
    /// Whether it is plainly in another language than the question.
    pub is_foreign: bool,
    /// Whether it has steps or code, and the question asks how.
    shows_how: bool,
    defines: bool,
}

impl Judged<'_> {
    pub fn merit(&self) -> f32 {
        let form = PROCEDURE_WEIGHT * f32::from(self.shows_how) + DEFINITION_WEIGHT * f32::from(self.defines);
        self.fit.merit() + FUSED_WEIGHT * self.ranked.score + form
    }
}

/// Best first.
pub fn rerank<'a>(view: &View, judge: &Judge, found: &'a [Ranked]) -> Result<Vec<Judged<'a>>> {
    let question = &judge.keywords.text;
    let is_foreign = |text: &str| match Language::of(question) {
        Language::English => Language::of(text) == Language::Chinese,
        Language::Chinese => !text.contains(is_han),
    };
    let defines = |text: &str| judge.defines(text) && !is_foreign(text);
    let mut candidates = Vec::new();
    for ranked in rank::distinct(found, judge.keywords, RERANKED) {
        candidates.push((ranked, ranked.chunk(view)?));
    }
    for ranked in found.iter().filter(|_| judge.definition.is_some()) {
        if candidates.len() < RERANKED + DEFINING && candidates.iter().all(|(held, _)| held.row.hash != ranked.row.hash)
        {
            candidates.extend(Some((ranked, ranked.chunk(view)?)).filter(|(_, chunk)| defines(&chunk.text)));
        }
    }
    let samples = candidates.iter().map(|(ranked, chunk)| Sample {
        text: chunk.embedded(),
        terms: ranked.row.terms.clone(),
        cosine: ranked.similarity,
    });
    let (fits, asks_how) = (judge.fits(samples.collect())?, quoting::asks_how(question));
    let mut judged = Vec::new();
    for ((ranked, chunk), fit) in candidates.into_iter().zip(fits) {
        let shows_how = asks_how && units::of(&chunk.text, false).iter().any(units::Unit::is_procedure);
        judged.push(Judged {
            ranked,
            fit,
            is_foreign: is_foreign(&chunk.text),
            shows_how,
            defines: defines(&chunk.text),
        });
    }
    judged.sort_by(|a, b| b.merit().total_cmp(&a.merit()));
    Ok(judged)
}

/// The passages to look into. A translation is left out when the asker's own language answers as well.
pub fn contenders<'j, 'a>(judged: &'j [Judged<'a>]) -> Vec<&'j Judged<'a>> {
    let is_close = |passage: &&Judged| judged[0].merit() - passage.merit() <= PASSAGE_MARGIN;
    let mut close: Vec<_> = judged.iter().take(PASSAGES).filter(is_close).collect();
    if close
        .iter()
        .any(|passage| passage.defines || (!passage.is_foreign && passage.fit.logit > Some(CONVINCING_LOGIT)))
    {
        close.retain(|passage| !passage.is_foreign);
    }
    close
}
