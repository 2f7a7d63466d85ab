//! Whether a reply holds the words that a case expects.

use crate::text::terms;

/// Whatever the case, spacing and emphasis, and not as part of a longer number.
pub fn is_in(fact: &str, text: &str) -> bool {
    let (fact, text) = (plain(fact), plain(text));
    text.match_indices(&fact).any(|(at, _)| {
        let runs_on = fact.ends_with(is_digit) && goes_on(text[at + fact.len()..].chars());
        !(runs_on || fact.starts_with(is_digit) && goes_on(text[..at].chars().rev()))
    })
}

/// A space stays only where it parts two numbers.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    for word in terms::fold(&text.replace('，', ", ")).replace(['*', '_', '`'], "").split_whitespace() {
        if plain.trim_end_matches(['.', ',']).ends_with(is_digit) && word.starts_with(is_digit) {
            plain.push(' ');
        }
        plain.push_str(word);
    }
    plain
}

/// Whether the characters beside a digit are more of its number.
fn goes_on(mut beside: impl Iterator<Item = char>) -> bool {
    match beside.next() {
        Some('.' | ',') => beside.next().is_some_and(is_digit),
        other => other.is_some_and(is_digit),
    }
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fact_is_not_part_of_a_longer_number() {
        for (fact, text) in [
            ("five days", "Up to **Five** days"),
            ("30元", "每天 30 元"),
            ("10:00", "2026-11-18 10:00"),
            ("5 days", "in 2019, 5 days"),
        ] {
            assert!(is_in(fact, text), "{text}");
        }
        for (fact, text) in [("5 days", "25 days"), ("5 days", "2.5 days"), ("£150", "£1500"), ("500", "1,500")] {
            assert!(!is_in(fact, text), "{text}");
        }
    }
}
