//! Whether each figure of a reply is said of the thing that its source says it of.
//!
//! Two witnesses are heard: the words around the figure, and for English the judge.

use std::collections::HashMap;
use std::ops::Range;

use crate::document::markdown;
use crate::document::{Block, Row};
use crate::error::Result;
use crate::model::Judge;
use crate::text::language::figures::{self, Figure};
use crate::text::language::{Measure, is_beyond_english};
use crate::text::static_pattern;
use crate::text::terms;

/// What a word of the same sentence counts for, beside one of the figure's own clause.
const FURTHER: f32 = 0.5;
/// However many such words there are, since another clause may be on another matter.
const MOST_FROM_AFAR: f32 = 0.75;
/// The judge's log-odds for a rival figure count this much beside one telling word.
const JUDGE_WEIGHT: f32 = 0.7;
const CONVINCING: f32 = 0.9;
const MOST_JUDGEMENTS: usize = 8;
/// In log-odds. Below this the judge has found a statement contradicted, and not merely unproven.
const CONTRADICTED: f32 = -2.0;

/// A figure, and what it is said of.
struct Mention {
    figure: Figure,
    /// For a table's cell, its row and column as a sentence.
    sentence: String,
    words: HashMap<String, f32>,
}

pub enum Doubt {
    /// The figure, and the one that belongs in its place.
    Swapped(String, String),
    Contradicted(String),
}

pub fn check(question: &str, reply: &str, sources: &[String], judge: Option<&Judge>) -> Result<Option<Doubt>> {
    let (mut claims, mut judgements) = (mentions(reply), 0..MOST_JUDGEMENTS);
    if let [only] = &mut claims[..] {
        // "It is 25 days" is said of what was asked.
        for word in terms::of(question).into_iter().filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())) {
            only.words.entry(word).or_insert(FURTHER);
        }
    }
    let stated: Vec<_> = sources.iter().flat_map(|source| mentions(source)).collect();
    let judge = judge.filter(|_| !is_beyond_english(reply) && !sources.iter().any(|it| is_beyond_english(it)));
    let mut leanings = Vec::new();
    for claim in &claims {
        let (own, others): (Vec<_>, Vec<_>) = stated.iter().partition(|it| claim.figure.restates(&it.figure));
        let Some(own) = own.into_iter().max_by(|a, b| claim.fit(a).total_cmp(&claim.fit(b))) else { continue };
        let rivals = others.into_iter().filter(|it| [own, claim].iter().any(|like| like.measure() == it.measure()));
        let Some(rival) = rivals.max_by(|a, b| claim.fit(a).total_cmp(&claim.fit(b))) else { continue };
        // Words cannot tell apart two figures that share them.
        let is_beside = claims.iter().any(|it| it.words == claim.words && it.figure.restates(&rival.figure));
        let mut against = if is_beside { 0.0 } else { claim.fit(rival) - claim.fit(own) };
        // Two figures that each fit the other's place better have changed places.
        let is_mutual = against > 0.0 && leanings.contains(&(&rival.figure, &own.figure));
        leanings.extend((against > 0.0).then_some((&own.figure, &rival.figure)));
        let is_open = against > -CONVINCING && claim.figure.value == own.figure.value;
        if let Some(judge) = judge.filter(|_| is_open && judgements.next().is_some()) {
            let text = if own.sentence == rival.sentence {
                own.sentence.clone()
            } else {
                format!("{} {}", own.sentence, rival.sentence)
            };
            let other = claim.exchanged(&rival.figure);
            against += JUDGE_WEIGHT * (judge.supports(&text, &other)? - judge.supports(&text, &claim.sentence)?);
        }
        tracing::debug!(against, is_mutual, figure = claim.figure.text, "attribution");
        if is_mutual || against >= CONVINCING {
            return Ok(Some(Doubt::Swapped(claim.figure.text.clone(), rival.figure.text.clone())));
        }
    }
    judge.map_or(Ok(None), |judge| contradiction(reply, sources, judge, judgements.len()))
}

/// Among the first statements that have no figure and mostly the words of a source's sentence.
fn contradiction(reply: &str, sources: &[String], judge: &Judge, most: usize) -> Result<Option<Doubt>> {
    let stated: Vec<_> = sources.iter().flat_map(|source| sentences(source)).collect();
    for claim in sentences(reply).into_iter().filter(|it| figures::all(it).iter().all(|it| it.is_label)).take(most) {
        let words = terms::of(&claim);
        let shared = |at: &usize| terms::of(&stated[*at]).iter().filter(|word| words.contains(word)).count();
        let nearest = (0..stated.len()).max_by_key(shared).filter(|it| shared(it) >= 2.max(words.len().div_ceil(2)));
        let Some(at) = nearest else { continue };
        // A statement may join a sentence with its neighbours.
        let odds = judge.supports(&stated[at.saturating_sub(1)..stated.len().min(at + 2)].join(" "), &claim)?;
        tracing::debug!(odds, "attribution");
        if odds < CONTRADICTED {
            return Ok(Some(Doubt::Contradicted(claim)));
        }
    }
    Ok(None)
}

