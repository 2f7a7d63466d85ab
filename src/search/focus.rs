//! Puts first what a question names: its documents, its year, and the cells that it may ask for.

use super::Query;
use super::cells::Lookup;
use super::keywords::Keywords;
use super::rank::{self, Ranked};
use super::subject::Subject;
use crate::collection::{DocumentFilter, View};
use crate::document::Chunk;
use crate::error::Result;
use crate::model::Embedder;

/// What is left of the score of a passage from another document than the long ones named, of one that is about
/// another name or year than was asked for, and of a table of contents.
const ELSEWHERE: f32 = 0.8;
const OFF_THE_SUBJECT: f32 = 0.6;
const CONTENTS: f32 = 0.5;
/// The text of so many passages is looked at.
const LOOKED_AT: usize = 24;
const LINES_OF_CONTENTS: usize = 6;
/// A cell whose name means less than this is not put before other passages.
const LEAST_MEANING: f32 = 0.35;

/// Searches the long documents of each name again, for the rest of the question.
pub fn search_within(
    view: &View,
    subject: &Subject,
    rest: &Keywords,
    embedder: Option<&Embedder>,
    query: &Query,
    ranked: &mut Vec<Ranked>,
) -> Result<()> {
    ranked.iter_mut().for_each(|it| it.score *= ELSEWHERE);
    for name in subject.names.iter().filter(|name| name.has_long_document()) {
        let ids: Vec<_> = name.documents.iter().map(|it| it.id).collect();
        ranked.retain(|it| !ids.contains(&it.row.document_id));
        ranked.extend(rank::rank(view, rest, embedder, query, DocumentFilter::Only(ids))?);
    }
    rank::sort(ranked);
    Ok(())
}

pub fn prefer_the_subject(view: &View, subject: &Subject, ranked: &mut [Ranked]) -> Result<()> {
    let parts = subject.parts();
    for it in ranked.iter_mut() {
        let is_named = subject.names.iter().any(|name| name.is_subject_of(it.row.document_key, &it.row.terms));
        it.score *= if is_named || subject.names.is_empty() { 1.0 } else { OFF_THE_SUBJECT };
    }
    rank::sort(ranked);
    for it in ranked.iter_mut().take(LOOKED_AT) {
        let (chunk, document) = (it.chunk(view)?, view.document(it.row.document_key)?);
        let is_then = parts.iter().any(|part| part.is_of_the_year(&document, &chunk.embedded()));
        it.score *= if is_then { 1.0 } else { OFF_THE_SUBJECT } * if is_contents(&chunk) { CONTENTS } else { 1.0 };
    }
    rank::sort(ranked);
    Ok(())
}

/// Most of its lines end in the numbers of pages from its own on, in order.
fn is_contents(chunk: &Chunk) -> bool {
    let Some(own) = chunk.location.page else { return false };
    let lines: Vec<_> = chunk.text.lines().filter(|line| line.contains(char::is_alphabetic)).collect();
    let page = |line: &&str| line.trim_end_matches([' ', '|']).rsplit([' ', '|', '…']).next()?.parse::<u32>().ok();
    let pages: Vec<_> = lines.iter().filter_map(page).collect();
    pages.len() >= LINES_OF_CONTENTS.max(lines.len() / 2) && pages.is_sorted() && pages[0] + 2 >= own
}

/// The passage of each part's likeliest cell comes first, and that of a lone part's second comes third.
pub fn put_cells_first(view: &View, lookup: &Lookup, ranked: &mut Vec<Ranked>) -> Result<()> {
    let first = lookup.parts.iter().flat_map(|matches| matches.first());
    let second = lookup.parts.iter().filter(|_| lookup.parts.len() == 1).flat_map(|matches| {
        matches.iter().find(|it| it.cell.ordinal != matches[0].cell.ordinal && it.cell.value != matches[0].cell.value)
    });
    for (place, it) in first
        .enumerate()
        .chain(second.map(|it| (2, it)))
        .filter(|(_, it)| it.is_verbatim || it.meaning >= LEAST_MEANING)
    {
        let Some(row) = view.passage_row(it.document_key, it.cell.ordinal)? else { continue };
        let at = ranked.iter().position(|other| other.row.key == row.key);
        if at.is_none_or(|at| at > place) {
            let similarity = at.and_then(|at| ranked.remove(at).similarity);
            let place = place.min(ranked.len());
            ranked.insert(place, Ranked { row, similarity, score: ranked.get(place).map_or(0.0, |it| it.score) });
        }
    }
    Ok(())
}
