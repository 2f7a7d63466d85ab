//! Finds the passages that match a query, and judges whether they answer it.

mod across;
mod cells;
mod choices;
mod clause;
mod definition;
mod evidence;
mod focus;
mod keywords;
pub mod library;
pub mod odds;
mod periods;
mod quoting;
mod rank;
mod recency;
mod scorer;
mod subject;
mod units;
mod window;
pub mod words;

use std::cell::Cell;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::definition::asked_term;
pub use self::evidence::{Candidate, Candidates, Caveat, Evidence, Grade, Question, Quote, RerankerKind, use_weights};
use self::keywords::Keywords;
use self::rank::Ranked;
use self::scorer::Meaning;
use self::subject::Subject;
use crate::collection::{Collections, DocumentFilter, View};
use crate::config::{JudgeModel, Settings};
use crate::context::Context;
use crate::document::Passage;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Embedder, Judge, ModelName, Models};
use crate::store::builds::ModelRecord;
use crate::text::language::is_beyond_english;

pub const MAX_QUERY_CHARS: usize = 4000;
pub const USUAL_RESULTS: usize = 3;
pub const MAX_RESULTS: usize = 100;
const BY_KEYWORD: &str = "searching by keyword only";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// By meaning and by keywords
    #[default]
    Hybrid,
    /// By meaning alone
    Dense,
    /// By keywords alone, which loads no model
    Keyword,
}

pub struct Query<'a> {
    pub text: &'a str,
    pub limit: usize,
    pub mode: Mode,
}

#[derive(Clone)]
pub struct Searcher {
    settings: Arc<Settings>,
    collections: Collections,
    models: Models,
    /// Each is logged once, however many questions meet it.
    warnings: Arc<parking_lot::Mutex<Vec<String>>>,
}

/// All that one query found, best first.
struct Findings {
    /// The query's keywords, without the names of any long documents that were searched on their own.
    keywords: Keywords,
    ranked: Vec<Ranked>,
    /// The model that compared meanings, if one did.
    embedder: Option<Arc<Embedder>>,
    /// The document that "the latest …" was taken to mean.
    newest: Option<recency::Newest>,
    subject: Subject,
    lookup: cells::Lookup,
}

impl Searcher {
    pub fn new(settings: Arc<Settings>, collections: Collections, models: Models) -> Self {
        Self { settings, collections, models, warnings: Arc::default() }
    }

    /// Fails as `NotFound` when the context's path matches nothing. An empty collection has no passages.
    pub fn search(&self, context: &Context, query: &Query) -> Result<Vec<Passage>> {
        self.search_noting(context, query, &Cell::default())
    }

    /// Like [`Self::search`], and sets `lacks_model` if it had to search by keywords alone.
    pub fn search_noting(&self, context: &Context, query: &Query, lacks_model: &Cell<bool>) -> Result<Vec<Passage>> {
        check(query)?;
        if !context.collections.is_empty() {
            return self.search_across(context, query, lacks_model);
        }
        let found = self.collections.view(context, |view| {
            let Some(mut findings) = self.find(context, view, query)? else { return Ok(None) };
            let is_wanted = view.build().model.as_ref().is_none_or(|model| reads(model, query));
            lacks_model
                .update(|lacks| lacks || (query.mode == Mode::Hybrid && is_wanted && findings.embedder.is_none()));
            focus::put_cells_first(view, &findings.lookup, &mut findings.ranked)?;
            let best = rank::distinct(&findings.ranked, &findings.keywords, query.limit);
            best.into_iter().map(|ranked| ranked.passage(view)).collect::<Result<_>>().map(Some)
        })?;
        Ok(found.flatten().unwrap_or_default())
    }

    /// Loads the models that a question would, of those that are here already, and asks for the judge.
    pub fn warm_up(&self, context: &Context) -> Result<()> {
        self.search(context, &Query { text: "Is everything ready?", limit: 1, mode: Mode::Hybrid })?;
        let Some(embedder) = self.embedder(context)? else { return Ok(()) };
        let multilingual = embedder.is_multilingual();
        if self.models.is_cached(&ModelName::reranker(multilingual)) {
            self.optional(self.models.reranker(context, multilingual), "answers are not reranked")?;
        }
        if !multilingual {
            self.judge(context)?;
        }
        Ok(())
    }

    /// Fails if the collection has vectors and their model cannot be had.
    pub fn check_model(&self, context: &Context) -> Result<()> {
        self.collections.model(context)?.iter().try_for_each(|model| self.load(context, model).map(drop))
    }

    /// The collection's own model, unless it has none or that cannot be had.
    pub fn embedder(&self, context: &Context) -> Result<Option<Arc<Embedder>>> {
        self.collections.model(context)?.map_or(Ok(None), |model| self.usable(context, &model))
    }

    /// Returns `None` if the judge is turned off or cannot be loaded. A cached base judge replaces a large one that
    /// cannot be loaded.
    pub fn judge(&self, context: &Context) -> Result<Option<Arc<Judge>>> {
        const UNJUDGED: &str = "answers are not judged, so more of them are called weak";
        if !self.settings.search.judge {
            return Ok(None);
        }
        match self.models.judge(context, self.settings.search.judge_model) {
            Err(error) if !error.is_interruption() && self.models.is_cached(&ModelName::judge(JudgeModel::Base)) => {
                self.warn(format!("the base judge stands in, so more answers are called weak: {error}"));
                self.optional(self.models.judge(context, JudgeModel::Base), UNJUDGED)
            }
            wanted => self.optional(wanted, UNJUDGED),
        }
    }

