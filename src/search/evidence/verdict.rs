//! How likely it is that the quotes answer the question, and are not merely on its topic.

use super::code::holds_the_code;
use super::compose::Excerpt;
use super::fitted::{self, Decision, Fit, Signal, Signals};
use super::read::Shortlist;
use super::scope;
use crate::context::Context;
use crate::error::Result;
use crate::model::Assessment;
use crate::search::Searcher;
use crate::search::odds::{log_odds, probability};
use crate::search::scorer::Meaning;

/// Below this chance the closest text is on another subject, and the judge could not make it an answer.
const UNRELATED: f32 = 0.1;
/// The least chance for a text that has every word of the question, where no judge reads it.
const VERBATIM: f32 = 0.9;
/// The greatest chance for quotes that are of another name or year than was asked about.
const OFF_THE_SUBJECT: f32 = 0.25;
/// The most that the judge's outright opinion counts for, in log-odds.
const SUREST: f32 = 4.0;

pub struct Verdict {
    pub fit: Fit,
    pub signals: Signals,
    holds_the_code: Option<bool>,
    /// Whether the quotes are of the names and the years that were asked about.
    is_on_the_subject: bool,
    /// The chance that this wording of the question is what was meant.
    prior: f32,
}

impl Verdict {
    /// For each signal, the verdict takes the greatest value among the quoted units.
    pub fn of(shortlist: &Shortlist, excerpts: &[Excerpt], prior: f32) -> Option<Self> {
        let (best, keywords) = (shortlist.candidates.first()?, &shortlist.retrieved.keywords);
        let quoted = shortlist.candidates.iter().filter(|it| excerpts.iter().any(|excerpt| excerpt.holds(it)));
        let mut signals = Signals::from([
            (Signal::Bias, 1.0),
            (Signal::QuotedShare, quoted.clone().map(|candidate| candidate.share).sum()),
            (Signal::PassageShare, shortlist.share_of(best.hit)),
            (Signal::KnownCoverage, keywords.known_share()),
        ]);
        for (signal, value) in quoted.flat_map(|candidate| &candidate.signals) {
            signals.entry(*signal).and_modify(|greatest| *greatest = greatest.max(*value)).or_insert(*value);
        }
        let fit = if shortlist.fit == Fit::Multilingual && best.is_foreign { Fit::Across } else { shortlist.fit };
        let (holds_the_code, is_on_the_subject) =
            (holds_the_code(&keywords.text, &best.hit.terms), scope::is_met(shortlist.retrieved, excerpts));
        Some(Self { fit, signals, holds_the_code, is_on_the_subject, prior })
    }

    /// To a model, `E108` and `E201` mean nearly the same, so a quote without the code asked about is no answer.
    pub fn chance(&self) -> f32 {
        let least =
            if self.fit < Fit::BaseJudge && self.signals[&Signal::UnitCoverage] >= 1.0 { VERBATIM } else { 0.0 };
        let most = if self.is_on_the_subject { 1.0 } else { OFF_THE_SUBJECT };
        self.prior * self.chance_by(self.fit).max(least).min(most) * f32::from(self.holds_the_code != Some(false))
    }

    /// Whether the quotes are on the question's subject at all, by their meaning and words alone.
    pub fn is_related(&self) -> bool {
        self.chance_by(self.fit.min(Fit::Vectors)) >= UNRELATED
    }

    /// A code is no word to the judge, which doubts even the row that explains it.
    pub fn needs_judging(&self) -> bool {
        let is_settled = self.holds_the_code.is_some_and(|holds| !holds || self.signals[&Signal::UnitCoverage] >= 1.0);
        self.fit > Fit::Vectors && self.is_related() && self.is_on_the_subject && !is_settled
    }

    /// The judge is asked a second time only if that could lift the chance to `threshold`.
    pub fn weigh(&mut self, fit: Fit, assessment: &Assessment, threshold: f32) -> Result<()> {
        self.signals.extend([(Signal::Answerable, log_odds(assessment.answerable)), (Signal::Agrees, SUREST)]);
        self.fit = fit;
        let agrees = if self.chance() >= threshold { assessment.agrees()? } else { 0.0 };
        self.signals.insert(Signal::Agrees, agrees.clamp(-SUREST, SUREST));
        Ok(())
    }

    fn chance_by(&self, fit: Fit) -> f32 {
        probability(fitted::odds(Decision::Verdict, fit, &self.signals))
    }
}

impl Searcher {
    /// Whether `text` would be clear as a quote for `question`. Returns `None` without a judge or an embedding model.
    pub fn is_answered_by(&self, context: &Context, question: &str, text: &str) -> Result<Option<bool>> {
        let Some(embedder) = self.embedder(context)? else { return Ok(None) };
        let Some(judge) = self.judge(context)? else { return Ok(None) };
        let meanings = self.scores(context, &Meaning::new(embedder, question)?, question, text.lines().collect())?;
        let meaning = meanings.into_iter().fold(0.0, f32::max);
        // With a judge, the fitted verdict uses no signal of the search but this one.
        let signals = Signals::from([(Signal::Bias, 1.0), (Signal::UnitMeaning, meaning)]);
        let (fit, threshold) = (Fit::of_judge(&judge), self.settings.search.refusal_threshold as f32);
        let mut verdict = Verdict { fit, signals, holds_the_code: None, is_on_the_subject: true, prior: 1.0 };
        verdict.weigh(fit, &judge.assess(question, text)?, threshold)?;
        Ok(Some(verdict.chance() >= threshold))
    }
}
