//! Writes some units of a window as a quote, in the document's order and words.

use std::collections::BTreeSet;

use super::units::{self, Kind, Source, Unit};
use super::window::Window;
use crate::document::markdown::line_start;
use crate::document::{Cell, Dialect, Element, Item, Part, Role, Span};

/// Units that make one part. With none, it says that some of a list or a table is left out.
struct Run<'a> {
    gap: &'static str,
    units: Vec<&'a Unit>,
    /// Whether it is a paragraph or a table of its own, and not inside a list.
    is_block: bool,
    /// Whether its paragraph has more before it, and after it.
    left_out: [bool; 2],
}

impl Window {
    /// Rows come under their caption and their header. `…` shows that some of a paragraph, a list or a table is left out.
    pub fn written(&self, units: &BTreeSet<usize>) -> String {
        written(&self.runs(units))
    }

    pub fn parts(&self, units: &BTreeSet<usize>) -> Vec<Part> {
        self.parts_of(&self.runs(units))
    }

    /// Returns both the text and the parts of units that are complete in themselves, with no `…` for the rest of their
    /// list.
    pub fn excerpt(&self, units: &BTreeSet<usize>) -> (String, Vec<Part>) {
        let mut runs = self.runs(units);
        runs.retain(|run| !run.units.is_empty());
        (written(&runs), self.parts_of(&runs))
    }

    /// A part shows the document's own characters, of which a unit's text has only what models should read.
    fn parts_of(&self, runs: &[Run]) -> Vec<Part> {
        let first = &self.chunks[0];
        let later = self.chunks[1..].iter().flat_map(|chunk| [chunk.gap.as_deref().unwrap_or_default(), &chunk.text]);
        let text = [first.text.as_str()].into_iter().chain(later).collect();
        let source = Source { text, start: first.start, table_header: None };
        let line = |at: usize| first.text_lines[0] + source.get(&(0..at)).matches('\n').count() as u32;
        let part = |run: &Run| {
            let placed = run.units.iter().filter(|unit| !unit.range.is_empty());
            let mut part = Part::quoted(run.element(&source, first.dialect), run.markdown(), run.gap);
            part.text_lines = placed.map(|unit| [unit.range.start, unit.range.end].map(line)).collect();
            part.text_lines.dedup();
            part
        };
        runs.iter().map(part).collect()
    }

    fn runs(&self, units: &BTreeSet<usize>) -> Vec<Run<'_>> {
        let mut runs = Vec::new();
        for held in Vec::from_iter(units).chunk_by(|&&a, &&b| self.units[a].block == self.units[b].block) {
            let members = self.members(*held[0]);
            let is_block = matches!(self.units[members.start].kind, Kind::Sentence | Kind::Row(_));
            let left_out = self.left_out(*held[0], units);
            let held: Vec<_> = held.iter().map(|&&unit| &self.units[unit]).collect();
            if let Kind::Row(header) = &held[0].kind {
                let is_quoted = |line: &Unit| {
                    units.iter().any(|&unit| {
                        self.units[unit].text.contains(&line.text) || line.text.contains(&self.units[unit].text)
                    })
                };
                for line in header.caption.iter().filter(|line| is_block && !is_quoted(line)) {
                    runs.push(Run {
                        gap: if runs.is_empty() { "" } else { "\n\n" },
                        units: vec![line],
                        is_block,
                        left_out: [false; 2],
                    });
                }
            }
            let alike = held.chunk_by(|a, b| match (&a.kind, &b.kind) {
                (Kind::Item { .. }, Kind::Item { .. }) => true,
                (Kind::Code { .. }, _) => false,
                (kind, other) => kind == other && a.is_indented == b.is_indented,
            });
            let is_paragraph = self.units[members.start].kind == Kind::Sentence;
            let rest = (!is_paragraph && (held.len() < members.len() || left_out != [false; 2])).then_some(&[][..]);
            for (at, units) in alike.chain(rest).enumerate() {
                // Right below a table, the mark would be one more row.
                let gap = [(runs.is_empty(), ""), (at == 0 || (is_block && units.is_empty()), "\n\n")]
                    .iter()
                    .find(|it| it.0)
                    .map_or("\n", |it| it.1);
                runs.push(Run { gap, units: units.to_vec(), is_block, left_out });
            }
        }
        runs
    }
}

