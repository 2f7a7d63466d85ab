//! A few lines of a document for a list of results, as a reader sees them, with what was looked for set off.

use std::collections::HashSet;
use std::ops::Range;

use super::{Dialect, Element, Layout, Span, Style, markdown};
use crate::text::language::is_unspaced;
use crate::text::{static_pattern, terms};

const READ_BYTES: usize = 4000;
const SHOWN_CHARS: usize = 400;
/// So much stands before the first of the words that were looked for.
const LEADING_BYTES: usize = 60;

/// The words of a passage's text, with a dot between its paragraphs, items and cells.
pub fn words(text: &str, dialect: Dialect) -> String {
    let text = &text[..text.floor_char_boundary(READ_BYTES)];
    match dialect {
        Dialect::Verbatim => text.trim().to_owned(),
        _ => words_of(Layout::of_passage(text, dialect).elements(&markdown::blocks(text, 0..text.len()).0)),
    }
}

pub fn words_of(mut elements: Vec<Element>) -> String {
    let texts = elements.iter_mut().flat_map(Element::texts_mut);
    let texts = texts.map(|spans| spans.iter().map(|span| span.text.as_str()).collect::<String>());
    texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" · ")
}

pub fn preview(words: &str) -> String {
    format!("{words:.SHOWN_CHARS$}")
}

/// Where `words` have the terms of `query`. In a script without spaces a pair of characters counts, as one says too little.
pub fn places_of(query: &str, words: &str) -> Vec<Range<usize>> {
    let wanted: HashSet<_> = terms::of(query).into_iter().collect();
    let width = if wanted.iter().any(|term| term.starts_with(is_unspaced) && term.chars().count() > 1) { 2 } else { 1 };
    let unspaced = words.char_indices().filter(|(_, c)| is_unspaced(*c));
    let pairs = unspaced.map(|(at, _)| at..at + words[at..].chars().take(width).map(char::len_utf8).sum::<usize>());
    let is_wanted = |term: &String| wanted.contains(term);
    let pairs =
        pairs.filter(|it| terms::of(&words[it.clone()]).iter().any(|it| it.chars().count() == width && is_wanted(it)));
    let spaced = static_pattern!(r"[\w--[\p{Han}\p{Hiragana}\p{Katakana}]]+").find_iter(words);
    let spaced = spaced.filter(|word| terms::of(word.as_str()).iter().any(is_wanted)).map(|word| word.range());
    let mut places: Vec<_> = pairs.chain(spaced).collect();
    places.sort_by_key(|place| place.start);
    places
}

/// The stretch of `words` from shortly before the first of `places`, which are in order and may overlap.
pub fn around(words: &str, places: &[Range<usize>]) -> Vec<Span> {
    let first = places.first().map_or(0, |place| place.start);
    let start = words.ceil_char_boundary(first.saturating_sub(LEADING_BYTES));
    let start = words[start..first].find(' ').filter(|_| start > 0).map_or(start, |space| start + space + 1);
    let end = start + preview(&words[start..]).len();
    let (mut spans, mut done) = (vec![Span::plain(if start > 0 { "…" } else { "" })], start);
    for place in places {
        let [from, to] = [place.start, place.end].map(|at| at.clamp(done, end));
        let found = Span { styles: vec![Style::Match], ..Span::plain(&words[from..to]) };
        match spans.last_mut().filter(|last| from == done && last.styles == found.styles) {
            Some(last) => last.text += &found.text,
            None => spans.extend([Span::plain(&words[done..from]), found]),
        }
        done = to;
    }
    spans.extend([&words[done..end], if end < words.len() { "…" } else { "" }].map(Span::plain));
    spans.retain(|span| !span.text.is_empty());
    spans
}
