//! The models that say how well a text fits a question.

use std::sync::Arc;

use super::fitted::Fit;
use super::retrieve::Retrieved;
use crate::context::Context;
use crate::error::Result;
use crate::language::{Language, is_beyond_english};
use crate::model::{Embedder, Judge, Reranker};
use crate::parallel;
use crate::search::Searcher;

/// On no subject that anyone asks about.
const UNRELATED_TEXT: [&str; 2] = ["A grey moth settled on the old stone wall.", "一只灰色的飞蛾落在旧石墙上。"];

pub trait Witness: Send + Sync {
    /// Higher for a text that fits better.
    fn assess(&self, question: &str, text: &str) -> Result<f32>;
}

impl Witness for Reranker {
    fn assess(&self, question: &str, text: &str) -> Result<f32> {
        self.score(question, text)
    }
}

/// Cosine, stretched so that an unrelated text has 0. Models differ most in where that lies.
pub struct Meaning {
    embedder: Arc<Embedder>,
    unrelated: f32,
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Meaning {
    fn new(embedder: Arc<Embedder>, question: &str) -> Result<Self> {
        let unrelated = embedder.embed_query(Language::of(question).pick(UNRELATED_TEXT[0], UNRELATED_TEXT[1]))?;
        Ok(Self { unrelated: cosine(&embedder.embed_query(question)?, &unrelated).min(0.9), embedder })
    }

    pub fn stretched(&self, cosine: f32) -> f32 {
        (cosine - self.unrelated) / (1.0 - self.unrelated)
    }
}

impl Witness for Meaning {
    fn assess(&self, question: &str, text: &str) -> Result<f32> {
        Ok(self.stretched(cosine(&self.embedder.embed_query(question)?, &self.embedder.embed_passage(text)?)))
    }
}

/// The witnesses that can be had, and that read both a question and what was found for it.
pub struct Panel {
    pub meaning: Option<Meaning>,
    pub reranker: Option<Arc<Reranker>>,
    context: Context,
    threads: usize,
}

impl Panel {
    /// The weights for these witnesses.
    pub fn fit(&self) -> Fit {
        match (&self.reranker, &self.meaning) {
            (Some(reranker), _) if reranker.is_multilingual() => Fit::Multilingual,
            (Some(_), _) => Fit::English,
            (None, Some(_)) => Fit::Vectors,
            (None, None) => Fit::Keywords,
        }
    }

    /// What `witness` says of each text, or 0 if there is no such witness.
    pub fn hear(&self, witness: Option<&impl Witness>, question: &str, texts: Vec<&str>) -> Result<Vec<f32>> {
        let Some(witness) = witness else { return Ok(vec![0.0; texts.len()]) };
        let assess = |text| self.context.check().and_then(|()| witness.assess(question, text));
        parallel::map(self.threads, texts, assess).into_iter().collect()
    }
}

impl Searcher {
    /// The English reranker is the better and the quicker, where it can read everything.
    pub(super) fn panel(&self, context: &Context, retrieved: &Retrieved) -> Result<Panel> {
        let (question, threads) = (&retrieved.keywords.text, self.models.threads());
        let Some(embedder) = retrieved.embedder.clone().filter(|_| !retrieved.sources.is_empty()) else {
            return Ok(Panel { meaning: None, reranker: None, context: context.clone(), threads });
        };
        let multilingual = embedder.is_multilingual()
            && (is_beyond_english(question) || retrieved.sources.iter().any(|source| is_beyond_english(&source.text)));
        let reranker = self.optional(self.models.reranker(context, multilingual), "answers are not reranked")?;
        Ok(Panel { meaning: Some(Meaning::new(embedder, question)?), reranker, context: context.clone(), threads })
    }

    pub(in crate::search) fn judge(&self, context: &Context) -> Result<Option<Arc<Judge>>> {
        if !self.settings.search.judge {
            return Ok(None);
        }
        self.optional(self.models.judge(context), "answers are not judged, so more of them are called weak")
    }
}
