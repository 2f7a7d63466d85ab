//! A table's header, caption and cells.

use std::ops::Range;

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The lines that say what it shows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caption: Vec<String>,
    pub header: Row,
    pub rows: Vec<Row>,
}

/// One line of the text. A sheet may have a million, so a row says only where its displayed cells stand.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Row {
    start: usize,
    /// Counted from `start`: where the first cell begins, where each cell ends, and where the row ends.
    edges: Box<[u32]>,
    /// By column, for the cells of which the file holds more than it displays.
    #[serde(default)]
    pub values: Vec<(u32, Value)>,
}

/// What a cell holds, however it is displayed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
#[schema(as = CellValue)]
pub enum Value {
    Number(f64),
    #[schema(value_type = String)]
    Date(DateTime),
    Boolean(bool),
}

impl Table {
    pub(super) fn excerpt(&self, range: &Range<usize>) -> Self {
        let rows = &self.rows[self.rows.partition_point(|row| row.range().end <= range.start)..];
        let rows = rows.iter().take_while(|row| row.start < range.end).cloned().collect();
        Self { caption: self.caption.clone(), header: self.header.clone(), rows }
    }
}

impl Row {
    /// `cells` are all that stands between the bars, so one byte parts each from the next.
    pub fn new(line: Range<usize>, cells: &[Range<usize>]) -> Self {
        let edges = [cells.first().map_or(line.start, |first| first.start)].into_iter();
        let edges = edges.chain(cells.iter().map(|cell| cell.end)).chain([line.end]);
        Self { start: line.start, edges: edges.map(|at| (at - line.start) as u32).collect(), values: Vec::new() }
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.edges[self.edges.len() - 1] as usize
    }

    /// Where each cell stands, with its padding. A short row has fewer than its header.
    pub fn cells(&self) -> impl Iterator<Item = Range<usize>> {
        let edges = self.edges[..self.edges.len() - 1].windows(2).enumerate();
        edges.map(|(column, it)| self.start + it[0] as usize + column.min(1)..self.start + it[1] as usize)
    }
}

/// Without the fields' names, which would be most of it.
impl Serialize for Row {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { start, edges, values } = self;
        if values.is_empty() {
            (start, edges).serialize(serializer)
        } else {
            (start, edges, values).serialize(serializer)
        }
    }
}
