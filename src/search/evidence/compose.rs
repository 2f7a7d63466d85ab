//! Chooses what to quote: the likeliest units, each with what a reader needs beside it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::PASSAGES;
use super::read::{Candidate, Reading};
use super::retrieve::Retrieved;
use super::stretch::Stretch;
use super::units::{Kind, Unit};
use crate::language::Language;
use crate::terms::{self, Counts};

/// In characters. Steps or code that were asked for are of no use in part, and may take this much.
const PROCEDURE_ROOM: usize = 2000;
/// A rule's deadline and its exceptions follow it in its paragraph, so this many sentences come with the best one.
const FOLLOWING: usize = 2;
/// A unit with this share of the best one's probability comes before those.
const CLOSE_SECOND: f32 = 0.5;
/// In bytes. So short a list is read as one sentence with its lead-in.
const SHORT_LIST: usize = 250;

#[derive(Clone, Copy)]
pub enum Length {
    Answer,
    /// In doubt, more is shown.
    Closest,
}

impl Length {
    /// How many characters may be quoted, and the share of the best unit's probability that another needs.
    fn limits(self, language: Language) -> (usize, f32) {
        match self {
            Self::Answer => (language.pick(590, 245), 0.08),
            Self::Closest => (language.pick(660, 345), 0.01),
        }
    }
}

/// The units that are quoted from one source.
#[derive(Clone)]
pub struct Excerpt {
    pub source: usize,
    pub units: BTreeSet<usize>,
}

impl Excerpt {
    pub fn holds(&self, candidate: &Candidate) -> bool {
        self.source == candidate.source && self.units.contains(&candidate.unit)
    }

    pub fn written(&self, retrieved: &Retrieved) -> String {
        retrieved.sources[self.source].stretch.written(&self.units)
    }

    /// Under its heading, as models read it.
    pub fn as_read(&self, retrieved: &Retrieved) -> String {
        let stretch = &retrieved.sources[self.source].stretch;
        let units: Vec<_> = self.units.iter().map(|&unit| stretch.units[unit].reading(&stretch.text)).collect();
        stretch.under_heading(&units.join(" "))
    }
}

/// What the sources open with.
pub fn overview(retrieved: &Retrieved) -> Vec<Excerpt> {
    let opening =
        |source: usize| Excerpt { source, units: retrieved.sources[source].stretch.own_units().take(2).collect() };
    (0..retrieved.sources.len()).map(opening).filter(|excerpt| !excerpt.units.is_empty()).collect()
}

/// The best unit's excerpt comes first.
pub fn excerpts(reading: &Reading, length: Length) -> Vec<Excerpt> {
    let (Some(best), retrieved) = (reading.candidates.first(), &reading.retrieved) else { return Vec::new() };
    let stretch = &retrieved.sources[best.source].stretch;
    let (room, least) = length.limits(Language::of(stretch.text_of(best.unit)));
    let mut chosen = Chosen { retrieved, excerpts: Vec::new() };
    chosen.add(best.source, [best.unit], usize::MAX);

    let asks_how = asks_how(reading.question());
    let whole = whole_of(retrieved, best, asks_how);
    let is_procedure = asks_how && whole.iter().any(|&unit| stretch.units[unit].is_procedure());
    if !chosen.add(best.source, whole.iter().copied(), if is_procedure { PROCEDURE_ROOM } else { room })
        && stretch.introduces(best.unit)
    {
        whole.into_iter().all(|unit| chosen.add(best.source, [unit], room));
    }
    let mut rest = stretch
        .sentences_beside(best.unit)
        .filter(|&unit| unit > best.unit && !stretch.introduces(unit))
        .take(FOLLOWING)
        .peekable();
    // A close second in the other language is most often a translation of the first.
    let others =
        reading.candidates[1..].iter().filter(|it| it.is_foreign == best.is_foreign && it.share >= least * best.share);
    for other in others.map(Some).chain([None]) {
        if other.is_none_or(|other| other.share < CLOSE_SECOND * best.share) {
            rest.by_ref().all(|unit| chosen.add(best.source, [unit], room));
        }
        let Some(other) = other else { break };
        let beside = &retrieved.sources[other.source].stretch;
        // Another way to do it, beside the one asked for, is as likely to undo it.
        let whole = whole_of(retrieved, other, false);
        let is_rival = is_procedure && whole.iter().any(|&unit| beside.units[unit].is_procedure());
        if !is_rival && !chosen.add(other.source, whole, room) && !beside.introduces(other.unit) {
            chosen.add(other.source, [other.unit], room);
        }
    }
    chosen.add(best.source, stretch.sentences_beside(best.unit).filter(|&unit| unit + 1 == best.unit), room);
    chosen.excerpts
}

