//! Answers a question for a figure with the cell of a table, once the judge has read that as a sentence.

use std::collections::BTreeSet;

use super::retrieve::{Hit, Retrieved};
use super::{Caveat, Evidence, Grade, PASSAGES, Quote, sentence};
use crate::context::Context;
use crate::error::Result;
use crate::model::Judge;
use crate::search::cells::{Amount, Match};
use crate::search::odds::{log_odds, probability};
use crate::search::words::{self, Message};
use crate::search::{Searcher, subject};
use crate::text::language::{Language, is_beyond_english};

/// The weight of the reranker's logits for a cell's name, alone and under its headings.
const RERANKED: f32 = 0.2;
/// The bonus in log-odds for the row that answered an earlier part of the question.
const SAME_ROW: f32 = 5.0;
/// The judge reads at most this many rows, and stops at the first whose chance reaches `SURE`.
const JUDGED: usize = 4;
const SURE: f32 = 0.75;
/// The log-odds that a cell answers: a constant, and what counts of the judge's two opinions and of the cell's
/// distance from the likeliest.
const BIAS: f32 = -1.2;
const ANSWERABLE: f32 = 0.45;
const AGREES: f32 = 0.55;
const BEHIND: f32 = -0.2;
/// The judge readily takes a whole for the part that was asked about.
const NARROWER: f32 = -1.5;
/// The judge takes any figure for the answer more readily than the embedding does. What a cell's meaning falls short
/// of the first of these counts against it by the second.
const NEAR_IN_MEANING: [f32; 2] = [0.5, 8.0];
/// Below these log-odds of an answer, the judge's second opinion could not save a cell.
const LEAST_ANSWERABLE: f32 = -2.0;
/// The chance of a cell with the question's very words, which needs no judge, and of another that no judge has read.
const VERBATIM: f32 = 0.95;
const UNJUDGED: f32 = 0.3;
/// If a question names no document, a figure of another document that is within these log-odds makes it ambiguous.
const RIVAL: f32 = 3.0;
/// Below this chance, a cell is not even shown.
const UNRELATED: f32 = 0.05;

/// For each part of a question, the likeliest cells that differ, best first.
pub struct Figures<'a> {
    found: &'a Retrieved,
    parts: Vec<Vec<Figure<'a>>>,
}

struct Figure<'a> {
    cell: &'a Match,
    hit: &'a Hit,
    score: f32,
    chance: f32,
}

impl Searcher {
    /// Returns `None` if no cell is near to what any part of the question asks for.
    pub(super) fn figures<'a>(&self, context: &Context, found: &'a Retrieved) -> Result<Option<Figures<'a>>> {
        let (lookup, mut parts) = (&found.lookup, Vec::<Vec<Figure>>::new());
        if lookup.parts.iter().all(Vec::is_empty) {
            return Ok(None);
        }
        let is_english = !is_beyond_english(&lookup.question);
        let reranker = self.scorers(context, found)?.1;
        let judge = if is_english && reranker.is_some() { self.judge(context)? } else { None };
        for (matches, part) in lookup.parts.iter().zip(found.subject.parts()) {
            let texts: Vec<_> = matches.iter().flat_map(|it| [it.name.clone(), it.reading()]).collect();
            let logits = self.scores(context, &reranker, &lookup.topic, texts.iter().map(String::as_str).collect())?;
            let earlier = parts.last().and_then(|it| it.first()).filter(|it| it.chance >= SURE);
            let is_as_earlier = |it: &Match| earlier.is_some_and(|earlier| earlier.cell.reading() == it.reading());
            let figure = |(cell, logits): (&'a Match, &[f32])| {
                let score =
                    cell.score + RERANKED * logits.iter().sum::<f32>() + SAME_ROW * f32::from(is_as_earlier(cell));
                Some(Figure { cell, hit: found.hit_with(cell)?, score, chance: 0.0 })
            };
            let mut all: Vec<_> = matches.iter().zip(logits.chunks(2)).filter_map(figure).collect();
            all.sort_by(|a, b| b.score.total_cmp(&a.score));
            let is_rival = |best: &Figure, it: &Figure| {
                it.cell.document_key != best.cell.document_key && best.score - it.score < RIVAL
            };
            let is_ambiguous = part.name.is_none()
                && all.iter().any(|it| is_rival(&all[0], it) && it.cell.cell.digits() != all[0].cell.cell.digits());
            let (mut figures, best) = (Vec::<Figure>::new(), all.first().map_or(0.0, |it| it.score));
            for mut figure in all {
                if figures.len() == JUDGED || figures.iter().any(|it| it.chance >= SURE || it.cell.repeats(figure.cell))
                {
                    continue;
                }
                context.check()?;
                let (Hit { document, terms, document_terms, .. }, cell) = (figure.hit, figure.cell);
                figure.chance = match judge.as_ref().filter(|_| !is_beyond_english(&cell.reading())) {
                    _ if is_as_earlier(cell) => earlier.map_or(0.0, |it| it.chance),
                    _ if cell.is_verbatim && figures.is_empty() => VERBATIM,
                    Some(judge) => chance(judge, found, &part, cell, best - figure.score)?,
                    None => UNJUDGED * cell.meaning.max(f32::from(cell.is_verbatim)),
                };
                if is_ambiguous || cell.is_of_another || found.subject.is_of_another(document, terms, document_terms) {
                    figure.chance = figure.chance.min(UNJUDGED);
                }
                figures.push(figure);
            }
            figures.sort_by(|a, b| b.chance.total_cmp(&a.chance));
            figures.retain(|it| it.chance >= UNRELATED);
            parts.push(figures);
        }
        Ok(parts.iter().any(|it| !it.is_empty()).then_some(Figures { found, parts }))
    }
}

