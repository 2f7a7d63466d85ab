//! What a reader has to know to trust a figure: what was left out, converted or guessed, and the SQL.

use serde::Serialize;

use super::words::Message;
use crate::error::Error;
use crate::search::library::DocumentTable;
use crate::table::{Column, Fault};
use crate::text::language::Language;

/// So many of the rows that were left out are named.
const NAMED_ROWS: usize = 10;

#[derive(Debug, Serialize)]
pub struct UnreadCell {
    row: u32,
    column: String,
    text: String,
}

/// `read` are the columns that a query read, and `unread` the rows that it left out for a cell of theirs.
pub fn notes(
    held: &DocumentTable,
    read: &[&Column],
    unread: &[(usize, String)],
    language: Language,
) -> (Vec<UnreadCell>, Vec<String>) {
    let table = held.table();
    let listed = |rows: Vec<(u32, &str)>, total: usize| {
        let name = |(row, text): &(u32, &str)| {
            if text.is_empty() { row.to_string() } else { format!("{row} (\"{text:.40}\")") }
        };
        rows.iter()
            .map(name)
            .chain((total > rows.len()).then(|| "…".to_owned()))
            .collect::<Vec<_>>()
            .join(language.marks().comma)
    };
    let (mut cells, mut notes) = (Vec::new(), Vec::new());
    for column in read {
        let mut rows: Vec<_> = unread.iter().filter(|it| it.1 == column.name).map(|it| it.0).collect();
        let total = rows.len();
        rows.sort_by_key(|row| column.cell(*row).text.is_empty());
        rows.truncate(NAMED_ROWS);
        if total > 0 {
            let numbers = held.row_numbers(rows.iter().map(|row| &table.rows[*row]));
            let named: Vec<_> =
                numbers.into_iter().zip(rows.iter().map(|row| column.cell(*row).text.as_str())).collect();
            cells.extend(named.iter().map(|&(row, text)| UnreadCell {
                row,
                column: column.name.clone(),
                text: format!("{text:.40}"),
            }));
            notes.push(language.say(Message::UnreadRows { total, column: &column.name, rows: &listed(named, total) }));
        }
        let example = column.ambiguous.as_deref().filter(|_| column.is_number());
        notes.extend(example.map(|example| language.say(Message::GuessedMark { column: &column.name, example })));
        notes.extend(
            column
                .is_converted
                .then(|| language.say(Message::Converted { column: &column.name, unit: &column.units[0] })),
        );
    }
    if !table.totals.is_empty() {
        let totals = || table.totals.iter().take(NAMED_ROWS);
        let named = held.row_numbers(totals().map(|it| &it.0)).into_iter().zip(totals().map(|it| it.1.as_str()));
        notes.push(language.say(Message::TotalsLeftOut { rows: &listed(named.collect(), table.totals.len()) }));
    }
    notes.extend(table.false_total().map(|label| language.say(Message::NoTotal { label })));
    let sheets = table
        .sheets()
        .map(|it| it.values.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join(language.marks().comma));
    notes.extend(sheets.map(|sheets| language.say(Message::JoinedSheets { sheets: &sheets })));
    notes.extend(
        held.hidden_cells().map(|it| language.say(Message::HiddenCells { rows: it.rows, columns: it.columns })),
    );
    notes.extend(held.caveat().map(|caveat| caveat.say(language)));
    cells.truncate(NAMED_ROWS);
    (cells, notes)
}

/// `table` is the one that a question was about. One who writes SQL is told the option instead.
pub fn error(fault: Fault, table: Option<&str>, language: Language) -> Error {
    match (fault, table) {
        (Fault::Failed(error), _) => error,
        (Fault::DayOrMonth { column, example }, Some(table)) => {
            Error::not_found(language.say(Message::DayOrMonth { table, column: &column, example: &example }))
        }
        (Fault::DayOrMonth { column, example }, None) => Error::invalid(format!(
            "{column} is ambiguous: {example} may have its day or its month first, and the result depends on it; \
             give --day-first true or false, which is `day_first` in JSON"
        )),
        (Fault::MixedUnits { column, units: [first, second] }, table) => {
            let table = table.unwrap_or_default();
            Error::not_found(language.say(Message::MixedUnits {
                table,
                column: &column,
                first: &first,
                second: &second,
            }))
        }
    }
}

/// As a further paragraph, in a fence that no cell's text can close.
pub fn fenced(sql: &str) -> String {
    let fence = "`".repeat(sql.split(|c| c != '`').map(str::len).fold(2, usize::max) + 1);
    format!("\n\n{fence}sql\n{sql}\n{fence}")
}