struct Chosen<'a> {
    retrieved: &'a Retrieved,
    excerpts: Vec<Excerpt>,
}

impl Chosen<'_> {
    /// Adds the units if they fit, along with any sentences of a paragraph that lie between two quoted ones.
    fn add(&mut self, source: usize, units: impl IntoIterator<Item = usize>, room: usize) -> bool {
        const MARKER: usize = " [1]\n\n".len();
        let (mut with, stretch) = (self.excerpts.clone(), &self.retrieved.sources[source].stretch);
        let at = with.iter().position(|excerpt| excerpt.source == source).unwrap_or(with.len());
        let is_elsewhere = |unit: &usize| {
            let says_it = |it: &Excerpt| {
                it.units
                    .iter()
                    .any(|&held| self.retrieved.sources[it.source].stretch.text_of(held) == stretch.text_of(*unit))
            };
            self.excerpts.iter().any(|excerpt| excerpt.source != source && says_it(excerpt))
        };
        with.extend((at == with.len()).then(|| Excerpt { source, units: BTreeSet::new() }));
        for unit in units.into_iter().filter(|unit| !is_elsewhere(unit)) {
            let held = &mut with[at].units;
            let first = stretch.sentences_beside(unit).find(|other| held.contains(other)).unwrap_or(unit);
            held.extend(first.min(unit)..=first.max(unit));
        }
        with.retain(|excerpt| !excerpt.units.is_empty());
        let length: usize = with.iter().map(|excerpt| excerpt.written(self.retrieved).chars().count() + MARKER).sum();
        let fits = length <= room && with.len() <= PASSAGES;
        if fits {
            self.excerpts = with;
        }
        fits
    }
}

fn asks_how(question: &str) -> bool {
    static FORMS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("(?i)how (?:(?:do|can|should) (?:i|we|you)|to) |steps|procedure|怎[么样]|如何|步骤|流程")
            .expect("a valid pattern")
    });
    FORMS.is_match(question)
}

/// The unit with the list, table or code that it leads to or belongs to, where that is what was asked about.
fn whole_of(retrieved: &Retrieved, &Candidate { source, unit, .. }: &Candidate, asks_how: bool) -> BTreeSet<usize> {
    let stretch: &Stretch = &retrieved.sources[source].stretch;
    let (units, block) = (&stretch.units, stretch.members(unit));
    let lead_in = |block: &std::ops::Range<usize>| block.start.checked_sub(1).filter(|&it| stretch.introduces(it));
    let with_lead_in = |block: std::ops::Range<usize>| lead_in(&block).into_iter().chain(block);
    let is_named = || {
        let name = stretch.under_heading(lead_in(&block).map_or("", |it| stretch.text_of(it)));
        retrieved.keywords.coverage(&Counts::of(&terms::of(&name))) >= 1.0
    };
    let is_short = || lead_in(&block).is_some() && stretch.block_of(unit).len() <= SHORT_LIST;
    match units[unit].kind {
        Kind::Sentence if stretch.introduces(unit) => with_lead_in(stretch.members(unit + 1)).collect(),
        // A paragraph between two blocks of code may explain the first, or lead to the second.
        Kind::Sentence if asks_how => {
            let beside = [block.start.checked_sub(1).filter(|_| unit == block.start), Some(block.end)];
            let procedures = beside.into_iter().flatten().filter(|&it| units.get(it).is_some_and(Unit::is_procedure));
            procedures.flat_map(|it| with_lead_in(stretch.members(it))).chain([unit]).collect()
        }
        Kind::Sentence => [unit].into(),
        Kind::Code => with_lead_in(block).collect(),
        Kind::Item { .. } if !units[unit].is_task(&stretch.text) && (asks_how || is_short() || is_named()) => {
            with_lead_in(block).collect()
        }
        Kind::Item { .. } | Kind::Row { .. } => lead_in(&block).into_iter().chain([unit]).collect(),
    }
}
