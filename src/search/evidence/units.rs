//! The pieces that an answer is quoted in: sentences, list items, table rows and code blocks.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::language::{Language, is_unspaced};

/// Code longer than this is quoted in parts, which end at blank lines where there are any.
const CODE_BYTES: Range<usize> = 900..1800;

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Sentence,
    Item { is_numbered: bool },
    Row { header: Range<usize> },
    Code,
}

#[derive(Debug, Clone)]
pub struct Unit {
    pub range: Range<usize>,
    pub kind: Kind,
    /// Units of one paragraph, list or table share it.
    pub block: usize,
}

/// `in_code` says that the text begins inside a code block. Headings are in no unit.
pub fn of(text: &str, in_code: bool) -> Vec<Unit> {
    let mut start = 0;
    let lines = text.split_inclusive('\n').map(|line| {
        start += line.len();
        start - line.len()..start - line.len() + line.trim_end().len()
    });
    let mut reader = Reader { text, lines: lines.collect(), next: 0, units: Vec::new(), block: 0 };
    if in_code {
        reader.code(0);
    }
    while let Some(line) = reader.peek(0) {
        let is_underline =
            |line: &str| line.len() > 2 && (line.bytes().all(|b| b == b'=') || line.bytes().all(|b| b == b'-'));
        if line.is_empty() || is_heading(line) || is_underline(line) {
            reader.next += 1;
        } else if is_fence(line) {
            reader.code(1);
        } else if line.contains('|') && reader.peek(1).is_some_and(is_table_rule) {
            reader.table();
        } else if reader.peek(1).is_some_and(is_underline) {
            reader.next += 2;
        } else if let Some(is_numbered) = list_marker(line) {
            reader.item(is_numbered);
        } else {
            reader.paragraph();
        }
    }
    reader.units
}

struct Reader<'a> {
    text: &'a str,
    lines: Vec<Range<usize>>,
    next: usize,
    units: Vec<Unit>,
    block: usize,
}

impl<'a> Reader<'a> {
    fn peek(&self, ahead: usize) -> Option<&'a str> {
        self.lines.get(self.next + ahead).map(|line| self.text[line.clone()].trim_start_matches(is_margin))
    }

    /// Takes `least` lines, and then more for as long as they `belong`.
    fn take(&mut self, least: usize, belongs: impl Fn(&str) -> bool) -> Range<usize> {
        let first = self.next;
        self.next += least;
        while self.peek(0).is_some_and(&belongs) {
            self.next += 1;
        }
        self.lines[first].start..self.lines[self.next - 1].end
    }

    fn push(&mut self, range: Range<usize>, kind: Kind) {
        self.units.push(Unit { range, kind, block: self.block });
    }

    /// A list goes on across the code and indented text inside its items.
    fn begin_block(&mut self) {
        let is_indented = self.lines.get(self.next).is_some_and(|line| self.text[line.clone()].starts_with("  "));
        self.block += usize::from(!(is_indented && self.is_in_list()));
    }

    fn is_in_list(&self) -> bool {
        let mut block = self.units.iter().rev().take_while(|unit| unit.block == self.block);
        block.any(|unit| matches!(unit.kind, Kind::Item { .. }))
    }

    fn code(&mut self, opening_lines: usize) {
        self.begin_block();
        let mut first = self.next;
        self.next += opening_lines;
        let mut is_closed = false;
        while !is_closed && let Some(line) = self.peek(0) {
            is_closed = is_fence(line);
            self.next += 1;
            let range = self.lines[first].start..self.lines[self.next - 1].end;
            let is_full = range.len() > if line.is_empty() { CODE_BYTES.start } else { CODE_BYTES.end };
            if is_closed || is_full || self.peek(0).is_none() {
                self.push(range, Kind::Code);
                first = self.next;
            }
        }
    }

    fn table(&mut self) {
        self.block += 1;
        let header = self.take(2, |_| false);
        while self.peek(0).is_some_and(|line| !line.is_empty()) {
            let row = self.take(1, |_| false);
            self.push(row, Kind::Row { header: header.clone() });
        }
    }

    fn item(&mut self, is_numbered: bool) {
        self.block += usize::from(!self.is_in_list());
        let range = self.take(1, continues_prose);
        self.push(range, Kind::Item { is_numbered });
    }

    fn paragraph(&mut self) {
        self.begin_block();
        // As in Markdown, only a list's first item breaks off a paragraph. Any other number was wrapped there.
        let is_wrapped_number = |line: &str| list_marker(line) == Some(true) && !is_first_number(line);
        let range = self.take(1, |line| continues_prose(line) || is_wrapped_number(line));
        // A link's marks stay with its sentence.
        let blank = |unseen: &str| if unseen.starts_with('<') { " " } else { "x" }.repeat(unseen.len());
        // Line breaks inside a paragraph end no sentence.
        let flowing = replace_unseen(&self.text[range.clone()], blank).replace('\n', " ");
        let language = if flowing.contains(is_unspaced) { "zh" } else { "en" };
        for found in sentencex::get_sentence_boundaries(language, &without_stops_in_code(&flowing)) {
            let sentence = flowing.get(found.start_byte..found.end_byte).unwrap_or_default();
            let start = range.start + found.start_byte + sentence.len() - sentence.trim_start().len();
            if sentence.contains(char::is_alphanumeric) {
                self.push(start..start + sentence.trim().len(), Kind::Sentence);
            }
        }
    }
}

