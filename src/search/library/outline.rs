//! A document's parts, each with the sentence that says most of it.

use std::collections::HashMap;
use std::ops::Range;

use serde::Serialize;

use super::{Library, Naming, cite, document, passage_of, sections};
use crate::context::Context;
use crate::document::{Content, Locator, Passage, Section, TRAIL_SEPARATOR};
use crate::error::Result;
use crate::search::units::Kind;
use crate::search::window::Window;
use crate::text::terms::{self, Counts};

const PAGE: usize = 30;
/// A long section is cut into at most so many parts, of at least so many passages.
const PARTS_OF_A_SECTION: usize = 12;
const PASSAGES_OF_A_PART: usize = 6;
/// In a long document, a section with this share of the text is a main section. While there are too few main sections,
/// each section with the second share is replaced by its subsections.
const MAIN_SHARE: f32 = 0.015;
const OPENED_SHARE: f32 = 0.1;
/// A section that is so much of the text is only its title.
const WHOLE_SHARE: f32 = 0.8;
const ENOUGH_MAIN_PARTS: usize = 10;
const FEWEST_MAIN_PARTS: usize = 3;
const SENTENCE_CHARS: usize = 400;
/// A section opens with its point, and a rule has its figure.
const OPENING: f32 = 2.0;
const FIGURE: f32 = 1.2;

#[derive(Debug, Serialize)]
pub struct Outline {
    pub path: String,
    pub title: Option<String>,
    /// The title of the section that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// How many parts the document has.
    pub total: usize,
    /// Whether the parts are only its top sections, with the main ones first.
    pub is_abridged: bool,
    pub parts: Vec<Part>,
    pub next_offset: Option<usize>,
    #[serde(skip)]
    pub passages: Vec<Passage>,
}

#[derive(Debug, Serialize)]
pub struct Part {
    /// The part's heading, after the headings above it.
    pub heading: Option<String>,
    /// The document's own words.
    pub key_sentence: String,
    /// Where the part begins and ends in the extracted text.
    pub text_lines: [u32; 2],
    /// An index into the passages.
    #[serde(skip)]
    pub passage: usize,
}

/// A stretch of the text that gets one sentence.
struct Stretch {
    heading: Option<String>,
    range: Range<usize>,
}

impl Library {
    pub fn outline(&self, context: &Context, name: &str, section: Option<&str>, offset: usize) -> Result<Outline> {
        let (row, content, chunks) = self.view(context, |view| {
            let row = document(view, name)?;
            Ok((row.clone(), sections::with_headings(view.content(row.key)?), view.chunks(row.key)?))
        })?;
        let section = section.map(|name| sections::section(&content, name, Naming::Sure)).transpose()?;
        let (range, tops) =
            section.as_ref().map_or((0..content.text.len(), &content.sections), |it| (it.range.clone(), &it.sections));
        // One sentence is no summary of a section that has no sub-headings to give it more.
        let fewest = if section.is_some() && tops.is_empty() { 1 } else { PASSAGES_OF_A_PART };
        let size = |passages: usize| passages.div_ceil(PARTS_OF_A_SECTION).max(fewest);
        let chunks = &chunks[chunks.partition_point(|it| it.range().end <= range.start)..];
        let runs = chunks[..chunks.partition_point(|it| it.start < range.end)].chunk_by(|_, next| next.gap.is_some());
        let mut windows: Vec<_> =
            runs.flat_map(|run| run.chunks(size(run.len()))).map(|it| Window::of(it.to_vec(), 0)).collect();
        windows.iter_mut().for_each(|window| window.units.retain(|unit| range.contains(&(unit.range.end - 1))));
        windows.retain(|window| !window.units.is_empty());

        let is_abridged = windows.len() > if content.pages() > 1 { PARTS_OF_A_SECTION } else { PAGE };
        let (stretches, main) =
            if is_abridged { abridged(&windows, tops, range.len()) } else { (runs_of(&windows, 1), PAGE) };
        let words: Vec<_> = windows.iter().map(|window| terms_of(window, 0..window.units.len())).collect();
        let mut holding = HashMap::<u32, usize>::new();
        words.iter().flat_map(Counts::iter).for_each(|(term, _)| *holding.entry(term).or_default() += 1);
        let (mut parts, mut passages, total) = (Vec::new(), Vec::new(), stretches.len());
        let end = if offset < main { main.min(offset + PAGE) } else { offset.saturating_add(PAGE) };
        let locator = Locator::new(&content);
        for Stretch { heading, range } in stretches.into_iter().take(end).skip(offset) {
            context.check()?;
            let inside = within(&windows, &range);
            let has_sentence = |at: &usize| (0..windows[*at].units.len()).any(|unit| is_sentence(&windows[*at], unit));
            let at = inside.clone().find(has_sentence).unwrap_or(inside.start);
            let weight = |term: u32| {
                (words[at].get(term) as f32).ln_1p()
                    * terms::rarity(holding.get(&term).copied().unwrap_or(0), windows.len() + 1)
            };
            let (window, unit) = (&windows[at], key_unit(&windows[at], weight));
            let chunk = window.chunks[1..].partition_point(|chunk| chunk.start <= window.units[unit].range.start);
            let passage = cite(&mut passages, passage_of(&row, &window.chunks[chunk]));
            let text_lines = locator.text_lines(&trimmed(&content, range));
            parts.push(Part { heading, key_sentence: one_line(window, unit), text_lines, passage });
        }
        let (section, next_offset) = (section.map(|it| it.title), Some(end).filter(|next| *next < total));
        Ok(Outline { path: row.file.path, title: row.title, section, total, is_abridged, parts, next_offset, passages })
    }
}