    fn load(&self, context: &Context, model: &ModelRecord) -> Result<Arc<Embedder>> {
        let embedder = self.models.recorded_embedder(context, model)?;
        self.models.mismatch(model, &self.settings.embedding.model).into_iter().for_each(|it| self.warn(it));
        Ok(embedder)
    }

    fn usable(&self, context: &Context, model: &ModelRecord) -> Result<Option<Arc<Embedder>>> {
        self.optional(self.load(context, model), BY_KEYWORD)
    }

    /// Goes on without a model that cannot be had, and says so.
    fn optional<T>(&self, loaded: Result<T>, consequence: &str) -> Result<Option<T>> {
        match loaded {
            Err(error) if matches!(error.kind, ErrorKind::Unavailable | ErrorKind::Conflict) => {
                self.warn(format!("{consequence}: {error}"));
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn warn(&self, message: String) {
        let mut given = self.warnings.lock();
        if !given.contains(&message) {
            tracing::warn!("{message}");
            given.push(message);
        }
    }

    /// Gives nothing for an empty collection.
    fn find(&self, context: &Context, view: &View, query: &Query) -> Result<Option<Findings>> {
        if view.build().passages == 0 {
            return Ok(None);
        }
        let embedder = self.embedder_for(context, view, query)?;
        match self.find_with(context, view, query, embedder.clone()) {
            Err(error) if query.mode == Mode::Hybrid && embedder.is_some_and(|it| it.has_failed()) => {
                self.warn(format!("{BY_KEYWORD}: {error}"));
                self.find_with(context, view, query, None).map(Some)
            }
            found => found.map(Some),
        }
    }

    fn find_with(
        &self,
        context: &Context,
        view: &View,
        query: &Query,
        embedder: Option<Arc<Embedder>>,
    ) -> Result<Findings> {
        let filter = view.document_filter()?;
        let newest = recency::newest(view, query.text)?;
        let text = newest.as_ref().map_or(query.text, |newest| &newest.question);
        let mut keywords = Keywords::of(view, text, embedder.as_deref())?;
        let filter = newest.as_ref().map_or(filter, |newest| DocumentFilter::Only(vec![newest.document.id]));
        let mut ranked = rank::rank(view, &keywords, embedder.as_deref(), query, filter.clone())?;
        // A search by one measure alone is asked for to see that measure.
        if query.mode != Mode::Hybrid {
            let (subject, lookup) = Default::default();
            return Ok(Findings { keywords, ranked, embedder, newest, subject, lookup });
        }
        let subject = Subject::of(view, &keywords.text, &filter)?;
        if let Some(rest) = subject.within_documents() {
            keywords = Keywords::of(view, &rest, embedder.as_deref())?;
            focus::search_within(view, &subject, &keywords, embedder.as_deref(), query, &mut ranked)?;
        }
        focus::prefer_the_subject(view, &subject, &mut ranked)?;
        let meaning =
            |topic: &str| embedder.clone().map(|it| Meaning::new(it, topic).map(Meaning::ahead_of_answers)).transpose();
        let lookup = self.look_up(context, view, &subject, &ranked, meaning)?;
        Ok(Findings { keywords, ranked, embedder, newest, subject, lookup })
    }

    fn embedder_for(&self, context: &Context, view: &View, query: &Query) -> Result<Option<Arc<Embedder>>> {
        const NO_VECTORS: &str = "the collection has no vectors yet; `kb ingest` adds them where a model is to be had";
        match (query.mode, &view.build().model) {
            (Mode::Keyword, _) => Ok(None),
            (Mode::Dense, Some(model)) => self.load(context, model).map(Some),
            (Mode::Dense, None) => Err(Error::new(ErrorKind::Conflict, NO_VECTORS)),
            (Mode::Hybrid, Some(model)) if !reads(model, query) => Ok(None),
            (Mode::Hybrid, Some(model)) => self.usable(context, model),
            (Mode::Hybrid, None) => {
                self.warn(format!("{BY_KEYWORD}: {NO_VECTORS}"));
                Ok(None)
            }
        }
    }
}

/// Scores from a model that cannot read the query would only drown the keywords.
fn reads(model: &ModelRecord, query: &Query) -> bool {
    model.multilingual || !is_beyond_english(query.text)
}

pub fn check(query: &Query) -> Result<()> {
    if query.text.trim().is_empty() {
        Err(Error::invalid("the query is empty; give some words to look for"))
    } else if query.text.chars().nth(MAX_QUERY_CHARS).is_some() {
        Err(Error::new(ErrorKind::TooLarge, format!("the query is over {MAX_QUERY_CHARS} characters; shorten it")))
    } else if !(1..=MAX_RESULTS).contains(&query.limit) {
        Err(Error::invalid(format!("k must be from 1 to {MAX_RESULTS}")))
    } else {
        Ok(())
    }
}