/// The sentence has the question's own words for the period, which the cell is known to be of.
fn chance(judge: &Judge, found: &Retrieved, part: &subject::Part, cell: &Match, behind: f32) -> Result<f32> {
    let Retrieved { subject, lookup, .. } = found;
    let period = part.period.map_or("", |it| &subject.question[it.range.clone()]);
    let (owner, whose) = part.name.map(|it| (format!("{}. ", it.text), format!("{}'s ", it.text))).unwrap_or_default();
    let place = if cell.place.is_empty() { String::new() } else { format!("{}: ", cell.place) };
    let text = format!("{owner}{place}{} in {period} was {}.", cell.name, cell.cell.value);
    let is_worded =
        lookup.parts.len() == 1 && [words::about(), words::how_many()].iter().any(|it| it.is_match(&lookup.question));
    let question =
        if is_worded { lookup.question.clone() } else { format!("What was {whose}{} in {period}", lookup.topic) };
    let assessment = judge.assess(&question, &text)?;
    let answerable = log_odds(assessment.answerable);
    let agrees = if answerable > LEAST_ANSWERABLE { assessment.agrees()? } else { 0.0 };
    let narrower = NARROWER * f32::from(cell.is_narrower);
    let remote = NEAR_IN_MEANING[1] * (NEAR_IN_MEANING[0] - cell.meaning).max(0.0);
    tracing::debug!(text, question, answerable, agrees, behind, cell.meaning, "judged a cell");
    Ok(probability(BIAS + ANSWERABLE * answerable + AGREES * agrees + BEHIND * behind + narrower - remote))
}

