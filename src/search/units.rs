//! The pieces that an answer is quoted in: sentences, list items, table rows and code blocks.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};
use regex::{Captures, Regex};

use crate::language::{Language, Message, is_unspaced};
use crate::markdown::{as_seen, cells, masked};
use crate::text::pattern;

/// The spaces and dashes that only line a table's columns up.
static PADDING: LazyLock<Regex> = LazyLock::new(|| pattern(r"( ) +|(\| ?:?---)-+"));
/// The marks of list items that Markdown does not know. Each ends in three bytes.
static OTHER_MARKS: LazyLock<Regex> = LazyLock::new(|| pattern("(?m)^( *)(?:([0-9]{1,3})[、）]|•)"));

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Sentence,
    Item { is_numbered: bool },
    Task { is_done: bool },
    Row { header: String },
    Code,
}

#[derive(Debug)]
pub struct Unit {
    pub range: Range<usize>,
    /// As it is quoted.
    pub text: String,
    pub kind: Kind,
    /// Units of one paragraph, list or table share it.
    pub block: usize,
}

/// Headings are in no unit.
pub fn of(text: &str) -> Vec<Unit> {
    let mark = |it: &Captures| format!("{}{}  ", &it[1], it.get(2).map_or("-".into(), |n| format!("{}.", n.as_str())));
    let (markdown, mut units) = (OTHER_MARKS.replace_all(text, mark), Vec::<Unit>::new());
    let (mut block, mut header) = (0..0, String::new());
    for (event, range) in Parser::new_ext(&markdown, Options::ENABLE_TABLES).into_offset_iter() {
        let Event::Start(tag) = event else { continue };
        if range.start >= block.end && !matches!(tag, Tag::BlockQuote(_)) {
            block = range.clone();
        }
        let (line, item) = (text[..range.start].rfind('\n').map_or(0, |at| at + 1), text[range.clone()].trim_start());
        let kind = match tag {
            Tag::Table(_) => {
                header = text[range].lines().take(2).collect::<Vec<_>>().join("\n");
                continue;
            }
            Tag::TableRow => Kind::Row { header: PADDING.replace_all(&header, "$1$2").into_owned() },
            Tag::Item => match item.get(1..6) {
                Some(mark @ (" [ ] " | " [x] " | " [X] ")) => Kind::Task { is_done: mark != " [ ] " },
                _ => Kind::Item { is_numbered: item.starts_with(|c: char| c.is_ascii_digit()) },
            },
            Tag::CodeBlock(CodeBlockKind::Fenced(_)) => Kind::Code,
            Tag::Paragraph | Tag::HtmlBlock | Tag::CodeBlock(_) => Kind::Sentence,
            _ => continue,
        };
        // An item ends where the first block below its own line begins.
        match units.last_mut().filter(|item| item.range.end > line) {
            Some(item) if item.range.start >= line => continue,
            Some(item) => item.range.end = line,
            None => {}
        }
        let ranges =
            if kind == Kind::Sentence { sentences(text, range) } else { std::iter::once(line..range.end).collect() };
        let unit = |range| Unit { range, text: String::new(), kind: kind.clone(), block: block.start };
        units.extend(ranges.into_iter().map(unit));
    }
    for unit in &mut units {
        let own = text[unit.range.clone()].trim_end_matches(|c: char| c.is_whitespace());
        unit.range.end = unit.range.start + own.len();
        unit.text = match unit.kind {
            Kind::Code => own.to_owned(),
            Kind::Item { .. } | Kind::Task { .. } => as_seen(own).into_owned(),
            Kind::Row { .. } => PADDING.replace_all(&as_seen(own), "$1$2").into_owned(),
            Kind::Sentence => {
                as_seen(own).lines().map(|it| it.trim_start_matches(['>', ' ']).trim_end()).fold(String::new(), join)
            }
        };
    }
    units.retain(|unit| unit.text.contains(char::is_alphanumeric));
    units
}

