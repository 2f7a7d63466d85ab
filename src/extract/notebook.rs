//! Jupyter notebooks, as their prose, code and text output, located by cell.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::writer::{Block, Writer};
use super::{Job, Reading, Unread};
use crate::document::Place;
use crate::text::decode;

/// A training log or a printed data frame would bury the notebook's own text. Its start and its end are kept.
const OUTPUT_LINES: usize = 40;

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    source: Option<Text>,
    #[serde(default)]
    outputs: Vec<Output>,
}

#[derive(Deserialize)]
struct Output {
    /// What the cell printed.
    text: Option<Text>,
    /// A result, by media type.
    #[serde(default)]
    data: HashMap<String, Text>,
    ename: Option<String>,
    evalue: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Text {
    Whole(String),
    Lines(Vec<String>),
    Other(IgnoredAny),
}

impl Text {
    fn joined(self) -> String {
        match self {
            Self::Whole(text) => text,
            Self::Lines(lines) => lines.concat(),
            Self::Other(_) => String::new(),
        }
    }
}

pub fn read(bytes: &[u8], _: &Job) -> Reading {
    let notebook: Notebook = serde_json::from_str(&decode(bytes)).map_err(Unread::damaged)?;
    let mut writer = Writer::default();
    for (cell, number) in notebook.cells.into_iter().zip(1..) {
        let source = cell.source.map(Text::joined).unwrap_or_default();
        writer.locate(Place::Cell(number));
        match cell.cell_type.as_str() {
            "markdown" => writer.markdown(&super::markdown::with_raised_text(source)),
            _ => writer.write([Block::Code(source)]),
        }
        writer.write(cell.outputs.into_iter().filter_map(Output::shown).map(Block::Code));
    }
    Ok(writer.finish().into())
}

impl Output {
    fn shown(mut self) -> Option<String> {
        // The text of a figure is only the name of its object.
        if self.data.keys().any(|kind| kind.starts_with("image/")) {
            return None;
        }
        let result = ["text/markdown", "text/plain"].iter().find_map(|kind| self.data.remove(*kind));
        let error = self.ename.map(|name| format!("{name}: {}", self.evalue.unwrap_or_default()));
        let text = self.text.or(result).map(Text::joined).or(error)?;
        // A progress bar writes its line over and over.
        let mut lines: Vec<_> = text.lines().filter_map(|line| line.rsplit('\r').next()).collect();
        let left_out = format!("… {} more lines", lines.len().saturating_sub(OUTPUT_LINES));
        if lines.len() > OUTPUT_LINES + 1 {
            lines.splice(OUTPUT_LINES / 2..lines.len() - OUTPUT_LINES / 2, [left_out.as_str()]);
        }
        Some(lines.join("\n"))
    }
}
