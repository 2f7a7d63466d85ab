//! Works a cell with no chat model: ranks the document's candidates, has the judge read the best, and takes a value.

use std::collections::HashSet;

use super::fitted::{self, Fit, Signal, Signals};
use super::value::{self, Value};
use super::{Cell, Column, Kind, polarity, topic};
use crate::context::Context;
use crate::error::Result;
use crate::model::Judge;
use crate::search::odds::log_odds;
use crate::search::{Candidate, Candidates, Evidence, Grade, Quote, RerankerKind, Searcher};
use crate::store::documents::DocumentRow;
use crate::text::language::is_beyond_english;

/// A table shows a value without its quote, so a cell needs this many times the odds that an answer needs.
const CAUTION: f32 = 2.0;
/// Below these logits a text is on another subject, and is unlikely to answer.
const UNRELATED: f32 = -10.0;
const REMOTE: f32 = -7.0;
/// The judge chooses among so many candidates, of so many bytes in all, that have this much of the best one's share.
const RIVALS: usize = 4;
const RIVALS_BYTES: usize = 300;
const RIVAL_SHARE: f32 = 0.1;
/// A candidate with more than this share is the favourite.
const FAVOURITE: f32 = 0.5;
/// If the judge is less likely than this to give any answer, it is asked nothing more.
const ANSWERABLE: f32 = 0.1;
/// From this chance of giving an answer, the judge counts as sure of it.
const SURELY_ANSWERABLE: f32 = 0.9;
/// The most that one opinion of the judge counts for, in log-odds.
const SUREST: f32 = 5.0;
/// A chat model gets so many passages.
const PASSAGES: usize = 3;

pub struct Reader<'a> {
    pub searcher: &'a Searcher,
    /// It is narrowed to the document.
    pub context: &'a Context,
    pub column: &'a Column,
    pub document: &'a DocumentRow,
    /// The chance from which the search calls an answer clear.
    pub refusal_threshold: f32,
}

struct Ranked {
    candidate: Candidate,
    signals: Signals,
}

/// The candidate that was chosen, and what the judge made of it.
struct Reading<'a> {
    candidate: &'a Candidate,
    quote: Quote,
    /// The few words that answer.
    span: Option<String>,
    /// The judge's yes or no.
    is_so: Option<bool>,
    fit: Fit,
    signals: Signals,
}

impl<'a> Reading<'a> {
    fn of(Ranked { candidate, signals }: &'a Ranked, fit: Fit) -> Self {
        Self { candidate, quote: candidate.quote.clone(), span: None, is_so: None, fit, signals: signals.clone() }
    }
}

