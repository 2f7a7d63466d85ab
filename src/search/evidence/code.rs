//! Codes such as `E108`, which models hardly tell apart.

use crate::text::terms::{self, Counts};

/// Returns whether a text holds a code that the question names, or `None` if the question names no code.
pub fn holds_the_code(question: &str, held: &Counts) -> Option<bool> {
    let is_code = |term: &&String| {
        term.starts_with(|c: char| c.is_ascii_alphabetic()) && term.bytes().filter(u8::is_ascii_digit).count() > 1
    };
    // People type PK200 for PK-200, so its number alone will do.
    let is_held = |code: &String| {
        let number = code.trim_start_matches(|c: char| !c.is_ascii_digit());
        [code, number, &code.replace('-', "")].iter().any(|form| held.get(terms::id(form)) > 0)
    };
    let asked = terms::of(question);
    let mut codes = asked.iter().filter(is_code).peekable();
    codes.peek().is_some().then(|| codes.any(is_held))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_must_be_there_however_it_is_typed() {
        let held = Counts::of(&terms::of("The XR-40 shows F17 when it is hot."));
        for (question, holds) in [
            ("What is f17?", Some(true)),
            ("is the xr40 loud?", Some(true)),
            ("what is f18?", Some(false)),
            ("why?", None),
        ] {
            assert_eq!(holds_the_code(question, &held), holds, "{question}");
        }
    }
}
