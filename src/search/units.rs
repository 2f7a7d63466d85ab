//! The pieces that an answer is quoted in: sentences, list items, table rows and code blocks.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::choices::has_box;
use super::words::Message;
use crate::document::markdown::{as_seen, line_start, masked, without_margin};
use crate::document::{self, Block, Link, Row, Table};
use crate::text::language::{Language, is_unspaced};
use crate::text::{pattern, static_pattern};

/// The spaces and dashes that only line a table's columns up.
static PADDING: LazyLock<Regex> = LazyLock::new(|| pattern(r"( ) +|(\| ?:?---)-+"));

const SENTENCE_ENDS: [char; 6] = ['.', '。', '!', '！', '?', '？'];
/// The most that one choice of a form takes, and that a question takes with its earlier choices.
const CHOICE_BYTES: usize = 60;
const CHOICES_BYTES: usize = 300;
/// A shorter paragraph with no full stop is a title.
const BROKEN_OFF_BYTES: usize = 30;

#[derive(Debug, Clone, PartialEq)]
pub enum Kind {
    Sentence,
    Item {
        depth: usize,
        number: Option<String>,
        is_done: Option<bool>,
    },
    Row(Arc<Header>),
    /// `missing_fence` closes code that goes on, or that is a file's own and has none.
    Code {
        missing_fence: Option<String>,
    },
}

#[derive(Debug, PartialEq)]
pub struct Header {
    /// The header's row, with the line of dashes below it.
    pub text: String,
    pub labels: Vec<String>,
    /// The lines that give the table's title and its scale. A sentence above a table is neither.
    pub caption: Vec<Unit>,
}

#[derive(Debug, PartialEq)]
pub struct Unit {
    /// In its document's text.
    pub range: Range<usize>,
    /// The unit as it is quoted.
    pub text: String,
    /// The unit without its marks: a row's cells, an item's words, or the lines of code.
    pub contents: Vec<String>,
    /// Where a sentence or those contents stand, unless something has been joined or added to them.
    pub places: Vec<Range<usize>>,
    /// Whether it is a sentence of an indented block, which may be code.
    pub is_indented: bool,
    pub kind: Kind,
    /// Units of one paragraph, list or table share it.
    pub block: usize,
}

/// Some of a document's text, which may begin and end inside a block.
pub struct Source {
    pub text: String,
    /// Where it stands in the document's text.
    pub start: usize,
    /// The header of the table that this text continues.
    pub table_header: Option<String>,
}

impl Source {
    /// Returns the part of a range of the document that lies in this text.
    pub fn get(&self, range: &Range<usize>) -> &str {
        let [start, end] = [range.start, range.end].map(|at| at.saturating_sub(self.start).min(self.text.len()));
        &self.text[start.min(end)..end]
    }

    fn line_start(&self, at: usize) -> usize {
        self.start + line_start(&self.text, at.saturating_sub(self.start))
    }

    /// The units of `blocks`, which are an excerpt for this text. Headings are in none.
    pub fn units(&self, blocks: &[Block]) -> Vec<Unit> {
        let mut found = Vec::<(Unit, &Block)>::new();
        let (mut group, mut group_end, mut paragraph_end, mut open_items) = (0, 0, 0, Vec::new());
        for block in Block::walk(blocks) {
            let (range, line) = (block.range.clone(), self.line_start(block.range.start));
            let holds_items = block.kind == document::Kind::Paragraph && !block.children.is_empty();
            if holds_items || block.kind == document::Kind::Quote {
                paragraph_end = if holds_items { range.end } else { paragraph_end };
                continue;
            } else if range.start >= group_end {
                let last = found.last().filter(|_| range.start < paragraph_end);
                group += usize::from(!last.is_some_and(|(last, _)| self.list_goes_on(last, block)));
                group_end = block.table().and(block.children.first()).map_or(range.end, |note| note.range.start);
            }
            open_items.retain(|end| *end > range.start);
            let pieces = self.pieces(block, open_items.len());
            open_items.extend(matches!(block.kind, document::Kind::Item { .. }).then_some(range.end));
            // An item ends where the first block below its own line begins.
            match found.last_mut().filter(|(item, _)| item.range.end > line && !pieces.is_empty()) {
                Some((item, _)) if item.range.start >= line => continue,
                Some((item, _)) => item.range.end = line,
                None => {}
            }
            // What is left of an item that began earlier is no more than a paragraph.
            let stands_alone = pieces.first().is_some_and(|it| it.kind == Kind::Sentence)
                && found.last().is_none_or(|(last, _)| last.block != group);
            found.extend(pieces.into_iter().map(|unit| (Unit { block: group, ..unit }, block)));
            group += usize::from(stands_alone);
        }
        let units = found.into_iter().map(|(unit, block)| self.with_text(unit, block));
        let mut units = self.rejoined(units.filter(|unit| unit.text.contains(char::is_alphanumeric)));
        join_steps(&mut units);
        units
    }

