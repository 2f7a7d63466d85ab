//! What a reader notes inside a line of text, for the writer to take out again.
//!
//! The marks are characters that Unicode keeps for a program's own use.

use std::sync::LazyLock;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::Regex;

use super::look::{TICKED, UNTICKED};
use super::tidy;
use crate::document::Link;

const LINK: char = '\u{FDD0}';
const ANCHOR: char = '\u{FDD1}';
const COMMENT: char = '\u{FDD2}';
const END: char = '\u{FDD3}';
/// The two marks that make a comment of the text between them.
pub const AROUND_COMMENT: [char; 2] = [COMMENT, END];
const NOT_IN_ANCHORS: &AsciiSet = &CONTROLS.add(b' ').add(b'<').add(b'>').add(b'"').add(b'`');

pub enum Mark {
    Link(Link),
    Anchor(String),
    Comment(String),
}

static MARK: LazyLock<Regex> =
    LazyLock::new(|| tidy::pattern(&format!("([{LINK}-{COMMENT}])([^{LINK}-{END}]*){END}|[{LINK}-{END}]")));

/// Marked as Markdown does it, which answers and models then pass over.
pub fn struck(text: &str) -> String {
    let line = |line: &str| match line.trim().replace("~~", "").replace('~', "∼") {
        words if words.is_empty() || words.starts_with(COMMENT) => line.to_owned(),
        words => {
            format!("{}~~{words}~~{}", &line[..line.len() - line.trim_start().len()], &line[line.trim_end().len()..])
        }
    };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// Adds a run of text to a line. Struck runs that touch become one, and a box is spelt in characters that models know.
pub fn append(line: &mut String, run: &str, is_struck: bool) {
    let mut run = if is_struck { struck(run) } else { run.to_owned() };
    if run.contains([TICKED, '☑', UNTICKED]) {
        run = run.replace([TICKED, '☑'], " [x] ").replace(UNTICKED, " [ ] ");
    }
    match run.strip_prefix("~~").filter(|_| is_struck && line.ends_with("~~")) {
        Some(rest) => line.replace_range(line.len() - "~~".len().., rest),
        None => line.push_str(&run),
    }
}

pub fn linked(text: &str, url: &str) -> String {
    let (words, end) = (tidy::one_line(&plain(text)), text.trim_end().len());
    match Link::outward(&words, url).filter(|_| !words.is_empty()) {
        Some(link) => format!("{}{LINK}{} {words}{END}{}", &text[..end], link.url.replace(' ', "%20"), &text[end..]),
        None => text.to_owned(),
    }
}

pub fn anchor(name: &str) -> String {
    format!("{ANCHOR}{}{END}", utf8_percent_encode(name, NOT_IN_ANCHORS))
}

/// A remark in the margin, which is written after the block that it stands in.
pub fn comment(author: Option<&str>, text: &str) -> String {
    let by = author.map(str::trim).filter(|it| !it.is_empty()).map(|it| format!(" by {it}")).unwrap_or_default();
    let text = tidy::one_line(text);
    if text.is_empty() { text } else { format!("{COMMENT}Comment{by}: {text}{END}") }
}

pub fn plain(text: &str) -> String {
    without_marks(text, |_, _| ())
}

/// `take` is given each mark, and where it stood in what is left.
pub fn without_marks(text: &str, mut take: impl FnMut(usize, Mark)) -> String {
    let (mut plain, mut done) = (String::with_capacity(text.len()), 0);
    for found in MARK.captures_iter(text) {
        let whole = found.get_match();
        plain.push_str(&text[std::mem::replace(&mut done, whole.end())..whole.start()]);
        let Some((kind, body)) = found.get(1).zip(found.get(2)) else { continue };
        let (url, words) = body.as_str().split_once(' ').unwrap_or_default();
        let mark = match kind.as_str().chars().next() {
            Some(LINK) => Mark::Link(Link { text: words.to_owned(), url: url.to_owned() }),
            Some(ANCHOR) => Mark::Anchor(body.as_str().to_owned()),
            _ => Mark::Comment(body.as_str().to_owned()),
        };
        take(plain.len(), mark);
    }
    plain + &text[done..]
}
