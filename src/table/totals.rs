//! Finds the rows that sum up others. A word alone makes no total, since a firm may be called Total, and neither
//! does a figure alone, since 3 is 1 + 2.

use super::column::{Column, Kind};
use super::grid::{Grid, Row};
use super::words;
use crate::context::Context;
use crate::error::Result;

/// A total may reach back over so many earlier ones, or else to the first row.
const NESTED: usize = 32;
/// A sum with so many digits is no accident.
const TELLING_DIGITS: usize = 3;
/// A total of rounded figures is off by at most this share.
const ROUNDING: f64 = 0.011;

/// What the rows so far come to: how many they are, and each column's sum and number of figures.
#[derive(Clone, PartialEq)]
struct Sums {
    rows: usize,
    columns: Vec<(f64, usize)>,
}

struct Finder<'a> {
    measures: Vec<&'a Column>,
    /// The columns that say what a row is, and that most rows fill.
    descriptions: Vec<&'a Column>,
    rows: &'a [Row<'a>],
}

/// For each row, whether it is a total.
pub fn find(context: &Context, columns: &[Column], grid: &Grid) -> Result<Vec<bool>> {
    let rows = grid.rows.len();
    let (measures, mut descriptions): (Vec<_>, Vec<_>) = columns.iter().partition(|it| it.kind == Kind::Measure);
    // Subtotals, which have no date or code, may be half of all the rows.
    descriptions.retain(|column| {
        let filled: usize = column.values.iter().filter(|it| !it.is_blank()).map(|it| it.rows).sum();
        filled * if column.kind == Kind::Text { 2 } else { 3 } > rows
    });
    let finder = Finder { measures, descriptions, rows: &grid.rows };
    let is_plain = |(at, row): (usize, &Row)| row.is_sum || finder.is_only_labelled(at);
    let mut is_total: Vec<_> = grid.rows.iter().enumerate().map(is_plain).collect();
    // A total stands below its rows, or else above them.
    finder.mark(context, (0..rows).collect(), &mut is_total)?;
    finder.mark(context, (0..rows).rev().collect(), &mut is_total)?;
    Ok(is_total)
}

pub fn is_bare_label(text: &str) -> bool {
    words::is_among(&text.replace(|c: char| !c.is_alphanumeric(), ""), words::bare_totals())
}

impl Finder<'_> {
    fn mark(&self, context: &Context, order: Vec<usize>, is_total: &mut [bool]) -> Result<()> {
        let mut running = Sums { rows: 0, columns: vec![(0.0, 0); self.measures.len()] };
        let (mut starts, is_below) = (vec![running.clone()], order.first() == Some(&0));
        for row in order {
            if row % 4096 == 0 {
                context.check()?;
            }
            let figures: Vec<_> = self.measures.iter().map(|column| column.cell(row).number).collect();
            let has_figures = figures.iter().any(Option::is_some);
            let reached = starts.iter().rev().take(NESTED).chain(starts.first().filter(|_| starts.len() > NESTED));
            let mut spans = reached.filter(|start| has_figures && start.rows < running.rows);
            is_total[row] =
                is_total[row] || spans.any(|start| self.sums_up(row, &figures, (start, &running), is_below));
            if !is_total[row] && has_figures {
                running.rows += 1;
                for ((sum, count), figure) in running.columns.iter_mut().zip(figures) {
                    (*sum, *count) = (*sum + figure.unwrap_or(0.0), *count + usize::from(figure.is_some()));
                }
            } else if starts.last() != Some(&running) {
                starts.push(running.clone());
            }
        }
        Ok(())
    }

    fn sums_up(&self, row: usize, figures: &[Option<f64>], (start, end): (&Sums, &Sums), is_below: bool) -> bool {
        // How many of its figures are the sum, are that but for rounding, and are the average.
        let (mut filled, mut exact, mut rounded, mut averaged) = (0, 0, 0, 0);
        for (at, figure) in figures.iter().enumerate().filter_map(|(at, it)| Some((at, it.filter(|it| *it != 0.0)?))) {
            let (sum, count) =
                (end.columns[at].0 - start.columns[at].0, (end.columns[at].1 - start.columns[at].1) as f64);
            let half = 0.5 / 10_f64.powi(self.measures[at].decimals as i32);
            filled += 1;
            exact += usize::from((figure - sum).abs() <= 1e-10 * (figure.abs() + end.columns[at].0.abs()));
            rounded += usize::from((figure - sum).abs() <= (half * (count + 1.0)).min(ROUNDING * figure.abs()));
            averaged += usize::from((figure - sum / count).abs() <= half);
        }
        if rounded + averaged == 0 {
            return false;
        }
        let says = |list| self.rows[row].cells.iter().any(|cell| words::holds(cell, list));
        let (rows, is_last) = (end.rows - start.rows, row + 1 == self.rows.len());
        let described: Vec<_> = self.described(row).collect();
        let is_thin = described.len() < self.descriptions.len();
        let digits = |figure: &f64| figure.to_string().replace(['.', '-'], "").trim_matches('0').len();
        let is_telling = figures.iter().flatten().map(digits).max() >= Some(TELLING_DIGITS);
        // A total seldom has a date or number of its own.
        let is_record = !is_thin && described.iter().any(|it| it.kind != Kind::Year && it.cell(row).is_typed());
        if says(words::totals()) {
            let agreeing = if is_thin || described.len() <= 1 || is_last { rounded } else { exact };
            // The other figures may be prices or rates.
            let agrees = agreeing > 0 && (is_thin || 2 * agreeing >= filled || rows > 2);
            let is_name = !is_thin && !is_last && self.descriptions.len() == 1;
            let is_firm = is_name && self.rows[row].label().eq_ignore_ascii_case("total");
            return agrees && (!is_record || is_last || is_telling) && (rows > 1 || (is_below && !is_firm));
        }
        if says(words::averages()) {
            return averaged == filled && rows > 1 && !is_record && (is_thin || row + 2 >= self.rows.len());
        }
        let repeats = || described.iter().all(|it| row > 0 && it.cell(row).text == it.cell(row - 1).text);
        let is_apart = (is_thin && (is_telling || repeats())) || (is_last && start.rows == 0 && rows > 2 && is_telling);
        is_below && exact == filled && rows > 1 && is_apart && !is_record
    }

    fn described(&self, row: usize) -> impl Iterator<Item = &&Column> {
        self.descriptions.iter().filter(move |column| !column.cell(row).is_blank())
    }

    /// "Total" where the other rows have a name, a date and more. It is no record even if its figures are stale.
    fn is_only_labelled(&self, row: usize) -> bool {
        let mut described = self.described(row);
        // A firm called Total may lack one note, but not its date as well.
        let is_telling = self.descriptions.len() > 2 || self.descriptions.iter().any(|it| it.kind != Kind::Text);
        let only = described.next().filter(|_| described.next().is_none() && is_telling);
        only.is_some_and(|column| is_bare_label(&column.cell(row).text))
    }
}