    /// Makes one unit of a sentence that a page break parts, and of a question with the boxes that answer it.
    fn rejoined(&self, units: impl Iterator<Item = Unit>) -> Vec<Unit> {
        let (mut joined, mut merged) = (Vec::<Unit>::new(), None);
        for mut unit in units {
            let is_page_number =
                |it: &Unit| static_pattern!(r"(?i)^\W*(?:page )?[0-9]{1,4}(?: of [0-9]+)?\W*$").is_match(&it.text);
            let kept = joined.len() - usize::from(joined.last().is_some_and(is_page_number));
            let goes_on = |it: &&mut Unit| {
                let has_heading = self.get(&(it.range.end..unit.range.start)).contains('#');
                it.kind == Kind::Sentence
                    && unit.kind == Kind::Sentence
                    && !has_heading
                    && (it.is_asking(&unit) || it.is_broken_off(&unit))
            };
            if let Some(last) = joined[..kept].last_mut().filter(goes_on) {
                (last.range.end, last.text) = (unit.range.end, join(std::mem::take(&mut last.text), &unit.text));
                last.places.clear();
                merged = Some((unit.block, last.block));
                joined.truncate(kept);
            } else {
                unit.block = merged.filter(|(own, _)| *own == unit.block).map_or(unit.block, |(_, earlier)| earlier);
                joined.push(unit);
            }
        }
        joined
    }

    /// Items that Markdown does not know are a list in each paragraph, and one list to a reader.
    fn list_goes_on(&self, last: &Unit, next: &Block) -> bool {
        match (&last.kind, next.children.first().map(|first| &first.kind)) {
            (Kind::Item { number, .. }, Some(document::Kind::Item { number: next_number, .. })) => {
                number.is_some() == next_number.is_some()
                    && self.get(&(last.range.end..next.range.start)).trim().is_empty()
            }
            _ => false,
        }
    }

    /// A block's own units, without their text.
    fn pieces(&self, block: &Block, depth: usize) -> Vec<Unit> {
        let range = &block.range;
        let whole = |kind| vec![Unit::new(kind, self.line_start(range.start)..range.end)];
        match &block.kind {
            document::Kind::Item { number, is_done } if range.start >= self.start => {
                whole(Kind::Item { depth, number: number.clone(), is_done: *is_done })
            }
            document::Kind::Code { is_indented: false, .. } => whole(Kind::Code { missing_fence: None }),
            document::Kind::Table(table) => match self.header(block, table) {
                Some(header) => table.rows.iter().map(|row| self.row(row, &header)).collect(),
                None => self.sentences(range),
            },
            document::Kind::Paragraph | document::Kind::Html | document::Kind::Code { .. } => self.sentences(range),
            _ => Vec::new(),
        }
    }

    fn header(&self, block: &Block, table: &Table) -> Option<Arc<Header>> {
        let start = block.range.start;
        let text = if start < self.start { self.table_header.as_deref()? } else { self.get(&block.range) };
        let label = |cell: Range<usize>| Some(unpadded(text.get(cell.start - start..cell.end - start)?.trim()));
        let labels = table.header.cells().map(label).collect::<Option<_>>()?;
        let titles =
            table.caption.iter().filter(|line| !line.ends_with(SENTENCE_ENDS) && !line.starts_with(['-', '<', '!']));
        let caption =
            titles.map(|line| Unit { text: as_seen(line).into_owned(), ..Unit::new(Kind::Sentence, start..start) });
        let text = unpadded(&text.lines().take(2).collect::<Vec<_>>().join("\n"));
        Some(Arc::new(Header { text, labels, caption: caption.collect() }))
    }