fn written(runs: &[Run]) -> String {
    runs.iter().map(|run| run.gap.to_owned() + &run.markdown()).collect()
}

impl Run<'_> {
    fn markdown(&self) -> String {
        let texts: Vec<_> = self.units.iter().map(|unit| unit.text.as_str()).collect();
        match self.units.first().map(|first| &first.kind) {
            None => "…".to_owned(),
            Some(Kind::Sentence) if self.is_block => {
                let [before, after] = [0, 1].map(|end| if self.left_out[end] { ["… ", " …"][end] } else { "" });
                format!("{before}{}{after}", texts.into_iter().fold(String::new(), units::join))
            }
            Some(Kind::Row(header)) if self.is_block => format!("{}\n{}", header.text, texts.join("\n")),
            Some(Kind::Code { missing_fence: Some(fence) }) => format!("{}\n{fence}", texts[0]),
            Some(_) => texts.join("\n"),
        }
    }

    fn element(&self, source: &Source, dialect: Dialect) -> Element {
        let Some(first) = self.units.first() else {
            return Element::Prose { spans: vec![Span::plain(self.markdown())] };
        };
        let prose = |text: &str| Element::Prose { spans: dialect.quoted_spans(text, Role::Prose) };
        let contents = |unit: &Unit| match &unit.places[..] {
            [] => unit.contents.clone(),
            places => places.iter().map(|place| dialect.as_seen(source.get(place)).trim().to_owned()).collect(),
        };
        let item = |unit: &&Unit| {
            let Kind::Item { depth, number, is_done } = unit.kind.clone() else { return None };
            Some(Item { depth, number, is_done, spans: dialect.quoted_spans(&contents(unit)[0], Role::Prose) })
        };
        match &first.kind {
            Kind::Sentence if first.is_indented => Element::Code { spans: vec![Span::plain(self.lines(source))] },
            // In Markdown a line break means nothing.
            Kind::Sentence if dialect == Dialect::Markdown => prose(&self.markdown()),
            Kind::Sentence => prose(&dialect.as_seen(&self.lines(source))),
            Kind::Item { .. } if dialect == Dialect::Verbatim => {
                prose(&self.units.iter().map(|unit| source.get(&unit.range)).collect::<Vec<_>>().join("\n"))
            }
            Kind::Item { .. } => Element::List { items: self.units.iter().filter_map(item).collect() },
            Kind::Code { .. } => Element::Code { spans: vec![Span::plain(&first.contents[0])] },
            Kind::Row(header) => {
                let cell = |text: &String| Cell { spans: dialect.quoted_spans(text, Role::Cell), value: None };
                let rows = self.units.iter().map(|row| contents(row).iter().map(cell).collect()).collect();
                Element::Table { header: header.labels.iter().map(cell).collect(), rows }
            }
        }
    }

    /// The run's sentences with the document's own line breaks, and without the indentation that they share.
    fn lines(&self, source: &Source) -> String {
        let own = |unit: &Unit| unit.places.first().map_or(unit.text.as_str(), |place| source.get(place)).to_owned();
        let first = self.units[0];
        let before = source.get(&(0..first.range.start));
        let indent = Some(&before[line_start(before, before.len())..]).filter(|it| it.trim().is_empty());
        let mut text = indent.filter(|_| first.is_indented).unwrap_or_default().to_owned() + &own(first);
        for pair in self.units.windows(2) {
            let gap = source.get(&(pair[0].range.end..pair[1].range.start));
            text += if gap.contains(char::is_alphanumeric) { " … " } else { gap };
            text += &own(pair[1]);
        }
        let indents = text.lines().filter(|line| !line.trim().is_empty());
        let shared = indents.map(|line| line.len() - line.trim_start_matches([' ', '\t']).len()).min().unwrap_or(0);
        let lines: Vec<_> = text.lines().map(|line| line.get(shared..).unwrap_or_default()).collect();
        let [before, after] =
            [0, 1].map(|end| if self.is_block && self.left_out[end] { ["… ", " …"][end] } else { "" });
        format!("{before}{}{after}", lines.join("\n"))
    }
}
