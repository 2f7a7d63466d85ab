//! Finds the few words of a quote that answer. The judge is only asked how likely it would be to
//! write each run of the quote's own tokens, so it can add nothing of its own.

use super::Quote;
use super::verdict::Hearing;
use crate::error::Result;
use crate::model::Judge;

const MAX_TOKENS: usize = 14;
/// How many places are tried, as the likeliest first token may stand in several.
const STARTS: usize = 2;
/// The share that the words must have of all the judge's answers.
const CONVINCING: f32 = 0.3;

/// Marks the words in their quote, and gives them.
pub fn mark(hearing: &Hearing, quotes: &mut [Quote]) -> Result<Option<String>> {
    let tokens = quotes.iter().map(|it| hearing.prompted.judge.placed_tokens(&it.text)).collect::<Result<Vec<_>>>()?;
    let least = (CONVINCING * hearing.answers).ln();
    let runs = tokens
        .iter()
        .enumerate()
        .flat_map(|(quote, all)| (0..all.len()).map(move |at| (quote, &all[at..all.len().min(at + MAX_TOKENS)])));
    let mut best = (least, None);
    for (quote, run) in runs.filter(|(_, run)| hearing.opening[run[0].0 as usize] > least).take(STARTS) {
        let predicted = hearing.prompted.predict(&run.iter().map(|(id, _)| *id).collect::<Vec<_>>())?;
        let mut so_far = 0.0;
        for (at, (id, place)) in run.iter().enumerate() {
            so_far += predicted[at][*id as usize];
            let ending_here = so_far + predicted[at + 1][Judge::END as usize];
            if ending_here > best.0 {
                best = (ending_here, Some((quote, run[0].1.start..place.end)));
            }
        }
    }
    let Some((quote, place)) = best.1 else { return Ok(None) };
    let Quote { text, span, .. } = &mut quotes[quote];
    let words = text[place.clone()].trim_start().trim_end_matches([' ', '.', ',', ';', ':']);
    let start = place.end - text[place].trim_start().len();
    let is_whole = !text[..start].ends_with(char::is_alphanumeric)
        && !text[start + words.len()..].starts_with(char::is_alphanumeric);
    *span = (is_whole && words.contains(char::is_alphanumeric) && !words.contains(['\n', '|']))
        .then_some(start..start + words.len());
    Ok(span.is_some().then(|| words.to_owned()))
}
