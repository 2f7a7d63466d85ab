//! Scores the units of the best passages, and chooses those to quote.

use std::collections::BTreeSet;

use super::judge::{Fit, Judge, Sample};
use super::shortlist::{self, DEFINITION_WEIGHT, Judged};
use super::stretch::Stretch;
use super::units::Kind;
use super::{Quoted, quoting, strength};
use crate::collection::View;
use crate::error::Result;
use crate::language::Language;
use crate::terms::{self, Counts};

/// A unit this far behind the best is not quoted. One from another paragraph, list or table has to be closer.
const UNIT_MARGIN: f32 = 2.5;
const OTHER_BLOCK_MARGIN: f32 = 1.0;
/// In log-odds, for a unit that has all its keywords from its heading.
const BORROWED_WEIGHT: f32 = 1.5;
/// Of a passage with more units, such as a table, only those with the most keywords are scored.
const SCORED_UNITS: usize = 10;

struct Scored {
    /// An index into the contending passages.
    source: usize,
    unit: usize,
    fit: Fit,
    merit: f32,
}

/// The best units of the best passages, and how likely they are to answer.
pub(super) fn quote<'a>(view: &View, judge: &Judge, judged: &[Judged<'a>]) -> Result<(Vec<Quoted<'a>>, f32)> {
    let passages = shortlist::contenders(judged);
    let mut sources = passages.iter().map(|it| Quoted::nothing_from(view, it.ranked)).collect::<Result<Vec<_>>>()?;
    let scored = score(judge, &passages, &sources)?;
    let Some((best, others)) = scored.split_first() else { return Ok((Vec::new(), 0.0)) };
    let (passage, question) = (passages[best.source], &judge.keywords.text);
    tracing::debug!(passage = ?passage.fit, unit = ?best.fit, question, "evidence");

    // A close second in the other language is most often a translation of the first.
    let others = others.iter().filter(|other| passages[other.source].is_foreign == passage.is_foreign);
    let chosen = choose(&sources, best, others, question);
    for (index, (source, mut units)) in sources.iter_mut().zip(chosen).enumerate() {
        // A bare term stands in the heading of many a list that does not explain it.
        if index == best.source || judge.definition.is_none() {
            quoting::add_named_lists(&source.stretch, &mut units, judge.keywords);
        }
        source.units = units.into_iter().collect();
    }
    sources[..=best.source].rotate_right(1);
    sources.retain(|source| !source.units.is_empty());
    let said: String = sources.iter().map(Quoted::text).collect();
    Ok((sources, strength::of(question, passage.fit, best.fit, &passage.ranked.row.terms, &said)))
}

/// Best first.
fn score(judge: &Judge, passages: &[&Judged], sources: &[Quoted]) -> Result<Vec<Scored>> {
    let (mut places, mut samples) = (Vec::new(), Vec::new());
    for (source, Quoted { stretch, .. }) in sources.iter().enumerate() {
        let sample =
            |unit: usize| Sample::new(format!("{}\n{}", stretch.topic(), stretch.units[unit].reading(&stretch.text)));
        let mut own: Vec<_> = stretch.own_units().map(|unit| (unit, sample(unit))).collect();
        own.sort_by(|a, b| judge.keywords.coverage(&b.1.terms).total_cmp(&judge.keywords.coverage(&a.1.terms)));
        own.sort_by_key(|(unit, _)| !judge.defines(stretch.text_of(*unit)));
        for (unit, sample) in own.into_iter().take(SCORED_UNITS) {
            places.push((source, unit));
            samples.push(sample);
        }
    }
    let with_merit = |((source, unit), fit): ((usize, usize), Fit)| {
        let own = own_merit(judge, &sources[source].stretch, unit, &fit);
        Scored { source, unit, fit, merit: fit.merit() + passages[source].merit() / 2.0 + own }
    };
    let mut scored: Vec<_> = places.into_iter().zip(judge.fits(samples)?).map(with_merit).collect();
    scored.sort_by(|a, b| b.merit.total_cmp(&a.merit));
    Ok(scored)
}

/// What a unit's own words add to its fit, which was scored under its heading. Below "Starting and
/// stopping" every sentence has both keywords, and only the words of its paragraph tell which it is about.
/// An item or a row is written to be read with its heading.
fn own_merit(judge: &Judge, stretch: &Stretch, unit: usize, fit: &Fit) -> f32 {
    let stands_alone = matches!(stretch.units[unit].kind, Kind::Sentence | Kind::Code);
    let borrowed = fit.coverage.filter(|_| stands_alone).map_or(0.0, |with_heading| {
        (with_heading - judge.keywords.coverage(&Counts::of(&terms::of(stretch.block_of(unit))))).max(0.0)
    });
    DEFINITION_WEIGHT * f32::from(judge.defines(stretch.text_of(unit))) - BORROWED_WEIGHT * borrowed
}

/// For each source, its units among the best one, what completes that, and the close seconds that there is room for.
fn choose<'s>(
    sources: &[Quoted],
    best: &Scored,
    others: impl Iterator<Item = &'s Scored>,
    question: &str,
) -> Vec<BTreeSet<usize>> {
    let first = &sources[best.source].stretch;
    let mut chosen = vec![BTreeSet::new(); sources.len()];
    chosen[best.source] = quoting::completed(first, best.unit, question);
    let block = |of: &Scored| (of.source, sources[of.source].stretch.units[of.unit].block);
    let margin = |other: &Scored| if block(other) == block(best) { UNIT_MARGIN } else { OTHER_BLOCK_MARGIN };
    let close = others.filter(|other| best.merit - other.merit < margin(other)).map(|other| (other.source, other.unit));
    let before = quoting::antecedent(first, best.unit).map(|unit| (best.source, unit));
    let room = Language::of(first.text_of(best.unit)).pick(480, 185);
    for (source, unit) in before.into_iter().chain(close) {
        let (stretch, text) = (&sources[source].stretch, sources[source].stretch.text_of(unit));
        let dangles = quoting::introduces(stretch, unit) && !chosen[source].contains(&(unit + 1));
        let said = || sources.iter().zip(&chosen).flat_map(|(it, units)| units.iter().map(|&u| it.stretch.text_of(u)));
        let length: usize = said().chain([text]).map(|text| text.chars().count() + 3).sum();
        if !dangles && length <= room && said().all(|said| said != text) {
            chosen[source].insert(unit);
        }
    }
    chosen
}
