//! Every place where a text or a regular expression stands.

use std::ops::Range;

use regex::{Regex, RegexBuilder};
use serde::Serialize;
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

use super::Library;
use crate::context::Context;
use crate::document::filter::Criterion;
use crate::document::{Content, Element, Layout, Location, Locator, Markup, Passage, Span, excerpt};
use crate::error::{Error, ErrorKind, Result};
use crate::system::digest;
use crate::text::language::{in_both_scripts, is_han, is_unspaced};

pub const USUAL_MATCHES: usize = 100;
const MAX_TEXT_CHARS: usize = 1000;
const MAX_MATCHES: usize = 10_000;
/// In a long line, this many bytes are shown on each side of a match, and of the match itself.
const SHOWN_BYTES: usize = 160;
/// What a reader does not see between two words, or passes over: emphasis, the address of a link, the mark of a note.
const MARKS: &str = r"(?:[*_`\[¹²³⁰⁴-⁹]|~~|==|\]\([^()\n]*\)|\]\]|</?(?:b|i|u|em|strong|mark)>)*";
/// A line break, with the margin of a block quote if there is one.
const BREAK: &str = r"\n[> ]*";

pub struct Needle<'a> {
    pub text: &'a str,
    pub is_regex: bool,
    /// Whether the text may be a part of a longer word.
    pub whole_words: bool,
    /// Whether only each document's first match is given.
    pub by_document: bool,
    pub offset: usize,
    pub limit: usize,
}

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Matches {
    /// How many there are in all.
    pub total: usize,
    /// How many documents have one.
    pub documents: usize,
    /// One page of them, by path and then by place.
    pub matches: Vec<Match>,
    /// The `offset` of the next page, if there is one.
    pub next_offset: Option<usize>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Match {
    pub path: String,
    /// Its line, or the part of a long one around it.
    pub text: String,
    /// The same without marks, for a list. Only HTTP gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<String>,
    /// That in pieces, with the match set off. Only HTTP gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<Vec<Span>>,
    #[serde(flatten)]
    pub location: Location,
    /// Its lines in the document's extracted text.
    pub text_lines: [u32; 2],
    /// How many matches its document has.
    pub in_document: usize,
    #[serde(skip)]
    document: i64,
}

impl Match {
    pub fn passage(&self) -> Passage {
        Passage::at(&digest::show(self.document), &self.path, self.text.clone(), self.location.clone(), self.text_lines)
    }
}

impl Needle<'_> {
    fn compiled(&self) -> Result<Regex> {
        if self.text.trim().is_empty() {
            return Err(Error::invalid("the text is empty; give some words to find"));
        } else if self.text.chars().nth(MAX_TEXT_CHARS).is_some() {
            return Err(Error::new(
                ErrorKind::TooLarge,
                format!("the text is over {MAX_TEXT_CHARS} characters; shorten it"),
            ));
        } else if !(1..=MAX_MATCHES).contains(&self.limit) {
            return Err(Error::invalid(format!("limit must be from 1 to {MAX_MATCHES}")));
        }
        let pattern = if self.is_regex { self.text.nfc().collect() } else { self.literal() };
        RegexBuilder::new(&pattern).case_insensitive(!self.is_regex).multi_line(true).build().map_err(|error| {
            let cause = error.to_string();
            Error::invalid(format!(
                "that is not a usable regular expression ({})",
                cause.lines().last().unwrap_or_default()
            ))
        })
    }

    /// A line may break wherever the text has a space, and between any two Chinese characters. Marks of emphasis and of
    /// links may stand at the edge of any word.
    fn literal(&self) -> String {
        let is_spaced = |c: char| c.is_alphanumeric() && !is_unspaced(c);
        let (mut pattern, mut last) = (String::new(), None);
        for c in self.text.split_whitespace().collect::<Vec<_>>().join(" ").nfc() {
            match last.replace(c) {
                Some(last) if is_unspaced(last) && c != ' ' => pattern.extend([MARKS, "(?:", BREAK, MARKS, ")?"]),
                Some(last) if !is_spaced(last) || !is_spaced(c) => pattern.push_str(MARKS),
                _ => {}
            }
            pattern.push_str(&match c {
                ' ' => format!(r"(?:\s|{BREAK})+"),
                '\'' | '’' => "['’]".to_owned(),
                _ if is_han(c) => format!("[{}]", String::from_iter(in_both_scripts(c))),
                _ => regex::escape(c.encode_utf8(&mut [0; 4])),
            });
        }
        let is_edge = |c: char| self.whole_words && is_spaced(c) && c.is_ascii();
        let start = if self.text.trim().starts_with(is_edge) { r"(?-u:\b)_{0,2}" } else { "" };
        let end = if self.text.trim().ends_with(is_edge) { r"_{0,2}(?-u:\b)" } else { "" };
        format!("{start}{pattern}{end}")
    }
}

