//! A table's header, caption and cells.

use std::borrow::Cow;
use std::ops::Range;

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Dialect;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The lines that say what it shows.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub caption: Vec<String>,
    pub header: Row,
    #[serde(with = "packed")]
    pub rows: Vec<Row>,
    /// The places of the rows that have a formula which sums up the rows above, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sums: Vec<usize>,
}

/// One line of the text. A sheet may have a million, so a row says only where its displayed cells stand.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub(super) start: usize,
    /// Counted from `start`: where the first cell begins, where each cell ends, and where the row ends.
    edges: Box<[u32]>,
    /// By column, for the cells of which the file holds more than it displays.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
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
    /// The cell only shows again an amount that is merged across it, and that counts where it begins.
    Absent,
}

impl Table {
    pub(super) fn excerpt(&self, range: &Range<usize>) -> Self {
        let rows = &self.rows[self.rows.partition_point(|row| row.range().end <= range.start)..];
        let rows = rows.iter().take_while(|row| row.start < range.end).cloned().collect();
        Self { caption: self.caption.clone(), header: self.header.clone(), rows, sums: Vec::new() }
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

    /// What each cell says to a calculation.
    pub fn plain_cells<'a>(&self, text: &'a str, dialect: Dialect) -> Vec<Cow<'a, str>> {
        let mut cells: Vec<_> = self.cells().map(|cell| dialect.plain(&text[cell])).collect();
        for (column, _) in self.values.iter().filter(|(_, value)| *value == Value::Absent) {
            cells.get_mut(*column as usize).into_iter().for_each(|cell| *cell = "".into());
        }
        cells
    }

    /// Where each cell stands, with its padding. A short row has fewer than its header.
    pub fn cells(&self) -> impl Iterator<Item = Range<usize>> {
        let edges = self.edges[..self.edges.len() - 1].windows(2).enumerate();
        edges.map(|(column, it)| self.start + it[0] as usize + column.min(1)..self.start + it[1] as usize)
    }
}

/// Rows as one string, which takes about a byte for each cell, and then the values with their rows' numbers.
///
/// A space ends each row. Its start and its edges are each given as the distance from the one before, in base 32
/// with the lowest digit first. A number's last digit counts from `0`, and its others from `]`.
mod packed {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    use super::{Row, Value};

    pub fn serialize<S: Serializer>(rows: &[Row], serializer: S) -> Result<S::Ok, S::Error> {
        let (mut packed, mut done) = (String::new(), 0);
        for row in rows {
            for place in [0].iter().chain(&row.edges).map(|edge| row.start + *edge as usize) {
                let mut distance = place - std::mem::replace(&mut done, place);
                while distance >= 32 {
                    packed.push(char::from(b']' + (distance % 32) as u8));
                    distance /= 32;
                }
                packed.push(char::from(b'0' + distance as u8));
            }
            packed.push(' ');
        }
        let values = rows.iter().map(|row| &row.values).enumerate().filter(|(_, values)| !values.is_empty());
        (packed, values.collect::<Vec<_>>()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Row>, D::Error> {
        let (packed, values) = <(String, Vec<(usize, Vec<(u32, Value)>)>)>::deserialize(deserializer)?;
        let damaged = || de::Error::custom("a table's rows are damaged");
        let (mut rows, mut places, mut place, mut shift) = (Vec::new(), Vec::new(), 0, 0);
        for byte in packed.bytes() {
            match (byte, &places[..]) {
                (b']'..=b'|', _) if shift < 40 => {
                    (place, shift) = (place + (usize::from(byte - b']') << shift), shift + 5)
                }
                (b'0'..=b'O', _) => {
                    (place, shift) = (place + (usize::from(byte - b'0') << shift), 0);
                    places.push(place);
                }
                (b' ', [start, edges @ ..]) if edges.len() > 1 => {
                    let edges = edges.iter().map(|edge| (edge - start) as u32).collect();
                    rows.push(Row { start: *start, edges, values: Vec::new() });
                    places.clear();
                }
                _ => return Err(damaged()),
            }
        }
        for (row, values) in values {
            rows.get_mut(row).ok_or_else(damaged)?.values = values;
        }
        Ok(rows)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_table_is_read_back_as_it_was_stored(
            mut end in 0..5_000_000_000_usize,
            widths in prop::collection::vec(prop::collection::vec(prop_oneof![0..40_usize, 0..70_000_usize], 0..5), 1..6),
        ) {
            let row = |widths: Vec<usize>| {
                let start = end + 2;
                let bars = widths.iter().scan(start, |bar, width| Some(std::mem::replace(bar, *bar + 1 + width) + 1..*bar));
                let cells: Vec<_> = bars.collect();
                end = cells.last().map_or(start, |last| last.end) + 1;
                let values = (0..).zip(widths).filter(|(_, width)| width % 3 == 0);
                Row { values: values.map(|(at, it)| (at, Value::Number(it as f64 / 8.0))).collect(), ..Row::new(start..end, &cells) }
            };
            let mut rows: Vec<_> = widths.into_iter().map(row).collect();
            let table = Table { caption: Vec::new(), header: rows.remove(0), rows, sums: vec![1] };
            prop_assert_eq!(serde_json::from_str::<Table>(&serde_json::to_string(&table).unwrap()).unwrap(), table);
        }
    }
}
