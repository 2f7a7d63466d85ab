//! Says in words what a query computes.

use super::words::Message;
use crate::table::{Column, Compute, Condition, Kind, Order, Query, Table};
use crate::text::language::Language;

/// "Sum of Amount".
pub fn figure(query: &Query, language: Language) -> String {
    let compute = query.compute.filter(|it| *it != Compute::Distinct).unwrap_or(Compute::Count);
    language.say(Message::Computed { compute, column: query.column.as_deref().unwrap_or_default() })
}

/// "Sum of Amount by Team where Kind is Travel".
pub fn summary(query: &Query, table: &Table, language: Language) -> String {
    let column = query.column.as_deref().unwrap_or_default();
    let (figure, groups) = (figure(query, language), Vec::from_iter(query.groups().cloned()));
    let what = match (query.compute, &groups[..], query.order) {
        (Some(Compute::Distinct), [column], _) => {
            language.say(Message::Computed { compute: Compute::Distinct, column })
        }
        (Some(_), [], _) => figure,
        (Some(_), items, order) => {
            let what =
                &language.say(Message::GroupedBy { what: &figure, group: &language.say(Message::And { items }) });
            let order = order.unwrap_or(Order::Descending);
            query.limit.map_or_else(|| what.clone(), |limit| language.say(Message::Leading { what, limit, order }))
        }
        (None, _, Some(order)) => {
            let is_date = table.columns.iter().any(|it| it.name == column && it.kind == Kind::Date);
            language.say(Message::RowsBy { column, limit: query.limit, order, is_date })
        }
        (None, _, None) => language.say(Message::Rows),
    };
    with_conditions(what, query, table, language)
}

/// "Amount where Claim is EX-7", for the one row that was found.
pub fn lookup(asked: Option<&Column>, query: &Query, table: &Table, language: Language) -> String {
    with_conditions(
        asked.map_or_else(|| language.say(Message::Rows), |column| column.name.clone()),
        query,
        table,
        language,
    )
}

fn with_conditions(what: String, query: &Query, table: &Table, language: Language) -> String {
    let worded = |Condition { column, op, values }: &Condition| {
        let is_date = table.columns.iter().any(|it| it.name == *column && it.kind == Kind::Date);
        language.say(Message::Condition { column, relation: *op, values, is_date })
    };
    let conditions: Vec<_> = query.filters.iter().map(worded).collect();
    if conditions.is_empty() { what } else { language.say(Message::Where { what: &what, conditions: &conditions }) }
}