impl Reader<'_> {
    pub fn cell(&self) -> Result<(Cell, Evidence)> {
        let Column { question, kind, .. } = self.column;
        let look_up = (!matches!(kind, Kind::YesNo | Kind::Choice)).then_some(self.refusal_threshold);
        let (value, evidence) = match self.searcher.candidates(self.context, question, look_up)? {
            Candidates::LookedUp(evidence) => {
                let whole_quote = (*kind == Kind::Text && evidence.grade == Grade::Clear).then(Value::default);
                (evidence.span.as_ref().and_then(|span| Value::marked(*kind, span)).or(whole_quote), evidence)
            }
            Candidates::Scored { all, reranker, rest } => self.choose(all, reranker, rest)?,
        };
        let cell = match value {
            Some(value) => Cell::stated(self.column, &evidence, value),
            None => Cell::not_stated(self.column, &evidence),
        };
        Ok((cell, evidence))
    }

    /// There is a value only if the evidence is clear. `rest` is the evidence without a quote.
    fn choose(
        &self,
        all: Vec<Candidate>,
        reranker: Option<RerankerKind>,
        mut rest: Evidence,
    ) -> Result<(Option<Value>, Evidence)> {
        let fit = match reranker {
            Some(RerankerKind::English) => Fit::English,
            Some(RerankerKind::Multilingual) => Fit::Multilingual,
            None => Fit::Keywords,
        };
        let ranked = self.ranked(all, fit);
        let is_related = |best: &&Ranked| match fit {
            Fit::Keywords => best.signals[&Signal::Coverage] > 0.0,
            _ => best.candidate.logit > UNRELATED,
        };
        let Some(best) = ranked.first().filter(is_related) else { return Ok((None, rest)) };
        let question = &self.column.question;
        let is_english = !is_beyond_english(question) && !is_beyond_english(&best.candidate.text);
        let judge = if is_english && fit != Fit::Keywords { self.searcher.judge(self.context)? } else { None };
        let reading = match judge.as_deref() {
            Some(judge) if self.column.kind == Kind::YesNo => self.ask_yes_or_no(judge, &ranked)?,
            Some(judge) => self.ask_for_answer(judge, &ranked)?,
            None => Reading::of(best, fit),
        };
        self.record(fit, &ranked, &reading);

        let Candidate { heading, text, passage, is_in_scope, .. } = reading.candidate;
        let may_answer =
            *is_in_scope && (judge.is_some() || topic::has_its_figures(question, &format!("{heading}{text}")));
        let strength = fitted::verdict(reading.fit, &reading.signals) * f32::from(may_answer);
        let is_clear = may_answer && strength >= self.threshold();
        let value = if is_clear { self.value(&reading, judge.as_deref())? } else { None };
        let value = value.filter(|_| !self.is_of_an_earlier_year(text, &rest));

        let others = ranked.iter().map(|it| &it.candidate.passage).chain(&rest.passages);
        let mut passages = vec![passage.clone()];
        for other in others {
            if passages.len() < PASSAGES && passages.iter().all(|held| held.id != other.id) {
                passages.push(other.clone());
            }
        }
        (rest.passages, rest.strength) = (passages, strength);
        let Reading { quote, span, .. } = reading;
        let evidence = match is_clear {
            true => Evidence { grade: Grade::Clear, quotes: vec![quote], span, ..rest },
            false => Evidence { grade: Grade::Weak, closest: vec![quote], ..rest },
        };
        Ok((value, evidence))
    }

    fn threshold(&self) -> f32 {
        CAUTION * self.refusal_threshold / (1.0 + (CAUTION - 1.0) * self.refusal_threshold)
    }

    /// Best first, and without those that only repeat the question.
    fn ranked(&self, mut all: Vec<Candidate>, fit: Fit) -> Vec<Ranked> {
        let Column { question, kind, .. } = self.column;
        all.retain(|it| !topic::is_label(question, &it.text));
        // A reranker reads the headings. Without one, their words have to count here.
        let words = |it: &Candidate| if fit == Fit::Keywords { it.heading.clone() + &it.text } else { it.text.clone() };
        let texts: Vec<_> = all.iter().map(words).collect();
        let coverages = topic::coverages(question, &Vec::from_iter(texts.iter().map(String::as_str)));
        let mut ranked = Vec::<Ranked>::new();
        for (candidate, coverage) in all.into_iter().zip(coverages) {
            let mut signals = Signals::from([
                (Signal::Bias, 1.0),
                (Signal::Logit, candidate.logit),
                (Signal::PassageLogit, candidate.passage_logit),
                (Signal::Meaning, candidate.meaning),
                (Signal::Coverage, coverage),
                (Signal::Typed, f32::from(value::may_be_in(self.column, &candidate.text))),
                (Signal::Opening, f32::from(candidate.is_in_opening && *kind != Kind::YesNo)),
            ]);
            signals.insert(Signal::Share, (fitted::pick(fit, &signals) + candidate.credit).exp());
            ranked.push(Ranked { candidate, signals });
        }
        ranked.sort_by(|a, b| b.signals[&Signal::Share].total_cmp(&a.signals[&Signal::Share]));
        // The items of a short list are each quoted with the whole list.
        let mut quoted = HashSet::new();
        ranked.retain(|it| quoted.insert(it.candidate.text.clone()));
        let total: f32 = ranked.iter().map(|it| it.signals[&Signal::Share]).sum();
        ranked.iter_mut().for_each(|it| _ = it.signals.entry(Signal::Share).and_modify(|odds| *odds /= total));
        ranked
    }

    /// The judge looks for a short answer among the best candidates, and then reads the chosen one alone. Beside its
    /// rivals, a near miss would pass for an answer. The readings are most of a cell's cost, so often one is spared.
    fn ask_for_answer<'r>(&self, judge: &Judge, ranked: &'r [Ranked]) -> Result<Reading<'r>> {
        let (question, rivals) = (&self.column.question, rivals(ranked));
        let agrees = |Candidate { heading, text, .. }: &Candidate| judge.agrees(question, &format!("{heading}{text}"));
        let mut reading = Reading::of(rivals[0], Fit::Judge);
        // Most remote texts fail the shorter reading, so there it comes first.
        let screened = (reading.candidate.logit < REMOTE).then(|| agrees(reading.candidate)).transpose()?;
        reading.signals.extend([(Signal::Agrees, screened.unwrap_or(SUREST).max(-SUREST)), (Signal::Marked, 0.0)]);
        if !self.could_be_clear(&reading) {
            return Ok(reading);
        }
        let assessment = judge.assess(question, &under_headings(&rivals))?;
        if assessment.answerable < ANSWERABLE {
            reading.signals.insert(Signal::Agrees, -SUREST);
            return Ok(reading);
        }
        let is_answer = |words: &str| {
            let is_new = self.column.kind == Kind::Choice || topic::adds_to(question, words);
            is_new && Value::marked(self.column.kind, words).is_some()
        };
        let mut quotes: Vec<_> = rivals.iter().map(|it| it.candidate.quote.clone()).collect();
        if let Some((at, words)) = Quote::mark_answer(&assessment, &mut quotes)?.filter(|it| is_answer(&it.1)) {
            let quote = quotes.swap_remove(at);
            reading = Reading { quote, span: Some(words), ..Reading::of(rivals[at], Fit::Judge) };
        }
        // The other reading hardly ever goes against words that the judge is sure of, in the reranker's favourite.
        let is_sure = reading.span.is_some() && assessment.answerable >= SURELY_ANSWERABLE;
        let opinion = match screened.filter(|_| std::ptr::eq(reading.candidate, &rivals[0].candidate)) {
            Some(opinion) => opinion,
            None if is_sure && reading.signals[&Signal::Share] > FAVOURITE => log_odds(assessment.answerable),
            None => agrees(reading.candidate)?,
        };
        reading.signals.insert(Signal::Agrees, opinion.clamp(-SUREST, SUREST));
        // The answer may stand in the heading alone, as the date of a meeting does.
        if reading.span.is_none() && self.could_be_clear(&reading) {
            let heading = reading.candidate.heading.as_str();
            let words =
                assessment.short_answer(&[heading])?.map(|(_, place)| heading[place].trim_matches([' ', ',', ':']));
            reading.span = words.filter(|words| is_answer(words)).map(str::to_owned);
        }
        reading.signals.insert(Signal::Marked, f32::from(reading.span.is_some()));
        Ok(reading)
    }

    /// Whether it would be clear if the judge found the few words that answer.
    fn could_be_clear(&self, reading: &Reading) -> bool {
        let mut signals = reading.signals.clone();
        signals.insert(Signal::Marked, 1.0);
        fitted::verdict(reading.fit, &signals) >= self.threshold()
    }

    /// The judge doubts that a denial answers a question, so it is asked whether the text bears the question out.
    fn ask_yes_or_no<'r>(&self, judge: &Judge, ranked: &'r [Ranked]) -> Result<Reading<'r>> {
        let mut reading = Reading::of(&ranked[0], Fit::YesNo);
        let text = &reading.candidate.text;
        // It reads capitals letter by letter, and legal disclaimers are written in them.
        let is_in_capitals = text.matches(char::is_uppercase).count() > text.matches(char::is_lowercase).count();
        let text = if is_in_capitals { text.to_lowercase() } else { text.clone() };
        let opinion = judge.entails(&format!("{}{text}", reading.candidate.heading), &self.column.question)?;
        let share = opinion.supported.max(opinion.contradicted);
        reading.signals.insert(Signal::Decided, log_odds(share).clamp(-SUREST, SUREST));
        Ok(Reading { is_so: Some(opinion.supported > opinion.contradicted), ..reading })
    }

    /// Nothing, if the quote has no value of the column's type. A value with no words leaves the quote to stand for it.
    fn value(&self, reading: &Reading, judge: Option<&Judge>) -> Result<Option<Value>> {
        let (Column { question, kind, .. }, Reading { candidate, span, .. }) = (self.column, reading);
        let own_words = || {
            let marked = span.as_ref().and_then(|span| Value::marked(*kind, span));
            marked.or_else(|| Value::typed(self.column, &candidate.text))
        };
        Ok(match kind {
            Kind::YesNo => {
                let is_so = reading.is_so.or_else(|| polarity::of(question, candidate));
                is_so.map(|is_so| Value::of(Kind::YesNo, if is_so { "yes" } else { "no" }))
            }
            Kind::Choice => self.choice(reading, judge)?.map(|choice| Value::of(Kind::Choice, choice)),
            // The judge has agreed to a text that has no date but in its heading, as the notes of a release have.
            Kind::Date if judge.is_some() && !value::may_be_in(self.column, &candidate.text) => {
                own_words().or_else(|| Value::typed(self.column, &candidate.heading))
            }
            Kind::Number | Kind::Date => own_words(),
            Kind::Text => own_words().or_else(|| Some(Value::sentence(question, candidate))),
        })
    }

    /// The one that the text names. Failing that, the judge is asked how likely it would be to reply with each.
    fn choice(&self, Reading { candidate, span, .. }: &Reading, judge: Option<&Judge>) -> Result<Option<&str>> {
        let Column { question, choices, .. } = self.column;
        let named = span.iter().chain([&candidate.text]).find_map(|text| value::choice_in(self.column, text));
        let Some(judge) = judge.filter(|_| named.is_none()) else { return Ok(named) };
        let options: Vec<_> = choices.iter().map(String::as_str).collect();
        let question = format!("{}: {}", question.trim_end_matches('?'), options.join(" or "));
        let reply = judge.assess(&question, &candidate.text)?.short_answer(&options)?;
        Ok(reply.filter(|(at, place)| options[*at][place.clone()].trim() == options[*at]).map(|(at, _)| options[at]))
    }

    /// A report repeats much for the years before, and a question that names no year is about its own.
    fn is_of_an_earlier_year(&self, text: &str, evidence: &Evidence) -> bool {
        let year = self.document.year_of_report().filter(|_| !self.column.question.contains(char::is_numeric));
        let others = evidence.listed.iter().map(|passage| passage.text.as_str());
        year.is_some_and(|year| value::is_of_an_earlier_year(text, year, others))
    }

    /// Logs what `bench/fit_grid.py` fits to.
    fn record(&self, pick: Fit, ranked: &[Ranked], reading: &Reading) {
        tracing::debug!(cell = %serde_json::json!({
            "path": self.document.file.path,
            "question": self.column.question,
            "pick": [pick, Vec::from_iter(ranked.iter().map(|it| (&it.candidate.text, &it.signals)))],
            "verdict": [reading.fit, reading.signals],
        }), "signals");
    }
}

/// The best candidate, and those near it that there is room for.
fn rivals(ranked: &[Ranked]) -> Vec<&Ranked> {
    let (mut rivals, mut bytes) = (vec![&ranked[0]], ranked[0].candidate.text.len());
    for other in ranked.iter().take(RIVALS).skip(1) {
        let is_near = other.signals[&Signal::Share] >= RIVAL_SHARE * ranked[0].signals[&Signal::Share];
        if is_near && bytes + other.candidate.text.len() <= RIVALS_BYTES {
            bytes += other.candidate.text.len();
            rivals.push(other);
        }
    }
    rivals
}

/// In the document's order, with each heading once.
fn under_headings(rivals: &[&Ranked]) -> String {
    let mut candidates: Vec<_> = rivals.iter().map(|it| &it.candidate).collect();
    candidates.sort_by_key(|it| it.start);
    let section = |all: &[&Candidate]| {
        all[0].heading.clone() + &all.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n")
    };
    candidates.chunk_by(|a, b| a.heading == b.heading).map(section).collect::<Vec<_>>().join("\n")
}
