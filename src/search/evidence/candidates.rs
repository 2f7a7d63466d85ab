//! The scored units of a search, for a caller that chooses among them and judges them itself.

use std::collections::BTreeSet;

use super::code::holds_the_code;
use super::compose::{self, Excerpt};
use super::fitted::{Fit, Signal};
use super::read::{self, Shortlist};
use super::retrieve::Retrieved;
use super::{Evidence, Quote, cited, clause, quotes, scope, span};
use crate::context::Context;
use crate::document::Passage;
use crate::error::Result;
use crate::model::Assessment;
use crate::search::Searcher;
use crate::search::clause::ClauseQuery;
use crate::search::units::Kind;
use crate::text::terms::{self, Counts};

pub enum Candidates {
    /// The question names a clause or a figure of a table, which needed no choosing.
    LookedUp(Evidence),
    Scored {
        all: Vec<Candidate>,
        reranker: Option<RerankerKind>,
        /// The passages and the caveats of the search, with no quote.
        rest: Evidence,
    },
}

#[derive(Clone, Copy)]
pub enum RerankerKind {
    English,
    Multilingual,
}

/// A sentence, or an item, a row or a lead-in with what it needs to be understood.
pub struct Candidate {
    pub quote: Quote,
    pub passage: Passage,
    /// The quote as models read it, and the headings that they read before it.
    pub text: String,
    pub heading: String,
    /// Whether the quote is one sentence and no more.
    pub is_sentence: bool,
    /// Where it begins in its document's text, and whether that is in the first passage.
    pub start: usize,
    pub is_in_opening: bool,
    /// The reranker's logit for it, and for its whole passage.
    pub logit: f32,
    pub passage_logit: f32,
    /// Its cosine with the question.
    pub meaning: f32,
    /// In log-odds, what it gains or loses by its form, as a definition does.
    pub credit: f32,
    /// Whether it is of the owner, the period and the code that the question names.
    pub is_in_scope: bool,
}

impl Searcher {
    /// With `look_up`, a clause that the question names is given instead, and so is a figure with at least that chance.
    pub fn candidates(&self, context: &Context, question: &str, look_up: Option<f32>) -> Result<Candidates> {
        if look_up.is_some()
            && ClauseQuery::by(question).is_some()
            && let Some(Some(evidence)) = self.collections.view(context, |view| clause::quoted(view, question))?
        {
            return Ok(Candidates::LookedUp(evidence));
        }
        let Some(found) = self.retrieve(context, question)? else {
            return Ok(Candidates::LookedUp(Evidence::default()));
        };
        if let Some(threshold) = look_up
            && let Some(figures) = self.figures(context, &found)?.filter(|it| it.chance() >= threshold)
        {
            return Ok(Candidates::LookedUp(figures.answer()));
        }
        let Shortlist { fit, candidates, .. } = self.read(context, &found, None)?;
        let reranker = match fit {
            Fit::English => Some(RerankerKind::English),
            Fit::Multilingual => Some(RerankerKind::Multilingual),
            _ => None,
        };
        let first = Vec::from_iter(candidates.first().map(|it| Excerpt { hit: it.hit, units: BTreeSet::new() }));
        let rest = cited(&found, &first, found.hits.iter().collect());
        let all = candidates.into_iter().map(|unit| described(&found, fit, unit)).collect();
        Ok(Candidates::Scored { all, reranker, rest })
    }
}

impl Quote {
    /// Marks the judge's short answer, and gives which quote has it and its words. Of equal ones, the first is taken.
    pub fn mark_answer(assessment: &Assessment, quotes: &mut [Self]) -> Result<Option<(usize, String)>> {
        let words = span::mark(assessment, quotes)?;
        Ok(quotes.iter().position(|quote| quote.span.is_some()).zip(words))
    }
}

fn described<'a>(retrieved: &'a Retrieved, fit: Fit, scored: read::Candidate<'a>) -> Candidate {
    let (hit, unit, credit) = (scored.hit, scored.unit, scored.credit);
    let [logit, passage_logit, meaning] =
        [Signal::UnitLogit, Signal::PassageLogit, Signal::UnitMeaning].map(|signal| scored.signals[&signal]);
    let window = &hit.window;
    let is_prose = window.units[unit].kind == Kind::Sentence;
    let is_sentence = is_prose && !window.introduces(unit);
    let mut excerpt = Excerpt { hit, units: [unit].into() };
    if !is_sentence {
        let alone = Shortlist { retrieved, fit, candidates: vec![scored] };
        let whole = compose::excerpts(&alone, compose::ANSWER).swap_remove(0).units;
        excerpt.units.extend(whole.into_iter().filter(|&other| !is_prose || other > unit));
    }
    let text = excerpt.units.iter().map(|&unit| window.units[unit].reading()).collect::<Vec<_>>().join(" ");
    let has_the_code = holds_the_code(&retrieved.keywords.text, &Counts::of(&terms::of(&excerpt.reading())));
    let excerpts = [excerpt];
    Candidate {
        quote: quotes(&excerpts).swap_remove(0),
        passage: window.widened(&hit.passage, &excerpts[0].units),
        text,
        heading: window.under_heading(""),
        is_sentence,
        start: window.units[unit].range.start,
        is_in_opening: hit.ordinal == 0,
        logit,
        passage_logit,
        meaning,
        credit,
        is_in_scope: has_the_code != Some(false) && scope::is_met(retrieved, &excerpts),
    }
}
