//! A small model that is asked whether a text answers a question, or supports a claim. It reads English only.

mod t5;

use std::ops::Range;

use self::t5::{END, Encoded, T5};
use super::prepared::Prepared;
use crate::config::JudgeModel;
use crate::error::Result;

/// So much of a text is enough to answer from, and leaves room for the question after it.
const ANSWERING_CHARACTERS: usize = 1000;
/// So much of a text leaves room for a claim after it.
const SUPPORTING_CHARACTERS: usize = 1300;
const QUESTION_BYTES: usize = 500;
const CLAIM_CHARACTERS: usize = 300;
const SHORT_ANSWER_TOKENS: usize = 14;
/// How many places are tried for a short answer, as it may begin in several.
const STARTS: usize = 3;
/// Shares of all the answers that the model might give: those that begin with a token that is worth trying, and those
/// that a short answer must have with the longer and shorter ones in its place.
const WORTH_TRYING: f32 = 0.1;
const SURE: f32 = 0.5;

pub struct Judge {
    pub model: JudgeModel,
    t5: T5,
}

/// What the judge makes of a text as the answer to a question.
pub struct Assessment<'a> {
    /// The probability that it gives an answer, when it may call the question unanswerable.
    pub answerable: f32,
    judge: &'a Judge,
    /// Asks outright whether the text answers.
    outright: String,
    prompt: Encoded<'a>,
    /// The logarithm of each token's probability of opening the answer.
    opening: Vec<f32>,
}

/// The chances that a text bears a claim out, and that it says otherwise. The rest is that it does not say.
#[derive(Debug, Clone, Copy)]
pub struct Entailment {
    pub supported: f32,
    pub contradicted: f32,
}

impl Judge {
    pub(super) fn new(model: JudgeModel, prepared: &Prepared, threads: usize) -> Result<Self> {
        Ok(Self { model, t5: T5::new(prepared, threads)? })
    }

    pub fn assess(&self, question: &str, text: &str) -> Result<Assessment<'_>> {
        let (outright, question) = (outright(question, text), as_asked(question));
        let prompt = self.t5.encode(&format!(
            "Answer the question from the text. If the question is unanswerable, say \"unanswerable\".\n\n{text:.ANSWERING_CHARACTERS$}\n\n{question}"
        ))?;
        // Its first two tokens begin no other likely answer.
        let refusal = self.t5.tokens("unanswerable")?;
        let mut predicted = prompt.predict(&refusal[..1])?;
        let refuses = (predicted[0][refusal[0] as usize] + predicted[1][refusal[1] as usize]).exp();
        Ok(Assessment {
            answerable: (1.0 - refuses).clamp(0.001, 0.999),
            outright,
            judge: self,
            prompt,
            opening: predicted.swap_remove(0),
        })
    }

    pub fn entails(&self, text: &str, claim: &str) -> Result<Entailment> {
        const OPTIONS: [&str; 3] = ["Yes", "It's impossible to say", "No"];
        let prompt = self.t5.encode(&format!(
            "{text:.SUPPORTING_CHARACTERS$}\n\nBased on the paragraph above can we conclude that \"{claim:.CLAIM_CHARACTERS$}\"?\n\nOPTIONS:\n- {}",
            OPTIONS.join("\n- ")
        ))?;
        let opening = prompt.predict(&[END])?.swap_remove(0);
        let [yes, unknown, no] = OPTIONS.map(|option| self.t5.tokens(option).map(|it| opening[it[0] as usize].exp()));
        let (yes, unknown, no) = (yes?, unknown?, no?);
        Ok(Entailment { supported: yes / (yes + unknown + no), contradicted: no / (yes + unknown + no) })
    }

    /// The log-odds that it says yes, when asked outright whether the text answers.
    pub fn agrees(&self, question: &str, text: &str) -> Result<f32> {
        self.says_yes(&outright(question, text))
    }

    /// As log-odds.
    fn says_yes(&self, asked: &str) -> Result<f32> {
        let [yes, no] = [self.t5.tokens("yes")?[0], self.t5.tokens("no")?[0]];
        let replies = self.t5.encode(&format!("{asked}\nOPTIONS:\n- yes\n- no"))?.predict(&[yes])?;
        Ok(replies[0][yes as usize] - replies[0][no as usize])
    }
}

/// A long message ends with its question.
fn as_asked(question: &str) -> String {
    let question = &question[question.floor_char_boundary(question.len().saturating_sub(QUESTION_BYTES))..];
    format!("{}?", question.trim_end_matches(['?', '.', ' ']))
}

fn outright(question: &str, text: &str) -> String {
    format!("{text:.ANSWERING_CHARACTERS$}\n\nDoes the text above answer the question \"{}\"", as_asked(question))
}

impl Assessment<'_> {
    /// The log-odds that it says yes, when asked outright whether the text answers. It reads the text again for that.
    pub fn agrees(&self) -> Result<f32> {
        self.judge.says_yes(&self.outright)
    }

    /// Which of `texts` has the few words that answer, and at which bytes. The model is only asked how likely it would
    /// be to write each run of their own tokens, so it can add nothing of its own.
    pub fn short_answer(&self, texts: &[&str]) -> Result<Option<(usize, Range<usize>)>> {
        let tokens = texts.iter().map(|text| self.judge.t5.placed_tokens(text)).collect::<Result<Vec<_>>>()?;
        let runs = tokens.iter().enumerate().flat_map(|(text, all)| {
            (0..all.len()).map(move |at| (text, &all[at..all.len().min(at + SHORT_ANSWER_TOKENS)]))
        });
        let opening = |run: &[(u32, Range<usize>)]| self.opening[run[0].0 as usize].exp() / self.answerable;
        let mut runs: Vec<_> = runs.filter(|(_, run)| opening(run) > WORTH_TRYING).collect();
        runs.sort_by(|a, b| opening(b.1).total_cmp(&opening(a.1)));
        let mut answers = Vec::<(f32, _, _)>::new();
        for (text, run) in runs.into_iter().take(STARTS) {
            // No other answer can be likelier than one that has the majority.
            if answers.iter().any(|it| it.0 >= SURE * self.answerable) {
                break;
            }
            let predicted = self.prompt.predict(&run.iter().map(|(id, _)| *id).collect::<Vec<_>>())?;
            let mut so_far = 0.0;
            for (at, (id, place)) in run.iter().enumerate() {
                so_far += predicted[at][*id as usize];
                answers.push(((so_far + predicted[at + 1][END as usize]).exp(), text, run[0].1.start..place.end));
            }
        }
        let best = answers.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0));
        let is_sure = |(_, text, place): &&(f32, usize, Range<usize>)| {
            let there = answers.iter().filter(|it| it.1 == *text && it.2.start < place.end && place.start < it.2.end);
            there.map(|it| it.0).sum::<f32>() >= SURE * self.answerable
        };
        Ok(best.filter(is_sure).map(|(_, text, place)| (*text, place.clone())))
    }
}

#[cfg(test)]
impl Judge {
    /// The probability of each token of `reply`, and of its ending there.
    pub(super) fn probabilities(&self, prompt: &str, reply: &str) -> Result<Vec<f32>> {
        let reply = self.t5.tokens(reply)?;
        let predicted = self.t5.encode(prompt)?.predict(&reply)?;
        Ok(predicted.iter().zip(reply.iter().chain([&END])).map(|(all, &token)| all[token as usize].exp()).collect())
    }
}
