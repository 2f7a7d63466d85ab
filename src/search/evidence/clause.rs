//! A clause that is asked for by its number. The number finds it, so no model has to judge it.

use std::collections::BTreeSet;

use super::{Caveat, Evidence, Grade, PASSAGES, Quote};
use crate::collection::View;
use crate::error::Result;
use crate::search::clause::ClauseQuery;
use crate::search::rank;
use crate::search::window::Window;
use crate::search::words;
use crate::text::terms;

/// The most passages with one clause number that are checked against the document that a question names.
const MOST_PLACES: usize = 200;
/// The most characters that are quoted. A longer clause is quoted in part.
const ROOM: usize = 2000;

/// Returns `None` unless the question asks only for the text of a clause that the documents have.
pub fn quoted(view: &View, question: &str) -> Result<Option<Evidence>> {
    let Some(asked) = ClauseQuery::by(question) else { return Ok(None) };
    let mut found = Vec::new();
    for ranked in rank::holding(view, asked.terms(), None, view.document_filter()?, MOST_PLACES)? {
        let document = view.document(ranked.row.document_key)?;
        let chunk = ranked.chunk(view)?;
        let names = [Some(&document.file.path), document.title.as_ref(), chunk.heading.as_ref()];
        let names =
            terms::of(&names.into_iter().flatten().map(|name| name.replace(['_', '-'], " ") + " ").collect::<String>());
        let kinds = terms::of(&words::document_noun().replace_all(&asked.rest, " "));
        // Pairs of Chinese characters may straddle words.
        if kinds.iter().all(|term| names.contains(term) || !term.is_ascii() && term.chars().count() == 2) {
            let own = chunk.clauses.into_iter().filter(|clause| asked.is(clause));
            found.extend(own.map(|clause| (clause, document.clone(), ranked.clone())));
        }
    }
    let has_named = found.iter().any(|(clause, ..)| !clause.is_item);
    found.retain(|(clause, ..)| clause.is_item != has_named);
    found.sort_by(|a, b| (&a.1.file.path, a.0.range.start).cmp(&(&b.1.file.path, b.0.range.start)));
    let (mut evidence, mut quotes) = (Evidence::default(), Vec::new());
    for (clause, document, ranked) in found.iter().take(PASSAGES) {
        let window = Window::around(view, ranked)?;
        let inside = (0..window.units.len()).filter(|&unit| clause.range.contains(&(window.units[unit].range.end - 1)));
        let (inside, mut length) = (inside.collect::<Vec<_>>(), 0);
        let fits = |&unit: &usize| {
            let before = length;
            length += window.units[unit].text.chars().count();
            before < ROOM / found.len().min(PASSAGES).pow(2)
        };
        let units: BTreeSet<_> = inside.iter().copied().take_while(fits).collect();
        if units.is_empty() {
            continue;
        }
        let goes_on = window.chunks.last().is_some_and(|last| last.range().end + "\n\n".len() < clause.range.end);
        let (text, parts) = window.excerpt(&units);
        quotes.push(Quote::new(quotes.len(), text, parts, goes_on || units.len() < inside.len()));
        evidence.passages.push(window.widened(&ranked.passage(view)?, &units));
        evidence.caveats.extend(Caveat::of_file(document, !view.build().is_copy));
    }
    evidence.caveats.extend(quotes.iter().any(|quote| quote.is_partial).then_some(Caveat::Shortened));
    (evidence.listed, evidence.draft, evidence.strength) =
        (evidence.passages.clone(), quotes.clone(), 1.0 / found.len() as f32);
    Ok(match found.len() {
        _ if quotes.is_empty() => None,
        1 => Some(Evidence { grade: Grade::Clear, quotes, ..evidence }),
        _ => Some(Evidence { grade: Grade::Weak, closest: quotes, ..evidence }),
    })
}
