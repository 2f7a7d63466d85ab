//! Chooses what to quote: the likeliest units, each with what a reader needs beside it.

use std::collections::BTreeSet;
use std::ops::Range;

use super::PASSAGES;
use super::fitted::Signal;
use super::read::{Candidate, Shortlist};
use super::retrieve::Hit;
use crate::search::units::{Kind, Unit};
use crate::search::window::Window;
use crate::search::words;
use crate::text::language::Language;
use crate::text::terms::{self, Counts};

/// How much is quoted: characters of English and of Chinese, and the share of the best unit's probability that another needs.
pub struct Length(usize, usize, f32);
pub const ANSWER: Length = Length(590, 245, 0.08);
/// In doubt, more is shown.
pub const CLOSEST: Length = Length(660, 345, 0.01);

/// The most characters quoted of steps or code that were asked for, since a part of those is of no use.
const PROCEDURE_ROOM: usize = 2000;
const STEPS_OF_A_PROCEDURE: usize = 3;
/// A unit with no figure and at most so many words besides the question's only announces its answer.
const ANNOUNCING_WORDS: usize = 3;

/// A list of up to this many bytes is read as one sentence with its lead-in.
const SHORT_LIST: usize = 250;

/// The units that are quoted from one hit.
#[derive(Clone)]
pub struct Excerpt<'a> {
    pub hit: &'a Hit,
    pub units: BTreeSet<usize>,
}

impl Excerpt<'_> {
    pub fn written(&self) -> String {
        self.hit.window.written(&self.units)
    }

    /// The excerpt as the models read it, under its heading.
    pub fn reading(&self) -> String {
        let window = &self.hit.window;
        window.under_heading(&self.units.iter().map(|&unit| window.units[unit].reading()).collect::<Vec<_>>().join(" "))
    }

    pub fn holds(&self, candidate: &Candidate) -> bool {
        self.hit == candidate.hit && self.units.contains(&candidate.unit)
    }

    /// Whether it could be taken for a whole procedure and is not, or only leads to one.
    pub fn breaks_off(&self) -> bool {
        let is_step = |unit: &&usize| matches!(self.hit.window.units[**unit].kind, Kind::Item { number: Some(_), .. });
        (self.units.iter().filter(is_step).count() >= STEPS_OF_A_PROCEDURE && self.is_partial())
            || self.units.iter().any(|&unit| self.hit.window.leads_out(&self.units, unit))
    }

    pub fn is_partial(&self) -> bool {
        let window = &self.hit.window;
        let mut listed = self.units.iter().filter(|&&unit| window.units[unit].kind != Kind::Sentence);
        listed.any(|&unit| {
            window.left_out(unit, &self.units) != [false; 2] || window.members(unit).any(|it| !self.units.contains(&it))
        })
    }
}

