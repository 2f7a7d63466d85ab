//! Searches once, and takes from the collection all that reading will need.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Caveat, Evidence, links};
use crate::context::Context;
use crate::document::Passage;
use crate::error::Result;
use crate::model::Embedder;
use crate::search::cells::{Lookup, Match};
use crate::search::definition::Definition;
use crate::search::keywords::Keywords;
use crate::search::rank::{self, Ranked};
use crate::search::subject::{Part, Subject};
use crate::search::window::Window;
use crate::search::words;
use crate::search::{Mode, Query, Searcher, focus};
use crate::store::documents::DocumentRow;
use crate::text::language::is_beyond_english;
use crate::text::terms::Counts;

const READ: usize = 8;
/// Read besides, however far down they were found: passages that define the term asked about, and
/// other versions of the best ones.
const EXTRA: usize = 3;
/// From so many of the best passages, a second step is tried.
const FOLLOWED: usize = 3;
const PASTED_WORDS: usize = 7;
const PASTED_SHARE: f32 = 0.85;

pub struct Retrieved {
    pub keywords: Keywords,
    /// Present when the question asks what a term means.
    pub definition: Option<Definition>,
    /// Best first.
    pub hits: Vec<Hit>,
    pub subject: Subject,
    pub lookup: Lookup,
    /// The passages of the lookup's cells.
    tables: Vec<Hit>,
    /// Pairs of hits, of which the second is about a thing that the first only names, or the other way round.
    pub links: Vec<[usize; 2]>,
    /// The passages in the order in which a plain search would list them.
    pub listed: Vec<Passage>,
    /// The model that compared meanings, if one did.
    pub embedder: Option<Arc<Embedder>>,
    pub files_are_here: bool,
    pub caveats: Vec<Caveat>,
}

pub struct Hit {
    pub passage: Passage,
    pub document: DocumentRow,
    pub window: Window,
    /// The passage as the models read it.
    pub text: String,
    pub terms: Counts,
    pub document_terms: Arc<Counts>,
    /// Its place among its document's passages.
    pub ordinal: u32,
    pub similarity: Option<f32>,
}

impl Hit {
    pub fn covers(&self, part: &Part) -> bool {
        part.is_covered_by(&self.document, &self.terms, &self.text)
    }
}

impl Retrieved {
    pub fn hit_with(&self, cell: &Match) -> Option<&Hit> {
        self.tables.iter().find(|hit| (hit.document.key, hit.ordinal) == (cell.document_key, cell.cell.ordinal))
    }

    /// Whether the lookup has had the figures of this unit to choose from.
    pub fn is_dated_row(&self, hit: &Hit, unit: usize) -> bool {
        self.lookup.dated_rows.contains(&(hit.document.key, hit.window.units[unit].range.start))
    }

    /// The second step from a hit, or else the hit from which it is the second.
    pub fn linked(&self, hit: &Hit) -> Option<&Hit> {
        let from = |end: usize| {
            self.links.iter().find(|link| self.hits[link[end]] == *hit).map(|link| &self.hits[link[1 - end]])
        };
        // Any passage leads to a document that the question names, and that is no reason to quote it.
        from(0).or_else(|| from(1).filter(|first| links::mentions(first, hit) || links::mentions(hit, first)))
    }

    /// Whether it is one of two steps, or the best for one of several parts.
    pub fn needs(&self, hit: &Hit) -> bool {
        let parts = self.subject.parts();
        let is_best = |part: &Part| self.hits.iter().find(|it| it.covers(part)) == Some(hit);
        self.linked(hit).is_some() || (parts.len() > 1 && parts.iter().any(is_best))
    }

    /// Whether the question repeats so much of this passage, and of no other as much, that it was copied from the
    /// same source, as an error message is. The paths and ids in it are in no document, and do not count.
    pub fn is_pasted_from(&self, hit: &Hit) -> bool {
        let (keywords, own) = (&self.keywords, self.keywords.coverage(&hit.terms));
        keywords.all.iter().filter(|it| it.share >= 1.0 && hit.terms.get(it.id) > 0).count() >= PASTED_WORDS
            && own >= PASTED_SHARE * keywords.known_share()
            && self.hits.iter().all(|other| keywords.coverage(&other.terms) <= own)
    }
}

impl PartialEq for Hit {
    fn eq(&self, other: &Self) -> bool {
        self.passage.id == other.passage.id
    }
}

