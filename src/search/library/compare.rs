//! The sentences, items and rows in which two documents differ.

use std::collections::HashMap;

use serde::Serialize;

use super::sections::{self, Sections};
use super::{Library, document};
use crate::collection::View;
use crate::context::Context;
use crate::document::{Passage, TRAIL_SEPARATOR};
use crate::error::Result;
use crate::search::rank::overlap;
use crate::search::units::Kind;
use crate::text::terms::{self, Counts};

const PAGE: usize = 30;
/// With this share of their words in common, two clauses are one that was changed.
const ALIKE: f32 = 0.3;
const SAME_HEADING: f32 = 0.15;
/// A changed clause is looked for among so many of the other document's on each side of its place.
const NEIGHBOURS: usize = 200;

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
    /// For each side, an index into the passages.
    #[serde(skip)]
    pub cited: [Option<usize>; 2],
}

struct Clause {
    section: usize,
    unit: usize,
    text: String,
    /// The innermost.
    heading: Option<String>,
}

impl Library {
    pub fn compare(&self, context: &Context, names: [&str; 2], offset: usize) -> Result<Comparison> {
        let read = |view: &View, name| Sections::of(view, document(view, name)?, |passages| passages);
        let documents = self.view(context, |view| Ok([read(view, names[0])?, read(view, names[1])?]))?;
        let [first, second] = documents.each_ref().map(clauses);
        let (only_first, only_second) = (without(&first, &second), without(&second, &first));
        let pairs = paired(context, &only_first, &only_second)?;
        let mut passages = Vec::new();
        let difference = |pair: &[Option<&Clause>; 2]| {
            let cited = [0, 1].map(|side| {
                pair[side].map(|it| sections::cite(&mut passages, documents[side].passage(it.section, it.unit)))
            });
            let [first, second] = pair.map(|clause| clause.map(|it| it.text.clone()));
            Difference { heading: pair[1].or(pair[0]).and_then(|it| it.heading.clone()), first, second, cited }
        };
        let differences = pairs.iter().skip(offset).take(PAGE).map(difference).collect();
        let next_offset = Some(offset.saturating_add(PAGE)).filter(|next| *next < pairs.len());
        let (total, unchanged) = (pairs.len(), first.len() - only_first.len());
        let [first, second] = documents.each_ref().map(|it| it.document.file.path.clone());
        Ok(Comparison { first, second, total, unchanged, differences, next_offset, passages })
    }
}

fn clauses(document: &Sections) -> Vec<Clause> {
    let mut clauses = Vec::new();
    for (section, window) in document.all.iter().enumerate() {
        for (unit, own) in window.units.iter().enumerate() {
            let text = match own.kind {
                Kind::Row(_) => own.reading(),
                // A step that was added changes the numbers of all that follow.
                Kind::Item { is_done: None, .. } => own.contents[0].clone(),
                _ => own.text.clone(),
            };
            let heading = sections::chunk_of(window, unit)
                .heading
                .as_ref()
                .and_then(|it| it.rsplit(TRAIL_SEPARATOR).next())
                .map(str::to_owned);
            clauses.push(Clause {
                section,
                unit,
                text: text.replace("**", "").split_whitespace().collect::<Vec<_>>().join(" "),
                heading,
            });
        }
    }
    clauses
}

/// Those of `own` that `other` lacks. One under the same heading is its match before one that has moved.
fn without<'a>(own: &'a [Clause], other: &[Clause]) -> Vec<&'a Clause> {
    let mut unmatched = HashMap::<&str, Vec<&Option<String>>>::new();
    other.iter().for_each(|clause| unmatched.entry(&clause.text).or_default().push(&clause.heading));
    let mut left: Vec<_> = own.iter().collect();
    for needs_heading in [true, false] {
        left.retain(|clause| {
            let Some(headings) = unmatched.get_mut(clause.text.as_str()) else { return true };
            let found = headings.iter().position(|heading| !needs_heading || **heading == clause.heading);
            found.map(|at| headings.swap_remove(at)).is_none()
        });
    }
    left
}

/// In the second document's order, with what it dropped where that stood.
fn paired<'a>(context: &Context, first: &[&'a Clause], second: &[&'a Clause]) -> Result<Vec<[Option<&'a Clause>; 2]>> {
    let words = |clauses: &[&Clause]| clauses.iter().map(|it| Counts::of(&terms::of(&it.text))).collect::<Vec<_>>();
    let (old_words, new_words, mut candidates) = (words(first), words(second), Vec::new());
    for (old, words) in old_words.iter().enumerate() {
        context.check()?;
        let place = old * second.len() / first.len();
        for new in place.saturating_sub(NEIGHBOURS)..(place + NEIGHBOURS).min(second.len()) {
            let likeness =
                overlap(words, &new_words[new]) + SAME_HEADING * f32::from(first[old].heading == second[new].heading);
            candidates.extend((likeness >= ALIKE).then_some((likeness, old, new)));
        }
    }
    candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut partner_of_old, mut partner_of_new) = (vec![None; first.len()], vec![None; second.len()]);
    for (_, old, new) in candidates {
        if partner_of_old[old].is_none() && partner_of_new[new].is_none() {
            (partner_of_old[old], partner_of_new[new]) = (Some(new), Some(old));
        }
    }
    let mut pairs: Vec<_> = (0..second.len())
        .map(|new| (2 * new + 1, [partner_of_new[new].map(|old| first[old]), Some(second[new])]))
        .collect();
    let mut place = 0;
    for (old, partner) in partner_of_old.into_iter().enumerate() {
        match partner {
            Some(new) => place = 2 * new + 2,
            None => pairs.push((place, [Some(first[old]), None])),
        }
    }
    pairs.sort_by_key(|(place, _)| *place);
    Ok(pairs.into_iter().map(|(_, pair)| pair).collect())
}
