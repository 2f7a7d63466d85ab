//! Makes of blocks the elements that show them.

use std::ops::Range;

use super::{Block, Cell, Element, Item, Kind, Row, Span, Value};
use crate::document::markdown::{self, line_start};

pub struct Layout<'a> {
    text: &'a str,
    /// The part of `text` to show.
    shown: Range<usize>,
    /// In a document, an offset with its line and column. A reply has citations in place of those.
    cursor: Option<(usize, [u32; 2])>,
}

impl<'a> Layout<'a> {
    pub(super) fn of_reply(text: &'a str) -> Self {
        Self { text, shown: 0..text.len(), cursor: None }
    }

    /// `shown` is whole lines.
    pub fn of_document(text: &'a str, shown: Range<usize>) -> Self {
        Self { text, shown, cursor: Some((0, [1, 0])) }
    }

    pub fn elements(&mut self, blocks: &[Block]) -> Vec<Element> {
        self.placed_elements(blocks).into_iter().map(|(_, element)| element).collect()
    }

    /// Each with where it ends. What is in no block, such as the definition of a link, is shown as prose.
    pub(super) fn placed_elements(&mut self, blocks: &[Block]) -> Vec<(usize, Element)> {
        let (mut elements, mut done) = (Vec::new(), self.shown.start);
        for block in Block::excerpt(blocks, &self.shown) {
            self.add_prose(done..block.range.start, &mut elements);
            self.add(&block, 0, &mut elements);
            done = block.range.end;
            elements.last_mut().into_iter().for_each(|(end, _)| *end = done);
        }
        self.add_prose(done..self.shown.end, &mut elements);
        elements
    }

    fn add_prose(&mut self, range: Range<usize>, elements: &mut Vec<(usize, Element)>) {
        if !self.trimmed(range.clone()).is_empty() {
            elements.push((range.end, Element::Prose { spans: self.spans(range) }));
        }
    }

    /// Lists are flat: each item has its `depth`, and what else it holds comes after it.
    fn add(&mut self, block: &Block, depth: usize, elements: &mut Vec<(usize, Element)>) {
        let (range, mut children) = (block.range.clone(), block.children.as_slice());
        match &block.kind {
            Kind::Paragraph | Kind::Html if children.is_empty() => self.add_prose(range, elements),
            Kind::Paragraph | Kind::Html | Kind::List => {}
            Kind::Rule => elements.push((range.end, Element::Rule)),
            Kind::Heading { level, .. } => {
                let own = self.trimmed(range.clone());
                let spans = self.placed(own.start, markdown::heading_spans(&self.text[own], self.cursor.is_none()));
                elements.push((range.end, Element::Heading { level: *level, spans }));
            }
            Kind::Code { lines, .. } => elements.push((range.end, Element::Code { spans: self.code(block, lines) })),
            Kind::Table(table) => {
                let header = self.cells(&table.header, 0);
                let rows = table.rows.iter().map(|row| self.cells(row, header.len())).collect();
                let end = children.first().map_or(range.end, |note| note.range.start);
                elements.push((end, Element::Table { header, rows }));
            }
            Kind::Quote => {
                let mut inner = Vec::new();
                children.iter().for_each(|child| self.add(child, 0, &mut inner));
                let inner = inner.into_iter().map(|(_, element)| element).collect();
                return elements.push((range.end, Element::BlockQuote { elements: inner }));
            }
            Kind::Item { number, is_done } => {
                let words = children.first().filter(|first| first.kind == Kind::Paragraph).map(|it| it.range.clone());
                children = &children[usize::from(words.is_some())..];
                let end = words.as_ref().map_or(children.first().map_or(range.end, |it| it.range.start), |it| it.end);
                let spans = words.map(|words| self.spans(words)).unwrap_or_default();
                let item = Item { depth, number: number.clone(), is_done: *is_done, spans };
                match elements.last_mut() {
                    _ if item.spans.is_empty() && range.start < self.shown.start => {}
                    Some((last, Element::List { items })) => {
                        items.push(item);
                        *last = end;
                    }
                    _ => elements.push((end, Element::List { items: vec![item] })),
                }
            }
        }
        let depth = depth + usize::from(matches!(block.kind, Kind::Item { .. }));
        children.iter().for_each(|child| self.add(child, depth, elements));
    }

