//! A small model that is asked whether a text answers a question, or supports a claim. It reads English only.

mod t5;

use std::ops::Range;

use self::t5::{END, Encoded, T5};
use super::prepared::Prepared;
use crate::error::Result;

/// So much of a text is enough to answer from, and leaves room for the question after it.
const ANSWERING_CHARACTERS: usize = 1000;
/// So much of a text leaves room for a claim after it.
const SUPPORTING_CHARACTERS: usize = 1300;
const CLAIM_CHARACTERS: usize = 300;
const SHORT_ANSWER_TOKENS: usize = 14;
/// How many places are tried for a short answer, as its likeliest first token may stand in several.
const STARTS: usize = 2;
/// The share that a short answer must have of all the answers that the model might give.
const CONVINCING: f32 = 0.3;

pub struct Judge(T5);

/// What the judge makes of a text as the answer to a question.
pub struct Assessment<'a> {
    /// The probability that it gives an answer, when it may call the question unanswerable.
    pub answerable: f32,
    /// The log-odds that it says yes, when asked outright whether the text answers.
    pub agrees: f32,
    model: &'a T5,
    prompt: Encoded<'a>,
    /// The logarithm of each token's probability of opening the answer.
    opening: Vec<f32>,
}

impl Judge {
    pub(super) fn new(prepared: &Prepared, threads: usize) -> Result<Self> {
        T5::new(prepared, threads).map(Self)
    }

    pub fn assess(&self, question: &str, text: &str) -> Result<Assessment<'_>> {
        let text = format!("{text:.ANSWERING_CHARACTERS$}");
        let question = format!("{:.*}?", ANSWERING_CHARACTERS / 3, question.trim_end_matches(['?', '.', ' ']));
        let prompt = self.0.encode(&format!(
            "Answer the question from the text. If the question is unanswerable, say \"unanswerable\".\n\n{text}\n\n{question}"
        ))?;
        // Its first two tokens begin no other likely answer.
        let refusal = self.0.tokens("unanswerable")?;
        let mut predicted = prompt.predict(&refusal[..1])?;
        let refuses = (predicted[0][refusal[0] as usize] + predicted[1][refusal[1] as usize]).exp();
        Ok(Assessment {
            answerable: (1.0 - refuses).clamp(0.001, 0.999),
            agrees: self.says_yes(&format!("{text}\n\nDoes the text above answer the question \"{question}\""))?,
            model: &self.0,
            prompt,
            opening: predicted.swap_remove(0),
        })
    }

    /// The log-odds that the text supports the claim.
    pub fn supports(&self, text: &str, claim: &str) -> Result<f32> {
        self.says_yes(&format!(
            "{text:.SUPPORTING_CHARACTERS$}\n\nBased on the paragraph above can we conclude that \"{claim:.CLAIM_CHARACTERS$}\"?"
        ))
    }

    /// As log-odds.
    fn says_yes(&self, asked: &str) -> Result<f32> {
        let [yes, no] = [self.0.tokens("yes")?[0], self.0.tokens("no")?[0]];
        let replies = self.0.encode(&format!("{asked}\nOPTIONS:\n- yes\n- no"))?.predict(&[yes])?;
        Ok(replies[0][yes as usize] - replies[0][no as usize])
    }
}

impl Assessment<'_> {
    /// Which of `texts` has the few words that answer, and at which bytes. The model is only asked how likely it would
    /// be to write each run of their own tokens, so it can add nothing of its own.
    pub fn short_answer(&self, texts: &[&str]) -> Result<Option<(usize, Range<usize>)>> {
        let tokens = texts.iter().map(|text| self.model.placed_tokens(text)).collect::<Result<Vec<_>>>()?;
        let least = (CONVINCING * self.answerable).ln();
        let runs = tokens.iter().enumerate().flat_map(|(text, all)| {
            (0..all.len()).map(move |at| (text, &all[at..all.len().min(at + SHORT_ANSWER_TOKENS)]))
        });
        let mut best = (least, None);
        for (text, run) in runs.filter(|(_, run)| self.opening[run[0].0 as usize] > least).take(STARTS) {
            let predicted = self.prompt.predict(&run.iter().map(|(id, _)| *id).collect::<Vec<_>>())?;
            let mut so_far = 0.0;
            for (at, (id, place)) in run.iter().enumerate() {
                so_far += predicted[at][*id as usize];
                let ending_here = so_far + predicted[at + 1][END as usize];
                if ending_here > best.0 {
                    best = (ending_here, Some((text, run[0].1.start..place.end)));
                }
            }
        }
        Ok(best.1)
    }
}

#[cfg(test)]
impl Judge {
    /// The probability of each token of `reply`, and of its ending there.
    pub(super) fn probabilities(&self, prompt: &str, reply: &str) -> Result<Vec<f32>> {
        let reply = self.0.tokens(reply)?;
        let predicted = self.0.encode(prompt)?.predict(&reply)?;
        Ok(predicted.iter().zip(reply.iter().chain([&END])).map(|(all, &token)| all[token as usize].exp()).collect())
    }
}
