//! Writes some units of a window as a quote, in the document's order and words.

use std::collections::BTreeSet;

use super::units::{self, Kind, Unit};
use super::window::Window;
use crate::document::markdown::quoted_spans;
use crate::document::{Cell, Element, Item, Part, Span};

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
        parts(&self.runs(units))
    }

    /// Both of those for units that are whole in themselves, however much of their list is left out.
    pub fn excerpt(&self, units: &BTreeSet<usize>) -> (String, Vec<Part>) {
        let mut runs = self.runs(units);
        runs.retain(|run| !run.units.is_empty());
        (written(&runs), parts(&runs))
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
                (a, b) => a == b,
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

fn parts(runs: &[Run]) -> Vec<Part> {
    runs.iter().map(|run| Part::quoted(run.element(), run.markdown(), run.gap)).collect()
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

    fn element(&self) -> Element {
        let item = |unit: &&Unit| {
            let Kind::Item { depth, number, is_done } = unit.kind.clone() else { return None };
            Some(Item { depth, number, is_done, spans: quoted_spans(&unit.contents[0]) })
        };
        match self.units.first().map(|first| &first.kind) {
            None | Some(Kind::Sentence) => Element::Prose { spans: quoted_spans(&self.markdown()) },
            Some(Kind::Item { .. }) => Element::List { items: self.units.iter().filter_map(item).collect() },
            Some(Kind::Code { .. }) => Element::Code { spans: vec![Span::plain(&self.units[0].contents[0])] },
            Some(Kind::Row(header)) => {
                let cell = |text: &String| Cell { spans: quoted_spans(&text.replace("\\|", "|")), value: None };
                let rows = self.units.iter().map(|row| row.contents.iter().map(cell).collect()).collect();
                Element::Table { header: header.labels.iter().map(cell).collect(), rows }
            }
        }
    }
}
