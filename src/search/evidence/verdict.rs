//! How likely it is that the quotes answer the question, and are not merely on its topic.

use super::code::holds_the_code;
use super::compose::Excerpt;
use super::fitted::{self, Decision, Fit, Signal, Signals};
use super::read::Shortlist;
use crate::error::Result;
use crate::model::Assessment;

/// Below this chance the closest text is on another subject, and the judge could not make it an answer.
const UNRELATED: f32 = 0.1;
/// The least chance for a text that has every word of the question, where no judge reads it.
const VERBATIM: f32 = 0.9;
/// The most that the judge's outright opinion counts for, in log-odds.
const SUREST: f32 = 4.0;

pub struct Verdict {
    pub fit: Fit,
    pub signals: Signals,
    holds_the_code: Option<bool>,
    /// The chance that this wording of the question is what was meant.
    prior: f32,
}

impl Verdict {
    /// Of each unit's signals, the greatest among those quoted counts.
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
        Some(Self { fit, signals, holds_the_code: holds_the_code(&keywords.text, &best.hit.terms), prior })
    }

    /// To a model, `E108` and `E201` mean nearly the same, so a quote without the code asked about is no answer.
    pub fn chance(&self) -> f32 {
        let least =
            if self.signals[&Signal::UnitCoverage] >= 1.0 && self.fit < Fit::BaseJudge { VERBATIM } else { 0.0 };
        self.prior * self.chance_by(self.fit).max(least) * f32::from(self.holds_the_code != Some(false))
    }

    /// Whether the quotes are on the question's subject at all, by their meaning and words alone.
    pub fn is_related(&self) -> bool {
        self.chance_by(self.fit.min(Fit::Vectors)) >= UNRELATED
    }

    /// A code is no word to the judge, which doubts even the row that explains it.
    pub fn needs_judging(&self) -> bool {
        let is_settled = self.holds_the_code.is_some_and(|holds| !holds || self.signals[&Signal::UnitCoverage] >= 1.0);
        self.fit > Fit::Vectors && self.is_related() && !is_settled
    }

    /// The judge is asked a second time only if that could lift the chance to `threshold`.
    pub fn weigh(&mut self, fit: Fit, assessment: &Assessment, threshold: f32) -> Result<()> {
        let answerable = (assessment.answerable / (1.0 - assessment.answerable)).ln();
        self.signals.extend([(Signal::Answerable, answerable), (Signal::Agrees, SUREST)]);
        self.fit = fit;
        let agrees = if self.chance() >= threshold { assessment.agrees()? } else { 0.0 };
        self.signals.insert(Signal::Agrees, agrees.clamp(-SUREST, SUREST));
        Ok(())
    }

    fn chance_by(&self, fit: Fit) -> f32 {
        1.0 / (1.0 + (-fitted::odds(Decision::Verdict, fit, &self.signals)).exp())
    }
}
