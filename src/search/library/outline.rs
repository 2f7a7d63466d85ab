//! A document's parts, each with the sentence that says most of it.

use std::collections::HashMap;

use serde::Serialize;

use super::sections::{self, Sections};
use super::{Library, document};
use crate::context::Context;
use crate::document::Passage;
use crate::error::Result;
use crate::search::units::Kind;
use crate::search::window::Window;
use crate::text::terms::{self, Counts};

const PAGE: usize = 30;
/// A long section is cut into at most so many parts, of at least so many passages.
const PARTS_OF_A_SECTION: usize = 12;
const PASSAGES_OF_A_PART: usize = 6;
const SENTENCE_CHARS: usize = 400;
/// A section opens with its point, and a rule has its figure.
const OPENING: f32 = 2.0;
const FIGURE: f32 = 1.2;

#[derive(Debug, Serialize)]
pub struct Outline {
    pub path: String,
    pub title: Option<String>,
    /// How many parts the document has.
    pub total: usize,
    pub parts: Vec<Part>,
    pub next_offset: Option<usize>,
    #[serde(skip)]
    pub passages: Vec<Passage>,
}

#[derive(Debug, Serialize)]
pub struct Part {
    /// Those above it, outermost first.
    pub heading: Option<String>,
    /// The document's own words.
    pub key_sentence: String,
    /// Where the part begins and ends in the extracted text.
    pub text_lines: [u32; 2],
    /// An index into the passages.
    #[serde(skip)]
    pub passage: usize,
}

impl Library {
    pub fn outline(&self, context: &Context, name: &str, offset: usize) -> Result<Outline> {
        let size = |passages: usize| passages.div_ceil(PARTS_OF_A_SECTION).max(PASSAGES_OF_A_PART);
        let mut sections = self.view(context, |view| Sections::of(view, document(view, name)?, size))?;
        sections.all.retain(|section| !section.units.is_empty());
        let words: Vec<_> = sections.all.iter().map(|section| terms_of(section, 0..section.units.len())).collect();
        let mut holding = HashMap::<u32, usize>::new();
        words.iter().flat_map(Counts::iter).for_each(|(term, _)| *holding.entry(term).or_default() += 1);
        let (mut parts, mut passages, total) = (Vec::new(), Vec::new(), words.len());
        for (at, section) in sections.all.iter().enumerate().skip(offset).take(PAGE) {
            context.check()?;
            let weight = |term: u32| {
                (words[at].get(term) as f32).ln_1p()
                    * terms::rarity(holding.get(&term).copied().unwrap_or(0), total + 1)
            };
            let unit = key_unit(section, weight);
            let passage = sections.passage(at, unit);
            let heading = passage.heading.clone();
            let text_lines = [section.chunks[0].text_lines[0], section.chunks[section.chunks.len() - 1].text_lines[1]];
            let passage = sections::cite(&mut passages, passage);
            parts.push(Part { heading, key_sentence: one_line(section, unit), text_lines, passage });
        }
        let (path, title) = (sections.document.file.path, sections.document.title);
        Ok(Outline {
            path,
            title,
            total,
            parts,
            next_offset: Some(offset.saturating_add(PAGE)).filter(|next| *next < total),
            passages,
        })
    }
}

/// Of a long table, the first rows say enough.
fn terms_of(section: &Window, units: std::ops::Range<usize>) -> Counts {
    Counts::of(&section.units[units].iter().take(200).flat_map(|unit| terms::of(&unit.text)).collect::<Vec<_>>())
}

fn key_unit(section: &Window, weight: impl Fn(u32) -> f32) -> usize {
    let merit = |at: usize| {
        let (unit, own) = (&section.units[at], terms_of(section, at..at + 1));
        let is_sentence = unit.kind == Kind::Sentence
            && !section.introduces(at)
            && unit.text.ends_with(['.', '。', '!', '！', '*', ')'])
            && !unit.text.contains(['<', '{']);
        let centrality = own.iter().map(|(term, _)| weight(term)).sum::<f32>() / (own.total() as f32 + 4.0).sqrt();
        let has_figure = unit.text.contains(|c: char| c.is_ascii_digit());
        let form = if at == 0 { OPENING } else { 1.0 } * if has_figure { FIGURE } else { 1.0 };
        (is_sentence, !matches!(unit.kind, Kind::Row(_) | Kind::Code { .. }), centrality * form)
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
