//! From a question to the text that answers it, and the chance that it does.
//!
//! A [`Question`] is retrieved for, what was found is read, and the best of it is composed into
//! quotes. Models only give signals; `fitted` turns those into an order and a probability.

mod candidates;
mod caveat;
mod clause;
mod code;
mod compose;
mod figures;
mod fitted;
mod links;
mod read;
mod retrieve;
mod scope;
mod span;
mod verdict;
mod versions;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use self::candidates::{Candidate, Candidates, RerankerKind};
pub use self::caveat::Caveat;
use self::compose::Excerpt;
pub use self::fitted::use_weights;
use self::fitted::{Decision, Fit};
use self::read::Shortlist;
use self::retrieve::{Hit, Retrieved};
use self::verdict::Verdict;
use super::keywords::without_frames;
use super::{Searcher, cells, periods, subject, units};
use crate::context::Context;
use crate::document::markdown::without_markers;
use crate::document::{Element, Part, Passage, Span};
use crate::error::Result;
use crate::text::language::is_beyond_english;
use crate::text::terms;

const PASSAGES: usize = 3;
/// If an answer is less likely than this, other ways to answer are tried too.
const BEYOND_DOUBT: f32 = 0.9;
/// A question with fewer terms, such as "Who do I tell?", means nothing without its background.
const TERMS_ALONE: usize = 2;
/// The chance that the second wording of a follow-up is what was meant.
const SECOND_WORDING: f32 = 0.75;

/// What the user asked, as it was understood.
pub struct Question<'a> {
    /// One or two ways to word it without the conversation, the likelier first.
    pub wordings: Vec<&'a str>,
    /// The question that the longest wording borrows from, whose answer is not wanted again.
    pub follows: Option<&'a str>,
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
    /// What the search found, best first, for a caller that wants more than three passages.
    #[serde(skip)]
    pub listed: Vec<Passage>,
}

impl Evidence {
    pub const MOST_LISTED: usize = 20;
}

#[derive(Debug, Clone, Serialize)]
pub struct Quote {
    /// An index into the passages.
    pub passage: usize,
    pub text: String,
    /// The text as typed parts.
    #[serde(skip)]
    parts: Vec<Part>,
    /// What is shown before it: a figure that it holds, or a heading that answers.
    #[serde(skip)]
    lead: Vec<Part>,
    /// Where the span stands in the text.
    #[serde(skip)]
    span: Option<std::ops::Range<usize>>,
    /// Whether it has only some rows or items of a table or a list.
    #[serde(skip)]
    pub is_partial: bool,
}

impl Quote {
    fn new(passage: usize, text: String, parts: Vec<Part>, is_partial: bool) -> Self {
        Self { passage, text, parts, lead: Vec::new(), span: None, is_partial }
    }

    /// Returns the quote's parts, with the span emphasised and the marker of citation `number` at their end.
    pub fn cited(&self, number: usize) -> Vec<Part> {
        let mut parts = self.parts.clone();
        self.span.iter().for_each(|span| Part::emphasise(&mut parts, span));
        parts.last_mut().into_iter().for_each(|last| last.citation = Some(number));
        [self.lead.clone(), parts].concat()
    }

    pub fn opens_with_table(&self) -> bool {
        matches!(self.parts.first(), Some(Part { element: Element::Table { .. }, .. }))
    }

    pub fn without_span(&self) -> Self {
        Self { span: None, lead: Vec::new(), ..self.clone() }
    }
}

/// What one wording of a question would be answered with.
struct Draft<'a> {
    shortlist: Shortlist<'a>,
    excerpts: Vec<Excerpt<'a>>,
    verdict: Verdict,
}

