//! Writes a [`Query`] as SQL over the table `t`, in a form that a user can read, change and run again.

use super::column::{Column, Kind, factor};
use super::number::{self, Written};
use super::sql::{Field, quoted};
use super::{Aggregate, Calendar, Compute, Condition, Order, Query, Relation, Table, words};
use crate::error::{Error, Result};
use crate::text::period::Period;
use crate::text::terms;

const MAX_CONDITIONS: usize = 20;
const MAX_VALUES: usize = 100;

/// The query with each column named as the table names it, or the reason why it cannot run.
pub fn resolved(table: &Table, query: &Query) -> Result<Query> {
    let mut query = query.clone();
    for name in [&mut query.column, &mut query.group_by] {
        name.take_if(|name| name.trim().is_empty());
    }
    let measured = query.also.iter_mut().filter_map(|it| it.column.as_mut()).chain(&mut query.column);
    let filtered = query.filters.iter_mut().map(|it| &mut it.column);
    for name in measured.chain(filtered).chain(&mut query.group_by).chain(&mut query.then_by) {
        *name = table.column(name)?.name.clone();
    }
    match query.compute {
        Some(Compute::Count) => query.column = None,
        Some(Compute::Distinct) => query.group_by = query.column.take().or(query.group_by),
        None if query.groups().count() + query.also.len() > 0 => {
            (query.compute, query.column) = (Some(Compute::Count), None)
        }
        _ => {}
    }
    for Aggregate { compute, column } in query.aggregates() {
        match (compute, column.map(|name| table.column(&name)).transpose()?) {
            (Compute::Count, _) | (Compute::CountDistinct, Some(_)) => {}
            (Compute::Distinct, _) if query.group_by.is_some() => {}
            (_, None) => return Err(Error::invalid("name the `column` to compute over")),
            (Compute::Min | Compute::Max, Some(column)) if column.kind == Kind::Date => {}
            (_, Some(column)) if column.is_number() => {}
            (_, Some(column)) => return Err(Error::invalid(format!("{} holds no numbers", column.name))),
        }
    }
    Err(Error::invalid(match query {
        _ if query.filters.len() > MAX_CONDITIONS => format!("a query has at most {MAX_CONDITIONS} filters"),
        Query { limit: Some(0), .. } => "`limit` is at least 1".to_owned(),
        Query { compute: None, column: None, order: Some(_), .. } => "name the `column` to order by".to_owned(),
        query => return Ok(query),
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
    let is_null = |value: &String| value.trim().is_empty() || words::is_among(value.trim(), words::blanks());
    let has_nulls =
        values.iter().any(is_null) || (*op == Relation::NotEquals && column.values.iter().any(|it| it.is_blank()));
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

/// The query's figures for each of `groups`, which are expressions with their names.
pub fn figures(query: &Query, tests: &[String], groups: &[(String, String)], order: Option<Order>) -> String {
    let figure = |Aggregate { compute, column }: Aggregate| {
        let field = quoted(&column.unwrap_or_default());
        match compute {
            Compute::Count | Compute::Distinct => "count(*)".to_owned(),
            Compute::CountDistinct => format!("count(DISTINCT {field})"),
            Compute::Sum => format!("sum({field})"),
            Compute::Average => format!("avg({field})"),
            Compute::Min => format!("min({field})"),
            Compute::Max => format!("max({field})"),
        }
    };
    let mut figures: Vec<_> = query.aggregates().into_iter().map(figure).collect();
    if groups.is_empty() {
        return format!("SELECT {} {}", figures.join(", "), filtered(tests));
    }
    let label = |(it, name): &(String, String)| {
        if *it == quoted(name) { it.clone() } else { format!("{it} AS {}", quoted(name)) }
    };
    let labels = Vec::from_iter(groups.iter().map(label));
    let places = (1..=groups.len()).map(|place| place.to_string()).collect::<Vec<_>>().join(", ");
    let bounds = [(">=", query.min_rows), ("<=", query.max_rows)].into_iter();
    let bounds: Vec<_> = bounds.filter_map(|(sign, rows)| Some(format!("count(*) {sign} {}", rows?))).collect();
    let having = if bounds.is_empty() { String::new() } else { format!(" HAVING {}", bounds.join(" AND ")) };
    let select = |figures: &[String], tests: &[String]| {
        format!("SELECT {}, {} {} GROUP BY {places}{having}", labels.join(", "), figures.join(", "), filtered(tests))
    };
    let Some(limit) = query.limit.map(|limit| limit.min(u32::MAX as usize)) else {
        let by_figure = order.map(|order| format!("{}{}, ", groups.len() + 1, direction(order)));
        return format!("{} ORDER BY {}{places}", select(&figures, tests), by_figure.unwrap_or_default());
    };
    // Two sums that are equal may differ in a double's last place.
    if matches!(query.compute, Some(Compute::Sum | Compute::Average)) {
        figures[0] = format!("round({}, 9)", figures[0]);
    }
    figures[0] += " AS figure_";
    // Rows with no name are nobody's, and cannot win.
    let all = select(&figures, &[tests, &[format!("{} NOT NULL", quoted(&groups[0].1))]].concat());
    match order.map(direction) {
        Some(direction) => format!(
            "WITH ranked AS ({all}) SELECT * FROM ranked WHERE figure_ IN \
             (SELECT figure_ FROM ranked WHERE figure_ NOT NULL ORDER BY 1{direction} LIMIT {limit}) ORDER BY figure_{direction}"
        ),
        None => format!("{all} ORDER BY {places} LIMIT {limit}"),
    }
}
