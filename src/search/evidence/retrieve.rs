//! Searches once, and takes from the collection all that reading will need.

use std::sync::Arc;

use super::{Caveat, Evidence};
use crate::context::Context;
use crate::document::Passage;
use crate::error::Result;
use crate::model::Embedder;
use crate::search::definition::Definition;
use crate::search::keywords::Keywords;
use crate::search::rank::{self, Ranked};
use crate::search::window::Window;
use crate::search::words;
use crate::search::{Mode, Query, Searcher};
use crate::store::documents::DocumentRow;
use crate::text::language::is_beyond_english;
use crate::text::terms::Counts;

const READ: usize = 8;
/// Read besides, however far down they were found: passages that define the term asked about, and
/// other versions of the best ones.
const EXTRA: usize = 3;
const PASTED_WORDS: usize = 7;
const PASTED_SHARE: f32 = 0.85;

pub struct Retrieved {
    pub keywords: Keywords,
    /// Present when the question asks what a term means.
    pub definition: Option<Definition>,
    /// Best first.
    pub hits: Vec<Hit>,
    /// As a plain search would list them.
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
    /// As models read it.
    pub text: String,
    pub terms: Counts,
    pub document_terms: Counts,
    pub similarity: Option<f32>,
}

impl Retrieved {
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
            let Some(found) = self.find(context, view, &query)? else { return Ok(None) };
            let definition = Definition::asked_by(&found.keywords.text);
            let mut kept = rank::distinct(&found.ranked, &found.keywords, READ);
            for (place, ranked) in found.ranked.iter().enumerate() {
                let is_new = kept.len() < READ + EXTRA && kept.iter().all(|held| held.row.hash != ranked.row.hash);
                let defines = |it: &Definition| ranked.chunk(view).map(|chunk| it.is_in(&chunk.text));
                if is_new && (place < READ || definition.as_ref().map_or(Ok(false), defines)?) {
                    kept.push(ranked);
                }
            }
            let hit = |ranked: &Ranked| {
                let (passage, document) = (ranked.passage(view)?, view.document(ranked.row.document_key)?);
                let (mut window, text) = (Window::around(view, ranked)?, ranked.chunk(view)?.embedded());
                for link in passage.links.iter().filter(|_| words::link().is_match(&found.keywords.text)) {
                    window.units.iter_mut().for_each(|unit| unit.spell_out(link));
                }
                let (terms, similarity) = (ranked.row.terms.clone(), ranked.similarity);
                let document_terms = view.document_terms(document.key)?;
                Ok(Hit { passage, document, window, text, terms, document_terms, similarity })
            };
            let listed = rank::distinct(&found.ranked, &found.keywords, Evidence::MOST_LISTED);
            let mut caveats = Vec::new();
            // An English model is left out for such a question by design, and nothing is missing.
            let is_unread = is_beyond_english(text) && view.build().model.as_ref().is_some_and(|it| !it.multilingual);
            caveats.extend((found.embedder.is_none() && !is_unread).then_some(Caveat::KeywordsOnly));
            caveats.extend(found.newest.iter().map(|it| Caveat::Newest { document: (&it.document).into() }));
            Ok(Some(Retrieved {
                hits: kept.into_iter().map(hit).collect::<Result<_>>()?,
                listed: listed.into_iter().map(|ranked| ranked.passage(view)).collect::<Result<_>>()?,
                keywords: found.keywords,
                embedder: found.embedder,
                files_are_here: !view.build().is_copy,
                definition,
                caveats,
            }))
        })?;
        Ok(retrieved.flatten())
    }
}
