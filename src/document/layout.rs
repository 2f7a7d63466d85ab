//! Makes of blocks the elements that show them.

use std::ops::Range;

use super::{Block, Cell, Content, Dialect, Element, Item, Kind, Role, Row, Span, Value};
use crate::document::markdown::line_start;

pub struct Layout<'a> {
    text: &'a str,
    /// The part of `text` to show.
    shown: Range<usize>,
    origin: Origin<'a>,
    /// If spans are to say where they stand: an offset, with its line and column.
    cursor: Option<(usize, [u32; 2])>,
}

#[derive(Clone, Copy)]
enum Origin<'a> {
    /// Its prose is Markdown, and its items and cells are in this dialect.
    Reply(Dialect),
    Passage(Dialect),
    Document {
        path: &'a str,
        parts: &'a [(usize, String)],
    },
}

impl<'a> Layout<'a> {
    pub(super) fn of_reply(text: &'a str, listed: Dialect) -> Self {
        Self { text, shown: 0..text.len(), origin: Origin::Reply(listed), cursor: None }
    }

    pub(super) fn of_passage(text: &'a str, dialect: Dialect) -> Self {
        Self { text, shown: 0..text.len(), origin: Origin::Passage(dialect), cursor: None }
    }

    pub fn of_document(content: &'a Content, path: &'a str, shown: Range<usize>) -> Self {
        Self { text: &content.text, shown, origin: Origin::Document { path, parts: &content.parts }, cursor: None }
    }

    /// Each span will say where it stands. What is shown has to be whole lines.
    pub fn with_places(self) -> Self {
        Self { cursor: Some((0, [1, 0])), ..self }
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
            elements.push((range.end, Element::Prose { spans: self.spans(self.trimmed(range), Role::Prose, false) }));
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
                let spans = self.spans(self.trimmed(range.clone()), Role::Heading, false);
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
                let spans = words.map(|words| self.spans(self.trimmed(words), Role::Prose, true)).unwrap_or_default();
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

    /// Returns the row's cells, padded to `width`.
    fn cells(&mut self, row: &Row, width: usize) -> Vec<Cell> {
        let cell = |(column, range): (u32, Range<usize>)| {
            let own = self.text[range.clone()].trim_start();
            let start = range.end - own.len();
            let spans = self.spans(start..start + own.trim_end().len(), Role::Cell, true);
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

    /// `is_listed` tells that it is an item or a cell.
    fn spans(&mut self, own: Range<usize>, role: Role, is_listed: bool) -> Vec<Span> {
        let dialect = match self.origin {
            Origin::Reply(_) if !is_listed => Dialect::Markdown,
            Origin::Reply(dialect) | Origin::Passage(dialect) => dialect,
            Origin::Document { path, parts } => Dialect::at(path, parts, own.start),
        };
        self.placed(own.start, dialect.spans(&self.text[own], role, matches!(self.origin, Origin::Reply(_))))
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
    use crate::document::{Markup, markdown};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, ..crate::testing::seeded() })]

        #[test]
        fn any_lines_are_laid_out_with_each_word_in_its_place(
            path in r"a\.(md|docx)",
            before in crate::testing::MARKDOWN,
            lines in r"(`年\n  年`|😀|\*\*|~~|&amp;|\| |> |- |\n|年| ){0,12}",
        ) {
            let text = format!("{before}\n{lines}");
            let (blocks, _) = markdown::blocks(&text, 0..text.len());
            let content = Content::new(text.clone(), Markup::Markdown, Vec::new());
            for mut element in Layout::of_document(&content, &path, before.len() + 1..text.len()).with_places().elements(&blocks) {
                for span in element.texts_mut().into_iter().flatten().filter(|span| span.text.starts_with('年')) {
                    let [line, column] = span.at.unwrap().map(|count| count as usize);
                    let found = text.split('\n').nth(line - 1).unwrap().encode_utf16().skip(column).find(|&it| it != 32);
                    prop_assert_eq!(found, Some('年' as u16));
                }
            }
        }
    }
}
