//! From a question to the text that answers it, and the chance that it does.
//!
//! A [`Question`] is retrieved for, what was found is read, and the best of it is composed into
//! quotes. Models only give signals; `fitted` turns those into an order and a probability.

mod caveat;
mod compose;
mod fitted;
mod read;
mod retrieve;
mod span;
mod stretch;
mod units;
mod verdict;
mod versions;
mod witness;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::caveat::Caveat;
use self::compose::{Excerpt, Length};
use self::read::Reading;
use self::retrieve::Retrieved;
use super::Searcher;
use crate::context::Context;
use crate::document::Passage;
use crate::error::Result;
use crate::language::is_beyond_english;

const PASSAGES: usize = 3;
/// In log-odds, for the chance that a wording other than the first is not what was meant.
const LATER_WORDING: f32 = -1.5;

/// What the user asked, as it was understood.
pub struct Question<'a> {
    /// The ways to word it without the conversation, likeliest first.
    pub wordings: Vec<&'a str>,
    /// The question that the longest wording borrows from, whose answer is not wanted again.
    pub follows: Option<&'a str>,
    /// A glob, a file or a folder.
    pub path: Option<&'a str>,
}

/// How well the documents were found to answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = Evidence)]
pub enum Grade {
    /// Nothing on the subject was found.
    #[default]
    None,
    /// The closest text may not be the answer.
    Weak,
    Clear,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Evidence {
    #[serde(rename = "evidence")]
    pub grade: Grade,
    /// The best three, the quoted ones first.
    pub passages: Vec<Passage>,
    /// The text that answers, when the evidence is clear.
    pub quotes: Vec<Quote>,
    /// The closest text, when it is weak.
    pub closest: Vec<Quote>,
    /// The few words of a quote that answer.
    pub span: Option<String>,
    /// The chance that the quotes answer, which is compared with `search.refusal_threshold`.
    pub strength: f32,
    pub caveats: Vec<Caveat>,
    /// What the quotes are, or would be under a lower threshold.
    #[serde(skip)]
    pub draft: Vec<Quote>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Quote {
    /// An index into the passages.
    pub passage: usize,
    pub text: String,
    /// Where the span stands in the text.
    #[serde(skip)]
    pub span: Option<std::ops::Range<usize>>,
}

impl Evidence {
    pub fn is_sufficient(&self) -> bool {
        self.grade == Grade::Clear
    }
}

/// One wording of the question, read and quoted.
struct Draft {
    reading: Reading,
    excerpts: Vec<Excerpt>,
    /// The log-odds that they answer, before the judge has read them.
    odds: f32,
    /// What the wording adds to any log-odds.
    prior: f32,
}

impl Searcher {
    /// The same as [`Self::answer`], for a question that stands alone.
    pub fn evidence(&self, context: &Context, question: &str, path: Option<&str>) -> Result<Evidence> {
        self.answer(context, &Question { wordings: vec![question], follows: None, path })
    }

    pub fn answer(&self, context: &Context, question: &Question) -> Result<Evidence> {
        let mut best: Option<Draft> = None;
        for wording in &question.wordings {
            let Some(retrieved) = self.retrieve(context, wording, question.path)? else { break };
            if retrieved.asks_for_overview {
                let excerpts = compose::overview(&retrieved);
                let quotes = quotes(&retrieved, &excerpts);
                return Ok(Evidence { grade: Grade::Clear, strength: 1.0, quotes, ..cited(&retrieved, &excerpts, []) });
            }
            let borrows = question.wordings.iter().all(|other| other.len() <= wording.len());
            let reading = self.read(context, retrieved, question.follows.filter(|_| borrows))?;
            let excerpts = compose::excerpts(&reading, Length::Answer);
            let prior = if best.is_some() { LATER_WORDING } else { 0.0 };
            let odds = prior + verdict::odds(&reading, &excerpts, None);
            if best.as_ref().is_none_or(|first| odds > first.odds) {
                best = Some(Draft { reading, excerpts, odds, prior });
            }
            if odds > 0.0 {
                break;
            }
        }
        let empty = || Ok(Evidence { caveats: vec![Caveat::EmptyCollection], ..Evidence::default() });
        best.map_or_else(empty, |draft| self.conclude(context, draft))
    }

    fn conclude(&self, context: &Context, Draft { reading, mut excerpts, mut odds, prior }: Draft) -> Result<Evidence> {
        let (retrieved, question) = (&reading.retrieved, reading.question());
        let is_related = verdict::is_related(&reading, &excerpts);
        let mut draft = quotes(retrieved, &excerpts);
        let can_be_judged = reading.panel.reranker.is_some()
            && !is_beyond_english(question)
            && !draft.iter().any(|quote| is_beyond_english(&quote.text));
        let judge = if is_related && can_be_judged { self.judge(context)? } else { None };
        let hearing = judge.as_ref().map(|judge| verdict::hear(judge, &reading, &excerpts)).transpose()?;
        if hearing.is_some() {
            odds = prior + verdict::odds(&reading, &excerpts, hearing.as_ref());
        }
        let strength = fitted::probability(odds);
        let grade = match f64::from(strength) >= self.settings.search.refusal_threshold {
            true if !excerpts.is_empty() => Grade::Clear,
            _ if is_related => Grade::Weak,
            _ => Grade::None,
        };
        let mut caveat = None;
        match grade {
            Grade::Clear => caveat = versions::set_beside_rival(&reading, &mut excerpts),
            Grade::Weak => excerpts = compose::excerpts(&reading, Length::Closest),
            Grade::None => excerpts.clear(),
        }
        let mut evidence = Evidence { grade, strength, ..cited(retrieved, &excerpts, reading.sources_in_order()) };
        evidence.caveats.extend(caveat);
        if grade == Grade::Clear {
            draft = quotes(retrieved, &excerpts);
            // Of two versions, neither's words are the answer.
            if let Some((judge, hearing)) =
                judge.as_ref().zip(hearing.as_ref()).filter(|_| !evidence.caveats.iter().any(Caveat::is_of_rivals))
            {
                evidence.span = span::mark(judge, hearing, &mut draft)?;
            }
            evidence.quotes.clone_from(&draft);
        } else {
            evidence.closest = quotes(retrieved, &excerpts);
        }
        Ok(Evidence { draft, ..evidence })
    }
}

fn quotes(retrieved: &Retrieved, excerpts: &[Excerpt]) -> Vec<Quote> {
    let quote = |(passage, excerpt): (usize, &Excerpt)| Quote { passage, text: excerpt.written(retrieved), span: None };
    excerpts.iter().enumerate().map(quote).collect()
}

/// The quoted passages, filled up with the first of the `others`, and what a reader should know of them.
fn cited(retrieved: &Retrieved, excerpts: &[Excerpt], others: impl IntoIterator<Item = usize>) -> Evidence {
    let mut evidence = Evidence { caveats: retrieved.caveats.clone(), ..Evidence::default() };
    for excerpt in excerpts {
        let source = &retrieved.sources[excerpt.source];
        evidence.passages.push(source.stretch.widened(&source.passage, &excerpt.units));
        let caveat = Caveat::of_file(&source.document, retrieved.files_are_here);
        evidence.caveats.extend(caveat.filter(|caveat| !evidence.caveats.contains(caveat)));
    }
    let others = others.into_iter().filter(|&other| excerpts.iter().all(|excerpt| excerpt.source != other));
    let others = others.take(PASSAGES.saturating_sub(excerpts.len()));
    evidence.passages.extend(others.map(|other| retrieved.sources[other].passage.clone()));
    evidence
}