impl Library {
    pub fn find(&self, context: &Context, needle: &Needle) -> Result<Matches> {
        self.matches(context, needle, false)
    }

    /// Like [`Self::find`], and adds a preview and an excerpt to each match.
    pub fn find_for_list(&self, context: &Context, needle: &Needle) -> Result<Matches> {
        self.matches(context, needle, true)
    }

    fn matches(&self, context: &Context, needle: &Needle, is_for_list: bool) -> Result<Matches> {
        let (pattern, page) = (needle.compiled()?, needle.offset..needle.offset.saturating_add(needle.limit));
        let mut all = Matches::default();
        context.in_each(|own| {
            let mut found = self.find_after(own, needle, &pattern, &all, is_for_list)?;
            let collection = Some(&own.collection).filter(|_| !context.collections.is_empty());
            found.matches.iter_mut().for_each(|it| it.location.collection = collection.cloned());
            (all.total, all.documents) = (found.total, found.documents);
            all.matches.append(&mut found.matches);
            Ok(())
        })?;
        all.next_offset =
            Some(page.end).filter(|next| *next < if needle.by_document { all.documents } else { all.total });
        Ok(all)
    }

    /// One collection's part of the page, with totals that go on from those of the collections `before` it.
    fn find_after(
        &self,
        context: &Context,
        needle: &Needle,
        pattern: &Regex,
        before: &Matches,
        is_for_list: bool,
    ) -> Result<Matches> {
        let page = needle.offset..needle.offset.saturating_add(needle.limit);
        let days = Criterion::days(&context.criteria);
        self.view(context, |view| {
            let mut all = Matches { total: before.total, documents: before.documents, ..Matches::default() };
            for name in view.selection()?.map_or_else(|| view.names(), Ok)? {
                context.check()?;
                let content = view.without_blocks(name.key)?;
                let is_in_period =
                    |at| days.as_ref().is_none_or(|days| content.date_at(at).is_some_and(|it| days.contains(&it)));
                let all_ranges = || pattern.find_iter(&content.text).map(|it| it.range());
                let ranges = || all_ranges().filter(|range| !range.is_empty() && is_in_period(range.start));
                let count = ranges().count();
                let (first, listed) =
                    if needle.by_document { (all.documents, count.min(1)) } else { (all.total, count) };
                let shown = page.start.saturating_sub(first)..page.end.saturating_sub(first).min(listed);
                if !shown.is_empty() {
                    let locator = Locator::new(&content);
                    let with_blocks = is_for_list.then(|| view.content(name.key)).transpose()?;
                    all.matches.extend(ranges().skip(shown.start).take(shown.len()).map(|range| {
                        let words = with_blocks.as_ref().map(|content| words(content, &name.path, &range));
                        let places = |words: &str| Vec::from_iter(pattern.find_iter(words).map(|it| it.range()));
                        Match {
                            path: name.path.clone(),
                            text: around(&content, &range),
                            preview: words.as_deref().map(excerpt::preview),
                            excerpt: words.as_deref().map(|words| excerpt::around(words, &places(words))),
                            location: locator.locate(&range),
                            text_lines: locator.text_lines(&range),
                            in_document: count,
                            document: name.id,
                        }
                    }));
                }
                (all.total, all.documents) = (all.total + count, all.documents + count.min(1));
            }
            Ok(all)
        })
    }
}

/// The line of a match, or the part of a long one around it.
fn surroundings(text: &str, found: &Range<usize>) -> Range<usize> {
    let from = text.ceil_char_boundary(found.start.saturating_sub(SHOWN_BYTES));
    let end = text.floor_char_boundary(found.end.min(found.start + SHOWN_BYTES));
    let to = text.floor_char_boundary(end + SHOWN_BYTES);
    let start = text[from..found.start].rfind('\n').map_or(from, |at| from + at + 1);
    start..text[end..to].find('\n').map_or(to, |at| end + at)
}

/// The text around a match as a reader sees it, without marks. A row comes without its table's header.
fn words(content: &Content, path: &str, found: &Range<usize>) -> String {
    if content.markup != Markup::Markdown {
        return around(content, found);
    }
    let mut elements = Layout::of_document(content, path, surroundings(&content.text, found)).elements(&content.blocks);
    for element in &mut elements {
        match element {
            Element::Table { header, rows } if !rows.is_empty() => header.clear(),
            _ => {}
        }
    }
    excerpt::words_of(elements)
}

fn around(Content { text, .. }: &Content, found: &Range<usize>) -> String {
    let Range { start, end } = surroundings(text, found);
    let is_cut = |rest: &str, is_edge: bool| if rest.is_empty() || is_edge { "" } else { "…" };
    let (before, after) = (&text[..start], &text[end..]);
    let line = text[start..end].trim().replace('\n', " ");
    format!("{}{line}{}", is_cut(before, before.ends_with('\n')), is_cut(after, after.starts_with('\n')))
}
