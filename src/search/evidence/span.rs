//! Marks the few words of a quote that answer.

use super::Quote;
use crate::error::Result;
use crate::model::Assessment;

/// Gives the words, unless they are only part of a word, or run over lines or cells.
pub fn mark(assessment: &Assessment, quotes: &mut [Quote]) -> Result<Option<String>> {
    let texts: Vec<_> = quotes.iter().map(|quote| quote.text.as_str()).collect();
    let Some((quote, place)) = assessment.short_answer(&texts)? else { return Ok(None) };
    let Quote { text, span, .. } = &mut quotes[quote];
    let words = text[place.clone()].trim_start().trim_end_matches([' ', '.', ',', ';', ':']);
    let start = place.end - text[place].trim_start().len();
    let is_whole = !text[..start].ends_with(char::is_alphanumeric)
        && !text[start + words.len()..].starts_with(char::is_alphanumeric);
    let is_chosen = !crate::search::choices::is_unticked(text, &(start..start + words.len()));
    *span = (is_whole
        && is_chosen
        && words.replace("[x]", "").contains(char::is_alphanumeric)
        && !words.contains(['\n', '|']))
    .then_some(start..start + words.len());
    Ok(span.is_some().then(|| words.to_owned()))
}