/// Two lines or sentences as running text.
pub fn join(text: String, line: &str) -> String {
    let is_unbroken = text.is_empty() || (!text.ends_with(|c: char| c.is_ascii()) && line.starts_with(is_unspaced));
    text + if is_unbroken { "" } else { " " } + line
}

/// No sentence ends at a line break, or inside code or a link.
fn sentences(text: &str, paragraph: Range<usize>) -> Vec<Range<usize>> {
    let flowing = masked(text[paragraph.clone()].trim_end()).replace('\n', " ");
    let found = sentencex::get_sentence_boundaries(if flowing.contains(is_unspaced) { "zh" } else { "en" }, &flowing);
    let placed = found.into_iter().filter_map(|found| {
        let sentence = flowing.get(found.start_byte..found.end_byte).filter(|it| it.contains(char::is_alphanumeric))?;
        let start = paragraph.start + found.end_byte - sentence.trim_start().len();
        Some(start..start + sentence.trim().len()).filter(|range| text.get(range.clone()).is_some())
    });
    placed.collect()
}

impl Unit {
    pub fn is_procedure(&self) -> bool {
        matches!(self.kind, Kind::Code | Kind::Item { is_numbered: true })
    }

    /// An item without its number or bullet.
    pub fn without_marker(&self) -> &str {
        let text = self.text.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
        text.strip_prefix(['.', ')', '、', '）', '-', '*', '+', '•']).unwrap_or(text).trim_start()
    }

    /// As a model should read it: a row names its columns, and a box says in words whether it is ticked.
    pub fn reading(&self) -> String {
        match &self.kind {
            Kind::Row { header } => {
                let labelled = cells(header.lines().next().unwrap_or_default()).zip(cells(&self.text));
                labelled.map(|(label, cell)| format!("{label}: {cell}")).collect::<Vec<_>>().join(", ")
            }
            Kind::Task { is_done } => {
                let task = self.text.split_once("] ").unwrap_or_default().1;
                Language::of(task).say(if *is_done { Message::DoneTask { task } } else { Message::OpenTask { task } })
            }
            _ => self.text.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn text_falls_into_sentences_items_rows_and_code() {
        let text = "# Title\n\nDr. Lee pays\n£1.50 a day. Then `?` stops.\n\n1. One\n2. Two\n\n```\nrun\n\nit\n```\n\n|A|B|\n|-|-|\n|1|2|\n\n你好。再见。";
        let units = of(text);
        let blocks = (1..).zip(units.chunk_by(|a, b| a.block == b.block));
        let read: Vec<_> =
            blocks.flat_map(|(block, units)| units.iter().map(move |unit| (block, unit.reading()))).collect();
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
        let kinds = |text| of(text).into_iter().map(|unit| unit.kind).collect::<Vec<_>>();
        assert_eq!(kinds("> The hall seats\n> 120. Book it early."), [Kind::Sentence, Kind::Sentence]);
        assert_eq!(kinds("Steps:\n1. Book\n2. Pay")[1..], vec![Kind::Item { is_numbered: true }; 2]);
        assert_eq!(kinds("</details>"), []);
        assert_eq!(kinds("1、订票\n2、付款"), vec![Kind::Item { is_numbered: true }; 2]);
        assert_eq!(kinds("• Tea\n• Milk"), vec![Kind::Item { is_numbered: false }; 2]);
        let step = Kind::Item { is_numbered: true };
        assert_eq!(kinds("1. Run:\n\n   ```\n   go\n   ```\n2. Wait"), [step.clone(), Kind::Code, step]);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn units_are_in_order_and_within_the_text(text in "([a年。. |#é-]{0,12}\n|<!--|-->|```\n|1\\. |2、|•|> |  - |\\[a\\]\\(b\\)|\\|-\\|\n){0,30}") {
            let units = of(&text);
            prop_assert!(units.iter().all(|unit| text.get(unit.range.clone()).is_some()));
            prop_assert!(units.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        }
    }
}
