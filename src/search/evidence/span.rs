//! Marks the few words that answer, in a quote or in the heading above it.

use std::ops::Range;

use super::compose::Excerpt;
use super::{Quote, scope, sentence};
use crate::document::TRAIL_SEPARATOR;
use crate::error::Result;
use crate::model::Assessment;
use crate::search::choices::is_unticked;
use crate::search::keywords::Keywords;
use crate::text::terms::{self, Counts};

/// Marks the judge's short answer in `quotes`, and returns its words.
pub fn mark(assessment: &Assessment, quotes: &mut [Quote]) -> Result<Option<String>> {
    let texts: Vec<_> = quotes.iter().map(|quote| quote.text.as_str()).collect();
    let Some((quote, range)) = short_answer(assessment, &texts)? else { return Ok(None) };
    let Quote { text, span, .. } = &mut quotes[quote];
    *span = Some(range).filter(|range| !is_unticked(text, range));
    Ok(span.clone().map(|range| text[range].to_owned()))
}

/// The models read each quote under its heading, so the answer may be in the heading alone, as a bold line with a
/// telephone number is. Such a heading is shown above its quote. Returns the words that answer, if the judge found them.
pub fn show_answering_heading(
    assessment: Option<&Assessment>,
    keywords: &Keywords,
    excerpts: &[Excerpt],
    quotes: &mut [Quote],
) -> Result<Option<String>> {
    let trails = excerpts.iter().map(|it| it.hit.passage.heading.as_deref().unwrap_or_default());
    let headings: Vec<_> = trails.filter_map(|trail| trail.rsplit(TRAIL_SEPARATOR).next()).collect();
    if let Some((at, range)) = assessment.map_or(Ok(None), |it| short_answer(it, &headings))? {
        let (heading, asked) = (headings[at], terms::of(&keywords.text));
        let words = &heading[range.clone()];
        if terms::of(words).iter().any(|term| !asked.contains(term)) && !quotes.iter().any(|it| it.text.contains(words))
        {
            quotes[at].lead.push(sentence(&heading[..range.start], words, &heading[range.end..]));
            return Ok(Some(words.to_owned()));
        }
    }
    // Without the judge's word, a heading is shown if it ends in a figure and has more of the question than its quote.
    let coverage = |text: &str| keywords.coverage(&Counts::of(&terms::of(text)));
    for (heading, quote) in headings.into_iter().zip(quotes) {
        let ends_in_figure = heading.ends_with(char::is_numeric) && scope::has_amount(heading.to_owned());
        if ends_in_figure && coverage(heading) > coverage(&quote.text) {
            quote.lead.push(sentence(heading, "", ""));
        }
    }
    Ok(None)
}

/// Returns which text has the short answer, and where. Part of a word, or a run over lines or cells, does not count.
fn short_answer(assessment: &Assessment, texts: &[&str]) -> Result<Option<(usize, Range<usize>)>> {
    let Some((at, place)) = assessment.short_answer(texts)? else { return Ok(None) };
    let text = texts[at];
    let words = text[place.clone()].trim_start().trim_end_matches([' ', '.', ',', ';', ':']);
    let start = place.end - text[place].trim_start().len();
    let end = start + words.len();
    let is_whole = !text[..start].ends_with(char::is_alphanumeric) && !text[end..].starts_with(char::is_alphanumeric);
    let is_text = words.replace("[x]", "").contains(char::is_alphanumeric) && !words.contains(['\n', '|']);
    Ok((is_whole && is_text).then_some((at, start..end)))
}