impl Figures<'_> {
    /// The probability that every part of the question is answered.
    pub fn chance(&self) -> f32 {
        self.parts.iter().map(|figures| figures.first().map_or(0.0, |it| it.chance)).fold(1.0, f32::min)
    }

    /// Each figure in a sentence, above its row.
    pub fn answer(&self) -> Evidence {
        let (subject, best) = (&self.found.subject, self.parts.iter().flat_map(|it| it.first()));
        let (language, is_count) = (Language::of(&subject.question), words::how_many().is_match(&subject.question));
        let (mut evidence, mut amounts) = (Evidence::default(), Vec::new());
        for (figure, part) in best.zip(subject.parts()) {
            let (cell, amount) = (&figure.cell.cell, Amount::of(&figure.cell.cell, is_count));
            let owner = part.name.filter(|_| subject.names.len() > 1).map(|it| it.text.as_str());
            let period = Some(&cell.column).filter(|it| it.written != it.name).map(|it| it.written.as_str());
            let asked = part.period.map(|it| &subject.question[it.range.clone()]).filter(|_| period.is_none());
            let group = Some(cell.group.name.as_str()).filter(|_| figure.cell.needs_group(&self.found.lookup.topic));
            let row = Some(cell.label.written.as_str()).filter(|_| !cell.label.name.is_empty());
            let names = [owner, group, row, Some(&cell.column.written), asked];
            let names: Vec<_> = names.into_iter().flatten().filter(|it| !it.is_empty()).collect();
            let (what, page) = (names.join(language.marks().comma), figure.hit.passage.location.page);
            let page = page.map(|page| language.say(Message::Page { page }));
            let place: Vec<_> =
                [cell.table.title.as_str()].into_iter().chain(page.as_deref()).filter(|it| !it.is_empty()).collect();
            let before = what + language.marks().colon;
            let after = Some(place.join(language.marks().comma)).filter(|it| !it.is_empty());
            let after = after.map(|place| language.say(Message::InTable { place: &place })).unwrap_or_default();
            let quote = figure.quote_in(&mut evidence, self.found);
            evidence.quotes[quote].lead.push(sentence(&before, &amount.to_string(), &after));
            amounts.push(amount);
        }
        if let ([first, between @ .., last], Some(quote)) = (&amounts[..], evidence.quotes.last_mut())
            && let Some(difference) = first.difference(last).filter(|_| subject.names.len() < 2)
        {
            let message = if between.is_empty() { Message::Difference } else { Message::DifferenceOfEnds };
            quote.lead.push(sentence(&language.say(message), &difference, ""));
        }
        let span = if let [only] = &amounts[..] { Some(only.to_string()) } else { None };
        let (strength, draft) = (self.chance(), evidence.quotes.clone());
        self.completed(Evidence { grade: Grade::Clear, strength, span, draft, ..evidence })
    }

    /// The likeliest rows, and the first of what `prose` would show.
    pub fn closest(&self, prose: Evidence) -> Evidence {
        let (mut evidence, each) = (Evidence::default(), if self.parts.len() == 1 { 2 } else { 1 });
        for figure in self.parts.iter().flat_map(|figures| figures.iter().take(each)) {
            figure.quote_in(&mut evidence, self.found);
        }
        let (draft, mut closest) = (evidence.quotes.clone(), std::mem::take(&mut evidence.quotes));
        let is_new = |quote: &&Quote| evidence.passages.iter().all(|it| it.id != prose.passages[quote.passage].id);
        if let Some(quote) = prose.quotes.iter().chain(&prose.closest).find(is_new).filter(|_| closest.len() < PASSAGES)
        {
            closest.push(Quote { passage: evidence.passages.len(), ..quote.without_span() });
            evidence.passages.push(prose.passages[quote.passage].clone());
        }
        self.completed(Evidence { grade: Grade::Weak, strength: self.chance(), closest, draft, ..evidence })
    }

    fn completed(&self, mut evidence: Evidence) -> Evidence {
        let others = self.found.listed.iter().filter(|it| evidence.passages.iter().all(|shown| shown.id != it.id));
        let others: Vec<_> = others.take(PASSAGES.saturating_sub(evidence.passages.len())).cloned().collect();
        evidence.passages.extend(others);
        evidence.caveats.splice(..0, self.found.caveats.clone());
        Evidence { listed: self.found.listed.clone(), ..evidence }
    }
}

impl Figure<'_> {
    /// Adds its row to the quotes unless that is there, and says which it is.
    fn quote_in(&self, evidence: &mut Evidence, found: &Retrieved) -> usize {
        let Hit { window, passage, document, .. } = self.hit;
        let row = window.units.iter().position(|unit| unit.range.contains(&self.cell.cell.row.start));
        let (text, parts) = window.excerpt(&BTreeSet::from_iter(row));
        let is_there = |it: &Quote| it.text == text && evidence.passages[it.passage].id == passage.id;
        evidence.quotes.iter().position(is_there).unwrap_or_else(|| {
            let caveat = Caveat::of_file(document, found.files_are_here);
            evidence.caveats.extend(caveat.filter(|caveat| !evidence.caveats.contains(caveat)));
            evidence.quotes.push(Quote::new(evidence.passages.len(), text.clone(), parts, false));
            evidence.passages.push(passage.clone());
            evidence.quotes.len() - 1
        })
    }
}
