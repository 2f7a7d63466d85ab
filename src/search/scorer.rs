//! The models that say how well a text fits a question.

use std::sync::Arc;

use crate::context::Context;
use crate::error::Result;
use crate::model::{Embedder, Reranker};
use crate::search::Searcher;
use crate::search::words::Message;
use crate::system::parallel;
use crate::text::language::Language;

pub trait Scorer: Sync {
    /// Higher for a text that fits better.
    fn assess(&self, question: &str, text: &str) -> Result<f32>;
}

/// One that cannot be had says 0 of everything.
impl<W: Scorer> Scorer for Option<W> {
    fn assess(&self, question: &str, text: &str) -> Result<f32> {
        self.as_ref().map_or(Ok(0.0), |scorer| scorer.assess(question, text))
    }
}

impl Scorer for Arc<Reranker> {
    fn assess(&self, question: &str, text: &str) -> Result<f32> {
        self.score(question, text)
    }
}

/// Cosine, stretched so that an unrelated text has 0. Models differ most in where that lies.
pub struct Meaning {
    embedder: Arc<Embedder>,
    unrelated: f32,
}

impl Meaning {
    pub fn new(embedder: Arc<Embedder>, question: &str) -> Result<Self> {
        let unrelated = Language::of(question).say(Message::UnrelatedText);
        let plain = Self { embedder, unrelated: 0.0 };
        Ok(Self { unrelated: plain.assess(question, &unrelated)?.min(0.9), ..plain })
    }

    pub fn stretched(&self, cosine: f32) -> f32 {
        (cosine - self.unrelated) / (1.0 - self.unrelated)
    }
}

impl Scorer for Meaning {
    fn assess(&self, question: &str, text: &str) -> Result<f32> {
        let (asked, said) = (self.embedder.embed_query(question)?, self.embedder.embed_passage(text)?);
        Ok(self.stretched(asked.iter().zip(said).map(|(a, b)| a * b).sum()))
    }
}

impl Searcher {
    pub(super) fn scores(
        &self,
        context: &Context,
        scorer: &dyn Scorer,
        question: &str,
        texts: Vec<&str>,
    ) -> Result<Vec<f32>> {
        let assess = |text| context.check().and_then(|()| scorer.assess(question, text));
        parallel::map(self.models.threads(), texts, assess).into_iter().collect()
    }
}
