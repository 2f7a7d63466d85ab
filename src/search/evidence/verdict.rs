//! How likely it is that the quotes answer the question, and are not merely on its topic.

use super::code::holds_the_code;
use super::compose::Excerpt;
use super::fitted::{self, Decision, Fit, Signal, Signals};
use super::read::{Candidate, Shortlist};
use super::retrieve::Hit;
use crate::error::Result;
use crate::model::{Assessment, Judge};
use crate::search::words;

/// Below this chance the closest text is on another subject, and the judge could not make it an answer.
const UNRELATED: f32 = 0.1;
/// The log-odds of a quote that lacks the code asked about are at most this. To a model, `E108` and `E201`
/// mean nearly the same.
const WITHOUT_THE_CODE: f32 = -2.0;

pub fn assess<'a>(judge: &'a Judge, question: &str, excerpts: &[Excerpt]) -> Result<Assessment<'a>> {
    let read = |Excerpt { hit: Hit { window, .. }, units }: &Excerpt| {
        window.under_heading(&units.iter().map(|&unit| window.units[unit].reading()).collect::<Vec<_>>().join(" "))
    };
    judge.assess(question, &excerpts.iter().map(read).collect::<Vec<_>>().join("\n"))
}

pub struct Verdict {
    pub odds: f32,
    /// Whether the quotes are on the question's subject at all, by their meaning and words alone.
    pub is_related: bool,
}

/// Of each unit's signals, the greatest among those quoted counts.
pub fn of(shortlist: &Shortlist, excerpts: &[Excerpt], assessment: Option<&Assessment>) -> Verdict {
    let Some(best) = shortlist.candidates.first() else {
        return Verdict { odds: f32::NEG_INFINITY, is_related: false };
    };
    let is_quoted = |it: &&Candidate| excerpts.iter().any(|of| of.hit == it.hit && of.units.contains(&it.unit));
    let (quoted, keywords) = (shortlist.candidates.iter().filter(is_quoted), &shortlist.retrieved.keywords);
    let mut signals = Signals::from([
        (Signal::Bias, 1.0),
        (Signal::QuotedShare, quoted.clone().map(|candidate| candidate.share).sum()),
        (Signal::PassageShare, shortlist.share_of(best.hit)),
        (Signal::KnownCoverage, keywords.known_share()),
        (Signal::FirstPerson, words::first_person().is_match(&keywords.text).into()),
    ]);
    for (signal, value) in quoted.flat_map(|candidate| &candidate.signals) {
        signals.entry(*signal).and_modify(|greatest| *greatest = greatest.max(*value)).or_insert(*value);
    }
    let unjudged = if shortlist.fit == Fit::Multilingual && best.is_foreign { Fit::Across } else { shortlist.fit };
    let mut fit = unjudged;
    if let Some(Assessment { answerable, agrees, .. }) = assessment {
        signals.extend([(Signal::Answerable, (answerable / (1.0 - answerable)).ln()), (Signal::Agrees, *agrees)]);
        fit = Fit::Judged;
    }
    fitted::record(Decision::Verdict, fit, &excerpts.iter().map(Excerpt::written).collect::<String>(), &signals);
    let odds = |fit| fitted::odds(Decision::Verdict, fit, &signals);
    let has_every_word = signals.get(&Signal::UnitCoverage).is_some_and(|&share| share >= 1.0);
    // A code is no word to the judge, which doubts even the row that explains it.
    let bounded = match holds_the_code(&keywords.text, &best.hit.terms) {
        Some(false) => odds(fit).min(WITHOUT_THE_CODE),
        Some(true) if has_every_word => odds(fit).max(odds(unjudged)),
        _ => odds(fit),
    };
    Verdict { odds: bounded, is_related: fitted::probability(odds(fit.min(Fit::Vectors))) >= UNRELATED }
}
