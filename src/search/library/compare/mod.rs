//! The headings, sentences, items and rows in which two documents differ.

mod align;
mod pairing;
mod version;

use serde::Serialize;

pub use self::pairing::has_same_shape;
use self::pairing::{Change, Pairing};
use self::version::Version;
use super::meanings::Meanings;
use super::{Library, cite, document, passage_of, sections};
use crate::collection::View;
use crate::context::Context;
use crate::document::{Locator, Passage};
use crate::error::Result;
use crate::search::Searcher;
use crate::system::digest;

const PAGE: usize = 30;

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub first: String,
    pub second: String,
    /// How many differences there are.
    pub total: usize,
    /// How many clauses both have.
    pub unchanged: usize,
    pub differences: Vec<Difference>,
    pub next_offset: Option<usize>,
    #[serde(skip)]
    pub passages: Vec<Passage>,
}

/// A side is missing where only the other document has the clause.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub heading: Option<String>,
    pub first: Option<String>,
    pub second: Option<String>,
    /// Present if the clause has only moved. It is the heading that it stood under, and empty if there was none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_from: Option<String>,
    /// For each side, an index into the passages.
    #[serde(skip)]
    pub cited: [Option<usize>; 2],
}

impl Library {
    pub fn compare(
        &self,
        context: &Context,
        searcher: &Searcher,
        names: [&str; 2],
        offset: usize,
    ) -> Result<Comparison> {
        let read = |view: &View, name| {
            let row = document(view, name)?;
            Ok((sections::with_headings(view.content(row.key)?), view.chunks(row.key)?, row))
        };
        let documents = self.view(context, |view| {
            let both: [Result<_>; 2] = names.map(|name| read(view, name));
            let [first, second] = both;
            Ok([first?, second?])
        })?;
        let versions = documents.each_ref().map(|(content, ..)| Version::of(content));
        let meanings = Meanings::new(context, Some(searcher));
        let pairing = Pairing::of(context, &versions, &|a, b| meanings.similarity(a, b))?;
        let (changes, mut passages) = (pairing.changes(), Vec::new());
        let passage = |side: usize, clause: usize| {
            let ((content, chunks, row), range) = (&documents[side], &versions[side].clauses[clause].range);
            let chunk = chunks.get(chunks.partition_point(|it| it.range().end <= range.start));
            chunk.filter(|it| it.start < range.end).map(|chunk| passage_of(row, chunk)).unwrap_or_else(|| {
                let (locator, text) = (Locator::new(content), content.text[range.clone()].trim_end().to_owned());
                Passage::at(
                    &digest::show(row.id),
                    &row.file.path,
                    text,
                    locator.locate(range),
                    locator.text_lines(range),
                )
            })
        };
        let difference = |&Change { clauses, is_move }: &Change| {
            let cited = [0, 1].map(|side| clauses[side].map(|it| cite(&mut passages, passage(side, it))));
            let [first, second] = [0, 1].map(|side| clauses[side].map(|it| versions[side].clauses[it].text.clone()));
            let [earlier, later] = [0, 1].map(|side| clauses[side].map(|it| versions[side].heading_of(it)));
            let moved_from = earlier.clone().filter(|_| is_move).map(Option::unwrap_or_default);
            Difference { heading: later.or(earlier).flatten(), first, second, moved_from, cited }
        };
        let differences = changes.iter().skip(offset).take(PAGE).map(difference).collect();
        let (total, unchanged) = (changes.len(), pairing.unchanged());
        let next_offset = Some(offset.saturating_add(PAGE)).filter(|next| *next < total);
        let [first, second] = documents.each_ref().map(|(.., row)| row.file.path.clone());
        Ok(Comparison { first, second, total, unchanged, differences, next_offset, passages })
    }
}
