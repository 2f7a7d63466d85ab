//! Removes the differences between two savings of one text that a reader would not see.

use std::borrow::Cow;

use regex::Captures;
use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use crate::text::pattern;
use crate::text::static_pattern;

/// No word, path or hash is this long, but encoded data is.
const SHORTEST_BLOB: usize = 200;

/// The same lines, ending in `\n`, without trailing spaces, unseen characters or inline base64.
pub fn lines(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut tidied = String::with_capacity(text.len() + 1);
    for line in characters(&text).trim_end().lines() {
        tidied.push_str(line.trim_end());
        tidied.push('\n');
    }
    tidied
}

/// The text on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    let text = characters(text);
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    line
}

fn characters(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    if text.contains('\x1B') {
        text = static_pattern!(r"\x1B\[[0-9;]*[A-Za-z]").replace_all(&text, "").into_owned().into();
    }
    if text.chars().any(|c| visible(c) != Some(c)) {
        text = text.chars().filter_map(visible).collect();
    }
    if !text.is_ascii() && !is_nfc(&text) {
        text = text.nfc().collect();
    }
    if text.len() >= SHORTEST_BLOB || text.contains(";base64,") {
        text = without_base64(&text).into();
    }
    text
}

fn visible(c: char) -> Option<char> {
    match c {
        '\n' | '\t' | ' '..='~' => Some(c),
        '\r' | '\x0B' | '\x0C' | '\u{85}' | '\u{A0}' | '\u{2007}' | '\u{202F}' | '\u{2028}' | '\u{2029}' => Some(' '),
        '\u{AD}' | '\u{200B}' | '\u{2060}' | '\u{FEFF}' => None,
        _ => (!c.is_control()).then_some(c),
    }
}

fn without_base64(text: &str) -> String {
    let encoded = static_pattern!(
        r"(?-u)(data:[\w/+.=;-]*;base64,)(?:[A-Za-z0-9+/]{60,}\n)*[A-Za-z0-9+/=%]*|(?:[A-Za-z0-9+/]{60,}={0,2}\n?)+"
    );
    let replace = |found: &Captures| {
        let run = &found[0];
        let mixed = [u8::is_ascii_uppercase, u8::is_ascii_lowercase, u8::is_ascii_digit]
            .iter()
            .all(|kind| run.as_bytes().iter().any(kind));
        if found.get(1).is_some() || (mixed && run.len() >= SHORTEST_BLOB) {
            // The line breaks stay, so that later lines keep their numbers.
            run.matches('\n').collect()
        } else {
            run.to_owned()
        }
    };
    encoded.replace_all(text, replace).into_owned()
}