    fn row(&self, row: &Row, header: &Arc<Header>) -> Unit {
        let contents = row.cells().map(|cell| unpadded(as_seen(self.get(&cell)).trim())).collect();
        Unit {
            contents,
            places: row.cells().collect(),
            ..Unit::new(Kind::Row(header.clone()), self.line_start(row.range().start)..row.range().end)
        }
    }

    /// No sentence ends at a line break, or inside code or a link.
    fn sentences(&self, paragraph: &Range<usize>) -> Vec<Unit> {
        let (text, offset) = (self.get(paragraph), paragraph.start.max(self.start));
        let flowing = masked(text.trim_end()).replace('\n', " ");
        let found =
            sentencex::get_sentence_boundaries(if flowing.contains(is_unspaced) { "zh" } else { "en" }, &flowing);
        let placed = found.into_iter().filter_map(|found| {
            let sentence =
                flowing.get(found.start_byte..found.end_byte).filter(|it| it.contains(char::is_alphanumeric))?;
            let start = found.end_byte - sentence.trim_start().len();
            Some(start..start + sentence.trim().len()).filter(|range| text.get(range.clone()).is_some())
        });
        placed.map(|range| Unit::new(Kind::Sentence, offset + range.start..offset + range.end)).collect()
    }

    fn with_text(&self, mut unit: Unit, block: &Block) -> Unit {
        let own = self.get(&unit.range).trim_end();
        unit.range.end = unit.range.start + own.len();
        match (&mut unit.kind, &block.kind) {
            (Kind::Code { missing_fence }, document::Kind::Code { lines, .. }) => {
                let is_open = unit.range.end <= lines.end;
                let fence = self.get(&(block.range.start..lines.start)).split(|c| c != '`' && c != '~').next();
                let fence = fence.filter(|fence| !fence.is_empty());
                *missing_fence = is_open.then(|| fence.unwrap_or("```").to_owned());
                unit.text = if fence.is_some() { own.to_owned() } else { format!("```\n{own}") };
                unit.contents = vec![self.get(lines).trim_end().to_owned()];
            }
            (Kind::Item { .. }, _) => {
                let words = block.children.first().map_or(unit.range.end, |first| first.range.start)..unit.range.end;
                unit.contents = vec![as_seen(self.get(&words)).into_owned()];
                (unit.text, unit.places) = (as_seen(own).into_owned(), vec![words]);
            }
            (Kind::Row(_), _) => unit.text = unpadded(&as_seen(own)),
            (_, kind) => {
                unit.text = as_seen(own).lines().map(without_margin).fold(String::new(), join);
                unit.places.push(unit.range.clone());
                unit.is_indented = matches!(kind, document::Kind::Code { .. });
            }
        }
        unit
    }
}

/// Steps whose numbers go on are one list to a reader, whatever stands between them.
fn join_steps(units: &mut [Unit]) {
    let number = |unit: &Unit| match &unit.kind {
        Kind::Item { depth: 0, number: Some(it), .. } => it.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok(),
        _ => None::<u16>,
    };
    let steps: Vec<_> = units.iter().enumerate().filter_map(|(at, unit)| Some((at, number(unit)?))).collect();
    for pair in steps.windows(2).filter(|pair| pair[0].1.checked_add(1) == Some(pair[1].1)) {
        let [list, next] = [pair[0].0, pair[1].0].map(|at| units[at].block);
        units[pair[0].0..].iter_mut().take_while(|unit| unit.block <= next).for_each(|unit| unit.block = list);
    }
}

/// The sentences of a message that ask, if it has others too.
pub fn questions_among_statements(message: &str) -> Option<String> {
    let source = Source { text: message.to_owned(), start: 0, table_header: None };
    let sentences = source.sentences(&(0..message.len())).into_iter().map(|unit| &message[unit.range]);
    let (questions, others): (Vec<_>, Vec<_>) = sentences.partition(|sentence| sentence.ends_with(['?', '？']));
    (!questions.is_empty() && !others.is_empty()).then(|| questions.into_iter().fold(String::new(), join))
}

fn unpadded(text: &str) -> String {
    PADDING.replace_all(text, "$1$2").into_owned()
}

/// Two lines or sentences as running text.
pub fn join(text: String, line: &str) -> String {
    let is_unbroken = text.is_empty() || (!text.ends_with(|c: char| c.is_ascii()) && line.starts_with(is_unspaced));
    text + if is_unbroken { "" } else { " " } + line
}

