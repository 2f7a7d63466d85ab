//! Text to vectors, wherever the model runs, and the token counts that size passages.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use super::encoder::Encoder;
use super::engine::failed;
use super::lending::{Loan, Work, owned};
use super::name::ModelName;
use super::served::{self, RetryPolicy, Session};
use super::tokenizer::Tokenizer;
use crate::document::ModelRecord;
use crate::error::Result;
use crate::system::parallel;

/// One question is embedded for its intent and again for its search.
const REMEMBERED_QUERIES: usize = 8;

/// The cosine of two vectors of unit length, which is their dot product.
pub fn cosine(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

pub struct Embedder {
    name: ModelName,
    record: ModelRecord,
    source: Source,
    /// The model's own. For a server's, any that knows the words of English.
    tokenizer: Option<Arc<Tokenizer>>,
    recent: Mutex<VecDeque<(String, Vec<f32>)>>,
}

enum Source {
    BuiltIn(Encoder),
    Served(Session),
    Borrowed(Loan),
}

impl Embedder {
    pub(super) fn built_in(name: &ModelName, encoder: Encoder) -> Self {
        let record = ModelRecord {
            name: name.to_string(),
            fingerprint: encoder.identity.fingerprint.clone(),
            dimension: encoder.identity.dimension,
            multilingual: encoder.identity.usage.multilingual,
            probe: None,
        };
        Self::new(record, Some(encoder.tokenizer.clone()), Source::BuiltIn(encoder))
    }

    pub(super) fn served(session: Session, record: ModelRecord, words: Option<Arc<Tokenizer>>) -> Self {
        Self::new(record, words, Source::Served(session))
    }

    pub(super) fn borrowed(loan: Loan, record: ModelRecord) -> Self {
        Self::new(record, None, Source::Borrowed(loan))
    }

    fn new(record: ModelRecord, tokenizer: Option<Arc<Tokenizer>>, source: Source) -> Self {
        Self { name: ModelName::recorded(&record.name), record, source, tokenizer, recent: Mutex::default() }
    }

    pub fn name(&self) -> &ModelName {
        &self.name
    }

    pub fn record(&self) -> &ModelRecord {
        &self.record
    }

    pub(super) fn continues(&self, fingerprint: &str) -> bool {
        matches!(&self.source, Source::BuiltIn(encoder) if encoder.identity.continues(fingerprint))
    }

    pub fn is_multilingual(&self) -> bool {
        self.record.multilingual
    }

    /// Whether its server has failed it, after which it embeds nothing more.
    pub fn has_failed(&self) -> bool {
        matches!(&self.source, Source::Served(session) if session.has_failed())
    }

    /// How many passages one call of an ingest should bring.
    pub fn batch_size(&self) -> usize {
        if self.record.is_served() { served::BATCH_SIZE } else { 1 }
    }

    /// How many calls an ingest should make at once, on a machine that has `threads` for it.
    pub fn concurrency(&self, threads: usize) -> usize {
        if let Source::Served(session) = &self.source { session.concurrency() } else { threads }
    }

    /// A vector of unit length.
    pub fn embed_query(&self, text: &str) -> Result<Vec<f32>> {
        if let Some((_, vector)) = self.recent.lock().iter().find(|(known, _)| known == text) {
            return Ok(vector.clone());
        }
        let vector = match &self.source {
            Source::BuiltIn(encoder) => encoder.embed_query(text)?,
            Source::Served(_) => self.embed_passage(text)?,
            Source::Borrowed(loan) => loan.ask(Work::Query(text.to_owned()), || self.own(loan)?.embed_query(text))?,
        };
        let mut recent = self.recent.lock();
        recent.truncate(REMEMBERED_QUERIES - 1);
        recent.push_front((text.to_owned(), vector.clone()));
        Ok(vector)
    }

    pub fn embed_passage(&self, text: &str) -> Result<Vec<f32>> {
        self.embed_passages(&[text])?.pop().ok_or_else(|| failed("no vector came back"))
    }

    pub fn embed_passages(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        match &self.source {
            Source::BuiltIn(encoder) => encoder.cores.each(texts, |text| encoder.embed_passage(text)),
            Source::Served(session) => {
                let batches = texts.chunks(served::BATCH_SIZE).collect();
                let vectors = parallel::map(session.concurrency(), batches, |batch| session.embed_briefly(batch));
                Ok(vectors.into_iter().collect::<Result<Vec<_>>>()?.concat())
            }
            Source::Borrowed(loan) => loan.ask(Work::Passages(owned(texts)), || self.own(loan)?.embed_passages(texts)),
        }
    }

    /// The same for an answer, which leaves the cores to searches first.
    pub fn embed_in_turn(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        match &self.source {
            Source::BuiltIn(encoder) if texts.len() > 1 => encoder.cores.in_turn(|| self.embed_passages(texts)),
            _ => self.embed_passages(texts),
        }
    }

    /// Embeds passages for an ingest, which retries a server for longer.
    pub fn embed_for_index(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        match &self.source {
            Source::Served(session) => session.embed(texts, RetryPolicy::LONG),
            _ => self.embed_passages(texts),
        }
    }

    /// How many tokens of a passage fit in `limit`, or in what the model reads if that is known and less.
    pub fn room(&self, limit: usize) -> Result<usize> {
        match &self.source {
            Source::BuiltIn(encoder) => encoder.room(limit),
            Source::Served(_) => Ok(limit),
            Source::Borrowed(loan) => self.own(loan)?.room(limit),
        }
    }

    /// As it would count after a space, which some vocabularies join to the next word.
    pub fn count_tokens(&self, text: &str) -> Result<usize> {
        if let Source::Borrowed(loan) = &self.source {
            return loan.ask(Work::Count(text.to_owned()), || self.own(loan)?.count_tokens(text));
        }
        self.tokenizer.as_ref().ok_or_else(|| failed("it has no tokenizer"))?.count(&format!(" {text}"))
    }

    /// Whether the word is in the model's vocabulary.
    pub fn knows(&self, word: &str) -> Result<bool> {
        Ok((self.tokenizer.is_some() || !self.record.is_served()) && self.count_tokens(word)? == 1)
    }

    fn own(&self, loan: &Loan) -> Result<Arc<Self>> {
        loan.end(|models, context| models.recorded_embedder(context, &self.record))
    }
}