impl Searcher {
    pub fn answer(&self, context: &Context, Question { wordings, follows }: &Question) -> Result<Evidence> {
        if let Some(first) = wordings.first().filter(|wording| super::clause::ClauseQuery::by(wording).is_some())
            && let Some(Some(evidence)) = self.collections.view(context, |view| clause::quoted(view, first))?
        {
            return Ok(evidence);
        }
        let again = follows.zip(wordings.last()).and_then(|(earlier, last)| cells::asked_again(earlier, last));
        let (wordings, follows) = again.as_deref().map_or((wordings.clone(), *follows), |again| (vec![again], None));
        let found = wordings.iter().map(|wording| self.retrieve(context, wording));
        let Some(found) = found.collect::<Result<Option<Vec<_>>>>()? else {
            return Ok(Evidence { caveats: vec![Caveat::EmptyCollection], ..Evidence::default() });
        };
        let threshold = self.settings.search.refusal_threshold as f32;
        let each_year = periods::with_each_year(wordings[0]).map_or(Ok(None), |it| self.retrieve(context, &it))?;
        // A range that is too long, or that has a gap, still has its ends.
        let figures = match each_year.as_ref().map_or(Ok(None), |it| self.figures(context, it))? {
            Some(all) if all.chance() >= threshold => Some(all),
            _ => self.figures(context, &found[0])?,
        };
        if let Some(figures) = figures.as_ref().filter(|it| it.chance() >= threshold.max(BEYOND_DOUBT)) {
            return Ok(figures.answer());
        }
        let mut quoted = self.quote(context, &found, &Question { wordings: wordings.clone(), follows })?;
        // Background draws passages on its own subject, so the question is tried without it too. Something fits so
        // few words in any collection, and so the judge still reads the whole message.
        if let ([message], true) = (&wordings[..], quoted.strength < BEYOND_DOUBT)
            && let Some(alone) = units::questions_among_statements(message)
            && terms::of(&without_frames(&alone)).len() >= TERMS_ALONE
            && let Some(retrieved) = self.retrieve(context, &alone)?
            && let Some(draft) = self.draft(context, &retrieved, None, 1.0)?
        {
            let alone = self.conclude(context, draft, &found[0].subject.question)?;
            quoted = if alone.strength > quoted.strength.max(threshold / 2.0) { alone } else { quoted };
        }
        Ok(match figures {
            Some(it) if it.chance() >= threshold.max(quoted.strength) => it.answer(),
            Some(it)
                if quoted.grade < Grade::Clear
                    && (it.chance() >= quoted.strength || found[0].lookup.parts.len() > 1) =>
            {
                it.closest(quoted)
            }
            _ => quoted,
        })
    }

    /// From the wording that is likeliest to be answered. `found` has what each of them found.
    fn quote(&self, context: &Context, found: &[Retrieved], question: &Question) -> Result<Evidence> {
        let mut best = None::<Draft>;
        for (retrieved, prior) in found.iter().zip([1.0, SECOND_WORDING]) {
            let to_beat = best.as_ref().map_or(-1.0, |draft| draft.verdict.chance());
            if to_beat >= prior {
                break;
            }
            let borrows = found.iter().all(|other| other.subject.question.len() <= retrieved.subject.question.len());
            let draft = self.draft(context, retrieved, question.follows.filter(|_| borrows), prior)?;
            best = draft.filter(|it| it.verdict.chance() > to_beat).or(best);
        }
        let Some(best) = best else { return Ok(cited(&found[0], &[], found[0].hits.iter().collect())) };
        let asked = match (&question.wordings[..], question.follows) {
            // The judge would hold the quote to the earlier question's subject, which this one replaces.
            ([joined, subject], Some(earlier)) if joined.ends_with(earlier) => format!("What about {subject}?"),
            _ => best.shortlist.retrieved.subject.question.clone(),
        };
        self.conclude(context, best, &asked)
    }

