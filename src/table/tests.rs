//! Holds queries equal to a plain reading of the same rows.

use std::collections::BTreeMap;

use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::text::language::number;

fn tables(path: &str, text: &str, markup: Markup) -> Vec<Table> {
    let mut content = Content::new(text.to_owned(), markup, Vec::new());
    content.complete_structure();
    all(&Context::local("test"), path, &content).unwrap()
}

fn table_of(text: &str) -> Table {
    tables("test.csv", text, Markup::Markdown).remove(0)
}

fn run(table: &Table, query: serde_json::Value) -> Result<Outcome, Fault> {
    table.run(&Context::local("test"), &serde_json::from_value(query).unwrap()).map(|(outcome, _)| outcome)
}

fn sum_of_amounts(table: &Table) -> String {
    run(table, json!({"compute": "sum", "column": "amount"})).unwrap().figure.unwrap().shown
}

#[test]
fn a_table_goes_on_over_a_page_break_and_not_over_a_caption() {
    let part = "| Item | Amount |\n| --- | --- |\n| A | 1,5 |\n| B | 1.000 |\n\n";
    assert_eq!(sum_of_amounts(&table_of(&format!("{part}Page 2 of 2\n\n{part}"))), "2,003.0");
    for caption in ["Last year", "**2024**", "Q2", "Week 2"] {
        assert_eq!(sum_of_amounts(&table_of(&format!("{part}{caption}\n\n{part}"))), "1,001.5", "{caption}");
    }
}

#[test]
fn a_note_below_a_table_is_no_row_and_a_short_row_is_one() {
    let rows = |text| table_of(text).rows.len();
    assert_eq!(rows("| Task | Owner |\n|-|-|\n| Write the release notes | Bo |\n| Fix the login page | |\n"), 2);
    assert_eq!(rows("| Region | Amount |\n|-|-|\n| North | 1 |\n| Figures exclude tax | |\n"), 1);
}

#[test]
fn records_of_json_are_a_table() {
    let text = "shop: North\norders.id: 1\norders.amount: 2.5\n\norders.id: 2\norders.amount: 4\norders.note: late\n\n";
    let table = tables("a.json", text, Markup::Code).remove(0);
    assert_eq!(table.column_names(), ["id", "amount", "note"]);
    assert_eq!(sum_of_amounts(&table), "6.5");
}

#[test]
fn day_or_month_first_is_asked_only_where_it_changes_the_result() {
    let table = table_of("| Date | Amount |\n|-|-|\n| 01/02/2024 | 1 |\n| 03/02/2024 | 2 |\n");
    let count = |period: &str, day_first: Option<bool>| {
        let filters = [json!({"column": "Date", "op": "equals", "value": period})];
        run(&table, json!({"filters": filters, "day_first": day_first})).map(|outcome| outcome.used.len())
    };
    assert_eq!(count("2024", None).unwrap(), 2);
    assert!(matches!(count("2024-02", None), Err(Fault::DayOrMonth { .. })));
    assert_eq!([count("2024-02", Some(true)).unwrap(), count("2024-03", Some(false)).unwrap()], [2, 1]);
}

#[derive(Debug, Clone)]
struct Entry {
    kind: &'static str,
    cents: Option<i64>,
    month: u8,
    /// The label of a subtotal below it.
    subtotal: Option<&'static str>,
}

fn entries() -> impl Strategy<Value = Vec<Entry>> {
    let kind = prop::sample::select(vec!["Tea", "TEA", "a|b", "'; DROP TABLE t; --", "茶", "Total", "All Saints"]);
    let subtotal = prop::option::weighted(0.15, prop::sample::select(vec!["Subtotal", "Tea total", "小计"]));
    let entry = (kind, prop::option::weighted(0.9, -300_000..300_000_i64), 1..=12_u8, subtotal);
    prop::collection::vec(
        entry.prop_map(|(kind, cents, month, subtotal)| Entry { kind, cents, month, subtotal }),
        3..60,
    )
    .prop_filter("few numbers", |entries| entries.iter().filter(|entry| entry.cents.is_some()).count() > 2)
}

fn money(cents: i64) -> String {
    format!("{}{}.{:02}", if cents < 0 { "-" } else { "" }, cents.abs() / 100, cents.abs() % 100)
}

