//! Makes blocks of Markdown text.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{CodeBlockKind, DefaultBrokenLinkCallback, Event, OffsetIter, Options, Parser, Tag, TagEnd};
use regex::{Captures, Regex};

use super::line_start;
use crate::document::{Block, Kind, Link, Row, Table};
use crate::text::pattern;

/// What is nested deeper is one paragraph, as stored JSON has a limit on its depth.
const DEEPEST: usize = 32;
/// The parser gives up on a table once it has filled in some 260,000 missing cells, which a wide sheet can lack.
const MAX_RESUMPTIONS: usize = 64;

/// The marks of list items that Markdown does not know. Each ends in three bytes.
static OTHER_MARKS: LazyLock<Regex> = LazyLock::new(|| pattern("(?m)^( *)(?:([0-9]{1,3})[、）]|•)"));

/// The blocks in `part` of `text`, and the links that are written there, each with where it begins.
pub fn blocks(text: &str, part: Range<usize>) -> (Vec<Block>, Vec<(usize, Link)>) {
    let mut reader = Reader::new(text, &text[part.clone()], part.start);
    let (mut blocks, mut links, mut unread) = (reader.blocks(0), reader.links, reader.unread);
    for _ in 0..MAX_RESUMPTIONS {
        let (Some(rest), Some(last)) = (unread, blocks.last_mut()) else { break };
        let header = last.table_header(text);
        let Kind::Table(table) = &mut last.kind else { break };
        let source = [header, &text[rest..part.end]].concat();
        let mut reader = Reader::new(text, &source, rest - header.len());
        let mut more = reader.blocks(0).into_iter();
        let Some(Block { kind: Kind::Table(resumed), range, children }) = more.next() else { break };
        table.rows.extend(resumed.rows);
        (last.range.end, last.children, unread) = (range.end, children, reader.unread);
        blocks.extend(more);
        links.extend(reader.links.into_iter().filter(|(at, _)| *at >= rest));
    }
    let rest = blocks.last().filter(|_| unread.is_some()).map(|last| last.range.end..part.end);
    blocks.extend(rest.filter(|rest| !rest.is_empty()).map(|rest| Block::new(Kind::Paragraph, rest)));
    blocks.iter_mut().filter(|block| block.kind == Kind::Paragraph).for_each(|block| find_other_items(text, block));
    (blocks, links)
}

/// Parses the paragraph again, with marks of the same length that Markdown knows.
fn find_other_items(text: &str, paragraph: &mut Block) {
    let known = |it: &Captures| format!("{}{}  ", &it[1], it.get(2).map_or("-".into(), |n| format!("{}.", n.as_str())));
    let own = &text[paragraph.range.clone()];
    if own.contains(['、', '）', '•']) && OTHER_MARKS.is_match(own) {
        paragraph.children = Reader::new(text, &OTHER_MARKS.replace_all(own, known), paragraph.range.start).blocks(1);
    }
}

/// A list in which each item has the same number leaves the counting to its reader.
fn count_on(items: &mut [Block]) {
    let numbers = items.iter_mut().filter_map(|item| match &mut item.kind {
        Kind::Item { number, .. } => number.as_mut(),
        _ => None,
    });
    let numbers: Vec<_> = numbers.collect();
    let Some(written) = numbers.first().map(|first| first.to_string()) else { return };
    let mark = written.trim_start_matches(|c: char| c.is_ascii_digit());
    if let Ok(first) = written[..written.len() - mark.len()].parse::<u64>()
        && numbers.len() > 1
        && numbers.iter().all(|number| **number == written)
    {
        numbers.into_iter().zip(first..).for_each(|(number, count)| *number = format!("{count}{mark}"));
    }
}

