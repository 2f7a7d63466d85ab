//! Scores how well a passage, or one unit of it, answers a question.

use std::sync::Arc;

use crate::context::Context;
use crate::error::Result;
use crate::language::{Language, is_beyond_english};
use crate::model::{Embedder, Reranker};
use crate::parallel;
use crate::search::definition::Definition;
use crate::search::keywords::Keywords;
use crate::terms::{self, Counts};

/// Stands in where the cosine was not computed.
const USUAL_COSINE: f32 = 0.45;
/// Stands in where keywords cannot be compared.
const USUAL_COVERAGE: f32 = 0.5;

/// What is known of how a text fits the question.
#[derive(Debug, Clone, Copy)]
pub struct Fit {
    /// The cross-encoder's, where it can read both.
    pub logit: Option<f32>,
    pub cosine: Option<f32>,
    /// The share of the question's keywords that the text holds, if they are in one language.
    pub coverage: Option<f32>,
    /// The highest coverage among the texts that were scored with it.
    pub best_coverage: Option<f32>,
}

impl Fit {
    /// Orders the texts that were scored together. One in another language is credited with
    /// no more keywords than its rivals have.
    pub fn merit(&self) -> f32 {
        let credited = self.logit.and(self.best_coverage).map(|best| best.min(USUAL_COVERAGE));
        Self { coverage: self.coverage.or(credited), ..*self }.odds()
    }

    /// Roughly the log-odds that the text answers, in whichever way it was scored.
    /// The first two formulas are rounded logistic fits; `docs/search.md` says on what.
    pub fn odds(&self) -> f32 {
        match *self {
            Self { logit: Some(logit), coverage, cosine, .. } => {
                0.5 * logit + 3.5 * coverage.unwrap_or(USUAL_COVERAGE) + 6.0 * cosine.unwrap_or(USUAL_COSINE) - 3.5
            }
            Self { cosine: Some(cosine), coverage: Some(coverage), .. } => 10.0 * coverage + 9.0 * cosine - 8.7,
            Self { cosine: Some(cosine), coverage: None, .. } => 14.0 * cosine - 7.5,
            Self { coverage, .. } => 10.0 * coverage.unwrap_or(0.0) - 5.0,
        }
    }
}

pub struct Judge<'a> {
    pub context: &'a Context,
    pub keywords: &'a Keywords,
    /// Present when the question asks what a term means.
    pub definition: Option<Definition>,
    pub embedder: Option<&'a Embedder>,
    /// Absent for a question that it cannot read.
    pub reranker: Option<Arc<Reranker>>,
    pub threads: usize,
}

/// A text to score.
pub struct Sample {
    pub text: String,
    pub terms: Counts,
    pub cosine: Option<f32>,
}

impl Sample {
    pub fn new(text: String) -> Self {
        Self { terms: Counts::of(&terms::of(&text)), text, cosine: None }
    }
}

impl Judge<'_> {
    pub fn defines(&self, text: &str) -> bool {
        self.definition.as_ref().is_some_and(|definition| definition.is_in(text))
    }

    pub fn fits(&self, samples: Vec<Sample>) -> Result<Vec<Fit>> {
        let question = &self.keywords.text;
        let fit = |sample: Sample| {
            self.context.check()?;
            let reranker = self.reranker.as_ref().filter(|it| it.is_multilingual() || !is_beyond_english(&sample.text));
            let logit = reranker.map(|reranker| reranker.score(question, &sample.text)).transpose()?;
            let mut cosine = sample.cosine;
            if let (Some(embedder), None, None) = (self.embedder, logit, cosine) {
                let (asked, said) = (embedder.embed_query(question)?, embedder.embed_passage(&sample.text)?);
                cosine = Some(asked.iter().zip(said).map(|(a, b)| a * b).sum());
            }
            let coverage = self.keywords.coverage(&sample.terms);
            let is_comparable = logit.or(cosine).is_none() || Language::of(&sample.text) == Language::of(question);
            let fit = Fit { logit, cosine, coverage: Some(coverage), best_coverage: None };
            let by_meaning = Fit { coverage: None, ..fit };
            Ok(if is_comparable || fit.odds() > by_meaning.odds() { fit } else { by_meaning })
        };
        let fits = parallel::map(self.threads, samples, fit).into_iter().collect::<Result<Vec<_>>>()?;
        let best_coverage = fits.iter().filter_map(|fit| fit.coverage).reduce(f32::max);
        Ok(fits.into_iter().map(|fit| Fit { best_coverage, ..fit }).collect())
    }
}