    /// `prior` is the chance that this wording is what was meant.
    fn draft<'a>(
        &self,
        context: &Context,
        found: &'a Retrieved,
        follows: Option<&str>,
        prior: f32,
    ) -> Result<Option<Draft<'a>>> {
        let shortlist = self.read(context, found, follows)?;
        let excerpts = compose::excerpts(&shortlist, compose::ANSWER);
        Ok(Verdict::of(&shortlist, &excerpts, prior).map(|verdict| Draft { shortlist, excerpts, verdict }))
    }

    /// Has the judge read the quotes as the answer to `question` where it can, and grades them.
    fn conclude(&self, context: &Context, draft: Draft, question: &str) -> Result<Evidence> {
        let Draft { shortlist, mut excerpts, mut verdict } = draft;
        let threshold = self.settings.search.refusal_threshold as f32;
        // A long document's passages seldom say whose it is, or of which year.
        let reading = |it: &Excerpt| match shortlist.retrieved.subject.name_of(&it.hit.document) {
            Some(name) if subject::is_long(&it.hit.document) => {
                let year = subject::year_of(&it.hit.document).map(|year| format!(" in {year}")).unwrap_or_default();
                format!("{}{year}, {}", name.text, it.reading())
            }
            _ => it.reading(),
        };
        let reading = excerpts.iter().map(reading).collect::<Vec<_>>().join("\n");
        let is_english = !is_beyond_english(&shortlist.retrieved.keywords.text) && !is_beyond_english(&reading);
        let judge = if is_english && verdict.needs_judging() { self.judge(context)? } else { None };
        let assessment = judge.as_ref().map(|judge| judge.assess(question, &reading)).transpose()?;
        if let (Some(judge), Some(assessment)) = (&judge, &assessment) {
            verdict.weigh(Fit::of_judge(judge), assessment, threshold)?;
        }
        let (draft, strength) = (quotes(&excerpts), verdict.chance());
        let quoted: String = draft.iter().map(|quote| quote.text.as_str()).collect();
        fitted::record(Decision::Verdict, verdict.fit, [(&*quoted, &verdict.signals)]);

        let mut nearest: Vec<_> = shortlist.retrieved.hits.iter().collect();
        nearest.sort_by(|a, b| shortlist.share_of(b).total_cmp(&shortlist.share_of(a)));
        if strength < threshold {
            let grade = if verdict.is_related() { Grade::Weak } else { Grade::None };
            let mut excerpts =
                if grade == Grade::Weak { compose::excerpts(&shortlist, compose::CLOSEST) } else { Vec::new() };
            compose::lead_with_the_likeliest(&shortlist, &mut excerpts);
            let closest = quotes(&excerpts);
            return Ok(Evidence { grade, strength, closest, draft, ..cited(shortlist.retrieved, &excerpts, nearest) });
        }
        let rivals = versions::add_conflicting_version(&shortlist, &mut excerpts);
        if rivals.is_none() {
            compose::lead_with_the_likeliest(&shortlist, &mut excerpts);
        }
        let (mut evidence, mut quotes) = (cited(shortlist.retrieved, &excerpts, nearest), quotes(&excerpts));
        // If two versions disagree, no words are marked as the answer.
        let assessment = assessment.as_ref().filter(|_| rivals.is_none());
        let mut span = assessment.map_or(Ok(None), |it| span::mark(it, &mut quotes))?;
        if span.is_none() {
            span = span::show_answering_heading(assessment, &shortlist.retrieved.keywords, &excerpts, &mut quotes)?;
        }
        evidence.caveats.extend(rivals);
        Ok(Evidence { grade: Grade::Clear, strength, span, draft: quotes.clone(), quotes, ..evidence })
    }
}

/// A line that kb puts before a quote, with `answer` emphasised. The document's words in it stay plain text.
fn sentence(before: &str, answer: &str, after: &str) -> Part {
    let [before, answer, after] = [before, answer, after].map(without_markers);
    let text = format!("{before}{answer}{after}");
    let mut parts = [Part::quoted(Element::Prose { spans: vec![Span::plain(&text)] }, text, "")];
    if !answer.is_empty() {
        Part::emphasise(&mut parts, &(before.len()..before.len() + answer.len()));
    }
    let [mut part] = parts;
    part.is_quoted = false;
    part
}

fn quotes(excerpts: &[Excerpt]) -> Vec<Quote> {
    let quote = |at, it: &Excerpt| Quote::new(at, it.written(), it.hit.window.parts(&it.units), it.is_partial());
    excerpts.iter().enumerate().map(|(passage, it)| quote(passage, it)).collect()
}

/// The quoted passages, filled up with the first of the `others`, and what a reader should know of them.
fn cited(found: &Retrieved, excerpts: &[Excerpt], others: Vec<&Hit>) -> Evidence {
    let mut evidence = Evidence { caveats: found.caveats.clone(), listed: found.listed.clone(), ..Evidence::default() };
    for Excerpt { hit, .. } in excerpts {
        let caveat = Caveat::of_file(&hit.document, found.files_are_here);
        evidence.caveats.extend(caveat.filter(|caveat| !evidence.caveats.contains(caveat)));
    }
    evidence.caveats.extend(excerpts.iter().any(Excerpt::breaks_off).then_some(Caveat::Shortened));
    let mut shown = excerpts.to_vec();
    for other in others.into_iter().filter(|other| excerpts.iter().all(|excerpt| excerpt.hit != *other)) {
        if shown.len() == PASSAGES {
            break;
        }
        // In a long document, neighbouring hits are one stretch, and leave the other places to other pages.
        let stretch = |(at, it): (usize, &Excerpt)| {
            let is_beside = it.hit.document.key == other.document.key && it.hit.ordinal.abs_diff(other.ordinal) == 1;
            let units =
                it.hit.window.units_of(&other.window).filter(|_| is_beside && subject::is_long(&other.document));
            Some((at, units.collect::<Vec<_>>())).filter(|(_, units)| !units.is_empty())
        };
        match shown.iter().enumerate().find_map(stretch) {
            Some((at, units)) => shown[at].units.extend(units),
            None => shown.push(Excerpt { hit: other, units: BTreeSet::new() }),
        }
    }
    evidence.passages = shown.iter().map(|it| it.hit.window.widened(&it.hit.passage, &it.units)).collect();
    evidence
}
