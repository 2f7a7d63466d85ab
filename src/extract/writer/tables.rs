//! Writes the tables of a grid, with one line for the header and one for each row.

use super::{Writer, merges};
use crate::document::{self, HiddenCells, Kind, Place};
use crate::extract::inline;
use crate::extract::table::{Grid, Row, Table};

/// Short rows of a wider table are not padded, or one long row could swell all the others.
const WIDEST_PADDED: usize = 64;

/// Gives the place of the row with a number, where rows have places of their own.
pub type RowPlaces<'a> = Option<&'a dyn Fn(u32) -> Place>;

impl Writer {
    pub fn sheet(&mut self, name: &str, grid: Grid, hidden: HiddenCells) {
        if grid.rows.iter().any(|row| row.texts().next().is_some()) {
            let start = self.content.text.len();
            self.locate(Place::Unlocated);
            self.heading(1, name);
            self.grid(grid, Some(&|first| Place::Rows { sheet: Some(name.to_owned()), first }));
            let sheet = start..self.content.text.len();
            self.content.hidden.extend((hidden != HiddenCells::default()).then_some((sheet, hidden)));
        }
    }

    pub fn grid(&mut self, mut grid: Grid, places: RowPlaces) {
        grid.trim();
        let mut caption = Vec::from_iter(grid.caption.take().iter().flat_map(|it| it.lines().map(str::to_owned)));
        // A single row or column of a document is a frame around text.
        let is_frame = places.is_none() && (grid.rows.len() < 2 || grid.width() < 2);
        let tables =
            if is_frame { vec![Table { preamble: &grid.rows, header: &[], body: &[] }] } else { grid.tables() };
        for table in tables {
            for row in table.preamble {
                let line = row.texts().collect::<Vec<_>>().join(" ");
                self.locate_row(row, places);
                self.paragraph(&line);
                caption.push(line);
            }
            self.table(&table, caption.drain(..).map(|line| inline::plain(&line)).collect(), places);
        }
        self.write_comments();
    }

    fn table(&mut self, table: &Table, caption: Vec<String>, places: RowPlaces) {
        let all = || table.header.iter().chain(table.body);
        let Some(first) = all().next() else { return };
        let filled = |row: &Row| row.cells.iter().rposition(|cell| cell.text().is_some()).map_or(0, |last| last + 1);
        let width = all().map(filled).max().unwrap_or(0);
        self.locate_row(first, places);
        let labels = table.labels(width);
        let (start, header) = (self.begin_block(), self.row(labels.iter().map(String::as_str)));
        self.row(std::iter::repeat_n("---", width));
        let (mut rows, mut next_number, values) = (Vec::new(), None, merges::Values::of_table(table.body));
        for row in table.body {
            if next_number != Some(row.number) {
                self.locate_row(row, places);
            }
            next_number = row.number.checked_add(1);
            let row = &*merges::spread(row, &labels);
            let columns = if width <= WIDEST_PADDED { width } else { filled(row) };
            let earlier = self.comments.len();
            let mut written = self.row((0..columns).map(|column| row.cell(column).text().unwrap_or_default()));
            written.values = values.of(row);
            rows.push(written);
            // Written below the table, a comment has to say which row it is about.
            for (comment, place) in &mut self.comments[earlier..] {
                let label = inline::plain(row.texts().next().unwrap_or_default());
                (*comment, *place) = (format!("{label}: {comment}"), places.map(|place| place(row.number)));
            }
        }
        let sums = (0..table.body.len()).filter(|at| table.body[*at].is_sum).collect();
        self.end_block(start, Kind::Table(document::Table { caption, header, rows, sums }.into()));
    }

    fn locate_row(&mut self, row: &Row, places: RowPlaces) {
        if let Some(place) = places {
            self.add_region(place(row.number));
        }
    }

    fn row<'a>(&mut self, cells: impl Iterator<Item = &'a str>) -> document::Row {
        let start = self.content.text.len();
        let written = cells.map(|cell| self.push(&format!("| {} ", cell.replace('|', "\\|"))));
        let cells: Vec<_> = written.map(|cell| cell.start + "|".len()..cell.end).collect();
        document::Row::new(start..self.push("|\n").end - "\n".len(), &cells)
    }
}