/// Replaces what a reader of the rendered text never sees, unless it is shown as code: comments, empty
/// anchors, a closing tag that is a paragraph of its own, and all of a link but its words.
fn replace_unseen(text: &str, with: impl Fn(&str) -> String) -> String {
    static CODE_OR_UNSEEN: LazyLock<Regex> = LazyLock::new(|| {
        let link = r"(!?\[)([^\[\]]*)(\]\((?:[^()]|\([^()]*\))*\))";
        Regex::new(&format!(r"(?s)`[^`]*`|<!--.*?-->|<a [^<>]*></a>|^</[A-Za-z]+>$|{link}")).expect("a valid pattern")
    });
    let replacement = |found: &Captures| match found.get(2) {
        Some(words) => format!("{}{}{}", with(&found[1]), words.as_str(), with(&found[3])),
        None if found[0].starts_with('`') => found[0].to_owned(),
        None => with(&found[0]),
    };
    CODE_OR_UNSEEN.replace_all(text, replacement).into_owned()
}

pub fn as_seen(text: &str) -> String {
    replace_unseen(text, |_| String::new())
}

/// Without the spaces and dashes that only line a table's columns up.
pub fn unpadded(rows: &str) -> String {
    static PADDING: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"( ) +|(\| ?:?---)-+").expect("a valid pattern"));
    PADDING.replace_all(rows, "$1$2").into_owned()
}

/// The `?` of inline code ends no sentence. Every byte keeps its place.
fn without_stops_in_code(text: &str) -> String {
    let pieces = text.split('`').count();
    let is_code = |index: usize| index % 2 == 1 && index + 1 < pieces;
    let masked = |(index, piece): (usize, &str)| piece.replace(|c| is_code(index) && matches!(c, '.' | '?' | '!'), "x");
    text.split('`').enumerate().map(masked).collect::<Vec<_>>().join("`")
}

/// A quoted list is still a list.
fn is_margin(c: char) -> bool {
    c == '>' || c.is_whitespace()
}

fn continues_prose(line: &str) -> bool {
    !(line.is_empty() || is_heading(line) || is_fence(line) || line.starts_with('|') || list_marker(line).is_some())
}

fn is_first_number(line: &str) -> bool {
    line.strip_prefix('1').is_some_and(|rest| !rest.starts_with(|c: char| c.is_ascii_digit()))
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}

fn is_fence(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("~~~")
}

fn is_table_rule(line: &str) -> bool {
    line.contains('-') && line.contains('|') && line.bytes().all(|byte| b"-|: ".contains(&byte))
}

/// Whether the line opens a list item, and if so whether that is numbered.
fn list_marker(line: &str) -> Option<bool> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = (1..=3).contains(&(line.len() - after_number.len()))
        && [". ", ") ", "、", "）"].iter().any(|mark| after_number.starts_with(mark));
    (is_numbered || ["- ", "* ", "+ ", "• "].iter().any(|mark| line.starts_with(mark))).then_some(is_numbered)
}