fn trimmed(content: &Content, range: Range<usize>) -> Range<usize> {
    range.start..range.start + content.text[range].trim_end().len()
}

/// The places of the windows whose first unit ends in `range`.
fn within(windows: &[Window], range: &Range<usize>) -> Range<usize> {
    let before = |place: usize| windows.partition_point(|it| it.units[0].range.end <= place);
    before(range.start)..before(range.end)
}

fn runs_of(windows: &[Window], length: usize) -> Vec<Stretch> {
    let stretch = |run: &[Window]| {
        let (first, last) = (&run[0].chunks[0], &run[run.len() - 1]);
        Stretch { heading: first.heading.clone(), range: first.start..last.chunks[last.chunks.len() - 1].range().end }
    };
    windows.chunks(length).map(stretch).collect()
}

/// The top sections of a text of `length` bytes with the main ones first, and how many those are. A report's cover and
/// its exhibits are many and short.
fn abridged(windows: &[Window], tops: &[Section], length: usize) -> (Vec<Stretch>, usize) {
    let has_share = |range: &Range<usize>, share: f32| range.len() as f32 >= share * length as f32;
    let mut level: Vec<_> = tops.iter().map(|it| (it.title.clone(), it.range.clone(), &it.sections[..])).collect();
    loop {
        // A section is opened if it is large or has no text of its own, unless it would fall into small pieces.
        let is_opened = |(_, range, inner): &(String, Range<usize>, &[Section])| {
            let Some(first) = inner.first() else { return false };
            let main = inner.iter().filter(|it| has_share(&it.range, MAIN_SHARE)).map(|it| it.range.len());
            let is_bare = within(windows, &(range.start..first.range.start)).is_empty();
            let holds_together = 2 * main.sum::<usize>() >= range.len() || has_share(range, WHOLE_SHARE);
            (is_bare || has_share(range, OPENED_SHARE)) && holds_together
        };
        if !level.iter().any(is_opened) {
            break;
        }
        let mut next = Vec::new();
        for section in level {
            let inner = if is_opened(&section) { section.2 } else { &[] };
            let (trail, range, rest) = section;
            next.push(match inner.first() {
                Some(first) => (trail.clone(), range.start..first.range.start, &[][..]),
                None => (trail.clone(), range, rest),
            });
            next.extend(
                inner
                    .iter()
                    .map(|it| (format!("{trail}{TRAIL_SEPARATOR}{}", it.title), it.range.clone(), &it.sections[..])),
            );
        }
        level = next;
        if level.iter().filter(|(_, range, _)| has_share(range, MAIN_SHARE)).count() >= ENOUGH_MAIN_PARTS {
            break;
        }
    }
    let stretches = level.into_iter().map(|(trail, range, _)| Stretch { heading: Some(trail), range });
    let stretches = stretches.filter(|it| !within(windows, &it.range).is_empty());
    let (mut main, minor): (Vec<_>, Vec<_>) = stretches.partition(|it| has_share(&it.range, MAIN_SHARE));
    if main.len() + minor.len() < FEWEST_MAIN_PARTS {
        return (runs_of(windows, windows.len().div_ceil(PARTS_OF_A_SECTION)), PAGE);
    }
    let count = main.len();
    main.extend(minor);
    if count < FEWEST_MAIN_PARTS {
        main.sort_by_key(|it| it.range.start);
        return (main, PAGE);
    }
    (main, count)
}

fn is_sentence(window: &Window, at: usize) -> bool {
    let unit = &window.units[at];
    unit.kind == Kind::Sentence
        && !window.introduces(at)
        && unit.text.ends_with(['.', '。', '!', '！', '*', ')'])
        && !unit.text.contains(['<', '{'])
}

/// The terms of some units. The first rows of a long table stand for all of it.
fn terms_of(section: &Window, units: Range<usize>) -> Counts {
    Counts::of(&section.units[units].iter().take(200).flat_map(|unit| terms::of(&unit.text)).collect::<Vec<_>>())
}

fn key_unit(section: &Window, weight: impl Fn(u32) -> f32) -> usize {
    let merit = |at: usize| {
        let (unit, own) = (&section.units[at], terms_of(section, at..at + 1));
        let centrality = own.iter().map(|(term, _)| weight(term)).sum::<f32>() / (own.total() as f32 + 4.0).sqrt();
        let has_figure = unit.text.contains(|c: char| c.is_ascii_digit());
        let form = if at == 0 { OPENING } else { 1.0 } * if has_figure { FIGURE } else { 1.0 };
        (is_sentence(section, at), !matches!(unit.kind, Kind::Row(_) | Kind::Code { .. }), centrality * form)
    };
    let merits = (0..section.units.len().min(200)).rev().map(|at| (merit(at), at));
    merits.max_by(|(a, _), (b, _)| (a.0, a.1).cmp(&(b.0, b.1)).then(a.2.total_cmp(&b.2))).map_or(0, |(_, at)| at)
}

fn one_line(section: &Window, unit: usize) -> String {
    let unit = &section.units[unit];
    let text = match unit.kind {
        Kind::Row(_) => unit.reading(),
        Kind::Item { number: None, is_done, .. } => {
            is_done.map_or("", |is_done| if is_done { "[x] " } else { "[ ] " }).to_owned() + &unit.contents[0]
        }
        Kind::Code { .. } => unit.text.replace("```", "`"),
        Kind::Item { .. } | Kind::Sentence => unit.text.clone(),
    };
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.chars().nth(SENTENCE_CHARS).is_some() { format!("{line:.SENTENCE_CHARS$}…") } else { line }
}
