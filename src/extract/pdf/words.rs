//! The words that the layout of a PDF is read by.

use crate::text::language::cues;

cues! {
    /// A note of the scale that figures are in, as it stands above a table or in the sentence before one.
    scale:
        r"\([^()]{0,60}(?:\b(?:thousand|million|billion)s\b|['‘’]000s?\b|\b000s\b|\p{Sc} ?(?:m|bn|million|billion)\b)[^()]*\)|^(?:\S+ ){0,3}in (?:thousand|million|billion)s\b[^.]{0,80}$",
        r"[（(][^（）()]{0,30}[千万亿].?元[^（）()]{0,30}[）)]|^(?:金额)?单位[:：].{1,40}$";
    /// What a title gains when it is repeated on a later page.
    continued: r"[\s,–—-]*\(?\b(?:continued|cont['’]d)\)?$", r"[（(]续[）)]$";
}

/// Whether the whole of `text` is a note of scale.
pub fn is_scale(text: &str) -> bool {
    scale().find(text.trim()).is_some_and(|note| note.len() == text.trim().len())
}
