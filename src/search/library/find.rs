//! Every place where a text or a regular expression stands.

use std::ops::Range;

use regex::{Regex, RegexBuilder};
use serde::Serialize;
use utoipa::ToSchema;

use super::Library;
use crate::context::Context;
use crate::document::{Content, Location, Locator, Passage};
use crate::error::{Error, ErrorKind, Result};
use crate::system::digest;
use crate::text::language::{in_both_scripts, is_han, is_unspaced};

pub const USUAL_MATCHES: usize = 100;
const MAX_TEXT_CHARS: usize = 1000;
const MAX_MATCHES: usize = 10_000;
/// Of a long line, so much is shown on each side of a match, and so much of the match.
const SHOWN_BYTES: usize = 160;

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
        let pattern = if self.is_regex { self.text.to_owned() } else { self.literal() };
        RegexBuilder::new(&pattern).case_insensitive(!self.is_regex).multi_line(true).build().map_err(|error| {
            let cause = error.to_string();
            Error::invalid(format!(
                "that is not a usable regular expression ({})",
                cause.lines().last().unwrap_or_default()
            ))
        })
    }

    /// A line may break wherever the text has a space, and between any two Chinese characters.
    fn literal(&self) -> String {
        let is_spaced = |c: char| c.is_alphanumeric() && !is_unspaced(c);
        let character = |c: char| match c {
            '\'' | '’' => "['’]".to_owned(),
            _ if is_han(c) => format!(r"[{}]\n?", String::from_iter(in_both_scripts(c))),
            _ => regex::escape(c.encode_utf8(&mut [0; 4])) + if is_unspaced(c) { r"\n?" } else { "" },
        };
        let words: Vec<String> =
            self.text.split_whitespace().map(|word| word.chars().map(character).collect()).collect();
        let edge = |is_word: bool| if self.whole_words && is_word { r"(?-u:\b)" } else { "" };
        let is_edge = |c: char| is_spaced(c) && c.is_ascii();
        let (start, end) = (edge(self.text.trim().starts_with(is_edge)), edge(self.text.trim().ends_with(is_edge)));
        format!("{start}{}{end}", words.join(r"\s+").trim_end_matches(r"\n?"))
    }
}

impl Library {
    pub fn find(&self, context: &Context, needle: &Needle) -> Result<Matches> {
        let (pattern, page) = (needle.compiled()?, needle.offset..needle.offset.saturating_add(needle.limit));
        self.view(context, |view| {
            let mut all = Matches::default();
            for name in view.selection()?.map_or_else(|| view.names(), Ok)? {
                context.check()?;
                let content = view.without_blocks(name.key)?;
                let ranges = || pattern.find_iter(&content.text).map(|it| it.range()).filter(|range| !range.is_empty());
                let count = ranges().count();
                let (first, listed) =
                    if needle.by_document { (all.documents, count.min(1)) } else { (all.total, count) };
                let shown = page.start.saturating_sub(first)..page.end.saturating_sub(first).min(listed);
                if !shown.is_empty() {
                    let locator = Locator::new(&content);
                    all.matches.extend(ranges().skip(shown.start).take(shown.len()).map(|range| Match {
                        path: name.path.clone(),
                        text: around(&content, &range),
                        preview: None,
                        location: locator.locate(&range),
                        text_lines: locator.text_lines(&range),
                        in_document: count,
                        document: name.id,
                    }));
                }
                (all.total, all.documents) = (all.total + count, all.documents + count.min(1));
            }
            all.next_offset =
                Some(page.end).filter(|next| *next < if needle.by_document { all.documents } else { all.total });
            Ok(all)
        })
    }
}

fn around(Content { text, .. }: &Content, found: &Range<usize>) -> String {
    let from = text.ceil_char_boundary(found.start.saturating_sub(SHOWN_BYTES));
    let end = text.floor_char_boundary(found.end.min(found.start + SHOWN_BYTES));
    let to = text.floor_char_boundary(end + SHOWN_BYTES);
    let start = text[from..found.start].rfind('\n').map_or(from, |at| from + at + 1);
    let end = text[end..to].find('\n').map_or(to, |at| end + at);
    let is_cut = |rest: &str, is_edge: bool| if rest.is_empty() || is_edge { "" } else { "…" };
    let (before, after) = (&text[..start], &text[end..]);
    let line = text[start..end].trim().replace('\n', " ");
    format!("{}{line}{}", is_cut(before, before.ends_with('\n')), is_cut(after, after.starts_with('\n')))
}
