//! How likely it is that the quotes answer the question, and are not merely on its topic.

use super::compose::Excerpt;
use super::fitted::{self, Decision, Fit, Signal, Signals};
use super::read::Reading;
use crate::error::Result;
use crate::model::{Judge, Prompted};
use crate::terms::{self, Counts};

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

pub fn hear<'a>(judge: &'a Judge, reading: &Reading, excerpts: &[Excerpt]) -> Result<Hearing<'a>> {
    let cut = |text: &str| text.chars().take(JUDGED_CHARACTERS).collect::<String>();
    let question = reading.question().chars().take(JUDGED_CHARACTERS / 3).collect::<String>();
    let question = format!("{}?", question.trim_end_matches(['?', '.', ' ']));
    let quoted =
        cut(&excerpts.iter().map(|excerpt| excerpt.as_read(&reading.retrieved)).collect::<Vec<_>>().join("\n"));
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
    Ok(Hearing { prompted, opening: predicted.swap_remove(0), answers, agrees })
}

/// Of each signal, the greatest among the quoted units.
fn signals(reading: &Reading, excerpts: &[Excerpt]) -> Signals {
    let quoted = reading.candidates.iter().filter(|it| excerpts.iter().any(|excerpt| excerpt.holds(it)));
    let mut signals = Signals::new();
    for (signal, value) in quoted.clone().flat_map(|candidate| &candidate.signals) {
        signals.entry(*signal).and_modify(|greatest| *greatest = greatest.max(*value)).or_insert(*value);
    }
    let keywords = &reading.retrieved.keywords;
    signals.extend([
        (Signal::Bias, 1.0),
        (Signal::QuotedShare, quoted.map(|candidate| candidate.share).sum()),
        (Signal::SourceShare, excerpts.first().map_or(0.0, |first| reading.share_of(first.source))),
        (Signal::KnownCoverage, keywords.known_share()),
        (Signal::QuestionLength, keywords.all.iter().map(|keyword| keyword.share).sum::<f32>().clamp(2.0, 12.0).ln()),
    ]);
    signals
}

/// Whether the quotes are on the question's subject at all, by their meaning and words alone.
pub fn is_related(reading: &Reading, excerpts: &[Excerpt]) -> bool {
    let fit = if reading.panel.meaning.is_some() { Fit::Vectors } else { Fit::Keywords };
    !excerpts.is_empty()
        && fitted::probability(fitted::odds(Decision::Verdict, fit, &signals(reading, excerpts))) >= UNRELATED
}

pub fn odds(reading: &Reading, excerpts: &[Excerpt], hearing: Option<&Hearing>) -> f32 {
    let (Some(best), retrieved) = (reading.candidates.first(), &reading.retrieved) else { return f32::NEG_INFINITY };
    let mut signals = signals(reading, excerpts);
    let fit = match (hearing, reading.panel.fit()) {
        (Some(Hearing { answers, agrees, .. }), _) => {
            let answers = answers.clamp(0.001, 0.999);
            signals.extend([(Signal::Answerable, (answers / (1.0 - answers)).ln()), (Signal::Agrees, *agrees)]);
            signals.insert(Signal::FirstPerson, f32::from(is_in_the_first_person(reading.question())));
            Fit::Judged
        }
        (None, Fit::Multilingual) if best.is_foreign => Fit::Across,
        (None, fit) => fit,
    };
    let written: Vec<_> = excerpts.iter().map(|excerpt| excerpt.written(retrieved)).collect();
    fitted::record(Decision::Verdict, fit, reading.question(), &written.join("\n\n"), &signals);
    let odds = fitted::odds(Decision::Verdict, fit, &signals);
    if lacks_the_code(reading.question(), &retrieved.sources[best.source].terms) {
        odds.min(WITHOUT_THE_CODE)
    } else {
        odds
    }
}

fn is_in_the_first_person(question: &str) -> bool {
    terms::fold(question)
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| matches!(word, "i" | "me" | "my" | "we" | "our"))
}

fn lacks_the_code(question: &str, held: &Counts) -> bool {
    let is_code = |term: &&String| {
        term.starts_with(|c: char| c.is_ascii_alphabetic()) && term.bytes().filter(u8::is_ascii_digit).count() > 1
    };
    // People type PK200 for PK-200, so its number alone will do.
    let is_held = |code: &String| {
        let number = code.trim_start_matches(|c: char| !c.is_ascii_digit());
        [code, number, &code.replace('-', "")].iter().any(|form| held.get(terms::id(form)) > 0)
    };
    let asked = terms::of(question);
    let mut codes = asked.iter().filter(is_code).peekable();
    codes.peek().is_some() && !codes.any(is_held)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_must_be_there_however_it_is_typed() {
        let held = Counts::of(&terms::of("The XR-40 shows F17 when it is hot."));
        for (question, lacks) in
            [("What is f17?", false), ("is the xr40 loud?", false), ("what is f18?", true), ("why?", false)]
        {
            assert_eq!(lacks_the_code(question, &held), lacks, "{question}");
        }
    }
}