impl Unit {
    fn new(kind: Kind, range: Range<usize>) -> Self {
        Self {
            range,
            text: String::new(),
            contents: Vec::new(),
            places: Vec::new(),
            is_indented: false,
            kind,
            block: 0,
        }
    }

    /// Whether `next` is a few words with a box, and so says nothing without this.
    fn is_asking(&self, next: &Self) -> bool {
        let is_bare = next.text.len() <= CHOICE_BYTES && !next.text.contains([':', '：', '?', '？']);
        let is_open = self.text.ends_with([':', '：', '?', '？']) || has_box(&self.text);
        is_bare && is_open && has_box(&next.text) && self.text.len() <= CHOICES_BYTES
    }

    /// Whether its paragraph ends in the middle of a sentence that `next` ends.
    fn is_broken_off(&self, next: &Self) -> bool {
        let is_open =
            self.text.ends_with(|c: char| c.is_alphanumeric() || c == ',') && next.text.starts_with(char::is_lowercase);
        let is_long = self.text.len() >= BROKEN_OFF_BYTES && !self.text.starts_with(char::is_lowercase);
        self.block != next.block
            && is_long
            && (is_open || self.text.ends_with(['，', '、']))
            && next.text.ends_with(SENTENCE_ENDS)
    }

    pub fn is_procedure(&self) -> bool {
        matches!(self.kind, Kind::Code { .. } | Kind::Item { number: Some(_), .. })
    }

    pub fn spell_out(&mut self, link: &Link) {
        if self.text.contains(&link.text) {
            self.places.clear();
        }
        link.spell_out_in(&mut self.text);
        self.contents.iter_mut().filter(|it| it.contains(&link.text)).take(1).for_each(|it| link.spell_out_in(it));
    }

    /// The unit as the models read it: a row names its columns, and a box says in words whether it is ticked.
    pub fn reading(&self) -> String {
        match &self.kind {
            Kind::Row(header) => {
                let labelled = header.labels.iter().zip(&self.contents);
                labelled.map(|(label, cell)| format!("{label}: {cell}")).collect::<Vec<_>>().join(", ")
            }
            Kind::Item { is_done: Some(is_done), .. } => {
                let task = &self.contents[0];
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

    fn of(text: &str) -> Vec<Unit> {
        let source = Source { text: text.to_owned(), start: 0, table_header: None };
        source.units(&crate::document::markdown::blocks(text, 0..text.len()).0)
    }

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
        let kinds = |text| {
            let name = |unit: &Unit| match &unit.kind {
                Kind::Item { number, .. } => number.clone().unwrap_or("bullet".to_owned()),
                Kind::Code { .. } => "code".to_owned(),
                other => format!("{other:?}"),
            };
            let units = of(text);
            let blocks = units.chunk_by(|a, b| a.block == b.block);
            blocks.map(|units| units.iter().map(name).collect::<Vec<_>>().join(" ")).collect::<Vec<_>>()
        };
        assert_eq!(kinds("> The hall seats\n> 120. Book it early."), ["Sentence Sentence"]);
        assert_eq!(kinds("Steps:\n1. Book\n2. Pay"), ["Sentence", "1. 2."]);
        assert_eq!(kinds("</details>"), [""; 0]);
        assert_eq!(kinds("1、订票\n2、付款\n\n3、出发"), ["1、 2、 3、"]);
        assert_eq!(kinds("• Tea\n• Milk"), ["bullet bullet"]);
        assert_eq!(kinds("1. Run:\n\n   ```\n   go\n   ```\n2. Wait"), ["1. code 2."]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..crate::testing::seeded() })]

        #[test]
        fn units_are_in_order_and_within_any_part_of_a_text(text in crate::testing::MARKDOWN, cuts: [prop::sample::Index; 2]) {
            let [a, b] = cuts.map(|cut| text.floor_char_boundary(cut.index(text.len() + 1)));
            let (part, blocks) = (a.min(b)..a.max(b), crate::document::markdown::blocks(&text, 0..text.len()).0);
            let source = Source { text: text[part.clone()].to_owned(), start: part.start, table_header: None };
            let units = source.units(&Block::excerpt(&blocks, &part));
            prop_assert!(units.iter().all(|unit| part.start <= unit.range.start && unit.range.end <= part.end));
            prop_assert!(units.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        }
    }
}
