//! Says which clause of one version is which of the other. Sections are paired first, so that the same sentence under
//! two headings is two clauses.

use std::collections::{HashMap, HashSet, VecDeque};

use super::align::Sequences;
use super::version::{Clause, Role, Version};
use crate::context::Context;
use crate::error::Result;
use crate::search::rank::overlap;
use crate::text::terms::{self, Counts};

/// The least share of words that one clause keeps when it is changed, and the same for a row that changes its name.
const ALIKE: f32 = 0.25;
const ALIKE_ROWS: f32 = 0.5;
/// The least mean of those shares for a section's title and its text.
const ALIKE_SECTIONS: f32 = 0.35;
const MOST_SECTION_PAIRS: usize = 40_000;
/// The least similarity of a clause and its rewording, where unrelated texts have 0.
const SAME_MEANING: f32 = 0.5;
/// The most clauses that are embedded for one comparison.
const MOST_EMBEDDED: usize = 400;

/// Says how alike two texts are in meaning.
type Similarity<'a> = &'a dyn Fn(&str, &str) -> f32;

/// A clause of each version. One is missing where only the other version has it.
pub struct Change {
    pub clauses: [Option<usize>; 2],
    pub is_move: bool,
}

/// For each item of each version, the index of the matching item in the other version.
struct Matching([Vec<Option<usize>>; 2]);

impl Matching {
    fn new(counts: [usize; 2]) -> Self {
        Self(counts.map(|count| vec![None; count]))
    }

    fn link(&mut self, old: usize, new: usize) {
        (self.0[0][old], self.0[1][new]) = (Some(new), Some(old));
    }

    fn free(&self, side: usize, items: impl IntoIterator<Item = usize>) -> Vec<usize> {
        items.into_iter().filter(|item| self.0[side][*item].is_none()).collect()
    }
}

pub struct Pairing<'a> {
    versions: &'a [Version; 2],
    sections: Matching,
    clauses: Matching,
    /// The clauses of the second version that have moved.
    moved: HashSet<usize>,
}

impl<'a> Pairing<'a> {
    pub fn of(context: &Context, versions: &'a [Version; 2], meaning: Similarity) -> Result<Self> {
        let clauses = Matching::new(versions.each_ref().map(|it| it.clauses.len()));
        let mut pairing = Self { versions, sections: paired_sections(versions), clauses, moved: HashSet::new() };
        let pairs = pairing.sections.0[0].iter().enumerate().filter_map(|(old, new)| Some([old, (*new)?]));
        let pairs: Vec<_> = pairs.collect();
        for &pair in &pairs {
            context.check()?;
            pairing.link_headings(pair);
            let bodies = [0, 1].map(|side| versions[side].sections[pair[side]].body.clone().collect());
            pairing.align(&bodies, None).into_iter().for_each(|(old, new)| pairing.clauses.link(old, new));
            let rest = pairing.left_over(pair);
            pairing.align(&rest, None).into_iter().for_each(|(old, new)| pairing.link_late(old, new));
        }
        pairing.link_moves();
        let mut allowance = MOST_EMBEDDED;
        for rest in pairs.iter().map(|pair| pairing.left_over(*pair)).collect::<Vec<_>>() {
            context.check()?;
            let cost = if rest.iter().any(Vec::is_empty) { usize::MAX } else { rest[0].len() + rest[1].len() };
            let Some(left) = allowance.checked_sub(cost) else { continue };
            allowance = left;
            pairing.align(&rest, Some(meaning)).into_iter().for_each(|(old, new)| pairing.clauses.link(old, new));
        }
        Ok(pairing)
    }

    /// In the second version's order, with what it dropped where that stood.
    pub fn changes(&self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (new, old) in self.clauses.0[1].iter().copied().enumerate() {
            if !self.is_unchanged(new) {
                let is_move = self.moved.contains(&new);
                changes.push((2 * new + 1, Change { clauses: [old, Some(new)], is_move }));
            }
        }
        let mut place = 0;
        for (old, new) in self.clauses.0[0].iter().enumerate() {
            match new {
                Some(new) if !self.moved.contains(new) => place = 2 * new + 2,
                Some(_) => {}
                None => changes.push((place, Change { clauses: [Some(old), None], is_move: false })),
            }
        }
        changes.sort_by_key(|(place, _)| *place);
        changes.into_iter().map(|(_, change)| change).collect()
    }

