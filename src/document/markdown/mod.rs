//! Reads Markdown: its blocks, and what a reader of it sees and takes to be in force.

mod blocks;
mod spans;
mod statements;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag};
use regex::{Captures, Regex};

pub use self::blocks::blocks;
pub use self::spans::{cell_spans, heading_spans, spans};
pub use self::statements::{Form, Statement, statements};
use crate::text::{pattern, script};

/// Code, which is shown as it is, and then what is not: comments, empty anchors, a closing tag that is a paragraph
/// of its own, all of a link but its words, and words that are struck out.
static UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?s)(`[^`]*`|~~~+)|<!--.*?-->|<a [^<>]*></a>|^</[A-Za-z]+>$|!?\[([^\[\]]*)\]\((?:[^()]|\([^()]*\))*\)",
        r"|~~[^~\s](?:[^~\n]|\n[^~\n])*~~ ?|<del>.*?</del> ?|<s>.*?</s> ?|<strike>.*?</strike> ?",
    ))
});

pub fn as_seen(text: &str) -> Cow<'_, str> {
    if text.contains(['<', ']', '~']) { UNSEEN.replace_all(text, "$1$2") } else { text.into() }
}

/// A cell without emphasis, code marks, escapes, link addresses, struck words and the marks of notes.
pub fn plain(cell: &str) -> Cow<'_, str> {
    let words = match as_seen(cell.trim()) {
        Cow::Borrowed(cell) => without_marks(cell),
        Cow::Owned(seen) => without_marks(seen.trim()).into_owned().into(),
    };
    match script::without_note_marks(&words) {
        Cow::Owned(unmarked) => unmarked.into(),
        Cow::Borrowed(_) => words,
    }
}

fn without_marks(cell: &str) -> Cow<'_, str> {
    if !(cell.contains("**") || cell.contains('`') || cell.starts_with(['*', '_']) && cell.ends_with(['*', '_'])) {
        return if cell.contains("\\|") { cell.replace("\\|", "|").into() } else { cell.into() };
    }
    let words = Parser::new(cell).filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.into_string()),
        _ => None,
    });
    words.collect::<String>().into()
}

/// A line without the marks and the indentation of the quotes and lists that it stands in.
pub fn without_margin(line: &str) -> &str {
    line.trim_start_matches(['>', ' ', '\t']).trim_end()
}

pub fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |before| before + 1)
}

/// A text of the same length, with no punctuation left in code, in links or in what is not seen.
pub fn masked(text: &str) -> Cow<'_, str> {
    UNSEEN.replace_all(text, |it: &Captures| if it[0].starts_with('<') { " " } else { "X" }.repeat(it[0].len()))
}

/// A document's text with nothing in it that reads as a citation: `items[1]` becomes code, and its own [3] is ⟦3⟧.
pub fn without_markers(text: &str) -> String {
    static MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"([A-Za-z_][A-Za-z0-9_]*)?((?:\[[0-9]+\])+)"));
    if !MARKER.is_match(text) {
        return text.to_owned();
    }
    let unmarked = |it: &Captures| match it.get(1) {
        Some(_) => format!("`{}`", &it[0]),
        None => it[2].replace('[', "⟦").replace(']', "⟧"),
    };
    outside_code(text, |prose| MARKER.replace_all(prose, unmarked).into_owned())
}

/// The same text for a front end that renders Markdown, in which no tag is HTML and no picture is fetched.
pub fn inert(text: &str) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"<([A-Za-z/!?])"));
    let mut text = text.to_owned();
    // Without a tag, the backticks in and around it may pair otherwise, and what was code is prose.
    loop {
        let escaped = outside_code(&text, |prose| TAG.replace_all(prose, "&lt;$1").replace("![", "&#33;["));
        if escaped == text {
            return text;
        }
        text = escaped;
    }
}

pub fn outside_code(text: &str, change: impl Fn(&str) -> String) -> String {
    let is_code =
        |(event, _): &(Event, Range<usize>)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let (mut changed, mut done) = (String::new(), 0);
    for (_, code) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter().filter(is_code) {
        changed.extend([&change(&text[done..code.start]), &text[code.clone()]]);
        done = code.end;
    }
    changed + &change(&text[done..])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_documents_own_brackets_are_no_markers() {
        let text = "As shown [3], items[1][2] is `row[0]`.\n\n```\nall[4]\n```";
        assert_eq!(without_markers(text), "As shown ⟦3⟧, `items[1][2]` is `row[0]`.\n\n```\nall[4]\n```");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn inert_text_has_no_html_and_no_picture(text in r#"(<a b="|">|<script>|<!--|`|```|!\[x\]\(y\)|\\|\n|\n\n|\| |    |x){0,12}"#) {
            let is_live = |event: Event| matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }));
            prop_assert!(!Parser::new_ext(&inert(&text), Options::ENABLE_TABLES).any(is_live));
        }
    }

    #[test]
    fn addresses_and_struck_words_go_and_code_stays() {
        assert_eq!(as_seen("Pay ~~90\npounds~~ <del>80</del> 70 [here](https://a.example/(b))."), "Pay 70 here.");
        for kept in ["`~~a~~`", "~~~sh\nls\n~~~", "about ~5 or ~6", "~~ a\n\nb~~"] {
            assert_eq!(as_seen(kept), kept);
        }
    }
}
