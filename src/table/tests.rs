//! Holds queries equal to a plain reading of the same rows.

use std::collections::BTreeMap;

use proptest::prelude::*;

use super::decimal::Decimal;
use super::words::{Compute, Order, Relation};
use super::*;
use crate::context::Context;

fn content(text: &str, markup: Markup) -> Content {
    let mut content = Content::new(text.to_owned(), markup, Vec::new());
    content.complete_structure();
    content
}

fn table_of(text: &str) -> Table {
    all("test.csv", &content(text, Markup::Markdown)).remove(0)
}

fn run(table: &Table, query: serde_json::Value) -> Result<Outcome, Fault> {
    table.run(&Context::local("test"), &serde_json::from_value(query).unwrap())
}

fn sum_of_amounts(text: &str) -> String {
    run(&table_of(text), serde_json::json!({"compute": "sum", "column": "amount"})).unwrap().figure.unwrap().shown
}

#[test]
fn a_total_is_not_counted_twice_and_a_firm_called_total_is_counted() {
    let head = "| Vendor | Kind | Amount |\n|-|-|-|\n| Total | Fuel | 10 |\n| Total Energies | Fuel | 20 |\n";
    for ending in [
        "",
        "| **Total** | | 30 |\n",
        "| | 合计 | 30 |\n",
        "| | | 30 |\n",
        "| Fuel subtotal | | 30 |\n| Grand total | | 30 |\n",
    ] {
        assert_eq!(sum_of_amounts(&format!("{head}{ending}")), "30", "{ending}");
    }
    assert_eq!(
        sum_of_amounts("| Vendor | Amount |\n|-|-|\n| A | 1 |\n| B | 2 |\n| Total Energies | 5 |\n| Total | 8 |\n"),
        "8"
    );
}

#[test]
fn a_table_goes_on_over_a_page_break_and_not_over_a_caption() {
    let part = "| Item | Amount |\n| --- | --- |\n| A | 1,5 |\n| B | 1.000 |\n\n";
    assert_eq!(sum_of_amounts(&format!("{part}Page 2 of 2\n\n{part}")), "2,003.0");
    assert_eq!(sum_of_amounts(&format!("{part}Last year\n\n{part}")), "1,001.5");
    for caption in ["**2024**", "Q2", "Week 2"] {
        assert_eq!(sum_of_amounts(&format!("{part}{caption}\n\n{part}")), "1,001.5", "{caption}");
    }
}

#[test]
fn rows_that_only_resemble_totals_and_notes_are_kept() {
    assert_eq!(
        sum_of_amounts("| Id | Rating | Amount |\n|-|-|-|\n| 1 | Good | 5 |\n| 2 | Average | 7 |\n| 3 | Poor | 1 |\n"),
        "13"
    );
    assert_eq!(
        table_of("| Task | Owner |\n|-|-|\n| Write the release notes | Bo |\n| Fix the login page | |\n").rows.len(),
        2
    );
    assert_eq!(table_of("| Region | Amount |\n|-|-|\n| North | 1 |\n| Figures exclude tax | |\n").rows.len(), 1);
}

#[test]
fn records_of_json_are_a_table() {
    let text = "shop: North\norders.id: 1\norders.amount: 2.5\n\norders.id: 2\norders.amount: 4\norders.note: late\n\n";
    let table = all("a.json", &content(text, Markup::Code)).remove(0);
    assert_eq!(table.columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>(), ["id", "amount", "note"]);
    assert_eq!(
        run(&table, serde_json::json!({"compute": "sum", "column": "amount"})).unwrap().figure.unwrap().plain,
        "6.5"
    );
}

#[test]
fn day_or_month_first_is_asked_only_where_it_changes_the_result() {
    let table = table_of("| Date | Amount |\n|-|-|\n| 01/02/2024 | 1 |\n| 03/02/2024 | 2 |\n");
    let count = |period: &str, day_first: Option<bool>| {
        let filters = [serde_json::json!({"column": "Date", "op": "equals", "value": period})];
        run(&table, serde_json::json!({"filters": filters, "day_first": day_first})).map(|outcome| outcome.used.len())
    };
    assert_eq!(count("2024", None).unwrap(), 2);
    assert!(matches!(count("2024-02", None), Err(Fault::DayOrMonth { .. })));
    assert_eq!([count("2024-02", Some(true)).unwrap(), count("2024-03", Some(false)).unwrap()], [2, 1]);
}

#[test]
fn pounds_and_euros_are_not_added() {
    let table = table_of("| Item | Amount |\n|-|-|\n| A | £1 |\n| B | €2 |\n");
    assert!(matches!(
        run(&table, serde_json::json!({"compute": "sum", "column": "Amount"})),
        Err(Fault::MixedUnits { .. })
    ));
}

#[derive(Debug, Clone)]
struct Entry {
    kind: &'static str,
    cents: Option<i64>,
    month: u8,
}