struct Reader<'a> {
    text: &'a str,
    events: OffsetIter<'a, DefaultBrokenLinkCallback>,
    /// Where what is parsed begins in `text`.
    offset: usize,
    links: Vec<(usize, Link)>,
    open_link: Option<Link>,
    /// Where the parser gave up on a table.
    unread: Option<usize>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, source: &'a str, offset: usize) -> Self {
        let events = Parser::new_ext(source, Options::ENABLE_TABLES).into_offset_iter();
        Self { text, events, offset, links: Vec::new(), open_link: None, unread: None }
    }

    fn next(&mut self) -> Option<(Event<'a>, Range<usize>)> {
        let (event, range) = self.events.next().filter(|_| self.unread.is_none())?;
        let range = self.offset + range.start..self.offset + range.end;
        match (&event, &mut self.open_link) {
            (Event::Start(Tag::Link { dest_url, .. }), link) => *link = Link::outward("", dest_url),
            (Event::Text(words) | Event::Code(words), Some(link)) => link.text.push_str(words),
            (Event::SoftBreak, Some(link)) => link.text.push(' '),
            (Event::End(TagEnd::Link), link) => self.links.extend(link.take().map(|link| (range.start, link))),
            _ => {}
        }
        Some((event, range))
    }

    /// Gives `visit` all that is inside the element that has just begun.
    fn inside(&mut self, mut visit: impl FnMut(Event<'a>, Range<usize>)) {
        let mut depth = 0_usize;
        while let Some((event, range)) = self.next() {
            match event {
                Event::End(_) if depth == 0 => break,
                Event::End(_) => depth -= 1,
                Event::Start(_) => depth += 1,
                _ => {}
            }
            visit(event, range);
        }
    }

    /// Reads the blocks up to the end of the element that has just begun.
    fn blocks(&mut self, depth: usize) -> Vec<Block> {
        let (mut blocks, mut follows_words) = (Vec::<Block>::new(), false);
        while let Some((event, range)) = self.next().filter(|(event, _)| !matches!(event, Event::End(_))) {
            let block = match event {
                Event::Start(tag) => self.block(tag, range.clone(), depth),
                Event::Rule => Some(Block::new(Kind::Rule, range.clone())),
                _ => None,
            };
            // The parser puts no paragraph around the words of an item in a list without blank lines.
            let is_words = block.is_none();
            match blocks.last_mut().filter(|_| is_words && follows_words) {
                Some(paragraph) => paragraph.range.end = range.end,
                None => blocks.push(block.unwrap_or_else(|| {
                    let is_escaped = self.text[..range.start].ends_with('\\');
                    Block::new(Kind::Paragraph, range.start - usize::from(is_escaped)..range.end)
                })),
            }
            follows_words = is_words;
        }
        blocks
    }

    /// Reads one element to its end. Emphasis and links are no blocks.
    fn block(&mut self, tag: Tag, range: Range<usize>, depth: usize) -> Option<Block> {
        let kind = match tag {
            Tag::List(_) if depth < DEEPEST => Kind::List,
            Tag::BlockQuote(_) if depth < DEEPEST => Kind::Quote,
            Tag::Item => return Some(self.item(range, depth)),
            Tag::Table(_) => return Some(self.table(range)),
            Tag::Heading { level, .. } => return Some(self.heading(level as u8, range)),
            Tag::CodeBlock(style) => return Some(self.code(style == CodeBlockKind::Indented, range)),
            other => {
                self.inside(|_, _| ());
                return match other {
                    Tag::HtmlBlock => Some(Block::new(Kind::Html, range)),
                    Tag::Paragraph | Tag::List(_) | Tag::BlockQuote(_) => Some(Block::new(Kind::Paragraph, range)),
                    _ => None,
                };
            }
        };
        let mut children = self.blocks(depth + 1);
        if kind == Kind::List {
            count_on(&mut children);
        }
        Some(Block { range, kind, children })
    }

    fn heading(&mut self, level: u8, range: Range<usize>) -> Block {
        let mut title = String::new();
        self.inside(|event, _| match event {
            Event::Text(words) | Event::Code(words) => title.push_str(&words),
            Event::SoftBreak | Event::HardBreak => title.push(' '),
            _ => {}
        });
        Block::new(Kind::Heading { level, title }, range)
    }

    fn code(&mut self, is_indented: bool, range: Range<usize>) -> Block {
        let (text, mut lines) = (self.text, None::<Range<usize>>);
        self.inside(|_, line| lines.get_or_insert_with(|| line_start(text, line.start)..line.end).end = line.end);
        Block::new(Kind::Code { lines: lines.unwrap_or(range.end..range.end), is_indented }, range)
    }

    fn item(&mut self, range: Range<usize>, depth: usize) -> Block {
        let (own, mut children) = (self.text[range.clone()].trim_start(), self.blocks(depth + 1));
        let mark = own.char_indices().find(|(_, c)| !c.is_ascii_digit()).filter(|(digits, _)| *digits > 0);
        let number = mark.map(|(digits, mark)| own[..digits + mark.len_utf8()].to_owned());
        let is_done = match own.get(1..6) {
            Some(" [ ] ") => Some(false),
            Some(" [x] " | " [X] ") => Some(true),
            _ => None,
        };
        if let Some(words) = children.first_mut().filter(|first| is_done.is_some() && first.kind == Kind::Paragraph) {
            words.range.start = words.range.end.min(words.range.start + "[x] ".len());
        }
        Block { range, kind: Kind::Item { number, is_done }, children }
    }

    fn table(&mut self, mut range: Range<usize>) -> Block {
        let (mut rows, mut children, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        while let Some((Event::Start(_), line)) = self.next() {
            if line.is_empty() {
                (range.end, self.unread) = (line.start, Some(line.start));
                break;
            }
            let line = line.start..line.start + self.text[line].trim_end_matches(['\n', '\r']).len();
            cells.clear();
            // The cells that a short row lacks are given as empty ones at its end.
            self.inside(|event, cell| {
                cells.extend((event == Event::Start(Tag::TableCell) && cell.start < line.end).then_some(cell));
            });
            if !rows.is_empty() && children.is_empty() && cells.first() == Some(&line) {
                children.push(Block::new(Kind::Paragraph, line.start..range.end));
            }
            rows.extend(children.is_empty().then(|| Row::new(line, &cells)));
        }
        children.iter_mut().for_each(|note: &mut Block| note.range.end = range.end);
        let header = rows.remove(0);
        Block {
            range,
            kind: Kind::Table(Table { caption: Vec::new(), header, rows, sums: Vec::new() }.into()),
            children,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Each block as its kind, with its children in brackets or else its text.
    fn outline(text: &str, blocks: &[Block]) -> String {
        let one = |block: &Block| {
            let name = format!("{:?}", block.kind).split([' ', '(']).next().unwrap().to_owned();
            match &block.children[..] {
                [] => format!("{name} {}", text[block.range.clone()].trim_end()),
                children => format!("{name}[{}]", outline(text, children)),
            }
        };
        blocks.iter().map(one).collect::<Vec<_>>().join(", ")
    }

    fn parsed(text: &str) -> Vec<Block> {
        blocks(text, 0..text.len()).0
    }

    #[test]
    fn each_kind_of_block_is_found() {
        for (text, expected) in [
            ("Title\n===\n\n> *One*\n\n---", "Heading Title\n===, Quote[Paragraph *One*], Rule ---"),
            ("- [x] **a** b\n  1. \\*c", "List[Item[Paragraph **a** b, List[Item[Paragraph \\*c]]]]"),
            (
                "步骤：\n1、订票\n2、付款",
                "Paragraph[Paragraph 步骤：, List[Item[Paragraph 订票], Item[Paragraph 付款]]]",
            ),
            ("~~~\n|a|\n|-|\n~~~", "Code ~~~\n|a|\n|-|\n~~~"),
            ("|a|\n|-|\n|1|\nIn pounds.", "Table[Paragraph In pounds.]"),
        ] {
            assert_eq!(outline(text, &parsed(text)), expected);
        }
    }

    #[test]
    fn a_row_knows_its_cells() {
        let text = "> | a | b |\n> |---|---|\n> | 1 \\| 2 | é |\n> | 3 |\n> || 4";
        let blocks = parsed(text);
        let table = blocks[0].children[0].table().unwrap();
        let cells = |row: &Row| row.cells().map(|cell| text[cell].trim()).collect::<Vec<_>>();
        assert_eq!(cells(&table.header), ["a", "b"]);
        assert_eq!(table.rows.iter().map(cells).collect::<Vec<_>>(), [vec!["1 \\| 2", "é"], vec!["3"], vec!["", "4"]]);
    }

    #[test]
    fn a_wide_table_of_short_rows_keeps_them_all() {
        let text = format!("{}|\n{}|\n{}\n# End\n", "| a ".repeat(300), "| - ".repeat(300), "| 1 |\n".repeat(2000));
        let blocks = parsed(&text);
        assert_eq!(blocks[0].table().unwrap().rows.len(), 2000);
        assert_eq!(outline(&text, &blocks[1..]), "Heading # End");
    }

    #[test]
    fn the_deepest_nesting_can_be_stored_and_read_back() {
        for text in ["> ".repeat(5000) + "x", "- ".repeat(5000) + "x"] {
            let stored = serde_json::to_string(&parsed(&text)).unwrap();
            assert_eq!(serde_json::from_str::<Vec<Block>>(&stored).unwrap(), parsed(&text));
        }
    }

    fn assert_nested(text: &str, blocks: &[Block], mut within: Range<usize>) {
        for block in blocks {
            assert!(within.start <= block.range.start && block.range.end <= within.end, "{block:?} in {within:?}");
            assert!(text.get(block.range.clone()).is_some());
            for row in block.table().iter().flat_map(|table| table.rows.iter().chain([&table.header])) {
                assert!(row.cells().all(|cell| text.get(cell.clone()).is_some() && cell.end <= row.range().end));
            }
            assert_nested(text, &block.children, block.range.clone());
            within.start = block.range.end;
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..crate::testing::seeded() })]

        #[test]
        fn blocks_are_in_order_and_inside_their_parents(text in crate::testing::MARKDOWN) {
            assert_nested(&text, &parsed(&text), 0..text.len());
        }
    }
}
