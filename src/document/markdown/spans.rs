//! Makes spans of the Markdown inside a block. HTML stays text but for a line break, and a picture is only its description.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::document::{Span, Style};
use crate::text::{pattern, static_pattern};

/// After this space, which Markdown takes for a word, no `1.` or `#` opens a block.
const OPENING: &str = "\u{a0}";

/// Returns each span with its offset in `text`. With `has_citations`, `[n]` is read as a citation.
pub fn spans(text: &str, has_citations: bool) -> Vec<(usize, Span)> {
    read(OPENING, text, has_citations)
}

/// Returns the spans of a heading that still has its `#` marks.
pub fn heading_spans(text: &str, has_citations: bool) -> Vec<(usize, Span)> {
    read("", text, has_citations)
}

/// In a cell, a bar is escaped even inside code.
pub fn cell_spans(text: &str, has_citations: bool) -> Vec<(usize, Span)> {
    let mut spans = spans(text, has_citations);
    let code = spans.iter_mut().filter(|(_, span)| span.styles.contains(&Style::Code));
    code.for_each(|(_, span)| span.text = span.text.replace("\\|", "|"));
    spans
}

fn read(opening: &str, text: &str, has_citations: bool) -> Vec<(usize, Span)> {
    let source = [opening, text].concat();
    let (mut spans, mut open, mut end) = (Vec::<(usize, Span)>::new(), Span::default(), 0);
    for (event, range) in Parser::new_ext(&source, Options::ENABLE_STRIKETHROUGH).into_offset_iter() {
        // One tilde says "about" or "to".
        let is_struck = source[range.clone()].starts_with("~~");
        let (start, shown) = match &event {
            Event::InlineHtml(tag) if static_pattern!(r"(?i)^<br */?>$").is_match(tag) => (range.start, "\n"),
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => (range.start, &**words),
            Event::Code(code) => (range.end - source[range.clone()].trim_start_matches('`').len(), &**code),
            Event::SoftBreak | Event::HardBreak => (range.start, "\n"),
            // A line after the margin of a quote.
            Event::Start(Tag::Paragraph) if range.start > 0 => (end, "\n"),
            Event::Start(Tag::Strikethrough) if !is_struck => (range.start, "~"),
            Event::End(TagEnd::Strikethrough) if !is_struck => (range.end - 1, "~"),
            other => {
                change_style(&mut open, other);
                continue;
            }
        };
        let (start, shown) = if start == 0 { (opening.len(), &shown[opening.len()..]) } else { (start, shown) };
        let mut span = Span { text: shown.to_owned(), ..open.clone() };
        span.styles.extend(matches!(event, Event::Code(_)).then_some(Style::Code));
        let (at, is_literal) = (start - opening.len(), source[start..].starts_with(shown));
        match spans.last_mut() {
            _ if shown.is_empty() => {}
            // A span stays on one line and is a copy of its source, so that a place in the one is a place in the other.
            Some((before, last))
                if is_literal && text[*before..at.max(*before)] == last.text && goes_on(last, &span) =>
            {
                last.text.push_str(shown);
            }
            _ => spans.push((at, span)),
        }
        end = range.end.max(opening.len());
    }
    spans.into_iter().flat_map(|(at, span)| split_at_marks(at, span, has_citations)).collect()
}

fn goes_on(last: &Span, next: &Span) -> bool {
    (&last.styles, &last.link) == (&next.styles, &next.link) && !last.text.ends_with('\n')
}

fn change_style(open: &mut Span, event: &Event) {
    match event {
        Event::Start(Tag::Strong) => open.styles.push(Style::Strong),
        Event::Start(Tag::Emphasis) => open.styles.push(Style::Emphasis),
        Event::Start(Tag::Strikethrough) => open.styles.push(Style::Struck),
        Event::End(TagEnd::Strong | TagEnd::Emphasis | TagEnd::Strikethrough) => drop(open.styles.pop()),
        Event::Start(Tag::Link { dest_url, .. }) => open.link = Some(dest_url.to_string()),
        Event::End(TagEnd::Link) => open.link = None,
        _ => {}
    }
}

/// Finds what CommonMark does not: citations, and bold that ends in punctuation with no space after it, as in Chinese.
fn split_at_marks(at: usize, span: Span, has_citations: bool) -> Vec<(usize, Span)> {
    static MARKS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[([0-9]{1,9})\]|\*\*([^*\s](?:[^*]*[^*\s])?)\*\*"));
    if span.link.is_some() || span.styles.contains(&Style::Code) {
        return vec![(at, span)];
    }
    let piece = |start: usize, end: usize| {
        (at + start, Span { text: span.text[start..end].to_owned(), styles: span.styles.clone(), ..Span::default() })
    };
    let (mut pieces, mut done) = (Vec::new(), 0);
    for found in MARKS.captures_iter(&span.text).filter(|found| has_citations || found.get(1).is_none()) {
        let (whole, bold) = (found.get_match(), found.get(2));
        let words = bold.unwrap_or(whole);
        let mut marked = piece(words.start(), words.end());
        marked.1.citation = found.get(1).and_then(|number| number.as_str().parse().ok());
        marked.1.styles.extend(bold.map(|_| Style::Strong));
        pieces.extend([piece(done, whole.start()), marked]);
        done = whole.end();
    }
    pieces.push(piece(done, span.text.len()));
    pieces.retain(|(_, piece)| !piece.text.is_empty());
    pieces
}
