//! The second hop of a question that needs two passages, one of which names the subject of the other.

use super::retrieve::Hit;
use crate::collection::{DocumentFilter, View};
use crate::error::Result;
use crate::search::rank::{self, Ranked};
use crate::search::{Findings, subject};
use crate::store::documents::DocumentRow;
use crate::text::terms;

/// A passage that has more of the question than this needs no other.
const COVERED: f32 = 0.9;
/// How many of the documents that a passage names are looked at, and how many of the passages that were found.
const NAMED: usize = 40;
const FOUND: usize = 20;
/// Beside the share of the question that only the second passage has: for its meaning, for being named by the first
/// and not only naming it, and for a title that is the first one's with more or fewer words.
const MEANING: f32 = 0.3;
const IS_NAMED: f32 = 0.2;
const SAME_THING: f32 = -0.3;

/// Finds the passage that adds most of the question's words to `first`. Links are followed in both directions: to
/// documents whose title `first` mentions, and to passages found earlier that mention its title. Long documents are
/// about many things, so they are left out.
pub fn second(view: &View, found: &Findings, first: &Ranked, filter: DocumentFilter) -> Result<Option<Ranked>> {
    let (keywords, own) = (&found.keywords, view.document(first.row.document_key)?);
    let has_name = terms::spelt_words(&keywords.text).skip(1).any(|word| is_capitalised(word.as_str()));
    let covered = keywords.coverage(&first.row.terms);
    let Some(own_title) = title(&own).filter(|_| has_name && covered < COVERED) else { return Ok(None) };
    let text = first.chunk(view)?.text;
    let names = terms::spelt_words(&text).map(|word| word.as_str()).filter(|word| is_capitalised(word));
    let names = names.map(|word| terms::name_of(&terms::fold(word)));
    let vector = found.embedder.as_ref().map(|it| it.embed_query(&keywords.text)).transpose()?;
    let named = rank::holding(view, names, vector, filter, NAMED)?;
    let mut best = None::<(f32, Ranked)>;
    for other in named.into_iter().chain(found.ranked.iter().take(FOUND).cloned()) {
        let document = view.document(other.row.document_key)?;
        let Some(title) = title(&document).filter(|it| *it != own_title) else { continue };
        let is_named = stands_in(title, &text) || stands_in(title, &keywords.text);
        if is_named || stands_in(own_title, &other.chunk(view)?.text) {
            let both = terms::Counts::sum([&first.row.terms, &other.row.terms].into_iter());
            let score = keywords.coverage(&both) - covered
                + MEANING * other.similarity.unwrap_or(0.0)
                + IS_NAMED * f32::from(is_named)
                + SAME_THING * f32::from(title.contains(own_title) || own_title.contains(title));
            let adds = is_named || keywords.coverage(&both) > covered;
            best = best.into_iter().chain(adds.then_some((score, other))).max_by(|a, b| a.0.total_cmp(&b.0));
        }
    }
    Ok(best.map(|(_, it)| it))
}

/// Whether a passage has the title of another's document.
pub fn mentions(hit: &Hit, other: &Hit) -> bool {
    title(&other.document).is_some_and(|title| stands_in(title, &hit.passage.text))
}

/// A document's title, if that is a name and not a topic such as "Sick leave". A qualifier, as in "Mercury (planet)",
/// is removed.
fn title(document: &DocumentRow) -> Option<&str> {
    let title = document.title.as_deref().filter(|_| !subject::is_long(document))?.split(['(', ',']).next()?.trim();
    terms::spelt_words(title).any(|word| is_capitalised(word.as_str())).then_some(title)
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && !terms::of(word).is_empty()
}

/// Whether `text` has `title` as whole words in the middle of a sentence, where a capital letter shows a name.
fn stands_in(title: &str, text: &str) -> bool {
    text.match_indices(title).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + title.len()..]);
        let is_inside =
            before.trim_end_matches([' ', '"', '“']).ends_with(|c: char| c.is_alphanumeric() || ",(".contains(c));
        is_inside && !before.ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric)
    })
}
