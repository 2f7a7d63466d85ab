//! Writes a [`Query`] as SQL over the table `t`, in a form that a user can read, change and run again.

use super::column::{Column, Kind, factor};
use super::sql::{Field, quoted};
use super::{Calendar, Compute, Condition, Order, Query, Relation, Table, words};
use crate::error::{Error, Result};
use crate::text::language::number::{self, Written};
use crate::text::period::Period;
use crate::text::terms;

const MAX_CONDITIONS: usize = 20;
pub const MAX_VALUES: usize = 100;

/// The query with each column named as the table names it, or the reason why it cannot run.
pub fn resolved(table: &Table, query: &Query) -> Result<Query> {
    let mut query = query.clone();
    for name in [&mut query.column, &mut query.group_by] {
        name.take_if(|name| name.trim().is_empty());
    }
    let filtered = query.filters.iter_mut().map(|it| &mut it.column);
    for name in filtered.chain(&mut query.column).chain(&mut query.group_by).chain(&mut query.then_by) {
        *name = table.column(name)?.name.clone();
    }
    match query.compute {
        Some(Compute::Count) => query.column = None,
        Some(Compute::Distinct) => query.group_by = query.column.take().or(query.group_by),
        None if query.groups().count() > 0 => (query.compute, query.column) = (Some(Compute::Count), None),
        _ => {}
    }
    let column = query.column.as_ref().map(|name| table.column(name)).transpose()?;
    Err(Error::invalid(match (query.compute, column) {
        _ if query.filters.len() > MAX_CONDITIONS => format!("a query has at most {MAX_CONDITIONS} filters"),
        _ if query.limit == Some(0) => "`limit` is at least 1".to_owned(),
        (None, None) if query.order.is_some() => "name the `column` to order by".to_owned(),
        (None | Some(Compute::Count), _) | (Some(Compute::CountDistinct), Some(_)) => return Ok(query),
        (Some(Compute::Distinct), _) if query.group_by.is_some() => return Ok(query),
        (_, None) => "name the `column` to compute over".to_owned(),
        (Some(Compute::Min | Compute::Max), Some(column)) if column.kind == Kind::Date => return Ok(query),
        (_, Some(column)) if column.is_number() => return Ok(query),
        (_, Some(column)) => format!("{} holds no numbers", column.name),
    }))
}

pub fn literal(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''").replace('\0', ""))
}

/// Whether the condition goes by the column's numbers or dates, and so cannot judge a cell that has none.
pub fn is_typed(column: &Column, Condition { op, values, .. }: &Condition) -> bool {
    !matches!(op, Relation::Blank | Relation::NotBlank | Relation::Contains)
        && values.iter().all(|value| range(column, value).is_some())
}

pub fn condition(column: &Column, condition @ Condition { op, values, .. }: &Condition) -> Result<String> {
    let (name, field) = (&column.name, quoted(&column.name));
    let any =
        |tests: Vec<String>| if let [only] = &tests[..] { only.clone() } else { format!("({})", tests.join(" OR ")) };
    let not = if matches!(op, Relation::NotEquals | Relation::NotBlank) { "NOT " } else { "" };
    if let Relation::Blank | Relation::NotBlank = op {
        let others = column.values.iter().filter(|it| column.kind == Kind::Text && it.may_be_blank() && !it.is_blank());
        let tests = others.map(|it| format!("{field} = {}", literal(&it.text)));
        return Ok(not.to_owned() + &any([format!("{field} IS NULL")].into_iter().chain(tests).collect()));
    } else if !(1..=MAX_VALUES).contains(&values.len()) {
        return Err(Error::invalid(format!("the filter on {name} needs 1 to {MAX_VALUES} `values`")));
    } else if is_typed(column, condition) {
        let test = |(field, least, greatest): (String, String, String)| match op {
            Relation::GreaterThan => format!("{field} > {greatest}"),
            Relation::AtLeast => format!("{field} >= {least}"),
            Relation::LessThan => format!("{field} < {least}"),
            Relation::AtMost => format!("{field} <= {greatest}"),
            _ if least == greatest => format!("{field} = {least}"),
            _ => format!("{field} BETWEEN {least} AND {greatest}"),
        };
        return Ok(not.to_owned() + &any(values.iter().filter_map(|value| range(column, value)).map(test).collect()));
    }
    // A blank cell is not Travel, though SQL would not say so of a NULL.
    let has_blanks = *op == Relation::NotEquals && column.values.iter().any(|it| it.is_blank());
    let has_nulls = has_blanks || values.iter().any(|it| words::is_blank(it.trim()));
    let field = if column.kind == Kind::Text && !has_nulls { field } else { quoted(&Field::Text.of(column)) };
    let listed = values.iter().map(|value| literal(value.trim())).collect::<Vec<_>>().join(", ");
    let holds = |value: &String| format!("instr(fold({field}), {})", literal(&terms::fold(value.trim())));
    match (op, column.kind) {
        (Relation::Equals, _) if values.len() == 1 => Ok(format!("{field} = {listed}")),
        (Relation::Equals | Relation::NotEquals, _) => Ok(format!("{field} {not}IN ({listed})")),
        (Relation::Contains, _) => Ok(any(values.iter().map(holds).collect())),
        (_, Kind::Text) => Err(Error::invalid(format!("{name} holds text, which has no greater or less"))),
        (_, Kind::Date) => Err(Error::invalid(format!("compare {name} with a date, such as 2024-03-14"))),
        _ => Err(Error::invalid(format!("compare {name} with a number, such as 12.5"))),
    }
}