    /// How many sentences, items, rows and lines are the same.
    pub fn unchanged(&self) -> usize {
        let clauses = self.versions[1].clauses.iter().enumerate();
        clauses
            .filter(|(at, it)| !matches!(it.role, Role::Heading | Role::TableHeader) && self.is_unchanged(*at))
            .count()
    }

    fn is_unchanged(&self, new: usize) -> bool {
        let Some(old) = self.clauses.0[1][new].filter(|_| !self.moved.contains(&new)) else { return false };
        let [a, b] = self.both(old, new);
        // A heading that has kept its place was not renumbered, so a figure in it has changed.
        let has_kept_place = self.versions[0].sections[a.section].place == self.versions[1].sections[b.section].place;
        a.key == b.key && (a.text == b.text || b.role != Role::Heading || a.role != b.role || !has_kept_place)
    }

    fn both(&self, old: usize, new: usize) -> [&'a Clause; 2] {
        [&self.versions[0].clauses[old], &self.versions[1].clauses[new]]
    }

    fn is_in_paired_section(&self, side: usize, clause: &Clause) -> bool {
        self.sections.0[side][clause.section].is_some()
    }

    fn link_headings(&mut self, pair: [usize; 2]) {
        let [old, new] = [0, 1].map(|side| &self.versions[side].sections[pair[side]]);
        let Some((old_heading, new_heading)) = old.heading.zip(new.heading) else { return };
        self.clauses.link(old_heading, new_heading);
        let parents = self.sections.0[0][old.parent].zip(self.sections.0[1][new.parent]);
        if old.parent > 0 && new.parent > 0 && parents.is_some_and(|(partner, _)| partner != new.parent) {
            self.moved.insert(new_heading);
        }
    }

    /// The unpaired clauses of two sections, and of the unpaired sections that follow each. A heading may have been
    /// put above some of them, or taken away.
    fn left_over(&self, pair: [usize; 2]) -> [Vec<usize>; 2] {
        [0, 1].map(|side| {
            let (sections, partners) = (&self.versions[side].sections, &self.sections.0[side]);
            let last = pair[side] + partners[pair[side] + 1..].iter().take_while(|it| it.is_none()).count();
            self.clauses.free(side, sections[pair[side]].body.start..sections[last].body.end)
        })
    }

    fn align(&self, sides: &[Vec<usize>; 2], meaning: Option<Similarity>) -> Vec<(usize, usize)> {
        let keys =
            [0, 1].map(|side| Vec::from_iter(sides[side].iter().map(|at| &*self.versions[side].clauses[*at].key)));
        let held = keys.each_ref().map(|keys| keys.iter().copied().collect::<HashSet<_>>());
        let is_flat = self.versions.iter().any(|it| it.sections.len() == 1);
        let likeness = |old: usize, new: usize| {
            let [a, b] = self.both(sides[0][old], sides[1][new]);
            if !is_flat && self.is_in_paired_section(0, a) != self.is_in_paired_section(1, b) {
                return None;
            }
            let is_prose = [a, b].iter().all(|it| matches!(it.role, Role::Item | Role::Text));
            match meaning {
                Some(meaning) => is_prose.then(|| meaning(&a.key, &b.key)).filter(|it| *it >= SAME_MEANING),
                None if !is_prose && a.role != b.role => None,
                None => by_words(a, b, held[1].contains(&*a.key) || held[0].contains(&*b.key)),
            }
        };
        let pairs = Sequences { old: &keys[0], new: &keys[1], likeness: &likeness }.pairs();
        pairs.into_iter().map(|(old, new)| (sides[0][old], sides[1][new])).collect()
    }

    /// Links two clauses that are out of order in their section. Equal ones count as moved, unless a heading was added
    /// or removed between them.
    fn link_late(&mut self, old: usize, new: usize) {
        let [a, b] = self.both(old, new);
        let has_stayed = !self.is_in_paired_section(0, a) || !self.is_in_paired_section(1, b);
        if has_stayed || a.key != b.key { self.clauses.link(old, new) } else { self.link_move(old, new) }
    }

    /// Pairs what is left with the same text anywhere, and first within its own section.
    fn link_moves(&mut self) {
        let [first, second] = self.versions;
        for is_local in [true, false] {
            let mut waiting = HashMap::<(&str, Option<usize>), VecDeque<usize>>::new();
            for old in self.clauses.free(0, 0..first.clauses.len()) {
                let Clause { key, section, .. } = &first.clauses[old];
                waiting.entry((key, self.sections.0[0][*section].filter(|_| is_local))).or_default().push_back(old);
            }
            for new in self.clauses.free(1, 0..second.clauses.len()) {
                let Clause { key, section, role, .. } = &second.clauses[new];
                let equals = waiting.get_mut(&(key.as_str(), is_local.then_some(*section)));
                if let Some(old) = equals.filter(|_| *role != Role::Heading).and_then(VecDeque::pop_front) {
                    self.link_move(old, new);
                }
            }
        }
    }

