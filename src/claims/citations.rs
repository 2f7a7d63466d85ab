//! The `[n]` markers in a model's reply.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;

use crate::document::Passage;

/// Code, where `[0]` is an index, or a marker in any of the forms that models write.
static CODE_OR_MARKER: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?i:\^|source|passage|doc(?:ument)?|ref|来源|文档|段落)?\s*";
    let marker = format!(r"[\[【［]{name}(?<numbers>[0-9]+(?:\s*[,，、;–-]\s*{name}[0-9]+)*)[\]】］]");
    Regex::new(&format!(r"(?s)```.*?```|`[^`\n]+`|{marker}")).expect("a valid pattern")
});

#[derive(Debug)]
pub struct Cited {
    /// The reply with its markers in the form `[n]`, numbered in order of first use.
    pub text: String,
    /// The reply without its markers.
    pub prose: String,
    pub passages: Vec<Passage>,
}

/// Fails with the first marker that stands for none of `offered`.
pub fn resolve<'t>(reply: &'t str, offered: &[Passage]) -> Result<Cited, &'t str> {
    let (mut text, mut prose) = (String::new(), String::new());
    let mut order: Vec<usize> = Vec::new();
    let mut copied = 0;
    for found in CODE_OR_MARKER.captures_iter(reply) {
        let (marker, Some(numbers)) = (found.get_match(), found.name("numbers")) else { continue };
        let word = reply[copied..marker.start()].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let indexed = &reply[copied + word.len()..marker.end()];
        if indexed != marker.as_str() && offered.iter().any(|passage| passage.text.contains(indexed)) {
            // It is the document's own `items[1]`.
            text.extend([word, "`", indexed, "`"]);
            prose.extend([word, indexed]);
            copied = marker.end();
            continue;
        }
        text.push_str(&reply[copied..marker.start()]);
        prose.push_str(&reply[copied..marker.start()]);
        prose.push(' ');
        copied = marker.end();
        for number in listed(numbers.as_str(), offered.len()).ok_or(marker.as_str())? {
            let position = order.iter().position(|&used| used == number).unwrap_or_else(|| {
                order.push(number);
                order.len() - 1
            });
            let _ = write!(text, "[{}]", position + 1);
        }
    }
    text.push_str(&reply[copied..]);
    prose.push_str(&reply[copied..]);
    Ok(Cited { text, prose, passages: order.into_iter().map(|number| offered[number - 1].clone()).collect() })
}

/// The numbers in a list such as `1, 3-4`, if all are from 1 to `last`.
fn listed(list: &str, last: usize) -> Option<Vec<usize>> {
    let number =
        |text: &str| text.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok().filter(|n| (1..=last).contains(n));
    let mut numbers = Vec::new();
    for item in list.split([',', '，', '、', ';']) {
        let (from, to) = item.split_once(['-', '–']).unwrap_or((item, item));
        let (from, to): (usize, usize) = (number(from)?, number(to)?);
        numbers.extend(from.min(to)..=from.max(to));
    }
    Some(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn offered() -> Vec<Passage> {
        let passage = |id: &str| Passage {
            links: Vec::new(),
            preview: None,
            id: id.to_owned(),
            document: String::new(),
            path: String::new(),
            heading: None,
            text: String::new(),
            score: 0.0,
            location: Default::default(),
            text_lines: [1, 1],
        };
        ["a", "b", "c"].map(passage).into()
    }

    #[test]
    fn markers_are_renumbered_in_order_of_use() {
        let cited = resolve("Use `v[0]` [3]. Then 【1】, and [Source 3, 1-2].", &offered()).unwrap();
        assert_eq!(cited.text, "Use `v[0]` [1]. Then [2], and [1][2][3].");
        assert_eq!(cited.passages.iter().map(|passage| passage.id.as_str()).collect::<String>(), "cab");
    }

    #[test]
    fn an_index_that_a_passage_has_is_no_marker() {
        let mut offered = offered();
        offered[1].text = "Read items[7] first.".to_owned();
        assert_eq!(resolve("Read items[7] first[2].", &offered).unwrap().text, "Read `items[7]` first[1].");
    }

    #[test]
    fn a_marker_beyond_the_passages_is_named() {
        for marker in ["[0]", "[4]", "[1, 9]", "[1-99999999999999999999]", "[^7]", "【8】"] {
            assert_eq!(resolve(&format!("So [1], and so {marker}."), &offered()).unwrap_err(), marker);
        }
    }
}