/// What is compared with a value, and the least and the greatest that equal the value.
fn range(column: &Column, value: &str) -> Option<(String, String, String)> {
    let field = quoted(&column.name);
    if column.is_number() {
        let written = Written::of(value)?;
        let factor = column.units.first().and_then(|unit| factor(&written.unit, unit)).unwrap_or(1.0);
        let number = number::rounded(written.value(false)?.0 * factor, 12).to_string();
        return Some((field, number.clone(), number));
    }
    let period = Period::parse(value).filter(|_| column.kind == Kind::Date)?;
    let (first, last) = period.bounds();
    Some(match period.days() {
        Some((first, last)) => (grouping(column, Some(Calendar::Day)), format!("'{first}'"), format!("'{last}'")),
        None => (format!("strftime('%m%d', {field})"), format!("'{first:04}'"), format!("'{last:04}'")),
    })
}

pub fn grouping(column: &Column, dates: Option<Calendar>) -> String {
    let field = quoted(&column.name);
    match dates {
        _ if column.kind != Kind::Date => field,
        Some(Calendar::Year) => format!("substr({field}, 1, 4)"),
        Some(Calendar::Quarter) => format!("substr({field}, 1, 5) || 'Q' || ((substr({field}, 6, 2) + 2) / 3)"),
        Some(Calendar::Month) => format!("substr({field}, 1, 7)"),
        _ if column.has_times() => format!("date({field})"),
        _ => field,
    }
}

pub fn filtered(tests: &[String]) -> String {
    if tests.is_empty() { "FROM t".to_owned() } else { format!("FROM t WHERE {}", tests.join(" AND ")) }
}

fn direction(order: Order) -> &'static str {
    if order == Order::Descending { " DESC" } else { "" }
}

/// A listing, but for what it selects. Rows that tie with the last one within the limit are kept.
pub fn rows(query: &Query, tests: &[String]) -> String {
    let limit = query.limit.map(|limit| format!(" LIMIT {}", limit.min(u32::MAX as usize)));
    let Some((field, order)) = query.column.as_deref().map(quoted).zip(query.order) else {
        return filtered(tests) + &limit.unwrap_or_default();
    };
    let order = format!("ORDER BY {field}{}", direction(order));
    let all = filtered(&[tests, &[format!("{field} NOT NULL")]].concat());
    let first = |limit| filtered(&[tests, &[format!("{field} IN (SELECT {field} {all} {order}{limit})")]].concat());
    format!("{} {order}", limit.map_or(all.clone(), first))
}

/// The query's figure for each of `groups`, which are expressions with their names.
pub fn figure(query: &Query, tests: &[String], groups: &[(String, String)], order: Option<Order>) -> String {
    let field = quoted(query.column.as_deref().unwrap_or_default());
    let figure = match query.compute {
        None | Some(Compute::Count | Compute::Distinct) => "count(*)".to_owned(),
        Some(Compute::CountDistinct) => format!("count(DISTINCT {field})"),
        Some(Compute::Sum) => format!("sum({field})"),
        Some(Compute::Average) => format!("avg({field})"),
        Some(Compute::Min) => format!("min({field})"),
        Some(Compute::Max) => format!("max({field})"),
    };
    if groups.is_empty() {
        return format!("SELECT {figure} {}", filtered(tests));
    }
    let label = |(it, name): &(String, String)| {
        if *it == quoted(name) { it.clone() } else { format!("{it} AS {}", quoted(name)) }
    };
    let labels = Vec::from_iter(groups.iter().map(label)).join(", ");
    let places = (1..=groups.len()).map(|place| place.to_string()).collect::<Vec<_>>().join(", ");
    let select =
        |figure: &str, tests: &[String]| format!("SELECT {labels}, {figure} {} GROUP BY {places}", filtered(tests));
    let Some(limit) = query.limit.map(|limit| limit.min(u32::MAX as usize)) else {
        let by_figure = order.map(|order| format!("{}{}, ", groups.len() + 1, direction(order)));
        return format!("{} ORDER BY {}{places}", select(&figure, tests), by_figure.unwrap_or_default());
    };
    // Two sums that are equal may differ in a double's last place.
    let is_real = matches!(query.compute, Some(Compute::Sum | Compute::Average));
    let figure = if is_real { format!("round({figure}, 9)") } else { figure } + " AS figure_";
    // Rows with no name are nobody's, and cannot win.
    let all = select(&figure, &[tests, &[format!("{} NOT NULL", quoted(&groups[0].1))]].concat());
    let direction = direction(order.unwrap_or(Order::Descending));
    format!(
        "WITH ranked AS ({all}) SELECT * FROM ranked WHERE figure_ IN \
         (SELECT figure_ FROM ranked WHERE figure_ NOT NULL ORDER BY 1{direction} LIMIT {limit}) ORDER BY figure_{direction}"
    )
}