/// Whether the item's box is ticked, and its words, if it has a box.
fn task(item: &str) -> Option<(bool, &str)> {
    let (mark, words) = item.trim_start_matches(is_margin).split_once(' ')?.1.split_at_checked("[x] ".len())?;
    matches!(mark, "[ ] " | "[x] " | "[X] ").then_some((mark != "[ ] ", words))
}

impl Unit {
    pub fn is_task(&self, text: &str) -> bool {
        task(&text[self.range.clone()]).is_some()
    }

    pub fn is_procedure(&self) -> bool {
        matches!(self.kind, Kind::Code | Kind::Item { is_numbered: true })
    }

    /// As it is quoted.
    pub fn seen(&self, text: &str) -> String {
        let own = &text[self.range.clone()];
        match self.kind {
            Kind::Code => own.to_owned(),
            Kind::Item { .. } => as_seen(own),
            Kind::Row { .. } => unpadded(&as_seen(own)),
            Kind::Sentence => as_seen(own).lines().map(|line| line.trim_start_matches(['>', ' ']).trim_end()).fold(
                String::new(),
                |text, line| {
                    let is_joined =
                        text.is_empty() || (!text.ends_with(|c: char| c.is_ascii()) && line.starts_with(is_unspaced));
                    text + if is_joined { "" } else { " " } + line
                },
            ),
        }
    }

    /// As a model should read it: a row names its columns, and a box says in words whether it is ticked.
    pub fn reading(&self, text: &str) -> String {
        let own = &self.seen(text);
        let header = match (&self.kind, task(own)) {
            (Kind::Item { .. }, Some((false, task))) => {
                return format!(
                    "{}{task}",
                    Language::of(task).pick("Not done yet, still open, left to do: ", "还没做，未完成的待办：")
                );
            }
            (Kind::Item { .. }, Some((true, task))) => {
                return format!(
                    "{}{task}",
                    Language::of(task).pick("Already done, finished, completed: ", "已经做完，已完成：")
                );
            }
            (Kind::Row { header }, _) => header,
            _ => return own.clone(),
        };
        let cells = |line: &'_ str| {
            line.trim().trim_matches('|').split('|').map(|cell| cell.trim().to_owned()).collect::<Vec<_>>()
        };
        let labels = cells(text[header.clone()].lines().next().unwrap_or_default());
        labels.iter().zip(cells(own)).map(|(label, cell)| format!("{label}: {cell}")).collect::<Vec<_>>().join(", ")
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn text_falls_into_sentences_items_rows_and_code() {
        let text = "# Title\n\nDr. Lee pays\n£1.50 a day. Then `?` stops.\n\n1. One\n2. Two\n\n```\nrun\n\nit\n```\n\n|A|B|\n|-|-|\n|1|2|\n\n你好。再见。";
        let read: Vec<_> = of(text, false).iter().map(|unit| (unit.block, unit.reading(text))).collect();
        let expected = [
            (1, "Dr. Lee pays £1.50 a day."),
            (1, "Then `?` stops."),
            (2, "1. One"),
            (2, "2. Two"),
            (3, "```\nrun\n\nit\n```"),
            (4, "A: 1, B: 2"),
            (5, "你好。"),
            (5, "再见。"),
        ];
        assert_eq!(read, expected.map(|(block, text)| (block, text.to_owned())));
    }

    #[test]
    fn a_wrapped_number_opens_no_list_and_a_closing_tag_is_no_sentence() {
        let kinds = |text| of(text, false).into_iter().map(|unit| unit.kind).collect::<Vec<_>>();
        assert_eq!(kinds("> The hall seats\n> 120. Book it early."), [Kind::Sentence, Kind::Sentence]);
        assert_eq!(kinds("Steps:\n1. Book\n2. Pay")[1..], vec![Kind::Item { is_numbered: true }; 2]);
        assert_eq!(kinds("</details>"), []);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn units_are_in_order_and_within_the_text(text in "([a年。. |#é-]{0,12}\n|<!--|-->|```\n|1\\. |\\|-\\|\n){0,30}", in_code: bool) {
            let units = of(&text, in_code);
            prop_assert!(units.iter().all(|unit| text.get(unit.range.clone()).is_some()));
            prop_assert!(units.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        }
    }
}
