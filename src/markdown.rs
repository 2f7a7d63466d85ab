//! What a reader of rendered Markdown sees, and takes to be in force.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text::pattern;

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

/// A text of the same length, with no punctuation left in code, in links or in what is not seen.
pub fn masked(text: &str) -> Cow<'_, str> {
    UNSEEN.replace_all(text, |it: &Captures| if it[0].starts_with('<') { " " } else { "X" }.repeat(it[0].len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_and_struck_words_go_and_code_stays() {
        assert_eq!(as_seen("Pay ~~90\npounds~~ <del>80</del> 70 [here](https://a.example/(b))."), "Pay 70 here.");
        for kept in ["`~~a~~`", "~~~sh\nls\n~~~", "about ~5 or ~6", "~~ a\n\nb~~"] {
            assert_eq!(as_seen(kept), kept);
        }
    }
}