impl Mention {
    fn fit(&self, other: &Self) -> f32 {
        let sum = |is_near: bool| {
            let words = self.words.iter().filter(|(_, weight)| (**weight > FURTHER) == is_near);
            words.filter_map(|(word, own)| Some(own * other.words.get(word)? * size(word))).sum::<f32>()
        };
        sum(true) + sum(false).min(MOST_FROM_AFAR)
    }

    fn measure(&self) -> Option<Measure> {
        self.figure.unit.map(|unit| unit.kind)
    }

    /// The sentence with the two figures in each other's places.
    fn exchanged(&self, other: &Figure) -> String {
        let (mut sentence, mut all) = (self.sentence.clone(), figures::claimed(&self.sentence));
        all.sort_by_key(|it| std::cmp::Reverse(it.at));
        for figure in all.iter().filter(|it| it.at == self.figure.at || it.value == other.value) {
            let new = if figure.at == self.figure.at { &other.text } else { &self.figure.text };
            sentence.replace_range(figure.at..figure.at + figure.text.len(), new);
        }
        sentence
    }
}

/// Chinese gives several terms for each word.
fn size(term: &str) -> f32 {
    if term.is_ascii() { 1.0 } else { 0.25 }
}

/// The sentences of a text, and each cell of its tables as one more.
fn sentences(text: &str) -> Vec<String> {
    let text = figures::normalised(text).replace(['*', '`'], "");
    let (blocks, _) = markdown::blocks(&text, 0..text.len());
    let (mut all, mut outside_tables, mut done) = (Vec::new(), String::new(), 0);
    let cells = |row: &Row| row.cells().map(|cell| text[cell].trim()).collect::<Vec<_>>();
    for table in Block::walk(&blocks).filter_map(Block::table) {
        outside_tables.push_str(&text[done..table.header.range().start]);
        done = table.rows.last().unwrap_or(&table.header).range().end;
        for row in table.rows.iter().map(cells) {
            let labelled = cells(&table.header).into_iter().zip(&row).skip(1);
            let labelled = labelled.filter(|(_, cell)| cell.contains(char::is_alphanumeric));
            all.extend(labelled.map(|(label, cell)| format!("The {label} of {} is {cell}.", row[0])));
        }
    }
    let mut prose = String::new();
    for line in (outside_tables + &text[done..]).lines() {
        prose.extend([if line.trim_start().starts_with(char::is_lowercase) { " " } else { "\n" }, line]);
    }
    let ends = static_pattern!(r"[.!?]\s+|[。!?\n]");
    all.extend(
        pieces(&prose, ends).map(|it| prose[it].trim().to_owned()).filter(|it| it.contains(char::is_alphanumeric)),
    );
    all
}

fn pieces<'a>(text: &'a str, ends: &'a regex::Regex) -> impl Iterator<Item = Range<usize>> + 'a {
    let ends = ends.find_iter(text).map(|it| it.end()).chain([text.len()]);
    ends.scan(0, |start, end| Some(std::mem::replace(start, end)..end))
}

fn mentions(text: &str) -> Vec<Mention> {
    let mut all = Vec::new();
    for sentence in sentences(text) {
        let mut figures = figures::claimed(&sentence);
        // The "one" of 下一年 or "the new one" counts nothing.
        figures.retain(|it| !(it.is_label || (it.spelled && it.value == 1.0)));
        // The comma of 1,200 ends no clause.
        let masked = static_pattern!("([0-9]),([0-9]{3})").replace_all(&sentence, "${1}0$2");
        let clauses: Vec<_> = pieces(&masked, static_pattern!(r"[,;、]|\b(?:and|or|but|while)\b")).collect();
        for figure in &figures {
            let own = clauses.iter().rposition(|clause| clause.start <= figure.at).unwrap_or(0);
            let has_figure = |clause: &Range<usize>| figures.iter().any(|it| clause.contains(&it.at));
            let mut words = HashMap::new();
            for (at, clause) in clauses.iter().enumerate() {
                // A later clause takes its subject from the ones before it.
                let weight = if at == own {
                    1.0
                } else if has_figure(clause) && at > own {
                    0.0
                } else {
                    FURTHER
                };
                for word in terms::of(&sentence[clause.clone()]) {
                    words.entry(word).and_modify(|held: &mut f32| *held = held.max(weight)).or_insert(weight);
                }
            }
            for word in
                figures.iter().filter(|it| it.unit.is_some() || it.at == figure.at).flat_map(|it| terms::of(&it.text))
            {
                words.remove(&word);
            }
            all.push(Mention { figure: figure.clone(), sentence: sentence.clone(), words });
        }
    }
    all
}