/// The best unit's excerpt comes first.
pub fn excerpts<'a>(shortlist: &Shortlist<'a>, Length(english, chinese, least): Length) -> Vec<Excerpt<'a>> {
    let Some((best, others)) = shortlist.candidates.split_first() else { return Vec::new() };
    let (window, asks_how) = (&best.hit.window, words::how_to().is_match(&shortlist.retrieved.keywords.text));
    let room = Language::of(&window.units[best.unit].text).pick(english, chinese);
    let has_steps = |of: &Candidate, units: &[usize]| units.iter().any(|&it| of.hit.window.units[it].is_procedure());
    let mut chosen = vec![Excerpt { hit: best.hit, units: [best.unit].into() }];

    add_companions(shortlist, &mut chosen, room);

    let whole = whole_of(shortlist, best, asks_how);
    let is_procedure = asks_how && has_steps(best, &whole);
    let is_whole = add(&mut chosen, best.hit, &whole, if is_procedure { PROCEDURE_ROOM } else { room });

    // Too long a procedure is quoted from its start, and not from the step that scored best.
    if is_procedure && !is_whole && matches!(window.units[best.unit].kind, Kind::Item { .. }) {
        chosen[0].units = [whole[0]].into();
        whole.iter().all(|&unit| add(&mut chosen, best.hit, &[unit], PROCEDURE_ROOM));
        return chosen;
    }
    let list = whole.into_iter().filter(|_| !is_whole && window.introduces(best.unit));
    list.chain(following(window, best.unit)).all(|unit| add(&mut chosen, best.hit, &[unit], room));

    if let Some(next) =
        announced(shortlist, best, &chosen[0]).filter(|&it| !shortlist.retrieved.is_dated_row(best.hit, it))
    {
        window.members(next).all(|unit| add(&mut chosen, best.hit, &[unit], room));
    }

    let is_done = |it: &Candidate| match it.hit.window.units[it.unit].kind {
        Kind::Item { is_done, .. } => is_done,
        _ => None,
    };
    // A close second in the other language is most often a translation of the first.
    for other in others.iter().filter(|it| it.is_foreign == best.is_foreign && it.share >= least * best.share) {
        let whole = whole_of(shortlist, other, false);
        // An unticked box is no second answer beside a ticked one, nor the reverse.
        let is_opposite = is_done(best).zip(is_done(other)).is_some_and(|(own, others)| own != others);
        if is_opposite || whole.iter().any(|&unit| shortlist.retrieved.is_dated_row(other.hit, unit)) {
            continue;
        }
        // A second procedure is left out, as it may well be the one that undoes the first.
        let is_rival = is_procedure && has_steps(other, &whole);
        if !is_rival && !add(&mut chosen, other.hit, &whole, room) && !other.hit.window.introduces(other.unit) {
            add(&mut chosen, other.hit, &[other.unit], room);
        }
    }
    let before: Vec<_> = window.paragraph(best.unit).filter(|&unit| unit + 1 == best.unit).collect();
    add(&mut chosen, best.hit, &before, room);
    chosen
}

/// Keywords and vectors say little across languages, so there the reranker alone decides which quote comes first.
pub fn lead_with_the_likeliest(shortlist: &Shortlist, excerpts: &mut [Excerpt]) {
    let logit = |excerpt: &Excerpt| {
        let held = shortlist.candidates.iter().filter(|it| excerpt.holds(it));
        held.map(|it| it.signals[&Signal::UnitLogit]).fold(f32::MIN, f32::max)
    };
    if shortlist.candidates.first().is_some_and(|best| best.is_foreign) {
        excerpts.sort_by(|a, b| logit(b).total_cmp(&logit(a)));
    }
}

/// Adds the best unit for each part of the question that is not covered yet, and then that of a second step.
fn add_companions<'a>(shortlist: &Shortlist<'a>, chosen: &mut Vec<Excerpt<'a>>, room: usize) {
    let Shortlist { retrieved, candidates, .. } = shortlist;
    for part in retrieved.subject.parts().iter().filter(|_| retrieved.subject.parts().len() > 1) {
        let is_own =
            |hit: &Hit| part.name.is_none_or(|name| name.documents.iter().any(|it| it.key == hit.document.key));
        let covering = candidates.iter().filter(|it| it.hit.covers(part));
        if let Some(it) = covering.min_by_key(|it| !is_own(it.hit))
            && !chosen.iter().any(|excerpt| excerpt.hit.covers(part))
        {
            add(chosen, it.hit, &[it.unit], 2 * room);
        }
    }
    let second = retrieved.linked(chosen[0].hit).filter(|_| chosen.len() == 1);
    if let Some(it) = candidates.iter().find(|it| Some(it.hit) == second) {
        // An opening sentence names the thing that the others call "it".
        let opening = |hit: &'a Hit| hit.window.own_units().next().map(|unit| (hit, unit));
        for (hit, unit) in [opening(it.hit), Some((it.hit, it.unit)), opening(chosen[0].hit)].into_iter().flatten() {
            add(chosen, hit, &[unit], room);
        }
    }
}

