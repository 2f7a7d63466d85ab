//! Puts one query to several collections, and merges what each gives.
//!
//! Their models may differ, and a passage's score only orders its own list. So answers are compared by their chance of
//! being right, and passages by one reranker.

use std::cell::Cell;
use std::collections::{HashSet, VecDeque};

use super::{Evidence, Grade, Mode, Query, Question, Searcher, USUAL_RESULTS};
use crate::context::Context;
use crate::document::Passage;
use crate::error::Result;
use crate::model::ModelName;
use crate::text::terms::{self, Counts};

impl Searcher {
    pub(super) fn search_across(
        &self,
        context: &Context,
        query: &Query,
        lacks_model: &Cell<bool>,
    ) -> Result<Vec<Passage>> {
        let mut lists = context.in_each(|own| {
            let mut passages = self.search_noting(own, query, lacks_model)?;
            name_collection(own, &mut passages);
            Ok(VecDeque::from(passages))
        })?;
        lists.retain(|list| !list.is_empty());
        if lists.len() < 2 {
            return Ok(lists.into_iter().flatten().collect());
        }
        let models = context.in_each(|own| self.collections.model(own))?;
        let multilingual = models.iter().flatten().any(|model| model.multilingual);
        let reranker = match query.mode != Mode::Keyword && self.models.is_cached(&ModelName::reranker(multilingual)) {
            true => self.optional(self.models.reranker(context, multilingual), "collections are merged by keywords")?,
            false => None,
        };
        let pooled = pooled_weights(query.text, lists.iter().flatten());
        let relevance = |passage: &Passage| match &reranker {
            Some(reranker) => context.check().and_then(|()| reranker.score(query.text, &with_heading(passage))),
            None => {
                let own = counts(passage);
                Ok(pooled.iter().filter(|(term, _)| own.get(*term) > 0).map(|(_, weight)| weight).sum::<f32>())
            }
        };
        // Each list keeps its own order, so only the first of each has to be weighed.
        let weigh = |list: &VecDeque<Passage>| list.front().map(relevance).transpose();
        let mut firsts = lists.iter().map(weigh).collect::<Result<Vec<Option<f32>>>>()?;
        let mut merged = Vec::<Passage>::new();
        while merged.len() < query.limit {
            let waiting = firsts.iter().enumerate().rev().filter_map(|(at, first)| Some((at, (*first)?)));
            let Some((at, _)) = waiting.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let score = 1.0 / (merged.len() + 1) as f32;
            merged.extend(lists[at].pop_front().filter(|it| is_new(it, &merged)).map(|it| Passage { score, ..it }));
            firsts[at] = weigh(&lists[at])?;
        }
        Ok(merged)
    }

    /// [`Self::answer`], of each collection if the context has several. Where more than one clearly answers, all are quoted.
    pub fn answer_across(&self, context: &Context, question: &Question) -> Result<Evidence> {
        if context.collections.is_empty() {
            return self.answer(context, question);
        }
        let mut all = context.in_each(|own| {
            let mut evidence = self.answer(own, question)?;
            name_collection(own, &mut evidence.passages);
            name_collection(own, &mut evidence.listed);
            Ok(evidence)
        })?;
        let standing = |it: &Evidence| (it.grade, !it.passages.is_empty());
        all.sort_by(|a, b| standing(b).cmp(&standing(a)).then(b.strength.total_cmp(&a.strength)));
        let mut all = all.into_iter();
        let first = all.next().unwrap_or_default();
        Ok(all.fold(first, joined))
    }
}

fn joined(mut best: Evidence, other: Evidence) -> Evidence {
    let says_more = other.quotes.iter().all(|quote| best.quotes.iter().all(|own| own.text != quote.text));
    if other.grade == Grade::Clear && says_more && best.quotes.len() + other.quotes.len() <= USUAL_RESULTS {
        for mut quote in other.quotes {
            let at = best.quotes.len();
            best.passages.insert(at, other.passages[std::mem::replace(&mut quote.passage, at)].clone());
            best.quotes.push(quote);
        }
        best.caveats.extend(other.caveats.into_iter().filter(|it| !best.caveats.contains(it)).collect::<Vec<_>>());
        // The two may disagree, and then neither's words alone are the answer.
        best.span = best.span.filter(|span| other.span.as_ref() == Some(span));
        best.draft.clone_from(&best.quotes);
    }
    for passage in other.passages {
        best.passages.extend(Some(passage).filter(|it| is_new(it, &best.passages)));
    }
    best.passages.truncate(USUAL_RESULTS);
    for (passage, at) in other.listed.into_iter().zip((1..).step_by(2)) {
        if is_new(&passage, &best.listed) {
            best.listed.insert(best.listed.len().min(at), passage);
        }
    }
    best.listed.truncate(Evidence::MOST_LISTED);
    best
}

fn name_collection(context: &Context, passages: &mut [Passage]) {
    passages.iter_mut().for_each(|passage| passage.location.collection = Some(context.collection.clone()));
}

/// One file may be in several collections.
fn is_new(passage: &Passage, among: &[Passage]) -> bool {
    among.iter().all(|other| (&other.document, &other.text) != (&passage.document, &passage.text))
}

fn with_heading(passage: &Passage) -> String {
    format!("{}\n{}", passage.heading.as_deref().unwrap_or_default(), passage.text)
}

fn counts(passage: &Passage) -> Counts {
    Counts::of(&terms::of(&with_heading(passage)))
}

/// Each term of the query, with its rarity among all that was found.
fn pooled_weights<'a>(query: &str, found: impl Iterator<Item = &'a Passage>) -> Vec<(u32, f32)> {
    let found: Vec<_> = found.map(counts).collect();
    let mut seen = HashSet::new();
    let wanted = terms::of(query).into_iter().map(|term| terms::id(&term)).filter(|id| seen.insert(*id));
    wanted.map(|id| (id, terms::rarity(found.iter().filter(|it| it.get(id) > 0).count(), found.len()))).collect()
}
