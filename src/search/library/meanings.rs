//! Compares texts by the collection's embedding model, which is loaded only if one needs it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::context::Context;
use crate::model::Embedder;
use crate::search::Searcher;

/// How alike a text is to these shows what a model's similarity is worth when it means nothing.
const UNRELATED: [&str; 4] = ["violin", "glacier", "butter", "parliament"];

pub struct Meanings<'a> {
    context: &'a Context,
    searcher: Option<&'a Searcher>,
    embedder: OnceCell<Option<Arc<Embedder>>>,
    vectors: RefCell<HashMap<String, Option<Rc<[f32]>>>>,
}

impl<'a> Meanings<'a> {
    pub fn new(context: &'a Context, searcher: Option<&'a Searcher>) -> Self {
        Self { context, searcher, embedder: OnceCell::new(), vectors: RefCell::default() }
    }

    /// 1 for the same text, and about 0 for an unrelated one or without a model.
    pub fn similarity(&self, text: &str, other: &str) -> f32 {
        let stretched = || {
            let own = self.vector(text)?;
            let cosine = |other: &str| Some(crate::model::cosine(&self.vector(other)?, &own));
            let chance = UNRELATED.into_iter().map(cosine).sum::<Option<f32>>()? / UNRELATED.len() as f32;
            Some((cosine(other)? - chance) / (1.0 - chance))
        };
        stretched().unwrap_or(0.0)
    }

    fn vector(&self, text: &str) -> Option<Rc<[f32]>> {
        let embedder = self.embedder.get_or_init(|| self.searcher?.embedder(self.context).ok()?).as_ref()?;
        let mut vectors = self.vectors.borrow_mut();
        vectors.entry(text.to_owned()).or_insert_with(|| embedder.embed_passage(text).ok().map(Rc::from)).clone()
    }
}
