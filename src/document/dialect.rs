//! Which of the characters in a line of stored text are marks, and which are its author's own.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::{Span, Style, markdown};
use crate::text::{pattern, script, static_pattern};

/// Kinds of file, each as its extension or, after a slash, as its whole name.
pub const MARKDOWN: &str = "md markdown mdx mdown mkd qmd rmd";

pub const PROSE: &str = "txt text adoc asciidoc org tex \
    /readme /license /licence /copying /notice /changelog /changes /authors /contributing /install /news /todo";

pub const CODE: &str = "c h cc cpp cxx hpp hh cs go rs java kt kts scala groovy gradle swift m mm zig dart \
    py pyi rb php pl pm lua r jl ex exs erl hs ml clj lisp el js mjs cjs jsx ts tsx vue svelte css scss less \
    sh bash zsh fish ps1 bat cmd sql proto graphql tf hcl nix cmake mk yaml yml toml ini cfg conf properties xml log \
    /makefile /dockerfile /containerfile /justfile /gemfile /rakefile /jenkinsfile";

/// Returns the kind of a file with this name, as the lists above write it.
pub fn file_kind(name: &str) -> String {
    name.rsplit_once('.').map_or_else(|| format!("/{name}"), |(_, extension)| extension.to_owned()).to_lowercase()
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    /// Its author wrote the marks.
    #[default]
    Markdown,
    /// A reader of another format wrote the few that it needs, and left all of the author's characters as they were.
    Converted,
    /// The text is the file, and has no marks.
    Verbatim,
}

/// What a text is in its document.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Prose,
    Heading,
    Cell,
}

impl Dialect {
    /// Returns the dialect of a file, or of the attachment or archived file in it that is called `part`.
    pub fn of(path: &str, part: Option<&str>) -> Self {
        let is_among = |path: &str, kinds: &[&str]| {
            let key = file_kind(path.rsplit('/').next().unwrap_or_default());
            kinds.iter().flat_map(|names| names.split(' ')).any(|listed| listed == key)
        };
        if is_among(part.unwrap_or(path), &[MARKDOWN, "ipynb rst rest"]) {
            Self::Markdown
        } else if is_among(path, &[PROSE, CODE, "json jsonc jsonl ndjson"]) {
            Self::Verbatim
        } else {
            Self::Converted
        }
    }

    /// Returns the dialect at an offset in a document's text. Each of `parts` has the offset at which it begins.
    pub fn at(path: &str, parts: &[(usize, String)], place: usize) -> Self {
        let part = parts[..parts.partition_point(|(start, _)| *start <= place)].last();
        Self::of(path, part.map(|(_, name)| name.as_str()))
    }

    /// Returns each span with its offset in `text`. With `is_reply`, `[n]` is read as a citation.
    pub fn spans(self, text: &str, role: Role, is_reply: bool) -> Vec<(usize, Span)> {
        match (self, role) {
            (Self::Markdown, Role::Prose) => markdown::spans(text, is_reply),
            (Self::Markdown, Role::Heading) => markdown::heading_spans(text, is_reply),
            (Self::Markdown, Role::Cell) => markdown::cell_spans(text, is_reply),
            (Self::Converted, _) => converted(text, role, is_reply),
            (Self::Verbatim, _) => Vec::from_iter((!text.is_empty()).then(|| (0, Span::plain(text)))),
        }
    }

    /// Returns the spans of a document's words that a reply quotes.
    pub fn quoted_spans(self, text: &str, role: Role) -> Vec<Span> {
        self.spans(text, role, false).into_iter().map(|(_, span)| span).collect()
    }

    /// What a cell says to a calculation: its words, without those that are struck out and without the marks of notes.
    pub fn plain(self, cell: &str) -> Cow<'_, str> {
        let cell = cell.trim();
        if self == Self::Markdown {
            markdown::plain(cell)
        } else if cell.contains(['~', '\\']) {
            script::without_note_marks(self.as_seen(cell).replace("\\|", "|").trim()).into_owned().into()
        } else {
            script::without_note_marks(cell)
        }
    }

    /// Without what is struck out, or what a reader of the document does not see.
    pub fn as_seen(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::Markdown => markdown::as_seen(text),
            Self::Converted => static_pattern!(r"~~[^~\s][^~\n]*~~ ?").replace_all(text, ""),
            Self::Verbatim => text.into(),
        }
    }
}

/// A reader strikes words out, escapes a bar in a cell and a line that would open a block, and gives a quotation its
/// margin. A reply adds citations, and sets a document's own `items[1]` apart from them.
fn converted(text: &str, role: Role, is_reply: bool) -> Vec<(usize, Span)> {
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^\s*\\(?:#+(?:\s|$)|```|~~~|<[A-Za-z!?/]|\[.*\]:|[=|: -]+$)"));
    static MARKS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"~~(?<struck>[^~\s][^~]*)~~|\\(?<bar>\|)|(?<link><(?:https?|mailto):[^\s<>]+>)",
            r"|`(?<code>\w+(?:\[[0-9]+\])+)`|(?<citation>\[[0-9]{1,9}\])|⟦(?<own>[0-9]+)⟧",
        ))
    });
    let (mut spans, mut start) = (Vec::new(), 0);
    for whole in text.split_inclusive('\n') {
        let line = match role {
            Role::Heading if whole.starts_with('#') => whole.trim_start_matches('#').trim_start(),
            _ if start > 0 && whole.starts_with('>') => whole.trim_start_matches(['>', ' ']),
            _ => whole,
        };
        let is_escaped = role == Role::Prose && OPENING.is_match(line.trim_end());
        let line = if is_escaped { &line.trim_start()[1..] } else { line };
        start += whole.len();
        let (at, mut done) = (start - line.len(), 0);
        for found in MARKS.captures_iter(line) {
            let Some(inner) = found.iter().skip(1).flatten().next() else { continue };
            let (is, mut span) = (|name: &str| found.name(name).is_some(), Span::plain(inner.as_str()));
            match inner.as_str() {
                _ if is("struck") => span.styles.push(Style::Struck),
                _ if (is("bar") && role == Role::Cell) || (is("code") && is_reply) => {}
                url if is("link") => span.link = Some(url[1..url.len() - 1].to_owned()),
                mark if is("citation") && is_reply => span.citation = mark[1..mark.len() - 1].parse().ok(),
                number if is("own") && is_reply => span.text = format!("[{number}]"),
                _ => continue,
            }
            let before = &line[done..found.get_match().start()];
            spans.extend([(at + done, Span::plain(before)), (at + inner.start(), span)]);
            done = found.get_match().end();
        }
        spans.push((at + done, Span::plain(&line[done..])));
    }
    spans.retain(|(_, span)| !span.text.is_empty());
    spans
}