fn written(entries: &[Entry], style: usize) -> String {
    let amount = |cents: i64| {
        let number = number::with_unit(&money(cents), "");
        [format!("${number}"), number.replace(',', " ").replace('.', ","), number][style].clone()
    };
    let (mut text, mut section, mut total) = ("| Id | Kind | Amount | Date |\n|-|---|--:|---|\n".to_owned(), 0, 0);
    for (id, Entry { kind, cents, month, subtotal }) in (1..).zip(entries) {
        let date = [format!("2024-{month:02}-14"), format!("14.{month}.2024"), format!("{month}/14/2024")];
        text += &format!(
            "| {id} | {} | {} | {} |\n",
            kind.replace('|', "\\|"),
            cents.map_or("n/a".to_owned(), amount),
            date[style]
        );
        (section, total) = (section + cents.unwrap_or(0), total + cents.unwrap_or(0));
        if let Some(label) = subtotal.filter(|_| section != 0) {
            text += &format!("| | {label} | {} | |\n", amount(std::mem::take(&mut section)));
        }
    }
    text + &format!("| | {} | {} | |\n", ["All kinds", "Grand total", ""][style], amount(total))
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn a_messy_sheet_gives_what_a_plain_reading_gives(
        entries in entries(), style in 0..3_usize, least in -300_000..300_000_i64, quarter in 1..=4_u8, limit in 1..5_usize,
    ) {
        prop_assume!(entries.iter().filter_map(|it| it.cents).sum::<i64>() != 0);
        let table = table_of(&written(&entries, style));
        prop_assert_eq!(table.rows.len(), entries.len());
        let (tables, context) = ([("t", &table)], Context::local("test"));
        let page = sql::select(&context, &tables, "SELECT sum(Amount) FROM t", None, 0..1).unwrap().0;
        let total = money(entries.iter().filter_map(|it| it.cents).sum()).parse::<f64>().unwrap();
        prop_assert_eq!(page.rows[0][0].as_ref().map(|it| it.to_string()), Some(total.to_string()));

        let condition = |column: &str, op, value: String| Condition { column: column.to_owned(), op, values: vec![value] };
        let filters = vec![
            condition("Amount", Relation::GreaterThan, money(least)),
            condition("Date", Relation::AtLeast, format!("2024-Q{quarter}")),
            condition("Kind", Relation::NotEquals, "茶".to_owned()),
        ];
        let kept = |entry: &&Entry| entry.cents > Some(least) && entry.month > 3 * (quarter - 1) && entry.kind != "茶";
        let cents: Vec<i64> = entries.iter().filter(kept).filter_map(|entry| entry.cents).collect();
        let query = Query { filters, column: Some("Amount".to_owned()), ..Query::default() };
        let run = |query: Query| table.run(&context, &query).unwrap().0;
        let figure = |compute| run(Query { compute: Some(compute), ..query.clone() }).figure.map(|figure| figure.plain);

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
        let named = |it: Group| (it.labels[0].as_ref().unwrap().to_string().to_lowercase(), it.figure.unwrap().plain);
        prop_assert_eq!(BTreeMap::from_iter(groups.into_iter().map(named)), sums.into_iter().map(|(kind, sum)| (kind, money(sum))).collect());

        let mut greatest = cents.clone();
        greatest.sort_by(|a, b| b.cmp(a));
        let last = greatest.get(limit - 1).copied();
        greatest.retain(|cents| Some(*cents) >= last);
        let Body::Rows(rows) = run(Query { order: Some(Order::Descending), limit: Some(limit), ..query }).body else { panic!("no rows") };
        prop_assert_eq!(rows.into_iter().filter_map(|row| entries[row].cents).collect::<Vec<_>>(), greatest);
    }

    #[test]
    fn any_text_gives_tables_whose_rows_lie_in_it(text in "([a1é,.| *:\\\\-]{0,12}\n|\\|-\\|-\\|\n|```\n|# |a: 1\n\n|Total){0,24}") {
        for (path, markup) in [("a.md", Markup::Markdown), ("a.csv", Markup::Markdown), ("a.json", Markup::Code)] {
            for table in tables(path, &text, markup) {
                prop_assert!(table.rows.iter().chain([&table.header]).all(|range| text.get(range.clone()).is_some()));
            }
        }
    }

    /// Whatever the grammar accepts, the engine can run.
    #[test]
    fn any_question_is_declined_or_runs(
        question in "((how many|total|average|which|by|each|top|most|latest|not|or|and|over|between|to|no|sorted by|kind|amount|\
            date|id|tea|rows|month|march|2024|3|[$]5|kg|多少|最多|按|茶|[?,]) ){0,7}",
    ) {
        let table = &table_of("| Id | Kind | Amount | Date |\n|-|-|-|-|\n| 1 | Tea | $5 | 2024-03-14 |\n| 3 | 茶 | $2 | 2024-04-15 |\n| 4 | Tea | | |\n");
        let (today, similarity) = (jiff::civil::date(2024, 6, 1), &|_: &str, _: &str| 0.0);
        let subject = question::Subject { table, called: "t.csv", is_pointed: true, is_alone: true, today, similarity };
        if let Ok(query) = question::read(&question, subject).query {
            let outcome = table.run(&Context::local("test"), &query).map(drop);
            prop_assert!(outcome.is_ok(), "{query:?}: {outcome:?}");
        }
    }
}
