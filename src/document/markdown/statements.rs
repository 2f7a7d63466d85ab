//! A text as the things that it states: its sentences, and each cell of its tables with its labels and its scale.

use std::ops::Range;

use super::{blocks, masked, plain, spans};
use crate::document::{Block, Kind, Style, Table};
use crate::text::language::figures::{self, Scale};
use crate::text::language::is_unspaced;
use crate::text::static_pattern;

#[derive(Debug, Clone)]
pub struct Statement {
    /// Where it stands, including the marks of its citations.
    pub range: Range<usize>,
    /// Its words as a reader sees them.
    pub shown: String,
    /// The same, normalised as figures are placed in it.
    pub text: String,
    pub citations: Vec<usize>,
    pub form: Form,
    /// The nearest note such as "in millions".
    pub scale: Option<Scale>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Form {
    Sentence,
    Heading,
    Code,
    /// What a table calls a row or a column.
    Label,
    Cell(Cell),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    /// Where its table and its row begin in the text.
    pub table: usize,
    pub row: usize,
    pub column: usize,
    pub row_label: String,
    pub column_label: String,
}

pub fn statements(text: &str) -> Vec<Statement> {
    let (blocks, _) = blocks(text, 0..text.len());
    let (mut all, mut standing) = (Vec::new(), None);
    for block in Block::walk(&blocks) {
        let (ranges, form) = match &block.kind {
            Kind::Paragraph | Kind::Html if block.children.is_empty() => {
                (sentences(text, &block.range), Form::Sentence)
            }
            Kind::Heading { .. } => (vec![block.range.clone()], Form::Heading),
            Kind::Code { .. } => (vec![block.range.clone()], Form::Code),
            Kind::Table(table) => {
                add_cells(text, table, &mut standing, &mut all);
                continue;
            }
            _ => continue,
        };
        for range in ranges {
            let statement = Statement::read(text, range, form.clone());
            standing = Scale::noted_in(&statement.text).or(standing);
            all.push(Statement { scale: standing, ..statement });
        }
    }
    // A note may also stand below its table.
    all.iter_mut().for_each(|statement| statement.scale = statement.scale.or(standing));
    all
}

impl Statement {
    fn read(text: &str, range: Range<usize>, form: Form) -> Self {
        let own = text[range.clone()].trim_end();
        let source = if matches!(form, Form::Label | Form::Cell(_)) { plain(own) } else { own.into() };
        let (mut shown, mut citations) = (String::new(), Vec::new());
        for (_, span) in spans(source.trim_start_matches(['#', ' ']), true) {
            match span.citation {
                Some(number) => {
                    shown.truncate(shown.trim_end().len());
                    citations.push(number);
                }
                None if span.styles.contains(&Style::Struck) => {}
                None => shown.push_str(&span.text.replace('\n', " ")),
            }
        }
        let shown = if form == Form::Code { own } else { shown.trim() }.to_owned();
        let range = range.start..range.start + own.len();
        Self { range, text: figures::normalised(&shown), shown, citations, form, scale: None }
    }

    pub fn cell(&self) -> Option<&Cell> {
        if let Form::Cell(cell) = &self.form { Some(cell) } else { None }
    }

    /// `text` in its place as a sentence, which for a cell takes its labels.
    pub fn worded(&self, text: &str) -> String {
        self.cell()
            .map_or_else(|| text.to_owned(), |cell| format!("{} is {}.", cell.name(), text.trim_end_matches('.')))
    }
}

impl Cell {
    pub fn name(&self) -> String {
        match (self.row_label.as_str(), self.column_label.as_str()) {
            (only, "") | ("", only) => only.to_owned(),
            (row, column) => format!("{row} ({column})"),
        }
    }
}

/// A citation's mark goes with the sentence before it.
fn sentences(text: &str, paragraph: &Range<usize>) -> Vec<Range<usize>> {
    let masked = masked(&text[paragraph.clone()]);
    let blank = |found: &regex::Captures| " ".repeat(found[0].len());
    let flowing = static_pattern!(r"\[[0-9]+\]|\n").replace_all(&masked, blank);
    let found = sentencex::get_sentence_boundaries(if flowing.contains(is_unspaced) { "zh" } else { "en" }, &flowing);
    let starts = found.into_iter().filter_map(|found| {
        let sentence = flowing.get(found.start_byte..found.end_byte).filter(|it| it.contains(char::is_alphanumeric))?;
        Some(paragraph.start + found.end_byte - sentence.trim_start().len()).filter(|at| text.is_char_boundary(*at))
    });
    let edges: Vec<_> = [paragraph.start].into_iter().chain(starts.skip(1)).chain([paragraph.end]).collect();
    edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

fn add_cells(text: &str, table: &Table, standing: &mut Option<Scale>, all: &mut Vec<Statement>) {
    let label = |range| Statement::read(text, range, Form::Label);
    let header: Vec<_> = table.header.cells().map(label).collect();
    *standing = header.first().and_then(|corner| Scale::noted_in(&corner.text)).or(*standing);
    all.extend(header.iter().cloned());
    for row in &table.rows {
        let cells: Vec<_> = row.cells().map(label).collect();
        let Some(first) = cells.first().map(|first| first.text.clone()) else { continue };
        if !cells[1..].iter().any(|cell| cell.text.contains(char::is_numeric)) {
            *standing = cells.iter().find_map(|cell| Scale::noted_in(&cell.text)).or(*standing);
        }
        for (column, statement) in cells.into_iter().enumerate() {
            if column == 0 && first.contains(char::is_alphabetic) {
                all.push(statement);
            } else if statement.text.contains(char::is_alphanumeric) {
                let column_label = header.get(column).map(|it| it.text.clone()).unwrap_or_default();
                let row_label = if column == 0 { String::new() } else { first.clone() };
                let scale = Scale::noted_in(&column_label).or(Scale::noted_in(&row_label)).or(*standing);
                let (table, row) = (table.header.range().start, row.range().start);
                let form = Form::Cell(Cell { table, row, column, row_label, column_label });
                all.push(Statement { form, scale, ..statement });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn statements_follow_each_other_and_do_not_overlap(text in crate::testing::MARKDOWN) {
            let mut done = 0;
            for statement in statements(&text) {
                prop_assert!(done <= statement.range.start && text.get(statement.range.clone()).is_some());
                done = statement.range.end;
            }
        }
    }
}
