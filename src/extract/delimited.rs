//! CSV and its relatives, whatever their separator.

use std::collections::HashMap;

use super::table::{Cell, Grid, Row};
use super::writer::Writer;
use super::{Extracted, Reading, Unread, credentials, text, tidy};
use crate::document::Place;
use crate::extract::Job;

/// From the likeliest inside a value to the least likely, which wins a tie.
const SEPARATORS: [u8; 4] = [b',', b'|', b';', b'\t'];
const SAMPLE_RECORDS: usize = 100;

pub fn read(bytes: &[u8], _: &Job) -> Reading {
    let untidy = text::decoded(bytes)?;
    let source = tidy::lines(&untidy);
    let (separator, body) = match source.as_bytes() {
        // Excel's own way to name the separator. Its line break stays, to keep the line numbers.
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, b'\n', ..] => (*separator, &source[5..]),
        // Tidying takes the tabs of empty last cells with the other spaces at the end of a line.
        _ => (likeliest_separator(&untidy), source.as_str()),
    };
    drop(untidy);
    let mut writer = Writer::default();
    let grid = Grid::unlabelled(rows(&without_space_before_quotes(body, separator), separator)?);
    let is_credentials = credentials::lists_logins(&grid);
    writer.grid(grid, Some(&|first| Place::Lines { first }));
    Ok(Extracted { is_credentials, ..writer.finish().into() })
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // Flexible reading of valid UTF-8 from memory has no way to fail.
    reader.into_records().flatten()
}

/// The separator that cuts the most records into one and the same number of fields.
fn likeliest_separator(text: &str) -> u8 {
    let agreement = |&separator: &u8| {
        let mut records_by_width = HashMap::new();
        for record in records(text, separator).take(SAMPLE_RECORDS).filter(|record| record.len() > 1) {
            *records_by_width.entry(record.len()).or_insert(0) += 1;
        }
        // A tab is hardly ever part of a value, so rows that lack their last cells count for it too.
        records_by_width.into_values().reduce(|a, b| if separator == b'\t' { a + b } else { a.max(b) })
    };
    let scored = SEPARATORS.iter().filter_map(|separator| Some((agreement(separator)?, *separator)));
    scored.max_by_key(|(agreement, _)| *agreement).map_or(b',', |(_, separator)| separator)
}

/// A quote opens a field only straight after the separator, but people type a space between them.
fn without_space_before_quotes(text: &str, separator: u8) -> String {
    let separator = regex::escape(&char::from(separator).to_string());
    tidy::pattern(&format!(r#"({separator}) +("[^"\n])"#)).replace_all(text, "$1$2").into_owned()
}

/// Exports write `="00123"` so that Excel shows the text between the quotes, with its zeros.
fn cell(field: &str) -> Cell {
    let text = field.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    Cell::new(text.filter(|text| !text.contains('"')).unwrap_or(field))
}

fn rows(text: &str, separator: u8) -> Result<Vec<Row>, Unread> {
    let mut rows = Vec::new();
    let mut last_record = "";
    let mut next_line = 1;
    for record in records(text, separator) {
        let Some(position) = record.position() else { continue };
        let from_blank_lines = text.get(position.byte() as usize..).unwrap_or_default();
        last_record = from_blank_lines.trim_start_matches('\n');
        let number = position.line() as u32 + (from_blank_lines.len() - last_record.len()) as u32;
        // Rows that follow a value of several lines would otherwise seem to follow a gap.
        let after_gap = number > next_line;
        next_line = number + 1 + record.as_slice().matches('\n').count() as u32;
        rows.push(Row { after_gap, ..Row::new(number, record.iter().map(cell).collect()) });
    }
    match rows.last() {
        Some(row) if last_record.lines().count() > 1 && last_record.matches('"').count() % 2 == 1 => {
            Err(Unread::Failed(format!(
                "a quote on line {} is never closed, so later rows cannot be told apart; close or remove it",
                row.number
            )))
        }
        _ => Ok(rows),
    }
}
