//! The models that say how well a text fits a question.

use std::sync::Arc;

use crate::context::Context;
use crate::error::Result;
use crate::model::{Embedder, Reranker, cosine};
use crate::search::Searcher;
use crate::search::words::Message;
use crate::text::language::Language;

pub trait Scorer: Sync {
    /// For each text, higher if it fits better.
    fn assess(&self, question: &str, texts: &[&str]) -> Result<Vec<f32>>;
}

/// One that cannot be had says 0 of everything.
impl<W: Scorer> Scorer for Option<W> {
    fn assess(&self, question: &str, texts: &[&str]) -> Result<Vec<f32>> {
        self.as_ref().map_or(Ok(vec![0.0; texts.len()]), |scorer| scorer.assess(question, texts))
    }
}

impl Scorer for Arc<Reranker> {
    fn assess(&self, question: &str, texts: &[&str]) -> Result<Vec<f32>> {
        self.scores(question, texts)
    }
}

/// Cosine, stretched so that an unrelated text has 0. Models differ most in where that lies.
pub struct Meaning {
    embedder: Arc<Embedder>,
    unrelated: f32,
    takes_turns: bool,
}

impl Meaning {
    pub fn new(embedder: Arc<Embedder>, question: &str) -> Result<Self> {
        let unrelated = Language::of(question).say(Message::UnrelatedText);
        let plain = Self { embedder, unrelated: 0.0, takes_turns: true };
        Ok(Self { unrelated: plain.assess(question, &[&unrelated])?[0].min(0.9), ..plain })
    }

    /// For a search, which waits for no answer.
    pub fn ahead_of_answers(self) -> Self {
        Self { takes_turns: false, ..self }
    }

    pub fn stretched(&self, cosine: f32) -> f32 {
        (cosine - self.unrelated) / (1.0 - self.unrelated)
    }
}

impl Scorer for Meaning {
    fn assess(&self, question: &str, texts: &[&str]) -> Result<Vec<f32>> {
        let embed = if self.takes_turns { Embedder::embed_in_turn } else { Embedder::embed_passages };
        match self.embedder.embed_query(question).and_then(|asked| Ok((asked, embed(&self.embedder, texts)?))) {
            Ok((asked, said)) => Ok(said.iter().map(|said| self.stretched(cosine(&asked, said))).collect()),
            // A server that fails in mid-question leaves the choice of a quote to the reranker.
            Err(_) if self.embedder.has_failed() => Ok(vec![0.0; texts.len()]),
            Err(error) => Err(error),
        }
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
        context.check()?;
        if texts.is_empty() { Ok(Vec::new()) } else { scorer.assess(question, &texts) }
    }
}