/// The unit after the quote, if the quote ends by leading to it: it is a list, a table or code, or the quote has said
/// nothing yet, as in "It was dropped for several reasons."
fn announced(shortlist: &Shortlist, best: &Candidate, quoted: &Excerpt) -> Option<usize> {
    let (window, last) = (&best.hit.window, *quoted.units.last()?);
    let next = window.units.get(last + 1).filter(|_| last == best.unit && window.members(last).end == last + 1)?;
    let (asked, mut added) = (terms::of(&shortlist.retrieved.keywords.text), terms::of(&window.units[last].text));
    added.retain(|term| !asked.contains(term));
    let says_nothing = added.len() <= ANNOUNCING_WORDS && !added.iter().any(|it| it.contains(char::is_numeric));
    let is_led_to = next.kind != Kind::Sentence && window.units[last].kind == Kind::Sentence;
    (is_led_to || (says_nothing && next.kind == Kind::Sentence && !window.introduces(last + 1))).then_some(last + 1)
}

/// A rule's deadline and its exceptions follow it in its paragraph, so two more sentences come with it.
pub fn following(window: &Window, unit: usize) -> impl Iterator<Item = usize> {
    window.paragraph(unit).filter(move |&it| it > unit && !window.introduces(it)).take(2)
}

/// Adds the units if they fit, along with any sentences of a paragraph that lie between two quoted ones.
fn add<'a>(chosen: &mut Vec<Excerpt<'a>>, hit: &'a Hit, units: &[usize], room: usize) -> bool {
    let (mut with, at) = (chosen.clone(), chosen.iter().position(|it| it.hit == hit).unwrap_or(chosen.len()));
    let elsewhere: String = chosen.iter().filter(|it| it.hit != hit).map(Excerpt::written).collect();
    with.push(Excerpt { hit, units: BTreeSet::new() });
    for &unit in units.iter().filter(|&&unit| !elsewhere.contains(&hit.window.units[unit].text)) {
        let first = hit.window.paragraph(unit).find(|other| with[at].units.contains(other)).unwrap_or(unit);
        with[at].units.extend(first.min(unit)..=first.max(unit));
    }
    with.retain(|excerpt| !excerpt.units.is_empty());
    let length: usize = with.iter().map(|excerpt| excerpt.written().chars().count() + " [1]\n\n".len()).sum();
    (length <= room && with.len() <= PASSAGES).then(|| *chosen = with).is_some()
}

/// The unit with the list, table or code that it leads to or belongs to, where that is what was asked about.
fn whole_of(shortlist: &Shortlist, &Candidate { hit, unit, .. }: &Candidate, asks_how: bool) -> Vec<usize> {
    let (window, block) = (&hit.window, hit.window.members(unit));
    let lead_in = |block: &Range<usize>| block.start.checked_sub(1).filter(|&it| window.introduces(it));
    let with_lead_in = |block: Range<usize>| lead_in(&block).into_iter().chain(block);
    let name = window.under_heading(lead_in(&block).map_or("", |it| &window.units[it].text));
    let is_named = shortlist.retrieved.keywords.coverage(&Counts::of(&terms::of(&name))) >= 1.0;
    let is_short = lead_in(&block).is_some() && window.block_of(unit).len() <= SHORT_LIST;
    match window.units[unit].kind {
        Kind::Sentence if window.introduces(unit) => with_lead_in(window.members(unit + 1)).collect(),
        // A paragraph between two blocks of code may explain the first, or lead to the second.
        Kind::Sentence => {
            let beside = [unit.checked_sub(1), Some(block.end)].into_iter().flatten();
            let steps = beside.filter(|&it| asks_how && window.units.get(it).is_some_and(Unit::is_procedure));
            steps.flat_map(|it| with_lead_in(window.members(it))).chain([unit]).collect()
        }
        Kind::Code { .. } => with_lead_in(block).collect(),
        Kind::Item { is_done: None, .. } if asks_how || is_short || is_named => with_lead_in(block).collect(),
        _ => lead_in(&block).into_iter().chain([unit]).collect(),
    }
}
