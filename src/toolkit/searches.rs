//! The searches made for one message. Routing may search to settle a doubt, and the tool then has its result.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::context::Context;
use crate::document::filter::Filter;
use crate::error::Result;
use crate::search::{Evidence, Question, Searcher};

#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    pub wordings: Vec<String>,
    pub follows: Option<String>,
    pub filter: Filter,
}

#[derive(Clone, Debug, Default)]
pub struct Searches(Arc<Mutex<Vec<(Search, Evidence)>>>);

impl Searches {
    pub fn has(&self, search: &Search) -> bool {
        self.0.lock().iter().any(|(made, _)| made == search)
    }

    pub fn evidence(&self, searcher: &Searcher, context: &Context, search: Search) -> Result<Evidence> {
        let mut made = self.0.lock();
        if let Some((_, evidence)) = made.iter().find(|(made, _)| *made == search) {
            return Ok(evidence.clone());
        }
        tracing::debug!("retrieving for {:?}", search.wordings);
        let wordings = search.wordings.iter().map(String::as_str).collect();
        let question = Question { wordings, follows: search.follows.as_deref() };
        let evidence = searcher.answer_across(&context.narrowed(&search.filter)?, &question)?;
        made.push((search, evidence.clone()));
        Ok(evidence)
    }
}