    /// A span for each line, without the margin that its first fence has.
    fn code(&mut self, block: &Block, lines: &Range<usize>) -> Vec<Span> {
        let margin = block.range.start - line_start(self.text, block.range.start);
        let start = lines.start.max(self.shown.start);
        let (own, mut at) = (self.text[start..lines.end.min(self.shown.end).max(start)].trim_end(), 0);
        let line = |line: &str| {
            let margin = margin.min(line.len() - line.trim_start_matches(['>', ' ', '\t']).len());
            at += line.len();
            (at - line.len() + margin, Span::plain(&line[margin..]))
        };
        self.placed(start, own.split_inclusive('\n').map(line).collect())
    }

    /// At least `width` of them.
    fn cells(&mut self, row: &Row, width: usize) -> Vec<Cell> {
        let cell = |(column, range): (u32, Range<usize>)| {
            let own = self.text[range.clone()].trim_start();
            let spans = self.placed(range.end - own.len(), markdown::cell_spans(own.trim_end(), self.cursor.is_none()));
            Cell {
                spans,
                value: row
                    .values
                    .iter()
                    .find(|(at, it)| *at == column && *it != Value::Absent)
                    .map(|(_, value)| value.clone()),
            }
        };
        let mut cells: Vec<_> = (0..).zip(row.cells()).map(cell).collect();
        cells.resize(cells.len().max(width), Cell::default());
        cells
    }

    fn spans(&mut self, range: Range<usize>) -> Vec<Span> {
        let own = self.trimmed(range);
        self.placed(own.start, markdown::spans(&self.text[own], self.cursor.is_none()))
    }

    /// As much of `range` as is shown, without white space at its ends.
    fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let start = range.start.clamp(self.shown.start, self.shown.end);
        let end = range.end.clamp(start, self.shown.end);
        let own = self.text[start..end].trim_start();
        end - own.len()..end - own.len() + own.trim_end().len()
    }

    /// Spans are made in the order of the text, so the cursor only moves on.
    fn placed(&mut self, start: usize, spans: Vec<(usize, Span)>) -> Vec<Span> {
        let place = |(offset, span): (usize, Span)| {
            let Some((done, [line, column])) = &mut self.cursor else { return span };
            let passed = &self.text[*done..(start + offset).max(*done)];
            let (earlier_lines, last) = passed.split_at(line_start(passed, passed.len()));
            *line += earlier_lines.matches('\n').count() as u32;
            *column = if earlier_lines.is_empty() { *column } else { 0 } + last.encode_utf16().count() as u32;
            *done += passed.len();
            Span { at: Some([*line, *column]), ..span }
        };
        spans.into_iter().map(place).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..crate::testing::seeded() })]

        #[test]
        fn any_lines_are_laid_out_with_each_word_in_its_place(
            before in crate::testing::MARKDOWN,
            lines in r"(`年\n  年`|😀|\*\*|~~|&amp;|\| |> |- |\n|年| ){0,12}",
        ) {
            let text = format!("{before}\n{lines}");
            let (blocks, _) = markdown::blocks(&text, 0..text.len());
            for mut element in Layout::of_document(&text, before.len() + 1..text.len()).elements(&blocks) {
                for span in element.texts_mut().into_iter().flatten().filter(|span| span.text.starts_with('年')) {
                    let [line, column] = span.at.unwrap().map(|count| count as usize);
                    let found = text.split('\n').nth(line - 1).unwrap().encode_utf16().skip(column).find(|&it| it != 32);
                    prop_assert_eq!(found, Some('年' as u16));
                }
            }
        }
    }
}