impl Searcher {
    /// Gives nothing for an empty collection.
    pub(super) fn retrieve(&self, context: &Context, text: &str) -> Result<Option<Retrieved>> {
        let query = Query { text, limit: 1, mode: Mode::Hybrid };
        crate::search::check(&query)?;
        let retrieved = self.collections.view(context, |view| {
            let Some(mut found) = self.find(context, view, &query)? else { return Ok(None) };
            let definition = Definition::asked_by(&found.keywords.text);
            let mut kept = rank::distinct(&found.ranked, &found.keywords, READ);
            for (place, ranked) in found.ranked.iter().enumerate() {
                let is_new = kept.len() < READ + EXTRA && kept.iter().all(|held| held.row.hash != ranked.row.hash);
                let defines = |it: &Definition| ranked.chunk(view).map(|chunk| it.is_in(&chunk.text));
                if is_new && (place < READ || definition.as_ref().map_or(Ok(false), defines)?) {
                    kept.push(ranked);
                }
            }
            let mut kept: Vec<_> = kept.into_iter().cloned().collect();
            let keep = |ranked: Ranked, kept: &mut Vec<Ranked>| {
                let at = kept.iter().position(|held| held.row.key == ranked.row.key).unwrap_or(kept.len());
                kept.extend((at == kept.len()).then_some(ranked));
                at
            };
            for name in found.subject.names.iter().filter(|_| found.subject.names.len() > 1) {
                let own =
                    found.ranked.iter().filter(|it| name.documents.iter().any(|own| own.key == it.row.document_key));
                own.take(EXTRA - 1).for_each(|it| _ = keep(it.clone(), &mut kept));
            }
            let mut steps = Vec::new();
            for first in (0..kept.len().min(FOLLOWED)).filter(|_| found.newest.is_none()) {
                let second = links::second(view, &found, &kept[first], view.document_filter()?)?;
                steps.extend(second.map(|second| [first, keep(Ranked { score: 0.0, ..second }, &mut kept)]));
            }
            let mut of_documents = HashMap::<i64, Arc<Counts>>::new();
            let mut hit = |ranked: &Ranked| {
                let (passage, document) = (ranked.passage(view)?, view.document(ranked.row.document_key)?);
                let (mut window, text) = (Window::around(view, ranked)?, ranked.chunk(view)?.embedded());
                for link in passage.links.iter().filter(|_| words::link().is_match(&found.keywords.text)) {
                    window.units.iter_mut().for_each(|unit| unit.spell_out(link));
                }
                let (terms, similarity, ordinal) = (ranked.row.terms.clone(), ranked.similarity, ranked.row.ordinal);
                let known = of_documents.get(&document.key).cloned();
                let document_terms = known.map_or_else(|| view.document_terms(document.key).map(Arc::new), Ok)?;
                of_documents.insert(document.key, document_terms.clone());
                Ok(Hit { passage, document, window, text, terms, document_terms, ordinal, similarity })
            };
            let hits = kept.iter().map(&mut hit).collect::<Result<_>>()?;
            let mut tables = Vec::new();
            for it in found.lookup.parts.iter().flatten() {
                let row = view.passage_row(it.document_key, it.cell.ordinal)?;
                row.into_iter().for_each(|row| _ = keep(Ranked { row, similarity: None, score: 1.0 }, &mut tables));
            }
            let tables = tables.iter().map(hit).collect::<Result<_>>()?;
            focus::put_cells_first(view, &found.lookup, &mut found.ranked)?;
            let listed = rank::distinct(&found.ranked, &found.keywords, Evidence::MOST_LISTED);
            let mut caveats = Vec::new();
            // An English model is left out for such a question by design, and nothing is missing.
            let is_unread = is_beyond_english(text) && view.build().model.as_ref().is_some_and(|it| !it.multilingual);
            caveats.extend((found.embedder.is_none() && !is_unread).then_some(Caveat::KeywordsOnly));
            caveats.extend(found.newest.iter().map(|it| Caveat::Newest { document: (&it.document).into() }));
            Ok(Some(Retrieved {
                hits,
                tables,
                links: steps,
                listed: listed.into_iter().map(|ranked| ranked.passage(view)).collect::<Result<_>>()?,
                keywords: found.keywords,
                subject: found.subject,
                lookup: found.lookup,
                embedder: found.embedder,
                files_are_here: !view.build().is_copy,
                definition,
                caveats,
            }))
        })?;
        Ok(retrieved.flatten())
    }
}