fn entries() -> impl Strategy<Value = Vec<Entry>> {
    let kind = prop::sample::select(vec!["Tea", "TEA", "a|b", "'; DROP TABLE t; --", "茶"]);
    let entry = (kind, prop::option::weighted(0.9, -300_000..300_000_i64), 1..=12_u8);
    prop::collection::vec(entry.prop_map(|(kind, cents, month)| Entry { kind, cents, month }), 1..60)
        .prop_filter("no number", |entries| entries.iter().any(|entry| entry.cents.is_some()))
}

fn written(entries: &[Entry], style: usize) -> String {
    let line = |Entry { kind, cents, month }: &Entry| {
        let amount = cents.map_or("n/a".to_owned(), |cents| {
            let number = Decimal::new(cents, 2).grouped();
            [format!("${number}"), number.replace(',', " ").replace('.', ","), number][style].clone()
        });
        let date = [format!("2024-{month:02}-14"), format!("14.{month}.2024"), format!("{month}/14/2024")];
        format!("| {} | {amount} | {} |\n", kind.replace('|', "\\|"), date[style])
    };
    format!(
        "| Kind | Amount | Date |\n|---|--:|---|\n{}| Total | 1 | |\n",
        entries.iter().map(line).collect::<String>()
    )
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_query_gives_what_a_plain_reading_gives(
        entries in entries(), style in 0..3_usize, least in -3_000_000..3_000_000_i64, quarter in 1..=4_u8, limit in 1..5_usize,
    ) {
        let table = table_of(&written(&entries, style));
        let condition = |column: &str, op, value: String| Condition { column: column.to_owned(), op, values: vec![value] };
        let filters = vec![
            condition("Amount", Relation::GreaterThan, Decimal::new(least, 3).to_string()),
            condition("Date", Relation::AtLeast, format!("2024-Q{quarter}")),
            condition("Kind", Relation::NotEquals, "茶".to_owned()),
        ];
        let kept = |entry: &&Entry| {
            entry.cents.is_some_and(|cents| cents * 10 > least) && entry.month > 3 * (quarter - 1) && entry.kind != "茶"
        };
        let cents: Vec<i64> = entries.iter().filter(kept).filter_map(|entry| entry.cents).collect();
        let query = Query { filters, column: Some("Amount".to_owned()), ..Query::default() };
        let run = |query: Query| table.run(&Context::local("test"), &query).unwrap();
        let figure = |compute| run(Query { compute: Some(compute), ..query.clone() }).figure.map(|figure| figure.plain);
        let money = |cents: i64| format!("{}{}.{:02}", if cents < 0 { "-" } else { "" }, cents.abs() / 100, cents.abs() % 100);

        prop_assert_eq!(figure(Compute::Count), Some(cents.len().to_string()));
        prop_assert_eq!(figure(Compute::Sum), (!cents.is_empty()).then(|| money(cents.iter().sum())));
        prop_assert_eq!(figure(Compute::Min), cents.iter().copied().min().map(money));
        prop_assert_eq!(figure(Compute::Max), cents.iter().copied().max().map(money));
        if let Some(average) = figure(Compute::Average) {
            let exact = cents.iter().sum::<i64>() as f64 / 100.0 / cents.len() as f64;
            prop_assert!((average.parse::<f64>().unwrap() - exact).abs() <= 0.005 + 1e-9);
        }

        let mut sums = BTreeMap::<String, i64>::new();
        entries.iter().filter(kept).for_each(|it| *sums.entry(it.kind.to_lowercase()).or_default() += it.cents.unwrap());
        let by_kind = run(Query { compute: Some(Compute::Sum), group_by: Some("Kind".to_owned()), ..query.clone() });
        let Body::Groups(groups) = by_kind.body else { panic!("no groups") };
        let groups = groups.into_iter().map(|(kind, sum)| (kind.to_lowercase(), sum.unwrap().plain));
        prop_assert_eq!(BTreeMap::from_iter(groups), sums.into_iter().map(|(kind, sum)| (kind, money(sum))).collect());

        let mut greatest = cents.clone();
        greatest.sort_by(|a, b| b.cmp(a));
        let last = greatest.get(limit - 1).copied();
        greatest.retain(|cents| Some(*cents) >= last);
        let Body::Rows(rows) = run(Query { order: Some(Order::Descending), limit: Some(limit), ..query }).body else { panic!("no rows") };
        prop_assert_eq!(rows.into_iter().filter_map(|row| entries[row].cents).collect::<Vec<_>>(), greatest);
    }

    #[test]
    fn any_text_gives_tables_whose_rows_lie_in_it(text in "([a1é,.| *:\\\\-]{0,12}\n|\\|-\\|-\\|\n|```\n|# |a: 1\n\n|Total){0,24}") {
        for (path, markup) in [("a.md", Markup::Markdown), ("a.json", Markup::Code)] {
            for table in all(path, &content(&text, markup)) {
                prop_assert!(table.rows.iter().chain([&table.header]).all(|range| text.get(range.clone()).is_some()));
            }
        }
    }
}