    /// A table that is sorted anew says what it said.
    fn link_move(&mut self, old: usize, new: usize) {
        let [a, b] = self.both(old, new);
        let is_sorted = b.role == Role::Row && self.sections.0[0][a.section] == Some(b.section) && a.table == b.table;
        self.clauses.link(old, new);
        self.moved.extend((!is_sorted).then_some(new));
    }
}

/// How alike two clauses are by their words. `is_kept` means that one of them also stands unchanged in the other
/// version, and so may only have moved.
fn by_words(a: &Clause, b: &Clause, is_kept: bool) -> Option<f32> {
    let shared = || overlap(a.words(), b.words());
    match b.role {
        Role::Row if a.first_cell() == b.first_cell() => Some(shared().midpoint(1.0)),
        Role::Row => (!is_kept).then(shared).filter(|it| *it >= ALIKE_ROWS).map(|it| it / 2.0),
        _ if has_same_shape(&a.key, &b.key) => Some(shared().midpoint(1.0)),
        Role::Item if is_kept => None,
        _ => Some(shared()).filter(|it| *it >= ALIKE),
    }
}

/// Whether two texts differ in their figures alone.
pub fn has_same_shape(a: &str, b: &str) -> bool {
    let is_kept = |c: &char| !c.is_ascii_digit() && !matches!(c, '.' | ',');
    a.chars().filter(is_kept).eq(b.chars().filter(is_kept))
}

fn paired_sections(versions: &[Version; 2]) -> Matching {
    let mut partners = Matching::new(versions.each_ref().map(|it| it.sections.len()));
    partners.link(0, 0);
    link_same_titles(versions, &mut partners, &versions.each_ref().map(|it| (1..it.sections.len()).collect()));
    // A section comes before its children, so it has found its own partner by now.
    for old in 0..versions[0].sections.len() {
        let Some(new) = partners.0[0][old] else { continue };
        let free = |partners: &Matching| {
            [0, 1].map(|side| partners.free(side, versions[side].sections[[old, new][side]].children.iter().copied()))
        };
        let children = free(&partners);
        link_same_titles(versions, &mut partners, &children);
        let children = free(&partners);
        let are_titles = old == 0 && versions.iter().all(|it| it.sections[0].children.len() == 1);
        for (likeness, old, new) in likeliest_first(versions, &children) {
            if (likeness >= ALIKE_SECTIONS || are_titles) && partners.0[0][old].or(partners.0[1][new]).is_none() {
                partners.link(old, new);
            }
        }
    }
    partners
}

/// Pairs the sections whose name each side has once.
fn link_same_titles(versions: &[Version; 2], partners: &mut Matching, sides: &[Vec<usize>; 2]) {
    let mut by_name = HashMap::<&str, [Vec<usize>; 2]>::new();
    for (side, sections) in sides.iter().enumerate() {
        sections.iter().for_each(|it| by_name.entry(versions[side].name(*it)).or_default()[side].push(*it));
    }
    for [old, new] in by_name.values() {
        if let (&[old], &[new]) = (&old[..], &new[..]) {
            partners.link(old, new);
        }
    }
}

fn likeliest_first(versions: &[Version; 2], sides: &[Vec<usize>; 2]) -> Vec<(f32, usize, usize)> {
    // Their clauses are then lined up as one run.
    if !(1..=MOST_SECTION_PAIRS).contains(&sides[0].len().saturating_mul(sides[1].len())) {
        return Vec::new();
    }
    let [old, new] = [0, 1].map(|side| {
        let described = |&section: &usize| {
            let name = versions[side].name(section);
            (section, name, Counts::of(&terms::of(name)), versions[side].words(section))
        };
        sides[side].iter().map(described).collect::<Vec<_>>()
    });
    let mut all = Vec::new();
    for (a, b) in old.iter().flat_map(|a| new.iter().map(move |b| (a, b))) {
        let title = if has_same_shape(a.1, b.1) { 1.0 } else { overlap(&a.2, &b.2) };
        all.push((f32::from(a.1 == b.1) + title.midpoint(overlap(&a.3, &b.3)), a.0, b.0));
    }
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    all
}
