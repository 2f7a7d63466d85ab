//! Makes figures and ordered groups of SQLite's aggregates.

use super::Fault;
use super::Query;
use super::column::{Column, Kind, with_unit};
use super::decimal::Decimal;
use super::sql::Loaded;
use super::words::{Calendar, Compute, Order};
use crate::error::Error;

/// Groups are ordered by their results to this many places.
const COMPARED_SCALE: u32 = 9;

#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    /// With its unit and its thousands marked.
    pub shown: String,
    /// In digits and a point, or a date.
    pub plain: String,
    rank: i128,
}

/// What SQLite says of one group, or of all the rows.
pub struct Tally {
    first_row: usize,
    group: Option<i64>,
    rows: usize,
    counted: usize,
    result: Option<i64>,
    units: [Option<String>; 2],
}

pub fn tallies(db: &Loaded, sql: &str) -> Result<Vec<Tally>, Error> {
    db.rows(sql, |row| {
        let count = |at| row.get::<_, Option<u32>>(at).map(|count| count.unwrap_or(0) as usize);
        let (group, units) = (row.get(1).ok(), [row.get(5)?, row.get(6)?]);
        Ok(Tally { first_row: count(0)?, group, rows: count(2)?, counted: count(3)?, result: row.get(4)?, units })
    })
}

pub fn figure(query: &Query, measure: Option<&Column>, tally: Tally) -> Result<Option<Figure>, Fault> {
    let counts = matches!(query.compute, Some(Compute::Count | Compute::Distinct | Compute::CountDistinct));
    let (Some(result), measure) = (tally.result, measure.filter(|_| !counts)) else { return Ok(None) };
    let unit = match (tally.units, measure) {
        ([Some(first), Some(last)], Some(column)) if first != last => {
            return Err(Fault::MixedUnits { column: column.name.clone(), units: [first, last] });
        }
        ([Some(unit), _], Some(_)) => unit,
        _ => String::new(),
    };
    if measure.is_some_and(Column::is_date) {
        return Ok(Some(Figure { shown: day(result), plain: day(result), rank: result.into() }));
    }
    let number = Decimal::new(result, measure.map_or(0, Column::scale));
    let exact = number.rounded(COMPARED_SCALE);
    let (number, rank) = match query.compute {
        Some(Compute::Average) => (number.divided_by(tally.counted), exact / tally.counted.max(1) as i128),
        _ => (number, exact),
    };
    Ok(Some(Figure { shown: with_unit(number, &unit), plain: number.to_string(), rank }))
}

fn day(date: i64) -> String {
    format!("{}-{:02}-{:02}", date / 10_000, date / 100 % 100, date % 100)
}

pub fn groups(
    query: &Query,
    column: &Column,
    measure: Option<&Column>,
    tallies: Vec<Tally>,
) -> Result<Vec<(String, Option<Figure>)>, Fault> {
    let mut groups = Vec::new();
    for tally in tallies.into_iter().filter(|tally| tally.rows > 0) {
        let cell = column.cell(tally.first_row);
        let label = match (tally.group.filter(|_| column.is_date()), query.group_dates) {
            (Some(year), Some(Calendar::Year)) => year.to_string(),
            (Some(quarter), Some(Calendar::Quarter)) => format!("{}-Q{}", quarter / 10, quarter % 10),
            (Some(month), Some(Calendar::Month)) => format!("{}-{:02}", month / 100, month % 100),
            (Some(date), _) => day(date),
            _ if cell.is_blank() || (column.kind != Kind::Text && cell.number.is_none()) => String::new(),
            _ => column.shown(tally.first_row),
        };
        groups.push((label, figure(query, measure, tally)?));
    }
    let rank = |(_, figure): &(String, Option<Figure>)| figure.as_ref().map(|figure| figure.rank);
    if query.limit.is_some() {
        // Rows with no name are nobody's, and cannot win.
        groups.retain(|group| !group.0.is_empty() && group.1.is_some());
    }
    match query.order.or((column.kind == Kind::Text).then_some(Order::Descending)) {
        Some(Order::Ascending) => groups.sort_by_key(rank),
        Some(Order::Descending) => groups.sort_by_key(|group| std::cmp::Reverse(rank(group))),
        None => {}
    }
    keep_first(&mut groups, query.limit, rank);
    Ok(groups)
}

/// Keeps the first `limit`, and those that tie with the last of them.
pub fn keep_first<T, K: PartialEq>(items: &mut Vec<T>, limit: Option<usize>, key: impl Fn(&T) -> K) {
    if let Some(limit) = limit.filter(|limit| *limit < items.len()) {
        let last = key(&items[limit - 1]);
        items.truncate(limit + items[limit..].iter().take_while(|item| key(item) == last).count());
    }
}
