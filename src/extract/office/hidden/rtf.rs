//! Hidden text in RTF, which the control word `\v` or a style turns on until its group ends.

use std::collections::HashSet;

use regex::bytes::Regex;

use super::Removed;

/// A control word with its number, another escape, a brace, or a stretch of text.
const TOKEN: &str = r"(?s-u)\\([a-zA-Z]+)(-?[0-9]+)? ?|\\'[0-9a-fA-F]{2}|\\.?|[{}]|[^\\{}]+";

#[derive(Clone, Copy, Default)]
struct Group {
    is_hidden: bool,
    /// Whether it is a note or a picture that hidden text calls, and so goes whole.
    is_cut: bool,
    /// Whether it holds something else than the document's text, such as a field's code or an entry for the index.
    is_aside: bool,
    is_in_stylesheet: bool,
    /// The style that it defines.
    style: Option<i32>,
}

pub fn remove(source: &[u8], removed: &mut Removed) -> Vec<u8> {
    let tokens = Regex::new(TOKEN).expect("the pattern is a constant");
    let (mut kept, mut at, mut hidden_styles) = (Vec::new(), 0, HashSet::new());
    let (mut group, mut outer) = (Group::default(), Vec::new());
    while let Some(token) = tokens.captures_at(source, at) {
        let (start, word) = (at, token.get(1).map(|word| word.as_bytes()));
        let number: Option<i32> = token.get(2).and_then(|it| str::from_utf8(it.as_bytes()).ok()?.parse().ok());
        let is_hidden_style = number.is_some_and(|number| hidden_styles.contains(&number));
        at = token.get_match().end();
        match (word, &token[0]) {
            (Some(b"bin"), _) => at = source.len().min(at + number.unwrap_or(0).max(0) as usize),
            (Some(b"v"), _) => group.is_hidden = number != Some(0),
            (Some(b"plain"), _) => group.is_hidden = false,
            (Some(b"stylesheet"), _) => group.is_in_stylesheet = true,
            (Some(b"s" | b"cs"), _) if group.is_in_stylesheet => group.style = number,
            (Some(b"s" | b"cs" | b"sbasedon"), _) => group.is_hidden |= is_hidden_style,
            (Some(b"footnote" | b"shp" | b"pict" | b"object"), _) => group.is_cut |= group.is_hidden,
            (Some(b"shptxt" | b"annotation"), _) => group.is_aside = false,
            (Some(b"xe" | b"tc" | b"fldinst"), _) | (None, br"\*") => group.is_aside = true,
            (None, b"{") => outer.push(group),
            (None, b"}") => {
                hidden_styles.extend(group.style.filter(|_| group.is_hidden));
                group = outer.pop().unwrap_or_default();
            }
            _ => {}
        }
        let is_brace = matches!(&token[0], b"{" | b"}");
        let is_text = word.is_none_or(is_character) && !is_brace && !group.is_aside && !group.is_in_stylesheet;
        if is_text && group.is_hidden || group.is_cut && !is_brace {
            removed.has_text |= is_text && !token[0].trim_ascii().is_empty();
        } else {
            kept.extend(&source[start..at]);
        }
    }
    kept
}

fn is_character(word: &[u8]) -> bool {
    matches!(word, b"u" | b"emdash" | b"endash" | b"bullet") || word.ends_with(b"quote")
}
