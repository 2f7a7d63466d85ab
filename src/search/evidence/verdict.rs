//! How likely it is that the quotes answer the question, and are not merely on its topic.

use super::code::holds_the_code;
use super::compose::Excerpt;
use super::fitted::{self, Decision, Fit, Signal, Signals};
use super::read::{Candidate, Reading};
use super::retrieve::Reference;
use crate::error::Result;
use crate::language::cue;
use crate::model::{Judge, Prompted};

/// Below this chance the closest text is on another subject, and the judge could not make it an answer.
const UNRELATED: f32 = 0.1;
/// The log-odds of a quote that lacks the code asked about are at most this. To a model, `E108` and `E201`
/// mean nearly the same.
const WITHOUT_THE_CODE: f32 = -2.0;
/// So much of a text is enough for the judge, and leaves room for the question after it.
const JUDGED_CHARACTERS: usize = 1000;

/// What the judge made of the quotes.
pub struct Hearing<'a> {
    /// Asked to answer from the quotes.
    pub prompted: Prompted<'a>,
    /// The logarithm of each token's probability of opening that answer.
    pub opening: Vec<f32>,
    /// The probability that it gives one.
    pub answers: f32,
    /// The log-odds that it says yes, when asked outright whether the quotes answer.
    agrees: f32,
}

pub fn hear<'a>(judge: &'a Judge, question: &str, excerpts: &[Excerpt]) -> Result<Hearing<'a>> {
    let read = |Excerpt { reference: Reference { stretch, .. }, units }: &Excerpt| {
        stretch.under_heading(&units.iter().map(|&unit| stretch.units[unit].reading()).collect::<Vec<_>>().join(" "))
    };
    let quoted = format!("{:.JUDGED_CHARACTERS$}", excerpts.iter().map(read).collect::<Vec<_>>().join("\n"));
    let question = format!("{:.*}?", JUDGED_CHARACTERS / 3, question.trim_end_matches(['?', '.', ' ']));
    let prompted = judge.read(&format!(
        "Answer the question from the text. If the question is unanswerable, say \"unanswerable\".\n\n{quoted}\n\n{question}"
    ))?;
    // Its first two tokens begin no other likely answer.
    let refusal = judge.tokens("unanswerable")?;
    let mut predicted = prompted.predict(&refusal[..1])?;
    let answers = 1.0 - (predicted[0][refusal[0] as usize] + predicted[1][refusal[1] as usize]).exp();

    let [yes, no] = [judge.tokens("yes")?[0], judge.tokens("no")?[0]];
    let asked = format!("{quoted}\n\nDoes the text above answer the question \"{question}\"\nOPTIONS:\n- yes\n- no");
    let replies = judge.read(&asked)?.predict(&[yes])?;
    let agrees = replies[0][yes as usize] - replies[0][no as usize];
    Ok(Hearing { prompted, opening: predicted.swap_remove(0), answers: answers.clamp(0.001, 0.999), agrees })
}

pub struct Verdict {
    pub odds: f32,
    /// Whether the quotes are on the question's subject at all, by their meaning and words alone.
    pub is_related: bool,
}

/// Of each unit's signals, the greatest among those quoted counts.
pub fn of(reading: &Reading, excerpts: &[Excerpt], hearing: Option<&Hearing>) -> Verdict {
    let Some(best) = reading.candidates.first() else { return Verdict { odds: f32::NEG_INFINITY, is_related: false } };
    let is_quoted =
        |it: &&Candidate| excerpts.iter().any(|of| of.reference == it.reference && of.units.contains(&it.unit));
    let (quoted, keywords) = (reading.candidates.iter().filter(is_quoted), &reading.retrieved.keywords);
    let mut signals = Signals::from([
        (Signal::Bias, 1.0),
        (Signal::QuotedShare, quoted.clone().map(|candidate| candidate.share).sum()),
        (Signal::PassageShare, reading.share_of(best.reference)),
        (Signal::KnownCoverage, keywords.known_share()),
        (Signal::FirstPerson, cue!(first_person).is_match(&keywords.text).into()),
    ]);
    for (signal, value) in quoted.flat_map(|candidate| &candidate.signals) {
        signals.entry(*signal).and_modify(|greatest| *greatest = greatest.max(*value)).or_insert(*value);
    }
    let unjudged = if reading.fit == Fit::Multilingual && best.is_foreign { Fit::Across } else { reading.fit };
    let mut fit = unjudged;
    if let Some(Hearing { answers, agrees, .. }) = hearing {
        signals.extend([(Signal::Answerable, (answers / (1.0 - answers)).ln()), (Signal::Agrees, *agrees)]);
        fit = Fit::Judged;
    }
    fitted::record(Decision::Verdict, fit, &excerpts.iter().map(Excerpt::written).collect::<String>(), &signals);
    let odds = |fit| fitted::odds(Decision::Verdict, fit, &signals);
    let has_every_word = signals.get(&Signal::UnitCoverage).is_some_and(|&share| share >= 1.0);
    // A code is no word to the judge, which doubts even the row that explains it.
    let bounded = match holds_the_code(&keywords.text, &best.reference.terms) {
        Some(false) => odds(fit).min(WITHOUT_THE_CODE),
        Some(true) if has_every_word => odds(fit).max(odds(unjudged)),
        _ => odds(fit),
    };
    Verdict { odds: bounded, is_related: fitted::probability(odds(fit.min(Fit::Vectors))) >= UNRELATED }
}
