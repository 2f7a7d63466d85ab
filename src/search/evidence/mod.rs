//! Decides whether what a search found answers the question, and which words do.

mod caveat;
mod choice;
mod judge;
mod quoting;
mod shortlist;
mod strength;
mod stretch;
mod units;
mod versions;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::caveat::Caveat;
use self::judge::Judge;
use self::shortlist::Judged;
use self::stretch::Stretch;
use super::definition::Definition;
use super::rank::Ranked;
use super::{Findings, Searcher};
use crate::collection::View;
use crate::context::Context;
use crate::document::Passage;
use crate::error::Result;
use crate::language::is_beyond_english;
use crate::model::Reranker;
use crate::store::documents::DocumentRow;

const PASSAGES: usize = 3;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// The best three; the nearest ones when nothing answers.
    pub passages: Vec<Passage>,
    /// The text that answers. Empty when the evidence is weak.
    pub quotes: Vec<Quote>,
    /// From 0 to 1, compared with `search.refusal_threshold`.
    pub strength: f32,
    pub caveats: Vec<Caveat>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Quote {
    /// An index into the passages.
    pub passage: usize,
    pub text: String,
}

impl Evidence {
    pub fn is_sufficient(&self) -> bool {
        !self.quotes.is_empty()
    }
}

/// The units quoted from one passage.
struct Quoted<'a> {
    ranked: &'a Ranked,
    document: DocumentRow,
    stretch: Stretch,
    units: Vec<usize>,
}

impl<'a> Quoted<'a> {
    fn nothing_from(view: &View, ranked: &'a Ranked) -> Result<Self> {
        let (document, stretch) = (view.document(ranked.row.document_key)?, Stretch::around(view, ranked)?);
        Ok(Self { ranked, document, stretch, units: Vec::new() })
    }

    fn text(&self) -> String {
        quoting::written(&self.stretch, &self.units)
    }
}

impl Searcher {
    pub(super) fn judge(&self, context: &Context, view: &View, findings: &Findings) -> Result<Evidence> {
        let question = &findings.keywords.text;
        let has_model = findings.embedder.is_some();
        let mut caveats = Vec::new();
        caveats.extend((!has_model && !is_beyond_english(question)).then_some(Caveat::KeywordsOnly));
        caveats.extend(findings.newest.iter().map(|it| Caveat::Newest { document: (&it.document).into() }));
        if findings.newest.as_ref().is_some_and(|newest| newest.is_general) {
            return assemble(view, overview(view, &findings.ranked)?, &[], 1.0, caveats);
        }
        let judge = Judge {
            context,
            keywords: &findings.keywords,
            definition: Definition::asked_by(question),
            embedder: findings.embedder.as_deref(),
            reranker: self.reranker(context, findings)?,
            threads: self.models.threads(),
        };
        let judged = shortlist::rerank(view, &judge, &findings.ranked)?;
        let (mut quoted, strength) = choice::quote(view, &judge, &judged)?;
        if f64::from(strength) < self.settings.search.refusal_threshold {
            quoted.clear();
        }
        if findings.newest.is_none() {
            caveats.extend(set_beside_rival(view, &mut quoted, findings)?);
        }
        assemble(view, quoted, &judged, strength, caveats)
    }

    /// The one that reads what the collection's model reads. The English one may stand in for the other.
    fn reranker(&self, context: &Context, findings: &Findings) -> Result<Option<Arc<Reranker>>> {
        let Some(embedder) = findings.embedder.as_ref().filter(|_| !findings.ranked.is_empty()) else {
            return Ok(None);
        };
        let load = |multilingual, consequence| self.optional(self.models.reranker(context, multilingual), consequence);
        if embedder.is_multilingual()
            && let Some(reranker) = load(true, "only English is reranked")?
        {
            return Ok(Some(reranker));
        }
        if is_beyond_english(&findings.keywords.text) { Ok(None) } else { load(false, "answers are not reranked") }
    }
}

/// What the first sections of a document open with.
fn overview<'a>(view: &View, ranked: &'a [Ranked]) -> Result<Vec<Quoted<'a>>> {
    let mut in_order: Vec<_> = ranked.iter().collect();
    in_order.sort_by_key(|ranked| ranked.row.ordinal);
    // Under the title there is only who came and when.
    let skipped = usize::from(in_order.len() > PASSAGES);
    let opening = |ranked| {
        let source = Quoted::nothing_from(view, ranked)?;
        let units = source.stretch.own_units().take(2).collect();
        Ok(Quoted { units, ..source })
    };
    in_order.into_iter().skip(skipped).take(PASSAGES).map(opening).collect()
}

/// Where another version disagrees with the best quote, leaves just those two, the newer first.
fn set_beside_rival<'a>(view: &View, quoted: &mut Vec<Quoted<'a>>, findings: &'a Findings) -> Result<Option<Caveat>> {
    let rival = quoted.first().map(|best| versions::rival(view, best, &findings.ranked)).transpose()?;
    let Some(rival) = rival.flatten() else { return Ok(None) };
    quoted.truncate(1);
    quoted.push(rival);
    let order = versions::age_order(&quoted[0].document, &quoted[1].document);
    if order.is_lt() {
        quoted.reverse();
    }
    let is_named = |version: &Quoted| versions::is_named(&version.document, &findings.keywords.text);
    if quoted.iter().filter(|version| is_named(version)).count() == 1 {
        quoted.retain(is_named);
        return Ok(None);
    }
    let (newer, older) = ((&quoted[0].document).into(), (&quoted[1].document).into());
    Ok(Some(Caveat::Versions { newer, older, is_ordered: order.is_ne() }))
}

/// Puts the quoted passages first, and fills up with the best of the others.
fn assemble(
    view: &View,
    quoted: Vec<Quoted>,
    judged: &[Judged],
    strength: f32,
    caveats: Vec<Caveat>,
) -> Result<Evidence> {
    let mut evidence = Evidence { strength, caveats, ..Evidence::default() };
    for source in quoted.iter().filter(|source| !source.units.is_empty()) {
        let mut passage = source.ranked.passage(view)?;
        source.stretch.widen(&mut passage, &source.units);
        evidence.quotes.push(Quote { passage: evidence.passages.len(), text: source.text() });
        evidence.passages.push(passage);
        let caveat = Caveat::of_file(&source.document, !view.build().is_copy)
            .filter(|caveat| !evidence.caveats.contains(caveat));
        evidence.caveats.extend(caveat);
    }
    let others = judged.iter().filter(|it| quoted.iter().all(|source| source.ranked.row.key != it.ranked.row.key));
    for other in others.take(PASSAGES.saturating_sub(evidence.passages.len())) {
        evidence.passages.push(other.ranked.passage(view)?);
    }
    Ok(evidence)
}
