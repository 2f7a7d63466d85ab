//! Turns a query's conditions into SQL.

use super::column::{Column, Kind, Value};
use super::number::{Mark, Written};
use super::sql::Sheet;
use super::words::Relation;
use super::{Condition, Fault};
use crate::text::period::Period;
use crate::text::terms;

const MAX_VALUES: usize = 100;

/// A cell's number, or its date with day and month changed round where they could be and `is_swapped`.
pub fn number(value: &Value, is_swapped: bool) -> Option<i64> {
    let swapped = |date: i64| date / 10_000 * 10_000 + date % 100 * 100 + date / 100 % 100;
    value.number.map(|number| if is_swapped && value.is_swappable { swapped(number) } else { number })
}

/// Whether the condition goes by the column's numbers or dates, and so cannot judge a cell that has none.
pub fn is_typed(column: &Column, Condition { op, values, .. }: &Condition) -> bool {
    let is_of_text = matches!(op, Relation::Blank | Relation::NotBlank | Relation::Contains);
    column.kind != Kind::Text && !is_of_text && values.iter().all(|value| range(column, value).is_some())
}

pub fn sql<'a>(
    sheet: &mut Sheet<'a>,
    column: &'a Column,
    condition: &Condition,
    is_swapped: bool,
) -> Result<String, Fault> {
    let Condition { op, values, .. } = condition;
    let name = &column.name;
    if let Relation::Blank | Relation::NotBlank = op {
        let field = sheet.field(column, Value::is_blank);
        return Ok(if *op == Relation::Blank { field } else { format!("NOT {field}") });
    }
    if !(1..=MAX_VALUES).contains(&values.len()) {
        return Err(Fault::Invalid(format!("the filter on {name} needs 1 to {MAX_VALUES} `values`")));
    }
    let tests: Vec<_> = if is_typed(column, condition) {
        let field = sheet.field(column, move |value| number(value, is_swapped));
        let test = |Range { least, greatest, lacks_year }| {
            let field = if lacks_year { format!("{field} % 10000") } else { field.clone() };
            match op {
                Relation::GreaterThan => format!("{field} > {}", sheet.bind(greatest)),
                Relation::AtLeast => format!("{field} >= {}", sheet.bind(least)),
                Relation::LessThan => format!("{field} < {}", sheet.bind(least)),
                Relation::AtMost => format!("{field} <= {}", sheet.bind(greatest)),
                _ => format!("{field} BETWEEN {} AND {}", sheet.bind(least), sheet.bind(greatest)),
            }
        };
        values.iter().filter_map(|value| range(column, value)).map(test).collect()
    } else {
        let field = sheet.field(column, Value::key);
        let keys = values.iter().map(|value| sheet.bind(terms::fold(value.trim())));
        match (op, &column.kind) {
            (Relation::Equals | Relation::NotEquals, _) => keys.map(|key| format!("{field} = {key}")).collect(),
            (Relation::Contains, _) => keys.map(|key| format!("instr({field}, {key})")).collect(),
            (_, Kind::Text) => return Err(Fault::Invalid(format!("{name} holds text, which has no greater or less"))),
            (_, Kind::Number { .. }) => {
                return Err(Fault::Invalid(format!("compare {name} with a number, such as 12.5")));
            }
            (_, Kind::Date { .. }) => {
                return Err(Fault::Invalid(format!("compare {name} with a date, such as 2024-03-14")));
            }
        }
    };
    Ok(format!("{}({})", if *op == Relation::NotEquals { "NOT " } else { "" }, tests.join(" OR ")))
}

/// The stored numbers that equal a value. Where none can, `least` is one more than `greatest`.
struct Range {
    least: i64,
    greatest: i64,
    lacks_year: bool,
}

fn range(column: &Column, value: &str) -> Option<Range> {
    if column.is_date() {
        let period = Period::parse(value)?;
        let (least, greatest) = period.bounds();
        return Some(Range { least, greatest, lacks_year: period.year.is_none() });
    }
    let written = Written::of(value)?;
    let (floor, is_exact) = written.value(written.mark().unwrap_or(Mark::Point))?.floor(column.scale());
    let stored = |number: i128| number.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    Some(Range { least: stored(floor + i128::from(!is_exact)), greatest: stored(floor), lacks_year: false })
}
